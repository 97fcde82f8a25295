//! The executor that runs real programs: validators, solution, reference and checker.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::self_check::contradiction;
use super::{Executor, Finding, Observation, Trial, Variant};
use crate::cancel::Cancel;
use crate::judge::{
    Attempt, Evidence, GradingHandle, Programs, ReferenceFailure, ReferenceHandle, Role, Validator,
    Validity,
};
use crate::problem::Verdict;
use crate::run::{End, Input, Outcome, Request, Runner, Start};
use crate::stress::{Failure, Margin, StressTest};

/// A reference is often another solution of about the same speed, so the time that it is given
/// includes this many times what the solution took.
const REFERENCE_LEEWAY: u32 = 3;

/// One thread's processes. They start on first use.
pub struct Processes<'a> {
    warm: Runners<'a>,
    cold: Runners<'a>,
}

/// A way to run each program, all with one kind of start.
struct Runners<'a> {
    test: &'a StressTest<'a>,
    programs: &'a Programs,
    solutions: Solutions<'a>,
    reference: Option<ReferenceHandle>,
    grading: GradingHandle<'a>,
    validators: Vec<Validator<'a>>,
}

/// A runner for each variant of the solution that has been asked for.
struct Solutions<'a> {
    test: &'a StressTest<'a>,
    start: Start,
    runners: Vec<(Variant, Runner)>,
}

impl<'a> Processes<'a> {
    pub fn new(test: &'a StressTest) -> Self {
        let programs = test.programs;
        let runners = |start| Runners {
            test,
            programs,
            solutions: Solutions { test, start, runners: Vec::new() },
            reference: programs.reference.as_ref().map(|it| it.handle(start)),
            grading: programs.grading.handle(start),
            validators: programs.validators.iter().map(|it| Validator::new(it, start)).collect(),
        };
        Self { warm: runners(programs.start), cold: runners(Start::Cold) }
    }
}

impl Solutions<'_> {
    fn runner(&mut self, variant: Variant) -> &mut Runner {
        let variant = if variant == Variant::Apart { Variant::Ordinary } else { variant };
        let place = self.runners.iter().position(|it| it.0 == variant).unwrap_or_else(|| {
            let second = self.test.insights.second_build(variant).and_then(|it| it.wait());
            let executable = second.unwrap_or(self.test.solution).executable.clone();
            let executable = if variant == Variant::Filled {
                executable.with_filled_memory()
            } else {
                executable
            };
            self.runners.push((variant, Runner::new(&executable, self.start)));
            self.runners.len() - 1
        });
        &mut self.runners[place].1
    }
}

impl Drop for Solutions<'_> {
    fn drop(&mut self) {
        let sites = self.runners.iter().filter_map(|(_, runner)| runner.sites());
        sites.zip(&self.test.insights.traced).for_each(|(sites, build)| build.add_sites(sites));
    }
}

impl Executor for Processes<'_> {
    fn execute(&mut self, trial: Trial, cancel: Cancel) -> Result<Observation> {
        let runners = if trial.start == Start::Warm { &mut self.warm } else { &mut self.cold };
        let is_cancelled = || cancel.is_set();
        let request = Request::new(Input::Bytes(trial.input), trial.limits.solution);
        match runners.observe(trial, Request { cancel: Some(&is_cancelled), ..request }) {
            // A checker that is cut short reports that as its error.
            Err(_) if cancel.is_set() => Ok(Observation::default()),
            observed => observed,
        }
    }
}

impl Runners<'_> {
    fn observe(&mut self, trial: Trial, request: Request) -> Result<Observation> {
        let mut seen = Observation::default();
        let limits = self.programs.limits(Role::Validator);
        for validator in &mut self.validators {
            match validator.check(&Request { limits, ..request })? {
                Validity::Valid => {}
                Validity::Invalid(why) => {
                    return Ok(Observation { finding: Finding::Invalid(why), ..seen });
                }
                Validity::Cancelled => return Ok(seen),
            }
        }

        // The solution goes first, since its time tells how long the reference is worth waiting
        // for. In other kinds of problem, the jury needs the answer while the solution runs.
        let solution = self.solutions.runner(trial.limits.variant);
        let is_batch = self.programs.grading.kind.is_batch();
        let run = is_batch.then(|| self.grading.run(solution, &request));
        let run = run.transpose()?;
        if let (Some(reference), Some(patience)) = (&mut self.reference, trial.limits.patience) {
            let time = match &run {
                Some(Outcome { end: End::Cancelled, .. }) => return Ok(seen),
                Some(Outcome { end: End::CpuLimit | End::WallLimit, .. }) | None => {
                    patience.max(request.limits.cpu)
                }
                Some(run) => patience.saturating_add(run.cpu * REFERENCE_LEEWAY),
            };
            let limits = self.programs.limits(Role::Reference).cut_to(time);
            let started = Instant::now();
            seen.answer = match self.grading.solve(reference, &Request { limits, ..request })? {
                Err(ReferenceFailure::Ended { end: End::Cancelled, .. }) => return Ok(seen),
                answer => Some(answer),
            };
            seen.reference_time = started.elapsed();
        }

        let answer = seen.answer.iter().flatten().next().map(|text| Input::Bytes(text));
        let lacks_answer = self.reference.is_some() && answer.is_none();
        let attempt = match run {
            Some(run) if lacks_answer => Attempt::unchecked(run),
            Some(run) => self.grading.judge(run, solution, request.input, answer)?,
            None if lacks_answer => None,
            None => self.grading.attempt(solution, &request, answer)?,
        };
        let Some(attempt) = attempt else { return Ok(seen) };
        seen.solution_time = attempt.outcome.cpu;
        seen.solution_memory_kib = attempt.outcome.memory_kib;
        seen.trace = solution.trace()?;
        let is_compared = self.test.is_unjudged()
            && matches!(trial.limits.variant, Variant::Filled | Variant::Apart);
        seen.finding = match attempt.verdict {
            Verdict::AC if is_compared => {
                self.compare_with_itself(trial, &request, attempt, &seen)?
            }
            Verdict::AC => Finding::Passed,
            _ => Finding::Failed(Box::new(self.failure(trial, attempt, &seen)?)),
        };
        Ok(seen)
    }

    fn compare_with_itself(
        &mut self,
        trial: Trial,
        request: &Request,
        attempt: Attempt,
        seen: &Observation,
    ) -> Result<Finding> {
        let variant = trial.limits.variant;
        let mut failure = self.failure(trial, attempt, seen)?;
        let mut run = |variant, input: &[u8]| {
            let runner = self.solutions.runner(variant);
            let outcome =
                self.grading.run(runner, &Request { input: Input::Bytes(input), ..*request })?;
            Ok(outcome.end.is_success().then(|| runner.stdout()).transpose()?)
        };
        let found =
            contradiction(self.test, variant, trial.input, &failure.evidence.output, &mut run)?;
        let Some(message) = found else { return Ok(Finding::Passed) };
        (failure.verdict, failure.message) = (Verdict::WA, message);
        Ok(Finding::Failed(failure.into()))
    }

    fn failure(&mut self, trial: Trial, attempt: Attempt, seen: &Observation) -> Result<Failure> {
        let Attempt { outcome, verdict, message, mismatch, transcript, .. } = attempt;
        let evidence = Evidence {
            input: trial.input.to_vec(),
            answer: seen.answer.iter().flatten().next().cloned().unwrap_or_default(),
            output: self.solutions.runner(trial.limits.variant).stdout()?,
            stderr: outcome.stderr,
            mismatch,
            suggestion: None,
            transcript,
        };
        let reference_time = if seen.is_answered() { seen.reference_time } else { Duration::MAX };
        let cold_runs = u32::from(self.solutions.start == Start::Cold);
        Ok(Failure {
            verdict,
            end: outcome.end,
            message,
            evidence,
            failed: cold_runs,
            tries: cold_runs,
            margin: Margin::Unmeasured,
            variant: trial.limits.variant,
            solution_time: outcome.cpu,
            reference_time: seen.reference_time,
            is_answered: seen.is_answered(),
            is_heavy_for_both: matches!(verdict, Verdict::TLE | Verdict::MLE)
                && self.reference.is_some()
                && reference_time > self.programs.solution_limits.cpu,
        })
    }
}
