//! Holds the reference and the solution to the samples' answers, before any search.
//!
//! A reference that fails a sample would convict a right solution, so that is an error.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::candidate::Candidate;
use super::{FailingInput, Origin, Tester, TrialLimits, TrialResult};
use crate::judge::{BuiltReference, Evidence, FixedPart, Role};
use crate::problem::{Sample, Verdict};
use crate::run::{Input, Request, Start};

/// A brute force may never finish a sample, so it gets only this long for each.
const REFERENCE_TIME: Duration = Duration::from_secs(1);
/// A folder of tests may be large. After this many, and after this long, the rest are left out.
const ALWAYS_TRIED: usize = 5;
const MOST_TIME: Duration = Duration::from_secs(2);

/// The smallest sample on which the solution fails, if there is one.
pub fn check_samples(tester: &Tester) -> Result<Option<FailingInput>> {
    // The samples of an interactive problem are dialogues, and no inputs.
    if !tester.programs.grading.kind.is_batch() {
        return Ok(None);
    }
    let mut samples =
        Vec::from_iter(tester.premises.samples.iter().filter(|sample| fits(tester, sample)));
    samples.sort_by_key(|sample| sample.input.len());
    let started = Instant::now();
    let is_in_time = |count: usize| count < ALWAYS_TRIED || started.elapsed() < MOST_TIME;
    // The references go first, since they may show which part of an answer is free.
    'references: for (_, sample) in
        samples.iter().enumerate().take_while(|&(count, _)| is_in_time(count))
    {
        for reference in tester.programs.reference.iter().chain(&tester.programs.other_references) {
            if !check_reference(tester, reference, sample)? {
                break 'references;
            }
        }
    }
    let mut found = None;
    for (count, sample) in samples.iter().enumerate() {
        if !is_in_time(count) {
            let left = samples.len() - count;
            tester.warn(format!(
                "the {left} largest samples were not tried; `refute judge` does that"
            ));
            break;
        }
        found = check_solution(tester, sample)?;
        if found.is_some() {
            break;
        }
    }
    tester.has_failed_sample.store(found.is_some(), Relaxed);
    Ok(found)
}

/// Whether a sample is within the spec. One that is not belongs to another problem or subtask.
fn fits(tester: &Tester, sample: &Sample) -> bool {
    let Err(why) = tester.premises.tidy(sample.input.clone()) else { return true };
    if tester.premises.spec().is_some_and(|file| !file.is_narrowed) {
        tester.warn(format!("skipped {}: {why}", sample.name));
    }
    false
}

/// Fails if the reference is wrong on a sample. Says whether it finished in time.
fn check_reference(tester: &Tester, reference: &BuiltReference, sample: &Sample) -> Result<bool> {
    let Some(answer) = &sample.answer else {
        return Ok(true);
    };
    let limits = tester.programs.limits(Role::Reference).cut_to(REFERENCE_TIME);
    let request = Request::new(Input::Bytes(&sample.input), limits);
    let mut grading = tester.programs.grading.handle(Start::Cold);
    let solved = grading.solve(&mut reference.handle(Start::Cold), &request)?;
    if tester.cancel.is_set() {
        return Ok(true);
    }
    let (source, name) = (reference.source(), &sample.name);
    let output = match solved {
        Ok(output) => output,
        Err(why) if why.is_timeout() => return Ok(false),
        Err(why) => {
            if Candidate::raw(sample.input.clone()).is_modest() && why.is_crash(source) {
                bail!("the reference {source} fails {name}: {why}");
            }
            tester.warn(format!("the reference {source} gives no answer to {name}: {why}"));
            return Ok(true);
        }
    };
    if let Some(part) = &tester.premises.fixed_part {
        let had_optimum = part.has_optimum();
        if part.learn(&sample.input, &output, answer) {
            if had_optimum && !part.has_optimum() {
                tester.warn(format!("the reference {source} gives another value than {name}, so that value is not compared. If it is an optimum, mend the reference"));
            }
            return Ok(true);
        }
    }
    let judgement = grading.checker.check(&sample.input, &output, answer)?;
    if judgement.is_accepted {
        return Ok(true);
    }
    let lenient = tester.programs.grading.checker.suggest(&output, answer).map(|checker| {
        format!("If a difference in {} is allowed, give --checker {checker}. ", checker.overlooks())
    });
    bail!(
        "the reference {source} fails {name}: {}\n{}If several answers are right, write a \
         checker with `refute add checker`. If the reference is meant only for smaller inputs, make it assert that. \
         Otherwise mend it, or it will blame a right solution.",
        judgement.message,
        lenient.unwrap_or_default()
    )
}

fn check_solution(tester: &Tester, sample: &Sample) -> Result<Option<FailingInput>> {
    let limits = TrialLimits { reference: Some(REFERENCE_TIME), ..tester.full_limits() };
    let TrialResult::Failed(failure) = tester.examine(&sample.input, limits)?.result else {
        return Ok(None);
    };
    // Where several answers may be right, another answer than the sample's is no sign of a bug.
    let Evidence { input, output, answer, .. } = &failure.evidence;
    let is_free = |part: &FixedPart| part.difference(input, output, answer).is_none();
    if failure.verdict == Verdict::WA && tester.premises.fixed_part.as_deref().is_some_and(is_free)
    {
        return Ok(None);
    }
    Ok(Some(FailingInput::new(Origin::Sample(sample.name.clone()), failure)))
}
