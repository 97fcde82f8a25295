//! Proposes the facts that span several values, and itself those about the lines of a list.

use super::doubts::is_proved;
use super::{MANY, arrays, graphs, grids};
use crate::format::draft::{Draft, Entry};
use crate::format::fact::{BlockId, Claim, Flag, Side};
use crate::format::field::Sort;
use crate::format::formula::Formula::{self, Field, Index};
use crate::format::formula::{FieldId, Function, Op};

pub fn propose(draft: &mut Draft) {
    for block in 0..draft.blocks.len() {
        let is_single =
            |&id: &FieldId| draft.fields[id].block == block && draft.fields[id].len.is_none();
        let singles = Vec::from_iter((0..draft.fields.len()).filter(is_single));
        let is_row = block > 0 && matches!(draft.blocks[block].body[..], [Entry::Line(None, _)]);
        let is_graph = is_row && graphs::propose(draft, block);
        let is_polygon = is_row && !is_graph && polygon(draft, block, &singles);
        let free = &singles[if is_graph { 2 } else { 0 }..];
        if is_row && !is_polygon {
            columns(draft, block, free, is_graph);
        }
        differences(draft, block, free);
    }
    for id in 0..draft.fields.len() {
        let field = &draft.fields[id];
        if field.tokens.is_empty() {
            continue;
        }
        if field.len.is_some() {
            arrays::propose(draft, id);
        } else if field.sort == Sort::Text {
            grids::propose(draft, id);
        }
        if draft.has_range(id) && !prime(draft, id) {
            number(draft, id);
        }
    }
}

/// The claim that no value of a list of `count` is above the one before it.
pub fn falling(block: BlockId, id: FieldId, count: &Formula) -> Claim {
    Claim::for_each(
        block,
        2,
        count,
        Field(id).at(Index(0) - 1).is(Op::AtLeast, Field(id).at(Index(0))),
    )
}

/// The block of one case, which is the whole input unless there are many.
fn case(draft: &Draft, id: FieldId) -> BlockId {
    draft
        .surroundings(draft.fields[id].block)
        .find(|&block| draft.blocks[block].is_cases())
        .unwrap_or(0)
}

/// Keeps a claim that the samples obey and prove.
fn try_proved(draft: &mut Draft, claim: Claim) -> bool {
    let is_kept = draft.try_claim(claim.clone()) && is_proved(draft, &claim);
    if !is_kept {
        draft.retract(|other| *other == claim);
    }
    is_kept
}

/// Makes a list of points a convex or a simple polygon, if it is one.
fn polygon(draft: &mut Draft, block: BlockId, fields: &[FieldId]) -> bool {
    let (&[_, _], Some(Field(n))) = (fields, draft.blocks[block].count()) else { return false };
    // Any three points are a polygon, and any four are one as often as not.
    draft.fields[n].seen.hi >= 5
        && [true, false]
            .into_iter()
            .any(|is_convex| try_proved(draft, Claim::Polygon { block, is_convex }))
}

/// Finds order and distinctness down the columns of a repeated line.
fn columns(draft: &mut Draft, block: BlockId, fields: &[FieldId], is_graph: bool) {
    let Some(count) = draft.blocks[block].count() else { return };
    let parent = draft.blocks[block].parent;
    if draft.holds(parent, count.clone().is(Op::Below, 3)) {
        return;
    }
    let mut has_key = false;
    for &id in fields {
        let field = &draft.fields[id];
        // The rows of a grid differ by chance, and need not.
        if !field.is_varied() || field.sort == Sort::Text && !field.is_length {
            continue;
        }
        let [is_sorted, is_distinct] =
            [Flag::Sorted, Flag::Distinct].map(|flag| draft.try_claim(Claim::Flag(id, flag)));
        if !is_sorted {
            draft.try_claim(falling(parent, id, &count));
        }
        has_key |= is_distinct;
        if is_distinct && case(draft, id) != parent {
            draft.require_first(case(draft, id), [Function::Distinct.of_field(id)]);
        }
    }
    if is_graph {
        return;
    }
    // Segments may follow one another without meeting.
    if let [start, end, ..] = *fields
        && draft.holds(block, Field(start).is(Op::AtMost, Field(end)))
    {
        let follows = |op| {
            Claim::for_each(
                parent,
                2,
                &count,
                Field(end).at(Index(0) - 1).is(op, Field(start).at(Index(0))),
            )
        };
        _ = draft.try_claim(follows(Op::Below)) || draft.try_claim(follows(Op::AtMost));
    }
    if fields.len() >= 2 && !has_key {
        let tuples =
            [&fields[..2], fields].map(|ids| Function::Distinct.of(ids.iter().copied().map(Field)));
        if !draft.require_first(case(draft, fields[0]), tuples.clone()) {
            draft.require_first(parent, tuples);
        }
    }
    // The first column may give a parent for each vertex from the second on.
    if let (Some((_, -1)), Some(&id)) = (count.as_offset(), fields.first()) {
        let highest = Index(0).shifted(-i128::from(draft.fields[id].seen.lo == 0));
        draft.try_claim(Claim::for_each(
            parent,
            1,
            count,
            Field(id).at(Index(0)).is(Op::AtMost, highest),
        ));
    }
}

/// Finds two like fields that never agree, such as a start and a goal; or two such pairs.
fn differences(draft: &mut Draft, block: BlockId, fields: &[FieldId]) {
    let plain = Vec::from_iter(
        fields
            .iter()
            .copied()
            .filter(|&id| draft.fields[id].is_number() && !draft.fields[id].is_length),
    );
    let many = draft.samples.len() >= MANY;
    let end = |id: FieldId, side: Side| {
        let guess = draft.fields[id].guess;
        (
            draft.bounds(id, side),
            draft.uses_guess(id, side).then_some(if side == Side::Lower {
                guess.lo
            } else {
                guess.hi
            }),
        )
    };
    let are_alike = |a: FieldId, b: FieldId| {
        let sides = [Side::Lower, Side::Upper];
        let has_same_range = sides.iter().all(|&side| end(a, side) == end(b, side));
        let overlaps = !draft.fields[a].seen.meet(draft.fields[b].seen).is_empty();
        let mut bounds = sides.iter().flat_map(|&side| draft.bounds(b, side));
        let already_differs =
            bounds.any(|bound| matches!(bound.as_offset(), Some((other, -1 | 1)) if other == a));
        (has_same_range || many && overlaps) && !already_differs
    };
    let differ = |a: FieldId, b: FieldId| Field(a).is(Op::Unequal, Field(b));
    let pairs = plain
        .windows(2)
        .filter(|pair| are_alike(pair[0], pair[1]))
        .map(|pair| differ(pair[0], pair[1]));
    let points =
        plain.windows(4).filter(|four| are_alike(four[0], four[2]) && are_alike(four[1], four[3]));
    let points = points.map(|four| differ(four[0], four[2]).or(differ(four[1], four[3])));
    for condition in Vec::from_iter(pairs.chain(points)) {
        draft.require_first(block, [condition]);
    }
}

/// Marks a field whose values are all primes, unless they are so small that most numbers are.
fn prime(draft: &mut Draft, id: FieldId) -> bool {
    let field = &draft.fields[id];
    let is_telling = field.seen.lo > 1 && field.seen.hi > 5 && field.seen.lo < field.seen.hi;
    field.sort == Sort::Integer
        && !field.is_length
        && is_telling
        && try_proved(draft, Claim::Flag(id, Flag::Prime))
}

/// Finds a parity, and a zero that never comes.
fn number(draft: &mut Draft, id: FieldId) {
    let field = &draft.fields[id];
    let (block, seen, is_array) = (field.block, field.seen, field.len.is_some());
    let lower = draft.bounds(id, Side::Lower);
    let is_copy = !lower.is_empty() && lower == draft.bounds(id, Side::Upper);
    if field.sort != Sort::Integer || field.tokens.len() < MANY || seen.size() < 5 || is_copy {
        return;
    }
    let parity = |remainder: i32| {
        if is_array {
            (Field(id) % 2).equals(1 - remainder).never()
        } else {
            (Field(id) % 2).equals(remainder)
        }
    };
    draft.require_first(block, [parity(0), parity(1)]);
    if seen.lo < 0 && seen.hi > 0 {
        draft.require_first(
            block,
            [if is_array { Field(id).equals(0).never() } else { Field(id).is(Op::Unequal, 0) }],
        );
    }
}
