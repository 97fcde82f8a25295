//! Judges solutions on a set of tests, with an ordinary start for every run.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, anyhow, bail, ensure};
use refute_generators::Spec;
use tempfile::TempDir;

use super::single::LARGEST_SHOWN;
use super::{
    Attempt, BuiltReference, Evidence, FailedCase, Grading, GradingHandle, Role, SolutionResult,
    TestResult, close, score,
};
use crate::problem::{Group, Test, Verdict};
use crate::program::{BuildError, Program, Source};
use crate::run::{self, Input, Limits, Request, Runner, Start};
use crate::{files, parallel};

/// Stands in for a text that would make evidence take too much memory.
const TOO_LARGE: &str = "(too large to show)";

/// Tests that have the answers they need, and the rules to judge by.
pub struct Judge<'a> {
    tests: &'a [Test],
    answers: Vec<Option<PathBuf>>,
    /// Holds the answers that the reference supplied.
    _supplied: TempDir,
    grading: &'a Grading,
    groups: &'a [Group],
    spec: Option<&'a Spec>,
    limits: Limits,
    jobs: usize,
}

/// One thread's way to run one solution.
struct Worker<'a> {
    judge: &'a Judge<'a>,
    runner: Runner,
    grading: GradingHandle<'a>,
    /// The index and evidence of the earliest test that has failed so far.
    first_failure: &'a Mutex<Option<(usize, Evidence)>>,
}

impl<'a> Judge<'a> {
    /// Has `reference` answer the tests that have no answer.
    pub fn new(
        tests: &'a [Test],
        reference: Option<&BuiltReference>,
        grading: &'a Grading,
        limits: Limits,
        jobs: usize,
    ) -> Result<Self> {
        ensure!(!tests.is_empty(), "there are no tests to judge on");
        let supplied = files::temporary_folder("answers")?;
        let answers = answers(tests, reference, grading, limits, jobs, supplied.path())?;
        Ok(Self {
            tests,
            answers,
            _supplied: supplied,
            grading,
            groups: &[],
            spec: None,
            limits,
            jobs,
        })
    }

    /// Scores by these groups, in place of a percentage.
    pub fn with_groups(self, groups: &'a [Group]) -> Self {
        Self { groups, ..self }
    }

    /// Names the case that failed, if the spec has `cases`.
    pub fn with_spec(self, spec: Option<&'a Spec>) -> Self {
        Self { spec, ..self }
    }

    /// Judges what came of building a solution, and calls `on_test` once for each test that is run.
    /// Nothing else should run meanwhile, or a close result cannot be rerun alone.
    pub fn judge(
        &self,
        built: Result<Program, BuildError>,
        on_test: impl Fn() + Sync,
    ) -> Result<SolutionResult> {
        let program = match built {
            Ok(program) => program,
            Err(BuildError::Compile { source, message }) => {
                let result = self.result(source, Vec::new());
                return Ok(SolutionResult { verdict: Some(Verdict::CE), message, ..result });
            }
            Err(BuildError::Other(error)) => return Err(error),
        };
        let (on_test, first_failure) = (&on_test, Mutex::new(None));
        let worker = || Worker {
            judge: self,
            runner: Runner::new(&program.executable, Start::Cold),
            grading: self.grading.handle(Start::Cold),
            first_failure: &first_failure,
        };
        let first_runs = parallel::try_map(self.tests.len(), self.jobs, || {
            let mut worker = worker();
            move |index| {
                worker.first_run(index).inspect(|run| {
                    if matches!(run, FirstRun::Settled(_)) {
                        on_test();
                    }
                })
            }
        })?;
        let settled = first_runs.into_iter().enumerate().map(|(index, run)| match run {
            FirstRun::Settled(result) => Ok(result),
            FirstRun::Doubtful { was_close } => {
                worker().rerun(index, was_close).inspect(|_| on_test())
            }
        });
        let mut tests = settled.collect::<Result<Vec<_>>>()?;

        let first_failure = first_failure.into_inner().expect("no worker panicked");
        if let Some((index, evidence)) = &first_failure {
            tests[*index].name_case(self.failed_case(evidence));
        }
        let verdict =
            first_failure.as_ref().map_or(Verdict::AC, |&(index, _)| tests[index].verdict);
        Ok(SolutionResult {
            verdict: Some(verdict),
            evidence: first_failure.map(|(_, evidence)| evidence),
            ..self.result(program.source.to_string(), tests)
        })
    }

    /// Stands in for a solution that `error` kept from being judged, so that others can go on.
    pub fn unjudged(&self, source: &Source, error: &anyhow::Error) -> SolutionResult {
        SolutionResult {
            message: format!("{error:#}"),
            ..self.result(source.to_string(), Vec::new())
        }
    }

    fn result(&self, path: String, tests: Vec<TestResult>) -> SolutionResult {
        score::scored(path, self.groups, self.tests, tests)
    }

    fn failed_case(&self, evidence: &Evidence) -> Option<FailedCase> {
        let line = evidence.mismatch.as_ref()?.answer.line;
        FailedCase::find(self.spec?, &evidence.input, &evidence.answer, line)
    }
}

/// Each test's answer, if it needs one. Those that `reference` supplies are written to `folder`.
fn answers(
    tests: &[Test],
    reference: Option<&BuiltReference>,
    grading: &Grading,
    limits: Limits,
    jobs: usize,
    folder: &Path,
) -> Result<Vec<Option<PathBuf>>> {
    let reference_limits = Role::Reference.limits(limits);
    parallel::try_map(tests.len(), jobs, || {
        let mut handle = grading.handle(Start::Cold);
        let mut reference = reference.map(|it| (it.source(), it.handle(Start::Cold)));
        move |index| {
            let Test { input, answer, .. } = &tests[index];
            if answer.is_some() || !grading.needs_answers() {
                return Ok(answer.clone());
            }
            let name = input.display();
            let Some((source, solver)) = &mut reference else {
                let answer = input.with_extension("ans");
                bail!(
                    "{name} has no answer: add {}, or give --reference PROGRAM",
                    answer.display()
                );
            };
            let solved =
                handle.solve(solver, &Request::new(Input::File(input), reference_limits))?;
            ensure!(!run::interrupted(), "interrupted");
            let text =
                solved.map_err(|why| anyhow!("the reference {source} failed on {name}: {why}"))?;
            let path = folder.join(format!("{index}.ans"));
            files::write_whole(&path, &text).map(|()| Some(path))
        }
    })
}

enum FirstRun {
    Settled(TestResult),
    Doubtful { was_close: bool },
}

impl Worker<'_> {
    fn first_run(&mut self, index: usize) -> Result<FirstRun> {
        let Judge { limits, jobs, tests, .. } = self.judge;
        let attempt = self.attempt(index, close::first_limits(*limits))?;
        let was_close = close::is_close(&attempt.outcome, *limits);
        let had_company = *jobs > 1 && tests.len() > 1;
        if was_close
            || had_company && close::may_have_starved(&attempt.outcome, attempt.interactor_cpu)
        {
            return Ok(FirstRun::Doubtful { was_close });
        }
        self.settle(index, attempt, false).map(FirstRun::Settled)
    }

    fn rerun(&mut self, index: usize, was_close: bool) -> Result<TestResult> {
        let limits = self.judge.limits;
        // A starved run has not shown whether it is close, so it starts over.
        if !was_close {
            let attempt = self.attempt(index, close::first_limits(limits))?;
            if !close::is_close(&attempt.outcome, limits) {
                return self.settle(index, attempt, false);
            }
        }
        let attempt = self.attempt(index, limits)?;
        self.settle(index, attempt, true)
    }

    fn attempt(&mut self, index: usize, limits: Limits) -> Result<Attempt> {
        let Test { name, input, .. } = &self.judge.tests[index];
        let answer = self.judge.answers[index].as_deref().map(Input::File);
        let request = Request::new(Input::File(input), limits);
        let attempt = self.grading.attempt(&mut self.runner, &request, answer);
        attempt.with_context(|| format!("on test {name}"))?.context("interrupted")
    }

    fn settle(&mut self, index: usize, attempt: Attempt, close: bool) -> Result<TestResult> {
        let result = TestResult {
            name: self.judge.tests[index].name.clone(),
            verdict: attempt.verdict,
            cpu_ms: attempt.outcome.cpu.as_millis() as u64,
            wall_ms: attempt.outcome.wall.as_millis() as u64,
            memory_kib: attempt.outcome.memory_kib,
            message: attempt.message.clone(),
            credit: attempt.score,
            close,
            case: None,
        };
        if result.verdict != Verdict::AC {
            let mut first = self.first_failure.lock().expect("no worker panicked");
            if first.as_ref().is_none_or(|(earliest, _)| index < *earliest) {
                *first = Some((index, self.evidence(index, attempt)?));
            }
        }
        Ok(result)
    }

    fn evidence(&mut self, index: usize, attempt: Attempt) -> Result<Evidence> {
        let Attempt { outcome, mismatch, transcript, .. } = attempt;
        let file = |path: &Path| if_small(files::open(path)?);
        let input = file(&self.judge.tests[index].input)?;
        let answer = self.judge.answers[index].as_deref().map_or(Ok(Some(Vec::new())), file)?;
        let output = if_small(self.runner.stdout_reader()?)?;
        let mismatch = mismatch.filter(|_| answer.is_some() && output.is_some());
        let [input, answer, output] =
            [input, answer, output].map(|text| text.unwrap_or(TOO_LARGE.into()));
        let suggestion =
            mismatch.as_ref().and_then(|_| self.judge.grading.checker.suggest(&output, &answer));
        let stderr = outcome.stderr;
        Ok(Evidence { input, answer, output, stderr, mismatch, suggestion, transcript })
    }
}

/// The whole of a text, unless it is too large to show.
fn if_small(reader: impl Read) -> Result<Option<Vec<u8>>> {
    let mut text = Vec::new();
    reader.take(LARGEST_SHOWN + 1).read_to_end(&mut text)?;
    Ok((text.len() as u64 <= LARGEST_SHOWN).then_some(text))
}
