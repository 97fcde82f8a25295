//! `refute gen`: prints one input, or writes many.

use std::num::NonZero;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::Status;
use super::flags::{ProblemFlag, SpecFlags};
use crate::problem::Inputs;
use crate::report::{self, Progress};

/// Generate valid inputs from a spec
#[derive(clap::Args)]
#[command(after_help = "Example: refute gen --spec input.spec --seed 7 --with n=1..8")]
pub struct Args {
    #[command(flatten)]
    spec: SpecFlags,
    /// Adds a rule to the spec, as in 'm == n - 1'; may be repeated
    #[arg(long, value_name = "CONDITION", allow_hyphen_values = true)]
    require: Vec<String>,
    #[command(flatten)]
    problem: ProblemFlag,
    /// Picks the input; the same seed always gives the same bytes
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How many inputs to write, for this seed and the next ones [default: 1]
    #[arg(long, value_name = "N", requires = "out")]
    count: Option<NonZero<u32>>,
    /// Write each input to DIR/SEED.in instead of printing it; no file is ever replaced
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<Status> {
    let file = args.spec.load_alone(&args.problem)?.restricted(&args.require, &args.spec.with)?;
    let inputs = Inputs::new(&file);
    let Some(folder) = args.out else {
        report::print_bytes(&inputs.generate(args.seed)?)?;
        return Ok(Status::Success);
    };
    let count = args.count.map_or(1, |count| count.get().into());
    let first = args.seed;
    let last = first.checked_add(count - 1).context("the seeds run out; give a smaller --seed")?;

    let progress = Progress::start();
    inputs.write(&folder, first..=last, |seed| {
        progress.set(format!("Input {} of {count}", seed - first + 1));
    })?;
    drop(progress);

    let [first, last] = [first, last].map(|seed| report::path(&Inputs::path(&folder, seed)));
    let names = if count == 1 { first } else { format!("{first} to {last}") };
    report::print(&format!("Generated {}: {names}\n", report::count(count, "input")))?;
    Ok(Status::Success)
}
