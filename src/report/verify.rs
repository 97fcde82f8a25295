//! What `verify` found: each solution with the tests that kill it, then the data and the time limit.

use std::time::Duration;

use super::{
    BAD, DIM, GOOD, NOTICE, count, escape, escape_lines, mutants, note, paint, path, seconds, warn,
};
use crate::judge::GroupResult;
use crate::problem::Verdict;
use crate::suite::{
    CheckedSolution, HardenReport, MutantReport, Overrun, SurvivingSolution, Timing, Verification,
    is_spare,
};

/// How many of the tests that kill a solution are named. The JSON result has them all.
const KILLERS_SHOWN: usize = 6;

pub fn describe(name: &str, found: &Verification) -> String {
    let is_good = found.has_passed();
    let outcome = paint(if is_good { GOOD } else { BAD }, outcome(found));
    let mutants = found.mutants.as_ref().map(mutants::text).unwrap_or_default();
    details(found) + &mutants + &format!("{} {outcome}: {}\n", escape(name), extent(found))
}

/// The report after Ctrl-C, when there were to be so many `solutions`.
pub fn unfinished(name: &str, found: &Verification, solutions: usize) -> String {
    let (faults, done) = (count(found.faults() as u64, "fault"), found.solutions.len());
    let all = count(solutions as u64, "solution");
    details(found)
        + &format!("Interrupted. {} has {faults} so far, after {done} of {all}\n", escape(name))
}

fn details(found: &Verification) -> String {
    let mut lines: Vec<_> =
        found.solutions.iter().flat_map(|checked| solution(checked, found)).collect();
    lines.extend((!lines.is_empty()).then(String::new));
    lines.extend(found.timing.as_ref().map(timing));
    lines.extend(derived_limit(found));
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
    let counts = [
        (found.faults(), "fault"),
        (found.holes(), "hole"),
        (found.unbuilt(), "unjudged solution"),
    ];
    let present = counts.into_iter().filter(|(number, _)| *number > 0);
    let bad = Vec::from_iter(present.map(|(number, noun)| count(number as u64, noun)));
    if bad.is_empty() { "passes".into() } else { format!("has {}", bad.join(" and ")) }
}

/// What the tests were shown to do, and what was not tried.
pub(super) fn extent(found: &Verification) -> String {
    let mut parts = vec![kills(found)];
    if found.validation_tests > 0 {
        let tests = count(found.validation_tests as u64, "test");
        parts.push(format!("the validators and the checker were tried on {tests} of their own"));
    }
    let stopped = found.solutions.iter().filter(|checked| found.untried(&checked.result) > 0);
    if let stopped @ 1.. = stopped.count() {
        let solutions = count(stopped as u64, "solution");
        parts.push(format!("{solutions} stopped early (--all runs every test)"));
    }
    if !found.unrun_solutions.is_empty() {
        let solutions = count(found.unrun_solutions.len() as u64, "solution");
        parts.push(format!("{solutions} cannot run here"));
    }
    if !found.unrun_validators.is_empty() {
        let names = escape(found.unrun_validators.join(", "));
        parts.push(format!("no input was checked by {names}, which cannot run here"));
    }
    parts.join("; ")
}

pub(super) fn derived_limit(found: &Verification) -> Option<String> {
    let derived = escape(found.measurement.derived.as_ref()?.to_string());
    Some(format!("The package states no time limit, so it is {derived}"))
}

fn kills(found: &Verification) -> String {
    let is_wrong = |it: &&CheckedSolution| it.expect != Verdict::AC;
    let wrong = found.solutions.iter().filter(is_wrong);
    let killed =
        wrong.clone().filter(|it| it.result.verdict.is_some_and(|it| it != Verdict::AC)).count();
    let (tests, listed) =
        (count(found.tests as u64, "test"), count(wrong.count() as u64, "listed wrong solution"));
    let unlisted = match &found.mutants {
        Some(it) => format!(" and {} of {}", it.killed, count(it.total as u64, "mutant")),
        None => "; other mistakes were not tried (--mutants does that)".into(),
    };
    match (found.solutions.iter().any(|it| is_wrong(&it)), &found.mutants) {
        (true, _) => format!("{tests} kill {killed} of {listed}{unlisted}"),
        (false, Some(_)) => format!("{tests} kill{}", &unlisted[" and".len()..]),
        (false, None) => format!(
            "{tests}, but no wrong solution is listed to try them on (--mutants makes some)"
        ),
    }
}

/// Says on standard error what came of `build --harden`.
pub fn added(
    HardenReport { survivors, disagreements, mutants, tests, left_out, newly_killed }: &HardenReport,
) {
    let (spare, needed): (Vec<_>, Vec<_>) = tests.iter().partition(|(test, _)| is_spare(test));
    for (test, purposes) in needed {
        let more = if purposes.len() > 1 { ", and does more that its .desc lists" } else { "" };
        note(format_args!("Added {}, which {}{more}", path(test), purposes[0]));
    }
    if let Some((test, _)) = spare.first() {
        note(format_args!(
            "Filled the cap with {}, such as {}",
            count(spare.len() as u64, "spare test"),
            path(test)
        ));
    }
    for SurvivingSolution { solution, test, .. } in disagreements {
        let place = test.as_deref().map_or("a valid input".into(), path);
        warn(format_args!(
            "{solution} should be accepted, but fails on {place}; mend it, the reference or the checker, or rule that input out"
        ));
    }
    for SurvivingSolution { solution, runs, had_no_room, .. } in
        survivors.iter().filter(|it| it.test.is_none())
    {
        if *had_no_room {
            warn(format_args!(
                "{solution} still passes: an input kills it, but the cap or a group's limits leave no room for that; raise --max-tests, or see to the group's `with`"
            ));
            continue;
        }
        warn(format_args!(
            "{solution} still passes after {}; give a longer --time, or write a test for it",
            count(*runs, "input")
        ));
    }
    match mutants {
        Some(report) if report.total + report.untried == 0 => {}
        Some(report) => {
            let MutantReport { killed, untried, survivors, .. } = report;
            let newly_killed = newly_killed.len();
            let (all, rest) = (
                count(report.total as u64, "mutant"),
                survivors.len().saturating_sub(newly_killed),
            );
            let untried = if *untried > 0 {
                format!("; there was no time for {}", count(*untried as u64, "other"))
            } else {
                String::new()
            };
            note(format_args!(
                "Of {all}, the tests killed {killed}, the new ones kill {newly_killed} more, and {rest} pass{untried}"
            ));
        }
        None => note("No mutants were tried; they need a reference in C, C++ or Python"),
    }
    if *left_out > 0 {
        note(format_args!("The cap leaves out {}", count(*left_out as u64, "test")));
    }
}

fn solution(checked: &CheckedSolution, found: &Verification) -> Vec<String> {
    let CheckedSolution { expect, surprise, result, is_unbuilt } = checked;
    let mark = match surprise {
        None => paint(GOOD, "ok  "),
        Some(_) if *is_unbuilt => paint(NOTICE, "Not judged:"),
        Some(_) => paint(BAD, "FAIL"),
    };
    let mut lines = vec![format!("{mark} {}, expected {expect}", escape(&result.path))];
    if let Some(surprise) = surprise {
        lines.extend(escape_lines(surprise).lines().map(|line| format!("     {line}")));
    }
    let killers: Vec<_> = result.tests.iter().filter(|it| it.verdict != Verdict::AC).collect();
    if !killers.is_empty() {
        let shown = killers.iter().take(KILLERS_SHOWN);
        let names = shown.map(|test| {
            let name = escape(&test.name);
            if test.verdict == *expect { name } else { format!("{name} ({})", test.verdict) }
        });
        let names = names.chain((killers.len() > KILLERS_SHOWN).then(|| "...".into()));
        let label = format!("killed by {} of {}:", killers.len(), found.tests);
        lines.push(format!("     {} {}", paint(DIM, label), Vec::from_iter(names).join(", ")));
    }
    let untried = found.untried(result);
    if untried > 0 {
        let label = paint(DIM, "stopped early:");
        lines.push(format!("     {label} not tried on {untried} of the {} tests", found.tests));
    }
    if !result.groups.is_empty() && !is_unbuilt {
        let group = |it: &GroupResult| format!("{} {}/{}", escape(&it.name), it.passed, it.tests);
        let groups = Vec::from_iter(result.groups.iter().map(group)).join(", ");
        lines.push(format!(
            "     {} {groups}; {} of {} points",
            paint(
                DIM,
                if untried > 0 { "passes in groups, at least:" } else { "passes in groups:" }
            ),
            result.score,
            result.max_score
        ));
    }
    lines.extend(
        found
            .overruns
            .iter()
            .filter(|it| it.solution == result.path)
            .map(|it| format!("     {}", overrun(it))),
    );
    lines
}

pub(super) fn overrun(Overrun { test, times_limit, .. }: &Overrun) -> String {
    if *times_limit >= Overrun::CUT_OFF.into() {
        return format!("takes over {} times the limit on {}", Overrun::CUT_OFF, escape(test));
    }
    format!("takes {times_limit:.1} times the limit on {}", escape(test))
}

pub(super) fn timing(
    Timing { solution, test, cpu_ms, limit_ms, suggested_limit_ms, derived }: &Timing,
) -> String {
    let time = |ms: &u64| seconds(Duration::from_millis(*ms));
    let suggestion = format!(". Suggested limit: {}", time(suggested_limit_ms));
    format!(
        "Slowest accepted run: {} ({} on {}), {}% of the {} limit{}",
        time(cpu_ms),
        escape(solution),
        escape(test),
        cpu_ms * 100 / limit_ms.max(&1),
        time(limit_ms),
        if *derived { "" } else { &suggestion }
    )
}
