//! How a solution gets its input and who judges it, from what a user names to a [`GradingPlan`].

use anyhow::{Context, Result, ensure};

use crate::judge::GradingPlan;
use crate::problem::{CheckerChoice, Kind, Problem, Protocol};
use crate::program::Source;

pub(super) const NO_INTERACTOR: &str = "the problem is interactive, and has no interactor. Start one with \
    `refute add interactor`, give --interactor PROGRAM, or answer the solution yourself with `refute run`";

#[derive(Clone, Debug, Default)]
pub struct GradingOptions {
    pub checker: CheckerOptions,
    pub interactor: Option<String>,
    /// The files that a solution uses in place of standard input and output.
    pub input_file: Option<String>,
    pub output_file: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct CheckerOptions {
    /// The name of a built-in checker, or a program.
    pub checker: Option<String>,
    pub protocol: Option<Protocol>,
    pub args: Option<String>,
}

impl GradingOptions {
    pub fn plan(&self, problem: Option<&Problem>) -> Result<GradingPlan> {
        let mut plan = problem.map(GradingPlan::of).unwrap_or_default();
        if let Some(text) = &self.interactor {
            plan.kind = plan.kind.with(Some((Source::parse(text)?, Protocol::default())));
        }
        match (&mut plan.kind, self.file_names(problem)) {
            (Kind::Batch { input_file, output_file }, [input, output]) => {
                (*input_file, *output_file) = (input, output);
            }
            (_, names) => ensure!(
                names == [None, None],
                "an interactor or a series of passes uses standard input and output; leave out the named files"
            ),
        }
        ensure!(
            plan.kind.interactor().is_some()
                || problem.is_none_or(|problem| !problem.is_interactive),
            NO_INTERACTOR
        );
        self.checker.apply(plan)
    }

    /// The files for the input and the output: those given, or else the problem's.
    pub fn file_names(&self, problem: Option<&Problem>) -> [Option<String>; 2] {
        [
            self.input_file.clone().or_else(|| problem?.input_file.clone()),
            self.output_file.clone().or_else(|| problem?.output_file.clone()),
        ]
    }
}

impl CheckerOptions {
    /// For a command that checks an output and runs no solution.
    pub fn plan(&self, problem: Option<&Problem>) -> Result<GradingPlan> {
        let whole = problem.map(GradingPlan::of).unwrap_or_default();
        self.apply(GradingPlan { kind: Kind::default(), ..whole })
    }

    fn apply(&self, mut plan: GradingPlan) -> Result<GradingPlan> {
        ensure!(
            self.protocol.is_none() || self.checker.is_some() || plan.kind.interactor().is_some(),
            "--checker-protocol needs --checker PROGRAM or --interactor PROGRAM"
        );
        if let Some((_, protocol)) = plan.kind.interactor_mut() {
            ensure!(
                self.checker.is_some()
                    || !self.protocol.is_some_and(Protocol::is_for_checkers_only),
                "an interactor's protocol is testlib or kattis"
            );
            *protocol = match self.protocol {
                Some(given) if given.is_for_checkers_only() => Protocol::Testlib,
                given => given.unwrap_or(*protocol),
            };
        }
        if let Some(text) = &self.checker {
            let checker = CheckerChoice::parse(text, self.protocol, Source::parse)?;
            plan.set_checker(checker, self.protocol.is_some());
        }
        if let Some(text) = &self.args {
            plan.args_by_test.clear();
            plan.args = shlex::split(text)
                .with_context(|| format!("--checker-args has an open quote: {text}"))?;
            ensure!(
                plan.sources().next().is_some(),
                "--checker-args needs --checker PROGRAM or --interactor PROGRAM"
            );
        }
        Ok(plan)
    }
}
