//! One pass of `judge`: what the flags name, narrowed to the tests in hand, then built and judged.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use refute_generators::Spec;

use super::Args;
use crate::cli::shard;
use crate::judge::{
    FullMarking, GradingPlan, Judge, Marking, Programs, SolutionResult, Sources, Submissions,
};
use crate::problem::{self, FullProblem, Group, Reference, Scheme, Test};
use crate::program::Source;
use crate::report::{self, Progress};
use crate::run::{self, Limits};
use crate::shard::{Command, Digest, Shard, Stamp};

pub struct JudgeSetup<'a> {
    args: &'a Args,
    sources: Vec<Source>,
    pub tests: Vec<Test>,
    /// Empty unless all the tests are there, as a part of them cannot be scored.
    groups: Vec<Group>,
    scheme: Option<Scheme>,
    pub spec: Option<Spec>,
    /// Only if some test lacks an answer.
    reference: Option<Reference>,
    plan: GradingPlan,
    pub limits: Limits,
}

impl<'a> JudgeSetup<'a> {
    pub fn load(args: &'a Args) -> Result<Self> {
        let problem = args.problem.load()?;
        let problem = problem.as_ref();
        problem.iter().flat_map(|it| &it.faults).for_each(report::warn);
        let sources = sources(&args.solutions)?;
        let spec = args.spec.as_ref().or(problem.and_then(|problem| problem.spec.as_ref()));
        let spec = spec.map(|path| problem::load_spec(path, &[])).transpose()?;
        let tests = tests(args, problem)?;
        let reference = match &args.reference {
            Some(text) => Some(Reference::from(Source::parse(text)?)),
            None => problem.and_then(|it| it.any_reference()).cloned(),
        };
        let scored = problem.filter(|_| args.tests.is_none());
        Ok(Self {
            args,
            sources,
            groups: scored.map(|problem| problem.groups.clone()).unwrap_or_default(),
            scheme: scored.and_then(|problem| problem.scheme.clone()),
            spec: spec.map(|file| file.spec),
            reference: reference.filter(|_| tests.iter().any(|test| test.answer.is_none())),
            plan: args.grading.plan(problem)?,
            limits: args.limits.limits(problem),
            tests,
        })
    }

    /// Keeps only the tests with these names, if there are any, and says whether there were.
    pub fn keep_only(&mut self, names: &HashSet<String>) -> bool {
        let has_any = self.tests.iter().any(|test| names.contains(&test.name));
        if has_any {
            self.tests.retain(|test| names.contains(&test.name));
            (self.groups, self.scheme) = Default::default();
        }
        has_any
    }

    /// Keeps only one shard's tests, and gives what `merge` needs to know of the whole job.
    pub fn keep_share(&mut self, part: Shard) -> Result<Stamp<FullMarking>> {
        let share = part.share(&self.tests).cloned().collect();
        let tests = std::mem::replace(&mut self.tests, share);
        let all = report::count(tests.len() as u64, "test");
        let base = Marking { groups: std::mem::take(&mut self.groups), tests };
        let details = FullMarking { base, scheme: self.scheme.take() };

        let mut digest = Digest::default().text(serde_json::to_vec(&details)?);
        for Test { input, answer, .. } in &details.base.tests {
            digest = answer.iter().try_fold(digest.file(input)?, |digest, it| digest.file(it))?;
        }
        let job = shard::job(&self.plan, self.limits, &self.args.build)?
            .with("solutions", Digest::of_programs(&self.sources)?)
            .with("reference", Digest::of_programs(self.reference.as_ref().map(|it| &it.source))?)
            .with("tests or groups", digest);
        report::note(format_args!("Shard {part} takes {} of {all}", self.tests.len()));
        Ok(Stamp { part, command: Command::Judge, job, details })
    }

    /// Judges each solution. Only `show` gets to see the evidence against it, which may be large.
    /// After Ctrl-C, the solutions that were not reached have no verdict.
    pub fn judge(
        &self,
        mut show: impl FnMut(&SolutionResult) -> Result<()>,
    ) -> Result<Vec<SolutionResult>> {
        let Self { args: Args { build, cold, jobs, .. }, sources, tests, .. } = self;
        let helpers = Sources {
            reference: self.reference.clone(),
            start: cold.start(),
            ..Sources::new(self.plan.clone())
        };
        let (Programs { reference, grading, .. }, builds) =
            build.programs(&helpers, &Vec::from_iter(sources))?;
        let judge = Judge::by(grading, tests, reference.as_ref(), self.limits, jobs.count())?
            .with_groups(&self.groups)
            .with_scheme(self.scheme.clone())
            .with_spec(self.spec.as_ref());

        let progress = Progress::with_steps(sources.len() * tests.len());
        let mut results = Vec::new();
        for (source, built) in sources.iter().zip(builds) {
            progress.set(report::escape(source.to_string()));
            let mut result = match judge.judge(built, || progress.step()) {
                Err(error) if sources.len() > 1 && !(run::interrupted() && results.is_empty()) => {
                    judge.unjudged(source, &error)
                }
                result => result?,
            };
            progress.reach((results.len() + 1) * tests.len());
            progress.suspend(|| show(&result))?;
            result.evidence = None;
            results.push(result);
        }
        Ok(results)
    }
}

fn tests(args: &Args, problem: Option<&FullProblem>) -> Result<Vec<Test>> {
    let problem = match (&args.tests, problem) {
        (Some(folder), _) => return problem::find_tests(folder),
        (None, Some(problem)) => problem,
        (None, None) => bail!(
            "which tests? Put 1.in and 1.ans in a folder called samples beside the solution, \
             or give --tests DIR (--tests . for this folder) or --problem P"
        ),
    };
    let tests = args.build.builder(problem, &args.jobs)?.tests()?;
    ensure!(
        !tests.is_empty(),
        "{} has no tests: add samples/1.in, or give --tests DIR",
        problem.name
    );
    Ok(tests)
}

fn sources(arguments: &[String]) -> Result<Vec<Source>> {
    let mut sources = Vec::new();
    for text in arguments {
        if !Path::new(text).is_dir() {
            sources.push(Source::parse(text)?);
            continue;
        }
        let found = Submissions::find(text.as_ref())?;
        for (paths, why) in
            [(found.left_out, "not source files"), (found.modules, "modules of a main.py")]
        {
            if !paths.is_empty() {
                let names: Vec<_> = paths.iter().map(|path| report::path(path)).collect();
                report::warn(format_args!("left out, as {why}: {}", names.join(", ")));
            }
        }
        sources.extend(found.sources);
    }
    Ok(sources)
}
