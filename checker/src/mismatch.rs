//! A difference, where it is, and the words for it.

use std::io::BufRead;
use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::excerpt::char_start;
use crate::scanner::{Scanner, common_prefix};
use crate::{Builtin, number};

/// A longer token, such as a row of a grid, is not shown or marked as a whole.
const SHORT_TOKEN: usize = 32;

/// The first difference between an output and the answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mismatch {
    /// One line. It quotes the output, so it may hold control characters.
    pub message: String,
    pub output: Place,
    pub answer: Place,
}

/// A place in a text. Lines and tokens count from 1, tokens from the start of the text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub line: u64,
    pub token: u64,
    /// The token, or the differing part of a long one. Empty at whitespace and at the end.
    pub bytes: Range<u64>,
}

impl Mismatch {
    pub(crate) fn new(output: Place, answer: Place, what: String) -> Self {
        let message = format!("line {}, token {}: {what}", output.line, output.token);
        Self { message, output, answer }
    }

    /// The mismatch between two whole tokens. An empty one stands for the end of its text.
    pub fn between(output: Place, got: &[u8], answer: Place, expected: &[u8]) -> Self {
        let what = match (got, expected) {
            ([], _) => format!("expected {}, but the output ends", quoted(expected)),
            (_, []) => format!("expected the output to end, got {}", quoted(got)),
            _ => format!("expected {}, got {}", quoted(expected), quoted(got)),
        };
        Self::new(output, answer, what)
    }

    /// The mismatch between the pieces that the two sides stand at.
    #[cold]
    pub(crate) fn of_tokens(
        rule: Builtin,
        output: &Scanner<impl BufRead>,
        answer: &Scanner<impl BufRead>,
        at_token_start: bool,
    ) -> Self {
        let (got, expected) = (output.piece(), answer.piece());
        let (mut output, mut answer) = match at_token_start {
            true => (output.token_or_end(), answer.token_or_end()),
            false => (output.place(), answer.place()),
        };
        if at_token_start && (got.is_empty() || expected.is_empty()) {
            return Self::between(output, got, answer, expected);
        }
        let what = if at_token_start && got.len().max(expected.len()) <= SHORT_TOKEN {
            let remark = match rule {
                Builtin::Float(_) => number::remark(got, expected),
                _ => String::new(),
            };
            format!("expected {}, got {}{remark}", quoted(expected), quoted(got))
        } else {
            let (start, got_length, expected_length) = match rule.ignores_case() {
                true => first_change(&got.to_ascii_lowercase(), &expected.to_ascii_lowercase()),
                false => first_change(got, expected),
            };
            output.narrow(start, got_length);
            answer.narrow(start, expected_length);
            let from = char_start(got, start.saturating_sub(SHORT_TOKEN / 2));
            let cut = from > 0 || !at_token_start;
            let (got, expected) =
                (quoted_part(cut, &got[from..]), quoted_part(cut, &expected[from..]));
            format!("expected {expected}, got {got}")
        };
        Self::new(output, answer, what)
    }
}

impl Place {
    fn narrow(&mut self, skip: usize, length: usize) {
        let start = self.bytes.start + skip as u64;
        self.bytes = start..start + length as u64;
    }
}

/// Where two tokens part, and for how many bytes of each before they agree again.
fn first_change(got: &[u8], expected: &[u8]) -> (usize, usize, usize) {
    let start = common_prefix(got, expected);
    let [got, expected] = [got, expected].map(|t| &t[start..t.len().min(start + SHORT_TOKEN)]);
    let diff = capture_diff_slices(Algorithm::Myers, got, expected);
    let change = diff.iter().find(|op| op.tag() != DiffTag::Equal);
    change.map_or((start, 0, 0), |op| (start, op.old_range().len(), op.new_range().len()))
}

/// The start of a token in backticks, with bytes that are not UTF-8 spelled out.
pub(crate) fn quoted(token: &[u8]) -> String {
    quoted_part(false, token)
}

fn quoted_part(is_cut_before: bool, token: &[u8]) -> String {
    let end = char_start(token, SHORT_TOKEN);
    let mut text = String::from(if is_cut_before { "`…" } else { "`" });
    for chunk in token[..end].utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    text + if end < token.len() { "…`" } else { "`" }
}
