//! `refute verify`: checks a problem's data, solutions, checker and time limit.

use anyhow::{Result, bail, ensure};
use serde::Serialize;

use super::Status;
use super::flags::{BuildFlags, HtmlFlag, JobsFlag, JsonFlag, LimitFlags, ProblemFlag};
use super::grading::GradingFlags;
use crate::judge::{Judge, Programs, Sources};
use crate::report::html::Judged;
use crate::report::{self, Progress};
use crate::suite::{self, Verification};
use crate::{parallel, run};

/// Check that each solution of a problem gets its expected verdict, and that the tests are strong
#[derive(clap::Args)]
#[command(after_help = "Example: refute verify --problem first-chess")]
pub struct Args {
    #[command(flatten)]
    problem: ProblemFlag,
    #[command(flatten)]
    grading: GradingFlags,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    build: BuildFlags,
    #[command(flatten)]
    jobs: JobsFlag,
    #[command(flatten)]
    format: JsonFlag,
    #[command(flatten)]
    page: HtmlFlag,
}

#[derive(Serialize)]
struct Results<'a> {
    passed: bool,
    interrupted: bool,
    #[serde(flatten)]
    found: &'a Verification,
}

pub fn run(mut args: Args) -> Result<Status> {
    args.build.prefer_sandbox();
    let page_file = args.page.open()?;
    let problem = args.problem.require()?;
    let (limits, jobs) = (args.limits.limits(Some(&problem)), args.jobs.count());
    let builder = args.build.builder(&problem, &args.jobs)?;
    let solutions = suite::solutions_to_verify(&problem);
    let sources = Vec::from_iter(solutions.iter().map(|it| &it.source));
    let helpers = Sources::new(args.grading.plan(Some(&problem))?);
    let progress = Progress::doing("Building and validating the tests");
    let (data, built) =
        parallel::join(|| builder.verify_data(), || args.build.programs(&helpers, &sources));
    drop(progress);
    let ((tests, mut found), (Programs { grading, .. }, builds)) = (data?, built?);
    let spec = problem.load_spec()?;
    let spec = spec.as_ref().map(|file| &file.spec);
    let judge = Judge::by(grading.clone(), &tests, None, limits, jobs)?;
    let judge =
        judge.with_groups(&problem.groups).with_scheme(problem.scheme.clone()).with_spec(spec);

    let mut judged = Judged::new(&tests, limits.cpu, spec);
    let progress = Progress::with_steps(solutions.len() * tests.len());
    let check_all = || {
        progress.set("Trying the checker");
        found.try_checker(&problem, &tests, &grading)?;
        for (solution, built) in solutions.iter().zip(builds) {
            let name = solution.source.to_string();
            progress.set(report::escape(&name));
            let result = found.add(&problem, &judge, solution, built, || progress.step())?;
            if page_file.is_some() {
                judged.add(result);
            }
            result.evidence = None;
            found.apply(problem.demands.get(&name).map_or(&[], Vec::as_slice));
            progress.reach(found.solutions.len() * tests.len());
        }
        anyhow::Ok(())
    };
    let ended = { check_all }();
    drop(progress);
    if run::interrupted() {
        // What was found so far is worth showing, but it verifies nothing.
        let results = Results { passed: false, interrupted: true, found: &found };
        args.format.print(&results, || {
            report::verify::unfinished(&problem.name, &found, solutions.len())
        })?;
        bail!("interrupted");
    }
    ended?;
    found.conclude(limits.cpu);

    let passed = found.faults() == 0;
    args.format.print(&Results { passed, interrupted: false, found: &found }, || {
        report::verify::text(&problem.name, &found)
    })?;
    if let Some(file) = page_file {
        file.write(judged.verification(&problem.name, &found))?;
    }
    let unjudged = found
        .solutions
        .iter()
        .filter(|it| it.result.verdict.is_none() && it.surprise.is_some())
        .count();
    // A fault of the checker's that was found is the result, and explains the missing verdicts.
    let is_explained = unjudged == 0 || !found.errors.is_empty();
    ensure!(is_explained, "{unjudged} of {} solutions could not be judged", solutions.len());
    Ok(Status::passed(passed))
}
