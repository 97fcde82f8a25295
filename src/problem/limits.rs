//! The limits on a solution: the usual ones, and which others make sense.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use anyhow::{Result, ensure};

use super::Solution;

pub const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(2);
pub const DEFAULT_MEMORY_LIMIT: u64 = 256 << 20;

/// How a package's format derives a time limit from the times of its submissions.
#[derive(Clone, Debug)]
pub struct LimitRule {
    /// The limit is at least this many times the slowest timed run.
    pub multiplier: f64,
    /// The limit is a multiple of this.
    pub resolution: Duration,
    /// A submission that should time out should need this many times the limit.
    pub margin: f64,
    /// The names of the submissions that are timed, each with those of its tests that count.
    pub timed: BTreeMap<String, BTreeSet<String>>,
}

impl LimitRule {
    pub fn limit_for(&self, slowest_ms: u64) -> Duration {
        let least_micros = (slowest_ms as f64 * 1000.0 * self.multiplier).round();
        let steps = (least_micros / self.resolution.as_micros() as f64).ceil();
        self.resolution * (steps as u32).max(1)
    }

    pub fn timed_among<'a>(&self, solutions: &'a [Solution]) -> impl Iterator<Item = &'a Solution> {
        solutions.iter().filter(|solution| self.timed.contains_key(&solution.source.to_string()))
    }
}

/// Checks a time limit in seconds.
pub fn time_limit(seconds: f64) -> Result<Duration> {
    ensure!(
        seconds > 0.0 && seconds <= 86_400.0,
        "a time limit is in seconds, above 0 and at most 86400, not {seconds}"
    );
    Ok(Duration::from_secs_f64(seconds))
}

/// Checks a memory limit in MiB, and gives it in bytes.
pub fn memory_limit(mib: u64) -> Result<u64> {
    ensure!((1..=1 << 20).contains(&mib), "a memory limit is in MiB, from 1 to 1048576, not {mib}");
    Ok(mib << 20)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_derived_limit_is_the_least_multiple_that_is_enough() {
        let limits = |multiplier, resolution_ms, times: [u64; 3]| {
            let resolution = Duration::from_millis(resolution_ms);
            let rule = LimitRule { multiplier, resolution, margin: 2.0, timed: BTreeMap::new() };
            times.map(|time| rule.limit_for(time).as_millis())
        };
        assert_eq!(limits(5.0, 1000, [0, 200, 201]), [1000, 1000, 2000]);
        assert_eq!(limits(1.1, 100, [0, 1000, 1001]), [100, 1100, 1200]);
    }
}
