//! The flags that say how programs are built and confined, and the building itself.

use std::path::PathBuf;
use std::sync::Once;

use anyhow::{Context, Result};
use clap::Args;

use super::{BUILDING, JobsFlag, RUNNING};
use crate::judge::{Grading, GradingPlan, Programs, Solutions, Sources};
use crate::problem::Problem;
use crate::program::portability;
use crate::program::{BuildOptions, Source};
use crate::report;
use crate::run::sandbox_gaps;
use crate::suite::SuiteBuilder;

#[derive(Args, Clone)]
pub struct BuildFlags {
    /// A folder to search for headers; may be repeated
    #[arg(short = 'I', value_name = "DIR", help_heading = BUILDING)]
    pub include_dirs: Vec<PathBuf>,

    /// More flags for the compiler, such as "-DLOCAL grader.cpp"
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true, help_heading = BUILDING)]
    pub flags: Vec<String>,

    /// Build C and C++ solutions with address, undefined-behaviour and container checks
    #[arg(long, help_heading = BUILDING)]
    pub sanitize: bool,

    /// Keep programs and their compilers from your files and the network [default for judge and verify]
    #[arg(long, overrides_with = "no_sandbox", help_heading = RUNNING)]
    pub sandbox: bool,

    /// Run programs with all your rights
    #[arg(long, help_heading = RUNNING)]
    no_sandbox: bool,
}

impl BuildFlags {
    /// For other people's code: turns the sandbox on, unless the user turned it off.
    pub fn prefer_sandbox(&mut self) {
        self.sandbox = !self.no_sandbox;
    }

    pub fn options(&self) -> Result<BuildOptions> {
        if self.sandbox {
            warn_of_sandbox_gaps();
        }
        let mut flags = Vec::new();
        for text in &self.flags {
            let words =
                shlex::split(text).with_context(|| format!("--flags has an open quote: {text}"));
            flags.extend(words?);
        }
        Ok(BuildOptions {
            include_dirs: self.include_dirs.clone(),
            flags,
            sanitize: self.sanitize,
            sandbox: self.sandbox,
            trust_packages: self.no_sandbox,
            ..BuildOptions::default()
        })
    }

    /// Builds solutions and the programs around them side by side, and says so if that takes a
    /// while. Only solutions are sanitized: an overflow in a generator, say, does no harm.
    pub fn programs(
        &self,
        sources: &Sources,
        solutions: &[&Source],
    ) -> Result<(Programs, Solutions)> {
        if let Some(source) = sources.grading.unchecked_interactor() {
            report::warn(format_args!(
                "{source} writes to `tout`, which nothing checks; to compare that with the \
         answer, add --checker tokens or --checker PROGRAM"
            ));
        }
        let references = sources.reference.iter().map(|reference| &reference.source);
        for place in
            solutions.iter().copied().chain(references).filter_map(portability::windows_format)
        {
            report::warn(format_args!("{place}, which works only on Windows; write `%lld`"));
        }
        let is_in_vain = !solutions.iter().any(|source| source.can_sanitize());
        if self.sanitize && !solutions.is_empty() && is_in_vain {
            report::warn(format_args!("--sanitize applies only to C and C++ sources"));
        }
        sources.build(solutions, &self.options()?, say_compiling)
    }

    pub fn builder<'a>(&self, problem: &'a Problem, jobs: &JobsFlag) -> Result<SuiteBuilder<'a>> {
        Ok(SuiteBuilder {
            problem,
            options: self.options()?,
            jobs: jobs.count(),
            on_slow: say_compiling,
            on_warning: |warning| report::warn(warning),
        })
    }

    /// Builds any checker program and interactor.
    pub fn grading(&self, plan: GradingPlan) -> Result<Grading> {
        Ok(self.programs(&Sources::new(plan), &[])?.0.grading)
    }
}

fn say_compiling(sources: &[&Source]) {
    let names: Vec<_> = sources.iter().map(|it| report::path(it.to_string().as_ref())).collect();
    report::note(format_args!("Compiling {}", names.join(", ")));
}

pub(super) fn warn_of_sandbox_gaps() {
    static WARNING: Once = Once::new();
    WARNING.call_once(|| {
        for gap in sandbox_gaps() {
            report::warn(format_args!("here the sandbox cannot stop a program from {gap}"));
        }
    });
}
