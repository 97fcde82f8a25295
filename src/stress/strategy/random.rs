//! Random inputs of a spec, within one band of lengths.

use std::ops::RangeInclusive;
use std::sync::Arc;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use refute_generators::{Aim, Extent, Generator};

use super::space::aim;
use super::{InputSpace, Strategy, from_fn, lazily};
use crate::stress::candidate::Candidate;

/// How far values stray from the simplest. Narrow ranges make them collide, and wide ones overflow.
const SMALL_VALUES: &[u128] = &[1, 2, 3, 5, 10, 30];
const ANY_VALUES: &[u128] = &[2, 10, 100, 1000, 1_000_000, 1_000_000_000, u128::MAX, u128::MAX];

const FIRST_LENGTH: u64 = 5;
const TURNS_TO_LENGTHEN: u64 = 8;
const TURNS_TO_DOUBLE: u64 = 3;

pub fn small_values(space: &InputSpace, lengths: RangeInclusive<u64>) -> Box<dyn Strategy> {
    band(space, lengths, SMALL_VALUES)
}

pub fn any_values(space: &InputSpace, lengths: RangeInclusive<u64>) -> Box<dyn Strategy> {
    // A spec that allows no such length can be large only by its values.
    let values = if space.reach.length < *lengths.start() { &[u128::MAX] } else { ANY_VALUES };
    band(space, lengths, values)
}

/// The random numbers of one turn. Each call gives one below its argument.
pub fn numbers_of_turn(seed: u64, turn: u64) -> impl FnMut(u64) -> u64 {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    rng.set_stream(turn);
    move |bound| rng.next_u64() % bound.max(1)
}

fn band(
    space: &InputSpace,
    lengths: RangeInclusive<u64>,
    values: &'static [u128],
) -> Box<dyn Strategy> {
    let [least, most] = [*lengths.start(), *lengths.end()].map(|end| end.min(space.reach.length));
    // Each band has a seed of its own, so that two bands do not draw the same inputs.
    let seed = space.seed ^ lengths.end().rotate_left(32);
    let generator = Arc::new(Generator::new(&space.file.spec));
    let volume = space.volume(least.midpoint(most));
    let space = space.clone();
    from_fn(volume, move |turn| {
        let mut below = numbers_of_turn(seed, turn);
        // Of two draws the smaller counts half of the time, which favours the cheaper end.
        let offset = below(most - least + 1);
        let length = least + if least > 1 && below(2) == 0 { below(offset + 1) } else { offset };
        // The number of cases varies, so that some inputs remain when the reference cannot take full ones.
        let full = space.cases(length);
        let cases = match below(4) {
            _ if turn == 0 => 1,
            0 => full >> below(u64::from(full.ilog2()) + 1),
            _ => full,
        };
        // A brute force may take seconds for a pack of cases, or for one of ten elements. So the
        // shortest band grows turn by turn, which quick programs get through in a moment.
        let (length, cases) = if least == 1 && space.packs_cases() {
            let most_cases = 1 << (turn / TURNS_TO_DOUBLE).min(30);
            (length.min(FIRST_LENGTH + turn / TURNS_TO_LENGTHEN), cases.min(most_cases))
        } else {
            (length, cases)
        };
        let value = values[below(values.len() as u64) as usize];
        let aim = aim(Extent { length, value, cases }, volume);
        let generator = generator.clone();
        // If no input at all can be drawn, the spec is at fault. The search's first draw finds that out.
        if turn == 0 && values == SMALL_VALUES && space.must_have_inputs {
            let file = space.file.clone();
            return Some(Box::new(move |_, _| {
                let drawn = generator.draw(seed, turn, Aim { max_waste: None, ..aim });
                Ok(Some(Candidate::typed(drawn.map_err(|error| file.explain(error))?)))
            }));
        }
        lazily(move || generator.draw(seed, turn, aim).ok())
    })
}
