//! Chooses among all that was offered, writes the new tests, and says what each is for.

use std::collections::HashSet;

use anyhow::{Result, ensure};

use super::choose::{Choice, Goal};
use super::traits::{Measure, Size, Trait};
use super::{HardenReport, Hardening, SurvivingSolution, store};
use crate::suite::killer_search::save_aside;

impl Hardening<'_> {
    /// Fails if the tests that no cap may leave out are too many already.
    pub(super) fn check_cap(&self, defaults: &HashSet<String>) -> Result<()> {
        let own = self.tests.iter().filter(|test| !defaults.contains(&test.name)).count();
        ensure!(
            self.most_tests.is_none_or(|most| own + self.scopes.len() <= most),
            "the samples, files and [[tests]] are {own} already, and --max-tests leaves out only tests of \
             the default plan; give at least {}, or remove some",
            own + self.scopes.len()
        );
        Ok(())
    }

    /// `defaults` names the tests of the default plan.
    pub(super) fn conclude(mut self, defaults: &HashSet<String>) -> Result<HardenReport> {
        let is_default = |&at: &usize| defaults.contains(&self.tests[at].name);
        let (planned, own): (Vec<_>, Vec<_>) = (0..self.tests.len()).partition(is_default);
        planned.iter().for_each(|&at| self.offers[at].goals.push((0, Goal::Planned(at))));
        let mut choice = Choice::new(&self.offers, 0..self.tests.len());
        choice.cover(usize::MAX);
        let mut report = HardenReport::default();
        if let Some(most) = self.most_tests {
            if choice.tests() > most {
                choice = Choice::new(&self.offers, own);
                choice.fill(most);
            }
            let kept =
                planned.iter().filter(|at| choice.taken.iter().any(|(taken, _)| taken == *at));
            let kept = Vec::from_iter(kept.map(|&at| &*self.tests[at].name));
            report.left_out = planned.len() - kept.len();
            store::save_kept(self.builder.problem, &kept)?;
        }

        if let Some(input) = &self.reference_failure {
            let solution = self.builder.reference_source()?.to_string();
            report.disagreements.push(SurvivingSolution {
                solution,
                runs: 0,
                test: Some(save_aside(input)?),
            });
        }

        let mut killers = Vec::new();
        for (at, goals) in &choice.taken {
            let Some(found) = at.checked_sub(self.tests.len()).map(|at| &self.found[at]) else {
                continue;
            };
            let (stem, purposes) = self.describe(goals);
            let stem = if found.stem.is_empty() { stem } else { &found.stem };
            let mut homes = Vec::from_iter(found.homes.iter().map(|&scope| self.scopes[scope]));
            homes.resize(homes.len().max(1), None);
            for group in homes {
                let group = group.map(|group| &*group.name);
                let path =
                    store::save_test(self.builder.problem, group, stem, &found.input, &purposes)?;
                killers.extend(goals.iter().map(|goal| (*goal, path.clone())));
                report.tests.push((path, purposes.clone()));
            }
        }
        for target in &self.targets {
            let test = killers
                .iter()
                .find(|(goal, _)| **goal == target.goal)
                .map(|(_, path)| path.clone());
            let solution =
                SurvivingSolution { solution: target.name.clone(), runs: target.search.runs, test };
            match target.goal {
                Goal::Solution(_) => report.survivors.push(solution),
                Goal::Accepted(_) => report.disagreements.push(solution),
                _ => {}
            }
        }
        Ok(report)
    }

    /// A file name for a test that is the first to meet these goals, and each kind of them in words.
    fn describe(&self, goals: &[&Goal]) -> (&str, Vec<String>) {
        let killed = self.targets.iter().filter(|target| goals.contains(&&target.goal));
        let mut purposes =
            Vec::from_iter(killed.map(|target| (&*target.stem, format!("kills {}", target.name))));
        for goal in goals {
            let Goal::Show(shown) = goal else { continue };
            purposes.push(match shown {
                Trait::Answer(Size::Full, kind) => {
                    ("answer", format!("has {kind} in its answer, at full size"))
                }
                Trait::Answer(_, kind) => ("answer", format!("has {kind} in its answer")),
                Trait::Record(Measure::SizeWith(kind)) => {
                    ("answer", format!("is the largest input with {kind} in its answer"))
                }
                Trait::Record(Measure::Work(_)) => {
                    ("slow", "gives an accepted solution the most work".into())
                }
                Trait::Record(Measure::GreatestNumber) => {
                    ("extreme", "has the greatest answer".into())
                }
                Trait::Record(Measure::FinestNumber) => {
                    ("extreme", "has the answer nearest to 0".into())
                }
                Trait::Record(Measure::OutputLength) => {
                    ("extreme", "has the longest answer".into())
                }
                Trait::BranchAtFullSize(..) => {
                    ("branch", "takes a branch that no other test takes at full size".into())
                }
                _ => ("branch", "takes a branch that no other test takes".into()),
            });
        }
        let mut seen = HashSet::new();
        purposes.retain(|(_, words)| seen.insert(words.clone()));
        if purposes.is_empty() {
            purposes.push(("case", "repeats what few other tests do".into()));
        }
        (purposes[0].0, purposes.into_iter().map(|(_, words)| words).collect())
    }
}
