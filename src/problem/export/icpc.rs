//! A package in version 2025-09 of the ICPC/Kattis format.

mod data;
mod submissions;

use anyhow::{Result, ensure};
use serde_json::json;

use super::jury::Jury;
use super::statement::{self, Statement};
use super::validators::{self, Place};
use super::{Format, Package, graders, kattis, losses};
use crate::files;
use crate::problem::{Problem, Test, is_scored};

/// What the format lets a validator write, in MiB, unless a package asks for more.
const VALIDATION_OUTPUT: u64 = 8;

pub(super) const FORMAT: Format =
    Format { name: "icpc", about: "An ICPC/Kattis package in the 2025-09 format", check, write };

fn check(problem: &Problem) -> Result<()> {
    kattis::check_streams(problem)?;
    Jury::check(problem)?;
    for group in &problem.groups {
        ensure!(
            group.points.fract() == 0.0,
            "the 2025-09 format has whole points only, and the group `{}` is worth {}; change \
             that, or use --format kattis",
            group.name,
            group.points
        );
    }
    graders::for_icpc(problem).map(drop)
}

fn write(package: &mut Package, problem: &Problem, tests: &[Test]) -> Result<()> {
    kattis::check_name(package);
    // The format has a judge build only C, C++ and Python by itself.
    if kattis::input_validators(package, problem, "input_validators/spec/spec.rs")? {
        package.write_script(
            "input_validators/spec/build",
            "#!/bin/sh\nrustc -O --edition=2021 -o run spec.rs\n",
        )?;
    }
    let jury = Jury::of(package, problem);
    let is_partial = is_scored(&problem.groups) && jury.may_give_partial_scores(problem);
    let place = Place {
        program: "output_validator",
        comparison: "output_validator",
        plain_endings: &["c", "cc", "cpp", "cxx", "py"],
        is_told_worth: is_partial,
    };
    let validation = validators::write(package, problem, tests, &jury, &place)?;
    package.write("problem.yaml", settings(problem, tests))?;
    // The format has no sample without an input, so the statement itself shows such a one.
    let dialogues = statement::lone_dialogues(problem);
    let dialogues = dialogues.iter().map(|path| statement::dialogue(path));
    let dialogues = dialogues.collect::<Result<Vec<_>>>()?;
    Statement::read(package, problem)?.write_latex(package, "statement", &dialogues)?;
    if let Some(pdf) = statement::pdf(problem) {
        package.warn(format!("{} is left out; copy it if you need it", files::name(&pdf)));
    }
    package.copy_attachments(problem, "attachments")?;
    for (name, path) in graders::for_icpc(problem)? {
        package.copy(&format!("include/{name}"), &path)?;
    }
    let folders = data::write(package, problem, tests, &validation.args, is_partial)?;
    for test in &problem.validation_tests {
        let parts = [
            ("in", Some(&test.input)),
            ("ans", test.answer.as_ref()),
            ("out", test.output.as_ref()),
        ];
        for (ending, path) in parts {
            if let Some(path) = path {
                package.copy(&format!("data/{}.{ending}", test.name), path)?;
            }
        }
    }
    let keeps_partial_scores = is_partial && folders.iter().any(|folder| !folder.is_pass_fail());
    let accepts_more = keeps_partial_scores && jury.may_score_a_rejection(problem);
    if accepts_more {
        package.warn(
            "a test that earns part of its points is AC in the package and not WA, as a rejected \
             test scores nothing there",
        );
    }
    if jury.may_give_points(problem) && is_scored(&problem.groups) {
        package.warn(
            "in the package a checker's points count only in a `per-test` or `min` group, and only \
             up to the test's share",
        );
    }
    submissions::write(package, problem, &folders, accepts_more)?;
    package.warnings.extend(losses::of_package(problem));
    Ok(())
}

/// The text of `problem.yaml`. JSON's strings and lists are also YAML's.
fn settings(problem: &Problem, tests: &[Test]) -> String {
    let kinds = [
        ("scoring", is_scored(&problem.groups)),
        ("interactive", problem.interactor.is_some()),
        ("multi-pass", problem.passes.is_some()),
    ];
    let kinds = Vec::from_iter(kinds.iter().filter(|(_, applies)| *applies).map(|(kind, _)| *kind));
    let kind = match kinds[..] {
        [] => "pass-fail".to_owned(),
        [only] => only.to_owned(),
        _ => json!(kinds).to_string(),
    };
    let (name, uuid) = (json!(problem.title), uuid(problem));
    let seconds = problem.limits.cpu.as_secs_f64();
    let mut text = format!(
        "problem_format_version: 2025-09\ntype: {kind}\nname: {name}\nuuid: {uuid}\n\
         limits:\n  time_limit: {seconds:?}\n"
    );
    // The limit must be a multiple of the resolution, which is otherwise one second.
    if seconds.fract() != 0.0 {
        text += &format!("  time_resolution: {seconds}\n");
    }
    let output = kattis::output_limit(problem, tests);
    text += &format!("  memory: {}\n  output: {output}\n", problem.limits.memory >> 20);
    // A `run` script copies the output into the feedback folder.
    if output > VALIDATION_OUTPUT {
        text += &format!("  validation_output: {}\n", output + 1);
    }
    if let Some(passes) = problem.passes {
        text += &format!("  validation_passes: {passes}\n");
    }
    text
}

/// A hash of the problem's name and title, so that a judge knows a later export for the same
/// problem. Version 8 is the one for a UUID that is made in a way of one's own.
fn uuid(problem: &Problem) -> String {
    let hex = blake3::hash(json!([problem.name, problem.title]).to_string().as_bytes()).to_hex();
    format!("{}-{}-8{}-8{}-{}", &hex[..8], &hex[8..12], &hex[12..15], &hex[15..18], &hex[18..30])
}
