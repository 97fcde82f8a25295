//! Warm starts: refute's side of the conversation with a parked program.
//!
//! The program gets the standard streams that all its runs will use, and two pipes, whose numbers
//! are in [`PIPES_VARIABLE`]. Every number in a message is a `u64` in the machine's byte order.
//!
//! | Message  | From    | Holds |
//! | -------- | ------- | ----- |
//! | Greeting | Program | The process whose descendants do the runs, and their CPU time so far. |
//! | Order    | refute  | Whether the clock is seeded, its seed, and the number of arguments; then each argument and a zero byte. |
//! | Reply    | Program | The run's wait status, CPU time and peak KiB; the descendants' CPU time so far; and a [`State`]. |
//!
//! Times are in microseconds. A program that cannot go on just exits, and the run is done cold.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use rustix::process::Pid;

use super::launcher::Launcher;
use super::protocol::{Exit, Launch};
use super::streams::Streams;
use super::watch::{Family, Watched, becomes_readable, watch};
use super::{Executable, Parking, Request, interrupted};

/// C code that gives the program that it is linked into warm starts, a seeded clock and filled memory.
pub const STUB_SOURCE: &str = concat!(
    include_str!("stub/prelude.c"),
    include_str!("stub/clock.c"),
    include_str!("stub/fill.c"),
    include_str!("stub/trace.c"),
    include_str!("stub/talk.c"),
    include_str!("stub/snapshot.c"),
    include_str!("stub/rewind.c"),
    include_str!("stub/park.c"),
    include_str!("stub/start.c"),
);
/// The compiler flag that has to go with [`STUB_SOURCE`] when linking.
pub const STUB_LINK_FLAG: &str =
    "-Wl,--wrap=time,--wrap=gettimeofday,--wrap=clock_gettime,--wrap=malloc";

pub const PIPES_VARIABLE: &str = "REFUTE_PIPES";
pub const CLOCK_VARIABLE: &str = "REFUTE_CLOCK";
pub const FILL_VARIABLE: &str = "REFUTE_FILL";

/// Runs share one address layout and hash seed, which could hide a bug for as long as they last.
/// So a process is replaced after this many, once that costs no more than one part in `LIFETIMES`.
const RUNS_PER_PROCESS: u32 = 2000;
const LIFETIMES: u32 = 300;
/// An order must arrive in one piece, which a pipe promises up to this size.
const ORDER_SIZE: usize = 4096;
const PATIENCE: Duration = Duration::from_secs(10);

/// A program that waits, before any of the user's code, to be run again and again.
pub struct Parked {
    /// Dropping it ends the parked process and its copies.
    pub launcher: Launcher,
    family: Family,
    orders: PipeWriter,
    replies: PipeReader,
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
}

impl Shape {
    fn of(request: &Request) -> Self {
        Self {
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
        let (their_in, their_out) = (their_orders.as_fd(), their_replies.as_fd());
        let files = [streams.stdin(), streams.stdout(), streams.stderr(), their_in, their_out];
        launcher.start(Launch::new(host, request), &files, streams)?;
        drop((their_orders, their_replies));

        while !becomes_readable(replies.as_fd())? {
            ensure!(started.elapsed() < PATIENCE && !interrupted(), "the program did not park");
        }
        let [pid, spent] = read_numbers(&mut replies)?;
        let parent = Pid::from_raw(pid as i32).context("the parked program has no process id")?;
        Ok(Self {
            launcher,
            family: Family { parent, spent: Duration::from_micros(spent), may_share_memory: true },
            orders,
            replies,
            shape: Shape::of(request),
            state: State::Ready,
            runs: 0,
            grows_old: started + started.elapsed() * LIFETIMES,
        })
    }

    pub fn can_serve(&self, request: &Request) -> bool {
        let is_old = self.runs >= RUNS_PER_PROCESS && Instant::now() >= self.grows_old;
        self.state != State::WornOut && !is_old && self.shape == Shape::of(request)
    }

    /// Does one run. After an error, or a run that has to be stopped, `self` must be dropped.
    pub fn run(
        &mut self,
        executable: &Executable,
        request: &Request,
        stdin: &[u8],
        streams: &mut Streams,
    ) -> Result<(Exit, Watched)> {
        let order = order(executable, request)?;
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
            let watched = watch(self.replies.as_fd(), self.family, request, streams)?;
            let exit = if watched.stopped.is_none() { self.read_reply()? } else { Exit::default() };
            if self.state != State::Again || watched.stopped.is_some() {
                return Ok((Exit { wall: started.elapsed(), ..exit }, watched));
            }
        }
        bail!("the run was abandoned twice")
    }

    fn read_reply(&mut self) -> Result<Exit> {
        let [status, cpu, memory_kib, spent, state] = read_numbers(&mut self.replies)?;
        let states = [State::Ready, State::Untouched, State::WornOut, State::Again];
        self.state = *states.get(state as usize).context("the program is unfit")?;
        self.family.spent = Duration::from_micros(spent);
        let cpu = Duration::from_micros(cpu);
        Ok(Exit { wait_status: status as i32, cpu, memory_kib, ..Exit::default() })
    }
}

fn parking(executable: &Executable) -> Result<&Parking> {
    executable.parking.as_ref().context("the program cannot park")
}

fn order(executable: &Executable, request: &Request) -> Result<Vec<u8>> {
    let args = &executable.command_line(request)[1 + parking(executable)?.replaced..];
    let numbers = [request.clock.is_some().into(), request.clock.unwrap_or(0), args.len() as u64];
    let mut order = numbers.map(u64::to_ne_bytes).concat();
    for arg in args {
        order.extend(arg.as_encoded_bytes());
        order.push(0);
    }
    ensure!(order.len() <= ORDER_SIZE, "the arguments are too long");
    Ok(order)
}

fn read_numbers<const N: usize>(pipe: &mut PipeReader) -> io::Result<[u64; N]> {
    let mut numbers = [[0; 8]; N];
    pipe.read_exact(numbers.as_flattened_mut())?;
    Ok(numbers.map(u64::from_ne_bytes))
}
