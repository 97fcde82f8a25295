//! A whole search as a command asks for it: the samples, the saved inputs, and then new ones.

use std::time::Duration;

use anyhow::{Result, bail, ensure};
use refute_generators::Palette;

use super::candidate::Provenance;
use super::floors::{floored, floors};
use super::minimise::Minimiser;

use super::search::{AFTER_SUSPECT, NumberedFailure, Search, Searched, Stop};
use super::strategy::{self, Hints, Strategies};
use super::{
    Budget, Coverage, Event, FailingInput, Failure, FaultOnInput, GeneratorProgram, Guidance,
    InputFormat, Origin, Outcome, StoredInput, Tally, Tester, TrialResult, Variant, replay,
    slowest, suspect,
};
use crate::judge::{JuryFault, SILENT_REFERENCE};
use crate::problem::SpecFile;
use crate::run::Start;
use crate::shard::Shard;

/// A generator with no more distinct inputs than this probably ignores its seed.
const FEW_INPUTS: u64 = 20;

/// A reference may well hang on an input that breaks an open clause, so it is not waited for long.
const REFERENCE_ON_A_GUESS: Duration = Duration::from_secs(1);
/// Minimising ends once it has made no headway for this long.
const STALL_TIME: Duration = Duration::from_secs(3);
/// A saved failure has most likely been minimised already, so it has to make headway sooner.
const STALL_TIME_IF_SAVED: Duration = Duration::from_millis(700);

const CONSTANT_REFERENCE: &str = "the reference gave one answer on every input, so they tested \
    little. If it reads a file, as with freopen, name that with --input-file";

#[derive(Clone, Copy)]
pub struct SearchPlan {
    pub inputs: InputSource,
    pub seed: u64,
    pub shard: Shard,
    pub budget: Budget,
    /// How long a failure may be minimised, if at all.
    pub minimise_time: Option<Duration>,
    /// Whether a failure is of use only with the reference's answer, as for a new test.
    pub needs_answer: bool,
}

/// Where a search's new inputs come from.
#[derive(Clone, Copy, PartialEq)]
pub enum InputSource {
    Format,
    /// Every valid input of the spec once, smallest first.
    Exhaustive,
    /// What the generators print, which has to obey any spec.
    Generators,
    /// Both the spec and a problem's generators. A generator that fails is passed over, since it
    /// need not take a seed that the problem's plan never gives it.
    FormatAndGenerators,
}

/// A search could not judge a single input, for this reason.
#[derive(Debug, thiserror::Error)]
#[error("no input could be tried: {0}")]
pub struct NothingTried(String);

impl SearchPlan {
    /// A search of the format that lasts for `time`, and minimises nothing.
    pub fn new(seed: u64, time: Duration) -> Self {
        let budget = Budget { runs: None, time: Some(time), ends_when_dry: true };
        Self {
            inputs: InputSource::Format,
            seed,
            shard: Shard::WHOLE,
            budget,
            minimise_time: None,
            needs_answer: false,
        }
    }
}

/// Searches for a failing input, and minimises it.
///
/// Of several shards only the first tries the `stored` inputs, and it does so last. Otherwise a
/// failure that another shard has just saved would keep it from its own, earlier inputs.
pub fn find(tester: &Tester, mut plan: SearchPlan, stored: &[StoredInput]) -> Result<Outcome> {
    let is_whole = plan.shard == Shard::WHOLE;
    let mut minimiser = Minimiser::new(tester, plan.minimise_time);
    let generators = if matches!(plan.inputs, InputSource::Format | InputSource::Exhaustive) {
        Vec::new()
    } else {
        GeneratorProgram::all(tester, plan.seed)
    };
    minimiser.generator = generators.first().cloned();

    let tries_stored_first = is_whole && tester.guidance != Guidance::Slowest;
    let (known, tally) =
        replay::known_failure(tester, if tries_stored_first { stored } else { &[] }, true)?;
    let known_doubt =
        known.as_ref().map_or(usize::MAX, |failing| suspect::doubt_of_input(tester, failing));
    if known_doubt == 0 {
        return conclude(minimiser, known, Outcome { tally, ..Outcome::default() });
    }
    if known.is_none() && tally.runs > 0 && !tester.cancel.is_set() {
        (tester.on_event)(Event::Mended);
    }
    // New inputs get their whole time if they can settle what an earlier search only suspected.
    let may_settle = known.as_ref().is_some_and(|failing| !failing.saved_conditions.is_empty());
    if known.is_some() && !may_settle {
        plan.budget.time = Some(plan.budget.time.unwrap_or(AFTER_SUSPECT).min(AFTER_SUSPECT));
    }

    if let InputFormat::Found { format, .. } = &tester.premises.format {
        minimiser.floors = floors(tester, format)?;
    }
    let strategies = strategies(tester, plan, &generators, &minimiser.floors);
    let Searched { stop, unconfirmed, mut tally, mut coverage, first_unjudged } =
        search(tester, plan, strategies, known_doubt);
    tally.has_spent_runs = plan.budget.runs.is_some_and(|runs| tally.runs >= runs);
    let found = match stop {
        Some(Stop::Failed(found)) => Some(found),
        Some(Stop::ReferenceFailed(input, why)) => {
            return Err(tester.reference_fault(input.text(), &why));
        }
        Some(Stop::Error(fault, Some(input)))
            if fault.is::<JuryFault>() && !tester.cancel.is_set() =>
        {
            bail!(FaultOnInput { fault, input })
        }
        Some(Stop::Error(error, _)) => return Err(error),
        None => first_confirmed(tester, unconfirmed)?,
    };
    let mut failing = found.map(|found| failing_input(found, &generators)).or(known);
    if failing.is_none() {
        check_answers_varied(tester, &coverage, &tally)?;
        check_something_was_tried(tester, plan, &tally, first_unjudged)?;
        tally.peaks = tester.programs.reference.is_none().then(|| coverage.peaks.clone());
    }
    if failing.is_none() && !is_whole && plan.shard.number() == 1 {
        (failing, _) = replay::stored_failure(tester, stored, true)?;
    }
    // Shards of a random search may judge the same input, so their counts prove nothing together.
    let is_complete = tally.is_complete == Some(true) && failing.is_none();
    tally.is_complete = if plan.inputs == InputSource::Exhaustive {
        Some(is_complete)
    } else {
        (is_complete && is_whole).then_some(true)
    };

    if failing.is_none() && !tester.cancel.is_set() {
        coverage.skipped_checks = tester.skipped_checks(&coverage.variants);
        coverage.unreached_lines = tester.traced.as_ref().and_then(|build| build.unreached_lines());
    }
    let mut slowest = None;
    if tester.guidance == Guidance::Slowest {
        slowest = slowest::study(tester, &coverage, plan.seed)?;
    }
    let outcome = Outcome { tally, coverage: Some(coverage), slowest, ..Outcome::default() };
    conclude(minimiser, failing, outcome)
}

fn conclude(
    mut minimiser: Minimiser,
    failing: Option<FailingInput>,
    outcome: Outcome,
) -> Result<Outcome> {
    let is_saved =
        failing.as_ref().is_some_and(|failing| matches!(failing.origin, Origin::File(_)));
    minimiser.stall_time = Some(if is_saved { STALL_TIME_IF_SAVED } else { STALL_TIME });
    minimiser.conclude(failing, outcome)
}

fn strategies(
    tester: &Tester,
    plan: SearchPlan,
    generators: &[GeneratorProgram],
    floors: &[(String, i128)],
) -> Strategies {
    let hints = &hints(tester, plan.seed);
    let mut all = Strategies::new();
    match (&tester.premises.format, tester.premises.spec(), plan.inputs) {
        (_, _, InputSource::Generators) => {}
        (_, Some(file), InputSource::Exhaustive) => all = strategy::exhaustive(file),
        (_, Some(file), _) if tester.guidance == Guidance::Slowest => {
            all = strategy::slowest(file, hints)
        }
        (InputFormat::Found { stages, .. }, stated, _) if stages.len() > 1 => {
            let floor =
                |file: &SpecFile| SpecFile { spec: floored(&file.spec, floors), ..file.clone() };
            let mut stages = Vec::from_iter(stages.iter().map(floor));
            // Stated limits are searched in full, whatever else is open.
            let boldest = stages.pop_if(|_| stated.is_some());
            all = strategy::of_stages(&stages, hints);
            all.extend(boldest.iter().flat_map(|file| strategy::of_spec(file, hints)));
        }
        (_, Some(file), _) => all = strategy::of_spec(file, hints),
        _ => {}
    }
    all.extend(strategy::of_generators(
        generators,
        tester.jobs,
        hints,
        plan.inputs == InputSource::FormatAndGenerators,
    ));
    if let (Some(_), Some(build)) = (tester.on_surveyed, hints.traced)
        && build.wait().is_some()
    {
        all =
            all.into_iter().map(|scheduled| scheduled.in_variant(Variant::Traced, None)).collect();
    }
    all
}

fn hints<'a>(tester: &'a Tester, seed: u64) -> Hints<'a> {
    let plain = Hints {
        seed,
        packs_cases: tester.programs.start == Start::Warm,
        has_reference: tester.programs.reference.is_some(),
        is_survey: tester.on_surveyed.is_some(),
        has_validator: !tester.programs.validators.is_empty(),
        examples: tester.premises.samples.iter().map(|sample| &*sample.input).collect(),
        ..Hints::default()
    };
    if tester.guidance == Guidance::Off {
        return plain;
    }
    let reference = tester.programs.reference.iter().map(|reference| reference.source());
    let codes = Vec::from_iter(
        [&tester.solution.source].into_iter().chain(reference).map(|source| source.code()),
    );
    Hints {
        palette: Some(Palette::of(
            codes.iter().chain(&tester.premises.quoting_text).map(String::as_str),
        )),
        traced: tester.traced.as_ref(),
        self_checks: tester
            .self_checks()
            .into_iter()
            .map(|variant| (variant, tester.second_build(variant)))
            .collect(),
        ..plain
    }
}

/// Runs the `strategies`, in search of a failure with less doubt than `known_doubt`.
fn search(
    tester: &Tester,
    plan: SearchPlan,
    strategies: Strategies,
    known_doubt: usize,
) -> Searched {
    let is_guess = !suspect::format_conditions(tester).is_empty();
    let has_guessed_layout =
        tester.premises.is_format_inferred() && tester.premises.spec().is_none();
    // With no stated limits, only the reference's answer suggests that an input is valid.
    let needs_answer =
        (plan.needs_answer || has_guessed_layout) && tester.programs.reference.is_some();
    let doubt = |failure: &Failure| suspect::doubt(tester, failure);
    let goal = |failure: &Failure| {
        tester.on_surveyed.is_none()
            && (failure.is_answered || !needs_answer)
            && doubt(failure) < known_doubt
    };
    let mut search = Search {
        spec: tester.premises.spec().map(|file| &file.spec),
        shard: plan.shard,
        goal: &goal,
        doubt: &doubt,
        forgives_reference: is_guess || has_guessed_layout,
        ..Search::of(tester, plan.budget)
    };
    if search.forgives_reference {
        search.reference_limit = search.reference_limit.and(Some(REFERENCE_ON_A_GUESS));
    }
    search.run_programs(tester, strategies)
}

fn failing_input(found: NumberedFailure, generators: &[GeneratorProgram]) -> FailingInput {
    let NumberedFailure { number, candidate, failure } = found;
    let printed_by = match candidate.provenance {
        Provenance::Generator { generator, index } => Some((generators[generator].clone(), index)),
        _ => None,
    };
    let origin = Origin::Search(number, candidate.shape_name());
    FailingInput {
        input: candidate.input().cloned(),
        printed_by,
        ..FailingInput::new(origin, failure)
    }
}

/// The first of these failures that shows again under the full limits.
fn first_confirmed(
    tester: &Tester,
    unconfirmed: Vec<NumberedFailure>,
) -> Result<Option<NumberedFailure>> {
    for mut found in unconfirmed {
        let limits = tester.limits_like(&found.failure);
        match tester.examine(found.candidate.text(), limits)?.result {
            TrialResult::Failed(failure) => return Ok(Some(NumberedFailure { failure, ..found })),
            // After Ctrl-C nothing can run, so the report says that the failure is unconfirmed.
            TrialResult::Untried if tester.cancel.is_set() && found.is_sure(limits.solution) => {
                (found.failure.failed, found.failure.tries) = (0, 0);
                return Ok(Some(found));
            }
            _ => {}
        }
    }
    Ok(None)
}

/// A reference that always gives the same answer has tested little, and one that is always silent nothing.
fn check_answers_varied(tester: &Tester, coverage: &Coverage, tally: &Tally) -> Result<()> {
    let Some(answer) = &coverage.only_answer else { return Ok(()) };
    if tester.programs.grading.kind.is_batch() && !tester.cancel.is_set() {
        ensure!(!answer.trim_ascii().is_empty(), SILENT_REFERENCE);
        if tally.runs > FEW_INPUTS {
            tester.warn(CONSTANT_REFERENCE.into());
        }
    }
    Ok(())
}

/// To have tried nothing is an error, unless other shards may have tried something. A generator
/// that mostly repeats itself gets a warning.
fn check_something_was_tried(
    tester: &Tester,
    plan: SearchPlan,
    tally: &Tally,
    first_unjudged: Option<String>,
) -> Result<()> {
    if tally.runs == 0 && !tester.cancel.is_set() {
        let is_empty = tally.is_complete == Some(true) || plan.budget.runs == Some(0);
        let otherwise = match plan.inputs {
            _ if is_empty => "the spec allows none",
            InputSource::Generators => &format!(
                "the generator finished none; mend it, or give a longer --time. {}",
                strategy::SIZE_HINT
            ),
            _ => "give a longer --time",
        };
        let error = NothingTried(first_unjudged.as_deref().unwrap_or(otherwise).into());
        if plan.shard == Shard::WHOLE {
            bail!(error);
        }
        if first_unjudged.is_some() || !is_empty {
            tester.warn(format!("in shard {}, {error}", plan.shard));
        }
    }
    let (InputSource::Generators, [program]) = (plan.inputs, &tester.programs.generators[..])
    else {
        return Ok(());
    };
    let distinct = tally.runs + tally.invalid + tally.unanswered;
    let made = distinct + tally.repeats;
    if made > 1 && distinct <= made.div_ceil(10).min(FEW_INPUTS) {
        tester.warn(format!(
            "only {distinct} of the {made} inputs from {} were distinct; \
             does it use the seed, which is its last argument?",
            program.source
        ));
    }
    Ok(())
}
