//! Checks a problem's inputs: that they are valid, which bounds they reach, and that they vary.

use anyhow::{Context, Result, ensure};
use refute_generators::{Coverage, Narrowing, Spec, Strictness};

use super::rules::{InputRules, Rejection};
use super::{SuiteBuilder, TestSet, Verification, answer_kinds};
use crate::problem::{Recipe, SpecFile, Test};
use crate::{parallel, run, text};

impl SuiteBuilder<'_> {
    /// Every test, with what is wrong with their inputs.
    pub fn verify_data(&self) -> Result<(Vec<Test>, Verification)> {
        let problem = self.problem;
        let mut set = self.own_or_made(problem.any_reference().is_some())?;
        self.add_warnings(&mut set)?;
        let TestSet { tests, recipes, warnings, .. } = set;
        let mut found = Verification {
            tests: tests.len(),
            warnings,
            errors: problem.faults.clone(),
            ..Verification::default()
        };
        let validators = problem
            .validators()
            .map(|source| self.program(&source.clone().with_assertions()))
            .collect::<Result<_>>()?;
        let rules = InputRules::new(problem, validators)?;
        // Whatever went through the cache was validated on its way in.
        let unchecked = &tests[recipes.len()..];
        let faults = parallel::try_map(unchecked.len(), self.jobs, || {
            |at: usize| fault(&rules, &unchecked[at])
        })?;
        found.errors.extend(faults.into_iter().flatten());

        if let Some(file) = &rules.spec {
            let whole = coverage(&file.spec, &tests)?;
            found.unreached = whole.gaps();
            found.warnings.extend(whole.barely_used(|_| true));
            for (test, recipe) in tests.iter().zip(&recipes) {
                let Recipe::Spec { with, rules, .. } = recipe else { continue };
                if problem.plan.iter().any(|planned| planned.name == test.name) {
                    found.warnings.extend(barely_used_ranges(file, rules, with, test)?);
                }
            }
        }
        found.warnings.extend(answer_kinds::warning_of_like_answers(&tests)?);
        for group in &problem.groups {
            let name = &group.name;
            let own: Vec<_> = tests.iter().filter(|test| test.groups.contains(name)).collect();
            if own.is_empty() && group.points > 0.0 {
                found.errors.push(format!(
                    "the group {name} has no tests to earn its points; add some, or remove it"
                ));
            } else if own.is_empty() {
                found.warnings.push(format!("the group {name} has no tests"));
            } else if group.has_limits()
                && let Some(file) = &rules.spec
            {
                let gaps = coverage(&group.spec(file)?.spec, own)?.narrowed_gaps(&file.spec);
                found
                    .unreached
                    .extend(gaps.iter().map(|gap| format!("in the group {name}, {gap}")));
            }
        }
        Ok((tests, found))
    }
}

/// Warns of each range in a planned test's `with` of which the test uses only a small part.
fn barely_used_ranges(
    file: &SpecFile,
    rules: &[String],
    with: &[Narrowing],
    test: &Test,
) -> Result<Vec<String>> {
    let fields =
        Vec::from_iter(with.iter().filter(|narrowing| narrowing.is_range()).map(Narrowing::field));
    if fields.is_empty() {
        return Ok(Vec::new());
    }
    let warnings = coverage(&file.restricted(rules, with)?.spec, [test])?
        .barely_used(|name| fields.contains(&name));
    Ok(warnings.iter().map(|warning| format!("in test {}, {warning}", test.name)).collect())
}

/// Says why a test's input is not valid, if it is not.
fn fault(rules: &InputRules, test: &Test) -> Result<Option<String>> {
    let text = rules.tidy(&text::read_test(&test.input)?);
    let checked = rules.check(&text, &rules.common_group(&test.groups), &rules.args(&test.name));
    let Err(error) = checked else { return Ok(None) };
    let why = error.downcast::<Rejection>().with_context(|| format!("test {}", test.name))?;
    Ok(Some(format!("test {}: {why}", test.name)))
}

fn coverage<'s, 't>(
    spec: &'s Spec,
    tests: impl IntoIterator<Item = &'t Test>,
) -> Result<Coverage<'s>> {
    let mut coverage = Coverage::new(spec);
    for test in tests {
        ensure!(!run::interrupted(), "interrupted");
        // An invalid test is reported already, and reaches nothing.
        _ = coverage.add(&text::read_test(&test.input)?, Strictness::Lenient);
    }
    Ok(coverage)
}
