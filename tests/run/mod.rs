//! Building and running real programs, through the crate's private modules.

mod building;
#[cfg(target_os = "linux")]
mod early;
#[cfg(target_os = "linux")]
mod endings;
mod hosts;
mod java;
mod limits;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod rewinding;
mod sanitizing;
#[path = "../common/setup.rs"]
mod setup;
mod warm;

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::program::{self, BuildError, BuildOptions, Source};
use crate::run::{Executable, Input, Limits, Outcome, Request, Runner, Start};

const MIB: u64 = 1 << 20;

fn roomy() -> Limits {
    Limits::new(Duration::from_secs(10), 256 * MIB)
}

fn build_with(source: &Source, options: &BuildOptions) -> Result<Executable, BuildError> {
    crate::cache::set_folder(&Path::new(env!("OUT_DIR")).join("cache"));
    program::build(source, options).map(|program| program.executable)
}

fn build(path: &Path) -> Executable {
    build_with(&Source::file(path).unwrap(), &BuildOptions::default()).unwrap()
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/run/programs").join(name)
}

/// A cold and a warm runner of `tricks.c`; none without a C compiler.
fn tricksters() -> Vec<Runner> {
    if !setup::has("gcc") {
        return Vec::new();
    }
    let tricks = build(&fixture("tricks.c"));
    [Start::Cold, Start::Warm].map(|start| Runner::new(&tricks, start)).into()
}

/// Runs with the words of `args` added to `request`, and returns the output too.
fn run_request(runner: &mut Runner, args: &str, request: Request) -> (Outcome, String) {
    let outcome = runner.run(&Request { args: &shlex::split(args).unwrap(), ..request }).unwrap();
    (outcome, String::from_utf8(runner.stdout().unwrap()).unwrap())
}

fn run(runner: &mut Runner, args: &str, limits: Limits) -> (Outcome, String) {
    run_request(runner, args, Request::new(Input::Bytes(&[]), limits))
}

fn is_alive(pid: &str) -> bool {
    let pid = rustix::process::Pid::from_raw(pid.trim().parse().unwrap()).unwrap();
    rustix::process::test_kill_process(pid).is_ok()
}
