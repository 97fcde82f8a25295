//! Keeps the inputs that showed something new, and mutates them.
//!
//! What an input shows is a set of *features*: the kind of each token in its answer, and from a
//! traced run, the edges that it took and how near each comparison came to being equal.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use refute_generators::{Extent, Generator, Input, Mutator, Parents};

use super::random::numbers_of_turn;
use super::space::aim;
use super::{InputSpace, MakeInput, Strategy, lazily};
use crate::stress::candidate::Candidate;
use crate::stress::executor::Observation;
use crate::text::tokens;

/// The length of the longest entry, which keeps runs cheap and each mutation significant.
const LONGEST: u64 = 64;
/// No more inputs are kept once all entries together have this many tokens and letters.
const MOST_KEPT_VOLUME: usize = 500_000;
/// The newest entries have been mutated least, so half of all mutations start from one of so many.
const RECENT: usize = 16;

struct Corpus {
    generator: Arc<Generator>,
    mutator: Arc<Mutator>,
    entries: Vec<Arc<KeptInput>>,
    /// The tokens and letters in all entries together.
    kept_volume: usize,
    features: HashSet<u64>,
    seed: u64,
    cases: u64,
    /// The tokens and letters that a mutated input may have at most, and usually has.
    most_volume: usize,
    volume: u64,
}

struct KeptInput {
    input: Input,
    /// The pairs of numbers that the solution compared on this input.
    comparisons: Vec<[i64; 2]>,
}

pub fn guided_by_answers(space: &InputSpace) -> Box<dyn Strategy> {
    corpus(space, 512)
}

pub fn guided_by_traces(space: &InputSpace) -> Box<dyn Strategy> {
    corpus(space, 6000)
}

/// The `salt` keeps the two corpora of one search from making the same inputs.
fn corpus(space: &InputSpace, salt: u64) -> Box<dyn Strategy> {
    let spec = &space.file.spec;
    let usual = space.spec_up_to(8).full_volume();
    Box::new(Corpus {
        generator: Generator::new(spec).into(),
        mutator: Mutator::new(spec, &space.palette).into(),
        entries: Vec::new(),
        kept_volume: 0,
        features: HashSet::new(),
        seed: space.seed ^ salt << 32,
        cases: space.reach.cases.min(2),
        most_volume: (usual * LONGEST / 8).try_into().unwrap_or(usize::MAX),
        volume: usual * 4,
    })
}

impl Strategy for Corpus {
    fn volume(&self) -> u64 {
        self.volume
    }

    fn propose(&mut self, turn: u64) -> Option<MakeInput> {
        let mut below = numbers_of_turn(self.seed, turn);
        let mut pick = |newest: usize| {
            let age = below(newest.min(self.entries.len()) as u64);
            self.entries.iter().rev().nth(age as usize).cloned()
        };
        let mut parent = pick(if turn.is_multiple_of(2) { RECENT } else { usize::MAX });
        let donor = pick(usize::MAX);
        // Some turns start from a fresh input, since a coincidence of small values may show nothing
        // new until it is stretched.
        if parent.is_some() && below(4) == 0 {
            parent = None;
        }
        let value = [2, 5, 12, 40, u128::MAX][below(5) as usize];
        let aim = aim(Extent { length: 2 + below(11), value, cases: self.cases }, self.volume);
        let stays_fresh = parent.is_none() && below(3) == 0;
        let (generator, mutator) = (self.generator.clone(), self.mutator.clone());
        let Self { seed, most_volume, .. } = *self;
        lazily(move || {
            let parent = match parent {
                Some(kept) => kept,
                None => Arc::new(KeptInput {
                    input: generator.draw(seed, turn, aim).ok()?,
                    comparisons: Vec::new(),
                }),
            };
            if stays_fresh {
                return Some(parent.input.clone());
            }
            let donor = &donor.as_ref().unwrap_or(&parent).input;
            let parents = Parents { input: &parent.input, comparisons: &parent.comparisons, donor };
            mutator.mutate(parents, most_volume, seed, turn)
        })
    }

    fn learns(&self) -> bool {
        true
    }

    fn observe(&mut self, candidate: &Candidate, seen: &Observation) {
        let known = self.features.len();
        self.features.extend(features(seen));
        let is_kept = self.features.len() > known && self.kept_volume < MOST_KEPT_VOLUME;
        if is_kept && let Some(input) = candidate.input() {
            let comparisons = seen.comparisons();
            self.kept_volume += input.volume();
            self.entries.push(KeptInput { input: input.clone(), comparisons }.into());
        }
    }
}

fn features(seen: &Observation) -> Vec<u64> {
    let bits = |number: u128| u128::BITS - number.leading_zeros();
    let mut features = Vec::new();
    if let Some(Ok(answer)) = &seen.answer {
        features.push(hash(("tokens", bits(tokens(answer).count() as u128))));
        features.extend(tokens(answer).take(LONGEST as usize).enumerate().map(|(at, token)| {
            let number = str::from_utf8(token).ok().and_then(|text| text.parse::<f64>().ok());
            match number.map(|number| number as i128) {
                Some(small @ -8..=8) => hash((at == 0, "small", small)),
                Some(number) => hash((at == 0, number < 0, bits(number.unsigned_abs()))),
                // Words such as "YES" differ in one of these, while free strings have few kinds.
                None => hash((at == 0, token[0], token.len().min(12))),
            }
        }));
    }
    if let Some(trace) = &seen.trace {
        let times = |count: u32| if count < 4 { count } else { 1 + bits(count.into()) };
        features.extend(trace.edges.iter().map(|&(edge, count)| hash((edge, times(count)))));
        let nearness = |[left, right]: [i64; 2]| bits(left.abs_diff(right).into()).div_ceil(6);
        features.extend(
            trace.comparisons.iter().map(|&(site, pair)| hash(("miss", site, nearness(pair)))),
        );
    }
    features
}

fn hash(feature: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    feature.hash(&mut hasher);
    hasher.finish()
}
