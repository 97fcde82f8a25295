//! Inputs whose values or lengths are special: to arithmetic, to the sources, or to each other.

use std::sync::Arc;

use refute_generators::{Extent, Generator};

use super::space::{LARGEST_VOLUME, aim};
use super::{InputSpace, Strategy, from_fn, lazily};

/// Both lists are cycled through. Their lengths share no factor with each other or with the number
/// of the palette's themes, so every combination comes up.
const LENGTHS: [u64; 5] = [10, 3, 10, 6, 24];
const VALUES: [u128; 7] = [u128::MAX, u128::MAX, u128::MAX, 1_000_000, u128::MAX, u128::MAX, 2000];
/// The lengths that get a try of their own. Shorter ones turn up by chance.
const RARE_LENGTHS: std::ops::RangeInclusive<i128> = 30..=20_000;

/// Short inputs of values such as primes, powers and the constants in the programs' sources.
pub fn special_values(space: &InputSpace) -> Box<dyn Strategy> {
    let short = space.spec_up_to(LENGTHS[0]);
    let [any_length, full_length] = [&space.file.spec, &short.at_full_length()]
        .map(|spec| Arc::new(Generator::new(spec).with_palette(&space.palette)));
    let cases = space.reach.cases.min(50);
    let seed = !space.seed;
    // Such a value takes longer to make than a token does to run.
    let volume = short.full_volume() * cases * 4;
    from_fn(volume, move |turn| {
        let length = LENGTHS[turn as usize % LENGTHS.len()];
        let value = VALUES[turn as usize % VALUES.len()];
        let generator = if length == LENGTHS[0] { full_length.clone() } else { any_length.clone() };
        lazily(move || {
            generator.draw(seed, turn, aim(Extent { length, value, cases }, volume)).ok()
        })
    })
}

/// Inputs with a length on or beside a power of two or a number in the sources, as a block's size is.
pub fn special_lengths(space: &InputSpace) -> Box<dyn Strategy> {
    let marks =
        space.palette.numbers().iter().copied().chain((5..15).map(|exponent| 1 << exponent));
    let marks = marks.filter(|mark| RARE_LENGTHS.contains(mark)).map(|mark| mark as u64);
    let mut lengths = Vec::from_iter(marks.flat_map(|mark| [mark, mark + 1, mark - 1]));
    lengths.retain(|&length| length < space.reach.length);
    let count = lengths.len() as u64;
    let volume = space.spec_up_to(lengths.iter().sum::<u64>() / count.max(1)).full_volume();
    let space = space.clone();
    from_fn(volume, move |turn| {
        let value = *[u128::MAX, 3, u128::MAX].get(turn.checked_div(count)? as usize)?;
        let length = lengths[(turn % count) as usize];
        let space = space.clone();
        lazily(move || {
            let spec = space.spec_up_to(length).at_full_length();
            space.draw(&spec, turn, aim(Extent { length, value, cases: 1 }, volume))
        })
    })
}

/// Long inputs of special values, and of the words that the sources quote.
pub fn special_values_at_length(space: &InputSpace) -> Box<dyn Strategy> {
    let space = space.clone();
    let volume = space.volume(space.reach.length) / 2;
    from_fn(volume, move |turn| {
        let length = [100, space.reach.length, 1000][turn as usize % 3];
        let space = space.clone();
        lazily(move || {
            let generator = Generator::new(&space.spec_up_to(length).at_full_length());
            let aim = aim(Extent { length, value: u128::MAX, cases: 1 }, volume);
            let fits = generator.least_volume() <= LARGEST_VOLUME;
            fits.then(|| generator.with_palette(&space.palette).draw(space.seed, turn, aim).ok())?
        })
    })
}
