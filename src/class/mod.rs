//! A class's submissions: who handed in what, and a small input on which each one fails.

mod feedback;
mod listing;
mod names;
mod roster;

pub use feedback::{Coach, Shown, is_sample, shared_inputs};
pub use roster::{Submission, is_class, submissions};
