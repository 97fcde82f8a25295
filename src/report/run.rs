//! The line that follows a single run.

use super::{note, seconds, thousands};
use crate::program::Source;
use crate::run::{Limits, Outcome};

/// Says on standard error how a run ended and what it used.
pub fn ending(source: &Source, outcome: &Outcome, limits: Limits) {
    let (time, memory) = (outcome.cpu.as_millis() as u64, outcome.memory_kib.div_ceil(1024));
    let mut line = format!("{} ms, {} MiB", thousands(time), thousands(memory));
    if outcome.cpu > limits.cpu {
        line += &format!("; over the time limit of {}", seconds(limits.cpu));
    }
    if !outcome.end.is_success() {
        line += &format!("; {source} {}", outcome.end);
    }
    // The output may not have ended its line.
    note(format_args!("\n{line}"));
}
