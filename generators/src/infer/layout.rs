//! A layout with no rules on its values, and how it divides an example's tokens among its fields.

pub type Token<'t> = &'t [u8];

/// An input as its lines of tokens, without the blank ones.
pub struct Example<'t> {
    pub lines: Vec<Vec<Token<'t>>>,
}

impl<'t> Example<'t> {
    /// `None` if a spec could not describe its characters.
    pub fn new(text: &'t [u8]) -> Option<Self> {
        let text = text.strip_prefix(b"\xef\xbb\xbf").unwrap_or(text);
        let tokens = |line: &'t [u8]| {
            line.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty()).collect()
        };
        let lines = text.split(|byte| matches!(byte, b'\n' | b'\r')).map(tokens);
        let plain = text.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace());
        plain.then(|| Example {
            lines: lines.filter(|line: &Vec<Token>| !line.is_empty()).collect(),
        })
    }
}

/// The last line of every example, if it is one and the same and looks like a mark of the end.
pub fn end_marker<'e, 't>(examples: &'e [Example<'t>]) -> Option<&'e [Token<'t>]> {
    let last = examples.first()?.lines.last()?;
    let ends_all = |example: &Example| matches!(&example.lines[..], [_, .., end] if end == last);
    let is_amount = |token: &Token| integer(token).is_some_and(|number| number > 0);
    (examples.iter().all(ends_all) && !last.iter().any(is_amount)).then_some(last)
}

/// Fields are numbered in the order in which they stand.
#[derive(Clone, Debug)]
pub enum Part {
    Line(Vec<Item>),
    /// Lines that differ by their first token.
    Either(Vec<(Vec<u8>, Vec<Item>)>),
    /// Without a count, to the end of the input.
    Repeat(Option<Count>, Vec<Part>),
}

/// A field: one token, or an array.
#[derive(Clone, Copy, Debug)]
pub struct Item {
    pub field: usize,
    pub len: Option<Count>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Count {
    Fixed(usize),
    Field(usize),
    Plus(usize, i64),
    /// A multiple of a field, and an amount more.
    Times(usize, i64, i64),
    /// `n*(n-1)/2` or `n*(n+1)/2`.
    Triangle(usize, i64),
    PowerOfTwo(usize),
    Sum(usize, usize),
    Product(usize, usize),
    /// As many as are left on the line, perhaps but for a marker at its end.
    Rest(Option<i64>),
    /// The same, where they are the words of one text.
    Words,
}

pub const RARE_COUNTS: [fn(usize) -> Count; 7] = [
    |n| Count::Times(n, 2, -1),
    |n| Count::Times(n, 2, 1),
    |n| Count::Times(n, 2, -2),
    |n| Count::Times(n, 3, 0),
    |n| Count::Product(n, n),
    |n| Count::Triangle(n, -1),
    |n| Count::Triangle(n, 1),
];

impl Count {
    /// Every count that can be made of `fields`, likeliest first.
    pub fn all(fields: &[usize]) -> Vec<Count> {
        let each = |form: fn(usize) -> Count| fields.iter().map(move |&field| form(field));
        let pairs = fields
            .windows(2)
            .flat_map(|pair| [Count::Product(pair[0], pair[1]), Count::Sum(pair[0], pair[1])]);
        (each(Count::Field).chain(each(|n| Count::Plus(n, -1))).chain(each(|n| Count::Plus(n, 1))))
            .chain(each(|n| Count::Times(n, 2, 0)))
            .chain(pairs)
            .chain(each(Count::PowerOfTwo))
            .chain(RARE_COUNTS.into_iter().flat_map(each))
            .collect()
    }

    pub fn fields(self) -> Vec<usize> {
        match self {
            Count::Fixed(_) | Count::Rest(_) | Count::Words => vec![],
            Count::Field(n) | Count::Plus(n, _) | Count::PowerOfTwo(n) => vec![n],
            Count::Times(n, ..) | Count::Triangle(n, _) => vec![n],
            Count::Sum(n, m) | Count::Product(n, m) => vec![n, m],
        }
    }

    pub fn text<'n>(self, name: impl Fn(usize) -> &'n str) -> String {
        match self {
            Count::Fixed(count) => count.to_string(),
            Count::Field(n) => name(n).into(),
            Count::Plus(n, amount) => format!("{}{amount:+}", name(n)),
            Count::Times(n, factor, 0) => format!("{factor}*{}", name(n)),
            Count::Times(n, factor, amount) => format!("{factor}*{}{amount:+}", name(n)),
            Count::Triangle(n, amount) => format!("{0}*({0}{amount:+})/2", name(n)),
            // No expression gives these, so a rule that needs one does not parse and is not kept.
            Count::Rest(_) | Count::Words => "?".into(),
            Count::PowerOfTwo(n) => format!("2^{}", name(n)),
            Count::Sum(n, m) => format!("{}+{}", name(n), name(m)),
            Count::Product(n, m) => format!("{}*{}", name(n), name(m)),
        }
    }
}

/// A place in one example, and the numbers read on the way there.
#[derive(Clone)]
pub struct Cursor<'e, 't> {
    pub rest: &'e [Vec<Token<'t>>],
    values: Vec<Option<i64>>,
}

pub fn integer(token: Token) -> Option<i64> {
    str::from_utf8(token).ok()?.parse().ok()
}

impl<'e, 't> Cursor<'e, 't> {
    pub fn new(example: &'e Example<'t>) -> Self {
        Cursor { rest: &example.lines, values: Vec::new() }
    }

    pub fn value(&self, field: usize) -> Option<i64> {
        *self.values.get(field)?
    }

    pub fn count(&self, count: Count) -> Option<usize> {
        let value = match count {
            Count::Fixed(count) => return Some(count),
            Count::Field(n) => self.value(n),
            Count::Plus(n, amount) => self.value(n)?.checked_add(amount),
            Count::Times(n, factor, amount) => {
                self.value(n)?.checked_mul(factor)?.checked_add(amount)
            }
            Count::Triangle(n, amount) => {
                Some(self.value(n)?.checked_add(amount)?.checked_mul(self.value(n)?)? / 2)
            }
            Count::Rest(None) | Count::Words => return Some(self.rest.first()?.len()),
            Count::Rest(marker) => {
                let line = self.rest.first()?;
                return line.iter().position(|token| integer(token) == marker);
            }
            Count::PowerOfTwo(n) => 2_i64.checked_pow(self.value(n)?.try_into().ok()?),
            Count::Sum(n, m) => self.value(n)?.checked_add(self.value(m)?),
            Count::Product(n, m) => self.value(n)?.checked_mul(self.value(m)?),
        };
        value?.try_into().ok()
    }

    /// Reads `parts`, and tells `see` each field's tokens. `None` if they do not fit.
    pub fn read(
        &mut self,
        parts: &[Part],
        see: &mut impl FnMut(usize, &'e [Token<'t>]),
    ) -> Option<()> {
        parts.iter().try_for_each(|part| match part {
            Part::Line(items) => self.line(items, 0, see),
            Part::Either(branches) => {
                let first = self.rest.first()?[0];
                self.line(&branches.iter().find(|(key, _)| key == first)?.1, 1, see)
            }
            Part::Repeat(Some(count), body) => {
                let times = self.count(*count).filter(|&times| times <= self.rest.len())?;
                (0..times).try_for_each(|_| self.read(body, see))
            }
            Part::Repeat(None, body) => {
                while let left @ 1.. = self.rest.len() {
                    self.read(body, see).filter(|()| self.rest.len() < left)?;
                }
                Some(())
            }
        })
    }

    fn line(
        &mut self,
        items: &[Item],
        skip: usize,
        see: &mut impl FnMut(usize, &'e [Token<'t>]),
    ) -> Option<()> {
        // An empty array alone is a blank line, and those are gone.
        if let ([Item { len: Some(len), .. }], 0) = (items, skip)
            && !matches!(len, Count::Rest(_))
            && self.count(*len)? == 0
        {
            return Some(());
        }
        let (line, rest) = self.rest.split_first()?;
        let mut tokens = &line[skip..];
        for item in items {
            let own = tokens.split_off(..item.len.map_or(Some(1), |len| self.count(len))?)?;
            if item.len.is_none() {
                self.values.resize(self.values.len().max(item.field + 1), None);
                self.values[item.field] = integer(own[0]);
            }
            see(item.field, own);
            if let Some(Count::Rest(Some(_))) = item.len {
                tokens.split_off_first();
            }
        }
        self.rest = rest;
        tokens.is_empty().then_some(())
    }
}
