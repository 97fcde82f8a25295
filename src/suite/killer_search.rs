//! Searches a problem's inputs for one on which a solution fails: drawn from the spec, or printed
//! by the problem's own generators.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use refute_generators::Strictness;

use super::SuiteBuilder;
use crate::judge::{Judge, Programs, Sources};
use crate::problem::{Group, Recipe, SAMPLES, Sample, SpecFile, Test};
use crate::program::{Program, Source};
use crate::run::Limits;
use crate::stress::{
    self, Event, FaultOnInput, InputFormat, InputSource, NothingTried, OnSurveyed, Premises,
    ReferenceFault, SearchPlan, Tester,
};
use crate::{files, run, text};

/// The seed is fixed, so that the same problem tends to give the same inputs.
const SEED: u64 = 1;
const MOST_GENERATORS: usize = 4;

/// An input *kills* a solution that fails on it.
pub struct KillerSearch {
    pub programs: Programs,
    spec: Option<SpecFile>,
    /// The samples' inputs, from which others can be grown.
    samples: Vec<Sample>,
    statement: Option<String>,
    limits: Limits,
    jobs: usize,
    on_warning: fn(&str),
}

/// What one search is to find.
#[derive(Clone, Copy)]
pub struct SearchRequest<'a> {
    pub solution: &'a Program,
    /// The input has to be within this group's limits.
    pub group: Option<&'a Group>,
    pub time: Duration,
    pub minimise_time: Option<Duration>,
}

pub struct SearchResult {
    /// How many inputs were tried.
    pub runs: u64,
    pub killer: Option<Vec<u8>>,
}

impl KillerSearch {
    pub fn new(builder: &SuiteBuilder) -> Result<Self> {
        let problem = builder.problem;
        let mut generators = Vec::<Source>::new();
        // The last entries of a plan tend to be its largest.
        for entry in problem.plan.iter().rev() {
            let Recipe::Program { source, args, .. } = &entry.recipe else { continue };
            let is_new = generators.iter().all(|known| known.path() != source.path());
            if is_new && generators.len() < MOST_GENERATORS {
                generators.push(source.clone().with_args(args));
            }
        }
        let spec = problem.load_spec()?;
        let name = &problem.name;
        ensure!(
            spec.is_some() || !generators.is_empty(),
            "a search needs `spec` or a generator in the problem.toml of {name}"
        );
        problem
            .any_reference()
            .with_context(|| format!("a search needs `reference` in the problem.toml of {name}"))?;
        let sources = Sources { generators, ..Sources::of(problem) };
        let (programs, _) = sources.build(&[], &builder.options, builder.on_slow)?;
        let mut samples = Vec::new();
        for test in problem.tests.iter().filter(|test| test.name.starts_with(SAMPLES)) {
            samples.push(Sample {
                name: test.name.clone(),
                input: text::read_test(&test.input)?,
                answer: None,
                is_pasted: false,
            });
        }
        let statement = problem.statement();
        let &SuiteBuilder { jobs, on_warning, .. } = builder;
        Ok(Self { programs, spec, samples, statement, limits: problem.limits, jobs, on_warning })
    }

    /// A judge that has the reference answer those of the `tests` that lack an answer.
    pub fn judge<'t>(&self, tests: &'t [Test]) -> Result<Judge<'t>> {
        let Programs { grading, reference, .. } = &self.programs;
        Judge::new(grading.clone(), tests, reference.as_ref(), self.limits, self.jobs)
    }

    /// The spec of a group's inputs, or of all.
    pub fn spec_of(&self, group: Option<&Group>) -> Result<Option<SpecFile>> {
        match (&self.spec, group) {
            (Some(whole), Some(group)) => group.spec(whole).map(Some),
            _ => Ok(self.spec.clone()),
        }
    }

    pub fn run(&self, request: SearchRequest) -> Result<SearchResult> {
        self.find(request, None)
    }

    /// A search that traces the solution, and tells of each input.
    pub fn survey(&self, request: SearchRequest, on_surveyed: OnSurveyed) -> Result<SearchResult> {
        self.find(request, Some(on_surveyed))
    }

    fn find(
        &self,
        request: SearchRequest,
        on_surveyed: Option<OnSurveyed>,
    ) -> Result<SearchResult> {
        let spec = self.spec_of(request.group)?;
        // A generator knows nothing of a group, so it serves only the whole problem.
        let (format, inputs) = match spec {
            Some(file) if !file.is_narrowed => {
                (InputFormat::Given(file), InputSource::FormatAndGenerators)
            }
            Some(file) => (InputFormat::Given(file), InputSource::Format),
            None => (InputFormat::OfGenerator, InputSource::Generators),
        };
        let premises = Premises {
            format,
            samples: self.samples.clone(),
            quoting_text: self.statement.clone(),
            ..Premises::default()
        };
        let mut tester = Tester::new(&self.programs, request.solution, &premises, self.jobs);
        let on_event = |event: Event| {
            if let Event::BackedOff { failure, .. } = event
                && !failure.is_timeout()
            {
                (self.on_warning)(&format!(
                    "the reference fails on a large valid input: {failure}\n`refute stress` on the reference, with --no-reference, finds such an input"
                ));
            }
        };
        if on_surveyed.is_some() {
            (tester.on_surveyed, tester.on_event) = (on_surveyed, &on_event);
        }
        let plan = SearchPlan {
            inputs,
            needs_answer: true,
            minimise_time: request.minimise_time,
            ..SearchPlan::new(SEED, request.time)
        };
        let result = stress::find(&tester, plan, &[]);
        ensure!(!run::interrupted(), "interrupted");
        let outcome = match result {
            // A search may be too short to try anything.
            Err(error) if error.is::<NothingTried>() => {
                return Ok(SearchResult { runs: 0, killer: None });
            }
            result => result
                .map_err(with_saved_input)
                .with_context(|| format!("while stressing {}", request.solution.source))?,
        };
        // A test has to kill in an ordinary run, which a suspect does not.
        let killer = outcome.counterexample.filter(|found| !found.is_suspect());
        Ok(SearchResult {
            runs: outcome.tally.runs,
            killer: killer.map(|found| found.failure.evidence.input),
        })
    }

    /// True if `input` is known to be within a group's limits. That is never known for a group that
    /// asks for a shape.
    pub fn fits(&self, input: &[u8], group: &Group) -> bool {
        let narrowed = self.spec.as_ref().and_then(|file| group.spec(file).ok());
        !group.has_limits()
            || narrowed.is_some_and(|SpecFile { spec, .. }| {
                !spec.is_steered() && spec.validate(input, Strictness::Strict).is_ok()
            })
    }
}

/// Saves the input on which the reference or the checker failed, and adds its place to the error.
fn with_saved_input(error: anyhow::Error) -> anyhow::Error {
    let of_reference = error.downcast_ref::<ReferenceFault>().map(|fault| &fault.input);
    let Some(input) =
        of_reference.or(error.downcast_ref::<FaultOnInput>().map(|fault| &fault.input))
    else {
        return error;
    };
    let Ok(path) = save_aside(input) else { return error };
    anyhow!("{error:#}\nThe input is in {}", path.display())
}

/// Saves an input that must not become a test, in a temporary folder that stays.
pub fn save_aside(input: &[u8]) -> Result<PathBuf> {
    let mut folder = files::temporary_folder("search")?;
    let path = folder.path().join("1.in");
    files::write_new(&path, input)?;
    files::keep_folder(&mut folder);
    Ok(path)
}
