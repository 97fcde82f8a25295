//! Valid inputs that are grown from others by edits, for a validator that rejects most fresh ones.
//!
//! An edit of a valid input is far more often valid than a fresh draw is. The inputs that pass are
//! kept by size, and each may be edited again, so the sizes climb step by step to the full one.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use refute_generators::{Extent, Generator, Input, Mutator, Parents};

use super::random::numbers_of_turn;
use super::space::aim;
use super::{InputSpace, MakeInput, Strategy, lazily};
use crate::stress::candidate::Candidate;
use crate::stress::executor::Observation;

/// How many inputs are kept of each size: the newest.
const KEPT: usize = 8;
/// Half of the turns edit an input of one of the so many smallest sizes, since those are cheap.
const SMALL_SIZES: usize = 4;

struct Grown {
    generator: Arc<Generator>,
    mutator: Arc<Mutator>,
    /// The valid inputs, by the logarithm of their volume.
    by_size: BTreeMap<u32, VecDeque<Arc<Input>>>,
    seed: u64,
}

pub fn grown(space: &InputSpace) -> Box<dyn Strategy> {
    let spec = &space.file.spec;
    let mut grown = Grown {
        generator: Generator::new(spec).into(),
        mutator: Mutator::new(spec, &space.palette).into(),
        by_size: BTreeMap::new(),
        seed: space.seed.rotate_left(17),
    };
    space.examples.iter().for_each(|input| grown.keep(input));
    Box::new(grown)
}

impl Grown {
    fn keep(&mut self, input: &Input) {
        let size = (input.volume() as u64 + 1).pow(2).ilog2();
        let kept = self.by_size.entry(size).or_default();
        kept.push_front(input.clone().into());
        kept.truncate(KEPT);
    }
}

impl Strategy for Grown {
    fn propose(&mut self, turn: u64) -> Option<MakeInput> {
        let (mut below, seed, sizes) =
            (numbers_of_turn(self.seed, turn), self.seed, self.by_size.len());
        let place = match below(8) {
            0 => sizes,
            1 | 2 => sizes.saturating_sub(1),
            3 => below(sizes as u64) as usize,
            _ => below(sizes.min(SMALL_SIZES) as u64) as usize,
        };
        let Some(kept) = self.by_size.values().nth(place) else {
            // The tiniest fresh inputs are the likeliest to be valid, and start new lines of descent.
            let scale = Extent { length: 1 + below(4), value: 10 << below(30), cases: 1 };
            let generator = self.generator.clone();
            return lazily(move || generator.draw(seed, turn, aim(scale, 0)).ok());
        };
        let (input, mutator) =
            (kept[below(kept.len() as u64) as usize].clone(), self.mutator.clone());
        if below(4) < if place + 1 == sizes { 3 } else { 1 } {
            return lazily(move || mutator.grow(&input, seed, turn));
        }
        lazily(move || {
            let parents = Parents { input: &input, comparisons: &[], donor: &input };
            mutator.mutate(parents, usize::MAX, seed, turn)
        })
    }

    fn learns(&self) -> bool {
        true
    }

    fn observe(&mut self, candidate: &Candidate, _: &Observation) {
        candidate.input().inspect(|input| self.keep(input));
    }
}
