//! The programs that decide a test's verdict, in the order in which they run.

use anyhow::{Result, ensure};
use refute_checker::Builtin;

use super::Package;
use super::sources::Files;
use crate::problem::interactor::{never_rejects, uses_testlib};
use crate::problem::{CheckerChoice, Problem, Protocol};
use crate::program::Source;
use crate::{files, text};

/// A Kattis validator that acts as the built-in checker which its arguments name.
pub(super) const COMPARE: &str = include_str!("compare.py");
/// These headers can give partial scores, which says nothing of a program that includes them.
const LIBRARIES: [&str; 2] = ["testlib.h", "validate.h"];

#[derive(Clone, Copy)]
pub(super) enum Role {
    Validator,
    Checker(Protocol),
    Interactor(Protocol),
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Validator => "validator",
            Self::Checker(_) => "checker",
            Self::Interactor(_) => "interactor",
        }
    }

    pub fn protocol(self) -> Option<Protocol> {
        match self {
            Self::Validator => None,
            Self::Checker(protocol) | Self::Interactor(protocol) => Some(protocol),
        }
    }
}

pub(super) struct Jury<'a> {
    /// The interactor comes before the checker.
    pub programs: Vec<(&'a Source, Role)>,
    /// Has the last word, on the solution's output or on the interactor's result.
    pub builtin: Option<Builtin>,
}

impl<'a> Jury<'a> {
    /// Refuses a problem whose verdicts no package can give.
    pub fn check(problem: &Problem) -> Result<()> {
        ensure!(
            !problem.is_interactive || problem.interactor.is_some(),
            "the problem is interactive, but has no `interactor`; name one"
        );
        if let CheckerChoice::Program(source, protocol) = &problem.checker {
            ensure!(
                !protocol.is_for_checkers_only(),
                "cannot export the {} checker {source}: make it a testlib, Kattis or CMS one, or \
                 write the tests alone with --format plain",
                protocol.name()
            );
        }
        Ok(())
    }

    pub fn of(package: &mut Package, problem: &'a Problem) -> Self {
        let mut jury = Self { programs: Vec::new(), builtin: None };
        let checker = &problem.checker;
        if let Some(interactor) = &problem.interactor {
            let protocol = problem.interactor_protocol;
            jury.programs.push((interactor, Role::Interactor(protocol)));
            let is_named =
                !matches!(checker, CheckerChoice::Builtin(own) if *own == Builtin::default());
            if protocol == Protocol::Kattis && is_named {
                package.warn(format!(
                    "the checker `{checker}` is left out: the interactor decides alone"
                ));
            }
            if protocol == Protocol::Kattis || !is_named && !never_rejects(interactor) {
                return jury;
            }
        }
        match checker {
            CheckerChoice::Builtin(builtin) => jury.builtin = Some(*builtin),
            CheckerChoice::Program(source, protocol) => {
                jury.programs.push((source, Role::Checker(*protocol)));
            }
        }
        jury
    }

    /// Whether a test may earn part of its points: as a rejected one, or as an accepted one.
    pub fn may_give_partial_scores(&self, problem: &Problem) -> bool {
        self.may_score_a_rejection(problem) || self.may_give_points(problem)
    }

    /// Whether a test may be WA, and still earn something.
    pub fn may_score_a_rejection(&self, problem: &Problem) -> bool {
        self.programs.iter().any(|(source, role)| match role.protocol() {
            Some(Protocol::Cms) => true,
            Some(Protocol::Testlib) => mentions(source, problem, &["_pc", "partially correct"]),
            _ => false,
        })
    }

    /// Whether a test may be AC, and earn other points than its worth.
    pub fn may_give_points(&self, problem: &Problem) -> bool {
        self.programs.iter().any(|(source, role)| match role.protocol() {
            Some(Protocol::Kattis) => mentions(source, problem, &["score"]),
            Some(Protocol::Testlib) => {
                mentions(source, problem, &["quitp", "_points", "\"points", "'points"])
            }
            _ => false,
        })
    }
}

/// The problem's `checker_args`, unless testlib would take them for the names of files.
pub(super) fn checker_args<'a>(source: &Source, role: Role, problem: &'a Problem) -> &'a [String] {
    let is_testlib_interactor =
        matches!(role, Role::Interactor(Protocol::Testlib)) && uses_testlib(source);
    if is_testlib_interactor { &[] } else { &problem.checker_args }
}

/// Whether any of `texts` stands in the program or in a file that it takes in.
fn mentions(source: &Source, problem: &Problem, texts: &[&str]) -> bool {
    let taken_in = Files::of(source, problem).map(|files| files.0).unwrap_or_default();
    let paths = source.files().chain(taken_in.iter().map(|(_, path)| &**path));
    let mut codes =
        paths.filter(|path| !LIBRARIES.contains(&&*files::name(path))).map(text::read_lossy);
    codes.any(|code| texts.iter().any(|text| code.contains(text)))
}
