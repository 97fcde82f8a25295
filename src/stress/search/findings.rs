//! Works out what each run of a search means: who is to blame for a failure, and whether it ends the search.

use super::backoff::Backoff;
use super::repeats::Novelty;
use super::scheduler::{Observed, TurnResult};
use super::statistics::Statistics;
use super::workers::MeasuredInput;
use super::{NumberedFailure, Search, Searched, Stop};
use crate::judge::{Draws, ReferenceFailure};
use crate::stress::candidate::{Candidate, SHORT};
use crate::stress::{Event, Observation, TrialResult};

/// A time-out under a cut limit may yet pass under the full one, so this many of them are kept.
const MOST_HEAVY_FAILURES: usize = 3;

pub struct Findings<'a> {
    search: &'a Search<'a>,
    pub backoff: Backoff,
    pub statistics: Statistics,
    /// Short inputs may be valid by luck, so the long ones are also counted apart.
    all_draws: Draws,
    long_draws: Draws,
    /// The number of the earliest input that ends the search, and why it does.
    pub stop: Option<(u64, Stop)>,
    /// Broken limits on inputs that were too heavy for the reference too. They count only if nothing else fails.
    heavy_failures: Vec<NumberedFailure>,
    /// Failures that rest on an assumption, each on fewer or at an earlier input than the one before it.
    suspects: Vec<NumberedFailure>,
}

impl<'a> Findings<'a> {
    pub fn new(search: &'a Search, statistics: Statistics) -> Self {
        Self {
            search,
            backoff: Backoff::default(),
            statistics,
            all_draws: Draws::default(),
            long_draws: Draws::default(),
            stop: None,
            heavy_failures: Vec::new(),
            suspects: Vec::new(),
        }
    }

    /// Whether there is a reference that has yet to answer any input, and so may be broken.
    pub fn is_reference_untested(&self) -> bool {
        self.search.reference_limit.is_some() && !self.backoff.has_answered()
    }

    pub fn has_suspect(&self) -> bool {
        !self.suspects.is_empty()
    }

    pub fn has_enough_heavy_failures(&self) -> bool {
        self.heavy_failures.len() >= MOST_HEAVY_FAILURES || self.has_sure_heavy_failure()
    }

    fn has_sure_heavy_failure(&self) -> bool {
        self.heavy_failures.iter().any(|found| found.is_sure(self.search.solution_limits))
    }

    /// Whether a failure on this input counts without the reference's answer. With no spec to
    /// vouch for the input, a reference that crashes suggests that such inputs are invalid.
    pub fn can_fail_unanswered(&self, candidate: &Candidate) -> bool {
        candidate.input().is_some() || !self.backoff.has_crashed
    }

    /// Takes in what was `seen` on input `number`. Gives the input back if its strategy may learn from it.
    pub fn record(
        &mut self,
        number: u64,
        input: MeasuredInput,
        mut seen: Observation,
    ) -> (TurnResult, Option<Observed>) {
        let MeasuredInput { candidate, novelty, sizes, loads, is_hurried } = input;
        let search = self.search;
        let has_reference = search.reference_limit.is_some();
        if is_hurried && seen.reference_failure().is_some_and(ReferenceFailure::is_timeout) {
            self.note_hurried(&candidate);
        } else if seen.is_answered() {
            self.backoff.note_answer(&candidate, &loads, seen.reference_time);
        } else if let Some(failure) = seen.reference_failure() {
            if !self.backoff.excuses(&candidate, loads, failure) && !search.forgives_reference {
                return self.stop_at(number, Stop::ReferenceFailed(candidate, failure.clone()));
            }
            if self.statistics.tally.unanswered == 0 {
                if self.backoff.has_answered() || search.spec.is_none() {
                    (search.on_event)(Event::BackedOff {
                        size: candidate.extent(),
                        failure,
                        limit: seen.reference_time,
                    });
                }
                self.statistics
                    .first_unjudged
                    .get_or_insert(format!("the reference failed: {failure}"));
            }
        }

        let has_run = matches!(seen.result, TrialResult::Passed | TrialResult::Failed(_));
        if has_run {
            self.statistics.note_run(&candidate, &sizes, &seen);
        }
        self.note_draw(&candidate, &seen.result);
        let result = if novelty != Novelty::New {
            self.statistics.note_repeat(&candidate);
            TurnResult::Repeat
        } else if has_run && (seen.is_answered() || !has_reference) {
            self.statistics.note_judged(&candidate, &sizes);
            TurnResult::Judged
        } else {
            self.statistics.note_unjudged(&seen.result);
            TurnResult::Wasted
        };

        // Under a guessed format, an input on which the reference crashes is likely invalid.
        let is_likely_invalid = search.forgives_reference
            && seen.reference_failure().is_some_and(|why| !why.is_timeout());
        match seen.result {
            TrialResult::Failed(failure)
                if !is_likely_invalid
                    && (search.goal)(&failure)
                    && (!has_reference
                        || failure.is_answered
                        || self.can_fail_unanswered(&candidate)) =>
            {
                self.keep(NumberedFailure { number, candidate, failure });
                (result, None)
            }
            other => {
                seen.result = other;
                (result, has_run.then_some((candidate, seen)))
            }
        }
    }

    /// Counts what the validator made of an input of the spec.
    fn note_draw(&mut self, candidate: &Candidate, result: &TrialResult) {
        let rejection = match result {
            TrialResult::Invalid(rejection) if !rejection.is_by_reference => {
                Some(&*rejection.reason)
            }
            TrialResult::Passed | TrialResult::Failed(_) => None,
            _ => return,
        };
        if candidate.input().is_none() || self.has_mostly_invalid_draws() {
            return;
        }
        let mut warning =
            self.all_draws.note(rejection).map(|count| format!("most inputs {count}"));
        if candidate.extent().length > SHORT {
            warning = warning.or(self
                .long_draws
                .note(rejection)
                .map(|count| format!("most long inputs {count}")));
        }
        if let Some(warning) = warning {
            (self.search.on_event)(Event::Warning(&format!(
                "{warning}\nSo new inputs are grown from valid ones, by edits. The search is quicker if the spec states the rule"
            )));
        }
    }

    pub fn has_mostly_invalid_draws(&self) -> bool {
        self.all_draws.are_mostly_invalid || self.long_draws.are_mostly_invalid
    }

    /// Notes that the end of the search's time stopped the reference, which is no fault of it.
    fn note_hurried(&mut self, candidate: &Candidate) {
        let why = "the reference was still running when the time was up; give a longer --time";
        self.statistics.first_unjudged.get_or_insert(why.into());
        if candidate.is_tiny() {
            let input = String::from_utf8_lossy(candidate.text());
            (self.search.on_event)(Event::Warning(&format!(
                "{why}. It may hang on this tiny input:\n{}",
                input.trim_end()
            )));
        }
    }

    fn keep(&mut self, found: NumberedFailure) {
        let doubt = self.search.doubt;
        let rank = |found: &NumberedFailure| (doubt(&found.failure), found.number);
        if found.failure.is_heavy_for_both {
            if !self.has_sure_heavy_failure() {
                self.heavy_failures.push(found);
                self.heavy_failures
                    .drain(..self.heavy_failures.len().saturating_sub(MOST_HEAVY_FAILURES));
            }
        } else if doubt(&found.failure) == 0 {
            self.stop_at(found.number, Stop::Failed(found));
        } else if self.suspects.last().is_none_or(|best| rank(&found) < rank(best)) {
            self.suspects.push(found);
        }
    }

    /// Ends the search at input `number`, unless an earlier input has.
    pub fn stop_at(&mut self, number: u64, stop: Stop) -> (TurnResult, Option<Observed>) {
        if self.stop.as_ref().is_none_or(|(earliest, _)| number < *earliest) {
            self.stop = Some((number, stop));
        }
        (TurnResult::Wasted, None)
    }

    pub fn conclude(self) -> Searched {
        let mut unconfirmed =
            Vec::from_iter(self.heavy_failures.into_iter().chain(self.suspects).rev());
        unconfirmed.sort_by_key(|found| (self.search.doubt)(&found.failure));
        let Statistics { tally, coverage, first_unjudged, .. } = self.statistics;
        Searched {
            stop: self.stop.map(|(_, stop)| stop),
            unconfirmed,
            tally,
            coverage,
            first_unjudged,
        }
    }
}
