//! The ways to propose inputs, and the list of those that each search uses.

mod corners;
mod drawn;
mod generator;
mod listed;
mod pieces;
mod probe;
mod sizes;

use anyhow::Result;
use refute_generators::Input;

pub use generator::GeneratorProgram;

use super::candidate::Candidate;
use super::executor::Observation;
use crate::cancel::Cancel;
use crate::problem::SpecFile;
use corners::Corners;
use drawn::Drawn;
use listed::{Exhaustive, Swept};
use pieces::Pieces;
use probe::Probe;
use sizes::Sizes;

/// A numbered supply of inputs. The input of each turn may depend on the seed, the turn and what
/// the strategy has observed, but never on a clock.
pub trait Strategy: Send {
    fn pace(&self) -> Pace;

    /// How to make the input of `turn`, unless there are no more. Turns only rise, and may leave
    /// gaps. Other threads wait for this call, so slow work belongs in the recipe.
    fn propose(&mut self, turn: u64) -> Option<Recipe>;

    /// Whether it wants [`Self::observe`] to be called.
    fn learns(&self) -> bool {
        false
    }

    /// Hears of the inputs that any strategy proposed. With quick programs, timing changes neither
    /// their order nor which of them come before a given turn.
    fn observe(&mut self, _: &Candidate, _: &Observation) {}

    /// For one that lists inputs in order, whether it has left out no valid input so far.
    fn is_exhaustive(&self) -> Option<bool> {
        None
    }

    /// The full-size shapes that it means to try.
    fn shapes(&self) -> Vec<String> {
        Vec::new()
    }
}

pub type Strategies = Vec<Box<dyn Strategy>>;

/// Makes an input on the thread with the given number. There may turn out to be none.
pub type Recipe = Box<dyn FnOnce(usize, Cancel) -> Result<Option<Candidate>> + Send>;

/// What a strategy asks of the scheduler.
#[derive(Clone, Copy)]
pub struct Pace {
    /// Its part of the time, out of about 100.
    pub share: u64,
    /// The tokens and letters in a usual input of its.
    pub volume: u64,
    /// How many small inputs go before its first, if the programs are quick.
    pub delay: u64,
    /// Whether its first input must come early however slow the programs are.
    pub is_urgent: bool,
    /// Whether the strategies after it in the list wait for the result of its first input.
    pub is_gate: bool,
}

impl Pace {
    pub fn new(share: u64, volume: u64, delay: u64) -> Self {
        Self { share, volume, delay, is_urgent: false, is_gate: false }
    }
}

/// The recipe for an input that is made already.
fn ready(candidate: Result<Option<Candidate>>) -> Recipe {
    Box::new(|_, _| candidate)
}

/// A search of a spec. Most mistakes show on small inputs, which are also the cheapest, so those
/// come first and get most of the time. Without a reference only crashes and limits can show, so
/// large inputs do not wait. With slow programs, each strategy has its first turn in this order.
pub fn of_spec(file: &SpecFile, seed: u64, packs: bool, has_reference: bool) -> Strategies {
    let sizes = Sizes::new(file, seed, packs);
    let wait = |inputs| if has_reference { inputs } else { inputs / 64 };
    let mut all = small(&sizes, 0);
    all.extend(Probe::of(&sizes, 48).filter(|_| has_reference));
    all.push(Box::new(Corners::at_medium_size(&sizes, 10, wait(192))));
    all.push(Box::new(Corners::at_full_size(&sizes, 18, wait(512))));
    for (lengths, delay) in [(11..=100, 64), (101..=3000, 512), (3001..=u64::MAX, 2048)] {
        let is_last = sizes.reach.length <= *lengths.end();
        all.push(Box::new(Drawn::any_values(&sizes, lengths, 8, wait(delay))));
        if is_last {
            break;
        }
    }
    all
}

fn small(sizes: &Sizes, delay: u64) -> Strategies {
    let mut all: Strategies = vec![
        Box::new(Drawn::small_values(sizes, 1..=7, 20, delay)),
        Box::new(Drawn::any_values(sizes, 1..=10, 20, delay + 8)),
    ];
    // A listing would ignore the ends and shapes that the user chose.
    if !sizes.file.spec.is_steered() {
        // Packs go through small values far faster than a listing of single cases does.
        all.insert(0, Box::new(Swept::new(sizes, if sizes.packs() { 1 } else { 14 }, delay)));
    }
    all
}

/// Every valid input once, smallest first.
pub fn exhaustive(file: &SpecFile) -> Strategies {
    vec![Box::new(Exhaustive::new(file))]
}

/// A search for something small that fails as `whole` does: its pieces, and if there is a `seed`,
/// fresh inputs too. Those start later, since a piece tells the user more.
pub fn smaller_than(
    whole: &Input,
    file: &SpecFile,
    seed: Option<u64>,
    cancel: Cancel,
) -> Strategies {
    let mut all = Pieces::of(&file.spec, whole, cancel);
    if let Some(seed) = seed {
        let sizes = Sizes::new(file, seed, false);
        all.extend(small(&sizes, 200));
        all.extend(Probe::of(&sizes, 200));
        all.push(Box::new(Drawn::any_values(&sizes, 11..=100, 10, 200)));
        all.push(Box::new(Corners::at_medium_size(&sizes, 5, 200)));
    }
    all
}
