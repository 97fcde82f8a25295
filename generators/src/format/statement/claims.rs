//! Turns a promise about some fields into facts. Each function says whether the samples allowed that.

use crate::format::draft::{Block, Draft, Entry};
use crate::format::fact::{BlockId, Claim, Flag, Form, GraphFlag, Side};
use crate::format::formula::Formula::{self, Field, Index};
use crate::format::formula::{FieldId, Function, Op};
use crate::format::layout::Runs;

pub fn flag(draft: &mut Draft, ids: &[FieldId], flag: Flag) -> bool {
    !ids.is_empty() && draft.try_all(ids.iter().map(|&id| Claim::Flag(id, flag)))
}

/// A condition on each value of each of these fields.
pub fn each(draft: &mut Draft, ids: &[FieldId], condition: impl Fn(Formula) -> Formula) -> bool {
    let claims = Vec::from_iter(ids.iter().map(|&id| {
        let (field, condition) = (&draft.fields[id], condition(Field(id)));
        Claim::require(
            field.block,
            if field.len.is_some() { condition.always() } else { condition },
        )
    }));
    !ids.is_empty() && draft.try_all(claims)
}

/// No two of these single fields are equal.
pub fn differ(draft: &mut Draft, ids: &[FieldId]) -> bool {
    let pairs = ids.iter().flat_map(|&one| {
        ids.iter().filter(move |&&other| one < other).map(move |&other| (one, other))
    });
    let claims = Vec::from_iter(pairs.map(|(one, other)| {
        Claim::require(draft.fields[other].block, Field(one).is(Op::Unequal, Field(other)))
    }));
    !claims.is_empty() && draft.try_all(claims)
}

/// No two rows agree in all of these columns.
pub fn distinct_rows(draft: &mut Draft, ids: &[FieldId]) -> bool {
    let Some((block, _)) = ids.first().and_then(|&id| draft.list(id)) else { return false };
    draft.require_first(block, [Function::Distinct.of(ids.iter().copied().map(Field))])
}

/// Each value of a list stands in this relation to the next.
pub fn order(draft: &mut Draft, id: FieldId, op: Op) -> bool {
    neighbours(draft, (id, 0), op, (id, 1))
}

/// A relation between two lists' values at places that are so many steps from one index.
pub fn neighbours(
    draft: &mut Draft,
    (one, from): (FieldId, i128),
    op: Op,
    (other, to): (FieldId, i128),
) -> bool {
    let Some((block, count)) = draft.list(one) else { return false };
    let is_rising =
        matches!((to - from, op), (1, Op::Below | Op::AtMost) | (-1, Op::Above | Op::AtLeast));
    if one == other && is_rising {
        let distinct = matches!(op, Op::Below | Op::Above).then_some(Flag::Distinct);
        return draft.try_all(
            [Flag::Sorted].into_iter().chain(distinct).map(|flag| Claim::Flag(one, flag)),
        );
    }
    let value = |id: FieldId, step: i128| Field(id).at(Index(0).shifted(step - from.max(to)));
    let first = Formula::Number(1 + (to - from).abs());
    draft.try_claim(Claim::for_each(block, first, count, value(one, from).is(op, value(other, to))))
}

/// Each value differs from its own place, or is below it, as in `p_i < i`. Such a list of `n-1` gives a tree's parents.
pub fn below_index(draft: &mut Draft, id: FieldId, op: Op, index: &str) -> bool {
    let Some((block, count)) = draft.list(id) else { return false };
    if op == Op::Unequal && index.len() == 1 {
        return draft.try_claim(Claim::for_each(
            block,
            1,
            count,
            Field(id).at(Index(0)).is(op, Index(0)),
        ));
    }
    if !matches!(op, Op::Below | Op::AtMost) {
        return false;
    }
    let is_from_zero =
        draft.bounds(id, Side::Lower).iter().any(|least| least.constant() == Some(0));
    let is_one_short = matches!(count.as_offset(), Some((_, -1)));
    let step = i128::from(index.contains('+'))
        - i128::from(index.contains('-'))
        - i128::from(op == Op::Below);
    if is_one_short
        && step <= 0
        && draft.fields[id].len.is_some()
        && draft.try_claim(Claim::Form(id, Form::Parents { is_from_zero }))
    {
        return true;
    }
    // A list that is one short is about the vertices from the second on, if the samples need that.
    let is_applied = (step..=step + i128::from(is_one_short)).any(|step| {
        draft.try_claim(Claim::for_each(
            block,
            1,
            &count,
            Field(id).at(Index(0)).is(Op::AtMost, Index(0).shifted(step)),
        ))
    });
    is_applied && draft.try_claim(Claim::Bound(id, Side::Upper, count.shifted(1)))
}

pub fn permutation(draft: &mut Draft, ids: &[FieldId]) -> bool {
    let is_one = |draft: &mut Draft, id: FieldId, is_from_zero: bool| {
        let Some((_, count)) = draft.list(id) else { return false };
        let least = i128::from(!is_from_zero);
        let as_column = [
            Claim::Bound(id, Side::Lower, Formula::Number(least)),
            Claim::Bound(id, Side::Upper, count.shifted(least - 1)),
            Claim::Flag(id, Flag::Distinct),
        ];
        if draft.fields[id].len.is_some() {
            draft.try_claim(Claim::Form(id, Form::Permutation { is_from_zero }))
        } else {
            draft.try_all(as_column)
        }
    };
    !ids.is_empty() && ids.iter().all(|&id| is_one(draft, id, false) || is_one(draft, id, true))
}

pub fn one_of(draft: &mut Draft, ids: &[FieldId], options: &[String]) -> bool {
    let options = Vec::from_iter(options.iter().map(|word| word.replace(' ', "").into_bytes()));
    !ids.is_empty()
        && draft.try_all(ids.iter().map(|&id| Claim::Form(id, Form::OneOf(options.clone()))))
}

/// A number of up to so many digits. A pattern can keep to no `lower` limit but 0 and 1.
pub fn numeral(draft: &mut Draft, id: FieldId, digits: usize, lower: &[Formula]) -> bool {
    let may_be_zero = lower.iter().any(|least| least.constant() == Some(0));
    draft.attempt(|draft| {
        draft.fields[id].make_text();
        draft.add(Claim::Form(id, Form::numeral(digits, may_be_zero)));
    }) && lower.iter().all(|least| matches!(least.constant(), Some(0 | 1)))
}

/// Some query is of the kind that starts with `key`.
pub fn kind_occurs(draft: &mut Draft, key: &str) -> bool {
    let of_kind = |block: &Block| match block.body.first() {
        Some(Entry::Line(Some(own), fields)) if own == key.as_bytes() => {
            Some((fields.clone(), block.parent))
        }
        _ => None,
    };
    let Some((mut fields, rows)) = draft.blocks.iter().find_map(of_kind) else { return false };
    let Some(id) = fields.find(|&id| draft.fields[id].is_number()) else { return false };
    draft.attempt(|draft| {
        // A rule on a name is about all the fields that bear it.
        if draft.fields.iter().filter(|field| field.name == draft.fields[id].name).count() > 1 {
            draft.fields[id].name +=
                &format!("_{}", String::from_iter(key.chars().filter(char::is_ascii_alphanumeric)));
        }
        let occurs = Function::Count.of([Field(id).equals(Field(id))]).is(Op::AtLeast, 1);
        draft.add(Claim::require(draft.blocks[rows].parent, occurs));
    })
}

pub fn polygon(draft: &mut Draft, is_convex: bool) -> bool {
    let block =
        (0..draft.blocks.len()).find(|&block| draft.row(block).is_some_and(|row| row.len() == 2));
    block.is_some_and(|block| draft.try_claim(Claim::Polygon { block, is_convex }))
}

/// Gives the flag to the first rows that can be edges: their first two fields are bound by one count.
pub fn graph(draft: &mut Draft, flag: GraphFlag) -> bool {
    (0..draft.blocks.len()).any(|block| {
        let Some(row) = draft.row(block).filter(|row| row.len() >= 2) else { return false };
        let (from, to) = (row.start, row.start + 1);
        let highest = draft.bounds(to, Side::Upper);
        let counts_vertices = |&id: &FieldId| {
            draft.is_scalar_in(id, block)
                && (highest.is_empty() || highest.iter().any(|bound| bound.mentions(id)))
                && !draft.blocks.iter().any(|block| block.runs == Some(Runs::Cases(id)))
        };
        let Some(vertices) = (0..row.start).find(counts_vertices) else { return false };
        let is_one_short = draft.blocks[block].count() == Some(Field(vertices) - 1);
        if flag == GraphFlag::Tree && !is_one_short {
            return false;
        }
        let flag =
            if flag == GraphFlag::Connected && is_one_short { GraphFlag::Tree } else { flag };
        let claims = [Claim::GraphFlag(block, flag)];
        let stated =
            draft.bounds(from, Side::Lower).first().map(|bound| bound.constant() == Some(0));
        let known = draft.graph(block).map(|(_, is_from_zero)| is_from_zero).or(stated);
        known.map_or(vec![false, true], |is_from_zero| vec![is_from_zero]).into_iter().any(
            |is_from_zero| {
                draft.try_all(claims.iter().cloned().chain([Claim::Graph {
                    block,
                    vertices,
                    is_from_zero,
                }]))
            },
        )
    })
}

pub fn has_graph(draft: &Draft, flag: GraphFlag) -> bool {
    (0..draft.blocks.len()).any(|block| draft.graph_is(block, flag))
}

pub fn no_loops(draft: &mut Draft) -> bool {
    let is_implied = has_graph(draft, GraphFlag::Simple) || has_graph(draft, GraphFlag::Tree);
    let edges =
        (0..draft.blocks.len()).find_map(|block| draft.row(block).filter(|row| row.len() >= 2));
    is_implied || edges.is_some_and(|row| differ(draft, &[row.start, row.start + 1]))
}

/// Says `simple` of a graph in place of its rules against loops and double edges. In an undirected
/// graph those rules still allow an edge once each way, so they are not enough.
pub fn shorten_simple_graphs(draft: &mut Draft) {
    for block in 0..draft.blocks.len() {
        let [from, to] = Vec::from_iter(draft.ends_of(block))[..] else { continue };
        let rules = rules_of_simple(draft, block, from, to);
        let is_implied =
            [GraphFlag::Tree, GraphFlag::Simple].iter().any(|&flag| draft.graph_is(block, flag));
        if is_implied
            || draft.graph_is(block, GraphFlag::Directed)
                && rules.iter().all(|rule| draft.has(rule))
        {
            draft.retract(|claim| rules.contains(claim));
            draft.add(Claim::GraphFlag(block, GraphFlag::Simple));
            limit_edges(draft, block);
        }
    }
}

/// A simple graph has room for only so many edges, which a statement need not spell out.
fn limit_edges(draft: &mut Draft, block: BlockId) {
    let (Some((vertices, _)), Some(Field(edges))) =
        (draft.graph(block), draft.blocks[block].count())
    else {
        return;
    };
    if draft.bounds(edges, Side::Upper).is_empty() {
        let pairs = Field(vertices) * (Field(vertices) - 1);
        let most = if draft.graph_is(block, GraphFlag::Directed) { pairs } else { pairs / 2 };
        draft.try_claim(Claim::Bound(edges, Side::Upper, most));
    }
}

fn rules_of_simple(draft: &Draft, block: BlockId, from: FieldId, to: FieldId) -> [Claim; 2] {
    [
        Claim::require(block, Field(from).is(Op::Unequal, Field(to))),
        Claim::require(draft.blocks[block].parent, Function::Distinct.of([Field(from), Field(to)])),
    ]
}

/// Gives each field without limits those of another with its name, as a query's `u` has the
/// edges', or the upper limit of a later field that it is below.
pub fn share_limits(draft: &mut Draft) {
    for id in (0..draft.fields.len()).rev() {
        if !draft.bounds(id, Side::Upper).is_empty() {
            continue;
        }
        let own = &draft.fields[id];
        // A name that is out of this field's reach gives way to the one beside it that is called the same.
        let nearest = |named: FieldId| {
            let is_twin = |&other: &FieldId| {
                draft.fields[other].block == own.block
                    && draft.fields[other].declared.name == draft.fields[named].declared.name
            };
            if draft.is_scalar_in(named, own.block) {
                named
            } else {
                (0..draft.fields.len()).find(is_twin).unwrap_or(named)
            }
        };
        let limits = |donor: FieldId, sides: &[Side]| {
            let bounds = sides.iter().flat_map(|&side| {
                draft.bounds(donor, side).into_iter().map(move |bound| (side, bound))
            });
            Vec::from_iter(
                bounds.map(|(side, bound)| Claim::Bound(id, side, bound.with_fields(&nearest))),
            )
        };
        let mut offers = Vec::new();
        let donors = || {
            (0..draft.fields.len()).filter(|&donor| !draft.bounds(donor, Side::Upper).is_empty())
        };
        if draft.bounds(id, Side::Lower).is_empty() {
            let twins = donors()
                .filter(|_| !own.declared.name.is_empty())
                .filter(|&donor| draft.fields[donor].declared.name == own.declared.name);
            offers.extend(twins.map(|twin| limits(twin, &[Side::Lower, Side::Upper])));
        }
        let is_above = |&donor: &FieldId| {
            draft
                .bounds(donor, Side::Lower)
                .iter()
                .any(|bound| matches!(bound.as_offset(), Some((base, 0 | 1)) if base == id))
        };
        offers.extend(donors().filter(is_above).map(|donor| limits(donor, &[Side::Upper])));
        offers.into_iter().any(|claims| draft.try_all(claims));
    }
}

/// A limit on a product or a sum, as in `1 <= n*m <= 10^5`, is one on each part that has no other.
pub fn bound_factors(draft: &mut Draft) {
    let mut bounds = Vec::new();
    for claim in draft.claims() {
        let Claim::Require { condition: Formula::Binary(left, Op::AtMost, right), .. } = claim
        else {
            continue;
        };
        if left.constant().is_some_and(|least| least > 0)
            && matches!(**right, Formula::Binary(_, Op::Times, _))
        {
            bounds
                .extend(right.fields().into_iter().map(|id| (id, Side::Lower, Formula::Number(1))));
        }
        let is_total = matches!(
            **left,
            Formula::Binary(_, Op::Times | Op::Plus, _) | Formula::Call(Function::Sum, _)
        );
        // A sum over all cases bounds their number too.
        let cases = draft.blocks.iter().any(|block| block.is_cases())
            && matches!(**left, Formula::Call(..));
        let ids = left.fields().into_iter().chain(cases.then_some(0)).filter(|_| is_total);
        bounds.extend(ids.map(|id| (id, Side::Upper, Formula::clone(right))));
    }
    for (id, side, bound) in bounds {
        let is_never_negative = draft.fields[id].is_length
            || draft.bounds(id, Side::Lower).iter().any(|least| least.constant() >= Some(0));
        if is_never_negative && draft.has_range(id) && draft.bounds(id, side).is_empty() {
            draft.try_claim(Claim::Bound(id, side, bound));
        }
    }
}
