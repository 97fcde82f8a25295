//! From a draft to its specs: ever bolder guesses at the format, and what they leave open.

use super::draft::Draft;
use super::fact::{Claim, Fact, Form, Origin, Side};
use super::field::{Field, Sort};
use super::formula::{Formula, Op};
use super::print::flag_word;
use super::samples::is_optional;
use crate::inputs::input::Input;
use crate::language::read::Strictness;
use crate::language::spec::{Bounds, INTEGER, Kind, Spec};
use crate::language::token::Value;
use crate::language::walk::Cell;

/// What the evidence shows of an input. Every sample is valid under each of its specs.
#[derive(Clone, Debug)]
pub struct Format {
    /// Where the layout came from.
    pub origin: Origin,
    /// The best guess. Values with no stated limit stay within those seen, while such counts and
    /// lengths may go down to 1. Doubtful facts are left out, and named in comments.
    pub spec: Spec,
    /// Ever bolder specs. In the first, counts and lengths stay within those seen too, and every
    /// doubtful fact holds.
    pub stages: Vec<Spec>,
    /// Only the layout, for when a validator knows the rules.
    pub loose: Spec,
    pub open: Vec<Open>,
    /// The counts and lengths that may go lower than any seen, each with the least that was.
    pub least_seen: Vec<(String, i128)>,
    /// How many samples it was found from.
    pub samples: usize,
    is_stated: bool,
    shown: Shown,
}

/// A reason why an input that obeys a format's spec may still be invalid.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Open {
    /// The layout is a guess from the samples.
    Layout,
    /// No limit was found for the field of this name.
    Limit(String),
    /// This sentence was not understood, or a sample contradicts it.
    Clause(String),
}

/// A count or length that is lower than in any sample.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Below {
    pub name: String,
    pub value: i128,
    pub least_seen: i128,
}

/// How far a stage lets guessed ranges go. None is ever held to less than was seen.
#[derive(Clone, Copy)]
struct Reach {
    shortest: i128,
    longest: i128,
    /// Values go up to the first power of ten that is at least this, and at least those seen.
    values: Option<i128>,
}

/// Many problems need two of something, and then a program may do anything with one. So lengths go
/// down to 1 only after the values have grown, lest an invalid input hide a true counterexample.
const SMALL: Reach = Reach { shortest: 2, longest: 40, values: None };
const LONGEST: i128 = 2000;
/// The longest side of a table, and of whatever else is a list of lists.
const LONGEST_NESTED: i128 = 200;
/// The last of these stages relaxes all the doubtful facts that are left.
const MOST_RELAXING: usize = 4;

impl Format {
    pub(super) fn of(draft: Draft) -> Result<Self, String> {
        let (origin, samples) = (draft.origin, draft.samples.len());
        let is_stated = draft.has_statement && origin != Origin::Observed;
        let mut open = Vec::from_iter((!is_stated).then_some(Open::Layout));
        open.extend(draft.open_clauses.iter().cloned().map(Open::Clause));
        if draft.has_statement {
            let guessed = draft.as_stated().guessed().into_iter();
            open.extend(guessed.map(|id| Open::Limit(draft.fields[id].name.clone())));
            open.dedup();
        }
        if is_stated && draft.blocks.iter().any(|block| block.times.is_some()) {
            open.push(Open::Limit("number of lines".into()));
        }
        let relaxed = (0..draft.fields.len())
            .filter(|&id| draft.uses_guess(id, Side::Lower) && draft.has_range(id));
        let relaxed = relaxed.map(|id| &draft.fields[id]).filter(|field| field.is_relaxed());
        let least_seen = Vec::from_iter(relaxed.map(|field| (field.name.clone(), field.seen.lo)));
        let floors = Vec::from_iter(
            least_seen.iter().map(|(name, least)| crate::Narrowing::at_least(name, *least)),
        );
        let as_seen = draft.spec()?.narrow(&floors).map_err(|error| error.to_string())?;

        let doubtful = Vec::from_iter(
            draft.facts.iter().filter(|fact| fact.is_doubtful).map(|fact| fact.claim.clone()),
        );
        let mut stages = vec![as_seen];
        for spec in
            bolder_stages(&draft, &doubtful).iter().filter_map(|stage| stage.unchecked_spec().ok())
        {
            // The boldest has to come last, even if it came before.
            stages.retain(|stage| !is_stated || stage.source() != spec.source());
            if stages.len() < 2 || stages[1..].iter().all(|stage| stage.source() != spec.source()) {
                stages.push(spec);
            }
        }
        Ok(Self {
            origin,
            spec: Spec::parse(&best_guess(&draft, is_stated)).map_err(|error| error.to_string())?,
            stages,
            loose: layout_only(&draft).unchecked_spec()?,
            open,
            least_seen,
            samples,
            is_stated,
            shown: Shown::new(&draft, &doubtful),
        })
    }

    /// Whether a statement gives its limits, and its layout is no guess.
    pub fn is_stated(&self) -> bool {
        self.is_stated
    }

    /// The most cautious spec.
    pub fn as_seen(&self) -> &Spec {
        &self.stages[0]
    }

    /// Each way in which a text goes beyond the samples, in words, such as "n = 1 (least seen: 3)".
    pub fn beyond(&self, text: &[u8]) -> Vec<String> {
        self.shown.beyond(text)
    }

    /// The counts and lengths of `input` that are lower than any seen, each at its lowest.
    pub fn below_seen(&self, input: &Input) -> Vec<Below> {
        // The loose spec reads whatever the others do, and has the same names.
        let Ok((input, _)) = self.loose.read(input.text(), Strictness::Strict) else {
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

/// The text of the spec that a user is shown.
fn best_guess(draft: &Draft, is_stated: bool) -> String {
    let mut plain = draft.clone();
    let is_chance = |fact: &Fact| {
        is_stated
            && fact.origin == Origin::Observed
            && is_optional(draft, &fact.claim)
            && !draft.is_hinted(&fact.claim)
    };
    plain.facts.retain(|fact| !fact.is_doubtful && !is_chance(fact));
    let remarks =
        draft.facts.iter().filter(|fact| fact.is_doubtful && !is_chance(fact)).map(|fact| {
            let why = if fact.origin == Origin::Observed {
                "In every example, but perhaps by chance"
            } else {
                "The statement may mean"
            };
            format!("# {why}: {}\n", draft.words(&fact.claim)[0])
        });
    let (samples, plural) = (draft.samples.len(), if draft.samples.len() == 1 { "" } else { "s" });
    let heading = if is_stated {
        String::new()
    } else {
        format!("# Learned from {samples} example{plural}.\n")
    };
    heading + &plain.text() + &String::from_iter(remarks)
}

/// The draft with no facts but those that say how a token is written, and with room down to 0.
fn layout_only<'e>(draft: &Draft<'e>) -> Draft<'e> {
    let mut loose = draft.clone();
    let is_word = |id: usize| draft.fields[id].is_text();
    loose.retract(|claim| match claim {
        Claim::Length(..) => false,
        Claim::Form(id, _) => !is_word(*id),
        _ => true,
    });
    for field in &mut loose.fields {
        field.guess = field.seen.hull(Bounds::only(i128::from(field.sort == Sort::Text)));
    }
    loose
}

/// The draft with no doubtful facts and none of the samples' optional ones, but for those `kept`.
pub(super) fn with_only<'e>(draft: &Draft<'e>, kept: &[Claim]) -> Draft<'e> {
    let mut bare = draft.clone();
    let is_needless = |fact: &Fact| {
        fact.is_doubtful || fact.origin == Origin::Observed && is_optional(draft, &fact.claim)
    };
    bare.facts.retain(|fact| !is_needless(fact) || kept.contains(&fact.claim));
    bare
}

fn bolder_stages<'e>(draft: &Draft<'e>, doubtful: &[Claim]) -> Vec<Draft<'e>> {
    let mut drafts = vec![widened(draft, SMALL)];
    // A statement's limits leave far more to search, so its doubtful facts are dropped together.
    let singly = if draft.has_statement { 0 } else { doubtful.len().min(MOST_RELAXING - 1) };
    let (singly, rest) = doubtful.split_at(singly);
    for dropped in singly.chunks(1).chain([rest]) {
        let mut relaxed = widened(draft, SMALL);
        relaxed.retract(|claim| dropped.contains(claim));
        drafts.push(relaxed);
    }
    let is_list = |field: &Field| field.len.is_some() || field.sort == Sort::Text;
    let is_nested = draft.fields.iter().any(|field| field.block > 0 && is_list(field))
        || draft.blocks.iter().any(|block| block.parent > 0 && block.count().is_some());
    let longest = if is_nested { LONGEST_NESTED } else { LONGEST };
    let [round, million, billion] =
        [1, 1_000_000, 1_000_000_000].map(|most| Reach { values: Some(most), ..SMALL });
    let reaches =
        [round, million, Reach { shortest: 1, ..SMALL }, billion, Reach { longest, ..round }];
    drafts.extend(reaches.map(|reach| widened(draft, reach)));
    if draft.has_statement {
        // What both the samples and an open sentence point to is taken to be a rule.
        let hinted = Vec::from_iter(draft.claims().filter(|claim| draft.is_hinted(claim)).cloned());
        let bare = with_only(draft, &hinted);
        drafts.extend(
            [round, Reach { shortest: 1, longest, ..billion }].map(|reach| widened(&bare, reach)),
        );
    }
    drafts
}

fn widened<'e>(draft: &Draft<'e>, reach: Reach) -> Draft<'e> {
    let lengths =
        |seen: Bounds, longest| Bounds::new(seen.lo.min(reach.shortest), seen.hi.max(longest));
    let mut wide = draft.clone();
    for (id, field) in wide.fields.iter_mut().enumerate() {
        if field.tokens.is_empty() {
            field.seen = field.guess;
        }
        let counts_cases = id == 0 && draft.blocks.iter().any(|block| block.is_cases());
        let power_of_two = Formula::Number(2).is(Op::Power, Formula::Field(id));
        field.guess = if !field.is_length {
            values(field, reach)
        } else if draft.counts().any(|count| count == power_of_two) {
            lengths(field.seen, 6)
        } else if counts_cases {
            Bounds::new(field.seen.lo.min(1), field.seen.hi.max(10))
        } else {
            lengths(field.seen, reach.longest)
        };
        if let Some(ceiling) = field.ceiling {
            field.guess = field.guess.meet(Bounds::new(-ceiling, ceiling)).hull(field.seen);
        }
    }
    wide.open_lengths().for_each(|open| *open = lengths(*open, reach.longest));
    wide
}

fn values(field: &Field, reach: Reach) -> Bounds {
    let (Bounds { lo, hi }, one) = (field.seen, field.unit());
    let mut most = hi.max(-lo);
    // Zeros and ones alone are more likely flags than small amounts.
    if let Some(least) = reach.values
        && most > one
    {
        let mut powers = (0..=38).map(|exponent| 10_i128.pow(exponent));
        most = powers.find(|&power| power >= most.max(least * one)).unwrap_or(most);
    }
    Bounds::new(if lo < 0 { -most } else { lo.min(one) }, if hi < 0 { hi } else { most })
}

impl Draft<'_> {
    /// An optional fact in words: that it holds, and that an input breaks it.
    fn words(&self, claim: &Claim) -> [String; 2] {
        let is = |what: &str, how: &str| {
            [format!("{what} is {how}"), format!("{what} is not {how}, as it is in every sample")]
        };
        let holds = |condition: &Formula| {
            let text = self.show(condition);
            [text.clone(), format!("{text} does not hold, as it does in every sample")]
        };
        match claim {
            Claim::Flag(id, flag) => is(&self.fields[*id].name, &flag_word(*flag)),
            Claim::GraphFlag(block, flag) => is("the graph", &self.graph_word(*block, *flag)),
            Claim::Polygon { is_convex, .. } => {
                is("the polygon", if *is_convex { "convex" } else { "simple" })
            }
            Claim::Bound(id, Side::Lower, bound) => {
                holds(&Formula::Field(*id).is(Op::AtLeast, bound))
            }
            Claim::Bound(id, Side::Upper, bound) => {
                holds(&Formula::Field(*id).is(Op::AtMost, bound))
            }
            Claim::Require { condition, .. } => holds(condition),
            Claim::Form(id, Form::Permutation { .. }) => {
                is(&self.fields[*id].name, "a permutation")
            }
            Claim::Form(id, Form::Parents { .. }) => {
                is(&self.fields[*id].name, "a list of parents")
            }
            _ => is("the input", "as the samples are"),
        }
    }
}

/// What the samples show, to hold other inputs against.
#[derive(Clone, Debug, Default)]
struct Shown {
    /// The layout, with hardly a limit.
    layout: Option<Spec>,
    /// The values or lengths seen, by name. An index has its count for a limit instead.
    ranges: Vec<(String, Bounds)>,
    /// Each doubtful rule alone on that layout, or the length of a list that has no count,
    /// and the words for breaking it.
    rules: Vec<(Spec, String)>,
}

impl Shown {
    fn new(draft: &Draft, doubtful: &[Claim]) -> Shown {
        let far = 10_i128.pow(18);
        let wide = widened(draft, Reach { shortest: 0, longest: far, values: Some(far) });
        let alone = |claim: &Claim| {
            let [_, broken] = draft.words(claim);
            Some((with_only(&wide, std::slice::from_ref(claim)).unchecked_spec().ok()?, broken))
        };
        let layout = with_only(&wide, &[]);
        let range = |id: usize| {
            let field = &layout.fields[id];
            let lo = if layout.is_stated(id, Side::Lower) { i128::MIN } else { field.seen.lo };
            let hi = if layout.uses_guess(id, Side::Upper) { field.seen.hi } else { i128::MAX };
            (field.name.clone(), Bounds::new(lo, hi))
        };
        let held = |(at, seen): (usize, &mut Bounds)| {
            let mut held = layout.clone();
            held.open_lengths().nth(at)?.hi = seen.hi;
            Some((
                held.unchecked_spec().ok()?,
                format!("a list is longer than any seen (most seen: {})", seen.hi),
            ))
        };
        let mut rules = Vec::from_iter(draft.clone().open_lengths().enumerate().filter_map(held));
        rules.extend(doubtful.iter().filter_map(alone));
        Shown {
            ranges: (0..layout.fields.len())
                .filter(|&id| layout.has_range(id) && !layout.fields[id].tokens.is_empty())
                .map(range)
                .collect(),
            rules,
            layout: layout.unchecked_spec().ok(),
        }
    }

    fn beyond(&self, text: &[u8]) -> Vec<String> {
        let Some(layout) = &self.layout else { return Vec::new() };
        let cells = match layout.cells_of(text, Strictness::Lenient) {
            Ok((cells, _)) => cells,
            Err(error) => return vec![format!("it is unlike the samples: {}", error.message)],
        };
        let mut ways = Vec::new();
        for (name, seen) in &self.ranges {
            let Some(id) = (0..layout.fields.len()).find(|&id| layout.name_of(id) == name) else {
                continue;
            };
            let own = cells.iter().filter(|cell| matches!(cell, Cell::Value(of, _) if *of == id));
            let Some(found) = own.map(|cell| Bounds::only(cell.measure())).reduce(Bounds::hull)
            else {
                continue;
            };
            let (name, kind) = match &layout.fields[id].kind {
                kind @ Kind::Number { .. } => (name.clone(), kind),
                _ => (format!("len({name})"), &INTEGER),
            };
            let show = |number| kind.show(&Value::Number(number));
            if found.lo < seen.lo {
                ways.push(format!("{name} = {} (least seen: {})", show(found.lo), show(seen.lo)));
            }
            if found.hi > seen.hi {
                ways.push(format!("{name} = {} (most seen: {})", show(found.hi), show(seen.hi)));
            }
        }
        let broken =
            self.rules.iter().filter(|(rule, _)| rule.validate(text, Strictness::Lenient).is_err());
        ways.extend(broken.map(|(_, words)| words.clone()));
        ways
    }
}
