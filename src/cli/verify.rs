//! `refute verify`: checks a problem's data, solutions, checker and time limit.

use std::time::Duration;

use anyhow::{Result, bail, ensure};
use serde::Serialize;

use super::Status;
use super::contest::{self, Output, Run};
use super::flags::{BuildFlags, HtmlFlag, JobsFlag, JsonFlag, LimitFlags, ProblemFlag, duration};
use super::grading::GradingFlags;
use crate::judge::{Judge, Programs, Sources};
use crate::problem::Verdict;
use crate::report::html::{Judged, PageFile};
use crate::report::{self, Progress};
use crate::suite::{self, Verification};
use crate::{files, parallel, run};

/// Check that each solution of a problem gets its expected verdict, and that the tests are strong
#[derive(clap::Args)]
#[command(
    after_help = "Example: refute verify --problem first-chess\n\nWith a folder of problems as --problem, or as the current folder, it takes each in turn."
)]
pub struct Args {
    #[command(flatten)]
    problem: ProblemFlag,
    /// Run each solution on every test, even once its expected verdict is settled [default with --json and --html]
    #[arg(long)]
    all: bool,
    /// Also try the tests on small changes to the reference, and search for inputs that they lack
    #[arg(long)]
    mutants: bool,
    /// How long to search, for all the mutants that pass
    #[arg(long, value_name = "SECONDS", value_parser = duration, default_value = "20", requires = "mutants")]
    time: Duration,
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
    let output = Output { json: args.format.json, html: args.page.html.as_deref() };
    contest::for_each_problem(&args.problem, output, |run| verify(&args, run))
}

fn verify(args: &Args, run: &mut Run) -> Result<Status> {
    let page = run.page();
    let page_file = page.as_deref().map(PageFile::open).transpose()?;
    let problem = run.problem()?;
    let limits = args.limits.given().or_those_of(Some(&problem));
    let builder = args.build.builder(&problem, &args.jobs)?;
    let solutions = suite::solutions_to_verify(&problem);
    let sources = Vec::from_iter(solutions.iter().map(|solution| &solution.source));
    let helpers = Sources::new(args.grading.options().plan(Some(&problem))?);
    let progress = Progress::doing("Building and validating the tests");
    let (data, built) =
        parallel::join(|| builder.verify_data(), || args.build.programs(&helpers, &sources));
    drop(progress);
    let ((tests, mut found), (Programs { grading, .. }, builds)) = (data?, built?);
    let spec = problem.load_spec()?;
    let spec = spec.as_ref().map(|file| &file.spec);
    let judge = Judge::new(grading.clone(), &tests, None, limits, args.jobs.count())?;
    let mut judge = judge.with_scoring(&problem.groups, problem.scheme.as_ref()).with_spec(spec);
    found.wants_all_results = args.all || args.format.json || page_file.is_some();
    if args.limits.time_limit.is_none() {
        let progress = Progress::start();
        found.derive_time_limit(&builder, &mut judge, &solutions, &builds, &|source| {
            progress.set(format!("Timing {}", report::escape(source.to_string())));
        })?;
    }
    let limits = judge.limits;

    let mut judged = Judged::new(&tests, limits.cpu, spec);
    let progress = Progress::with_steps(solutions.len() * tests.len());
    let check_all = || {
        progress.set("Trying the checker");
        found.try_checker(&problem, &tests, &grading)?;
        builder.try_validation_tests(&grading, &mut found)?;
        for (solution, built) in solutions.iter().zip(builds) {
            progress.set(report::escape(solution.source.to_string()));
            let result = found.add(&problem, &mut judge, solution, built, || progress.step())?;
            if page_file.is_some() {
                judged.add(result);
            }
            result.evidence = None;
            progress.reach(found.solutions.len() * tests.len());
        }
        drop(progress);
        // Mutants of a reference that fails would show nothing.
        let reference = found.solutions.first().filter(|first| first.expect == Verdict::AC);
        if args.mutants && reference.is_none_or(|checked| checked.surprise.is_none()) {
            let progress = Progress::start();
            found.mutants =
                Some(builder.try_mutants(&judge, args.time, &|step| progress.set(step))?);
        }
        anyhow::Ok(())
    };
    let ended = { check_all }();
    if run::interrupted() {
        // What was found so far is worth showing, but it verifies nothing.
        let results = Results { passed: false, interrupted: true, found: &found };
        run.print(&results, || report::verify::unfinished(&problem.name, &found, solutions.len()))?;
        bail!("interrupted");
    }
    ended?;
    found.conclude(&problem, limits.cpu);

    let passed = found.has_passed();
    run.row.verified(&found, problem.warnings.len());
    run.print(&Results { passed, interrupted: false, found: &found }, || {
        report::verify::describe(&problem.name, &found)
    })?;
    if let Some(file) = page_file {
        file.write(judged.verification_page(&problem.name, &found))?;
        run.row.page = page.as_deref().map(files::name);
    }
    let unjudged = found.unjudged();
    ensure!(unjudged == 0, "{unjudged} of {} solutions could not be judged", solutions.len());
    Ok(Status::passed(passed))
}
