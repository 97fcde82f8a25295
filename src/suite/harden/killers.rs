//! Offers the inputs that were found for the targets, and works out what else each new input kills.

use std::time::Duration;

use anyhow::Result;

use super::choose::Offer;
use super::{Found, Hardening, Target};
use crate::cancel::Cancel;
use crate::problem::{Group, Test};
use crate::{files, parallel};

impl Hardening<'_> {
    /// Where a target's killer goes: to the target's own group, and for a listed solution without a
    /// cap, also to every other that it fits.
    fn homes_of(&self, target: &Target, input: &[u8]) -> Vec<Option<String>> {
        let has_chosen_place = self.builder.problem.groups.iter().any(Group::names_hardened_tests);
        let fitting = self
            .scopes
            .iter()
            .filter(|scope| scope.is_none_or(|group| self.search.fits(input, group)));
        let mut homes =
            Vec::from_iter(target.group.clone().filter(|_| !has_chosen_place).map(Some));
        for home in fitting.map(|scope| scope.map(|group| group.name.clone())) {
            if !homes.contains(&home) && (home.is_some() || homes.is_empty()) {
                homes.push(home);
            }
        }
        if homes.is_empty() {
            homes.push(None);
        }
        homes.retain(|home| self.may_live_in(home.as_deref(), input));
        if target.is_mutant() || self.most_tests.is_some() {
            homes.truncate(1);
        }
        homes
    }

    /// Offers each input that was found for a target. Then, for up to `time`, works out which
    /// other targets each new input kills.
    pub(super) fn offer_killers(&mut self, time: Duration) -> Result<()> {
        let mut found_for = vec![None; self.targets.len()];
        for (number, target) in self.targets.iter().enumerate() {
            let Some(input) = &target.search.killer else { continue };
            let homes = self.homes_of(target, input);
            if homes.is_empty() {
                continue;
            }
            // Several targets often fall to one input, which a survey may have found too.
            let known =
                self.found.iter().position(|found| found.input == *input && found.homes == homes);
            found_for[number] = Some(known.unwrap_or(self.found.len()));
            if let Some(found) = known.map(|at| &mut self.found[at]) {
                if found.stem.is_empty() {
                    found.stem.clone_from(&target.stem);
                }
                continue;
            }
            self.offers.push(Offer {
                goals: Vec::new(),
                copies: homes.len(),
                bytes: input.len() as u64,
            });
            self.found.push(Found {
                stem: target.stem.clone(),
                homes,
                ..Found::new(input.clone(), None)
            });
        }
        if self.targets.is_empty() || self.found.is_empty() {
            return Ok(());
        }
        let folder = files::temporary_folder("harden")?;
        let write = |(at, found): (usize, &Found)| {
            let write = |ending, text: &[u8]| {
                let path = folder.path().join(format!("{at}.{ending}"));
                files::write_whole(&path, text).map(|()| path)
            };
            let answer = found.answer.as_deref().map(|answer| write("ans", answer)).transpose()?;
            Ok(Test::new(found.stem.clone(), write("in", &found.input)?, answer))
        };
        let tests = self.found.iter().enumerate().map(write).collect::<Result<Vec<_>>>()?;
        let judge = self.search.judge(&tests)?;

        let reference = self.builder.program(&self.builder.reference_source()?)?;
        let is_sound = |at: usize| {
            Ok(self.found[at].answer.is_some() || judge.first_failure(&reference, [at])?.is_none())
        };
        let are_sound = parallel::try_map(tests.len(), self.builder.jobs, || is_sound)?;

        let mut pairs = Vec::from_iter(
            (0..self.found.len())
                .flat_map(|at| (0..self.targets.len()).map(move |number| (at, number))),
        );
        pairs.retain(|&(at, _)| are_sound[at]);
        pairs.sort_by_key(|&(at, _)| self.found[at].input.len());
        let in_time = Cancel::ON_INTERRUPT.within(time);
        let kills = |pair: usize| {
            let (at, number) = pairs[pair];
            let target = &self.targets[number];
            let is_home = |home: &Option<String>| {
                self.groups_at(home.as_deref())
                    .iter()
                    .any(|group| Some(group) == target.group.as_ref())
            };
            if found_for[number] == Some(at) {
                return Ok(true);
            }
            // A listed solution keeps its own minimised input if it has one, which tells the setter more.
            if !target.is_mutant()
                && found_for[number].is_some()
                && !found_for
                    .iter()
                    .zip(&self.targets)
                    .any(|(found, other)| *found == Some(at) && !other.is_mutant())
            {
                return Ok(false);
            }
            if in_time.is_set()
                || target.group.is_some() && !self.found[at].homes.iter().any(is_home)
            {
                return Ok(false);
            }
            let failure = judge.first_failure(&target.program, [at])?;
            Ok(failure
                .is_some_and(|(_, verdict)| target.verdict.is_none_or(|wanted| wanted == verdict)))
        };
        let killed = parallel::try_map(pairs.len(), self.builder.jobs, || kills)?;
        for (&(at, number), _) in pairs.iter().zip(killed).filter(|(_, is_killed)| *is_killed) {
            let Target { goal, group, .. } = &self.targets[number];
            let scope =
                self.scopes.iter().position(|scope| scope.map(|own| &own.name) == group.as_ref());
            self.offers[self.tests.len() + at].goals.push((scope.unwrap_or(0), goal.clone()));
        }
        Ok(())
    }
}
