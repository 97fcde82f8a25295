//! Lists the tests that a problem has: its files, its plan, and the default plan.

use std::path::PathBuf;

use anyhow::Result;

use super::default_plan;
use crate::problem::{PlannedTest, Planning, Problem, Recipe, Test, is_extra};

/// One test to make.
pub struct Job {
    pub entry: PlannedTest,
    /// The answer's file, if the test is one of the problem's own files and has one.
    pub answer: Option<PathBuf>,
    pub need: Need,
}

/// Says whether the set can do without a test.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    Required,
    /// The default plan proposes the test, which is dropped if no valid input fits its recipe.
    Optional,
    /// The test is optional, and is kept only if its kind of answer is among the rarest.
    Candidate,
}

/// First a job for each of the problem's files, then the rest.
pub fn of(problem: &Problem) -> Result<Vec<Job>> {
    let file = |test: &Test| {
        let Test { name, groups, points, .. } = test.clone();
        let entry = PlannedTest { name, groups, points, recipe: Recipe::File(test.input.clone()) };
        Job { entry, answer: test.answer.clone(), need: Need::Required }
    };
    let planned = |entry| Job { entry, answer: None, need: Need::Required };
    let mut jobs: Vec<Job> = problem.tests.iter().map(file).collect();
    jobs.extend(problem.plan.iter().cloned().map(planned));
    let has_default_plan = match problem.planning {
        Planning::Version1 => jobs.iter().all(|job| is_extra(&job.entry.name)),
        Planning::Version2 { has_default_plan } => has_default_plan,
    };
    if has_default_plan
        && problem.any_reference().is_some()
        && let Some(file) = problem.load_spec()?
    {
        let mut defaults = default_plan::jobs(&file, &problem.groups, problem.planning)?;
        defaults.retain(|default| jobs.iter().all(|job| job.entry.name != default.entry.name));
        jobs.extend(defaults);
    }
    Ok(jobs)
}
