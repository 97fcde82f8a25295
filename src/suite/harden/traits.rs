//! What sets one test apart from another, as far as a right solution can show that.

use std::collections::BTreeMap;
use std::fmt;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use refute_generators::{Gauges, Generator, Input, Palette, Spec};

use crate::run::Trace;
use crate::text::tokens;

/// How many of an answer's tokens are looked at.
const TOKENS_SEEN: usize = 200;
/// A small input has at most this many tokens and letters more than twice the least that one can have.
const SMALL_VOLUME: usize = 60;

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Trait {
    /// The accepted solution of this number takes this edge of its code.
    Branch(usize, u16),
    BranchAgain(usize, u16),
    BranchAtFullSize(usize, u16),
    /// It takes the edge a number of times that has this many bits.
    Repeats(usize, u16, u32),
    /// The two sides of a comparison in it differ by just one.
    NearMiss(usize, u16),
    Answer(Size, AnswerKind),
    /// The input's size is in this [`band`], and the answer holds this kind.
    Band(u32, AnswerKind),
    /// A full-size input has this [variety](Input::variety), and the answer holds this kind.
    Variety(u32, AnswerKind),
    /// The input is in this band, and has a common answer only by a small change to one that has not.
    /// A solution that forgets a condition takes it for that other input.
    Flipped(u32),
    /// The largest value of the field with this number is in this [`band`].
    Field(usize, u32),
    /// No known input goes further in this way.
    Record(Measure),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Size {
    Small,
    Medium,
    Full,
}

/// The kind of one token of an answer.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum AnswerKind {
    /// A word that the reference's source holds, or one of the numbers -1, 0, 1 and 2.
    Exactly(Vec<u8>),
    /// Another number, by its sign and by the narrowest type that holds it.
    Number {
        is_negative: bool,
        width: &'static str,
    },
    Text,
}

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Measure {
    /// The input's tokens and letters, times the part of the answer that is of this kind.
    SizeWith(AnswerKind),
    /// The edges that the accepted solution of this number takes.
    Work(usize),
    GreatestNumber,
    /// The reciprocal of the least positive number in the answer.
    FinestNumber,
    OutputLength,
}

/// All that is known of one test.
#[derive(Clone, Default)]
pub struct Profile {
    pub traits: Vec<Trait>,
    pub measures: Vec<(Measure, f64)>,
    /// A hash of the answer and the traits. To a right solution, two tests with the same are alike.
    pub behaviour: u64,
    /// A hash of the answer alone.
    pub answer: u64,
    pub band: u32,
}

/// Works out the profiles of the inputs of one group.
pub struct Profiler {
    /// The group's fields, and the volume of its largest input.
    limits: Option<(Gauges, u64)>,
    least_volume: usize,
    /// The words that the reference's source quotes.
    words: Vec<Vec<u8>>,
}

impl Profiler {
    pub fn new(spec: Option<&Spec>, code: &str) -> Self {
        let least = spec.map_or(0, |spec| Generator::new(spec).least_volume());
        // A palette leaves out long messages, which may well be answers.
        let quoted = code.lines().flat_map(|line| line.split('"').skip(1).step_by(2));
        let mut words = Palette::of([code]).words().to_vec();
        words.extend(
            quoted.flat_map(str::split_whitespace).filter(|word| word.len() > 1).map(Vec::from),
        );
        let limits = spec.map(|spec| (Gauges::of(spec), spec.full_volume()));
        Self { limits, least_volume: least as usize, words }
    }

    /// `trace` comes with the number of the accepted solution that left it.
    pub fn profile(
        &self,
        input: Option<&Input>,
        answer: &[u8],
        trace: Option<(usize, &Trace)>,
    ) -> Profile {
        let sizes =
            self.limits.as_ref().zip(input).map(|((gauges, _), input)| gauges.measure(input));
        let largest = Vec::from_iter(sizes.iter().flatten().map(|size| size.most));
        let size = input.map_or(Size::Medium, |input| self.size_of(input, &largest));
        let mut profile = Profile::default();
        profile
            .traits
            .extend((0..).zip(&largest).map(|(field, &most)| Trait::Field(field, band(most))));
        profile.band = band(match input {
            Some(input) if self.has_long_inputs() => input.volume() as u128,
            _ => largest.iter().copied().max().unwrap_or(0),
        });
        let (mut greatest, mut finest) = (0_f64, 0_f64);
        let mut kinds = BTreeMap::<_, f64>::new();
        for token in tokens(answer).take(TOKENS_SEEN) {
            let number = str::from_utf8(token).ok().and_then(|text| text.parse::<f64>().ok());
            let number = number.filter(|number| number.is_finite());
            *kinds.entry(self.kind_of(token, number)).or_default() += 1.0;
            if let Some(number) = number
                && number != 0.0
            {
                greatest = greatest.max(number.abs());
                finest = finest.max(number.abs().recip());
            }
        }
        let (all, volume) = (kinds.values().sum::<f64>(), input.map_or(0, Input::volume) as f64);
        let variety = input.filter(|_| size == Size::Full).map(Input::variety);
        for (kind, count) in kinds {
            if let Some(variety) = variety {
                profile.traits.push(Trait::Variety(variety, kind.clone()));
                profile.measures.push((Measure::SizeWith(kind.clone()), volume * count / all));
            }
            if size != Size::Medium {
                profile.traits.push(Trait::Answer(size, kind.clone()));
            }
            profile.traits.push(Trait::Band(profile.band, kind));
        }
        profile.measures.extend([
            (Measure::GreatestNumber, greatest),
            (Measure::FinestNumber, if finest > 1.0 { finest } else { 0.0 }),
            (Measure::OutputLength, tokens(answer).count().saturating_sub(TOKENS_SEEN) as f64),
        ]);
        if let Some((solution, trace)) = trace {
            profile.add_trace(size, solution, trace);
        }
        profile.traits.sort();
        profile.traits.dedup();
        let hasher = BuildHasherDefault::<DefaultHasher>::new();
        profile.answer = hasher.hash_one(answer.trim_ascii());
        profile.behaviour = hasher.hash_one((profile.answer, &profile.traits));
        profile
    }

    fn most_small(&self) -> usize {
        SMALL_VOLUME + 2 * self.least_volume
    }

    fn has_long_inputs(&self) -> bool {
        self.limits.as_ref().is_some_and(|(_, full_volume)| *full_volume > self.most_small() as u64)
    }

    /// An input is of full size if its length is, or where there are no long inputs, a value.
    /// `largest` has the largest value of each field.
    fn size_of(&self, input: &Input, largest: &[u128]) -> Size {
        let Some((gauges, full_volume)) = &self.limits else { return Size::Medium };
        let mut fields = gauges.list.iter().zip(largest);
        if self.has_long_inputs() {
            let is_long = input.volume() as u64 * 3 >= *full_volume;
            if is_long && fields.any(|(gauge, &most)| gauge.is_length && most >= gauge.limit / 2) {
                return Size::Full;
            }
            return if input.volume() <= self.most_small() { Size::Small } else { Size::Medium };
        }
        let widest = gauges.list.iter().map(|gauge| gauge.limit).max().unwrap_or(0);
        if fields.any(|(gauge, &most)| gauge.limit == widest && most > widest / 2) {
            Size::Full
        } else {
            Size::Small
        }
    }

    fn kind_of(&self, token: &[u8], number: Option<f64>) -> AnswerKind {
        let Some(number) = number else {
            let is_known = self.words.iter().any(|word| word == token);
            return if is_known { AnswerKind::Exactly(token.into()) } else { AnswerKind::Text };
        };
        let width = match number.abs() {
            _ if [-1.0, 0.0, 1.0, 2.0].contains(&number) => {
                return AnswerKind::Exactly((number + 0.0).to_string().into());
            }
            ..1e-4 => "within 1e-4 of 0",
            ..1.0 => "within 1 of 0",
            ..2_147_483_648.0 => "of up to 31 bits",
            ..9e15 => "of over 31 bits",
            _ => "of over 53 bits",
        };
        AnswerKind::Number { is_negative: number < 0.0, width }
    }
}

/// A size on a coarse scale. It is finest for small sizes, where each has special cases of its own.
fn band(size: u128) -> u32 {
    match size {
        0..8 => size as u32,
        8..64 => 2 + (size * size).ilog2(),
        64..1024 => 8 + size.ilog2(),
        1024..0x100_0000 => 13 + size.ilog2() / 2,
        _ => 21 + size.ilog2() / 6,
    }
}

impl Profile {
    /// Adds what another accepted solution shows on the same input. The behaviour stays as it is.
    pub fn merge(&mut self, other: Self) {
        self.traits.extend(other.traits);
        self.traits.sort();
        self.traits.dedup();
        self.measures.extend(other.measures);
    }

    fn add_trace(&mut self, size: Size, solution: usize, trace: &Trace) {
        for &(edge, count) in &trace.edges {
            self.traits.push(Trait::Branch(solution, edge));
            if count > 1 {
                self.traits.push(Trait::BranchAgain(solution, edge));
            }
            self.traits.push(Trait::Repeats(
                solution,
                edge,
                count.ilog2().min(2 + count.ilog2() / 3),
            ));
            if size == Size::Full {
                self.traits.push(Trait::BranchAtFullSize(solution, edge));
            }
        }
        let near = trace.comparisons.iter().filter(|(_, [left, right])| left.abs_diff(*right) == 1);
        self.traits.extend(near.map(|&(site, _)| Trait::NearMiss(solution, site)));
        self.measures.push((Measure::Work(solution), trace.work() as f64));
    }
}

impl fmt::Display for AnswerKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Exactly(token) => write!(f, "`{}`", String::from_utf8_lossy(token)),
            Self::Number { is_negative: true, width } => write!(f, "a negative number {width}"),
            Self::Number { width, .. } => write!(f, "a number {width}"),
            Self::Text => write!(f, "free text"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bands_rise_with_the_size_and_leave_no_gap() {
        let sizes = (0..5000).chain((13..128).map(|bits| 1 << bits));
        let bands = Vec::from_iter(sizes.map(band));
        assert!(bands.windows(2).all(|pair| [pair[0], pair[0] + 1].contains(&pair[1])));
        assert_ne!(band(3), band(4));
    }
}
