//! `refute shrink`: minimises a failing input that the user already has.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use super::Status;
use super::nearby::Finder;
use super::stress_setup::{Plan, StressFlags, StressSetup};
use crate::stress::{InvalidInput, SearchPlan, Supply};
use crate::{files, report};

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
    files::require(&args.input)?;
    if args.setup.settle_solution()? {
        let mut finder = Finder::beside(&args.setup.solution)?;
        if args.setup.spec.spec.is_none()
            && args.generator.is_none()
            && !args.setup.clues.are_given()
        {
            args.setup.clues.statement = finder.statement()?;
        }
        args.setup.grading.complete(&mut finder)?;
        finder.announce();
    }
    let setup = StressSetup::load(&args.setup, args.generator.as_deref())?;

    let minimise_time = Some(args.setup.time.unwrap_or(DEFAULT_TIME));
    let plan = Plan { minimise_time, seed: args.setup.seed, ..Plan::default() };
    let result = setup.run(plan, |test| {
        let generator = test.programs.generators.first();
        let plan = generator.map(|program| SearchPlan::new(Supply::Printed(program, None), 0));
        test.minimise_file(&args.input, &setup.samples, plan)
    });
    match result {
        Err(error) if error.is::<InvalidInput>() => {
            report::error(&error);
            Ok(Status::Failure)
        }
        result => result,
    }
}
