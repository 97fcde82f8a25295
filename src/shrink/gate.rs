//! The one gate that every candidate passes: valid, simpler, not seen before, and still failing.

use std::collections::HashSet;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use refute_generators::{Edit, Editor, Input, Spec};

use super::budget::WorkBudget;
use super::{Control, Minimised, Oracle, Pass};

pub struct Gate<'a> {
    pub spec: &'a Spec,
    /// The best input so far.
    pub best: Editor<'a>,
    oracles: Vec<&'a mut dyn Oracle>,
    control: &'a Control<'a>,
    passed: HashSet<blake3::Hash>,
    fault: Option<anyhow::Error>,
    runs: u64,
    gains: u64,
    budget: WorkBudget,
    /// Whether candidates were left untried since the last gain.
    corner_cut: bool,
    /// The time that all runs took together.
    run_time: Duration,
}

/// A valid input that is simpler than the best, and has yet to be run.
struct Candidate<T> {
    tag: T,
    /// Which of the pass's candidates it is, from 1.
    number: usize,
    input: Input,
    hash: blake3::Hash,
}

impl<'a> Gate<'a> {
    pub fn new(
        spec: &'a Spec,
        start: Input,
        oracles: Vec<&'a mut dyn Oracle>,
        control: &'a Control,
    ) -> Self {
        let budget = WorkBudget::new(start.volume());
        let best = Editor::new(spec, start);
        Gate {
            spec,
            best,
            oracles,
            control,
            passed: HashSet::new(),
            fault: None,
            runs: 0,
            gains: 0,
            budget,
            corner_cut: false,
            run_time: Duration::ZERO,
        }
    }

    pub fn is_stopped(&self) -> bool {
        self.fault.is_some() || (self.control.stop)()
    }

    pub fn run_pass(&mut self, number: usize, shares: usize, pass: Pass) {
        self.budget.begin(number, shares);
        if !self.is_spent() {
            pass(self);
        }
        self.corner_cut |= self.is_spent();
    }

    /// Whether the present pass should end.
    pub fn is_spent(&self) -> bool {
        self.budget.left() == 0 || self.is_stopped()
    }

    /// How many candidates make one share of work, at the input's present size.
    pub fn share(&self) -> usize {
        self.budget.share()
    }

    /// Notes that a pass has left candidates untried.
    pub fn cut_corner(&mut self) {
        self.corner_cut = true;
    }

    /// How long a run has taken on average.
    pub fn pace(&self) -> Duration {
        self.run_time.div_f64(self.runs.max(1) as f64)
    }

    /// The best input's tokens and letters.
    pub fn size(&self) -> (usize, usize) {
        self.best.input().size()
    }

    /// How many candidates have been accepted.
    pub fn gains(&self) -> u64 {
        self.gains
    }

    pub fn finish(self) -> Minimised {
        Minimised {
            finished: !self.is_stopped() && !self.corner_cut,
            fault: self.fault,
            runs: self.runs,
            input: self.best.into_input(),
        }
    }

    /// Accepts the first of `edits` that helps, and says whether one did.
    pub fn any_edit(&mut self, edits: impl IntoIterator<Item = Edit>) -> bool {
        self.first_edit(edits.into_iter().map(|edit| ((), edit))).is_some()
    }

    /// Accepts the first of `edits` that helps, and gives its tag.
    pub fn first_edit<T>(&mut self, edits: impl IntoIterator<Item = (T, Edit)>) -> Option<T> {
        self.first(edits, |best, edit| best.apply(&edit))
    }

    /// Accepts the first candidate that helps, and gives its tag. Several run at once, but a later
    /// one never wins over an earlier one.
    pub fn first<T, C>(
        &mut self,
        candidates: impl IntoIterator<Item = (T, C)>,
        mut make: impl FnMut(&Editor, C) -> Option<Input>,
    ) -> Option<T> {
        let mut candidates = candidates.into_iter().take(self.budget.left()).zip(1..);
        let mut made = 0;
        loop {
            let mut batch: Vec<Candidate<T>> = Vec::new();
            while batch.len() < self.oracles.len() && !self.is_stopped() {
                let Some(((tag, candidate), number)) = candidates.next() else { break };
                made = number;
                let Some(input) = make(&self.best, candidate) else { continue };
                let hash = blake3::hash(input.text());
                let known =
                    self.passed.contains(&hash) || batch.iter().any(|other| other.hash == hash);
                if input.complexity() < self.best.input().complexity() && !known {
                    batch.push(Candidate { tag, number, input, hash });
                }
            }
            if batch.is_empty() {
                self.budget.spend(made);
                return None;
            }
            let accepted = self.accept_first(batch);
            (self.control.progress)(self.best.input(), self.runs);
            if let Some((tag, number)) = accepted {
                // Those made ahead for other threads are free, or their number would matter.
                self.budget.spend(number);
                self.budget.accept(self.best.input().volume());
                self.corner_cut = false;
                return Some(tag);
            }
        }
    }

    /// Runs a whole batch. The first that still fails becomes the best, and gives its tag and number.
    fn accept_first<T>(&mut self, batch: Vec<Candidate<T>>) -> Option<(T, usize)> {
        let verdicts = self.run(batch.iter().map(|candidate| candidate.input.text()));
        let mut accepted = None;
        for (Candidate { tag, number, input, hash }, fails) in batch.into_iter().zip(verdicts) {
            match fails {
                Ok(false) => _ = self.passed.insert(hash),
                _ if accepted.is_some() || self.fault.is_some() => {}
                Ok(true) => {
                    self.best = Editor::new(self.spec, input);
                    self.gains += 1;
                    accepted = Some((tag, number));
                }
                Err(fault) => self.fault = Some(fault),
            }
        }
        accepted
    }

    fn run<'t>(&mut self, texts: impl ExactSizeIterator<Item = &'t [u8]>) -> Vec<Result<bool>> {
        let (count, started) = (texts.len() as u32, Instant::now());
        let mut jobs = texts.zip(&mut self.oracles);
        let verdicts = thread::scope(|scope| {
            let own = jobs.next();
            let others: Vec<_> =
                jobs.map(|(text, oracle)| scope.spawn(|| oracle.fails(text))).collect();
            let own = own.map(|(text, oracle)| oracle.fails(text));
            let joined = others.into_iter().map(|thread| {
                thread.join().unwrap_or_else(|cause| std::panic::resume_unwind(cause))
            });
            own.into_iter().chain(joined).collect()
        });
        self.runs += u64::from(count);
        self.run_time += started.elapsed() * count;
        verdicts
    }
}
