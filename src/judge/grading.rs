//! The one way to run a solution on one test and get its verdict.

use anyhow::{Context, Result};

use super::dialogue::talk;
use super::jury::{CheckerOrInteractor, JuryHandle};
use super::{Attempt, Checker, CheckerHandle, Judgement, ReferenceFailure, ReferenceHandle};
use crate::problem::Verdict;
use crate::program::Program;
use crate::run::{self, End, Files, Input, Outcome, Request, Runner, Start};

/// How a problem's solutions get their input, and who judges what they make of it.
#[derive(Clone)]
pub struct Grading {
    pub checker: Checker,
    pub interactor: Option<Interactor>,
    /// The files that a solution uses in place of standard input and output.
    pub input_file: Option<String>,
    pub output_file: Option<String>,
}

#[derive(Clone)]
pub struct Interactor {
    pub jury: CheckerOrInteractor,
    /// Whether the checker has the last word, on the result file of an interactor that accepts.
    pub is_checked: bool,
}

/// One thread's way to judge by a [`Grading`].
pub struct GradingHandle<'a> {
    grading: &'a Grading,
    pub checker: CheckerHandle<'a>,
    interactor: Option<JuryHandle<'a>>,
}

impl Grading {
    /// `start` is the checker's. An interactor always starts cold.
    pub fn handle(&self, start: Start) -> GradingHandle<'_> {
        let interactor = self.interactor.as_ref().map(|it| JuryHandle::new(&it.jury, Start::Cold));
        GradingHandle { grading: self, checker: self.checker.handle(start), interactor }
    }

    /// Whether a test is of no use without an answer.
    pub fn needs_answers(&self) -> bool {
        self.interactor.as_ref().is_none_or(|interactor| interactor.is_checked)
    }

    /// Its checker and interactor, as far as they are programs.
    pub(crate) fn programs(&self) -> impl Iterator<Item = &Program> {
        let checker = match &self.checker {
            Checker::Builtin(_) => None,
            Checker::Program(checker) => Some(&checker.program),
        };
        checker.into_iter().chain(self.interactor.iter().map(|it| &it.jury.program))
    }

    fn files(&self) -> Files<'_> {
        let (input, output) = (self.input_file.as_deref(), self.output_file.as_deref());
        Files { input, output, ..Files::default() }
    }
}

impl GradingHandle<'_> {
    /// Runs a solution and judges it, unless the run is cancelled. An error is never its fault.
    ///
    /// With no answer the output stands in for it, so that a checker which does read the answer
    /// cannot blame the solution for the lack of one.
    pub fn attempt(
        &mut self,
        solution: &mut Runner,
        request: &Request,
        answer: Option<Input>,
    ) -> Result<Option<Attempt>> {
        let attempt = match self.interactor {
            Some(_) => self.attempt_dialogue(solution, request, answer),
            None => (self.run(solution, request))
                .and_then(|outcome| self.judge(outcome, solution, request.input, answer)),
        };
        if run::interrupted() { Ok(None) } else { attempt }
    }

    /// A reference's answer, or how it failed. It may use the named files or the standard streams.
    /// Its answer to an interactor is the result file that this writes.
    pub fn solve(
        &mut self,
        reference: &mut ReferenceHandle,
        request: &Request,
    ) -> Result<Result<Vec<u8>, ReferenceFailure>> {
        let (Some(interactor), Some(runner)) = (&mut self.interactor, reference.runner()) else {
            let files = Files { keeps_stdin: true, ..self.grading.files() };
            return reference.solve(&Request { files, ..*request });
        };
        Ok(match talk(interactor, runner, request, None)? {
            None => Err(ReferenceFailure::Ended { end: End::Cancelled, stderr: Vec::new() }),
            Some(attempt) => match attempt.verdict {
                Verdict::AC => Ok(interactor.runner.stdout()?),
                Verdict::WA => Err(ReferenceFailure::Refused(attempt.message)),
                _ => {
                    let Outcome { end, stderr, .. } = attempt.outcome;
                    Err(ReferenceFailure::Ended { end, stderr })
                }
            },
        })
    }

    /// The first half of an attempt without an interactor.
    pub(crate) fn run(&self, solution: &mut Runner, request: &Request) -> Result<Outcome> {
        solution.run(&Request { files: self.grading.files(), ..*request })
    }

    /// The second half: judges the solution's last run, which had this `outcome`.
    pub(crate) fn judge(
        &mut self,
        outcome: Outcome,
        solution: &mut Runner,
        input: Input,
        answer: Option<Input>,
    ) -> Result<Option<Attempt>> {
        let files = self.grading.files();
        if !outcome.end.is_success() {
            return Ok(Attempt::failed(outcome));
        }
        let judgement = match files.output.filter(|name| solution.left_file(name).is_none()) {
            Some(name) => Judgement::rejection(format!("it did not create the file {name}")),
            None => check(&mut self.checker, input, solution, answer)?,
        };
        Ok(Some(Attempt::judged(outcome, judgement)))
    }

    fn attempt_dialogue(
        &mut self,
        solution: &mut Runner,
        request: &Request,
        answer: Option<Input>,
    ) -> Result<Option<Attempt>> {
        let interactor = self.interactor.as_mut().expect("the problem is interactive");
        match talk(interactor, solution, request, answer)? {
            Some(Attempt { verdict: Verdict::AC, outcome, transcript, .. })
                if self.grading.needs_answers() =>
            {
                let judgement =
                    check(&mut self.checker, request.input, &mut interactor.runner, answer)?;
                // The difference is in the result file, which is not the solution's output.
                let judgement = Judgement { mismatch: None, ..judgement };
                Ok(Some(Attempt { transcript, ..Attempt::judged(outcome, judgement) }))
            }
            other => Ok(other),
        }
    }
}

/// Checks the output of `author`'s last run.
fn check(
    checker: &mut CheckerHandle,
    input: Input,
    author: &mut Runner,
    answer: Option<Input>,
) -> Result<Judgement> {
    if let Some(answer) = answer {
        return checker.check_stream(input, author.stdout_reader()?, answer);
    }
    let output = author.stdout()?;
    checker
        .check_stream(input, &output[..], Input::Bytes(&output))
        .context("with no reference, the solution's output stood in for the answer")
}
