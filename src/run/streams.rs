//! A program's standard streams: three files in memory, reused from run to run.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::FileExt;

use rustix::fs::{OFlags, fcntl_setfl};

use super::trace::TraceFile;
use super::{Limits, os};

/// How much is kept from each end of standard error.
const STDERR_END: u64 = 32 << 10;
/// Debugging output may reach this size however low the output limit is.
const STDERR_ALLOWANCE: u64 = 64 << 20;
/// How much of earlier runs' output may stay in a file.
const MOST_LEFT_BEHIND: u64 = 32 << 10;

pub struct Streams {
    stdin: File,
    stdin_length: usize,
    stdout: Output,
    stderr: Output,
    pub trace: Option<TraceFile>,
}

impl Streams {
    pub fn new(is_traced: bool) -> io::Result<Self> {
        let trace = is_traced.then(TraceFile::new).transpose()?;
        let (stdout, stderr) = (Output::new()?, Output::new()?);
        Ok(Self { stdin: os::memory_file()?, stdin_length: 0, stdout, stderr, trace })
    }

    /// The size at which the kernel stops any file from growing. Reaching it breaks the limit.
    pub fn file_size_limit(limits: &Limits) -> u64 {
        limits.output.clamp(STDERR_ALLOWANCE, i64::MAX as u64 - 1) + 1
    }

    pub fn stdin(&self) -> BorrowedFd<'_> {
        self.stdin.as_fd()
    }

    pub fn stdout(&self) -> BorrowedFd<'_> {
        self.stdout.file.as_fd()
    }

    pub fn stderr(&self) -> BorrowedFd<'_> {
        self.stderr.file.as_fd()
    }

    /// Gets ready for a run that reads `input`.
    pub fn reset(&mut self, input: &[u8]) -> io::Result<()> {
        self.stdin_length = usize::MAX;
        self.begin_run(input)?;
        self.stdout.clear()?;
        self.stderr.clear()
    }

    /// Like [`Self::reset`], between runs that can only read and append. It truncates far less,
    /// which is the dearest thing that refute does for a run.
    pub fn advance(&mut self, input: &[u8]) -> io::Result<()> {
        self.begin_run(input)?;
        self.stdout.advance()?;
        self.stderr.advance()
    }

    fn begin_run(&mut self, input: &[u8]) -> io::Result<()> {
        self.trace.as_ref().map(TraceFile::clear).transpose()?;
        let earlier = std::mem::replace(&mut self.stdin_length, input.len());
        self.stdin.write_all_at(input, 0)?;
        if input.len() < earlier {
            self.stdin.set_len(input.len() as u64)?;
        }
        if earlier > 0 { self.stdin.rewind() } else { Ok(()) }
    }

    /// Makes `file` the standard output of a finished program, up to just beyond the limit.
    pub fn replace_stdout(&mut self, file: File, limits: &Limits) -> io::Result<()> {
        self.stdout.clear()?;
        io::copy(&mut file.take(limits.output.saturating_add(1)), &mut self.stdout.file).map(drop)
    }

    /// Whether a program that is still running has written too much.
    pub fn is_overflowing(&self, limits: &Limits) -> io::Result<bool> {
        Ok(overflows(self.stdout.measure()?, self.stderr.measure()?, limits))
    }

    /// Takes note of what a finished program wrote, and says whether it was too much.
    pub fn finish(&mut self, limits: &Limits) -> io::Result<bool> {
        let (stdout, stderr) = (self.stdout.measure()?, self.stderr.measure()?);
        self.stdout.length = Some(stdout);
        self.stderr.length = Some(stderr);
        Ok(overflows(stdout, stderr, limits))
    }

    pub fn read_stdout(&self) -> io::Result<Vec<u8>> {
        self.stdout.read(0, self.stdout.length())
    }

    pub fn stdout_reader(&self) -> io::Result<impl BufRead + '_> {
        let length = self.stdout.length();
        let part = Part { file: &self.stdout.file, offset: self.stdout.start }.take(length);
        Ok(BufReader::with_capacity(length.clamp(1, 64 << 10) as usize, part))
    }

    /// Keeps both ends: a compiler's first error matters most, and a traceback comes last.
    pub fn read_stderr(&self) -> io::Result<Vec<u8>> {
        let length = self.stderr.length();
        if length <= 2 * STDERR_END {
            return self.stderr.read(0, length);
        }
        let gap = format!("\n[{} bytes left out]\n", length - 2 * STDERR_END);
        let head = self.stderr.read(0, STDERR_END)?;
        let tail = self.stderr.read(length - STDERR_END, STDERR_END)?;
        Ok([head, gap.into_bytes(), tail].concat())
    }
}

fn overflows(stdout: u64, stderr: u64, limits: &Limits) -> bool {
    stdout > limits.output || stderr >= Streams::file_size_limit(limits)
}

struct Output {
    file: File,
    /// Where the present run's output begins.
    start: u64,
    /// Known once a run has finished.
    length: Option<u64>,
}

impl Output {
    fn new() -> io::Result<Self> {
        let file = os::memory_file()?;
        // Appending makes the offset, which is shared with the program, irrelevant.
        fcntl_setfl(&file, OFlags::APPEND)?;
        Ok(Self { file, start: 0, length: Some(0) })
    }

    fn clear(&mut self) -> io::Result<()> {
        let is_empty = (std::mem::take(&mut self.start), self.length.take()) == (0, Some(0));
        if is_empty { Ok(()) } else { self.file.set_len(0) }
    }

    fn advance(&mut self) -> io::Result<()> {
        match self.length.map(|length| self.start + length) {
            Some(end @ ..MOST_LEFT_BEHIND) => (self.start, self.length) = (end, None),
            _ => self.clear()?,
        }
        Ok(())
    }

    fn length(&self) -> u64 {
        self.length.unwrap_or(0)
    }

    fn measure(&self) -> io::Result<u64> {
        Ok((rustix::fs::fstat(&self.file)?.st_size as u64).saturating_sub(self.start))
    }

    fn read(&self, offset: u64, length: u64) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; length as usize];
        self.file.read_exact_at(&mut bytes, self.start + offset)?;
        Ok(bytes)
    }
}

/// Reads a file from an offset of its own, which saves a seek.
struct Part<'a> {
    file: &'a File,
    offset: u64,
}

impl Read for Part<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file.read_at(buffer, self.offset).inspect(|&got| self.offset += got as u64)
    }
}
