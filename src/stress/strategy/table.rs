//! Which strategies each kind of search uses, with the share and the delay of each.
//!
//! With slow programs, the strategies get their first turns in the order in which they stand here.

use refute_generators::Input;

use super::Priority::{Blocking, Normal, Reserve, Small, Urgent};
use super::*;
use crate::problem::SpecFile;
use crate::stress::candidate::read;

/// One strategy of a search. [`Timing`] explains the first three fields.
struct Row {
    share: u64,
    delay: u64,
    priority: Priority,
    /// Whether the strategy suits the spec.
    when: fn(&InputSpace) -> bool,
    make: fn(&InputSpace) -> Box<dyn Strategy>,
}

const fn row(
    share: u64,
    delay: u64,
    priority: Priority,
    make: fn(&InputSpace) -> Box<dyn Strategy>,
) -> Row {
    Row { share, delay, priority, when: |_| true, make }
}

impl Row {
    const fn when(self, when: fn(&InputSpace) -> bool) -> Row {
        Row { when, ..self }
    }
}

/// Most mistakes show on small inputs, which are also the cheapest. So those come first, and get
/// most of the time.
#[rustfmt::skip]
const SMALL: &[Row] = &[
    // share, delay, priority, strategy
    row(14,    0, Small,  listed::sweep).when(|space| space.can_be_swept() && !space.packs_cases()),
    // Packed cases go through small values far faster than a sweep of single cases does.
    row( 1,    0, Small,  listed::sweep).when(|space| space.can_be_swept() && space.packs_cases()),
    row(20,    0, Small,  |space| random::small_values(space, 1..=7)),
    row(20,    8, Small,  |space| random::any_values(space, 1..=10)),
];

/// The reference has to pass this before it is trusted with a long input.
const PROBE: &[Row] = &[row(10, 48, Blocking, probe::probe).when(probe::is_needed)];

#[rustfmt::skip]
const LARGE: &[Row] = &[
    row(10,  192, Urgent, corners::at_medium_size),
    row(18,  512, Urgent, corners::at_full_size),
    row( 8,   64, Normal, |space| random::any_values(space, 11..=100)),
    row( 8,  512, Normal, |space| random::any_values(space, 101..=3000)).when(|space| space.reach.length > 100),
    row( 8, 2048, Normal, |space| random::any_values(space, 3001..=u64::MAX)).when(|space| space.reach.length > 3000),
];

/// Without a reference only crashes and limits can show, so large inputs come this many times sooner.
const SPEED_UP_WITHOUT_REFERENCE: u64 = 64;

/// Random inputs find most mistakes at once, so everything that is guided waits a little.
#[rustfmt::skip]
const GUIDED: &[Row] = &[
    row(20,  128, Urgent, structured::special_values).when(|space| space.reach.length > 10),
    // In an input of a few numbers, their values are all that there is to vary.
    row(50,  128, Urgent, structured::special_values).when(|space| space.reach.length <= 10),
    row(12,  512, Normal, corpus::guided_by_answers),
    row( 6, 1024, Normal, corners::hostile_at_medium_size),
    row(24, 2048, Normal, corners::hostile_at_full_size),
    row( 3, 2048, Normal, structured::special_lengths),
    row( 3, 2048, Normal, structured::special_values_at_length).when(|space| space.reach.length > 100),
];

/// For a search with a validator.
const GROWN: &[Row] = &[row(1, 1, Reserve, grown::grown)];

/// These need a traced build, so they wait until quick programs have had a second or two.
#[rustfmt::skip]
const TRACED: &[Row] = &[
    row(30, 6000, Normal, corpus::guided_by_traces),
    row(14, 6000, Normal, climb::by_traced_work),
];

/// A survey wants each kind of answer at every size.
const SURVEY: &[Row] = &[row(80, 8, Normal, grown::grown)];

/// The inputs whose last case is also run alone, in a search with no reference.
const CASE_ALONE: &[Row] = &[row(16, 8, Normal, |space| random::small_values(space, 1..=8))];

/// Sanitizers are for a search with no reference, which has little else to find on small inputs.
#[rustfmt::skip]
const SANITIZED: &[Row] = &[
    row(10, 2000, Normal, |space| random::any_values(space, 1..=40)),
    row(10, 2000, Normal, corners::at_medium_size),
    row(10, 2000, Normal, corners::once_at_full_size),
];

/// Each guess at a format gets these beside the small inputs.
#[rustfmt::skip]
const STAGE: &[Row] = &[
    row( 8,   32, Normal, |space| random::any_values(space, 11..=u64::MAX)),
    row(10,   64, Urgent, corners::at_medium_size),
    row(10,  128, Urgent, structured::special_values),
];
/// Each guess starts this many small inputs after the more cautious one before it.
const STAGE_DELAY: u64 = 100;

/// The search for the input that takes longest. It ends with one of the two climbs.
#[rustfmt::skip]
const SLOWEST: &[Row] = &[
    row( 1,    0, Normal, |space| random::small_values(space, 1..=7)),
    row(15,    0, Urgent, corners::at_full_size),
    row(30,    0, Normal, corners::hostile_at_full_size),
    row( 4,    0, Urgent, structured::special_values),
];
const SLOWEST_TRACED: &[Row] = &[row(50, 0, Normal, climb::by_traced_work)];
const SLOWEST_UNTRACED: &[Row] = &[row(50, 0, Normal, climb::by_time)];

/// The fresh inputs that may stand in for a large one, beside the small inputs.
#[rustfmt::skip]
const FRESH: &[Row] = &[
    row(10,    0, Blocking, probe::probe).when(probe::is_needed),
    row(10,    0, Normal, |space| random::any_values(space, 11..=100)),
    row( 5,    0, Urgent, corners::at_medium_size),
];
/// A piece of the user's test tells them more than a fresh input, so pieces go first.
const PIECES: Timing = Timing { share: 20, delay: 0, priority: Normal };
const FRESH_DELAY: u64 = 200;

/// For a strategy that has a search to itself.
const ALONE: Timing = Timing { share: 100, delay: 0, priority: Normal };
/// For all of a problem's generators together, beside its spec.
const GENERATORS_BESIDE_SPEC: Timing = Timing { share: 50, delay: 0, priority: Normal };
const GENERATOR_IN_SELF_CHECK: Timing = Timing { share: 50, delay: 2000, priority: Normal };

/// The strategies of those `rows` that suit the spec, each with its delay changed by `delay`.
fn make_delayed(rows: &[Row], space: &InputSpace, delay: impl Fn(u64) -> u64) -> Strategies {
    let make = |row: &Row| {
        let timing = Timing { share: row.share, delay: delay(row.delay), priority: row.priority };
        Scheduled::new((row.make)(space), timing)
    };
    rows.iter().filter(|row| (row.when)(space)).map(make).collect()
}

fn make(rows: &[Row], space: &InputSpace) -> Strategies {
    make_delayed(rows, space, |delay| delay)
}

fn make_in_variant(
    rows: &[Row],
    space: &InputSpace,
    variant: Variant,
    build: Option<&SecondBuild>,
) -> Strategies {
    make(rows, space).into_iter().map(|plain| plain.in_variant(variant, build)).collect()
}

/// The inputs of the spec that a search is about, which is an error if it allows none.
fn main_space(file: &SpecFile, hints: &Hints, packs_cases: bool) -> InputSpace {
    let palette = hints.palette.clone().unwrap_or_default().into();
    let examples = hints.examples.iter().filter_map(|text| read(&file.spec, text)).collect();
    InputSpace {
        palette,
        examples,
        must_have_inputs: true,
        ..InputSpace::new(file, hints.seed, packs_cases)
    }
}

/// A search of one spec.
pub fn of_spec(file: &SpecFile, hints: &Hints) -> Strategies {
    let space = &main_space(file, hints, hints.packs_cases);
    let mut all = make(SMALL, space);
    if hints.has_reference {
        all.extend(make(PROBE, space));
        all.extend(make(LARGE, space));
    } else {
        all.extend(make_delayed(LARGE, space, |delay| delay / SPEED_UP_WITHOUT_REFERENCE));
    }
    if hints.palette.is_some() {
        all.extend(make(GUIDED, space));
    }
    if hints.is_survey {
        all.extend(make(SURVEY, space));
    }
    if hints.has_validator {
        all.extend(make(GROWN, space));
    }
    if hints.traced.is_some() {
        all.extend(make_in_variant(TRACED, space, Variant::Traced, hints.traced));
    }
    // The self-checks have another seed, or they would repeat the inputs of the plain strategies.
    let few_cases = &InputSpace::new(file, !hints.seed, true).with_cases(3);
    for &(variant, build) in &hints.self_checks {
        let rows = if variant == Variant::CaseAlone { CASE_ALONE } else { SANITIZED };
        all.extend(make_in_variant(rows, few_cases, variant, build));
    }
    all
}

/// A search of ever bolder guesses at a format, of which the last allows the longest inputs.
pub fn of_stages(stages: &[SpecFile], hints: &Hints) -> Strategies {
    let space_of = |file| InputSpace {
        is_stage: true,
        must_have_inputs: false,
        ..main_space(file, hints, hints.packs_cases)
    };
    let mut all = Strategies::new();
    for (place, file) in (0..).zip(stages) {
        let space = &space_of(file);
        let delay = |delay| delay + 1 + place * STAGE_DELAY;
        all.extend(make_delayed(SMALL, space, delay));
        if place == 0 && hints.has_reference {
            all.extend(make(PROBE, &space_of(&stages[stages.len() - 1])));
        }
        all.extend(make_delayed(STAGE, space, delay));
    }
    all
}

/// A search for the input that takes longest.
pub fn slowest(file: &SpecFile, hints: &Hints) -> Strategies {
    let space = &main_space(file, hints, true);
    let mut all = make(SLOWEST, space);
    all.extend(match hints.traced {
        Some(build) => make_in_variant(SLOWEST_TRACED, space, Variant::Traced, Some(build)),
        None => make(SLOWEST_UNTRACED, space),
    });
    all
}

/// The generators' inputs, and after a while more of them in each variant that is a self-check.
pub fn of_generators(
    generators: &[GeneratorProgram],
    jobs: usize,
    hints: &Hints,
    is_beside_spec: bool,
) -> Strategies {
    let together = if is_beside_spec { GENERATORS_BESIDE_SPEC } else { ALONE };
    let each = Timing { share: together.share / generators.len().max(1) as u64, ..together };
    let mut all = Strategies::new();
    for (place, program) in generators.iter().enumerate() {
        all.push(Scheduled::new(program.strategy(place, jobs, 0, is_beside_spec), each));
        for &(variant, build) in &hints.self_checks {
            // A self-check starts far into the generator's inputs, so as not to repeat the plain ones.
            let strategy = program.strategy(place, jobs, 1 << 30, false);
            all.push(Scheduled::new(strategy, GENERATOR_IN_SELF_CHECK).in_variant(variant, build));
        }
    }
    all
}

/// Every valid input once, smallest first.
pub fn exhaustive(file: &SpecFile) -> Strategies {
    vec![Scheduled::new(listed::exhaustive(file), ALONE)]
}

/// A search for something small that fails as `whole` does: its pieces, and with a `seed`, fresh inputs too.
pub fn smaller_than(
    whole: &Input,
    file: &SpecFile,
    seed: Option<u64>,
    cancel: Cancel,
) -> Strategies {
    let pieces = pieces::of(&file.spec, whole, cancel).into_iter();
    let mut all = Vec::from_iter(pieces.map(|strategy| Scheduled::new(strategy, PIECES)));
    if let Some(seed) = seed {
        let space = &InputSpace::new(file, seed, false);
        for rows in [SMALL, FRESH] {
            all.extend(make_delayed(rows, space, |delay| delay + FRESH_DELAY));
        }
    }
    all
}
