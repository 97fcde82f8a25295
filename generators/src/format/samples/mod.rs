//! What valid inputs show of their format.
//!
//! First the layout is searched for: which lines repeat, and which numbers say how often. Then facts
//! are proposed, and each is kept only if every sample obeys it. A few samples obey many facts by
//! chance, so those that they do not prove are marked as doubtful.

mod arrays;
mod counts;
mod domains;
mod doubts;
mod graphs;
mod grids;
mod parents;
pub mod patterns;
mod rules;
mod search;

use std::collections::HashSet;

use super::Source;
use super::draft::{Draft, Entry};
use super::fact::{Claim, GraphFlag, Origin, Side};
use super::field::Field;
use super::layout::{Example, Layout, Part, Runs};
pub use doubts::is_optional;

/// With fewer samples than this, the extremes seen say little about the true bounds.
const MANY: usize = 20;

pub struct Samples {
    /// If so, the samples are few and small, and the search for their layout gives up sooner.
    pub is_beside_statement: bool,
}

impl Source for Samples {
    fn origin(&self) -> Origin {
        Origin::Observed
    }

    fn layouts(&self, examples: &[Example]) -> Result<Vec<Layout>, String> {
        if examples.is_empty() || examples.iter().any(|example| example.lines.is_empty()) {
            return Err("an example is empty".into());
        }
        let found = search::layouts(
            examples,
            search::EFFORT / if self.is_beside_statement { 8 } else { 1 },
        );
        if found.is_empty() {
            return Err("no layout fits all the examples: the length of some list follows from nothing before it".into());
        }
        Ok(found
            .into_iter()
            .map(|parts| Layout { parts: with_cases(parts), ..Layout::default() })
            .collect())
    }

    fn add_facts(&self, draft: &mut Draft) -> Result<(), String> {
        let (is_guess, guessed) = (draft.origin == Origin::Observed, draft.guessed());
        let may_hide_rules = is_guess || !draft.has_statement || !draft.open_clauses.is_empty();
        if draft.samples.is_empty() || guessed.is_empty() && !may_hide_rules {
            return Ok(());
        }
        domains::start(draft, &guessed);
        domains::tighten(draft);
        if is_guess && !draft.has_statement && seems_cut_short(draft) {
            return Err("no number on the first line gives the length of what follows; is the input cut short?".into());
        }
        if may_hide_rules {
            rules::propose(draft);
            let is_no_tree = parents::propose(draft).is_none();
            if is_no_tree && !draft.has_statement {
                return Err("a list gives each vertex's parent in no order, and a spec cannot keep that a tree".into());
            }
        }
        yield_to_statement(draft, may_hide_rules);
        doubts::mark(draft);
        Ok(())
    }
}

/// Takes back what the samples say of a range that is stated. Where a sentence `may_hide_rules`,
/// the relations between such fields stay.
fn yield_to_statement(draft: &mut Draft, may_hide_rules: bool) {
    let stated = draft.as_stated();
    draft.facts.retain(|fact| match fact.claim {
        _ if fact.origin == Origin::Stated => true,
        Claim::WithinGuess(id, side) => !stated.is_stated(id, side),
        Claim::Bound(id, side, _) => may_hide_rules || !stated.is_stated(id, side),
        _ => true,
    });
}

/// A lone first number that repeats all the rest, of several lines, is a number of test cases.
fn with_cases(mut parts: Vec<Part>) -> Vec<Part> {
    if let [Part::Line(first), Part::Repeat(runs, body)] = &mut parts[..]
        && first.len() == 1
        && body.len() > 1
        && runs.count().and_then(|count| count.as_field()) == Some(0)
    {
        *runs = Runs::Cases(0);
    }
    parts
}

/// Judges show only the start of a long test. A few samples cannot prove that a first line of
/// numbers which count nothing is meant that way.
fn seems_cut_short(draft: &Draft) -> bool {
    let [Entry::Line(_, header), _, ..] = &draft.blocks[0].body[..] else { return false };
    let (header, later) = draft.fields.split_at(header.end);
    let later_tokens: usize = later.iter().map(|field| field.tokens.len()).sum();
    let samples = draft.samples.len();
    // One sample cut off after a few cases has later counts too, so it takes several to show one.
    let is_counted_later = samples > 1 && draft.fields.iter().any(Field::is_count);
    samples < MANY
        && !is_counted_later
        && header.len() < 4
        && later_tokens > 2 * samples
        && header.iter().all(|field| field.is_number() && !field.is_length)
}

/// How much a draft says. A layout that mixes lines of different meaning shows fewer facts.
pub fn structure(draft: &Draft) -> usize {
    let weight = |claim: &Claim| match claim {
        // A tree is simple and connected too.
        Claim::GraphFlag(_, GraphFlag::Tree) => 9,
        Claim::GraphFlag(_, GraphFlag::Simple | GraphFlag::Connected | GraphFlag::Acyclic) => 3,
        Claim::Require { block, .. } => usize::from(draft.graph(*block).is_none()),
        Claim::Bound(id, Side::Lower, _) => usize::from(draft.has_range(*id)),
        _ => 0,
    };
    draft.claims().map(weight).sum()
}

/// How many different tokens the fields hold. Mixing lines of different meaning makes it more.
pub fn variety(draft: &Draft) -> usize {
    draft.fields.iter().map(|field| HashSet::<_>::from_iter(field.tokens.iter()).len()).sum()
}
