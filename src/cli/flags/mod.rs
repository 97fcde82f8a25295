//! Flags that several commands share, each group with the way to turn it into a setting.

mod building;
mod output;
mod problem;
mod running;
mod time_limit;

use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Result};

pub use building::BuildFlags;
pub use output::{HtmlFlag, JsonFlag};
pub use problem::{ProblemFlag, SpecFlags};
pub use running::{ColdFlag, JobsFlag, LimitFlags};

/// The headings of `--help`, after the flags that are a command's own.
pub const CHECKING: &str = "Checking";
const RUNNING: &str = "Running";
const BUILDING: &str = "Building";

/// Reads a count into a `NonZero`, whose own error speaks of types.
pub fn positive<T: FromStr>(text: &str) -> Result<T> {
    text.parse().ok().context("give a whole number above 0, such as 4")
}

pub fn duration(text: &str) -> Result<Duration> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).context("give a number of seconds above 0, such as 60")
}
