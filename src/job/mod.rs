//! From what a user names, on the command line or through the library, to programs and a format.
//!
//! [`Setup::load`] finds and reads all that the [`Options`] name. Once its programs are built,
//! [`Setup::run`] does a [`Task`] with them, and saves what that finds.

mod format;
mod grading;
mod narrow_long;
mod reading;
mod saved;
mod stated;
mod task;

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use refute_generators::{Code, Narrowing};

use crate::judge::Sources;
use crate::problem::{Problem, Reference, StatementFile};
use crate::program::{Source, portability};
use crate::run::Start;
use crate::stress::Premises;
pub use grading::{CheckerOptions, GradingOptions};
use reading::describe_reading;
pub use reading::doubts;
pub use saved::Saved;
pub use stated::{Beside, GivenLimits};
pub use task::{Running, Task};

/// What a user has named. The problem supplies whatever is missing.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Programs are named as on the command line.
    pub solution: String,
    pub reference: Option<String>,
    /// An input counts only if these agree with the reference on it.
    pub other_references: Vec<String>,
    pub ignores_problems_reference: bool,
    pub generator: Option<String>,
    pub validator: Option<String>,
    pub spec: Option<PathBuf>,
    /// Narrowings of the spec, such as `n=1..8`.
    pub with: Vec<Narrowing>,
    /// Conditions in the spec language that every input has to obey.
    pub rules: Vec<String>,
    pub statement: Option<PathBuf>,
    pub samples: Vec<PathBuf>,
    pub beside: Beside,
    pub grading: GradingOptions,
    pub limits: GivenLimits,
    pub is_cold: bool,
}

/// Something that a user should hear while a job is set up.
pub enum Notice {
    Note(String),
    Warning(String),
}

pub type Notify<'a> = &'a dyn Fn(Notice);

/// All that a job needs, found and read but not yet built.
pub struct Setup {
    pub solution: Source,
    pub sources: Sources,
    pub premises: Premises,
    statement: Option<StatementFile>,
    /// Whether no package says which judge the solution is for.
    may_be_for_windows: bool,
}

/// What a job is going to do, as far as that decides where its format comes from.
pub enum Purpose {
    Search,
    Replay,
    /// Minimising the user's own test, which has this text.
    Shrink(Vec<u8>),
}

impl Options {
    /// The programs around the solution, with the checker and the limits that these options or the
    /// `problem` give.
    pub fn sources(&self, problem: Option<&Problem>) -> Result<Sources> {
        let reference = match &self.reference {
            Some(text) => Some(Reference::from(Source::parse(text)?)),
            None if self.ignores_problems_reference => None,
            None => problem.and_then(|problem| problem.any_reference()).cloned(),
        };
        let validators = match &self.validator {
            Some(text) => vec![Source::parse(text)?],
            None => problem.iter().flat_map(|problem| problem.validators()).cloned().collect(),
        };
        // The problem's protocol is for its own validators.
        let validator_protocol = match (&self.validator, problem) {
            (None, Some(problem)) => problem.validator_protocol,
            _ => Default::default(),
        };
        let others = self.other_references.iter().map(|text| Ok(Source::parse(text)?.into()));
        Ok(Sources {
            reference,
            other_references: others.collect::<Result<_>>()?,
            grading: self.grading.plan(problem)?,
            validators,
            validator_protocol,
            generators: Vec::from_iter(self.generator.as_deref().map(Source::parse).transpose()?),
            limits: self.limits.or_those_of(problem),
            start: if self.is_cold { Start::Cold } else { Start::Warm },
        })
    }
}

impl Setup {
    pub fn load(
        options: &Options,
        problem: Option<&Problem>,
        purpose: Purpose,
        notify: Notify,
    ) -> Result<Self> {
        let solution = Source::parse(&options.solution)?;
        let mut sources = options.sources(problem)?;
        if let Some(Reference { source, .. }) = &sources.reference
            && is_copy(source, &solution)
        {
            notify(Notice::Warning(format!(
                "the reference {source} is byte for byte the solution, so it cannot show a wrong answer"
            )));
        }
        let statement = options.statement.as_ref().or(options.beside.statement.as_ref());
        let statement = statement.map(|path| StatementFile::read(path)).transpose()?;
        let samples = format::samples(options, problem, statement.as_ref())?;
        let programs =
            sources.reference.iter().map(|reference| &reference.source).chain([&solution]);
        let windows_format = programs.clone().find_map(portability::windows_format);
        let texts =
            Vec::from_iter(programs.filter_map(|source| Some((source.path()?, source.code()))));
        let programs =
            Vec::from_iter(texts.iter().filter_map(|(path, text)| Code::of_file(path, text)));
        let clues =
            format::Clues { statement: statement.as_ref(), samples: &samples, programs: &programs };
        let format = format::input_format(options, problem, &clues, &purpose, notify)?;

        let stated = options.beside.stated(statement.as_ref(), problem)?;
        sources.limits = stated.limits(options.limits, notify);
        let guessed_limits = stated.unstated_limits(options.limits);
        stated.settle_checker(&mut sources.grading, &samples, notify)?;
        let is_checker_named = sources.grading.is_checker_named;
        let mut premises = Premises {
            format,
            samples,
            own_test: None,
            fixed_part: sources.grading.fixed_part.clone(),
            is_checker_named,
            guessed_limits,
            windows_format,
            states_minus_one: statement
                .as_ref()
                .is_some_and(|file| file.statement.judging.mentions_minus_one),
            statement_text: statement.as_ref().map(|file| file.statement.text().to_owned()),
        };
        if let Purpose::Shrink(test) = purpose {
            // The programs get a test in its tidy form, so that is the form to know it by.
            premises.own_test =
                Some(premises.tidy(test.clone()).map_or(test, |tidy| tidy.text().to_vec()));
        }
        if let Some(reference) = &mut sources.reference
            && premises.is_format_inferred()
        {
            reference.source = reference.source.clone().with_assertions();
        }
        let may_be_for_windows =
            problem.is_none_or(|problem| crate::problem::is_bare(&problem.folder));
        Ok(Self { solution, sources, premises, statement, may_be_for_windows })
    }
}

/// Whether two programs have the same bytes and the same arguments.
fn is_copy(one: &Source, other: &Source) -> bool {
    let bytes = |source: &Source| Vec::from_iter(source.files().map(|path| fs::read(path).ok()));
    one.path().is_some() && one.args() == other.args() && bytes(one) == bytes(other)
}
