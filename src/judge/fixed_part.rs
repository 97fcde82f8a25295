//! Where several answers are right and there is no checker, compares what they all have in common:
//! each case's outcome, such as YES, NO or -1, and the optimal value that comes before its witness.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use refute_checker::{Builtin, Mismatch, Place};
use refute_generators::SeveralAnswers;

use crate::problem::Sample;

/// With fewer cases than this, a sample may fit a layout by chance.
const TELLING_CASES: usize = 3;

pub struct FixedPart {
    pub stated: SeveralAnswers,
    pub builtin: Builtin,
    /// How an output divides into cases, if the samples show that. If not, the first is compared.
    layout: Option<CaseLayout>,
    /// Cleared if the samples or the reference show that the statement was misread.
    has_optimum: AtomicBool,
    /// Set if the statement is plain, or the reference answers a sample in its own way.
    is_certain: AtomicBool,
    /// Set once an output has differed from the answer in another part only.
    has_overlooked: AtomicBool,
    /// Set once cases could not be told apart, so that only the first was compared.
    has_skipped_cases: AtomicBool,
    has_differed: AtomicBool,
}

/// How many lines one case's answer takes. A line with an outcome is not counted.
#[derive(Clone, Copy)]
enum CaseLayout {
    /// All up to the next outcome or label.
    Headed,
    Lines(usize),
    /// A number, and then so many lines.
    Counted,
}

/// The tokens of a line that is not blank.
type Line = Vec<Range<usize>>;

/// An output, by lines.
struct Text<'a> {
    bytes: &'a [u8],
    lines: Vec<Line>,
}

/// The start of one case's answer.
#[derive(Default)]
struct Head {
    outcome: Option<Range<usize>>,
    /// The token after any outcome.
    first: Option<Range<usize>>,
}

impl FixedPart {
    pub fn new(stated: SeveralAnswers, builtin: Builtin, samples: &[Sample]) -> Self {
        let mut part = Self {
            has_optimum: stated.has_optimum.into(),
            is_certain: stated.is_certain.into(),
            stated,
            builtin,
            layout: None,
            has_overlooked: false.into(),
            has_skipped_cases: false.into(),
            has_differed: false.into(),
        };
        let answers = Vec::from_iter(samples.iter().filter_map(|sample| {
            Some((part.count_cases(&sample.input), Text::new(sample.answer.as_ref()?)))
        }));
        let is_telling = answers.iter().any(|&(cases, _)| cases >= TELLING_CASES);
        let layouts = [CaseLayout::Lines(1), CaseLayout::Counted]
            .into_iter()
            .chain((2..=4).map(CaseLayout::Lines))
            .filter(|_| is_telling);
        part.layout = [CaseLayout::Headed].into_iter().chain(layouts).find(|&layout| {
            answers.iter().all(|(cases, text)| part.split(text, *cases, layout).is_some())
        });
        // An optimum ends its line. A longer line is a witness.
        let stands_alone = |text: &Text| {
            let first = part.head(text, &text.lines).first;
            first.is_none_or(|first| text.lines.iter().any(|line| line.last() == Some(&first)))
        };
        if !answers.iter().all(|(_, text)| stands_alone(text)) {
            part.has_optimum.store(false, Relaxed);
        }
        part
    }

    /// A difference outside the fixed part counts only if the statement may not allow one after all.
    pub fn compare(&self, input: &[u8], output: &[u8], answer: &[u8]) -> Option<Mismatch> {
        let anywhere = self.builtin.compare_bytes(output, answer)?;
        let fixed = self.difference(input, output, answer);
        if fixed.is_none() && self.is_certain.load(Relaxed) {
            self.has_overlooked.store(true, Relaxed);
            return None;
        }
        self.has_differed.fetch_or(fixed.is_some(), Relaxed);
        fixed.or(Some(anywhere))
    }

    /// Whether the differences so far may all have been another right answer.
    pub fn may_be_right(&self) -> bool {
        !self.has_differed.load(Relaxed)
    }

    /// The first difference in the fixed part.
    pub fn difference(&self, input: &[u8], output: &[u8], answer: &[u8]) -> Option<Mismatch> {
        let (output, answer) = (Text::new(output), Text::new(answer));
        let cases = self.count_cases(input);
        let split = |text| self.split(text, cases, self.layout?);
        let pairs = match (split(&output), split(&answer)) {
            (Some(got), Some(expected)) => Vec::from_iter(got.into_iter().zip(expected)),
            (None, Some(expected)) if let Some(lack) = self.lack(&output, &answer, &expected) => {
                return Some(lack);
            }
            _ => {
                self.has_skipped_cases.store(true, Relaxed);
                vec![(&output.lines[..], &answer.lines[..])]
            }
        };
        pairs.into_iter().find_map(|(got, expected)| {
            let (got, expected) = (self.head(&output, got), self.head(&answer, expected));
            let outcome = |text: &Text, head: &Head| text.word(&head.outcome).to_ascii_lowercase();
            if outcome(&output, &got) != outcome(&answer, &expected) {
                let start = |head: Head| head.outcome.or(head.first);
                return Some(mismatch(&output, start(got), &answer, start(expected)));
            }
            let is_refusal =
                [&b"no"[..], b"impossible", b"-1"].contains(&&outcome(&answer, &expected)[..]);
            let differs = self.has_optimum.load(Relaxed)
                && !is_refusal
                && !self.is_same_value(output.word(&got.first), answer.word(&expected.first));
            differs.then(|| mismatch(&output, got.first, &answer, expected.first))
        })
    }

    /// The first of the answer's outcomes that the output lacks. However that is laid out, and whatever
    /// its witnesses are, it has to hold them all in order.
    fn lack(&self, output: &Text, answer: &Text, cases: &[&[Line]]) -> Option<Mismatch> {
        let mut tokens = output.lines.iter().flatten().map(|token| &output.bytes[token.clone()]);
        let mut outcomes =
            cases.iter().map(|case| self.head(answer, case).outcome).filter(Option::is_some);
        let missing = outcomes.find(|outcome| {
            !tokens.any(|token| token.eq_ignore_ascii_case(answer.word(outcome)))
        })?;
        let message = format!("the output lacks a `{}`", answer.word(&missing).escape_ascii());
        Some(Mismatch { message, ..mismatch(output, None, answer, missing) })
    }

    pub fn has_optimum(&self) -> bool {
        self.has_optimum.load(Relaxed)
    }

    /// Takes in a reference's output on a sample, and says whether that may be right. A value in
    /// which it differs from the sample's answer is not fixed, whatever the statement seemed to say.
    pub fn learn(&self, input: &[u8], output: &[u8], answer: &[u8]) -> bool {
        let is_alike = || self.difference(input, output, answer).is_none();
        if is_alike() {
            self.is_certain.fetch_or(self.builtin.compare_bytes(output, answer).is_some(), Relaxed);
        } else if self.is_certain.load(Relaxed) {
            self.has_optimum.store(false, Relaxed);
        }
        is_alike()
    }

    /// Says what was compared, if some output has differed from its answer elsewhere.
    pub fn unchecked(&self) -> Option<String> {
        if !self.has_overlooked.load(Relaxed) {
            return None;
        }
        let mut parts = Vec::new();
        if !self.stated.outcomes.is_empty() {
            parts.push(format!("the {}", self.stated.outcomes.join(" or ")));
        }
        if self.has_optimum.load(Relaxed) {
            parts.push("the optimal value".into());
        }
        let extent = if self.has_skipped_cases.load(Relaxed) {
            ", in some inputs only for the first case"
        } else {
            ""
        };
        Some(if parts.is_empty() {
            "Several answers are right, so the output was not checked.".into()
        } else {
            let parts = parts.join(" and ");
            format!("Several answers are right, so nothing was checked but {parts}{extent}.")
        })
    }

    /// The count of cases is the last number of the input's first line.
    fn count_cases(&self, input: &[u8]) -> usize {
        let line = input.trim_ascii_start().split(|&byte| byte == b'\n').next();
        let last = line.and_then(|line| line.trim_ascii().rsplit(u8::is_ascii_whitespace).next());
        if self.stated.has_cases { last.and_then(number).unwrap_or(0) } else { 1 }
    }

    /// The lines of each case, if the layout gives just so many `cases`.
    fn split<'t>(
        &self,
        text: &'t Text,
        cases: usize,
        layout: CaseLayout,
    ) -> Option<Vec<&'t [Line]>> {
        if cases == 1 {
            return Some(vec![&text.lines]);
        }
        let is_outcome = |line: &Line| self.is_outcome(text, line);
        let is_heading = |line: &Line| is_outcome(line) || text.unlabelled(line).len() < line.len();
        let (mut parts, mut rest) = (Vec::new(), &text.lines[..]);
        while let Some(line) = rest.first() {
            let length = match layout {
                CaseLayout::Headed if !is_heading(line) => return None,
                CaseLayout::Headed => {
                    1 + rest[1..].iter().take_while(|line| !is_heading(line)).count()
                }
                _ if is_outcome(line) => 1,
                CaseLayout::Lines(count) => count,
                CaseLayout::Counted => number(&text.bytes[line[0].clone()])?.checked_add(1)?,
            };
            let (part, after) = rest.split_at_checked(length)?;
            parts.push(part);
            rest = after;
        }
        (parts.len() == cases).then_some(parts)
    }

    fn head(&self, text: &Text, lines: &[Line]) -> Head {
        let mut lines =
            lines.iter().map(|line| text.unlabelled(line)).filter(|line| !line.is_empty());
        let Some(line) = lines.next() else { return Head::default() };
        let mut tokens = line.iter().chain(lines.flatten()).cloned();
        let outcome = if self.is_outcome(text, line) { tokens.next() } else { None };
        Head { outcome, first: tokens.next() }
    }

    /// A witness may start with a number such as -1 too, but it does not consist of that.
    fn is_outcome(&self, text: &Text, line: &[Range<usize>]) -> bool {
        let word = |token: &Range<usize>| &text.bytes[token.clone()];
        let first = word(&line[0]);
        self.stated.outcomes.iter().any(|outcome| outcome.as_bytes().eq_ignore_ascii_case(first))
            && (first[0].is_ascii_alphabetic() || line.iter().all(|token| word(token) == first))
    }

    /// What is no number cannot be the optimum. Fractions are printed to any number of digits.
    fn is_same_value(&self, got: &[u8], expected: &[u8]) -> bool {
        let parse = |token| str::from_utf8(token).ok()?.parse::<f64>().ok();
        let Some(value) = parse(expected) else { return true };
        let decimals = |token: &[u8]| token.iter().rev().position(|&byte| byte == b'.');
        match (self.builtin, decimals(got).into_iter().chain(decimals(expected)).min()) {
            (Builtin::Float(_), _) | (_, None) => {
                self.builtin.compare_bytes(got, expected).is_none()
            }
            (_, Some(digits)) => {
                let error = 0.1f64.powi(digits as i32).max(value.abs() * 1e-5);
                parse(got).is_some_and(|got| (got - value).abs() <= error)
            }
        }
    }
}

impl<'a> Text<'a> {
    fn new(bytes: &'a [u8]) -> Self {
        let (mut lines, mut start) = (vec![Line::new()], 0);
        for piece in bytes.split_inclusive(u8::is_ascii_whitespace) {
            let (length, line) = (piece.trim_ascii_end().len(), lines.len() - 1);
            lines[line].extend((length > 0).then_some(start..start + length));
            if piece.ends_with(b"\n") && !lines[line].is_empty() {
                lines.push(Line::new());
            }
            start += piece.len();
        }
        lines.pop_if(|line| line.is_empty());
        Self { bytes, lines }
    }

    fn word(&self, token: &Option<Range<usize>>) -> &'a [u8] {
        token.clone().map_or(b"", |token| &self.bytes[token])
    }

    /// A line without the `Case #1:` that it may start with.
    fn unlabelled<'l>(&self, line: &'l [Range<usize>]) -> &'l [Range<usize>] {
        match line {
            [label, _, rest @ ..] if self.bytes[label.clone()] == *b"Case" => rest,
            _ => line,
        }
    }

    fn place(&self, token: Option<Range<usize>>) -> Place {
        let Range { start, end } = token.unwrap_or(self.bytes.len()..self.bytes.len());
        let line = 1 + self.bytes[..start].iter().filter(|&&byte| byte == b'\n').count();
        let token = 1 + self.lines.iter().flatten().take_while(|token| token.start < start).count();
        Place { line: line as u64, token: token as u64, bytes: start as u64..end as u64 }
    }
}

fn number(token: &[u8]) -> Option<usize> {
    str::from_utf8(token).ok()?.parse().ok()
}

fn mismatch(
    output: &Text,
    got: Option<Range<usize>>,
    answer: &Text,
    expected: Option<Range<usize>>,
) -> Mismatch {
    let (got_word, expected_word) = (output.word(&got), answer.word(&expected));
    Mismatch::between(output.place(got), got_word, answer.place(expected), expected_word)
}

#[cfg(test)]
mod tests {
    use refute_generators::Statement;

    use super::*;

    fn part(output: &str, input: &str, answer: &str) -> FixedPart {
        let text = format!(
            "Input\nAn integer.\nOutput\n{output} If there are several answers, print any."
        );
        let stated = Statement::read(&text).judging.several_answers.unwrap();
        let sample = Sample {
            name: String::new(),
            input: input.into(),
            answer: Some(answer.into()),
            is_pasted: false,
        };
        FixedPart::new(stated, Builtin::Tokens, &[sample])
    }

    fn message(part: &FixedPart, input: &str, output: &str, answer: &str) -> Option<String> {
        Some(part.compare(input.as_bytes(), output.as_bytes(), answer.as_bytes())?.message)
    }

    #[test]
    fn each_cases_outcome_is_compared_and_its_witness_is_not() {
        let text = "For each test case print \"YES\" and a string, or \"NO\".";
        let part = part(text, "2\n", "YES\nab\nNO\n");
        assert_eq!(part.unchecked(), None);
        assert_eq!(message(&part, "2\n", "Yes\nba\nNO\n", "YES\nab\nNO\n"), None);
        assert_eq!(
            message(&part, "2\n", "YES\nba\nNO\n", "YES\nab\nYES\nb\n").unwrap(),
            "line 3, token 3: expected `YES`, got `NO`"
        );
        // A witness that reads like an outcome must not shift the cases.
        assert_eq!(message(&part, "2\n", "YES\nno\nYES\na\n", "YES\non\nYES\nb\n"), None);
        assert!(
            part.unchecked()
                .unwrap()
                .ends_with("but the YES or NO, in some inputs only for the first case.")
        );
        assert_eq!(
            message(&part, "2\n", "YES\nba\n", "YES\nab\nNO\n").unwrap(),
            "the output lacks a `NO`"
        );
    }

    #[test]
    fn an_optimum_is_found_in_each_case_by_the_layout_of_the_samples() {
        let text = "For each test case print the minimum number of moves k, and then k lines. \
                    If it is impossible, print -1.";
        let part = part(text, "3\n", "2\n1 2\n3 4\n-1\n0\n");
        assert_eq!(message(&part, "2\n", "1\n5 6\n-1\n", "1\n1 2\n-1\n"), None);
        assert_eq!(
            message(&part, "2\n", "1\n5 6\n1\n1 1\n", "1\n1 2\n0\n").unwrap(),
            "line 3, token 4: expected `0`, got `1`"
        );
        assert!(message(&part, "2\n", "0\n-1\n", "0\n0\n").is_some());
    }

    #[test]
    fn a_value_is_free_unless_statement_samples_and_reference_all_take_it_for_an_optimum() {
        for (text, answer) in [
            ("Print the number of moves k, and then the moves.", "1\n5\n"),
            ("Print an array with the maximum possible sum.", "1\n"),
            ("Print the array. Then print the least total cost.", "1\n5\n"),
            ("Print the least cost and the vertex.", "1 5\n"),
            ("Print a vertex of maximum degree.", "1\n"),
            ("Print a point minimizing the maximum distance.", "1\n"),
            ("Print the number of moves k (at most the maximum allowed).", "1\n"),
        ] {
            assert_eq!(
                message(&part(text, "1\n", answer), "1\n", "2\n5\n", "1\n5\n"),
                None,
                "{text}"
            );
        }
        let part = part("Print the least cost, and then the vertex.", "1\n", "1\n5\n");
        assert!(message(&part, "1\n", "2\n5\n", "1\n5\n").is_some());
        assert!(message(&part, "1\n", "100.50\n5\n", "100.00\n5\n").is_some());
        assert_eq!(message(&part, "1\n", "0.333\n4\n", "0.33333\n5\n"), None);
        assert!(part.learn(b"1\n", b"2\n5\n", b"1\n5\n"));
        assert_eq!(message(&part, "1\n", "2\n5\n", "1\n5\n"), None);
    }

    #[test]
    fn a_witness_may_start_with_minus_one() {
        let part = part("Print the array, or -1 if there is no such array.", "1\n", "-1\n");
        assert_eq!(message(&part, "2\n", "-1 1\n", "1 -1\n"), None);
        assert!(message(&part, "2\n", "-1\n", "-1 1\n").is_some());
    }
}
