//! The text that says what was checked, when nothing failed.

use std::time::Duration;

use super::{Context, Setting, gaps, seed, work};
use crate::problem::Verdict;
use crate::report::verdicts::paint_verdict;
use crate::report::{NOTICE, count, escape, paint, seconds, thousands};
use crate::stress::{Outcome, Tally};

/// A search that judged fewer inputs than this has shown too little to mean anything.
const HANDFUL: u64 = 30;
/// Programs that take longer than this for an input are why a search judged so few.
const SLOW: Duration = Duration::from_millis(50);

/// Why a search that found nothing judged only a handful of inputs, if it did.
pub fn why_inconclusive(outcome: &Outcome, setting: &Setting) -> Option<String> {
    let tally = &outcome.tally;

    let is_settled = outcome.counterexample.is_some() || tally.is_complete == Some(true);
    if !setting.is_search || is_settled || outcome.interrupted || tally.runs >= HANDFUL {
        return None;
    }
    let skips = [
        (tally.invalid, "the validator rejected"),
        (tally.ruled_out, "the reference ruled out"),
        (tally.unanswered, "the reference could not answer"),
    ];
    let (skipped, how) = skips.into_iter().max()?;
    let each = tally.time / (tally.runs + skipped).max(1) as u32;
    Some(if tally.has_spent_runs {
        "--runs allowed no more".to_owned()
    } else if skipped > tally.runs {
        format!("{how} {}", count(skipped, "other"))
    } else if tally.repeats > tally.runs {
        format!("{} were repeats", count(tally.repeats, "other"))
    } else if each > SLOW {
        format!("each took {}; give a longer --time", seconds(each))
    } else {
        "--runs or --time allowed no more".to_owned()
    })
}

pub fn nothing_found(outcome: &Outcome, context: &Context) -> String {
    let (tally, setting) = (&outcome.tally, context.setting);
    if outcome.interrupted && tally.runs == 0 {
        return format!("Interrupted before any input was judged{}\n", seed(setting));
    }
    let is_complete = tally.is_complete == Some(true) && tally.unchecked.is_none();
    let first = if is_complete { claim(tally, setting) } else { headline(outcome, setting) };
    let mut lines = vec![Some(first), Some(gaps::trust(tally, context))];
    if !outcome.interrupted {
        lines.push(gaps::advice(tally, context));
    }
    lines.push(gaps::doubts(tally, context));
    if context.is_verbose {
        lines.extend([gaps::covered(tally, context), gaps::not_covered(tally, context)]);
    }
    lines.into_iter().flatten().chain(super::floors(outcome)).map(|line| line + "\n").collect()
}

fn headline(outcome: &Outcome, setting: &Setting) -> String {
    let extent =
        format!("of {} on {}{}", escape(setting.solution), work(&outcome.tally), seed(setting));
    if outcome.interrupted {
        return format!("Interrupted. No failure {extent}");
    }
    match why_inconclusive(outcome, setting) {
        Some(why) => format!(
            "{}. No failure {extent}, but {why}",
            paint(NOTICE, "The search is inconclusive")
        ),
        None => format!("{} {extent}", paint_verdict(Verdict::AC, "No failure")),
    }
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
