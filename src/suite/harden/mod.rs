//! Adds the few tests that a problem's set lacks, and cuts the set down to a cap.
//!
//! Each test meets some *goals*: it kills a wrong solution or a mutant, or shows a trait such as a
//! branch of the reference or a kind of answer. Searches offer inputs for the goals that no test
//! meets, and a set cover takes as few of them as it can.

mod choose;
mod conclude;
mod killers;
mod listed;
mod mutants;
mod store;
mod survey;
mod traits;

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde::Serialize;

use super::killer_search::{KillerSearch, SearchResult};
use super::rules::InputRules;
use super::{MutantReport, OnProgress, SuiteBuilder, jobs};
use crate::cache::Area;
use crate::judge::Judge;
use crate::mutate::Mutants;
use crate::problem::{Group, HARDENED, Test, Verdict, groups_of};
use crate::program::Program;
use choose::{Goal, Offer};
pub use store::is_spare;
pub(super) use store::{apply_cap, has_cap};

/// The survey, and the search for the mutants' killers, get these many times the search time of one solution.
const SURVEY_TIME: u32 = 2;
const MUTANTS_TIME: u32 = 3;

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
    /// How many spare tests, and tests of the default plan, the cap left out.
    pub left_out: usize,
    /// The numbers of the mutants that only the new tests kill.
    pub newly_killed: HashSet<usize>,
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
    /// The stored cap, if that is still the one to keep to.
    old_cap: Option<store::Cap>,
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
        let old_cap = store::read_cap(problem)?
            .filter(|cap| most_tests.is_none_or(|most| most == cap.most_tests));
        let most_tests = most_tests.or(old_cap.as_ref().map(|cap| cap.most_tests));
        let mut hardening = Hardening::new(self, search, &set.tests, most_tests, old_cap)?;
        hardening.check_cap(&set)?;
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
        let report = mutants
            .as_ref()
            .map(|mutants| hardening.add_mutants(mutants, time * MUTANTS_TIME, on_progress));
        let mut report = report.transpose()?;
        on_progress("Choosing the fewest tests".into());
        hardening.offer_killers(time)?;
        let hardened = hardening.conclude(&set)?;
        if let Some(report) = &mut report {
            report.drop_unsettled(&hardened.newly_killed);
        }
        Ok(HardenReport { mutants: report, ..hardened })
    }
}

impl<'a> Hardening<'a> {
    fn new(
        builder: &'a SuiteBuilder<'a>,
        search: KillerSearch,
        tests: &'a [Test],
        most_tests: Option<usize>,
        old_cap: Option<store::Cap>,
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
            old_cap,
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

    /// Whether the test of this number is in the set, rather than dropped by the stored cap.
    fn is_kept(&self, at: usize) -> bool {
        self.old_cap.as_ref().is_none_or(|cap| !cap.drops(&self.tests[at].name))
    }

    /// The numbers of a group's kept tests, or of all, smallest first.
    fn members(&self, group: Option<&Group>) -> Vec<usize> {
        let is_member = |&at: &usize| {
            self.is_kept(at)
                && group.is_none_or(|group| self.tests[at].groups.contains(&group.name))
        };
        let mut members = Vec::from_iter((0..self.tests.len()).filter(is_member));
        members.sort_by_key(|&at| self.offers[at].bytes);
        members
    }
}
