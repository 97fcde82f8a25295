//! Adds the few tests that a problem's set lacks, and cuts the set down to a cap.
//!
//! Each test meets some *goals*: it kills a wrong solution or a mutant, or shows a trait such as a
//! branch of the reference or a kind of answer. Searches offer inputs for the goals that no test
//! meets, and a set cover takes as few of them as it can.

mod choose;
mod conclude;
mod listed;
mod store;
mod survey;
mod traits;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde::Serialize;

use super::killer_search::{KillerSearch, SearchResult};
use super::mutants::search_survivors;
use super::rules::InputRules;
use super::{MutantReport, OnProgress, SuiteBuilder, jobs};
use crate::cache::Area;
use crate::cancel::Cancel;
use crate::judge::Judge;
use crate::mutate::Mutants;
use crate::problem::{Group, HARDENED, Test, Verdict, groups_of};
use crate::program::Program;
use crate::{files, parallel};
use choose::{Choice, Goal, Offer};
pub(super) use store::apply_cap;

/// The survey, and the search for the mutants' killers, get these many times the search time of one solution.
const SURVEY_TIME: u32 = 2;
const MUTANTS_TIME: u32 = 3;
/// A survey offers each group at most this many inputs.
const MOST_SURVEYED: usize = 24;

#[derive(Clone, Copy)]
pub struct HardenOptions {
    /// How long one wrong solution is searched. All other times follow from it.
    pub time: Duration,
    /// Whether it is an error if the reference cannot be mutated.
    pub needs_mutants: bool,
    pub most_tests: Option<usize>,
}

/// A wrong solution that passed every test, or an accepted one that failed on a new input.
#[derive(Serialize)]
pub struct SurvivingSolution {
    pub solution: String,
    /// How many inputs were searched.
    pub runs: u64,
    /// The test that now kills it, if one was found.
    pub test: Option<PathBuf>,
    /// Whether an input was found, but the cap or a group's limits left no room for it.
    #[serde(skip)]
    pub had_no_room: bool,
}

#[derive(Default)]
pub struct HardenReport {
    pub survivors: Vec<SurvivingSolution>,
    /// The solutions that should be accepted, and fail on a new test.
    pub disagreements: Vec<SurvivingSolution>,
    /// How the mutants fared on all the tests, before any was added.
    pub mutants: Option<MutantReport>,
    /// Each new test, with what it does, in words.
    pub tests: Vec<(PathBuf, Vec<String>)>,
    /// How many tests of the default plan the cap left out.
    pub left_out: usize,
    /// How many of the mutants that passed are killed by the new tests.
    pub newly_killed: usize,
}

/// A program that passes the tests of a group, and should not.
struct Target {
    name: String,
    /// The file name, without its ending, of a test that is found for this target.
    stem: String,
    program: Program,
    goal: Goal,
    /// The group in which the target has to fail and the verdict that it has to get, if they matter.
    group: Option<String>,
    verdict: Option<Verdict>,
    search: SearchResult,
}

/// An input that may become a test.
struct Found {
    input: Vec<u8>,
    answer: Option<Vec<u8>>,
    /// Empty unless it was found for a target.
    stem: String,
    /// The groups whose folders would get a copy. `None` is the folder of all hardened tests.
    homes: Vec<Option<String>>,
}

struct Hardening<'a> {
    builder: &'a SuiteBuilder<'a>,
    search: KillerSearch,
    rules: InputRules<'a>,
    tests: &'a [Test],
    judge: Judge<'a>,
    /// Each group that gets tests of its own, or else the whole problem.
    scopes: Vec<Option<&'a Group>>,
    most_tests: Option<usize>,
    /// One for each of `tests`, and then one for each of `found`.
    offers: Vec<Offer>,
    found: Vec<Found>,
    targets: Vec<Target>,
    /// How many goals there are for listed solutions.
    listed: usize,
    /// An input on which the reference breaks a limit, or on which the checker rejects its answer. It can be no test.
    reference_failure: Option<Vec<u8>>,
}

impl Target {
    fn is_mutant(&self) -> bool {
        matches!(self.goal, Goal::Mutant(_))
    }
}

impl Found {
    fn new(input: Vec<u8>, answer: Option<Vec<u8>>) -> Self {
        Self { input, answer, stem: String::new(), homes: Vec::new() }
    }
}

impl SuiteBuilder<'_> {
    /// Load the problem again to see the new tests.
    pub fn harden(&self, options: HardenOptions, on_progress: OnProgress) -> Result<HardenReport> {
        let (problem, HardenOptions { time, most_tests, .. }) = (self.problem, options);
        ensure!(
            !problem.imported && !Area::Problems.holds(&problem.folder)?,
            "--harden adds tests to a folder with a problem.toml, and {} is a package or bundled",
            problem.name
        );
        let search = KillerSearch::new(self)?;
        on_progress("Building the tests".into());
        let set = self.make_uncapped(jobs::of(problem)?, true)?;
        let stored_cap = store::read_cap(problem)?.map(|cap| cap.most_tests);
        let most_tests = most_tests.or(stored_cap);
        let mut hardening = Hardening::new(self, search, &set.tests, most_tests)?;
        hardening.check_cap(&set.defaults)?;
        for solution in &problem.solutions {
            on_progress(format!("Stressing {}", solution.source));
            hardening.add_listed(solution, time)?;
        }
        on_progress("Looking for branches and answers that no test has".into());
        hardening.add_surveys(time * SURVEY_TIME)?;
        let mut mutants = None;
        if options.needs_mutants
            || problem
                .any_reference()
                .is_some_and(|reference| Mutants::can_be_made(&reference.source))
        {
            mutants = Some(self.mutants(&hardening.judge, on_progress)?);
        }
        let report =
            mutants.as_ref().map(|mutants| hardening.add_mutants(mutants, time, on_progress));
        let report = report.transpose()?;
        on_progress("Choosing the fewest tests".into());
        hardening.offer_killers(time)?;
        Ok(HardenReport { mutants: report, ..hardening.conclude(&set.defaults)? })
    }
}

impl<'a> Hardening<'a> {
    fn new(
        builder: &'a SuiteBuilder<'a>,
        search: KillerSearch,
        tests: &'a [Test],
        most_tests: Option<usize>,
    ) -> Result<Self> {
        let groups = &builder.problem.groups;
        let mut scopes = Vec::from_iter(groups.iter().filter(|group| group.is_planned()).map(Some));
        // A setter who names hardened tests in a group's patterns has chosen their place already.
        if scopes.is_empty() || groups.iter().any(Group::names_hardened_tests) {
            scopes = vec![None];
        }
        let offer = |test: &Test| Offer {
            goals: Vec::new(),
            copies: 1,
            bytes: test.input.metadata().map_or(0, |file| file.len()),
        };
        Ok(Self {
            judge: search.judge(tests)?,
            rules: InputRules::new(builder.problem, Vec::new())?,
            offers: tests.iter().map(offer).collect(),
            builder,
            search,
            tests,
            scopes,
            most_tests,
            found: Vec::new(),
            targets: Vec::new(),
            listed: 0,
            reference_failure: None,
        })
    }

    /// The groups that a new test is in, if it is saved in the folder of the group `home`.
    fn groups_at(&self, home: Option<&str>) -> Vec<String> {
        let folder = home.map(|group| format!("{group}/")).unwrap_or_default();
        groups_of(&self.builder.problem.groups, &format!("{HARDENED}{folder}test"))
            .unwrap_or_default()
    }

    /// Whether `input` obeys all the groups that it would be in. A search keeps to one group's
    /// ranges and rules, but not to its shapes.
    fn may_live_in(&self, home: Option<&str>, input: &[u8]) -> bool {
        self.rules.check(input, &self.rules.common_group(&self.groups_at(home)), &[]).is_ok()
    }

    /// The numbers of a group's tests, or of all, smallest first.
    fn members(&self, group: Option<&Group>) -> Vec<usize> {
        let is_member =
            |&at: &usize| group.is_none_or(|group| self.tests[at].groups.contains(&group.name));
        let mut members = Vec::from_iter((0..self.tests.len()).filter(is_member));
        members.sort_by_key(|&at| self.offers[at].bytes);
        members
    }

    /// Notes the traits of each test, and offers the inputs whose traits the tests lack.
    fn add_surveys(&mut self, time: Duration) -> Result<()> {
        let problem = self.builder.problem;
        let reference = problem.any_reference().map(|reference| &reference.source);
        let others = problem.solutions.iter().filter(|solution| {
            solution.wanted() == [Verdict::AC]
                && solution.rules().all(|rule| !rule.is_detail())
                && reference.is_none_or(|reference| reference.path() != solution.source.path())
        });
        let sources = reference.into_iter().chain(others.map(|solution| &solution.source));
        let accepted = sources.map(|source| self.builder.program(&problem.graders.attach(source)));
        let accepted = accepted.collect::<Result<Vec<_>>>()?;
        for (scope, group) in self.scopes.clone().into_iter().enumerate() {
            let survey = self.survey(group, &accepted, time / self.scopes.len() as u32)?;
            let goals = |traits: Vec<_>| {
                Vec::from_iter(traits.into_iter().map(|one| (scope, Goal::Show(one))))
            };
            for (at, profile) in survey.of_tests {
                self.offers[at].goals.extend(goals(profile.traits));
            }
            let (first, mut found) = (self.offers.len(), Vec::new());
            let home = group.map(|group| group.name.clone());
            for (input, profile) in survey.found {
                if !self.may_live_in(home.as_deref(), &input.input) {
                    continue;
                }
                self.offers.push(Offer {
                    goals: goals(profile.traits),
                    copies: 1,
                    bytes: input.input.len() as u64,
                });
                found.push(Some(Found { homes: vec![home.clone()], ..input }));
            }
            let mut choice = Choice::new(&self.offers, 0..first);
            let most = choice.tests() + MOST_SURVEYED;
            choice.cover(most);
            choice.fill(most);
            let best = Vec::from_iter(choice.taken[first..].iter().map(|&(at, _)| at - first));
            let mut offers = self.offers.split_off(first);
            for at in best {
                self.offers.push(std::mem::take(&mut offers[at]));
                self.found.extend(found[at].take());
            }
            for (number, input) in survey.disagreements {
                if number == 0 {
                    self.reference_failure.get_or_insert(input);
                } else {
                    self.add_disagreement(&accepted[number], input);
                }
            }
        }
        Ok(())
    }

    fn add_disagreement(&mut self, program: &Program, input: Vec<u8>) {
        let name = program.source.to_string();
        if self.targets.iter().all(|target| target.name != name) {
            let search = SearchResult { runs: 0, killer: Some(input) };
            let (stem, goal) = (program.source.stem(), Goal::Accepted(self.targets.len()));
            self.targets.push(Target {
                name,
                stem,
                program: program.clone(),
                goal,
                group: None,
                verdict: None,
                search,
            });
        }
    }

    /// Runs each group's tests on the mutants, and searches for those that pass. Reports on the
    /// mutants that passed in every group.
    fn add_mutants(
        &mut self,
        mutants: &Mutants,
        time: Duration,
        on_progress: OnProgress,
    ) -> Result<MutantReport> {
        let built = self.builder.build_mutants(mutants, time * MUTANTS_TIME, on_progress)?;
        self.search.programs.options = mutants.options().clone();
        let time = time * MUTANTS_TIME / self.scopes.len() as u32;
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
    fn offer_killers(&mut self, time: Duration) -> Result<()> {
        let mut found_for = vec![None; self.targets.len()];
        for (number, target) in self.targets.iter().enumerate() {
            let Some(input) = &target.search.killer else { continue };

            let homes = self.homes_of(target, input);
            if homes.is_empty() {
                continue;
            }
            found_for[number] = Some(self.found.len());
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
            // A listed solution gets a minimised input, which tells the setter more.
            if !target.is_mutant()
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
