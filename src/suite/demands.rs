//! Holds a solution's results to what its problem asks of it besides a verdict.

use crate::judge::{SolutionResult, TestResult};
use crate::problem::{Demand, Rule, Test, Verdict};

/// How the results fall short of a demand, if they do.
pub fn shortfall(
    Demand { scope, rule }: &Demand,
    result: &SolutionResult,
    all: &[Test],
) -> Option<String> {
    let is_meant =
        |test: &&TestResult| scope.as_ref().is_none_or(|(_, names)| names.contains(&test.name));
    let mut tests = result.tests.iter().filter(is_meant);
    let place = scope.as_ref().map(|(name, _)| format!(" in {name}")).unwrap_or_default();
    let either =
        |verdicts: &[Verdict]| Vec::from_iter(verdicts.iter().map(Verdict::to_string)).join(" or ");
    match rule {
        Rule::Permitted(verdicts) => tests.find(|it| !verdicts.contains(&it.verdict)).map(|test| {
            format!(
                "{} on {}, where only {} is permitted",
                test.verdict,
                test.name,
                either(verdicts)
            )
        }),
        Rule::Required(verdicts) => (!tests.any(|it| verdicts.contains(&it.verdict)))
            .then(|| format!("no test{place} gives {}", either(verdicts))),
        Rule::InGroup { group, verdict } => {
            let mut own = result
                .tests
                .iter()
                .zip(all)
                .filter(|it| it.1.groups.contains(group))
                .map(|it| it.0);
            match verdict {
                Verdict::AC => own.find(|it| it.verdict != *verdict).map(|it| {
                    format!("{} on {}, but it should pass the group {group}", it.verdict, it.name)
                }),
                _ => (!own.any(|it| it.verdict == *verdict))
                    .then(|| format!("no test in the group {group} gives {verdict}")),
            }
        }
        Rule::Message(words) => (!tests.any(|it| it.message.contains(words)))
            .then(|| format!("the checker never says `{words}`{place}")),
        Rule::Score { least, most } => {
            let score = match scope {
                None => Some(result.score),
                Some((name, _)) if name == "secret" => Some(result.score),
                Some((name, _)) => {
                    result.groups.iter().find(|it| it.name == *name).map(|it| it.score)
                }
            };
            let wanted = match most - least < 0.02 {
                true => format!("{}", (least.midpoint(*most) * 1e3).round() / 1e3),
                false => {
                    format!("{} to {}", (least * 10.0).round() / 10.0, (most * 10.0).round() / 10.0)
                }
            };
            match score {
                Some(score) if (*least..=*most).contains(&score) => None,
                Some(score) => Some(format!("it scores {score}{place}, and should score {wanted}")),
                None => Some(format!("a score is expected{place}, which is no group")),
            }
        }
        Rule::CheckerFails => result.verdict.map(|_| "it should make the checker fail".into()),
    }
}
