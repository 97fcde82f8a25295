//! Room beyond the limits for a program that carries a virtual machine or sanitizers.

use serde::Deserialize;

use super::Limits;

/// How the limits are widened for one program. The default changes nothing.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RuntimeOverhead {
    time_factor: u32,
    memory_factor: u64,
    /// For the runtime itself, so neither stack nor heap may grow into it.
    overhead_mib: u64,
    /// What a runtime that limits its own heap prints when it gives up.
    out_of_memory: Option<String>,
}

impl Default for RuntimeOverhead {
    fn default() -> Self {
        Self { time_factor: 1, memory_factor: 1, overhead_mib: 0, out_of_memory: None }
    }
}

impl RuntimeOverhead {
    /// With `mib` more for what is not the program's own.
    pub(super) fn plus_mib(self, mib: u64) -> Self {
        Self { overhead_mib: self.overhead_mib + mib, ..self }
    }

    pub(super) fn widen(&self, limits: Limits) -> Limits {
        let memory = limits.memory.saturating_mul(self.memory_factor);
        Limits {
            cpu: limits.cpu.saturating_mul(self.time_factor),
            wall: limits.wall.saturating_mul(self.time_factor),
            memory: memory.saturating_add(self.overhead_mib << 20),
            ..limits
        }
    }

    /// The bytes that are the program's own, out of limits that were widened.
    pub(super) fn own_memory(&self, widened: &Limits) -> u64 {
        widened.memory - (self.overhead_mib << 20)
    }

    pub(super) fn ran_out_of_memory(&self, stderr: &[u8]) -> bool {
        let says = |sign: &String| String::from_utf8_lossy(stderr).contains(sign);
        self.out_of_memory.as_ref().is_some_and(says)
    }
}
