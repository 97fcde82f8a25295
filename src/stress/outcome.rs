//! What a search has to tell: along the way, and at its end.

use std::path::{Path, PathBuf};
use std::time::Duration;

use refute_generators::{Below, Extent, Gauge, Spec};

use super::slowest::TimedInput;
use super::{Failure, Slowest, Variant, suspect};
use crate::judge::ReferenceFailure;
use crate::program::CrashSite;

/// What happens along the way.
pub enum Event<'a> {
    Searching(&'a Tally),
    /// A failure is taking a while to minimise and check. The caller may save it, and say where.
    Found {
        failure: &'a Failure,
        input_conditions: &'a [String],
        path: Option<&'a Path>,
    },
    Learning {
        examples: u64,
    },
    /// Small inputs are being tried in the place of one that is slow, or too large for the reference.
    Cutting {
        pieces: u64,
    },
    Minimising {
        tokens: u64,
        runs: u64,
    },
    /// The solution or the reference is being run again under sanitizers.
    Sanitizing,
    /// The reference failed within `limit` on an input of this size, which will now be avoided.
    BackedOff {
        size: Extent,
        failure: &'a ReferenceFailure,
        limit: Duration,
    },
    /// Every saved failure passes, and the search goes on with new inputs.
    Mended,
    Warning(&'a str),
}

/// How far a search got.
#[derive(Default)]
pub struct Coverage {
    /// Empty without a spec.
    pub fields: Vec<FieldReach>,
    pub peaks: Peaks,
    /// What the reference said, if that was the same on every input.
    pub only_answer: Option<Vec<u8>>,
    /// The input that took the solution longest, of those with a shape and of those without.
    pub slowest_shaped: Option<TimedInput>,
    pub slowest_unshaped: Option<TimedInput>,
    /// How many inputs were traced, and the lines of the solution that none of them reached.
    pub traced: u64,
    pub unreached_lines: Option<Vec<usize>>,
    /// The variants in which the solution has run, besides the ordinary one.
    pub variants: Vec<Variant>,
    pub skipped_checks: Vec<SkippedCheck>,
}

/// A self-check that a search without a reference could not make.
#[derive(Clone, Copy, PartialEq)]
pub enum SkippedCheck {
    /// The solution printed two things for one input, so no two of its outputs can be compared.
    OutputVaries,
    /// Its output was never plain enough to tell one case's answer.
    CasesAlone,
    /// The build with sanitizers failed, or was not ready in time.
    Sanitizers,
}

/// The largest magnitudes that a field took.
pub struct FieldReach {
    pub gauge: Gauge,
    /// In an input that was judged, and in one that the solution at least ran on.
    pub judged: u128,
    pub run: u128,
}

/// All that came of a search, a replay or the minimising of a test.
#[derive(Default)]
pub struct Outcome {
    pub tally: Tally,
    pub counterexample: Option<Counterexample>,
    /// Only a search for new inputs has this.
    pub coverage: Option<Coverage>,
    pub slowest: Option<Slowest>,
    /// The counts that were kept from going lower, because the reference does not cope with that.
    pub floors: Vec<(String, i128)>,
    /// Whether Ctrl-C cut the work short.
    pub interrupted: bool,
}

/// How much was tried.
#[derive(Default)]
pub struct Tally {
    /// Inputs that were judged, and the cases within them.
    pub runs: u64,
    pub cases: u64,
    /// Inputs that the validator rejected.
    pub invalid: u64,
    /// Inputs that the reference showed to be invalid: by an assertion, by an odd answer, or by differing from another.
    pub ruled_out: u64,
    /// Inputs that were too large for the reference.
    pub unanswered: u64,
    /// Inputs that were skipped because they had been tried.
    pub repeats: u64,
    /// Whether the search ended early, as nothing but repeats came any more.
    pub ran_dry: bool,
    /// Whether it ended because it had judged as many inputs as it was allowed.
    pub has_spent_runs: bool,
    pub time: Duration,
    /// The most that was judged in each way, if a spec gives those a meaning.
    pub reached: Option<Extent>,
    /// For an exhaustive search, whether every valid input was judged. Another may say that it was.
    pub is_complete: Option<bool>,
    /// What was left uncompared because several answers are right.
    pub unchecked: Option<String>,
    /// Kept by a search without a reference.
    pub peaks: Option<Peaks>,
}

/// How hard the solution was pressed. A shape is the narrowings that make a full-size input.
#[derive(Clone, Default)]
pub struct Peaks {
    /// The longest time, and the shape that took it, if it was one.
    pub slowest: (Duration, Option<String>),
    pub memory_kib: u64,
    pub shapes_tried: Vec<String>,
    pub shapes_left: Vec<String>,
}

pub struct Counterexample {
    pub failure: Box<Failure>,
    /// What has to be true for the input to be valid, and for the solution to be wrong on it.
    pub input_conditions: Vec<String>,
    pub output_conditions: Vec<String>,
    pub origin: Origin,
    /// How it was made smaller, and from what size, if it was.
    pub reduction: Option<Reduction>,
    /// What came of learning the format, or why nothing did, if there was no spec.
    pub format: Option<Result<LearnedFormat, String>>,
    pub crash_site: Option<CrashSite>,
    pub tokens: u64,
    /// Whether it is a wrong answer that needs so long an input that the reference may be at fault.
    pub doubts_reference: bool,
    /// Whether the reference gave no answer, and the input's size may be why.
    pub is_beyond_reference: bool,
    /// What it was minimised from, if only a format learned from a generator vouches for it.
    pub original: Option<Original>,
    /// Whether it is another input altogether, and no part of the one that first failed.
    pub is_fresh: bool,
    /// What is known of the user's own test, if this was made from one.
    pub whole_test: Option<WholeTest>,
    /// The command that makes the generator print the input that was minimised.
    pub generator_command: Option<String>,
    /// Each way in which it goes beyond the samples, if the search had only those to go by.
    pub beyond_samples: Vec<String>,
    /// Where the caller has saved it.
    pub path: Option<PathBuf>,
}

impl Counterexample {
    /// What has to be true for it to be a bug.
    pub fn conditions(&self) -> Vec<String> {
        [&self.input_conditions[..], &self.output_conditions].concat()
    }

    /// What has to be true for the input to be valid, once its original no longer fails.
    pub fn conditions_to_save(&self) -> Vec<String> {
        let mut conditions = self.input_conditions.clone();
        if self.original.is_some() {
            conditions.push(suspect::LEARNED_FORMAT.into());
        }
        conditions
    }

    pub fn is_suspect(&self) -> bool {
        !self.conditions().is_empty()
    }
}

/// A valid input on which the solution failed, before it was minimised.
pub struct Original {
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
}

/// What happens on the whole of the test that the user gave.
#[derive(Clone, Copy, PartialEq)]
pub enum WholeTest {
    Fails,
    /// The solution runs out of time, which hides whether its answer is right.
    TimesOut,
    /// The reference gives no answer.
    Unanswered,
}

/// Where a failure was first seen.
#[derive(Clone)]
pub enum Origin {
    /// The search's input of this number, counted from 0, and its shape if it had one.
    Search(u64, Option<String>),
    /// The sample of this name.
    Sample(String),
    File(PathBuf),
    /// A piece of this file, which is slow or too large for the reference.
    Piece(PathBuf),
}

/// How a failure was made smaller.
pub struct Reduction {
    pub method: Method,
    pub from_tokens: u64,
    pub time: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// The minimiser ran until nothing helped.
    Minimised,
    /// The minimiser was stopped, or its result did not fail again.
    Unfinished,
    /// The minimiser ended by itself, but left out candidates as too many or too slow to try.
    Abridged,
    /// It breaks a limit by its size, so it was reduced only while it did so clearly.
    NeedsSize,
    /// The format is unknown, so it is the smallest that the generator was seen to make.
    Generated,
}

/// The format that a counterexample was minimised under, for want of a spec.
pub struct LearnedFormat {
    pub spec: Spec,
    pub examples: u64,
    /// The counts that are lower in the counterexample than in any example.
    pub below: Vec<Below>,
    /// If there are such counts, the smallest failing input with none, and its answer.
    pub within_seen: Option<(Vec<u8>, Option<Vec<u8>>)>,
    /// Where the caller has saved the spec and that input.
    pub spec_path: Option<PathBuf>,
    pub within_seen_path: Option<PathBuf>,
}
