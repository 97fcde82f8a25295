//! Reads an input's text against a spec.

use std::fmt;

use super::error::{Checked, Fault, Place, Span, fault};
use super::forms::ValueForm;
use super::forms::until::Marker;
use super::scope::Scope;
use super::spec::{Bounds, FieldId, Kind, List, Spec};
use super::token::{Value, quote};
use super::walk::{Cell, Extent, Source, Walk, label};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strictness {
    /// Forgives CRLF, a byte order mark, stray spaces and blank lines, and says so.
    Lenient,
    /// Wants exactly the bytes that would be generated.
    Strict,
}

/// What reading a valid input found.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    /// The first place of each kind of untidiness that was forgiven.
    pub warnings: Vec<(Place, &'static str)>,
    pub extent: Extent,
}

/// Where and how an input breaks its spec.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputError {
    pub message: String,
    pub place: Place,
    /// The byte of the input at `place`.
    pub offset: usize,
    /// The line of the spec that states the rule, unless it is one of layout.
    pub spec_line: Option<usize>,
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.place, self.message)?;
        self.spec_line.map_or(Ok(()), |line| write!(f, " (spec line {line})"))
    }
}

impl std::error::Error for InputError {}

impl Spec {
    pub fn validate(&self, text: &[u8], strictness: Strictness) -> Result<Reading, InputError> {
        self.read_cells(text, strictness, &mut None)
    }

    /// Validates, and keeps what was read.
    pub(crate) fn cells_of(
        &self,
        text: &[u8],
        strictness: Strictness,
    ) -> Result<(Vec<Cell>, Reading), InputError> {
        let mut cells = Some(Vec::new());
        let reading = self.read_cells(text, strictness, &mut cells)?;
        Ok((cells.unwrap_or_default(), reading))
    }

    /// Validates, and fills `cells` if that is `Some`.
    fn read_cells(
        &self,
        text: &[u8],
        strictness: Strictness,
        cells: &mut Option<Vec<Cell>>,
    ) -> Result<Reading, InputError> {
        // Lines that end in a lone CR are mended byte for byte, so places stay as they were.
        let lone_cr = text.iter().position(|&byte| matches!(byte, b'\r' | b'\n'));
        let lone_cr = lone_cr.filter(|&at| text[at] == b'\r' && !text[at..].contains(&b'\n'));
        let mend = |byte: &u8| if *byte == b'\r' { b'\n' } else { *byte };
        let mended: Option<Vec<u8>> = lone_cr.map(|_| text.iter().map(mend).collect());
        let text = mended.as_deref().unwrap_or(text);
        let reader = Reader { text, strictness, cursor: Cursor::default(), untidy: Vec::new() };
        let mut walk = Walk::new(self, reader);
        walk.cells = cells.take();
        let outcome = walk.source.start(lone_cr).and_then(|()| walk.run());
        if let Err(fault) = outcome.and_then(|()| walk.source.finish()) {
            let Fault { message, span, offset } = *fault;
            let spec_line =
                (span != LAYOUT).then(|| Place::of(self.source.as_bytes(), span.start).line);
            return Err(InputError { message, place: Place::of(text, offset), offset, spec_line });
        }
        *cells = walk.cells;
        let warnings = walk.source.untidy.iter().map(|&(at, what)| (Place::of(text, at), what));
        Ok(Reading { warnings: warnings.collect(), extent: walk.extent })
    }
}

/// The span of a rule that no line of the spec states.
const LAYOUT: Span = 0..0;

/// The most empty lines that may be missing, lest a huge count of them keep the reader busy.
const MAX_MISSING_LINES: usize = 1_000_000;

struct Reader<'t> {
    text: &'t [u8],
    strictness: Strictness,
    cursor: Cursor,
    untidy: Vec<(usize, &'static str)>,
}

#[derive(Clone, Copy, Default)]
struct Cursor {
    at: usize,
    /// Where the last token began, or where one was missed.
    token: usize,
    /// Whether the current line has had a token.
    in_line: bool,
    missing_lines: usize,
}

impl Reader<'_> {
    fn start(&mut self, lone_cr: Option<usize>) -> Checked<()> {
        if self.text.starts_with(b"\xff\xfe") || self.text.starts_with(b"\xfe\xff") {
            return fault(&LAYOUT, "this file is UTF-16; save it as UTF-8");
        }
        if self.text.starts_with(b"\xef\xbb\xbf") {
            self.forgive(0, "a byte order mark")?;
            self.cursor.at = 3;
        }
        lone_cr.map_or(Ok(()), |at| self.forgive(at, "a line that ends in a lone CR"))
    }

    fn finish(&mut self) -> Checked<()> {
        self.skip_blank_lines()?;
        if self.cursor.at == self.text.len() {
            return Ok(());
        }
        let offset = self.cursor.at;
        let message = format!("the input should end here, but goes on with {}", quote(self.word()));
        Err(Box::new(Fault { message, span: LAYOUT, offset }))
    }

    #[cold]
    fn forgive(&mut self, offset: usize, what: &'static str) -> Checked<()> {
        if self.strictness == Strictness::Strict {
            self.cursor.token = offset;
            let message = format!("{what} is not allowed in a strict reading");
            return Err(Box::new(Fault { message, span: LAYOUT, offset }));
        }
        if self.untidy.iter().all(|(_, known)| *known != what) {
            self.untidy.push((offset, what));
        }
        Ok(())
    }

    fn peek(&self) -> Option<u8> {
        self.text.get(self.cursor.at).copied()
    }

    /// Passes the spaces at the cursor, of which `due` belong there if a token follows.
    #[inline]
    fn skip_spaces(&mut self, due: usize) -> Checked<()> {
        let start = self.cursor.at;
        while matches!(self.peek(), Some(b' ' | b'\t' | b'\r')) {
            self.cursor.at += 1;
        }
        let line_ends = matches!(self.peek(), None | Some(b'\n'));
        match &self.text[start..self.cursor.at] {
            [] => Ok(()),
            [b' '] if due == 1 && !line_ends => Ok(()),
            [b'\r'] if line_ends => self.forgive(start, "a Windows line ending (CRLF)"),
            _ => self.forgive(start, "a stray space or tab"),
        }
    }

    fn skip_blank_lines(&mut self) -> Checked<()> {
        self.skip_spaces(0)?;
        while self.peek() == Some(b'\n') {
            self.forgive(self.cursor.at, "a blank line")?;
            self.cursor.at += 1;
            self.skip_spaces(0)?;
        }
        Ok(())
    }

    #[inline]
    fn word(&mut self) -> &[u8] {
        let rest = &self.text[self.cursor.at..];
        let len = rest.iter().position(|byte| matches!(byte, b' ' | b'\n' | b'\t' | b'\r'));
        let word = &rest[..len.unwrap_or(rest.len())];
        self.cursor.token = self.cursor.at;
        self.cursor.at += word.len();
        word
    }

    /// The rest of the line, without the spaces at its end.
    fn rest_of_line(&mut self) -> &[u8] {
        let line = self.text[self.cursor.at..].split(|&byte| byte == b'\n').next().unwrap_or(&[]);
        let len = line.iter().rposition(|byte| !matches!(byte, b' ' | b'\t' | b'\r'));
        let line = &line[..len.map_or(0, |last| last + 1)];
        self.cursor.token = self.cursor.at;
        self.cursor.at += line.len();
        line
    }
}

impl Source for Reader<'_> {
    type Mark = (Cursor, usize);

    #[inline]
    fn value(&mut self, scope: &Scope, id: FieldId, bounds: Bounds) -> Checked<Value> {
        let field = &scope.spec.fields[id];
        let may_be_empty = bounds.lo == 0 && matches!(field.kind, Kind::Text { .. });
        if self.cursor.in_line || may_be_empty {
            self.skip_spaces(self.cursor.in_line.into())?;
        } else {
            self.skip_blank_lines()?;
        }
        let ended = if self.peek().is_none() { "input" } else { "line" };
        let word =
            if field.form == Some(ValueForm::Line) { self.rest_of_line() } else { self.word() };
        if word.is_empty() && !may_be_empty {
            return fault(&field.span, format!("the {ended} ends before {}", label(scope, id)));
        }
        let Some(value) = field.kind.parse(word) else {
            let (name, found, wanted) = (label(scope, id), quote(word), field.kind.describe());
            return fault(&field.span, format!("{name} is {found}, but must be {wanted}"));
        };
        self.cursor.in_line |= self.cursor.at > self.cursor.token;
        Ok(value)
    }

    fn end_line(&mut self, span: &Span) -> Checked<()> {
        self.skip_spaces(0)?;
        match (self.peek(), std::mem::take(&mut self.cursor.in_line)) {
            (Some(b'\n'), _) => self.cursor.at += 1,
            (None, true) => self.forgive(self.cursor.at, "a last line without its newline")?,
            (Some(_), true) => {
                let extra = quote(self.word());
                return fault(span, format!("the line should end here, but goes on with {extra}"));
            }
            (_, false) if self.cursor.missing_lines == MAX_MISSING_LINES => {
                return fault(span, "an empty line is missing here");
            }
            (_, false) => {
                self.cursor.missing_lines += 1;
                self.forgive(self.cursor.at, "a missing empty line")?;
            }
        }
        Ok(())
    }

    fn open(&mut self, scope: &mut Scope, list: List, lengths: Bounds) -> Checked<Option<usize>> {
        Ok(lengths.fixed_len().filter(|_| scope.spec.marker_of(list).is_none()))
    }

    fn at_end_of(&mut self, list: List, marker: Option<&Marker>) -> bool {
        let rest = &self.text[self.cursor.at..];
        let is_line_over = || {
            matches!(
                rest.iter().find(|byte| !matches!(byte, b' ' | b'\t' | b'\r')),
                None | Some(b'\n')
            )
        };
        // Where the marker is missing, the list ends all the same, and passing the marker reports it.
        match (list, marker) {
            (List::Array(_), _) if is_line_over() => true,
            (List::Array(_), None) => false,
            (List::Block(_), None) => self.at_end(),
            (_, Some(marker)) => {
                let rest = if marker.follows_blanks { rest } else { rest.trim_ascii_start() };
                let end = rest.iter().position(|byte| {
                    *byte == b'\n' || !marker.is_line && byte.is_ascii_whitespace()
                });
                let words = rest[..end.unwrap_or(rest.len())].split(u8::is_ascii_whitespace);
                rest.is_empty()
                    || words
                        .filter(|word| !word.is_empty())
                        .eq(marker.text.split(' ').map(str::as_bytes))
            }
        }
    }

    fn pass_marker(&mut self, marker: &Marker, span: &Span) -> Checked<()> {
        if marker.is_line {
            self.skip_blank_lines()?;
        }
        for word in marker.text.split(' ') {
            self.skip_spaces(self.cursor.in_line.into())?;
            if self.word() != word.as_bytes() {
                return fault(span, format!("this list lacks the `{}` that ends it", marker.text));
            }
            self.cursor.in_line = true;
        }
        if marker.is_line { self.end_line(span) } else { Ok(()) }
    }

    fn at_end(&mut self) -> bool {
        let rest = &self.text[self.cursor.at..];
        match self.strictness {
            Strictness::Strict => rest.is_empty(),
            Strictness::Lenient => rest.iter().all(u8::is_ascii_whitespace),
        }
    }

    fn branch(&mut self, count: usize, failed: usize) -> Option<usize> {
        (failed < count).then_some(failed)
    }

    fn mark(&self) -> Self::Mark {
        (self.cursor, self.untidy.len())
    }

    fn rewind(&mut self, (cursor, untidy): Self::Mark) {
        self.cursor = cursor;
        self.untidy.truncate(untidy);
    }

    fn offset(&self) -> usize {
        self.cursor.token
    }
}
