//! What is known about a problem's inputs and answers before any program runs.

use std::sync::Arc;

use refute_generators::{Format, Strictness};

use super::candidate::Candidate;
use crate::judge::FixedPart;
use crate::problem::{Sample, SpecFile, Verdict};
use crate::text::tokens;

#[derive(Default)]
pub struct Premises {
    pub format: InputFormat,
    pub samples: Vec<Sample>,
    /// The test that the user asked to have minimised.
    pub own_test: Option<Vec<u8>>,
    /// What is compared if the statement allows several answers, and no checker was named.
    pub fixed_part: Option<Arc<FixedPart>>,
    /// Whether somebody chose the checker, so that the way outputs are compared is no guess.
    pub is_checker_named: bool,
    /// The verdicts, of those for time and memory, whose limit nobody stated.
    pub guessed_limits: Vec<Verdict>,
    /// Where the solution or the reference uses a format that only Windows has.
    pub windows_format: Option<String>,
    pub statement_text: Option<String>,
    pub states_minus_one: bool,
}

/// Where the knowledge of the input's format comes from.
#[derive(Default)]
pub enum InputFormat {
    /// A spec that the user vouches for.
    Given(SpecFile),
    /// One that was read from a statement or guessed from samples, with its specs from cautious to bold.
    Found { format: Box<Format>, stages: Vec<SpecFile> },
    /// The user's generator makes valid inputs, and a format is learned from them when one is needed.
    OfGenerator,
    /// A format is guessed from the samples and the user's own test when one is needed.
    OfExamples,
    /// Nothing is known, as when saved inputs are only replayed.
    #[default]
    Unknown,
}

impl Premises {
    pub fn of_spec(file: SpecFile) -> Self {
        Self { format: InputFormat::Given(file), ..Self::default() }
    }

    /// The spec that every input has to obey, if the user or the statement gives one.
    pub fn spec(&self) -> Option<&SpecFile> {
        match &self.format {
            InputFormat::Given(file) => Some(file),
            InputFormat::Found { format, stages } if format.is_stated() => stages.last(),
            _ => None,
        }
    }

    /// Whether refute worked the format out by itself, so that it may allow invalid inputs.
    pub fn is_format_inferred(&self) -> bool {
        matches!(self.format, InputFormat::Found { .. } | InputFormat::OfExamples)
    }

    /// Whether the user gave a spec or a generator. If so, default limits and the default checker do
    /// not make a failure a suspect.
    pub(super) fn is_set_up_by_user(&self) -> bool {
        matches!(self.format, InputFormat::Given(_) | InputFormat::OfGenerator)
    }

    /// Whether the user handed in this very input, as a sample or as a test to minimise.
    pub(super) fn is_users_own(&self, input: &[u8]) -> bool {
        let samples = self.samples.iter().map(|sample| &sample.input);
        self.own_test.iter().chain(samples).any(|own| tokens(own).eq(tokens(input)))
    }

    /// The judge's own answer to `input`, if that is a sample.
    pub(super) fn sample_answer(&self, input: &[u8]) -> Option<&[u8]> {
        let mut copies =
            self.samples.iter().filter(|sample| tokens(&sample.input).eq(tokens(input)));
        copies.find_map(|sample| sample.answer.as_deref())
    }

    /// A file's text as the programs should get it, or else how it breaks the spec.
    pub fn tidy(&self, text: Vec<u8>) -> Result<Candidate, String> {
        let Some(file) = self.spec() else { return Ok(Candidate::raw(text)) };
        match file.spec.read(&text, Strictness::Lenient) {
            Ok((input, _)) => Ok(Candidate::typed(input)),
            Err(error) => {
                let how = if file.is_narrowed { ", as narrowed by --with," } else { "" };
                Err(format!("it breaks {}{how} at {error}", file.path.display()))
            }
        }
    }
}
