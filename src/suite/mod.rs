//! Builds and verifies a problem's test set.
//!
//! Each input, and then each answer, is made into the cache under a hash of everything that it
//! depends on, so only what changed is made again. Writing a set to a folder is a separate, last step.

mod answer;
mod answer_kinds;
mod cache;
mod check_answers;
mod default_plan;
mod expectations;
mod harden;
mod input;
mod jobs;
mod killer_search;
mod mutants;
mod needed_tests;
mod overrun;
mod publish;
mod rules;
mod set;
mod test_builder;
mod time_limit;
mod verify;
mod verify_checker;
mod verify_data;
mod verify_validation;

use std::path::{Path, absolute};

use anyhow::{Context, Result, ensure};

use crate::judge::ensure_not_silent;
use crate::parallel;
use crate::problem::{Problem, Test};
use crate::program::{self, BuildOptions, Program, Source};
pub use harden::{HardenOptions, HardenReport, SurvivingSolution, is_spare};
use jobs::{Job, Need};
pub use mutants::{MutantReport, SurvivingMutant};
pub use overrun::Overrun;
use rules::Rejection;
pub use set::TestSet;
use test_builder::TestBuilder;
pub use time_limit::{settle_time_limit, underived_limit};
pub use verify::{CheckedSolution, Timing, Verification, solutions_to_verify};

/// Called with a few words on each step as it begins.
pub type OnProgress<'a> = &'a (dyn Fn(String) + Sync);

/// Makes, hardens and verifies the tests of one problem.
pub struct SuiteBuilder<'a> {
    pub problem: &'a Problem,
    pub options: BuildOptions,
    pub jobs: usize,
    /// Called with the programs whose build takes long enough to mention.
    pub on_slow: fn(&[&Source]),
    /// Called with a warning that should not wait until the work is done.
    pub on_warning: fn(&str),
}

impl SuiteBuilder<'_> {
    /// Makes every test, and writes them with a manifest to `out`, all or not at all.
    pub fn build(&self, out: &Path) -> Result<TestSet> {
        let place = out.canonicalize().or_else(|_| absolute(out))?;
        ensure!(
            ["samples", "tests"]
                .iter()
                .all(|name| !place.starts_with(self.problem.folder.join(name))),
            "files in {} would be taken for hand-written tests; give another --out",
            out.display()
        );
        let old = publish::check_is_ours(out)?;
        let mut set = self.make(jobs::of(self.problem)?)?;
        self.add_warnings(&mut set)?;
        self.check_answers(&mut set)?;
        publish::publish(&mut set, &old, out)?;
        Ok(set)
    }

    /// Every test: the problem's own files if nothing has to be made, or else files in the cache.
    /// Without a reference, a file may lack its answer.
    pub fn tests(&self) -> Result<Vec<Test>> {
        Ok(self.own_or_made(self.problem.reference.is_some())?.tests)
    }

    /// The tests for another judge, checked as [`Self::build`] checks them. A package's own files
    /// are taken as they are.
    pub fn for_export(&self) -> Result<TestSet> {
        let problem = self.problem;
        let mut set = if problem.imported {
            self.own_or_made(problem.reference.is_some())?
        } else {
            self.make(jobs::of(problem)?)?
        };
        self.add_warnings(&mut set)?;
        self.check_answers(&mut set)?;
        Ok(set)
    }

    /// Adds the warnings that apply whether the tests were made or are the problem's own files.
    fn add_warnings(&self, set: &mut TestSet) -> Result<()> {
        if let Some(file) = self.problem.load_spec()? {
            set.note_unchecked_shapes(&file, &self.problem.groups)?;
            set.note_small_groups(&file, &self.problem.groups)?;
        }
        if self.problem.kind().is_batch() {
            set.warnings.extend(check_answers::empty_answers(&set.tests));
            set.warnings
                .extend(answer_kinds::warnings_of_groups(&self.problem.groups, &set.tests)?);
        }
        Ok(())
    }

    /// The problem's own files if they are the whole set, or else a set that is made in the cache.
    fn own_or_made(&self, fills_in_answers: bool) -> Result<TestSet> {
        let own = &self.problem.tests;
        let jobs = jobs::of(self.problem)?;
        let lacks_answers = fills_in_answers && own.iter().any(|test| test.answer.is_none());
        if jobs.len() > own.len() || lacks_answers || harden::has_cap(self.problem) {
            return self.make(jobs);
        }
        Ok(TestSet { tests: own.clone(), ..TestSet::default() })
    }

    fn make(&self, jobs: Vec<Job>) -> Result<TestSet> {
        let mut set = self.make_uncapped(jobs, false)?;
        harden::apply_cap(self.problem, &mut set)?;
        Ok(set)
    }

    fn make_uncapped(&self, jobs: Vec<Job>, is_hardening: bool) -> Result<TestSet> {
        let name = &self.problem.name;
        ensure!(!jobs.is_empty(), "{name} has no tests: add a spec and a reference, or [[tests]]");
        let builder = TestBuilder::new(self, &jobs)?;
        let make = |job: &Job| match builder.make(job) {
            Err(error) if job.need != Need::Required => error.downcast::<Rejection>().map(Err),
            made => made.map(Ok),
        };
        let results = parallel::try_map(jobs.len(), self.jobs, || {
            |at: usize| make(&jobs[at]).with_context(|| format!("test {}", jobs[at].entry.name))
        })?;
        let set = TestSet::gather(jobs, results, &self.problem.groups, is_hardening)?;
        if self.problem.kind().is_batch() {
            ensure_not_silent(set.tests.iter().filter_map(|test| test.answer.as_deref()))?;
        }
        Ok(set)
    }

    fn program(&self, source: &Source) -> Result<Program> {
        Ok(program::build(source, &self.options)?)
    }
}
