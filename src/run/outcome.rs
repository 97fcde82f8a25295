//! How a run ended and what it used.

use std::fmt;
use std::time::Duration;

/// The result of a run, apart from its standard output, which the runner holds.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub end: End,
    pub cpu: Duration,
    pub wall: Duration,
    /// Peak resident memory.
    pub memory_kib: u64,
    /// Standard error, with the middle cut out if it is long.
    pub stderr: Vec<u8>,
    /// What refute has added to the standard error, if anything.
    pub note: Option<super::Note>,
}

/// Why a run ended. A broken limit takes precedence over the program's own exit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum End {
    Exited(i32),
    Signalled(i32),
    CpuLimit,
    WallLimit,
    MemoryLimit,
    OutputLimit,
    Cancelled,
}

impl End {
    pub fn is_success(&self) -> bool {
        *self == Self::Exited(0)
    }

    pub(super) fn from_wait_status(status: i32) -> Self {
        if libc::WIFSIGNALED(status) {
            Self::Signalled(libc::WTERMSIG(status))
        } else {
            Self::Exited(libc::WEXITSTATUS(status))
        }
    }
}

/// Completes a sentence that starts with the program's name.
impl fmt::Display for End {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Exited(code) => write!(f, "exited with code {code}"),
            Self::Signalled(signal) => match describe_signal(signal) {
                Some(words) => write!(f, "was killed by {words}"),
                None => write!(f, "was killed by signal {signal}"),
            },
            Self::CpuLimit => f.write_str("exceeded the time limit"),
            Self::WallLimit => f.write_str("exceeded the wall-clock time limit"),
            Self::MemoryLimit => f.write_str("exceeded the memory limit"),
            Self::OutputLimit => f.write_str("exceeded the output limit"),
            Self::Cancelled => f.write_str("was cancelled"),
        }
    }
}

fn describe_signal(signal: i32) -> Option<&'static str> {
    Some(match signal {
        libc::SIGSEGV => "SIGSEGV (segmentation fault: a bad index or pointer, or stack overflow)",
        libc::SIGABRT => "SIGABRT (aborted: a failed assertion or an uncaught exception)",
        libc::SIGFPE => "SIGFPE (arithmetic error, such as division by zero)",
        libc::SIGILL => "SIGILL (illegal instruction, often a missing return)",
        libc::SIGTRAP => "SIGTRAP (trap, often a missing return)",
        libc::SIGBUS => "SIGBUS (bad memory access)",
        libc::SIGPIPE => "SIGPIPE (write to a closed pipe)",
        libc::SIGSYS => "SIGSYS (forbidden system call)",
        libc::SIGKILL => "SIGKILL",
        libc::SIGTERM => "SIGTERM",
        _ => return None,
    })
}
