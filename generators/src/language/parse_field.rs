//! Parses a line of fields.

use super::error::{Checked, Span, fault};
use super::expr::{Expr, Op};
use super::forms::{ValueForm, advice};
use super::lex::{Lexeme, MAX_DECIMALS};
use super::parse::{MAX_FIELDS, Parser};
use super::spec::*;
use super::token::Value;

/// A field's kind, and its lower and upper bound.
pub type Domain = (Kind, Expr, Expr);

/// The name of a field that has none, such as a literal token.
pub const UNNAMED: &str = "this token";

impl Parser<'_> {
    /// Parses a line. In an edge's line, `vertices` bounds the bare names.
    pub fn line(&mut self, vertices: Option<(Expr, Expr)>) -> Checked<()> {
        let first = self.spec.fields.len();
        loop {
            let bare = !matches!(self.peek_at(1), Lexeme::Symbol(":" | "["));
            let id = match (self.peek(), vertices.clone()) {
                (Lexeme::Name(name), Some((lo, hi))) if bare && !self.is_at_chain() => {
                    let span = self.advance();
                    self.declare(name, span, (INTEGER, lo, hi), Role::End)?
                }
                _ => self.field()?,
            };
            let more = self.eat(",");
            let field = &mut self.spec.fields[id];
            let is_line = field.form == Some(ValueForm::Line);
            if is_line && field.array.is_some() {
                return fault(&field.span, "write lines one by one: `repeat n { s: line(…) }`");
            }
            let is_open = |array: &Array| array.most.is_some() && array.marker.is_none();
            if more && (is_line || field.array.as_ref().is_some_and(is_open)) {
                return fault(
                    &field.span,
                    "this runs to the end of its line, so no field can follow it there",
                );
            }
            // An empty string can be told from a missing one only at the end of a line.
            if matches!(field.kind, Kind::Text { .. }) && (more || field.array.is_some()) {
                field.within.lo = 1;
            }
            if !more {
                self.push(Statement::Line(first..id + 1));
                return Ok(());
            }
        }
    }

    pub fn field(&mut self) -> Checked<FieldId> {
        if self.is_at_chain() {
            return self.chain();
        }
        let start = self.span().start;
        let name = match self.peek() {
            Lexeme::Name(name) => name,
            Lexeme::Number(..) | Lexeme::Quoted(_) | Lexeme::Symbol("-") => {
                let domain = self.one_of()?;
                return self.declare(UNNAMED, self.span_from(start), domain, Role::Plain);
            }
            _ => return self.expected("a field, like `n: 1..10`"),
        };
        self.advance();
        let mut array = self.array()?;
        if !self.eat(":") {
            if let Some(remedy) = advice(name).filter(|_| name != "i") {
                return fault(&self.span_from(start), remedy);
            }
            return self.expected(&format!("`:` and a range after `{name}`, like `{name}: 1..10`"));
        }
        let role = match self.peek() {
            Lexeme::Name("permutation") => Role::Permutation,
            Lexeme::Name("parents") => Role::Parents,
            _ => Role::Plain,
        };
        let mut form = None;
        let domain = match &mut array {
            _ if role == Role::Plain => self.domain(&mut form)?,
            Some(Array { most: Some(_), .. }) => {
                return fault(&self.span(), format!("this needs a known length, like `{name}[n]`"));
            }
            Some(array) => {
                self.advance();
                array.distinct = role == Role::Permutation;
                let first = self.first_label()?;
                (INTEGER, Expr::number(first), array.len.clone().plus(first - 1))
            }
            None => return fault(&self.span(), format!("this needs an array, like `{name}[n]`")),
        };
        let id = self.declare(name, self.span_from(start), domain, role)?;
        (self.spec.fields[id].array, self.spec.fields[id].form) = (array, form);
        self.flags(id)?;
        self.spec.fields[id].span = self.span_from(start);
        Ok(id)
    }

    /// The `[n]` or `[1..100]` after a name, if there is one.
    pub fn array(&mut self) -> Checked<Option<Array>> {
        if !self.eat("[") {
            return Ok(None);
        }
        if self.peek() == Lexeme::Symbol("]") {
            return fault(
                &self.span(),
                "an array needs a length, like `a[n]`, or `a[1..100]` if it runs to the end of its line",
            );
        }
        let (len, most) = self.lengths()?;
        self.expect("]")?;
        if self.peek() == Lexeme::Symbol("[") {
            return fault(&self.span(), "write a table row by row: `repeat h { a[w]: 1..9 }`");
        }
        let most = (most != len).then_some(most);
        Ok(Some(Array { len, most, marker: None, distinct: false, sorted: false }))
    }

    pub fn flags(&mut self, id: FieldId) -> Checked<()> {
        while let Lexeme::Name(word) = self.peek() {
            let Some(outcome) = self.form_flag(id, word) else { break };
            outcome?;
        }
        Ok(())
    }

    fn domain(&mut self, form: &mut Option<ValueForm>) -> Checked<Domain> {
        let sign = usize::from(self.peek() == Lexeme::Symbol("-"));
        match (self.peek(), self.peek_at(1)) {
            (Lexeme::Name(name), Lexeme::Symbol("(")) => {
                self.at += 2;
                let domain = match self.form_call(name).transpose()? {
                    Some((domain, called)) => {
                        *form = Some(called);
                        domain
                    }
                    None if matches!(name, "string" | "pattern") => self.text(name)?,
                    None => {
                        self.at -= 2;
                        return self.numbers();
                    }
                };
                self.expect(")")?;
                Ok(domain)
            }
            (Lexeme::Quoted(_), _) => self.one_of(),
            _ if self.peek_at(sign + 1) == Lexeme::Symbol("|") => self.one_of(),
            _ => self.numbers(),
        }
    }

    pub fn numbers(&mut self) -> Checked<Domain> {
        let first = self.at;
        let lo = self.number()?;
        let hi = if self.eat("..") {
            self.number()?
        } else {
            self.refuse_dash(first, &lo.0)?;
            lo.clone()
        };
        self.range(lo, hi, first)
    }

    /// Makes a range of two bounds that were parsed from the lexeme `first` on, with any `decimals`.
    pub fn range(&mut self, lo: (Expr, u32), hi: (Expr, u32), first: usize) -> Checked<Domain> {
        let start = self.start_of(first);
        let (mut decimals, mut padded) = (0, false);
        if self.eat_word("decimals") {
            padded = self.eat_word("exactly");
            decimals = match self.peek() {
                Lexeme::Number(count, 0) if count <= MAX_DECIMALS.into() => count as u32,
                _ => return self.expected(&format!("a number of digits, up to {MAX_DECIMALS}")),
            };
            self.advance();
        }
        if decimals == 0 {
            self.refuse_thousands(first)?;
        }
        let span = self.span_from(start);
        let needed = lo.1.max(hi.1);
        if needed > decimals {
            return fault(&span, format!("these bounds need `decimals {needed}` or more"));
        }
        let [lo, hi] = [lo, hi].map(|(bound, scale)| rescale(bound, scale, decimals));
        self.check_order(&lo, &hi, start)?;
        Ok((Kind::Number { decimals, padded }, lo, hi))
    }

    fn check_order(&self, lo: &Expr, hi: &Expr, start: usize) -> Checked<()> {
        match (lo.as_number(), hi.as_number()) {
            (Some(lo), Some(hi)) if lo > hi => {
                fault(&self.span_from(start), "this range is empty; put the smaller end first")
            }
            _ => Ok(()),
        }
    }

    fn one_of(&mut self) -> Checked<Domain> {
        let (first, start) = (self.at, self.span().start);
        let mut values = Vec::new();
        while values.is_empty() || self.eat("|") {
            let sign = if self.eat("-") { -1 } else { 1 };
            values.push(match self.peek() {
                Lexeme::Number(value, 0) => Value::Number(sign * value),
                Lexeme::Quoted(raw) if sign == 1 => {
                    let word = unescape(raw);
                    if word.is_empty() || word.contains(|c: char| c.is_whitespace() || c < ' ') {
                        return fault(&self.span(), "a word is one token: not empty, no spaces");
                    }
                    Value::text(word.as_bytes())
                }
                _ => return self.expected("an integer or a quoted word"),
            });
            self.advance();
        }
        if self.peek() == Lexeme::Symbol("..") {
            return fault(&self.span_from(start), "a range needs a name, like `x: 1..10`");
        }
        self.refuse_thousands(first)?;
        // Among words, a number is one more word.
        let has_words = values.iter().any(|value| matches!(value, Value::Text(_)));
        let mut distinct = Vec::new();
        for value in values {
            let value = match value {
                Value::Number(number) if has_words => Value::text(number.to_string().as_bytes()),
                other => other,
            };
            if !distinct.contains(&value) {
                distinct.push(value);
            }
        }
        let last = Expr::number(distinct.len() as i128 - 1);
        Ok((Kind::OneOf(distinct), Expr::number(0), last))
    }

    fn text(&mut self, form: &str) -> Checked<Domain> {
        if form == "pattern" {
            let (raw, span) = self.quoted("a regular expression in quotes")?;
            let pattern = crate::language::regex::compile(&raw)
                .or_else(|why| fault(&span, format!("this pattern cannot be used: {why}")))?;
            let (lo, hi) = pattern.lengths();
            let alphabet = pattern.alphabet().into_iter().collect();
            let kind = Kind::Text { alphabet, form: Form::Pattern(pattern) };
            return Ok((kind, Expr::number(lo as i128), Expr::number(hi as i128)));
        }
        let (lo, hi) = self.lengths()?;
        Ok((Kind::Text { alphabet: self.letters(false)?.0, form: Form::Free }, lo, hi))
    }

    /// A length, or a range of them.
    pub fn lengths(&mut self) -> Checked<(Expr, Expr)> {
        let start = self.span().start;
        let lo = self.count()?;
        let hi = if self.eat("..") { self.count()? } else { lo.clone() };
        self.check_order(&lo, &hi, start)?;
        Ok((lo, hi))
    }

    /// A comma and an alphabet.
    pub fn letters(&mut self, with_space: bool) -> Checked<(Vec<u8>, Span)> {
        if !self.eat(",") {
            return self.expected("`,` and an alphabet, like `string(n, \"a-z\")`");
        }
        let (raw, span) = self.quoted("an alphabet in quotes, like \"a-z\"")?;
        let letters = alphabet(&raw).or_else(|why| fault(&span, why))?;
        if !with_space && letters.contains(&b' ') {
            return fault(
                &span,
                format!(
                    "a string is one token, with no spaces; for a whole line, write `line(1..100, \"{raw}\")`"
                ),
            );
        }
        Ok((letters, span))
    }

    /// Whether a field of an open block has this name.
    pub fn is_in_scope(&self, name: &str) -> bool {
        let is_open = |block| self.spec.ancestors(self.block).any(|open| open == block);
        (self.spec.fields.iter())
            .any(|field| self.spec.names[field.name].text == name && is_open(field.block))
    }

    fn quoted(&mut self, what: &str) -> Checked<(String, Span)> {
        match self.peek() {
            Lexeme::Quoted(raw) => Ok((raw.to_owned(), self.advance())),
            _ => self.expected(what),
        }
    }

    pub fn declare(
        &mut self,
        text: &str,
        span: Span,
        domain: Domain,
        role: Role,
    ) -> Checked<FieldId> {
        if self.spec.fields.len() == MAX_FIELDS {
            return fault(&span, format!("a spec may have at most {MAX_FIELDS} fields"));
        }
        let known = self.spec.names.iter().position(|name| name.text == text);
        let name = known.unwrap_or_else(|| {
            self.spec.names.push(Name { text: text.to_owned(), collected: false });
            self.spec.names.len() - 1
        });
        if text != UNNAMED && self.is_in_scope(text) {
            return fault(&span, format!("`{text}` already names a field here; pick another name"));
        }
        let (kind, lo, hi) = domain;
        let least = if matches!(kind, Kind::Text { .. }) { 0 } else { i128::MIN };
        self.spec.fields.push(Field {
            name,
            span,
            block: self.block,
            kind,
            lo,
            hi,
            within: Bounds::new(least, i128::MAX),
            wish: Wish::default(),
            array: None,
            form: None,
            column: None,
            membership: None,
            role,
            is_count: false,
            completes: Vec::new(),
        });
        Ok(self.spec.fields.len() - 1)
    }
}

/// `expr`, which counts units of 10^-`from`, in units of 10^-`to`.
pub fn rescale(expr: Expr, from: u32, to: u32) -> Expr {
    if from == to { expr } else { expr.with(Op::Mul, Expr::number(10_i128.pow(to - from))) }
}

/// The characters of a quoted text, each with whether a backslash stood before it.
fn characters(raw: &str) -> Vec<(char, bool)> {
    let mut chars = raw.chars();
    let next = || match chars.next()? {
        '\\' => Some((chars.next().unwrap_or('\\'), true)),
        plain => Some((plain, false)),
    };
    std::iter::from_fn(next).collect()
}

pub fn unescape(raw: &str) -> String {
    characters(raw).into_iter().map(|(c, _)| c).collect()
}

/// Spells out an alphabet such as `a-z_`.
pub fn alphabet(raw: &str) -> Result<Vec<u8>, String> {
    let chars = characters(raw);
    if chars.is_empty() || chars.iter().any(|(c, _)| !c.is_ascii_graphic() && *c != ' ') {
        return Err("an alphabet needs one or more visible ASCII characters".into());
    }
    let mut letters = Vec::new();
    let mut rest = &chars[..];
    while let Some(&(from, _)) = rest.first() {
        let (to, used) = match *rest {
            [_, ('-', false), (to, _), ..] => (to, 3),
            _ => (from, 1),
        };
        if from > to {
            return Err(format!("`{from}-{to}` runs backwards; for a plain `-`, put it last"));
        }
        for letter in from as u8..=to as u8 {
            if !letters.contains(&letter) {
                letters.push(letter);
            }
        }
        rest = &rest[used..];
    }
    Ok(letters)
}
