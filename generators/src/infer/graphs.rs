//! Recognises a repeated line as the edges of a tree or a graph.

use super::doubts::{Rule, is_proved};
use super::draft::{Draft, mentions};
use super::layout::Count;
use super::rules::first;

/// Makes `block` a tree or a graph, if the first two of its `fields` can be the ends of edges.
pub fn propose(draft: &mut Draft, block: usize, fields: &[usize]) -> bool {
    let (&[u, v, ..], Some(edges)) = (fields, draft.blocks[block].count) else { return false };
    let Some(vertices) = vertex_count(draft, [u, v]) else { return false };
    let parent = draft.blocks[block].parent;
    let (n, m) = (draft.fields[vertices].name.clone(), draft.text_of(edges));
    let [from, to] = [u, v].map(|end| draft.fields[end].name.clone());
    let labels =
        if [u, v].iter().any(|&end| draft.fields[end].seen.lo == 0) { " from 0" } else { "" };
    let order = [format!("{from} < {to}"), format!("{from} > {to}")]
        .into_iter()
        .find(|order| draft.holds(block, order));
    let loopless = draft.holds(block, &format!("{from} != {to}"));
    // Many random pairs connect everything by chance, as queries do.
    let like_edges = loopless || !draft.holds(parent, &format!("{m} > 2*{n}"));

    let domains = [u, v].map(|end| std::mem::take(&mut draft.fields[end].domain));
    let one_short = edges == Count::Plus(vertices, -1);
    let is_tree = one_short && draft.try_header(block, format!("tree {n}{labels}"));
    let mut flags = String::new();
    for flag in ["simple", "connected", "acyclic", "simple directed"] {
        let plausible = match flag {
            "connected" => like_edges,
            "acyclic" => order.is_none(),
            _ => !flags.contains("simple"),
        };
        if !is_tree
            && plausible
            && draft.try_header(block, format!("graph {n}, {m}{flags} {flag}{labels}"))
        {
            flags += &format!(" {flag}");
        }
    }
    if !is_tree
        && flags.is_empty()
        && !(loopless && draft.try_header(block, format!("graph {n}, {m}{labels}")))
    {
        [u, v].into_iter().zip(domains).for_each(|(end, domain)| draft.fields[end].domain = domain);
        return false;
    }
    if !is_tree {
        reachability(draft, block, &n);
    }
    let loops_ruled_out = is_tree || flags.contains("simple") || flags.contains("acyclic");
    first(draft, block, order.or((!loops_ruled_out).then(|| format!("{from} != {to}"))));
    // A tree given with its number of edges.
    first(draft, parent, (!one_short).then(|| format!("{m} == {n}-1")));
    true
}

/// The count that bounds two fields.
fn vertex_count(draft: &Draft, ends: [usize; 2]) -> Option<usize> {
    let bounds = |&id: &usize| {
        let count = &draft.fields[id];
        count.is_length
            && ends.iter().any(|&end| mentions(&draft.fields[end].spelled(), &count.name))
    };
    let numbers = ends.iter().all(|&end| draft.is_number(end));
    draft.numbers_before(ends[0]).into_iter().find(bounds).filter(|_| numbers)
}

/// Adds the promise that vertices can be reached from the first, where `connected` does not say it.
fn reachability(draft: &mut Draft, block: usize, n: &str) {
    let header = draft.blocks[block].header.clone();
    let has = |flag| mentions(&header, flag);
    // To call a simple graph directed would let an edge stand twice, once each way.
    let directed = match has("directed") || has("acyclic") {
        true => Some(""),
        false => (!has("simple")).then_some(" directed"),
    };
    let path = format!("path 1 to {n}");
    let one_way = directed.into_iter().flat_map(|word| [(word, "reachable"), (word, &path)]);
    for (directed, flag) in one_way.chain((!has("connected")).then_some(("", &path[..]))) {
        if draft.try_header(block, format!("{header}{directed} {flag}")) {
            if is_proved(draft, &Rule::OfBlock(block, flag.into())) {
                return;
            }
            draft.blocks[block].header = header.clone();
        }
    }
}
