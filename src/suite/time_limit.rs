//! Derives the time limit of a package that states none, from the times of its submissions.
//!
//! That takes a run of each on every test, so the limit is cached. `verify` always measures again.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;
use std::{fmt, fs};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use crate::cache::{self, Area};
use crate::judge::{GradingPlan, Judge, NeededTests, SolutionResult, Sources};
use crate::problem::{LimitRule, Problem, Solution, Verdict};
use crate::program::{BuildError, BuildOptions, Program, Source};
use crate::{files, run};

/// A submission that needs more than this on a test is taken to hang, and sets no limit.
const LONGEST_RUN: Duration = Duration::from_secs(60);

/// A time limit, and the run that it follows from.
#[derive(Clone, Serialize, Deserialize)]
pub struct DerivedLimit {
    pub limit: Duration,
    solution: String,
    test: String,
    cpu_ms: u64,
    multiplier: f64,
}

/// What came of timing a package's submissions.
#[derive(Default)]
pub struct Measurement {
    /// There is none if no submission ran to its end.
    pub derived: Option<DerivedLimit>,
    /// By name, the submissions that were judged on every test and never timed out.
    pub results: HashMap<String, SolutionResult>,
}

/// Gives a package without a time limit the one that its format derives, and returns that.
/// `on_solution` hears of each submission that has to be timed.
pub fn settle_time_limit(
    problem: &mut Problem,
    options: &BuildOptions,
    jobs: usize,
    on_solution: &dyn Fn(&Source),
) -> Result<Option<DerivedLimit>> {
    let Some(rule) = &problem.limit_rule else { return Ok(None) };
    // The user's flags are for the user's solution.
    let options = BuildOptions { flags: Vec::new(), sanitize: false, ..options.clone() };
    let stored = fs::read(place_in_cache(problem, rule, &options)?).unwrap_or_default();
    let mut derived: Option<DerivedLimit> = serde_json::from_slice(&stored).ok();
    if derived.is_none() {
        let solutions = Vec::from_iter(rule.timed_among(&problem.solutions).cloned());
        let sources = Vec::from_iter(solutions.iter().map(|solution| &solution.source));
        let (programs, builds) =
            Sources::new(GradingPlan::of(problem)).build(&sources, &options, |_| ())?;
        let mut judge = Judge::new(programs.grading, &problem.tests, None, problem.limits, jobs)?;
        derived = measure(problem, &options, &mut judge, &solutions, &builds, on_solution)?.derived;
        ensure!(!run::interrupted(), "interrupted");
    }
    if let Some(derived) = &derived {
        problem.limits = problem.limits.with_cpu(derived.limit);
    }
    Ok(derived)
}

/// The warning for a problem whose limit had to be derived, and could not be.
pub fn underived_limit(problem: &Problem) -> String {
    format!(
        "the package states no time limit, and no accepted submission runs to its end here to \
         derive one from, so it is {} s",
        problem.limits.cpu.as_secs_f64()
    )
}

/// Times those of the `solutions` that bound the limit, and gives that limit to `judge`. They were
/// built with these `options`. Ctrl-C ends it early, with no limit.
pub(super) fn measure(
    problem: &Problem,
    options: &BuildOptions,
    judge: &mut Judge,
    solutions: &[Solution],
    builds: &[Result<Program, BuildError>],
    on_solution: &dyn Fn(&Source),
) -> Result<Measurement> {
    let Some(rule) = &problem.limit_rule else { return Ok(Measurement::default()) };
    let usual = judge.limits;
    judge.limits = usual.with_cpu(LONGEST_RUN);
    let mut timed = Vec::new();
    for (solution, built) in solutions.iter().zip(builds) {
        let name = solution.source.to_string();
        let (Some(tests), Ok(program)) = (rule.timed.get(&name), built) else { continue };
        on_solution(&solution.source);
        let mut needed = NeededTests::default();
        let is_timed = |index: &usize| tests.contains(&judge.tests[*index].name);
        needed.add((0..judge.tests.len()).filter(is_timed), &[Verdict::TLE]);
        // A fault of the checker is met again, and reported, when a solution is judged in earnest.
        if let Ok(result) = judge.judge_needed(Ok(program.clone()), &needed, || ())
            && result.tests.iter().all(|run| run.verdict != Verdict::TLE)
        {
            timed.push((name, program, result));
        }
    }
    let derived = confirm_slowest(rule, judge, &mut timed);
    judge.limits = usual;
    if run::interrupted() {
        return Ok(Measurement::default());
    }
    let derived = derived?;
    if let Some(derived) = &derived {
        judge.limits = usual.with_cpu(derived.limit);
        cache::write(&place_in_cache(problem, rule, options)?, &serde_json::to_vec(derived)?)?;
    }
    // A run that slept may keep to the derived CPU time, and still break the limit on wall time.
    let wall_ms = judge.limits.wall.as_millis() as u64;
    let whole = timed.into_iter().filter(|(_, _, result)| {
        result.tests.len() == judge.tests.len()
            && result.tests.iter().all(|run| run.wall_ms <= wall_ms)
    });
    Ok(Measurement { derived, results: whole.map(|(name, _, result)| (name, result)).collect() })
}

/// The limit that the slowest run gives. Other work on the machine only ever adds to a time, so a
/// run that would raise the limit is repeated alone, and keeps the lower of its two times.
fn confirm_slowest(
    rule: &LimitRule,
    judge: &Judge,
    timed: &mut [(String, &Program, SolutionResult)],
) -> Result<Option<DerivedLimit>> {
    let mut runs = Vec::new();
    for (name, program, result) in timed {
        let (name, program) = (&*name, *program);
        runs.extend(result.tests.iter_mut().map(|run| (name, program, run)));
    }
    runs.sort_by_key(|(_, _, run)| std::cmp::Reverse(run.cpu_ms));
    let mut slowest = None::<DerivedLimit>;
    for (name, program, run) in runs {
        let so_far = rule.limit_for(slowest.as_ref().map_or(0, |slowest| slowest.cpu_ms));
        if rule.limit_for(run.cpu_ms) > so_far
            && let Some(index) = judge.index_of(&run.name)
            && let Some(again) = judge.time_of(program, index, 1)?
        {
            run.cpu_ms = run.cpu_ms.min(again.as_millis() as u64);
        }
        if slowest.as_ref().is_none_or(|slowest| run.cpu_ms > slowest.cpu_ms) {
            slowest = Some(DerivedLimit {
                limit: rule.limit_for(run.cpu_ms),
                solution: name.clone(),
                test: run.name.clone(),
                cpu_ms: run.cpu_ms,
                multiplier: rule.multiplier,
            });
        }
    }
    Ok(slowest)
}

fn place_in_cache(problem: &Problem, rule: &LimitRule, options: &BuildOptions) -> Result<PathBuf> {
    let mut key = blake3::Hasher::new();
    let release = env!("CARGO_PKG_VERSION");
    key.update(
        format!("limit {release} {rule:?} {:?} {}", options.flags, options.sanitize).as_bytes(),
    );
    let solutions = rule.timed_among(&problem.solutions);
    let sources = Vec::from_iter(solutions.map(|own| problem.graders.attach(&own.source)));
    for source in &sources {
        key.update(format!("{:?}", source.tool()).as_bytes());
    }
    let inputs = problem.tests.iter().map(|test| &*test.input);
    for file in sources.iter().flat_map(Source::files).chain(inputs) {
        key.update_reader(files::open(file)?)?.update(b"\0");
    }
    Area::Results.claim(key.finalize())
}

/// Says what the limit is, and why.
impl fmt::Display for DerivedLimit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { limit, solution, test, cpu_ms, multiplier } = self;
        write!(
            f,
            "{} s, from {multiplier} times the {:.2} s that {solution} takes here on {test}",
            limit.as_secs_f64(),
            *cpu_ms as f64 / 1000.0
        )
    }
}
