//! What judging found, for every report to draw on.

use refute_checker::{Builtin, Mismatch};
use serde::{Deserialize, Serialize};

use super::{FailedCase, GroupResult, Score};
use crate::problem::Verdict;
use crate::run::Transcript;

#[derive(Serialize, Deserialize)]
pub struct SolutionResult {
    pub path: String,
    /// That of the first test which failed. There is none if a fault that is not the solution's
    /// kept it from being judged.
    pub verdict: Option<Verdict>,
    /// The groups' points, or else a percentage.
    pub score: f64,
    pub max_score: f64,
    /// The compiler's message with `CE`, or why there is no verdict.
    pub message: String,
    pub groups: Vec<GroupResult>,
    pub tests: Vec<TestResult>,
    /// For the first test that failed. It may take megabytes, so drop it once it is shown.
    #[serde(skip)]
    pub evidence: Option<Evidence>,
}

#[derive(Serialize, Deserialize)]
pub struct TestResult {
    pub name: String,
    pub verdict: Verdict,
    pub cpu_ms: u64,
    pub wall_ms: u64,
    pub memory_kib: u64,
    pub message: String,
    pub credit: Score,
    /// It came near the time limit, so these are the results of a second run, alone.
    pub close: bool,
    /// Looked for in the first test that failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub case: Option<FailedCase>,
}

/// What it takes to show a failure.
#[derive(Clone)]
pub struct Evidence {
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
    pub output: Vec<u8>,
    pub mismatch: Option<Mismatch>,
    /// A checker that would have accepted the output.
    pub suggestion: Option<Builtin>,
    /// With an interactor, this takes the place of the output.
    pub transcript: Option<Transcript>,
    pub stderr: Vec<u8>,
}

impl TestResult {
    /// Notes the case that failed, in the message too.
    pub(super) fn name_case(&mut self, case: Option<FailedCase>) {
        self.case = case;
        self.message += &self.case_remark();
    }

    /// Undoes [`Self::name_case`].
    pub(super) fn forget_case(&mut self) {
        let bare = self.message.strip_suffix(&self.case_remark()).unwrap_or(&self.message);
        (self.message, self.case) = (bare.to_owned(), None);
    }

    fn case_remark(&self) -> String {
        self.case.as_ref().map(|case| format!(" ({case})")).unwrap_or_default()
    }
}

impl SolutionResult {
    pub fn first_failure(&self) -> Option<&TestResult> {
        self.tests.iter().find(|test| test.verdict != Verdict::AC)
    }

    pub fn passed(&self) -> impl Iterator<Item = &TestResult> {
        self.tests.iter().filter(|test| test.verdict == Verdict::AC)
    }
}
