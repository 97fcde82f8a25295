//! Learns which inputs are too much for the reference, so that it is not asked about others like them.
//!
//! An input has a size in each field. The reference's cost is taken to follow one size, or the
//! product of two; each of these is a *load*. When the reference fails, the possible causes are the loads
//! in which that input exceeds all that it has answered. A later input is held back only if every
//! cause is over halfway from what was answered to what failed. So an input that is long but
//! otherwise light gets its try, and each try halves the gap or rules out a cause.

use std::time::Duration;

use refute_generators::{Gauge, Size};

use super::Budget;
use crate::judge::ReferenceFailure;
use crate::problem::DEFAULT_TIME_LIMIT;
use crate::stress::candidate::Candidate;

/// How long the reference is waited for at least, on an input that may be too large.
const LEAST_REFERENCE_LIMIT: Duration = Duration::from_millis(300);
/// The first inputs may happen to be too large, so this many crashes are excused before any answer.
const EARLY_CRASHES: u64 = 8;
/// Bounds on the work for each input: the fields that count, and the failures that are remembered.
const MOST_FIELDS: usize = 16;
const MOST_FAILED: usize = 32;

/// The logarithm of each load of one input.
pub struct Loads {
    /// The loads that are one size each come first, and then the products.
    all: Vec<f64>,
    sizes: usize,
}

impl Loads {
    /// A length counts by its largest, and a value by its total, as a loop up to each would.
    pub fn of(candidate: &Candidate, gauges: &[Gauge], sizes: &[Size]) -> Self {
        let by_field = gauges.iter().zip(sizes).take(MOST_FIELDS);
        let by_field =
            by_field.map(|(gauge, size)| if gauge.is_length { size.most } else { size.total });
        let extent = candidate.extent();
        let whole = match candidate.input() {
            Some(input) => [input.volume() as u128, 0],
            None => [extent.length.into(), extent.value],
        };
        let logs = Vec::from_iter(by_field.chain(whole).map(|size| (size as f64).ln_1p()));
        let pairs =
            logs.iter().enumerate().flat_map(|(at, a)| logs[..at].iter().map(move |b| a + b));
        Self { all: logs.iter().copied().chain(pairs).collect(), sizes: logs.len() }
    }

    /// The logarithm of each size.
    pub fn logs(&self) -> &[f64] {
        &self.all[..self.sizes]
    }
}

#[derive(Default)]
pub struct Backoff {
    /// For each load, its greatest value in an input that the reference has answered.
    answered: Vec<f64>,
    /// The loads of the inputs on which the reference failed, oldest first.
    failed: Vec<Loads>,
    /// How long the reference takes however small the input is.
    overhead: Duration,
    failures: u64,
    pub has_crashed: bool,
}

impl Backoff {
    pub fn has_answered(&self) -> bool {
        !self.answered.is_empty()
    }

    /// How long to wait for the reference on an input that is not tiny, unless it is held back.
    pub fn reference_limit(&self, loads: &Loads) -> Option<Duration> {
        let resembles = |failure: &Loads| {
            let loads = failure.all.iter().zip(&self.answered).zip(&loads.all);
            let mut causes = loads.filter(|((failed, answered), _)| failed > answered).peekable();
            causes.peek().is_some()
                && causes.all(|((failed, answered), load)| *load > failed.midpoint(*answered))
        };
        (!self.failed.iter().any(resembles)).then(|| LEAST_REFERENCE_LIMIT.max(self.overhead * 3))
    }

    /// How long to wait for the solution, if its limit is longer. Under a generous limit, one heavy
    /// input could take the whole search. Whatever is cut short is tried again under the full limit.
    pub fn solution_limit(&self, budget: Budget) -> Duration {
        let share = budget.time.map_or(Duration::MAX, |time| time / 15);
        share.max(DEFAULT_TIME_LIMIT).max(self.overhead * 8)
    }

    pub fn note_answer(&mut self, candidate: &Candidate, loads: &Loads, time: Duration) {
        if candidate.is_tiny() || !self.has_answered() {
            self.overhead = self.overhead.max(time);
        }
        self.answered.resize(loads.all.len(), 0.0);
        self.answered.iter_mut().zip(&loads.all).for_each(|(most, load)| *most = most.max(*load));
    }

    /// Notes that the reference failed, and says whether the input's size can be the reason.
    pub fn excuses(&mut self, candidate: &Candidate, loads: Loads, why: &ReferenceFailure) -> bool {
        self.failures += 1;
        self.has_crashed |= !why.is_timeout();
        let is_larger = loads.all.iter().zip(&self.answered).any(|(load, most)| load > most);
        let is_excused = if self.has_answered() {
            is_larger || candidate.is_too_large(why)
        } else {
            !why.is_timeout() && self.failures <= EARLY_CRASHES
        };
        if is_larger {
            self.failed.drain(..(self.failed.len() + 1).saturating_sub(MOST_FAILED));
            self.failed.push(loads);
        }
        is_excused && !candidate.is_tiny()
    }
}
