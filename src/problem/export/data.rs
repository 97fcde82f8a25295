//! A Kattis package's `data` folder: samples, secret tests, and groups with their points.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::groups::{self, is_sample, misfit, rounded, shares};
use super::{Package, answer, group_limits, numbered, safe_name, statement};
use crate::problem::{Group, Problem, Scoring, Test, is_scored};
use crate::{files, text};

/// What may lie beside a test's input, for the statement or the jury.
const COMPANIONS: [&str; 5] = ["interaction", "in.statement", "ans.statement", "desc", "hint"];
const PICTURES: [&str; 4] = ["png", "jpg", "jpeg", "svg"];

pub(super) fn write(package: &mut Package, problem: &Problem, tests: &[Test]) -> Result<()> {
    let groups = &problem.groups;
    let writer = TestWriter::new(package, problem, tests);
    let (samples, secret): (Vec<_>, Vec<_>) = tests.iter().partition(|test| is_sample(test));
    writer.write(package, "sample", &samples)?;
    dialogues(package, problem)?;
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
        let members = members(group, groups, tests)?;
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
        let shares = shares(group, &members);
        let sum = rounded(shares.iter().sum());
        package.warnings.extend(misfit(group, sum));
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
fn members<'a>(group: &Group, all: &[Group], tests: &'a [Test]) -> Result<Vec<&'a Test>> {
    let mut members = groups::members(group, tests)?;
    if group.scoring != Scoring::PerTest {
        members.extend(groups::required(group, all, tests));
        let names = HashSet::<&str>::from_iter(members.iter().map(|test| &*test.name));
        members = tests.iter().filter(|test| names.contains(&*test.name)).collect();
    }
    Ok(members)
}

/// The `testdata.yaml` of a folder that earns `points` if all its tests pass.
fn as_a_whole(points: f64) -> String {
    format!("on_reject: break\naccept_score: {points}\nrange: 0 {points}\ngrader_flags: min\n")
}

/// Copies the samples that are only a dialogue, and warns of those that have none.
fn dialogues(package: &mut Package, problem: &Problem) -> Result<()> {
    for path in statement::lone_dialogues(problem) {
        let name = format!("data/sample/shown-{}", safe_name(&files::name(&path)));
        package.write(&name, text::read_test(&path)?)?;
    }
    statement::note_missing_dialogues(package, problem);
    Ok(())
}

/// Writes the tests of a package in either version of the format.
pub(super) struct TestWriter<'a> {
    problem: &'a Problem,
    /// By a test's name, its input in the problem's own folder.
    originals: HashMap<&'a str, &'a Path>,
}

impl<'a> TestWriter<'a> {
    pub fn new(package: &mut Package, problem: &'a Problem, tests: &[Test]) -> Self {
        if !tests.iter().any(is_sample) {
            package.warn("no test is a sample; move one to data/sample for the statement to show");
        }
        let originals = problem.tests.iter().map(|test| (&*test.name, &*test.input)).collect();
        Self { problem, originals }
    }

    pub fn companion(&self, test: &Test, ending: &str) -> Option<PathBuf> {
        statement::companion(self.problem, self.originals.get(&*test.name)?, ending)
    }

    /// Writes each test's input, answer and picture, and gives its path without an ending.
    pub fn write_cases(
        &self,
        package: &Package,
        folder: &str,
        tests: &[&Test],
    ) -> Result<Vec<String>> {
        let mut stems = Vec::new();
        for (number, test) in numbered(tests) {
            let name = safe_name(test.name.rsplit('/').next().unwrap_or_default());
            let stem = format!("data/{folder}/{number}-{name}");
            package.write(&format!("{stem}.in"), text::read_test(&test.input)?)?;
            package.write(&format!("{stem}.ans"), answer(test)?)?;
            for ending in PICTURES {
                if let Some(picture) = self.companion(test, ending) {
                    package.copy(&format!("{stem}.{ending}"), &picture)?;
                }
            }
            stems.push(stem);
        }
        Ok(stems)
    }

    /// Writes the tests as the legacy format has them.
    fn write(&self, package: &Package, folder: &str, tests: &[&Test]) -> Result<()> {
        for (stem, test) in self.write_cases(package, folder, tests)?.iter().zip(tests) {
            for ending in COMPANIONS {
                if let Some(companion) = self.companion(test, ending) {
                    package.write(&format!("{stem}.{ending}"), text::read_test(&companion)?)?;
                }
            }
        }
        Ok(())
    }
}
