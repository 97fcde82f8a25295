//! `s: line(1..100, "a-z ")`: the rest of a line, which may have spaces inside it.

use crate::language::error::{Checked, fault};
use crate::language::parse::Parser;
use crate::language::parse_field::Domain;
use crate::language::spec::{Form, Kind};
use crate::language::token::quote;

impl Parser<'_> {
    pub fn whole_line(&mut self) -> Checked<Domain> {
        let (lo, hi) = self.lengths()?;
        let (mut alphabet, span) = self.letters(true)?;
        if alphabet == b" " {
            return fault(&span, "a line needs some character other than the space");
        }
        // The simplest letter must be able to end a line, and small inputs use only the first few
        // letters. So the space comes second.
        if let Some(at) = alphabet.iter().position(|&letter| letter == b' ') {
            alphabet.remove(at);
            alphabet.insert(1, b' ');
        }
        Ok((Kind::Text { alphabet, form: Form::Free }, lo, hi))
    }
}

pub fn admit(text: &[u8]) -> Result<(), String> {
    if text.starts_with(b" ") || text.ends_with(b" ") {
        return Err(format!("is {}, which has a space at an end", quote(text)));
    }
    Ok(())
}
