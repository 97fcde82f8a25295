//! The earlier way to say how solutions are judged, which knows batch and interactive problems.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::judge::{
    BuiltReference, Checker, FullMarking, Grading, GradingHandle, GradingPlan, Interactor, Judge,
    Marking, SolutionResult,
};
use crate::problem::{CheckerChoice, Kind, Problem, Protocol, Test};
use crate::program::{Program, Source};
use crate::run::{Limits, Start};

/// How a problem's solutions get their input, and who judges what they make of it.
pub struct Task {
    pub checker: Checker,
    pub interactor: Option<Interactor>,
    /// The files that a solution uses in place of standard input and output.
    pub input_file: Option<String>,
    pub output_file: Option<String>,
}

/// A [`Task`] whose programs are found but not yet built.
#[derive(Default)]
pub struct TaskPlan {
    pub checker: CheckerChoice,
    pub interactor: Option<(Source, Protocol)>,
    /// Whether somebody chose the checker, so that it checks an interactor's result too.
    pub is_checker_named: bool,
    pub args: Vec<String>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
}

impl Task {
    /// `start` is the checker's. An interactor always starts cold.
    pub fn handle(&self, start: Start) -> GradingHandle<'_> {
        GradingHandle::new(
            self.checker.handle(start),
            &self.batch(),
            self.interactor.as_ref(),
            Start::Cold,
        )
    }

    /// Whether a test is of no use without an answer.
    pub fn needs_answers(&self) -> bool {
        Grading::from(self).needs_answers()
    }

    fn batch(&self) -> Kind<()> {
        Kind::Batch { input_file: self.input_file.clone(), output_file: self.output_file.clone() }
    }
}

impl From<&Task> for Grading {
    fn from(task: &Task) -> Self {
        let (checker, kind) = (task.checker.clone(), task.batch().with(task.interactor.clone()));
        Self { checker, kind, convention: None, args_by_test: Default::default() }
    }
}

impl TaskPlan {
    pub fn of(problem: &Problem) -> Self {
        let GradingPlan { checker, kind, is_checker_named, args, .. } =
            GradingPlan::of(&problem.clone().into());
        let (input_file, output_file) = (problem.input_file.clone(), problem.output_file.clone());
        Self {
            checker,
            interactor: kind.interactor().cloned(),
            is_checker_named,
            args,
            input_file,
            output_file,
        }
    }

    /// The programs to build, in the order in which [`Self::assemble`] asks for them.
    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        let checker =
            if let CheckerChoice::Program(it, _) = &self.checker { Some(it) } else { None };
        checker.into_iter().chain(self.interactor.as_ref().map(|(source, _)| source))
    }

    /// Makes the task with the programs that `build` gives for each role and source.
    pub fn assemble(
        &self,
        build: impl FnMut(&'static str, &Source) -> Result<Program>,
    ) -> Result<Task> {
        let plan = GradingPlan {
            checker: self.checker.clone(),
            kind: self.interactor.clone().map(Kind::Interactive).unwrap_or_default(),
            is_checker_named: self.is_checker_named,
            args: self.args.clone(),
            ..GradingPlan::default()
        };
        let Grading { checker, kind, .. } = plan.assemble(build)?;
        let (input_file, output_file) = (self.input_file.clone(), self.output_file.clone());
        Ok(Task { checker, interactor: kind.interactor().cloned(), input_file, output_file })
    }
}

impl<'a> Judge<'a> {
    /// Has `reference` answer the tests that have no answer.
    pub fn new(
        tests: &'a [Test],
        reference: Option<&BuiltReference>,
        task: &'a Task,
        limits: Limits,
        jobs: usize,
    ) -> Result<Self> {
        Self::by(task.into(), tests, reference, limits, jobs)
    }
}

impl Marking {
    /// Joins one solution's results. `parts` has one from each shard that had tests, in order.
    pub fn join(&self, parts: Vec<SolutionResult>) -> SolutionResult {
        FullMarking { base: self.clone(), scheme: None }.join(parts)
    }

    /// Stands in for a solution that has no verdict, for the reason in `message`.
    pub fn unjudged(&self, path: String, message: String) -> SolutionResult {
        FullMarking { base: self.clone(), scheme: None }.unjudged(path, message)
    }
}

#[derive(Default)]
pub struct Submissions {
    pub sources: Vec<Source>,
    /// What holds no program.
    pub left_out: Vec<PathBuf>,
    /// The other sources of programs that have several.
    pub modules: Vec<PathBuf>,
}

impl Submissions {
    /// Every program in `folder` and below it, in natural order. There is at least one.
    pub fn find(folder: &Path) -> Result<Self> {
        let roster = crate::class::submissions(folder)?;
        let mut found = Self { left_out: roster.left_out, ..Self::default() };
        for submission in roster.submissions {
            let main = Path::new(&submission.path);
            let parts = submission.parts.iter().map(|it| main.with_file_name(it));
            found.modules.extend(parts.filter(|it| it != main));
            match submission.source {
                Ok(source) => found.sources.push(source),
                Err(_) => found.left_out.push(main.to_owned()),
            }
        }
        Ok(found)
    }
}
