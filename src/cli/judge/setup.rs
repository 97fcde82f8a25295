//! One pass of `judge`: what the flags name, narrowed to the tests in hand, then built and judged.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use refute_generators::{Format, Spec};

use super::Args;
use super::several_answers;
use crate::class::{self, OwnNames, Submission, TaskNames};
use crate::cli::{notify, shard};
use crate::judge::{GradingPlan, Judge, Marking, Programs, SolutionResult, Solutions, Sources};
use crate::problem::{
    self, Group, Problem, Protocol, Reference, Sample, Scheme, StatementFile, Test,
};
use crate::program::Source;
use crate::report::{self, Progress};
use crate::run::{self, Limits};
use crate::shard::{Command, Digest, Shard, Stamp};

/// A note names at most so many files.
const MOST_LISTED: usize = 12;

pub struct JudgeSetup<'a> {
    args: &'a Args,
    pub submissions: Vec<Submission>,
    pub tests: Vec<Test>,
    /// Empty unless all the tests are there, as a part of them cannot be scored.
    groups: Vec<Group>,
    scheme: Option<Scheme>,
    pub spec: Option<Spec>,
    reference: Option<Reference>,
    validators: Vec<Source>,
    validator_protocol: Protocol,
    pub plan: GradingPlan,
    pub limits: Limits,
}

impl<'a> JudgeSetup<'a> {
    pub fn load(args: &'a Args) -> Result<Self> {
        let problem = args.problem.load_with_limit(&args.limits, &args.build, args.jobs.count())?;
        let problem = problem.as_ref();
        problem.iter().flat_map(|it| &it.faults).for_each(report::warn);
        let submissions = submissions(&args.solutions, &task_names(args, problem))?;
        let spec = args.spec.as_ref().or(problem.and_then(|problem| problem.spec.as_ref()));
        let spec = spec.map(|path| problem::load_spec(path, &[])).transpose()?;
        let statement = args.beside.statement.as_deref().map(StatementFile::read).transpose()?;
        let tests = tests(args, problem, statement.as_ref())?;
        let stated = args.beside.stated(statement.as_ref(), problem)?;
        let mut plan = args.grading.options().plan(problem)?;
        let samples = if statement.is_some() { Sample::of_tests(&tests)? } else { Vec::new() };
        stated.settle_checker(&mut plan, &samples, &notify)?;
        if let Some(part) = &plan.fixed_part {
            several_answers::refuse_marks(part, args)?;
        }
        // A statement's layout serves to name the case that failed, too.
        let spec = spec.map(|file| file.spec).or_else(|| {
            statement.as_ref()?.format(&samples, &[]).format.filter(Format::is_stated)?.stages.pop()
        });
        let reference = match &args.reference {
            Some(text) => Some(Reference::from(Source::parse(text)?)),
            None => problem.and_then(|it| it.any_reference()).cloned(),
        };
        let scored = problem.filter(|_| args.tests.is_none());
        Ok(Self {
            args,
            submissions,
            groups: scored.map(|problem| problem.groups.clone()).unwrap_or_default(),
            scheme: scored.and_then(|problem| problem.scheme.clone()),
            spec,
            reference: reference.filter(|_| {
                args.feedback.feedback.is_some() || tests.iter().any(|test| test.answer.is_none())
            }),
            validators: problem.iter().flat_map(|it| it.validators()).cloned().collect(),
            validator_protocol: problem
                .map(|problem| problem.validator_protocol)
                .unwrap_or_default(),
            plan,
            limits: stated.limits(args.limits.given(), &notify),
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
    pub fn keep_share(&mut self, part: Shard) -> Result<Stamp<Marking>> {
        let share = part.share(&self.tests).cloned().collect();
        let tests = std::mem::replace(&mut self.tests, share);
        let all = report::count(tests.len() as u64, "test");
        let details = Marking {
            groups: std::mem::take(&mut self.groups),
            tests,
            scheme: self.scheme.take(),
            without_program: Some(self.without_program()),
        };

        let mut digest = Digest::default().text(serde_json::to_vec(&details)?);
        for Test { input, answer, .. } in &details.tests {
            digest = answer.iter().try_fold(digest.file(input)?, |digest, it| digest.file(it))?;
        }
        let job = shard::job(&self.plan, self.limits, &self.args.build)?
            .with("solutions", Digest::of_programs(self.sources())?)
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
        let Self { submissions, tests, .. } = self;
        let (Programs { reference, grading, .. }, builds) =
            self.args.build.programs(&self.helpers(), &Vec::from_iter(self.sources()))?;
        let judge = Judge::new(grading, tests, reference.as_ref(), self.limits, self.jobs())?
            .with_scoring(&self.groups, self.scheme.as_ref())
            .with_spec(self.spec.as_ref());

        let progress = Progress::with_steps(submissions.len() * tests.len());
        let (mut results, mut builds) = (Vec::new(), builds.into_iter());
        for Submission { name, path, source, .. } in submissions {
            progress.set(report::escape(name));
            let may_go_on = || submissions.len() > 1 && !(run::interrupted() && results.is_empty());
            let mut result = match source {
                Err(why) => judge.without_program(path, why),
                Ok(source) => {
                    match judge.judge(builds.next().expect("each was built"), || progress.step()) {
                        Err(error) if may_go_on() => judge.unjudged(source, &error),
                        result => result?,
                    }
                }
            };
            if let Ok(source) = source {
                let has_pages = self.args.feedback.feedback.is_some();
                OwnNames::of(source, has_pages)?.apply_to_result(&mut result);
            }
            progress.reach((results.len() + 1) * tests.len());
            progress.suspend(|| show(&result))?;
            result.evidence = None;
            results.push(result);
        }
        Ok(results)
    }

    /// All that a search needs, and the submissions at these places, each of which has a program.
    pub fn build_for_search(&self, places: &[usize]) -> Result<(Programs, Solutions)> {
        let sources = Vec::from_iter(places.iter().flat_map(|&at| &self.submissions[at].source));
        let helpers = Sources {
            validators: self.validators.clone(),
            validator_protocol: self.validator_protocol,
            limits: self.limits,
            ..self.helpers()
        };
        self.args.build.programs(&helpers, &sources)
    }

    /// How many of the submissions hold no program.
    pub fn without_program(&self) -> usize {
        self.submissions.len() - self.sources().count()
    }

    pub fn jobs(&self) -> usize {
        self.args.jobs.count()
    }

    fn sources(&self) -> impl Iterator<Item = &Source> {
        self.submissions.iter().flat_map(|it| &it.source)
    }

    fn helpers(&self) -> Sources {
        let (reference, start) = (self.reference.clone(), self.args.cold.start());
        Sources { reference, start, ..Sources::new(self.plan.clone()) }
    }
}

fn tests(
    args: &Args,
    problem: Option<&Problem>,
    statement: Option<&StatementFile>,
) -> Result<Vec<Test>> {
    let problem = match (&args.tests, problem) {
        (Some(folder), _) => return problem::find_tests(folder),
        (None, Some(problem)) => problem,
        (None, None)
            if let Some(file) = statement
                && file.has_tests() =>
        {
            return file.tests();
        }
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

/// What a student's program for this problem may be called.
fn task_names(args: &Args, problem: Option<&Problem>) -> TaskNames {
    if let Some(name) = &args.program {
        return TaskNames::given(name);
    }
    let mut names: Vec<PathBuf> = Vec::new();
    names.extend(
        args.grading.options().file_names(problem).into_iter().flatten().map(PathBuf::from),
    );
    names.extend(problem.map(|problem| problem.name.clone().into()));
    // The tests may lie in `data/lib`, or in `lib/tests`.
    names.extend(args.tests.iter().flat_map(|tests| tests.ancestors().take(2)).map(Path::to_owned));
    TaskNames::guessed(names.iter().map(PathBuf::as_path))
}

fn submissions(arguments: &[String], task: &TaskNames) -> Result<Vec<Submission>> {
    let mut all = Vec::new();
    for text in arguments {
        if !class::is_class(text.as_ref()) {
            let source = Source::parse(text)?;
            let (name, path) = (source.to_string(), source.to_string());
            all.push(Submission { name, path, source: Ok(source), parts: Vec::new() });
            continue;
        }
        let found = class::submissions(text.as_ref(), task)?;
        for (paths, why) in
            [(&found.left_out, "not source files"), (&found.other_problems, "for other problems")]
        {
            if !paths.is_empty() {
                let names = Vec::from_iter(paths.iter().map(|path| report::path(path)));
                report::warn(format_args!("left out, as {why}: {}", listed(&names)));
            }
        }
        for Submission { name, parts, .. } in &found.submissions {
            if !parts.is_empty() {
                report::note(format_args!("{name} is built from {}", listed(parts)));
            }
        }
        all.extend(found.submissions);
    }
    Ok(all)
}

fn listed(names: &[String]) -> String {
    let (first, rest) = names.split_at(names.len().min(MOST_LISTED));
    if rest.is_empty() {
        return first.join(", ");
    }
    format!("{} and {} more", first.join(", "), rest.len())
}
