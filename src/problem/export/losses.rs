//! Names the parts of a problem that a package has no place for.

use super::submissions::is_exported;
use crate::files;
use crate::problem::{Problem, is_scored};

/// Folders of a package that contestants see, or that have no bearing on a verdict in refute.
const EXTRA_FOLDERS: [&str; 7] = [
    "statement",
    "statements",
    "problem_statement",
    "solution",
    "generators",
    "input_visualizer",
    "output_visualizer",
];

/// A warning for each part that neither version of the ICPC/Kattis format gets.
pub(super) fn of_package(problem: &Problem) -> Vec<String> {
    let mut warnings = of_any(problem);
    let exported = problem.validator.as_ref().map(ToString::to_string);
    let mut told = problem.validator_args.iter().filter(|(_, args)| !args.is_empty());
    if told.any(|((_, validator), _)| Some(validator) == exported.as_ref()) {
        warnings.push("the validator is not told a test's own arguments, such as its group".into());
    }
    warnings
}

/// A warning for each part that no format's writer looks at.
pub(super) fn of_any(problem: &Problem) -> Vec<String> {
    let mut warnings = Vec::new();
    if !problem.groups.is_empty() && !is_scored(&problem.groups) {
        warnings.push("the groups are left out, as none is worth points".into());
    }
    if problem.scheme.is_some() {
        warnings.push(
            "the package's own rules of scoring become a sum over plain groups; compare the scores"
                .into(),
        );
    }
    let brute = problem.brute.as_ref().map(|brute| &brute.source);
    if let Some(brute) = brute.filter(|brute| !is_exported(brute, problem)) {
        warnings.push(format!(
            "the brute force {brute} is left out, as it is not among the [[solutions]]"
        ));
    }
    let helpers = problem.validators().chain(&problem.interactor).flat_map(|source| source.args());
    for argument in helpers.chain(&problem.checker_args) {
        if problem.folder.join(argument).is_file() {
            warnings
                .push(format!("the file {argument}, which is a program's argument, is left out"));
        }
    }
    let present = files::visible_in(&problem.folder.join(".")).unwrap_or_default();
    let extras = present
        .iter()
        .map(|path| files::name(path))
        .filter(|name| problem.imported && EXTRA_FOLDERS.contains(&&**name));
    warnings.extend(extras.map(|name| format!("{name} is left out; copy what you need of it")));
    if problem.imported {
        warnings.push("any author, source and licence are left out".into());
    }
    warnings
}
