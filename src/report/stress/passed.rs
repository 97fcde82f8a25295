//! The text that says what was checked, when nothing failed.

use super::{Context, Setting, gaps, seed, work};
use crate::problem::Verdict;
use crate::report::verdicts::paint_verdict;
use crate::report::{escape, seconds, thousands};
use crate::stress::{Outcome, Tally};

pub fn nothing_found(outcome: &Outcome, context: &Context) -> String {
    let (tally, setting) = (&outcome.tally, context.setting);
    if outcome.interrupted && tally.runs == 0 {
        return format!("Interrupted before any input was judged{}\n", seed(setting));
    }
    let is_complete = tally.is_complete == Some(true);
    let first = if is_complete { claim(tally, setting) } else { headline(outcome, setting) };
    let advice = gaps::advice(tally, context).filter(|_| !outcome.interrupted);
    let advice = match context.notes.is_from_samples {
        true => Some("The limits were guessed from the samples. To search up to the real ones, add --statement FILE.".into()),
        false => advice,
    };
    let lines =
        [Some(first), gaps::covered(tally, context), gaps::not_covered(tally, context), advice];
    lines
        .into_iter()
        .flatten()
        .chain(super::floors(context.notes))
        .map(|line| line + "\n")
        .collect()
}

fn headline(outcome: &Outcome, setting: &Setting) -> String {
    let title = match outcome.interrupted {
        true => "Interrupted. No failure".to_owned(),
        false => paint_verdict(Verdict::AC, "No failure"),
    };
    format!("{title} of {} on {}{}", escape(setting.solution), work(&outcome.tally), seed(setting))
}

/// The headline of a search that left nothing out.
fn claim(tally: &Tally, setting: &Setting) -> String {
    let verb = if setting.reference.is_some() { ["agrees", "agree"] } else { ["passes", "pass"] };
    let claim = match tally.runs {
        1 => format!("The only input {}", verb[0]),
        runs => format!("All {} inputs {}", thousands(runs), verb[1]),
    };
    let (solution, time) = (escape(setting.solution), seconds(tally.time));
    format!("{}: no failure of {solution} in {time}", paint_verdict(Verdict::AC, &claim))
}
