//! The table of solutions by tests.

use std::time::Duration;

use maud::{Markup, html};

use super::{badge, times};
use crate::judge::{SolutionResult, TestResult};
use crate::problem::{Test, Verdict};
use crate::report::escape;
use crate::report::verdicts::{cell, points, score};

/// If a test's name is longer than this, all the names are set upright.
const LEVEL_NAME: usize = 4;
/// A time under this percentage of the limit would only clutter the table.
const NOTABLE_SHARE: f64 = 10.0;

/// `links` has an entry for each solution. So has `expected`, unless it is empty.
pub fn matrix(
    results: &[&SolutionResult],
    links: &[Markup],
    expected: &[Markup],
    tests: &[Test],
    limit: Duration,
) -> Markup {
    let groups = results.first().map_or(&[][..], |result| &result.groups);
    let is_upright = tests.iter().any(|test| test.name.chars().count() > LEVEL_NAME);
    html! {
        h2 { "Solutions by tests" }
        div.scroll tabindex="0" {
            table.matrix {
                thead { tr {
                    th.name { "Solution" }
                    @if !expected.is_empty() { th { "Expected" } }
                    th { "Verdict" }
                    th.number { "Score" }
                    @for group in groups {
                        th.number { bdi { (escape(&group.name)) } br; "of " (points(group.max_score)) }
                    }
                    @for test in tests { th.test.upright[is_upright] { bdi { (escape(&test.name)) } } }
                } }
                @for (index, result) in results.iter().enumerate() {
                    tr {
                        th.name scope="row" { (links[index]) }
                        @if let Some(expected) = expected.get(index) { td { (expected) } }
                        td { (badge(result.verdict)) }
                        td.number { b { (score(result)) } }
                        @for group in &result.groups {
                            td.number { @if result.verdict.is_some() { (points(group.score)) } }
                        }
                        @for test in &result.tests { (run(test, limit)) }
                        @if result.tests.is_empty() { td.dim colspan=(tests.len()) { "not run" } }
                    }
                }
                tfoot { tr {
                    th.name scope="row" { "Failed by" }
                    td colspan=(2 + groups.len() + usize::from(!expected.is_empty())) {}
                    @for index in 0..tests.len() { td.test { (failures(results, index)) } }
                } }
            }
        }
        p.legend {
            "✓ passed in under " (NOTABLE_SHARE) "% of the time limit. A slower pass shows its ms, and a bar "
            "its share of the limit. ~ is close to the limit, and was rerun alone. Point at a cell for more."
        }
    }
}

fn failures(results: &[&SolutionResult], test: usize) -> usize {
    let runs = results.iter().filter_map(|result| result.tests.get(test));
    runs.filter(|run| run.verdict != Verdict::AC).count()
}

fn run(test: &TestResult, limit: Duration) -> Markup {
    let share = times::share(test.cpu_ms, limit).min(100.0);
    let bar = (share >= NOTABLE_SHARE).then(|| format!("--used:{share:.0}%"));
    let tip = format!("Test {}: {}, {} ms", escape(&test.name), test.verdict.title(), test.cpu_ms);
    html! {
        td.test.(test.verdict) title=(tip) style=[bar] {
            @if test.verdict != Verdict::AC { (cell(test)) }
            @else if share < NOTABLE_SHARE { "✓" }
            @else { (test.cpu_ms) @if test.close { "~" } }
        }
    }
}
