//! Answers a test with the reference, and cross-checks that answer.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};

use super::cache::{CacheKey, CachedFile, NewFile};
use crate::judge::{BuiltReference, Checker, CheckerOrInteractor, Programs, Role};
use crate::run::{Input, Request, Start};
use crate::text;

/// The brute force gets this long on each test. A test that is too large for it is not cross-checked.
const BRUTE_TIME: Duration = Duration::from_secs(2);

pub struct AnswerMaker {
    programs: Programs,
    key: CacheKey,
}

impl AnswerMaker {
    pub fn new(programs: Programs) -> Result<Self> {
        let Programs { grading, reference, other_references, .. } = &programs;
        let jury = |key: CacheKey, jury: &CheckerOrInteractor| {
            key.value((jury.protocol, &jury.args)).program(Some(&jury.program))
        };
        let kind = grading.kind.with(grading.kind.interactor().map(|own| own.is_checked));
        let mut key = CacheKey::new().value(kind);
        key = match &grading.checker {
            Checker::Builtin(builtin) => key.value(builtin),
            Checker::FixedPart(part) => key.value(&part.stated),
            Checker::Program(checker) => jury(key, checker)?,
        };
        if let Some(interactor) = grading.kind.interactor() {
            key = jury(key, &interactor.jury)?;
        }
        for solver in [reference.as_ref(), other_references.first()] {
            key = match solver {
                Some(BuiltReference::Program(program)) => key.program(Some(program))?,
                Some(BuiltReference::Linked(source, _)) => key.source(source)?,
                None => key.program(None)?,
            };
        }
        Ok(Self { programs, key })
    }

    /// The answer to `input`, which is the `given` one if there is one. The result `is_doubtful` if
    /// the brute force did not finish.
    pub fn make(&self, test: &str, input: &[u8], given: Option<&Path>) -> Result<CachedFile> {
        let given = given.map(text::read_test).transpose()?;
        let key = self.key.clone().bytes(input).value(given.as_deref().map(blake3::hash));
        let args = self.programs.grading.args_by_test.get(test);
        key.value(args).fetch("test.ans", || self.solve(input, given, args))
    }

    fn solve(
        &self,
        input: &[u8],
        given: Option<Vec<u8>>,
        args: Option<&Vec<String>>,
    ) -> Result<NewFile> {
        if !self.programs.grading.needs_answers() {
            return Ok(NewFile::sure(given.unwrap_or_default()));
        }
        let Some(reference) = &self.programs.reference else {
            return given.map(NewFile::sure).context("it has no answer; set `reference`");
        };
        let mut grading = self.programs.grading.handle(Start::Cold);
        grading.use_args(args)?;
        let limits = self.programs.limits(Role::Reference);
        let mut solve = |solver: &BuiltReference, limits| {
            grading
                .solve(&mut solver.handle(Start::Cold), &Request::new(Input::Bytes(input), limits))
        };
        let answer =
            solve(reference, limits)?.map_err(|why| anyhow!("the reference failed: {why}"))?;
        let brute = self.programs.other_references.first();
        let by_brute = brute.map(|brute| solve(brute, limits.cut_to(BRUTE_TIME))).transpose()?;
        let is_doubtful = matches!(by_brute, Some(Err(_)));
        let by_brute = by_brute.and_then(Result::ok);
        for (who, other) in
            [("the answer that came with it", &given), ("the brute force", &by_brute)]
        {
            let Some(other) = other else { continue };
            let judgement = grading.checker.check(input, &answer, other)?;
            let why = judgement.message;
            ensure!(judgement.is_accepted, "the reference disagrees with {who}: {why}");
        }
        Ok(NewFile { text: given.unwrap_or(answer), is_doubtful })
    }
}
