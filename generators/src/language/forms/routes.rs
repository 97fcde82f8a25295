//! The graph flags `reachable` and `path A to B`.

use std::collections::HashSet;

use super::Pair;
use crate::language::error::{Checked, Span, fault};
use crate::language::expr::Expr;
use crate::language::parse::Parser;
use crate::language::scope::Scope;
use crate::language::spec::Graph;

#[derive(Clone, Debug)]
pub struct Routes {
    pub graph: Graph,
    /// Whether the first vertex must reach all the others.
    pub reachable: bool,
    pub path: Option<[Expr; 2]>,
}

impl Parser<'_> {
    pub fn path(&mut self) -> Checked<[Expr; 2]> {
        self.advance();
        let from = self.integer()?;
        if !self.eat_word("to") {
            return self.expected("`to`, as in `path 1 to n`");
        }
        Ok([from, self.integer()?])
    }
}

impl Routes {
    /// The vertices that the path must join.
    pub fn path_ends(&self, scope: &Scope, span: &Span) -> Checked<Option<Pair>> {
        let Some([from, to]) = &self.path else { return Ok(None) };
        let ends = [scope.number(from, span)?, scope.number(to, span)?];
        let (first, count) = (self.graph.first_vertex, scope.number(&self.graph.vertices, span)?);
        match ends.iter().find(|&&end| end < first || end - first >= count) {
            Some(end) => fault(span, format!("the path has an end at {end}, which is no vertex")),
            None => Ok(Some(ends)),
        }
    }

    pub fn admit(&self, scope: &Scope, edges: &[Pair], span: &Span) -> Checked<()> {
        let mut arcs = edges.to_vec();
        if !self.graph.flags.directed {
            arcs.extend(edges.iter().map(|&[from, to]| [to, from]));
        }
        arcs.sort_unstable();
        let refuse = |from, to| fault(span, format!("vertex {to} cannot be reached from {from}"));
        if self.reachable {
            let first = self.graph.first_vertex;
            let (reached, count) = (reach(&arcs, first), scope.number(&self.graph.vertices, span)?);
            if let Some(missed) = (0..count).find(|at| !reached.contains(&(first + at))) {
                return refuse(first, first + missed);
            }
        }
        match self.path_ends(scope, span)? {
            Some([from, to]) if !reach(&arcs, from).contains(&to) => refuse(from, to),
            _ => Ok(()),
        }
    }
}

/// The vertices that sorted `arcs` lead to from `start`.
fn reach(arcs: &[Pair], start: i128) -> HashSet<i128> {
    let (mut reached, mut pending) = (HashSet::from([start]), vec![start]);
    while let Some(vertex) = pending.pop() {
        let leaving = arcs[arcs.partition_point(|arc| arc[0] < vertex)..].iter();
        let heads = leaving.take_while(|arc| arc[0] == vertex).map(|arc| arc[1]);
        pending.extend(heads.filter(|&head| reached.insert(head)));
    }
    reached
}
