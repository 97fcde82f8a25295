//! Holds a solution's results to what its problem expects of it.

use std::collections::HashSet;

use crate::judge::{SolutionResult, TestResult};
use crate::problem::{Expectation, Problem, Rule, Scope, Solution, Test, Verdict};

/// Says how `result`, which has a verdict, breaks the first expectation that it does not meet.
pub fn surprise(
    problem: &Problem,
    solution: &Solution,
    result: &SolutionResult,
    tests: &[Test],
) -> Option<String> {
    // A solution that is meant not to compile has no runs to hold to the other rules.
    if result.verdict == Some(Verdict::CE) && solution.wanted().contains(&Verdict::CE) {
        return None;
    }
    solution.expectations.iter().find_map(|own| shortfall(problem, own, result, tests))
}

fn shortfall(
    problem: &Problem,
    Expectation { scope, rule }: &Expectation,
    result: &SolutionResult,
    tests: &[Test],
) -> Option<String> {
    let is_in_scope =
        |run: &&TestResult| scope.as_ref().is_none_or(|scope| scope.tests.contains(&run.name));
    let mut runs = result.tests.iter().filter(is_in_scope);
    let place = scope.as_ref().map(|scope| format!(" in {}", scope.name)).unwrap_or_default();
    let either =
        |verdicts: &[Verdict]| Vec::from_iter(verdicts.iter().map(Verdict::to_string)).join(" or ");
    match rule {
        Rule::Overall { wanted, tolerated } => {
            overall_shortfall(problem, wanted, tolerated, result)
        }
        Rule::Permitted(verdicts) => {
            let TestResult { verdict, name, .. } =
                runs.find(|run| !verdicts.contains(&run.verdict))?;
            Some(format!("{verdict} on {name}, where only {} is permitted", either(verdicts)))
        }
        Rule::Required(verdicts) => (!runs.any(|run| verdicts.contains(&run.verdict)))
            .then(|| format!("no test{place} gives {}", either(verdicts))),
        Rule::InGroup { group, verdict } => {
            let in_group = tests.iter().filter(|test| test.groups.contains(group));
            let names = HashSet::<_>::from_iter(in_group.map(|test| &test.name));
            let mut runs = runs.filter(|run| names.contains(&run.name));
            if *verdict != Verdict::AC {
                return (!runs.any(|run| run.verdict == *verdict))
                    .then(|| format!("no test in the group {group} gives {verdict}"));
            }
            let TestResult { verdict, name, .. } = runs.find(|run| run.verdict != Verdict::AC)?;
            Some(format!("{verdict} on {name}, but it should pass the group {group}"))
        }
        Rule::Message(words) => (!runs.any(|run| run.message.contains(words)))
            .then(|| format!("the checker never says `{words}`{place}")),
        Rule::Score { least, most } => match score_in(scope.as_ref(), result) {
            Some(score) if (*least..=*most).contains(&score) => None,
            Some(score) => {
                Some(format!("it scores {score}{place}, and should score {}", range(*least, *most)))
            }
            None => Some(format!("a score is expected{place}, which is no group")),
        },
        Rule::PartialScore => (result.score >= result.max_score)
            .then(|| format!("it scores all {} points, and should not", result.score)),
        Rule::CheckerFails => Some("it should make the checker fail".into()),
    }
}

fn overall_shortfall(
    problem: &Problem,
    wanted: &[Verdict],
    tolerated: &[Verdict],
    result: &SolutionResult,
) -> Option<String> {
    match result.verdict? {
        Verdict::CE => return Some(format!("it does not compile:\n{}", result.message)),
        Verdict::AC if !wanted.contains(&Verdict::AC) => {
            return Some("no test makes it fail; add one, or run `refute build --harden`".into());
        }
        _ => {}
    }
    let occurs = result.tests.iter().any(|run| wanted.contains(&run.verdict));
    // A wrong solution may also fail in other ways. Only a package lists which ways those are.
    if occurs && wanted[0] != Verdict::AC && !problem.imported {
        return None;
    }
    let is_allowed = |verdict: &Verdict| {
        *verdict == Verdict::AC || wanted.contains(verdict) || occurs && tolerated.contains(verdict)
    };
    let run = result.tests.iter().find(|run| !is_allowed(&run.verdict))?;
    Some(format!("{} on {}: {}", run.verdict, run.name, run.message))
}

/// A scope that is no group has no score.
fn score_in(scope: Option<&Scope>, result: &SolutionResult) -> Option<f64> {
    let Some(scope) = scope.filter(|scope| !scope.has_whole_score) else {
        return Some(result.score);
    };
    result.groups.iter().find(|group| group.name == scope.name).map(|group| group.score)
}

/// The bounds as the setter wrote them, before they were widened to allow for rounding.
fn range(least: f64, most: f64) -> String {
    if most - least < 0.02 {
        return format!("{}", (least.midpoint(most) * 1e3).round() / 1e3);
    }
    format!("{} to {}", (least * 10.0).round() / 10.0, (most * 10.0).round() / 10.0)
}
