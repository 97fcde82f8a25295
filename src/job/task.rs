//! Does a job's task with its built programs, and saves the inputs that come of it.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use refute_generators::{Open, Strictness};

use super::{Saved, Setup, narrow_long};
use crate::judge::Programs;
use crate::program::Program;
use crate::stress::{
    self, Counterexample, Event, FaultOnInput, Guidance, InputFormat, Outcome, ReferenceFault,
    SearchPlan, Tester,
};

/// How many bytes of an input an error quotes.
const QUOTED: usize = 200;

pub enum Task<'a> {
    Search(SearchPlan, Guidance),
    /// Try only the saved inputs.
    Replay,
    /// Minimise the user's own test, which came from this file, for up to so long.
    Shrink(&'a Path, Duration),
}

/// A job whose programs are built.
pub struct Running<'a> {
    pub programs: &'a Programs,
    pub solution: &'a Program,
    pub jobs: usize,
    /// Where failures are saved, if anywhere.
    pub saved: Option<&'a Saved>,
    pub on_event: &'a (dyn Fn(Event) + Sync),
}

impl Setup {
    pub fn run(&self, running: &Running, task: &Task) -> Result<Outcome> {
        let mut tester =
            Tester::new(running.programs, running.solution, &self.premises, running.jobs);
        let unminimised = OnceLock::new();
        let on_event = |event: Event| match event {
            Event::Found { failure, input_conditions, .. } => {
                let save = |saved: &Saved| {
                    saved
                        .save_unminimised(
                            &failure.evidence.input,
                            failure.answer(),
                            input_conditions,
                        )
                        .ok()
                };
                let path = unminimised
                    .get_or_init(|| running.saved.and_then(save))
                    .as_ref()
                    .map(|unminimised| &*unminimised.path);
                (running.on_event)(Event::Found { failure, input_conditions, path });
            }
            other => (running.on_event)(other),
        };
        tester.on_event = &on_event;
        let stored = || running.saved.map_or(Ok(Vec::new()), Saved::load);
        let result = match *task {
            Task::Search(plan, guidance) => {
                tester.guidance = guidance;
                stress::find(&tester, plan, &stored()?)
            }
            Task::Replay => stress::replay(&tester, &stored()?),
            Task::Shrink(path, time) => stress::shrink(&tester, path, time),
        };
        let mut outcome = result.map_err(|error| running.explain(error, &tester))?;
        if let (Some(Some(unminimised)), Some(saved), Some(found)) =
            (unminimised.get(), running.saved, &outcome.counterexample)
        {
            // One that cannot be replaced stays as one more saved failure.
            _ = saved.replace_unminimised(unminimised, &found.failure.evidence.input);
        }
        // With no reference, not even the fixed part was compared.
        if self.sources.reference.is_some() {
            outcome.tally.unchecked =
                self.premises.fixed_part.as_ref().and_then(|part| part.unchecked());
        }
        if let (Task::Search(plan, _), None) = (task, &outcome.counterexample)
            && !outcome.interrupted
            && self.may_be_for_windows
            && let Some(warning) = narrow_long::warning(&tester, plan.seed)
        {
            (running.on_event)(Event::Warning(&warning));
        }
        if let (Task::Replay, Some(saved)) = (task, running.saved) {
            ensure!(
                outcome.tally.runs > 0 || outcome.interrupted,
                "{} holds no input to replay; search first, without --replay",
                saved.folder().display()
            );
        }
        if let Some(found) = &mut outcome.counterexample {
            running.save_counterexample(found);
            if let Some(warning) = self.breach_of_statement(found) {
                (running.on_event)(Event::Warning(&warning));
            }
        }
        if let Some(slowest) = &mut outcome.slowest {
            slowest.path = running.save(|saved| saved.save_slowest(&slowest.input));
        }
        Ok(outcome)
    }

    /// How a generator's failing input breaks the statement, which had no say in the format.
    fn breach_of_statement(&self, found: &Counterexample) -> Option<String> {
        if !matches!(self.premises.format, InputFormat::OfGenerator) {
            return None;
        }
        let file = self.statement.as_ref()?;
        let format = file.format(&self.premises.samples, &[]).format?;
        // To go beyond a limit that is a guess breaks nothing.
        if !format.is_stated() || format.open.iter().any(|open| matches!(open, Open::Limit(_))) {
            return None;
        }
        let (spec, statement) = (format.stages.last()?, file.path.display());
        let breach = |input: &[u8]| spec.validate(input, Strictness::Lenient).err();
        let shown = &found.failure.evidence.input;
        let generated = found.original.as_ref().map_or(shown, |original| &original.input);
        if let Some(error) = breach(generated) {
            return Some(format!(
                "the generator's failing input breaks {statement} at {error}; check the generator"
            ));
        }
        let error = breach(shown)?;
        Some(format!(
            "the minimised input breaks {statement} at {error}; add --statement {statement} to keep to it"
        ))
    }
}

impl Running<'_> {
    /// A result that cannot be saved is still worth showing, so a failure here is only a warning.
    fn save(&self, write: impl FnOnce(&Saved) -> Result<PathBuf>) -> Option<PathBuf> {
        let warn = |error: &_| {
            (self.on_event)(Event::Warning(&format!("{error:#}; give --out DIR to save elsewhere")))
        };
        write(self.saved?).inspect_err(warn).ok()
    }

    fn save_counterexample(&self, found: &mut Counterexample) {
        let failure = &found.failure;
        found.path = self.save(|saved| {
            saved.save(&failure.evidence.input, failure.answer(), &found.conditions_to_save())
        });
        if let (Some(path), Some(original)) = (&found.path, &found.original) {
            self.save(|saved| saved.save_original(path, original));
        }
        let (Some(path), Some(Ok(format))) = (&found.path, &mut found.format) else { return };
        format.spec_path = self.save(|saved| saved.save_spec(path, format.spec.source()));
        if let Some((input, answer)) = &format.within_seen {
            format.within_seen_path =
                self.save(|saved| saved.save_within_seen(path, input, answer.as_deref()));
        }
    }

    /// Saves the input on which a helper failed, and adds its place and any advice to the error.
    fn explain(&self, error: anyhow::Error, tester: &Tester) -> anyhow::Error {
        let save = |input: &[u8]| {
            self.save(|saved| saved.save(input, None, &stress::input_conditions(tester, input)))
        };
        if let Some(fault) = error.downcast_ref::<ReferenceFault>() {
            let place =
                save(&fault.input).map(|path| format!("\nThe input is in {}", path.display()));
            let advice = match tester.premises.spec() {
                _ if fault.is_timeout && !tester.premises.is_format_inferred() => "",
                Some(_) => {
                    "\nIf the statement does not allow this input, mend the spec or narrow it with --with."
                }
                None if tester.premises.statement_text.is_some() => {
                    "\nThe input may be invalid. To rule such inputs out, write a spec with `refute add spec`."
                }
                None => {
                    "\nThe input may be invalid. To rule such inputs out, add --statement FILE, --spec FILE or --validator PROGRAM."
                }
            };
            return anyhow!("{fault}{}{advice}", place.unwrap_or_default());
        }
        let Some(fault) = error.downcast_ref::<FaultOnInput>() else { return error };
        let start = String::from_utf8_lossy(&fault.input[..fault.input.len().min(QUOTED)]);
        let place = save(&fault.input).map(|path| format!(" is in {}, and", path.display()));
        anyhow!(
            "{fault}\nThe input{} starts with:\n{}",
            place.unwrap_or_default(),
            start.trim_end()
        )
    }
}
