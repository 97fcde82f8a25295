//! Inputs that are grown from others by edits, where fresh ones are seldom valid or nearly all have one answer.
//!
//! An edit of an input keeps what is rare about it far more often than a fresh draw has that. The
//! inputs that pass are kept by answer and by size, and each may be edited again. So every common
//! answer gets as many turns as all the others together, and the sizes climb to the full one.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::Arc;

use refute_generators::{Extent, Generator, Input, Mutator, Parents};

use super::random::numbers_of_turn;
use super::space::aim;
use super::{InputSpace, MakeInput, Strategy, lazily};
use crate::stress::candidate::{Candidate, Provenance};
use crate::stress::executor::Observation;

/// How many inputs are kept of each size: the newest. Of a long size, fewer are.
const KEPT: usize = 8;
const KEPT_VOLUME: usize = 400_000;
/// Half of the turns edit an input of one of the so many smallest sizes, since those are cheap.
const SMALL_SIZES: usize = 4;

/// Counts answers, to tell those that many inputs share.
#[derive(Default)]
pub struct AnswerCounts {
    counts: HashMap<blake3::Hash, u64>,
    all: u64,
}

impl AnswerCounts {
    /// Counts an answer, and says whether it is a common one.
    pub fn note(&mut self, answer: blake3::Hash) -> bool {
        let count = self.counts.entry(answer).or_default();
        (*count, self.all) = (*count + 1, self.all + 1);
        *count >= 8 && *count * 8 >= self.all
    }
}

struct Grown {
    generator: Arc<Generator>,
    mutator: Arc<Mutator>,
    /// The inputs that are tried as they are, before any edit.
    examples: Arc<[Input]>,
    /// One for each common answer, and one for all other answers.
    families: Vec<Family>,
    answers: AnswerCounts,
    seed: u64,
    volume: u64,
}

struct Family {
    answer: Option<blake3::Hash>,
    /// The valid inputs, by the logarithm of their volume.
    by_size: BTreeMap<u32, VecDeque<Arc<KeptInput>>>,
}

struct KeptInput {
    input: Input,
    answer: Option<blake3::Hash>,
    comparisons: Vec<[i64; 2]>,
}

pub fn grown(space: &InputSpace) -> Box<dyn Strategy> {
    let spec = &space.file.spec;
    Box::new(Grown {
        generator: Generator::new(spec).with_palette(&space.palette).into(),
        mutator: Mutator::new(spec, &space.palette).into(),
        examples: space.examples.clone(),
        families: Vec::new(),
        answers: AnswerCounts::default(),
        seed: space.seed.rotate_left(17),
        volume: spec.full_volume() / 8,
    })
}

impl Strategy for Grown {
    fn volume(&self) -> u64 {
        self.volume
    }

    fn propose(&mut self, turn: u64) -> Option<MakeInput> {
        if let Some(example) = self.examples.get(turn as usize).cloned() {
            return lazily(|| Some(example));
        }
        let (mut below, seed) = (numbers_of_turn(self.seed, turn), self.seed);
        let family = self.families.get(below(self.families.len() as u64) as usize);
        let sizes = family.map_or(0, |family| family.by_size.len());
        let place = match below(8) {
            0 => sizes,
            1 | 2 => sizes.saturating_sub(1),
            3 => below(sizes as u64) as usize,
            _ => below(sizes.min(SMALL_SIZES) as u64) as usize,
        };
        let Some(kept) = family.and_then(|family| family.by_size.values().nth(place)) else {
            // The tiniest fresh inputs are the likeliest to be valid, and start new lines of descent.
            let scale = Extent { length: 1 + below(4), value: 10 << below(30), cases: 1 };
            let generator = self.generator.clone();
            return lazily(move || generator.draw(seed, turn, aim(scale, 0)).ok());
        };
        let (parent, mutator) =
            (kept[below(kept.len() as u64) as usize].clone(), self.mutator.clone());
        let grows = below(4) < if place + 1 == sizes { 3 } else { 1 };
        Some(Box::new(move |_, _| {
            let KeptInput { input, answer, comparisons } = &*parent;
            let parents = Parents { input, comparisons, donor: input };
            // An input of the full size cannot grow, and is changed instead.
            let grown = if grows { mutator.grow(input, seed, turn) } else { None };
            let changed = || {
                let changed = mutator.mutate(parents, usize::MAX, seed, turn)?;
                Some(Candidate::typed(changed).with(Provenance::Edit(*answer)))
            };
            Ok(grown.map(Candidate::typed).or_else(changed))
        }))
    }

    fn learns(&self) -> bool {
        true
    }

    fn observe(&mut self, candidate: &Candidate, seen: &Observation) {
        let Some(input) = candidate.input().cloned() else { return };
        let answer = seen.answer.iter().flatten().next().map(|answer| blake3::hash(answer));
        let common = answer.filter(|&answer| self.answers.note(answer));
        let at = self.families.iter().position(|family| family.answer == common);
        let at = at.unwrap_or_else(|| {
            // An answer that has become common takes its inputs out of the other families.
            for family in &mut self.families {
                family.by_size.retain(|_, kept| {
                    kept.retain(|kept| kept.answer != common);
                    !kept.is_empty()
                });
            }
            self.families.push(Family { answer: common, by_size: BTreeMap::new() });
            self.families.len() - 1
        });
        let volume = input.volume() + 1;
        let kept = self.families[at].by_size.entry((volume as u64).pow(2).ilog2()).or_default();
        kept.push_front(KeptInput { input, answer, comparisons: seen.comparisons() }.into());
        kept.truncate((KEPT_VOLUME / volume).clamp(1, KEPT));
    }
}

#[cfg(test)]
mod tests {
    use refute_generators::Spec;

    use super::*;
    use crate::cancel::Cancel;
    use crate::problem::SpecFile;
    use crate::stress::candidate::read;
    use crate::text::tokens;

    #[test]
    fn the_rare_answer_of_an_example_is_grown_to_full_size_and_flipped() {
        let spec = Spec::parse("n: 1..200\na[n]: 1..1e9").unwrap();
        let examples = [read(&spec, b"3\n5 62674 9\n").unwrap()].into();
        let file = SpecFile { path: "input.spec".into(), spec, is_narrowed: false };
        let mut strategy = grown(&InputSpace { examples, ..InputSpace::new(&file, 1, false) });
        let (mut longest, mut flips) = (0, 0);
        for turn in 0..600 {
            let make = strategy.propose(turn).unwrap();
            let Some(candidate) = make(0, Cancel::NEVER).unwrap() else { continue };
            let is_rare = tokens(candidate.text()).any(|token| token == b"62674");
            if is_rare {
                longest = longest.max(tokens(candidate.text()).count());
            } else if candidate.provenance == Provenance::Edit(Some(blake3::hash(b"true"))) {
                flips += 1;
            }
            let answer = Some(Ok(is_rare.to_string().into_bytes()));
            strategy.observe(&candidate, &Observation { answer, ..Observation::default() });
        }
        assert!(longest > 150 && flips > 5, "{longest} {flips}");
    }
}
