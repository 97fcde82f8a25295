//! Searches for inputs that kill the listed wrong solutions which the tests let through.

use std::time::Duration;

use anyhow::Result;

use super::choose::Goal;
use super::{Hardening, Target};
use crate::problem::{Group, Problem, Rule, Solution, Verdict, is_scored};
use crate::program::Program;
use crate::run::Limits;
use crate::suite::killer_search::{SearchRequest, SearchResult};

const MINIMISE_TIME: Duration = Duration::from_secs(20);
/// A slow solution is first searched with this many times the limit, for a test that it fails clearly.
const CLEAR_OVERRUN: u32 = 2;

impl Hardening<'_> {
    /// Searches in each group that `solution` passes but should fail, or else in the whole problem.
    pub(super) fn add_listed(&mut self, solution: &Solution, time: Duration) -> Result<()> {
        let (problem, source) = (self.builder.problem, &solution.source);
        for (group, verdict) in expected_failures(problem, solution) {
            let program = self.builder.program(&problem.graders.attach(source))?;
            let goal = Goal::Solution(self.listed);
            self.listed += 1;
            if group.is_none() && self.most_tests.is_some() {
                // Its score rests on each group that it fails.
                for (number, own) in problem.groups.iter().enumerate() {
                    if let Some((test, _)) =
                        self.judge.first_failure(&program, self.members(Some(own)))?
                    {
                        self.offers[test].goals.push((number, goal.clone()));
                    }
                }
            }
            if let Some(test) = self.killer_of_listed(&program, group, verdict)? {
                self.offers[test].goals.push((usize::MAX, goal));
                continue;
            }
            // A minimised input would break a limit only narrowly.
            let minimise_time =
                (![Verdict::TLE, Verdict::MLE].contains(&verdict)).then_some(MINIMISE_TIME);
            let factors: &[u32] = if verdict == Verdict::TLE { &[CLEAR_OVERRUN, 1] } else { &[1] };
            let limits = problem.limits;
            let mut found = SearchResult { runs: 0, killer: None };
            for &factor in factors {
                self.search.programs.solution_limits =
                    Limits { cpu: limits.cpu * factor, wall: limits.wall * factor, ..limits };
                let time = time * factor / factors.iter().sum::<u32>();
                let last = self.search.run(SearchRequest {
                    solution: &program,
                    group,
                    time,
                    minimise_time,
                })?;
                found = SearchResult { runs: found.runs + last.runs, ..last };
                if found.killer.is_some() {
                    break;
                }
            }
            self.search.programs.solution_limits = limits;
            self.targets.push(Target {
                name: source.to_string(),
                stem: source.stem(),
                program,
                goal,
                group: group.map(|group| group.name.clone()),
                verdict: group.map(|_| verdict),
                search: found,
            });
        }
        match solution.score_limit(&problem.groups) {
            Some(most) if is_scored(&problem.groups) => self.add_lost_points(solution, most, time),
            _ => Ok(()),
        }
    }

    /// Searches the groups that `solution` passes, if those alone earn it more than the `most` points.
    /// It is not known which of them it should fail, so a group with no killer is no fault by itself.
    fn add_lost_points(&mut self, solution: &Solution, most: f64, time: Duration) -> Result<()> {
        let (problem, source) = (self.builder.problem, &solution.source);
        let program = self.builder.program(&problem.graders.attach(source))?;
        let mut passed = Vec::<&Group>::new();
        for group in &problem.groups {
            let is_earned =
                group.depends_on.iter().all(|name| passed.iter().any(|own| own.name == *name));
            if is_earned && self.judge.first_failure(&program, self.members(Some(group)))?.is_none()
            {
                passed.push(group);
            }
        }
        // One that passes everything is a target already.
        if passed.len() == problem.groups.len()
            || passed.iter().map(|group| group.points).sum::<f64>() <= most
        {
            return Ok(());
        }
        for &group in passed.iter().filter(|group| group.is_planned()) {
            let time = time / passed.len() as u32;
            let search = self.search.run(SearchRequest {
                solution: &program,
                group: Some(group),
                time,
                minimise_time: Some(MINIMISE_TIME),
            })?;
            if search.killer.is_some() {
                self.targets.push(Target {
                    name: source.to_string(),
                    stem: source.stem(),
                    program: program.clone(),
                    goal: Goal::Solution(self.listed),
                    group: Some(group.name.clone()),
                    verdict: None,
                    search,
                });
                self.listed += 1;
            }
        }
        Ok(())
    }

    /// A test on which `program` fails, with the expected `verdict` if there is such a test and a
    /// cap has to know.
    fn killer_of_listed(
        &self,
        program: &Program,
        group: Option<&Group>,
        verdict: Verdict,
    ) -> Result<Option<usize>> {
        let mut rest = self.members(group).into_iter();
        let mut first = None;
        while let Some((test, seen)) = self.judge.first_failure(program, rest.by_ref())? {
            if seen == verdict || self.most_tests.is_none() {
                return Ok(Some(test));
            }
            first = first.or(Some(test));
        }
        Ok(first)
    }
}

/// Each group in which `solution` should fail, with the verdict. With no such group, a solution that
/// should fail somewhere has one item, for the whole problem.
fn expected_failures<'a>(
    problem: &'a Problem,
    solution: &Solution,
) -> Vec<(Option<&'a Group>, Verdict)> {
    let mut failures = Vec::new();
    let should_fail = solution.score_limit(&problem.groups).is_some()
        || ![Verdict::AC, Verdict::CE].iter().any(|verdict| solution.wanted().contains(verdict));
    for rule in solution.rules() {
        if let Rule::InGroup { group, verdict } = rule
            && *verdict != Verdict::AC
        {
            failures.push((problem.groups.iter().find(|own| own.name == *group), *verdict));
        }
    }
    if failures.is_empty() && should_fail {
        failures.push((None, solution.likeliest_verdict()));
    }
    failures
}
