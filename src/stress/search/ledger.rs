//! Counts what a search has tried, field by field, so that it can say what it has not.

use refute_generators::Extent;
use refute_generators::search::{Gauge, Size};

use crate::stress::candidate::Candidate;
use crate::stress::executor::Observation;
use crate::stress::{Covered, FieldReach, Peaks, Tally};

pub struct Ledger {
    pub tally: Tally,
    fields: Vec<FieldReach>,
    peaks: Peaks,
    /// Why the first input that could not be judged was not.
    pub first_waste: Option<String>,
    /// The first answer, and whether any other has differed from it.
    answers: Option<(Vec<u8>, bool)>,
}

impl Ledger {
    pub fn new(gauges: &[Gauge], shapes: Vec<String>) -> Self {
        let reach = |gauge: &Gauge| FieldReach { gauge: gauge.clone(), judged: 0, run: 0 };
        Self {
            tally: Tally::default(),
            fields: gauges.iter().map(reach).collect(),
            peaks: Peaks { shapes_left: shapes, ..Peaks::default() },
            first_waste: None,
            answers: None,
        }
    }

    /// Notes that the solution ran on an input, whether or not its output could be checked.
    pub fn note_run(&mut self, candidate: &Candidate, sizes: &[Size], seen: &Observation) {
        self.fields.iter_mut().zip(sizes).for_each(|(it, size)| it.run = it.run.max(size.most));
        self.peaks.memory_kib = self.peaks.memory_kib.max(seen.solution_memory_kib);
        if seen.solution_time > self.peaks.slowest.0 {
            self.peaks.slowest = (seen.solution_time, candidate.shape().map(String::from));
        }
        if let Some(Ok(answer)) = &seen.answer {
            let (first, differs) = self.answers.get_or_insert_with(|| (answer.clone(), false));
            *differs = *differs || first != answer;
        }
        self.note_shape(candidate);
    }

    /// Notes that the solution has met this input, now or under another number.
    pub fn note_shape(&mut self, candidate: &Candidate) {
        let Peaks { shapes_tried, shapes_left, .. } = &mut self.peaks;
        if let Some(shape) = candidate.shape() {
            shapes_tried.extend(shapes_left.extract_if(.., |left| left == shape));
        }
    }

    pub fn note_judged(&mut self, candidate: &Candidate, sizes: &[Size]) {
        self.fields
            .iter_mut()
            .zip(sizes)
            .for_each(|(it, size)| it.judged = it.judged.max(size.most));
        let (tally, size) = (&mut self.tally, candidate.extent());
        (tally.runs, tally.cases) = (tally.runs + 1, tally.cases + size.cases.max(1));
        if candidate.input().is_some() {
            let most = tally.reached.unwrap_or_default();
            tally.reached = Some(Extent {
                length: most.length.max(size.length),
                value: most.value.max(size.value),
                cases: most.cases.max(size.cases),
            });
        }
    }

    pub fn close(self) -> (Tally, Covered) {
        let only_answer = self.answers.and_then(|(first, differs)| (!differs).then_some(first));
        (self.tally, Covered { fields: self.fields, peaks: self.peaks, only_answer })
    }
}
