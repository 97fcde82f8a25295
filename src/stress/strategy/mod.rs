//! The ways to propose inputs. [`table`] lists those that each kind of search uses.
//!
//! A strategy proposes one input on each of its *turns*, which are numbered from 0.

mod climb;
mod corners;
mod corpus;
mod generator;
mod grown;
mod listed;
mod pieces;
mod probe;
mod random;
mod space;
mod structured;
mod table;

use anyhow::Result;
use refute_generators::{Input, Palette};

pub use generator::GeneratorProgram;
pub(super) use generator::SIZE_HINT;
pub use grown::AnswerCounts;
pub use space::InputSpace;
pub use table::{exhaustive, of_generators, of_spec, of_stages, slowest, smaller_than};

use super::candidate::Candidate;
use super::executor::{Observation, Variant};
use super::second_build::SecondBuild;
use crate::cancel::Cancel;

/// A numbered supply of inputs. The input of each turn may depend on the seed, the turn and what
/// the strategy has observed, but never on a clock.
pub trait Strategy: Send {
    /// The tokens and letters in a usual input, from which the scheduler estimates a turn's cost.
    fn volume(&self) -> u64 {
        0
    }

    /// How to make the input of `turn`, unless there are no more. Turns only rise, and may leave
    /// gaps. Other threads wait for this call, so slow work belongs in the function that it returns.
    fn propose(&mut self, turn: u64) -> Option<MakeInput>;

    /// Whether the strategy wants [`Self::observe`] to be called.
    fn learns(&self) -> bool {
        false
    }

    /// Receives the result of one of the strategy's own inputs. Timing changes neither the order
    /// of these calls, nor which of them come before a given turn.
    fn observe(&mut self, _: &Candidate, _: &Observation) {}

    /// Whether any input is as good as another, so that one may be passed over without leaving a gap.
    fn is_random(&self) -> bool {
        true
    }

    /// For a strategy that lists inputs in order, whether it has left out no valid input so far.
    fn is_exhaustive(&self) -> Option<bool> {
        None
    }

    /// The names of the full-size shapes that the strategy means to try.
    fn shapes(&self) -> Vec<String> {
        Vec::new()
    }
}

/// Makes an input on the thread with the given number. There may turn out to be none.
pub type MakeInput = Box<dyn FnOnce(usize, Cancel) -> Result<Option<Candidate>> + Send>;

/// The strategies of one search.
pub type Strategies = Vec<Scheduled>;

/// A strategy, with its place in a search.
pub struct Scheduled {
    pub strategy: Box<dyn Strategy>,
    pub timing: Timing,
    /// How the solution runs on the strategy's inputs.
    pub variant: Variant,
    /// The build that this variant needs. The strategy waits for it, and ends if it fails.
    pub build: Option<SecondBuild>,
}

/// When a strategy starts, and how much of a search it gets.
#[derive(Clone, Copy)]
pub struct Timing {
    /// The strategy's part of the time, where all the parts come to about 100.
    pub share: u64,
    /// How many small inputs go before the strategy's first one, if the programs are quick.
    pub delay: u64,
    pub priority: Priority,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Priority {
    Normal,
    /// The strategy's inputs are small. With slow programs, they get most of the time at first.
    Small,
    /// The strategy's first input comes early, however slow the programs are.
    Urgent,
    /// As `Urgent`, and the strategies later in the list wait for the result of that input.
    Blocking,
    /// The strategy starts only once most inputs have proved invalid, and then gets most of the time.
    Reserve,
}

/// What a search knows of its programs, and may use to choose inputs.
#[derive(Default)]
pub struct Hints<'a> {
    pub seed: u64,
    /// Whether one input may hold many test cases.
    pub packs_cases: bool,
    pub has_reference: bool,
    /// Whether the search looks for inputs that differ, rather than for a failure.
    pub is_survey: bool,
    /// The numbers in the programs' sources. An unguided search has none.
    pub palette: Option<Palette>,
    pub has_validator: bool,
    /// The inputs that are known to be valid.
    pub examples: Vec<&'a [u8]>,
    pub traced: Option<&'a SecondBuild>,
    /// The variants in which the solution may refute itself, each with any build that it needs.
    pub self_checks: Vec<(Variant, Option<&'a SecondBuild>)>,
}

impl Scheduled {
    pub fn new(strategy: Box<dyn Strategy>, timing: Timing) -> Self {
        Self { strategy, timing, variant: Variant::Ordinary, build: None }
    }

    pub fn in_variant(self, variant: Variant, build: Option<&SecondBuild>) -> Self {
        Self { variant, build: build.cloned(), ..self }
    }
}

/// A strategy that is no more than a function from a turn to its input.
fn from_fn(
    volume: u64,
    propose: impl FnMut(u64) -> Option<MakeInput> + Send + 'static,
) -> Box<dyn Strategy> {
    struct FromFn<F>(u64, F);
    impl<F: FnMut(u64) -> Option<MakeInput> + Send> Strategy for FromFn<F> {
        fn volume(&self) -> u64 {
            self.0
        }

        fn propose(&mut self, turn: u64) -> Option<MakeInput> {
            self.1(turn)
        }
    }
    Box::new(FromFn(volume, propose))
}

/// Proposes the input that `make` gives, if it gives one.
fn lazily(make: impl FnOnce() -> Option<Input> + Send + 'static) -> Option<MakeInput> {
    Some(Box::new(|_, _| Ok(make().map(Candidate::typed))))
}
