//! `s: brackets(2*n)`: a balanced string of `(` and `)`.

use crate::language::error::Checked;
use crate::language::parse::Parser;
use crate::language::parse_field::Domain;
use crate::language::spec::{Form, Kind};
use crate::language::token::quote;

impl Parser<'_> {
    pub fn brackets(&mut self) -> Checked<Domain> {
        let (lo, hi) = self.lengths()?;
        Ok((Kind::Text { alphabet: b"()".to_vec(), form: Form::Structured }, lo, hi))
    }
}

pub fn admit(text: &[u8]) -> Result<(), String> {
    match depth(text) {
        Some(0) => Ok(()),
        _ => Err(format!("is {}, which is not balanced", quote(text))),
    }
}

/// How many brackets `text` leaves open, unless it closes one too many.
pub fn depth(text: &[u8]) -> Option<usize> {
    text.iter().try_fold(0_usize, |depth, &byte| match byte {
        b'(' => Some(depth + 1),
        _ => depth.checked_sub(1),
    })
}
