//! A package in the legacy ICPC/Kattis format, which is the one that every such judge reads.

use std::fs;

use anyhow::{Result, ensure};
use refute_checker::Builtin;

use super::programs::{self, Role};
use super::sources::Files;
use super::{Format, Package, answer, data, latex, losses, submissions};
use crate::files;
use crate::problem::{CheckerChoice, Problem, Protocol, Test, is_scored};
use crate::text;

/// The format's default limit on output, in MiB.
const OUTPUT_LIMIT: u64 = 8;

pub(super) const FORMAT: Format =
    Format { name: "kattis", about: "An ICPC/Kattis package in the legacy format", check, write };

fn check(problem: &Problem) -> Result<()> {
    let has_rare_checker = matches!(problem.checker, CheckerChoice::Program(_, protocol) if protocol.is_for_checkers_only());
    ensure!(
        problem.passes.is_none()
            && problem.graders.files.is_empty()
            && problem.checker_args_by_test.is_empty()
            && !has_rare_checker,
        "a Kattis export cannot hold passes, graders, a Lemon, HUSTOJ or QDUOJ checker, or flags for single tests; \
         --format plain writes the tests alone"
    );
    Ok(())
}

fn write(package: &mut Package, problem: &Problem, tests: &[Test]) -> Result<()> {
    ensure!(
        problem.input_file.is_none() && problem.output_file.is_none(),
        "a Kattis problem uses the standard streams; remove `input_file` and `output_file`"
    );
    let name = files::name(&package.root);
    if !name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit()) {
        package.warn(format!("rename the folder `{name}`: Kattis allows only a-z and 0-9 there"));
    }
    let spec = problem.load_spec()?;
    if let Some(spec) = &spec {
        package
            .write("input_validators/spec.rs", super::group_limits::validator(problem, spec)?)?;
    }
    if let Some(validator) = &problem.validator {
        programs::adapt(
            package,
            problem,
            "input_validators/custom",
            &[(validator, Role::Validator)],
        )?;
    } else if spec.is_none() {
        package
            .warn("Kattis requires an input validator; give the problem a `spec` or a `validator`");
    }
    for validator in &problem.more_validators {
        package.warn(format!("the validator {validator} is not exported; add it by hand"));
    }
    let validation = output_validator(package, problem, tests)?;
    package.write("problem.yaml", settings(problem, tests, &validation)?)?;
    // The format derives its time limit from the submissions. DOMjudge and refute read this file.
    package.write(".timelimit", format!("{}\n", problem.limits.cpu.as_secs_f64()))?;
    statement(package, problem)?;
    data::write(package, problem, tests)?;
    submissions::write(package, problem)?;
    package.warnings.extend(losses::of_kattis(problem));
    Ok(())
}

fn settings(problem: &Problem, tests: &[Test], validation: &str) -> Result<String> {
    // A JSON string is also a YAML one.
    let name = serde_json::to_string(&problem.title)?;
    let kind = if is_scored(&problem.groups) { "scoring" } else { "pass-fail" };
    let answers = tests.iter().filter_map(|test| fs::metadata(test.answer.as_ref()?).ok());
    let least = if problem.imported { problem.limits.output >> 20 } else { OUTPUT_LIMIT };
    let output = answers.map(|it| (2 * it.len()).div_ceil(1 << 20)).fold(least, u64::max);
    let memory = problem.limits.memory >> 20;
    Ok(format!(
        "name: {name}\ntype: {kind}\n{validation}\nlimits:\n  memory: {memory}\n  output: {output}\n"
    ))
}

/// Writes the checker or interactor, if one is needed, and gives its lines of `problem.yaml`.
fn output_validator(package: &mut Package, problem: &Problem, tests: &[Test]) -> Result<String> {
    let mut steps = Vec::new();
    steps.extend(
        problem.interactor.iter().map(|it| (it, Role::Interactor(problem.interactor_protocol))),
    );
    match &problem.checker {
        CheckerChoice::Builtin(builtin) if steps.is_empty() => {
            return compare(package, *builtin, tests);
        }
        CheckerChoice::Builtin(builtin) if *builtin != Builtin::default() => {
            package
                .warn(format!("the checker `{builtin}` is left out: the interactor decides alone"));
        }
        // A Kattis interactor leaves nothing to check.
        CheckerChoice::Program(source, protocol)
            if steps.is_empty() || problem.interactor_protocol != Protocol::Kattis =>
        {
            steps.push((source, Role::Checker(*protocol)));
        }
        _ => {}
    }
    match steps[..] {
        [(source, Role::Checker(Protocol::Kattis) | Role::Interactor(Protocol::Kattis))]
            if source.args().is_empty() && Files::of(source, problem)?.is_plain() =>
        {
            Files::of(source, problem)?.write(package, "output_validators/custom")?;
        }
        _ => programs::adapt(package, problem, "output_validators/custom", &steps)?,
    }
    if is_scored(&problem.groups) {
        package.warn("a test passes or fails in the package: a checker's partial scores are lost");
    }
    let mode = if problem.interactor.is_some() { " interactive" } else { "" };
    // The `run` script holds the arguments for any other protocol.
    let takes_flags = steps.iter().any(|(_, role)| role.is_kattis());
    let flags = if takes_flags { &problem.checker_args[..] } else { &[] };
    if flags.iter().any(|it| it.is_empty() || it.contains(char::is_whitespace)) {
        package.warn("Kattis splits the checker's arguments at every space");
    }
    let flags = serde_json::to_string(&flags.join(" "))?;
    Ok(format!("validation: custom{mode}\nvalidator_flags: {flags}"))
}

/// Sets up the default validator to act as `builtin` does, or else writes one that does.
fn compare(package: &mut Package, builtin: Builtin, tests: &[Test]) -> Result<String> {
    let flags = match builtin {
        Builtin::Tokens => "case_sensitive".into(),
        Builtin::Nocase => String::new(),
        Builtin::Exact => "case_sensitive space_change_sensitive".into(),
        Builtin::Kattis(flags) => flags.to_string(),
        // The default validator would apply the tolerance to integers too.
        Builtin::Float(tolerance) if !has_integers(tests)? => {
            format!("case_sensitive float_tolerance {tolerance:e}")
        }
        Builtin::Float(_) | Builtin::Lines | Builtin::Unordered => {
            package.write("output_validators/compare/compare.py", include_str!("compare.py"))?;
            return Ok(format!("validation: custom\nvalidator_flags: \"{builtin}\""));
        }
    };
    Ok(format!("validation: default\nvalidator_flags: \"{flags}\""))
}

fn has_integers(tests: &[Test]) -> Result<bool> {
    let is_integer = |token: &[u8]| {
        let digits = token.strip_prefix(b"-").unwrap_or(token);
        !digits.is_empty() && digits.iter().all(u8::is_ascii_digit)
    };
    for test in tests {
        if answer(test)?.split(u8::is_ascii_whitespace).any(is_integer) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn statement(package: &mut Package, problem: &Problem) -> Result<()> {
    let path = problem.folder.join("statement.md");
    let markdown = if path.is_file() {
        text::read(&path)?
    } else {
        package.warn("there is no statement.md, so the statement is only a title");
        String::new()
    };
    let text = latex::statement(&problem.title, &markdown, &mut package.warnings);
    package.write("problem_statement/problem.en.tex", text)
}
