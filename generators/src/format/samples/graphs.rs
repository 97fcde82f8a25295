//! Recognises a repeated line as the edges of a tree or a graph.

use super::doubts::is_proved;
use crate::format::draft::Draft;
use crate::format::fact::GraphFlag::{Acyclic, Connected, Directed, Path, Reachable, Simple, Tree};
use crate::format::fact::{BlockId, Claim, GraphFlag, Side};
use crate::format::formula::Formula::{Field, Number};
use crate::format::formula::{FieldId, Op};

/// Makes `block` a tree or a graph, if its first two fields can be the ends of edges.
pub fn propose(draft: &mut Draft, block: BlockId) -> bool {
    let (Some(row), Some(edges)) = (draft.row(block), draft.blocks[block].count()) else {
        return false;
    };
    let (u, v) = (row.start, row.start + 1);
    // Where the statement has said what kind of graph it is, further flags could loosen that.
    if row.len() < 2 || draft.graph(block).is_some() {
        return row.len() >= 2;
    }
    let Some(vertices) = vertex_count(draft, [u, v]) else { return false };
    let parent = draft.blocks[block].parent;
    let compared = |op| Field(u).is(op, Field(v));
    let order = [Op::Below, Op::Above]
        .map(compared)
        .into_iter()
        .find(|order| draft.holds(block, order.clone()));
    let is_loopless = draft.holds(block, compared(Op::Unequal));
    // Many random pairs connect everything by chance, as queries do.
    let is_like_edges = is_loopless
        || !draft.holds(parent, edges.clone().is(Op::Above, Number(2) * Field(vertices)));

    let is_from_zero = [u, v].iter().any(|&end| draft.fields[end].seen.lo == 0);
    let graph = Claim::Graph { block, vertices, is_from_zero };
    let mut try_flags = |flags: &[GraphFlag]| {
        draft.try_all(
            [graph.clone()]
                .into_iter()
                .chain(flags.iter().map(|&flag| Claim::GraphFlag(block, flag))),
        )
    };
    let tree_edges = Field(vertices) - 1;
    let is_tree = edges == tree_edges && try_flags(&[Tree]);
    let mut has_no_loops = is_tree;
    if !is_tree {
        let is_simple = try_flags(&[Simple]);
        let is_connected = is_like_edges && try_flags(&[Connected]);
        let is_acyclic = order.is_none() && try_flags(&[Acyclic]);
        has_no_loops = is_simple || try_flags(&[Simple, Directed]) || is_acyclic;
        if !(has_no_loops || is_connected || is_loopless && try_flags(&[])) {
            return false;
        }
        reachability(draft, block);
    }
    draft.require_first(block, order.or((!has_no_loops).then(|| compared(Op::Unequal))));
    // A tree may be given with its number of edges.
    if edges != tree_edges {
        draft.require_first(parent, [edges.equals(tree_edges)]);
    }
    true
}

/// The count that bounds two fields.
fn vertex_count(draft: &Draft, ends: [FieldId; 2]) -> Option<FieldId> {
    if !ends.iter().all(|&end| draft.fields[end].is_number()) {
        return None;
    }
    // The limits that a statement gives say whether these are vertices.
    let draft =
        &if draft.is_stated(ends[1], Side::Upper) { draft.as_stated() } else { draft.clone() };
    let bounds = ends
        .iter()
        .flat_map(|&end| [Side::Lower, Side::Upper].map(|side| draft.bounds(end, side)).concat());
    let named = Vec::from_iter(bounds.flat_map(|bound| bound.fields()));
    draft
        .numbers_before(ends[0])
        .into_iter()
        .find(|&id| draft.fields[id].is_length && named.contains(&id))
}

/// Adds the promise that vertices can be reached from the first, where `connected` does not say it.
fn reachability(draft: &mut Draft, block: BlockId) {
    let is = |flag| draft.graph_is(block, flag);
    let mut choices = Vec::new();
    if is(Directed) || is(Acyclic) {
        choices.extend([vec![Reachable], vec![Path]]);
    } else if !is(Simple) {
        // To call a simple graph directed would let an edge stand twice, once each way.
        choices.extend([vec![Directed, Reachable], vec![Directed, Path]]);
    }
    if !is(Connected) {
        choices.push(vec![Path]);
    }
    for flags in choices {
        let claims = Vec::from_iter(flags.iter().map(|&flag| Claim::GraphFlag(block, flag)));
        let mut trial = draft.clone();
        if trial.try_all(claims.clone()) && is_proved(&trial, &claims[claims.len() - 1]) {
            *draft = trial;
            return;
        }
    }
}
