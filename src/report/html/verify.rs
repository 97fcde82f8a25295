//! The page of `verify`: what is wrong with the problem, and then its solutions side by side.

use maud::{Markup, html};

use super::{Heading, Judged, Page, listing, sign, tone};
use crate::report::verify::{derived_limit, extent, outcome, overrun, timing};
use crate::report::{count, escape, escape_lines, mutants};
use crate::suite::{CheckedSolution, MutantReport, SurvivingMutant, Verification};

impl Judged<'_> {
    /// The page on the problem called `name`, whose solutions were added.
    pub fn verification_page(&self, name: &str, found: &Verification) -> Page {
        let heading = Heading {
            subject: &escape(name),
            is_good: Some(found.has_passed()),
            title: &format!("The problem {}", outcome(found)),
            detail: &format!("{}.", extent(found)),
        };
        let results = Vec::from_iter(found.solutions.iter().map(|it| &it.result));
        let lists = [
            ("fault", "Error", &found.errors),
            ("", "Warning", &found.warnings),
            ("", "Unreached", &found.unreached),
        ];
        let body = html! {
            @for CheckedSolution { expect, surprise, result, is_unbuilt } in &found.solutions {
                @if let Some(surprise) = surprise {
                    @let (first, rest) = surprise.split_once('\n').unwrap_or((surprise, ""));
                    p.remark.fault[!is_unbuilt] {
                        b { bdi { (escape(&result.path)) } " should get " (expect) ": " } (escape(first))
                    }
                    (listing::log("Details", rest.as_bytes()))
                }
            }
            @for (class, label, list) in lists {
                @for text in list { p.remark.(class) { b { (label) ": " } (escape_lines(text)) } }
            }
            @if let Some(slowest) = &found.timing { p { (timing(slowest)) "." } }
            @if let Some(limit) = derived_limit(found) { p { (limit) "." } }
            @for slow in &found.overruns { p { bdi { (escape(&slow.solution)) } " " (overrun(slow)) "." } }
            @if let Some(report) = &found.mutants { (survivors(report)) }
            @if !results.is_empty() {
                (self.comparison(&results, &Vec::from_iter(found.solutions.iter().map(expectation)), html! {}))
            }
        };
        Page::new(heading, body)
    }
}

fn expectation(checked: &CheckedSolution) -> Markup {
    let is_met = (!checked.is_unbuilt).then_some(checked.surprise.is_none());
    html! { b class=(tone(is_met)) { (sign(is_met)) " " (checked.expect) } }
}

fn survivors(report: &MutantReport) -> Markup {
    let (holes, others): (Vec<_>, Vec<_>) =
        report.survivors.iter().partition(|it| it.input.is_some());
    let change = |it: &SurvivingMutant| {
        html! {
            h3 { (mutants::title(it)) }
            (listing::start("Reference", it.before.as_bytes()))
            (listing::start("Mutant", it.after.as_bytes()))
            @if let Some(input) = &it.input { (listing::start("An input that kills it", input.as_bytes())) }
        }
    };
    html! {
        @for remark in mutants::remarks(report) { p.remark { b { "Warning: " } (remark) } }
        @if !holes.is_empty() { h2 { "Holes in the tests" } }
        @for hole in holes { (change(hole)) }
        @if !others.is_empty() {
            details {
                summary { (count(others.len() as u64, "mutant")) " that may be right" }
                @for other in others { (change(other)) }
            }
        }
    }
}
