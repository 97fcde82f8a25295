//! Finds an input's format from whatever evidence there is.
//!
//! ```text
//! statement ─┐
//! programs ──┼─▶ layouts and facts ─▶ Draft ─▶ specs, from cautious to bold, and what is open
//! samples  ──┘
//! ```
//!
//! The first layout that fits the samples is taken, unless a later one leaves less to guess. Every
//! source may add facts to it, and a fact is kept only if every sample obeys it. The spec's text is printed last.

mod draft;
mod fact;
mod field;
mod formula;
mod layout;
mod naming;
mod print;
mod programs;
mod samples;
mod seen;
mod stages;
mod statement;

use std::cmp::Reverse;
use std::collections::HashSet;

use draft::Draft;
pub use fact::Origin;
use layout::{Example, Layout};
pub use programs::{Code, Language, expand_loop_macros};
pub use stages::{Below, Format, Open};
pub use statement::{Judging, Sample, SeveralAnswers, Statement};

/// All that is known about a problem's input.
#[derive(Clone, Copy, Default)]
pub struct Evidence<'a> {
    pub statement: Option<&'a Statement>,
    /// Valid inputs, besides those in the statement's text.
    pub samples: &'a [&'a [u8]],
    /// Programs that read the input, with the most trusted in front.
    pub programs: &'a [Code<'a>],
}

/// One kind of evidence.
trait Source {
    fn origin(&self) -> Origin;

    /// The layouts that it suggests, cheapest first, or why it has none.
    fn layouts(&self, examples: &[Example]) -> Result<Vec<Layout>, String>;

    /// Adds what it knows to a draft, whose layout may be another source's. Fails if no spec with
    /// that layout would be safe.
    fn add_facts(&self, draft: &mut Draft) -> Result<(), String>;
}

/// The sources, with the one whose layout is trusted most in front.
fn sources<'a>(evidence: Evidence<'a>) -> Vec<Box<dyn Source + 'a>> {
    let mut all: Vec<Box<dyn Source>> = Vec::new();
    all.extend(evidence.statement.map(|statement| Box::new(statement.as_source()) as _));
    all.extend(evidence.programs.iter().map(|&code| Box::new(code) as _));
    all.push(Box::new(samples::Samples { is_beside_statement: evidence.statement.is_some() }));
    all
}

/// What came of looking for a format.
pub struct FormatSearch {
    pub format: Option<Format>,
    /// The sources that were asked for a layout in vain, each with the reason.
    pub failures: Vec<(Origin, String)>,
}

impl FormatSearch {
    /// The format, or else the last source's reason.
    pub fn into_result(mut self) -> Result<Format, String> {
        self.format.ok_or_else(|| self.failures.pop().map(|(_, why)| why).unwrap_or_default())
    }
}

impl Format {
    pub fn find(mut evidence: Evidence) -> FormatSearch {
        // The samples are dialogues then, and the programs read replies, not a test.
        if evidence.statement.is_some_and(Statement::has_hack_format) {
            (evidence.samples, evidence.programs) = (&[], &[]);
        }
        let pasted = evidence.statement.iter().flat_map(|statement| statement.samples());
        let all = distinct(
            evidence.samples.iter().copied().chain(pasted.map(|sample| sample.input.as_bytes())),
        );
        let given = distinct(evidence.samples.iter().copied());
        let sources = sources(evidence);
        let (mut best, mut failures) = (None::<Draft>, Vec::new());
        for source in &sources {
            let is_guess = source.origin() == Origin::Observed;
            // A guess is a last resort, and a layout that leaves nothing to guess cannot be bettered.
            if best.as_ref().is_some_and(|best| is_guess || !best.has_guesses()) {
                break;
            }
            // A paste may have garbled its samples, and some layout can be made to fit any text.
            let avoids_pasted = is_guess && !given.is_empty();
            let mut found =
                best_draft(&**source, &sources, if avoids_pasted { &given } else { &all });
            if found.is_err() && !avoids_pasted && !given.is_empty() && all.len() > given.len() {
                found = best_draft(&**source, &sources, &given);
            }
            match found {
                // A program reads every token, so its layout wins a tie with prose.
                Ok(draft)
                    if best.as_ref().is_none_or(|best| {
                        draft.unknowns()
                            < best.unknowns() + usize::from(best.origin == Origin::Stated)
                    }) =>
                {
                    best = Some(draft)
                }
                Err(why) if best.is_none() => failures.push((source.origin(), why)),
                _ => {}
            }
        }
        let format = best.and_then(|draft| {
            let origin = draft.origin;
            Format::of(draft).map_err(|why| failures.push((origin, why))).ok()
        });
        FormatSearch { format, failures }
    }

    /// The format that these valid inputs show, with no other evidence.
    pub fn learn(samples: &[&[u8]]) -> Result<Format, String> {
        Self::find(Evidence { samples, ..Evidence::default() }).into_result()
    }
}

/// A copy of a sample is no further evidence.
fn distinct<'t>(samples: impl Iterator<Item = &'t [u8]>) -> Vec<&'t [u8]> {
    let mut seen = HashSet::new();
    samples.filter(|text| seen.insert(*text)).collect()
}

/// Adding the facts takes time, so no more of one source's layouts are compared than this.
const MOST_COMPARED: usize = 8;

/// The best draft with a layout from `source`, and the facts of all `sources`.
fn best_draft<'e>(
    source: &dyn Source,
    sources: &[Box<dyn Source + '_>],
    samples: &[&'e [u8]],
) -> Result<Draft<'e>, String> {
    let examples: Option<Vec<Example>> = samples.iter().map(|text| Example::new(text)).collect();
    let examples = examples.ok_or("an example holds characters other than visible ASCII")?;
    let (mut drafts, mut first_misfit) = (Vec::<(usize, Draft)>::new(), None);
    for layout in source.layouts(&examples)? {
        let is_settled =
            |(cost, draft): &(usize, Draft)| *cost < layout.cost && !draft.has_guesses();
        if drafts.len() == MOST_COMPARED || drafts.iter().any(is_settled) {
            break;
        }
        match Draft::new(&layout, source.origin(), samples, &examples) {
            Ok(draft)
                if drafts
                    .iter()
                    .any(|(_, known)| known.outline() == draft.outline() && layout.cost > 0) => {}
            Ok(mut draft) => {
                for witness in sources {
                    draft.witness = witness.origin();
                    witness.add_facts(&mut draft)?;
                }
                drafts.push((layout.cost, draft));
            }
            Err(why) => _ = first_misfit.get_or_insert((layout, why)),
        }
    }
    let rank = |(cost, draft): &(usize, Draft)| {
        (draft.unknowns(), *cost, Reverse(samples::structure(draft)), samples::variety(draft))
    };
    if let Some((_, best)) = drafts.into_iter().min_by_key(rank) {
        return Ok(best);
    }
    let (layout, why) = first_misfit.unwrap_or_default();
    let outline = Draft::new(&layout, source.origin(), &[], &[]).map(|bare| bare.outline());
    Err(why + &outline.map(|outline| format!("\nThe layout: {outline}")).unwrap_or_default())
}
