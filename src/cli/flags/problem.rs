//! The flags that name a problem or a spec.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::building::warn_of_sandbox_gaps;
use crate::problem::{self, Problem, SpecFile};
use crate::report;

#[derive(Args, Clone)]
pub struct ProblemFlag {
    /// A bundled problem's name, a problem's folder, or a Kattis, Polygon or Library Checker package [default: this folder, if it has a problem.toml]
    #[arg(long, short, value_name = "P")]
    pub problem: Option<String>,
}

impl ProblemFlag {
    /// The problem that was named, or else the one in the current folder, if any.
    pub fn load(&self) -> Result<Option<Problem>> {
        let named = self.problem.as_deref().map(|name| Problem::load(name).map(Some));
        let Some(problem) = named.unwrap_or_else(Problem::load_current)? else {
            return Ok(None);
        };
        problem.warnings.iter().for_each(report::warn);
        if problem.imported {
            warn_of_sandbox_gaps();
        }
        Ok(Some(problem))
    }

    /// Whether a problem was named, or the current folder is one.
    pub fn is_present(&self) -> bool {
        self.problem.is_some() || Path::new(problem::MANIFEST).exists()
    }

    /// Whether programs are to be looked for beside `solution`: with no problem, or with one that
    /// names none, as `listen` writes. Such a problem is also taken from the solution's folder.
    pub fn look_beside(&mut self, solution: &str) -> bool {
        if self.is_present() {
            return problem::is_bare(self.problem.as_deref().unwrap_or_default().as_ref());
        }
        let home = Path::new(solution).parent().filter(|it| problem::is_bare(it));
        self.problem = home.map(|it| it.to_string_lossy().into_owned());
        true
    }

    pub fn require(&self) -> Result<Problem> {
        self.load()?.with_context(|| {
            let names = problem::bundled_names().join(", ");
            format!("which problem? Give --problem with a problem's folder, or one of: {names}")
        })
    }
}

#[derive(Args)]
pub struct SpecFlags {
    /// A file that states the input's format and limits [default: the problem's]
    #[arg(long, value_name = "FILE")]
    pub spec: Option<PathBuf>,

    /// Narrows a field of the spec, as in n=1..8, n=max or tree=path; may be repeated
    #[arg(long, value_name = "NAME=WHAT")]
    pub with: Vec<refute_generators::Narrowing>,
}

impl SpecFlags {
    /// The spec that was named, or else the problem's, if any; narrowed.
    pub fn load(&self, problem: Option<&Problem>) -> Result<Option<SpecFile>> {
        let path = self.spec.as_ref().or(problem.and_then(|problem| problem.spec.as_ref()));
        ensure!(
            path.is_some() || self.with.is_empty(),
            "--with narrows a spec, but there is none; give --spec FILE, which `refute infer` can write"
        );
        path.map(|path| problem::load_spec(path, &self.with)).transpose()
    }

    /// The spec for a command that needs one and runs no program.
    pub fn load_alone(&self, problem: &ProblemFlag) -> Result<SpecFile> {
        let problem = problem.load()?;
        let file = self.load(problem.as_ref())?.with_context(|| match &problem {
            Some(problem) => {
                format!(
                    "{} has no spec: set `spec` in its problem.toml, or give --spec FILE",
                    problem.name
                )
            }
            None => "which spec? Give --spec FILE or --problem P".to_owned(),
        })?;
        for validator in problem.iter().flat_map(|problem| problem.validators()) {
            report::warn(format_args!("only the spec is applied, not the validator {validator}"));
        }
        Ok(file)
    }
}
