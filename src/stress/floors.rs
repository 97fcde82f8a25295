//! Finds out which counts below those seen a problem does not allow, by asking the reference.
//!
//! If a problem needs two points, its reference may crash on one, or print the "infinity" that its
//! minimum started from. A solution that differs from it there is not wrong.

use std::time::Duration;

use anyhow::Result;
use refute_generators::{Choice, Format, Generator, Narrowing, Spec};

use super::{Executor, Tester, Trial, TrialLimits};
use crate::run::Start;
use crate::text::tokens;

/// A problem that needs more of something than this is rare.
const HIGHEST_FLOOR: i128 = 5;
const DRAWS: u64 = 4;
/// The least that an "infinity" can be: the square root of one in 32 bits.
const LEAST_INFINITY: f64 = 30_000.0;
const FAR_ABOVE: f64 = 10.0;

/// Each count with which the reference fails at 1, and the least with which it does not.
pub fn floors(tester: &Tester, learned: &Format) -> Result<Vec<(String, i128)>> {
    let mut floors = Vec::new();
    if tester.programs.reference.is_none() || !tester.programs.validators.is_empty() {
        return Ok(floors);
    }
    for (name, least_seen) in &learned.least_seen {
        // The other counts stay within those seen, so that the blame is this one's.
        let others = learned.least_seen.iter().filter(|(other, _)| other != name);
        let others =
            Vec::from_iter(others.map(|(other, least)| Narrowing::at_least(other, *least)));
        let mut floor = 1;
        while floor < HIGHEST_FLOOR.min(*least_seen) {
            let with = [&others[..], &[Narrowing::new(name, Choice::named(floor))]].concat();
            match learned.spec.narrow(&with) {
                Ok(spec) if defeats_reference(tester, &spec, learned.as_seen())? => floor += 1,
                _ => break,
            }
        }
        floors.extend((floor > 1).then(|| (name.clone(), floor)));
    }
    Ok(floors)
}

/// Whether the reference crashes on inputs of `spec`, or gives them all one answer that is far
/// above those to inputs like the examples.
fn defeats_reference(tester: &Tester, spec: &Spec, usual: &Spec) -> Result<bool> {
    let Some(answers) = numeric_answers(tester, spec)? else { return Ok(true) };
    let is_constant = answers.len() > 1 && answers.iter().all(|answer| *answer == answers[0]);
    if !is_constant || answers[0] < LEAST_INFINITY {
        return Ok(false);
    }
    Ok(numeric_answers(tester, usual)?.iter().flatten().all(|usual| answers[0] > usual * FAR_ABOVE))
}

/// The size of the number that starts each answer to a few inputs, unless the reference crashes.
fn numeric_answers(tester: &Tester, spec: &Spec) -> Result<Option<Vec<f64>>> {
    let limits =
        TrialLimits { reference: Some(Duration::from_millis(200)), ..tester.full_limits() };
    let (generator, mut executor, mut sizes) =
        (Generator::new(spec), tester.processes(), Vec::new());
    for input in (0..DRAWS).filter_map(|seed| generator.generate(seed, 0, None).ok()) {
        let trial = Trial { input: &input.text, start: Start::Cold, limits };
        match executor.execute(trial, tester.cancel)?.answer {
            Some(Ok(answer)) => sizes.push(size_of_first(&answer).unwrap_or(0.0)),
            Some(Err(why)) if !why.is_timeout() => return Ok(None),
            _ => break,
        }
    }
    Ok(Some(sizes))
}

/// A spec with no count below its floor.
pub fn floored(spec: &Spec, floors: &[(String, i128)]) -> Spec {
    floors.iter().fold(spec.clone(), |spec, (name, least)| {
        spec.narrow(&[Narrowing::at_least(name, *least)]).unwrap_or(spec)
    })
}

fn size_of_first(answer: &[u8]) -> Option<f64> {
    let first: f64 = str::from_utf8(tokens(answer).next()?).ok()?.parse().ok()?;
    Some(if first.is_nan() { f64::INFINITY } else { first.abs() })
}
