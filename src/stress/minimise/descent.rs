//! Runs the minimiser on real programs, and confirms its result.
//!
//! A *descent* is one attempt to get from the failing input to a smaller one. The first takes
//! every short cut: warm starts, and a time limit cut so that hangs cost little.
//! Only if its result does not hold up is there a second one, without them.

use std::cell::Cell;
use std::collections::VecDeque;
use std::sync::Mutex;
use std::time::Duration;

use anyhow::Result;
use refute_generators::{Input, Spec};

use super::over_limit;
use super::stall::Stall;
use crate::cancel::Cancel;
use crate::parallel;
use crate::problem::Verdict;
use crate::run::{End, Limits, Start};
use crate::shrink::{self, Control, Oracle};
use crate::stress::candidate::read;
use crate::stress::suspect::output_conditions;
use crate::stress::{
    Event, Executor, FailingInput, Failure, GeneratorProgram, Method, Tester, Trial, TrialLimits,
    TrialResult,
};
use crate::text::tokens;

/// A candidate is taken to hang once it has run far longer than the failure did, but never sooner than this.
const LEAST_TIME_LIMIT: Duration = Duration::from_millis(100);
/// Without a format, how many more of the generator's inputs are looked at, and for how long.
const MORE_INPUTS: usize = 2000;
const MORE_INPUTS_TIME: Duration = Duration::from_secs(2);

/// Minimising stalls unless the input loses one part in this many. Slow programs get time for a few more runs.
const STALL_PARTS: usize = 20;
const STALL_RUNS: u32 = 20;

/// The input at which a descent ended, before cold runs have confirmed that it fails.
pub struct Unconfirmed {
    pub text: Vec<u8>,
    pub input: Option<Input>,
    pub method: Method,
    /// Whether the descent went by way of an input that was not made from the original.
    pub is_fresh: bool,
}

/// Makes a failure as small as can be, unless its input breaks `spec`.
pub fn minimise(
    tester: &Tester,
    found: &mut FailingInput,
    spec: &Spec,
    stall_time: Option<Duration>,
    cancel: Cancel,
) -> Result<Option<Method>> {
    let start = found.input.clone().or_else(|| read(spec, &found.failure.evidence.input));
    let Some(start) = start else { return Ok(None) };
    if matches!(found.failure.verdict, Verdict::TLE | Verdict::MLE) && !cancel.is_set() {
        let method = over_limit::minimise(tester, &mut found.failure, spec, start, cancel)?;
        found.input = read(spec, &found.failure.evidence.input);
        return Ok(Some(method));
    }
    let patience = stall_time
        .map_or(Duration::MAX, |time| time + found.failure.cost().min(time / 10) * STALL_RUNS);
    let reach = |descent: &Descent| {
        let stall = Stall::new(start.text(), STALL_PARTS, patience);
        descent.minimise(spec, start.clone(), &|best| _ = stall.note(best.text()), &|| {
            stall.has_stalled()
        })
    };
    let method = descend(tester, found, cancel, reach)?;
    Ok(Some(method.unwrap_or(Method::Unfinished)))
}

/// Moves to the smallest failure of the same kind among the next inputs of the generator that printed this one.
pub fn pick_generated(tester: &Tester, found: &mut FailingInput) -> Result<()> {
    let Some((generator, index)) = found.printed_by.clone() else { return Ok(()) };
    let cancel = tester.cancel.within(MORE_INPUTS_TIME);
    let smallest = Cell::new(None);
    let reach = |descent: &Descent| {
        let (reached, index) = descent.smallest_generated(&generator, index + 1);
        smallest.set(index);
        reached
    };
    if let (Some(_), Some(index)) = (descend(tester, found, cancel, reach)?, smallest.get()) {
        found.printed_by = Some((generator, index));
    }
    Ok(())
}

/// Replaces `found` by the input that `reach` gives, if cold runs confirm it, and says how it was reached.
fn descend(
    tester: &Tester,
    found: &mut FailingInput,
    cancel: Cancel,
    reach: impl Fn(&Descent) -> Unconfirmed,
) -> Result<Option<Method>> {
    for is_quick in [true, false] {
        let original = &found.failure;
        let mut descent = Descent::quick(tester, original, cancel);
        if !is_quick {
            descent.start = Start::Cold;
            descent.limits.solution = tester.full_limits().solution;
        }
        let is_warm = descent.start == Start::Warm;
        if cancel.is_set() || (is_warm && !descent.oracle()(&original.evidence.input)?) {
            continue;
        }
        let Unconfirmed { text, input, method, is_fresh } = reach(&descent);
        if text != original.evidence.input {
            let Some(smaller) = descent.confirm(&text)? else { continue };
            found.failure = smaller;
            found.is_fresh |= is_fresh;
        }
        found.input = input;
        return Ok(Some(method));
    }
    Ok(None)
}

pub struct Descent<'a> {
    tester: &'a Tester<'a>,
    original: &'a Failure,
    start: Start,
    limits: TrialLimits,
    cancel: Cancel<'a>,
    /// The latest failures. After Ctrl-C nothing can run, so the best so far is looked up here.
    recent: Mutex<VecDeque<Box<Failure>>>,
}

impl<'a> Descent<'a> {
    /// A descent that takes every short cut.
    pub fn quick(tester: &'a Tester, original: &'a Failure, cancel: Cancel<'a>) -> Self {
        let full = tester.full_limits().solution;
        let usual = match original.verdict {
            Verdict::TLE => full.cpu / 20,
            _ => original.solution_time.saturating_mul(10),
        };
        let mut solution = full.cut_to(usual.max(LEAST_TIME_LIMIT));
        // A program that sleeps or waits for more input uses no CPU time.
        if original.end == End::WallLimit {
            solution = Limits { wall: solution.cpu * 2, ..solution };
        }
        let reference =
            original.answer().map(|_| original.reference_time.max(LEAST_TIME_LIMIT) * 5);
        let start = tester.programs.start;
        let limits = TrialLimits { solution, reference, variant: original.variant };
        Self { tester, original, start, limits, cancel, recent: Mutex::default() }
    }

    /// One thread's test of whether an input fails as the original did.
    fn oracle(&self) -> impl Oracle {
        let &Self { tester, original, start, limits, cancel, ref recent } = self;
        let mut processes = tester.processes();
        move |input: &[u8]| {
            let seen = processes.execute(Trial { input, start, limits }, cancel)?;
            let Some(failure) = seen.failure_like(original) else { return Ok(false) };
            // A smaller input must not need more assumptions to count as a failure than the original did.
            if output_conditions(tester, &failure).len() > output_conditions(tester, original).len()
            {
                return Ok(false);
            }
            let mut recent = recent.lock().expect("no worker panicked");
            recent.push_front(failure);
            recent.truncate(2 * tester.jobs);
            Ok(true)
        }
    }

    /// Runs the minimiser from `start` until it is done or `has_stalled`, and calls `watch` with the best input so far.
    pub fn minimise(
        &self,
        spec: &Spec,
        start: Input,
        watch: &(dyn Fn(&Input) + Sync),
        has_stalled: &(dyn Fn() -> bool + Sync),
    ) -> Unconfirmed {
        let progress = |best: &Input, runs| {
            watch(best);
            (self.tester.on_event)(Event::Minimising { tokens: best.tokens() as u64, runs });
        };
        let mut oracles: Vec<_> = (0..self.tester.jobs).map(|_| self.oracle()).collect();
        let stop = || self.cancel.is_set() || has_stalled();
        let control = Control { stop: &stop, progress: &progress };
        let result = shrink::minimise(spec, start, &mut oracles, &control);
        if let Some(fault) = &result.fault {
            self.tester.warn(format!("minimising stopped early: {fault:#}"));
        }
        let method = if result.finished {
            Method::Minimised
        } else if result.fault.is_some() || stop() {
            Method::Unfinished
        } else {
            Method::Abridged
        };
        Unconfirmed {
            text: result.input.text().to_vec(),
            input: Some(result.input),
            method,
            is_fresh: result.is_fresh,
        }
    }

    /// The smallest failing input among the generator's next ones, with its number if it is new.
    /// Larger ones are not run.
    fn smallest_generated(
        &self,
        generator: &GeneratorProgram,
        from: u64,
    ) -> (Unconfirmed, Option<u64>) {
        let rank = |text: &[u8], number| (tokens(text).count(), text.len(), text.to_vec(), number);
        let shared = Mutex::new(rank(&self.original.evidence.input, None));
        let best = || shared.lock().expect("no worker panicked");
        let tried = parallel::map(MORE_INPUTS, self.tester.jobs, || {
            let mut runner = generator.runner();
            let mut oracle = self.oracle();
            move |offset| -> Result<()> {
                if self.cancel.is_set() {
                    return Ok(());
                }
                let Some(input) = runner.make(from + offset as u64, self.cancel)? else {
                    return Ok(());
                };
                let candidate = rank(input.text(), Some(from + offset as u64));
                let is_smaller = candidate < *best();
                if is_smaller && oracle(&candidate.2)? {
                    let mut best = best();
                    *best = candidate.min(best.clone());
                }
                let tokens = best().0 as u64;
                (self.tester.on_event)(Event::Minimising { tokens, runs: offset as u64 });
                Ok(())
            }
        });
        // The failure in hand is worth more than a late fault of the generator.
        if let Some(error) = tried.into_iter().find_map(Result::err) {
            self.tester.warn(format!("{error:#}"));
        }
        let (_, _, text, number) = best().clone();
        (Unconfirmed { text, input: None, method: Method::Generated, is_fresh: true }, number)
    }

    /// The failure on `text` in cold runs under the full limits, if it is like the original.
    fn confirm(&self, text: &[u8]) -> Result<Option<Box<Failure>>> {
        let mut recent = self.recent.lock().expect("no worker panicked");
        let earlier = recent.iter().position(|failure| failure.evidence.input == text);
        let earlier = earlier.and_then(|at| recent.remove(at));
        let seen = self.tester.examine(text, self.tester.limits_like(self.original))?;
        Ok(match seen.result {
            // A time-out under a cut limit proves nothing.
            TrialResult::Untried if self.tester.cancel.is_set() => {
                earlier.filter(|failure| failure.verdict != Verdict::TLE)
            }
            _ => seen.failure_like(self.original),
        })
    }
}
