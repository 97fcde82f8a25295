//! The files that a new problem starts with: a small example, or a copy of a bundled problem.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use include_dir::{Dir, include_dir};
use refute_solutions::SOURCES;

use super::{MANIFEST, bundled, did_you_mean};
use crate::files;

static EXAMPLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/problem/template");

/// The kinds of problem that there is a small example of.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Example {
    /// One right answer, and no groups
    Plain,
    /// Groups that have rules and are worth points
    Subtasks,
    /// Several right answers, and a program that checks them
    Checker,
    /// A program that talks with the solution
    Interactive,
}

/// A whole problem that refers to nothing outside its folder.
pub struct Template {
    files: Vec<(PathBuf, Vec<u8>)>,
}

impl Template {
    pub fn example(kind: Example) -> Self {
        let folder = match kind {
            Example::Plain => "plain",
            Example::Subtasks => "subtasks",
            Example::Checker => "checker",
            Example::Interactive => "interactive",
        };
        Self::of(EXAMPLES.get_dir(folder).expect("each kind has its folder"))
    }

    /// A bundled problem, with its solutions moved inside.
    pub fn bundled(name: &str) -> Result<Self> {
        let names = bundled::names();
        let Some(folder) = bundled::DATA.get_dir(name).filter(|_| names.contains(&name)) else {
            bail!(
                "there is no bundled problem named `{name}`{}\nGive one of: {}",
                did_you_mean(name, names.iter().copied()),
                names.join(", ")
            )
        };
        let Self { mut files } = Self::of(folder);
        // It pins the original's tests, and would be out of date after the first edit.
        files.retain(|(path, _)| path != Path::new("manifest.json"));
        if let Some((_, contents)) = files.iter_mut().find(|(path, _)| path == Path::new(MANIFEST))
        {
            let outside = format!("../../solutions/{name}/");
            *contents = String::from_utf8_lossy(contents).replace(&outside, "solutions/").into();
        }
        files.extend(SOURCES.iter().filter_map(|source| {
            let file = Path::new(source.path).strip_prefix(name).ok()?;
            Some((Path::new("solutions").join(file), source.text.into()))
        }));
        Ok(Self { files })
    }

    /// Writes the problem into `folder`, which may exist, and gives the files' paths. Nothing is
    /// written if one of them is taken.
    pub fn write(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let paths: Vec<_> = self.files.iter().map(|(path, _)| folder.join(path)).collect();
        for path in &paths {
            let blocks = |place: &&Path| {
                place.symlink_metadata().is_ok() && (place == path || !place.is_dir())
            };
            if let Some(taken) = path.ancestors().find(blocks) {
                bail!(
                    "{} already exists, so nothing was written; give a new or empty folder",
                    taken.display()
                );
            }
        }
        for (path, (_, contents)) in paths.iter().zip(&self.files) {
            files::write_new(path, contents)?;
        }
        Ok(paths)
    }

    fn of(root: &Dir) -> Self {
        let files = bundled::files_in(root).filter_map(|file| {
            Some((file.path().strip_prefix(root.path()).ok()?.into(), file.contents().into()))
        });
        Self { files: files.collect() }
    }
}
