//! From the programs that a problem or a command line names to a [`Grading`].

use anyhow::Result;

use super::{Checker, CheckerOrInteractor, Grading, Interactor};
use crate::problem::{CheckerChoice, Problem, Protocol};
use crate::program::{Program, Source};

/// A [`Grading`] whose programs are found but not yet built.
#[derive(Clone, Default)]
pub struct GradingPlan {
    pub checker: CheckerChoice,
    pub interactor: Option<(Source, Protocol)>,
    /// Whether somebody chose the checker, so that it checks an interactor's result too.
    pub is_checker_named: bool,
    pub args: Vec<String>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
}

impl GradingPlan {
    pub fn of(problem: &Problem) -> Self {
        let checker = problem.checker.clone();
        let is_default = matches!(checker, CheckerChoice::Builtin(it) if it == Default::default());
        Self {
            checker,
            interactor: problem.interactor.clone().map(|it| (it, problem.interactor_protocol)),
            is_checker_named: !is_default,
            args: problem.checker_args.clone(),
            input_file: problem.input_file.clone(),
            output_file: problem.output_file.clone(),
        }
    }

    /// The programs to build, in the order in which [`Self::assemble`] asks for them.
    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        let checker = match &self.checker {
            CheckerChoice::Builtin(_) => None,
            CheckerChoice::Program(source, _) => Some(source),
        };
        checker.into_iter().chain(self.interactor.as_ref().map(|(source, _)| source))
    }

    /// Makes it with the programs that `build` gives for each role and source.
    pub fn assemble(
        &self,
        mut build: impl FnMut(&'static str, &Source) -> Result<Program>,
    ) -> Result<Grading> {
        let mut jury = |role, source, protocol| -> Result<_> {
            Ok(CheckerOrInteractor {
                program: build(role, source)?,
                protocol,
                args: self.args.clone(),
            })
        };
        let checker = match &self.checker {
            CheckerChoice::Builtin(builtin) => Checker::Builtin(*builtin),
            CheckerChoice::Program(source, protocol) => {
                Checker::Program(Box::new(jury("checker", source, *protocol)?))
            }
        };
        let interactor = match &self.interactor {
            Some((source, protocol)) => Some(Interactor {
                jury: jury("interactor", source, *protocol)?,
                // Result files often hold a count of queries, in which right solutions differ.
                is_checked: self.is_checker_named && *protocol == Protocol::Testlib,
            }),
            None => None,
        };
        let (input_file, output_file) = (self.input_file.clone(), self.output_file.clone());
        Ok(Grading { checker, interactor, input_file, output_file })
    }
}
