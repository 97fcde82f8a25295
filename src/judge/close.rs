//! Decides which runs are too close to the time limit to be called while others run beside them.
//!
//! Programs that share a core or a cache slow each other down. So a first run gets more time than
//! the limit, which tells a near miss from a hopeless one, and a doubtful run is repeated alone
//! under the true limit.

use crate::run::{End, Limits, Outcome};

/// A run is close from this share of the time limit...
const CLOSE_FROM: f64 = 0.8;
/// ...up to this share, where a first run is stopped.
const CLOSE_UP_TO: f64 = 1.5;
/// A program that used less of its wall time than this was waiting, not starved of a core.
const IDLE_SHARE: f64 = 0.02;

pub fn first_limits(limits: Limits) -> Limits {
    Limits { cpu: limits.cpu.mul_f64(CLOSE_UP_TO), ..limits }
}

/// Whether a run ended by itself, and near the limit.
pub fn is_close(outcome: &Outcome, limits: Limits) -> bool {
    !matches!(outcome.end, End::CpuLimit | End::WallLimit)
        && outcome.cpu >= limits.cpu.mul_f64(CLOSE_FROM)
}

/// Whether a run may have run out of wall time only because others had the cores.
pub fn may_have_starved(outcome: &Outcome, interactor_cpu: std::time::Duration) -> bool {
    outcome.end == End::WallLimit
        && outcome.cpu + interactor_cpu >= outcome.wall.mul_f64(IDLE_SHARE)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn ran(end: End, cpu_ms: u64) -> Outcome {
        let (cpu, wall) = (Duration::from_millis(cpu_ms), Duration::from_secs(3));
        Outcome { end, cpu, wall, memory_kib: 0, stderr: Vec::new(), note: None }
    }

    #[test]
    fn a_near_miss_on_either_side_is_close() {
        let is_close = |end, ms| is_close(&ran(end, ms), Limits::new(Duration::from_secs(1), 1));
        assert!(is_close(End::Exited(0), 900) && is_close(End::Exited(0), 1300));
        assert!(!is_close(End::Exited(0), 700) && !is_close(End::CpuLimit, 1500));
    }

    #[test]
    fn a_sleeper_was_not_starved() {
        assert!(may_have_starved(&ran(End::WallLimit, 500), Duration::ZERO));
        assert!(!may_have_starved(&ran(End::WallLimit, 2), Duration::ZERO));
    }
}
