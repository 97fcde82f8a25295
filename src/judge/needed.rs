//! Which tests a solution still has to run on, given its verdicts so far.

use crate::problem::Verdict;

/// Questions about a solution's results. A test is needed while any question about it is open.
#[derive(Clone, Default)]
pub struct NeededTests(Vec<Question>);

#[derive(Clone)]
struct Question {
    /// The indices of its tests, in order.
    tests: Vec<usize>,
    answered_by: Vec<Verdict>,
}

impl NeededTests {
    /// Asks for these tests, given in order, until one of them gets a verdict in `until`.
    pub fn add(&mut self, tests: impl IntoIterator<Item = usize>, until: &[Verdict]) {
        self.0.push(Question { tests: Vec::from_iter(tests), answered_by: until.into() });
    }

    pub(super) fn has(&self, test: usize) -> bool {
        self.0.iter().any(|question| question.is_about(test))
    }

    pub(super) fn note(&mut self, test: usize, verdict: Verdict) {
        self.0.retain(|open| !(open.answered_by.contains(&verdict) && open.is_about(test)));
    }
}

impl Question {
    fn is_about(&self, test: usize) -> bool {
        self.tests.binary_search(&test).is_ok()
    }
}
