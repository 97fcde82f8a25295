//! One input on which a solution failed, with the evidence.

use std::time::Duration;

use refute_generators::Input;

use super::{GeneratorProgram, Origin, Original, Variant, WholeTest};
use crate::judge::Evidence;
use crate::problem::Verdict;
use crate::run::End;

/// A valid input on which the solution is wrong, crashes or breaks a limit.
#[derive(Clone)]
pub struct Failure {
    pub verdict: Verdict,
    pub end: End,
    /// The checker's words, or how the run ended.
    pub message: String,
    pub evidence: Evidence,
    /// The solution failed in `failed` of `tries` cold runs.
    pub failed: u32,
    pub tries: u32,
    pub margin: Margin,
    pub solution_time: Duration,
    /// How the solution has to be run for the failure to show.
    pub(crate) variant: Variant,
    pub(crate) reference_time: Duration,
    /// Whether a reference answered the input. If not, the evidence holds no answer.
    pub(crate) is_answered: bool,
    /// Whether the solution broke a limit that the reference was not seen to keep to either. That
    /// only says that the input is heavy, which matters less than any other failure.
    pub(crate) is_heavy_for_both: bool,
    /// Whether the reference failed an assertion on the input, which may be only about its size.
    pub(crate) is_ruled_out: bool,
}

/// By how much a time or memory limit is broken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Margin {
    Unmeasured,
    /// The limit is broken by so little that the verdict may differ on another machine or run.
    Narrow,
    Wide,
}

impl Failure {
    /// Whether this failure has `other`'s verdict, for a crash the same signal or exit code, and an answer
    /// if `other` has one.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        self.verdict == other.verdict
            && (self.verdict != Verdict::RE || self.end == other.end)
            && (self.is_answered || !other.is_answered)
    }

    pub(crate) fn answer(&self) -> Option<&[u8]> {
        self.is_answered.then_some(&self.evidence.answer)
    }

    pub(super) fn as_original(&self) -> Original {
        Original { input: self.evidence.input.clone(), answer: self.answer().map(Vec::from) }
    }

    /// How long the solution and the reference together take on this input.
    pub(crate) fn cost(&self) -> Duration {
        self.solution_time + self.reference_time
    }
}

/// A failure as it was first seen, on its way to becoming a counterexample.
pub struct FailingInput {
    pub origin: Origin,
    pub failure: Box<Failure>,
    /// The input with its structure, if that is at hand.
    pub input: Option<Input>,
    /// What has to be true for the input to be valid, if an earlier search saved that with it.
    pub saved_conditions: Vec<String>,
    /// The input from which an earlier search minimised this one, if that still fails too.
    pub original: Option<Original>,
    /// The generator that printed the input, and the input's number among those that it prints.
    pub printed_by: Option<(GeneratorProgram, u64)>,
    /// Whether minimising has moved to another input altogether, which is no part of the first one.
    pub is_fresh: bool,
    /// The size of the first input, if a smaller one has taken its place.
    pub first_tokens: Option<u64>,
    /// What is known of the user's own test, if the input was cut from one.
    pub whole_test: Option<WholeTest>,
}

impl FailingInput {
    pub fn new(origin: Origin, failure: Box<Failure>) -> Self {
        Self {
            origin,
            failure,
            input: None,
            saved_conditions: Vec::new(),
            original: None,
            printed_by: None,
            is_fresh: false,
            first_tokens: None,
            whole_test: None,
        }
    }
}
