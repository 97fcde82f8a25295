//! Numbers as they are written, for those that an `f64` would round, flush to zero or overflow.

/// How many decimal places of two numbers are compared, from the first digit of the larger.
const PLACES: i64 = 36;

/// `0.digits` times ten to the `exponent`. Equal numbers have equal fields.
#[derive(Default, PartialEq)]
pub(crate) struct Decimal {
    is_negative: bool,
    /// With no zero at either end.
    digits: Vec<u8>,
    exponent: i64,
}

/// How far a number is from the expected one.
pub(crate) struct Distance {
    pub absolute: f64,
    pub relative: f64,
}

impl Decimal {
    pub fn parse(token: &[u8]) -> Option<Self> {
        let text = str::from_utf8(token).ok()?;
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let (all, exponent) = ([whole, fraction].concat(), exponent.parse::<i32>().ok()?);
        if all.is_empty() || !all.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let significant = all.trim_start_matches('0');
        if significant.is_empty() {
            return Some(Self::default());
        }
        Some(Self {
            is_negative: text.starts_with('-'),
            digits: significant.trim_end_matches('0').bytes().map(|byte| byte - b'0').collect(),
            exponent: i64::from(exponent) + significant.len() as i64 - fraction.len() as i64,
        })
    }

    /// It is 0 only between equal numbers.
    pub fn distance(&self, expected: &Self) -> Distance {
        if self == expected {
            return Distance { absolute: 0.0, relative: 0.0 };
        }
        let nonzero = || [self, expected].into_iter().filter(|it| !it.digits.is_empty());
        let top = nonzero().map(|it| it.exponent).max().unwrap_or(0);
        let last = nonzero().map(|it| it.exponent - it.digits.len() as i64).min().unwrap_or(0);
        let unit = last.max(top - PLACES);
        let gap = self.in_units(unit).abs_diff(expected.in_units(unit));
        // Parsing rounds once, as it did for the tolerance, so an error of just that much passes.
        let absolute: f64 = format!("{gap}e{unit}").parse().unwrap_or(f64::INFINITY);
        let relative = gap as f64 / expected.in_units(unit).unsigned_abs() as f64;
        let least = 0.0_f64.next_up();
        Distance { absolute: absolute.max(least), relative: relative.max(least) }
    }

    /// How many times it holds ten to the `unit`, rounded towards zero.
    fn in_units(&self, unit: i64) -> i128 {
        let places = if self.digits.is_empty() { 0 } else { (self.exponent - unit).max(0) };
        let digits = self.digits.iter().chain(std::iter::repeat(&0)).take(places as usize);
        let size = digits.fold(0, |size, &digit| size * 10 + i128::from(digit));
        if self.is_negative { -size } else { size }
    }
}
