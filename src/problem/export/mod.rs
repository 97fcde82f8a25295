//! Writes a problem in a form that another judge takes.

mod cms;
mod data;
mod graders;
mod group_limits;
mod groups;
mod icpc;
mod jury;
mod kattis;
mod losses;
mod plain;
mod programs;
mod sources;
mod statement;
mod submissions;
mod validators;
mod zip;

use std::fs::{self, File};
use std::path::{Path, PathBuf, absolute};

use anyhow::{Context, Result, bail, ensure};
use clap::builder::PossibleValue;
use tempfile::TempPath;

use super::archive::has_zip_ending;
use super::{Problem, Test};
use crate::program::{Project, is_header};
use crate::{files, run, text};

/// The values of `--format`.
const FORMATS: &[Format] = &[kattis::FORMAT, icpc::FORMAT, cms::FORMAT, plain::FORMAT];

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
    let is_empty_folder = out.read_dir().is_ok_and(|mut entries| entries.next().is_none());
    let is_vacant = out.symlink_metadata().is_err() || is_empty_folder && !has_zip_ending(out);
    ensure!(is_vacant, "{} is in the way; remove it, or give another --out", out.display());
    Ok(())
}

/// Writes the folder or zip `out`, whole or not at all. Gives a warning for whatever did not carry over.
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
    let is_zip = has_zip_ending(&out);
    let name = if is_zip { out.file_stem() } else { out.file_name() };
    let name = name.with_context(context)?.to_string_lossy().into_owned();
    let mut package = Package { name, root: draft.path().join("package"), warnings: Vec::new() };
    (format.write)(&mut package, problem, tests)?;
    if is_zip {
        let packed = draft.path().join("package.zip");
        zip::pack(&package.root, File::create_new(&packed)?).with_context(context)?;
        fs::create_dir_all(parent).with_context(context)?;
        TempPath::try_from_path(packed)?.persist_noclobber(&out).with_context(context)?;
    } else {
        fs::create_dir_all(parent).with_context(context)?;
        fs::rename(&package.root, &out).with_context(context)?;
    }
    Ok(package.warnings)
}

/// A folder that is being written.
struct Package {
    /// The name of the folder that it becomes, or of the zip without its ending.
    name: String,
    root: PathBuf,
    warnings: Vec<String>,
}

impl Package {
    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<()> {
        ensure!(!run::interrupted(), "interrupted");
        files::write_new(&self.root.join(name), contents.as_ref())
    }

    fn write_script(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<()> {
        self.write(name, contents)?;
        run::make_executable(&self.root.join(name))
            .with_context(|| format!("cannot make {name} executable"))
    }

    /// Keeps the file's executable bit. Code loses its byte order mark and CRLFs.
    fn copy(&self, name: &str, from: &Path) -> Result<()> {
        let mut contents = files::read(from)?;
        if Project::is_code(from) {
            contents = text::decode(&contents);
        }
        if run::is_executable(from) {
            return self.write_script(name, contents);
        }
        self.write(name, contents)
    }

    /// Copies the files of the problem's `attachments`, which are for contestants, into `folder`.
    fn copy_attachments(&mut self, problem: &Problem, folder: &str) -> Result<()> {
        for path in files::visible_in(&problem.folder.join("attachments")).unwrap_or_default() {
            let name = files::name(&path);
            let place = format!("{folder}/{}", safe_name(&name));
            if is_problems_file(&path, problem) && !self.has(&place) {
                self.copy(&place, &path)?;
            } else {
                self.warn(format!("attachments/{name} is left out; copy what you need of it"));
            }
        }
        Ok(())
    }

    fn has(&self, name: &str) -> bool {
        self.root.join(name).exists()
    }

    fn warn(&mut self, warning: impl Into<String>) {
        let warning = warning.into();
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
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
