//! `refute run`: runs a solution once, on a file or on what is typed, or opens it in a debugger.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::Status;
use super::flags::{BuildFlags, LimitFlags, ProblemFlag};
use super::grading::FileFlags;
use super::nearby::{Finder, main_solution};
use super::solve::read_stdin;
use crate::cache::Area;
use crate::job::{Beside, Saved};
use crate::judge::{GradingPlan, Sources};
use crate::problem::{self, Nearby, Problem, StatementFile};
use crate::program::{self, BuildError, DEBUG_INPUT, Source};
use crate::run::{self, End, Files, Input, Limits, Request};
use crate::{files, parallel, report, text};

/// The user is watching and has Ctrl-C, so the time limit is only remarked on.
const PATIENCE: Duration = Duration::from_secs(24 * 3600);

/// Build a solution and run it once, on a file or on standard input
#[derive(clap::Args)]
#[command(after_help = "Examples:
  refute run sol.cpp                type the input
  refute run sol.cpp samples/1.in
  refute run sol.cpp --debug        opens gdb on the failure that stress saved last")]
pub struct Args {
    /// A source file, an executable or a quoted command [default: sol.* or main.* in this folder]
    solution: Option<String>,
    /// The file that holds the input [default: standard input]
    input: Option<PathBuf>,
    /// Build with symbols and -DLOCAL, and open gdb, lldb or pdb; the input is by default the newest saved failure
    #[arg(long, conflicts_with = "sandbox")]
    debug: bool,
    #[command(flatten)]
    problem: ProblemFlag,
    #[command(flatten)]
    files: FileFlags,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    build: BuildFlags,
}

pub fn run(mut args: Args) -> Result<Status> {
    let is_input = |it: &mut String| Path::new(it).is_file() && Source::parse(it).is_err();
    if args.input.is_none() && main_solution().is_ok() {
        args.input = args.solution.take_if(is_input).map(Into::into);
    }
    let typed = args.solution.take().map_or_else(main_solution, Ok)?;
    let solution = Source::parse(&typed)?;
    args.input.iter().try_for_each(|it| files::require(it))?;
    let beside = if args.problem.look_beside(&typed) {
        Finder::beside(&typed)?.clues(false, false)
    } else {
        Beside::default()
    };
    let problem = args.problem.load_with_limit(&args.limits, &args.build, parallel::cores())?;
    let statement = beside.statement.as_deref().map(StatementFile::read).transpose()?;
    let limits =
        beside.stated(statement.as_ref(), problem.as_ref())?.limits(args.limits.given(), &|_| ());
    let [input, output] = args.files.options().file_names(problem.as_ref());
    let files = Files { input: input.as_deref(), output: output.as_deref(), ..Files::default() };
    let graders = problem.as_ref().map(|it| it.graders.clone()).unwrap_or_default();
    let result = if args.debug {
        debug(&args, &graders.attach(&solution), problem.as_ref(), files, limits)
    } else {
        let sources = Sources::new(GradingPlan { graders, ..GradingPlan::default() });
        let built = args.build.programs(&sources, &[&solution])?.1.remove(0);
        built.map_err(Into::into).and_then(|it| once(&args, &it, files, limits))
    };
    result.or_else(|error| match error.downcast_ref() {
        Some(BuildError::Compile { .. }) => {
            report::error(&error);
            Ok(Status::Failure)
        }
        _ => Err(error),
    })
}

fn once(args: &Args, program: &program::Program, files: Files, limits: Limits) -> Result<Status> {
    let folder = files::temporary_folder("input")?;
    let copy = folder.path().join("input");
    // A pipe or a keyboard is left to the program, which may answer line by line.
    let is_whole = files.input.is_some() || Path::new("/dev/stdin").is_file();
    let path = match &args.input {
        Some(path) => Some(text::clean_file(path, &copy)?),
        None if is_whole => {
            Some(files::write_whole(&copy, &text::clean(&read_stdin()?)).map(|()| copy)?)
        }
        None => {
            if io::stdin().is_terminal() {
                report::note("Type the input; Ctrl-D ends it.");
            }
            None
        }
    };
    let input = path.as_deref().map_or(Input::Bytes(&[]), Input::File);
    let generous = Limits { output: u64::MAX, ..Limits::new(PATIENCE, limits.memory) };
    let request = Request { files, ..Request::new(input, generous) };
    let (outcome, written) = run::run_attached(&program.executable, &request)?;
    report::print_bytes(&written)?;
    ensure!(outcome.end != End::Cancelled, "interrupted");
    report::run::ending(&program.source, &outcome, limits);
    Ok(Status::passed(outcome.end.is_success() && outcome.cpu <= limits.cpu))
}

fn debug(
    args: &Args,
    solution: &Source,
    problem: Option<&Problem>,
    named: Files,
    limits: Limits,
) -> Result<Status> {
    let path = args.input.clone().map_or_else(|| likeliest_input(solution, problem), Ok)?;
    let input = text::read_test(&path)?;
    let mut command = program::debugger(solution, &args.build.options()?)?;
    // refute will be gone when the debugger ends, so the folder is left for the cache to sweep.
    let folder = Area::Results.claim(blake3::hash(&[b"debug", &input[..]].concat()))?;
    for name in named.input.into_iter().chain([DEBUG_INPUT]) {
        files::write_whole(&folder.join(name), &input)?;
    }
    report::note(format_args!("Debugging {solution} on {}", path.display()));
    command.current_dir(folder);
    Err(run::become_program(command, limits.memory)).context("cannot start the debugger")
}

/// The newest saved failure, or else the first sample.
fn likeliest_input(solution: &Source, problem: Option<&Problem>) -> Result<PathBuf> {
    let sample = || {
        let folders = Nearby::of(solution).test_folders();
        problem::find_inputs(folders.first().filter(|it| it.is_dir())?).ok()?.into_iter().next()
    };
    let first_test = || Some(problem?.tests.first()?.input.clone());
    Saved::new(None, solution).newest()?.or_else(first_test).or_else(sample).with_context(|| {
        format!("no failure of {solution} is saved; name the file with the input, or run `refute stress` first")
    })
}
