//! Turns a confirmed failure into a counterexample that is minimised under whatever format is known.

mod descent;
mod over_limit;
mod smaller;
mod stall;

use std::cell::OnceCell;
use std::time::{Duration, Instant};

use anyhow::Result;
use refute_generators::{Format, Spec};

pub(super) use smaller::{Goal, look_for_smaller};

use super::candidate::{Candidate, SHORT, read};
use super::floors::{floored, floors};
use super::{
    Counterexample, Event, Executor, FailingInput, Failure, GeneratorProgram, InputFormat,
    LearnedFormat, Method, Origin, Outcome, Reduction, Tester, Trial, TrialLimits, crash, learning,
    suspect,
};
use crate::parallel;
use crate::problem::{Sample, Verdict};
use crate::run::Start;
use crate::text::tokens;

/// An input is slow to cut down if it has this many tokens and letters, and a trial of it takes this long.
const LARGE: usize = 200;
const SLOW_TRIAL: Duration = Duration::from_millis(100);
/// Making pieces takes time too, so a trial has to cost this much more for each token and letter.
const SLOW_TRIAL_PER_TOKEN: Duration = Duration::from_nanos(500);
/// When bolder specs follow, the most cautious one gets a quarter of the time, and no more than this.
const CAUTIOUS_TIME: Duration = Duration::from_secs(5);

/// A failure is announced as it was found if minimising and checking it take longer than this.
const PATIENCE: Duration = Duration::from_secs(1);

pub struct Minimiser<'a> {
    tester: &'a Tester<'a>,
    /// How long a failure may be minimised, if at all.
    time: Option<Duration>,
    /// How long minimising goes on without a gain, if it ever ends for that reason.
    pub stall_time: Option<Duration>,
    /// A format is learned from this generator and these examples, if none is known yet.
    pub generator: Option<GeneratorProgram>,
    pub examples: Vec<Vec<u8>>,
    /// For a format that was found before the search, the *floor* of each count: the least value
    /// at which the reference still works.
    pub floors: Vec<(String, i128)>,
    learned: OnceCell<Result<Learned>>,
}

/// A format that was learned from examples, with the floors of its counts.
pub struct Learned {
    format: Format,
    floors: Vec<(String, i128)>,
}

/// What came of minimising under one spec after another.
#[derive(Default)]
struct StagesResult {
    /// How the input was minimised, or `None` if no spec allowed the input.
    method: Option<Method>,
    /// The failing input and its answer after the first spec.
    first_result: Option<(Vec<u8>, Option<Vec<u8>>)>,
}

impl<'a> Minimiser<'a> {
    pub fn new(tester: &'a Tester, time: Option<Duration>) -> Self {
        let examples = Sample::examples(&tester.premises.samples);
        Self {
            tester,
            time,
            stall_time: None,
            generator: None,
            examples,
            floors: Vec::new(),
            learned: OnceCell::new(),
        }
    }

    /// The spec that every input has to obey, or else the learned one.
    pub fn spec(&self) -> Option<&Spec> {
        let learned = || Some(&self.learned()?.as_ref().ok()?.format.spec);
        self.tester.premises.spec().map(|file| &file.spec).or_else(learned)
    }

    /// What came of learning the format, unless there is no need or no way to do that.
    pub fn learned(&self) -> Option<&Result<Learned>> {
        if !matches!(
            self.tester.premises.format,
            InputFormat::OfGenerator | InputFormat::OfExamples
        ) {
            return None;
        }
        Some(self.learned.get_or_init(|| {
            let time = self.time.map_or(Duration::MAX, |time| time / 2);
            let format =
                learning::learn(self.tester, self.generator.as_ref(), &self.examples, time)?;
            Ok(Learned { floors: floors(self.tester, &format)?, format })
        }))
    }

    /// Completes an `outcome` with the counterexample that is made of `failing`, if there is one.
    pub fn conclude(
        mut self,
        failing: Option<FailingInput>,
        mut outcome: Outcome,
    ) -> Result<Outcome> {
        if let Some(failing) = failing {
            // A saved input is no example: it may be a minimised one, unlike all that the generator makes.
            if let Some((generator, _)) = &failing.printed_by {
                self.generator = Some(generator.clone());
                self.examples = vec![failing.failure.evidence.input.clone()];
            }
            // The user knows that their own test fails, and has it.
            let is_new = failing.whole_test.is_none();
            let announcement = is_new.then(|| announcement(self.tester, &failing));
            let announce = || announcement.into_iter().for_each(|announce| announce());
            outcome.counterexample =
                Some(parallel::if_slow(PATIENCE, announce, || self.counterexample(failing))?);
        }
        outcome.floors = match self.learned.into_inner() {
            Some(Ok(learned)) => learned.floors,
            _ => self.floors,
        };
        outcome.interrupted = self.tester.cancel.is_set();
        Ok(outcome)
    }

    fn counterexample(&self, mut failing: FailingInput) -> Result<Counterexample> {
        let tester = self.tester;
        let from_tokens =
            failing.first_tokens.unwrap_or(tokens(&failing.failure.evidence.input).count() as u64);
        if let Some(build) = &tester.sanitized_reference
            && suspect::rests_on_reference(tester, &failing.failure)
        {
            build.start();
        }
        let original = failing.original.take().unwrap_or_else(|| failing.failure.as_original());
        let started = Instant::now();
        let mut stages = StagesResult::default();
        let mut learned = None;
        if let Some(time) = self.time
            && !self.must_stay_whole(&failing)
        {
            stages = self.minimise_in_stages(&mut failing, time)?;
            learned = self.learned_format(&failing, &mut stages);
            if stages.method.is_none() && failing.printed_by.is_some() {
                descent::pick_generated(tester, &mut failing)?;
                stages.method = Some(Method::Generated);
            }
        }
        let method = stages.method;
        let reduction =
            method.map(|method| Reduction { method, from_tokens, time: started.elapsed() });

        let FailingInput {
            origin,
            mut failure,
            input,
            saved_conditions,
            printed_by,
            is_fresh,
            whole_test,
            ..
        } = failing;
        let input =
            input.map_or_else(|| Candidate::raw(failure.evidence.input.clone()), Candidate::typed);
        ask_reference_again(tester, &mut failure, &input)?;
        let evidence = &mut failure.evidence;
        if evidence.mismatch.is_some() {
            evidence.suggestion =
                tester.programs.grading.checker.suggest(&evidence.output, &evidence.answer);
        }
        let mut output_conditions = suspect::output_conditions(tester, &failure);
        output_conditions.extend(suspect::reference_condition(tester, &failure));
        // A reference that overruns an array may answer wrongly without crashing, but only on a long input.
        let length = input.extent().length;
        let needs_length = failure.verdict == Verdict::WA
            && failure.is_answered
            && method.is_some()
            && length > SHORT;
        let beyond_samples = match &tester.premises.format {
            InputFormat::Found { format, .. } => format.beyond(input.text()),
            _ => Vec::new(),
        };
        let mut input_conditions = suspect::input_conditions(tester, input.text());
        input_conditions.extend(saved_conditions);
        input_conditions.extend(suspect::piece_condition(tester, whole_test));
        input_conditions.extend(suspect::both_fail_condition(tester, &failure, &input));
        let rests_on_original = suspect::learns_from_generator(tester)
            && input_conditions.is_empty()
            && method != Some(Method::Generated)
            && !tokens(&original.input).eq(tokens(input.text()));
        Ok(Counterexample {
            original: rests_on_original.then_some(original),
            is_beyond_reference: !failure.is_answered && !failure.is_ruled_out && !input.is_short(),
            input_conditions,
            output_conditions,
            format: learned,
            doubts_reference: needs_length
                && (method == Some(Method::Minimised) || length <= 10 * SHORT)
                && tester.premises.spec().is_some(),
            tokens: tokens(input.text()).count() as u64,
            crash_site: crash::locate(tester, &failure),
            generator_command: printed_by.map(|(generator, index)| generator.command(index)),
            failure,
            origin,
            reduction,
            is_fresh,
            whole_test,
            beyond_samples,
            path: None,
        })
    }

    /// A failure on a sample is certain. A smaller input would be as certain only with a trusted
    /// format and, for a wrong answer, a reference. Without those, the sample is not minimised.
    fn must_stay_whole(&self, failing: &FailingInput) -> bool {
        let lacks_reference =
            failing.failure.verdict == Verdict::WA && self.tester.programs.reference.is_none();
        matches!(failing.origin, Origin::Sample(_))
            && (lacks_reference || !suspect::format_conditions(self.tester).is_empty())
    }

    /// The specs to minimise `input` under, from the most cautious to the boldest.
    fn specs(&self, input: &[u8]) -> Vec<Spec> {
        match (&self.tester.premises.format, self.learned()) {
            (InputFormat::Given(file), _) => vec![file.spec.clone()],
            // The earliest stage that allows the input assumes least.
            (InputFormat::Found { stages, .. }, _) => {
                let specs = stages.iter().map(|stage| floored(&stage.spec, &self.floors));
                Vec::from_iter(specs.into_iter().find(|spec| read(spec, input).is_some()))
            }
            (_, Some(Ok(Learned { format, floors }))) => {
                let mut specs = vec![format.as_seen().clone(), floored(&format.spec, floors)];
                if !self.tester.programs.validators.is_empty() {
                    specs.push(format.loose.clone());
                }
                specs
            }
            _ => Vec::new(),
        }
    }

    /// Minimises under each spec in turn, for up to `time` in all.
    fn minimise_in_stages(
        &self,
        failing: &mut FailingInput,
        time: Duration,
    ) -> Result<StagesResult> {
        let cancel = self.tester.cancel.within(time);
        let specs = self.specs(&failing.failure.evidence.input);
        if let Some(spec) = self.spec() {
            self.skip_to_smaller(failing, spec)?;
        }
        let is_given = matches!(self.tester.premises.format, InputFormat::Given(_));
        let mut stages = StagesResult::default();
        for (place, spec) in specs.iter().enumerate() {
            let is_first_of_several = place == 0 && specs.len() > 1;
            let share = if is_first_of_several { (time / 4).min(CAUTIOUS_TIME) } else { time };
            // An input's structure belongs to the spec that read it.
            if !is_given {
                failing.input = None;
            }
            let Some(method) = descent::minimise(
                self.tester,
                failing,
                spec,
                self.stall_time,
                cancel.within(share),
            )?
            else {
                continue;
            };
            stages.method = Some(method);
            if is_first_of_several {
                stages.first_result = Some((
                    failing.failure.evidence.input.clone(),
                    failing.failure.answer().map(Vec::from),
                ));
            }
        }
        Ok(stages)
    }

    /// What a report says of the format, unless the user or the statement gave it.
    fn learned_format(
        &self,
        failing: &FailingInput,
        stages: &mut StagesResult,
    ) -> Option<Result<LearnedFormat, String>> {
        let format = match (&self.tester.premises.format, self.learned()) {
            (InputFormat::Found { format, .. }, _) if !format.is_stated() => format,
            (_, Some(Ok(_))) if stages.method.is_none() => {
                return Some(Err("this input is unlike those that the generator makes".into()));
            }
            (_, Some(Ok(learned))) => &learned.format,
            (_, Some(Err(why))) => return Some(Err(format!("{why:#}"))),
            _ => return None,
        };
        let below = read(&format.loose, &failing.failure.evidence.input)
            .map(|input| format.below_seen(&input))
            .unwrap_or_default();
        let within_seen = if below.is_empty() { None } else { stages.first_result.take() };
        Some(Ok(LearnedFormat {
            spec: format.spec.clone(),
            examples: format.samples as u64,
            below,
            within_seen,
            spec_path: None,
            within_seen_path: None,
        }))
    }

    /// Replaces a large and slow input by a small one that fails in the same way, if one turns up soon.
    fn skip_to_smaller(&self, failing: &mut FailingInput, spec: &Spec) -> Result<()> {
        let failure = &failing.failure;
        if failure.cost() < SLOW_TRIAL || matches!(failure.verdict, Verdict::TLE | Verdict::MLE) {
            return Ok(());
        }
        let Some(whole) = read(spec, &failure.evidence.input) else { return Ok(()) };
        if whole.volume() <= LARGE
            || failure.cost() <= SLOW_TRIAL + SLOW_TRIAL_PER_TOKEN * whole.volume() as u32
        {
            return Ok(());
        }
        let is_met = |other: &Failure| {
            other.is_like(failure)
                && suspect::doubt(self.tester, other) <= suspect::doubt(self.tester, failure)
        };
        let goal = Goal { is_met: &is_met, tries_fresh: true, cost: failure.cost() };
        if let (Some(smaller), _) = look_for_smaller(self, (&whole, &failing.origin), spec, goal)? {
            failing.origin = smaller.origin;
            failing.failure = smaller.failure;
            failing.input = smaller.input;
            failing.is_fresh |= smaller.is_fresh;
        }
        Ok(())
    }
}

/// A function that tells the caller of a failure as it is now.
fn announcement<'a>(tester: &'a Tester, failing: &FailingInput) -> impl FnOnce() + Send + use<'a> {
    let failure = failing.failure.clone();

    let mut conditions = failing.saved_conditions.clone();
    let whole_test = failing.whole_test;
    move || {
        conditions.extend(suspect::input_conditions(tester, &failure.evidence.input));
        conditions.extend(suspect::piece_condition(tester, whole_test));
        let input = Candidate::raw(failure.evidence.input.clone());
        conditions.extend(suspect::both_fail_condition(tester, &failure, &input));
        (tester.on_event)(Event::Found {
            failure: &failure,
            input_conditions: &conditions,
            path: None,
        });
    }
}

/// A failure without an answer may now be small enough for the reference. If the reference
/// crashes even on that, the input may be invalid, and the solution is not blamed.
fn ask_reference_again(
    tester: &Tester,
    failure: &mut Box<Failure>,
    input: &Candidate,
) -> Result<()> {
    let is_short = input.is_short();
    let is_quick = !matches!(failure.verdict, Verdict::TLE);
    if failure.is_answered || tester.programs.reference.is_none() || !(is_short || is_quick) {
        return Ok(());
    }
    let limits = TrialLimits { reference: Some(Duration::from_secs(1)), ..tester.full_limits() };
    let trial = Trial { input: input.text(), start: Start::Cold, limits };
    match tester.processes().execute(trial, tester.cancel)?.answer {
        Some(Ok(answer)) => (failure.evidence.answer, failure.is_answered) = (answer, true),
        Some(Err(why)) if is_short && !why.is_timeout() => {
            return Err(tester.reference_fault(input.text(), &why));
        }
        _ => {}
    }
    Ok(())
}
