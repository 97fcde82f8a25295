//! The values that random draws never hit: those in the sources, those with structure, and those
//! that follow from other values of the same input.

pub mod arithmetic;
mod literals;
mod words;

use arithmetic::{most_divisors, prime_up_to, root};
use literals::numbers_in;

use crate::inputs::generate::Random;
use crate::language::spec::Bounds;

/// Composites that pass for primes under the usual bases: Carmichael numbers, and strong pseudoprimes.
const PSEUDOPRIMES: [i128; 14] = [
    341,
    561,
    1729,
    2047,
    252_601,
    1_373_653,
    25_326_001,
    3_215_031_751,
    4_759_123_141,
    1_122_004_669_633,
    2_152_302_898_747,
    3_474_749_660_383,
    341_550_071_728_321,
    3_825_123_056_546_413_051,
];
/// Smaller numbers turn up by chance.
const LEAST_RARE: i128 = 11;
/// A string of up to this many letters may give way to a single word.
const SHORT_TEXT: usize = 40;

/// The numbers and the words that some programs and statements mention.
#[derive(Clone, Debug, Default)]
pub struct Palette {
    numbers: Vec<i128>,
    words: Vec<Vec<u8>>,
}

#[derive(Clone, Copy)]
pub enum Theme {
    /// A number from a source, or a multiple, half or square of one.
    Constant,
    /// A copy of another value, or a sum, difference or multiple of others.
    Related,
    Power(u32),
    PowerOfTwo,
    /// A power of ten, or a number whose digits repeat or mirror.
    Digits,
    Prime,
    PrimePower(u32),
    Semiprime,
    Pseudoprime,
    ManyDivisors,
    /// A Fibonacci, triangular or factorial number.
    Series,
}

impl Theme {
    /// Taken in turn, so that a few values show many. The likelier ones come twice.
    pub const ROTA: [Theme; 19] = {
        use Theme::*;
        [
            PrimePower(2),
            Constant,
            Power(2),
            Related,
            Semiprime,
            Power(3),
            Prime,
            Constant,
            PowerOfTwo,
            Related,
            PrimePower(2),
            ManyDivisors,
            Digits,
            Related,
            Pseudoprime,
            Power(0),
            Series,
            PrimePower(3),
            Power(3),
        ]
    };
}

impl Palette {
    pub fn of<'a>(sources: impl IntoIterator<Item = &'a str>) -> Palette {
        let (mut numbers, mut words) = (Vec::new(), Vec::new());
        for source in sources {
            numbers.extend(numbers_in(source));
            words.extend(words::words_in(source));
        }
        words.sort_unstable();
        words.dedup();
        numbers.retain(|it| (LEAST_RARE..1 << 100).contains(it));
        numbers.sort_unstable();
        numbers.dedup();
        Palette { numbers, words }
    }

    /// In rising order.
    pub fn numbers(&self) -> &[i128] {
        &self.numbers
    }

    pub fn words(&self) -> &[Vec<u8>] {
        &self.words
    }

    /// A string of about `len` letters that is made of words and near misses, if some word is within the `alphabet`.
    /// It is one such piece if `lengths` allows that and chance has it so, and else has exactly `len` letters.
    pub(crate) fn text(
        &self,
        len: usize,
        lengths: Bounds,
        alphabet: &[u8],
        random: &mut Random,
    ) -> Option<Vec<u8>> {
        let fitting = Vec::from_iter(
            self.words.iter().filter(|word| word.iter().all(|letter| alphabet.contains(letter))),
        );
        let favourite = *random.any(&fitting)?;
        let mut text = words::near(favourite, alphabet, random);
        if len <= SHORT_TEXT && lengths.contains(text.len() as i128) && !random.one_in(3) {
            return Some(text);
        }
        let has_gaps = random.one_in(2);
        while text.len() < len {
            let word = if random.one_in(4) { random.pick(&fitting) } else { favourite };
            text.extend(words::near(word, alphabet, random));
            while has_gaps && random.one_in(2) {
                text.push(random.pick(alphabet));
            }
        }
        text.truncate(len);
        Some(text)
    }

    /// The greatest value of this theme within `bounds`, which is the likeliest to break something.
    pub(crate) fn greatest(
        &self,
        theme: Theme,
        bounds: Bounds,
        random: &mut Random,
    ) -> Option<i128> {
        let top = bounds.hi.clamp(1, 1 << 100);
        self.up_to(theme, (top, top), &[], random).filter(|it| bounds.contains(*it))
    }

    /// A value within `bounds`, of this theme if there is one. `others` are the input's other values.
    pub(crate) fn draw(
        &self,
        theme: Theme,
        bounds: Bounds,
        others: &[i128],
        random: &mut Random,
    ) -> i128 {
        let is_negative = bounds.hi <= 0 || bounds.lo < 0 && random.one_in(3);
        let top =
            if is_negative { bounds.lo.saturating_neg() } else { bounds.hi }.clamp(1, 1 << 100);
        for _ in 0..4 {
            // Precision and overflow fail only near the top, but a brute force may not get there.
            let limit = match random.below(5) {
                0 | 1 => top,
                2 => 1 + random.up_to(top as u128 - 1) as i128,
                _ => 1 + random.any_magnitude(top as u128 - 1) as i128,
            };
            let Some(value) = self.up_to(theme, (limit, top), others, random) else { continue };
            let is_exact = matches!(
                theme,
                Theme::Prime
                    | Theme::PrimePower(_)
                    | Theme::Semiprime
                    | Theme::Pseudoprime
                    | Theme::ManyDivisors
            );
            let offset =
                if is_exact && !random.one_in(8) { 0 } else { random.pick(&[0, 0, -1, 1]) };
            let sign = if is_negative && !matches!(theme, Theme::Related) { -1 } else { 1 };
            if let Some(value) =
                value.checked_add(offset).map(|it| it * sign).filter(|it| bounds.contains(*it))
            {
                return value;
            }
        }
        random.within(bounds)
    }

    fn up_to(
        &self,
        theme: Theme,
        (limit, top): (i128, i128),
        others: &[i128],
        random: &mut Random,
    ) -> Option<i128> {
        let last_within =
            |series: &mut dyn Iterator<Item = i128>| series.take_while(|it| *it <= limit).last();
        Some(match theme {
            Theme::Constant => {
                let usable = &self.numbers[..self.numbers.partition_point(|it| it / 2 <= top)];
                let number = *random.any(usable)?;
                match random.below(8) {
                    0 => number / 2,
                    1 => number.checked_mul(number)?,
                    2 => limit / number * number,
                    3 => number * 2,
                    _ => number,
                }
            }
            Theme::Related => {
                let recent = &others[others.len().checked_sub(1)?.saturating_sub(15)..];
                let [a, b] = [(); 2].map(|()| random.pick(recent));
                match random.below(10) {
                    0 => a.checked_add(b)?,
                    1 => a.checked_sub(b)?,
                    2 => a.checked_mul(random.pick(&[b, 2, 3]))?,
                    3 => recent
                        .iter()
                        .filter(|_| random.one_in(2))
                        .try_fold(0_i128, |sum, it| sum.checked_add(*it))?,
                    4 => {
                        self.up_to(Theme::Constant, (limit, top), others, random)?.checked_sub(a)?
                    }
                    _ => a,
                }
            }
            Theme::Power(0) => {
                self.up_to(Theme::Power(4 + random.below(8) as u32), (limit, top), others, random)?
            }
            Theme::Power(exponent) => root(limit, exponent).pow(exponent),
            Theme::PowerOfTwo => 1 << limit.ilog2(),
            Theme::Digits => {
                let (mut digits, power) =
                    (limit.to_string().into_bytes(), 10_i128.pow(limit.ilog10()));
                (0..digits.len() / 2).for_each(|at| {
                    let last = digits.len() - 1;
                    digits[last - at] = digits[at]
                });
                let mirrored = str::from_utf8(&digits).ok()?.parse().ok()?;
                let repeated = power / 9 * (1 + random.below(9) as i128);
                random.pick(&[power, power, mirrored, repeated])
            }
            Theme::Prime => prime_up_to(limit)?,
            Theme::PrimePower(exponent) => prime_up_to(root(limit, exponent))?.pow(exponent),
            Theme::Semiprime => {
                let first = prime_up_to(root(limit, 2) - 1)?;
                first * prime_up_to(limit / first)?
            }
            Theme::Pseudoprime => last_within(&mut PSEUDOPRIMES.into_iter())?,
            Theme::ManyDivisors => most_divisors(limit),
            Theme::Series => match random.below(3) {
                0 => last_within(
                    &mut std::iter::successors(Some((1, 1)), |&(a, b)| Some((b, a + b)))
                        .map(|it| it.0),
                )?,
                1 => last_within(&mut (1..33).scan(1, |product, it| {
                    *product *= it;
                    Some(*product)
                }))?,
                _ => (root(2 * limit, 2) - 1) * root(2 * limit, 2) / 2,
            },
        })
    }
}
