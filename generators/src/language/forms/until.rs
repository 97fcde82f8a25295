//! Lists with no count before them: `repeat 1..100 { … } until 0`, `a[1..100]: 1..9`, and the same
//! array `until 0`. A marker is part of the layout, like a newline, so it has no field and no cell.

use crate::language::error::{Checked, fault};
use crate::language::lex::Lexeme;
use crate::language::parse::Parser;
use crate::language::parse_field::unescape;
use crate::language::spec::{BlockId, FieldId, Kind, List, Spec, Statement};

pub const SPELLING: &str = "write a list that ends in a marker as `repeat 1..100 { … } until 0`, \
                            or within a line as `a[1..100]: 1..9 until 0`";

/// The tokens that end a list, with a space between each two.
#[derive(Clone, Debug)]
pub struct Marker {
    pub text: String,
    /// Whether it is a whole line, as a block's marker is.
    pub is_line: bool,
    /// Whether a run of the block can start with an empty line, which then is no stray one.
    pub follows_blanks: bool,
}

impl Marker {
    /// Whether a reader would take the item that is `written` for the end of the list.
    pub fn is_mimicked_by(&self, written: &[u8]) -> bool {
        let line = written.split(|&byte| byte == b'\n').next().unwrap_or(written);
        written.is_empty() || line.strip_prefix(b" ").unwrap_or(line) == self.text.as_bytes()
    }

    pub fn write(&self, out: &mut Vec<u8>) {
        out.extend(out.last().is_some_and(|&last| last != b'\n').then_some(b' '));
        out.extend_from_slice(self.text.as_bytes());
        out.extend(self.is_line.then_some(b'\n'));
    }
}

impl Spec {
    pub(crate) fn marker_of(&self, list: List) -> Option<&Marker> {
        match list {
            List::Array(id) => self.fields[id].array.as_ref()?.marker.as_ref(),
            List::Block(id) => self.blocks[id].marker.as_ref(),
        }
    }
}

impl Parser<'_> {
    pub fn array_marker(&mut self, id: FieldId) -> Checked<()> {
        let span = self.advance();
        let text = self.marker_token()?;
        if self.spec.fields[id].array.is_none() || text.contains(' ') {
            return fault(&span, SPELLING);
        }
        self.exclude(id, &text);
        if let Some(array) = &mut self.spec.fields[id].array {
            array.marker = Some(Marker { text, is_line: false, follows_blanks: false });
        }
        Ok(())
    }

    /// Parses the `until` after a block's closing brace, if there is one.
    pub fn block_marker(&mut self, id: BlockId) -> Checked<()> {
        let after_block = self.at;
        self.skip_newlines();
        if matches!(self.peek_at(1), Lexeme::Symbol(":" | "[")) || !self.eat_word("until") {
            self.at = after_block;
            return Ok(());
        }
        let mut text = self.marker_token()?;
        while self.eat(",")
            || matches!(self.peek(), Lexeme::Number(..) | Lexeme::Quoted(_) | Lexeme::Symbol("-"))
        {
            text = format!("{text} {}", self.marker_token()?);
        }
        let block = &self.spec.blocks[id];
        if block.reads_nothing() {
            return fault(&block.span, "a block that reads nothing cannot end in a marker");
        }
        let first_line = match block.statements.first() {
            Some(Statement::Line(fields)) => Some(fields.clone()),
            _ => None,
        };
        let may_be_empty = |id: FieldId| {
            let field = &self.spec.fields[id];
            let least = match (&field.array, &field.kind) {
                (Some(array), _) => array.len.as_number(),
                (None, Kind::Text { .. }) => field.lo.as_number(),
                (None, _) => Some(1),
            };
            least < Some(1)
        };
        let follows_blanks = first_line.clone().unwrap_or(block.fields.clone()).all(may_be_empty)
            || first_line.is_none();
        if let Some(line) = first_line.filter(|line| line.len() == 1) {
            let alone = self.spec.fields[line.start].array.is_none().then_some(line.start);
            alone.into_iter().for_each(|id| self.exclude(id, &text));
        }
        self.spec.blocks[id].marker = Some(Marker { text, is_line: true, follows_blanks });
        Ok(())
    }

    fn marker_token(&mut self) -> Checked<String> {
        let sign = if self.eat("-") { -1 } else { 1 };
        let text = match self.peek() {
            Lexeme::Number(value, 0) => (sign * value).to_string(),
            Lexeme::Quoted(raw) if sign == 1 => unescape(raw),
            _ => return self.expected("the marker's tokens, like `until 0, 0` or `until \"END\"`"),
        };
        if text.split(' ').any(|word| word.is_empty() || word.contains(char::is_control)) {
            return fault(
                &self.span(),
                "a marker is one or more words, with single spaces between",
            );
        }
        self.advance();
        Ok(text)
    }

    /// A field cannot take the value that would be read as the marker. If that is an end of its
    /// range, this cuts it off, so that `min` and `max` mean values that can stand.
    fn exclude(&mut self, id: FieldId, marker: &str) {
        let field = &mut self.spec.fields[id];
        if let (Kind::Number { decimals: 0, .. }, Ok(value)) = (&field.kind, marker.parse::<i128>())
        {
            if field.lo.as_number() == Some(value) {
                field.within.lo = field.within.lo.max(value.saturating_add(1));
            } else if field.hi.as_number() == Some(value) {
                field.within.hi = field.within.hi.min(value.saturating_sub(1));
            }
        }
    }
}
