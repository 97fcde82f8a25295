//! The mutants that the tests let through, each as a diff.

use super::{BAD, Block, DIM, GOOD, NOTICE, count, escape, paint};
use crate::suite::{MutantReport, SurvivingMutant};

/// A changed line is shown to so many characters either side of the change.
const CONTEXT: usize = 40;
const MOST_LINES: usize = 4;

pub fn text(report: &MutantReport) -> String {
    let (holes, others): (Vec<_>, Vec<_>) =
        report.survivors.iter().partition(|it| it.input.is_some());
    let mut text = String::new();
    for hole in holes {
        let input =
            Block::default().text("input", hole.input.as_deref().unwrap_or_default().as_bytes());
        text += &format!("\n{} {}\n{}{input}", paint(BAD, "hole:"), title(hole), diff(hole));
    }
    if !others.is_empty() {
        text += &format!(
            "\nNo input was found that kills {}, which may be right (a longer --time searches further):\n",
            count(others.len() as u64, "other mutant")
        );
        text.extend(
            others.into_iter().map(|it| format!("{}\n{}", paint(DIM, title(it)), diff(it))),
        );
    }
    text.extend(remarks(report).map(|it| format!("{} {it}\n", paint(NOTICE, "warning:"))));
    text + "\n"
}

pub fn title(mutant: &SurvivingMutant) -> String {
    let effort = format!(", after {}", count(mutant.runs, "input"));
    format!(
        "{} on line {}{}",
        mutant.kind,
        mutant.line,
        if mutant.input.is_none() { &effort } else { "" }
    )
}

pub fn remarks(report: &MutantReport) -> impl Iterator<Item = String> {
    let lines = report.unreached_lines.as_ref().filter(|it| !it.is_empty()).map(|lines| {
        format!(
            "no test runs these lines of the reference: {}",
            Vec::from_iter(lines.iter().map(usize::to_string)).join(", ")
        )
    });
    let untried = (report.untried > 0).then(|| {
        format!(
            "{} went untried, for their number or for want of --time",
            count(report.untried as u64, "mutant")
        )
    });
    lines.into_iter().chain(untried)
}

fn diff(SurvivingMutant { before, after, .. }: &SurvivingMutant) -> String {
    let same = before.chars().zip(after.chars()).take_while(|(a, b)| a == b).count();
    let side = |sign: &str, style, text: &str| {
        let start = if same > CONTEXT { "…" } else { "" };
        let shown = String::from_iter(text.chars().skip(same.saturating_sub(CONTEXT)));
        let cut = |line: &str| String::from_iter(line.trim_start().chars().take(CONTEXT * 5 / 2));
        String::from_iter(
            shown
                .lines()
                .take(MOST_LINES)
                .map(|it| paint(style, format!("  {sign} {start}{}", escape(cut(it)))) + "\n"),
        )
    };
    side("-", BAD, before) + &side("+", GOOD, after)
}
