//! Ever bolder guesses at a format that only a few samples show, and how an input goes beyond them.

use super::doubts::{Rule, bare};
use super::draft::{Draft, Field, Sort};
use super::layout::Count;
use crate::language::read::Strictness;
use crate::language::spec::{Bounds, INTEGER, Kind, Spec};
use crate::language::token::Value;
use crate::language::walk::Cell;

/// One guess at the format.
#[derive(Clone, Debug)]
pub struct Stage {
    pub spec: Spec,
}

/// How far a stage lets fields go. None is ever held to less than was seen.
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
/// The last of these stages relaxes all the doubtful rules that are left.
const MOST_RELAXING: usize = 4;

pub fn stages(draft: &Draft, as_seen: &Spec, doubtful: &[Rule]) -> Vec<Stage> {
    let mut drafts = vec![widened(draft, SMALL)];
    let (singly, rest) = doubtful.split_at(doubtful.len().min(MOST_RELAXING - 1));
    for rules in singly.chunks(1).chain([rest]) {
        let mut relaxed = widened(draft, SMALL);
        rules.iter().for_each(|rule| rule.remove(&mut relaxed));
        drafts.push(relaxed);
    }
    let is_list = |field: &Field| field.len.is_some() || field.sort == Sort::Text;
    let nested = draft.fields.iter().any(|field| field.block > 0 && is_list(field))
        || draft.blocks.iter().any(|block| block.parent > 0 && block.count.is_some());
    let longest = if nested { LONGEST_NESTED } else { LONGEST };
    let [round, million, billion] =
        [1, 1_000_000, 1_000_000_000].map(|most| Reach { values: Some(most), ..SMALL });
    let reaches =
        [round, million, Reach { shortest: 1, ..SMALL }, billion, Reach { longest, ..round }];
    drafts.extend(reaches.map(|reach| widened(draft, reach)));
    let mut stages = vec![Stage { spec: as_seen.clone() }];
    for spec in drafts.iter().filter_map(Draft::spec) {
        if stages[1..].iter().all(|stage| stage.spec.source() != spec.source()) {
            stages.push(Stage { spec });
        }
    }
    stages
}

fn widened<'e>(draft: &Draft<'e>, reach: Reach) -> Draft<'e> {
    let lengths =
        |seen: Bounds, longest| Bounds::new(seen.lo.min(reach.shortest), seen.hi.max(longest));
    let mut wide = draft.clone();
    for (id, field) in wide.fields.iter_mut().enumerate() {
        let counts_cases = id == 0 && draft.blocks.iter().any(|block| block.header == "cases");
        field.bounds = match field.is_length {
            true if draft.counts().any(|count| count == Count::PowerOfTwo(id)) => {
                lengths(field.seen, 6)
            }
            true if counts_cases => Bounds::new(field.seen.lo.min(1), field.seen.hi.max(10)),
            true => lengths(field.seen, reach.longest),
            false => values(field, reach),
        };
    }
    wide.open_lengths().for_each(|open| *open = lengths(*open, reach.longest));
    wide
}

fn values(field: &Field, reach: Reach) -> Bounds {
    let (Bounds { lo, hi }, one) = (field.seen, field.unit());
    let mut most = hi.max(-lo);
    // Zeros and ones alone are more likely flags than small amounts.
    if let Some(least) = reach.values.filter(|_| most > one) {
        let mut powers = (0..=38).map(|exponent| 10_i128.pow(exponent));
        most = powers.find(|&power| power >= most.max(least * one)).unwrap_or(most);
    }
    Bounds::new(if lo < 0 { -most } else { lo.min(one) }, if hi < 0 { hi } else { most })
}

/// What the samples show, to hold other inputs against.
#[derive(Clone, Debug, Default)]
pub struct Shown {
    /// The layout, with hardly a limit.
    layout: Option<Spec>,
    /// The values or lengths seen, by name. An index has its count for a limit instead.
    ranges: Vec<(String, Bounds)>,
    /// Each doubtful rule alone on that layout, or the length of a list that has no count,
    /// and the words for breaking it.
    rules: Vec<(Spec, String)>,
}

impl Shown {
    pub fn new(draft: &Draft, doubtful: &[Rule]) -> Shown {
        let far = 10_i128.pow(18);
        let wide = widened(draft, Reach { shortest: 0, longest: far, values: Some(far) });
        let alone = |rule: &Rule| {
            let [_, broken] = rule.words(draft);
            Some((bare(&wide, std::slice::from_ref(rule)).spec()?, broken))
        };
        let layout = bare(&wide, &[]);
        let range = |field: &Field| {
            let hi = if field.upper.is_constant() { field.seen.hi } else { i128::MAX };
            (field.name.clone(), Bounds::new(field.seen.lo, hi))
        };
        let held = |(at, seen): (usize, &mut Bounds)| {
            let mut held = layout.clone();
            held.open_lengths().nth(at)?.hi = seen.hi;
            Some((held.spec()?, format!("a list is longer than any seen (most seen: {})", seen.hi)))
        };
        let mut rules = Vec::from_iter(draft.clone().open_lengths().enumerate().filter_map(held));
        rules.extend(doubtful.iter().filter_map(alone));
        Shown {
            ranges: layout.fields.iter().filter(|field| field.has_range()).map(range).collect(),
            rules,
            layout: layout.spec(),
        }
    }

    pub fn beyond(&self, text: &[u8]) -> Vec<String> {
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
