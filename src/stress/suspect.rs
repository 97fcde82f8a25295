//! Tells a verdict from a suspect.
//!
//! A *suspect* is a failure that rests on something which refute guessed. Its *conditions* say what
//! has to be true for it to be a bug. A failure with no conditions is a verdict.

use std::sync::atomic::Ordering::Relaxed;

use refute_checker::Builtin;
use refute_generators::{Open, Strictness};

use super::candidate::Candidate;
use super::{FailingInput, Failure, InputFormat, Tester, Variant, WholeTest, crash, odd_answer};
use crate::judge::ReferenceFailure;
use crate::problem::{SpecFile, Verdict};
use crate::program::{CrashSite, crash_site};

/// Words by which a sanitizer reports a bad index, and a number that is too large for its type.
const OVERRUNS: [&str; 5] =
    ["out of bounds", "out-of-bounds", "buffer-overflow", "buffer-underflow", "insufficient space"];
const OVERFLOWS: [&str; 2] = ["signed integer overflow", "shift exponent"];

pub const LEARNED_FORMAT: &str =
    "the statement allows this input, which was minimised under a format learned from a generator";

const GUESSED_FORMAT: &str =
    "the statement allows this input, whose format is a guess from examples";

/// What has to be true for `input` to be valid.
pub fn input_conditions(tester: &Tester, input: &[u8]) -> Vec<String> {
    if tester.premises.is_users_own(input) {
        return Vec::new();
    }
    let mut conditions = format_conditions(tester);
    if let InputFormat::Found { format, .. } = &tester.premises.format
        && tester.programs.validators.is_empty()
    {
        let ways = format.beyond(input).into_iter();
        conditions.extend(ways.map(|way| format!("an input may go beyond the samples: {way}")));
    }
    conditions
}

/// The same for a piece of the user's test, if the solution was not seen to fail on the whole. A
/// generator's format vouches only for minimising a failure on a valid input.
pub fn piece_condition(tester: &Tester, whole_test: Option<WholeTest>) -> Option<String> {
    let has_no_valid_failure = whole_test.is_some_and(|whole| whole != WholeTest::Fails);
    (learns_from_generator(tester) && has_no_valid_failure).then(|| GUESSED_FORMAT.into())
}

/// Whether nothing vouches for a minimised input but a format that is learned from the generator.
pub fn learns_from_generator(tester: &Tester) -> bool {
    matches!(tester.premises.format, InputFormat::OfGenerator)
        && tester.programs.validators.is_empty()
}

/// Two programs that both fail on a short input suggest a rule that refute's format has missed.
pub fn both_fail_condition(
    tester: &Tester,
    failure: &Failure,
    input: &Candidate,
) -> Option<String> {
    let do_both_fail = tester.programs.reference.is_some() && !failure.is_answered;
    let may_be_invalid = tester.premises.is_format_inferred()
        && tester.programs.validators.is_empty()
        && !tester.premises.is_users_own(input.text());
    (do_both_fail && input.is_short() && may_be_invalid)
        .then(|| "the statement allows this input, although the reference fails on it too".into())
}

/// Whether the assertion that the reference failed on `input` may say only that the input is too
/// large for it. An assertion that has failed on a tiny input is about something else.
pub fn may_assert_size(tester: &Tester, input: &[u8], why: &ReferenceFailure) -> bool {
    let (Some(reference), ReferenceFailure::Ended { stderr, .. }) =
        (&tester.programs.reference, why)
    else {
        return false;
    };
    if tester.premises.spec().is_none() || !format_conditions(tester).is_empty() {
        return false;
    }
    let Ok(input) = tester.premises.tidy(input.to_vec()) else { return false };
    let line = crash_site(stderr, reference.source()).map(|site| site.line);
    let mut validating_lines = tester.validating_lines.lock().expect("no worker panicked");
    if input.is_tiny() {
        validating_lines.insert(line);
    }
    !input.is_modest() && !validating_lines.contains(&line)
}

/// What has to be true for any input that refute made up to be valid.
pub fn format_conditions(tester: &Tester) -> Vec<String> {
    let condition = |open: &Open| match open {
        Open::Layout => GUESSED_FORMAT.to_owned(),
        Open::Limit(name) => format!("the statement allows this {name}, whose limits are a guess"),
        Open::Clause(text) => format!("the input obeys \"{text}\""),
    };
    match &tester.premises.format {
        _ if !tester.programs.validators.is_empty() => Vec::new(),
        InputFormat::Found { format, .. } => format.open.iter().map(condition).collect(),
        InputFormat::OfExamples => vec![GUESSED_FORMAT.into()],
        InputFormat::Given(file) => {
            let path = file.path.display();
            let clauses = file.open_clauses().into_iter();
            clauses
                .map(|clause| {
                    format!("the input is right as to \"{clause}\", which {path} calls open")
                })
                .collect()
        }
        _ => Vec::new(),
    }
}

/// What has to be true for the solution's output, or the end of its run, to be wrong.
pub fn output_conditions(tester: &Tester, failure: &Failure) -> Vec<String> {
    let mut conditions = Vec::from_iter(self_check_condition(failure.variant).map(String::from));
    let (premises, evidence) = (tester.premises, &failure.evidence);
    if premises.guessed_limits.contains(&failure.verdict) && !premises.is_set_up_by_user() {
        let flag = if failure.verdict == Verdict::TLE { "--time-limit" } else { "--memory-limit" };
        conditions.push(format!("the judge's limit is no higher than the usual one; give {flag}"));
    }
    if let Some(place) = &premises.windows_format {
        conditions.push(format!(
            "the judge does not run on Windows, or it fails with `%lld` too: {place}"
        ));
    }
    if failure.is_ruled_out {
        conditions.push("the assertion that the reference fails here is only about size".into());
    }
    if is_reference_silent(tester, failure) {
        conditions.push("the right output is empty here, as the reference's is".into());
    }
    // A statement that seemed to leave nothing open may have made a promise in its story.
    if premises.is_format_inferred()
        && tester.programs.validators.is_empty()
        && rests_on_reference(tester, failure)
        && let Some(token) = odd_answer::find(premises, &evidence.input, &evidence.answer)
    {
        conditions.push(format!(
            "the reference's `{token}` is a real answer, and no sign of a broken promise"
        ));
    }
    if failure.verdict != Verdict::WA || evidence.mismatch.is_none() {
        return conditions;
    }
    if let Some(part) = &premises.fixed_part {
        if part.difference(&evidence.input, &evidence.output, &evidence.answer).is_none() {
            conditions.push(format!(
                "this output is not one of the right answers: \"{}\"",
                part.stated.sentence
            ));
        }
    } else if !premises.is_set_up_by_user()
        && !premises.is_checker_named
        && let Some(lenient @ (Builtin::Nocase | Builtin::Float(_))) =
            refute_checker::suggest(&evidence.output, &evidence.answer)
    {
        conditions.push(format!("the judge minds a difference in {}", lenient.overlooks()));
    }
    conditions
}

/// Whether a failure is a wrong answer by the reference's word alone, and not by a sample's.
pub fn rests_on_reference(tester: &Tester, failure: &Failure) -> bool {
    failure.verdict == Verdict::WA
        && failure.is_answered
        && tester.programs.grading.kind.is_batch()
        && tester.premises.sample_answer(&failure.evidence.input).is_none()
}

/// Whether the reference printed nothing, although no sample shows that an answer can be empty.
fn is_reference_silent(tester: &Tester, failure: &Failure) -> bool {
    let is_empty = |answer: &[u8]| answer.trim_ascii().is_empty();
    let mut answers = tester.premises.samples.iter().filter_map(|sample| sample.answer.as_deref());
    is_empty(&failure.evidence.answer)
        && rests_on_reference(tester, failure)
        && !answers.any(is_empty)
}

/// What has to be true of a reference whose behaviour is undefined on the failing input. This
/// takes a second build of the reference, so it is asked only of the final input.
pub fn reference_condition(tester: &Tester, failure: &Failure) -> Option<String> {
    if !rests_on_reference(tester, failure) {
        return None;
    }
    let site = crash::locate_in_reference(tester, &failure.evidence.input)?;

    // A hash overflows on purpose, so an overflow does not excuse a solution that fails a sample.
    let fault = if OVERRUNS.iter().any(|sign| site.what.contains(sign)) {
        "goes out of bounds"
    } else if is_overflow(&site) && !tester.has_failed_sample.load(Relaxed) {
        "overflows"
    } else {
        return None;
    };
    let (path, line, what) = (site.path.display(), site.line, &site.what);
    Some(format!("the reference is right here, although {path}:{line} {fault}: {what}"))
}

pub fn is_overflow(site: &CrashSite) -> bool {
    OVERFLOWS.iter().any(|sign| site.what.contains(sign))
}

/// How much more a failure assumes than some other failure might. At zero, a search can do no better.
pub fn doubt(tester: &Tester, failure: &Failure) -> usize {
    let mut doubt = output_conditions(tester, failure).len();
    if let InputFormat::Found { stages, .. } = &tester.premises.format
        && stages.len() > 1
        && tester.programs.validators.is_empty()
    {
        let allows = |stage: &&SpecFile| {
            stage.spec.validate(&failure.evidence.input, Strictness::Lenient).is_ok()
        };
        doubt += stages.iter().take_while(|stage| !allows(stage)).count();
    }
    doubt
}

/// The same for a failure that may have been saved with conditions of its own.
pub fn doubt_of_input(tester: &Tester, failing: &FailingInput) -> usize {
    doubt(tester, &failing.failure) + failing.saved_conditions.len()
}

fn self_check_condition(variant: Variant) -> Option<&'static str> {
    match variant {
        Variant::FilledMemory => {
            Some("fresh memory holds garbage on the judge, as it did in this run")
        }
        Variant::CaseAlone => Some("the last case has only one right answer, wherever it stands"),
        Variant::Sanitized => {
            Some("the undefined behaviour does harm on the judge; the ordinary build passes here")
        }
        Variant::Ordinary | Variant::Traced => None,
    }
}
