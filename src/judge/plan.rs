//! From the programs that a problem or a command line names to a [`Grading`].

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;

use super::trial::Record;
use super::{Checker, CheckerOrInteractor, FixedPart, Grading, Interactor, JuryRole};
use crate::problem::interactor::{never_rejects, uses_testlib, writes_result};
use crate::problem::{CheckerChoice, Graders, Kind, Problem, Protocol};
use crate::program::{Program, Source};

/// A [`Grading`] whose programs are found but not yet built.
#[derive(Clone, Default)]
pub struct GradingPlan {
    pub checker: CheckerChoice,
    /// Takes the place of a built-in checker where the statement allows several answers.
    pub fixed_part: Option<Arc<FixedPart>>,
    /// True if a user or a package named the checker's protocol, so that this is no guess.
    pub is_protocol_stated: bool,
    pub kind: Kind<(Source, Protocol)>,
    /// Whether somebody chose the checker, so that it checks an interactor's result too.
    pub is_checker_named: bool,
    pub args: Vec<String>,
    pub args_by_test: HashMap<String, Vec<String>>,
    pub graders: Graders,
}

impl GradingPlan {
    /// Puts the user's checker in the place of the problem's, whose arguments go with it.
    pub fn set_checker(&mut self, checker: CheckerChoice, is_protocol_stated: bool) {
        self.checker = checker;
        self.is_protocol_stated = is_protocol_stated;
        self.is_checker_named = true;
        self.args.clear();
        self.args_by_test.clear();
    }

    pub fn of(problem: &Problem) -> Self {
        let checker = problem.checker.clone();
        let is_default = matches!(checker, CheckerChoice::Builtin(it) if it == Default::default());
        let mut args_by_test = problem.checker_args_by_test.clone();
        for test in &problem.validation_tests {
            args_by_test.extend(test.checker_args.clone().map(|args| (test.name.clone(), args)));
        }
        Self {
            checker,
            fixed_part: None,
            is_protocol_stated: problem.is_protocol_stated,
            kind: problem.kind(),
            is_checker_named: !is_default,
            args: problem.checker_args.clone(),
            args_by_test,
            graders: problem.graders.clone(),
        }
    }

    /// The programs to build, in the order in which [`Self::assemble`] asks for them.
    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        let checker = match &self.checker {
            CheckerChoice::Builtin(_) => None,
            CheckerChoice::Program(source, _) => Some(source),
        };
        checker.into_iter().chain(self.kind.interactor().map(|(source, _)| source))
    }

    /// Whether the checker has the last word on what an interactor writes to its result file.
    /// That often holds a count of queries, in which right solutions differ. So it is compared by
    /// default only if the interactor never rejects, and thus leaves the verdict to a checker.
    pub fn checks_result(&self) -> bool {
        let Some((source, Protocol::Testlib)) = self.kind.interactor() else { return false };
        self.is_checker_named || never_rejects(source)
    }

    /// The interactor, if it writes a result that nothing checks.
    pub fn unchecked_interactor(&self) -> Option<&Source> {
        let Some((source, Protocol::Testlib)) = self.kind.interactor() else { return None };
        (!self.checks_result() && writes_result(source)).then_some(source)
    }

    /// Makes it with the programs that `build` gives for each role's name.
    pub fn assemble(&self, mut build: impl FnMut(&str) -> Result<Program>) -> Result<Grading> {
        let mut jury = |role: JuryRole, source: &Source, protocol, args: &[String]| -> Result<_> {
            let is_vouched_for = self.is_protocol_stated
                || protocol != Protocol::Testlib
                || source.code().contains("registerTestlibCmd");
            let record = Arc::new(Record::new(is_vouched_for));
            let program = build(role.name())?;
            Ok(CheckerOrInteractor { role, program, protocol, args: args.into(), record })
        };
        let checker = match &self.checker {
            CheckerChoice::Builtin(builtin) => {
                self.fixed_part.clone().map_or(Checker::Builtin(*builtin), Checker::FixedPart)
            }
            CheckerChoice::Program(source, protocol) => {
                Checker::Program(Box::new(jury(JuryRole::Checker, source, *protocol, &self.args)?))
            }
        };
        let interactor = self.kind.interactor().map(|(source, protocol)| {
            let args = if *protocol == Protocol::Testlib && uses_testlib(source) {
                &[]
            } else {
                &self.args[..]
            };
            anyhow::Ok(Interactor {
                jury: jury(JuryRole::Interactor, source, *protocol, args)?,
                is_checked: self.checks_result(),
            })
        });
        let kind = self.kind.with(interactor.transpose()?);
        Ok(Grading { checker, kind, args_by_test: self.args_by_test.clone() })
    }
}
