//! Warm starts: refute's side of the conversation with a parked program.
//!
//! The program gets the standard streams that all its runs will use, and four files, whose numbers
//! are in [`PIPES_VARIABLE`]: a pipe for orders, a pipe for replies, an empty file that its
//! processes may share, and a socket. Every number in a message is a `u64` in the machine's byte order.
//!
//! | Message  | From    | Holds |
//! | -------- | ------- | ----- |
//! | Greeting | Program | The process whose descendants do the runs, and their CPU time so far. |
//! | Order    | refute  | Flags, the clock's seed, and the number of arguments; then each argument and a zero byte. |
//! | Reply    | Program | The run's wait status, CPU time and peak KiB; the descendants' CPU time so far; and a [`State`]. |
//!
//! Times are in microseconds. A program that cannot go on just exits, and the run is done cold.
//!
//! A sandboxed program could forge its messages. That may hide its own failure from a search and
//! win it time, but must not let it take the machine's memory or make refute wait for ever.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use rustix::process::Pid;

use super::launcher::Launcher;
use super::protocol::{self, Exit, Launch};
use super::streams::Streams;
use super::watch::{Family, Watched, becomes_readable, watch};
use super::{Executable, Parking, Request, interrupted, os};

/// C code that gives the program that it is linked into warm starts, a seeded clock and filled memory.
pub const STUB_SOURCE: &str = concat!(
    include_str!("stub/prelude.c"),
    include_str!("stub/talk.c"),
    include_str!("stub/clock.c"),
    include_str!("stub/costs.c"),
    include_str!("stub/fill.c"),
    include_str!("stub/trace.c"),
    include_str!("stub/early.c"),
    include_str!("stub/snapshot.c"),
    include_str!("stub/rewind.c"),
    include_str!("stub/rust.c"),
    include_str!("stub/park.c"),
    include_str!("stub/start.c"),
);
/// The compiler flag that has to go with [`STUB_SOURCE`] when linking.
pub const STUB_LINK_FLAG: &str = "-Wl,--wrap=time,--wrap=clock,--wrap=gettimeofday,--wrap=clock_gettime,--wrap=malloc,\
    --wrap=main,--wrap=sigaction,--wrap=pthread_getattr_np,--wrap=_ZNSt13random_device9_M_getvalEv";

pub const PIPES_VARIABLE: &str = "REFUTE_PIPES";
pub const CLOCK_VARIABLE: &str = "REFUTE_CLOCK";
pub const FILL_VARIABLE: &str = "REFUTE_FILL";

/// Runs share one address layout and hash seed, which could hide a bug for as long as they last.
/// So a process is replaced after this many, once that costs no more than one part in `LIFETIMES`.
const RUNS_PER_PROCESS: u32 = 2000;
const LIFETIMES: u32 = 300;
/// A program that may depend on the hash seed gets a new process for each of its first runs. After
/// so many, each process serves a fifth of the later runs so far, until that is the usual number.
const SINGLE_RUNS: u32 = 32;
const LATER_SHARE: u32 = 5;
/// An order must arrive in one piece, which a pipe promises up to this size.
const ORDER_SIZE: usize = 4096;
/// The flags of an order: that the clock is seeded, and that the socket holds a standard input and
/// output for this run alone.
const HAS_CLOCK: u64 = 1;
const HAS_PIPES: u64 = 2;
const PATIENCE: Duration = Duration::from_secs(10);

/// A program that waits, before any of the user's code, to be run again and again.
pub struct Parked {
    /// Dropping it ends the parked process and its copies.
    pub launcher: Launcher,
    family: Family,
    orders: PipeWriter,
    replies: PipeReader,
    socket: UnixStream,
    started: Instant,
    shape: Shape,
    state: State,
    runs: u32,
    grows_old: Instant,
}

/// What a reply says of the run and of the parked process, numbered from 0. Any other number says
/// that the program is unfit for warm starts.
#[derive(Clone, Copy, PartialEq)]
enum State {
    Ready,
    /// Ready, and neither this run nor the next can do more to a file than read it or append to it.
    Untouched,
    /// The run counts, but the next one needs a new process.
    WornOut,
    /// The run was abandoned, and will work if it is ordered once more.
    Again,
}

/// The parts of a request that are fixed when a process starts.
#[derive(PartialEq)]
struct Shape {
    stack: u64,
    file_size: u64,
    arg_count: usize,
    has_clock: bool,
    has_pipes: bool,
    /// What the sandbox lets it read besides its own files.
    readable: Vec<PathBuf>,
}

impl Shape {
    fn of(executable: &Executable, request: &Request, has_pipes: bool) -> Self {
        let readable = request.readable.iter().filter(|_| executable.sandbox.is_some());
        Self {
            has_pipes,
            readable: readable.map(Into::into).collect(),
            stack: request.limits.memory,
            file_size: Streams::file_size_limit(&request.limits),
            arg_count: request.args.len(),
            has_clock: request.clock.is_some(),
        }
    }
}

impl Parked {
    pub fn start(
        executable: &Executable,
        request: &Request,
        has_pipes: bool,
        streams: &mut Streams,
    ) -> Result<Self> {
        let started = Instant::now();
        let Parking { args, replaced } = parking(executable)?;
        let words = [&executable.words[..1], args, &executable.words[1 + replaced..]].concat();
        let host = &Executable { words, ..executable.clone() };
        // As for any run, so that what the host may print is cleared away before the next.
        streams.reset(&[])?;
        let launcher = Launcher::new(host)?;
        let (their_orders, orders) = io::pipe()?;
        let (mut replies, their_replies) = io::pipe()?;
        let (shared, (socket, their_socket)) = (os::memory_file()?, UnixStream::pair()?);
        let own =
            [their_orders.as_fd(), their_replies.as_fd(), shared.as_fd(), their_socket.as_fd()];
        let files = [&[streams.stdin(), streams.stdout(), streams.stderr()][..], &own].concat();
        let is_sandboxed = executable.sandbox.is_some();
        // refute looks only at a run that takes a while, so the launcher has to guard the others.
        let most_memory =
            (is_sandboxed && cfg!(linux_calls)).then(|| request.limits.memory.saturating_mul(2));
        launcher.start(Launch { most_memory, ..Launch::new(host, request) }, &files, streams)?;
        drop((their_orders, their_replies, their_socket));
        // Neither fills up, unless the program replies without reading.
        rustix::io::ioctl_fionbio(&orders, true)?;
        socket.set_nonblocking(true)?;
        rustix::io::ioctl_fionbio(&replies, true)?;

        while !becomes_readable(replies.as_fd())? {
            ensure!(started.elapsed() < PATIENCE && !interrupted(), "the program did not park");
        }
        let [pid, spent] = read_numbers(&mut replies)?.context("the greeting is gone")?;
        let parent = Pid::from_raw(pid as i32).context("the parked program has no process id")?;
        let parent = if is_sandboxed { launcher.pid() } else { parent };
        Ok(Self {
            launcher,
            socket,
            started,
            family: Family { parent, spent: credible(spent, started), may_share_memory: true },
            orders,
            replies,
            shape: Shape::of(executable, request, has_pipes),
            state: State::Ready,
            runs: 0,
            grows_old: started + started.elapsed() * LIFETIMES,
        })
    }

    /// `all_runs` counts the program's warm runs, in this process and in those before it.
    pub fn can_serve(
        &self,
        executable: &Executable,
        request: &Request,
        has_pipes: bool,
        all_runs: u32,
    ) -> bool {
        // A seeded clock fixes the hash seed too.
        let needs_seeds = executable.has_hash_order && !self.shape.has_clock;
        let is_old = if needs_seeds {
            self.runs >= (all_runs.saturating_sub(SINGLE_RUNS) / LATER_SHARE).min(RUNS_PER_PROCESS)
        } else {
            self.runs >= RUNS_PER_PROCESS && Instant::now() >= self.grows_old
        };
        self.state != State::WornOut
            && !is_old
            && self.shape == Shape::of(executable, request, has_pipes)
    }

    /// Does one run. After an error, or a run that has to be stopped, `self` must be dropped.
    pub fn run(
        &mut self,
        executable: &Executable,
        request: &Request,
        stdin: &[u8],
        pipes: Option<[OwnedFd; 2]>,
        streams: &mut Streams,
    ) -> Result<(Exit, Watched)> {
        let order = order(executable, request, pipes.is_some())?;
        if let Some(pipes) = pipes {
            protocol::send_files(&self.socket, &[0], &pipes.each_ref().map(AsFd::as_fd))?;
        }
        self.runs += 1;
        for _ in 0..2 {
            if self.state == State::Untouched && !request.files.are_used() {
                streams.advance(stdin)?;
            } else {
                streams.reset(stdin)?;
                self.launcher.prepare_scratch(executable, request)?;
            }
            let started = Instant::now();
            self.orders.write_all(&order)?;
            // Most runs are over in one turn on this core, while to wait means to set a timer.
            std::thread::yield_now();
            let (mut exit, mut watched) = (self.read_reply()?, Watched::default());
            if exit.is_none() {
                watched = watch(self.replies.as_fd(), self.family, request, streams)?;
            }
            if exit.is_none() && watched.stopped.is_none() {
                exit = Some(self.read_reply()?.context("the reply is gone")?);
            }
            let exit = exit.unwrap_or_default();
            if self.state == State::Again && self.shape.has_pipes {
                // What it read from its pipe is gone, so the dialogue is void, as after SIGPIPE.
                self.state = State::Ready;
                return Ok((Exit { wait_status: libc::SIGPIPE, ..exit }, watched));
            }
            if self.state != State::Again || watched.stopped.is_some() {
                return Ok((Exit { wall: started.elapsed(), ..exit }, watched));
            }
        }
        bail!("the run was abandoned twice")
    }

    /// The reply, if it has come.
    fn read_reply(&mut self) -> Result<Option<Exit>> {
        let Some([status, cpu, memory_kib, spent, state]) = read_numbers(&mut self.replies)? else {
            return Ok(None);
        };
        let states = [State::Ready, State::Untouched, State::WornOut, State::Again];
        self.state = *states.get(state as usize).context("the program is unfit")?;
        self.family.spent = credible(spent, self.started);
        let cpu = Duration::from_micros(cpu);
        Ok(Some(Exit { wait_status: status as i32, cpu, memory_kib, ..Exit::default() }))
    }
}

/// The CPU time that a program claims, but no more than it can have used since it `started`.
fn credible(micros: u64, started: Instant) -> Duration {
    Duration::from_micros(micros).min(started.elapsed() * 2)
}

fn parking(executable: &Executable) -> Result<&Parking> {
    executable.parking.as_ref().context("the program cannot park")
}

fn order(executable: &Executable, request: &Request, has_pipes: bool) -> Result<Vec<u8>> {
    let args = &executable.command_line(request)[1 + parking(executable)?.replaced..];
    let flags = u64::from(request.clock.is_some()) * HAS_CLOCK + u64::from(has_pipes) * HAS_PIPES;
    let numbers = [flags, request.clock.unwrap_or(0), args.len() as u64];
    let mut order = numbers.map(u64::to_ne_bytes).concat();
    for arg in args {
        order.extend(arg.as_encoded_bytes());
        order.push(0);
    }
    ensure!(order.len() <= ORDER_SIZE, "the arguments are too long");
    Ok(order)
}

/// A message arrives in one piece, so there is never a rest to wait for.
fn read_numbers<const N: usize>(pipe: &mut PipeReader) -> Result<Option<[u64; N]>> {
    let mut numbers = [[0; 8]; N];
    match pipe.read(numbers.as_flattened_mut()) {
        Err(error) if error.kind() == io::ErrorKind::WouldBlock => return Ok(None),
        size => ensure!(size? == 8 * N, "the program has ended"),
    }
    Ok(Some(numbers.map(u64::from_ne_bytes)))
}
