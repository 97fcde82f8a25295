//! Parses expressions, checks their types and resolves their names.

use super::error::{Checked, Span, fault};
use super::expr::{Aggregate, Expr, Fold, Op, Operand, Series};
use super::forms::advice;
use super::lex::{Lexeme, MAX_DECIMALS};
use super::parse::Parser;
use super::parse_field::{rescale, unescape};
use super::spec::{Field, FieldId, Kind};
use super::token::Value;

/// Bounds on one expression, which keep every recursion over it shallow.
const MAX_DEPTH: usize = 32;
const MAX_LEXEMES: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Type {
    /// With this many decimal places.
    Number(u32),
    Truth,
    Word,
    Text,
}

struct Typed {
    expr: Expr,
    ty: Type,
    span: Span,
}

/// The operands met so far in an aggregate's arguments.
pub type Pending = Vec<Operand>;

/// How tightly each kind of operator binds.
const OR: u8 = 1;
const AND: u8 = 2;
const COMPARE: u8 = 3;
const SUM: u8 = 4;
const PRODUCT: u8 = 5;
const POWER: u8 = 6;

fn operator(lexeme: Lexeme) -> Option<(Op, u8)> {
    let Lexeme::Symbol(symbol) = lexeme else { return None };
    Some(match symbol {
        "||" => (Op::Or, OR),
        "&&" => (Op::And, AND),
        "==" => (Op::Eq, COMPARE),
        "!=" => (Op::Ne, COMPARE),
        "<" | ">" => (Op::Lt, COMPARE),
        "<=" | ">=" => (Op::Le, COMPARE),
        "+" => (Op::Add, SUM),
        "-" => (Op::Sub, SUM),
        "*" => (Op::Mul, PRODUCT),
        "/" => (Op::Div, PRODUCT),
        "%" => (Op::Rem, PRODUCT),
        "^" => (Op::Pow, POWER),
        _ => return None,
    })
}

impl Parser<'_> {
    /// A number and its decimal places.
    pub fn number(&mut self) -> Checked<(Expr, u32)> {
        self.expr_start = self.at;
        let typed = self.binary(SUM)?;
        let scale = typed.scale()?;
        Ok((typed.expr, scale))
    }

    pub fn integer(&mut self) -> Checked<Expr> {
        self.expr_start = self.at;
        self.binary(SUM)?.integer()
    }

    /// An integer or a text.
    pub fn value(&mut self) -> Checked<Expr> {
        self.expr_start = self.at;
        let typed = self.binary(SUM)?;
        if typed.is_text() { Ok(typed.expr) } else { typed.integer() }
    }

    /// An integer that gives the length of something.
    pub fn count(&mut self) -> Checked<Expr> {
        self.expr_start = self.at;
        let typed = self.binary(SUM)?;
        self.refuse_thousands(self.expr_start)?;
        let expr = typed.integer()?;
        self.refuse_dash(self.expr_start, &expr)?;
        expr.each_part(&mut |part| {
            if let Expr::Field(id) = part {
                self.spec.fields[*id].is_count = true;
            }
        });
        Ok(expr)
    }

    /// A condition, split at each outermost `&&`.
    pub fn conditions(&mut self) -> Checked<Vec<(Expr, Span)>> {
        self.expr_start = self.at;
        let mut parts = vec![self.binary(COMPARE)?];
        while self.eat("&&") {
            parts.push(self.binary(COMPARE)?);
        }
        if self.peek() == Lexeme::Symbol("||") {
            self.at = self.expr_start;
            parts = vec![self.binary(OR)?];
        }
        self.refuse_thousands(self.expr_start)?;
        parts.into_iter().map(|part| Ok((part.truth()?, part.span))).collect()
    }

    /// An expression whose operators all bind at least as tightly as `level`.
    fn binary(&mut self, level: u8) -> Checked<Typed> {
        if self.expr_depth == MAX_DEPTH || self.at - self.expr_start > MAX_LEXEMES {
            return fault(&self.span(), "this expression is too long or too deep; split it up");
        }
        self.expr_depth += 1;
        let mut left = self.unary()?;
        // The right side of the comparison just passed, for chains like `1 <= l <= r`.
        let mut compared: Option<Typed> = None;
        while let Some((op, binds)) = operator(self.peek()).filter(|(_, binds)| *binds >= level) {
            let mirrored = matches!(self.peek(), Lexeme::Symbol(">" | ">="));
            self.advance();
            let right = self.binary(if op == Op::Pow { binds } else { binds + 1 })?;
            let join = |a: &Typed| if mirrored { right.join(op, a) } else { a.join(op, &right) };
            left = match compared.filter(|_| binds == COMPARE) {
                Some(middle) => left.join(Op::And, &join(&middle)?)?,
                None => join(&left)?,
            };
            compared = (binds == COMPARE).then_some(right);
        }
        self.expr_depth -= 1;
        Ok(left)
    }

    fn unary(&mut self) -> Checked<Typed> {
        let span = self.span();
        let zero = |ty| Typed { expr: Expr::number(0), ty, span: span.clone() };
        if self.eat("-") {
            return zero(Type::Number(0)).join(Op::Sub, &self.binary(POWER)?);
        }
        if self.eat("!") {
            return zero(Type::Truth).join(Op::Eq, &self.binary(POWER)?);
        }
        let is_literal = matches!(self.peek(), Lexeme::Number(..));
        let (mut expr, mut ty) = self.atom()?;
        // `2n` and `2(n-1)` are products, but `1..9sorted` is a range and a flag.
        let is_factor = match self.peek() {
            Lexeme::Name(name) => self.is_in_scope(name),
            next => next == Lexeme::Symbol("("),
        };
        if is_literal && is_factor && self.is_joined_to_factor() {
            return Typed { expr, ty, span }.join(Op::Mul, &self.binary(POWER)?);
        }
        while ty == Type::Text && self.eat("[") {
            (expr, ty) = (expr.with(Op::CharAt, self.index()?), Type::Word);
        }
        Ok(Typed { expr, ty, span: self.span_from(span.start) })
    }

    fn index(&mut self) -> Checked<Expr> {
        let index = self.binary(SUM)?.integer()?;
        self.expect("]")?;
        Ok(index)
    }

    fn atom(&mut self) -> Checked<(Expr, Type)> {
        let lexeme = self.peek();
        if matches!(lexeme, Lexeme::Symbol(s) if s != "(")
            || matches!(lexeme, Lexeme::Newline | Lexeme::End)
        {
            return self.expected("a number or a name");
        }
        let span = self.advance();
        match lexeme {
            Lexeme::Number(value, scale) => Ok((Expr::number(value), Type::Number(scale))),
            Lexeme::Quoted(raw) => {
                Ok((Expr::Constant(Value::text(unescape(raw).as_bytes())), Type::Word))
            }
            Lexeme::Name(name) if self.eat("(") => self.call(name, span),
            Lexeme::Name(name) => self.name(name, span),
            _ => {
                let inner = self.binary(OR)?;
                if self.peek() == Lexeme::Symbol(",") {
                    return fault(
                        &self.span(),
                        "compare pairs part by part: write `(a, b) != (c, d)` as `a != c || b != d`",
                    );
                }
                self.expect(")")?;
                Ok((inner.expr, inner.ty))
            }
        }
    }

    fn name(&mut self, text: &str, span: Span) -> Checked<(Expr, Type)> {
        let spec = &self.spec;
        let named_in = |block: usize| -> Vec<FieldId> {
            let fields = spec.blocks[block].fields.start..spec.fields.len();
            fields.filter(|&id| spec.name_of(id) == text).collect()
        };
        let nearest = spec.ancestors(self.block).find(|&block| !named_in(block).is_empty());
        let Some((block, fields)) = nearest.map(|block| (block, named_in(block))) else {
            let remedy = advice(text).unwrap_or("only earlier fields can be used");
            return fault(&span, format!("`{text}` is not declared; {remedy}"));
        };
        let id = fields[fields.len() - 1];
        let field = &spec.fields[id];
        let ty = Type::of(field);
        if field.block == block && field.array.is_none() {
            return Ok((Expr::Field(id), ty));
        }
        if fields.iter().any(|&other| Type::of(&spec.fields[other]) != ty) {
            return fault(&span, format!("the fields called `{text}` differ in kind; rename one"));
        }
        let series = Series { name: field.name, block };
        self.spec.names[series.name].collected = true;
        if self.eat("[") {
            return Ok((Expr::Element(series, Box::new(self.index()?)), ty));
        }
        let Some(operands) = self.pending.last_mut() else {
            let remedy = format!("use `{text}[i]`, or sum, min, max, count or distinct");
            return fault(&span, format!("`{text}` has many values here; {remedy}"));
        };
        let known = operands.iter().position(|operand| operand.series == series);
        let position = known.unwrap_or_else(|| {
            operands.push(Operand { series, fields, zipped: true });
            operands.len() - 1
        });
        Ok((Expr::Operand(position), ty))
    }

    fn call(&mut self, name: &str, name_span: Span) -> Checked<(Expr, Type)> {
        let fold = match name {
            "sum" | "count" => Some(Fold::Sum),
            "distinct" => Some(Fold::Distinct),
            "min" if self.has_one_argument() => Some(Fold::Min),
            "max" if self.has_one_argument() => Some(Fold::Max),
            "min" | "max" | "abs" | "len" => None,
            "size" if !self.pending.is_empty() => {
                return fault(&name_span, "`size` cannot stand inside a function of many values");
            }
            "size" => {
                let bag = self.bag_name()?;
                self.expect(")")?;
                return Ok((Expr::Size(bag), Type::Number(0)));
            }
            _ => {
                let known = ", only min, max, abs, len, size, sum, count and distinct";
                let rest = advice(name).map_or(known.into(), |remedy| format!("; {remedy}"));
                return fault(&name_span, format!("there is no function `{name}`{rest}"));
            }
        };
        self.pending.extend(fold.map(|_| Pending::new()));
        let mut args = vec![self.binary(OR)?];
        while self.eat(",") {
            args.push(self.binary(OR)?);
        }
        self.expect(")")?;
        let span = self.span_from(name_span.start);
        let operands = fold.and_then(|_| self.pending.pop()).unwrap_or_default();
        let (terms, ty) = match (name, &args[..]) {
            ("count", [arg]) if matches!(arg.expr, Expr::Operand(_)) => {
                (vec![Expr::number(1)], Type::Number(0))
            }
            _ => terms_of(name, args, &span)?,
        };
        match fold {
            Some(fold) if !operands.is_empty() => Ok((self.aggregate(fold, terms, operands), ty)),
            Some(Fold::Distinct) => fault(
                &span,
                "these names have one value here; compare them with `!=`, or move this out of the block",
            ),
            _ => Ok((terms[0].clone(), ty)),
        }
    }

    fn has_one_argument(&self) -> bool {
        let mut depth = 0;
        for ahead in 0.. {
            match self.peek_at(ahead) {
                Lexeme::Symbol(",") if depth == 0 => return false,
                Lexeme::Symbol(")") if depth == 0 => break,
                Lexeme::Symbol("(") => depth += 1,
                Lexeme::Symbol(")") => depth -= 1,
                Lexeme::End => break,
                _ => {}
            }
        }
        true
    }

    fn aggregate(&mut self, fold: Fold, terms: Vec<Expr>, mut operands: Vec<Operand>) -> Expr {
        let spec = &self.spec;
        let driver = (0..operands.len()).max_by_key(|&at| operands[at].fields.last()).unwrap_or(0);
        let driving = operands[driver].fields.clone();
        for operand in &mut operands {
            let encloses = |field: &Field, inner: FieldId| {
                field.array.is_none()
                    && spec.ancestors(spec.fields[inner].block).any(|block| block == field.block)
            };
            operand.zipped = !driving.iter().all(|&inner| {
                operand.fields.iter().any(|&id| id <= inner && encloses(&spec.fields[id], inner))
            });
        }
        let mut context = Vec::new();
        for term in &terms {
            term.each_part(&mut |part| match part {
                Expr::Field(id) => context.push(spec.fields[*id].name),
                Expr::Element(series, _) => context.push(series.name),
                Expr::Aggregate(id) => {
                    let inner = &spec.aggregates[*id];
                    context.extend(inner.operands.iter().map(|operand| operand.series.name));
                    context.extend(&inner.context);
                }
                _ => {}
            });
        }
        let streams = spec.fields[driving[0]..].iter().all(|field| !context.contains(&field.name));
        self.spec.aggregates.push(Aggregate { fold, terms, operands, driver, context, streams });
        Expr::Aggregate(self.spec.aggregates.len() - 1)
    }
}

/// What a call of the function `name` works out, before any folding, and the call's type.
fn terms_of(name: &str, args: Vec<Typed>, span: &Span) -> Checked<(Vec<Expr>, Type)> {
    let whole = Type::Number(0);
    let (term, ty) = match (name, &args[..]) {
        ("distinct", _) => {
            return Ok((args.into_iter().map(|arg| arg.expr).collect(), Type::Truth));
        }
        ("sum" | "count", [arg]) if arg.ty == Type::Truth => (arg.expr.clone(), whole),
        ("sum" | "min" | "max", [arg]) => (arg.expr.clone(), Type::Number(arg.scale()?)),
        ("count", [values, wanted]) => {
            let one_letter = matches!(&wanted.expr, Expr::Constant(Value::Text(t)) if t.len() == 1);
            let op = if values.ty == Type::Text && one_letter { Op::Occurs } else { Op::Eq };
            (values.join(op, wanted)?.expr, whole)
        }
        ("min" | "max", [first, second, rest @ ..]) => {
            let op = if name == "min" { Op::Min } else { Op::Max };
            let all =
                rest.iter().try_fold(first.join(op, second)?, |all, arg| all.join(op, arg))?;
            (all.expr, all.ty)
        }
        ("abs", [arg]) => {
            (arg.expr.clone().with(Op::Gap, Expr::number(0)), Type::Number(arg.scale()?))
        }
        ("len", [arg]) if arg.is_text() => (Expr::Len(Box::new(arg.expr.clone())), whole),
        ("len", _) => return fault(span, "`len` takes one string"),
        ("count", _) => return fault(span, "`count` takes a name and a value: `count(a, 0)`"),
        _ => return fault(span, format!("`{name}` takes one argument")),
    };
    Ok((vec![term], ty))
}

impl Type {
    fn of(field: &Field) -> Type {
        match &field.kind {
            Kind::Number { decimals, .. } => Type::Number(*decimals),
            Kind::OneOf(values) if matches!(values[0], Value::Number(_)) => Type::Number(0),
            Kind::OneOf(_) => Type::Word,
            Kind::Text { .. } => Type::Text,
        }
    }
}

impl Typed {
    fn is_text(&self) -> bool {
        matches!(self.ty, Type::Word | Type::Text)
    }

    fn scale(&self) -> Checked<u32> {
        match self.ty {
            Type::Number(scale) => Ok(scale),
            Type::Truth => fault(&self.span, "this is a condition, but a number is needed"),
            _ => fault(&self.span, "this is text, but a number is needed; `len` gives its length"),
        }
    }

    fn integer(&self) -> Checked<Expr> {
        match self.scale()? {
            0 => Ok(self.expr.clone()),
            _ => fault(&self.span, "this has decimals, but a whole number is needed"),
        }
    }

    fn truth(&self) -> Checked<Expr> {
        match self.ty {
            Type::Truth => Ok(self.expr.clone()),
            _ => fault(&self.span, "a condition is needed here, like `l <= r`"),
        }
    }

    fn join(&self, op: Op, right: &Typed) -> Checked<Typed> {
        let span = self.span.start.min(right.span.start)..self.span.end.max(right.span.end);
        let compares = matches!(op, Op::Eq | Op::Ne | Op::Lt | Op::Le | Op::Occurs);
        let as_written = |ty| (self.expr.clone(), right.expr.clone(), ty);
        let (a, b, ty) = match op {
            _ if compares && self.is_text() && right.is_text() => as_written(Type::Truth),
            Op::Eq | Op::Ne | Op::And | Op::Or if !compares || self.ty == Type::Truth => {
                (self.truth()?, right.truth()?, Type::Truth)
            }
            Op::Div | Op::Rem | Op::Pow => (self.integer()?, right.integer()?, Type::Number(0)),
            Op::Mul => match self.scale()? + right.scale()? {
                scale if scale > 2 * MAX_DECIMALS => return fault(&span, "too many decimals"),
                scale => as_written(Type::Number(scale)),
            },
            _ => {
                let (from_a, from_b) = (self.scale()?, right.scale()?);
                let scale = from_a.max(from_b);
                let a = rescale(self.expr.clone(), from_a, scale);
                let b = rescale(right.expr.clone(), from_b, scale);
                (a, b, if compares { Type::Truth } else { Type::Number(scale) })
            }
        };
        if let Some(Err(why)) = a.as_number().zip(b.as_number()).map(|(a, b)| op.apply(a, b)) {
            return fault(&span, format!("this has no value: {why}"));
        }
        Ok(Typed { expr: a.with(op, b), ty, span })
    }
}
