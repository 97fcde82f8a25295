//! Plain Unix, where a running program cannot be inspected. CPU time is capped by an rlimit,
//! memory is checked when the run ends, and a process that leaves its group is not followed.

use std::fs::File;
use std::io;
use std::path::PathBuf;

use rustix::process::Pid;

use super::{Queueing, Usage};

pub fn memory_file() -> io::Result<File> {
    tempfile::tempfile()
}

pub fn own_executable() -> io::Result<PathBuf> {
    std::env::current_exe()
}

pub fn adopt_orphans() -> io::Result<()> {
    Ok(())
}

pub fn die_with_parent() -> io::Result<()> {
    Ok(())
}

pub fn keep_to_core(_number: usize, _threads: usize) {}

pub fn use_all_cores() {}

pub fn descendants(_root: Pid) -> Vec<Pid> {
    Vec::new()
}

pub fn queueing_below(_root: Pid) -> Queueing {
    Queueing::default()
}

pub fn usage_below(_root: Pid, _may_share_memory: bool) -> Usage {
    Usage::default()
}
