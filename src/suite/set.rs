//! Gathers single tests into a set, and warns of what is doubtful about it.

use std::collections::{HashMap, HashSet};
use std::fs;

use anyhow::{Result, bail};

use super::answer_kinds;
use super::check_answers::listed;
use super::jobs::{Job, Need};
use super::rules::{Rejection, shape_basis};
use super::test_builder::BuiltTest;
use crate::problem::{Group, HARDENED, PlannedTest, Recipe, SpecFile, Test};

#[derive(Default)]
pub struct TestSet {
    pub tests: Vec<Test>,
    /// The recipe of each test. This is empty if the tests are simply the problem's own files.
    pub(super) recipes: Vec<Recipe>,
    pub warnings: Vec<String>,
    /// How many tests had to be made, rather than found in the cache.
    pub made: usize,
    /// The names of the tests that come from the default plan.
    pub(super) defaults: HashSet<String>,
}

impl TestSet {
    /// `results` has one item for each job. Only a job that is not required can have been rejected.
    pub(super) fn gather(
        jobs: Vec<Job>,
        results: Vec<Result<BuiltTest, Rejection>>,
        groups: &[Group],
        is_hardening: bool,
    ) -> Result<Self> {
        check_rules_are_met(groups, &jobs, &results)?;
        let mut set = Self::default();
        set.check_defaults_and_brute(&jobs, &results, is_hardening)?;
        let mut seen: HashMap<_, String> = HashMap::new();
        let made =
            jobs.into_iter().zip(results).filter_map(|(job, result)| Some((job, result.ok()?)));
        for (job, BuiltTest { input, answer, hash, recipe }) in
            answer_kinds::keep_rarest(made.collect())?
        {
            let PlannedTest { name, groups, points, .. } = job.entry;
            match seen.get(&(hash, groups.clone())) {
                Some(_) if job.need != Need::Required => continue,
                Some(twin) => set.warnings.push(format!("test {name} is a duplicate of {twin}")),
                None => drop(seen.insert((hash, groups.clone()), name.clone())),
            }
            if input.is_doubtful
                && let Recipe::Program { source, .. } = &recipe
            {
                set.warnings.push(format!(
                    "test {name}: {source} does not repeat its output; seed it from its arguments"
                ));
            }
            set.made += usize::from(input.is_new || answer.is_new);
            if job.need != Need::Required {
                set.defaults.insert(name.clone());
            }
            let mut test = Test::new(name, input.path, Some(answer.path));
            (test.groups, test.points) = (groups, points);
            set.tests.push(test);
            set.recipes.push(recipe);
        }
        Ok(set)
    }

    /// `is_dropped` has an item for each test.
    pub(super) fn leave_out(&mut self, is_dropped: &[bool]) {
        let all = self.tests.drain(..).zip(self.recipes.drain(..)).zip(is_dropped);
        (self.tests, self.recipes) =
            all.filter_map(|(test, is_dropped)| (!is_dropped).then_some(test)).unzip();
        self.made = self.made.min(self.tests.len());
    }

    /// Warns of tests that were not drawn in their group's shape, where that cannot be checked.
    pub(super) fn note_unchecked_shapes(
        &mut self,
        whole: &SpecFile,
        groups: &[Group],
    ) -> Result<()> {
        for group @ Group { name, with, .. } in groups {
            // This reports a bad rule as its group's.
            group.spec(whole)?;
            let Some(shape) = shape_basis(whole, group)?.unchecked_shape(with) else { continue };
            let is_drawn = |at: usize| matches!(self.recipes.get(at), Some(Recipe::Spec { .. }));
            let tests = self.tests.iter().enumerate();
            let others = tests.filter(|(at, test)| test.groups.contains(name) && !is_drawn(*at));
            let others = Vec::from_iter(others.map(|(_, test)| test));
            if !others.is_empty() {
                self.warnings.push(format!(
                    "`{shape}` in the group `{name}` cannot be checked; see for yourself that it holds in {}",
                    listed(&others)
                ));
            }
        }
        Ok(())
    }

    /// Warns of each group with a rule whose tests are all far smaller than its limits allow. Under
    /// a rule that holds only by luck, just the small draws succeed.
    pub(super) fn note_small_groups(&mut self, whole: &SpecFile, groups: &[Group]) -> Result<()> {
        for group in groups.iter().filter(|group| !group.require.is_empty()) {
            let own = self.tests.iter().filter(|test| test.groups.contains(&group.name));
            let sizes = own.filter_map(|test| fs::metadata(&test.input).ok());
            let Some(bytes) = sizes.map(|file| file.len()).max() else { continue };
            // Each token or letter takes at least a byte.
            let full = group.spec(whole)?.spec.full_volume();
            if bytes < full / 4 {
                self.warnings.push(format!(
                    "the largest test of the group `{}` has {bytes} bytes, far fewer than its limits ({}) \
                     may allow; give it a shape in `with` that meets its rule, or tests from a generator",
                    group.name,
                    group.limits()
                ));
            }
        }
        Ok(())
    }

    /// Fails if the default plan gave no test. Warns if some of its tests were invalid, or if the
    /// brute force checked no answer.
    fn check_defaults_and_brute(
        &mut self,
        jobs: &[Job],
        results: &[Result<BuiltTest, Rejection>],
        is_hardening: bool,
    ) -> Result<()> {
        let all = jobs.iter().filter(|job| job.need != Need::Required).count();
        let named = jobs.iter().map(|job| &job.entry.name).zip(results);
        let mut rejected =
            Vec::from_iter(named.filter_map(|(name, result)| Some((name, result.as_ref().err()?))));
        // Hardening grows valid tests from the samples.
        let can_be_grown = is_hardening && jobs.len() > all
            || jobs.iter().any(|job| job.entry.name.starts_with(HARDENED));
        if rejected.len() == all
            && !can_be_grown
            && let Some((name, why)) = rejected.first()
        {
            bail!("the default plan gives no valid test; for {name}: {why:#}");
        }
        rejected.retain(|(_, why)| matches!(why, Rejection::Invalid(_)));
        if let Some((name, why)) = rejected.first() {
            let count = rejected.len();
            self.warnings.push(format!(
                "{count} of the default plan's {all} tests are left out as invalid; {name}: {why}"
            ));
        }
        if results.iter().flatten().all(|made| made.answer.is_doubtful) {
            let warning = "the brute force finished no test, so no answer is cross-checked; \
                           add a small test, or see whether it crashes";
            self.warnings.push(warning.into());
        }
        Ok(())
    }
}

/// Fails if a group with a rule has no test, because none could be drawn.
fn check_rules_are_met(
    groups: &[Group],
    jobs: &[Job],
    results: &[Result<BuiltTest, Rejection>],
) -> Result<()> {
    for group in groups.iter().filter(|group| !group.require.is_empty()) {
        let own =
            jobs.iter().zip(results).filter(|(job, _)| job.entry.groups.contains(&group.name));
        let mut own = own.map(|(_, result)| result);
        // An input that only the validator rejects shows that the rule can be met.
        let is_met = own.clone().any(|result| matches!(result, Ok(_) | Err(Rejection::Invalid(_))));
        if !is_met && let Some(Err(why)) = own.next() {
            bail!(
                "the group `{}` has no tests, as no input was found that obeys {}: {why:#}\n\
                 Loosen its `require`, or give it tests from a file or a generator",
                group.name,
                group.limits()
            );
        }
    }
    Ok(())
}
