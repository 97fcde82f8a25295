//! The limits and the checker that the files beside a solution state.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use refute_checker::Builtin;
use refute_generators::Judging;

use super::{Notice, Notify};
use crate::judge::{FixedPart, GradingPlan};
use crate::problem::{self, CheckerChoice, Problem, Sample, StatementFile, Verdict, cph};
use crate::report;
use crate::run::Limits;

/// Files that nobody named, but that lie beside the solution. They say how it is judged, and never
/// give the format.
#[derive(Clone, Debug, Default)]
pub struct Beside {
    pub statement: Option<PathBuf>,
    pub samples: Vec<PathBuf>,
    /// The file in which the editor extension CPH keeps the problem.
    pub editors_problem: Option<PathBuf>,
}

/// The limits that the user or one file gives.
#[derive(Clone, Copy, Debug, Default)]
pub struct GivenLimits {
    pub cpu: Option<Duration>,
    /// In bytes.
    pub memory: Option<u64>,
}

/// All that a solution's folder states about judging it.
pub struct Stated<'a> {
    problem: Option<&'a Problem>,
    /// Each file with its limits, the most trusted first.
    limits: Vec<(&'a Path, GivenLimits)>,
    judging: Option<&'a Judging>,
    is_interactive: bool,
}

impl GivenLimits {
    /// Limits that make no sense are left out.
    fn of(seconds: Option<f64>, mebibytes: Option<u64>) -> Self {
        let cpu = seconds.and_then(|seconds| problem::time_limit(seconds).ok());
        Self { cpu, memory: mebibytes.and_then(|mib| problem::memory_limit(mib).ok()) }
    }

    /// These limits, with the problem's or else the usual ones for those that are missing.
    pub fn or_those_of(self, problem: Option<&Problem>) -> Limits {
        let usual = Limits::new(problem::DEFAULT_TIME_LIMIT, problem::DEFAULT_MEMORY_LIMIT);
        let usual = problem.map_or(usual, |problem| problem.limits);
        let limits =
            Limits::new(self.cpu.unwrap_or(usual.cpu), self.memory.unwrap_or(usual.memory));
        Limits { output: usual.output, ..limits }
    }
}

impl Beside {
    pub fn stated<'a>(
        &'a self,
        statement: Option<&'a StatementFile>,
        problem: Option<&'a Problem>,
    ) -> Result<Stated<'a>> {
        let mut stated =
            Stated { problem, limits: Vec::new(), judging: None, is_interactive: false };
        // A problem that names its own programs has settled how it is judged.
        if problem.is_some_and(|problem| !problem::is_bare(&problem.folder)) {
            return Ok(stated);
        }
        if let Some(file) = statement {
            let judging = stated.judging.insert(&file.statement.judging);
            stated.is_interactive = judging.is_interactive;
            stated.limits.push((&file.path, GivenLimits::of(judging.seconds, judging.mebibytes)));
        }
        if let Some(path) = &self.editors_problem {
            let saved = cph::read(path)?;
            stated.limits.push((path, GivenLimits::of(saved.seconds(), saved.mebibytes())));
            stated.is_interactive |= saved.interactive;
        }
        Ok(stated)
    }
}

impl Stated<'_> {
    /// The limits that were `given`, or else those of the first file to state them.
    pub fn limits(&self, given: GivenLimits, notify: Notify) -> Limits {
        if self.limits.is_empty() {
            return given.or_those_of(self.problem);
        }
        let show_memory = |bytes: u64| format!("{} MiB", bytes >> 20);
        let cpu = given.cpu.or_else(|| self.first(|limits| limits.cpu, report::seconds, notify));
        let memory =
            given.memory.or_else(|| self.first(|limits| limits.memory, show_memory, notify));
        let limits = GivenLimits { cpu, memory }.or_those_of(self.problem);
        notify(Notice::Note(format!(
            "Judging with {} and {}",
            report::seconds(limits.cpu),
            show_memory(limits.memory)
        )));
        limits
    }

    /// The verdicts for breaking a limit that neither was `given` nor stands in any file.
    pub fn unstated_limits(&self, given: GivenLimits) -> Vec<Verdict> {
        let all = || self.limits.iter().map(|&(_, limits)| limits).chain([given]);
        let mut unstated = Vec::new();
        if self.problem.is_none_or(|problem| problem.limit_rule.is_some()) {
            unstated.extend(all().all(|limits| limits.cpu.is_none()).then_some(Verdict::TLE));
        }
        if self.problem.is_none() {
            unstated.extend(all().all(|limits| limits.memory.is_none()).then_some(Verdict::MLE));
        }
        unstated
    }

    /// The first file's value for one limit. Warns if a later file has another.
    fn first<T: Copy + PartialEq>(
        &self,
        limit: impl Fn(GivenLimits) -> Option<T>,
        show: impl Fn(T) -> String,
        notify: Notify,
    ) -> Option<T> {
        let manifest = self.problem.map(|problem| {
            (
                Path::new(problem::MANIFEST),
                GivenLimits { cpu: Some(problem.limits.cpu), memory: Some(problem.limits.memory) },
            )
        });
        let files = self.limits.iter().copied().chain(manifest);
        let mut values = files.filter_map(|(file, limits)| Some((file.display(), limit(limits)?)));
        let (file, value) = values.next()?;
        if let Some((other_file, other)) = values.find(|(_, other)| *other != value) {
            let (value, other) = (show(value), show(other));
            notify(Notice::Warning(format!(
                "{file} gives a limit of {value}, which is used, but {other_file} gives {other}"
            )));
        }
        Some(value)
    }

    /// Takes the checker from the statement, unless somebody chose one.
    pub fn settle_checker(
        &self,
        grading: &mut GradingPlan,
        samples: &[Sample],
        notify: Notify,
    ) -> Result<()> {
        ensure!(
            !self.is_interactive || grading.kind.interactor().is_some(),
            super::grading::NO_INTERACTOR
        );
        let Some(judging) = self.judging else { return Ok(()) };
        if grading.is_checker_named || !grading.kind.is_batch() {
            return Ok(());
        }
        let checker = judging
            .tolerance
            .map(Builtin::Float)
            .or(judging.ignores_case.then_some(Builtin::Nocase));
        if let Some(checker) = checker {
            grading.checker = CheckerChoice::Builtin(checker);
            notify(Notice::Note(format!(
                "Comparing with --checker {checker}, as the statement says"
            )));
        }
        let fixed_part =
            |several| FixedPart::new(several, checker.unwrap_or_default(), samples).into();
        grading.fixed_part = judging.several_answers.clone().map(fixed_part);
        Ok(())
    }
}
