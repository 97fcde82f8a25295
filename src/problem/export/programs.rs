//! The scripts that build a package's validators, and make them speak Kattis's protocol.

use std::collections::HashSet;

use anyhow::{Result, bail};

use super::jury::{COMPARE, Jury, Role, checker_args};
use super::sources::Files;
use super::{Package, safe_name};
use crate::problem::{Problem, Protocol};
use crate::program::Source;
use crate::{files, text};

/// What a validator's `run` script does with its own arguments.
#[derive(Clone, Copy, Default)]
pub(super) struct Options {
    /// Whether they are a Kattis program's `checker_args`, which the script then does not hold.
    pub passes_args_on: bool,
    /// Whether the first one is the test's worth, as `scores.sh` explains.
    pub is_told_worth: bool,
}

/// Shell commands that run `program` with the problem's `args`, and go on only if it accepts.
/// The script's arguments are the input, the answer and the feedback folder, where `output` is
/// what a checker reads. Without `args`, a Kattis program gets all the script's arguments.
fn call(role: Role, program: &str, args: Option<&str>) -> String {
    const LOG: &str = r#""$3/judgemessage.txt""#;
    const SHARE: &str = r#""${worth:+$3/score_multiplier.txt}""#;
    let kattis = match args {
        Some(args) => format!(r#"{program} "$1" "$2" "$3" {args}"#),
        None => format!(r#"{program} "$@""#),
    };
    let args = args.unwrap_or_default();
    let testlib = format!(r#"{program} {args} "$1" "$3/output" "$2" 2>{LOG}"#);
    match role {
        Role::Validator => format!("{program}\ncase $? in 0|42) ;; *) exit 43 ;; esac"),
        Role::Checker(Protocol::Kattis) => format!(r#"{kattis} <"$3/output"; exit"#),
        Role::Interactor(Protocol::Kattis) => format!("{kattis}; exit"),
        Role::Checker(Protocol::Cms) => format!(
            "score=$({program} \"$1\" \"$2\" \"$3/output\" {args} 2>{LOG}) || exit 1\n\
             echo $score | SHARE={SHARE} awk '{{\n    \
             if ($1 !~ /^[0-9.]/ || $1 > 1) exit 1\n    \
             if ($1 == 1) exit 0\n    \
             if ($1 == 0 || ENVIRON[\"SHARE\"] == \"\") exit 43\n    \
             print $1 > ENVIRON[\"SHARE\"]\n\
             }}' || exit"
        ),
        // The format's `check` has refused the checkers' other protocols.
        Role::Checker(_) => format!(
            "said=$({testlib} </dev/null); code=$?\n\
             [ -s {LOG} ] || printf '%s\\n' \"$said\" >{LOG}\n\
             verdict $code {LOG} {SHARE}"
        ),
        Role::Interactor(_) => format!("{testlib}\nverdict $? {LOG} {SHARE}"),
    }
}

/// Writes a Kattis input validator that runs each of `steps`, and accepts if they all do.
pub(super) fn adapt(
    package: &Package,
    problem: &Problem,
    folder: &str,
    steps: &[(&Source, Role)],
) -> Result<()> {
    if let [(source, _)] = steps {
        let files = Files::of(source, problem)?;
        if files.has_scripts() && source.args().is_empty() {
            return files.write(package, folder);
        }
    }
    let jury = Jury { programs: steps.into(), builtin: None };
    adapt_jury(package, problem, folder, &jury, Options::default())
}

/// Writes a Kattis validator that runs each part of the `jury`, and accepts if they all do.
///
/// DOMjudge flattens a validator's folders. So every file lies in `folder` itself, under a name of
/// its own, and `build` puts it back where its program expects it.
pub(super) fn adapt_jury(
    package: &Package,
    problem: &Problem,
    folder: &str,
    jury: &Jury,
    options: Options,
) -> Result<()> {
    let steps = &jury.programs[..];
    let mut build = String::from("#!/bin/sh\nset -e\ncd \"$(dirname \"$0\")\"\n");
    let mut run = String::from("#!/bin/sh\nhere=$(dirname \"$0\")\n");
    run += if options.is_told_worth { include_str!("scores.sh") } else { "worth=\n" };
    if steps.iter().any(|(_, role)| role.protocol() == Some(Protocol::Testlib)) {
        run += include_str!("testlib.sh");
    }
    match steps {
        [(_, Role::Checker(_))] => run += "cat >\"$3/output\"\n",
        [(_, Role::Interactor(Protocol::Testlib)), ..] => run += ": >\"$3/output\"\n",
        _ => {}
    }
    let mut taken = HashSet::from(["build", "run"].map(String::from));
    taken.extend(jury.builtin.map(|_| "compare.py".to_owned()));
    for &(source, role) in steps {
        let (files, name) = (Files::of(source, problem)?, role.name());
        let mut stored = Vec::new();
        for (place, path) in &files.0 {
            let mut flat = safe_name(place);
            while !taken.insert(flat.clone()) {
                flat = format!("{name}-{flat}");
            }
            package.copy(&format!("{folder}/{flat}"), path)?;
            stored.push(flat);
        }
        let (home, main) = (format!("{name}.d"), format!("{name}.d/{}", files.main()));
        let compiler = compiler(source, role, &files, &home)?;
        let is_in_place = compiler.is_none() && files.is_single();
        if !is_in_place {
            for (flat, (place, _)) in stored.iter().zip(&files.0) {
                let place = format!("{home}/{place}");
                let place = shlex::try_quote(&place)?;
                build += &format!("mkdir -p \"$(dirname {place})\"\ncp {flat} {place}\n");
            }
        }
        let program = match compiler {
            Some(compiler) => {
                build += &format!("{compiler} -o {home}/program\n");
                format!("\"$here/{home}/program\"")
            }
            None if is_in_place => format!("python3 \"$here/{}\"", stored[0]),
            None => format!("python3 \"$here/{main}\""),
        };
        let program = format!("{program} {}", quoted(source.args())?);
        let args = quoted(checker_args(source, role, problem))?;
        let is_passed_on = options.passes_args_on && role.protocol() == Some(Protocol::Kattis);
        run += &call(role, program.trim_end(), (!is_passed_on).then_some(&args));
        run += "\n";
        // The checker's score replaces that of an interactor which accepts.
        let has_checker = steps.len() > 1 || jury.builtin.is_some();
        if options.is_told_worth && has_checker && matches!(role, Role::Interactor(_)) {
            run += "rm -f \"$3/score_multiplier.txt\"\n";
        }
    }
    if let Some(builtin) = jury.builtin {
        package.write(&format!("{folder}/compare.py"), COMPARE)?;
        let mode = quoted(&[builtin.to_string()])?;
        run += &call(Role::Checker(Protocol::Kattis), "python3 \"$here/compare.py\"", Some(&mode));
        run += "\n";
    }
    package.write_script(&format!("{folder}/build"), build)?;
    package.write_script(&format!("{folder}/run"), run + "exit 42\n")
}

fn quoted(words: &[String]) -> Result<String> {
    Ok(shlex::try_join(words.iter().map(String::as_str))?)
}

/// The command that compiles the program in `home`, but for the name of its output. Python has none.
pub(super) fn compiler(
    source: &Source,
    role: Role,
    files: &Files,
    home: &str,
) -> Result<Option<String>> {
    let name = role.name();
    let units = quoted(&compiled_apart(files, home))?;
    Ok(match files.ending() {
        "cpp" | "cc" | "cxx" => Some(format!("g++ -O2 -std=gnu++2a -I{home} {units}")),
        "c" => Some(format!("gcc -O2 -I{home} {units} -lm")),
        "rs" => {
            Some(format!("rustc -O --edition=2021 --crate-name={name} {home}/{}", files.main()))
        }
        "py" | "py3" if source.language_key() != Some("python2") => None,
        _ => bail!("cannot export the {name} {source}: write it in C, C++, Rust or Python 3"),
    })
}

/// The places in `home` of the C and C++ sources that no other file includes.
fn compiled_apart(program: &Files, home: &str) -> Vec<String> {
    let text = String::from_iter(program.0.iter().map(|(_, path)| text::read_lossy(path)));
    let is_unit = |name: &&str| {
        let is_c = [".c", ".cc", ".cpp", ".cxx"].iter().any(|ending| name.ends_with(ending));
        let is_included = text.contains(&format!("{}\"", files::name(name.as_ref())));
        *name == program.main() || is_c && !is_included
    };
    program.sources().filter(is_unit).map(|name| format!("{home}/{name}")).collect()
}
