//! `refute judge`: verdict, time and memory for each solution on each test.

mod feedback;
mod setup;
mod several_answers;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::Serialize;

use super::Status;
use super::flags::{BuildFlags, ColdFlag, HtmlFlag, JobsFlag, JsonFlag, LimitFlags, ProblemFlag};
use super::grading::GradingFlags;
use super::nearby::{Finder, main_solution};
use super::shard::ShardFlag;
use super::watch::WatchFlag;
use crate::job::Beside;
use crate::judge::{Marking, SolutionResult};
use crate::problem::{Test, Verdict};
use crate::report::html::{self, Judged};
use crate::report::{self, ResultFile};
use crate::shard::Stamp;
use crate::{class, run};
use feedback::FeedbackFlags;
use setup::JudgeSetup;

/// Run solutions on tests, and give the verdict, time and memory for each
#[derive(clap::Args)]
#[command(
    after_help = "Examples:
  refute judge sol.cpp                   takes the tests from a folder such as samples beside it
  refute judge sol.cpp --tests official --watch
  refute judge submissions --problem homework --csv marks.csv
  refute judge class.zip --problem homework --feedback pages --html class.html",
    mut_arg("watch", |arg| arg.conflicts_with_all(["csv", "junit"])),
    mut_arg("shard", |arg| arg.conflicts_with_all(["csv", "junit", "html"]))
)]
pub struct Args {
    /// Source files, executables, quoted commands, or folders or zips of submissions [default: sol.* or main.* in this folder]
    #[arg(value_name = "SOLUTION")]
    solutions: Vec<String>,
    #[command(flatten)]
    problem: ProblemFlag,
    /// A folder or zip of tests, such as 1.in with 1.ans, or input1.txt with output1.txt; or one input's file [default: the problem's, or samples beside the solution]
    #[arg(long, value_name = "DIR")]
    tests: Option<PathBuf>,
    /// Of a student's several programs, judge the one in the file or folder of this name [default: one named after the problem]
    #[arg(long, value_name = "NAME")]
    program: Option<String>,
    /// Answers the tests that have no answer [default: the problem's]
    #[arg(long, value_name = "PROGRAM")]
    reference: Option<String>,
    /// A spec with `cases`, to name the case that failed [default: the problem's]
    #[arg(long, value_name = "FILE")]
    spec: Option<PathBuf>,
    #[command(flatten)]
    grading: GradingFlags,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    build: BuildFlags,
    #[command(flatten)]
    jobs: JobsFlag,
    #[command(flatten)]
    cold: ColdFlag,
    #[command(flatten)]
    format: JsonFlag,
    #[command(flatten)]
    page: HtmlFlag,
    #[command(flatten)]
    files: ResultFileFlags,
    #[command(flatten)]
    feedback: FeedbackFlags,
    #[command(flatten)]
    shard: ShardFlag,
    #[command(flatten)]
    watch: WatchFlag,
    #[arg(skip)]
    beside: Beside,
}

#[derive(clap::Args)]
pub struct ResultFileFlags {
    /// Save a row for each solution, for a spreadsheet
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Save the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

impl ResultFileFlags {
    /// The files that were named, each of which may be written.
    pub fn open(&self) -> Result<Vec<ResultFile<'_>>> {
        let (csv, junit) = (self.csv.as_deref(), self.junit.as_deref());
        ensure!(
            csv.is_none() || csv != junit,
            "--csv and --junit name one file; give each its own"
        );
        csv.map(ResultFile::csv).into_iter().chain(junit.map(ResultFile::junit)).collect()
    }
}

#[derive(Serialize)]
pub struct Results<'a> {
    solutions: Vec<Row<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shard: Option<Stamp<Marking>>,
}

#[derive(Serialize)]
struct Row<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    student: Option<&'a String>,
    #[serde(flatten)]
    result: &'a SolutionResult,
}

impl<'a> Results<'a> {
    /// `students` has a name for each result of a class, and is empty otherwise.
    pub fn new(
        results: &'a [SolutionResult],
        students: &'a [String],
        shard: Option<Stamp<Marking>>,
    ) -> Self {
        let row = |(at, result): (usize, _)| Row { student: students.get(at), result };
        Self { solutions: results.iter().enumerate().map(row).collect(), shard }
    }
}

/// Whatever a person reads calls a submission by its student's name.
pub(super) fn call_by_name(solutions: &mut [SolutionResult], students: Vec<String>) {
    solutions.iter_mut().zip(students).for_each(|(it, student)| it.path = student);
}

pub fn run(mut args: Args) -> Result<Status> {
    args.build.prefer_sandbox();
    if args.solutions.is_empty() {
        args.solutions.push(main_solution()?);
    }
    if args.problem.look_beside(&args.solutions[0]) {
        let mut finder = Finder::beside(&args.solutions[0])?;
        if args.tests.is_none() && !args.problem.is_present() {
            args.tests = finder.tests()?;
        }
        // Beside one of several folders' solutions, a checker or a statement would be some student's.
        let folder_of = |solution: &String| Path::new(solution).parent().map(Path::to_owned);
        if args.solutions.iter().all(|it| folder_of(it) == folder_of(&args.solutions[0])) {
            args.grading.complete(&mut finder)?;
            args.beside = finder.clues(false, true);
        }
        finder.announce();
        // A class that is named file by file, as by `subs/*`, has its statement in the current folder.
        if args.solutions.len() > 1 && args.beside.statement.is_none() {
            let mut finder = Finder::beside(".")?;
            args.beside.statement = finder.clues(false, true).statement;
            finder.announce();
        }
    }
    let mut failed = HashSet::new();
    args.watch.repeat(|| {
        if !failed.is_empty() {
            let count = report::count(failed.len() as u64, "test");
            report::note(format_args!("Trying the {count} that failed, before the others"));
            if judge(&args, &mut failed)? == Status::Failure {
                return Ok(Status::Failure);
            }
            report::note("\nNow all the tests");
        }
        judge(&args, &mut failed)
    })
}

/// Judges on the tests named in `failed`, or on all if it is empty, and leaves in it those that fail.
fn judge(args: &Args, failed: &mut HashSet<String>) -> Result<Status> {
    let (files, page_file) = (args.files.open()?, args.page.open()?);
    ensure!(
        page_file.is_none() || ![&args.files.csv, &args.files.junit].contains(&&args.page.html),
        "--html and another flag name one file; give each its own"
    );
    let mut setup = JudgeSetup::load(args)?;
    let is_retry = setup.keep_only(failed);
    let shard = args.shard.shard.map(|part| setup.keep_share(part)).transpose()?;
    let tests = &setup.tests;
    if tests.is_empty() {
        if args.format.json {
            report::print_json(&Results::new(&[], &[], shard))?;
        }
        return Ok(Status::Success);
    }

    let has_folder = args.solutions.iter().any(|text| class::is_class(text.as_ref()));
    let pages = args.feedback.paths(&setup)?;
    let (mut judged, mut gap) = (Judged::new(tests, setup.limits.cpu, setup.spec.as_ref()), "");
    let mut solutions = setup.judge(|result| {
        setup.plan.fixed_part.as_deref().into_iter().for_each(several_answers::warn_of_unchecked);
        if page_file.is_some() || !pages.is_empty() {
            judged.add(result);
        }
        if !args.format.json && !has_folder && !run::interrupted() {
            report::print(&format!("{gap}{}", report::judge::solution(result)))?;
            gap = "\n";
        }
        Ok(())
    })?;
    // After Ctrl-C the results so far are shown, but they must not pass for a whole shard's.
    ensure!(shard.is_none() || !run::interrupted(), "interrupted");
    let students = setup.submissions.iter().filter(|_| has_folder).map(|it| it.name.clone());
    let students = Vec::from_iter(students);
    if args.format.json {
        report::print_json(&Results::new(&solutions, &students, shard))?;
    }
    call_by_name(&mut solutions, students);
    if has_folder && !args.format.json {
        report::print(&report::judge::table(&solutions, tests))?;
    }
    // Results that Ctrl-C cut short must not replace the files of a whole run.
    ensure!(!run::interrupted(), "interrupted");

    // The marks are saved first, as the search for small inputs may be long.
    let status = conclude(&solutions, setup.without_program(), tests, &files);
    let shown = args.feedback.write(&pages, &setup, &judged, &solutions)?;
    if !args.format.json {
        report::print(&report::judge::shared_inputs(&solutions, &shown))?;
    }
    if let Some(file) = page_file {
        file.write(judged.page(&solutions, is_retry, html::shared_mistakes(&solutions, &shown)))?;
    }
    if solutions.iter().all(|solution| solution.verdict != Some(Verdict::CE)) {
        let results = solutions.iter().flat_map(|solution| &solution.tests);
        *failed =
            results.filter(|it| it.verdict != Verdict::AC).map(|it| it.name.clone()).collect();
    }
    match &setup.plan.fixed_part {
        Some(part) => Ok(several_answers::conclude(part, status?, &solutions)),
        None => status,
    }
}

/// Saves the results, and gives the exit status that they call for. So many of the solutions are
/// `without_program`: that these have no verdict is their authors' fault, and not the judge's.
pub fn conclude(
    solutions: &[SolutionResult],
    without_program: usize,
    tests: &[Test],
    files: &[ResultFile],
) -> Result<Status> {
    for file in files {
        file.write(solutions, tests)?;
    }
    let without_verdict = solutions.iter().filter(|result| result.verdict.is_none()).count();
    let unjudged = without_verdict.saturating_sub(without_program);
    ensure!(unjudged == 0, "{unjudged} of {} solutions could not be judged", solutions.len());
    Ok(Status::passed(solutions.iter().all(|result| result.verdict == Some(Verdict::AC))))
}
