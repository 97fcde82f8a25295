//! Compares contest outputs and explains the first difference.
//!
//! Every checker streams both sides in bounded memory, takes any bytes, ignores a byte order mark
//! and reads CRLF as LF.
//!
//! ```
//! use refute_checker::Builtin;
//!
//! assert_eq!(Builtin::Tokens.compare_bytes(b"3  4", b"3 4\n"), None);
//! let mismatch = Builtin::Tokens.compare_bytes(b"3 5\n", b"3 4\n").unwrap();
//! assert_eq!(mismatch.message, "line 1, token 2: expected `4`, got `5`");
//! ```

mod decimal;
mod excerpt;
mod kattis;
mod mismatch;
mod number;
mod ordered;
mod scanner;
mod unordered;

use std::fmt;
use std::io::{self, BufRead, BufReader, Read};
use std::str::FromStr;

pub use excerpt::{Excerpt, ExcerptLine};
pub use kattis::Kattis;
pub use mismatch::{Mismatch, Place};
use scanner::Scanner;

/// A rule for when an output matches the answer. A token is a run of bytes between whitespace.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Builtin {
    /// The same tokens in the same order.
    #[default]
    Tokens,
    /// The same tokens on the same lines. Blank lines at the end do not count.
    Lines,
    /// The same tokens and the same whitespace.
    Exact,
    /// The same tokens, but for the case of ASCII letters.
    Nocase,
    /// The same tokens, each as often, in any order.
    Unordered,
    /// Numbers within this absolute or relative error. Two integers, or words, must be equal.
    Float(f64),
    /// The default validator of Kattis packages.
    Kattis(Kattis),
}

impl Builtin {
    /// The names that [`str::parse`] takes. `float` may be followed by a tolerance: `float:1e-9`,
    /// and `kattis` by flags: `kattis:case_sensitive float_tolerance 1e-6`.
    pub const NAMES: [&str; 7] =
        ["tokens", "lines", "exact", "nocase", "unordered", "float", "kattis"];

    /// The first difference, or `None` if the output is accepted.
    pub fn compare(
        self,
        mut output: impl BufRead,
        mut answer: impl BufRead,
    ) -> io::Result<Option<Mismatch>> {
        self.compare_streams(&mut output, &mut answer)
    }

    /// Having no type parameter, this is compiled once, and with this crate's optimisation.
    fn compare_streams(
        self,
        output: &mut dyn Read,
        answer: &mut dyn Read,
    ) -> io::Result<Option<Mismatch>> {
        let mut output = Scanner::new(BufReader::new(output))?;
        let mut answer = Scanner::new(BufReader::new(answer))?;
        match self {
            Self::Unordered => unordered::compare(&mut output, &mut answer),
            _ => ordered::compare(self, &mut output, &mut answer),
        }
    }

    /// [`Builtin::compare`] for text in memory.
    pub fn compare_bytes(self, output: &[u8], answer: &[u8]) -> Option<Mismatch> {
        if output == answer {
            return None;
        }
        self.compare(output, answer).expect("reading from memory cannot fail")
    }

    /// The kind of difference that this checker overlooks, to finish "they differ only in".
    pub fn overlooks(self) -> &'static str {
        match self {
            Self::Tokens => "whitespace",
            Self::Lines => "spacing within lines",
            Self::Exact => "line endings",
            Self::Nocase => "letter case",
            Self::Unordered => "order",
            Self::Float(_) => "rounding",
            Self::Kattis(_) => "what the validator's flags allow",
        }
    }

    fn ignores_case(self) -> bool {
        matches!(self, Self::Nocase | Self::Kattis(Kattis { case_sensitive: false, .. }))
    }

    fn minds_whitespace(self) -> bool {
        matches!(self, Self::Exact | Self::Kattis(Kattis { space_change_sensitive: true, .. }))
    }

    /// Whether two tokens that are spelled differently pass as the same number.
    fn same_number(self, got: &[u8], expected: &[u8]) -> bool {
        match self {
            Self::Float(tolerance) => number::close(got, expected, tolerance),
            Self::Kattis(flags) => flags.close(got, expected),
            _ => false,
        }
    }
}

/// The checker that fits a rejected output which differs from the answer only in whitespace, letter
/// case, rounding or order.
pub fn suggest(output: &[u8], answer: &[u8]) -> Option<Builtin> {
    use Builtin::*;
    [Tokens, Nocase, Float(1e-6), Float(1e-4), Unordered]
        .into_iter()
        .find(|checker| checker.compare_bytes(output, answer).is_none())
}

/// Why a text does not name a built-in checker.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ParseError {
    #[error("there is no built-in checker named `{0}`")]
    Unknown(String),
    #[error("the tolerance `{0}` is not a number; write it like float:1e-6")]
    NotANumber(String),
    #[error(
        "the tolerance `{0}` is likely a slip: it must be at least 0 and below 1, like float:1e-6"
    )]
    OutOfRange(String),
    #[error(
        "the kattis checker has no flag `{0}`; it takes case_sensitive, space_change_sensitive, \
         float_tolerance, float_absolute_tolerance and float_relative_tolerance"
    )]
    UnknownFlag(String),
    #[error("`{0}` needs a number that is at least 0, like `{0} 1e-6`")]
    NoTolerance(String),
}

impl FromStr for Builtin {
    type Err = ParseError;

    fn from_str(name: &str) -> Result<Self, ParseError> {
        if let Some(text) = name.strip_prefix("float:") {
            return match text.trim().parse() {
                Ok(tolerance @ 0.0..1.0) => Ok(Self::Float(tolerance)),
                Ok(_) => Err(ParseError::OutOfRange(text.to_owned())),
                Err(_) => Err(ParseError::NotANumber(text.to_owned())),
            };
        }
        if let Some(flags) = name.strip_prefix("kattis:") {
            return flags.parse().map(Self::Kattis);
        }
        match name {
            "tokens" => Ok(Self::Tokens),
            "lines" => Ok(Self::Lines),
            "exact" => Ok(Self::Exact),
            "nocase" => Ok(Self::Nocase),
            "unordered" => Ok(Self::Unordered),
            "float" => Ok(Self::Float(1e-6)),
            "kattis" => Ok(Self::Kattis(Kattis::default())),
            _ => Err(ParseError::Unknown(name.to_owned())),
        }
    }
}

impl fmt::Display for Builtin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Tokens => f.write_str("tokens"),
            Self::Lines => f.write_str("lines"),
            Self::Exact => f.write_str("exact"),
            Self::Nocase => f.write_str("nocase"),
            Self::Unordered => f.write_str("unordered"),
            Self::Float(tolerance) => write!(f, "float:{tolerance:e}"),
            Self::Kattis(flags) if *flags == Kattis::default() => f.write_str("kattis"),
            Self::Kattis(flags) => write!(f, "kattis:{flags}"),
        }
    }
}
