//! `refute infer`: prints a spec learned from examples.

use std::path::{Path, PathBuf};

use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use refute_generators::{Code, Evidence, Format, Open};

use super::flags::{BuildFlags, ColdFlag, JobsFlag, JsonFlag};
use super::{Status, notify};
use crate::cancel::Cancel;
use crate::job;
use crate::judge::{Role, Sources};
use crate::problem::{Sample, SpecFile, StatementFile};
use crate::program::Source;
use crate::report::{self, Progress};
use crate::stress::{GeneratorProgram, examples_of};

/// Print a spec read from a statement, or learned from sample inputs or a generator
#[derive(clap::Args)]
#[command(after_help = "Examples:
  refute infer --statement statement.txt samples/ > input.spec
  refute infer --gen gen.py > input.spec
  refute infer samples/")]
pub struct Args {
    /// Files, or folders of NAME.in files
    #[arg(value_name = "INPUT", required_unless_present_any = ["generator", "statement", "samples"])]
    inputs: Vec<PathBuf>,
    /// The same, as `stress` spells it
    #[arg(long, value_name = "PATH", num_args = 1..)]
    samples: Vec<PathBuf>,
    /// The problem's statement as text, Markdown, LaTeX or HTML
    #[arg(long, value_name = "FILE")]
    statement: Option<PathBuf>,
    /// A program that prints one input; its last argument, or {seed}, is the seed
    #[arg(long = "gen", value_name = "PROGRAM")]
    generator: Option<String>,
    #[command(flatten)]
    build: BuildFlags,
    #[command(flatten)]
    jobs: JobsFlag,
    #[command(flatten)]
    cold: ColdFlag,
    #[command(flatten)]
    format: JsonFlag,
}

#[derive(serde::Serialize)]
struct Inferred<'a> {
    spec: &'a str,
    open: Vec<String>,
}

pub fn run(args: Args) -> Result<Status> {
    let mut samples = Sample::read_all(&[&args.inputs[..], &args.samples].concat())?;
    if let Some(generator) = &args.generator {
        let made = generate_examples(generator, &args)?.into_iter();
        samples.extend(made.map(|input| Sample {
            name: generator.clone(),
            input,
            answer: None,
            is_pasted: false,
        }));
    }
    let format = find_format(args.statement.as_deref(), samples, &[])?;
    if args.format.json {
        let open = format.open.iter().map(describe).collect();
        report::print_json(&Inferred { spec: format.spec.source(), open })?;
        return Ok(Status::Success);
    }
    report::print(&spec_text(&format))?;
    if !format.is_stated() {
        let inputs = report::count(format.samples as u64, "input");
        report::note(format_args!(
            "Learned from {inputs}. Check the bounds and rules against the statement."
        ));
    }
    Ok(Status::Success)
}

/// The format that all this evidence gives. The user hears what is in doubt in the statement.
pub fn find_format(
    statement: Option<&Path>,
    mut samples: Vec<Sample>,
    programs: &[Code],
) -> Result<Format> {
    let search = match statement {
        Some(path) => {
            let file = StatementFile::read(path)?;
            samples.extend(file.samples.iter().cloned());
            let search = file.format(&samples, programs);
            if samples.is_empty()
                && search.format.is_none()
                && let Some((_, why)) = search.failures.first()
            {
                bail!(
                    "{} gives no spec: {why}\nGive sample inputs too, to learn one from.",
                    path.display()
                );
            }
            job::doubts(path, &search).into_iter().for_each(notify);
            search
        }
        None => {
            let inputs = Vec::from_iter(samples.iter().map(|sample| &sample.input[..]));
            Format::find(Evidence { statement: None, samples: &inputs, programs })
        }
    };
    search
        .into_result()
        .map_err(|why| anyhow!("cannot learn a spec, so it has to be written by hand: {why}"))
}

pub fn describe(open: &Open) -> String {
    match open {
        Open::Layout => "the layout is a guess from the samples".to_owned(),
        Open::Limit(name) => format!("the limits of {name} are a guess"),
        Open::Clause(text) => text.clone(),
    }
}

/// The spec, with a comment for each clause and limit that is open.
pub fn spec_text(format: &Format) -> String {
    let clauses = format.open.iter().filter(|open| **open != Open::Layout);
    let comments =
        String::from_iter(clauses.map(|open| format!("{}{}\n", SpecFile::OPEN, describe(open))));
    format!("{}{comments}", format.spec.source())
}

fn generate_examples(generator: &str, args: &Args) -> Result<Vec<Vec<u8>>> {
    let sources =
        Sources { generators: vec![Source::parse(generator)?], ..Sources::new(Default::default()) };
    let (mut programs, _) = args.build.programs(&sources, &[])?;
    let generator = GeneratorProgram {
        limits: programs.limits(Role::Generator),
        program: programs.generators.remove(0),
        spec: None,
        seed: 0,
        start: args.cold.start(),
    };
    let progress = Progress::start();
    examples_of(&generator, args.jobs.count(), Duration::MAX, Cancel::ON_INTERRUPT, |made| {
        progress.set(format!("Generated {}", report::count(made, "input")));
    })
}
