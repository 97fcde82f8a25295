//! Writes a problem in a form that another judge takes.

mod data;
mod group_limits;
mod kattis;
mod latex;
mod losses;
mod plain;
mod programs;
mod sources;
mod submissions;

use std::fs;
use std::path::{Path, PathBuf, absolute};

use anyhow::{Context, Result, bail, ensure};
use clap::builder::PossibleValue;

use super::{Problem, Test};
use crate::program::is_header;
use crate::{files, run, text};

/// The values of `--format`.
const FORMATS: &[Format] = &[kattis::FORMAT, plain::FORMAT];

#[derive(Clone)]
pub struct Format {
    name: &'static str,
    about: &'static str,
    /// Refuses a problem that the format cannot hold. This is asked before any test is built.
    pub check: fn(&Problem) -> Result<()>,
    write: fn(&mut Package, &Problem, &[Test]) -> Result<()>,
}

impl clap::ValueEnum for Format {
    fn value_variants<'a>() -> &'a [Self] {
        FORMATS
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name).help(self.about))
    }
}

/// Fails unless exporting to `out` would replace nothing.
pub fn check_vacant(out: &Path) -> Result<()> {
    let is_vacant = out.read_dir().map_or(!out.exists(), |mut entries| entries.next().is_none());
    ensure!(is_vacant, "{} is in the way; remove it, or give another --out", out.display());
    Ok(())
}

/// Writes the folder `out`, whole or not at all. Gives a warning for whatever did not carry over.
pub fn write(
    problem: &Problem,
    tests: &[Test],
    format: &Format,
    out: &Path,
) -> Result<Vec<String>> {
    check_vacant(out)?;
    ensure!(!tests.is_empty(), "{} has no tests; add some, or a `spec`", problem.name);
    if let Some(test) = tests.iter().find(|it| it.answer.is_none() && problem.interactor.is_none())
    {
        bail!("the test {} has no answer; add one, or a `reference`", test.name);
    }
    let context = || format!("cannot write {}", out.display());
    let out = absolute(out).with_context(context)?;
    let parent = out.parent().with_context(context)?;
    // From this call on, Ctrl-C lets the draft be removed.
    ensure!(!run::interrupted(), "interrupted");
    let draft = files::draft_beside(&out).with_context(context)?;
    let name = out.file_name().with_context(context)?;
    let mut package = Package { root: draft.path().join(name), warnings: Vec::new() };
    (format.write)(&mut package, problem, tests)?;
    fs::create_dir_all(parent).with_context(context)?;
    fs::rename(&package.root, &out).with_context(context)?;
    Ok(package.warnings)
}

/// A folder that is being written.
struct Package {
    root: PathBuf,
    warnings: Vec<String>,
}

impl Package {
    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<()> {
        ensure!(!run::interrupted(), "interrupted");
        files::write_new(&self.root.join(name), contents.as_ref())
    }

    fn copy(&self, name: &str, from: &Path) -> Result<()> {
        self.write(name, files::read(from)?)
    }

    fn warn(&mut self, warning: impl Into<String>) {
        self.warnings.push(warning.into());
    }
}

/// Whether `path` is a file that may be exported. A link in somebody else's package could lead to
/// any of the user's files, and only one to a shared header is usual.
fn is_problems_file(path: &Path, problem: &Problem) -> bool {
    let Ok(real) = path.canonicalize() else { return false };
    real.is_file() && (!problem.imported || real.starts_with(&problem.folder) || is_header(&real))
}

/// Numbers from 1, padded so that their order as text is their order.
fn numbered<T>(items: &[T]) -> impl Iterator<Item = (String, &T)> {
    let width = items.len().to_string().len();
    items.iter().zip(1..).map(move |(item, number)| (format!("{number:0width$}"), item))
}

/// A test's answer, which an interactive problem may leave empty.
fn answer(test: &Test) -> Result<Vec<u8>> {
    Ok(test.answer.as_deref().map(text::read_test).transpose()?.unwrap_or_default())
}

/// `name` with only the characters that a package allows in a file's name.
fn safe_name(name: &str) -> String {
    let is_safe = |c: char| c.is_ascii_alphanumeric() || "_.-".contains(c);
    name.replace(|c| !is_safe(c), "_").trim_start_matches(['.', '-']).to_owned()
}
