//! Finds an input on which a solution fails, and makes it small.
//!
//! ```text
//!            propose                 run
//! Strategy ───────────▶ Candidate ───────────▶ Executor
//!     ▲                                           │
//!     └────────────── Observation ◀───────────────┘     a failure ─▶ confirm ─▶ minimise
//! ```
//!
//! A [`Tester`] runs and confirms one input. [`find`], [`replay`] and [`shrink`] each come to a
//! failing input in their own way, and hand it to the minimiser. Nothing here writes a file or gives
//! advice; that is the caller's job.

mod candidate;
mod crash;
mod executor;
mod failure;
mod find;
mod floors;
mod learning;
mod minimise;
mod odd_answer;
mod outcome;
mod premises;
mod replay;
mod sample_check;
mod search;
mod second_build;
mod shrink;
mod slowest;
mod strategy;
mod suspect;
mod tester;

pub use executor::Variant;
use executor::{Confirming, Executor, Observation, Processes, Trial, TrialLimits, TrialResult};
use failure::FailingInput;
pub use failure::{Failure, Margin};
pub use find::{InputSource, NothingTried, SearchPlan, find};
pub use learning::examples_of;
pub use outcome::{
    Counterexample, Coverage, Event, FieldReach, LearnedFormat, Method, Origin, Original, Outcome,
    Peaks, Reduction, SkippedCheck, Tally, WholeTest,
};
pub use premises::{InputFormat, Premises};
pub use replay::{StoredInput, replay};
pub use search::Budget;
use second_build::SecondBuild;
pub use shrink::{InvalidInput, shrink};
pub use slowest::Slowest;
pub use strategy::AnswerCounts;
pub use strategy::GeneratorProgram;
pub use suspect::{LEARNED_FORMAT, input_conditions};
pub use tester::{FaultOnInput, Guidance, OnSurveyed, ReferenceFault, Surveyed, Tester};
