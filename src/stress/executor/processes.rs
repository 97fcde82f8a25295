//! The executor that runs real programs: validators, solution, reference and checker.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::{Executor, Finding, Observation, Trial};
use crate::cancel::Cancel;
use crate::judge::{
    Attempt, Evidence, GradingHandle, Programs, ReferenceFailure, ReferenceHandle, Role, Validator,
    Validity,
};
use crate::problem::Verdict;
use crate::program::Program;
use crate::run::{End, Input, Outcome, Request, Runner, Start};
use crate::stress::{Failure, Margin};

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
    programs: &'a Programs,
    start: Start,
    /// By [`Variant`].
    solutions: [Runner; 2],
    reference: Option<ReferenceHandle>,
    grading: GradingHandle<'a>,
    validators: Vec<Validator<'a>>,
}

impl<'a> Processes<'a> {
    pub fn new(programs: &'a Programs, solution: &Program) -> Self {
        let runners = |start| Runners {
            programs,
            start,
            solutions: [
                solution.executable.clone(),
                solution.executable.clone().with_filled_memory(),
            ]
            .map(|executable| Runner::new(&executable, start)),
            reference: programs.reference.as_ref().map(|it| it.handle(start)),
            grading: programs.grading.handle(start),
            validators: programs.validators.iter().map(|it| Validator::new(it, start)).collect(),
        };
        Self { warm: runners(programs.start), cold: runners(Start::Cold) }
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
        let solution = &mut self.solutions[trial.limits.variant as usize];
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
        seen.finding = match attempt.verdict {
            Verdict::AC => Finding::Passed,
            _ => Finding::Failed(Box::new(self.failure(trial, attempt, &seen)?)),
        };
        Ok(seen)
    }

    fn failure(&mut self, trial: Trial, attempt: Attempt, seen: &Observation) -> Result<Failure> {
        let Attempt { outcome, verdict, message, mismatch, transcript, .. } = attempt;
        let evidence = Evidence {
            input: trial.input.to_vec(),
            answer: seen.answer.iter().flatten().next().cloned().unwrap_or_default(),
            output: self.solutions[trial.limits.variant as usize].stdout()?,
            stderr: outcome.stderr,
            mismatch,
            suggestion: None,
            transcript,
        };
        let reference_time = if seen.is_answered() { seen.reference_time } else { Duration::MAX };
        let cold_runs = u32::from(self.start == Start::Cold);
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
