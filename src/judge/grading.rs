//! The one way to run a solution on one test and get its verdict.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};

use super::dialogue::talk;
use super::jury::{CheckerOrInteractor, JuryHandle};
use super::{Attempt, Checker, CheckerHandle, Judgement, ReferenceFailure, ReferenceHandle, trial};
use crate::problem::{Kind, Verdict};
use crate::program::Program;
use crate::run::{self, End, Files, Input, Outcome, Request, Runner, Start};

/// How a problem's solutions get their input, and who judges what they make of it.
#[derive(Clone)]
pub struct Grading {
    pub checker: Checker,
    pub kind: Kind<Interactor>,
    /// By the test's name, for tests on which the checker or interactor gets other arguments.
    pub args_by_test: HashMap<String, Vec<String>>,
}

#[derive(Clone)]
pub struct Interactor {
    pub jury: CheckerOrInteractor,
    /// Whether the checker has the last word, on the result file of an interactor that accepts.
    pub is_checked: bool,
}

/// One thread's way to judge solutions.
pub struct GradingHandle<'a> {
    pub checker: CheckerHandle<'a>,
    /// An interactor comes with whether its result is checked.
    kind: Kind<(JuryHandle<'a>, bool)>,
}

impl Grading {
    /// `start` is the checker's and the interactor's.
    pub fn handle(&self, start: Start) -> GradingHandle<'_> {
        // What a checker leaves for the next pass must be there for the next process.
        let start = if matches!(self.kind, Kind::MultiPass { .. }) { Start::Cold } else { start };
        let interactor = self
            .kind
            .interactor()
            .map(|interactor| (JuryHandle::new(&interactor.jury, start), interactor.is_checked));
        GradingHandle { checker: self.checker.handle(start), kind: self.kind.with(interactor) }
    }

    /// Whether a test's answer is what a reference prints, and is compared with an output.
    pub fn needs_answers(&self) -> bool {
        self.kind.is_batch() || self.kind.interactor().is_some_and(|it| it.is_checked)
    }

    /// Its checker and interactor, as far as they are programs.
    pub fn programs(&self) -> impl Iterator<Item = &Program> {
        let checker = match &self.checker {
            Checker::Builtin(_) | Checker::FixedPart(_) => None,
            Checker::Program(checker) => Some(&checker.program),
        };
        checker.into_iter().chain(self.kind.interactor().map(|it| &it.jury.program))
    }
}

impl<'a> GradingHandle<'a> {
    /// Gives the checker and the interactor the arguments of one test, or else their usual ones.
    pub fn use_args(&mut self, args: Option<&Vec<String>>) -> Result<()> {
        match self.kind.interactor_mut() {
            Some((interactor, _)) => interactor.use_args(args),
            None => self.checker.use_args(args)?,
        }
        Ok(())
    }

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
        let attempt = match self.kind {
            Kind::MultiPass { passes, .. } => {
                self.attempt_passes(solution, request, answer, passes)
            }
            _ => self.attempt_once(solution, request, answer),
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
        let Some(runner) = reference.runner().filter(|_| !self.kind.is_batch()) else {
            let files = Files { keeps_stdin: true, ..self.files() };
            return reference.solve(&Request { files, ..*request });
        };
        let attempt = match &mut self.kind {
            Kind::Interactive((interactor, _)) => talk(interactor, runner, request, None)?,
            _ => self.attempt(runner, request, None)?,
        };
        let Some(Attempt { verdict, message, outcome: Outcome { end, stderr, .. }, .. }) = attempt
        else {
            return Ok(Err(ReferenceFailure::Ended { end: End::Cancelled, stderr: Vec::new() }));
        };
        Ok(match (verdict, self.kind.interactor_mut()) {
            (Verdict::AC, Some((interactor, _))) => Ok(interactor.runner.stdout()?),
            (Verdict::AC, None) => Ok(runner.stdout()?),
            (Verdict::WA, _) => Err(ReferenceFailure::Refused(message)),
            _ => Err(ReferenceFailure::Ended { end, stderr }),
        })
    }

    /// The first half of an attempt at a batch problem.
    pub fn run(&self, solution: &mut Runner, request: &Request) -> Result<Outcome> {
        solution.run(&Request { files: self.files(), ..*request })
    }

    /// The second half: judges the solution's last run, which had this `outcome`.
    pub fn judge(
        &mut self,
        outcome: Outcome,
        solution: &mut Runner,
        input: Input,
        answer: Option<Input>,
    ) -> Result<Option<Attempt>> {
        if !outcome.end.is_success() {
            return Ok(Attempt::failed(outcome));
        }
        let judgement = match self.files().output.filter(|name| solution.left_file(name).is_none())
        {
            Some(name) => Judgement::rejection(format!("it did not create the file {name}")),
            None => check(&mut self.checker, input, solution, answer, self.kind.is_batch())?,
        };
        if let Some(jury) = self.checker.program().filter(|_| self.kind.is_batch()) {
            let asks_for_more = judgement.is_accepted && jury.next_input()?.is_some();
            ensure!(
                !asks_for_more,
                jury.fault("it asks for another pass; set `passes` in problem.toml")
            );
        }
        Ok(Some(Attempt::judged(outcome, judgement)))
    }

    fn files(&self) -> Files<'_> {
        let Kind::Batch { input_file, output_file } = &self.kind else { return Files::default() };
        Files { input: input_file.as_deref(), output: output_file.as_deref(), ..Files::default() }
    }

    fn attempt_once(
        &mut self,
        solution: &mut Runner,
        request: &Request,
        answer: Option<Input>,
    ) -> Result<Option<Attempt>> {
        let Some((interactor, is_checked)) = self.kind.interactor_mut() else {
            let outcome = self.run(solution, request)?;
            return self.judge(outcome, solution, request.input, answer);
        };
        match talk(interactor, solution, request, answer)? {
            Some(Attempt { verdict: Verdict::AC, outcome, transcript, .. }) if *is_checked => {
                // An interactor that writes no result has left nothing for a checker to get wrong.
                let author = &mut interactor.runner;
                let has_result = !author.stdout()?.trim_ascii().is_empty();
                let judgement =
                    check(&mut self.checker, request.input, author, answer, has_result)?;
                // The difference is in the result file, which is not the solution's output.
                let judgement = Judgement { mismatch: None, ..judgement };
                Ok(Some(Attempt { transcript, ..Attempt::judged(outcome, judgement) }))
            }
            other => Ok(other),
        }
    }

    /// Each pass has the whole limits, so the attempt's time and memory are the most of any pass.
    fn attempt_passes(
        &mut self,
        solution: &mut Runner,
        request: &Request,
        answer: Option<Input>,
        passes: u32,
    ) -> Result<Option<Attempt>> {
        let (mut next, mut cpu, mut memory_kib) = (None::<Vec<u8>>, Default::default(), 0);
        for pass in 1..=passes {
            self.jury()?.begin_pass(pass);
            let input = next.as_deref().map_or(request.input, Input::Bytes);
            let attempt = self.attempt_once(solution, &Request { input, ..*request }, answer)?;
            let Some(mut attempt) = attempt else { return Ok(None) };
            (cpu, memory_kib) =
                (attempt.outcome.cpu.max(cpu), attempt.outcome.memory_kib.max(memory_kib));
            (attempt.outcome.cpu, attempt.outcome.memory_kib) = (cpu, memory_kib);
            if attempt.verdict != Verdict::AC {
                attempt.message = format!("in pass {pass}, {}", attempt.message);
                return Ok(Some(attempt));
            }
            next = self.jury()?.next_input()?;
            if next.is_none() {
                return Ok(Some(attempt));
            }
        }
        Err(self.jury()?.fault(&format!("it asks for more than {passes} passes")))?
    }

    /// The program that decides whether there is another pass.
    fn jury(&mut self) -> Result<&mut JuryHandle<'a>> {
        let interactor = self.kind.interactor_mut().map(|(jury, _)| jury);
        let jury = interactor.or(self.checker.program());
        jury.context("a multi-pass problem needs its own checker; leave out --checker")
    }
}

/// Checks the output of `author`'s last run. A checker program that `needs_trial` must pass that
/// too. In a series of passes none does, since a trial would clear away what it keeps between them.
fn check(
    checker: &mut CheckerHandle,
    input: Input,
    author: &mut Runner,
    answer: Option<Input>,
    needs_trial: bool,
) -> Result<Judgement> {
    let own_output = if answer.is_none() { author.stdout()? } else { Vec::new() };
    let given = answer.unwrap_or(Input::Bytes(&own_output));
    let Some(jury) = checker.program() else {
        return checker.check_stream(input, author.stdout_reader()?, given);
    };
    let mut ruling = jury.check(input, author.stdout_reader()?, given);
    if answer.is_none() {
        ruling = ruling.context("with no reference, the solution's output stood in for the answer");
    }
    let ruling = ruling?;
    // The caller has yet to see whether the checker asks for another pass.
    if needs_trial && jury.next_input()?.is_none() {
        trial::confirm(jury, &ruling, input, author.stdout_reader()?, answer)?;
    }
    Ok(ruling.judgement)
}
