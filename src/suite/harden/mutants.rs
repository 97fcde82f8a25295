//! Makes a goal of each mutant of the reference, and searches for those that the tests let through.

use std::time::Duration;

use anyhow::Result;

use super::choose::Goal;
use super::{Hardening, Target};
use crate::mutate::Mutants;
use crate::suite::killer_search::SearchResult;
use crate::suite::mutants::search_survivors;
use crate::suite::{MutantReport, OnProgress};

impl Hardening<'_> {
    /// Runs each group's tests on the mutants, and searches for those that pass. Reports on the
    /// mutants that passed in every group.
    pub(super) fn add_mutants(
        &mut self,
        mutants: &Mutants,
        time: Duration,
        on_progress: OnProgress,
    ) -> Result<MutantReport> {
        let built = self.builder.build_mutants(mutants, time, on_progress)?;
        self.search.programs.options = mutants.options().clone();
        let time = time / self.scopes.len() as u32;
        let mut reports = Vec::new();
        for (scope, group) in self.scopes.clone().into_iter().enumerate() {
            let mut report = self.builder.run_mutants(
                &built,
                &self.judge,
                self.members(group),
                time,
                on_progress,
            )?;
            for &(mutant, test) in &report.kills {
                self.offers[test].goals.push((scope, Goal::Mutant(mutant)));
            }
            // An input as it was found kills more besides its mutant than a minimised one.
            search_survivors(&mut report, &self.search, group, time, None, on_progress)?;
            self.targets.extend(report.survivors.iter().map(|mutant| Target {
                name: format!(
                    "the mutant with {} on line {}: {}",
                    mutant.kind,
                    mutant.line,
                    mutant.after.lines().next().unwrap_or_default().trim()
                ),
                stem: format!("line-{}", mutant.line),
                program: mutant.program.clone(),
                goal: Goal::Mutant(mutant.number),
                group: group.map(|group| group.name.clone()),
                verdict: None,
                search: SearchResult {
                    runs: mutant.runs,
                    killer: mutant.input.clone().map(String::into_bytes),
                },
            }));

            reports.push(report);
        }
        Ok(MutantReport::of_groups(reports))
    }
}
