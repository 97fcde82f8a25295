//! Sorts answers into kinds, to pick tests whose answers vary and to warn when they do not.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::jobs::{Job, Need};
use super::test_builder::BuiltTest;
use crate::problem::{Group, Test, is_scored};
use crate::text::tokens;
use crate::{files, text};

/// Each group keeps this many of its [candidate](Need::Candidate) tests.
const KEPT: usize = 16;
/// With fewer tests than this, like answers may be chance.
const ENOUGH_TESTS: usize = 8;
/// A warning shows this many bytes of an answer.
const SHOWN: usize = 20;
/// What a solution prints when it has nothing to do.
const TRIVIAL: [&str; 6] = ["0", "-1", "no", "impossible", "false", "none"];

fn is_trivial(token: &[u8]) -> bool {
    TRIVIAL.iter().any(|word| token.eq_ignore_ascii_case(word.as_bytes()))
}

/// Answers of one kind look alike. A stored problem's tests follow from this, so it must not change.
#[derive(Clone, PartialEq, Eq, Hash)]
struct AnswerKind {
    /// The first token, if it is a short word or one character.
    word: Vec<u8>,
    /// The length of the first token, and the number of tokens, each rounded to a coarse scale.
    length: usize,
    count: u32,
    /// The share of the tokens that are trivial, in quarters.
    trivial_quarters: usize,
}

impl AnswerKind {
    fn of(answer: &[u8]) -> Self {
        let first = tokens(answer).next().unwrap_or_default();
        let count = tokens(answer).count().max(1);
        let is_short = first.len() < 2 || first[0].is_ascii_alphabetic() && first.len() < 12;
        Self {
            word: if is_short { first.into() } else { Vec::new() },
            length: first.len().min(40) / 2,
            count: count.ilog(8),
            trivial_quarters: trivial_tokens(answer) * 4 / count,
        }
    }
}

fn trivial_tokens(answer: &[u8]) -> usize {
    tokens(answer).filter(|token| is_trivial(token)).count()
}

/// Drops all candidates but those whose kind of answer is rarest in their group.
pub fn keep_rarest(made: Vec<(Job, BuiltTest)>) -> Result<Vec<(Job, BuiltTest)>> {
    let mut by_groups = HashMap::<_, Vec<_>>::new();
    for (at, (job, test)) in made.iter().enumerate() {
        if job.need == Need::Candidate {
            let kind = AnswerKind::of(&files::read(&test.answer.path)?);
            by_groups.entry(&job.entry.groups).or_default().push((at, kind));
        }
    }
    let mut dropped = HashSet::new();
    for mut left in by_groups.into_values() {
        let mut kept = HashMap::<AnswerKind, usize>::new();
        for _ in 0..KEPT.min(left.len()) {
            // Of equally rare kinds, a trivial one comes last.
            let rank = |kind: &AnswerKind| (kept.get(kind).copied(), kind.trivial_quarters);
            let rarest = (0..left.len()).min_by_key(|&place| rank(&left[place].1)).unwrap_or(0);
            let (_, kind) = left.remove(rarest);
            *kept.entry(kind).or_default() += 1;
        }
        dropped.extend(left.into_iter().map(|(at, _)| at));
    }
    let kept = made.into_iter().enumerate().filter(|(at, _)| !dropped.contains(at));
    Ok(kept.map(|(_, test)| test).collect())
}

/// A warning if over two thirds of the tests have one answer, or answers that are nearly all trivial.
pub fn warning_of_like_answers(tests: &[Test]) -> Result<Option<String>> {
    // For each distinct answer: how many tests have it, and how it starts.
    let mut counts = HashMap::<_, (usize, String)>::new();
    let mut trivial = 0;
    for path in tests.iter().filter_map(|test| test.answer.as_ref()) {
        let answer = text::read_test(path)?;
        trivial += usize::from(trivial_tokens(&answer) * 10 >= tokens(&answer).count() * 9);
        let start = String::from_utf8_lossy(&answer[..answer.len().min(SHOWN)]).trim().to_owned();
        counts.entry(blake3::hash(answer.trim_ascii())).or_insert((0, start)).0 += 1;
    }
    let all = tests.len();
    let (same, answer) = counts.into_values().max().unwrap_or_default();
    // Where every answer is empty, an interactor or a checker decides without one.
    if all < ENOUGH_TESTS || answer.is_empty() && same == all {
        return Ok(None);
    }
    let is_most = |count| count * 3 > all * 2;
    if is_most(same) {
        return Ok(Some(format!(
            "{same} of the {all} tests have the answer `{answer}`, so they test little"
        )));
    }
    Ok(is_most(trivial).then(|| {
        format!("{trivial} of the {all} tests have hardly any answers but such as 0, -1 and NO")
    }))
}

/// A warning for each group of several tests that a solution passes without solving anything.
/// A group that earns nothing, such as that of the samples, gets none.
pub fn warnings_of_groups(groups: &[Group], tests: &[Test]) -> Result<Vec<String>> {
    let mut warnings = Vec::new();
    for Group { name, points, .. } in groups {
        let own = Vec::from_iter(tests.iter().filter(|test| test.groups.contains(name)));
        if own.len() < 2 || *points == 0.0 && is_scored(groups) {
            continue;
        }
        if let Some(answer) = only_answer(&own)? {
            warnings.push(format!(
                "every answer in the group {name} is `{answer}`, so printing that passes its {} tests",
                own.len()
            ));
        }
    }
    Ok(warnings)
}

/// The start of the one answer that all `tests` have, or of the one line that each of their cases
/// has. An empty answer has a warning of its own.
fn only_answer(tests: &[&Test]) -> Result<Option<String>> {
    let mut common: Option<Vec<u8>> = None;
    for test in tests {
        let Some(path) = &test.answer else { return Ok(None) };
        let answer = text::read_test(path)?;
        let lines = answer
            .split(|byte| *byte == b'\n')
            .map(|line| Vec::from_iter(tokens(line)).join(&b' '));
        let mut lines = Vec::from_iter(lines.filter(|line| !line.is_empty()));
        if lines.iter().all(|line| *line == lines[0]) {
            lines.truncate(1);
        }
        let answer = lines.join(&b' ');
        if answer.is_empty() || *common.get_or_insert_with(|| answer.clone()) != answer {
            return Ok(None);
        }
    }
    Ok(common.map(|answer| {
        let more = if answer.len() > SHOWN { "..." } else { "" };
        format!("{}{more}", String::from_utf8_lossy(&answer[..answer.len().min(SHOWN)]))
    }))
}
