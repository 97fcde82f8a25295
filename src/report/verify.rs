//! What `verify` found: each solution with the tests that kill it, then the data and the time limit.

use std::time::Duration;

use super::{
    BAD, DIM, GOOD, NOTICE, count, escape, escape_lines, note, paint, path, seconds, warn,
};
use crate::problem::Verdict;
use crate::suite::{Checked, Survivor, Timing, Verification};

/// How many of the tests that kill a solution are named. The JSON result has them all.
const KILLERS_SHOWN: usize = 6;

pub fn text(name: &str, found: &Verification) -> String {
    let outcome = paint(if found.faults() == 0 { GOOD } else { BAD }, outcome(found));
    findings(found) + &format!("{} {outcome}: {}\n", escape(name), extent(found))
}

/// The report after Ctrl-C, when there were to be so many `solutions`.
pub(crate) fn unfinished(name: &str, found: &Verification, solutions: usize) -> String {
    let (faults, done) = (count(found.faults() as u64, "fault"), found.solutions.len());
    let all = count(solutions as u64, "solution");
    findings(found)
        + &format!("Interrupted. {} has {faults} so far, after {done} of {all}\n", escape(name))
}

fn findings(found: &Verification) -> String {
    let mut lines: Vec<_> = found.solutions.iter().flat_map(solution).collect();
    lines.extend((!lines.is_empty()).then(String::new));
    lines.extend(found.timing.as_ref().map(timing));
    let lists = [
        (NOTICE, "unreached:", &found.unreached),
        (NOTICE, "warning:", &found.warnings),
        (BAD, "error:", &found.errors),
    ];
    for (style, label, list) in lists {
        lines.extend(list.iter().map(|it| format!("{} {}", paint(style, label), escape_lines(it))));
    }
    lines.into_iter().map(|line| line + "\n").collect()
}

/// What follows the problem's name.
pub(super) fn outcome(found: &Verification) -> String {
    match found.faults() {
        0 => "is verified".into(),
        faults => format!("has {}", count(faults as u64, "fault")),
    }
}

pub(super) fn extent(found: &Verification) -> String {
    let solutions = count(found.solutions.len() as u64, "solution");
    format!("{solutions} on {}", count(found.tests as u64, "test"))
}

/// Says on standard error what came of `build --harden`.
pub fn hardened(survivors: &[Survivor]) {
    if survivors.is_empty() {
        note("No wrong solution passes the tests, so there is nothing to harden");
    }
    for Survivor { solution, runs, test } in survivors {
        match test {
            Some(test) => note(format_args!("Added {}, which kills {solution}", path(test))),
            None => warn(format_args!(
                "{solution} still passes after {}; give a longer --time, or write a test for it",
                count(*runs, "input")
            )),
        }
    }
}

fn solution(Checked { expect, surprise, result }: &Checked) -> Vec<String> {
    let mark = if surprise.is_none() { paint(GOOD, "ok  ") } else { paint(BAD, "FAIL") };
    let mut lines = vec![format!("{mark} {}, expected {expect}", escape(&result.path))];
    if let Some(surprise) = surprise {
        lines.extend(escape_lines(surprise).lines().map(|line| format!("     {line}")));
    }
    let killers: Vec<_> = result.tests.iter().filter(|it| it.verdict != Verdict::AC).collect();
    if !killers.is_empty() {
        let shown = killers.iter().take(KILLERS_SHOWN);
        let names = shown.map(|test| match test.verdict == *expect {
            true => escape(&test.name),
            false => format!("{} ({})", escape(&test.name), test.verdict),
        });
        let names = names.chain((killers.len() > KILLERS_SHOWN).then(|| "...".into()));
        let label = format!("killed by {} of {}:", killers.len(), result.tests.len());
        lines.push(format!("     {} {}", paint(DIM, label), Vec::from_iter(names).join(", ")));
    }
    lines
}

pub(super) fn timing(
    Timing { solution, test, cpu_ms, limit_ms, suggested_limit_ms }: &Timing,
) -> String {
    let time = |ms: &u64| seconds(Duration::from_millis(*ms));
    format!(
        "Slowest accepted run: {} ({} on {}), {}% of the {} limit. Suggested limit: {}",
        time(cpu_ms),
        escape(solution),
        escape(test),
        cpu_ms * 100 / limit_ms.max(&1),
        time(limit_ms),
        time(suggested_limit_ms)
    )
}
