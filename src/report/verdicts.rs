//! Verdicts, scores and their reasons in a few words, as every form of report gives them.

use super::{BAD, GOOD, count, escape, paint, thousands};
use crate::judge::{SolutionResult, TestResult};
use crate::problem::Verdict;

/// The most characters of a message that is shown within a line.
const MESSAGE_WIDTH: usize = 200;

/// Paints `text` in the colour of a verdict.
pub fn paint_verdict(verdict: Verdict, text: impl std::fmt::Display) -> String {
    paint(if verdict == Verdict::AC { GOOD } else { BAD }, text)
}

/// The verdict and its reason in one unstyled line.
pub fn summary(result: &SolutionResult) -> String {
    let title = result.verdict.map_or("Not judged", Verdict::title);
    match (result.first_failure(), result.verdict) {
        (Some(test), _) => {
            format!("{title} on test {}: {}", escape(&test.name), first_line(&test.message))
        }
        (None, Some(Verdict::AC)) => format!("{title}{}", extent(result)),
        (None, _) => format!("{title}: {}", first_line(cause(&result.message))),
    }
}

/// The part of a compiler's message that says what is wrong.
fn cause(message: &str) -> &str {
    // The linker's only line with "error" in it says no more than that linking failed.
    let link_fault = |line: &'_ str| {
        line.find("undefined reference to").or_else(|| line.find("multiple definition of"))
    };
    let mut causes = message.lines().filter_map(|line| match link_fault(line) {
        Some(start) => Some(&line[start..]),
        None => line.to_lowercase().contains("error").then_some(line),
    });
    causes.next().unwrap_or(message)
}

/// A score, to two decimals at most.
pub fn points(score: f64) -> String {
    ((score * 100.0).round() / 100.0).to_string()
}

/// A solution that was not judged has no score, which is not a score of 0.
pub fn score(result: &SolutionResult) -> String {
    result.verdict.map_or("-".into(), |_| points(result.score))
}

/// What follows the verdict's title.
pub fn extent(result: &SolutionResult) -> String {
    let total = count(result.tests.len() as u64, "test");
    let passed = thousands(result.passed().count() as u64);
    match result.first_failure() {
        Some(test) => format!(" on test {}; passed {passed} of {total}", escape(&test.name)),
        None if result.tests.is_empty() => String::new(),
        None => format!(" on {total}"),
    }
}

pub fn first_line(message: &str) -> String {
    let line = message.lines().next().unwrap_or_default().trim();
    match line.char_indices().nth(MESSAGE_WIDTH) {
        Some((end, _)) => escape(&line[..end]) + "…",
        None => escape(line),
    }
}

/// A test's verdict, with a mark if it was close.
pub fn cell(test: &TestResult) -> String {
    format!("{}{}", test.verdict, if test.close { "~" } else { "" })
}
