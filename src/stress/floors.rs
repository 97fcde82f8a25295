//! Finds out which counts below those seen a problem does not allow, by asking the reference.
//!
//! If a problem needs two points, its reference may crash on one, or print the "infinity" that its
//! minimum started from. A solution that differs from it there is not wrong.

use std::time::Duration;

use anyhow::Result;
use refute_generators::{Generator, Learned};

use super::candidate::tokens;
use super::{Executor, StressTest, Trial, TrialLimits};
use crate::run::Start;

/// A problem that needs more of something than this is rare.
const HIGHEST_FLOOR: i128 = 5;
const DRAWS: u64 = 4;
/// The least that an "infinity" can be: the square root of one in 32 bits.
const LEAST_INFINITY: f64 = 30_000.0;

impl StressTest<'_> {
    /// Each count with which the reference fails at 1, and the least with which it does not.
    pub(super) fn floors(&self, learned: &Learned) -> Result<Vec<(String, i128)>> {
        let mut floors = Vec::new();
        if self.programs.reference.is_none() || !self.programs.validators.is_empty() {
            return Ok(floors);
        }
        for (name, least_seen) in learned.least_seen() {
            // The other counts stay within those seen, so that the blame is this one's.
            let others = learned.least_seen().iter().filter(|it| it.0 != *name);
            let others =
                Vec::from_iter(others.map(|(other, least)| format!("{other}={least}..1e30")));
            let mut floor = 1;
            while floor < HIGHEST_FLOOR.min(*least_seen) {
                let with = [&others[..], &[format!("{name}={floor}")]].concat();
                match learned.spec.narrow(&with) {
                    Ok(spec) if self.defeats_reference(&Generator::new(&spec))? => floor += 1,
                    _ => break,
                }
            }
            floors.extend((floor > 1).then(|| (name.clone(), floor)));
        }
        Ok(floors)
    }

    /// Whether the reference crashes on such inputs, or gives them all one huge answer.
    fn defeats_reference(&self, generator: &Generator) -> Result<bool> {
        let limits =
            TrialLimits { patience: Some(Duration::from_millis(200)), ..self.full_limits() };
        let (mut executor, mut answers) = (self.processes(), Vec::new());
        for seed in 0..DRAWS {
            let Ok(input) = generator.generate(seed, 0, None) else { return Ok(false) };
            let trial = Trial { input: &input.text, start: Start::Cold, limits };
            match executor.execute(trial, self.cancel)?.answer {
                Some(Ok(answer)) if is_infinite(&answer) => answers.push(answer),
                Some(Ok(_)) => answers.push(Vec::new()),
                Some(Err(why)) => return Ok(!why.is_timeout()),
                None => return Ok(false),
            }
        }
        Ok(answers
            .iter()
            .all(|it| !it.is_empty() && tokens(it).next() == tokens(&answers[0]).next()))
    }
}

fn is_infinite(answer: &[u8]) -> bool {
    let first = tokens(answer).next().and_then(|it| str::from_utf8(it).ok()?.parse::<f64>().ok());
    first.is_some_and(|it| it.is_nan() || it.abs() >= LEAST_INFINITY)
}
