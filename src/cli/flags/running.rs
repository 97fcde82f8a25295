//! The flags that say how programs are run: how many at once, under which limits, and how started.

use std::num::NonZero;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Args;

use super::{RUNNING, positive};
use crate::job::GivenLimits;
use crate::parallel;
use crate::problem;
use crate::run::Start;

#[derive(Args, Clone)]
pub struct JobsFlag {
    /// How many programs to run at once [default: one per core]
    #[arg(long, short, value_name = "N", value_parser = positive::<NonZero<u16>>, help_heading = RUNNING)]
    pub jobs: Option<NonZero<u16>>,
}

impl JobsFlag {
    pub fn count(&self) -> usize {
        self.jobs.map_or_else(parallel::cores, |jobs| jobs.get().into())
    }
}

#[derive(Args)]
pub struct LimitFlags {
    /// CPU time for one run [default: the problem's, or 2]
    #[arg(long, value_name = "SECONDS", value_parser = time_limit, help_heading = RUNNING)]
    pub time_limit: Option<Duration>,

    /// Memory for one run [default: the problem's, or 256]
    #[arg(long = "memory-limit", value_name = "MIB", value_parser = memory_limit, help_heading = RUNNING)]
    pub memory_bytes: Option<u64>,
}

impl LimitFlags {
    pub fn given(&self) -> GivenLimits {
        GivenLimits { cpu: self.time_limit, memory: self.memory_bytes }
    }
}

fn time_limit(text: &str) -> Result<Duration> {
    problem::time_limit(text.parse().ok().context("give a number of seconds, such as 1.5")?)
}

fn memory_limit(text: &str) -> Result<u64> {
    problem::memory_limit(text.parse().ok().context("give a whole number of MiB, such as 256")?)
}

#[derive(Args)]
pub struct ColdFlag {
    /// Take no fast path: start every program as a fresh, ordinary process
    #[arg(long, help_heading = RUNNING)]
    pub cold: bool,
}

impl ColdFlag {
    pub fn start(&self) -> Start {
        if self.cold { Start::Cold } else { Start::Warm }
    }
}
