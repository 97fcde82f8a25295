//! Programs in a package: their sources, and scripts that make them speak Kattis's protocol.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::{Package, safe_name};
use crate::files;
use crate::problem::{Problem, Protocol};
use crate::program::Source;

/// A program's source, then the headers of its own that it includes: each a name and its file.
pub(super) struct Files(Vec<(String, PathBuf)>);

impl Files {
    pub fn of(source: &Source, problem: &Problem) -> Result<Self> {
        let path = source.path().filter(|_| source.has_language());
        let path = path.with_context(|| format!("`{source}` is not a source file"))?;
        let name = safe_name(&files::name(path));
        let mut found = vec![(name, path.to_owned())];
        let mut done = 0;
        while let Some((name, path)) = found.get(done).cloned() {
            done += 1;
            for header in String::from_utf8_lossy(&files::read(&path)?).lines().filter_map(included)
            {
                let elsewhere = problem.include_dirs.iter().map(|folder| folder.join(header));
                let mut places = [path.with_file_name(header)].into_iter().chain(elsewhere);
                let Some(place) = places.find(|place| place.is_file()) else { continue };
                ensure!(
                    Path::new(header).components().all(|part| matches!(part, Component::Normal(_))),
                    "{} includes {header}; put that beside it, and include it by name",
                    path.display()
                );
                let name = Path::new(&name).with_file_name(header).display().to_string();
                if found.iter().all(|(other, _)| *other != name) {
                    found.push((name, place));
                }
            }
        }
        Ok(Self(found))
    }

    pub fn main(&self) -> &str {
        &self.0[0].0
    }

    pub fn is_single(&self) -> bool {
        self.0.len() == 1
    }

    pub fn is_flat(&self) -> bool {
        self.0.iter().all(|(name, _)| !name.contains('/'))
    }

    pub fn write(&self, package: &Package, folder: &str) -> Result<()> {
        self.0.iter().try_for_each(|(name, path)| package.copy(&format!("{folder}/{name}"), path))
    }
}

/// The header that a line of C or C++ includes.
fn included(line: &str) -> Option<&str> {
    let line = line.trim_start_matches(['\u{feff}', ' ', '\t']).strip_prefix('#')?;
    line.trim_start().strip_prefix("include")?.split(['"', '<', '>']).nth(1)
}

#[derive(Clone, Copy)]
pub(super) enum Role {
    Validator,
    Checker(Protocol),
    Interactor(Protocol),
}

impl Role {
    fn name(self) -> &'static str {
        match self {
            Self::Validator => "validator",
            Self::Checker(_) => "checker",
            Self::Interactor(_) => "interactor",
        }
    }

    pub fn is_kattis(self) -> bool {
        matches!(self, Self::Checker(Protocol::Kattis) | Self::Interactor(Protocol::Kattis))
    }

    /// Shell commands that run `program` with the problem's `args`, and go on only if it accepts.
    /// The script's arguments are the input, the answer and the feedback folder, where `output` is
    /// what a checker reads.
    fn call(self, program: &str, args: &str) -> String {
        const LOG: &str = r#""$3/judgemessage.txt""#;
        let testlib = format!(r#"{program} {args} "$1" "$3/output" "$2" 2>{LOG}"#);
        match self {
            Self::Validator => format!("{program}\ncase $? in 0|42) ;; *) exit 43 ;; esac"),
            Self::Checker(Protocol::Kattis) => format!(r#"{program} "$@" <"$3/output"; exit"#),
            Self::Interactor(Protocol::Kattis) => format!(r#"{program} "$@"; exit"#),
            Self::Checker(Protocol::Cms) => format!(
                "score=$({program} \"$1\" \"$2\" \"$3/output\" {args} 2>{LOG}) || exit 1\n\
                 echo $score | awk '{{ exit ($1 !~ /^[0-9.]/ || $1 > 1 ? 1 : $1 < 1 ? 43 : 0) }}' \
                 || exit"
            ),
            Self::Checker(Protocol::Testlib) => format!(
                "said=$({testlib} </dev/null); code=$?\n\
                 [ -s {LOG} ] || printf '%s\\n' \"$said\" >{LOG}\n\
                 verdict $code {LOG}"
            ),
            Self::Interactor(_) => format!("{testlib}\nverdict $? {LOG}"),
        }
    }
}

/// Writes a Kattis validator that runs each of `steps`, and accepts if they all do.
///
/// DOMjudge flattens a validator's folders. So every file lies in `folder` itself, under a name of
/// its own, and `build` puts it back where its program expects it.
pub(super) fn adapt(
    package: &Package,
    problem: &Problem,
    folder: &str,
    steps: &[(&Source, Role)],
) -> Result<()> {
    let mut build = String::from("#!/bin/sh\nset -e\ncd \"$(dirname \"$0\")\"\n");
    let mut run = String::from("#!/bin/sh\nhere=$(dirname \"$0\")\n");
    if steps.iter().any(|(_, role)| {
        matches!(role, Role::Checker(Protocol::Testlib) | Role::Interactor(Protocol::Testlib))
    }) {
        run += include_str!("testlib.sh");
    }
    if let [(_, Role::Checker(_))] = steps {
        run += "cat >\"$3/output\"\n";
    }
    let mut taken = HashSet::from(["build", "run"].map(String::from));
    for (source, role) in steps {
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
        let compiler = match main.rsplit('.').next() {
            Some("cpp" | "cc" | "cxx") => Some(format!("g++ -O2 -std=gnu++2a -I{home} {main}")),
            Some("c") => Some(format!("gcc -O2 -I{home} {main} -lm")),
            Some("rs") => Some(format!("rustc -O --edition=2021 --crate-name={name} {main}")),
            Some("py" | "py3") => None,
            _ => bail!("cannot export the {name} {source}: write it in C, C++, Rust or Python"),
        };
        let program = match compiler {
            Some(compiler) => {
                for (flat, (place, _)) in stored.iter().zip(&files.0) {
                    let place = format!("{home}/{place}");
                    let place = shlex::try_quote(&place)?;
                    build += &format!("mkdir -p \"$(dirname {place})\"\ncp {flat} {place}\n");
                }
                build += &format!("{compiler} -o {home}/program\n");
                format!("\"$here/{home}/program\"")
            }
            None => format!("python3 \"$here/{}\"", stored[0]),
        };
        // testlib takes each of an interactor's arguments for a file's name.
        let text = String::from_utf8_lossy(&files::read(&files.0[0].1)?).into_owned();
        let args =
            if text.contains("registerInteraction") { &[] } else { &problem.checker_args[..] };
        let [own, args] =
            [source.args(), args].map(|it| shlex::try_join(it.iter().map(String::as_str)));
        run += &(role.call(format!("{program} {}", own?).trim_end(), &args?) + "\n");
    }
    for (name, script) in [("build", build), ("run", run + "exit 42\n")] {
        let name = format!("{folder}/{name}");
        package.write(&name, script)?;
        crate::run::make_executable(&package.root.join(&name))
            .with_context(|| format!("cannot make {name} executable"))?;
    }
    Ok(())
}
