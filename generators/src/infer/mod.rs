//! Learns a spec from example inputs.
//!
//! First the layout is searched for: which lines repeat, and which numbers say how often. Then
//! rules are proposed as spec text, and each is kept only if every example obeys it. A few
//! examples obey many rules by chance, so those that they do not prove are set apart as doubtful.

mod arrays;
mod domains;
mod doubts;
mod draft;
mod graphs;
mod grids;
mod layout;
mod parents;
mod rules;
mod search;
mod stages;

use std::cmp::Reverse;
use std::collections::HashSet;
use std::fmt;

use crate::input::Input;
use crate::language::spec::{Block, Graph, Kind, Purpose, Spec, Statement};
use crate::language::walk::Cell;
use draft::{Draft, Entry, Field};
use layout::Example;
use stages::Shown;
pub use stages::Stage;

/// What the examples show. Every one of them is valid under all three specs.
#[derive(Clone, Debug)]
pub struct Learned {
    /// Values stay within those seen, while counts and lengths may go down to 1. Rules that
    /// may be chance are left out, and named in comments.
    pub spec: Spec,
    /// Counts and lengths stay within those seen too, and every rule that holds is kept.
    pub as_seen: Spec,
    /// Only the layout, for when a validator knows the rules.
    pub loose: Spec,
    /// The least that each count and length was seen to be.
    least_seen: Vec<(String, i128)>,
    stages: Vec<Stage>,
    shown: Shown,
}

/// A count or length that is lower than in any example.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Below {
    pub name: String,
    pub value: i128,
    pub least_seen: i128,
}

/// Why no spec was learned.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InferError(&'static str);

impl fmt::Display for InferError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

impl std::error::Error for InferError {}

pub fn infer(examples: &[&[u8]]) -> Result<Learned, InferError> {
    // A copy of an example is no further evidence.
    let mut seen = HashSet::new();
    let examples = &Vec::from_iter(examples.iter().copied().filter(|text| seen.insert(*text)))[..];
    let split = examples.iter().map(|text| Example::new(text));
    let mut split: Vec<Example> = split
        .collect::<Option<_>>()
        .ok_or(InferError("an example holds characters other than visible ASCII"))?;
    if split.is_empty() || split.iter().any(|example| example.lines.is_empty()) {
        return Err(InferError("an example is empty"));
    }
    let mut learned = Vec::new();
    let (layouts, marker) = search::layouts(&mut split);
    for parts in layouts {
        let mut draft = Draft::new(&parts, &split, examples, &marker);
        if let Some((spec, loose)) = learn(&mut draft)? {
            learned.push(((Reverse(structure(&spec)), variety(&draft)), draft, spec, loose));
        }
    }
    let best = learned.into_iter().min_by_key(|(rank, ..)| *rank);
    best.and_then(|(_, draft, spec, loose)| finish(draft, &spec, loose)).ok_or(InferError(
        "no layout fits all the examples: the length of some list follows from nothing before it",
    ))
}

/// The spec with every rule that holds, and with none. `None` if the layout does not stand up as a
/// spec; an error if no spec would be safe.
fn learn(draft: &mut Draft) -> Result<Option<(Spec, Spec)>, InferError> {
    domains::start(draft);
    let Some(loose) = draft.obeyed() else { return Ok(None) };
    domains::tighten(draft);
    if seems_cut_short(draft) {
        return Err(InferError(
            "no number on the first line gives the length of what follows; is the input cut short?",
        ));
    }
    rules::propose(draft);
    parents::propose(draft).ok_or(InferError(
        "a list gives each vertex's parent in no order, and a spec cannot keep that a tree",
    ))?;
    Ok(draft.obeyed().map(|spec| (spec, loose)))
}

/// Judges show only the start of a long test. A few examples cannot prove that a first line of
/// numbers which count nothing is meant that way.
fn seems_cut_short(draft: &Draft) -> bool {
    let [Entry::Line(_, header), _, ..] = &draft.blocks[0].body[..] else { return false };
    let later = draft.fields[header.len()..].iter().map(|field| field.tokens.len()).sum::<usize>();
    let idle = |&id: &usize| draft.is_number(id) && !draft.fields[id].is_length;
    // One example cut off after a few cases has later counts too, so it takes several to show one.
    let counted_later = draft.examples.len() > 1 && draft.fields.iter().any(Field::is_count);
    draft.examples.len() < domains::MANY
        && !counted_later
        && header.len() < 4
        && later > 2 * draft.examples.len()
        && header.iter().all(idle)
}

fn finish(mut draft: Draft, strict: &Spec, loose: Spec) -> Option<Learned> {
    let relaxed = draft.fields.iter().filter(|field| field.is_relaxed());
    let least_seen: Vec<_> = relaxed.map(|field| (field.name.clone(), field.seen.lo)).collect();
    let narrowings: Vec<_> =
        least_seen.iter().map(|(name, least)| format!("{name}={least}..1e30")).collect();
    let as_seen = strict.narrow(&narrowings).ok()?;
    let doubtful = doubts::doubtful(&draft);
    // From here on the draft is only copied and written out, and its tokens make a copy slow.
    draft.fields.iter_mut().for_each(|field| field.tokens = Vec::new());
    let stages = stages::stages(&draft, &as_seen, &doubtful);
    let shown = Shown::new(&draft, &doubtful);
    let mut remarks = String::new();
    for rule in &doubtful {
        let [holds, _] = rule.words(&draft);
        remarks += &format!("# In every example, but perhaps by chance: {holds}\n");
        rule.remove(&mut draft);
    }
    let spec = Spec::parse(&(draft.text() + &remarks)).ok()?;
    Some(Learned { spec, as_seen, loose, least_seen, stages, shown })
}

/// How much a spec says. A layout that mixes lines of different meaning shows fewer rules.
fn structure(spec: &Spec) -> usize {
    let of_block = |block: &Block| match block.purpose {
        Purpose::Edges(Graph { flags, .. }) => {
            [flags.tree, flags.simple, flags.connected, flags.acyclic]
                .into_iter()
                .filter(|&flag| flag)
                .count()
                * 3
        }
        _ => block
            .statements
            .iter()
            .filter(|statement| matches!(statement, Statement::Require(..)))
            .count(),
    };
    let related = spec.fields.iter().filter(|field| field.lo.as_number().is_none());
    spec.blocks.iter().map(of_block).sum::<usize>() + related.count()
}

/// How many different tokens the fields hold. Mixing lines of different meaning makes it more.
fn variety(draft: &Draft) -> usize {
    draft.fields.iter().map(|field| HashSet::<_>::from_iter(&field.tokens).len()).sum()
}

impl Learned {
    /// Ever bolder formats. The first stays within what the samples show, with every doubtful rule.
    #[doc(hidden)]
    pub fn stages(&self) -> &[Stage] {
        &self.stages
    }

    /// Each way in which a text goes beyond the samples, in words, such as "n = 1 (least seen: 3)".
    #[doc(hidden)]
    pub fn beyond(&self, text: &[u8]) -> Vec<String> {
        self.shown.beyond(text)
    }

    /// The counts and lengths that may go lower than any seen, each with the least that was.
    #[doc(hidden)]
    pub fn least_seen(&self) -> &[(String, i128)] {
        &self.least_seen
    }

    /// The counts and lengths of `input` that are lower than any seen, each at its lowest.
    pub fn below_seen(&self, input: &Input) -> Vec<Below> {
        // The loose spec reads whatever the others do, and has the same names.
        let Ok((input, _)) = self.loose.read(input.text(), crate::Strictness::Strict) else {
            return Vec::new();
        };
        let below = |(name, least_seen): &(String, i128)| {
            let values = input.cells.iter().filter_map(|cell| match cell {
                Cell::Value(id, value) if self.loose.name_of(*id) == name => {
                    Some((*id, value.measure()))
                }
                _ => None,
            });
            let (id, value) =
                values.min_by_key(|&(_, value)| value).filter(|(_, value)| value < least_seen)?;
            let is_text = matches!(self.loose.fields[id].kind, Kind::Text { .. });
            let name = if is_text { format!("len({name})") } else { name.clone() };
            Some(Below { name, value, least_seen: *least_seen })
        };
        self.least_seen.iter().filter_map(below).collect()
    }
}
