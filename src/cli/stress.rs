//! `refute stress`: searches for an input on which a solution fails, and minimises it.

use std::hash::{BuildHasher, RandomState};
use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::flags::positive;
use super::nearby::Finder;
use super::shard::{self, ShardFlag};
use super::stress_flags::StressFlags;
use super::stress_report::run_and_report;
use super::watch::WatchFlag;
use super::{Status, notify};
use crate::job::{Purpose, Setup, Task};
use crate::problem;
use crate::program::Source;
use crate::shard::{Digest, Job, Shard};
use crate::stress::{Budget, Guidance, InputSource, SearchPlan};

const DEFAULT_TIME: Duration = Duration::from_secs(10);
/// Minimising gets as long as a search with `--time` does, within these bounds.
const LEAST_MINIMISE_TIME: Duration = Duration::from_secs(8);
const MINIMISE_TIME: Duration = Duration::from_secs(20);
/// A seed that refute picks is below this, so that it is easy to type.
const SHORT_SEED: u64 = 10_000;

/// Search for an input on which a solution fails, and minimise it
#[derive(clap::Args)]
#[command(
    after_help = "Examples:
  refute stress sol.cpp                  takes brute.*, and gen.*, *.spec, statement.txt or samples/, from its folder
  refute stress sol.cpp brute.cpp --statement statement.txt
  refute stress sol.cpp brute.cpp --samples samples/
  refute stress sol.cpp --watch
  refute stress sol.cpp brute.cpp --spec input.spec
  refute stress sol.cpp brute.cpp --gen gen.py
  refute stress sol.cpp brute.cpp --spec input.spec --with n=1..5 --with a=0..3 --exhaustive
  refute stress sol.cpp --spec input.spec
  refute stress sol.cpp --spec input.spec --slowest
  refute stress sol.cpp --problem first-chess",
    mut_arg("shard", |arg| arg.conflicts_with("html"))
)]
pub struct Args {
    /// A program that prints one input; its last argument, or {seed}, is the seed
    #[arg(long = "gen", value_name = "PROGRAM")]
    generator: Option<String>,
    /// Stop after this many inputs, in all shards together
    #[arg(long, value_name = "N", value_parser = positive::<NonZero<u64>>)]
    runs: Option<NonZero<u64>>,
    /// Try every valid input of the spec, smallest first; narrow it with --with
    #[arg(long, conflicts_with_all = ["generator", "replay"])]
    exhaustive: bool,
    /// Look for the input that takes longest, and report it even if it is within the limit
    #[arg(long, conflicts_with_all = ["exhaustive", "replay", "shard"])]
    slowest: bool,
    /// Try only random and extreme inputs: take no hints from the sources, and make no second build
    #[arg(long, conflicts_with = "slowest")]
    unguided: bool,
    /// Report the failing input as it was found
    #[arg(long)]
    no_shrink: bool,
    /// Try only the saved failures
    #[arg(long, conflicts_with = "shard")]
    replay: bool,
    #[command(flatten)]
    setup: StressFlags,

    #[command(flatten)]
    shard: ShardFlag,
    #[command(flatten)]
    watch: WatchFlag,
}

pub fn run(mut args: Args) -> Result<Status> {
    // Other tools take the generator in the place of a further reference.
    if let Some(text) = args
        .setup
        .other_references
        .iter()
        .find(|text| problem::is_named_as_generator(text.as_ref()))
    {
        bail!(
            "{text} stands where a further reference does; if it is a generator, put --gen before it"
        );
    }
    // A reference would take most of the time, so it has a part only if it was named.
    args.setup.no_reference |= args.slowest && args.setup.reference.is_none();
    if args.setup.settle_solution()? {
        complete(&mut args)?;
    }
    args.watch.repeat(|| search(&args))
}

/// Takes the reference and the inputs from the solution's folder, unless they were given.
fn complete(Args { setup, generator, replay, .. }: &mut Args) -> Result<()> {
    let mut finder = Finder::beside(&setup.solution)?;
    // A slip in what was typed comes before any word of what was found.
    setup.reference.iter().chain(&*generator).try_for_each(|text| Source::parse(text).map(drop))?;
    let text = |path: PathBuf| path.to_string_lossy().into_owned();
    let has_spec = setup.spec.spec.is_some();
    setup.take_reference(&mut finder)?;
    if !has_spec && generator.is_none() && !*replay && !setup.has_clues() {
        match finder.inputs()? {
            Some(path) if problem::is_spec(&path) => setup.spec.spec = Some(path),
            Some(path) => *generator = Some(text(path)),
            // Samples that were named ask for no statement.
            None => setup.statement = finder.statement()?,
        }
    }
    if setup.spec.spec.is_none() && generator.is_none() && !*replay && setup.samples.is_empty() {
        setup.samples.extend(finder.samples()?);
    }
    setup.complete(finder)
}

fn search(args: &Args) -> Result<Status> {
    let flags = &args.setup;
    let problem = flags.load_problem()?;
    if args.replay {
        let setup = Setup::load(&flags.options(None), problem.as_ref(), Purpose::Replay, &notify)?;
        return run_and_report(flags, &setup, Task::Replay, None);
    }
    let setup = Setup::load(
        &flags.options(args.generator.clone()),
        problem.as_ref(),
        Purpose::Search,
        &notify,
    )?;
    let has_spec = setup.premises.spec().is_some();
    ensure!(
        !args.exhaustive || has_spec,
        "--exhaustive needs a spec; give --spec FILE, which `refute infer` can write"
    );
    ensure!(
        has_spec || args.generator.is_some() || args.shard.shard.is_none() && !args.slowest,
        "--shard and --slowest need more than samples; give --statement FILE or --spec FILE"
    );
    ensure!(
        args.shard.shard.is_none() || flags.seed.is_some() || args.exhaustive,
        "shards must agree on their inputs: give each the same --seed N"
    );
    let shard = args.shard.shard.unwrap_or(Shard::WHOLE);
    let time = if args.runs.is_none() { flags.time.or(Some(DEFAULT_TIME)) } else { flags.time };
    let minimise_time =
        flags.time.map_or(MINIMISE_TIME, |time| time.clamp(LEAST_MINIMISE_TIME, MINIMISE_TIME));
    let plan = SearchPlan {
        inputs: match (&args.generator, args.exhaustive) {
            (Some(_), _) => InputSource::Generators,
            (None, true) => InputSource::Exhaustive,
            (None, false) => InputSource::Format,
        },
        seed: flags.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % SHORT_SEED),
        shard,
        budget: Budget {
            runs: args.runs.map(|runs| shard.size(runs.get())),
            time,
            ends_when_dry: flags.time.is_none(),
        },
        minimise_time: (!args.no_shrink).then_some(minimise_time),
        needs_answer: false,
    };
    let guidance = match (args.unguided, args.slowest) {
        (true, _) => Guidance::Off,
        (_, true) => Guidance::Slowest,
        _ => Guidance::On,
    };
    let with_job = |part| sharded_job(args, &setup).map(|job| (part, job));
    run_and_report(
        flags,
        &setup,
        Task::Search(plan, guidance),
        args.shard.shard.map(with_job).transpose()?,
    )
}

/// All that shards of one search have in common. `--time` is no part of that, so that a slower
/// machine may be given more.
fn sharded_job(args: &Args, setup: &Setup) -> Result<Job> {
    let Setup { solution, sources, premises, .. } = setup;
    let spec = premises.spec().map(|file| file.spec.source());
    let with = Vec::from_iter(args.setup.spec.with.iter().map(ToString::to_string));
    let spec = spec.into_iter().chain(with.iter().map(String::as_str));
    let mut job = shard::job(&sources.grading, sources.limits, &args.setup.build)?
        .with("solution", Digest::of_programs([solution])?)
        .with(
            "reference",
            Digest::of_programs(
                sources
                    .reference
                    .iter()
                    .chain(&sources.other_references)
                    .map(|reference| &reference.source),
            )?,
        )
        .with("validator", Digest::of_programs(&sources.validators)?)
        .with("spec or --with", spec.fold(Digest::default(), Digest::text))
        .with("generator", Digest::of_programs(&sources.generators)?);
    if let Some(runs) = args.runs {
        job = job.with("number of --runs", runs);
    }
    if args.unguided {
        job = job.with("use of --unguided", true);
    }
    Ok(match args.setup.seed.filter(|_| !args.exhaustive) {
        Some(seed) => job.with("seed", seed),
        None => job.with("use of --exhaustive", true),
    })
}
