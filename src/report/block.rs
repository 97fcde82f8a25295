//! Labelled rows of programs' text, cut around the first difference.
//!
//! ```text
//!   input    3
//!            1 2 3
//!   expected 1 3 6
//!                ^
//!   got      1 3 5
//!                ^
//! ```

use std::fmt;

use anstyle::Style;
use refute_checker::{Builtin, Excerpt, ExcerptLine, Mismatch, Place};
use unicode_width::UnicodeWidthStr;

use super::{BAD, DIM, GOOD, STRONG, count, escape, paint};
use crate::judge::Evidence;

const LABEL_WIDTH: usize = "expected".len();
/// A log is cut in the middle: a sanitizer's cause comes first, a traceback's last.
const LOG_LINES_AT_EACH_END: usize = 8;
const LOG_WIDTH: usize = 200;
const AMPLE_LINES: usize = 50;
const AMPLE_WIDTH: usize = 400;

/// Rows that display as indented, escaped and styled lines, each ending in a newline.
#[derive(Default)]
pub struct Block(String);

impl Block {
    /// Adds the start of a text, such as the input.
    pub fn text(self, label: &str, text: &[u8]) -> Self {
        self.marked(label, text, None, Style::new())
    }

    /// Adds as much of a text as anyone would trace by hand, such as a minimised input.
    pub fn ample(self, label: &str, text: &[u8]) -> Self {
        if text.is_empty() {
            return self.text(label, text);
        }
        let lines = text.strip_suffix(b"\n").unwrap_or(text).split(|&byte| byte == b'\n');
        let below = left_out(lines.clone().count().saturating_sub(AMPLE_LINES));
        self.row(label, lines.take(AMPLE_LINES).map(|it| cut_line(it, AMPLE_WIDTH)).chain(below))
    }

    /// Adds the line of `text` that holds the byte at `offset`, with the token there marked.
    pub fn line_at(self, label: &str, text: &[u8], offset: usize) -> Self {
        let (before, after) = text.split_at(offset);
        let column = before.iter().rev().take_while(|&&byte| byte != b'\n').count();
        let rest = after.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
        let token = rest.iter().take_while(|byte| !byte.is_ascii_whitespace()).count();
        let place = Place { line: 1, token: 1, bytes: column as u64..(column + token) as u64 };
        self.marked(label, &text[offset - column..offset + rest.len()], Some(&place), BAD)
    }

    /// Adds the `expected` and `got` rows, with the difference marked if its place is known.
    pub fn outputs(self, answer: &[u8], output: &[u8], mismatch: Option<&Mismatch>) -> Self {
        self.marked("expected", answer, mismatch.map(|mismatch| &mismatch.answer), GOOD).marked(
            "got",
            output,
            mismatch.map(|mismatch| &mismatch.output),
            BAD,
        )
    }

    /// Adds both ends of a log, such as standard error. A blank one adds no row.
    pub fn log(self, label: &str, log: &[u8]) -> Self {
        let log = log.trim_ascii_end();
        if log.is_empty() {
            return self;
        }
        let mut lines: Vec<_> =
            log.split(|&byte| byte == b'\n').map(|line| cut_line(line, LOG_WIDTH)).collect();
        if lines.len() > 2 * LOG_LINES_AT_EACH_END + 1 {
            let middle = LOG_LINES_AT_EACH_END..lines.len() - LOG_LINES_AT_EACH_END;
            lines.splice(middle.clone(), left_out(middle.len()));
        }
        self.row(label, lines)
    }

    fn marked(self, label: &str, text: &[u8], place: Option<&Place>, style: Style) -> Self {
        if text.is_empty() {
            return self.row(label, [paint(DIM, "(nothing)")]);
        }
        let excerpt = Excerpt::new(text, place);
        let is_alone = excerpt.lines.len() == 1;
        let lines = excerpt.lines.iter().flat_map(|line| marked_line(line, is_alone, style));
        self.row(
            label,
            left_out(excerpt.above).into_iter().chain(lines).chain(left_out(excerpt.below)),
        )
    }

    fn row(mut self, mut label: &str, lines: impl IntoIterator<Item = String>) -> Self {
        for line in lines {
            let padded = format!("{label:LABEL_WIDTH$}");
            self.0 += &format!("  {} {line}\n", paint(STRONG, padded));
            label = "";
        }
        self
    }
}

impl fmt::Display for Block {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The sentence that names a checker which would accept the output. Outputs that differ only in
/// their order are more often wrong than right, as when a ranking is sorted by the wrong key.
pub fn checker_hint(checker: Builtin) -> String {
    let advice = match checker {
        Builtin::Unordered => "That may be the bug. Only if the statement allows any order,",
        _ => "If that is allowed,",
    };
    format!("The outputs differ only in {}. {advice} use --checker {checker}", checker.overlooks())
}

/// The likely cause of a wrong answer that is no output at all.
pub fn silence_hint(evidence: &Evidence) -> Option<String> {
    let hint = "The solution printed nothing. If it uses files, as with freopen, \
                remove that or give --input-file and --output-file";
    (evidence.mismatch.is_some() && evidence.output.is_empty()).then(|| hint.to_owned())
}

/// The line, and under it carets at the difference, unless that is all there is to see.
fn marked_line(line: &ExcerptLine, is_alone: bool, style: Style) -> Vec<String> {
    let [left, right] = [line.is_cut_left, line.is_cut_right].map(|cut| if cut { "…" } else { "" });
    let Some(mark) = line.mark.clone() else {
        return vec![format!("{left}{}{right}", escape(line.text))];
    };
    let before = format!("{left}{}", escape(&line.text[..mark.start]));
    let (marked, after) = (escape(&line.text[mark.clone()]), escape(&line.text[mark.end..]));
    let mut lines = vec![format!("{before}{}{after}{right}", paint(style, &marked))];
    if !is_alone || mark.len() < line.text.len() {
        let carets = paint(style, "^".repeat(marked.width().max(1)));
        lines.push(" ".repeat(before.width()) + &carets);
    }
    lines
}

fn cut_line(line: &[u8], width: usize) -> String {
    let line = line.trim_ascii_end();
    let shown = line[..line.len().min(width)].split(|&byte| byte == b'\t').map(escape);
    shown.collect::<Vec<_>>().join("    ") + if line.len() > width { "…" } else { "" }
}

fn left_out(lines: usize) -> Option<String> {
    (lines > 0).then(|| paint(DIM, format!("… {}", count(lines as u64, "more line"))))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plain(block: Block) -> String {
        anstream::adapter::strip_str(&block.0).to_string()
    }

    fn outputs(answer: &[u8], output: &[u8]) -> String {
        let mismatch = Builtin::Tokens.compare_bytes(output, answer);
        plain(Block::default().outputs(answer, output, mismatch.as_ref()))
    }

    #[test]
    fn a_lone_token_needs_no_caret() {
        assert_eq!(outputs(b"-1\n", b"0\n"), "  expected -1\n  got      0\n");
        assert_eq!(outputs(b"-1\n", b""), "  expected -1\n  got      (nothing)\n");
    }

    #[test]
    fn carets_line_up_under_escaped_text() {
        let expected = "  expected 1 2\n             ^\n  got      1\\t\\xff\n              ^^^^\n";
        assert_eq!(outputs(b"1 2\n", b"1\t\xff\n"), expected);
    }

    #[test]
    fn a_long_log_keeps_both_ends() {
        let log: String = (1..=100).map(|line| format!("{line}\n")).collect();
        let shown = plain(Block::default().log("stderr", log.as_bytes()));
        assert!(shown.starts_with("  stderr   1\n") && shown.ends_with(" 100\n"));
        assert!(shown.contains(" 8\n           … 84 more lines\n           93\n"));
    }
}
