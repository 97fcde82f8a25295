//! Runs the accepted solutions on a search's inputs, and keeps those that show something new.

use std::collections::{HashMap, HashSet};
use std::sync::Mutex;
use std::time::Duration;

use anyhow::Result;
use refute_generators::Strictness;

use super::traits::{Measure, Profile, Profiler, Trait};
use super::{Found, Hardening};
use crate::cancel::Cancel;
use crate::problem::Group;
use crate::program::Program;
use crate::stress::Surveyed;
use crate::suite::killer_search::SearchRequest;
use crate::{parallel, text};

/// Once the kept inputs take this many bytes, only small ones are added.
const MOST_BYTES: usize = 200 << 20;
const SMALL_BYTES: usize = 2000;
/// A record has to be beaten by this factor.
const CLEAR_LEAD: f64 = 1.2;

/// What a survey of one group saw.
#[derive(Default)]
pub struct Survey {
    /// The profile of each of the problem's tests in the group, by its number.
    pub of_tests: HashMap<usize, Profile>,
    pub found: Vec<(Found, Profile)>,
    /// Each accepted solution that failed, by its number, with the input.
    pub disagreements: Vec<(usize, Vec<u8>)>,
    seen: HashSet<Trait>,
    /// For each measure, the value to beat and the place in `found` of the input that has it.
    records: HashMap<Measure, (f64, Option<usize>)>,
    bytes: usize,
}

impl Hardening<'_> {
    /// The `accepted` solutions share the `time`, and the reference, which is first, gets most of it.
    pub(super) fn survey(
        &self,
        group: Option<&Group>,
        accepted: &[Program],
        time: Duration,
    ) -> Result<Survey> {
        let spec = self.search.spec_of(group)?.map(|file| file.spec);
        let profiler = Profiler::new(spec.as_ref(), &accepted[0].source.code());
        let mut survey = Survey::default();
        for (number, solution) in accepted.iter().enumerate() {
            let parts = accepted.len() as u32 + 1;
            let time = time * if number == 0 { 2 } else { 1 } / parts;
            let traced =
                solution.source.traced().and_then(|source| self.builder.program(&source).ok());
            let members = self.members(group);
            let in_time = Cancel::ON_INTERRUPT.within(time);
            let profile = |place: usize| {
                let at = members[place];
                let test = &self.tests[at];
                let text = text::read_test(&test.input)?;
                let input =
                    spec.as_ref().and_then(|spec| spec.read(&text, Strictness::Lenient).ok());
                let answer = test.answer.as_deref().map(text::read_test).transpose()?;
                let trace = match &traced {
                    Some(traced) if !in_time.is_set() => self.judge.trace_of(traced, at)?,
                    _ => None,
                };
                let (input, trace) = (
                    input.as_ref().map(|(input, _)| input),
                    trace.as_ref().map(|trace| (number, trace)),
                );
                Ok((at, profiler.profile(input, &answer.unwrap_or_default(), trace)))
            };
            for (at, profile) in parallel::try_map(members.len(), self.builder.jobs, || profile)? {
                survey.note_test(at, profile);
            }

            let shared = Mutex::new(survey);
            let smallest_failure = Mutex::new(None::<Vec<u8>>);
            let on_surveyed =
                |Surveyed { has_solution_failed, text, input, answer, trace }: Surveyed| {
                    if has_solution_failed {
                        let mut smallest = smallest_failure.lock().expect("no worker panicked");
                        if smallest.as_ref().is_none_or(|smallest| text.len() < smallest.len()) {
                            *smallest = Some(text.to_vec());
                        }
                        return;
                    }
                    let profile =
                        profiler.profile(input, answer, trace.map(|trace| (number, trace)));
                    shared.lock().expect("no worker panicked").note_input(text, answer, profile);
                };
            let request = SearchRequest { solution, group, time, minimise_time: None };
            // Only a failure on a sample ends a survey.
            let on_sample = self.search.survey(request, &on_surveyed)?.killer;
            let killer = on_sample.or(smallest_failure.into_inner().expect("no worker panicked"));
            survey = shared.into_inner().expect("no worker panicked");
            survey.disagreements.extend(killer.map(|input| (number, input)));
        }
        survey.award_records();
        Ok(survey)
    }
}

impl Survey {
    fn note_test(&mut self, at: usize, profile: Profile) {
        self.seen.extend(profile.traits.iter().cloned());
        for (measure, value) in profile.measures.iter().cloned() {
            let record = self.records.entry(measure).or_default();
            if value > record.0 {
                *record = (value, None);
            }
        }
        let known = self.of_tests.entry(at).or_default();
        known.traits.extend(profile.traits);
        known.traits.sort();
        known.traits.dedup();
        known.measures.extend(profile.measures);
    }

    fn note_input(&mut self, input: &[u8], answer: &[u8], profile: Profile) {
        if self.bytes > MOST_BYTES && input.len() > SMALL_BYTES {
            return;
        }
        let known = self.seen.len();
        self.seen.extend(profile.traits.iter().cloned());
        let mut is_new = self.seen.len() > known;
        for (measure, value) in profile.measures.iter().cloned() {
            let record = self.records.entry(measure).or_default();
            if value > record.0 * CLEAR_LEAD {
                *record = (value, Some(self.found.len()));
                is_new = true;
            }
        }
        if is_new {
            self.bytes += input.len() + answer.len();
            self.found.push((Found::new(input.to_vec(), Some(answer.to_vec())), profile));
        }
    }

    /// Gives each record, as a trait, to the input or the test that holds it.
    fn award_records(&mut self) {
        for (measure, &(value, holder)) in &self.records {
            let holds = |(_, profile): &(&usize, &mut Profile)| {
                profile.measures.contains(&(measure.clone(), value))
            };
            let profile = match holder {
                Some(at) => Some(&mut self.found[at].1),
                None => self
                    .of_tests
                    .iter_mut()
                    .filter(holds)
                    .min_by_key(|(at, _)| **at)
                    .map(|(_, profile)| profile),
            };
            if let Some(profile) = profile
                && value > 0.0
            {
                profile.traits.push(Trait::Record(measure.clone()));
            }
        }
    }
}
