//! What sets one test apart from another, as far as a right solution can show that.

use std::collections::BTreeMap;
use std::fmt;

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
    BranchAtFullSize(usize, u16),
    /// It takes the edge a number of times that has this many bits.
    Repeats(usize, u16, u32),
    /// The two sides of a comparison in it differ by just one.
    NearMiss(usize, u16),
    Answer(Size, AnswerKind),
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
        let limits = spec.map(|spec| (Gauges::of(spec), spec.full_volume()));
        Self { limits, least_volume: least as usize, words: Palette::of([code]).words().to_vec() }
    }

    /// `trace` comes with the number of the accepted solution that left it.
    pub fn profile(
        &self,
        input: Option<&Input>,
        answer: &[u8],
        trace: Option<(usize, &Trace)>,
    ) -> Profile {
        let size = input.map_or(Size::Medium, |input| self.size_of(input));
        let mut profile = Profile::default();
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
        for (kind, count) in kinds {
            if size == Size::Full {
                profile.measures.push((Measure::SizeWith(kind.clone()), volume * count / all));
            }
            profile.traits.push(Trait::Answer(size, kind));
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
        profile
    }

    /// An input is of full size if its length is, or where there are no long inputs, a value.
    fn size_of(&self, input: &Input) -> Size {
        let Some((gauges, full_volume)) = &self.limits else { return Size::Medium };
        let most_small = SMALL_VOLUME + 2 * self.least_volume;
        let has_long_inputs = *full_volume > most_small as u64;
        let sizes = gauges.measure(input);
        let mut fields = gauges.list.iter().zip(&sizes);
        if has_long_inputs {
            let is_long = input.volume() as u64 * 3 >= *full_volume;
            if is_long
                && fields.any(|(gauge, size)| gauge.is_length && size.most >= gauge.limit / 2)
            {
                return Size::Full;
            }
            return if input.volume() <= most_small { Size::Small } else { Size::Medium };
        }
        let widest = gauges.list.iter().map(|gauge| gauge.limit).max().unwrap_or(0);
        if fields.any(|(gauge, size)| gauge.limit == widest && size.most > widest / 2) {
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

impl Profile {
    fn add_trace(&mut self, size: Size, solution: usize, trace: &Trace) {
        for &(edge, count) in &trace.edges {
            self.traits.push(Trait::Branch(solution, edge));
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
