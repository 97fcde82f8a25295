//! Tries the tests on mutants of the reference, and searches for inputs that kill the survivors.

use std::collections::{HashMap, HashSet};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde::Serialize;

use super::killer_search::{KillerSearch, SearchRequest, SearchResult};
use super::{OnProgress, SuiteBuilder};
use crate::cancel::Cancel;
use crate::judge::Judge;
use crate::mutate::Mutants;
use crate::parallel;
use crate::problem::{Group, Verdict};
use crate::program::{self, Program, Source};

/// Every survivor first gets a search this short, as most holes show at once.
const SHORT_SEARCH: Duration = Duration::from_millis(300);
/// A mutant is put off as slow once it takes this many times the reference's time on a test, and a little more.
const SLOW_FACTOR: u32 = 5;
const SLOW_MARGIN: Duration = Duration::from_millis(100);
/// A test is quick if the reference takes at most twice its least time there, and this much more.
const QUICK_MARGIN: Duration = Duration::from_millis(10);
const MINIMISE_TIME: Duration = Duration::from_secs(2);
/// Building the mutants, and running them on the tests, may each take this many times the search's time.
const TIME_FACTOR: u32 = 3;

#[derive(Serialize)]
pub struct MutantReport {
    /// How many mutants compiled and were run.
    pub total: usize,
    pub killed: usize,
    /// How many were left out for the limits on time and number.
    pub untried: usize,
    pub survivors: Vec<SurvivingMutant>,
    /// The lines of the reference that no test runs, if that could be measured.
    pub unreached_lines: Option<Vec<usize>>,
    /// The number of each killed mutant, and that of a test that kills it.
    #[serde(skip)]
    pub(super) kills: Vec<(usize, usize)>,
}

/// The mutants' programs.
pub(super) struct BuiltMutants<'a> {
    mutants: &'a Mutants,
    /// None for a mutant that does not compile, or for which there was no time.
    programs: Vec<Option<Program>>,
    /// How many there was no time for.
    unbuilt: usize,
}

/// How far a mutant has come through the tests.
#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Untried,
    PassedQuickTests,
    /// It ran far longer than the reference on some test, and has yet to get the whole time limit.
    Slow,
    Passed,
    /// By the test of this number.
    Killed(usize),
}

/// A mutant that passes every test.
#[derive(Serialize)]
pub struct SurvivingMutant {
    pub line: usize,
    pub kind: &'static str,
    /// The changed lines, as they are in the reference and in the mutant.
    pub before: String,
    pub after: String,
    /// An input that kills the mutant, and so shows a *hole* in the tests. A mutant without one may
    /// be a right solution.
    pub input: Option<String>,
    /// How many inputs the search tried on it.
    pub runs: u64,
    #[serde(skip)]
    pub(super) program: Program,
    #[serde(skip)]
    pub(super) number: usize,
    /// If not, there was time only for the quick tests.
    #[serde(skip)]
    is_settled: bool,
}

impl MutantReport {
    /// Joins the reports of several groups, of which there is at least one. A survivor passes in all.
    pub(super) fn of_groups(mut reports: Vec<Self>) -> Self {
        let killed = HashSet::<_>::from_iter(
            reports.iter().flat_map(|report| &report.kills).map(|&(mutant, _)| mutant),
        );
        let all = reports[0].total + reports[0].untried;
        let mut survivors = Vec::from_iter(reports.drain(..).flat_map(|report| report.survivors));
        survivors.retain(|mutant| !killed.contains(&mutant.number));
        survivors.sort_by_key(|mutant| (mutant.number, mutant.input.is_none()));
        survivors.dedup_by_key(|mutant| mutant.number);
        let total = killed.len() + survivors.len();
        Self {
            total,
            killed: killed.len(),
            untried: all - total,
            survivors,
            unreached_lines: None,
            kills: Vec::new(),
        }
    }

    /// Counts as untried each survivor that has not met all tests, unless its number is among the `killed`.
    pub(super) fn drop_unsettled(&mut self, killed: &HashSet<usize>) {
        self.survivors.retain(|mutant| mutant.is_settled || killed.contains(&mutant.number));
        let total = self.killed + self.survivors.len();
        (self.total, self.untried) = (total, self.untried + self.total - total);
    }

    pub fn holes(&self) -> impl Iterator<Item = &SurvivingMutant> {
        self.survivors.iter().filter(|mutant| mutant.input.is_some())
    }
}

impl SuiteBuilder<'_> {
    /// Runs the tests on each mutant, and then searches for about `time` in all for inputs that kill
    /// the survivors.
    pub fn try_mutants(
        &self,
        judge: &Judge,
        time: Duration,
        on_progress: OnProgress,
    ) -> Result<MutantReport> {
        let mutants = self.mutants(judge, on_progress)?;
        let built = self.build_mutants(&mutants, time * TIME_FACTOR, on_progress)?;
        let tests = Vec::from_iter(0..judge.tests.len());
        let mut report = self.run_mutants(&built, judge, tests, time * TIME_FACTOR, on_progress)?;
        report.drop_unsettled(&HashSet::new());
        let mut search = KillerSearch::new(self)?;
        search.programs.options = mutants.options().clone();
        search_survivors(&mut report, &search, None, time, Some(MINIMISE_TIME), on_progress)?;
        if let Some(traced) = self.reference_source()?.traced()
            && let Ok(traced) = self.program(&traced)
        {
            on_progress("Looking for lines that no test runs".into());
            report.unreached_lines = judge
                .sites_of(&traced)?
                .and_then(|sites| program::unreached_lines(&traced, &sites));
        }
        Ok(report)
    }

    pub(super) fn reference_source(&self) -> Result<Source> {
        let reference = self.problem.any_reference().context("--mutants needs a `reference`")?;
        Ok(self.problem.graders.attach(&reference.source))
    }

    pub(super) fn mutants(&self, judge: &Judge, on_progress: OnProgress) -> Result<Mutants> {
        on_progress("Building the mutants".into());
        let mut mutants = Mutants::of(&self.reference_source()?, &self.options)?;
        mutants.check_switches(|build| {
            Ok(judge.first_failure(build, 0..judge.tests.len())?.is_none())
        })?;
        Ok(mutants)
    }

    pub(super) fn build_mutants<'m>(
        &self,
        mutants: &'m Mutants,
        time: Duration,
        on_progress: OnProgress,
    ) -> Result<BuiltMutants<'m>> {
        let (all, done) = (mutants.all.len(), AtomicUsize::new(0));
        let step =
            || on_progress(format!("Building mutant {} of {all}", done.fetch_add(1, Relaxed) + 1));
        let programs = mutants.build(self.jobs, Cancel::ON_INTERRUPT.within(time), step)?;
        Ok(BuiltMutants { mutants, programs, unbuilt: all - done.into_inner() })
    }

    /// Runs the mutants on the tests with the numbers in `order`, for up to `time`.
    pub(super) fn run_mutants(
        &self,
        BuiltMutants { mutants, programs, unbuilt }: &BuiltMutants,
        judge: &Judge,
        mut order: Vec<usize>,
        time: Duration,
        on_progress: OnProgress,
    ) -> Result<MutantReport> {
        let (all, done) = (mutants.all.len(), AtomicUsize::new(0));
        // Small tests are quick, and one that has killed a mutant is likely to kill the next.
        order.sort_by_cached_key(|&at| {
            judge.tests[at].input.metadata().map_or(0, |file| file.len())
        });
        let reference = self.program(&self.reference_source()?)?;
        let time_of = |place: usize| {
            Ok((
                order[place],
                judge.time_of(&reference, order[place], 1)?.unwrap_or(judge.limits.cpu),
            ))
        };
        let times =
            HashMap::<_, _>::from_iter(parallel::try_map(order.len(), self.jobs, || time_of)?);
        let quick = times.values().min().copied().unwrap_or_default() * 2 + QUICK_MARGIN;
        let order = Mutex::new(order);
        let cancel = Cancel::ON_INTERRUPT.within(time);
        let locked = || order.lock().expect("no worker panicked");
        let advance = |at: usize, progress: Progress| {
            let Some(program) = programs[at].as_ref().filter(|_| !cancel.is_set()) else {
                return Ok(progress);
            };
            let mut tests = locked().clone();
            let (after, is_hurried) = match progress {
                Progress::Untried => {
                    on_progress(format!(
                        "Testing mutant {} of {all}",
                        done.fetch_add(1, Relaxed) + 1
                    ));
                    tests.retain(|test| times[test] <= quick);
                    (Progress::PassedQuickTests, true)
                }
                Progress::PassedQuickTests => {
                    tests.retain(|test| times[test] > quick);
                    (Progress::Passed, true)
                }
                _ => (Progress::Passed, false),
            };
            let limits_of = |test| match is_hurried {
                true => judge.limits.cut_to(times[&test] * SLOW_FACTOR + SLOW_MARGIN),
                false => judge.limits,
            };
            Ok(match judge.first_failure_under(limits_of, program, tests)? {
                None => after,
                Some((_, Verdict::TLE)) if is_hurried => Progress::Slow,
                Some((killer, _)) => {
                    let mut order = locked();
                    if let Some(place) = order.iter().position(|test| *test == killer) {
                        order[place / 4..=place].rotate_right(1);
                    }
                    Progress::Killed(killer)
                }
            })
        };
        // The time may not do for everything, so what tells most comes first. Many mutants loop for
        // ever, and waiting for those tells least.
        let mut results = vec![Progress::Untried; all];
        for due in [Progress::Untried, Progress::PassedQuickTests, Progress::Slow] {
            let step =
                |at: usize| if results[at] == due { advance(at, due) } else { Ok(results[at]) };
            results = parallel::try_map(all, self.jobs, || step)?;
        }
        let built = programs.iter().flatten().count();

        let (mut survivors, mut kills) = (Vec::new(), Vec::new());
        for (number, result) in results.into_iter().enumerate() {
            let mutant = &mutants.all[number];
            if let Progress::Killed(test) = result {
                kills.push((number, test));
            }
            if let (Some(program), Progress::Passed | Progress::PassedQuickTests) =
                (programs[number].clone(), result)
            {
                let (line, before, after) = mutants.diff(mutant);
                survivors.push(SurvivingMutant {
                    line,
                    kind: mutant.kind,
                    before,
                    after,
                    input: None,
                    runs: 0,
                    program,
                    number,
                    is_settled: result == Progress::Passed,
                });
            }
        }
        let total = kills.len() + survivors.len();
        Ok(MutantReport {
            total,
            killed: total - survivors.len(),
            untried: mutants.left_out + unbuilt + built - total,
            survivors,
            unreached_lines: None,
            kills,
        })
    }
}

/// Gives each survivor a short search, and then shares what is left of the `time` among those that remain.
pub(super) fn search_survivors(
    report: &mut MutantReport,
    search: &KillerSearch,
    group: Option<&Group>,
    time: Duration,
    minimise_time: Option<Duration>,
    on_progress: OnProgress,
) -> Result<()> {
    let end = Instant::now() + time;
    for most in [SHORT_SEARCH, Duration::MAX] {
        let open =
            Vec::from_iter(report.survivors.iter_mut().filter(|mutant| mutant.input.is_none()));
        for (left, survivor) in (1..=open.len() as u32).rev().zip(open) {
            let time = (end.saturating_duration_since(Instant::now()) / left).min(most);
            if Instant::now() >= end + SHORT_SEARCH * 10
                || time < SHORT_SEARCH && most != SHORT_SEARCH
            {
                continue;
            }
            on_progress(format!(
                "Searching for an input that kills the mutant on line {}",
                survivor.line
            ));
            let request = SearchRequest {
                solution: &survivor.program,
                group,
                time: time.max(SHORT_SEARCH / 3),
                minimise_time,
            };
            let SearchResult { runs, killer: input } = search.run(request)?;
            survivor.runs += runs;
            survivor.input = input.map(|input| String::from_utf8_lossy(&input).into());
        }
    }
    Ok(())
}
