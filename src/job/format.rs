//! Gathers the samples, and settles where the input's format comes from.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use refute_generators::{Code, Evidence, Format, FormatSearch, Open, Spec};

use super::{Notify, Options, Purpose};
use crate::problem::{self, Problem, Sample, SpecFile, StatementFile};
use crate::stress::InputFormat;
use crate::text::tokens;

/// All the samples at hand, without repeats. Those in files come first, since a paste may have
/// garbled its own.
pub fn samples(
    options: &Options,
    problem: Option<&Problem>,
    statement: Option<&StatementFile>,
) -> Result<Vec<Sample>> {
    let mut samples = Sample::read_all(&options.samples)?;
    for folder in &options.beside.samples {
        // Nobody asked for this folder, so a fault in it must not stop the job.
        samples.extend(Sample::of_tests(&problem::find_tests(folder).unwrap_or_default())?);
    }
    if let Some(problem) = problem {
        let mut tests = problem.tests.clone();
        // With no spec, every test helps to learn the format.
        if problem.spec.is_some() || options.spec.is_some() {
            tests.retain(|test| test.name.starts_with("sample"));
        }
        // A search calls the checker with its usual arguments, which do not suit these tests' answers.
        for test in
            tests.iter_mut().filter(|test| problem.checker_args_by_test.contains_key(&test.name))
        {
            test.answer = None;
        }
        samples.extend(Sample::of_tests(&tests)?);
    }
    samples.extend(statement.iter().flat_map(|file| file.samples.iter().cloned()));
    let mut seen = HashSet::new();
    samples.retain(|sample| {
        let words = tokens(&sample.input);
        seen.insert((blake3::hash(&Vec::from_iter(words).join(&b' ')), sample.answer.is_some()))
    });
    Ok(samples)
}

/// What a format can be found from.
pub struct Clues<'a> {
    pub statement: Option<&'a StatementFile>,
    pub samples: &'a [Sample],
    /// The reference's code, and then the solution's.
    pub programs: &'a [Code<'a>],
}

/// The format from the first of these to give one: a spec that was named, a statement that was
/// named, the problem's spec, the generator and the samples.
pub fn input_format(
    options: &Options,
    problem: Option<&Problem>,
    clues: &Clues,
    purpose: &Purpose,
    notify: Notify,
) -> Result<InputFormat> {
    let mut guess = None;
    if let (Some(file), Some(_), None) = (clues.statement, &options.statement, &options.spec) {
        let search = read_statement(file, clues, purpose);
        super::describe_reading(&file.path, &search).into_iter().for_each(notify);
        match search.format {
            // A generator knows the format better than a statement in which something is open.
            Some(format) if options.generator.is_some() && !format.open.is_empty() => {}
            Some(format) if options.generator.is_some() => {
                return Ok(InputFormat::Given(tightened(&file.path, &format.spec, options)?));
            }
            Some(format) if format.is_stated() => return found(&file.path, format, options),
            other => guess = other,
        }
    }
    if let Some(path) = options.spec.as_ref().or(problem.and_then(|problem| problem.spec.as_ref()))
    {
        let file = problem::load_spec(path, &[])?;
        return Ok(InputFormat::Given(tightened(path, &file.spec, options)?));
    }
    ensure!(
        options.with.is_empty(),
        "--with narrows a spec, but there is none; give --spec FILE, which `refute infer` can write"
    );
    let is_from_samples = options.generator.is_none() && matches!(purpose, Purpose::Search);
    ensure!(
        options.rules.is_empty() || is_from_samples || guess.is_some(),
        "--require adds a rule to a spec, but there is none; give --spec FILE, which `refute infer` can write"
    );
    match (purpose, guess) {
        _ if options.generator.is_some() => Ok(InputFormat::OfGenerator),
        (_, Some(format)) => found(LEARNED.as_ref(), format, options),
        (Purpose::Replay, None) => Ok(InputFormat::Unknown),
        (Purpose::Shrink(_), None) => Ok(InputFormat::OfExamples),
        (Purpose::Search, None) => found(LEARNED.as_ref(), learn(clues)?, options),
    }
}

/// What errors call a spec that has no file.
const LEARNED: &str = "the learned spec";

/// Where the statement leaves something open, the test that the user wants minimised is evidence too.
fn read_statement(file: &StatementFile, clues: &Clues, purpose: &Purpose) -> FormatSearch {
    let search = file.format(clues.samples, clues.programs);
    let is_closed = search.format.as_ref().is_some_and(|format| format.open.is_empty());
    let (Purpose::Shrink(test), false) = (purpose, is_closed) else { return search };
    let own = Sample { name: String::new(), input: test.clone(), answer: None, is_pasted: false };
    let with_test = file.format(&[clues.samples, &[own]].concat(), clues.programs);
    // A test that does not even fit the stated layout is reported as invalid.
    let is_stated = |search: &FormatSearch| search.format.as_ref().is_some_and(Format::is_stated);
    if is_stated(&search) && !is_stated(&with_test) { search } else { with_test }
}

fn learn(clues: &Clues) -> Result<Format> {
    ensure!(
        !clues.samples.is_empty(),
        "which inputs? Put statement.txt, a folder of samples, a generator such as gen.py or an \
         input.spec beside the solution; or give --statement, --samples, --gen, --spec or --problem"
    );
    let examples = Sample::examples(clues.samples);
    let samples = &Vec::from_iter(examples.iter().map(Vec::as_slice));
    let search = Format::find(Evidence { statement: None, samples, programs: clues.programs });
    search.into_result().map_err(|why| {
        anyhow!("the samples show no format: {why}\nGive --statement FILE, --gen PROGRAM or --spec FILE.")
    })
}

fn found(path: &Path, mut format: Format, options: &Options) -> Result<InputFormat> {
    // A range that the user gave is no guess.
    for range in options.with.iter().filter(|narrowing| narrowing.is_range()) {
        format.open.retain(|open| *open != Open::Limit(range.field().into()));
    }
    // A cautious stage may leave no room for what the user asks, but the boldest has to.
    let mut stages =
        Vec::from_iter(format.stages.iter().map(|spec| tightened(path, spec, options)));
    let boldest = stages.pop().transpose()?;
    let stages = stages.into_iter().flatten().chain(boldest).collect();
    Ok(InputFormat::Found { format: format.into(), stages })
}

/// A spec with the user's rules and narrowings.
fn tightened(path: &Path, spec: &Spec, options: &Options) -> Result<SpecFile> {
    let mut spec = spec.clone();
    for rule in &options.rules {
        spec = spec.requiring(rule).map_err(|error| {
            anyhow!("--require `{rule}` does not fit {}: {}", path.display(), error.message)
        })?;
    }
    if !options.with.is_empty() {
        spec = spec.narrow(&options.with).with_context(|| path.display().to_string())?;
    }
    Ok(SpecFile { path: path.to_owned(), spec, is_narrowed: !options.with.is_empty() })
}
