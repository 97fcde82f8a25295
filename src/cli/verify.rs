//! `refute verify`: checks a problem's data, solutions, checker and time limit.

use anyhow::{Result, ensure};
use serde::Serialize;

use super::Status;
use super::flags::{BuildFlags, HtmlFlag, JobsFlag, JsonFlag, LimitFlags, ProblemFlag};
use super::grading::GradingFlags;
use crate::judge::{Judge, Programs, Sources};
use crate::parallel;
use crate::report::html::Judged;
use crate::report::{self, Progress};
use crate::suite::{self, Verification};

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
    let (data, built) =
        parallel::join(|| builder.verify_data(), || args.build.programs(&helpers, &sources));
    let ((tests, mut found), (Programs { grading, .. }, builds)) = (data?, built?);
    let spec = problem.load_spec()?;
    let spec = spec.as_ref().map(|file| &file.spec);
    let judge = Judge::new(&tests, None, &grading, limits, jobs)?;
    let judge = judge.with_groups(&problem.groups).with_spec(spec);

    let mut judged = Judged::new(&tests, limits.cpu, spec);
    let progress = Progress::with_steps(solutions.len() * tests.len());
    found.probe_checker(&problem, &tests, &grading)?;
    for (solution, built) in solutions.iter().zip(builds) {
        progress.set(report::escape(solution.source.to_string()));
        let result = found.add(&problem, &judge, solution, built, || progress.step())?;
        if page_file.is_some() {
            judged.add(result);
        }
        result.evidence = None;
    }
    found.conclude(limits.cpu);
    drop(progress);

    let passed = found.faults() == 0;
    args.format.print(&Results { passed, found: &found }, || {
        report::verify::text(&problem.name, &found)
    })?;
    if let Some(file) = page_file {
        file.write(judged.verification(&problem.name, &found))?;
    }
    let unjudged = found.solutions.iter().filter(|it| it.result.verdict.is_none()).count();
    ensure!(unjudged == 0, "{unjudged} of {} solutions could not be judged", solutions.len());
    Ok(Status::passed(passed))
}
