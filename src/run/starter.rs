//! Chooses between a warm and a cold start, and keeps the processes that either needs.

use std::borrow::Cow;
use std::fs::{self, File};
use std::os::fd::{AsFd, OwnedFd};

use anyhow::{Context, Result};

use super::launcher::Launcher;
use super::protocol::Exit;
use super::streams::Streams;
use super::warm::Parked;
use super::watch::Watched;
use super::{End, Executable, Input, Request, Start, files, interrupted};

/// A file up to this size is copied into memory, so that its reader can start warm.
const SMALL_FILE: u64 = 1 << 20;

/// What takes the place of a program's standard input and output, if anything. A warm start that
/// fails has used them up, so it is an error, and only a caller that can start over asks for one.
pub type Pipes = Option<([OwnedFd; 2], Start)>;

pub struct Starter {
    pub executable: Executable,
    is_warm: bool,
    began_warm: bool,
    parked: Option<Parked>,
    cold: Option<Launcher>,
    last_start: Start,
    warm_runs: u32,
}

impl Starter {
    pub fn new(executable: &Executable, start: Start) -> Self {
        let is_warm = start == Start::Warm && executable.parking.is_some();
        let executable = executable.clone();
        Self {
            executable,
            is_warm,
            began_warm: is_warm,
            parked: None,
            cold: None,
            last_start: Start::Cold,
            warm_runs: 0,
        }
    }

    pub fn is_warm(&self) -> bool {
        self.is_warm
    }

    pub fn has_given_up(&self) -> bool {
        self.began_warm && !self.is_warm
    }

    pub fn run(
        &mut self,
        request: &Request,
        pipes: Pipes,
        streams: &mut Streams,
    ) -> Result<(Exit, Watched)> {
        if interrupted() {
            streams.reset(&[])?;
            let cancelled = Watched { stopped: Some(End::Cancelled), ..Watched::default() };
            return Ok((Exit::default(), cancelled));
        }
        let stdin = if request.files.leave_stdin() { request.input } else { Input::Bytes(&[]) };
        match pipes {
            Some((ends, Start::Warm)) if self.is_warm => self
                .run_warm(request, &[], Some(ends), streams)
                .inspect_err(|_| self.is_warm = false),
            None if self.is_warm
                && let Some(bytes) = in_memory(stdin) =>
            {
                self.run_warm(request, &bytes, None, streams).or_else(|_| {
                    // Whatever went wrong, a cold start either works or reports it.
                    self.is_warm = false;
                    self.run_cold(request, stdin, None, streams)
                })
            }
            _ => self.run_cold(request, stdin, pipes.map(|it| it.0), streams),
        }
    }

    /// A plain file that the last run left in its scratch folder.
    pub fn left_file(&self, name: &str) -> Option<File> {
        files::open_left(&self.last_launcher()?.scratch().join(name))
    }

    /// The launcher of the last run, unless it ended with that run.
    pub fn last_launcher(&self) -> Option<&Launcher> {
        match self.last_start {
            Start::Warm => self.parked.as_ref().map(|parked| &parked.launcher),
            Start::Cold => self.cold.as_ref(),
        }
    }

    fn run_warm(
        &mut self,
        request: &Request,
        stdin: &[u8],
        pipes: Option<[OwnedFd; 2]>,
        streams: &mut Streams,
    ) -> Result<(Exit, Watched)> {
        self.last_start = Start::Warm;
        let (executable, has_pipes) = (&self.executable, pipes.is_some());
        let can_serve =
            |parked: &Parked| parked.can_serve(executable, request, has_pipes, self.warm_runs);
        let mut parked = match self.parked.take().filter(can_serve) {
            Some(parked) => parked,
            None => Parked::start(executable, request, has_pipes, streams)?,
        };
        let (exit, watched) = parked.run(executable, request, stdin, pipes, streams)?;
        self.warm_runs = self.warm_runs.saturating_add(1);
        self.parked = watched.stopped.is_none().then_some(parked);
        Ok((exit, watched))
    }

    fn run_cold(
        &mut self,
        request: &Request,
        stdin: Input,
        pipes: Option<[OwnedFd; 2]>,
        streams: &mut Streams,
    ) -> Result<(Exit, Watched)> {
        self.last_start = Start::Cold;
        let (bytes, file) = match stdin {
            Input::Bytes(bytes) => (bytes, None),
            Input::File(path) => {
                let file = File::open(path);
                (&[][..], Some(file.with_context(|| format!("cannot read {}", path.display()))?))
            }
        };
        streams.reset(bytes)?;
        let stdin = file.as_ref().map_or(streams.stdin(), File::as_fd);
        let launcher = self.cold.take().map_or_else(|| Launcher::new(&self.executable), Ok)?;
        let ends =
            pipes.as_ref().map_or([stdin, streams.stdout()], |it| it.each_ref().map(AsFd::as_fd));
        launcher.begin(&self.executable, request, ends, streams)?;
        // The other end can now tell when the program closes one.
        drop(pipes);
        let ended = launcher.await_end(&self.executable, request, streams)?;
        self.cold = Some(launcher);
        Ok(ended)
    }
}

fn in_memory(input: Input<'_>) -> Option<Cow<'_, [u8]>> {
    match input {
        Input::Bytes(bytes) => Some(bytes.into()),
        Input::File(path) => {
            let file = fs::metadata(path).ok()?;
            (file.is_file() && file.len() <= SMALL_FILE)
                .then(|| fs::read(path))?
                .ok()
                .map(Cow::from)
        }
    }
}
