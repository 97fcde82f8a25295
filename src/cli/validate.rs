//! `refute validate`: says where an input breaks the spec, or that a validator rejects it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use refute_generators::{Spec, Strictness};

use super::Status;
use super::flags::{BuildFlags, JsonFlag, ProblemFlag, SpecFlags};
use super::solve::read_stdin;
use crate::job::Options;
use crate::judge::{Programs, Role, Sources, Validity};
use crate::problem::Problem;
use crate::program::Program;
use crate::report::validate::{CheckedInput, ValidationReport};
use crate::run::{Input, Request, Start};
use crate::{files, problem, report, text};

const STDIN: &str = "-";

/// Say where an input breaks the spec, or that a validator rejects it
#[derive(clap::Args)]
#[command(after_help = "Example: refute validate --spec input.spec tests/*.in")]
pub struct Args {
    /// Files, folders of NAME.in files, or - for standard input
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    spec: SpecFlags,
    #[command(flatten)]
    problem: ProblemFlag,
    /// A program that reads an input and exits with 0 if it is valid [default: the problem's]
    #[arg(long, value_name = "PROGRAM")]
    validator: Option<String>,
    /// Refuse CRLF, a byte order mark, stray spaces and blank lines, instead of warning
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    build: BuildFlags,
    #[command(flatten)]
    format: JsonFlag,
}

pub fn run(args: Args) -> Result<Status> {
    let problem = args.problem.load()?;
    let spec = args.spec.load(problem.as_ref())?.map(|file| file.spec);
    let options = Options { validator: args.validator, ..Options::default() };
    let Sources { validators, validator_protocol, limits, .. } =
        options.sources(problem.as_ref())?;
    ensure!(
        spec.is_some() || !validators.is_empty(),
        match &problem {
            Some(problem) => format!(
                "{} has no spec and no validator that runs here; give --spec FILE or --validator PROGRAM",
                problem.name
            ),
            None => "which spec? Give --spec FILE, --validator PROGRAM or --problem P".to_owned(),
        }
    );
    let paths = expand(args.inputs)?;
    let sources =
        Sources { validators, validator_protocol, limits, ..Sources::new(Default::default()) };
    let programs = args.build.programs(&sources, &[])?.0;
    let strictness = if args.strict { Strictness::Strict } else { Strictness::Lenient };
    let mut all = ValidationReport::default();
    for path in paths {
        let text = if is_stdin(&path) { read_stdin()? } else { files::read(&path)? };
        let mut checked = match &spec {
            Some(spec) => CheckedInput::new(&path, spec.validate(&text, strictness)),
            None => CheckedInput::without_fault(&path),
        };
        if checked.valid && !programs.validators.is_empty() {
            // Unless it is strict, validators get an input as they would get a hand-written test.
            let input = match &spec {
                _ if args.strict => text.clone(),
                Some(spec) => spec.tidy(&text::clean(&text)),
                None => text::clean(&text),
            };
            let objection = objection(&programs, problem.as_ref(), &path, &input);
            if let Some(account) = objection.with_context(|| format!("on {}", path.display()))? {
                checked.reject(account);
            }
        }
        if !args.format.json {
            checked.warnings().for_each(report::warn);
            report::print(&checked.text(&text, spec.as_ref().map_or("", Spec::source)))?;
        }
        all.inputs.push(checked);
    }
    args.format.print(&all, || all.summary())?;
    Ok(Status::passed(all.invalid() == 0))
}

/// The account of the first validator to reject `input`. If `path` is one of the problem's tests,
/// they get that test's arguments.
fn objection(
    programs: &Programs,
    problem: Option<&Problem>,
    path: &Path,
    input: &[u8],
) -> Result<Option<String>> {
    let real = path.canonicalize().ok();
    let args_of = |validator: &Program| {
        let problem = problem.filter(|problem| !problem.validator_args.is_empty())?;
        let test = problem.tests.iter().find(|test| test.input.canonicalize().ok() == real)?;
        problem.validator_args.get(&(test.name.clone(), validator.source.to_string()))
    };
    let request = Request::new(Input::Bytes(input), programs.limits(Role::Validator));
    for (program, mut validator) in
        programs.validators.iter().zip(programs.validator_handles(Start::Cold))
    {
        let args = args_of(program).map_or(&[][..], Vec::as_slice);
        match validator.check(&Request { args, ..request })? {
            Validity::Valid => {}
            Validity::Invalid(account) => return Ok(Some(account.trim_end().into())),
            Validity::Cancelled => bail!("interrupted"),
        }
    }
    Ok(None)
}

/// Replaces each folder with its inputs, and fails on a missing file before any is read.
fn expand(inputs: Vec<PathBuf>) -> Result<Vec<PathBuf>> {
    let from_stdin = inputs.iter().filter(|path| is_stdin(path)).count();
    ensure!(from_stdin <= 1, "standard input can be read only once; give a single `{STDIN}`");
    let mut paths = Vec::new();
    for path in inputs {
        if is_stdin(&path) {
            paths.push(path);
        } else {
            paths.extend(problem::find_inputs(&path)?);
        }
    }
    Ok(paths)
}

fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == STDIN
}
