//! What a contestant has in place of a spec: the statement, and the samples.

use std::path::PathBuf;

use anyhow::{Context, Result};
use refute_generators::Statement;

use crate::cli::flags::LimitFlags;
use crate::cli::nearby::Finder;
use crate::judge::GradingPlan;
use crate::problem::{self, CheckerChoice, FullProblem, SpecFile};
use crate::program::Source;
use crate::report;
use crate::run::Limits;

#[derive(clap::Args)]
pub struct ClueFlags {
    /// The problem's statement as text, Markdown, LaTeX or HTML, to read the format and limits from
    #[arg(long, value_name = "FILE")]
    pub statement: Option<PathBuf>,
    /// Valid inputs to learn the format from, as files or folders [default: the problem's]
    #[arg(long, value_name = "PATH", num_args = 1..)]
    pub samples: Vec<PathBuf>,
}

pub struct Clues {
    statement: Option<(PathBuf, Statement)>,
    pub samples: Vec<Vec<u8>>,
}

impl ClueFlags {
    pub fn are_given(&self) -> bool {
        self.statement.is_some() || !self.samples.is_empty()
    }

    /// Takes from beside the solution whichever was not given. Samples alone ask for no statement.
    pub fn complete(&mut self, finder: &mut Finder) -> Result<()> {
        if !self.are_given() {
            self.statement = finder.statement()?;
        }
        if self.samples.is_empty() {
            self.samples.extend(finder.samples()?);
        }
        Ok(())
    }

    /// `problem` is one whose tests may serve as samples. A statement that gives no spec is passed
    /// over if there are samples.
    pub fn load(&self, problem: Option<&FullProblem>) -> Result<Clues> {
        let tests = problem.iter().flat_map(|it| &it.tests).map(|test| test.input.clone());
        let tests = tests.filter(|path| path.metadata().is_ok_and(|it| it.len() > 0));
        let mut samples =
            problem::read_samples(&Vec::from_iter(self.samples.iter().cloned().chain(tests)))?;
        let Some(path) = &self.statement else { return Ok(Clues { statement: None, samples }) };
        let statement = problem::read_statement(path, &mut samples)?;
        match &statement.spec {
            Ok(spec) => report::statement::spec(path, spec.source()),
            Err(why) => report::warn(format_args!("{} gives no spec: {why}", path.display())),
        }
        report::statement::doubts(path, &statement);
        Ok(Clues { statement: Some((path.clone(), statement)), samples })
    }
}

impl Clues {
    /// The statement's spec, narrowed as by `--with`.
    pub fn spec(&self, with: &[String]) -> Result<Option<SpecFile>> {
        let Some((path, Statement { spec: Ok(spec), .. })) = &self.statement else {
            return Ok(None);
        };
        let spec = spec.narrow(with).with_context(|| path.display().to_string())?;
        Ok(Some(SpecFile { path: path.clone(), spec, is_narrowed: !with.is_empty() }))
    }

    pub fn has_unread(&self) -> bool {
        self.statement.as_ref().is_some_and(|(_, it)| !it.unread.is_empty())
    }

    /// Takes the limits and the tolerance from the statement, where no flag gave them.
    pub fn settle(
        &self,
        given: &LimitFlags,
        limits: &mut Limits,
        grading: &mut GradingPlan,
    ) -> Result<()> {
        let Some((_, statement)) = &self.statement else { return Ok(()) };
        let cpu =
            given.time_limit.or(statement.seconds.and_then(|it| problem::time_limit(it).ok()));
        let memory = given
            .memory_bytes
            .or(statement.mebibytes.and_then(|it| problem::memory_limit(it).ok()));
        *limits = Limits::new(cpu.unwrap_or(limits.cpu), memory.unwrap_or(limits.memory));
        let mut taken =
            format!("Judging with {} and {} MiB", report::seconds(limits.cpu), limits.memory >> 20);
        if let Some(tolerance) = statement.tolerance.filter(|_| !grading.is_checker_named) {
            let name = format!("float:{tolerance:e}");
            grading.checker = CheckerChoice::parse(&name, None, Source::parse)?;
            taken += &format!(", and --checker {name}");
        }
        report::note(taken);
        if statement.has_several_answers && !grading.is_checker_named {
            report::warn(
                "the statement allows several answers, so a right one may differ from the \
                 reference's; give --checker PROGRAM",
            );
        }
        Ok(())
    }
}
