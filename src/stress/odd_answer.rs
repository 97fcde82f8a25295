//! Spots an answer that a reference gives only when its input breaks a promise: the "infinity"
//! that a minimum started from, or a word or a -1 that the problem does not have.

use super::Premises;
use crate::text::tokens;

/// What programs commonly start a minimum from. The first and the last are bytes of 0x3f.
const INFINITIES: [i128; 8] = [
    0x3f3f_3f3f,
    1_000_000_000,
    2_000_000_000,
    i32::MAX as i128,
    1 << 60,
    1_000_000_000_000_000_000,
    i64::MAX as i128,
    0x3f3f_3f3f_3f3f_3f3f,
];
/// A program may add a few small values to its infinity, or take them off.
const DRIFT: u128 = 1000;
/// From an input with no larger number than this, an answer so near an infinity is no accident.
const SMALL: u128 = 100_000;

/// The first token of `answer` that is odd for `input`.
pub fn find(premises: &Premises, input: &[u8], answer: &[u8]) -> Option<String> {
    let number = |token: &[u8]| str::from_utf8(token).ok()?.parse::<i128>().ok();
    let is_numeric = |token: &[u8]| {
        str::from_utf8(token).is_ok_and(|text| text.parse().is_ok_and(f64::is_finite))
    };
    let answers = premises.samples.iter().filter_map(|sample| sample.answer.as_deref());
    let known = Vec::from_iter(answers.flat_map(tokens));
    let values = || tokens(input).filter_map(number);
    let is_odd = |token: &&[u8]| {
        let text = String::from_utf8_lossy(token).to_lowercase();
        let is_unstated = premises.statement_text.as_ref().map(|statement| {
            let statement = statement.to_lowercase();
            if text == "-1" { !premises.states_minus_one } else { !statement.contains(&text) }
        });
        if known.is_empty() || known.contains(token) || is_unstated == Some(false) {
            return false;
        }
        let Some(value) = number(token) else {
            let is_word =
                is_unstated.is_some() || ["inf", "nan"].contains(&text.trim_start_matches('-'));
            return is_word && !is_numeric(token) && known.iter().all(|token| is_numeric(token));
        };
        let is_infinite = INFINITIES
            .iter()
            .any(|&infinity| value.unsigned_abs().abs_diff(infinity as u128) <= DRIFT);
        let has_negatives = || {
            values().chain(known.iter().filter_map(|token| number(token))).any(i128::is_negative)
        };
        is_infinite && values().all(|value| value.unsigned_abs() <= SMALL) && !has_modulus(premises)
            || value == -1 && is_unstated.is_some() && !has_negatives()
    };
    tokens(answer).find(is_odd).map(|token| String::from_utf8_lossy(token).into_owned())
}

/// An answer modulo 10^9+7 may lie just beside an infinity.
fn has_modulus(premises: &Premises) -> bool {
    premises
        .statement_text
        .as_ref()
        .is_some_and(|text| text.to_lowercase().contains("modul") || text.contains('模'))
}
