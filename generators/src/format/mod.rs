//! Finds an input's format from whatever evidence there is.
//!
//! ```text
//! statement ─┐
//! programs ──┼─▶ layouts and facts ─▶ Draft ─▶ specs, from cautious to bold, and what is open
//! samples  ──┘
//! ```
//!
//! The first source whose layout fits the samples gives the layout. Every source may then add facts,
//! and a fact is kept only if every sample obeys it. The spec's text is printed last.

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
pub use programs::{Code, Language};
pub use stages::{Below, Format, Open};
pub use statement::{Judging, Sample, Statement};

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
    all.push(Box::new(samples::Samples));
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
    pub fn find(evidence: Evidence) -> FormatSearch {
        let pasted = evidence.statement.iter().flat_map(|statement| statement.samples());
        let all = distinct(
            evidence.samples.iter().copied().chain(pasted.map(|sample| sample.input.as_bytes())),
        );
        let given = distinct(evidence.samples.iter().copied());
        let sources = sources(evidence);
        let mut failures = Vec::new();
        for source in &sources {
            // A paste may have garbled its samples, and some layout can be made to fit any text.
            let avoids_pasted = source.origin() == Origin::Observed && !given.is_empty();
            let mut found =
                best_format(&**source, &sources, if avoids_pasted { &given } else { &all });
            if found.is_err() && !avoids_pasted && !given.is_empty() && all.len() > given.len() {
                found = best_format(&**source, &sources, &given);
            }
            match found {
                Ok(format) => return FormatSearch { format: Some(format), failures },
                Err(why) => failures.push((source.origin(), why)),
            }
        }
        FormatSearch { format: None, failures }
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

/// The format with a layout from `source`, and the facts of all `sources`.
fn best_format(
    source: &dyn Source,
    sources: &[Box<dyn Source + '_>],
    samples: &[&[u8]],
) -> Result<Format, String> {
    let examples: Option<Vec<Example>> = samples.iter().map(|text| Example::new(text)).collect();
    let examples = examples.ok_or("an example holds characters other than visible ASCII")?;
    let (mut drafts, mut least_cost, mut first_misfit) = (Vec::new(), usize::MAX, None);
    for layout in source.layouts(&examples)? {
        if layout.cost > least_cost {
            break;
        }
        match Draft::new(&layout, source.origin(), samples, &examples) {
            Ok(mut draft) => {
                least_cost = layout.cost;
                for witness in sources {
                    draft.witness = witness.origin();
                    witness.add_facts(&mut draft)?;
                }
                drafts.push(draft);
            }
            Err(why) => _ = first_misfit.get_or_insert(why),
        }
    }
    let guesses =
        |draft: &Draft| if draft.has_statement { draft.as_stated().guessed().len() } else { 0 };
    let rank = |draft: &Draft| {
        (guesses(draft), Reverse(samples::structure(draft)), samples::variety(draft))
    };
    let best =
        drafts.into_iter().min_by_key(rank).ok_or_else(|| first_misfit.unwrap_or_default())?;
    Format::of(best)
}
