//! What the loaders of other judges' packages share: finding the format, and the files within.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::{PACKAGE_FORMATS, Problem, Solution, Verdict, archive};
use crate::files;
use crate::program::{Source, is_header};
use crate::text;

pub(super) const NO_TOOLCHAIN: &str = "as no compiler or interpreter for it is installed";

/// One judge's way to lay out a problem. A new format goes into [`PACKAGE_FORMATS`].
pub(super) struct Format {
    /// A folder that holds any of these files is a package in this format.
    pub manifests: &'static [&'static str],
    /// Fills in a blank problem from the package.
    pub read: fn(&Package, &mut Problem) -> Result<()>,
    /// Gives a solution the judge's standard, flags and interpreter. Where the judge offers several
    /// standards, that is the newest.
    pub configure: fn(Source) -> Source,
}

/// A package's folder. It may come from anybody, so nothing in it may lead outside.
pub(super) struct Package {
    pub root: PathBuf,
}

/// Loads the package in a folder or a zip, if `place` is one.
pub(super) fn load(place: &Path) -> Result<Option<Problem>> {
    let named = || place.display().to_string();
    if !archive::is_zip(place) {
        return load_folder(place).with_context(named);
    }
    let Some(mut problem) = load_folder(&unpack(place)?).with_context(named)? else {
        bail!("{} is not a package: it holds no {}", named(), manifest_names());
    };
    let name = place.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    if problem.title == problem.name {
        problem.title = name.clone();
    }
    problem.name = name;
    Ok(Some(problem))
}

/// The folder in which a zip's package would be: the zip itself, or the one folder in it.
pub(super) fn unpack(zip: &Path) -> Result<PathBuf> {
    let package = Package { root: archive::unpack_to_cache(zip)?.canonicalize()? };
    Ok(match &package.list(&package.root)?[..] {
        [only] if only.is_dir() => only.clone(),
        _ => package.root,
    })
}

pub(super) fn format_of(folder: &Path) -> Option<&'static Format> {
    let fits = |format: &&Format| format.manifests.iter().any(|name| folder.join(name).is_file());
    PACKAGE_FORMATS.iter().find(fits)
}

fn load_folder(folder: &Path) -> Result<Option<Problem>> {
    let Some(format) = format_of(folder) else { return Ok(None) };
    let package = Package { root: folder.canonicalize()? };
    let mut problem =
        Problem { imported: true, is_protocol_stated: true, ..Problem::blank(&package.root) };
    problem.graders.configure = Some(format.configure);
    (format.read)(&package, &mut problem)?;
    Ok(Some(problem))
}

/// The usual manifest of each format, as in `a, b or c`.
pub(super) fn manifest_names() -> String {
    let mut names = Vec::from_iter(PACKAGE_FORMATS.iter().map(|format| format.manifests[0]));
    let last = names.pop().unwrap_or_default();
    format!("{} or {last}", names.join(", "))
}

impl Package {
    /// The file or folder at `relative`, if there is one.
    pub fn find(&self, relative: impl AsRef<Path>) -> Result<Option<PathBuf>> {
        let path = self.root.join(relative);
        let Ok(real) = path.canonicalize() else { return Ok(None) };
        // The problems of one contest often link to one header, which a compiler may read anyway.
        ensure!(
            real.starts_with(&self.root)
                || path.is_symlink() && is_header(&path) && is_header(&real),
            "{} leads outside the package",
            self.name(&path)
        );
        Ok(Some(path))
    }

    /// The text of the file at `relative`, if there is one.
    pub fn read(&self, relative: &str) -> Result<Option<String>> {
        self.find(relative)?.map(|path| text::read(&path)).transpose()
    }

    pub fn require(&self, relative: &str) -> Result<PathBuf> {
        self.find(relative)?.with_context(|| format!("{relative} is missing"))
    }

    /// What a folder holds, by name, without hidden files. A missing folder holds nothing.
    pub fn list(&self, folder: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
        let Some(folder) = self.find(folder)?.filter(|it| it.is_dir()) else {
            return Ok(Vec::new());
        };
        let paths = files::visible_in(&folder)
            .with_context(|| format!("cannot read the folder {}", folder.display()))?;
        for path in &paths {
            let is_loop = path.is_symlink()
                && path.canonicalize().is_ok_and(|real| {
                    folder.ancestors().any(|above| above.canonicalize().is_ok_and(|it| it == real))
                });
            ensure!(!is_loop, "the link {} leads to a folder above it", self.name(path));
            ensure!(self.find(path)?.is_some(), "the link {} is broken", self.name(path));
        }
        Ok(paths)
    }

    /// The files in a folder and below it.
    pub fn files_below(&self, folder: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
        let mut found = Vec::new();
        for path in self.list(folder)? {
            if path.is_dir() {
                found.extend(self.files_below(&path)?);
            } else if path.is_file() {
                found.push(path);
            }
        }
        Ok(found)
    }

    /// A path as the package's author knows it.
    pub fn name(&self, path: &Path) -> String {
        path.strip_prefix(&self.root).unwrap_or(path).display().to_string()
    }

    /// The source at `path`, unless it is in no language that refute knows.
    pub fn source(&self, path: &Path, include_dirs: &[PathBuf]) -> Option<Source> {
        let source = Source::file(path).ok().filter(Source::has_language)?;
        Some(source.packaged(self.name(path), include_dirs))
    }
}

impl Problem {
    /// Adds one of a package's solutions, whose file is `path`.
    pub(super) fn add_solution(&mut self, path: &Path, solution: Solution) {
        if let Ok(path) = path.canonicalize() {
            self.graders.listed.insert(path, solution.source.clone());
        }
        self.solutions.push(solution);
    }

    /// What this machine lacks is no fault of the problem. So a solution with no toolchain is left
    /// out, and one that `wants_pypy` may be too slow without that.
    pub(super) fn allow_for_missing_tools(&mut self, wants_pypy: impl Fn(&Source) -> bool) {
        let (mut unbuilt, mut slowed) = (Vec::new(), Vec::new());
        for mut solution in std::mem::take(&mut self.solutions) {
            let (source, name) = (&solution.source, solution.source.to_string());
            let wants_pypy = wants_pypy(source);
            let as_built =
                if wants_pypy { source.clone().preferring_pypy() } else { source.clone() };
            if !as_built.has_toolchain() {
                unbuilt.push(source.name_and_language());
                self.unrun_solutions.push(name);
                continue;
            }
            if wants_pypy && source.lacks_pypy() && solution.likeliest_verdict() != Verdict::TLE {
                solution.allow_timeout();
                slowed.push(name);
            }
            self.solutions.push(solution);
        }
        self.leave_out(NO_TOOLCHAIN, &unbuilt);
        if !slowed.is_empty() {
            self.warnings.push(format!(
                "PyPy is not installed, so these run under CPython and may time out: {}",
                slowed.join(", ")
            ));
        }
    }

    /// The first is also the one for inputs that are not tests.
    pub(super) fn set_validators(&mut self, sources: impl IntoIterator<Item = Source>) {
        let mut sources = sources.into_iter();
        self.validator = sources.next();
        self.more_validators = sources.collect();
    }

    /// Notes what a package holds that refute does not use, if `names` has any.
    pub(super) fn leave_out(&mut self, why: &str, names: &[String]) {
        if !names.is_empty() {
            self.warnings.push(format!("left out, {why}: {}", names.join(", ")));
        }
    }
}
