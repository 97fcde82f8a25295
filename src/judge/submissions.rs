//! Finds the submissions in a folder.

use std::path::{Path, PathBuf, absolute};

use anyhow::{Context, Result, ensure};

use crate::files;
use crate::problem::natural_key;
use crate::program::Source;

#[derive(Default)]
pub struct Submissions {
    pub sources: Vec<Source>,
    /// Files in no known language, and links, which could lead to somebody else's work.
    pub left_out: Vec<PathBuf>,
    /// Scripts that belong to a `main.py`.
    pub modules: Vec<PathBuf>,
}

impl Submissions {
    /// Every source file in `folder` and below it, in natural order. There is at least one.
    pub fn find(folder: &Path) -> Result<Self> {
        let mut found = Self::default();
        found.scan(folder).with_context(|| format!("cannot read {}", folder.display()))?;
        ensure!(
            !found.sources.is_empty(),
            "there are no source files in {}; if it holds tests, put --tests before it",
            folder.display()
        );
        Ok(found)
    }

    fn scan(&mut self, folder: &Path) -> std::io::Result<()> {
        let mut paths = files::visible_in(folder)?;
        paths.sort_by_cached_key(|path| natural_key(&files::name(path)));
        for path in paths {
            let kind = path.symlink_metadata()?.file_type();
            match Source::file(&path) {
                Ok(source) if kind.is_file() && source.has_language() => {
                    self.sources.push(source.foreign())
                }
                _ if kind.is_dir() && self.scan(&path).is_ok() => self.join_modules(&path)?,
                _ => self.left_out.push(path),
            }
        }
        Ok(())
    }

    /// Makes the scripts in `folder` one submission, if it has a `main.py`.
    fn join_modules(&mut self, folder: &Path) -> std::io::Result<()> {
        let main = folder.join("main.py");
        let Some(script) = self.sources.iter_mut().find(|it| it.path() == Some(&main)) else {
            return Ok(());
        };
        *script = script.clone().packaged(script.to_string(), &[absolute(folder)?]);
        let is_module = |path: &Path| {
            path.starts_with(folder)
                && path.extension() == main.extension()
                && !path.ends_with("main.py")
        };
        let modules = self.sources.extract_if(.., |it| it.path().is_some_and(is_module));
        self.modules.extend(modules.filter_map(|it| it.path().map(Path::to_owned)));
        Ok(())
    }
}
