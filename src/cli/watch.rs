//! `--watch`: does a command's job again whenever one of its files is saved.
//!
//! The files are polled. They are few, and a mounted or shared folder sends no notice of a change.

use std::thread;
use std::time::Duration;

use anyhow::Result;

use super::Status;
use crate::{changes, files, parallel, report, run};

const LOOK_EVERY: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
pub struct WatchFlag {
    /// Run again whenever a source, header, spec or test is saved, failing inputs first
    #[arg(long, conflicts_with_all = ["json", "shard"])]
    watch: bool,
}

impl WatchFlag {
    /// Does `job` once, or until Ctrl-C. The status is then that of the last run that was finished.
    pub fn repeat(&self, mut job: impl FnMut() -> Result<Status>) -> Result<Status> {
        if !self.watch {
            return job();
        }
        let mut status = Status::Trouble;
        loop {
            changes::start_afresh();
            let (result, changed) = parallel::join(|| conclude(job()), wait_for_change);
            status = result?.unwrap_or(status);
            let Some(name) = changed else { return Ok(status) };
            run::set_called_off(false);
            report::clear_screen();
            report::note(format_args!("\n{name} was saved"));
        }
    }
}

/// The status of a run, unless it was cut short. An error ends only that run, as a save may mend it.
fn conclude(result: Result<Status>) -> Result<Option<Status>> {
    if changes::is_empty() {
        // There is nothing to wait for.
        run::set_called_off(true);
        return result.map(Some);
    }
    if run::interrupted() {
        return Ok(None);
    }
    let status = result.inspect_err(report::error).unwrap_or(Status::Trouble);
    report::note("\nWaiting for a save; Ctrl-C to stop");
    Ok(Some(status))
}

/// Calls off any run that is under way, and gives the file's name; or none after Ctrl-C.
fn wait_for_change() -> Option<String> {
    while !run::interrupted() {
        let changed = changes::first_changed();
        // This also lets an editor finish writing.
        thread::sleep(LOOK_EVERY);
        if let Some(path) = changed {
            run::set_called_off(true);
            return Some(files::name(&path));
        }
    }
    None
}
