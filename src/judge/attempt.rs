//! One run of a solution, with its verdict.

use std::time::Duration;

use refute_checker::Mismatch;

use super::{Judgement, Score};
use crate::problem::Verdict;
use crate::run::{Note, Outcome, Transcript};

/// What came of one run. The output is still with the runner.
pub struct Attempt {
    pub outcome: Outcome,
    pub verdict: Verdict,
    pub score: Score,
    /// The checker's or interactor's words, or how the run ended. Not yet escaped.
    pub message: String,
    pub mismatch: Option<Mismatch>,
    pub transcript: Option<Transcript>,
    pub interactor_cpu: Duration,
}

impl Attempt {
    pub(super) fn judged(outcome: Outcome, judgement: Judgement) -> Self {
        let verdict = judgement.verdict();
        let Judgement { score, message, mismatch, .. } = judgement;
        Self {
            outcome,
            verdict,
            score,
            message,
            mismatch,
            transcript: None,
            interactor_cpu: Duration::ZERO,
        }
    }

    /// For a run whose output nobody can check, so that only a crash or a limit can fail it.
    pub fn unchecked(outcome: Outcome) -> Option<Self> {
        if outcome.end.is_success() {
            Some(Self::judged(outcome, Judgement::from(None)))
        } else {
            Self::failed(outcome)
        }
    }

    /// For a run that did not exit cleanly. There is none if it was cancelled.
    pub(super) fn failed(outcome: Outcome) -> Option<Self> {
        let verdict = Verdict::of_end(outcome.end)?;
        let judgement = Judgement::rejection(match outcome.note {
            Some(note @ Note::UncaughtInThread) if verdict == Verdict::RE => note.text().into(),
            Some(note @ Note::Sandbox) => format!("{}; {}", outcome.end, note.text()),
            _ => outcome.end.to_string(),
        });
        Some(Self { verdict, ..Self::judged(outcome, judgement) })
    }
}
