//! The short way to stress, minimise and judge from Rust.
//!
//! ```
//! use refute_judge::api::{Job, Verdict};
//!
//! # let folder = tempfile::tempdir()?;
//! # refute_judge::cache::set_folder(folder.path());
//! let job = Job::new("solutions/first-chess/published.rs").problem("first-chess").seed(1);
//! # let job = job.time(std::time::Duration::from_secs(600));
//! let failure = job.stress()?.failure.expect("the published solution is wrong");
//! assert!(failure.verdict == Verdict::WA && failure.is_minimised);
//!
//! // An input that is minimal already stays as it is.
//! let again = job.minimise(&failure.input)?.expect("it still fails");
//! assert_eq!(again.input, failure.input);
//!
//! let right = Job::new("solutions/first-chess/fast.rs").problem("first-chess");
//! assert_eq!(right.judge_on("data/first-chess/samples")?.verdict, Some(Verdict::AC));
//! # Ok::<(), anyhow::Error>(())
//! ```
//!
//! An error means that the job could not be done, and is never a verdict. Nothing is saved but in
//! the build cache. Programs are started by copies of your own executable, which turn to that job
//! before its `main`.

#![deny(missing_docs)]

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

pub use crate::judge::{GroupResult, SolutionResult, TestResult};
pub use crate::problem::Verdict;

use crate::job::{GivenLimits, Options, Purpose, Running, Setup, Task};
use crate::judge::{Judge, Programs};
use crate::problem::{self, Problem, StatementFile, Test};
use crate::program::{BuildOptions, Source};
use crate::stress::{Guidance, InputSource, Method, Outcome, SearchPlan};
use crate::suite::{SuiteBuilder, settle_time_limit};
use crate::{parallel, text};

/// A solution, and what it is held to. Programs are named as on the command line.
#[derive(Clone, Debug)]
pub struct Job {
    options: Options,
    problem: Option<String>,
    jobs: usize,
    time: Duration,
    seed: u64,
    sandbox: bool,
}

/// What came of a search.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Search {
    /// The first failure. That there is none is evidence, not proof.
    pub failure: Option<Failure>,
    /// How many inputs were judged.
    pub judged: u64,
    /// How many more the reference showed to be invalid, as by an assertion.
    pub ruled_out: u64,
    /// How many were too large for the reference, and so were checked only for crashes and limits.
    pub unanswered: u64,
    /// Whether every valid input was judged.
    pub is_complete: bool,
    /// Says what was left uncompared, if the statement allows several answers and no checker was named.
    pub unchecked: Option<String>,
}

/// An input on which the solution failed in a fresh process.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Failure {
    /// How it failed.
    pub verdict: Verdict,
    /// What has to be true for it to be a bug. With any such condition it is only a suspect, since
    /// it rests on something that refute guessed.
    pub open: Vec<String>,
    /// The checker's words, or how the run ended.
    pub message: String,
    /// The input. It obeys the spec and the validator; with neither, a format learned from examples.
    pub input: Vec<u8>,
    /// Whether the minimiser went on until nothing helped.
    pub is_minimised: bool,
    /// Whether it takes so long an input that the reference may be the one at fault.
    pub doubts_reference: bool,
    /// The reference's output, if it gave one.
    pub answer: Option<Vec<u8>>,
    /// The solution's output.
    pub output: Vec<u8>,
}

impl Job {
    /// A job for a source file, an executable or a quoted command.
    pub fn new(solution: impl Into<String>) -> Self {
        let options = Options { solution: solution.into(), ..Options::default() };
        Self {
            options,
            problem: None,
            jobs: parallel::cores(),
            time: Duration::from_secs(10),
            seed: 0,
            sandbox: false,
        }
    }

    /// A bundled problem, a problem's folder or a package. It supplies whatever is not given.
    pub fn problem(self, problem: impl Into<String>) -> Self {
        Self { problem: Some(problem.into()), ..self }
    }

    /// A program that is trusted to be right.
    pub fn reference(mut self, program: impl Into<String>) -> Self {
        self.options.reference = Some(program.into());
        self
    }

    /// A program that prints one input, for the seed in its last argument.
    pub fn generator(mut self, program: impl Into<String>) -> Self {
        self.options.generator = Some(program.into());
        self
    }

    /// A program that rejects an invalid input, by its exit code.
    pub fn validator(mut self, program: impl Into<String>) -> Self {
        self.options.validator = Some(program.into());
        self
    }

    /// A built-in checker such as `float:1e-6`, or a testlib program.
    pub fn checker(mut self, checker: impl Into<String>) -> Self {
        self.options.grading.checker.checker = Some(checker.into());
        self
    }

    /// The file that states the input's format and limits.
    pub fn spec(mut self, file: impl Into<PathBuf>) -> Self {
        self.options.spec = Some(file.into());
        self
    }

    /// The problem's statement, to read the format, the limits and the samples from.
    pub fn statement(mut self, file: impl Into<PathBuf>) -> Self {
        self.options.statement = Some(file.into());
        self
    }

    /// Adds a valid input, or a folder of them. They are tried first, with any answers beside them, and
    /// give the format if nothing else does.
    pub fn samples(mut self, path: impl Into<PathBuf>) -> Self {
        self.options.samples.push(path.into());
        self
    }

    /// How many programs run at once. The default is one for each core.
    pub fn jobs(self, jobs: usize) -> Self {
        Self { jobs: jobs.max(1), ..self }
    }

    /// Takes no fast path: every program starts as a fresh, ordinary process.
    pub fn cold(mut self) -> Self {
        self.options.is_cold = true;
        self
    }

    /// The CPU time and the bytes of memory for one run.
    pub fn limits(mut self, cpu: Duration, memory: u64) -> Self {
        self.options.limits = GivenLimits { cpu: Some(cpu), memory: Some(memory) };
        self
    }

    /// How long to search, and how long to minimise. The default is 10 s for each.
    pub fn time(self, time: Duration) -> Self {
        Self { time, ..self }
    }

    /// The same seed gives the same inputs. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Confines the programs of a search too. Judging always does.
    pub fn sandboxed(self) -> Self {
        Self { sandbox: true, ..self }
    }

    /// Searches for a failing input, and minimises it. This takes a spec, a generator, a statement
    /// or samples.
    pub fn stress(&self) -> Result<Search> {
        let inputs = if self.options.generator.is_some() {
            InputSource::Generators
        } else {
            InputSource::Format
        };
        let plan = SearchPlan {
            inputs,
            minimise_time: Some(self.time),
            ..SearchPlan::new(self.seed, self.time)
        };
        self.run(Purpose::Search, Task::Search(plan, Guidance::On))
    }

    /// Minimises an input, unless the solution passes it.
    pub fn minimise(&self, input: &[u8]) -> Result<Option<Failure>> {
        let task = Task::Shrink("the input".as_ref(), self.time);
        Ok(self.run(Purpose::Shrink(text::clean(input)), task)?.failure)
    }

    /// Judges on the problem's tests, and scores by its groups.
    pub fn judge(&self) -> Result<SolutionResult> {
        let problem =
            self.load()?.context("there are no tests; name a problem, or call `judge_on`")?;
        let (options, jobs) = (build_options(true), self.jobs);
        let tests =
            SuiteBuilder { problem: &problem, options, jobs, on_slow: |_| (), on_warning: |_| () }
                .tests()?;
        self.judge_tests(&tests, Some(&problem), true)
    }

    /// Judges on a folder or a zip of tests.
    pub fn judge_on(&self, tests: impl AsRef<Path>) -> Result<SolutionResult> {
        self.judge_tests(&problem::find_tests(tests.as_ref())?, self.load()?.as_ref(), false)
    }

    fn judge_tests(
        &self,
        tests: &[Test],
        problem: Option<&Problem>,
        are_own: bool,
    ) -> Result<SolutionResult> {
        let solution = Source::parse(&self.options.solution)?;
        let mut sources = self.options.sources(problem)?;
        let statement = self.options.statement.as_deref().map(StatementFile::read).transpose()?;
        let stated = self.options.beside.stated(statement.as_ref(), problem)?;
        sources.limits = stated.limits(self.options.limits, &|_| ());
        stated.settle_checker(&mut sources.grading, &[], &|_| ())?;
        if let Some(part) = &sources.grading.fixed_part {
            let sentence = &part.stated.sentence;
            bail!("the statement allows several answers, so name a checker: \"{sentence}\"");
        }
        let (programs, mut built) = sources.build(&[&solution], &build_options(true), |_| ())?;
        let (Programs { grading, reference, solution_limits, .. }, built) =
            (programs, built.remove(0));
        let mut judge = Judge::new(grading, tests, reference.as_ref(), solution_limits, self.jobs)?;
        if are_own && let Some(problem) = problem {
            judge = judge.with_scoring(&problem.groups, problem.scheme.as_ref());
        }
        let result = judge.judge(built, || ())?;
        ensure!(result.verdict.is_some(), "{}", result.message);
        Ok(result)
    }

    fn run(&self, purpose: Purpose, task: Task) -> Result<Search> {
        let setup = Setup::load(&self.options, self.load()?.as_ref(), purpose, &|_| ())?;
        let (programs, mut built) =
            setup.sources.build(&[&setup.solution], &build_options(self.sandbox), |_| ())?;
        let running = Running {
            programs: &programs,
            solution: &built.remove(0)?,
            jobs: self.jobs,
            saved: None,
            on_event: &|_| (),
        };
        let Outcome { tally, counterexample, .. } = setup.run(&running, &task)?;
        let failure = counterexample.map(|found| Failure {
            verdict: found.failure.verdict,
            open: found.conditions(),
            is_minimised: found.reduction.is_some_and(|it| it.method == Method::Minimised),
            doubts_reference: found.doubts_reference,
            answer: found.failure.answer().map(Vec::from),
            message: found.failure.message,
            input: found.failure.evidence.input,
            output: found.failure.evidence.output,
        });
        let is_complete = tally.is_complete == Some(true);
        Ok(Search {
            failure,
            judged: tally.runs,
            ruled_out: tally.ruled_out,
            unanswered: tally.unanswered,
            is_complete,
            unchecked: tally.unchecked,
        })
    }

    fn load(&self) -> Result<Option<Problem>> {
        let mut problem = self.problem.as_deref().map(Problem::load).transpose()?;
        if let (Some(problem), None) = (&mut problem, self.options.limits.cpu) {
            settle_time_limit(problem, &build_options(true), self.jobs, &|_| ())?;
        }
        Ok(problem)
    }
}

fn build_options(sandbox: bool) -> BuildOptions {
    BuildOptions { sandbox, ..BuildOptions::default() }
}
