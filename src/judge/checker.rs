//! Decides whether an output is right, with a built-in checker or a program.

use std::borrow::Cow;
use std::io::{BufRead, BufReader};
use std::sync::Arc;

use anyhow::Result;
use refute_checker::Builtin;

use super::jury::{CheckerOrInteractor, JuryHandle};
use super::{FixedPart, Judgement};
use crate::files;
use crate::run::{Input, Start};

const STREAM_BUFFER: usize = 64 << 10;

/// A checker that is ready to run. Threads share it, and each takes its own [`Checker::handle`].
#[derive(Clone)]
pub enum Checker {
    Builtin(Builtin),
    FixedPart(Arc<FixedPart>),
    Program(Box<CheckerOrInteractor>),
}

impl Checker {
    pub fn handle(&self, start: Start) -> CheckerHandle<'_> {
        CheckerHandle(match self {
            Self::Builtin(builtin) => Kind::Builtin { usual: *builtin, now: *builtin },
            Self::FixedPart(part) => Kind::FixedPart(part),
            Self::Program(jury) => Kind::Program(Box::new(JuryHandle::new(jury, start))),
        })
    }

    /// A built-in checker that would accept an output which this one rejected. There is none for
    /// a program, which knows its problem better.
    pub fn suggest(&self, output: &[u8], answer: &[u8]) -> Option<Builtin> {
        matches!(self, Self::Builtin(_)).then(|| refute_checker::suggest(output, answer)).flatten()
    }
}

/// One thread's way to call a [`Checker`]. Its errors include [`super::JuryFault`].
pub struct CheckerHandle<'a>(Kind<'a>);

enum Kind<'a> {
    /// Some tests have flags of their own.
    Builtin {
        usual: Builtin,
        now: Builtin,
    },
    FixedPart(&'a FixedPart),
    Program(Box<JuryHandle<'a>>),
}

impl<'a> CheckerHandle<'a> {
    pub(super) fn program(&mut self) -> Option<&mut JuryHandle<'a>> {
        match &mut self.0 {
            Kind::Builtin { .. } | Kind::FixedPart(_) => None,
            Kind::Program(jury) => Some(jury),
        }
    }

    /// Gives it the arguments of one test, or else its usual ones. Among the built-in checkers,
    /// only Kattis's comes with such tests.
    pub fn use_args(&mut self, args: Option<&Vec<String>>) -> Result<()> {
        match (&mut self.0, args) {
            (Kind::Builtin { now, .. }, Some(args)) => {
                *now = format!("kattis:{}", args.join(" ")).parse()?
            }
            (Kind::Builtin { usual, now }, None) => *now = *usual,
            (Kind::FixedPart(_), _) => {}
            (Kind::Program(jury), _) => jury.use_args(args),
        }
        Ok(())
    }

    /// Checks text in memory. For a built-in checker that costs no system call.
    pub fn check(&mut self, input: &[u8], output: &[u8], answer: &[u8]) -> Result<Judgement> {
        match &mut self.0 {
            Kind::Builtin { now: builtin, .. } => Ok(builtin.compare_bytes(output, answer).into()),
            Kind::FixedPart(part) => Ok(part.compare(input, output, answer).into()),
            Kind::Program(jury) => {
                Ok(jury.check(Input::Bytes(input), output, Input::Bytes(answer))?.judgement)
            }
        }
    }

    /// Checks a stream, in bounded memory unless only a fixed part is compared.
    pub fn check_stream(
        &mut self,
        input: Input,
        mut output: impl BufRead,
        answer: Input,
    ) -> Result<Judgement> {
        match (&mut self.0, answer) {
            (Kind::Builtin { now: builtin, .. }, Input::Bytes(answer)) => {
                Ok(builtin.compare(output, answer)?.into())
            }
            (Kind::Builtin { now: builtin, .. }, Input::File(answer)) => {
                let answer = BufReader::with_capacity(STREAM_BUFFER, files::open(answer)?);
                Ok(builtin.compare(output, answer)?.into())
            }
            (Kind::FixedPart(part), _) => {
                let mut text = Vec::new();
                output.read_to_end(&mut text)?;
                Ok(part.compare(&whole(input)?, &text, &whole(answer)?).into())
            }
            (Kind::Program(jury), _) => Ok(jury.check(input, output, answer)?.judgement),
        }
    }
}

pub(super) fn whole(text: Input<'_>) -> Result<Cow<'_, [u8]>> {
    Ok(match text {
        Input::Bytes(bytes) => bytes.into(),
        Input::File(path) => files::read(path)?.into(),
    })
}
