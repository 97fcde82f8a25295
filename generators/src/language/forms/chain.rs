//! `1 <= l <= r <= n`: fields written as a statement writes its limits.

use crate::language::error::{Checked, fault};
use crate::language::expr::{Expr, Op};
use crate::language::lex::Lexeme;
use crate::language::parse::Parser;
use crate::language::spec::{FieldId, Role};

impl Parser<'_> {
    /// Whether the next field starts with a bound and a comparison.
    pub fn is_at_chain(&self) -> bool {
        let mut depth = 0;
        for ahead in 0.. {
            match self.peek_at(ahead) {
                Lexeme::Symbol("(" | "[") => depth += 1,
                Lexeme::Symbol(")" | "]") => depth -= 1,
                Lexeme::Symbol("<" | "<=" | ">" | ">=") if depth == 0 => return true,
                Lexeme::Symbol(",") if depth > 0 => {}
                Lexeme::Symbol("," | ":" | "{" | "}") | Lexeme::Newline | Lexeme::End => break,
                _ => {}
            }
        }
        false
    }

    /// Declares the fields of a chain, and gives the last.
    pub fn chain(&mut self) -> Checked<FieldId> {
        const SPELLING: &str = "write new names between two bounds, the smaller first: \
                                `1 <= n <= 100`; a condition on earlier fields needs `require`";
        let (first, start) = (self.at, self.span().start);
        if self.new_names().is_some() {
            return fault(&self.span(), SPELLING);
        }
        let lo = self.number()?;
        // The upper bound is parsed before any name is declared, so this first pass only notes
        // where each group of names starts, and which comparisons are strict.
        let (mut groups, mut strict) = (Vec::new(), Vec::new());
        while let Lexeme::Symbol(comparison @ ("<" | "<=")) = self.peek() {
            self.advance();
            strict.push(i128::from(comparison == "<"));
            let Some(len) = self.new_names() else { break };
            groups.push(self.at);
            self.at += len;
        }
        if groups.is_empty() {
            return fault(&self.span(), SPELLING);
        }
        let hi = self.number()?;
        let (kind, mut lo, hi) = self.range(lo, hi, first)?;
        let (span, flags) = (self.span_from(start), self.at);
        let mut end = flags;
        for (index, &group) in groups.iter().enumerate() {
            let least = lo.clone().plus(strict[index]);
            let most = hi.clone().plus(-strict[index + 1..].iter().sum::<i128>());
            if least.as_number().zip(most.as_number()).is_some_and(|(lo, hi)| lo > hi) {
                return fault(&span, "this range is empty");
            }
            self.at = group;
            let mut greatest: Option<Expr> = None;
            while let Lexeme::Name(name) = self.peek() {
                self.advance();
                let array = self.array()?;
                if array.is_some() && index + 1 < groups.len() {
                    return fault(&span, "an array must come last in a chain of limits");
                }
                let domain = (kind.clone(), least.clone(), most.clone());
                let id = self.declare(name, span.clone(), domain, Role::Plain)?;
                self.spec.fields[id].array = array;
                let resume = std::mem::replace(&mut self.at, flags);
                self.flags(id)?;
                end = std::mem::replace(&mut self.at, resume);
                let own = Expr::Field(id);
                greatest = Some(greatest.map_or(own.clone(), |it| it.with(Op::Max, own)));
                self.eat(",");
            }
            lo = greatest.unwrap_or(lo);
        }
        self.at = end;
        Ok(self.spec.fields.len() - 1)
    }

    /// How many lexemes a group like `n, a[n]` takes, if one stands here before a comparison.
    fn new_names(&self) -> Option<usize> {
        let mut ahead = 0;
        loop {
            let Lexeme::Name(name) = self.peek_at(ahead) else { return None };
            if ahead == 0 && self.is_in_scope(name) {
                return None;
            }
            ahead += 1;
            let mut depth = 0;
            while depth > 0 || self.peek_at(ahead) == Lexeme::Symbol("[") {
                match self.peek_at(ahead) {
                    Lexeme::Symbol("[") => depth += 1,
                    Lexeme::Symbol("]") => depth -= 1,
                    Lexeme::End => return None,
                    _ => {}
                }
                ahead += 1;
            }
            match self.peek_at(ahead) {
                Lexeme::Symbol(",") => ahead += 1,
                Lexeme::Symbol("<" | "<=" | ">" | ">=") => return Some(ahead),
                _ => return None,
            }
        }
    }
}
