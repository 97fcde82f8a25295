//! Runs the accepted solutions on a search's inputs, and keeps those that show something new.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::Duration;

use anyhow::Result;
use refute_generators::Strictness;

use super::choose::{Choice, Goal, Offer};
use super::traits::{Measure, Profile, Profiler, Trait};
use super::{Found, Hardening, Target};
use crate::cancel::Cancel;
use crate::problem::{Group, Verdict};
use crate::program::Program;
use crate::stress::{AnswerCounts, Surveyed};
use crate::suite::killer_search::{SearchRequest, SearchResult};
use crate::{parallel, text};

/// A survey offers each group at most this many inputs, or under a cap, enough to fill its part of that.
const MOST_SURVEYED: usize = 24;
/// Once the kept inputs take this many bytes, only small ones are added.
const MOST_BYTES: usize = 200 << 20;
const SMALL_BYTES: usize = 2000;
/// A record has to be beaten by this factor.
const CLEAR_LEAD: f64 = 1.2;

/// What a survey of one group saw.
#[derive(Default)]
struct Survey {
    /// The profile of each of the problem's tests in the group, by its number.
    of_tests: HashMap<usize, Profile>,
    found: Vec<(Found, Profile)>,
    /// Each accepted solution that failed, by its number, with the input.
    disagreements: Vec<(usize, Vec<u8>)>,
    /// How many tests and inputs have each trait.
    seen: HashMap<Trait, usize>,
    /// For each measure, the value to beat and the place in `found` of the input that has it.
    records: HashMap<Measure, (f64, Option<usize>)>,
    /// The hash of each test, and that of each input in `found` with its place there.
    inputs: HashMap<blake3::Hash, Option<usize>>,
    answers: AnswerCounts,
    bytes: usize,
}

impl Hardening<'_> {
    /// Notes the traits of each test, and offers the inputs whose traits the tests lack.
    pub(super) fn add_surveys(&mut self, time: Duration) -> Result<()> {
        let problem = self.builder.problem;
        let reference = problem.any_reference().map(|reference| &reference.source);
        let others = problem.solutions.iter().filter(|solution| {
            solution.wanted() == [Verdict::AC]
                && solution.rules().all(|rule| !rule.is_detail())
                && reference.is_none_or(|reference| reference.path() != solution.source.path())
        });
        let sources = reference.into_iter().chain(others.map(|solution| &solution.source));
        let accepted = sources.map(|source| self.builder.program(&problem.graders.attach(source)));
        let accepted = accepted.collect::<Result<Vec<_>>>()?;
        for (scope, group) in self.scopes.clone().into_iter().enumerate() {
            let survey = self.survey(group, &accepted, time / self.scopes.len() as u32)?;
            let goals = |Profile { traits, behaviour, answer, .. }| {
                let flip =
                    traits.iter().any(|one| matches!(one, Trait::Flipped(_))).then_some(Goal::Flip);
                let goals = traits
                    .into_iter()
                    .map(Goal::Show)
                    .chain(flip)
                    .chain([Goal::Behaviour(behaviour), Goal::Answer(answer)]);
                Vec::from_iter(goals.map(|goal| (scope, goal)))
            };
            for (at, profile) in survey.of_tests {
                self.offers[at].goals.push((scope, Goal::ExistingBehaviour(profile.behaviour)));
                self.offers[at].goals.extend(goals(profile));
            }
            let (first, mut found) = (self.offers.len(), Vec::new());
            let home = group.map(|group| group.name.clone());
            for (input, profile) in survey.found {
                if !self.may_live_in(home.as_deref(), &input.input) {
                    continue;
                }
                self.offers.push(Offer {
                    goals: goals(profile),
                    copies: 1,
                    bytes: input.input.len() as u64,
                });
                found.push(Some(Found { homes: vec![home.clone()], ..input }));
            }
            let mut choice = Choice::new(&self.offers, 0..first);
            let share = self.most_tests.map_or(0, |most| most / self.scopes.len());
            let most = choice.tests().saturating_add(MOST_SURVEYED.max(share));
            choice.cover(most, |_| true);
            choice.fill(most, |_| true);
            let best = Vec::from_iter(choice.taken[first..].iter().map(|&(at, _)| at - first));
            let mut offers = self.offers.split_off(first);
            for at in best {
                self.offers.push(std::mem::take(&mut offers[at]));
                self.found.extend(found[at].take());
            }
            for (number, input) in survey.disagreements {
                if number == 0 {
                    self.reference_failure.get_or_insert(input);
                } else {
                    self.add_disagreement(&accepted[number], input);
                }
            }
        }
        Ok(())
    }

    fn add_disagreement(&mut self, program: &Program, input: Vec<u8>) {
        let name = program.source.to_string();
        if self.targets.iter().all(|target| target.name != name) {
            let search = SearchResult { runs: 0, killer: Some(input) };
            let (stem, goal) = (program.source.stem(), Goal::Accepted(self.targets.len()));
            self.targets.push(Target {
                name,
                stem,
                program: program.clone(),
                goal,
                group: None,
                verdict: None,
                search,
            });
        }
    }

    /// The `accepted` solutions share the `time`, and the reference, which is first, gets most of it.
    fn survey(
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
                Ok((
                    at,
                    blake3::hash(&text),
                    profiler.profile(input, &answer.unwrap_or_default(), trace),
                ))
            };
            for (at, hash, profile) in
                parallel::try_map(members.len(), self.builder.jobs, || profile)?
            {
                survey.inputs.insert(hash, None);
                survey.note_test(at, profile);
            }

            let shared = Mutex::new(survey);
            let smallest_failure = Mutex::new(None::<Vec<u8>>);
            let on_surveyed = |Surveyed {
                                   has_solution_failed,
                                   has_flipped,
                                   text,
                                   input,
                                   answer,
                                   trace,
                               }: Surveyed| {
                if has_solution_failed {
                    let mut smallest = smallest_failure.lock().expect("no worker panicked");
                    if smallest.as_ref().is_none_or(|smallest| text.len() < smallest.len()) {
                        *smallest = Some(text.to_vec());
                    }
                    return;
                }
                let profile = profiler.profile(input, answer, trace.map(|trace| (number, trace)));
                shared.lock().expect("no worker panicked").note_input(
                    text,
                    answer,
                    has_flipped,
                    profile,
                );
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
    /// Counts the traits of an input, and says whether it is worth keeping. It is if it has a new
    /// trait, or if there `is_spare_room` and it is the 2nd, 4th, 8th and so on in its band. That keeps
    /// some inputs from every stage of the search.
    fn count(&mut self, traits: &[Trait], is_spare_room: bool) -> bool {
        let mut is_worth_keeping = false;
        for one in traits {
            let count = self.seen.entry(one.clone()).or_default();
            *count += 1;
            is_worth_keeping |= *count == 1
                || is_spare_room
                    && matches!(one, Trait::Band(..) | Trait::Flipped(_))
                    && count.is_power_of_two();
        }
        is_worth_keeping
    }

    fn note_test(&mut self, at: usize, profile: Profile) {
        self.count(&profile.traits, false);
        for (measure, value) in profile.measures.iter().cloned() {
            let record = self.records.entry(measure).or_default();
            if value > record.0 {
                *record = (value, None);
            }
        }
        match self.of_tests.get_mut(&at) {
            Some(known) => known.merge(profile),
            None => _ = self.of_tests.insert(at, profile),
        }
    }

    fn note_input(&mut self, input: &[u8], answer: &[u8], has_flipped: bool, mut profile: Profile) {
        if self.answers.note(blake3::hash(answer)) && has_flipped {
            profile.traits.push(Trait::Flipped(profile.band));
        }
        let hash = blake3::hash(input);
        let has_room = |most_bytes| self.bytes <= most_bytes || input.len() <= SMALL_BYTES;
        // An input that is kept already may show more in another accepted solution.
        let at = match self.inputs.get(&hash) {
            Some(&Some(at)) => at,
            None if has_room(MOST_BYTES) => self.found.len(),
            _ => return,
        };
        let mut is_new = self.count(&profile.traits, has_room(MOST_BYTES / 5));
        for (measure, value) in profile.measures.iter().cloned() {
            let record = self.records.entry(measure).or_default();
            if value > record.0 * CLEAR_LEAD {
                *record = (value, Some(at));
                is_new = true;
            }
        }
        if is_new && let Some((_, known)) = self.found.get_mut(at) {
            known.merge(profile);
        } else if is_new {
            self.inputs.insert(hash, Some(at));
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
