//! The earlier way to run a search, and to report on one.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use refute_generators::{Enumerator, Extent, Generator, Spec};

use super::Task;
use crate::cancel::Cancel;
use crate::judge::{BuiltReference, Programs};
use crate::problem::SpecFile;
use crate::program::{BuildOptions, Program};
use crate::report::html::{self, Page};
use crate::report::stress::{Context, Setting, describe};
use crate::run::{Limits, Start};
use crate::shard::Shard;
use crate::stress::{
    Budget, Event, Findings, GeneratorProgram, Notes, Outcome, Saved, SearchPlan, StressTest,
    Supply, examples_of,
};

/// How many inputs [`sample`] takes of a spec.
const SAMPLES: usize = 300;

/// The built programs, and the rules to run them by.
pub struct Rig {
    pub solution: Program,
    /// How the solution was built.
    pub build: BuildOptions,
    pub reference: Option<BuiltReference>,
    pub task: Task,
    pub validator: Option<Program>,
    pub limits: Limits,
    pub start: Start,
    pub jobs: usize,
}

/// One solution under test.
pub struct Stress<'a> {
    pub rig: &'a Rig,
    pub spec: Option<&'a SpecFile>,
    pub saved: &'a Saved,
    /// How long a failure may be minimised, if at all.
    pub shrink_time: Option<Duration>,
    pub tell: &'a (dyn Fn(Event) + Sync),
}

/// A numbered supply of inputs.
pub struct Inputs<'a>(SearchPlan<'a>);

impl Stress<'_> {
    /// Tries the saved inputs, and then new ones.
    pub fn search(&self, inputs: &Inputs, budget: Budget) -> Result<Outcome> {
        self.with_test(|test| test.search(inputs.0, budget))
    }

    /// Tries only the saved inputs.
    pub fn replay(&self) -> Result<Outcome> {
        self.with_test(|test| test.replay())
    }

    /// Minimises the input in a file.
    pub fn shrink(
        &self,
        path: &Path,
        samples: &[PathBuf],
        generator: Option<&Inputs>,
    ) -> Result<Outcome> {
        let samples = &crate::problem::read_samples(samples)?;
        self.with_test(|test| test.minimise_file(path, samples, generator.map(|inputs| inputs.0)))
    }

    fn with_test(&self, work: impl FnOnce(&StressTest) -> Result<Findings>) -> Result<Outcome> {
        let rig = self.rig;
        let programs = Programs {
            reference: rig.reference.clone(),
            brute: None,
            grading: (&rig.task).into(),
            validators: Vec::from_iter(rig.validator.clone()),
            generators: Vec::new(),
            solution_limits: rig.limits,
            start: rig.start,
            options: rig.build.clone(),
        };
        let test = StressTest {
            programs: &programs,
            solution: &rig.solution,
            spec: self.spec,
            saved: self.saved,
            minimise_time: self.shrink_time,
            jobs: rig.jobs,
            cancel: Cancel::ON_INTERRUPT,
            tell: self.tell,
            guidance: Default::default(),
            insights: crate::stress::Insights::new(&programs, &rig.solution),
        };
        Ok(work(&test)?.outcome)
    }
}

impl<'a> Inputs<'a> {
    /// Random inputs. Unless `strains`, a failure counts only if any reference answered it.
    pub fn of_spec(file: &'a SpecFile, seed: u64, strains: bool) -> Self {
        Self(SearchPlan { needs_answer: !strains, ..SearchPlan::new(Supply::Drawn(file), seed) })
    }

    /// Every valid input once, smallest first.
    pub fn all_of(file: &'a SpecFile) -> Self {
        Self(SearchPlan::new(Supply::Listed(file), 0))
    }

    /// What `program` prints, which has to obey `spec` if there is one.
    pub fn of_program(program: &'a Program, spec: Option<&'a SpecFile>, seed: u64) -> Self {
        Self(SearchPlan::new(Supply::Printed(program, spec), seed))
    }

    /// Keeps a search to one shard's inputs, which keep their numbers.
    pub fn only(self, shard: Shard) -> Self {
        Self(SearchPlan { shard, ..self.0 })
    }
}

/// The first inputs. `tell` hears how many there are so far.
pub fn sample(
    inputs: &Inputs,
    jobs: usize,
    start: Start,
    limits: Limits,
    tell: impl Fn(u64) + Sync,
) -> Result<Vec<Vec<u8>>> {
    let SearchPlan { supply, seed, .. } = inputs.0;
    let (file, made): (_, Vec<_>) = match supply {
        Supply::Printed(program, spec) => {
            let (program, spec) = (program.clone(), spec.cloned());
            let generator = GeneratorProgram { program, spec, seed, start, limits };
            return examples_of(&generator, jobs, Cancel::ON_INTERRUPT, tell);
        }
        Supply::Listed(file) => (file, Enumerator::new(&file.spec).take(SAMPLES).collect()),
        Supply::Drawn(file) => {
            let (generator, small) =
                (Generator::new(&file.spec), Extent { length: 10, value: u128::MAX, cases: 3 });
            (
                file,
                (0..SAMPLES as u64)
                    .map(|index| generator.generate(seed, index, Some(small)))
                    .collect(),
            )
        }
    };
    tell(made.len() as u64);
    made.into_iter().map(|it| Ok(it.map_err(|error| file.explain(error))?.text)).collect()
}

/// The counterexample, or else how far the search got.
pub fn stress_text(outcome: &Outcome, setting: &Setting) -> String {
    describe(outcome, &Context { setting, notes: &Notes::default(), next: None })
}

/// The same as a page, with the input drawn as `spec` reads it.
pub fn search_page(
    outcome: &Outcome,
    setting: &Setting,
    spec: Option<&Spec>,
    limit: Duration,
) -> Page {
    html::search_page(
        outcome,
        &Context { setting, notes: &Notes::default(), next: None },
        spec,
        limit,
    )
}
