//! Judges solutions on a set of tests, with an ordinary start for every run.

use std::io::Read;
use std::path::Path;
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use refute_generators::Spec;

use super::answers::{Prepared, lacks_answer, prepare};
use super::single::LARGEST_SHOWN;
use super::{
    Attempt, BuiltReference, Evidence, FailedCase, Grading, GradingHandle, NeededTests, Role,
    SolutionResult, TestResult, close, score,
};
use crate::problem::{Group, Points, Scheme, Test, Verdict};
use crate::program::{BuildError, Program, Source};
use crate::run::{Input, Limits, Request, Runner, Sites, Start, Trace};
use crate::{files, parallel};

/// Stands in for a text that would make evidence take too much memory.
const TOO_LARGE: &str = "(too large to show)";

/// Tests that have the answers they need, and the rules to judge by.
pub struct Judge<'a> {
    pub tests: &'a [Test],
    files: Prepared,
    grading: Grading,
    pub scheme: Scheme,
    spec: Option<&'a Spec>,
    pub limits: Limits,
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
        grading: Grading,
        tests: &'a [Test],
        reference: Option<&BuiltReference>,
        limits: Limits,
        jobs: usize,
    ) -> Result<Self> {
        ensure!(!tests.is_empty(), "there are no tests to judge on");
        let files = prepare(tests, reference, &grading, limits, jobs)?;
        let scheme = Scheme::of_groups(&[], tests, Points::AsGiven);
        Ok(Self { tests, files, grading, scheme, spec: None, limits, jobs })
    }

    /// Scores by the `scheme`, or without one by the `groups`, in place of a percentage.
    pub fn with_scoring(self, groups: &[Group], scheme: Option<&Scheme>) -> Self {
        let of_groups = || Scheme::of_groups(groups, self.tests, Points::AsGiven);
        Self { scheme: scheme.cloned().unwrap_or_else(of_groups), ..self }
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
        let mut all = NeededTests::default();
        all.add(0..self.tests.len(), &[]);
        self.judge_needed(built, &all, on_test)
    }

    /// [`Self::judge`] on those tests that are still `needed` when their turn comes. The result has
    /// only these, and they do not depend on the number of jobs.
    pub fn judge_needed(
        &self,
        built: Result<Program, BuildError>,
        needed: &NeededTests,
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
        let worker = || self.worker(&program, &first_failure);
        let still_needed = &Mutex::new(needed.clone());
        let first_runs = parallel::try_map(self.tests.len(), self.jobs, || {
            let mut worker = worker();
            move |index| {
                if !still_needed.lock().expect("no worker panicked").has(index) {
                    return Ok(FirstRun::Skipped);
                }
                let run = worker.first_run(index)?;
                if let FirstRun::Settled(result) = &run {
                    still_needed.lock().expect("no worker panicked").note(index, result.verdict);
                    on_test();
                }
                Ok(run)
            }
        })?;
        // The workers heard of results in any order, so what is needed is decided again, in order.
        let (mut needed, mut tests) = (needed.clone(), Vec::new());
        for (index, run) in first_runs.into_iter().enumerate() {
            if !needed.has(index) {
                continue;
            }
            let result = match run {
                FirstRun::Settled(result) => result,
                FirstRun::Doubtful { was_close } => {
                    worker().rerun(index, was_close).inspect(|_| on_test())?
                }
                FirstRun::Skipped => worker().rerun(index, false).inspect(|_| on_test())?,
            };
            needed.note(index, result.verdict);
            tests.push(result);
        }
        score::check(&self.scheme, &tests)?;

        let (mut verdict, mut evidence) = (Verdict::AC, None);
        if let Some(failure) = tests.iter_mut().find(|test| test.verdict != Verdict::AC) {
            verdict = failure.verdict;
            evidence = first_failure.into_inner().expect("no worker panicked").map(|(_, own)| own);
            failure.name_case(evidence.as_ref().and_then(|evidence| self.failed_case(evidence)));
        }
        Ok(SolutionResult {
            verdict: Some(verdict),
            evidence,
            ..self.result(program.source.to_string(), tests)
        })
    }

    pub fn index_of(&self, name: &str) -> Option<usize> {
        self.tests.iter().position(|test| test.name == name)
    }

    /// The first test in `order` on which `program` fails, and how. Many may be asked at once.
    pub fn first_failure(
        &self,
        program: &Program,
        order: impl IntoIterator<Item = usize>,
    ) -> Result<Option<(usize, Verdict)>> {
        self.first_failure_under(|_| self.limits, program, order)
    }

    /// The same, where each test has the limits that `limits_of` gives for its index.
    pub fn first_failure_under(
        &self,
        limits_of: impl Fn(usize) -> Limits,
        program: &Program,
        order: impl IntoIterator<Item = usize>,
    ) -> Result<Option<(usize, Verdict)>> {
        let first_failure = &Mutex::new(None);
        let mut worker = self.worker(program, first_failure);
        for index in order {
            let verdict = worker.attempt(index, limits_of(index))?.verdict;
            if verdict != Verdict::AC {
                return Ok(Some((index, verdict)));
            }
        }
        Ok(None)
    }

    /// The CPU time of one run that may go on to so many `times` the limit, unless it needs more.
    pub fn time_of(&self, program: &Program, index: usize, times: u32) -> Result<Option<Duration>> {
        let limits =
            Limits { cpu: self.limits.cpu * times, wall: self.limits.wall * times, ..self.limits };
        let attempt = self.worker(program, &Mutex::new(None)).attempt(index, limits)?;
        Ok((attempt.verdict != Verdict::TLE).then_some(attempt.outcome.cpu))
    }

    /// What a traced program reaches on all the tests.
    pub(crate) fn sites_of(&self, traced: &Program) -> Result<Option<Sites>> {
        let first_failure = &Mutex::new(None);
        let mut worker = self.worker(traced, first_failure);
        let limits = Role::Reference.limits(self.limits);
        (0..self.tests.len()).try_for_each(|index| worker.attempt(index, limits).map(drop))?;
        Ok(worker.runner.sites())
    }

    /// What a traced program does on one test.
    pub(crate) fn trace_of(&self, traced: &Program, index: usize) -> Result<Option<Trace>> {
        let first_failure = &Mutex::new(None);
        let mut worker = self.worker(traced, first_failure);
        worker.attempt(index, self.limits)?;
        Ok(worker.runner.trace()?)
    }

    fn worker<'w>(
        &'w self,
        program: &Program,
        first_failure: &'w Mutex<Option<(usize, Evidence)>>,
    ) -> Worker<'w> {
        let runner = Runner::new(&program.executable, Start::Cold);
        Worker { judge: self, runner, grading: self.grading.handle(Start::Cold), first_failure }
    }

    /// Stands in for a solution that `error` kept from being judged, so that others can go on.
    pub fn unjudged(&self, source: &Source, error: &anyhow::Error) -> SolutionResult {
        SolutionResult {
            message: format!("{error:#}"),
            ..self.result(source.to_string(), Vec::new())
        }
    }

    /// Stands in for a submission that holds no program, for this reason.
    pub fn without_program(&self, path: &str, why: &str) -> SolutionResult {
        let message = format!("no program was found: {why}");
        SolutionResult { message, ..self.result(path.to_owned(), Vec::new()) }
    }

    fn result(&self, path: String, tests: Vec<TestResult>) -> SolutionResult {
        score::scored(path, &self.scheme, tests)
    }

    fn failed_case(&self, evidence: &Evidence) -> Option<FailedCase> {
        let line = evidence.mismatch.as_ref()?.answer.line;
        FailedCase::find(self.spec?, &evidence.input, &evidence.answer, line)
    }
}

enum FirstRun {
    Skipped,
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
        let Judge { tests, files, grading, .. } = self.judge;
        let (test, (input, answer)) = (&tests[index], &files.tests[index]);
        let request = Request::new(Input::File(input), limits);
        self.grading.use_args(grading.args_by_test.get(&test.name))?;
        let mut run = |answer| self.grading.attempt(&mut self.runner, &request, answer);
        let attempt = match answer {
            Some(path) => run(Some(Input::File(path))),
            None if !grading.needs_answers() => run(None),
            // The checker gets an empty answer. If it accepts only once the output stands in for
            // the answer, then it does need one.
            None => match run(Some(Input::Bytes(b""))) {
                Ok(Some(attempt)) if attempt.verdict != Verdict::WA => Ok(Some(attempt)),
                without => {
                    let with = run(None).ok().flatten();
                    ensure!(with.is_none_or(|it| it.verdict != Verdict::AC), lacks_answer(test));
                    without
                }
            },
        };
        // Nothing equals the empty file that stood in for the answer.
        let is_accepted = matches!(&attempt, Ok(Some(it)) if it.verdict == Verdict::AC);
        if is_accepted && answer.is_none() && grading.kind.is_batch() {
            ensure!(!self.runner.stdout()?.trim_ascii().is_empty(), lacks_answer(test));
        }
        attempt.with_context(|| format!("on test {}", test.name))?.context("interrupted")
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
        let (input, answer) = &self.judge.files.tests[index];
        let input = file(input)?;
        let answer = answer.as_deref().map_or(Ok(Some(Vec::new())), file)?;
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
