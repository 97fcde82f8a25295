//! Calls compilers and interpreters. They go through the runner, so none outlives refute.

use std::env;
use std::ffi::{OsStr, OsString};
use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail};

use super::BuildError;
use crate::run::{End, Executable, Input, Kind, Limits, Request, Runner, Sandbox, Start};

const LIMITS: Limits = Limits {
    cpu: Duration::from_secs(60),
    wall: Duration::from_secs(300),
    memory: 4 << 30,
    output: 1 << 30,
};

/// The folder that a tool runs in.
///
/// Version managers such as rustup and pyenv, and Cargo too, let files in that folder and above it
/// choose which program runs. The current folder may be a package's or a student's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// For a confined tool, or one that builds the user's own code to run unconfined.
    Current,
    /// The root folder, where no stranger has files. Paths have to be absolute.
    Root,
}

/// What a tool printed on standard output, and its complaint if it failed.
pub struct Reply {
    pub printed: String,
    pub complaint: Option<String>,
}

impl Reply {
    /// The tool's output if it succeeded. If it failed, `source` is blamed.
    pub fn output(self, source: impl Display) -> Result<String, BuildError> {
        self.complaint.map_or(Ok(self.printed), |message| Err(BuildError::compile(source, message)))
    }
}

/// Looks `name` up on PATH. An entry such as `.` is passed over, as it leads into the current folder.
pub fn find(name: impl AsRef<OsStr>) -> Option<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = env::join_paths(env::split_paths(&path).filter(|folder| folder.is_absolute()));
    which::which_in(name, folders.ok(), env::current_dir().unwrap_or_default()).ok()
}

/// Runs a tool. Ends in an error once `cancel` says so.
pub fn call(
    tool: &Path,
    args: Vec<OsString>,
    place: Place,
    sandbox: Option<Sandbox>,
    cancel: &(dyn Fn() -> bool + Sync),
) -> Result<Reply> {
    let request = Request { cancel: Some(cancel), ..Request::new(Input::Bytes(&[]), LIMITS) };
    answer(tool, args, place, sandbox, &request)
}

/// Runs a tool that may have many things to build.
pub fn call_patiently(
    tool: &Path,
    args: Vec<OsString>,
    place: Place,
    sandbox: Option<Sandbox>,
) -> Result<Reply> {
    let limits = Limits { cpu: LIMITS.cpu * 20, wall: LIMITS.wall * 4, ..LIMITS };
    answer(tool, args, place, sandbox, &Request::new(Input::Bytes(&[]), limits))
}

fn answer(
    tool: &Path,
    args: Vec<OsString>,
    place: Place,
    sandbox: Option<Sandbox>,
    request: &Request,
) -> Result<Reply> {
    let mut executable = Executable::new(tool, args, Kind::Tool);
    executable.runs_in_root = place == Place::Root;
    executable.sandbox = sandbox.map(Into::into);
    let mut runner = Runner::new(&executable, Start::Cold);
    let outcome = runner.run(request)?;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim_end().to_owned();
    let stderr = text(&outcome.stderr);
    let complaint = match outcome.end {
        End::Cancelled => bail!("interrupted"),
        End::Exited(0) => None,
        End::Exited(_) if !stderr.is_empty() => Some(stderr),
        end => Some(format!("{} {end}\n{stderr}", tool.display()).trim_end().to_owned()),
    };
    let has_exited = matches!(outcome.end, End::Exited(_));
    let printed = if has_exited { text(&runner.stdout()?) } else { String::new() };
    Ok(Reply { printed, complaint })
}

/// If `tool` is a script, such as a version manager's, asks it with `args` what it stands for.
pub fn behind_wrapper(tool: &Path, args: &[String], place: Place) -> Option<PathBuf> {
    if args.is_empty() || !is_script(tool) {
        return None;
    }
    let answer = call(tool, args.iter().map(OsString::from).collect(), place, None, &|| false)
        .ok()?
        .output(tool.display())
        .ok()?;
    Some(PathBuf::from(answer)).filter(|path| path.is_file())
}

pub fn is_script(path: &Path) -> bool {
    let mut start = [0; 2];
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && &start == b"#!"
}
