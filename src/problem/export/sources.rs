//! Finds all the files of a program that is to be exported.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use regex_lite::Regex;

use super::{Package, graders, is_problems_file, safe_name};
use crate::problem::Problem;
use crate::program::{Project, Source};
use crate::{files, text};

/// The scripts with which a package's program may build and start itself.
const SCRIPTS: [&str; 2] = ["build", "run"];

/// A program's main source and then its other files: each with its name in the package.
pub(super) struct Files(pub Vec<(String, PathBuf)>);

impl Files {
    /// The files of a program that is a folder, and whatever its sources include or import.
    pub fn of(source: &Source, problem: &Problem) -> Result<Self> {
        let is_script = |file: &&Path| SCRIPTS.contains(&&*files::name(file));
        let main = source.path().filter(|main| source.has_language() || is_script(main));
        let main = main.with_context(|| format!("`{source}` is not a source file"))?;
        let is_argument = |file: &Path| source.args().iter().any(|arg| Path::new(arg) == file);
        let others =
            Vec::from_iter(source.files().filter(|file| *file != main && !is_argument(file)));
        let holds_all = |folder: &&Path| others.iter().all(|file| file.starts_with(folder));
        let home = main.ancestors().skip(1).find(holds_all).unwrap_or("".as_ref());
        let within = |file: &Path| file.strip_prefix(home).unwrap_or(file).display().to_string();
        let main_name = within(&main.with_file_name(safe_name(&files::name(main))));
        let mut found = vec![(main_name, main.to_owned())];
        found.extend(others.iter().map(|file| (within(file), file.to_path_buf())));
        let mut seen: HashSet<String> = found.iter().map(|(name, _)| name.clone()).collect();
        seen.insert(within(main));
        let mut done = 0;
        while let Some((name, path)) = found.get(done).cloned() {
            done += 1;
            if !Project::is_code(&path) && path.extension().is_some() && done > 1 {
                continue;
            }
            let text = text::read_lossy(&path);
            for wanted in named_in(&path, &text) {
                // Beside the file that names it, or else where a compiler or Python goes on to look.
                let beside =
                    (path.with_file_name(&wanted), Path::new(&name).with_file_name(&wanted));
                let included = problem
                    .include_dirs
                    .iter()
                    .map(|folder| (folder.join(&wanted), beside.1.clone()));
                let at_top = (home.join(&wanted), PathBuf::from(&wanted));
                let mut places = [beside.clone(), at_top].into_iter().chain(included);
                let Some((place, name)) =
                    places.find(|(place, _)| is_problems_file(place, problem))
                else {
                    continue;
                };
                let name = without_dots(&name).with_context(|| {
                    format!(
                        "{} includes {wanted}; put that beside it, and include it by name",
                        path.display()
                    )
                })?;
                if seen.insert(name.clone()) {
                    found.push((name, place));
                }
            }
        }
        Ok(Self(found))
    }

    /// The same for a solution, without the files that the judge adds to it.
    pub fn of_submission(source: &Source, problem: &Problem) -> Result<Self> {
        ensure!(source.args().is_empty(), "a submission takes no arguments");
        let mut files = Self::of(source, problem)?;
        ensure!(!files.has_scripts(), "a submission has no scripts");
        let main = files.0[0].1.clone();
        files.0.retain(|(_, path)| *path == main || !graders::holds(problem, path));
        Ok(files)
    }

    pub fn has_scripts(&self) -> bool {
        SCRIPTS.contains(&self.main())
    }

    /// That of its main source.
    pub fn ending(&self) -> &str {
        self.main().rsplit('.').next().unwrap_or_default()
    }

    pub fn main(&self) -> &str {
        &self.0[0].0
    }

    pub fn is_single(&self) -> bool {
        self.0.len() == 1
    }

    /// The names of its sources, as opposed to headers and data. The main one is first.
    pub fn sources(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| &**name).filter(|name| Project::is_source(name.as_ref()))
    }

    /// Whether a judge can run it with no script. DOMjudge flattens a validator's folders, and
    /// starts whichever source it finds first.
    pub fn is_plain(&self) -> bool {
        self.sources().count() == 1 && self.0.iter().all(|(name, _)| !name.contains('/'))
    }

    /// A judge starts a script of several files, or a Rust program, at the one called `main`. In
    /// Python that is the one called `python_main`.
    pub fn call_main_so(&mut self, python_main: &str) -> Result<()> {
        let ending = self.ending();
        let name = format!("{}.{ending}", if ending == "py" { python_main } else { "main" });
        let usual = Path::new(self.main()).with_file_name(name).display().to_string();
        if self.sources().count() > 1
            && ["py", "js", "mjs", "rs"].contains(&ending)
            && self.main() != usual
        {
            ensure!(
                self.sources().all(|name| name != usual),
                "a judge would start it at {usual}; rename that"
            );
            self.0[0].0 = usual;
        }
        Ok(())
    }

    pub fn write(&self, package: &Package, folder: &str) -> Result<()> {
        for (name, path) in &self.0 {
            let place = format!("{folder}/{name}");
            if SCRIPTS.contains(&&**name) {
                package.write_script(&place, files::read(path)?)?;
            } else {
                package.copy(&place, path)?;
            }
        }
        Ok(())
    }
}

/// The paths of the files that a source may take in. Most of them do not exist.
fn named_in(path: &Path, text: &str) -> Vec<String> {
    fn pattern(text: &str) -> Regex {
        Regex::new(text).expect("a valid pattern")
    }
    static C: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?m)^\W*?#\s*include\s*["<]([^">]+)"#));
    static RUST: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r#"\bmod\s+(\w+)\s*;|(?:include\w*!\s*\(|#\[path\s*=)\s*"([^"]+)""#)
    });
    static SCRIPT: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"\b(?:require|from|import)[\s(]*["'](\.[^"']+)"#));
    static PYTHON: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?:\bfrom\s+([\w.]+)\s+)?\bimport\s+(\([^)]*|[^\n;#]+)"));

    let mut names = Vec::new();
    match path.extension().and_then(|ending| ending.to_str()).unwrap_or_default() {
        "py" | "py3" | "pypy" => {
            for found in PYTHON.captures_iter(text) {
                let package = found.get(1).map_or("", |package| package.as_str());
                let items = found[2].trim_start_matches('(').split(',');
                for item in items.filter_map(|item| item.split_whitespace().next()) {
                    names.extend(python_files(package, item));
                }
            }
        }
        "rs" => {
            let own = path.file_stem().unwrap_or_default().to_string_lossy();
            for found in RUST.captures_iter(text) {
                names.extend(found.get(2).map(|file| file.as_str().to_owned()));
                let Some(module) = found.get(1).map(|module| module.as_str()) else { continue };
                for stem in [module.to_owned(), format!("{own}/{module}")] {
                    names.extend([format!("{stem}.rs"), format!("{stem}/mod.rs")]);
                }
            }
        }
        "js" | "mjs" | "cjs" => {
            for found in SCRIPT.captures_iter(text) {
                names.extend(
                    ["", ".js", ".json", "/index.js"].map(|end| format!("{}{end}", &found[1])),
                );
            }
        }
        _ => names.extend(C.captures_iter(text).map(|found| found[1].to_owned())),
    }
    names
}

/// The files that `from PACKAGE import ITEM` may run, or with no package, `import ITEM`.
fn python_files(package: &str, item: &str) -> Vec<String> {
    let dots = package.len() - package.trim_start_matches('.').len();
    let mut folder = "../".repeat(dots.saturating_sub(1));
    let mut files = Vec::new();
    for part in package.split('.').chain(item.split('.')).filter(|part| !part.is_empty()) {
        files.extend([format!("{folder}{part}.py"), format!("{folder}{part}/__init__.py")]);
        folder += &format!("{part}/");
    }
    files
}

/// A relative path without its `.` and `..`, unless it leads out of its folder.
fn without_dots(path: &Path) -> Option<String> {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::Normal(name) => plain.push(name),
            Component::CurDir => {}
            Component::ParentDir if plain.pop() => {}
            _ => return None,
        }
    }
    Some(plain.display().to_string())
}
