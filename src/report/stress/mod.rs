//! The reports of `stress` and `shrink`: what shows along the way, the text and the JSON.

pub(super) mod found;
mod gaps;
mod json;
mod passed;
mod shard;
mod slowest;

use refute_generators::Extent;

pub use json::{Json, JsonPeaks, JsonVerdict, JsonWork};
pub(super) use passed::why_inconclusive;
pub use shard::{ShardDetails, unfinished};

use super::verdicts::paint_verdict;
use super::{Block, Progress, count, escape, note, seconds, thousands, warn};
use crate::problem::Verdict;
use crate::stress::{Event, Outcome, Tally};
use crate::text::tokens;

/// What was asked for, as far as the report needs it.
pub struct Setting<'a> {
    pub solution: &'a str,
    pub reference: Option<&'a str>,
    pub checker_program: Option<&'a str>,
    pub has_validator: bool,
    /// There is one only if random inputs were to be made.
    pub seed: Option<u64>,
    /// The command that tries the saved inputs again, quoted for a shell.
    pub repeat: &'a str,
    /// Whether new inputs were to be tried, and not only saved or given ones.
    pub is_search: bool,
}

/// All that a report needs.
pub struct Context<'a> {
    pub setting: &'a Setting<'a>,
    pub outcome: &'a Outcome,
    pub next: Option<NextSteps>,
    /// Whether to list all that a search covered and left out.
    pub is_verbose: bool,
}

/// What it takes to suggest another search.
pub struct NextSteps {
    /// This search's command, quoted for a shell, without its generator, seed and budget.
    pub command: String,
    /// The command that runs the solution on a file that is added to it, in a debugger if it can.
    pub run: String,
    pub generator: Option<String>,
    pub can_sanitize: bool,

    /// Whether the spec has cases, but each input held only one.
    pub is_packing_off: bool,
    /// Whether the search had only samples to go by.
    pub is_from_samples: bool,
    pub has_statement: bool,
    /// Whether refute worked the format out, so that the user has no file in which to correct it.
    pub is_format_inferred: bool,
    /// Whether the statement allows several answers, and there is no checker.
    pub lacks_checker: bool,
    /// What vouches for an input, as in "keeps to input.spec".
    pub validity: Option<String>,
}

/// Shows an event on the progress line, or above it.
pub fn event(event: Event, progress: &Progress, setting: &Setting) {
    match event {
        Event::Searching(tally) => {
            let reached =
                tally.reached.map(|size| format!("; {}", extent(size))).unwrap_or_default();
            progress.set(format!("Searching{}: {}{reached}", seed(setting), work(tally)));
        }
        Event::Found { failure, path, .. } => {
            let verdict = failure.verdict;
            let size = count(tokens(&failure.evidence.input).count() as u64, "token");
            let place =
                path.map(|path| format!(", saved in {}", path.display())).unwrap_or_default();
            progress.suspend(|| note(format_args!("An input of {size} gives {verdict}{place}. It is being minimised, and checked for a false alarm; Ctrl-C shows the best so far.")));
        }
        Event::Learning { examples } => {
            progress.set(format!("Learning the format from {}", count(examples, "input")));
        }
        Event::Cutting { pieces } => {
            progress.set(format!(
                "Looking for a small input that fails too: {} tried",
                thousands(pieces)
            ));
        }
        Event::Sanitizing => progress.set("Running the input with sanitizers"),
        Event::Minimising { tokens, runs } => {
            progress.set(format!(
                "Minimising: {} after {}",
                count(tokens, "token"),
                count(runs, "run")
            ));
        }
        Event::BackedOff { size, failure, limit } => {
            let reason = if failure.is_timeout() {
                format!("it took over {}", seconds(limit))
            } else {
                failure.to_string()
            };
            let (reference, size) = (setting.reference.unwrap_or_default(), extent(size));
            progress.suspend(|| {
                warn(format_args!(
                    "the reference {reference} cannot handle an input with {size}, \
                     so answers are checked only on smaller ones: {reason}"
                ));
            });
        }
        Event::Mended => {
            progress.suspend(|| note("What failed before passes now. Trying new inputs."))
        }
        Event::Warning(message) => progress.suspend(|| warn(message)),
    }
}

/// The counterexample, or else how far the search got.
pub fn describe(context: &Context) -> String {
    let outcome = context.outcome;
    let main = match &outcome.counterexample {
        Some(found) => found::counterexample(found, context),
        None => passed::nothing_found(outcome, context),
    };
    main + &outcome.slowest.as_ref().map(slowest::text).unwrap_or_default()
}

/// The report on a solution that does not compile.
pub fn compile_error(solution: &str, message: &str) -> String {
    let title = paint_verdict(Verdict::CE, Verdict::CE.title());
    let log = Block::default().log("compiler", message.as_bytes());
    format!("{title} in {}\n\n{log}", escape(solution))
}

/// Why some counts were not tried at their lowest.
fn floors(outcome: &Outcome) -> impl Iterator<Item = String> {
    outcome.floors.iter().map(|(name, least)| {
        format!("With {name} below {least} the reference crashes or prints its \"infinity\", so that was taken to be invalid.")
    })
}

fn ruled_out(inputs: u64) -> String {
    format!("The reference ruled out {}.", count(inputs, "input"))
}

fn seed(setting: &Setting) -> String {
    setting.seed.map(|seed| format!(" (seed {seed})")).unwrap_or_default()
}

/// `120 inputs with 4,000 cases in 0.50 s`.
fn work(tally: &Tally) -> String {
    let cases = (tally.cases > tally.runs).then(|| format!(" with {}", count(tally.cases, "case")));
    format!(
        "{}{} in {}",
        count(tally.runs, "input"),
        cases.unwrap_or_default(),
        seconds(tally.time)
    )
}

/// `length 20, values up to 1,000, 5 cases`, without the parts that do not apply.
fn extent(size: Extent) -> String {
    let value = gaps::number(size.value);
    let parts = [
        (size.length > 0).then(|| format!("length {}", thousands(size.length))),
        (size.value > 0 || size.length == 0).then(|| format!("values up to {value}")),
        (size.cases > 1).then(|| format!("{} at once", count(size.cases, "case"))),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_that_judged_nothing_does_not_vouch_for_the_solution() {
        let setting = Setting {
            solution: "sol.c",
            reference: Some("ref.c"),
            checker_program: None,
            has_validator: false,
            seed: Some(3),
            repeat: "",
            is_search: true,
        };
        let outcome = Outcome { interrupted: true, ..Outcome::default() };
        let context =
            Context { setting: &setting, outcome: &outcome, next: None, is_verbose: false };
        assert_eq!(describe(&context), "Interrupted before any input was judged (seed 3)\n");
        assert!(serde_json::to_value(Json::new(&outcome, &setting)).unwrap()["verdict"].is_null());
    }
}
