//! The results of `judge` as JUnit XML: a suite for each submission, and a case for each test.

use anyhow::Result;
use maud::{Markup, PreEscaped, html};

use super::{escape, escape_lines};
use crate::judge::{SolutionResult, TestResult};
use crate::problem::Verdict;

pub const SIGNATURE: &str = r#"<testsuites name="refute""#;

pub fn render(results: &[SolutionResult]) -> Result<Vec<u8>> {
    let all = Counts::of(results);
    let xml = html! {
        (PreEscaped("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"))
        testsuites name="refute" tests=(all.tests) failures=(all.failures) errors=(all.errors) {
            "\n"
            @for result in results { (suite(result)) "\n" }
        }
        "\n"
    };
    // XML has no way to write these two, and a solution may print them.
    Ok(xml.into_string().replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}").into_bytes())
}

struct Counts {
    tests: usize,
    failures: usize,
    errors: usize,
}

impl Counts {
    fn of(results: &[SolutionResult]) -> Self {
        let verdicts = Vec::from_iter(results.iter().flat_map(|result| {
            let build = result.tests.is_empty().then_some(result.verdict);
            result.tests.iter().map(|test| Some(test.verdict)).chain(build)
        }));
        Self {
            tests: verdicts.len(),
            failures: verdicts.iter().flatten().filter(|it| **it != Verdict::AC).count(),
            errors: verdicts.iter().filter(|it| it.is_none()).count(),
        }
    }
}

fn suite(result: &SolutionResult) -> Markup {
    let (path, own) = (escape(&result.path), Counts::of(std::slice::from_ref(result)));
    html! {
        testsuite name=(path) tests=(own.tests) disabled="0" errors=(own.errors) failures=(own.failures) {
            "\n" (property("score", &result.score.to_string())) "\n"
            // An empty suite would pass.
            @if result.tests.is_empty() {
                testcase name="build" classname=(path) { (status(result.verdict, &result.message)) } "\n"
            }
            @for test in &result.tests { (case(test, &path)) "\n" }
        }
    }
}

fn case(test: &TestResult, path: &str) -> Markup {
    html! {
        testcase name=(escape(&test.name)) classname=(path) time=(format!("{:.3}", test.cpu_ms as f64 / 1000.0)) {
            @if test.close { (property("close", "true")) }
            (status(Some(test.verdict), &test.message))
        }
    }
}

fn property(name: &str, value: &str) -> Markup {
    html! { properties { property name=(name) value=(value) {} } }
}

fn status(verdict: Option<Verdict>, message: &str) -> Markup {
    html! {
        @match verdict {
            Some(Verdict::AC) => {}
            Some(verdict) => failure message=(verdict.title()) type=(verdict) { (escape_lines(message)) },
            None => error { (escape_lines(message)) },
        }
    }
}
