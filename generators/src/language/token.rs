//! Single tokens: their values, how they are written, and whether a field allows them.

use std::sync::Arc;

use super::spec::{Bounds, Field, Form, Kind};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    Number(i128),
    Text(Arc<[u8]>),
}

impl Value {
    pub fn text(bytes: &[u8]) -> Value {
        Value::Text(bytes.into())
    }

    /// A number's value or a text's length: what a field's bounds apply to.
    pub fn measure(&self) -> i128 {
        match self {
            Value::Number(value) => *value,
            Value::Text(text) => text.len() as i128,
        }
    }
}

impl Kind {
    /// Whether its values are strings or words.
    pub fn is_text(&self) -> bool {
        match self {
            Kind::Number { .. } => false,
            Kind::OneOf(values) => matches!(values.first(), Some(Value::Text(_))),
            Kind::Text { .. } => true,
        }
    }

    /// The value that `token` spells, if it has the form of this kind.
    pub fn parse(&self, token: &[u8]) -> Option<Value> {
        match self {
            Kind::Number { decimals: 0, .. } => integer(token).map(Value::Number),
            Kind::Number { decimals, padded } => {
                decimal(token, *decimals as usize, *padded).map(Value::Number)
            }
            Kind::OneOf(values) => match values.first()? {
                Value::Number(_) => integer(token).map(Value::Number),
                Value::Text(_) => Some(Value::text(token)),
            },
            Kind::Text { .. } => Some(Value::text(token)),
        }
    }

    pub fn write(&self, value: &Value, out: &mut Vec<u8>) {
        match (value, self) {
            (Value::Text(text), _) => out.extend_from_slice(text),
            (Value::Number(value), &Kind::Number { decimals: places @ 1.., padded }) => {
                let (unit, width) = (10_u128.pow(places), places as usize);
                let (whole, fraction) = (value.unsigned_abs() / unit, value.unsigned_abs() % unit);
                let sign = if *value < 0 { "-" } else { "" };
                let full = format!("{sign}{whole}.{fraction:0width$}");
                let short = full.trim_end_matches('0').trim_end_matches('.');
                out.extend_from_slice(if padded { &full } else { short }.as_bytes());
            }
            (Value::Number(value), _) => write_integer(*value, out),
        }
    }

    /// `value` for a message.
    pub fn show(&self, value: &Value) -> String {
        let mut text = Vec::new();
        self.write(value, &mut text);
        match value {
            Value::Number(_) => String::from_utf8_lossy(&text).into_owned(),
            Value::Text(_) => quote(&text),
        }
    }

    /// What a token of this kind looks like, to follow "must be".
    pub fn describe(&self) -> String {
        match self {
            Kind::Number { decimals: 0, .. } => "an integer (no `+`, no leading zero)".into(),
            Kind::Number { decimals, padded } => {
                let limit = if *padded { "exactly" } else { "at most" };
                format!("a number with {limit} {decimals} digits after the point")
            }
            Kind::OneOf(values) => {
                values.iter().map(|value| self.show(value)).collect::<Vec<_>>().join(" or ")
            }
            Kind::Text { .. } => "a string".into(),
        }
    }
}

impl Field {
    /// Whether its bounds are on a size: it is a count, or a string.
    pub fn is_length(&self) -> bool {
        self.is_count || matches!(self.kind, Kind::Text { .. })
    }

    /// Checks `value`. The error reads on from the field's name.
    #[inline]
    pub fn admit(&self, value: &Value, bounds: Bounds) -> Result<(), String> {
        match (&self.kind, value) {
            (Kind::Number { .. }, Value::Number(number)) if bounds.contains(*number) => {}
            (Kind::OneOf(values), _) if values.contains(value) => {}
            (Kind::Text { alphabet, form }, Value::Text(text)) => {
                admit_text(text, alphabet, form, bounds)?
            }
            _ => return Err(self.refuse(value, bounds)),
        }
        self.form.map_or(Ok(()), |form| form.admit(value))
    }

    #[cold]
    fn refuse(&self, value: &Value, bounds: Bounds) -> String {
        let allowed = match self.kind {
            Kind::Number { .. } => show_bounds(bounds, |end| self.kind.show(&Value::Number(end))),
            _ => self.kind.describe(),
        };
        format!("is {}, but must be {allowed}", self.kind.show(value))
    }
}

fn admit_text(text: &[u8], alphabet: &[u8], form: &Form, bounds: Bounds) -> Result<(), String> {
    let mut allowed = [false; 256];
    alphabet.iter().for_each(|&letter| allowed[usize::from(letter)] = true);
    if let Some(at) = text.iter().position(|&byte| !allowed[usize::from(byte)]) {
        let (stray, alphabet) = (quote(&text[at..=at]), quote(alphabet));
        return Err(format!("has {stray} as character {}, but may only use {alphabet}", at + 1));
    }
    if !bounds.contains(text.len() as i128) {
        let allowed = show_bounds(bounds, |end| end.to_string());
        return Err(format!("has length {}, but its length must be {allowed}", text.len()));
    }
    match form {
        Form::Pattern(pattern) if !pattern.matches(text) => {
            Err(format!("is {}, which does not match its pattern", quote(text)))
        }
        _ => Ok(()),
    }
}

pub fn show_bounds(bounds: Bounds, show: impl Fn(i128) -> String) -> String {
    if bounds.lo == bounds.hi {
        show(bounds.lo)
    } else {
        format!("in {}..{}", show(bounds.lo), show(bounds.hi))
    }
}

/// A piece of input for a message: quoted, escaped and cut short.
pub fn quote(text: &[u8]) -> String {
    const SHOWN: usize = 40;
    let more = if text.len() > SHOWN { "…" } else { "" };
    format!("\"{}{more}\"", text[..text.len().min(SHOWN)].escape_ascii())
}

#[inline]
fn integer(token: &[u8]) -> Option<i128> {
    match token {
        [b'-', b'0', ..] => None,
        [b'-', digits @ ..] => whole(digits).map(|value| -value),
        digits => whole(digits),
    }
}

#[inline]
fn whole(digits: &[u8]) -> Option<i128> {
    match digits {
        [] | [b'0', _, ..] => None,
        _ => digits_value(digits),
    }
}

#[inline]
fn digits_value(digits: &[u8]) -> Option<i128> {
    let digit = |byte: u8| byte.is_ascii_digit().then(|| byte - b'0');
    // 19 digits fit in 64 bits, which are much quicker than 128.
    let (head, tail) = digits.split_at(digits.len().min(19));
    let head =
        head.iter().try_fold(0_u64, |sum, &byte| Some(sum * 10 + u64::from(digit(byte)?)))?;
    tail.iter().try_fold(i128::from(head), |sum, &byte| {
        sum.checked_mul(10)?.checked_add(digit(byte)?.into())
    })
}

fn decimal(token: &[u8], decimals: usize, padded: bool) -> Option<i128> {
    let unsigned = token.strip_prefix(b"-").unwrap_or(token);
    let (before, after) = match unsigned.iter().position(|&byte| byte == b'.') {
        Some(at) if at + 1 == unsigned.len() => return None,
        Some(at) => (&unsigned[..at], &unsigned[at + 1..]),
        None => (unsigned, &[][..]),
    };
    let missing = decimals.checked_sub(after.len()).filter(|&missing| missing == 0 || !padded)?;
    let fraction = digits_value(after)? * 10_i128.pow(missing as u32);
    let value = whole(before)?.checked_mul(10_i128.pow(decimals as u32))?.checked_add(fraction)?;
    if unsigned.len() == token.len() { Some(value) } else { (value != 0).then_some(-value) }
}

#[inline]
pub fn write_integer(value: i128, out: &mut Vec<u8>) {
    let Ok(mut rest) = u64::try_from(value.unsigned_abs()) else {
        return out.extend_from_slice(value.to_string().as_bytes());
    };
    // Copying a fixed 24 bytes and cutting back is quicker than copying just those needed.
    let len = rest.checked_ilog10().unwrap_or(0) as usize + 1 + usize::from(value < 0);
    let start = out.len();
    out.extend_from_slice(&[b'-'; 24]);
    out.truncate(start + len);
    for digit in out[start + usize::from(value < 0)..].iter_mut().rev() {
        *digit = b'0' + (rest % 10) as u8;
        rest /= 10;
    }
}
