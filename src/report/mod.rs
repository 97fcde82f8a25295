//! Everything that the user reads: results on standard output, the rest on standard error.
//!
//! Text may carry the styles of this module, which are dropped in a pipe or under `NO_COLOR`. Text
//! from a program or a file name goes through [`escape`] first.

mod block;
pub mod cache;
mod columns;
mod console;
pub mod contest;
mod csv;
pub mod html;
pub mod judge;
mod judge_file;
mod judge_table;
mod junit;
mod mutants;
pub mod problems;
mod replace;
pub mod run;
pub mod stress;
pub mod validate;
mod verdicts;
pub mod verify;
mod words;

use block::{Block, checker_hint, silence_hint};
use console::{BAD, DIM, GOOD, NOTICE, STRONG, paint};
pub use console::{
    JSON_VERSION, Progress, clear_screen, error, note, print, print_bytes, print_json, warn,
};
pub use judge_file::ResultFile;
pub use words::{count, escape, escape_lines, path, quote, ranges, seconds, thousands};
