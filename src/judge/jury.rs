//! Calls a checker program or an interactor, with its files in the order that its protocol sets.

use std::fs::File;
use std::io::{self, Read};
use std::path::{self, Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;

use super::Judgement;
use super::protocol::Reply;
use crate::files;
use crate::problem::Protocol;
use crate::program::Program;
use crate::run::{self, Dialogue, End, Files, Input, Limits, Outcome, Request, Runner, Start};

const TIME_LIMIT: Duration = Duration::from_secs(30);
const MEMORY_LIMIT: u64 = 2 << 30;
const LONGEST_FEEDBACK: u64 = 64 << 10;

/// A Kattis validator's feedback folder is its own scratch folder, where it may always write.
const FEEDBACK_FOLDER: &str = "./";
const JUDGE_MESSAGE: &str = "judgemessage.txt";
const TEAM_MESSAGE: &str = "teammessage.txt";
const POINTS: &str = "score.txt";
const FRACTION: &str = "score_multiplier.txt";
/// What a testlib interactor writes for the checker.
const RESULT: &str = "interactor-result";

/// A checker program or an interactor.
#[derive(Clone)]
pub struct CheckerOrInteractor {
    pub program: Program,
    pub protocol: Protocol,
    /// They come before the files for testlib, and after them otherwise.
    pub args: Vec<String>,
}

/// The checker or interactor itself failed, which says nothing about the solution.
#[derive(Debug, thiserror::Error)]
#[error("the {role} {program} failed: {reason}")]
pub struct JuryFault {
    pub role: &'static str,
    pub program: String,
    pub reason: String,
}

/// One thread's way to call a [`CheckerOrInteractor`].
pub(super) struct JuryHandle<'a> {
    jury: &'a CheckerOrInteractor,
    pub runner: Runner,
    /// Holds the files that the program is handed. Made on first use.
    staged: Option<TempDir>,
}

impl<'a> JuryHandle<'a> {
    pub fn new(jury: &'a CheckerOrInteractor, start: Start) -> Self {
        Self { jury, runner: Runner::new(&jury.program.executable, start), staged: None }
    }

    pub fn check(&mut self, input: Input, output: impl Read, answer: Input) -> Result<Judgement> {
        let (input, answer) = (self.as_file("input", input)?, self.as_file("answer", answer)?);
        let output = self.stage("output", output)?;
        let (stdin, paths): (_, [&Path; 3]) = match self.jury.protocol {
            Protocol::Testlib => (Input::Bytes(b""), [&input, &output, &answer]),
            Protocol::Kattis => (Input::File(&output), [&input, &answer, FEEDBACK_FOLDER.as_ref()]),
            Protocol::Cms => (Input::Bytes(b""), [&input, &answer, &output]),
        };
        let (args, readable) = (self.arguments(paths)?, [&*input, &output, &answer]);
        let outcome = self.runner.run(&Request { readable: &readable, ..call(stdin, &args) })?;
        ensure!(outcome.end != End::Cancelled, "interrupted");
        let stdout = self.runner.stdout()?;
        Ok(self.judgement("checker", &outcome, &stdout)?)
    }

    /// Has the program talk with `solution`. Its runner's output is then its result file.
    pub fn interact(
        &mut self,
        solution: &mut Runner,
        request: &Request,
        answer: Input,
    ) -> Result<Dialogue> {
        let (input, answer) =
            (self.as_file("input", request.input)?, self.as_file("answer", answer)?);
        let protocol = self.jury.protocol;
        let args = self.arguments(match protocol {
            Protocol::Testlib => [&input, RESULT.as_ref(), &answer],
            Protocol::Kattis => [&input, &answer, FEEDBACK_FOLDER.as_ref()],
            Protocol::Cms => bail!("an interactor's protocol is testlib or kattis, not cms"),
        })?;
        let readable = [&*input, &answer];
        let mut own = Request {
            readable: &readable,
            cancel: request.cancel,
            ..call(Input::Bytes(b""), &args)
        };
        own.files.output = Some(RESULT);
        // It has to outlast the solution, however long that may take.
        own.limits.wall = request.limits.wall.saturating_mul(2).saturating_add(TIME_LIMIT);
        // Exit codes alone cannot tell testlib's partial scores from its faults.
        let lets_finish = |end| match protocol {
            Protocol::Kattis => end == End::Exited(42),
            _ => matches!(end, End::Exited(0 | 5..)),
        };
        let request = Request { input: Input::Bytes(b""), files: Files::default(), ..*request };
        run::interact((solution, &request), (&mut self.runner, &own), lets_finish)
    }

    /// What the last run, which had this `outcome`, decided.
    pub fn judgement(
        &self,
        role: &'static str,
        outcome: &Outcome,
        stdout: &[u8],
    ) -> Result<Judgement, JuryFault> {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim().to_owned();
        let feedback = |name| {
            let mut bytes = Vec::new();
            self.runner.left_file(name)?.take(LONGEST_FEEDBACK).read_to_end(&mut bytes).ok()?;
            Some(text(&bytes))
        };
        let stdout = text(stdout);
        let said = [feedback(JUDGE_MESSAGE), feedback(TEAM_MESSAGE), Some(text(&outcome.stderr))];
        let message = said.into_iter().flatten().find(|text| !text.is_empty());
        let reply = Reply {
            end: outcome.end,
            message: message.unwrap_or_else(|| stdout.clone()),
            stdout,
            points: feedback(POINTS),
            fraction: feedback(FRACTION),
        };
        let fault = |why| self.fault(role, format!("{why}\n{}", reply.message).trim_end());
        reply.judgement(self.jury.protocol).map_err(fault)
    }

    pub fn fault(&self, role: &'static str, reason: &str) -> JuryFault {
        let program = self.jury.program.source.to_string();
        JuryFault { role, program, reason: reason.to_owned() }
    }

    fn arguments(&self, paths: [&Path; 3]) -> Result<Vec<String>> {
        let mut args = Vec::new();
        for path in paths {
            let text = path.to_str().with_context(|| format!("{} is not UTF-8", path.display()));
            args.push(text?.to_owned());
        }
        let place = if self.jury.protocol == Protocol::Testlib { 0 } else { args.len() };
        args.splice(place..place, self.jury.args.iter().cloned());
        Ok(args)
    }

    fn as_file(&mut self, name: &str, contents: Input) -> Result<PathBuf> {
        match contents {
            Input::File(path) => Ok(path::absolute(path)?),
            Input::Bytes(bytes) => self.stage(name, bytes),
        }
    }

    /// Puts `contents` in a file that the program can open.
    fn stage(&mut self, name: &str, mut contents: impl Read) -> Result<PathBuf> {
        let folder = self.staged.take().map_or_else(|| files::temporary_folder("jury"), Ok)?;
        let path = self.staged.insert(folder).path().join(name);
        File::create(&path)
            .and_then(|mut file| io::copy(&mut contents, &mut file))
            .with_context(|| format!("cannot write {}", path.display()))?;
        Ok(path)
    }
}

fn call<'a>(stdin: Input<'a>, args: &'a [String]) -> Request<'a> {
    let results = &[JUDGE_MESSAGE, TEAM_MESSAGE, POINTS, FRACTION];
    let files = Files { results, ..Files::default() };
    Request { args, files, ..Request::new(stdin, Limits::new(TIME_LIMIT, MEMORY_LIMIT)) }
}
