//! The `data` folder of a 2025-09 package, where a group is one folder with one way of scoring.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use serde_json::json;

use crate::problem::export::data::TestWriter;
use crate::problem::export::groups::{is_sample, members, misfit, rounded, unassigned};
use crate::problem::export::{Package, group_limits, numbered, safe_name, statement};
use crate::problem::{Group, Problem, Scoring, Test, is_scored};
use crate::text;

/// A folder of `data/` that holds tests.
pub(super) struct Folder<'a> {
    /// Its path within `data/`.
    pub name: String,
    /// The problem's group whose tests it holds.
    pub group: Option<&'a Group>,
    tests: Vec<&'a Test>,
    points: f64,
    scoring: Scoring,
    /// The folders whose tests must all pass before it scores.
    requires: Vec<String>,
}

impl<'a> Folder<'a> {
    /// A folder whose tests pass or fail as one, and earn nothing.
    fn worthless(name: impl Into<String>, tests: Vec<&'a Test>) -> Self {
        let scoring = Scoring::AllOrNothing;
        Self { name: name.into(), group: None, tests, points: 0.0, scoring, requires: Vec::new() }
    }

    pub fn is_pass_fail(&self) -> bool {
        self.scoring == Scoring::AllOrNothing
    }

    /// The argument that tells the `run` script the most that one of its tests can earn.
    fn worth(&self) -> String {
        match self.scoring {
            Scoring::AllOrNothing => "worth=".into(),
            Scoring::Min => format!("worth={}", self.points),
            Scoring::PerTest => format!("worth={}", self.points / self.tests.len() as f64),
        }
    }

    /// The lines of `test_group.yaml` that say how it is scored.
    fn scoring_keys(&self) -> String {
        let aggregation = match self.scoring {
            Scoring::AllOrNothing => "pass-fail",
            Scoring::Min => "min",
            Scoring::PerTest => "sum",
        };
        let mut keys = format!("max_score: {}\nscore_aggregation: {aggregation}\n", self.points);
        if !self.requires.is_empty() {
            keys += &format!("require_pass: {}\n", json!(self.requires));
        }
        keys
    }
}

/// `args` are the output validator's. If it `is_partial`, a test may earn a part of its points.
pub(super) fn write<'a>(
    package: &mut Package,
    problem: &'a Problem,
    tests: &'a [Test],
    args: &[String],
    is_partial: bool,
) -> Result<Vec<Folder<'a>>> {
    let folders = folders(package, problem, tests, is_partial)?;
    if is_scored(&problem.groups) {
        let total: f64 = folders.iter().map(|folder| folder.points).sum();
        let keys = format!("max_score: {total}\nscore_aggregation: sum\n");
        package.write("data/secret/test_group.yaml", keys)?;
    }
    let writer = TestWriter::new(package, problem, tests);
    for folder in folders.iter().filter(|folder| !folder.tests.is_empty()) {
        let worth = Vec::from_iter(is_partial.then(|| folder.worth()));
        let args_key = |args: &[String]| {
            format!("output_validator_args: {}\n", json!([&worth, args].concat()))
        };
        let mut keys = String::new();
        if folder.name.starts_with("secret/") {
            keys += &folder.scoring_keys();
            if let Some(group) = folder.group
                && let Some(words) =
                    group_limits::arguments(package, problem, group, &folder.tests)?
            {
                keys += &format!("input_validator_args: {}\n", json!({ "spec": words }));
            }
        }
        if is_partial || !args.is_empty() {
            keys += &args_key(args);
        }
        if !keys.is_empty() {
            package.write(&format!("data/{}/test_group.yaml", folder.name), keys)?;
        }
        let stems = writer.write_cases(package, &folder.name, &folder.tests)?;
        for (stem, test) in stems.iter().zip(&folder.tests) {
            let own_args = problem.checker_args_by_test.get(&test.name);
            let mut keys = own_args.map(|args| args_key(args)).unwrap_or_default();
            for (ending, key) in [("desc", "description"), ("hint", "hint")] {
                if let Some(path) = writer.companion(test, ending) {
                    keys += &format!("{key}: {}\n", json!(text::read(&path)?.trim()));
                }
            }
            if !keys.is_empty() {
                package.write(&format!("{stem}.yaml"), keys)?;
            }
            if folder.name == "sample" {
                write_shown(package, &writer, test, stem)?;
            }
        }
    }
    statement::note_missing_dialogues(package, problem);
    Ok(folders)
}

/// Writes what contestants see in the place of a sample's own files. The format wants each such
/// file twice, for the statement and for download.
fn write_shown(package: &Package, writer: &TestWriter, test: &Test, stem: &str) -> Result<()> {
    if let Some(path) = writer.companion(test, "interaction") {
        let dialogue = text::read(&path)?;
        let lines = Vec::from_iter(dialogue.lines().filter(|line| !line.is_empty()));
        package.write(&format!("{stem}.interaction"), lines.join("\n") + "\n")?;
        for (side, mark) in [("in", '<'), ("ans", '>')] {
            let said = lines.iter().filter_map(|line| line.strip_prefix(mark));
            let said: String = said.flat_map(|line| [line, "\n"]).collect();
            package.write(&format!("{stem}.{side}.download"), said)?;
        }
        return Ok(());
    }
    for side in ["in", "ans"] {
        let Some(shown) = writer.companion(test, &format!("{side}.statement")) else { continue };
        let download = writer.companion(test, &format!("{side}.download"));
        package.write(&format!("{stem}.{side}.statement"), text::read_test(&shown)?)?;
        let download = text::read_test(&download.unwrap_or(shown))?;
        package.write(&format!("{stem}.{side}.download"), download)?;
    }
    Ok(())
}

/// `sample`, and then `secret` or the groups in it.
fn folders<'a>(
    package: &mut Package,
    problem: &'a Problem,
    tests: &'a [Test],
    is_partial: bool,
) -> Result<Vec<Folder<'a>>> {
    let (samples, secret): (Vec<_>, Vec<_>) = tests.iter().partition(|test| is_sample(test));
    let mut folders = vec![Folder::worthless("sample", samples.clone())];
    if !is_scored(&problem.groups) {
        // A package must have a secret test.
        folders.push(Folder::worthless("secret", if secret.is_empty() { samples } else { secret }));
        return Ok(folders);
    }
    // By a group's name, the pass-fail folder that holds all its tests.
    let mut gates: BTreeMap<&str, String> = BTreeMap::new();
    for (number, group) in numbered(&problem.groups) {
        let members = members(group, tests)?;
        let are_the_samples =
            members.len() == samples.len() && members.iter().all(|test| is_sample(test));
        if are_the_samples && group.points == 0.0 && group.depends_on.is_empty() {
            folders[0].group.get_or_insert(group);
            gates.insert(&group.name, "sample".into());
            continue;
        }
        let name = format!("secret/{number}-{}", safe_name(&group.name));
        let needed = group.depends_on.iter().filter_map(|needed| gates.get(&**needed));
        let requires = Vec::from_iter(needed.cloned());
        let folder = |suffix: &str, tests, points, scoring| Folder {
            name: format!("{name}{suffix}"),
            group: Some(group),
            tests,
            points,
            scoring,
            requires: requires.clone(),
        };
        let is_pass_fail = match group.scoring {
            Scoring::AllOrNothing => true,
            Scoring::Min => !is_partial || group.points == 0.0,
            Scoring::PerTest => group.points == 0.0,
        };
        if is_pass_fail {
            folders.push(folder("", members, group.points, Scoring::AllOrNothing));
            gates.insert(&group.name, name.clone());
            continue;
        }
        if group.scoring == Scoring::Min {
            folders.push(folder("", members.clone(), group.points, Scoring::Min));
        } else {
            let parts = parts_of_equal_worth(package, group, &members)?;
            for (number, (tests, points)) in numbered(&parts) {
                let suffix = if parts.len() == 1 { String::new() } else { format!("-{number}") };
                let scoring = if *points == 0.0 { Scoring::AllOrNothing } else { Scoring::PerTest };
                folders.push(folder(&suffix, tests.clone(), *points, scoring));
            }
        }
        // Only a pass-fail group can be required, so one that earns nothing repeats these tests.
        if problem.groups.iter().any(|later| later.depends_on.contains(&group.name)) {
            let gate = folder("-passed", members, 0.0, Scoring::AllOrNothing);
            gates.insert(&group.name, gate.name.clone());
            folders.push(gate);
        }
    }
    let ungrouped = Vec::from_iter(secret.into_iter().filter(|test| test.groups.is_empty()));
    if !ungrouped.is_empty() {
        folders.push(Folder::worthless("secret/ungrouped", ungrouped));
    }
    Ok(folders)
}

/// The format shares a folder's points equally, so tests of another worth need another folder.
/// Gives each part's tests, and their points in all.
fn parts_of_equal_worth<'a>(
    package: &mut Package,
    group: &Group,
    members: &[&'a Test],
) -> Result<Vec<(Vec<&'a Test>, f64)>> {
    let sharers = members.iter().filter(|test| test.points.is_none()).count();
    let share = unassigned(group, members) / sharers as f64;
    let mut parts: Vec<(Vec<&Test>, f64)> = Vec::new();
    for test in members {
        let worth = test.points.unwrap_or(share);
        match parts.iter_mut().find(|(_, known)| rounded(*known) == rounded(worth)) {
            Some((tests, _)) => tests.push(test),
            None => parts.push((vec![test], worth)),
        }
    }
    for (tests, points) in &mut parts {
        *points = rounded(*points * tests.len() as f64);
        ensure!(
            points.fract() == 0.0,
            "in the 2025-09 format, tests of equal worth must come to whole points, and those like \
             {} in the group `{}` come to {points}; change that, or use --format kattis",
            tests[0].name,
            group.name
        );
    }
    package.warnings.extend(misfit(group, parts.iter().map(|(_, points)| points).sum()));
    Ok(parts)
}
