//! A spec in the making: a layout whose fields get their limits and promises one fact at a time.

use std::collections::BTreeSet;

use super::layout::{Item, Node};
use crate::language::read::Strictness;
use crate::language::spec::Spec;
use crate::language::token::Value;
use crate::language::walk::Cell;

/// Whether an array has spaces is often left to the samples. So many are tried both ways.
const MOST_DOUBTS: usize = 5;
const MOST_FIELDS: usize = 200;

#[derive(Clone)]
pub struct Draft<'s> {
    pub fields: Vec<Field>,
    /// The root comes first.
    pub blocks: Vec<Block>,
    /// The names that stand for the length of a string, each with that as a formula.
    pub lengths: Vec<(String, String)>,
    samples: &'s [&'s [u8]],
}

#[derive(Clone, Default)]
pub struct Field {
    pub item: Item,
    /// What the spec calls it.
    pub name: String,
    pub block: usize,
    /// As the spec writes it, and empty if it is free.
    pub len: Option<String>,
    /// Bounds on its value, or on its length if it is text.
    pub lower: Vec<String>,
    pub upper: Vec<String>,
    pub alphabet: String,
    /// What takes the place of its range, such as `permutation`.
    pub domain: Option<String>,
    pub flags: BTreeSet<&'static str>,
    /// Its tokens in the samples.
    pub seen: Vec<String>,
    pub is_count: bool,
    /// Whether it is text with spaces in it.
    pub is_line: bool,
    /// Whether it is an array of strings.
    is_words: bool,
}

#[derive(Clone, Default)]
pub struct Block {
    pub parent: usize,
    pub count: String,
    pub is_cases: bool,
    /// For a graph: its number of vertices, and its flags.
    pub graph: Option<(String, BTreeSet<&'static str>)>,
    pub polygon: Option<&'static str>,
    /// The line that ends it.
    pub marker: Option<String>,
    pub body: Vec<Entry>,
    pub rules: Vec<String>,
}

#[derive(Clone)]
pub enum Entry {
    Line(std::ops::Range<usize>),
    Repeat(usize),
    Either(Vec<usize>),
}

impl<'s> Draft<'s> {
    /// Fails unless the layout fits the samples.
    pub fn new(layout: Vec<Node>, samples: &'s [&'s [u8]]) -> Result<Self, String> {
        let mut draft = Draft {
            fields: Vec::new(),
            blocks: vec![Block::default()],
            lengths: Vec::new(),
            samples,
        };
        draft.add(&layout, 0);
        if draft.fields.len() > MOST_FIELDS {
            return Err(format!("its layout has over {MOST_FIELDS} fields"));
        }
        // A string that is alone on its line may have spaces in it.
        let is_lone_string = |id: usize| {
            let Field { name, block, .. } = &draft.fields[id];
            name.eq_ignore_ascii_case("s")
                && draft.blocks[*block]
                    .body
                    .iter()
                    .any(|it| matches!(it, Entry::Line(line) if *line == (id..id + 1)))
        };
        let arrays = Vec::from_iter(
            (0..draft.fields.len())
                .filter(|&id| draft.fields[id].len.is_some() || is_lone_string(id))
                .take(MOST_DOUBTS),
        );
        let mut choices = Vec::from_iter(0..1_usize << arrays.len());
        choices.sort_by_key(|it| it.count_ones());
        let mut first_misfit = None;
        for choice in choices {
            let mut other = draft.clone();
            for (_, &id) in (0..).zip(&arrays).filter(|(bit, _)| choice >> bit & 1 == 1) {
                let field = &mut other.fields[id];
                field.is_line = field.len.is_none();
                field.item.is_text = field.is_line || !field.item.is_text;
            }
            match other.observe() {
                Ok(()) => return Ok(other),
                Err(why) => _ = first_misfit.get_or_insert(why),
            }
        }
        Err(first_misfit.unwrap_or_default())
    }

    fn add(&mut self, nodes: &[Node], block: usize) {
        for node in nodes {
            let entry = match node {
                Node::Line(items) => self.line(items, block),
                Node::Repeat(_, body) | Node::Cases(body) => {
                    let written = if let Node::Repeat(count, _) = node { &**count } else { "" };
                    let unnamed = (0..self.fields.len())
                        .rfind(|&id| self.is_scalar_in(id, block) && !self.fields[id].is_count);
                    let count = self
                        .count(written, block)
                        .or_else(|| self.count(&self.fields[unnamed?].item.name.clone(), block));
                    let is_cases = matches!(node, Node::Cases(_)) && self.fields.len() == 1;
                    self.blocks.push(Block {
                        parent: block,
                        count: count.unwrap_or_default(),
                        is_cases,
                        ..Block::default()
                    });
                    let inner = self.blocks.len() - 1;
                    self.add(body, inner);
                    Entry::Repeat(inner)
                }
                Node::Until(marker, body) => {
                    self.blocks.push(Block { marker: marker.clone(), ..Block::default() });
                    self.add(body, 1);
                    Entry::Repeat(1)
                }
                Node::Either(forms) => Entry::Either(Vec::from_iter(forms.iter().map(|form| {
                    self.blocks.push(Block { parent: block, ..Block::default() });
                    self.add(&[Node::Line(form.clone())], self.blocks.len() - 1);
                    self.blocks.len() - 1
                }))),
            };
            self.blocks[block].body.push(entry);
        }
    }

    fn line(&mut self, items: &[Item], block: usize) -> Entry {
        let first = self.fields.len();
        for item in items.iter().take((MOST_FIELDS + 1).saturating_sub(first)) {
            let len = item.len.as_ref().map(|it| self.count(it, block).unwrap_or_default());
            let plain =
                |text: &str| String::from_iter(text.chars().filter(|c| c.is_alphanumeric()));
            let (base, is_alone) =
                (plain(&item.name), items.iter().filter(|it| it.name == item.name).count() == 1);
            let whole = format!("{base}_{}", plain(&item.subscript));
            let is_listed = block > 0 && !self.blocks[block].is_cases || len.is_some();
            let short = (item.subscript.is_empty() || is_listed && is_alone).then(|| base.clone());
            let names = short
                .into_iter()
                .chain((!item.subscript.is_empty()).then_some(whole))
                .chain((2..).map(|it| format!("{base}{it}")));
            // Only the kinds of query share names, since a rule on a name is about all that bear it.
            let is_rival = |it: &Field| {
                self.blocks[it.block].parent != self.blocks[block].parent
                    || it.block == block
                    || !self.blocks[block].count.is_empty()
                    || block == 0
                    || it.block == 0
            };
            let name = names
                .into_iter()
                .find(|name| !self.fields.iter().any(|it| it.name == *name && is_rival(it)))
                .unwrap_or_default();
            self.fields.push(Field { item: item.clone(), name, block, len, ..Field::default() });
        }
        Entry::Line(first..self.fields.len())
    }

    fn count(&mut self, written: &str, block: usize) -> Option<String> {
        let (text, used) = self.expression(written, &|id| self.is_scalar_in(id, block))?;
        used.into_iter().for_each(|id| self.fields[id].is_count = true);
        Some(text)
    }

    /// Whether a field has one value in each run of `block`.
    pub fn is_scalar_in(&self, id: usize, block: usize) -> bool {
        let field = &self.fields[id];
        let mut outer =
            std::iter::successors(Some(block), |&it| (it > 0).then(|| self.blocks[it].parent));
        !field.item.is_literal
            && (field.len.is_none() || field.item.is_text)
            && outer.any(|it| it == field.block)
    }

    /// Notes what each field holds in the samples, under a spec that has only the layout.
    fn observe(&mut self) -> Result<(), String> {
        let spec = Spec::parse(&self.text(true))
            .map_err(|error| format!("its layout makes no spec: {error}"))?;
        for (number, sample) in (1..).zip(self.samples) {
            let read = spec.cells_of(sample, Strictness::Lenient);
            let (cells, _) = read.map_err(|it| {
                format!(
                    "sample {number} does not fit the layout that was read: {}: {}",
                    it.place, it.message
                )
            })?;
            for cell in cells {
                let Cell::Value(id, value) = cell else { continue };
                self.fields[id].seen.push(match value {
                    Value::Number(number) => number.to_string(),
                    Value::Text(text) => String::from_utf8_lossy(&text).into(),
                });
            }
        }
        for field in &mut self.fields {
            let is_number = |token: &String| {
                re!(r"^-?(0|[1-9]\d{0,29})(\.\d{1,18})?$").is_match(token) && token != "-0"
            };
            let is_text = !field.item.is_literal && !field.seen.iter().all(is_number);
            if is_text && !field.item.is_text && field.len.is_some() {
                field.is_words = true;
            }
            field.item.is_text |= is_text && field.len.is_none();
        }
        self.spec().map(drop)
    }

    /// Keeps a change if the result is a spec that the samples obey.
    pub fn attempt(&mut self, change: impl FnOnce(&mut Self)) -> bool {
        let mut changed = self.clone();
        change(&mut changed);
        changed.spec().map(|_| *self = changed).is_ok()
    }

    pub fn spec(&self) -> Result<Spec, String> {
        let spec = Spec::parse(&self.text(false)).map_err(|error| error.to_string())?;
        let misfit =
            self.samples.iter().find_map(|it| spec.validate(it, Strictness::Lenient).err());
        misfit.map_or(Ok(spec), |error| Err(format!("a sample does not fit: {}", error.message)))
    }

    /// Gives each field without limits those of another with its name, as a query's `u` has the
    /// edges', or the upper limit of a later field that it is below.
    pub fn share_limits(&mut self) {
        for id in (0..self.fields.len()).rev() {
            let own = &self.fields[id];
            let is_above = |it: &&Field| {
                it.lower.iter().any(|it| it.strip_suffix("+1").unwrap_or(it) == own.name)
            };
            let twins = self
                .fields
                .iter()
                .filter(|it| it.item.name == own.item.name && own.lower.is_empty());
            let moved = |bounds: &[String]| {
                Vec::from_iter(bounds.iter().map(|it| self.moved_to(own.block, it)))
            };
            let donors = twins.map(|it| (moved(&it.lower), moved(&it.upper)));
            let donors = donors.chain(
                self.fields[id..]
                    .iter()
                    .filter(is_above)
                    .map(|it| (own.lower.clone(), it.upper.clone())),
            );
            let donors =
                Vec::from_iter(donors.filter(|it| own.upper.is_empty() && !it.1.is_empty()));
            donors.into_iter().find(|limits| {
                self.attempt(|it| (it.fields[id].lower, it.fields[id].upper) = limits.clone())
            });
        }
    }

    /// A bound as `block` has to write it. A name that is out of its reach gives way to the
    /// block's own field that the statement calls the same.
    fn moved_to(&self, block: usize, bound: &str) -> String {
        let own_name = |name: &str| {
            let id = self.fields.iter().position(|it| it.name == name)?;
            let is_twin =
                |it: &&Field| it.block == block && it.item.name == self.fields[id].item.name;
            let twin = self.fields.iter().find(is_twin).filter(|_| !self.is_scalar_in(id, block));
            twin.map(|it| it.name.clone())
        };
        let rename = |word: &regex_lite::Captures| own_name(&word[0]).unwrap_or(word[0].into());
        re!(r"[A-Za-z]\w*").replace_all(bound, rename).into()
    }

    /// The fields that have no limit from the statement.
    pub fn guessed(&self) -> Vec<String> {
        let is_end = |id: usize| self.ends_of(self.fields[id].block).contains(&id);
        let is_guessed = |it: &Field| match it.is_text() {
            _ if it.item.is_literal || it.domain.is_some() => false,
            true => it.alphabet.is_empty() || it.upper.is_empty() && it.len.is_none(),
            false => it.upper.is_empty() || it.lower.is_empty(),
        };
        (0..)
            .zip(&self.fields)
            .filter(|&(id, it)| is_guessed(it) && !is_end(id))
            .map(|(_, it)| it.name.clone())
            .collect()
    }

    /// The first two fields of a graph's row.
    pub fn ends_of(&self, block: usize) -> std::ops::Range<usize> {
        match (&self.blocks[block].graph, self.row(block)) {
            (Some(_), Some(row)) => row.start..row.start + 2,
            _ => 0..0,
        }
    }

    /// The fields of a block that repeats one line.
    pub fn row(&self, block: usize) -> Option<std::ops::Range<usize>> {
        let Block { body, count, is_cases, .. } = &self.blocks[block];
        match &body[..] {
            [Entry::Line(fields)] if !count.is_empty() && !is_cases => Some(fields.clone()),
            _ => None,
        }
    }
}

impl Field {
    pub fn is_text(&self) -> bool {
        self.item.is_text || self.is_words
    }
}
