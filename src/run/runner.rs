//! Runs one program again and again, and says how each run ended.

use std::fs::File;
use std::io::{self, BufRead, Read};
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::fault::{self, Ended};
use super::sandbox::Copies;
use super::starter::{Pipes, Starter};
use super::streams::Streams;
use super::{End, Executable, Note, Outcome, Request, Sites, Start, Trace, ceilings, files};

/// Runs one program for one thread. It starts nothing until its first run, and leaves nothing
/// behind when dropped.
pub struct Runner {
    starter: Starter,
    streams: Option<Streams>,
}

impl Runner {
    pub fn new(executable: &Executable, start: Start) -> Self {
        Self { starter: Starter::new(executable, start), streams: None }
    }

    /// Whether runs start warm. This turns false if the program proves unfit for that.
    pub fn is_warm(&self) -> bool {
        self.starter.is_warm()
    }

    pub(crate) fn has_given_up_warm_starts(&self) -> bool {
        self.starter.has_given_up()
    }

    /// Says whether the next runs find the files that the last one left.
    pub(crate) fn keep_files(&mut self, keeps: bool) {
        self.starter.executable.keeps_files = keeps;
    }

    /// Runs the program once. An error is a failure of refute or the machine, never the program's.
    pub fn run(&mut self, request: &Request) -> Result<Outcome> {
        self.run_between(request, None)
    }

    /// Like [`Self::run`], but any `pipes` are the program's standard input and output.
    pub(super) fn run_between(&mut self, request: &Request, pipes: Pipes) -> Result<Outcome> {
        ceilings::lift();
        let is_sandboxed = self.starter.executable.sandbox.is_some();
        let copies = if is_sandboxed { Copies::of(request)? } else { None };
        let copied =
            Vec::from_iter(copies.iter().flat_map(|copies| &copies.readable).map(PathBuf::as_path));
        let limits = self.starter.executable.allowance.widen(request.limits);
        let request = &match &copies {
            Some(copies) => Request { limits, args: &copies.args, readable: &copied, ..*request },
            None => Request { limits, ..*request },
        };
        let is_warm_dialogue = matches!(pipes, Some((_, Start::Warm)));
        let outcome = self.measure(request, pipes);
        ceilings::ensure_files_lasted(outcome.as_ref().err())?;
        let executable = &self.starter.executable;
        let outcome = outcome.map_err(|error| fault::explain_start(executable, error))?;
        match self.starter.last_launcher() {
            // Unless it goes well, such a dialogue is held again, and vetted then.
            _ if is_warm_dialogue => Ok(outcome),
            Some(it) => Ended { executable, request, scratch: it.scratch(), outcome }.vetted(),
            // The run was stopped or never began, so it did not end by itself.
            None => Ok(outcome),
        }
    }

    fn measure(&mut self, request: &Request, pipes: Pipes) -> Result<Outcome> {
        let streams = match &mut self.streams {
            Some(streams) => streams,
            empty => empty.insert(
                Streams::new(self.starter.executable.is_traced)
                    .context("cannot create a file in memory")?,
            ),
        };
        let limits = &request.limits;
        let (exit, watched) = self.starter.run(request, pipes, streams)?;
        if let Some(file) = request.files.output.and_then(|name| self.starter.left_file(name)) {
            streams.replace_stdout(file, limits)?;
        }

        let overflowed = streams.finish(limits)?;
        let cpu = exit.cpu.max(watched.cpu);
        let memory_kib = exit.memory_kib.max(watched.memory_kib);
        let stderr = streams.read_stderr()?;
        let allowance = &self.starter.executable.allowance;
        let end = match (watched.stopped, End::from_wait_status(exit.wait_status)) {
            (Some(End::Cancelled), _) => End::Cancelled,
            (_, end) if overflowed || end == End::Signalled(libc::SIGXFSZ) => End::OutputLimit,
            _ if memory_kib > limits.memory / 1024 => End::MemoryLimit,
            _ if cpu > limits.cpu => End::CpuLimit,
            (None, End::Exited(1..)) if allowance.ran_out_of_memory(&stderr) => End::MemoryLimit,
            (Some(end), _) | (None, end) => end,
        };
        let mut outcome = Outcome { end, cpu, wall: exit.wall, memory_kib, stderr, note: None };
        if end.is_success() && !outcome.stderr.is_empty() {
            let said = String::from_utf8_lossy(&outcome.stderr);
            if self.starter.executable.uncaught.iter().any(|report| report.is_in(&said)) {
                // The same exception in the main thread would have given this status.
                outcome.end = End::Exited(1);
                outcome.add_note(Note::UncaughtInThread);
            }
        }
        Ok(outcome)
    }

    /// The standard output of the last run.
    pub fn stdout(&mut self) -> io::Result<Vec<u8>> {
        self.last_run()?.read_stdout()
    }

    /// What the last run made: its standard output, or if that is empty, the only file that it wrote.
    pub(crate) fn product(&mut self) -> io::Result<Vec<u8>> {
        let mut made = self.stdout()?;
        let Some(launcher) = self.starter.last_launcher().filter(|_| made.is_empty()) else {
            return Ok(made);
        };
        let entries = launcher.scratch().read_dir()?.flatten();
        if let [file] =
            &mut Vec::from_iter(entries.filter_map(|it| files::open_left(&it.path())))[..]
        {
            file.read_to_end(&mut made)?;
        }
        Ok(made)
    }

    /// The standard output of the last run, without a copy of all of it.
    pub fn stdout_reader(&mut self) -> io::Result<impl BufRead + '_> {
        self.last_run()?.stdout_reader()
    }

    /// A plain file that the last run left, of those in its request's [`super::Files`].
    pub fn left_file(&self, name: &str) -> Option<File> {
        self.starter.left_file(name)
    }

    /// What the last run did, if the program is traced.
    pub(crate) fn trace(&self) -> io::Result<Option<Trace>> {
        self.streams.iter().flat_map(|it| &it.trace).next().map(|it| it.trace()).transpose()
    }

    /// What all its runs have reached, if the program is traced.
    pub(crate) fn sites(&self) -> Option<Sites> {
        self.streams.as_ref()?.trace.as_ref()?.sites().ok()
    }

    fn last_run(&self) -> io::Result<&Streams> {
        self.streams.as_ref().ok_or_else(|| io::Error::other("the program has not run yet"))
    }
}
