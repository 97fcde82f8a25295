//! Expressions, with their names already resolved, and their exact arithmetic.

use super::forms::bags::BagId;
use super::spec::{BlockId, FieldId, NameId};
use super::token::Value;

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Constant(Value),
    /// The value of a field that has just one.
    Field(FieldId),
    /// Within an aggregate's term: the current value of its operand at this position.
    Operand(usize),
    /// A position in [`Spec::aggregates`](super::spec::Spec).
    Aggregate(usize),
    Element(Series, Box<Expr>),
    Len(Box<Expr>),
    /// How many values a bag holds.
    Size(BagId),
    /// `-x`, `!x` and `abs(x)` are written with these too, and truth is 1 or 0.
    Binary(Op, Box<Expr>, Box<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Pow,
    Min,
    Max,
    /// The distance between two numbers.
    Gap,
    Eq,
    Ne,
    Lt,
    Le,
    And,
    Or,
    /// A text's character at a position.
    CharAt,
    /// How often a character stands in a text.
    Occurs,
}

/// All the values that a name has taken in the current run of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Series {
    pub name: NameId,
    pub block: BlockId,
}

#[derive(Clone, Debug)]
pub struct Aggregate {
    pub fold: Fold,
    /// One term, or the parts of `distinct`'s tuple.
    pub terms: Vec<Expr>,
    pub operands: Vec<Operand>,
    /// The operand declared last. Each of its values yields one term.
    pub driver: usize,
    /// The other names in the terms. A new value for one of them starts the fold afresh.
    pub context: Vec<NameId>,
    /// Whether each term is final as soon as the driver has its value.
    pub streams: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    Sum,
    Min,
    Max,
    Distinct,
}

#[derive(Clone, Debug)]
pub struct Operand {
    pub series: Series,
    /// The fields that bear its name.
    pub fields: Vec<FieldId>,
    /// Whether it pairs with the driver by position, as two arrays do. If not, it encloses the
    /// driver, and its latest value counts.
    pub zipped: bool,
}

impl Aggregate {
    pub fn driver(&self) -> &Operand {
        &self.operands[self.driver]
    }
}

impl Expr {
    pub fn number(value: i128) -> Expr {
        Expr::Constant(Value::Number(value))
    }

    /// `self op right`, worked out at once if both are numbers and the result exists.
    pub fn with(self, op: Op, right: Expr) -> Expr {
        let folded = self.as_number().zip(right.as_number()).and_then(|(a, b)| op.apply(a, b).ok());
        folded.map_or_else(|| Expr::Binary(op, Box::new(self), Box::new(right)), Expr::number)
    }

    pub fn plus(self, amount: i128) -> Expr {
        if amount == 0 { self } else { self.with(Op::Add, Expr::number(amount)) }
    }

    pub fn as_number(&self) -> Option<i128> {
        match self {
            Expr::Constant(Value::Number(value)) => Some(*value),
            _ => None,
        }
    }

    /// Calls `visit` on this expression and every part of it, not looking into aggregates.
    pub fn each_part(&self, visit: &mut impl FnMut(&Expr)) {
        visit(self);
        match self {
            Expr::Element(_, inner) | Expr::Len(inner) => inner.each_part(visit),
            Expr::Binary(_, left, right) => {
                left.each_part(visit);
                right.each_part(visit);
            }
            _ => {}
        }
    }
}

pub const OVERFLOW: &str = "the arithmetic overflows 128 bits";

impl Op {
    pub fn apply(self, a: i128, b: i128) -> Result<i128, &'static str> {
        let floor = || {
            let inexact_below_zero = a.checked_rem(b)? != 0 && (a < 0) != (b < 0);
            Some(a.checked_div(b)? - i128::from(inexact_below_zero))
        };
        let result = match self {
            Op::Div | Op::Rem if b == 0 => return Err("it divides by zero"),
            Op::Pow if b < 0 => return Err("the exponent is negative"),
            Op::CharAt | Op::Occurs => return Err("it needs a text"),
            Op::Add => a.checked_add(b),
            Op::Sub => a.checked_sub(b),
            Op::Mul => a.checked_mul(b),
            Op::Div => floor(),
            Op::Rem => floor().map(|quotient| a.wrapping_sub(quotient.wrapping_mul(b))),
            // Only 0 and ±1 survive a huge exponent, and for them its parity is enough.
            Op::Pow => a.checked_pow(b.min(128 + b % 2) as u32),
            Op::Min => Some(a.min(b)),
            Op::Max => Some(a.max(b)),
            Op::Gap => a.abs_diff(b).try_into().ok(),
            Op::Eq => Some((a == b).into()),
            Op::Ne => Some((a != b).into()),
            Op::Lt => Some((a < b).into()),
            Op::Le => Some((a <= b).into()),
            Op::And => Some((a != 0 && b != 0).into()),
            Op::Or => Some((a != 0 || b != 0).into()),
        };
        result.ok_or(OVERFLOW)
    }
}
