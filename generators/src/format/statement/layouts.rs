//! Turns the lines that a statement writes into the layouts that they may stand for.
//!
//! Prose leaves much to the samples: whether an array has spaces, which number is its length. Each
//! such *doubt* has a likeliest choice, and a layout departs from those in at most two places.

use super::names::Names;
use super::written::{self, Node};
use crate::format::formula::{FieldId, Formula};
use crate::format::layout::{Declared, Item, Layout, Length, Part, Runs};

const MOST_LAYOUTS: usize = 400;

/// The layouts for all `readings`, likeliest first. With no samples to choose by, there is just one.
pub fn layouts(readings: &[Vec<Node>], has_samples: bool) -> Vec<Layout> {
    let mut all = Vec::from_iter(readings.iter().map(|nodes| lower(nodes, &[]).layout));
    if !has_samples {
        all.truncate(1);
        return all;
    }
    let plain = all.clone();
    let departures = |nodes: &[Node]| {
        let doubts = lower(nodes, &[]).doubts.into_iter().enumerate();
        Vec::from_iter(
            doubts.flat_map(|(doubt, choices)| (1..choices).map(move |choice| (doubt, choice))),
        )
    };
    for nodes in readings {
        all.extend(
            departures(nodes).into_iter().take(MOST_LAYOUTS).map(|one| lower(nodes, &[one]).layout),
        );
    }
    // The whole input may repeat, until a line of zeros or its end.
    for layout in plain {
        let width =
            if let Some(Part::Line(items)) = layout.parts.first() { items.len() } else { 1 };
        for zeros in [width, 1, 0] {
            let until = Part::Repeat(Runs::Until(vec![b"0".to_vec(); zeros]), layout.parts.clone());
            all.push(Layout { parts: vec![until], ..layout.clone() });
        }
    }
    for nodes in readings {
        let departures = departures(nodes);
        let pairs = departures.iter().flat_map(|&one| {
            departures.iter().filter(move |other| one.0 < other.0).map(move |&other| [one, other])
        });
        all.extend(
            pairs
                .take(MOST_LAYOUTS.saturating_sub(all.len()))
                .map(|pair| lower(nodes, &pair).layout),
        );
    }
    all.iter_mut().enumerate().for_each(|(place, layout)| layout.cost = place);
    all
}

struct Lowering<'a> {
    layout: Layout,
    /// The single fields that a count may name here.
    in_scope: Vec<FieldId>,
    /// The fields that count something already.
    counts: Vec<FieldId>,
    /// The doubts, by number, that get another choice than their first.
    departures: &'a [(usize, usize)],
    /// How many choices each doubt so far had.
    doubts: Vec<usize>,
}

fn lower<'a>(nodes: &[Node], departures: &'a [(usize, usize)]) -> Lowering<'a> {
    let mut lowering = Lowering {
        layout: Layout::default(),
        in_scope: Vec::new(),
        counts: Vec::new(),
        departures,
        doubts: Vec::new(),
    };
    lowering.layout.parts = lowering.parts(nodes);
    lowering
}

/// How an item's values stand in the input.
#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Token,
    Array,
    /// One value to a line.
    Column,
    /// A token whose characters are counted.
    Letters,
    /// A text with spaces in it.
    Words,
}

impl Lowering<'_> {
    fn parts(&mut self, nodes: &[Node]) -> Vec<Part> {
        let outer_scope = self.in_scope.len();
        let parts = nodes.iter().flat_map(|node| self.part(node)).collect();
        self.in_scope.truncate(outer_scope);
        parts
    }

    fn part(&mut self, node: &Node) -> Vec<Part> {
        vec![match node {
            Node::Line(items) => return self.lines(items),
            Node::Cases(body) if self.layout.declared.len() == 1 => {
                self.counts.push(0);
                Part::Repeat(Runs::Cases(0), self.parts(body))
            }
            Node::Cases(body) => {
                Part::Repeat(self.count("").map_or(Runs::TO_END, Runs::Counted), self.parts(body))
            }
            Node::Repeat(count, body) => Part::Repeat(
                self.count(count).map_or(Runs::TO_END, Runs::Counted),
                self.parts(body),
            ),
            Node::Either(forms) => Part::Either(Vec::from_iter(forms.iter().map(|form| {
                let outer_scope = self.in_scope.len();
                let items = form[1..].iter().filter(|item| !item.is_unlikely).map(|item| {
                    let shape = if item.len.is_some() && !item.is_text {
                        Shape::Array
                    } else {
                        Shape::Token
                    };
                    self.item(item, shape)
                });
                let items = items.collect();
                self.in_scope.truncate(outer_scope);
                (form[0].name.clone().into_bytes(), items)
            }))),
        }]
    }

    fn lines(&mut self, items: &[written::Item]) -> Vec<Part> {
        let (mut parts, mut line) = (Vec::new(), Vec::new());
        for item in items {
            if (item.is_optional || item.is_unlikely)
                && self.choose(&[item.is_unlikely, !item.is_unlikely])
            {
                continue;
            }
            let shape = self.choose(match &item.len {
                None if item.is_text && items.len() == 1 => &[Shape::Token, Shape::Words],
                None if item.name.is_empty() && items.len() == 1 => &[Shape::Token, Shape::Array],
                None => &[Shape::Token],
                Some(count) if count == "1" => &[Shape::Letters, Shape::Token, Shape::Array],
                Some(_) if item.is_vague => {
                    &[Shape::Token, Shape::Array, Shape::Column, Shape::Words]
                }
                Some(_) if item.is_text && !item.is_list_of_texts => {
                    &[Shape::Letters, Shape::Array, Shape::Words]
                }
                Some(_) => &[Shape::Array, Shape::Letters, Shape::Column, Shape::Token],
            });
            let starts_line =
                shape == Shape::Column || item.may_start_line && self.choose(&[false, true]);
            if starts_line && !line.is_empty() {
                parts.push(Part::Line(std::mem::take(&mut line)));
            }
            let lowered = self.item(item, shape);
            match (shape, lowered.count()) {
                (Shape::Column, count) => {
                    let runs = count.cloned().map_or(Runs::TO_END, Runs::Counted);
                    parts.push(Part::Repeat(
                        runs,
                        vec![Part::Line(vec![Item { len: None, ..lowered }])],
                    ));
                }
                _ => line.push(lowered),
            }
        }
        parts.extend((!line.is_empty()).then_some(Part::Line(line)));
        parts
    }

    fn item(&mut self, item: &written::Item, shape: Shape) -> Item {
        let written = item.len.as_deref().unwrap_or_default();
        let (len, letters) = match shape {
            Shape::Token => (None, None),
            Shape::Words => (Some(Length::Words), self.written_count(written)),
            Shape::Letters => (None, self.written_count(written)),
            Shape::Array | Shape::Column => {
                (Some(self.count(written).map_or(Length::Rest(None), Length::Counted)), None)
            }
        };
        let (field, is_array) =
            (self.layout.declared.len(), matches!(shape, Shape::Array | Shape::Column));
        // Digits with no count are a number, unless the statement calls them text.
        let is_text = shape == Shape::Words
            || letters.is_some()
            || item.is_text && (!is_array || item.is_list_of_texts);
        if !is_array && !item.is_literal {
            self.in_scope.push(field);
        }
        let written::Item { name, subscript, is_literal, mention, .. } = item.clone();
        self.layout.declared.push(Declared {
            name,
            subscript,
            is_array,
            is_text,
            letters,
            length_name: None,
            is_literal,
            mention,
        });
        Item { field, len }
    }

    fn choose<T: Clone>(&mut self, choices: &[T]) -> T {
        let departure = self.departures.iter().find(|(doubt, _)| *doubt == self.doubts.len());
        self.doubts.push(choices.len());
        departure.and_then(|&(_, choice)| choices.get(choice)).unwrap_or(&choices[0]).clone()
    }

    fn written_count(&mut self, written: &str) -> Option<Formula> {
        let count = Names::of(self.layout.declared.iter().collect())
            .formula(written, &|id| self.in_scope.contains(&id))?;
        self.counts.extend(count.fields());
        Some(count)
    }

    /// The count that is `written`. If that names none, a number that counts nothing yet is the likeliest.
    fn count(&mut self, written: &str) -> Option<Formula> {
        if let Some(count) = self.written_count(written) {
            return Some(count);
        }
        let mut numbers = Vec::from_iter(
            self.in_scope.iter().copied().filter(|&id| !self.layout.declared[id].is_text).rev(),
        );
        numbers.sort_by_key(|id| self.counts.contains(id));
        let fields = || numbers.iter().map(|&id| Formula::Field(id));
        let counts = fields()
            .chain(fields().map(|count| count - 1))
            .chain(fields().map(|count| Formula::Number(2) * count));
        let count = self.choose(&Vec::from_iter(counts.map(Some).chain([None])))?;
        self.counts.extend(count.fields());
        Some(count)
    }
}
