//! One field of a draft, and what the samples show of it.

use std::rc::Rc;

use super::fact::BlockId;
use super::formula::Formula;
use super::layout::{Declared, Length, Token};
use crate::language::spec::{Bounds, INTEGER, Kind};

/// A longer number is taken as a string of digits.
const MOST_DIGITS: usize = 20;
/// The range that is guessed where there is no sample.
const BLIND_GUESS: (i128, i128) = (1, 100);

#[derive(Clone)]
pub struct Field<'e> {
    /// What the spec calls it.
    pub name: String,
    pub declared: Declared,
    pub block: BlockId,
    /// Only an array has one.
    pub len: Option<Length>,
    /// The lengths that it may have, if it is an array that no number counts.
    pub lens: Option<Bounds>,
    /// All that it holds in the samples.
    pub tokens: Rc<[Token<'e>]>,
    pub sort: Sort,
    /// The values that were seen, or the lengths of a text. Decimals count in units of their last place.
    pub seen: Bounds,
    /// The range that stands in where no fact bounds it.
    pub guess: Bounds,
    /// A number in an unread sentence that may be its limit, and that no guess goes above.
    pub ceiling: Option<i128>,
    /// Whether it is a count, or the free length of a string.
    pub is_length: bool,
    /// Whether the statement spells out each word that it holds in the samples.
    pub is_quoted: bool,
    /// How its numbers are written.
    pub kind: Kind,
    /// How many digits the statement allows after the point, if it says.
    pub stated_decimals: u32,
    /// How often each character stands in it.
    pub letters: Rc<[(u8, usize)]>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sort {
    Integer,
    Decimal,
    /// One of a few words.
    Word,
    Text,
}

impl<'e> Field<'e> {
    /// A field with no name yet, of the sort that its `tokens` show.
    pub fn new(
        declared: Declared,
        block: BlockId,
        len: Option<Length>,
        tokens: Vec<Token<'e>>,
    ) -> Self {
        let mut counts = [0; 128];
        tokens
            .iter()
            .flat_map(|token| token.iter())
            .for_each(|&letter| counts[usize::from(letter)] += 1);
        let mut field = Self {
            name: String::new(),
            declared,
            block,
            len,
            lens: None,
            tokens: tokens.into(),
            sort: Sort::Integer,
            seen: Bounds::only(0),
            guess: Bounds::new(BLIND_GUESS.0, BLIND_GUESS.1),
            ceiling: None,
            stated_decimals: 0,
            is_quoted: false,
            is_length: false,
            kind: INTEGER,
            letters: (0..).zip(counts).filter(|&(_, count)| count > 0).collect(),
        };
        let decimal = field.decimal_kind();
        if field.declared.is_text {
            field.make_text();
        } else if let Some(seen) = field.range_as(&INTEGER) {
            field.see(seen);
        } else if let Some(seen) = field.range_as(&decimal) {
            (field.sort, field.kind) = (Sort::Decimal, decimal);
            field.see(seen);
        } else if !field.tokens.is_empty() {
            field.make_text();
        }
        field
    }

    /// Takes its tokens for text, even if they are digits.
    pub fn make_text(&mut self) {
        (self.sort, self.kind, self.is_length) = (Sort::Text, INTEGER, true);
        self.declared.is_text = true;
        let lengths = self.tokens.iter().map(|token| Bounds::only(token.len() as i128));
        match lengths.reduce(Bounds::hull) {
            Some(seen) => self.see(seen),
            None => self.seen = Bounds::only(1),
        }
    }

    fn see(&mut self, seen: Bounds) {
        self.seen = seen;
        self.guess = Bounds::new(seen.lo.min(self.unit()), seen.hi);
    }

    /// The range of its tokens, if it has any and all are numbers of this `kind`.
    fn range_as(&self, kind: &Kind) -> Option<Bounds> {
        let value = |token: &Token| {
            let number = kind.parse(token).filter(|_| token.len() <= MOST_DIGITS)?;
            Some(Bounds::only(number.measure()))
        };
        self.tokens.iter().map(value).reduce(|a, b| Some(a?.hull(b?)))?
    }

    fn decimal_kind(&self) -> Kind {
        let places = |token: &Token| token.iter().rev().position(|&byte| byte == b'.').unwrap_or(0);
        let decimals = self.tokens.iter().map(places).max().unwrap_or(0).min(18);
        let padded = self.tokens.iter().all(|token| places(token) == decimals);
        Kind::Number { decimals: decimals as u32, padded }
    }

    /// The length of an array that has a count.
    pub fn count(&self) -> Option<&Formula> {
        if let Some(Length::Counted(count)) = &self.len { Some(count) } else { None }
    }

    pub fn is_text(&self) -> bool {
        matches!(self.sort, Sort::Text | Sort::Word)
    }

    /// Whether it is a text with spaces, all of whose words are numbers.
    pub fn is_numbers_as_text(&self) -> bool {
        let has = |wanted: fn(&u8) -> bool| self.letters.iter().any(|(letter, _)| wanted(letter));
        has(|letter| *letter == b' ')
            && has(u8::is_ascii_digit)
            && !has(|letter| !b" -.0123456789".contains(letter))
    }

    /// Whether it is a single integer.
    pub fn is_number(&self) -> bool {
        self.sort == Sort::Integer && self.len.is_none()
    }

    pub fn is_count(&self) -> bool {
        self.is_length && self.sort == Sort::Integer
    }

    /// Whether it may go lower than it was seen to.
    pub fn is_relaxed(&self) -> bool {
        self.is_length && self.seen.lo > 1
    }

    /// Whether its tokens are not all the same.
    pub fn is_varied(&self) -> bool {
        self.tokens.windows(2).any(|pair| pair[0] != pair[1])
    }

    pub fn decimals(&self) -> u32 {
        if let Kind::Number { decimals, .. } = self.kind { decimals } else { 0 }
    }

    /// The number that is written as 1.
    pub fn unit(&self) -> i128 {
        10_i128.pow(self.decimals())
    }

    /// The letters that were seen, simplest first: signs by how common they are, as on a map, then
    /// digits and letters in order.
    pub fn alphabet(&self) -> Vec<u8> {
        let mut letters = self.letters.to_vec();
        letters.sort_by_key(|&(letter, count)| match letter {
            b' ' => (3, 0),
            b'A'..=b'Z' => (2, usize::from(letter)),
            b'a'..=b'z' | b'0'..=b'9' => (1, usize::from(letter)),
            _ => (0, usize::MAX - count),
        });
        letters.into_iter().map(|(letter, _)| letter).collect()
    }
}
