//! Formulas that a copy has twice or three times in a row, as in `1≤n≤1051 \le n \le 10^51≤n≤105`.
//! KaTeX and MathJax keep a formula typeset, as MathML and as source, and a browser copies them all.

use std::collections::HashSet;
use std::ops::Range;

/// The search for repeats is linear because it tries no formula of more letters than this.
const LONGEST_FORMULA: usize = 100;

/// How many times the statement has each formula. Numbers such as 11 are no evidence, and one
/// doubled letter is too little: it may be a name, or a part of `hh:mm`.
pub fn count(text: &str) -> usize {
    let evidence = |copies| {
        let formulas = repeats(text, copies).into_iter().map(|repeat| &text[repeat.best]);
        let weight = |formula: &str| {
            let is_limit = formula.contains(['<', '>']) && formula.len() > 4;
            if is_limit { 3 } else { usize::from(re!("^[ijknqtxKNQTX]$").is_match(formula)) }
        };
        HashSet::<&str>::from_iter(formulas).into_iter().map(weight).sum::<usize>()
    };
    let (twice, thrice) = (evidence(2), evidence(3));
    if twice.max(thrice) < 3 {
        return 1;
    }
    if twice > thrice { 2 } else { 3 }
}

/// The text with one of the `copies` of each formula.
pub fn once(text: &str, copies: usize) -> String {
    let (mut plain, mut at) = (String::new(), 0);
    for Repeat { all, best } in repeats(text, copies) {
        plain += &text[at..all.start];
        plain += &text[best];
        at = all.end;
    }
    plain + &text[at..]
}

struct Repeat {
    all: Range<usize>,
    /// The copy that has kept the most subscripts and superscripts.
    best: Range<usize>,
}

fn repeats(text: &str, copies: usize) -> Vec<Repeat> {
    // The copies of a formula differ only in these characters.
    let letters = Vec::from_iter(text.char_indices().filter(|(_, c)| !" _^{}".contains(*c)));
    let (mut found, mut first) = (Vec::new(), 0);
    while copies > 1 && first < letters.len() {
        let rest = &letters[first..];
        let starts_word = !text[..rest[0].0].ends_with(|c: char| c.is_ascii_alphanumeric());
        let most = if starts_word { LONGEST_FORMULA * copies } else { 0 };
        let in_line = rest.iter().take(most).take_while(|(_, letter)| *letter != '\n');
        let longest = in_line.count() / copies;
        let repeat = (1..=longest).rev().find_map(|length| {
            Some((length * copies, repeat(text, &rest[..length * copies], length)?))
        });
        first += repeat.as_ref().map_or(1, |(length, _)| *length);
        found.extend(repeat.map(|(_, repeat)| repeat));
    }
    found
}

/// The repeat that `letters` are, if they are copies of a formula of `length` letters.
fn repeat(text: &str, letters: &[(usize, char)], length: usize) -> Option<Repeat> {
    if letters[0].1 != letters[length].1 {
        return None;
    }
    let after = |(at, letter): (usize, char)| &text[at + letter.len_utf8()..];
    // The spelling of a sign brings its own spaces.
    let starts_with_sign =
        !letters[0].1.is_alphanumeric() || text[letters[0].0..].starts_with("sum");
    let is_spaced = after(letters[length - 1]).starts_with(' ') && !starts_with_sign;
    let rest = after(letters[letters.len() - 1]);
    let ends_word = !rest.starts_with(|c: char| c.is_ascii_alphanumeric() || "_^".contains(c))
        || rest.starts_with("th");
    let has_name = letters[..length].iter().any(|(_, letter)| letter.is_ascii_alphanumeric());
    let mut pairs = letters.iter().zip(&letters[length..]);
    if is_spaced || !ends_word || !has_name || !pairs.all(|(left, right)| left.1 == right.1) {
        return None;
    }
    let span = |letters: &[(usize, char)]| {
        let (start, (last, letter)) = (letters[0].0, letters[letters.len() - 1]);
        let end = last + letter.len_utf8();
        let opened = text[start..end].matches('{').count();
        let unclosed = opened.saturating_sub(text[start..end].matches('}').count());
        start..end + text[end..].bytes().take(unclosed).take_while(|byte| *byte == b'}').count()
    };
    let copies = Vec::from_iter(letters.chunks(length).map(span));
    let all = copies[0].start..copies[copies.len() - 1].end;
    let scripts = |copy: &Range<usize>| text[copy.clone()].matches(['_', '^']).count();
    Some(Repeat { all, best: copies.into_iter().max_by_key(scripts)? })
}
