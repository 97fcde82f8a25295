//! The limits that refute inherits: it lifts those that it may, and keeps clear of the one on open files.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::{fs, io};

use anyhow::{Result, bail};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

/// Enough for hundreds of jobs, and within what every system lets a process ask for.
const WANTED_FILES: u64 = 10_000;
/// Kept free for files that are open only briefly. Without them a run could not be watched, nor
/// its output read, nor its scratch folder removed.
const SPARE_FILES: u64 = 16;

/// Stays set, as a run that works once others have failed would get the wrong thing blamed.
static IS_OUT_OF_FILES: AtomicBool = AtomicBool::new(false);

/// Lifts what may be lifted, for this process and those that it starts from now on.
pub fn lift() {
    static LIFTED: Once = Once::new();
    LIFTED.call_once(|| {
        // This takes a privilege. Without it, `fault.rs` explains a crash.
        let _ = setrlimit(Resource::Stack, Rlimit { maximum: None, ..getrlimit(Resource::Stack) });
        let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
        let current = current.map(|now| now.max(WANTED_FILES).min(maximum.unwrap_or(u64::MAX)));
        let _ = setrlimit(Resource::Nofile, Rlimit { current, maximum });
    });
}

/// Called before opening files that will stay open.
pub fn ensure_spare_files() -> Result<()> {
    let open = fs::read_dir("/dev/fd").map_or(0, Iterator::count) as u64;
    if getrlimit(Resource::Nofile).current.is_some_and(|most| open + SPARE_FILES > most) {
        IS_OUT_OF_FILES.store(true, Relaxed);
    }
    ensure_files_lasted(None)
}

/// Fails if this process has ever run out of open files, as `error` may show.
pub fn ensure_files_lasted(error: Option<&anyhow::Error>) -> Result<()> {
    let code = error.and_then(|it| it.root_cause().downcast_ref::<io::Error>()?.raw_os_error());
    if code == Some(libc::EMFILE) {
        IS_OUT_OF_FILES.store(true, Relaxed);
    }
    if IS_OUT_OF_FILES.load(Relaxed) {
        let most = getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX);
        bail!("too many open files for the limit of {most}; raise `ulimit -n`, or lower --jobs");
    }
    Ok(())
}
