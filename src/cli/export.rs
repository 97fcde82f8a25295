//! `refute export`: writes a problem for another judge.

use std::path::PathBuf;

use anyhow::Result;

use super::Status;
use super::flags::{BuildFlags, JobsFlag, ProblemFlag};
use crate::problem::export::{self, Format};
use crate::report::{self, Progress};

/// Write a problem as a package for another judge
#[derive(clap::Args)]
#[command(after_help = "Example: refute export --problem first-chess --format kattis --out chess")]
pub struct Args {
    #[command(flatten)]
    problem: ProblemFlag,
    /// What to write
    #[arg(long)]
    format: Format,
    /// The folder to write, which must be new or empty, or a new NAME.zip
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    #[command(flatten)]
    build: BuildFlags,
    #[command(flatten)]
    jobs: JobsFlag,
}

pub fn run(mut args: Args) -> Result<Status> {
    let problem = args.problem.require()?;
    (args.format.check)(&problem)?;
    export::check_vacant(&args.out)?;
    if problem.imported {
        args.build.prefer_sandbox();
    }
    args.build.include_dirs.extend(problem.include_dirs.clone());
    let builder = args.build.builder(&problem, &args.jobs)?;
    let progress = Progress::doing("Building the tests");
    let set = builder.for_export()?;
    drop(progress);
    set.warnings.iter().for_each(report::warn);
    let tests = set.tests;
    export::write(&problem, &tests, &args.format, &args.out)?.into_iter().for_each(report::warn);
    let count = report::count(tests.len() as u64, "test");
    report::print(&format!("Exported {count} to {}\n", report::path(&args.out)))?;
    Ok(Status::Success)
}
