//! Tries a problem's validators and checker on the tests that it has for them.

use anyhow::{Result, ensure};

use super::rules::{InputRules, Rejection};
use super::{SuiteBuilder, Verification};
use crate::judge::{Grading, JuryFault, ValidatorCrash};
use crate::problem::{Protocol, ValidationKind, ValidationTest};
use crate::run::Start;
use crate::{files, parallel, run, text};

enum Finding {
    AsExpected,
    Fault(String),
    /// With the reason.
    Untried(&'static str),
}

impl SuiteBuilder<'_> {
    pub fn try_validation_tests(&self, grading: &Grading, found: &mut Verification) -> Result<()> {
        let tests = &self.problem.validation_tests;
        let findings = parallel::try_map(tests.len(), self.jobs, || {
            |index: usize| self.try_validation_test(&tests[index], grading)
        })?;
        for (ValidationTest { name, .. }, finding) in tests.iter().zip(findings) {
            match finding {
                Finding::AsExpected => {}
                Finding::Fault(what) => found.errors.push(format!("{name}: {what}")),
                Finding::Untried(why) => {
                    found.warnings.push(format!("{name} is not tried, as {why}"));
                    continue;
                }
            }
            found.validation_tests += 1;
        }
        Ok(())
    }

    fn try_validation_test(&self, test: &ValidationTest, grading: &Grading) -> Result<Finding> {
        let problem = self.problem;
        let sources = test.validators.iter().map(|source| source.clone().with_assertions());
        let validators = sources.map(|source| self.program(&source)).collect::<Result<_>>()?;
        let rules = InputRules::new(problem, validators)?;
        let is_invalid = test.kind == ValidationKind::InvalidInput;
        // A stray space or a CR may be the very thing that makes an input invalid.
        let input = if is_invalid {
            files::read(&test.input)?
        } else {
            rules.tidy(&text::read_test(&test.input)?)
        };
        let objection = match rules.check(&input, &rules.common_group(&[]), &rules.args(&test.name))
        {
            Ok(()) => None,
            Err(error) if error.is::<Rejection>() => Some(error),
            // The package format takes every end but 42 for a rejection.
            Err(error) if error.is::<ValidatorCrash>() => {
                if problem.validator_protocol != Protocol::Kattis {
                    return Ok(Finding::Fault(error.to_string()));
                }
                Some(error)
            }
            Err(error) => return Err(error),
        };
        Ok(match objection {
            Some(_) if is_invalid => Finding::AsExpected,
            Some(why) => Finding::Fault(format!("its input should be valid, but {why}")),
            None if !is_invalid => try_output(test, &input, grading)?,
            None if !problem.unrun_validators.is_empty() => {
                Finding::Untried("only a validator that is left out could reject it")
            }
            None => Finding::Fault("no validator rejects this input".into()),
        })
    }
}

fn try_output(test: &ValidationTest, input: &[u8], grading: &Grading) -> Result<Finding> {
    let (Some(answer), Some(output), true) = (&test.answer, &test.output, grading.kind.is_batch())
    else {
        return Ok(Finding::Untried("no single output can stand for a dialogue or several passes"));
    };
    let mut checker = grading.handle(Start::Cold).checker;
    checker.use_args(grading.args_by_test.get(&test.name))?;
    let judged = checker.check(input, &files::read(output)?, &text::read_test(answer)?);
    ensure!(!run::interrupted(), "interrupted");
    let should_accept = test.kind == ValidationKind::ValidOutput;
    Ok(match judged {
        Ok(judgement) if judgement.is_accepted == should_accept => Finding::AsExpected,
        Ok(judgement) if should_accept => {
            Finding::Fault(format!("the checker rejects this output: {}", judgement.message))
        }
        Ok(_) => Finding::Fault("the checker accepts this output".into()),
        Err(error) => Finding::Fault(error.downcast::<JuryFault>()?.to_string()),
    })
}
