//! Repeats a run of positions on an axis, which is the opposite of deleting it.

use std::ops::Range;

use super::Editor;
use super::layout::{Sequence, is_brackets};
use super::replay::replay;
use super::shape::items_of;
use crate::inputs::generate::Random;
use crate::inputs::input::Input;
use crate::language::spec::{FieldId, List, Role};
use crate::language::token::Value;
use crate::language::walk::Cell;

impl Editor<'_> {
    /// The input with `run` twice. `change` gives each number of the copy from its field and the
    /// original, since they may have to be distinct. New vertices get the edges of their originals if
    /// `copies_edges` and the number of edges is free, and else each hangs from an old one.
    pub(super) fn repeat(
        &self,
        axis: usize,
        run: Range<usize>,
        change: impl Fn(FieldId, i128, &mut Random) -> i128,
        copies_edges: bool,
        random: &mut Random,
    ) -> Option<Input> {
        let (axis, mut cells) = (self.layout.axes.get(axis)?, self.input.cells.clone());
        let add = |cells: &mut [Cell], count: usize, more: usize| {
            if let Cell::Value(_, Value::Number(number)) = &mut cells[count] {
                *number += more as i128;
            }
        };
        let mut insertions: Vec<(usize, Vec<Cell>)> = Vec::new();
        for sequence in axis.sequences.iter().map(|&id| &self.layout.sequences[id]) {
            let are_brackets = is_brackets(self.spec, &cells[sequence.cell]);
            if let (None, Cell::Value(_, Value::Text(text))) =
                (sequence.list, &mut cells[sequence.cell])
            {
                let letters = items_of(&run, text.len(), sequence.length);
                let copy = if are_brackets {
                    b"()".repeat(run.len())
                } else {
                    text[letters.clone()].to_vec()
                };
                *text = [&text[..letters.end], &copy, &text[letters.end..]].concat().into();
                continue;
            }
            let items = Some(items_of(&run, sequence.items().len(), sequence.length))
                .filter(|it| !it.is_empty())?;
            let span = sequence.item(items.start).start..sequence.item(items.end - 1).end;
            let mut copy = cells[span.clone()].to_vec();
            for (step, cell) in copy.iter_mut().enumerate() {
                let Cell::Value(id, Value::Number(number)) = cell else { continue };
                let field = &self.spec.fields[*id];
                match field.role {
                    Role::Permutation => {
                        *number = field.lo.as_number()? + (axis.len + step) as i128
                    }
                    _ if !field.is_count => *number = change(*id, *number, random),
                    _ => {}
                }
            }
            insertions.push((span.end, copy));
        }
        for edges in axis.graphs.iter().map(|&id| &self.layout.sequences[id]) {
            let new = if copies_edges && edges.length.is_some() {
                self.edges_again(edges, &run, axis.len)
            } else {
                (axis.len..axis.len + run.len())
                    .map(|vertex| self.edge_to(edges, vertex, random))
                    .collect()
            }?;
            edges.length.inspect(|link| add(&mut cells, link.cell, new.len()));
            insertions.push((edges.items().next_back()?.end, new.concat()));
        }
        axis.count.inspect(|&count| add(&mut cells, count, run.len()));
        insertions.sort_by_key(|(at, _)| std::cmp::Reverse(*at));
        for (at, new) in insertions {
            cells.splice(at..at, new);
        }
        replay(self.spec, &cells)
    }

    /// A copy of each of the `edges` that touches the vertices in `run`, whose own copies are numbered
    /// from `first`. If the run is all vertices, that sets a second graph beside the first.
    fn edges_again(
        &self,
        edges: &Sequence,
        run: &Range<usize>,
        first: usize,
    ) -> Option<Vec<Vec<Cell>>> {
        let Some(List::Block(_)) = edges.list else { return None };
        let mut copies = Vec::new();
        for item in edges.items() {
            let (mut edge, mut is_touched) = (self.input.cells[item].to_vec(), false);
            for cell in &mut edge {
                if let Cell::Value(id, Value::Number(end)) = cell
                    && self.spec.fields[*id].role == Role::End
                    && run.contains(&((*end - self.spec.fields[*id].lo.as_number()?) as usize))
                {
                    *end += (first - run.start) as i128;
                    is_touched = true;
                }
            }
            copies.extend(is_touched.then_some(edge));
        }
        Some(copies)
    }

    /// A copy of one of the `edges`, which joins an earlier vertex to `vertex`.
    fn edge_to(&self, edges: &Sequence, vertex: usize, random: &mut Random) -> Option<Vec<Cell>> {
        let Some(List::Block(_)) = edges.list else { return None };
        let model = edges.items().nth(random.below(edges.items().len().max(1)))?;
        let (mut edge, mut ends) =
            (self.input.cells[model].to_vec(), vec![vertex, random.below(vertex.max(1))]);
        for cell in &mut edge {
            if let Cell::Value(id, value) = cell
                && self.spec.fields[*id].role == Role::End
            {
                *value = Value::Number(self.spec.fields[*id].lo.as_number()? + ends.pop()? as i128);
            }
        }
        Some(edge)
    }
}
