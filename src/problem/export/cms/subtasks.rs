//! Puts a problem's groups in CMS's terms, where a subtask earns its worst test's share of its points.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;

use crate::problem::export::Package;
use crate::problem::export::groups::{members, misfit, required, rounded, shares};
use crate::problem::{Problem, Scoring, Test, full_score, is_scored};

pub(super) struct Scores {
    /// The lines of `task.yaml` that say how the task is scored.
    pub keys: String,
    /// For each test that can earn a part of its points, how many those are.
    pub worths: Vec<Option<f64>>,
}

/// Tests go by their numbers.
struct Subtask<'a> {
    group: &'a str,
    points: f64,
    /// The tests whose partial scores count.
    scored: BTreeSet<usize>,
    /// The tests that have to be accepted.
    required: BTreeSet<usize>,
}

impl Scores {
    /// If the checker `is_partial`, a test may earn a part of its points.
    pub fn of(
        package: &mut Package,
        problem: &Problem,
        tests: &[Test],
        is_partial: bool,
    ) -> Result<Self> {
        if !is_scored(&problem.groups) {
            let share = full_score(&[]) / tests.len() as f64;
            let keys =
                format!("score_precision: 2\nscore_type: Sum\nscore_type_parameters: {share}\n");
            return Ok(Self { keys, worths: vec![is_partial.then_some(share); tests.len()] });
        }
        let subtasks = subtasks(package, problem, tests)?;
        // CMS rounds each subtask's score before it adds them up.
        let is_round =
            subtasks.iter().all(|subtask| rounded(subtask.points * 100.0).fract() == 0.0);
        let precision = if is_round && !is_partial { 2 } else { 6 };
        let mut keys =
            format!("score_precision: {precision}\nscore_type: GroupMin\nscore_type_parameters:\n");
        for Subtask { points, scored, required, .. } in &subtasks {
            let names = Vec::from_iter(scored.union(required).map(|number| format!("{number:03}")));
            keys += &format!("  - [{points}, \"^({})$\"]\n", names.join("|"));
        }
        let mut worths = vec![None; tests.len()];
        if is_partial {
            note_worths(package, &subtasks, tests, &mut worths);
        }
        Ok(Self { keys, worths })
    }
}

/// CMS has no dependencies, so a subtask also names the tests of the groups that it depends on. Each
/// test that earns points alone is a subtask.
fn subtasks<'a>(
    package: &mut Package,
    problem: &'a Problem,
    tests: &[Test],
) -> Result<Vec<Subtask<'a>>> {
    let number_of: HashMap<_, _> = tests.iter().map(|test| &*test.name).zip(0..).collect();
    let numbers =
        |tests: &[&Test]| BTreeSet::from_iter(tests.iter().map(|test| number_of[&*test.name]));
    let mut subtasks = Vec::new();
    let ungrouped = Vec::from_iter(tests.iter().filter(|test| test.groups.is_empty()));
    if !ungrouped.is_empty() {
        let required = numbers(&ungrouped);
        subtasks.push(Subtask { group: "", points: 0.0, scored: BTreeSet::new(), required });
    }
    for group in &problem.groups {
        let members = members(group, tests)?;
        let needed = numbers(&required(group, &problem.groups, tests));
        let subtask = |points, scored| Subtask {
            group: &group.name,
            points: rounded(points),
            scored,
            required: needed.clone(),
        };
        match group.scoring {
            Scoring::PerTest if group.points > 0.0 => {
                let shares = shares(group, &members);
                package.warnings.extend(misfit(group, shares.iter().sum()));
                let each = members.iter().zip(shares);
                subtasks.extend(each.map(|(test, share)| subtask(share, numbers(&[test]))));
            }
            Scoring::Min => subtasks.push(subtask(group.points, numbers(&members))),
            _ => {
                let mut whole = subtask(group.points, BTreeSet::new());
                whole.required.extend(numbers(&members));
                subtasks.push(whole);
            }
        }
    }
    Ok(subtasks)
}

/// A test has one outcome in CMS, whichever subtasks it is in. So where one of them counts its partial
/// score, they all do.
fn note_worths(
    package: &mut Package,
    subtasks: &[Subtask],
    tests: &[Test],
    worths: &mut [Option<f64>],
) {
    let earning = || subtasks.iter().filter(|subtask| subtask.points > 0.0);
    for subtask in earning() {
        for &number in &subtask.scored {
            worths[number].get_or_insert(subtask.points);
        }
    }
    for subtask in earning() {
        if let Some(&number) = subtask.required.iter().find(|&&number| worths[number].is_some()) {
            package.warn(format!(
                "in CMS a partial score on a test such as {} earns that part of the group `{}` \
                 too, which needs the test to be accepted",
                tests[number].name, subtask.group
            ));
        }
    }
}
