//! The executor that runs real programs: validators, solution, reference and checker.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::self_check::contradiction;
use super::signs::Signs;
use super::{Executor, Observation, Rejection, Trial, TrialResult, Variant};
use crate::cancel::Cancel;
use crate::judge::{
    Attempt, Evidence, GradingHandle, Programs, ReferenceFailure, ReferenceHandle, Role, Validator,
    Validity,
};
use crate::problem::Verdict;
use crate::run::{End, Input, Outcome, Request, Runner, Start};

use crate::stress::{Failure, Margin, Tester, suspect};

/// A reference is often another solution of about the same speed, so the time that it is given
/// includes this many times what the solution took.
const SOLUTION_TIMES_FOR_REFERENCE: u32 = 3;
/// Assertions follow the reading of the input, so a reference that has run for this long is past them.
const ASSERTION_TIME: Duration = Duration::from_millis(500);

/// One thread's processes. They start on first use.
pub struct Processes<'a> {
    warm: Runners<'a>,
    cold: Runners<'a>,
}

/// A way to run each program, all with one kind of start.
struct Runners<'a> {
    tester: &'a Tester<'a>,
    programs: &'a Programs,
    solutions: Solutions<'a>,
    reference: Option<ReferenceHandle>,
    /// Whether the reference may have assertions, and the format is one that they should correct.
    reference_validates: bool,
    grading: GradingHandle<'a>,
    validators: Vec<Validator<'a>>,
    signs: Signs<'a>,
}

/// A runner for each variant of the solution that has been asked for.
struct Solutions<'a> {
    tester: &'a Tester<'a>,
    start: Start,
    runners: Vec<(Variant, Runner)>,
}

impl<'a> Processes<'a> {
    pub fn new(tester: &'a Tester) -> Self {
        let programs = tester.programs;
        let reference_validates = tester.premises.is_format_inferred()
            && programs
                .reference
                .as_ref()
                .is_some_and(|reference| may_assert(&reference.source().code()));
        let runners = |start| Runners {
            reference_validates,
            tester,
            programs,
            solutions: Solutions { tester, start, runners: Vec::new() },
            reference: programs.reference.as_ref().map(|reference| reference.handle(start)),
            grading: programs.grading.handle(start),
            validators: programs.validator_handles(start),
            signs: Signs::new(tester, start),
        };
        Self { warm: runners(programs.start), cold: runners(Start::Cold) }
    }
}

impl Solutions<'_> {
    fn runner(&mut self, variant: Variant) -> &mut Runner {
        let variant = if variant == Variant::CaseAlone { Variant::Ordinary } else { variant };
        let place =
            self.runners.iter().position(|(known, _)| *known == variant).unwrap_or_else(|| {
                let second = self.tester.second_build(variant).and_then(|build| build.wait());
                let mut executable = second.unwrap_or(self.tester.solution).executable.clone();
                if variant == Variant::FilledMemory {
                    executable = executable.with_filled_memory();
                }
                self.runners.push((variant, Runner::new(&executable, self.start)));
                self.runners.len() - 1
            });
        &mut self.runners[place].1
    }
}

impl Drop for Solutions<'_> {
    fn drop(&mut self) {
        let sites = self.runners.iter().filter_map(|(_, runner)| runner.sites());
        sites.zip(&self.tester.traced).for_each(|(sites, build)| build.add_sites(sites));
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
                Validity::Invalid(reason) => return Ok(invalid(reason, false)),
                Validity::Cancelled => return Ok(seen),
            }
        }

        let is_batch = self.programs.grading.kind.is_batch();
        // The sample of an interactive problem is a dialogue, and no answer.
        let mut known_answer = if is_batch {
            self.tester.premises.sample_answer(trial.input).map(Vec::from)
        } else {
            None
        };
        let validates = self.reference_validates && !self.tester.premises.is_users_own(trial.input);
        // The solution may hang on an invalid input, so the reference's assertions come before it.
        if validates {
            match self.solve(request, ASSERTION_TIME, &mut seen)? {
                Some(Err(why)) if self.is_assertion(&why) => {
                    return self.rule_out(trial, &request, &why);
                }
                Some(Ok(answer)) if trial.limits.reference.is_some() => known_answer = Some(answer),
                _ => {}
            }
        }

        // The solution goes first, since its time tells how long the reference is worth waiting
        // for. In other kinds of problem, the jury needs the answer while the solution runs.
        let solution = self.solutions.runner(trial.limits.variant);
        let run = is_batch.then(|| self.grading.run(solution, &request));
        let run = run.transpose()?;
        if known_answer.is_some() {
            seen.answer = known_answer.map(Ok);
        } else if let Some(limit) = trial.limits.reference {
            let time = match &run {
                Some(Outcome { end: End::Cancelled, .. }) => return Ok(seen),
                Some(Outcome { end: End::CpuLimit | End::WallLimit, .. }) | None => {
                    limit.max(request.limits.cpu)
                }
                Some(run) => limit.saturating_add(run.cpu * SOLUTION_TIMES_FOR_REFERENCE),
            };
            seen.answer = match self.solve(request, time, &mut seen)? {
                Some(Err(ReferenceFailure::Ended { end: End::Cancelled, .. })) => return Ok(seen),
                Some(Err(why)) if validates && self.is_assertion(&why) => {
                    return self.rule_out(trial, &request, &why);
                }
                answer => answer,
            };
        }
        let solution = self.solutions.runner(trial.limits.variant);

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
        if solution.has_given_up_warm_starts() {
            self.tester.say_it_starts_cold();
        }
        let is_compared = self.tester.is_unjudged()
            && matches!(trial.limits.variant, Variant::FilledMemory | Variant::CaseAlone);
        if attempt.verdict != Verdict::AC
            && let Some(reason) = self.signs.find(
                trial.input,
                &request,
                seen.answer.iter().flatten().next().map(Vec::as_slice),
                trial.limits.reference,
            )?
        {
            return Ok(invalid(reason, true));
        }
        seen.result = match attempt.verdict {
            Verdict::AC if is_compared => {
                self.compare_with_itself(trial, &request, attempt, &seen)?
            }
            Verdict::AC => TrialResult::Passed,
            _ => TrialResult::Failed(Box::new(self.failure(trial, attempt, &seen)?)),
        };
        Ok(seen)
    }

    /// The reference's answer to the input within `time`, if there is a reference. Notes in `seen` how long that took.
    fn solve(
        &mut self,
        request: Request,
        time: Duration,
        seen: &mut Observation,
    ) -> Result<Option<Result<Vec<u8>, ReferenceFailure>>> {
        let Some(reference) = &mut self.reference else { return Ok(None) };
        let limits = self.programs.limits(Role::Reference).cut_to(time);
        let started = Instant::now();
        let answer = self.grading.solve(reference, &Request { limits, ..request })?;
        seen.reference_time = started.elapsed();
        Ok(Some(answer))
    }

    fn is_assertion(&self, why: &ReferenceFailure) -> bool {
        self.programs
            .reference
            .as_ref()
            .is_some_and(|reference| why.is_assertion(reference.source()))
    }

    /// Rejects an input on which the reference failed an assertion. If that may be only about the
    /// input's size, a crash or a broken limit of the solution still counts.
    fn rule_out(
        &mut self,
        trial: Trial,
        request: &Request,
        why: &ReferenceFailure,
    ) -> Result<Observation> {
        let rejected = invalid(self.tester.blame_reference(why), true);
        if !suspect::may_assert_size(self.tester, trial.input, why)
            || !self.programs.grading.kind.is_batch()
            || trial.limits.variant == Variant::Traced
        {
            return Ok(rejected);
        }
        let run = self.grading.run(self.solutions.runner(trial.limits.variant), request)?;
        let mut seen = Observation::default();
        let Some(attempt) = Attempt::unchecked(run) else { return Ok(seen) };
        if attempt.verdict == Verdict::AC {
            return Ok(rejected);
        }
        seen.solution_time = attempt.outcome.cpu;
        let failure = Failure { is_ruled_out: true, ..self.failure(trial, attempt, &seen)? };
        Ok(Observation { result: TrialResult::Failed(failure.into()), ..seen })
    }

    /// Without a reference, an accepted run still fails if another run of the solution contradicts it.
    fn compare_with_itself(
        &mut self,
        trial: Trial,
        request: &Request,
        attempt: Attempt,
        seen: &Observation,
    ) -> Result<TrialResult> {
        let variant = trial.limits.variant;
        let mut failure = self.failure(trial, attempt, seen)?;
        let mut run = |variant, input: &[u8]| {
            let runner = self.solutions.runner(variant);
            let outcome =
                self.grading.run(runner, &Request { input: Input::Bytes(input), ..*request })?;
            Ok(outcome.end.is_success().then(|| runner.stdout()).transpose()?)
        };
        let found =
            contradiction(self.tester, variant, trial.input, &failure.evidence.output, &mut run)?;
        let Some(message) = found else { return Ok(TrialResult::Passed) };
        (failure.verdict, failure.message) = (Verdict::WA, message);
        Ok(TrialResult::Failed(failure.into()))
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
            is_ruled_out: false,
            is_heavy_for_both: matches!(verdict, Verdict::TLE | Verdict::MLE)
                && self.reference.is_some()
                && reference_time > self.programs.solution_limits.cpu,
        })
    }
}

fn invalid(reason: String, is_by_reference: bool) -> Observation {
    let result = TrialResult::Invalid(Rejection { reason, is_by_reference });
    Observation { result, ..Observation::default() }
}

/// Whether a program with this source `code` may fail an assertion. An executable has no code to tell by.
fn may_assert(code: &str) -> bool {
    let words = ["assert", "Assert", "raise ", "throw new ", "panic!", "require(", "check("];
    code.is_empty() || words.iter().any(|word| code.contains(word))
}
