//! What one run is given, and what it may use.

use std::path::Path;
use std::time::Duration;

use super::Files;

/// What one run may use. Threads and child processes count. Sizes are in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub cpu: Duration,
    /// On Linux, waiting for a core does not count.
    pub wall: Duration,
    /// Resident memory, and also the size of the stack.
    pub memory: u64,
    pub output: u64,
}

impl Limits {
    const DEFAULT_OUTPUT: u64 = 128 << 20;

    /// Limits with enough wall time that a busy machine does not cause a time-out.
    pub fn new(cpu: Duration, memory: u64) -> Self {
        let wall = cpu.saturating_mul(2).saturating_add(Duration::from_secs(1));
        Self { cpu, wall, memory, output: Self::DEFAULT_OUTPUT }
    }

    /// These limits, with at most `cpu` time.
    pub(crate) fn cut_to(self, cpu: Duration) -> Self {
        self.with_cpu(self.cpu.min(cpu))
    }

    pub(crate) fn with_cpu(self, cpu: Duration) -> Self {
        Self { output: self.output, ..Self::new(cpu, self.memory) }
    }
}

/// A program's standard input.
#[derive(Clone, Copy, Debug)]
pub enum Input<'a> {
    Bytes(&'a [u8]),
    /// May be of any size: a large one is read by the program itself, after a cold start.
    File(&'a Path),
}

/// Everything that may differ from one run to the next.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub input: Input<'a>,
    pub limits: Limits,
    pub args: &'a [String],
    pub files: Files<'a>,
    /// Files and folders that a sandboxed program may read in this run, such as a checker's three.
    pub readable: &'a [&'a Path],
    /// Sets the clock of a C, C++ or Rust program by this seed, so that `srand(time(0))` follows it, and
    /// fixes Python's string hashes, which decide the order of a set.
    pub clock: Option<u64>,
    /// Asked every few milliseconds during a slow run; `true` ends it as cancelled.
    pub cancel: Option<&'a (dyn Fn() -> bool + Sync)>,
}

impl<'a> Request<'a> {
    pub fn new(input: Input<'a>, limits: Limits) -> Self {
        Self {
            input,
            limits,
            args: &[],
            files: Files::default(),
            readable: &[],
            clock: None,
            cancel: None,
        }
    }
}
