//! The output validator of a package in either version of the ICPC/Kattis format.

use anyhow::Result;
use refute_checker::Builtin;

use super::jury::{COMPARE, Jury, Role};
use super::sources::Files;
use super::{Package, answer, programs};
use crate::problem::{Problem, Protocol, Test};

/// How a package's outputs are validated.
pub(super) struct Validation {
    /// False for the format's default validator.
    pub is_custom: bool,
    pub args: Vec<String>,
}

/// Where a format wants its output validator, and what it lets that be.
pub(super) struct Place {
    pub program: &'static str,
    /// For the validator that stands in for a built-in checker.
    pub comparison: &'static str,
    /// The endings of the sources that a judge builds and runs without a script.
    pub plain_endings: &'static [&'static str],
    /// Whether each test's first argument tells what a partial score is a part of.
    pub is_told_worth: bool,
}

/// Writes the checker or interactor, if one is needed.
pub(super) fn write(
    package: &mut Package,
    problem: &Problem,
    tests: &[Test],
    jury: &Jury,
    place: &Place,
) -> Result<Validation> {
    if let (Some(builtin), []) = (jury.builtin, &jury.programs[..]) {
        return compare(package, builtin, tests, place);
    }
    let is_kattis = |role: &Role| role.protocol() == Some(Protocol::Kattis);
    // The `run` script holds the arguments for any other protocol, and for an interactor, to which
    // DOMjudge passes none.
    let takes_args = jury.programs.iter().any(|(_, role)| is_kattis(role))
        && (problem.interactor.is_none() || !problem.checker_args_by_test.is_empty());
    let args = if takes_args { problem.checker_args.clone() } else { Vec::new() };
    let validation = Validation { is_custom: true, args };
    if let [(source, role)] = &jury.programs[..]
        && is_kattis(role)
        && source.args().is_empty()
        && validation.args == problem.checker_args
        && !place.is_told_worth
    {
        let files = Files::of(source, problem)?;
        if files.has_scripts() || files.is_plain() && place.plain_endings.contains(&files.ending())
        {
            files.write(package, place.program)?;
            return Ok(validation);
        }
    }
    let options =
        programs::Options { passes_args_on: takes_args, is_told_worth: place.is_told_worth };
    programs::adapt_jury(package, problem, place.program, jury, options)?;
    Ok(validation)
}

/// Sets up the default validator to act as `builtin` does, or else writes one that does.
fn compare(
    package: &Package,
    builtin: Builtin,
    tests: &[Test],
    place: &Place,
) -> Result<Validation> {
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
            package.write(&format!("{}/compare.py", place.comparison), COMPARE)?;
            return Ok(Validation { is_custom: true, args: vec![builtin.to_string()] });
        }
    };
    Ok(Validation { is_custom: false, args: flags.split_whitespace().map(String::from).collect() })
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
