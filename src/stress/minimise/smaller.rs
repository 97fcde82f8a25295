//! A short cut for a large input on which a program is slow: something small that fails as well.
//!
//! Cutting such an input down takes dozens of slow runs, while small inputs cost next to nothing.

use std::time::Duration;

use anyhow::Result;
use refute_generators::{Input, Spec};

use crate::problem::SpecFile;
use crate::stress::candidate::Provenance;
use crate::stress::search::{Find, Search, Stop};
use crate::stress::{Budget, Event, Failure, Found, Origin, StressTest, strategy};

/// However slow the whole input is, a search that has found nothing by now gives way to cutting.
const LONGEST: Duration = Duration::from_secs(8);

pub struct Goal<'a> {
    /// Whether a failure can stand for that of the whole input.
    pub is_met: &'a (dyn Fn(&Failure) -> bool + Sync),
    /// Whether inputs other than its pieces will do.
    pub tries_fresh: bool,
    /// What one trial of the whole input takes.
    pub cost: Duration,
}

/// A smaller input that meets the goal, if one turns up soon, and how many were tried.
pub fn look_for_smaller(
    test: &StressTest,
    (whole, origin): (&Input, &Origin),
    spec: &Spec,
    goal: Goal,
) -> Result<(Option<Found>, u64)> {
    let available = test.minimise_time.unwrap_or_default();
    let time = match goal.tries_fresh {
        true => (goal.cost * 10).min((available / 3).max(available.min(LONGEST / 3))).min(LONGEST),
        // Pieces run out by themselves.
        false => available / 2,
    };
    let file = SpecFile { path: "the format".into(), spec: spec.clone(), is_narrowed: false };
    let strategies =
        strategy::smaller_than(whole, &file, goal.tries_fresh.then_some(0), test.cancel);
    let is_met = |it: &Failure| (goal.is_met)(it) && it.evidence.input.len() < whole.text().len();
    let tell = |event: Event| match event {
        Event::Searching(tally) => (test.tell)(Event::Cutting { pieces: tally.runs }),
        Event::BackedOff { .. } => {}
        other => (test.tell)(other),
    };
    let budget = Budget { runs: None, time: Some(time), ends_when_dry: true };
    let searched = test.run_search(strategies, budget, |search| Search {
        spec: Some(spec),
        goal: &is_met,
        patience: search.patience.map(|long| long.min(time)),
        forgives_reference: true,
        tell: &tell,
        ..search
    });
    let found = match searched.stop {
        Some(Stop::Failed(Find { candidate, failure, .. })) => {
            let is_piece = candidate.provenance == Provenance::Piece;
            let origin = match origin {
                Origin::File(path) if is_piece => Origin::Piece(path.clone()),
                other => other.clone(),
            };
            let mut found =
                Found { input: candidate.input().cloned(), ..Found::new(origin, failure) };
            (found.notes.is_fresh, found.notes.from_tokens) =
                (!is_piece, Some(whole.tokens() as u64));
            Some(found)
        }
        // The input in hand is worth more than a fault on some other.
        Some(Stop::Error(error, _)) => {
            test.warn(format!("gave up on small inputs: {error:#}"));
            None
        }
        Some(Stop::Unanswered(..)) | None => None,
    };
    Ok((found, searched.tally.runs))
}
