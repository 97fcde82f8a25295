//! `refute export`: writes a problem for another judge.

use std::path::PathBuf;

use anyhow::Result;

use super::Status;
use super::contest::{self, Output, Run};
use super::flags::{BuildFlags, JobsFlag, ProblemFlag};
use crate::problem::export::{self, Format};
use crate::report::{self, Progress};

/// Write a problem as a package for another judge
#[derive(clap::Args, Clone)]
#[command(
    after_help = "Example: refute export --problem first-chess --format kattis --out chess\n\nWith a folder of problems as --problem, or as the current folder, it takes each in turn."
)]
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

pub fn run(args: Args) -> Result<Status> {
    contest::for_each_problem(&args.problem, Output::default(), |run| {
        let out = run.folder_or_zip(&args.out);
        export(Args { out, ..args.clone() }, run)
    })
}

fn export(mut args: Args, run: &mut Run) -> Result<Status> {
    let mut problem = run.problem()?;
    (args.format.check)(&problem)?;
    export::check_vacant(&args.out)?;
    if problem.imported {
        args.build.prefer_sandbox();
    }
    args.build.include_dirs.extend(problem.include_dirs.clone());
    args.build.settle_time_limit(&mut problem, args.jobs.count())?;
    let builder = args.build.builder(&problem, &args.jobs)?;
    let progress = Progress::doing("Building the tests");
    let set = builder.for_export()?;
    drop(progress);
    set.warnings.iter().for_each(report::warn);
    let tests = set.tests;
    let losses = export::write(&problem, &tests, &args.format, &args.out)?;
    losses.iter().for_each(report::warn);
    let warnings = problem.warnings.len() + set.warnings.len() + losses.len();
    run.row.wrote(tests.len(), warnings, format!("written to {}", report::path(&args.out)));
    let count = report::count(tests.len() as u64, "test");
    report::print(&format!("Exported {count} to {}\n", report::path(&args.out)))?;
    Ok(Status::Success)
}
