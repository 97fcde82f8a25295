//! What a test's input must obey: the spec, the limits of its groups, and the validators.

use anyhow::{Context, Result, bail};
use refute_generators::{Narrowing, Spec, Strictness};

use super::cache::CacheKey;
use crate::judge::{Role, Validator, Validity};
use crate::problem::{Group, Problem, SpecFile};
use crate::program::Program;
use crate::run::{Input, Limits, Request, Start};

/// Why an input is no test. Every other error is the fault of a program or of the problem.
#[derive(Debug, thiserror::Error)]
pub enum Rejection {
    /// The spec gave no input under the narrowing.
    #[error(transparent)]
    Impossible(anyhow::Error),
    #[error("{0}")]
    Invalid(String),
    /// The input lacks the shape, or the `min` or `max`, that this narrowing of its group asks for.
    #[error("it breaks its group's `{0}`; mend it, or move it to another group")]
    WrongShape(Narrowing),
}

pub struct InputRules<'a> {
    pub spec: Option<SpecFile>,

    validators: Vec<Program>,
    limits: Limits,
    pub problem: &'a Problem,
}

impl<'a> InputRules<'a> {
    /// Fails if a group's limits make no sense, even if that group has no test yet.
    pub fn new(problem: &'a Problem, validators: Vec<Program>) -> Result<Self> {
        let spec = problem.load_spec()?;
        for group in problem.groups.iter().filter(|group| group.has_limits()) {
            group.spec(spec.as_ref().with_context(|| {
                format!(
                    "in the group `{}`: `with` or `require` narrows a spec; set `spec`",
                    group.name
                )
            })?)?;
        }
        let limits = Role::Validator.limits(problem.limits);
        Ok(Self { spec, validators, limits, problem })
    }

    pub fn key(&self) -> Result<CacheKey> {
        let key = CacheKey::new().value(self.spec.as_ref().map(|file| file.spec.source()));
        let key = key.value(self.problem.validator_protocol);
        self.validators.iter().try_fold(key, |key, validator| key.program(Some(validator)))
    }

    /// The arguments of each validator for one test.
    pub fn args(&self, test: &str) -> Vec<Vec<String>> {
        let args_of = |program: &Program| {
            let key = (test.to_owned(), program.source.to_string());
            self.problem.validator_args.get(&key).cloned().unwrap_or_default()
        };
        self.validators.iter().map(args_of).collect()
    }

    /// The limits of a test in these groups.
    pub fn common_group(&self, groups: &[String]) -> Group {
        Group::common(&self.problem.groups, groups)
    }

    /// A hand-written test's text, without the stray spaces that the spec does not allow.
    pub fn tidy(&self, text: &[u8]) -> Vec<u8> {
        self.spec.as_ref().map_or_else(|| text.to_vec(), |file| file.spec.tidy(text))
    }

    /// Fails with [`Rejection`] unless `text` is strictly valid, and each validator, given `args`, agrees.
    pub fn check(&self, text: &[u8], group: &Group, args: &[Vec<String>]) -> Result<()> {
        if let Some(file) = &self.spec {
            obeys(&file.spec, text, &file.path.display().to_string())?;
            if group.has_limits() {
                let own = group.spec(file).map_err(Rejection::Impossible)?;
                obeys(&own.spec, text, &format!("its group's limits ({})", group.limits()))?;
                if let Some(shape) = shape_basis(file, group)?.broken_shape(&group.with, text) {
                    bail!(Rejection::WrongShape(shape.clone()));
                }
            }
        }
        for (program, args) in self.validators.iter().zip(args) {
            let request = Request { args, ..Request::new(Input::Bytes(text), self.limits) };
            match Validator::new(program, self.problem.validator_protocol, Start::Cold)
                .check(&request)?
            {
                Validity::Valid => {}
                Validity::Invalid(account) => bail!(Rejection::Invalid(account.trim_end().into())),
                Validity::Cancelled => bail!("interrupted"),
            }
        }
        Ok(())
    }
}

/// The spec within which a group's `with` asks for a shape or an end: under `n <= 9`, `n=max` is 9.
pub fn shape_basis(whole: &SpecFile, group: &Group) -> Result<Spec> {
    Ok(whole.restricted(&group.require, &[])?.spec)
}

fn obeys(spec: &Spec, text: &[u8], name: &str) -> Result<(), Rejection> {
    let Err(strict) = spec.validate(text, Strictness::Strict) else { return Ok(()) };
    // A wrong value matters more than a stray space before it.
    let error = spec.validate(text, Strictness::Lenient).err().unwrap_or(strict);
    Err(Rejection::Invalid(format!("it breaks {name} at {error}")))
}
