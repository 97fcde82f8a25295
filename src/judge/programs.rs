//! The programs that surround a solution, each in its role: found, built, and given their limits.

use std::time::Duration;

use anyhow::{Context, Result, bail};
use refute_generators::Starter;

use super::{BuiltReference, Grading, GradingPlan, Validator, build_all};
use crate::problem::{DEFAULT_MEMORY_LIMIT, DEFAULT_TIME_LIMIT, Problem, Protocol, Reference};
use crate::program::{BuildError, BuildOptions, Program, Source, is_source};
use crate::run::{Limits, Start};
use crate::text;

/// A reference may be a brute force, so it is not held to a solution's limits. Nor is a generator
/// or a validator. They get at least this much, and ten times the solution's time.
const HELPER_TIME: Duration = Duration::from_secs(60);
const HELPER_MEMORY: u64 = 2 << 30;
const HELPER_OUTPUT: u64 = 1 << 30;

/// What a program is for. Checkers and interactors are a part of [`Grading`].
#[derive(Clone, Copy)]
pub enum Role {
    Solution,
    Reference,
    Generator,
    Validator,
}

impl Role {
    /// What a program in this role may use, in every command, given a solution's limits.
    pub fn limits(self, solution: Limits) -> Limits {
        match self {
            Self::Solution => solution,
            Self::Reference | Self::Generator | Self::Validator => {
                let cpu = solution.cpu.saturating_mul(10).max(HELPER_TIME);
                let limits = Limits::new(cpu, solution.memory.max(HELPER_MEMORY));
                Limits { output: solution.output.max(HELPER_OUTPUT), ..limits }
            }
        }
    }
}

/// [`Programs`] that are found but not yet built.
pub struct Sources {
    pub reference: Option<Reference>,
    /// Further references, such as a brute force, to check the first against.
    pub other_references: Vec<Reference>,
    pub grading: GradingPlan,
    pub validators: Vec<Source>,
    pub validator_protocol: Protocol,
    pub generators: Vec<Source>,
    /// A solution's.
    pub limits: Limits,
    pub start: Start,
}

/// Everything but the solution, so that one set serves many solutions.
pub struct Programs {
    /// Without one, only a checker program or an interactor can tell that an output is wrong.
    pub reference: Option<BuiltReference>,
    pub other_references: Vec<BuiltReference>,
    pub grading: Grading,
    pub validators: Vec<Program>,
    pub validator_protocol: Protocol,
    pub generators: Vec<Program>,
    pub solution_limits: Limits,
    /// Whether fast paths are on.
    pub start: Start,
    /// How solutions are built.
    pub options: BuildOptions,
}

/// What came of building each solution. One that does not compile is a verdict, and no error.
pub type Solutions = Vec<Result<Program, BuildError>>;

impl Sources {
    /// No program but those that `grading` names.
    pub fn new(grading: GradingPlan) -> Self {
        Self {
            reference: None,
            other_references: Vec::new(),
            grading,
            validators: Vec::new(),
            validator_protocol: Protocol::default(),
            generators: Vec::new(),
            limits: Limits::new(DEFAULT_TIME_LIMIT, DEFAULT_MEMORY_LIMIT),
            start: Start::Warm,
        }
    }

    /// A problem's reference, checker, interactor and validators.
    pub fn of(problem: &Problem) -> Self {
        Self {
            reference: problem.any_reference().cloned(),
            validators: problem.validators().cloned().collect(),
            validator_protocol: problem.validator_protocol,
            limits: problem.limits,
            ..Self::new(GradingPlan::of(problem))
        }
    }

    /// Fails if a program from `refute add` still has its stop line.
    fn refuse_starters(&self) -> Result<()> {
        let references = self.reference.iter().chain(&self.other_references);
        let helpers = references.map(|reference| &reference.source).chain(self.grading.sources());
        let files = helpers.chain(&self.validators).chain(&self.generators).flat_map(Source::files);
        for file in files.filter(|file| is_source(file)) {
            if let Some(line) = Starter::stop_line(&text::read_lossy(file)) {
                bail!(
                    "{}:{line}: this program is not filled in yet; write the part that the comment \
                     there asks for, and remove that line",
                    file.display()
                );
            }
        }
        Ok(())
    }

    /// Builds these and the `solutions` side by side. `on_slow` hears of those that take a while.
    pub fn build(
        &self,
        solutions: &[&Source],
        options: &BuildOptions,
        on_slow: fn(&[&Source]),
    ) -> Result<(Programs, Solutions)> {
        self.refuse_starters()?;
        let linked = |it: &Reference| it.linked.filter(|_| self.start == Start::Warm);
        let references = self.reference.iter().chain(&self.other_references);
        let references = references.filter(|it| linked(it).is_none()).map(|it| &it.source);
        let solvers = solutions.iter().copied().chain(references);
        let validators =
            Vec::from_iter(self.validators.iter().cloned().map(Source::with_assertions));
        let mut solvers = Vec::from_iter(solvers.map(|it| self.grading.graders.attach(it)));
        let build = |solvers: &[Source]| {
            let sources: Vec<&Source> = (solvers.iter())
                .chain(self.grading.sources())
                .chain(&validators)
                .chain(&self.generators)
                .collect();
            build_all(&sources, solutions.len(), options, on_slow)
        };
        let mut built = build(&solvers);
        let mut has_changed = false;
        for (solver, result) in solvers.iter_mut().zip(&built) {
            // The PyPy on this machine may know less of the syntax than the judge's does.
            if matches!(result, Err(BuildError::Compile { .. }))
                && let Some(in_cpython) = solver.without_pypy()
            {
                *solver = in_cpython;
                has_changed = true;
            }
        }
        if has_changed {
            built = build(&solvers);
        }

        let mut helpers = built.split_off(solutions.len()).into_iter();
        let mut next = |role: &str| {
            let built = helpers.next().expect("they are taken in the order of `sources`");
            built.with_context(|| format!("cannot build the {role}"))
        };
        let mut reference = |it: &Reference, role| match linked(it) {
            Some(solve) => Ok(BuiltReference::Linked(it.source.clone(), solve)),
            None => next(role).map(BuiltReference::Program),
        };
        let programs = Programs {
            reference: self.reference.as_ref().map(|it| reference(it, "reference")).transpose()?,
            other_references: self
                .other_references
                .iter()
                .map(|other| reference(other, "brute force"))
                .collect::<Result<_>>()?,
            grading: self.grading.assemble(&mut next)?,
            validators: self.validators.iter().map(|_| next("validator")).collect::<Result<_>>()?,
            generators: self.generators.iter().map(|_| next("generator")).collect::<Result<_>>()?,
            validator_protocol: self.validator_protocol,
            solution_limits: self.limits,
            start: self.start,
            options: options.clone(),
        };
        Ok((programs, built))
    }
}

impl Programs {
    pub fn limits(&self, role: Role) -> Limits {
        role.limits(self.solution_limits)
    }

    /// One thread's way to run each validator.
    pub fn validator_handles(&self, start: Start) -> Vec<Validator<'_>> {
        let handle = |program| Validator::new(program, self.validator_protocol, start);
        self.validators.iter().map(handle).collect()
    }

    /// Every program that was built.
    pub fn all(&self) -> impl Iterator<Item = &Program> {
        let references = self.reference.iter().chain(&self.other_references);
        let references = references.filter_map(|it| match it {
            BuiltReference::Program(program) => Some(program),
            BuiltReference::Linked(..) => None,
        });
        references.chain(self.grading.programs()).chain(&self.validators).chain(&self.generators)
    }
}
