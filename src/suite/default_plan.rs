//! The tests that a problem gets without planning them. Each group gets its own.

use anyhow::Result;
use refute_generators::plan;

use super::jobs::{Job, Need};
use crate::problem::{Group, PlannedTest, Planning, Recipe, SpecFile, groups_of, seed_of};

pub fn jobs(whole: &SpecFile, groups: &[Group], planning: Planning) -> Result<Vec<Job>> {
    let own = Vec::from_iter(groups.iter().filter(|group| group.is_planned()).map(Some));
    let mut jobs = Vec::new();
    for group in if own.is_empty() { vec![None] } else { own } {
        let narrowed = group.map(|group| group.spec(whole)).transpose()?;
        let spec = &narrowed.as_ref().unwrap_or(whole).spec;
        let folder = group.map(|group| format!("{}/", group.name)).unwrap_or_default();
        // The name of a planned test has no slash in it, so none can clash with these.
        let (prefix, tests) = match planning {
            Planning::Version1 => ("", plan::version_1(spec)),
            Planning::Version2 { .. } => ("auto/", plan::version_2(spec)),
        };
        for test in tests {
            let name = format!("{folder}{prefix}{}", test.name);
            let recipe = Recipe::Spec { with: test.with, rules: Vec::new(), seed: seed_of(&name) };
            let entry =
                PlannedTest { groups: groups_of(groups, &name)?, name, points: None, recipe };
            let need = if test.needs_rare_answer { Need::Candidate } else { Need::Optional };
            jobs.push(Job { entry, answer: None, need });
        }
    }
    Ok(jobs)
}
