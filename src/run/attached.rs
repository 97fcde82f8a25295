//! Runs with the user at the keyboard: a program on refute's own streams, or a debugger.

use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::process::Command;

use anyhow::{Context, Result};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::{Executable, Input, Outcome, Request, Runner, Start};

/// Runs a program once, with its output and errors going straight to refute's. Its input is
/// refute's too, unless the request names a file. Also gives what it wrote to a named output file.
pub fn run_attached(executable: &Executable, request: &Request) -> Result<(Outcome, Vec<u8>)> {
    let stdin = match request.input {
        Input::File(path) => {
            File::open(path).with_context(|| format!("cannot read {}", path.display()))?.into()
        }
        Input::Bytes(_) => io::stdin().as_fd().try_clone_to_owned()?,
    };
    let stdout = io::stdout().as_fd().try_clone_to_owned()?;
    let executable = Executable { shows_stderr: true, ..executable.clone() };
    let mut runner = Runner::new(&executable, Start::Cold);
    Ok((runner.run_between(request, Some(([stdin, stdout], Start::Cold)))?, runner.stdout()?))
}

/// Replaces refute by `command`, which then has the terminal and Ctrl-C to itself, and a stack of
/// so many bytes. It returns only if that fails.
pub fn become_program(mut command: Command, stack: u64) -> io::Error {
    let maximum = getrlimit(Resource::Stack).maximum;
    let current = Some(stack.min(maximum.unwrap_or(u64::MAX)));
    setrlimit(Resource::Stack, Rlimit { current, maximum })
        .map_or_else(Into::into, |()| command.exec())
}
