//! Decides whose turn it is, so that each strategy gets its share of the time.
//!
//! While the programs are about as quick as their inputs' sizes suggest, turns are taken in the order
//! of their numbers. Once a strategy proves far slower, turns *go by the clock*: the next one goes to
//! the strategy that has had least of its share. A turn keeps its number and its input either way.

use std::collections::VecDeque;
use std::time::Duration;

use super::Budget;
use super::order::{self, TurnOrder};
use crate::shard::Shard;
use crate::stress::candidate::Candidate;
use crate::stress::strategy::{MakeInput, Priority, Scheduled, Strategies};
use crate::stress::{Observation, Variant};

/// A strategy is slow once it has taken this long for each token of its expected cost, and a grace
/// period for each thread besides. A search without a set time can afford a longer grace period.
const SLOW_TOKEN: Duration = Duration::from_micros(2);
const GRACE: Duration = Duration::from_millis(200);
/// With slow programs, the share of small inputs counts this many times until so many are judged.
const SMALL_BOOST: u32 = 10;
const ENOUGH_SMALL_INPUTS: u64 = 2000;
/// The share of a strategy that is called up from the reserve counts this many times.
const RESERVE_BOOST: u32 = 300;
/// After a failure, earlier turns that slowness had put off are still started for this long.
const CATCH_UP: Duration = Duration::from_millis(400);
/// A strategy that learns gets the result of each turn just before the turn that comes this many
/// later. The lag lets several threads work for it, and is the same however many there are.
const RESULT_LAG: usize = 16;
/// A generator or a reference may go on for this long after the search's time is up.
const OVERTIME: Duration = Duration::from_secs(2);
/// A second build starts after this long, unless the next turn needs it sooner.
const BUILD_DELAY: Duration = Duration::from_secs(1);
/// A strategy is dropped after this many repeats in a row, and ten more for each of its judged inputs.
const MOST_REPEATS: u64 = 200;

pub struct Scheduler {
    strategies: Vec<StrategyState>,
    order: TurnOrder,
    shard: Shard,
    budget: Budget,
    grace: Duration,
    /// True once the programs have proved slow, so that turns go by the time spent.
    pub goes_by_clock: bool,

    judged_inputs: u64,
    running_turns: u64,
    /// The number of the earliest input that has ended the search, and when the first one did.
    end: Option<(u64, Duration)>,
    /// No turn starts after this moment, unless a failure is waiting for earlier turns.
    deadline: Duration,
}

struct StrategyState {
    /// Its `build` is cleared once that build is done.
    scheduled: Scheduled,
    status: Status,
    /// The strategy's next turn that belongs to this shard, and that turn's number in the search.
    turn: u64,
    number: u64,
    history: History,
    /// For a strategy that learns, the turns whose results it has yet to get, oldest first.
    undelivered: VecDeque<PendingResult>,
}

/// How a strategy's turns have gone so far.
#[derive(Default)]
struct History {
    turns_taken: u32,
    /// The time that the finished turns took, and when each running turn began.
    finished_time: Duration,
    running_since: Vec<Duration>,
    judged_inputs: u64,
    last_judged_at: Duration,
    /// What the turns since the last judged input have wasted, in tenths of a repeat.
    waste: u64,
}

struct PendingResult {
    number: u64,
    is_finished: bool,
    observed: Option<Observed>,
}

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Active,
    /// The strategy waits until it is called up.
    InReserve,
    /// The strategy has no more turns.
    Finished,
    /// The strategy seems to have nothing new to propose.
    Dropped,
}

/// A turn that is under way.
pub struct Turn {
    pub number: u64,
    pub variant: Variant,
    /// Whether the turn's strategy will be told what was seen.
    pub is_observed: bool,
    /// Whether the turn's strategy lists every valid input.
    is_exhaustive: bool,
    /// Whether the turn's strategy is one for small inputs.
    pub is_small: bool,
    /// Whether the turn's input may be passed over if it is likely to be costly.
    pub is_rationed: bool,
    strategy: usize,
    began: Duration,
}

/// An input that the solution ran on, and what was seen.
pub type Observed = (Candidate, Observation);

pub enum Next {
    Take(Turn, MakeInput),
    /// Ask again when another turn has finished, or in a moment.
    Wait,
    Stop,
}

#[derive(Clone, Copy, PartialEq)]
pub enum TurnResult {
    Judged,
    Repeat,
    /// There was no input, or it was invalid, or the reference gave no answer.
    Wasted,
}

/// The longest that programs which are not slow take on an input of this volume.
pub fn usual_time(volume: u64) -> Duration {
    SLOW_TOKEN * order::cost(volume) as u32
}

impl Scheduler {
    pub fn new(strategies: Strategies, shard: Shard, budget: Budget, jobs: usize) -> Self {
        let timings =
            strategies.iter().map(|scheduled| (scheduled.timing, scheduled.strategy.volume()));
        let order = TurnOrder::new(&Vec::from_iter(timings));
        let mut strategies = Vec::from_iter(strategies.into_iter().map(StrategyState::new));
        for (at, state) in strategies.iter_mut().enumerate() {
            state.seek(0, |turn| order.number(at, turn), shard);
        }
        Self {
            strategies,
            order,
            shard,
            budget,
            grace: GRACE * jobs as u32 * if budget.time.is_some() { 1 } else { 20 },
            goes_by_clock: false,

            judged_inputs: 0,
            running_turns: 0,
            end: None,
            deadline: budget.time.unwrap_or(Duration::MAX),
        }
    }

    /// The next turn. Turns that are under way when time is up may finish, as a slow one often fails.
    ///
    /// A reference that has never answered may be broken, which only the smallest inputs can show.
    /// So while it is untested, turns go by number, and no more than two at once.
    pub fn next(&mut self, now: Duration, is_reference_untested: bool) -> Next {
        self.goes_by_clock |= !is_reference_untested && self.has_slow_strategy(now);
        loop {
            if now >= self.deadline && self.end.is_none() || self.has_listed_all() {
                return Next::Stop;
            }
            let has_room =
                self.budget.runs.is_none_or(|runs| self.judged_inputs + self.running_turns < runs)
                    && (!is_reference_untested || self.running_turns < 2);
            let awaits_build = self.poll_builds(now);
            let chosen = if has_room { self.choose(now) } else { None };
            let Some(at) = chosen else {
                let may_go_on = self.running_turns > 0 || awaits_build && has_room;
                return if may_go_on { Next::Wait } else { Next::Stop };
            };
            let state = &mut self.strategies[at];
            if state.undelivered.len() == RESULT_LAG
                && let Some((input, seen)) =
                    state.undelivered.pop_front().and_then(|oldest| oldest.observed)
            {
                state.scheduled.strategy.observe(&input, &seen);
            }
            let Some(make) = state.scheduled.strategy.propose(state.turn) else {
                state.status = Status::Finished;
                continue;
            };
            let is_exhaustive = state.scheduled.strategy.is_exhaustive().is_some();
            let turn = Turn {
                number: state.number,
                variant: state.scheduled.variant,
                is_observed: state.scheduled.strategy.learns(),
                is_exhaustive,
                is_small: state.is_small(),
                is_rationed: self.goes_by_clock
                    && state.is_small()
                    && state.scheduled.strategy.is_random(),
                strategy: at,
                began: now,
            };
            if turn.is_observed {
                state.undelivered.push_back(PendingResult {
                    number: turn.number,
                    is_finished: false,
                    observed: None,
                });
            }
            state.history.running_since.push(now);
            state.history.turns_taken = state.history.turns_taken.saturating_add(1);
            state.seek(state.turn + 1, |turn| self.order.number(at, turn), self.shard);
            self.running_turns += 1;
            return Next::Take(turn, make);
        }
    }

    fn active(&self) -> impl Iterator<Item = &StrategyState> {
        self.strategies.iter().filter(|state| state.status == Status::Active)
    }

    /// Starts the second builds that are due and notes those that are done. Says whether one is still awaited.
    fn poll_builds(&mut self, now: Duration) -> bool {
        let next_number = self.active().map(|state| state.number).min();
        let mut awaits_build = false;
        for state in &mut self.strategies {
            let Some(build) = &state.scheduled.build else { continue };
            let is_wanted =
                self.end.is_none_or(|(number, _)| state.number < number && !self.goes_by_clock);
            if state.status != Status::Active || !is_wanted {
                continue;
            }
            if now >= BUILD_DELAY || Some(state.number) == next_number {
                build.start();
            }
            match build.finished() {
                None => awaits_build = true,
                Some(None) => state.status = Status::Finished,
                Some(Some(_)) => state.scheduled.build = None,
            }
        }
        awaits_build
    }

    fn has_slow_strategy(&self, now: Duration) -> bool {
        self.strategies.iter().any(|state| {
            let expected = usual_time(state.scheduled.strategy.volume());
            state.history.time(now)
                > self.grace + expected.saturating_mul(state.history.turns_taken)
        })
    }

    fn judged_small_inputs(&self) -> u64 {
        let small = self.strategies.iter().filter(|state| state.is_small());
        small.map(|state| state.history.judged_inputs).sum()
    }

    /// The strategy whose turn is next, unless it has to wait.
    fn choose(&self, now: Duration) -> Option<usize> {
        let blocker = self.strategies.iter().position(StrategyState::blocks_later_ones);
        let unblocked =
            self.strategies.iter().enumerate().take(blocker.map_or(usize::MAX, |at| at + 1));
        let wanted = unblocked.filter(|(_, state)| {
            let History { turns_taken, finished_time, .. } = state.history;
            state.status == Status::Active
                && self.end.is_none_or(|(number, since)| {
                    let is_quick =
                        turns_taken > 0 && now + finished_time / turns_taken < since + CATCH_UP;
                    state.number < number && (!self.goes_by_clock || is_quick)
                })
        });
        let is_ready = |(_, state): &(usize, &StrategyState)| state.is_ready();
        let chosen = if self.goes_by_clock && self.end.is_none() {
            let favours_small = self.judged_small_inputs() < ENOUGH_SMALL_INPUTS;
            wanted.filter(is_ready).min_by_key(|(_, state)| {
                let boost = match state.scheduled.timing.priority {
                    Priority::Small if favours_small => SMALL_BOOST,
                    Priority::Reserve => RESERVE_BOOST,
                    _ => 1,
                };
                self.time_charged(state, now) / (state.scheduled.timing.share as u32 * boost)
            })
        } else if self.budget.runs.is_none() {
            // A turn that has to wait is made up for later.
            wanted.filter(is_ready).min_by_key(|(_, state)| state.number)
        } else {
            // No turn may overtake a waiting one, since the others could use up the runs meanwhile.
            wanted.min_by_key(|(_, state)| state.number).filter(is_ready)
        };
        chosen.map(|(at, _)| at)
    }

    /// The time that counts against a strategy's share.
    ///
    /// A strategy that has had no turn has spent nothing, and would go before all others. Its turn
    /// may be very slow, so it is charged what one has cost on inputs no larger than its own, or at
    /// least a quarter of the slowest turn.
    fn time_charged(&self, state: &StrategyState, now: Duration) -> Duration {
        let is_urgent =
            matches!(state.scheduled.timing.priority, Priority::Urgent | Priority::Blocking);
        if state.history.turns_taken > 0 || is_urgent {
            return state.history.time(now);
        }
        let costs = self.strategies.iter().map(|other| {
            let is_alike =
                other.scheduled.strategy.volume() <= state.scheduled.strategy.volume() * 2;
            other.history.time(now)
                / other.history.turns_taken.max(1)
                / if is_alike { 1 } else { 4 }
        });
        costs.max().unwrap_or_default()
    }

    pub fn finish(
        &mut self,
        turn: Turn,
        now: Duration,
        result: TurnResult,
        observed: Option<Observed>,
    ) {
        self.running_turns -= 1;
        let is_last = self.active().count() == 1;
        let StrategyState { history, undelivered, status, .. } =
            &mut self.strategies[turn.strategy];
        if let Some(pending) = undelivered.iter_mut().find(|pending| pending.number == turn.number)
        {
            *pending = PendingResult { number: turn.number, is_finished: true, observed };
        }
        history.finished_time += now.saturating_sub(turn.began);
        let place = history.running_since.iter().position(|&began| began == turn.began);
        history.running_since.swap_remove(place.expect("the turn was under way"));
        match result {
            TurnResult::Judged => {
                self.judged_inputs += 1;
                history.judged_inputs += 1;
                history.last_judged_at = now;
                history.waste = 0;
            }
            // A listing gets past any stretch of repeats, and of invalid inputs if time bounds it.
            TurnResult::Repeat if turn.is_exhaustive => {}
            TurnResult::Wasted if turn.is_exhaustive && self.budget.time.is_some() => {}
            TurnResult::Repeat => history.waste += 10,
            TurnResult::Wasted => history.waste += 1,
        }
        // Some generators take their seed from the clock, and so print one input for a whole second.
        let may_end = (self.budget.ends_when_dry || self.budget.time.is_none())
            && now >= history.last_judged_at + Duration::from_secs(1);
        let is_useless = history.waste >= 10 * (MOST_REPEATS + 10 * history.judged_inputs);
        if is_useless && *status == Status::Active && (may_end || !is_last) {
            *status = Status::Dropped;
        }
    }

    /// Starts the strategies that were in reserve. Their turns are overdue by number, so turns go by the clock.
    pub fn call_up_reserves(&mut self) {
        for state in self.strategies.iter_mut().filter(|state| state.status == Status::InReserve) {
            (state.status, self.goes_by_clock) = (Status::Active, true);
        }
    }

    /// Lets no turn start after this moment.
    pub fn end_by(&mut self, moment: Duration) {
        self.deadline = self.deadline.min(moment);
    }

    /// How much longer a generator or a reference may run. The solution is never cut short, as it may yet fail.
    pub fn time_left(&self, now: Duration) -> Duration {
        if self.end.is_some() {
            return Duration::MAX;
        }
        self.deadline.saturating_add(OVERTIME).saturating_sub(now)
    }

    /// Lets only the turns before input `number` start.
    pub fn end_at(&mut self, number: u64, now: Duration) {
        self.end = Some((number, self.end.map_or(now, |(_, since)| since)));
    }

    /// Whether a turn that is under way may still change the result, and is worth waiting for.
    pub fn wants(&self, number: u64, now: Duration) -> bool {
        self.end.is_none_or(|(earliest, since)| {
            number < earliest && (now < since + CATCH_UP * 4 || !self.has_slow_strategy(now))
        })
    }

    /// Whether some strategy has proposed every valid input that belongs to this shard.
    fn has_listed_all(&self) -> bool {
        self.strategies.iter().any(|state| {
            state.status == Status::Finished
                && state.scheduled.strategy.is_exhaustive() == Some(true)
        })
    }

    /// Whether every valid input was proposed, in a search that may have stopped just after the last one.
    pub fn conclude_listing(&mut self) -> bool {
        for state in &mut self.strategies {
            if state.status == Status::Active
                && state.scheduled.strategy.is_exhaustive() == Some(true)
                && state.scheduled.strategy.propose(state.turn).is_none()
            {
                state.status = Status::Finished;
            }
        }
        self.has_listed_all()
    }

    pub fn is_out_of_inputs(&self) -> bool {
        self.has_listed_all() || self.active().next().is_none()
    }
}

impl StrategyState {
    fn new(scheduled: Scheduled) -> Self {
        let (history, undelivered) = Default::default();
        let is_reserve = scheduled.timing.priority == Priority::Reserve;
        let status = if is_reserve { Status::InReserve } else { Status::Active };
        Self { scheduled, status, turn: 0, number: 0, history, undelivered }
    }

    /// Moves on to the shard's first turn at or after `from`. If the strategy's numbers fall in
    /// step with the shards, there may be none.
    fn seek(&mut self, from: u64, number_of: impl Fn(u64) -> u64, shard: Shard) {
        let turns = (from..).take(64 * usize::from(shard.count()));
        match turns.map(|turn| (turn, number_of(turn))).find(|&(_, number)| shard.owns(number)) {
            Some(own) => (self.turn, self.number) = own,
            None => self.status = Status::Dropped,
        }
    }

    /// True once the strategy's build exists, and the result that its next turn depends on has arrived.
    fn is_ready(&self) -> bool {
        self.scheduled.build.is_none()
            && (self.undelivered.len() < RESULT_LAG || self.undelivered[0].is_finished)
    }

    fn is_small(&self) -> bool {
        self.scheduled.timing.priority == Priority::Small
    }

    fn blocks_later_ones(&self) -> bool {
        let is_unstarted = self.status == Status::Active && self.history.turns_taken == 0;
        self.scheduled.timing.priority == Priority::Blocking
            && (is_unstarted || !self.history.running_since.is_empty())
    }
}

impl History {
    /// The time that the strategy has had, including that of its running turns.
    fn time(&self, now: Duration) -> Duration {
        let running = self.running_since.iter().map(|&began| now.saturating_sub(began));
        self.finished_time + running.sum::<Duration>()
    }
}
