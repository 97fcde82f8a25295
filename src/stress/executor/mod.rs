//! Runs one input, and says what was seen. This is all that the search knows of programs.

mod confirming;
mod processes;
mod self_check;
mod signs;

use std::time::Duration;

use anyhow::Result;

pub use confirming::Confirming;
pub use processes::Processes;

use super::Failure;
use crate::cancel::Cancel;
use crate::judge::ReferenceFailure;
use crate::run::{Limits, Start, Trace};

/// One thread's way to try inputs. An error is never the solution's fault.
pub trait Executor {
    fn execute(&mut self, trial: Trial, cancel: Cancel) -> Result<Observation>;
}

/// An input, and how to run it.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub input: &'a [u8],
    pub start: Start,
    pub limits: TrialLimits,
}

#[derive(Clone, Copy)]
pub struct TrialLimits {
    pub solution: Limits,
    /// How long to wait for the reference, beyond a few times what the solution took. With `None`,
    /// the reference is not asked.
    pub reference: Option<Duration>,
    pub variant: Variant,
}

/// A way to run the solution. Most of them show a fault that an ordinary run may hide.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Variant {
    #[default]
    Ordinary,
    /// The stack and the heap start with a pattern in them, where they are often zero by luck.
    FilledMemory,
    /// The last case of the input is also run alone, and must get the same answer.
    CaseAlone,
    /// The solution is built with checks for overflow and bad indices.
    Sanitized,
    /// The solution is built to record what it does. This only guides a search, and decides nothing.
    Traced,
}

/// What came of a trial, whether or not the solution passed.
#[derive(Default)]
pub struct Observation {
    pub result: TrialResult,
    /// What the reference said, if there is one and it was asked.
    pub answer: Option<Result<Vec<u8>, ReferenceFailure>>,
    pub solution_time: Duration,
    pub solution_memory_kib: u64,
    pub reference_time: Duration,
    pub trace: Option<Trace>,
}

#[derive(Default)]
pub enum TrialResult {
    /// If a reference gave no answer, this says only that the solution ran within its limits.
    Passed,
    Failed(Box<Failure>),
    Invalid(Rejection),
    /// The trial was cancelled, or an interactor lacked the reference's answer.
    #[default]
    Untried,
}

/// Why an input is invalid.
pub struct Rejection {
    pub reason: String,
    /// Whether the reference showed that, and no validator.
    pub is_by_reference: bool,
}

impl Observation {
    pub fn is_answered(&self) -> bool {
        matches!(self.answer, Some(Ok(_)))
    }

    /// The pairs of numbers that a traced run compared. Loops compare their counters all the time,
    /// which says nothing of the input, so pairs that are all but equal are left out.
    pub fn comparisons(&self) -> Vec<[i64; 2]> {
        let pairs = self.trace.iter().flat_map(|trace| &trace.comparisons).map(|&(_, pair)| pair);
        pairs.filter(|[left, right]| left.abs_diff(*right) > 1).collect()
    }

    pub fn reference_failure(&self) -> Option<&ReferenceFailure> {
        self.answer.as_ref()?.as_ref().err()
    }

    /// The failure that was seen, if it is like `other`.
    pub fn failure_like(self, other: &Failure) -> Option<Box<Failure>> {
        match self.result {
            TrialResult::Failed(failure) if failure.is_like(other) => Some(failure),
            _ => None,
        }
    }
}
