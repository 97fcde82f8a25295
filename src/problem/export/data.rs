//! A Kattis package's `data` folder: samples, secret tests, and groups with their points.

use anyhow::{Context, Result, ensure};
use refute_generators::{Spec, Strictness};

use super::{Package, answer, numbered, safe_name};
use crate::problem::{Group, Scoring, Test, is_scored};
use crate::{files, text};

pub(super) fn write(
    package: &mut Package,
    tests: &[Test],
    groups: &[Group],
    spec: Option<&Spec>,
) -> Result<()> {
    let (samples, secret): (Vec<_>, Vec<_>) = tests.iter().partition(|test| is_sample(test));
    write_tests(package, "sample", &samples, spec)?;
    if samples.is_empty() {
        package.warn("no test is a sample; move one to data/sample for the statement to show");
    }
    if !is_scored(groups) {
        // A package must have a secret test.
        let secret = if secret.is_empty() { samples } else { secret };
        return write_tests(package, "secret", &secret, spec);
    }

    let total = rounded(groups.iter().map(|group| rounded(group.points)).sum());
    let summed = |flags| format!("on_reject: continue\nrange: 0 {total}\ngrader_flags: {flags}\n");
    package.write("data/testdata.yaml", summed("ignore_sample"))?;
    package.write("data/secret/testdata.yaml", summed("always_accept"))?;
    if !samples.is_empty() {
        package.write("data/sample/testdata.yaml", scoring(Scoring::AllOrNothing, 0.0, 1))?;
    }
    for (number, group) in numbered(groups) {
        let Group { name, points, .. } = group;
        let is_uneven = !group.depends_on.is_empty() || tests.iter().any(|it| it.points.is_some());
        if group.scoring == Scoring::PerTest && is_uneven {
            package.warn(format!(
                "the group `{name}` gives each test an equal share and depends on no other \
                 group, as the format can state no more"
            ));
        }
        let members = members(group, groups, tests);
        ensure!(!members.is_empty(), "the group `{name}` has no tests; add some, or remove it");
        // data/sample is that group already.
        if *points == 0.0 && members.iter().all(|test| is_sample(test)) {
            continue;
        }
        let folder = format!("secret/{number}-{}", safe_name(name));
        write_tests(package, &folder, &members, spec)?;
        let settings = scoring(group.scoring, rounded(*points), members.len());
        package.write(&format!("data/{folder}/testdata.yaml"), settings)?;
    }
    for test in secret.iter().filter(|test| test.groups.is_empty()) {
        package.warn(format!("the test {} is in no group, so it is left out", test.name));
    }
    Ok(())
}

/// The format has no dependencies, so a group that is scored as a whole repeats the tests of those
/// that it depends on.
fn members<'a>(group: &Group, groups: &[Group], tests: &'a [Test]) -> Vec<&'a Test> {
    let mut wanted = vec![&group.name];
    if group.scoring != Scoring::PerTest {
        for earlier in groups.iter().rev() {
            if wanted.contains(&&earlier.name) {
                wanted.extend(&earlier.depends_on);
            }
        }
    }
    tests.iter().filter(|test| test.groups.iter().any(|name| wanted.contains(&name))).collect()
}

/// The grader rounds scores so, and a full score must not then exceed its range.
fn rounded(points: f64) -> f64 {
    (points * 1e6).round() / 1e6
}

fn is_sample(test: &Test) -> bool {
    matches!(test.name.split_once('/'), Some(("sample" | "samples", _)))
}

/// A group's `testdata.yaml`.
fn scoring(scoring: Scoring, points: f64, tests: usize) -> String {
    let (on_reject, flags, each) = match scoring {
        Scoring::PerTest => ("continue", "sum always_accept", points / tests as f64),
        Scoring::AllOrNothing | Scoring::Min => ("break", "min", points),
    };
    format!(
        "on_reject: {on_reject}\naccept_score: {each}\nrange: 0 {points}\ngrader_flags: {flags}\n"
    )
}

fn write_tests(
    package: &Package,
    folder: &str,
    tests: &[&Test],
    spec: Option<&Spec>,
) -> Result<()> {
    for (number, test) in numbered(tests) {
        let name = safe_name(test.name.rsplit('/').next().unwrap_or_default());
        let stem = format!("data/{folder}/{number}-{name}");
        let mut input = text::read_test(&test.input)?;
        if let Some(spec) = spec.filter(|spec| spec.validate(&input, Strictness::Strict).is_err()) {
            input = tidy(&input);
            spec.validate(&input, Strictness::Strict)
                .with_context(|| format!("{} breaks the spec", test.input.display()))?;
        }
        package.write(&format!("{stem}.in"), input)?;
        package.write(&format!("{stem}.ans"), answer(test)?)?;
    }
    Ok(())
}

/// Removes what an editor leaves and a strict validator refuses.
fn tidy(input: &[u8]) -> Vec<u8> {
    let text = String::from_utf8_lossy(files::without_bom(input));
    let lines = text.split(['\r', '\n']).map(|line| line.split_whitespace().collect::<Vec<_>>());
    lines
        .filter(|words| !words.is_empty())
        .flat_map(|it| (it.join(" ") + "\n").into_bytes())
        .collect()
}
