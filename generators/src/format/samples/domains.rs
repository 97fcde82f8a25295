//! What each field may hold: its sort, and then its bounds.

use std::collections::BTreeSet;

use super::{MANY, counts, patterns};
use crate::format::draft::Draft;
use crate::format::fact::{Claim, Form, Side};
use crate::format::field::{Field, Sort};
use crate::format::formula::{FieldId, Formula, Function, Op};
use crate::language::forms::brackets;
use crate::language::spec::Bounds;

/// Gives each `guessed` field a domain that depends on no other, and finds the lengths of strings.
pub fn start(draft: &mut Draft, guessed: &[FieldId]) {
    for &id in guessed.iter().filter(|&&id| draft.fields[id].sort == Sort::Text).collect::<Vec<_>>()
    {
        let has_count = draft.length(id).is_some_and(|length| length.constant().is_none());
        if draft.form(id).is_none()
            && !has_count
            && draft.samples.len() < MANY
            && let Some(pattern) = patterns::of(&draft.fields[id], &draft.alphabet(id))
        {
            draft.try_claim(Claim::Form(id, Form::Pattern(pattern)));
        }
    }
    let mut ids = guessed.to_vec();
    ids.retain(|&id| {
        draft.has_range(id)
            && !draft.is_stated(id, Side::Upper)
            && !draft.fields[id].tokens.is_empty()
    });
    for &id in &ids {
        let field = &mut draft.fields[id];
        let words = words(field);
        let is_word = |word: &Vec<u8>| word.len() <= 12 && !word.contains(&b' ');
        let is_repeated = field.tokens.len() >= 4 * words.len();
        let has_few_words =
            words.len() <= 8 && (is_repeated || field.is_quoted) && words.iter().all(is_word);
        let is_balanced = |token: &&[u8]| {
            token.iter().all(|c| b"()".contains(c)) && brackets::depth(token) == Some(0)
        };
        let mut form = None;
        if field.sort == Sort::Text && has_few_words {
            (field.sort, field.seen, field.is_length) = (Sort::Word, Bounds::only(0), false);
            form = Some(Form::OneOf(words));
        } else if field.sort == Sort::Text && field.tokens.iter().all(is_balanced) {
            form = Some(Form::Brackets);
        }
        field.guess = field.seen.hull(Bounds::only(i128::from(field.sort == Sort::Text)));
        form.into_iter().for_each(|form| draft.add(Claim::Form(id, form)));
    }
    for id in ids {
        link_length(draft, id);
    }
}

/// The different tokens of a field, shortest first. If there are many, only some of them.
fn words(field: &Field) -> Vec<Vec<u8>> {
    let mut words = BTreeSet::new();
    for token in field.tokens.iter() {
        if words.len() <= 8 {
            words.insert((token.len(), *token));
        }
    }
    words.into_iter().map(|(_, word)| word.to_vec()).collect()
}

/// Finds the count that gives a string's length. That also tells digit strings from numbers.
fn link_length(draft: &mut Draft, id: FieldId) {
    let field = &draft.fields[id];
    let longest = field.tokens.iter().map(|token| token.len()).max().unwrap_or(0);
    let may_be_chance = longest < 3 || (field.tokens.len() < 3 && longest < 6);
    if field.sort != Sort::Text && (may_be_chance || field.is_length) || longest < 2 {
        return;
    }
    counts::all(&draft.numbers_before(id)).into_iter().any(|count| {
        draft.attempt(|draft| {
            draft.retract(|claim| matches!(claim, Claim::Form(own, Form::OneOf(_)) if *own == id));
            draft.set_length(id, count);
        })
    });
}

/// Narrows each field to what was seen, and ties its bounds to earlier fields.
pub fn tighten(draft: &mut Draft) {
    let related = Vec::from_iter((0..draft.fields.len()).map(|id| {
        let field = &draft.fields[id];
        let is_free =
            field.sort == Sort::Integer && !field.tokens.is_empty() && draft.has_range(id);
        is_free.then(|| relate(draft, id))
    }));
    for (id, related) in related.into_iter().enumerate() {
        let field = &draft.fields[id];
        let guess = Bounds::new(if field.is_relaxed() { 1 } else { field.seen.lo }, field.seen.hi);
        match (field.sort, related) {
            (_, Some(related)) => tighten_integer(draft, id, guess, related),
            (Sort::Text, _)
                if field.is_length
                    && draft.has_range(id)
                    && !draft.is_stated(id, Side::Upper)
                    && !field.tokens.is_empty() =>
            {
                tighten_text(draft, id)
            }
            (Sort::Decimal, _) => draft.fields[id].guess = guess,
            _ => {}
        }
    }
}

fn tighten_text(draft: &mut Draft, id: FieldId) {
    let field = &draft.fields[id];
    let Bounds { lo, hi } = field.seen;
    // A generator that fixes a short length likely has to, as with a time of day or a card.
    if lo == hi && hi < 8 && field.tokens.len() > 1 {
        return draft.set_length(id, Formula::Number(hi));
    }
    let is_numeral = |token: &&[u8]| token[0] != b'0' && token.iter().all(u8::is_ascii_digit);
    if field.tokens.iter().all(is_numeral) && field.letters.len() == 10 {
        draft.try_claim(Claim::Form(id, Form::numeral(hi as usize, false)));
        return;
    }
    let is_peer = |&other: &FieldId| {
        let peer = &draft.fields[other];
        peer.sort == Sort::Text && peer.block == field.block && peer.len.is_none()
    };
    for peer in Vec::from_iter((0..id).filter(is_peer)) {
        let length = Function::Len.of_field(peer);
        let at_most =
            [Claim::Bound(id, Side::Upper, length.clone()), Claim::WithinGuess(id, Side::Upper)];
        if draft.try_claim(Claim::Length(id, length)) || draft.try_all(at_most) {
            return;
        }
    }
}

/// The earlier fields that bound an integer field.
#[derive(Default)]
struct Related {
    lower: Vec<Formula>,
    upper: Vec<Formula>,
    /// Whether it reaches an upper one, so that no constant is needed beside that.
    is_reached: bool,
}

fn relate(draft: &mut Draft, id: FieldId) -> Related {
    let mut related = Related::default();
    let Field { block, seen, is_length, .. } = draft.fields[id];
    let is_single = draft.fields[id].len.is_none();
    let in_list = !is_single || (block > 0 && draft.blocks[block].body.len() == 1);
    let own = || Formula::Field(id);
    let every = |draft: &mut Draft, op: Op, bound: &Formula| {
        draft.holds(block, own().is(op, bound).always())
    };
    let many = draft.samples.len() >= MANY;
    let counts_lines = draft.blocks.iter().any(|block| block.count() == Some(own()));

    for other in draft.numbers_before(id) {
        let Field { seen: theirs, block: their_block, is_length: counts, .. } = draft.fields[other];
        let bound = Formula::Field(other);
        let is_alongside = their_block == block && is_single;
        if is_single && seen.hi > 1 && every(draft, Op::Equal, &bound) {
            return Related { lower: vec![bound.clone()], upper: vec![bound], is_reached: true };
        }
        if draft.blocks[block].is_cases() && their_block == 0 {
            continue;
        }
        // Between plain values, a relation that their ranges imply needs no stating.
        let overlap = !seen.meet(theirs).is_empty();
        if overlap
            && seen.lo < theirs.hi
            && !(in_list && counts)
            && every(draft, Op::AtLeast, &bound)
        {
            let is_strict = every(draft, Op::Above, &bound);
            related.lower.push(bound.clone().shifted(is_strict.into()));
        }
        if theirs.lo < 0 && !is_alongside || !every(draft, Op::AtMost, &bound) {
            continue;
        }
        // An index comes near its bound even when that is large; other values do so only by chance.
        let stays_low = if many {
            let is_small =
                bound.clone().is(Op::Below, Formula::Number(theirs.lo.midpoint(theirs.hi)));
            own().is(Op::AtMost, bound.clone() * 9 / 10 - 1).or(is_small)
        } else {
            own().is(Op::AtMost, bound.clone() / 2)
        };
        let reaches = seen.lo >= -1
            && !draft.holds(block, stays_low.always())
            && (counts || in_list && !is_alongside);
        let is_kept = match (is_length, in_list) {
            // How many queries follow has nothing to do with n, unless the samples show that it does.
            (true, _) => !counts_lines || (overlap && theirs.lo < theirs.hi && seen.hi > theirs.lo),
            // A few samples are too short to tell an index that stays low from a value.
            (false, true) if counts => {
                reaches || (!many && related.upper.is_empty() && seen.lo >= 0 && seen.hi > 1)
            }
            (false, true) => reaches || overlap,
            (false, false) => counts || overlap,
        };
        if is_kept {
            let may_be_strict = many && (reaches || overlap) || !many && !in_list || seen.lo == 0;
            let is_strict = may_be_strict && every(draft, Op::Below, &bound);
            related.upper.push(bound.shifted(-i128::from(is_strict)));
            related.is_reached |= reaches && !is_length;
            // What indices run up to is a count, even if no list has that length.
            draft.fields[other].is_length |=
                reaches && in_list && !is_alongside && theirs.hi < 1 << 20;
        }
    }
    if seen.lo >= 0 && !counts_lines {
        for size in sizes_before(draft, id, in_list) {
            if every(draft, Op::AtMost, &size) && !every(draft, Op::AtMost, &(size.clone() / 2)) {
                let is_strict = (many || seen.lo == 0) && every(draft, Op::Below, &size);
                related.upper.push(size.shifted(-i128::from(is_strict)));
            }
        }
    }
    related
}

/// The sizes that no one number states: a free string's length, and the cells of a grid.
fn sizes_before(draft: &Draft, id: FieldId, in_list: bool) -> Vec<Formula> {
    let fields = &draft.fields;
    let strings = draft
        .in_scope(id)
        .filter(|&text| fields[text].sort == Sort::Text && fields[text].is_length);
    let mut sizes = Vec::from_iter(strings.map(|text| Function::Len.of_field(text)));
    // The weights in a list stay below vertices times edges only by chance.
    if in_list {
        return sizes;
    }
    for pair in draft.numbers_before(id).windows(2) {
        let (rows, columns) = (&fields[pair[0]], &fields[pair[1]]);
        if rows.is_length
            && columns.is_length
            && fields[id].seen.hi > rows.seen.hi.max(columns.seen.hi)
        {
            sizes.push(Formula::Field(pair[0]) * Formula::Field(pair[1]));
        }
    }
    sizes
}

fn tighten_integer(draft: &mut Draft, id: FieldId, mut guess: Bounds, related: Related) {
    let field = &draft.fields[id];
    let (values, block, tokens) = (words(field), field.block, field.tokens.len());
    let has_gaps = (2..=4).contains(&values.len()) && (values.len() as i128) < field.seen.size();
    if has_gaps
        && !field.is_length
        && !draft.is_stated(id, Side::Upper)
        && tokens >= 50
        && related.upper.is_empty()
        && draft.try_claim(Claim::Form(id, Form::OneOf(values)))
    {
        return;
    }
    if related.is_reached && draft.samples.len() < MANY && tokens > draft.samples.len() {
        guess.lo = guess.lo.min(1);
    }
    // A constant is left out where another field's own bound already sees to it.
    let mut is_implied = |bound: &Formula, op: Op, end: i128| {
        let is_count = bound.fields().iter().any(|&other| draft.fields[other].is_length);
        !is_count && draft.holds(block, bound.clone().is(op, Formula::Number(end)))
    };
    // Between two other fields, as r is in l..n, it has no range of its own.
    let is_pinned = !related.lower.is_empty() && related.is_reached;
    let is_floored =
        is_pinned || related.lower.iter().any(|bound| is_implied(bound, Op::AtLeast, guess.lo));
    let is_capped = related.is_reached
        || related.upper.iter().any(|bound| is_implied(bound, Op::AtMost, guess.hi));
    draft.attempt(|draft| {
        draft.fields[id].guess = guess;
        for (side, bounds, suffice) in
            [(Side::Lower, related.lower, is_floored), (Side::Upper, related.upper, is_capped)]
        {
            bounds.into_iter().for_each(|bound| draft.add(Claim::Bound(id, side, bound)));
            if !suffice {
                draft.add(Claim::WithinGuess(id, side));
            }
        }
    });
}
