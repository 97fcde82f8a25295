//! `refute build`: writes a problem's test set.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use serde_json::json;

use super::Status;
use super::contest::{self, Output, Run};
use super::flags::{BuildFlags, JobsFlag, JsonFlag, ProblemFlag, duration};
use crate::report::{self, Progress, count};
use crate::suite::{HardenOptions, HardenReport};

/// Generate, validate and answer a problem's tests
#[derive(clap::Args)]
#[command(
    after_help = "Example: refute build --problem first-chess --out tests\n\nWith a folder of problems as --problem, or as the current folder, it takes each in turn."
)]
pub struct Args {
    #[command(flatten)]
    problem: ProblemFlag,
    /// The folder for NAME.in, NAME.ans and manifest.json
    #[arg(long, value_name = "DIR", default_value = "build")]
    out: PathBuf,
    /// First add to tests/hardened the tests that are missing: for wrong solutions, mutants, branches and answers
    #[arg(long)]
    harden: bool,
    /// Fail if no mutants can be made of the reference
    #[arg(long, requires = "harden")]
    mutants: bool,
    /// Keep this many tests: those that kill most, and then those that differ most
    #[arg(long, value_name = "N", requires = "harden")]
    max_tests: Option<usize>,
    /// How long to stress each wrong solution; the other searches and runs get about 14 times that
    #[arg(long, value_name = "SECONDS", value_parser = duration, default_value = "10", requires = "harden")]
    time: Duration,
    #[command(flatten)]
    build: BuildFlags,
    #[command(flatten)]
    jobs: JobsFlag,
    #[command(flatten)]
    format: JsonFlag,
}

pub fn run(args: Args) -> Result<Status> {
    let output = Output { json: args.format.json, html: None };
    contest::for_each_problem(&args.problem, output, |run| build(&args, run))
}

fn build(args: &Args, run: &mut Run) -> Result<Status> {
    let mut problem = run.problem()?;
    let out = run.folder(&args.out);
    let mut hardened = HardenReport::default();
    if args.harden {
        let progress = Progress::start();
        let builder = args.build.builder(&problem, &args.jobs)?;
        let options = HardenOptions {
            time: args.time,
            needs_mutants: args.mutants,
            most_tests: args.max_tests,
        };
        hardened = builder.harden(options, &|step| progress.set(report::escape(step)))?;
        drop(progress);
        report::verify::added(&hardened);

        problem = run.problem()?;
    }
    let mut builder = args.build.builder(&problem, &args.jobs)?;
    if args.harden {
        // Hardening has built the same plan, and given its warnings.
        builder.on_warning = |_| {};
    }
    let progress = Progress::doing("Building the tests");
    let set = builder.build(&out)?;
    drop(progress);
    set.warnings.iter().for_each(report::warn);
    let names: Vec<_> = set.tests.iter().map(|test| &test.name).collect();
    let HardenReport { survivors, disagreements, mutants, .. } = hardened;
    let result = json!({
        "out": out, "tests": names, "made": set.made, "warnings": set.warnings,
        "survivors": survivors,
        "disagreements": disagreements, "mutants": mutants,
    });
    run.print(&result, || {
        let (tests, out) = (count(set.tests.len() as u64, "test"), report::path(&out));
        format!("Wrote {tests} to {out}; {} had to be made.\n", set.made)
    })?;
    let passed =
        disagreements.is_empty() && survivors.iter().all(|survivor| survivor.test.is_some());
    let doubt = if passed { "" } else { ", but a solution misses its expected verdict" };
    let outcome = format!("written to {}{doubt}", report::path(&out));
    run.row.wrote(set.tests.len(), problem.warnings.len() + set.warnings.len(), outcome);
    Ok(Status::passed(passed))
}
