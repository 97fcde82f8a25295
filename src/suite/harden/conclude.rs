//! Chooses among all that was offered, writes the new tests, and says what each is for.

use std::collections::HashSet;

use anyhow::{Result, ensure};

use super::choose::{Choice, Goal};
use super::traits::{Measure, Size, Trait};
use super::{HardenReport, Hardening, SurvivingSolution, store};
use crate::problem::Group;
use crate::suite::TestSet;
use crate::suite::killer_search::save_aside;

/// The spare tests of a set hold at most this many bytes together.
const MOST_SPARE_BYTES: u64 = 128 << 20;

impl Hardening<'_> {
    /// Fails if the tests that no cap may leave out are too many already.
    pub(super) fn check_cap(&self, set: &TestSet) -> Result<()> {
        let own =
            Vec::from_iter(self.tests.iter().filter(|test| !store::may_drop(set, &test.name)));
        let is_empty = |group: &&Group| own.iter().all(|test| !test.groups.contains(&group.name));
        let least =
            (own.len() + self.scopes.iter().flatten().copied().filter(is_empty).count()).max(1);
        ensure!(
            self.most_tests.is_none_or(|most| least <= most),
            "a cap leaves out only spare tests and those of the default plan, and there are {} others; give --max-tests at least {least}, or remove some",
            own.len()
        );
        Ok(())
    }

    /// Gives each offer a goal for each group that it is in.
    fn note_groups(&mut self) {
        let of_tests = self.tests.iter().map(|test| test.groups.clone());
        let of_found = self.found.iter().map(|found| {
            found.homes.iter().flat_map(|home| self.groups_at(home.as_deref())).collect()
        });
        let all = Vec::from_iter(of_tests.chain(of_found));
        for (offer, names) in self.offers.iter_mut().zip(all) {
            let groups = self
                .builder
                .problem
                .groups
                .iter()
                .enumerate()
                .filter(|(_, group)| names.contains(&group.name));
            // A new input with no goal is one whose answer the checker rejects.
            if !offer.goals.is_empty() {
                offer.goals.extend(groups.map(|(number, _)| (0, Goal::InGroup(number))));
            }
        }
    }

    pub(super) fn conclude(mut self, set: &TestSet) -> Result<HardenReport> {
        let may_drop = |&at: &usize| store::may_drop(set, &self.tests[at].name);
        let (optional, own): (Vec<_>, Vec<_>) = (0..self.tests.len()).partition(may_drop);
        (0..self.tests.len()).for_each(|at| self.offers[at].goals.push((0, Goal::Keep(at))));
        self.note_groups();

        let mut choice =
            Choice::new(&self.offers, (0..self.tests.len()).filter(|&at| self.is_kept(at)));
        choice.cover(usize::MAX, |_| true);
        let mut report = HardenReport::default();
        if let Some(most) = self.most_tests {
            let wanted = HashSet::<_>::from_iter(choice.taken.iter().map(|&(at, _)| at));
            // Only a new cap is filled with spare tests, or each run would write others.
            let may_be_spare = |at: usize| {
                self.old_cap.is_none() && self.offers[at].bytes <= MOST_SPARE_BYTES / most as u64
            };
            let is_open = |at| wanted.contains(&at) || may_be_spare(at);
            choice = Choice::new(&self.offers, own);
            choice.cover(most, is_open);
            choice.fill(most, is_open);
            let fate = |&at: &usize| {
                (self.tests[at].name.clone(), choice.taken.iter().any(|&(taken, _)| taken == at))
            };
            let cap = store::Cap { most_tests: most, is_kept: optional.iter().map(fate).collect() };
            report.left_out = cap.is_kept.values().filter(|is_kept| !**is_kept).count();
            store::save_cap(self.builder.problem, &cap)?;
        }

        if let Some(input) = &self.reference_failure {
            let solution = self.builder.reference_source()?.to_string();
            report.disagreements.push(SurvivingSolution {
                solution,
                runs: 0,
                test: Some(save_aside(input)?),
                had_no_room: false,
            });
        }

        let mut killers = Vec::new();
        for (at, goals) in &choice.taken {
            let Some(found) = at.checked_sub(self.tests.len()).map(|at| &self.found[at]) else {
                continue;
            };
            let (stem, purposes) = self.describe(goals);
            let stem = if found.stem.is_empty() { stem } else { &found.stem };
            for group in found.homes.iter().map(Option::as_deref) {
                let path =
                    store::save_test(self.builder.problem, group, stem, &found.input, &purposes)?;
                killers.extend(goals.iter().map(|goal| (*goal, path.clone())));
                report.tests.push((path, purposes.clone()));
            }
        }
        let is_new = |goal: &&Goal| {
            self.offers[..self.tests.len()]
                .iter()
                .all(|offer| offer.goals.iter().all(|(_, met)| met != *goal))
        };
        for goal in killers.iter().map(|(goal, _)| *goal).filter(is_new) {
            if let Goal::Mutant(number) = goal {
                report.newly_killed.insert(*number);
            }
        }
        for target in &self.targets {
            let mut test = killers
                .iter()
                .find(|(goal, _)| **goal == target.goal)
                .map(|(_, path)| path.clone());
            let had_no_room = test.is_none() && target.search.killer.is_some();
            if let (Goal::Accepted(_), None, Some(input)) =
                (&target.goal, &test, &target.search.killer)
            {
                test = Some(save_aside(input)?);
            }
            let solution = SurvivingSolution {
                solution: target.name.clone(),
                runs: target.search.runs,
                test,
                had_no_room,
            };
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
                Trait::BranchAgain(..) => {
                    ("branch", "takes a branch twice that no other test does".into())
                }
                _ => ("branch", "takes a branch that no other test takes".into()),
            });
        }
        let mut seen = HashSet::new();
        purposes.retain(|(_, words)| seen.insert(words.clone()));
        if purposes.is_empty() {
            purposes.push((
                store::SPARE,
                "differs from the other tests in its size, its answer or its branches".into(),
            ));
        }
        (purposes[0].0, purposes.into_iter().map(|(_, words)| words).collect())
    }
}
