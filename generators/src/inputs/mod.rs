//! Making and editing the inputs of a spec.

mod cases;
pub mod coverage;
pub mod edit;
pub mod enumerate;
pub mod figure;
mod forms;
pub mod generate;
pub mod input;
mod lookahead;
pub mod narrow;
pub mod palette;
pub mod plan;
mod print;
mod require;
mod revisit;
pub mod search;
mod shapes;
mod tighten;
