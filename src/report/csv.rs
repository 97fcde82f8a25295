//! The results of `judge` for a spreadsheet: a row for each submission.

use std::iter;

use anyhow::Result;

use super::escape;
use super::verdicts::{points, summary};
use crate::judge::SolutionResult;
use crate::problem::Test;

/// The first headings.
const HEADINGS: &str = "submission,verdict,score,max_score,message";

pub fn render(results: &[SolutionResult], tests: &[Test]) -> Result<Vec<u8>> {
    let groups = results.first().into_iter().flat_map(|result| &result.groups);
    // Without the word before it, a spreadsheet would take a test named `1/2` for a date.
    let heading: Vec<_> = (HEADINGS.split(',').map(String::from))
        .chain(groups.map(|group| format!("group {}", escape(&group.name))))
        .chain(tests.iter().map(|test| format!("test {}", escape(&test.name))))
        .collect();
    // Excel reads a file as UTF-8 only if it starts with a byte order mark.
    let mut writer = csv::Writer::from_writer(Vec::from("\u{feff}"));
    writer.write_record(&heading)?;
    for result in results {
        // A submission that could not be judged has no score, which is not a score of 0.
        let score = |score| result.verdict.map(|_| points(score)).unwrap_or_default();
        let first = [
            inert(escape(&result.path)),
            result.verdict.map(|verdict| verdict.to_string()).unwrap_or_default(),
            score(result.score),
            points(result.max_score),
            summary(result),
        ];
        let cells = (first.into_iter())
            .chain(result.groups.iter().map(|group| score(group.score)))
            .chain(result.tests.iter().map(|test| test.verdict.to_string()));
        writer.write_record(cells.chain(iter::repeat(String::new())).take(heading.len()))?;
    }
    Ok(writer.into_inner()?)
}

/// Keeps a spreadsheet from running `text` as a formula.
fn inert(text: String) -> String {
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}
