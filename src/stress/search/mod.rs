//! The search: threads take turns from the scheduler until an input fails or the budget is spent.
//!
//! A failure cancels only later inputs, and the lowest-numbered failure wins, so with quick
//! programs the result does not depend on how many threads there are.

mod backoff;
mod cost;
mod findings;
mod order;
mod repeats;
mod scheduler;
mod statistics;
#[cfg(test)]
mod tests;
mod workers;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use refute_generators::Spec;

use super::candidate::Candidate;
use super::strategy::Strategies;
use super::{Confirming, Coverage, Event, Failure, OnSurveyed, Tally, Tester};
use crate::cancel::Cancel;
use crate::judge::ReferenceFailure;
use crate::problem::Verdict;
use crate::run::Limits;
use crate::shard::Shard;

/// A suspect is a failure that is a bug only if some assumption holds. A search that has one goes on
/// for this long, to find a failure that assumes less.
pub const AFTER_SUSPECT: Duration = Duration::from_secs(2);

/// A search that finds nothing ends as soon as either its runs or its time are spent.
#[derive(Clone, Copy)]
pub struct Budget {
    pub runs: Option<u64>,
    pub time: Option<Duration>,
    /// Whether the search also ends once its strategies propose nothing but repeats.
    pub ends_when_dry: bool,
}

/// Everything about a search but its strategies and its executors.
pub struct Search<'a> {
    pub spec: Option<&'a Spec>,
    pub shard: Shard,
    pub budget: Budget,
    pub solution_limits: Limits,
    /// If there is a reference, how long it gets on an input that cannot be too large for it.
    pub reference_limit: Option<Duration>,
    /// Which failures end the search. Others count as passes.
    pub goal: &'a (dyn Fn(&Failure) -> bool + Sync),
    /// How many assumptions a failure needs that another might not. With any, it is only a suspect.
    pub doubt: &'a (dyn Fn(&Failure) -> usize + Sync),
    /// Whether the spec may allow invalid inputs, so that a reference is never blamed for failing.
    pub forgives_reference: bool,
    pub jobs: usize,
    pub cancel: Cancel<'a>,
    pub on_event: &'a (dyn Fn(Event) + Sync),
    pub on_surveyed: Option<OnSurveyed<'a>>,
}

/// An input on which the solution failed, with its number.
pub struct NumberedFailure {
    pub number: u64,
    pub candidate: Candidate,
    pub failure: Box<Failure>,
}

impl NumberedFailure {
    /// Whether the solution failed under the full `limits`, and not only under a time limit that was cut.
    pub fn is_sure(&self, limits: Limits) -> bool {
        self.failure.verdict != Verdict::TLE || self.failure.solution_time >= limits.cpu
    }
}

/// Why an input ends the search.
pub enum Stop {
    Failed(NumberedFailure),
    /// The reference failed on this input, and its size cannot be the reason.
    ReferenceFailed(Candidate, ReferenceFailure),
    /// Something else went wrong, on this input if one had been made.
    Error(anyhow::Error, Option<Vec<u8>>),
}

/// What came of a search.
pub struct Searched {
    pub stop: Option<Stop>,
    /// The failures that did not end the search, the best first.
    pub unconfirmed: Vec<NumberedFailure>,
    pub tally: Tally,
    pub coverage: Coverage,
    /// For the first input that could not be judged, the reason.
    pub first_unjudged: Option<String>,
}

impl<'a> Search<'a> {
    /// A search that has no spec, and that any failure ends.
    pub fn of(tester: &'a Tester, budget: Budget) -> Self {
        Self {
            spec: None,
            shard: Shard::WHOLE,
            budget,
            solution_limits: tester.full_limits().solution,
            reference_limit: tester.programs.reference.as_ref().map(|_| tester.hang_time()),
            goal: &|_| true,
            doubt: &|_| 0,
            forgives_reference: false,
            jobs: tester.jobs,
            cancel: tester.cancel,
            on_event: tester.on_event,
            on_surveyed: tester.on_surveyed,
        }
    }

    /// Runs the search on the tester's real programs, by the real clock.
    pub fn run_programs(&self, tester: &Tester, strategies: Strategies) -> Searched {
        // Once one suspect is confirmed, the many that assume as much need not be.
        let least_doubt = AtomicUsize::new(usize::MAX);
        let is_worth_confirming = |failure: &Failure| {
            if !(self.goal)(failure) || failure.is_heavy_for_both {
                return false;
            }
            let doubt = (self.doubt)(failure);
            doubt == 0 || doubt < least_doubt.fetch_min(doubt, Relaxed)
        };
        let started = Instant::now();
        let executor = || Confirming::new(tester, &is_worth_confirming);
        workers::run(self, strategies, executor, &|| started.elapsed())
    }
}
