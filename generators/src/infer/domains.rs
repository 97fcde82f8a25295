//! What each field may hold: its sort and name, then its bounds.

use std::collections::BTreeSet;

use super::draft::{Draft, Entry, Field, Limit, RANGE, Sort, literal, mentions};
use super::layout::Count;
use crate::language::forms::brackets;
use crate::language::spec::{Bounds, INTEGER, Kind};

/// With fewer examples than this, the extremes seen say little about the true bounds.
pub const MANY: usize = 20;
/// A longer number is taken as a string of digits.
const MOST_DIGITS: usize = 20;

/// Names the fields, and gives each a domain that depends on no other.
pub fn start(draft: &mut Draft) {
    for count in draft.counts().flat_map(Count::fields).collect::<Vec<_>>() {
        draft.fields[count].is_length = true;
    }
    for id in 0..draft.fields.len() {
        classify(&mut draft.fields[id]);
    }
    if let [Entry::Line(_, first), Entry::Repeat(inner)] = &draft.blocks[0].body[..]
        && let (&[_], block) = (&first[..], *inner)
        && draft.blocks[block].count == Some(Count::Field(0))
        && draft.blocks[block].body.len() > 1
    {
        draft.blocks[block].header = "cases".into();
        draft.fields[0].name = "t".into();
    }
    name_fields(draft);
    for field in &mut draft.fields {
        field.bounds = field.seen.hull(Bounds::only(i128::from(field.sort == Sort::Text)));
        field.domain = plain_domain(field);
    }
    for id in 0..draft.fields.len() {
        link_length(draft, id);
    }
}

fn classify(field: &mut Field) {
    let all = |kind: &Kind| {
        let values = field
            .tokens
            .iter()
            .map(|token| kind.parse(token).filter(|_| token.len() <= MOST_DIGITS));
        values.map(|value| Some(Bounds::only(value?.measure()))).reduce(|a, b| Some(a?.hull(b?)))
    };
    let words: BTreeSet<_> = field.tokens.iter().collect();
    (field.sort, field.seen) = match (all(&INTEGER), all(&decimal_kind(field)).flatten()) {
        (None, _) => (Sort::Integer, Bounds::only(0)),
        (Some(Some(seen)), _) => (Sort::Integer, seen),
        (_, Some(seen)) => {
            field.kind = decimal_kind(field);
            (Sort::Decimal, seen)
        }
        _ if words.len() <= 8
            && field.tokens.len() >= 4 * words.len()
            && words.iter().all(|word| word.len() <= 12 && !word.contains(&b' ')) =>
        {
            (Sort::Word, Bounds::only(0))
        }
        _ => return as_text(field),
    };
}

fn as_text(field: &mut Field) {
    let lengths = field.tokens.iter().map(|token| Bounds::only(token.len() as i128));
    (field.sort, field.is_length) = (Sort::Text, true);
    (field.kind, field.letters) = (INTEGER, letter_counts(field));
    field.seen = lengths.reduce(Bounds::hull).unwrap_or(Bounds::only(1));
}

fn decimal_kind(field: &Field) -> Kind {
    let places = |token: &&[u8]| token.iter().rev().position(|&byte| byte == b'.').unwrap_or(0);
    let decimals = field.tokens.iter().map(places).max().unwrap_or(0).min(18);
    Kind::Number {
        decimals: decimals as u32,
        padded: field.tokens.iter().all(|token| places(token) == decimals),
    }
}

fn name_fields(draft: &mut Draft) {
    for id in 0..draft.fields.len() {
        let field = &draft.fields[id];
        let in_list = field.block > 0 && draft.blocks[field.block].body.len() == 1;
        let letters = match field.sort {
            Sort::Text | Sort::Word => "sp",
            _ if field.len.is_some() => "abc",
            _ if in_list && !field.is_length => "xyzw",
            _ => "nmkqde",
        };
        let numbered = (1..).flat_map(|round| {
            letters.chars().map(move |letter| match round {
                1 => letter.to_string(),
                _ => format!("{letter}{round}"),
            })
        });
        let mut free = numbered.filter(|name| draft.fields.iter().all(|field| field.name != *name));
        if field.name.is_empty() {
            draft.fields[id].name = free.next().unwrap_or_default();
        }
    }
}

fn plain_domain(field: &Field) -> String {
    match (field.sort, &field.kind) {
        (Sort::Decimal, Kind::Number { decimals, padded }) => {
            format!("{RANGE} decimals {}{decimals}", if *padded { "exactly " } else { "" })
        }
        (Sort::Word, _) => one_of(field),
        (Sort::Text, _) => text_domain(field, RANGE),
        _ => RANGE.into(),
    }
}

fn one_of(field: &Field) -> String {
    let words: BTreeSet<_> = field.tokens.iter().map(|token| (token.len(), *token)).collect();
    words.into_iter().map(|(_, word)| literal(word)).collect::<Vec<_>>().join(" | ")
}

fn text_domain(field: &Field, lengths: &str) -> String {
    if field
        .tokens
        .iter()
        .all(|token| token.iter().all(|c| b"()".contains(c)) && brackets::depth(token) == Some(0))
    {
        return format!("brackets({lengths})");
    }
    let form = if field.letters.iter().any(|&(c, _)| c == b' ') { "line" } else { "string" };
    format!("{form}({lengths}, \"{}\")", alphabet(field))
}

/// How often each character stands in a field.
fn letter_counts(field: &Field) -> Vec<(u8, usize)> {
    let mut counts = [0; 128];
    field.tokens.iter().flat_map(|token| token.iter()).for_each(|&c| counts[usize::from(c)] += 1);
    (0..).zip(counts).filter(|&(_, count)| count > 0).collect()
}

/// Simplest first: signs by how common they are, as on a map, then digits and letters in order.
fn alphabet(field: &Field) -> String {
    let mut letters = letter_counts(field);
    letters.sort_by_key(|&(c, count)| match c.is_ascii_alphanumeric() {
        true => (1 + usize::from(c.is_ascii_uppercase()), usize::from(c)),
        false if c == b' ' => (3, 0),
        false => (0, usize::MAX - count),
    });
    let runs = letters.chunk_by(|a, b| {
        a.0 + 1 == b.0 && a.0.is_ascii_alphanumeric() && b.0.is_ascii_alphanumeric()
    });
    let spell = |run: &[(u8, usize)]| match run {
        [(first, _), _, _, .., (last, _)] => format!("{}-{}", *first as char, *last as char),
        _ => run
            .iter()
            .map(|&(c, _)| {
                format!("{}{}", if b"\\\"-".contains(&c) { "\\" } else { "" }, c as char)
            })
            .collect(),
    };
    runs.map(spell).collect()
}

/// Finds the count that gives a string's length. That also tells digit strings from numbers.
fn link_length(draft: &mut Draft, id: usize) {
    let field = &draft.fields[id];
    let longest = field.tokens.iter().map(|token| token.len()).max().unwrap_or(0);
    let by_chance = longest < 3 || (field.tokens.len() < 3 && longest < 6);
    if field.sort != Sort::Text && (by_chance || field.is_length) || longest < 2 {
        return;
    }
    for count in Count::all(&draft.numbers_before(id)) {
        if draft.try_domain(id, text_domain(&draft.fields[id], &draft.text_of(count))) {
            as_text(&mut draft.fields[id]);
            draft.fields[id].is_length = false;
            return count
                .fields()
                .into_iter()
                .for_each(|count| draft.fields[count].is_length = true);
        }
    }
}

/// Narrows each field to what was seen, and ties its bounds to earlier fields.
pub fn tighten(draft: &mut Draft) {
    let limits: Vec<_> = (0..draft.fields.len())
        .map(|id| (draft.fields[id].sort == Sort::Integer).then(|| relate(draft, id)))
        .collect();
    for (id, limits) in limits.into_iter().enumerate() {
        let field = &draft.fields[id];
        let bounds = Bounds::new(if field.is_relaxed() { 1 } else { field.seen.lo }, field.seen.hi);
        match (field.sort, limits) {
            (_, Some(limits)) => tighten_integer(draft, id, bounds, limits),
            (Sort::Text, _) if field.is_length => tighten_text(draft, id),
            (Sort::Decimal, _) => draft.fields[id].bounds = bounds,
            _ => {}
        }
    }
}

fn tighten_text(draft: &mut Draft, id: usize) {
    let field = &draft.fields[id];
    let Bounds { lo, hi } = field.seen;
    // A generator that fixes a short length likely has to, as with a time of day or a card.
    if lo == hi && hi < 8 && field.tokens.len() > 1 {
        draft.fields[id].is_length = false;
        draft.try_domain(id, text_domain(&draft.fields[id], &hi.to_string()));
        return;
    }
    let is_number = |token: &&[u8]| token[0] != b'0' && token.iter().all(u8::is_ascii_digit);
    let number = field.tokens.iter().all(is_number) && field.letters.len() == 10;
    let is_peer = |other: &&Field| {
        other.sort == Sort::Text && other.block == field.block && other.len.is_none()
    };
    if number {
        draft.try_domain(id, format!("pattern(\"[1-9][0-9]{{0,{}}}\")", hi - 1));
        return;
    }
    let peers = draft.fields[..id].iter().filter(is_peer);
    for peer in peers.map(|other| format!("len({})", other.name)).collect::<Vec<_>>() {
        if draft.try_domain(id, text_domain(&draft.fields[id], &peer)) {
            return;
        }
        draft.fields[id].upper.others.push(peer);
        if draft.obeyed().is_some() {
            return;
        }
        draft.fields[id].upper.others.clear();
    }
}

/// The expressions that bound an integer field.
#[derive(Default)]
struct Limits {
    lower: Vec<String>,
    upper: Vec<String>,
    /// Whether it reaches an upper one, so that no constant is needed beside that.
    reached: bool,
}

fn relate(draft: &mut Draft, id: usize) -> Limits {
    let mut limits = Limits::default();
    let Field { block, seen, is_length, len, .. } = draft.fields[id];
    let name = draft.fields[id].name.clone();
    let in_list = len.is_some() || (block > 0 && draft.blocks[block].body.len() == 1);
    let every = |draft: &mut Draft, test: String| {
        draft.holds(block, &format!("count(!({name} {test})) == 0"))
    };
    let many = draft.examples.len() >= MANY;
    let counts_lines = draft.blocks.iter().any(|block| block.count == Some(Count::Field(id)));
    for other in draft.numbers_before(id) {
        let Field { seen: theirs, block: their_block, is_length: counts, .. } = draft.fields[other];
        let bound = draft.fields[other].name.clone();
        let alongside = their_block == block && len.is_none();
        if len.is_none() && seen.hi > 1 && every(draft, format!("== {bound}")) {
            return Limits { lower: vec![bound.clone()], upper: vec![bound], reached: true };
        }
        if draft.blocks[block].header == "cases" && their_block == 0 {
            continue;
        }
        // Between plain values, a relation that their ranges imply needs no stating.
        let overlap = !seen.meet(theirs).is_empty();
        if overlap
            && seen.lo < theirs.hi
            && !(in_list && counts)
            && every(draft, format!(">= {bound}"))
        {
            let strict = every(draft, format!("> {bound}"));
            limits.lower.push(if strict { format!("{bound}+1") } else { bound.clone() });
        }
        if theirs.lo < 0 && !alongside || !every(draft, format!("<= {bound}")) {
            continue;
        }
        // An index comes near its bound even when that is large; other values do so only by chance.
        let small = theirs.lo.midpoint(theirs.hi);
        let near = if many {
            format!("{bound}*9/10 - 1 || {bound} < {small}")
        } else {
            format!("{bound}/2")
        };
        let reaches = seen.lo >= -1
            && !every(draft, format!("<= {near}"))
            && (counts || in_list && !alongside);
        // How many queries follow has nothing to do with n, unless the examples show that it does.
        let kept = match (is_length, in_list) {
            (true, _) => !counts_lines || (overlap && theirs.lo < theirs.hi && seen.hi > theirs.lo),
            // A few samples are too short to tell an index that stays low from a value.
            (false, true) if counts => {
                reaches || (!many && limits.upper.is_empty() && seen.lo >= 0 && seen.hi > 1)
            }
            (false, true) => reaches || overlap,
            (false, false) => counts || overlap,
        };
        if kept {
            let strict = (many && (reaches || overlap) || !many && !in_list || seen.lo == 0)
                && every(draft, format!("< {bound}"));
            limits.upper.push(if strict { format!("{bound}-1") } else { bound });
            limits.reached |= reaches && !is_length;
            // What indices run up to is a count, even if no list has that length.
            draft.fields[other].is_length |=
                reaches && in_list && !alongside && theirs.hi < 1 << 20;
        }
    }
    if seen.lo >= 0 && !counts_lines {
        for size in sizes_before(draft, id, in_list) {
            if every(draft, format!("<= {size}")) && !every(draft, format!("<= {size}/2")) {
                let strict = (many || seen.lo == 0) && every(draft, format!("< {size}"));
                limits.upper.push(if strict { format!("{size}-1") } else { size });
            }
        }
    }
    limits
}

/// The sizes that no one number states: a free string's length, and the cells of a grid.
fn sizes_before(draft: &Draft, id: usize, in_list: bool) -> Vec<String> {
    let field = |id: usize| &draft.fields[id];
    let strings = (draft.in_scope(id).map(field))
        .filter(|text| text.sort == Sort::Text && text.is_length && text.len.is_none())
        .map(|text| format!("len({})", text.name));
    let numbers = draft.numbers_before(id);
    let areas = (numbers.windows(2).map(|pair| (field(pair[0]), field(pair[1]))))
        // The weights in a list stay below vertices times edges only by chance.
        .filter(|(rows, columns)| !in_list && rows.is_length && columns.is_length)
        .filter(|(rows, columns)| field(id).seen.hi > rows.seen.hi.max(columns.seen.hi))
        .map(|(rows, columns)| format!("{}*{}", rows.name, columns.name));
    strings.chain(areas).collect()
}

fn tighten_integer(draft: &mut Draft, id: usize, mut bounds: Bounds, limits: Limits) {
    let field = &draft.fields[id];
    let values: BTreeSet<_> = field.tokens.iter().take(10_000).collect();
    let gaps = (2..=4).contains(&values.len()) && (values.len() as i128) < field.seen.size();
    if gaps
        && !field.is_length
        && field.tokens.len() >= 50
        && limits.upper.is_empty()
        && draft.try_domain(id, one_of(field))
    {
        return;
    }
    if limits.reached
        && draft.examples.len() < MANY
        && draft.fields[id].tokens.len() > draft.examples.len()
    {
        bounds.lo = bounds.lo.min(1);
    }
    // A constant is left out where another field's own bound already sees to it.
    let block = draft.fields[id].block;
    let implied = |draft: &mut Draft, bound: &String, test: String| {
        let is_count =
            draft.fields.iter().any(|field| field.is_length && mentions(bound, &field.name));
        !is_count && draft.holds(block, &format!("{bound} {test}"))
    };
    // Between two other fields, as r is in l..n, it has no range of its own.
    let pinned = !limits.lower.is_empty() && limits.reached;
    let floored = pinned
        || limits.lower.iter().any(|bound| implied(draft, bound, format!(">= {}", bounds.lo)));
    let capped = limits.reached
        || limits.upper.iter().any(|bound| implied(draft, bound, format!("<= {}", bounds.hi)));
    let field = &mut draft.fields[id];
    let before = std::mem::replace(&mut field.bounds, bounds);
    field.lower = Limit { others: limits.lower, suffice: floored };
    field.upper = Limit { others: limits.upper, suffice: capped };
    if draft.obeyed().is_none() {
        let field = &mut draft.fields[id];
        (field.bounds, field.lower, field.upper) = (before, Limit::default(), Limit::default());
    }
}
