//! `refute shrink`: minimises a failing input that the user already has.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use refute_generators::Strictness;

use super::nearby::Finder;
use super::stress_flags::StressFlags;
use super::stress_report::run_and_report;
use super::{Status, notify};
use crate::job::{Purpose, Setup, Task};
use crate::stress::InvalidInput;
use crate::{problem, report, text};

const DEFAULT_TIME: Duration = Duration::from_secs(60);

/// Minimise an input on which a solution fails
#[derive(clap::Args)]
#[command(
    after_help = "Examples:
  refute shrink test17.in sol.cpp brute.cpp --spec input.spec
  refute shrink test17.in sol.cpp brute.cpp --samples 1.in 2.in
  refute shrink test17.in sol.cpp brute.cpp --statement statement.txt",
    mut_arg("time", |arg| arg.help("Minimise for at most this long [default: 60]")),
    mut_arg("seed", |arg| arg.hide(true))
)]
pub struct Args {
    /// The file that holds the failing input
    input: PathBuf,
    /// A generator to learn the format from; its last argument, or {seed}, is the seed
    #[arg(long = "gen", value_name = "PROGRAM")]
    generator: Option<String>,
    #[command(flatten)]
    setup: StressFlags,
}

pub fn run(mut args: Args) -> Result<Status> {
    let test = text::read_test(&args.input)?;
    if args.setup.settle_solution()? {
        let mut finder = Finder::beside(&args.setup.solution)?;
        args.setup.take_reference(&mut finder)?;
        if args.setup.spec.spec.is_none() && args.generator.is_none() && !args.setup.has_clues() {
            take_format(&mut args, &mut finder, &test)?;
        }
        args.setup.complete(finder)?;
    }
    let (flags, problem) = (&args.setup, args.setup.load_problem()?);
    let setup = Setup::load(
        &flags.options(args.generator.clone()),
        problem.as_ref(),
        Purpose::Shrink(test),
        &notify,
    )?;
    let task = Task::Shrink(&args.input, flags.time.unwrap_or(DEFAULT_TIME));
    match run_and_report(flags, &setup, task, None) {
        Err(error) if error.is::<InvalidInput>() => {
            report::error(&error);
            Ok(Status::Failure)
        }
        result => result,
    }
}

/// Takes the format from beside the solution. A spec there may have been narrowed for a brute
/// force, so it serves only if it allows the test.
fn take_format(args: &mut Args, finder: &mut Finder, test: &[u8]) -> Result<()> {
    let allows_test = |path: &Path| {
        problem::load_spec(path, &[])
            .is_ok_and(|file| file.spec.validate(test, Strictness::Lenient).is_ok())
    };
    if !finder.has_inputs(|path| !problem::is_spec(path) || allows_test(path)) {
        args.setup.statement = finder.statement()?;
        return Ok(());
    }
    match finder.inputs()? {
        Some(path) if problem::is_spec(&path) => args.setup.spec.spec = Some(path),
        found => args.generator = found.map(|path| path.to_string_lossy().into_owned()),
    }
    Ok(())
}
