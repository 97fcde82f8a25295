//! `refute infer`: prints a spec learned from examples.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::Status;
use super::flags::{BuildFlags, ColdFlag, JobsFlag};
use crate::cancel::Cancel;
use crate::judge::{Role, Sources};
use crate::program::{Source, is_source};
use crate::report::{self, Progress};
use crate::stress::{GeneratorProgram, examples_of};
use crate::{problem, text};

/// Print a spec learned from sample inputs or a generator
#[derive(clap::Args)]
#[command(after_help = "Examples:
  refute infer --gen gen.py > input.spec
  refute infer samples/")]
pub struct Args {
    /// Files, or folders of NAME.in files
    #[arg(value_name = "INPUT", required_unless_present = "generator")]
    inputs: Vec<PathBuf>,
    /// A program that prints one input; its last argument, or {seed}, is the seed
    #[arg(long = "gen", value_name = "PROGRAM")]
    generator: Option<String>,
    #[command(flatten)]
    build: BuildFlags,
    #[command(flatten)]
    jobs: JobsFlag,
    #[command(flatten)]
    cold: ColdFlag,
}

pub fn run(args: Args) -> Result<Status> {
    let mut examples = Vec::new();
    for path in &args.inputs {
        examples.extend(read_examples(path)?);
    }
    if let Some(generator) = &args.generator {
        examples.extend(generate_examples(generator, &args)?);
    }
    let learned = refute_generators::infer(&Vec::from_iter(examples.iter().map(Vec::as_slice)))
        .context("cannot learn a spec, so it has to be written by hand")?;
    report::print(learned.spec.source())?;
    report::note(format_args!(
        "Learned from {}. Check the bounds and rules against the statement.",
        report::count(examples.len() as u64, "input")
    ));
    Ok(Status::Success)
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
    examples_of(&generator, args.jobs.count(), Cancel::ON_INTERRUPT, |made| {
        progress.set(format!("Generated {}", report::count(made, "input")));
    })
}

/// A file, or the inputs in a folder.
fn read_examples(path: &Path) -> Result<Vec<Vec<u8>>> {
    ensure!(!is_source(path), "{} is a program; give a generator with --gen", path.display());
    let read = |path: &Path| {
        let text = text::read_test(path)?;
        ensure!(!text.trim_ascii().is_empty(), "{} is empty; leave it out", path.display());
        Ok(text)
    };
    problem::find_inputs(path)?.iter().map(|input| read(input)).collect()
}
