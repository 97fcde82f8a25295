//! A package in the legacy ICPC/Kattis format, which is the one that every such judge reads.

use std::fs;

use anyhow::{Result, ensure};

use super::jury::{Jury, Role};
use super::statement::{self, Statement};
use super::validators::{self, Place, Validation};
use super::{Format, Package, data, losses, programs, submissions};
use crate::problem::{Problem, Test, is_scored};

/// The format's default limit on output, in MiB.
const OUTPUT_LIMIT: u64 = 8;

pub(super) const FORMAT: Format =
    Format { name: "kattis", about: "An ICPC/Kattis package in the legacy format", check, write };

fn check(problem: &Problem) -> Result<()> {
    check_streams(problem)?;
    Jury::check(problem)?;
    ensure!(
        problem.passes.is_none()
            && problem.graders.files.is_empty()
            && problem.checker_args_by_test.is_empty(),
        "a Kattis export cannot hold passes, graders, or flags for single tests; --format icpc can"
    );
    Ok(())
}

pub(super) fn check_streams(problem: &Problem) -> Result<()> {
    ensure!(
        problem.input_file.is_none() && problem.output_file.is_none(),
        "a Kattis problem uses the standard streams; remove `input_file` and `output_file`, or use \
         --format cms"
    );
    Ok(())
}

pub(super) fn check_name(package: &mut Package) {
    let name = &package.name;
    if !name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit()) {
        package
            .warn(format!("rename `{name}`: Kattis allows only a-z and 0-9 in a package's name"));
    }
}

/// Writes the input validators. Returns true if there is one for the spec, at `spec_file`.
pub(super) fn input_validators(
    package: &mut Package,
    problem: &Problem,
    spec_file: &str,
) -> Result<bool> {
    let spec = problem.load_spec()?;
    if let Some(spec) = &spec {
        package.write(spec_file, super::group_limits::validator(problem, spec)?)?;
    }
    for (number, validator) in (1..).zip(problem.validators()) {
        let name = if number == 1 { "custom".to_owned() } else { format!("custom{number}") };
        let place = format!("input_validators/{name}");
        match validator.path() {
            Some(path) if validator.is_checktestdata() => {
                package.copy(&format!("{place}.ctd"), path)?
            }
            // A package's further validators may need the arguments that it gives them for each test.
            _ if number > 1 && problem.imported => {
                package.warn(format!("the validator {validator} is not exported; add it by hand"))
            }
            _ => programs::adapt(package, problem, &place, &[(validator, Role::Validator)])?,
        }
    }
    if spec.is_none() && problem.validator.is_none() {
        package
            .warn("Kattis requires an input validator; give the problem a `spec` or a `validator`");
    }
    Ok(spec.is_some())
}

fn write(package: &mut Package, problem: &Problem, tests: &[Test]) -> Result<()> {
    check_name(package);
    input_validators(package, problem, "input_validators/spec.rs")?;
    let validation = output_validator(package, problem, tests)?;
    package.write("problem.yaml", settings(problem, tests, &validation)?)?;
    // The format derives its time limit from the submissions. DOMjudge and refute read this file.
    package.write(".timelimit", format!("{}\n", problem.limits.cpu.as_secs_f64()))?;
    write_statement(package, problem, tests)?;
    package.copy_attachments(problem, "attachments")?;
    data::write(package, problem, tests)?;
    submissions::write(package, problem)?;
    if !problem.validation_tests.is_empty() {
        package.warn(
            "the tests of the validator and the checker are left out, which --format icpc keeps",
        );
    }
    package.warnings.extend(losses::of_package(problem));
    Ok(())
}

fn settings(problem: &Problem, tests: &[Test], validation: &str) -> Result<String> {
    // A JSON string is also a YAML one.
    let name = serde_json::to_string(&problem.title)?;
    let kind = if is_scored(&problem.groups) { "scoring" } else { "pass-fail" };
    let (memory, output) = (problem.limits.memory >> 20, output_limit(problem, tests));
    Ok(format!(
        "name: {name}\ntype: {kind}\n{validation}\nlimits:\n  memory: {memory}\n  output: {output}\n"
    ))
}

/// In MiB, with room for twice the longest answer.
pub(super) fn output_limit(problem: &Problem, tests: &[Test]) -> u64 {
    let answers = tests.iter().filter_map(|test| fs::metadata(test.answer.as_ref()?).ok());
    let least = if problem.imported { problem.limits.output >> 20 } else { OUTPUT_LIMIT };
    answers.map(|answer| (2 * answer.len()).div_ceil(1 << 20)).fold(least, u64::max)
}

/// Writes the checker or interactor, if one is needed, and gives its lines of `problem.yaml`.
fn output_validator(package: &mut Package, problem: &Problem, tests: &[Test]) -> Result<String> {
    let jury = Jury::of(package, problem);
    let place = Place {
        program: "output_validators/custom",
        comparison: "output_validators/compare",
        plain_endings: &["c", "cc", "cpp", "cxx", "py", "py3", "rs", "java", "kt", "go", "js"],
        is_told_worth: false,
    };
    let Validation { is_custom, args } = validators::write(package, problem, tests, &jury, &place)?;
    if is_scored(&problem.groups) && jury.may_give_partial_scores(problem) {
        package.warn(
            "a test passes or fails in the package: a checker's partial scores are lost, which \
             --format icpc keeps",
        );
    }
    if args.iter().any(|arg| arg.is_empty() || arg.contains(char::is_whitespace)) {
        package.warn("Kattis splits the checker's arguments at every space");
    }
    let kind = if is_custom { "custom" } else { "default" };
    let mode = if problem.interactor.is_some() { " interactive" } else { "" };
    let flags = serde_json::to_string(&args.join(" "))?;
    Ok(format!("validation: {kind}{mode}\nvalidator_flags: {flags}"))
}

/// Kattis typesets the LaTeX. DOMjudge shows only `problem.pdf` or else `problem.html`, and no sample
/// of an interactive problem but those in it.
fn write_statement(package: &mut Package, problem: &Problem, tests: &[Test]) -> Result<()> {
    let statement = Statement::read(package, problem)?;
    statement.write_latex(package, "problem_statement", &[])?;
    match statement::pdf(problem) {
        Some(pdf) => package.copy("problem.pdf", &pdf),
        None => {
            package.write("problem.html", statement.html(&statement::samples(problem, tests)?)?)
        }
    }
}
