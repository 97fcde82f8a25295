//! Asks a validator program whether an input is valid.

use anyhow::{Result, bail};

use crate::problem::Protocol;
use crate::program::{Program, Source, crash_site};
use crate::run::{self, End, Request, Runner, Start};

/// How a Kattis validator says that an input is valid.
const KATTIS_VALID: i32 = 42;
/// How a shell says that it could not start a program.
const NOT_STARTED: [i32; 2] = [126, 127];

/// What each language's runtime prints for a failed assertion.
const ASSERTION_SIGNS: [&str; 7] = [
    "AssertionError",
    ": Assertion `",
    "Assertion failed",
    "\nassertion failed",
    "\nassertion `",
    "IllegalArgumentException: Failed requirement",
    "IllegalStateException: Check failed",
];
/// What each language's runtime prints for an uncaught exception or a panic.
const CRASH_SIGNS: [&str; 6] = [
    "Traceback (most recent call last):",
    "Exception in thread ",
    " panicked at ",
    "terminate called ",
    "panic: runtime error",
    "\nNode.js v",
];

/// One thread's way to run a validator.
pub struct Validator<'a> {
    program: &'a Program,
    protocol: Protocol,
    runner: Runner,
}

pub enum Validity {
    Valid,
    /// With the validator's account of it.
    Invalid(String),
    Cancelled,
}

/// A validator crashed or hung. This has the account of it.
#[derive(Debug, thiserror::Error)]
#[error(
    "{0}\nA crash says nothing of the input. To reject one, a validator fails an assertion or \
     exits with a status other than 0"
)]
pub struct ValidatorCrash(String);

impl<'a> Validator<'a> {
    pub fn new(program: &'a Program, protocol: Protocol, start: Start) -> Self {
        Self { program, protocol, runner: Runner::new(&program.executable, start) }
    }

    /// A validator that crashes or hangs is an error, as that says nothing of the input.
    pub fn check(&mut self, request: &Request) -> Result<Validity> {
        let outcome = self.runner.run(request)?;
        let source = &self.program.source;
        let said = String::from_utf8_lossy(outcome.stderr.trim_ascii());
        let account = || format!("the validator {source} {}\n{said}", outcome.end);
        Ok(match outcome.end {
            // A Kattis package's validator must say 42, since one that does nothing exits with 0.
            End::Exited(0) if self.protocol == Protocol::Kattis => {
                Validity::Invalid(format!("{}, and only 42 means valid", account().trim_end()))
            }
            End::Exited(0 | KATTIS_VALID) => Validity::Valid,
            _ if outcome.end == End::Cancelled || run::interrupted() => Validity::Cancelled,
            end if is_rejection(source, end, &said) => Validity::Invalid(account()),
            _ => bail!(ValidatorCrash(account().trim_end().into())),
        })
    }
}

impl Source {
    /// The same program with its assertions switched on, which on the JVM they are not by default.
    pub fn with_assertions(self) -> Self {
        match self.language_key() {
            Some("java" | "kotlin") => self.with_variable("JDK_JAVA_OPTIONS", "-ea".into()),
            _ => self,
        }
    }
}

/// Whether a validator that ended like this did so on purpose.
fn is_rejection(source: &Source, end: End, stderr: &str) -> bool {
    let has_crashed = CRASH_SIGNS.iter().any(|sign| stderr.contains(sign));
    match end {
        _ if is_failed_assertion(source, end, stderr) => true,
        End::Exited(code) => !has_crashed && !NOT_STARTED.contains(&code),
        // The C library prints a reason when it aborts a program by itself.
        End::Signalled(run::os::ABORT) => stderr.is_empty(),
        _ => false,
    }
}

/// Whether a program ended at a check that its author wrote: an assertion, or an exception that
/// the program's own source throws.
pub(super) fn is_failed_assertion(source: &Source, end: End, stderr: &str) -> bool {
    if !matches!(end, End::Exited(_) | End::Signalled(run::os::ABORT)) {
        return false;
    }
    if mentions_assertion(stderr) {
        return true;
    }
    // Rust prints only the message of an assertion that has one.
    crash_site(stderr.as_bytes(), source).is_some_and(|site| {
        let is_rust_check = ["assert!", "assert_eq!", "assert_ne!", "panic!"]
            .iter()
            .any(|name| site.text.starts_with(name));
        is_rust_check || names_its_exception(&site.text, &site.what)
    })
}

/// Whether a `line` such as `raise ValueError("n")` throws the very exception that was `reported`.
fn names_its_exception(line: &str, reported: &str) -> bool {
    let thrown = line.split_once("raise ").or_else(|| line.split_once("throw new "));
    let name = thrown.and_then(|(_, rest)| rest.split(|c: char| !c.is_alphanumeric()).next());
    name.is_some_and(|name| !name.is_empty() && reported.contains(name))
}

pub(super) fn mentions_assertion(stderr: &str) -> bool {
    ASSERTION_SIGNS.iter().any(|sign| stderr.contains(sign))
}

/// Counts what a validator makes of the inputs that are drawn from a spec.
#[derive(Default)]
pub struct Draws {
    valid: u64,
    invalid: u64,
    pub are_mostly_invalid: bool,
}

impl Draws {
    /// It takes this many rejections, and this many for each valid input, to speak of most.
    const ENOUGH: u64 = 100;
    const FOR_EACH_VALID: u64 = 3;

    /// Counts an input, with the reason if it was rejected. Once most have been, gives the end of a warning
    /// that starts with "most inputs".
    pub fn note(&mut self, rejection: Option<&str>) -> Option<String> {
        let Some(why) = rejection else {
            self.valid += 1;
            return None;
        };
        self.invalid += 1;
        if self.are_mostly_invalid
            || self.invalid < Self::ENOUGH.max(self.valid * Self::FOR_EACH_VALID)
        {
            return None;
        }
        self.are_mostly_invalid = true;
        let (invalid, all) = (self.invalid, self.valid + self.invalid);
        Some(format!(
            "from the spec are invalid, {invalid} of the first {all}; on the latest, {}",
            why.trim_end()
        ))
    }
}
