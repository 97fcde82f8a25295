//! Builds a problem's programs, and makes single tests with them.

use std::collections::HashSet;

use anyhow::{Context, Result};

use super::SuiteBuilder;
use super::answer::AnswerMaker;
use super::cache::CachedFile;
use super::input::InputMaker;
use super::jobs::Job;
use super::rules::InputRules;
use crate::files;
use crate::judge::Sources;
use crate::problem::Recipe;

pub struct TestBuilder<'a> {
    inputs: InputMaker<'a>,
    answers: AnswerMaker,
}

/// A test in the cache.
pub struct BuiltTest {
    pub input: CachedFile,
    pub answer: CachedFile,
    /// The hash of the input, which shows duplicates.
    pub hash: blake3::Hash,
    pub recipe: Recipe,
}

impl<'a> TestBuilder<'a> {
    pub fn new(builder: &SuiteBuilder<'a>, jobs: &[Job]) -> Result<Self> {
        let &SuiteBuilder { problem, ref options, on_slow, on_warning, .. } = builder;
        let generators = jobs.iter().filter_map(|job| match &job.entry.recipe {
            Recipe::Program { source, .. } => Some(source),
            _ => None,
        });
        let mut seen = HashSet::new();
        let sources = Sources {
            // Without a reference, the brute force gives the answers and has nothing to check.
            other_references: Vec::from_iter(problem.reference.as_ref().and(problem.brute.clone())),
            generators: generators
                .filter(|source| seen.insert(source.to_string()))
                .cloned()
                .collect(),
            ..Sources::of(problem)
        };
        let (programs, _) = sources.build(&[], options, on_slow)?;
        let rules = InputRules::new(problem, programs.validators.clone())?;
        Ok(Self {
            inputs: InputMaker::new(rules, &programs, on_warning)?,
            answers: AnswerMaker::new(programs)?,
        })
    }

    pub fn make(&self, job: &Job) -> Result<BuiltTest> {
        let (input, recipe) = self.inputs.make(&job.entry)?;
        let text = files::read(&input.path)?;
        let answer = self.answers.make(&job.entry.name, &text, job.answer.as_deref());
        let answer = answer.with_context(|| format!("on the input in {}", input.path.display()))?;
        Ok(BuiltTest { input, answer, hash: blake3::hash(&text), recipe })
    }
}
