//! Sorts answers into kinds, to pick tests whose answers vary and to warn when they do not.

use std::collections::HashMap;

use anyhow::Result;

use super::jobs::{Job, Need};
use super::test_builder::Made;
use crate::files;
use crate::problem::Test;

/// How many of its candidates each group keeps.
const KEPT: usize = 16;
/// With fewer tests than this, like answers may be chance.
const ENOUGH_TESTS: usize = 8;
/// What a solution prints when it has nothing to do.
const TRIVIAL: [&str; 6] = ["0", "-1", "no", "impossible", "false", "none"];

fn tokens(answer: &[u8]) -> impl Iterator<Item = &[u8]> {
    answer.split(u8::is_ascii_whitespace).filter(|it| !it.is_empty())
}

fn is_trivial(token: &[u8]) -> bool {
    TRIVIAL.iter().any(|it| token.eq_ignore_ascii_case(it.as_bytes()))
}

/// The first token if that is short or else its length, how many there are, and what part is trivial.
/// A stored problem's tests follow from this, so it has to stay as it is.
fn kind(answer: &[u8]) -> (Vec<u8>, usize, u32, usize) {
    let (first, count) = (tokens(answer).next().unwrap_or_default(), tokens(answer).count());
    let word = if first.len() < 2 || first[0].is_ascii_alphabetic() && first.len() < 12 {
        first
    } else {
        &[]
    };
    let quarters = tokens(answer).filter(|it| is_trivial(it)).count() * 4 / count.max(1);
    (word.into(), first.len().min(40) / 2, count.max(1).ilog(8), quarters)
}

/// Drops all candidates but those whose kind of answer is rarest in their group.
pub fn keep_rarest(made: Vec<(Job, Made)>) -> Result<Vec<(Job, Made)>> {
    let mut is_kept = Vec::from_iter(made.iter().map(|(job, _)| job.need != Need::Candidate));
    let (mut counts, mut candidates) = (HashMap::<_, usize>::new(), HashMap::<_, Vec<_>>::new());
    for (at, (job, test)) in made.iter().enumerate().filter(|(at, _)| !is_kept[*at]) {
        let own = (at, kind(&files::read(&test.answer.path)?));
        candidates.entry(&job.entry.groups).or_default().push(own);
    }
    for (groups, mut left) in candidates {
        for _ in 0..KEPT.min(left.len()) {
            // Of equally rare ones, a trivial answer comes last.
            let rank = |place: &usize| {
                (counts.get(&(groups, left[*place].1.clone())).copied(), left[*place].1.3)
            };
            let (at, kind) = left.remove((0..left.len()).min_by_key(rank).unwrap_or(0));
            *counts.entry((groups, kind)).or_default() += 1;
            is_kept[at] = true;
        }
    }
    Ok(made.into_iter().zip(is_kept).filter_map(|(it, is_kept)| is_kept.then_some(it)).collect())
}

/// A warning if over two thirds of the tests have one answer, or answers that are nearly all trivial.
pub fn monotony(tests: &[Test]) -> Result<Option<String>> {
    let (mut counts, mut trivial) = (HashMap::<_, (usize, String)>::new(), 0);
    for path in tests.iter().filter_map(|it| it.answer.as_ref()) {
        let answer = files::read(path)?;
        let dull = tokens(&answer).filter(|it| is_trivial(it)).count();
        trivial += usize::from(dull * 10 >= tokens(&answer).count() * 9);
        let start = String::from_utf8_lossy(&answer[..answer.len().min(20)]).trim().to_owned();
        counts.entry(blake3::hash(answer.trim_ascii())).or_insert((0, start)).0 += 1;
    }
    let (all, (same, answer)) = (tests.len(), counts.into_values().max().unwrap_or_default());
    let is_most =
        |count| all >= ENOUGH_TESTS && count * 3 > all * 2 && !(answer.is_empty() && same == all);
    Ok(match (is_most(same), is_most(trivial)) {
        (true, _) => Some(format!(
            "{same} of the {all} tests have the answer `{answer}`, so they test little"
        )),
        (_, true) => Some(format!(
            "{trivial} of the {all} tests have hardly any answers but such as 0, -1 and NO"
        )),
        _ => None,
    })
}
