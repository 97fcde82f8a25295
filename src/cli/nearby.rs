//! Fills in what a command line leaves out from the files beside the solution, and says so.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::job::Beside;
use crate::problem::{self, Nearby};
use crate::program::{Source, is_source};
use crate::{class, files, report};

/// The solution in the current folder, for a command that names none.
pub fn main_solution() -> Result<String> {
    let mut sources = files::visible_in(".".as_ref())?;
    sources.retain(|it| is_source(it));
    let stems = Vec::from_iter(sources.iter().map(|it| it.with_extension("")));
    let is_main =
        |stem: &PathBuf| ["sol", "solution", "main"].contains(&&*files::name(stem).to_lowercase());
    let mains =
        Vec::from_iter(sources.iter().zip(&stems).filter(|it| is_main(it.1)).map(|it| it.0));
    match (&mains[..], &sources[..]) {
        (&[only], _) | (_, [only]) => Ok(files::name(only)),
        _ => bail!("which solution? Name its file, as in `sol.cpp`"),
    }
}

pub struct Finder {
    nearby: Nearby,
    /// What was taken so far: in words, and as it would be typed.
    taken: Vec<String>,
    typed: String,
}

impl Finder {
    /// `solution` is as it was typed: a program, or a folder of submissions.
    pub fn beside(solution: &str) -> Result<Self> {
        let nearby = match Path::new(solution) {
            folder if class::is_class(folder) => Nearby::of_folder(folder),
            _ => Nearby::of(&Source::parse(solution)?),
        };
        Ok(Self { nearby, taken: Vec::new(), typed: String::new() })
    }

    pub fn reference(&mut self) -> Result<Option<PathBuf>> {
        self.take(self.nearby.references(), "reference", "")
    }

    /// For a search that has no reference on purpose, in case it was not.
    pub fn mention_reference(&self) {
        if let Some(path) = self.nearby.references().first() {
            report::note(format_args!(
                "To check answers too, name {} as the reference",
                path.display()
            ));
        }
    }

    /// A spec or a generator.
    pub fn inputs(&mut self) -> Result<Option<PathBuf>> {
        let found = self.nearby.inputs();
        if found.iter().any(|path| problem::is_spec(path)) {
            self.take(found, "spec", "--spec ")
        } else {
            self.take(found, "generator", "--gen ")
        }
    }

    /// Whether there is just one spec or generator, and it `serves`.
    pub fn has_inputs(&self, serves: impl Fn(&Path) -> bool) -> bool {
        matches!(&self.nearby.inputs()[..], [only] if serves(only))
    }

    pub fn checker(&mut self) -> Result<Option<PathBuf>> {
        self.take(self.nearby.checkers(), "checker", "--checker ")
    }

    pub fn interactor(&mut self) -> Result<Option<PathBuf>> {
        self.take(self.nearby.interactors(), "interactor", "--interactor ")
    }

    pub fn validator(&mut self) -> Result<Option<PathBuf>> {
        self.take(self.nearby.validators(), "validator", "--validator ")
    }

    pub fn tests(&mut self) -> Result<Option<PathBuf>> {
        self.take(self.nearby.test_folders(), "tests", "--tests ")
    }

    pub fn statement(&mut self) -> Result<Option<PathBuf>> {
        self.take(self.nearby.statements(), "statement", "--statement ")
    }

    pub fn samples(&mut self) -> Result<Option<PathBuf>> {
        self.take(self.nearby.test_folders(), "samples", "--samples ")
    }

    /// The files that say how the solution is judged. A statement and samples are left out if they were named.
    pub fn clues(&mut self, has_statement: bool, has_samples: bool) -> Beside {
        let mut statement = None;
        if !has_statement {
            statement = self.nearby.statements().into_iter().next();
            self.taken.extend(
                statement.iter().map(|path| format!("{} as the statement", path.display())),
            );
        }
        let mut samples = Vec::new();
        if !has_samples {
            samples = self.nearby.test_folders();
            self.taken
                .extend(samples.iter().map(|path| format!("{} as the samples", path.display())));
        }
        Beside {
            statement,
            samples,
            editors_problem: self.nearby.editors_problem().map(Into::into),
        }
    }

    pub fn announce(self) {
        if !self.taken.is_empty() {
            report::note(format_args!("Using {}", self.taken.join(" and ")));
        }
    }

    fn take(&mut self, mut found: Vec<PathBuf>, role: &str, flag: &str) -> Result<Option<PathBuf>> {
        let typed = |path: &PathBuf| {
            format!("{} {flag}{}", self.typed, report::quote(&path.to_string_lossy()))
        };
        if found.len() > 1 {
            let choices = Vec::from_iter(found.iter().map(typed)).join("\n ");
            bail!("there are several choices for the {role}; add one to the command:\n {choices}");
        }
        let Some(path) = found.pop() else { return Ok(None) };
        self.typed = typed(&path);
        self.taken.push(format!("{} as the {role}", path.display()));
        Ok(Some(path))
    }
}
