//! Finds a small input on which a student's program fails, which gives no hidden test away.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use refute_generators::{Format, Spec};

use crate::judge::{Programs, SolutionResult};
use crate::problem::{Sample, SpecFile, Test};
use crate::program::Program;
use crate::stress::{self, Counterexample, Premises, SearchPlan, StoredInput, Tester};
use crate::{run, text};

/// Fixed, so that students with the same mistake tend to meet the same input.
const SEED: u64 = 1;
const SEARCH_TIME: Duration = Duration::from_secs(3);
const MINIMISE_TIME: Duration = Duration::from_secs(5);
/// What is left of a hidden test is shown only if it has at most so many tokens, and half the test's.
const MOST_LEFT: u64 = 60;

/// An input of at most so many bytes gives nothing away, even if a test happens to be the same.
const ANYBODYS_GUESS: usize = 6;

pub fn is_sample(test: &str) -> bool {
    test.starts_with("sample")
}

/// Searches for the input that each student's page shows.
pub struct FeedbackSearch<'a> {
    programs: &'a Programs,
    spec: SpecFile,
    tests: &'a [Test],
    shows_tests: bool,
    jobs: usize,
    /// The inputs that were found for earlier students, newest first. They are tried first.
    earlier: Vec<StoredInput>,
}

impl<'a> FeedbackSearch<'a> {
    /// Without a `spec`, inputs stay within what the tests show, and a validator has to vouch for them.
    pub fn new(
        programs: &'a Programs,
        spec: Option<&Spec>,
        tests: &'a [Test],
        shows_tests: bool,
        jobs: usize,
    ) -> Result<Self> {
        ensure!(programs.reference.is_some(), "there is no reference; give --reference PROGRAM");
        let spec = match spec {
            Some(spec) => spec.clone(),
            None if programs.validators.is_empty() => {
                bail!("nothing says which inputs are valid; give --spec FILE")
            }
            None => learn(tests).context("the tests show no format; give --spec FILE")?,
        };
        let spec = SpecFile { path: "the spec".into(), spec, is_narrowed: false };
        Ok(Self { programs, spec, tests, shows_tests, jobs, earlier: Vec::new() })
    }

    pub fn spec(&self) -> &Spec {
        &self.spec.spec
    }

    /// A fresh input, or failing that, a small part of the first test that `result` failed.
    pub fn failing_input(
        &mut self,
        program: &Program,
        result: &SolutionResult,
    ) -> Result<Option<Counterexample>> {
        let premises = Premises::of_spec(self.spec.clone());
        let plan = SearchPlan {
            needs_answer: true,
            minimise_time: Some(MINIMISE_TIME),
            ..SearchPlan::new(SEED, SEARCH_TIME)
        };
        let fresh = stress::find(
            &Tester::new(self.programs, program, &premises, self.jobs),
            plan,
            &self.earlier,
        )?
        .counterexample;
        ensure!(!run::interrupted(), "interrupted");
        if let Some(Counterexample { failure, .. }) = &fresh
            && self.earlier.iter().all(|stored| stored.text != failure.evidence.input)
        {
            let (text, answer) = (failure.evidence.input.clone(), failure.answer().map(Vec::from));
            self.earlier.insert(
                0,
                StoredInput {
                    path: "an earlier input".into(),
                    text,
                    answer,
                    conditions: Vec::new(),
                    minimised_to: None,
                },
            );
        }
        // A student is never shown a suspect as their mistake. Their page is headed by their verdict,
        // which an input with another one would not explain.
        let is_fit = |found: &Counterexample| {
            !found.is_suspect()
                && Some(found.failure.verdict) == result.verdict
                && !self.is_hidden(&found.failure.evidence.input)
        };
        let fresh = fresh.filter(is_fit);
        let failed =
            result.first_failure().and_then(|run| self.tests.iter().find(|it| it.name == run.name));
        match failed {
            Some(test) if fresh.is_none() => Ok(self.part_of(&test.input, program)?.filter(is_fit)),
            _ => Ok(fresh),
        }
    }

    fn is_hidden(&self, input: &[u8]) -> bool {
        let words = |text: &[u8]| {
            Vec::from_iter(String::from_utf8_lossy(text).split_whitespace().map(String::from))
        };
        let is_same =
            |test: &Test| text::read_test(&test.input).is_ok_and(|it| words(&it) == words(input));
        let mut hidden = self.tests.iter().filter(|it| !self.shows_tests && !is_sample(&it.name));
        input.len() > ANYBODYS_GUESS && hidden.any(is_same)
    }

    fn part_of(&self, test: &Path, program: &Program) -> Result<Option<Counterexample>> {
        let input = text::read_test(test)?;
        let whole = crate::text::tokens(&input).count();
        let premises = Premises { own_test: Some(input), ..Premises::of_spec(self.spec.clone()) };
        let found = stress::shrink(
            &Tester::new(self.programs, program, &premises, self.jobs),
            test,
            MINIMISE_TIME,
        )?
        .counterexample;
        Ok(found.filter(|it| self.shows_tests || it.tokens <= MOST_LEFT.min(whole as u64 / 2)))
    }
}

fn learn(tests: &[Test]) -> Result<Spec> {
    let samples = Sample::of_tests(tests)?;
    let format = Format::learn(&Vec::from_iter(samples.iter().map(|sample| &sample.input[..])));
    Ok(format.map_err(anyhow::Error::msg)?.as_seen().clone())
}

/// Each input with the students who were shown it, by their places; the most common first.
pub fn shared_inputs(shown: &[Option<Counterexample>]) -> Vec<(&Counterexample, Vec<usize>)> {
    let mut groups = Vec::<(&Counterexample, Vec<usize>)>::new();
    for (at, own) in shown.iter().enumerate().filter_map(|(at, it)| Some((at, it.as_ref()?))) {
        match groups
            .iter_mut()
            .find(|(it, _)| it.failure.evidence.input == own.failure.evidence.input)
        {
            Some((_, students)) => students.push(at),
            None => groups.push((own, vec![at])),
        }
    }
    groups.sort_by_key(|(_, students)| std::cmp::Reverse(students.len()));
    groups
}
