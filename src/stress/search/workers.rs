//! The threads of a search. Each takes a turn, makes its input, picks its limits and runs it.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard};
use std::thread;
use std::time::Duration;

use refute_generators::{Gauges, Size};

use super::backoff::Loads;
use super::cost::CostModel;
use super::findings::Findings;
use super::repeats::{Novelty, SeenInputs};
use super::scheduler::{Next, Scheduler, Turn, TurnResult, usual_time};
use super::statistics::Statistics;
use super::{Search, Searched, Stop};
use crate::parallel;
use crate::run::{self, Start};
use crate::stress::candidate::{Candidate, Provenance};
use crate::stress::strategy::{MakeInput, Strategies};
use crate::stress::{
    Event, Executor, Observation, Surveyed, Trial, TrialLimits, TrialResult, Variant,
};

const PROGRESS_EVERY: Duration = Duration::from_millis(100);
/// How often a thread with nothing to do looks whether a second build has finished.
const POLL: Duration = Duration::from_millis(10);

/// However costly inputs seem, one in this many is run, since the estimate may be wrong.
const RAREST: f64 = 1000.0;

/// Gives the time since the search began.
type Clock<'a> = &'a (dyn Fn() -> Duration + Sync);

struct Workers<'a> {
    search: &'a Search<'a>,
    clock: Clock<'a>,
    gauges: Option<Gauges>,
    /// None in an exhaustive search, where no input can come twice.
    seen_inputs: Option<SeenInputs>,
    shared: Mutex<Shared<'a>>,
    turn_finished: Condvar,
    has_panicked: AtomicBool,
}

struct Shared<'a> {
    scheduler: Scheduler,
    findings: Findings<'a>,
    next_progress: Duration,
    idle_threads: usize,
    /// The time that cold runs have taken, on all threads.
    cold_time: Duration,
    costs: CostModel,
}

/// An input, with what is known of it before it runs.
pub struct MeasuredInput {
    pub candidate: Candidate,
    pub novelty: Novelty,
    pub sizes: Vec<Size>,
    pub loads: Loads,
    /// Whether the reference gets less time for it because the search is about to end.
    pub is_hurried: bool,
}

/// Runs a search on its threads, each of which gets an `executor` of its own.
pub fn run<E: Executor>(
    search: &Search,
    strategies: Strategies,
    executor: impl Fn() -> E + Sync,
    clock: Clock,
) -> Searched {
    let gauges = search.spec.map(Gauges::of);
    let shapes = strategies.iter().flat_map(|scheduled| scheduled.strategy.shapes()).collect();
    let statistics = Statistics::new(gauges.as_ref().map_or(&[], |gauges| &gauges.list), shapes);
    let is_exhaustive =
        matches!(&strategies[..], [only] if only.strategy.is_exhaustive().is_some());
    let workers = Workers {
        search,
        clock,
        gauges,
        seen_inputs: (!is_exhaustive).then(SeenInputs::default),
        shared: Mutex::new(Shared {
            scheduler: Scheduler::new(strategies, search.shard, search.budget, search.jobs),
            findings: Findings::new(search, statistics),
            next_progress: Duration::ZERO,
            idle_threads: 0,
            cold_time: Duration::ZERO,
            costs: CostModel::default(),
        }),
        turn_finished: Condvar::new(),
        has_panicked: false.into(),
    };
    parallel::map(search.jobs, search.jobs, || {
        |thread| {
            run::keep_to_core(thread, search.jobs);
            workers.work(thread, &mut executor());
        }
    });

    let Shared { mut scheduler, findings, .. } =
        workers.shared.into_inner().expect("no worker panicked");
    let mut searched = findings.conclude();
    let is_clean =
        searched.stop.is_none() && searched.unconfirmed.is_empty() && !search.cancel.is_set();
    let tally = &mut searched.tally;
    tally.time = clock();
    tally.ran_dry = scheduler.is_out_of_inputs();
    tally.is_complete = Some(is_clean && tally.unanswered == 0 && scheduler.conclude_listing());
    searched
}

impl<'a> Workers<'a> {
    fn lock(&self) -> MutexGuard<'_, Shared<'a>> {
        self.shared.lock().expect("no worker panicked")
    }

    fn work(&self, thread: usize, executor: &mut impl Executor) {
        let _stops_others = StopOnPanic(self);
        let mut shared = self.lock();
        while !self.search.cancel.is_set() && !self.has_panicked.load(Relaxed) {
            let now = (self.clock)();
            if now >= shared.next_progress {
                shared.next_progress = now + PROGRESS_EVERY;
                shared.findings.statistics.tally.time = now;
                (self.search.on_event)(Event::Searching(&shared.findings.statistics.tally));
            }
            let is_reference_untested = shared.findings.is_reference_untested();
            let (turn, make) = match shared.scheduler.next(now, is_reference_untested) {
                Next::Take(turn, make) => (turn, make),
                Next::Wait => {
                    shared.idle_threads += 1;
                    shared = self
                        .turn_finished
                        .wait_timeout(shared, POLL)
                        .expect("no worker panicked")
                        .0;
                    shared.idle_threads -= 1;
                    continue;
                }
                Next::Stop => break,
            };
            drop(shared);
            let taken = self.take(&turn, make, thread, executor);
            shared = self.lock();
            let Shared { scheduler, findings, .. } = &mut *shared;
            let (result, observed) = match taken {
                Ok(Some((input, seen))) => findings.record(turn.number, input, seen),
                Ok(None) => (TurnResult::Wasted, None),
                Err(stop) => findings.stop_at(turn.number, *stop),
            };
            let now = (self.clock)();
            if let Some((number, _)) = findings.stop {
                scheduler.end_at(number, now);
            }
            if findings.has_mostly_invalid_draws() {
                scheduler.call_up_reserves();
            }
            if findings.has_suspect() {
                scheduler.end_by(now + super::AFTER_SUSPECT);
            }
            scheduler.finish(turn, now, result, observed);
            if shared.idle_threads > 0 {
                self.turn_finished.notify_all();
            }
        }
    }

    /// Makes a turn's input, and runs it unless that would show nothing new.
    fn take(
        &self,
        turn: &Turn,
        make: MakeInput,
        thread: usize,
        executor: &mut impl Executor,
    ) -> Result<Option<(MeasuredInput, Observation)>, Box<Stop>> {
        let is_unwanted = || !self.lock().scheduler.wants(turn.number, (self.clock)());
        let cancel = self.search.cancel.or(&is_unwanted);
        let is_overdue = || self.lock().scheduler.time_left((self.clock)()).is_zero();
        let Some(mut candidate) =
            make(thread, cancel.or(&is_overdue)).map_err(|error| Stop::Error(error, None))?
        else {
            return Ok(None);
        };
        // A shape at full size is there to be timed, which takes the ordinary build. A survey times nothing.
        if !matches!(candidate.provenance, Provenance::Shape(_))
            || self.search.on_surveyed.is_some()
        {
            candidate.variant = turn.variant;
        }
        let (sizes, loads) = self.measure(&candidate);
        if turn.is_rationed && !self.can_afford(turn.number, &candidate, &loads) {
            return Ok(None);
        }
        let novelty = self.novelty(turn.number, &candidate);
        let mut input = MeasuredInput { candidate, novelty, sizes, loads, is_hurried: false };
        let Some((start, mut limits)) = self.trial_of(turn, &input) else {
            return Ok(Some((input, Observation::default())));
        };
        // Unless the user set the time, a tiny input is waited for, since a hang there is the reference's fault.
        if !(input.candidate.is_tiny() && self.search.budget.ends_when_dry) {
            let time_left = self.lock().scheduler.time_left((self.clock)());
            input.is_hurried = limits.reference.is_some_and(|limit| limit > time_left);
            limits.reference = limits.reference.map(|limit| limit.min(time_left));
        }
        let trial = Trial { input: input.candidate.text(), start, limits };
        let began = (self.clock)();
        let seen = executor
            .execute(trial, cancel)
            .map_err(|error| Stop::Error(error, Some(trial.input.into())))?;
        let is_timed = seen.answer.is_some() == self.search.reference_limit.is_some();
        if trial.start == Start::Cold {
            self.lock().cold_time += (self.clock)() - began;
        } else if turn.is_small && is_timed {
            self.lock().costs.note(thread, &input.loads, seen.solution_time + seen.reference_time);
        }
        if let (Some(on_surveyed), TrialResult::Passed | TrialResult::Failed(_), Some(Ok(answer))) =
            (self.search.on_surveyed, &seen.result, &seen.answer)
        {
            let (text, trace) = (input.candidate.text(), seen.trace.as_ref());
            let has_solution_failed = matches!(seen.result, TrialResult::Failed(_));
            let has_flipped = matches!(input.candidate.provenance, Provenance::Edit(Some(before)) if before != blake3::hash(answer));
            on_surveyed(Surveyed {
                has_flipped,
                has_solution_failed,
                text,
                input: input.candidate.input(),
                answer,
                trace,
            });
        }
        let is_cancelled = matches!(seen.result, TrialResult::Untried) && cancel.is_set();
        Ok((!is_cancelled).then_some((input, seen)))
    }

    fn novelty(&self, number: u64, candidate: &Candidate) -> Novelty {
        // A run of another build gives way to any run of the ordinary one, however late that comes.
        let rank = if candidate.variant == Variant::Ordinary { number } else { u64::MAX };
        self.seen_inputs.as_ref().map_or(Novelty::New, |seen| seen.note(rank, candidate.text()))
    }

    fn measure(&self, candidate: &Candidate) -> (Vec<Size>, Loads) {
        let (gauges, sizes) = match self.gauges.as_ref().zip(candidate.input()) {
            Some((gauges, input)) => (&gauges.list[..], gauges.measure(input)),
            None => Default::default(),
        };
        let loads = Loads::of(candidate, gauges, &sizes);
        (sizes, loads)
    }

    /// Of the inputs that are likely to take ten times the usual, only one in ten is run, so that
    /// costly ones take no more time than cheap ones do.
    fn can_afford(&self, number: u64, candidate: &Candidate, loads: &Loads) -> bool {
        let usual = usual_time(candidate.input().map_or(0, |input| input.volume() as u64));
        let likely = self.lock().costs.extra_time(loads);
        // The number is inverted, so that these are not the inputs that also run cold.
        is_one_in(likely.div_duration_f64(usual).min(RAREST) as u64, !number)
    }

    /// How to run an input, unless it is not worth running.
    fn trial_of(&self, turn: &Turn, input: &MeasuredInput) -> Option<(Start, TrialLimits)> {
        let Shared { scheduler, findings, cold_time, .. } = &*self.lock();
        let (search, candidate) = (self.search, &input.candidate);
        // A cold start may show what the warm ones hid, so even a repeat takes its turn. But some
        // runtimes take long to start, so cold runs get only a small part of the time.
        let can_afford_cold = !scheduler.goes_by_clock || *cold_time < (self.clock)() / 8;
        let is_ordinary = candidate.variant == Variant::Ordinary;
        let is_cold = runs_cold(turn.number) && can_afford_cold && is_ordinary;
        // What a strategy learns must not depend on which thread had the same input first.
        if input.novelty == Novelty::Repeat && !is_cold && is_ordinary && !turn.is_observed {
            return None;
        }
        let start =
            if is_cold || findings.is_reference_untested() { Start::Cold } else { Start::Warm };
        let mut limits = TrialLimits {
            solution: search.solution_limits,
            reference: search.reference_limit,
            // Filling memory costs little beside a cold start.
            variant: if is_cold { Variant::FilledMemory } else { candidate.variant },
        };
        if findings.backoff.has_answered() && limits.reference.is_some() && !candidate.is_tiny() {
            let shorter = findings.backoff.reference_limit(&input.loads);
            // An input that is held back from the reference can only show a crash or a broken
            // limit. Such runs are slow, so they end once a time-out is in hand.
            if shorter.is_none()
                && (findings.has_enough_heavy_failures()
                    || !findings.can_fail_unanswered(candidate))
            {
                return None;
            }
            // An exhaustive search must not leave out an input for being slow.
            if self.seen_inputs.is_none() {
                limits.reference = shorter.and(limits.reference);
            } else {
                limits.reference = shorter;
                limits.solution =
                    limits.solution.cut_to(findings.backoff.solution_limit(search.budget));
            }
        }
        Some((start, limits))
    }
}

/// Threads wait for each other's turns. If one panics, this ends the search for the rest.
struct StopOnPanic<'a, 'w>(&'a Workers<'w>);

impl Drop for StopOnPanic<'_, '_> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.has_panicked.store(true, Relaxed);
            drop(self.0.shared.lock());
            self.0.turn_finished.notify_all();
        }
    }
}

/// Whether input `number` runs cold, since warm starts can hide a failure. Such a run costs as much
/// as dozens of others, so they thin out.
fn runs_cold(number: u64) -> bool {
    let one_in = number.next_power_of_two().clamp(1024, 1 << 15) / 32;
    is_one_in(one_in, number)
}

/// Picks one number in `count`. The golden ratio spreads those over all strategies and shards.
fn is_one_in(count: u64, number: u64) -> bool {
    number.wrapping_mul(0x9e37_79b9_7f4a_7c15) <= u64::MAX / count.max(1)
}
