//! What every format needs to know of a problem's groups: their tests, and what those are worth.

use anyhow::{Result, ensure};

use crate::problem::{Group, Test};

pub(super) fn is_sample(test: &Test) -> bool {
    matches!(test.name.split_once('/'), Some(("sample" | "samples", _)))
}

/// The group's own tests, of which it must have some.
pub(super) fn members<'a>(group: &Group, tests: &'a [Test]) -> Result<Vec<&'a Test>> {
    let name = &group.name;
    let members = Vec::from_iter(tests.iter().filter(|test| test.groups.contains(name)));
    ensure!(!members.is_empty(), "the group `{name}` has no tests; add some, or remove it");
    Ok(members)
}

/// The tests of the groups that `group` depends on, directly or not.
pub(super) fn required<'a>(group: &Group, groups: &[Group], tests: &'a [Test]) -> Vec<&'a Test> {
    let mut wanted = Vec::from_iter(&group.depends_on);
    for earlier in groups.iter().rev() {
        if wanted.contains(&&earlier.name) {
            wanted.extend(&earlier.depends_on);
        }
    }
    tests.iter().filter(|test| test.groups.iter().any(|name| wanted.contains(&name))).collect()
}

/// What each test of a group that is scored per test is worth.
pub(super) fn shares(group: &Group, tests: &[&Test]) -> Vec<f64> {
    let mut left = unassigned(group, tests);
    let mut sharers = tests.iter().filter(|test| test.points.is_none()).count();
    let mut shares = Vec::new();
    for test in tests {
        // Each share is taken from what is left, so that rounding does not change the sum.
        let share = rounded(test.points.unwrap_or_else(|| left / sharers as f64));
        if test.points.is_none() {
            (left, sharers) = (left - share, sharers - 1);
        }
        shares.push(share);
    }
    shares
}

/// The points that the tests without a worth of their own share.
pub(super) fn unassigned(group: &Group, tests: &[&Test]) -> f64 {
    (group.points - tests.iter().filter_map(|test| test.points).sum::<f64>()).max(0.0)
}

/// A warning if the `sum` of a group's tests is not what the group says that it is worth.
pub(super) fn misfit(group: &Group, sum: f64) -> Option<String> {
    let (name, sum, most) = (&group.name, rounded(sum), rounded(group.points));
    (sum != most)
        .then(|| format!("the tests of the group `{name}` are worth {sum} in all, and not {most}"))
}

/// Kattis's grader rounds scores so, and a full score must not then exceed its range.
pub(super) fn rounded(points: f64) -> f64 {
    (points * 1e6).round() / 1e6
}
