//! Plain Unix, where only `ps` can inspect a running program. A process that leaves its group is
//! not followed.

use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use rustix::process::Pid;

use super::{Queueing, Usage};

/// How long a run lasts before it is looked at, and between looks, each of which starts a process.
pub const LOOK_GAP: Duration = Duration::from_millis(100);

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

/// The total over the descendants of `root`. Pages that they share count for each.
pub fn usage_below(root: Pid, _may_share_memory: bool) -> Usage {
    let columns = ["pid=", "ppid=", "rss=", "time="].into_iter().flat_map(|it| ["-o", it]);
    let listing = Command::new("ps").arg("-A").args(columns).env("LC_ALL", "C").output();
    let text =
        listing.map(|it| String::from_utf8_lossy(&it.stdout).into_owned()).unwrap_or_default();
    total_below(&root.as_raw_pid().to_string(), &text)
}

fn total_below(root: &str, listing: &str) -> Usage {
    let rows = Vec::from_iter(listing.lines().map(|line| Vec::from_iter(line.split_whitespace())));
    let (mut usage, mut parents) = (Usage::default(), vec![root]);
    while let Some(parent) = parents.pop() {
        for row in &rows {
            let &[process, own_parent, kib, time] = &row[..] else { continue };
            if own_parent == parent {
                // Linux writes HH:MM:SS, and Apple's systems MM:SS.CC.
                let seconds =
                    time.split(':').fold(0.0, |sum, part| sum * 60.0 + part.parse().unwrap_or(0.0));
                usage.cpu += Duration::try_from_secs_f64(seconds).unwrap_or_default();
                usage.memory_kib += kib.parse().unwrap_or(0);
                parents.push(process);
            }
        }
    }
    usage
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_listing_is_summed_over_children_and_their_children() {
        let usage = super::total_below(
            "7",
            "7 1 5 0:09.00\n8 7 100 1:02.50\n 9 8 20 00:00:03\n10 1 4 0:01.00",
        );
        assert_eq!((usage.cpu.as_millis(), usage.memory_kib), (65_500, 120));
    }
}
