//! Which tests it takes to tell whether a solution meets its expectations.

use std::collections::HashSet;

use crate::judge::{Judge, NeededTests};
use crate::problem::Verdict::{self, AC, TLE};
use crate::problem::{Acceptance, Expectation, Item, Problem, Rule, Scheme, Solution, Test};

/// The tests that can still change the solution's verdict, its groups' scores, or whether it meets
/// a rule. The one exception is in [`ends_permitted`].
pub fn needed_tests(problem: &Problem, solution: &Solution, judge: &Judge) -> NeededTests {
    let tests = judge.tests;
    let mut needed = NeededTests::default();
    needed.add(0..tests.len(), &Verdict::FAILURES);
    let mut needs_score = !problem.groups.is_empty();
    for Expectation { scope, rule } in &solution.expectations {
        let names = scope.as_ref().map(|scope| HashSet::<_>::from_iter(&scope.tests));
        let in_scope =
            indices(tests, |test| names.as_ref().is_none_or(|names| names.contains(&test.name)));
        match rule {
            Rule::Overall { wanted, tolerated } => {
                if !wanted.contains(&AC) {
                    needed.add(in_scope.clone(), wanted);
                }
                // Only a package lists the ways in which a wrong solution may fail.
                if problem.imported {
                    needed.add(in_scope, &ends_permitted(&[&wanted[..], tolerated].concat()));
                }
            }
            Rule::Permitted(verdicts) => needed.add(in_scope, &ends_permitted(verdicts)),
            Rule::Required(verdicts) => needed.add(in_scope, verdicts),
            Rule::InGroup { group, verdict } => {
                let until = if *verdict == AC { &Verdict::FAILURES[..] } else { &[*verdict] };
                needed.add(indices(tests, |test| test.groups.contains(group)), until);
            }
            Rule::Score { .. } | Rule::PartialScore => needs_score = true,
            Rule::Message(_) | Rule::CheckerFails => needed.add(in_scope, &[]),
        }
    }
    if needs_score {
        add_for_score(&judge.scheme, tests, &mut needed);
    }
    needed
}

/// The verdicts after which a list of `permitted` ones is checked no further. A timeout is among
/// them even if it is permitted, since each further test could cost the whole limit.
fn ends_permitted(permitted: &[Verdict]) -> Vec<Verdict> {
    let mut ends = Vec::from(Verdict::FAILURES);
    ends.retain(|failure| !permitted.contains(failure));
    if ends.is_empty() {
        // No failure can break such a list.
        return Verdict::FAILURES.into();
    }
    ends.push(TLE);
    ends
}

fn add_for_score(group: &Scheme, tests: &[Test], needed: &mut NeededTests) {
    let mut own = HashSet::new();
    for item in &group.items {
        match item {
            Item::Test(scored) => _ = own.insert(&scored.test),
            Item::Group(inner) => add_for_score(inner, tests, needed),
        }
    }
    let ends_at_failure = group.stops_at_rejection
        || group.is_all_or_nothing && matches!(group.acceptance, Acceptance::IfAllAre);
    let until = if ends_at_failure { &Verdict::FAILURES[..] } else { &[] };
    needed.add(indices(tests, |test| own.contains(&test.name)), until);
}

fn indices(tests: &[Test], is_among: impl Fn(&Test) -> bool) -> Vec<usize> {
    (0..tests.len()).filter(|&index| is_among(&tests[index])).collect()
}
