//! The table that sums up a command's work on a contest.

use std::time::Duration;

use serde::Serialize;

use super::columns::aligned;
use super::{BAD, GOOD, STRONG, count, escape, paint, seconds, verify};
use crate::suite::Verification;

/// The table shows this many characters of an error, which was printed whole when it came.
const ERROR_WIDTH: usize = 80;

#[derive(Serialize)]
pub struct Table {
    pub problems: Vec<Row>,
    /// What the contest's folder holds that was left out.
    pub warnings: Vec<String>,
}

/// What came of one problem.
#[derive(Default, Serialize)]
pub struct Row {
    pub name: String,
    /// The exit status that the problem alone would give.
    pub status: u8,
    pub error: Option<String>,
    /// The JSON result that the problem alone would give.
    pub result: Option<serde_json::Value>,
    /// Each under its column's heading, and fit to show.
    #[serde(skip)]
    pub cells: Vec<(&'static str, String)>,
    #[serde(skip)]
    pub outcome: String,
    /// The name of the problem's own page, which lies beside the contest's.
    #[serde(skip)]
    pub page: Option<String>,
}

impl Row {
    /// Sums up a command that wrote tests.
    pub fn wrote(&mut self, tests: usize, warnings: usize, outcome: String) {
        self.cells = vec![("Tests", tests.to_string()), ("Warnings", warnings.to_string())];
        self.outcome = outcome;
    }

    /// Sums up `verify`, for a problem that gave `early_warnings` when it was loaded.
    pub fn verified(&mut self, found: &Verification, early_warnings: usize) {
        let as_expected = found.solutions.iter().filter(|checked| checked.surprise.is_none());
        let time = |ms| seconds(Duration::from_millis(ms));
        let timing = found.timing.as_ref();
        let slowest = timing.map(|run| format!("{} of {}", time(run.cpu_ms), time(run.limit_ms)));
        self.cells = vec![
            ("Tests", found.tests.to_string()),
            ("As expected", format!("{} of {}", as_expected.count(), found.solutions.len())),
            ("Slowest accepted", slowest.unwrap_or_else(|| "-".into())),
            (
                "Warnings",
                (early_warnings + found.warnings.len() + found.unreached.len()).to_string(),
            ),
        ];
        self.outcome = verify::outcome(found);
    }

    pub(super) fn has_passed(&self) -> bool {
        self.status == 0
    }

    pub(super) fn cell(&self, heading: &str) -> &str {
        self.cells.iter().find(|(own, _)| *own == heading).map_or("-", |(_, text)| text)
    }

    /// The outcome, or the start of the error.
    pub(super) fn summary(&self) -> String {
        let Some(error) = &self.error else { return self.outcome.clone() };
        let start = String::from_iter(error.chars().take_while(|c| *c != '\n').take(ERROR_WIDTH));
        let more = if start.len() < error.trim_end().len() { "..." } else { "" };
        format!("error: {}{more}", escape(start))
    }
}

impl Table {
    pub fn has_passed(&self) -> bool {
        self.problems.iter().all(Row::has_passed)
    }

    pub fn text(&self) -> String {
        let headings = self.headings();
        let top = ["Problem"].iter().chain(&headings).chain(&["Result"]);
        let mut lines = vec![Vec::from_iter(top.map(|heading| paint(STRONG, heading)))];
        for row in &self.problems {
            let mut line = vec![escape(&row.name)];
            line.extend(headings.iter().map(|heading| row.cell(heading).to_owned()));
            line.push(paint(if row.has_passed() { GOOD } else { BAD }, row.summary()));
            lines.push(line);
        }
        format!("{}{}\n", aligned(&lines), self.conclusion())
    }

    /// A problem that ended in an error may have no cells.
    pub(super) fn headings(&self) -> Vec<&'static str> {
        let fullest = self.problems.iter().map(|row| &row.cells).max_by_key(|cells| cells.len());
        fullest.into_iter().flatten().map(|(heading, _)| *heading).collect()
    }

    pub(super) fn conclusion(&self) -> String {
        let passed = self.problems.iter().filter(|row| row.has_passed()).count();
        let left_out = match self.warnings.len() {
            0 => String::new(),
            number => format!("; {number} more left out"),
        };
        format!("{passed} of {} passed{left_out}", count(self.problems.len() as u64, "problem"))
    }
}
