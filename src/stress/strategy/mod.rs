//! The ways to propose inputs, and the list of those that each search uses.

mod climb;
mod corners;
mod corpus;
mod drawn;
mod generator;
mod listed;
mod pieces;
mod probe;
mod sizes;
mod structured;
mod under;

use anyhow::Result;
use refute_generators::Input;
use refute_generators::search::Palette;

pub use climb::words;
pub use generator::GeneratorProgram;
pub use sizes::Sizes;

use super::candidate::Candidate;
use super::executor::{Observation, Variant};
use super::second_build::SecondBuild;
use crate::cancel::Cancel;
use crate::problem::SpecFile;
use climb::{Climb, Measure};
use corners::Corners;
use corpus::Corpus;
use drawn::Drawn;
use listed::{Exhaustive, Swept};
use pieces::Pieces;
use probe::Probe;
use structured::{Structured, Thresholds};
use under::Under;

/// The strategies that need a traced build start after about this many small inputs, which quick
/// programs get through in a second or two.
const TRACE_DELAY: u64 = 6000;
/// Sanitizers are for a search with no reference, which has little else to find on small inputs.
const SANITIZE_DELAY: u64 = 2000;

/// A numbered supply of inputs. The input of each turn may depend on the seed, the turn and what
/// the strategy has observed, but never on a clock.
pub trait Strategy: Send {
    fn pace(&self) -> Pace;

    /// How to make the input of `turn`, unless there are no more. Turns only rise, and may leave
    /// gaps. Other threads wait for this call, so slow work belongs in the recipe.
    fn propose(&mut self, turn: u64) -> Option<Recipe>;

    /// Whether it has all that it needs for its first turn. If that `is_due`, it should get it.
    fn readiness(&self, _is_due: bool) -> Readiness {
        Readiness::Ready
    }

    /// Whether it wants [`Self::observe`] to be called.
    fn learns(&self) -> bool {
        false
    }

    /// Hears what came of its own inputs. Timing changes neither their order, nor which of them come
    /// before a given turn.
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

pub enum Readiness {
    Ready,
    Waiting,
    Never,
}

/// What a guided search knows of the programs.
#[derive(Default)]
pub struct Guide<'a> {
    pub palette: Palette,
    pub traced: Option<&'a SecondBuild>,
    /// The variants in which the solution may refute itself, each with any build that it needs.
    pub self_checks: Vec<(Variant, Option<&'a SecondBuild>)>,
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

/// What guidance adds to [`of_spec`]. Random inputs find most mistakes at once, so all of it waits
/// a little, and whatever needs a second build waits longer.
pub fn guided(file: &SpecFile, seed: u64, packs: bool, guide: &Guide) -> Strategies {
    let (sizes, palette) = (&Sizes::new(file, seed, packs), &guide.palette);
    let mut all: Strategies = vec![
        // In an input of a few numbers, their values are all that there is to vary.
        Box::new(Structured::new(
            sizes,
            palette,
            if sizes.reach.length > 10 { 20 } else { 50 },
            128,
        )),
        Box::new(Corpus::new(sizes, palette, 12, 512)),
        Box::new(Corners::hostile(sizes, false, 6, 1024)),
        Box::new(Corners::hostile(sizes, true, 24, 2048)),
        Box::new(Thresholds::new(sizes, palette, 3, 2048)),
    ];
    if guide.traced.is_some() {
        all.push(Under::boxed(
            Box::new(Corpus::new(sizes, palette, 30, TRACE_DELAY)),
            Variant::Traced,
            guide.traced,
        ));
        all.push(Under::boxed(
            Box::new(Climb::new(sizes, Measure::Edges, 14, TRACE_DELAY)),
            Variant::Traced,
            guide.traced,
        ));
    }
    // Other seeds, or these would repeat the inputs of the plain strategies.
    let few_cases = &Sizes::new(file, !seed, true).with_cases(3);
    for &(variant, build) in &guide.self_checks {
        let inputs: Strategies = match variant {
            Variant::Apart => vec![Box::new(Drawn::small_values(few_cases, 1..=8, 16, 8))],
            _ => vec![
                Box::new(Drawn::any_values(few_cases, 1..=40, 10, SANITIZE_DELAY)),
                Box::new(Corners::at_medium_size(few_cases, 10, SANITIZE_DELAY)),
                Box::new(Corners::at_full_size(few_cases, 10, SANITIZE_DELAY).untimed()),
            ],
        };
        all.extend(inputs.into_iter().map(|it| Under::boxed(it, variant, build)));
    }
    all
}

/// A search for the input that takes longest.
pub fn slowest(file: &SpecFile, seed: u64, guide: &Guide) -> Strategies {
    let sizes = &Sizes::new(file, seed, true);
    let climb = |measure| Box::new(Climb::new(sizes, measure, 50, 0));
    vec![
        Box::new(Drawn::small_values(sizes, 1..=7, 1, 0)),
        Box::new(Corners::at_full_size(sizes, 15, 0)),
        Box::new(Corners::hostile(sizes, true, 30, 0)),
        Box::new(Structured::new(sizes, &guide.palette, 4, 0)),
        match guide.traced {
            Some(_) => Under::boxed(climb(Measure::Edges), Variant::Traced, guide.traced),
            None => climb(Measure::Time),
        },
    ]
}

/// A generator's inputs, and after a while others of its in each variant that may refute the solution.
pub fn printed(generator: &GeneratorProgram, jobs: usize, guide: &Guide) -> Strategies {
    let checks = guide.self_checks.iter();
    let later = || generator.strategy(jobs, 1 << 30, Pace::new(50, 0, SANITIZE_DELAY));
    let checks = checks.map(|&(variant, build)| Under::boxed(later(), variant, build));
    [generator.strategy(jobs, 0, Pace::new(100, 0, 0))].into_iter().chain(checks).collect()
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
