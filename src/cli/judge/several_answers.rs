//! Judging when the statement allows several answers, and no checker can tell a right one.

use anyhow::{Result, ensure};

use super::Args;
use crate::cli::Status;
use crate::judge::{FixedPart, SolutionResult};
use crate::problem::Verdict;
use crate::{class, report};

/// Fails if the results would be taken as marks, which have no room for a doubt.
pub fn refuse_marks(part: &FixedPart, args: &Args) -> Result<()> {
    let gives_marks = args.solutions.len() > 1
        || args.solutions.iter().any(|text| class::is_class(text.as_ref()))
        || args.files.csv.is_some()
        || args.files.junit.is_some()
        || args.feedback.feedback.is_some()
        || args.shard.shard.is_some();
    ensure!(!gives_marks, "right solutions could be marked wrong, since {}", explanation(part));
    Ok(())
}

pub fn warn_of_unchecked(part: &FixedPart) {
    if let Some(unchecked) = part.unchecked() {
        report::warn(format_args!("{unchecked} To check the rest: refute add checker"));
    }
}

/// If it is in doubt whether there are several answers, a solution that only gave others is a suspect.
pub fn conclude(part: &FixedPart, status: Status, solutions: &[SolutionResult]) -> Status {
    let only_differs = |solution: &SolutionResult| {
        solution.verdict == Some(Verdict::WA)
            && solution.tests.iter().all(|test| matches!(test.verdict, Verdict::AC | Verdict::WA))
    };
    if !part.may_be_right() || status != Status::Failure || !solutions.iter().all(only_differs) {
        return status;
    }
    let why = explanation(part);
    report::warn(format_args!("this is only a suspect: the output may be right too, since {why}"));
    Status::Suspect
}

fn explanation(part: &FixedPart) -> String {
    format!(
        "the statement allows several answers: \"{}\"\n\
         Judge them with `refute add checker` or --checker PROGRAM, or give --checker {} to accept \
         only the expected one.",
        part.stated.sentence, part.builtin
    )
}
