//! A run and a checker give a verdict.
//!
//! A fault of the checker or the reference is an error that names it, never a verdict.

mod answers;
mod attempt;
mod build;
mod case;
mod checker;
mod close;
mod dialogue;
mod fixed_part;
mod grading;
mod join;
mod judgement;
mod jury;
mod needed;
mod plan;
mod programs;
mod protocol;
mod reference;
mod result;
mod score;
mod session;
mod single;
mod trial;
mod validator;

pub use answers::{SILENT_REFERENCE, ensure_not_silent};
pub use attempt::Attempt;
pub use build::build_all;
pub use case::FailedCase;
pub use checker::{Checker, CheckerHandle};
pub use fixed_part::FixedPart;
pub use grading::Grading;
pub use grading::{GradingHandle, Interactor};
pub use join::Marking;
pub use judgement::{Judgement, Score};
pub use jury::JUNK;
pub use jury::{CheckerOrInteractor, JuryFault, JuryRole};
pub use needed::NeededTests;
pub use plan::GradingPlan;
pub use programs::{Programs, Role, Solutions, Sources};
pub use reference::{BuiltReference, ReferenceFailure, ReferenceHandle};
pub use result::{Evidence, SolutionResult, TestResult};
pub use score::{GroupResult, ScoreFault};
pub use session::Judge;
pub use single::{CheckResult, Difference, check_output};
pub use validator::{Draws, Validator, ValidatorCrash, Validity};
