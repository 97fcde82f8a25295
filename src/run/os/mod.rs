//! The few services that differ between Linux and other Unix systems.

use std::time::Duration;

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "unix.rs")]
mod system;

pub use system::{
    adopt_orphans, descendants, die_with_parent, keep_to_core, memory_file, own_executable,
    queueing_below, usage_below, use_all_cores,
};

/// The unit of `ru_maxrss`, which Apple's systems give in bytes.
pub const MAXRSS_PER_KIB: u64 = if cfg!(target_vendor = "apple") { 1024 } else { 1 };

/// What a set of running processes has used so far, and holds now.
#[derive(Default)]
pub struct Usage {
    pub cpu: Duration,
    pub memory_kib: u64,
}

/// How the threads of a set of running processes have fared in the queue for a core.
#[derive(Default)]
pub struct Queueing {
    /// Their total wait so far. A wait is added only when it ends.
    pub waited: Duration,
    /// Whether any of them has a core, or waits for one.
    pub is_runnable: bool,
}

/// Does `work`, and leaves `errno` as it was, as a signal handler must.
pub fn keeping_errno(work: impl FnOnce()) {
    #[cfg(any(target_os = "android", target_os = "netbsd", target_os = "openbsd"))]
    use libc::__errno as place;
    #[cfg(any(target_os = "linux", target_os = "dragonfly"))]
    use libc::__errno_location as place;
    #[cfg(any(target_vendor = "apple", target_os = "freebsd"))]
    use libc::__error as place;

    // SAFETY: the place is this thread's own, and lasts as long as the thread.
    let kept = unsafe { *place() };
    work();
    // SAFETY: as above.
    unsafe { *place() = kept };
}

#[cfg(test)]
mod tests {
    #[test]
    fn errno_outlasts_a_call_that_fails() {
        let error = std::fs::File::open("/dev/null/x").unwrap_err();
        super::keeping_errno(|| _ = std::fs::File::open(""));
        assert_eq!(std::io::Error::last_os_error().raw_os_error(), error.raw_os_error());
    }
}
