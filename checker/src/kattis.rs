//! The flags of the Kattis package format's default output validator.

use std::fmt;
use std::str::FromStr;

use crate::decimal::{Decimal, Distance};
use crate::{ParseError, number};

/// With no flag set, tokens must be equal but for the case of ASCII letters.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Kattis {
    pub case_sensitive: bool,
    pub space_change_sensitive: bool,
    pub absolute_tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
}

impl Kattis {
    /// Whether two numbers are within either tolerance. Integers get it too, and there is no slack.
    pub(crate) fn close(&self, got: &[u8], expected: &[u8]) -> bool {
        // Most pairs pass with room to spare, which `f64` shows faster than exact digits do.
        if let Some((got, expected)) = number::real(got).zip(number::real(expected)) {
            let rounding = (got.abs() + expected.abs()) * 4.0 * f64::EPSILON + f64::MIN_POSITIVE;
            let absolute = (got - expected).abs() + rounding;
            if self.allows(Distance { absolute, relative: absolute / expected.abs() }) {
                return true;
            }
        }
        let numbers = Decimal::parse(got).zip(Decimal::parse(expected));
        numbers.is_some_and(|(got, expected)| self.allows(got.distance(&expected)))
    }

    fn allows(&self, Distance { absolute, relative }: Distance) -> bool {
        self.absolute_tolerance.is_some_and(|tolerance| absolute <= tolerance)
            || self.relative_tolerance.is_some_and(|tolerance| relative <= tolerance)
    }
}

/// Reads flags as a package gives them: `case_sensitive float_tolerance 1e-6`.
impl FromStr for Kattis {
    type Err = ParseError;

    fn from_str(flags: &str) -> Result<Self, ParseError> {
        let mut kattis = Self::default();
        let mut words = flags.split_whitespace();
        while let Some(flag) = words.next() {
            let mut tolerance = || match words.next().map(str::parse) {
                Some(Ok(tolerance @ 0.0..f64::INFINITY)) => Ok(Some(tolerance)),
                _ => Err(ParseError::NoTolerance(flag.to_owned())),
            };
            match flag {
                "case_sensitive" => kattis.case_sensitive = true,
                "space_change_sensitive" => kattis.space_change_sensitive = true,
                "float_absolute_tolerance" => kattis.absolute_tolerance = tolerance()?,
                "float_relative_tolerance" => kattis.relative_tolerance = tolerance()?,
                "float_tolerance" => {
                    kattis.absolute_tolerance = tolerance()?;
                    kattis.relative_tolerance = kattis.absolute_tolerance;
                }
                _ => return Err(ParseError::UnknownFlag(flag.to_owned())),
            }
        }
        Ok(kattis)
    }
}

impl fmt::Display for Kattis {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let flags = [
            self.case_sensitive.then(|| "case_sensitive".to_owned()),
            self.space_change_sensitive.then(|| "space_change_sensitive".to_owned()),
            self.absolute_tolerance.map(|value| format!("float_absolute_tolerance {value:e}")),
            self.relative_tolerance.map(|value| format!("float_relative_tolerance {value:e}")),
        ];
        f.write_str(&flags.into_iter().flatten().collect::<Vec<_>>().join(" "))
    }
}
