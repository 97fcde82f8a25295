//! The forms beyond plain fields and blocks. Each file has one form's spelling and its rule, and
//! this one lists them. How their values are made is in the `forms` module outside `language`.

pub mod bags;
pub mod brackets;
pub mod chain;
pub mod column;
pub mod line;
pub mod polygon;
pub mod prime;
pub mod routes;
pub mod until;

use super::error::{Checked, Span};
use super::parse::Parser;
use super::parse_field::Domain;
use super::scope::Scope;
use super::spec::FieldId;
use super::token::Value;

/// A rule on one value, beyond its bounds and alphabet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueForm {
    Brackets,
    Line,
    Prime,
}

impl ValueForm {
    /// The error reads on from the field's name.
    pub fn admit(self, value: &Value) -> Result<(), String> {
        match (self, value) {
            (ValueForm::Brackets, Value::Text(text)) => brackets::admit(text),
            (ValueForm::Line, Value::Text(text)) => line::admit(text),
            (ValueForm::Prime, Value::Number(number)) => prime::admit(*number),
            _ => Ok(()),
        }
    }
}

/// A rule on all the rows of a block together. It sees two numbers of each row.
#[derive(Clone, Debug)]
pub enum RowsForm {
    Polygon(polygon::Polygon),
    Routes(routes::Routes),
}

pub type Pair = [i128; 2];

impl RowsForm {
    pub fn fields(&self) -> [FieldId; 2] {
        match self {
            RowsForm::Polygon(polygon) => polygon.coordinates,
            RowsForm::Routes(routes) => routes.graph.ends,
        }
    }

    pub fn admit(&self, scope: &Scope, rows: &[Pair], span: &Span) -> Checked<()> {
        match self {
            RowsForm::Polygon(polygon) => polygon.admit(rows, span),
            RowsForm::Routes(routes) => routes.admit(scope, rows, span),
        }
    }
}

impl Parser<'_> {
    /// Parses the statement that starts with `keyword`, if some form does.
    pub fn form_statement(&mut self, keyword: &str) -> Option<Checked<()>> {
        Some(match keyword {
            "polygon" => self.polygon(),
            "bag" => self.bag(),
            "add" | "remove" => self.change_bag(keyword == "add"),
            _ => return None,
        })
    }

    /// Parses the call that follows a field's colon, if it is some form's.
    pub fn form_call(&mut self, name: &str) -> Option<Checked<(Domain, ValueForm)>> {
        Some(match name {
            "brackets" => self.brackets().map(|domain| (domain, ValueForm::Brackets)),
            "line" => self.whole_line().map(|domain| (domain, ValueForm::Line)),
            _ => return None,
        })
    }

    /// Parses the flag of `field` that starts with `word`, if some form has one.
    pub fn form_flag(&mut self, field: FieldId, word: &str) -> Option<Checked<()>> {
        Some(match word {
            "sorted" | "distinct" => self.order(field, word),
            "prime" => self.prime(field),
            "until" => self.array_marker(field),
            "in" | "not" => self.membership(field),
            _ => return None,
        })
    }
}

/// The right spelling of what someone who writes `word` probably means.
pub fn advice(word: &str) -> Option<&'static str> {
    Some(match word {
        "while" | "until" | "do" | "loop" => until::SPELLING,
        "for" => "write a loop as `repeat n { … }`, or `repeat i in 1..n { … }`",
        "i" => "write n values as `a[n]: 1..9`, or name the index with `repeat i in 1..n { … }`",
        "int" | "long" | "integer" | "var" | "let" => {
            "a field has no type, just a range: `n: 1..10`"
        }
        "and" => "write `&&`",
        "or" => "write `||`",
        "not" => "write `!(…)`",
        "mod" => "write `%`",
        "|" => "write `|x|` as `abs(x)`, or as `len(x)` for a string",
        "[" => "write a range as `1..n`",
        "*" => "write a power as `10^5`",
        "/" => "one `/` divides and rounds down",
        "prime" | "primes" | "is_prime" | "isprime" => "write a prime as `p: 2..1e9 prime`",
        "convex" | "polygon" => polygon::SPELLING,
        "increasing" => "write `sorted distinct` after the range, or `sorted` if values may repeat",
        "ascending" | "nondecreasing" | "sorted" => "write `sorted` after the range",
        "unique" | "different" | "distinct" => "write `distinct` after the range",
        "reachable" | "path" => "write `graph n, m directed reachable` or `… path 1 to n`",
        "set" | "multiset" | "stack" | "queue" | "push" | "pop" | "insert" | "erase" => {
            bags::SPELLING
        }
        _ => return None,
    })
}
