//! A spec in the making, as pieces of text that can be changed and tried on the examples.

use std::fmt::Write;

use super::layout::{Count, Cursor, Example, Item, Part, Token};
use crate::language::read::Strictness;
use crate::language::spec::{Bounds, INTEGER, Kind, Spec};
use crate::language::token::Value;

/// Stands for a field's range in its domain, so that the range can change after the rest is settled.
/// No example holds this character.
pub const RANGE: &str = "…";

#[derive(Clone)]
pub struct Draft<'e> {
    pub fields: Vec<Field<'e>>,
    /// The root comes first.
    pub blocks: Vec<Block>,
    pub examples: &'e [&'e [u8]],
    /// The line that closes the last repetition, or nothing.
    pub marker: &'e [Token<'e>],
}

#[derive(Clone)]
pub struct Field<'e> {
    pub name: String,
    pub block: usize,
    pub len: Option<Count>,
    /// The lengths that it may have, if it is an array that no number counts.
    pub lens: Option<Bounds>,
    pub tokens: Vec<Token<'e>>,
    pub sort: Sort,
    /// The values or lengths seen.
    pub seen: Bounds,
    /// Whether it is a count, or the free length of a string.
    pub is_length: bool,
    /// What follows the colon. The end of an edge has nothing.
    pub domain: String,
    /// The constant ends of its range, and what else bounds it.
    pub bounds: Bounds,
    pub lower: Limit,
    pub upper: Limit,
    /// How its numbers are written.
    pub kind: Kind,
    /// How often each character stands in it, if it is text.
    pub letters: Vec<(u8, usize)>,
}

/// One end of a range.
#[derive(Clone, Default)]
pub struct Limit {
    /// Expressions of earlier fields.
    pub others: Vec<String>,
    /// Whether those leave no need for a constant beside them.
    pub suffice: bool,
}

impl Limit {
    pub fn is_constant(&self) -> bool {
        !self.suffice || self.others.is_empty()
    }

    pub fn remove(&mut self, bound: &str) {
        self.others.retain(|other| other != bound);
        self.suffice = false;
    }

    fn text(&self, function: &str, constant: String) -> String {
        let mut ends = self.others.clone();
        ends.extend(self.is_constant().then_some(constant));
        match &ends[..] {
            [only] => only.clone(),
            _ => format!("{function}({})", ends.join(", ")),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sort {
    Integer,
    Decimal,
    Word,
    Text,
}

#[derive(Clone, Default)]
pub struct Block {
    pub parent: usize,
    pub count: Option<Count>,
    /// How often it ran, if no number says.
    pub runs: Option<Bounds>,
    /// What stands before its `{`.
    pub header: String,
    pub body: Vec<Entry>,
    /// Conditions, which go after the body.
    pub rules: Vec<String>,
}

#[derive(Clone)]
pub enum Entry {
    /// Perhaps a literal token, then fields.
    Line(Option<String>, Vec<usize>),
    Repeat(usize),
    Either(Vec<usize>),
}

impl<'e> Field<'e> {
    /// Adds what it holds on one line of `text`.
    fn take(&mut self, tokens: &[Token<'e>], text: &'e [u8]) {
        if let (Some(Count::Words), Some(first), Some(last)) =
            (self.len, tokens.first(), tokens.last())
        {
            return self.tokens.push(&text[offset(first, text)..offset(last, text) + last.len()]);
        }
        if let Some(Count::Rest(_)) = self.len {
            let len = Bounds::only(tokens.len() as i128);
            self.lens = Some(self.lens.unwrap_or(Bounds::only(1)).hull(len));
        }
        self.tokens.extend(tokens);
    }

    /// Whether it may go lower than it was seen to.
    pub fn is_relaxed(&self) -> bool {
        self.is_length && self.seen.lo > 1
    }

    pub fn is_count(&self) -> bool {
        self.is_length && self.sort == Sort::Integer
    }

    pub fn has_range(&self) -> bool {
        self.domain.contains(RANGE)
    }

    /// The number that is written as 1. Decimals are held in units of their last place.
    pub fn unit(&self) -> i128 {
        if let Kind::Number { decimals, .. } = self.kind { 10_i128.pow(decimals) } else { 1 }
    }

    pub fn show(&self, number: i128) -> String {
        self.kind.show(&Value::Number(number))
    }

    /// Its domain with the range filled in.
    pub fn spelled(&self) -> String {
        let lo = self.lower.text("max", self.show(self.bounds.lo));
        let hi = self.upper.text("min", self.show(self.bounds.hi));
        let is_single = lo == hi && self.domain == RANGE;
        self.domain.replace(RANGE, &if is_single { lo } else { format!("{lo}..{hi}") })
    }
}

impl<'e> Draft<'e> {
    pub fn new(
        parts: &[Part],
        split: &[Example<'e>],
        examples: &'e [&'e [u8]],
        marker: &'e [Token<'e>],
    ) -> Self {
        let mut draft =
            Draft { fields: Vec::new(), blocks: vec![Block::default()], examples, marker };
        draft.add(parts, 0);
        let mut runs = Bounds::new(i128::MAX, 0);
        for (example, text) in split.iter().zip(examples) {
            let open = draft.blocks.iter().position(|block| block.header == "repeat");
            let counted = draft.fields.iter().position(|field| Some(field.block) == open);
            let mut times = 0;
            Cursor::new(example).read(parts, &mut |field, tokens| {
                draft.fields[field].take(tokens, text);
                times += i128::from(Some(field) == counted);
            });
            let times = if counted.is_some() { times } else { example.lines.len() as i128 };
            runs = runs.hull(Bounds::only(times));
        }
        if let Some(open) = draft.blocks.iter_mut().find(|block| block.header == "repeat") {
            open.runs = Some(Bounds::new(runs.lo.min(1), runs.hi));
        }
        for field in draft.fields.iter_mut().filter(|field| field.len == Some(Count::Words)) {
            field.len = None;
        }
        draft
    }

    fn add(&mut self, parts: &[Part], block: usize) {
        for part in parts {
            let entry = match part {
                Part::Line(items) => self.line(None, items, block),
                Part::Repeat(count, body) => {
                    let inner =
                        self.open(block, *count, if count.is_none() { "repeat" } else { "" });
                    self.add(body, inner);
                    Entry::Repeat(inner)
                }
                Part::Either(branches) => {
                    let branch = |(key, items): &(Vec<u8>, Vec<Item>)| {
                        let inner = self.open(block, None, "");
                        let line = self.line(Some(literal(key)), items, inner);
                        self.blocks[inner].body.push(line);
                        inner
                    };
                    Entry::Either(branches.iter().map(branch).collect())
                }
            };
            self.blocks[block].body.push(entry);
        }
    }

    fn open(&mut self, parent: usize, count: Option<Count>, header: &str) -> usize {
        self.blocks.push(Block { parent, count, header: header.into(), ..Block::default() });
        self.blocks.len() - 1
    }

    fn line(&mut self, key: Option<String>, items: &[Item], block: usize) -> Entry {
        for item in items {
            let (name, tokens, domain) = Default::default();
            let (sort, seen) = (Sort::Integer, Bounds::only(0));
            self.fields.push(Field {
                name,
                block,
                len: item.len,
                lens: None,
                tokens,
                sort,
                seen,
                is_length: false,
                domain,
                bounds: seen,
                lower: Limit::default(),
                upper: Limit::default(),
                kind: INTEGER,
                letters: Vec::new(),
            });
        }
        Entry::Line(key, items.iter().map(|item| item.field).collect())
    }

    pub fn text_of(&self, count: Count) -> String {
        count.text(|field| &self.fields[field].name)
    }

    /// The single integers that are in scope at a field.
    pub fn numbers_before(&self, id: usize) -> Vec<usize> {
        self.in_scope(id).filter(|&other| self.is_number(other)).collect()
    }

    /// The earlier fields of a field's own block and of those around it.
    pub fn in_scope(&self, id: usize) -> impl Iterator<Item = usize> {
        let outer = std::iter::successors(Some(self.fields[id].block), |&block| {
            (block > 0).then(|| self.blocks[block].parent)
        });
        (0..id).filter(move |&other| outer.clone().any(|block| block == self.fields[other].block))
    }

    pub fn is_number(&self, id: usize) -> bool {
        self.fields[id].sort == Sort::Integer && self.fields[id].len.is_none()
    }

    /// The length of every list that has a count.
    pub fn counts(&self) -> impl Iterator<Item = Count> {
        let lens = self.fields.iter().map(|field| field.len);
        lens.chain(self.blocks.iter().map(|block| block.count)).flatten()
    }

    /// The lengths that every other list may have.
    pub fn open_lengths(&mut self) -> impl Iterator<Item = &mut Bounds> {
        let runs = self.blocks.iter_mut().map(|block| &mut block.runs);
        runs.chain(self.fields.iter_mut().map(|field| &mut field.lens)).flatten()
    }

    pub fn text(&self) -> String {
        let count = self.examples.len();
        let mut text =
            format!("# Learned from {count} example{}.\n", if count == 1 { "" } else { "s" });
        self.write(0, 0, &mut text);
        text
    }

    pub fn spec(&self) -> Option<Spec> {
        Spec::parse(&self.text()).ok()
    }

    /// The spec as it stands, if every example obeys it.
    pub fn obeyed(&self) -> Option<Spec> {
        let spec = self.spec()?;
        self.examples
            .iter()
            .all(|example| spec.validate(example, Strictness::Lenient).is_ok())
            .then_some(spec)
    }

    /// Gives a field this domain, if every example obeys it.
    pub fn try_domain(&mut self, id: usize, domain: String) -> bool {
        let old = std::mem::replace(&mut self.fields[id].domain, domain);
        let obeyed = self.obeyed().is_some();
        if !obeyed {
            self.fields[id].domain = old;
        }
        obeyed
    }

    /// Gives a block this header, if every example obeys it.
    pub fn try_header(&mut self, block: usize, header: String) -> bool {
        let old = std::mem::replace(&mut self.blocks[block].header, header);
        let obeyed = self.obeyed().is_some();
        if !obeyed {
            self.blocks[block].header = old;
        }
        obeyed
    }

    /// Adds a line of conditions to a block, if every example obeys it.
    pub fn try_rule(&mut self, block: usize, rule: String) -> bool {
        self.blocks[block].rules.push(rule);
        let obeyed = self.obeyed().is_some();
        if !obeyed {
            self.blocks[block].rules.pop();
        }
        obeyed
    }

    /// Whether `condition` holds in each run of a block.
    pub fn holds(&mut self, block: usize, condition: &str) -> bool {
        self.try_rule(block, format!("require {condition}"))
            && self.blocks[block].rules.pop().is_some()
    }

    fn write(&self, block: usize, depth: usize, out: &mut String) {
        let indent = "  ".repeat(depth);
        let Block { body, rules, .. } = &self.blocks[block];
        for (at, entry) in body.iter().enumerate() {
            let text = match entry {
                // The line with the number of cases is part of their header.
                Entry::Line(..) if matches!(body.get(at + 1), Some(Entry::Repeat(next)) if self.blocks[*next].header == "cases") =>
                {
                    continue;
                }
                Entry::Line(key, fields) => {
                    let tokens: Vec<_> = key
                        .iter()
                        .cloned()
                        .chain(fields.iter().map(|&id| self.declaration(id)))
                        .collect();
                    tokens.join(", ")
                        + &self
                            .remark(fields)
                            .filter(|_| body.len() > 1 || block == 0)
                            .unwrap_or_default()
                }
                Entry::Repeat(inner) => {
                    let header =
                        match (self.blocks[*inner].header.as_str(), self.blocks[*inner].count) {
                            ("cases", Some(Count::Field(count))) => {
                                format!("cases {}", self.declaration(count))
                            }
                            ("", Some(count)) => format!("repeat {}", self.text_of(count)),
                            (header, _) => match self.blocks[*inner].runs {
                                Some(Bounds { lo, hi }) => format!("{header} {lo}..{hi}"),
                                None => header.into(),
                            },
                        };
                    let marker = Vec::from_iter(self.marker.iter().map(|token| literal(token)));
                    let until = match self.blocks[*inner].runs.filter(|_| !marker.is_empty()) {
                        Some(_) => format!(" until {}", marker.join(", ")),
                        None => String::new(),
                    };
                    format!("{header} {}{until}", self.braces(*inner, depth))
                }
                Entry::Either(branches) => {
                    let branches: Vec<_> =
                        branches.iter().map(|&branch| self.braces(branch, depth)).collect();
                    format!("either {}", branches.join(&format!("\n{indent}or ")))
                }
            };
            let _ = writeln!(out, "{indent}{text}");
        }
        rules.iter().for_each(|rule| *out += &format!("{indent}{rule}\n"));
    }

    fn braces(&self, block: usize, depth: usize) -> String {
        let mut inside = String::new();
        self.write(block, depth + 1, &mut inside);
        match inside.lines().count() {
            1 => format!("{{ {} }}", inside.trim()),
            _ => format!("{{\n{inside}{}}}", "  ".repeat(depth)),
        }
    }

    fn declaration(&self, id: usize) -> String {
        let (Field { name, len, lens, .. }, domain) = (&self.fields[id], self.fields[id].spelled());
        let until = match len {
            Some(Count::Rest(Some(marker))) => format!(" until {marker}"),
            _ => String::new(),
        };
        let len = lens
            .map(|Bounds { lo, hi }| format!("{lo}..{hi}"))
            .or(len.map(|len| self.text_of(len)));
        let len = len.map(|len| format!("[{len}]")).unwrap_or_default();
        if domain.is_empty() { name.clone() } else { format!("{name}{len}: {domain}{until}") }
    }

    /// A comment on the counts of a line that the spec lets go lower than they were seen to.
    fn remark(&self, fields: &[usize]) -> Option<String> {
        let relaxed = fields
            .iter()
            .map(|&id| &self.fields[id])
            .filter(|field| field.is_relaxed() && field.bounds.lo < field.seen.lo);
        let seen: Vec<_> = relaxed
            .map(|field| format!("{} was never below {}", field.name, field.seen.lo))
            .collect();
        (!seen.is_empty()).then(|| format!("  # {}", seen.join("; ")))
    }
}

/// Where a token stands in a text. That is beyond its end if the token is a part of another.
pub fn offset(token: Token, text: &[u8]) -> usize {
    token.as_ptr().addr().wrapping_sub(text.as_ptr().addr())
}

/// A token as the spec language spells it.
pub fn literal(token: &[u8]) -> String {
    if INTEGER.parse(token).is_some() {
        String::from_utf8_lossy(token).into()
    } else {
        quoted(token)
    }
}

pub fn quoted(token: &[u8]) -> String {
    format!("\"{}\"", String::from_utf8_lossy(token).replace('\\', "\\\\").replace('"', "\\\""))
}

/// Whether a piece of spec text uses a name.
pub fn mentions(text: &str, name: &str) -> bool {
    text.split(|c: char| !c.is_alphanumeric()).any(|word| word == name)
}
