//! The search on made-up programs, whose runs only move a made-up clock.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use anyhow::Result;

use super::*;
use crate::judge::Evidence;
use crate::problem::{SpecFile, Verdict};
use crate::run::End;
use crate::stress::strategy::{self, Hints, MakeInput, Priority, Scheduled, Strategy, Timing};
use crate::stress::{Executor, Margin, Observation, Trial, TrialResult};
use crate::text::tokens;

/// A function of an input's numbers.
type Of<T> = fn(&[i64]) -> T;

/// The programs, with their costs in microseconds.
#[derive(Clone, Copy)]
struct Fake {
    solution_cost: Of<u64>,
    reference_cost: Of<u64>,
    verdict: Of<Verdict>,
}

const QUICK: Fake = Fake {
    solution_cost: |input| 50 + input.len() as u64 / 10,
    reference_cost: |input| 50 + input.len() as u64 / 10,
    verdict: |_| Verdict::AC,
};
const ARRAY: &str = "n: 1..20000\na[n]: 0..1e9";

/// One input that was run.
struct Run {
    at: Duration,
    numbers: Vec<i64>,
    is_answered: bool,
}

struct FakeExecutor<'a> {
    fake: Fake,
    micros: &'a AtomicU64,
    log: &'a Mutex<Vec<Run>>,
}

fn numbers(text: &[u8]) -> Vec<i64> {
    tokens(text).map(|token| str::from_utf8(token).unwrap().parse().unwrap()).collect()
}

impl Executor for FakeExecutor<'_> {
    fn execute(&mut self, trial: Trial, _: Cancel) -> Result<Observation> {
        let numbers = numbers(trial.input);
        let [solution_time, needed] = [self.fake.solution_cost, self.fake.reference_cost]
            .map(|cost| Duration::from_micros(cost(&numbers)));
        let allowed = trial.limits.reference.map(|limit| limit + solution_time * 3);
        let reference_time = needed.min(allowed.unwrap_or_default());
        let answer = allowed.map(|allowed| {
            if needed <= allowed {
                Ok(Vec::new())
            } else {
                Err(ReferenceFailure::Ended { end: End::CpuLimit, stderr: Vec::new() })
            }
        });
        let is_answered = matches!(answer, Some(Ok(_)));
        let result = match (self.fake.verdict)(&numbers) {
            Verdict::AC => TrialResult::Passed,
            Verdict::WA if !is_answered => TrialResult::Passed,
            verdict => TrialResult::Failed(failure(verdict, trial.input, is_answered).into()),
        };
        let micros = (solution_time + reference_time).as_micros() as u64;
        let at = Duration::from_micros(self.micros.fetch_add(micros, Relaxed));
        self.log.lock().unwrap().push(Run { at, numbers, is_answered });
        Ok(Observation { result, answer, solution_time, reference_time, ..Observation::default() })
    }
}

fn failure(verdict: Verdict, input: &[u8], is_answered: bool) -> Failure {
    let (answer, output, stderr, mismatch, suggestion, transcript) = Default::default();
    let input = input.to_vec();
    Failure {
        verdict,
        end: End::Exited(0),
        message: String::new(),
        evidence: Evidence { input, answer, output, stderr, mismatch, suggestion, transcript },
        failed: 1,
        tries: 1,
        margin: Margin::Unmeasured,
        solution_time: Duration::ZERO,
        reference_time: Duration::ZERO,
        is_answered,
        variant: Default::default(),
        is_heavy_for_both: verdict == Verdict::TLE && !is_answered,
        is_ruled_out: false,
    }
}

fn search_with(
    source: &str,
    fake: Fake,
    (seconds, jobs): (u64, usize),
    more: Strategies,
) -> (Searched, Vec<Run>) {
    let budget =
        Budget { runs: Some(3000), time: Some(Duration::from_secs(seconds)), ends_when_dry: true };
    search_within(source, fake, (budget, jobs), more)
}

fn search_within(
    source: &str,
    fake: Fake,
    (budget, jobs): (Budget, usize),
    more: Strategies,
) -> (Searched, Vec<Run>) {
    let file = SpecFile { path: "".into(), spec: Spec::parse(source).unwrap(), is_narrowed: false };
    let search = Search {
        spec: Some(&file.spec),
        shard: Shard::WHOLE,
        budget,
        solution_limits: Limits::new(Duration::from_secs(2), 1 << 28),
        reference_limit: Some(Duration::from_secs(20)),
        goal: &|_| true,
        doubt: &|_| 0,
        forgives_reference: false,
        jobs,
        cancel: Cancel::NEVER,
        on_event: &|_| (),
        on_surveyed: None,
    };
    let (micros, log) = (&AtomicU64::new(0), Mutex::default());
    let mut strategies = strategy::of_spec(
        &file,
        &Hints { seed: 1, packs_cases: true, has_reference: true, ..Hints::default() },
    );
    strategies.extend(more);
    let clock = || Duration::from_micros(micros.load(Relaxed));
    let searched =
        workers::run(&search, strategies, || FakeExecutor { fake, micros, log: &log }, &clock);
    (searched, log.into_inner().unwrap())
}

fn search(source: &str, fake: Fake, seconds: u64) -> (Searched, Vec<Run>) {
    search_with(source, fake, (seconds, 1), Vec::new())
}

fn find(searched: Searched) -> (u64, Vec<i64>) {
    let Some(Stop::Failed(find)) = searched.stop else { panic!("nothing was found") };
    (find.number, numbers(find.candidate.text()))
}

fn verdict_if(verdict: Verdict, condition: bool) -> Verdict {
    if condition { verdict } else { Verdict::AC }
}

#[test]
fn slow_programs_meet_the_smallest_a_medium_and_the_full_size_at_once() {
    let (_, runs) = search(ARRAY, Fake { solution_cost: |_| 500_000, ..QUICK }, 4);
    assert_eq!(runs[0].numbers, [1, 0]);
    let is_extreme = |run: &Run| run.numbers[1..].iter().all(|&value| value == 1_000_000_000);
    assert!(runs.iter().any(|run| run.numbers[0] == 3000 && is_extreme(run)));
    assert!(runs.iter().any(|run| run.numbers[0] == 20_000));
}

#[test]
fn a_quadratic_solution_leaves_time_for_many_small_inputs() {
    let quadratic =
        Fake { solution_cost: |input| 5000 + (input[0] * input[0]) as u64 / 400, ..QUICK };
    let (_, runs) = search(ARRAY, quadratic, 10);
    assert!(runs.iter().filter(|run| run.numbers[0] <= 10).count() >= 900);
    assert!(runs.iter().any(|run| run.numbers[0] == 20_000 && run.at < Duration::from_secs(2)));
}

#[test]
fn the_search_bisects_to_a_brute_forces_wall_and_runs_the_solution_beyond_it() {
    // The reference's time runs out at a length of 19.
    let (searched, runs) =
        search(ARRAY, Fake { reference_cost: |input| 5000 + (1 << input[0].min(40)), ..QUICK }, 30);
    let longest = searched.tally.reached.unwrap().length;
    assert!((17..=18).contains(&longest), "{longest}");
    assert!(runs.iter().any(|run| run.numbers[0] == 20_000 && !run.is_answered));
    assert_eq!(searched.tally.is_complete, Some(false));
}

#[test]
fn a_factorial_brute_force_leaves_most_runs_to_tiny_inputs_and_some_to_each_length() {
    let factorial = |input: &[i64]| 100 + 2 * (1..=input[0].min(15) as u64).product::<u64>();
    let (_, runs) = search(ARRAY, Fake { reference_cost: factorial, ..QUICK }, 4);
    let answered =
        |length| runs.iter().filter(|run| run.is_answered && run.numbers[0] == length).count();
    assert!(
        answered(5) > 200 && answered(7) > 10 && answered(8) > 0,
        "{:?}",
        [5, 7, 8].map(answered)
    );
}

#[test]
fn the_field_that_makes_inputs_costly_is_rationed_and_no_other() {
    let fake = Fake { reference_cost: |input| 100 + 100 * input[0] as u64, ..QUICK };
    let (_, runs) = search("rounds: 1..2000, prize: 1..1e9", fake, 5);
    let answered = runs.iter().filter(|run| run.is_answered);
    let large_prizes = answered.clone().filter(|run| run.numbers[1] > 1_000_000).count();
    assert!(
        answered.clone().count() > 1000 && large_prizes > 20,
        "{} {large_prizes}",
        answered.count()
    );
}

#[test]
fn a_reference_that_the_end_of_the_time_stops_is_not_blamed_and_hides_no_crash() {
    let hangs = Fake { reference_cost: |_| u64::MAX, ..QUICK };
    let budget = Budget { runs: None, time: Some(Duration::from_secs(1)), ends_when_dry: false };
    let (hurried, _) = search_within(ARRAY, hangs, (budget, 1), Vec::new());
    assert!(hurried.stop.is_none() && hurried.tally.time < Duration::from_secs(4));
    assert!(hurried.first_unjudged.unwrap().contains("--time"));
    let crashes = Fake { verdict: |_| Verdict::RE, ..hangs };
    assert_eq!(find(search_within(ARRAY, crashes, (budget, 1), Vec::new()).0).1, [1, 0]);
    assert!(matches!(search(ARRAY, hangs, 10).0.stop, Some(Stop::ReferenceFailed(..))));
}

#[test]
fn a_brute_force_whose_mask_overflows_is_not_believed() {
    let fake = Fake {
        reference_cost: |input| if input[0] < 31 { 10 << input[0] } else { 50 },
        verdict: |input| verdict_if(Verdict::WA, input[0] >= 31),
        ..QUICK
    };
    for jobs in [1, 4] {
        assert!(search_with(ARRAY, fake, (10, jobs), Vec::new()).0.stop.is_none());
    }
}

#[test]
fn a_slow_input_does_not_hold_back_longer_ones_that_are_light_in_another_field() {
    let fake = Fake {
        reference_cost: |input| {
            (input[0] * input[1..].iter().skip(1).step_by(2).sum::<i64>()) as u64
        },
        verdict: |input| verdict_if(Verdict::WA, input[0] > 90 && input[1] > 900_000_000),
        ..QUICK
    };
    let (searched, _) = search("n: 1..100\nrepeat n { cost: 0..1e9, weight: 1..1e5 }", fake, 20);
    assert!(find(searched).1[0] > 90);
}

#[test]
fn a_crash_beyond_the_wall_is_found_but_a_time_out_there_yields_to_a_wrong_answer() {
    let brute = Fake { reference_cost: |input| (input[0] * input[0]) as u64, ..QUICK };
    let crashes = Fake { verdict: |input| verdict_if(Verdict::RE, input[0] == 20_000), ..brute };
    assert_eq!(find(search(ARRAY, crashes, 20).0).1[0], 20_000);

    let slow = Fake { verdict: |input| verdict_if(Verdict::TLE, input[0] == 20_000), ..brute };
    let (searched, _) = search(ARRAY, slow, 20);
    assert!(searched.stop.is_none() && !searched.unconfirmed.is_empty());
}

#[test]
fn a_small_space_is_finished() {
    let (searched, _) = search("n: 1..3\na[n]: 0..1", QUICK, 10);
    assert_eq!((searched.tally.runs, searched.tally.is_complete), (14, Some(true)));
}

#[test]
fn small_integers_are_swept() {
    let fake = Fake { verdict: |input| verdict_if(Verdict::WA, input[0] == 343), ..QUICK };
    assert_eq!(find(search("n: 1..1e18", fake, 10).0).1, [343]);
}

#[test]
fn slow_packs_still_hold_every_short_length() {
    let has_eight = |mut input: &[i64]| {
        input = &input[1..];
        while input.first().is_some_and(|&n| n < 8) {
            input = &input[1 + input[0] as usize..];
        }
        !input.is_empty()
    };
    let slow = Fake { solution_cost: |input| 20_000 + 20 * input.len() as u64, ..QUICK };
    let (_, runs) = search("cases t: 1..1e4 { n: 1..8; a[n]: -1e9..1e9 }", slow, 2);
    assert!(runs.iter().any(|run| run.numbers[0] > 100 && has_eight(&run.numbers)));
}

/// Counts up, and notes what it had heard by each turn.
#[derive(Default)]
struct Listener {
    heard: Vec<Vec<u8>>,
    history: Arc<Mutex<Vec<Vec<Vec<u8>>>>>,
}

impl Strategy for Listener {
    fn propose(&mut self, turn: u64) -> Option<MakeInput> {
        self.history.lock().unwrap().push(std::mem::take(&mut self.heard));
        let input = Candidate::raw(format!("1\n{turn}\n").into());
        (turn < 100).then(|| Box::new(|_, _: Cancel| Ok(Some(input))) as MakeInput)
    }

    fn learns(&self) -> bool {
        true
    }

    fn observe(&mut self, candidate: &Candidate, _: &Observation) {
        self.heard.push(candidate.text().to_vec());
    }
}

#[test]
fn the_failure_and_what_a_strategy_hears_do_not_depend_on_the_threads() {
    let verdict = |input: &[i64]| verdict_if(Verdict::WA, input[0] == 20_000);
    let fake = Fake { solution_cost: |_| 0, reference_cost: |_| 0, verdict };
    let [alone, together] = [1, 5].map(|jobs| {
        let listener = Listener::default();
        let timing = Timing { share: 20, delay: 0, priority: Priority::Normal };
        let history = listener.history.clone();
        let (searched, _) =
            search_with(ARRAY, fake, (10, jobs), vec![Scheduled::new(Box::new(listener), timing)]);
        (find(searched), history.lock().unwrap().clone())
    });
    assert!(alone.1.concat().len() > 50);
    assert!(alone == together);
}
