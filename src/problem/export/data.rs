//! A Kattis package's `data` folder: samples, secret tests, and groups with their points.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Result, ensure};

use super::{Package, answer, group_limits, is_problems_file, numbered, safe_name};
use crate::problem::{Group, Problem, Scoring, Test, is_scored};
use crate::{files, text};

/// What may lie beside a test's input, for the statement or the jury.
const COMPANIONS: [&str; 9] =
    ["interaction", "in.statement", "ans.statement", "desc", "hint", "png", "jpg", "jpeg", "svg"];

pub(super) fn write(package: &mut Package, problem: &Problem, tests: &[Test]) -> Result<()> {
    let groups = &problem.groups;
    let originals = problem.tests.iter().map(|test| (&*test.name, &*test.input)).collect();
    let writer = TestWriter { problem, originals };
    let (samples, secret): (Vec<_>, Vec<_>) = tests.iter().partition(|test| is_sample(test));
    writer.write(package, "sample", &samples)?;
    dialogues(package, problem)?;
    if samples.is_empty() {
        package.warn("no test is a sample; move one to data/sample for the statement to show");
    }
    if !is_scored(groups) {
        // A package must have a secret test.
        let secret = if secret.is_empty() { samples } else { secret };
        return writer.write(package, "secret", &secret);
    }

    let total = rounded(groups.iter().map(|group| rounded(group.points)).sum());
    let summed = |flags| format!("on_reject: continue\nrange: 0 {total}\ngrader_flags: {flags}\n");
    package.write("data/testdata.yaml", summed("ignore_sample"))?;
    package.write("data/secret/testdata.yaml", summed("always_accept"))?;
    if !samples.is_empty() {
        package.write("data/sample/testdata.yaml", as_a_whole(0.0))?;
    }
    for (number, group) in numbered(groups) {
        let Group { name, points, .. } = group;
        if group.scoring == Scoring::PerTest && !group.depends_on.is_empty() {
            package.warn(format!(
                "the group `{name}` depends on no other in the package, as the format cannot state that"
            ));
        }
        let members = members(group, groups, tests);
        ensure!(!members.is_empty(), "the group `{name}` has no tests; add some, or remove it");
        // data/sample is that group already.
        if *points == 0.0 && members.iter().all(|test| is_sample(test)) {
            continue;
        }
        let folder = format!("secret/{number}-{}", safe_name(name));
        let limits = group_limits::arguments(package, problem, group, &members)?
            .map(|words| format!("input_validator_flags: \"{}\"\n", words.join(" ")))
            .unwrap_or_default();
        if group.scoring != Scoring::PerTest {
            writer.write(package, &folder, &members)?;
            package.write(
                &format!("data/{folder}/testdata.yaml"),
                as_a_whole(rounded(*points)) + &limits,
            )?;
            continue;
        }
        // Kattis gives `accept_score` for each test, and DOMjudge once for a whole folder. They
        // agree on a folder of one test.
        let (shares, most) = (shares(group, &members), rounded(*points));
        let sum = rounded(shares.iter().sum());
        if sum != most {
            package.warn(format!(
                "the tests of the group `{name}` are worth {sum} in all, and not {most}"
            ));
        }
        let settings =
            format!("on_reject: continue\nrange: 0 {sum}\ngrader_flags: sum always_accept\n");
        package.write(&format!("data/{folder}/testdata.yaml"), settings + &limits)?;
        for ((number, test), share) in numbered(&members).zip(shares) {
            let own = format!("{folder}/{number}");
            writer.write(package, &own, &[test])?;
            package.write(&format!("data/{own}/testdata.yaml"), as_a_whole(share))?;
        }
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

/// What each test of a group that is scored per test is worth.
fn shares(group: &Group, tests: &[&Test]) -> Vec<f64> {
    let mut left =
        (group.points - tests.iter().filter_map(|test| test.points).sum::<f64>()).max(0.0);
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

/// The `testdata.yaml` of a folder that earns `points` if all its tests pass.
fn as_a_whole(points: f64) -> String {
    format!("on_reject: break\naccept_score: {points}\nrange: 0 {points}\ngrader_flags: min\n")
}

/// Copies the samples that are only a dialogue, and warns of those that have none.
fn dialogues(package: &mut Package, problem: &Problem) -> Result<()> {
    let folder = problem.folder.join(if problem.imported { "data/sample" } else { "samples" });
    for path in files::visible_in(&folder).unwrap_or_default() {
        let is_dialogue = path.extension().is_some_and(|ending| ending == "interaction");
        if is_dialogue && is_problems_file(&path, problem) && !path.with_extension("in").exists() {
            package
                .copy(&format!("data/sample/shown-{}", safe_name(&files::name(&path))), &path)?;
        }
    }
    for test in problem.tests.iter().filter(|test| is_sample(test)) {
        if problem.interactor.is_some() && !test.input.with_extension("interaction").is_file() {
            package.warn(format!(
                "the sample {} has no .interaction file, so a judge may show the interactor's input",
                test.name
            ));
        }
    }
    Ok(())
}

struct TestWriter<'a> {
    problem: &'a Problem,
    /// By a test's name, its input in the problem's own folder.
    originals: HashMap<&'a str, &'a Path>,
}

impl TestWriter<'_> {
    fn write(&self, package: &Package, folder: &str, tests: &[&Test]) -> Result<()> {
        for (number, test) in numbered(tests) {
            let name = safe_name(test.name.rsplit('/').next().unwrap_or_default());
            let stem = format!("data/{folder}/{number}-{name}");
            package.write(&format!("{stem}.in"), text::read_test(&test.input)?)?;
            package.write(&format!("{stem}.ans"), answer(test)?)?;
            let Some(original) = self.originals.get(&*test.name) else { continue };
            for ending in COMPANIONS {
                let companion = original.with_extension(ending);
                if is_problems_file(&companion, self.problem) {
                    package.copy(&format!("{stem}.{ending}"), &companion)?;
                }
            }
        }
        Ok(())
    }
}
