//! Minimises an input on which the solution runs out of time or memory.
//!
//! Such an input shrinks until it only just breaks the limit, where every run is slow and the
//! verdict is luck. So minimising ends once it stalls, and the result is the smallest input on the
//! way that breaks the limit by a wide margin. For a true hang, that is the last one.

use std::sync::Mutex;
use std::time::Duration;

use anyhow::Result;
use refute_generators::{Input, Spec};

use super::descent::{Descent, Unconfirmed};
use super::stall::Stall;
use crate::cancel::Cancel;
use crate::problem::Verdict;
use crate::run::{Limits, Start};
use crate::stress::candidate::read;
use crate::stress::{Executor, Failure, Margin, Method, Tester, Trial, TrialLimits, TrialResult};

/// Minimising has stalled when it has not shed a quarter of the input for this long.
const STALL_TIME: Duration = Duration::from_secs(2);
/// A hang on an input of up to this many bytes is worth minimising to the end.
const SMALL_BYTES: usize = 2000;

pub fn minimise(
    tester: &Tester,
    failure: &mut Box<Failure>,
    spec: &Spec,
    start: Input,
    cancel: Cancel,
) -> Result<Method> {
    let (steps, method) = minimise_until_stalled(tester, failure, spec, start, cancel);
    let smallest = steps.last().cloned().unwrap_or_else(|| failure.evidence.input.clone());
    if !back_up_to_wide_margin(tester, failure, &steps)? {
        return Ok(Method::Unfinished);
    }
    if failure.margin == Margin::Narrow && smallest != failure.evidence.input {
        // The solution may need a little too much whatever the input, and then the smallest will do.
        let again = tester.examine(&smallest, tester.limits_like(failure))?;
        if let Some(smaller) =
            again.failure_like(failure).filter(|again| again.failed == again.tries)
        {
            **failure = Failure { margin: Margin::Narrow, ..*smaller };
        }
    }
    if smallest != failure.evidence.input || smallest.len() > SMALL_BYTES {
        return Ok(Method::NeedsSize);
    }
    if method == Method::Minimised || cancel.is_set() {
        return Ok(method);
    }
    let Some(start) = read(spec, &smallest) else { return Ok(method) };
    let Unconfirmed { text, method, .. } =
        Descent::quick(tester, failure, cancel).minimise(spec, start, &|_| {}, &|| false);
    if text != smallest && !back_up_to_wide_margin(tester, failure, std::slice::from_ref(&text))? {
        return Ok(Method::Unfinished);
    }
    Ok(if text == failure.evidence.input { method } else { Method::NeedsSize })
}

/// Minimises under a cut limit until it stalls. Gives inputs from along the way, largest first.
fn minimise_until_stalled(
    tester: &Tester,
    failure: &Failure,
    spec: &Spec,
    start: Input,
    cancel: Cancel,
) -> (Vec<Vec<u8>>, Method) {
    let original = &failure.evidence.input;
    let stall = Stall::new(original, 4, STALL_TIME + failure.reference_time * 10);
    let steps = Mutex::new(Vec::new());
    let has_stalled = || stall.has_stalled();
    let note = |best: &Input| {
        if stall.note(best.text()) {
            steps.lock().expect("no worker panicked").push(best.text().to_vec());
        }
    };
    let descent = Descent::quick(tester, failure, cancel);
    let Unconfirmed { text: smallest, method, .. } =
        descent.minimise(spec, start, &note, &has_stalled);
    let mut steps = steps.into_inner().expect("no worker panicked");
    if steps.last().unwrap_or(original) != &smallest {
        steps.push(smallest);
    }
    (steps, method)
}

/// Moves `failure` to the last input of `steps` that fails by a wide margin, or else notes its own
/// margin. Says whether it got that far before Ctrl-C.
fn back_up_to_wide_margin(
    tester: &Tester,
    failure: &mut Box<Failure>,
    steps: &[Vec<u8>],
) -> Result<bool> {
    let limits = tester.full_limits().solution;
    let solution = match failure.verdict {
        Verdict::TLE => Limits::new(limits.cpu * 3 / 2, limits.memory),
        _ => Limits::new(limits.cpu, limits.memory / 8 * 9),
    };
    let limits = TrialLimits { solution, ..tester.limits_like(failure) };
    let mut processes = tester.processes();
    let mut run = |input: &[u8]| {
        processes.execute(Trial { input, start: Start::Cold, limits }, tester.cancel)
    };
    for text in steps.iter().rev() {
        if let Some(smaller) = run(text)?.failure_like(failure) {
            **failure = Failure { margin: Margin::Wide, ..*smaller };
            return Ok(true);
        }
    }
    if failure.margin == Margin::Unmeasured {
        failure.margin = match run(&failure.evidence.input)?.result {
            TrialResult::Failed(again) if again.is_like(failure) => Margin::Wide,
            TrialResult::Passed | TrialResult::Failed(_) => Margin::Narrow,
            _ => Margin::Unmeasured,
        };
    }
    Ok(!tester.cancel.is_set())
}
