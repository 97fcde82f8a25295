//! Asks a validator program whether an input is valid.

use anyhow::{Result, bail};

use crate::program::Program;
use crate::run::{self, End, Request, Runner, Start};

/// How a Kattis validator says that an input is valid.
const KATTIS_VALID: i32 = 42;
const KATTIS_FOLDERS: [&str; 2] = ["input_validators/", "input_format_validators/"];

/// One thread's way to run a validator.
pub struct Validator<'a> {
    program: &'a Program,
    runner: Runner,
}

pub enum Validity {
    Valid,
    /// With the validator's account of it.
    Invalid(String),
    Cancelled,
}

impl<'a> Validator<'a> {
    pub fn new(program: &'a Program, start: Start) -> Self {
        Self { program, runner: Runner::new(&program.executable, start) }
    }

    /// A validator that crashes or hangs is an error, as that says nothing of the input.
    pub fn check(&mut self, request: &Request) -> Result<Validity> {
        let outcome = self.runner.run(request)?;
        let said = String::from_utf8_lossy(outcome.stderr.trim_ascii());
        let account = || format!("the validator {} {}\n{said}", self.program.source, outcome.end);
        // A Kattis package's validator must say 42, since one that does nothing exits with 0.
        let name = self.program.source.to_string();
        let is_kattis = KATTIS_FOLDERS.iter().any(|folder| name.starts_with(folder));
        Ok(match outcome.end {
            End::Exited(0) if is_kattis => {
                Validity::Invalid(format!("{}, and only 42 means valid", account().trim_end()))
            }
            End::Exited(0 | KATTIS_VALID) => Validity::Valid,
            _ if outcome.end == End::Cancelled || run::interrupted() => Validity::Cancelled,
            // Many a validator is a list of assertions.
            End::Exited(_) | End::Signalled(run::os::ABORT) => Validity::Invalid(account()),
            _ => bail!(account()),
        })
    }
}
