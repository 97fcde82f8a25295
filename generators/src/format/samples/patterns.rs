//! Finds the inner form of tokens such as `09:45`, `e4` and `QH`.

use crate::format::field::Field;
use crate::format::layout::{Token, integer};
use crate::format::print::alphabet;

/// A longer run of digits is no part of a time, a date or a name.
const MOST_DIGITS: usize = 4;
/// Tokens up to this long may have letters of their own at each place, as a card has its rank and suit.
const LONGEST_CODE: usize = 3;

/// A regular expression for tokens like those of `field`, if they have a form. `stated` holds the
/// letters that the statement allows, which the samples need not all show.
pub fn of(field: &Field, stated: &[u8]) -> Option<String> {
    let tokens = &field.tokens[..];
    if tokens.is_empty() || field.alphabet().contains(&b' ') {
        return None;
    }
    if !field.is_varied() {
        return clock(tokens);
    }
    clock(tokens).or_else(|| by_runs(tokens, stated)).or_else(|| by_places(tokens))
}

fn clock(tokens: &[Token]) -> Option<String> {
    let is_time = |token: &Token| {
        let mut parts = token.split(|&byte| byte == b':').zip([24, 60, 60]);
        token.len() == tokens[0].len()
            && parts.all(|(part, end)| {
                part.len() == 2 && integer(part).is_some_and(|value| (0..end).contains(&value))
            })
    };
    let is_clock = [5, 8].contains(&tokens[0].len()) && tokens.iter().all(is_time);
    is_clock.then(|| format!("([01][0-9]|2[0-3]){}", ":[0-5][0-9]".repeat(tokens[0].len() / 3)))
}

/// The first letter of the class that `letter` is in. A mark is a class of its own.
fn class(letter: u8) -> u8 {
    match letter {
        b'0'..=b'9' => b'0',
        b'a'..=b'z' => b'a',
        b'A'..=b'Z' => b'A',
        mark => mark,
    }
}

/// The form of tokens that all have the same runs of digits, letters and marks.
fn by_runs(tokens: &[Token], stated: &[u8]) -> Option<String> {
    let split = Vec::from_iter(
        tokens.iter().map(|token| Vec::from_iter(token.chunk_by(|a, b| class(*a) == class(*b)))),
    );
    let classes = |runs: &[Token]| Vec::from_iter(runs.iter().map(|run| class(run[0])));
    let skeleton = classes(&split[0]);
    // Rows of a map and strings of brackets are all marks, and match by chance.
    let has_digits = skeleton.contains(&b'0');
    if skeleton.len() < 2 || !has_digits || split.iter().any(|runs| classes(runs) != skeleton) {
        return None;
    }
    let run_pattern = |(place, &own): (usize, &u8)| {
        let runs = Vec::from_iter(split.iter().map(|runs| runs[place]));
        let (shortest, longest) =
            (runs.iter().map(|run| run.len()).min()?, runs.iter().map(|run| run.len()).max()?);
        if own == b'0' && (2..=MOST_DIGITS).contains(&longest) {
            let values = || runs.iter().filter_map(|run| integer(run));
            let (least, most) = (values().min()?, values().max()?);
            let of_width = |width: usize| {
                let first = if width > shortest { 10_i64.pow(width as u32 - 1) } else { 0 };
                let [from, to] = [least.max(first), most.min(10_i64.pow(width as u32) - 1)]
                    .map(|end| format!("{end:0width$}"));
                between(from.as_bytes(), to.as_bytes())
            };
            return Some(format!(
                "({})",
                Vec::from_iter((shortest..=longest).flat_map(of_width)).join("|")
            ));
        }
        let mut letters =
            Vec::from_iter(stated.iter().copied().filter(|&letter| class(letter) == own));
        if letters.is_empty() {
            letters.extend(*runs.concat().iter().min()?..=*runs.concat().iter().max()?);
        }
        let times = if longest == 1 { String::new() } else { format!("{{{shortest},{longest}}}") };
        Some(set(letters) + &times)
    };
    skeleton.iter().enumerate().map(run_pattern).collect()
}

/// Patterns that together match the numbers from `from` to `to`, which are equally wide.
fn between(from: &[u8], to: &[u8]) -> Vec<String> {
    let (Some((&low, from)), Some((&high, to))) = (from.split_first(), to.split_first()) else {
        return vec![String::new()];
    };
    let after = |digit: u8, rests: Vec<String>| {
        Vec::from_iter(rests.iter().map(|rest| format!("{}{rest}", digit as char)))
    };
    if low == high {
        return after(low, between(from, to));
    }
    let (zeros, nines) = (vec![b'0'; from.len()], vec![b'9'; from.len()]);
    let (first, last) = (low + u8::from(from != zeros), high - u8::from(to != nines));
    let mut patterns = if first > low { after(low, between(from, &nines)) } else { Vec::new() };
    if first <= last {
        patterns.push(set((first..=last).collect()) + &"[0-9]".repeat(from.len()));
    }
    if last < high {
        patterns.extend(after(high, between(&zeros, to)));
    }
    patterns
}

/// The form of short tokens of one length, if no letter stands at two places.
fn by_places(tokens: &[Token]) -> Option<String> {
    let length = tokens[0].len();
    if !(2..=LONGEST_CODE).contains(&length)
        || tokens.len() < 4
        || tokens.iter().any(|token| token.len() != length)
    {
        return None;
    }
    let places = Vec::from_iter(
        (0..length).map(|place| Vec::from_iter(tokens.iter().map(|token| token[place]))),
    );
    let are_apart =
        places.windows(2).all(|pair| !pair[0].iter().any(|letter| pair[1].contains(letter)));
    are_apart.then(|| places.into_iter().map(set).collect())
}

fn set(mut letters: Vec<u8>) -> String {
    letters.sort_unstable();
    letters.dedup();
    if let [only] = letters[..] {
        return regex_syntax::escape(&char::from(only).to_string());
    }
    if letters.iter().all(u8::is_ascii_alphanumeric) {
        return format!("[{}]", alphabet(&letters));
    }
    let spell = |&letter: &u8| regex_syntax::escape(&char::from(letter).to_string());
    format!("[{}]", String::from_iter(letters.iter().map(spell)))
}
