//! A function-style problem's graders, under the names by which each judge finds them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use regex_lite::Regex;

use super::safe_name;
use crate::problem::{Graders, Problem};
use crate::program::Project;
use crate::{files, text};

/// The name by which a grader imports a solution, whatever its file is called.
const SOLUTION: &str = "solution";

/// By language and in order, so that an export and its messages repeat.
fn by_language(problem: &Problem) -> BTreeMap<&String, &Vec<PathBuf>> {
    problem.graders.files.iter().collect()
}

fn ending(path: &Path) -> &str {
    path.extension().and_then(|ending| ending.to_str()).unwrap_or_default()
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn has_word(code: &str, word: &str) -> bool {
    code.split(|c: char| !c.is_alphanumeric() && c != '_').any(|own| own == word)
}

/// Whether `path` is a file of a grader, which the judge adds to each submission.
pub(super) fn holds(problem: &Problem, path: &Path) -> bool {
    let real = path.canonicalize().ok();
    problem.graders.files.values().flatten().any(|file| file.canonicalize().ok() == real)
}

/// The name under which the grader `file` takes in a solution, if it does so by name.
fn module(problem: &Problem, file: &Path) -> Option<String> {
    if !["py", "js", "mjs", "rs"].contains(&ending(file)) {
        return None;
    }
    let code = text::read_lossy(file);
    let reference = problem.reference.iter().map(|reference| &reference.source);
    let sources = reference.chain(problem.solutions.iter().map(|solution| &solution.source));
    let paths = sources.filter_map(|source| source.path());
    let stems = paths.filter(|path| ending(path) == ending(file)).map(stem);
    let mut names = [SOLUTION.to_owned()].into_iter().chain(stems);
    let mut imports = code.lines().filter(|line| {
        ["import", "require", "mod", "include", "path"].iter().any(|word| has_word(line, word))
    });
    imports
        .find_map(|line| names.clone().find(|name| has_word(line, name)))
        .or_else(|| names.next().filter(|name| has_word(&code, name)))
}

/// The name that a submission like `main` must have for a grader to find it.
pub(super) fn submission_name(problem: &Problem, main: &Path) -> Option<String> {
    let files = by_language(problem).into_values().flatten();
    let mut own = files.filter(|file| ending(file) == ending(main));
    let module = own.find_map(|file| module(problem, file))?;
    Some(format!("{module}.{}", ending(main)))
}

/// Each file with its path within `include/`. The format starts a program at a fixed name.
pub(super) fn for_icpc(problem: &Problem) -> Result<Vec<(String, PathBuf)>> {
    let mut named = Vec::new();
    for (language, paths) in by_language(problem) {
        let code = if language == "python" { "python3" } else { language };
        if let Some(folder) = problem.graders.included.get(language) {
            for path in paths {
                let name = path.strip_prefix(folder).unwrap_or(path).display();
                named.push((format!("{code}/{name}"), path.clone()));
            }
            continue;
        }
        let driver = paths.iter().find(|path| module(problem, path).is_some());
        for path in paths {
            let name = match ending(path) {
                "py" if driver == Some(path) => "__main__.py".to_owned(),
                "js" | "rs" if driver == Some(path) => format!("main.{}", ending(path)),
                _ => files::name(path),
            };
            ensure!(name == safe_name(&name), "rename {name}, as a package allows no such name");
            named.push((format!("{code}/{name}"), path.clone()));
        }
        if let Some(class) = paths.iter().find(|path| ["java", "kt"].contains(&ending(path))) {
            ensure!(
                paths.iter().any(|path| stem(path) == "Main"),
                "the 2025-09 format starts a grader at Main.{}; call {} and its class so",
                ending(class),
                class.display()
            );
        }
    }
    Ok(named)
}

/// The name and text of each file for CMS's `sol/`. CMS builds one `base.ENDING` with the submission,
/// which it calls `task.ENDING`, and with any `.h` files.
pub(super) fn for_cms(
    problem: &Problem,
    base: &str,
    task: &str,
) -> Result<BTreeMap<String, String>> {
    let mut named = BTreeMap::new();
    for (language, paths) in by_language(problem) {
        let has_source = paths.iter().any(|path| Project::is_source(path));
        ensure!(
            has_source || language == Graders::ANY_LANGUAGE && problem.graders.files.len() > 1,
            "CMS needs a source that starts the program among the graders for {language}"
        );
        for path in paths {
            let code = text::read(path)?;
            let (name, code) = match ending(path) {
                "h" => (files::name(path), code),
                "c" => (format!("{base}.c"), compiled_apart(path, code)?),
                "cpp" | "cc" | "cxx" => (format!("{base}.cpp"), compiled_apart(path, code)?),
                "java" if stem(path) == base => (format!("{base}.java"), code),
                "java" => {
                    bail!("CMS starts {} at the class `{base}`; call both so", path.display())
                }
                "py" | "rs" => {
                    let module = module(problem, path).with_context(|| {
                        format!(
                            "CMS takes one grader for {language}, which must import `{SOLUTION}`; \
                             {} does not",
                            path.display()
                        )
                    })?;
                    let code = if ending(path) == "py" {
                        with_python_alias(&code, &module, task)
                    } else {
                        with_rust_alias(&code, &module, task)
                    };
                    (format!("{base}.{}", ending(path)), code)
                }
                _ => bail!(
                    "CMS cannot hold the grader {}; it takes one source in each of C, C++, Java, \
                     Python and Rust, and headers that end in .h",
                    path.display()
                ),
            };
            ensure!(name == safe_name(&name), "rename {name}, as CMS allows no such name");
            let other = named.insert(name.clone(), code.clone());
            ensure!(
                other.is_none_or(|other| other == code),
                "CMS has room for one {name}, and {} would be a second; join the two",
                path.display()
            );
        }
    }
    Ok(named)
}

fn compiled_apart(path: &Path, code: String) -> Result<String> {
    let inclusion = Regex::new(r#"(?m)^\s*#\s*include\s*"[^"]*\.c(c|pp|xx)?""#)?;
    ensure!(
        !inclusion.is_match(&code),
        "CMS compiles a submission apart from the grader, so {} may include no source; declare \
         its functions in a header",
        path.display()
    );
    Ok(code)
}

/// Makes the module `task` also known as `module`, after the imports that have to come first.
fn with_python_alias(code: &str, module: &str, task: &str) -> String {
    let mut lines = Vec::from_iter(code.lines());
    let at =
        lines.iter().rposition(|line| line.starts_with("from __future__")).map_or(0, |at| at + 1);
    let alias = format!("__import__(\"sys\").modules[\"{module}\"] = __import__(\"{task}\")");
    lines.insert(at, &alias);
    lines.join("\n") + "\n"
}

fn with_rust_alias(code: &str, module: &str, task: &str) -> String {
    let declaration =
        Regex::new(&format!(r"(pub\s+)?\bmod\s+{module}\s*;")).expect("a valid pattern");
    let code = code.replace(&format!("\"{module}.rs\""), &format!("\"{task}.rs\""));
    declaration.replace(&code, format!("#[path = \"{task}.rs\"]\n$0")).into_owned()
}
