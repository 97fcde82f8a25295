//! Which tokens stand on which lines of an input, with no rules on their values.

use super::formula::{FieldId, Formula};

pub type Token<'t> = &'t [u8];

#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub parts: Vec<Part>,
    /// What the source says of each field. Samples say nothing, and leave this empty.
    pub declared: Vec<Declared>,
    /// Of one source's layouts that leave as much to guess, that of the least cost counts.
    pub cost: usize,
}

/// A field as a statement or a program introduces it.
#[derive(Clone, Debug, Default)]
pub struct Declared {
    /// `a` and `i,j` for `a_{i,j}`.
    pub name: String,
    pub subscript: String,
    pub is_array: bool,
    pub is_text: bool,
    /// The length of a text, if that is given.
    pub letters: Option<Formula>,
    /// The name that stands for a text's length, though it is not in the input.
    pub length_name: Option<String>,
    /// Whether `name` is the token itself.
    pub is_literal: bool,
    pub mention: Option<Mention>,
}

/// Where a statement brings a field in: a sentence of its section on the input, and a token of that.
pub type Mention = (usize, usize);

#[derive(Clone, Debug)]
pub enum Part {
    Line(Vec<Item>),
    /// Lines that differ by their first token.
    Either(Vec<(Vec<u8>, Vec<Item>)>),
    Repeat(Runs, Vec<Part>),
}

/// How often some lines repeat.
#[derive(Clone, Debug, PartialEq)]
pub enum Runs {
    Counted(Formula),
    /// As often as this field says, and each run is a test case of its own.
    Cases(FieldId),
    /// Until a line of these tokens. With none, until the input ends.
    Until(Vec<Vec<u8>>),
}

/// A field's place on a line: one token, or an array.
#[derive(Clone, Debug)]
pub struct Item {
    pub field: FieldId,
    pub len: Option<Length>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Length {
    Counted(Formula),
    /// As many tokens as are left on the line, perhaps but for a marker at its end.
    Rest(Option<i64>),
    /// The same, where they are the words of one text.
    Words,
}

impl Runs {
    pub const TO_END: Self = Self::Until(Vec::new());

    pub fn count(&self) -> Option<Formula> {
        match self {
            Self::Counted(count) => Some(count.clone()),
            Self::Cases(id) => Some(Formula::Field(*id)),
            Self::Until(_) => None,
        }
    }
}

impl Item {
    pub fn count(&self) -> Option<&Formula> {
        if let Some(Length::Counted(count)) = &self.len { Some(count) } else { None }
    }
}

/// An input as its lines of tokens, without the blank ones.
pub struct Example<'t> {
    pub lines: Vec<Vec<Token<'t>>>,
}

impl<'t> Example<'t> {
    /// `None` if a spec could not describe its characters.
    pub fn new(text: &'t [u8]) -> Option<Self> {
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
        if !text.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace()) {
            return None;
        }
        let tokens = |line: &'t [u8]| {
            Vec::from_iter(line.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty()))
        };
        let lines = text.split(|byte| matches!(byte, b'\n' | b'\r')).map(tokens);
        Some(Example { lines: lines.filter(|line| !line.is_empty()).collect() })
    }
}

pub fn integer(token: Token) -> Option<i64> {
    str::from_utf8(token).ok()?.parse().ok()
}

/// A place in one example, and the single fields that were read on the way there.
#[derive(Clone)]
pub struct Cursor<'e, 't> {
    pub rest: &'e [Vec<Token<'t>>],
    latest: Vec<Option<Token<'t>>>,
}

impl<'e, 't> Cursor<'e, 't> {
    pub fn new(example: &'e Example<'t>) -> Self {
        Cursor { rest: &example.lines, latest: Vec::new() }
    }

    pub fn value(&self, field: FieldId) -> Option<i64> {
        integer((*self.latest.get(field)?)?)
    }

    pub fn count(&self, count: &Formula) -> Option<usize> {
        count.value(&|field| *self.latest.get(field)?)?.try_into().ok()
    }

    /// Reads `parts`, and tells `see` each field's tokens. `None` if they do not fit, and the
    /// cursor then stands at the line that does not.
    pub fn read(
        &mut self,
        parts: &[Part],
        see: &mut impl FnMut(FieldId, &'e [Token<'t>]),
    ) -> Option<()> {
        parts.iter().try_for_each(|part| match part {
            Part::Line(items) => self.line(items, 0, see),
            Part::Either(branches) => {
                let first = self.rest.first()?[0];
                self.line(&branches.iter().find(|(key, _)| key == first)?.1, 1, see)
            }
            Part::Repeat(Runs::Until(marker), body) => {
                while self.rest.first().is_some_and(|line| line != marker) {
                    let left = self.rest.len();
                    self.read(body, see)?;
                    if self.rest.len() == left {
                        return None;
                    }
                }
                if !marker.is_empty() {
                    self.rest.split_off_first()?;
                }
                Some(())
            }
            Part::Repeat(runs, body) => {
                let times = self.count(&runs.count()?).filter(|&times| times <= self.rest.len())?;
                (0..times).try_for_each(|_| self.read(body, see))
            }
        })
    }

    fn line(
        &mut self,
        items: &[Item],
        skip: usize,
        see: &mut impl FnMut(FieldId, &'e [Token<'t>]),
    ) -> Option<()> {
        // An empty array alone is a blank line, and those are gone.
        if let ([only], 0) = (items, skip)
            && let Some(count) = only.count()
            && self.count(count)? == 0
        {
            return Some(());
        }
        let (line, rest) = self.rest.split_first()?;
        let mut tokens = &line[skip..];
        for item in items {
            let len = match &item.len {
                None => 1,
                Some(Length::Counted(count)) => self.count(count)?,
                Some(Length::Rest(None) | Length::Words) => tokens.len(),
                Some(Length::Rest(marker)) => {
                    tokens.iter().position(|token| integer(token) == *marker)?
                }
            };
            let own = tokens.split_off(..len)?;
            if item.len.is_none() {
                self.latest.resize(self.latest.len().max(item.field + 1), None);
                self.latest[item.field] = Some(own[0]);
            }
            see(item.field, own);
            if let Some(Length::Rest(Some(_))) = item.len {
                tokens.split_off_first();
            }
        }
        if !tokens.is_empty() {
            return None;
        }
        self.rest = rest;
        Some(())
    }
}
