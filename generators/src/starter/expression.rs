//! Writes a spec's expressions as code. Each function gives `None` for what it cannot write.

use super::variables::{Type, spelling};
use super::walk::Writer;
use crate::language::expr::{Expr, Fold, Op, Series};
use crate::language::pattern::Pattern;
use crate::language::spec::{FieldId, Kind, Role, Runs};
use crate::language::token::Value;

/// About the most that a `long long` holds.
const LONG: f64 = 9.2e18;
/// C++ matches a pattern by recursion, so a longer token may overflow its stack.
const LONGEST_CPP_MATCH: usize = 2000;

/// How tightly a piece of code binds, which is the same in both languages.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Binding {
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Atom,
}

impl Writer<'_> {
    /// `row` holds the code of an aggregate's operands. The result binds at least as tightly as `least`.
    pub fn code(&mut self, expr: &Expr, row: &[String], least: Binding) -> Option<String> {
        Some(match expr {
            Expr::Constant(value @ Value::Text(_)) => self.literal(value, Type::Text)?,
            Expr::Constant(value) => self.literal(value, Type::Integer)?,
            Expr::Field(id) => self.is_exact(*id).then(|| self.place(*id))?,
            Expr::Operand(position) => row[*position].clone(),
            Expr::Aggregate(id) => self.aggregate(*id)?,
            Expr::Element(series, at) => {
                format!("item({}, {})", self.series(*series)?, self.code(at, row, Binding::Or)?)
            }
            Expr::Len(text) => format!("len({})", self.code(text, row, Binding::Or)?),
            Expr::Size(_) => return None,
            Expr::Binary(op, left, right) => {
                let (code, binding) = self.binary(*op, [left, right], row, self.is_wide(expr))?;
                if binding < least { format!("({code})") } else { code }
            }
        })
    }

    fn binary(
        &mut self,
        op: Op,
        [left, right]: [&Expr; 2],
        row: &[String],
        is_wide: bool,
    ) -> Option<(String, Binding)> {
        use Binding::*;
        let is_wide = !self.is_python && (is_wide || self.is_wide(left) || self.is_wide(right));
        // C++ rounds a quotient towards zero, and the spec rounds it down.
        let divides_alike =
            self.is_python || self.range(left).0 >= 0.0 && self.range(right).0 > 0.0;
        let infix = match op {
            Op::Add => Some(("+", Sum, Sum, Product)),
            Op::Sub => Some(("-", Sum, Sum, Product)),
            Op::Mul => Some(("*", Product, Product, Atom)),
            Op::Div if divides_alike => Some((self.pick("//", "/"), Product, Product, Atom)),
            Op::Rem if divides_alike => Some(("%", Product, Product, Atom)),
            Op::Eq => Some(("==", Comparison, Sum, Sum)),
            Op::Ne => Some(("!=", Comparison, Sum, Sum)),
            Op::Lt => Some(("<", Comparison, Sum, Sum)),
            Op::Le => Some(("<=", Comparison, Sum, Sum)),
            Op::And => Some((self.pick("and", "&&"), And, And, And)),
            Op::Or => Some((self.pick("or", "||"), Or, Comparison, Comparison)),
            _ => None,
        };
        if let Some((sign, binding, before, after)) = infix {
            let cast = if is_wide && binding >= Sum { "(__int128)" } else { "" };
            let (a, b) = (self.code(left, row, before)?, self.code(right, row, after)?);
            return Some((format!("{cast}{a} {sign} {b}"), binding));
        }
        let (a, b) = (self.code(left, row, Or)?, self.code(right, row, Or)?);
        let of_type = if is_wide { "<__int128>" } else { self.pick("", "<long long>") };
        let code = match op {
            Op::Min => format!("min{of_type}({a}, {b})"),
            Op::Max => format!("max{of_type}({a}, {b})"),
            Op::Gap => format!("max{of_type}({a} - ({b}), {b} - ({a}))"),
            Op::Div => format!("floor_div({a}, {b})"),
            Op::Rem => format!("floor_mod({a}, {b})"),
            Op::Pow => format!("{}({a}, {b})", self.pick("pow", "power")),
            Op::CharAt if self.is_python => format!("item({a}, {b})"),
            Op::CharAt => format!("string(1, item({a}, {b}))"),
            _ if self.is_python => format!("{a}.count({b})"),
            _ => format!("occurrences({a}, {b})"),
        };
        Some((code, Atom))
    }

    fn aggregate(&mut self, id: usize) -> Option<String> {
        let spec = self.spec;
        let aggregate = &spec.aggregates[id];
        let driver = aggregate.driver();
        let counter = self.counter();
        let mut row = Vec::new();
        for operand in &aggregate.operands {
            let is_beside_driver = matches!((&operand.fields[..], &driver.fields[..]), (&[a], &[b])
                if spec.fields[a].block == spec.fields[b].block && spec.fields[b].array.is_none());
            if !operand.zipped && operand.series != driver.series && !is_beside_driver {
                return None;
            }
            row.push(format!("{}[{counter}]", self.series(operand.series)?));
        }
        let mut values = self.series(driver.series)?;
        if aggregate.terms != [Expr::Operand(0)] {
            self.counters.push(counter.clone());
            let terms = aggregate.terms.iter().map(|term| self.code(term, &row, Binding::Or));
            let terms: Option<Vec<_>> = terms.collect();
            self.counters.pop();
            let term = match &terms?[..] {
                [only] => only.clone(),
                parts => format!("{}({})", self.pick("", "tuple"), parts.join(", ")),
            };
            values = self.list(&format!("len({values})"), &counter, &term);
        }
        let function = match aggregate.fold {
            Fold::Sum => "sum",
            Fold::Min => "least",
            Fold::Max => "greatest",
            Fold::Distinct => "distinct",
        };
        Some(format!("{function}({values})"))
    }

    /// A list of all the values that a name has had so far.
    fn series(&mut self, series: Series) -> Option<String> {
        let fields = self.fields_of(series);
        if !fields.iter().all(|&id| self.is_exact(id)) {
            return None;
        }
        if let [id] = fields[..] {
            let field = &self.spec.fields[id];
            let block = &self.spec.blocks[field.block];
            let is_whole_column = field.array.is_none()
                && field.role != Role::Index
                && block.parent == series.block
                && !matches!(block.runs, Runs::Maybe)
                && field.block != self.marked
                && self.loops.iter().all(|(open, _)| *open != field.block);
            if field.block == series.block || is_whole_column {
                return Some(self.place(id));
            }
        }
        if !self.collected.contains(&series) {
            self.collected.push(series);
        }
        Some(self.collection(series))
    }

    pub fn fields_of(&self, series: Series) -> Vec<FieldId> {
        let fields = self.spec.blocks[series.block].fields.clone();
        fields.filter(|&id| self.spec.fields[id].name == series.name).collect()
    }

    pub fn collection(&self, series: Series) -> String {
        let name = format!("all_{}", self.spec.names[series.name].text);
        self.unused(if series.block == 0 { name } else { format!("{name}{}", series.block) })
    }

    /// Whether a field's variable holds its value just as the spec's expressions take it.
    pub fn is_exact(&self, id: FieldId) -> bool {
        let natural = if self.spec.fields[id].kind.is_text() { Type::Text } else { Type::Integer };
        self.variables[id].scalar == natural
    }

    pub fn literal(&self, value: &Value, scalar: Type) -> Option<String> {
        match value {
            Value::Number(number) if scalar != Type::Text => (self.is_python
                || number.unsigned_abs() <= i64::MAX as u128)
                .then(|| number.to_string()),
            _ => Some(quoted(&spelling(value)) + self.pick("", "s")),
        }
    }

    fn is_wide(&self, expr: &Expr) -> bool {
        let (lo, hi) = self.range(expr);
        lo < -LONG || hi > LONG
    }

    /// Bounds on an expression's value, which may be loose.
    pub fn range(&self, expr: &Expr) -> (f64, f64) {
        const ANY: (f64, f64) = (-1e38, 1e38);
        let (op, left, right) = match expr {
            Expr::Constant(value) => return (value.measure() as f64, value.measure() as f64),
            Expr::Field(id) => return self.ranges[*id],
            Expr::Len(_) => return (0.0, 1e9),
            Expr::Binary(op, left, right) => (op, left, right),
            _ => return ANY,
        };
        let ((a, b), (c, d)) = (self.range(left), self.range(right));
        let (lo, hi) = match op {
            Op::Add => (a + c, b + d),
            Op::Sub => (a - d, b - c),
            Op::Min => (a.min(c), b.min(d)),
            Op::Max => (a.max(c), b.max(d)),
            Op::Mul => [a * d, b * c, b * d]
                .iter()
                .fold((a * c, a * c), |(lo, hi), &x| (lo.min(x), hi.max(x))),
            Op::Div | Op::Rem if a >= 0.0 && c > 0.0 => (0.0, b),
            Op::Div | Op::Rem | Op::Pow | Op::Gap | Op::Occurs => ANY,
            _ => (0.0, 1.0),
        };
        (lo.max(ANY.0), hi.min(ANY.1))
    }

    /// The bounds of the next field, given those of the fields before it.
    pub fn range_of_field(&self, id: FieldId) -> (f64, f64) {
        let field = &self.spec.fields[id];
        match &field.kind {
            Kind::OneOf(values) => {
                let values = values.iter().map(|value| value.measure() as f64);
                values.fold((LONG, -LONG), |(lo, hi), x| (lo.min(x), hi.max(x)))
            }
            _ => (self.range(&field.lo).0.max(-LONG), self.range(&field.hi).1.min(LONG)),
        }
    }

    pub fn pattern_check(&self, value: &str, pattern: &Pattern) -> Option<String> {
        let can_match = self.is_python || pattern.lengths().1 <= LONGEST_CPP_MATCH;
        can_match.then(|| format!("matches({value}, {})", quoted(&regex(pattern))))
    }

    /// Code that gives a random match.
    pub fn random_match(&self, pattern: &Pattern) -> String {
        let text = |lo, hi, letters: &[u8]| {
            format!("random_text({lo}, {hi}, {})", quoted(&String::from_utf8_lossy(letters)))
        };
        let all =
            |parts: &[Pattern]| Vec::from_iter(parts.iter().map(|part| self.random_match(part)));
        match pattern {
            Pattern::Class(letters) => text(1, 1, letters),
            Pattern::Sequence(parts) if parts.is_empty() => self.pick("\"\"", "\"\"s").into(),
            Pattern::Sequence(parts) => all(parts).join(" + "),
            Pattern::Choice(options) => self.random_choice(&all(options), Type::Text),
            Pattern::Repeat(body, lo, hi) => match &**body {
                Pattern::Class(letters) => text(*lo, *hi, letters),
                _ if self.is_python => {
                    format!("repeated({lo}, {hi}, lambda: {})", self.random_match(body))
                }
                _ => format!("repeated({lo}, {hi}, [] {{ return {}; }})", self.random_match(body)),
            },
        }
    }

    pub fn random_choice(&self, options: &[String], scalar: Type) -> String {
        let (list, last) = (options.join(", "), options.len() - 1);
        match options {
            [only] => only.clone(),
            _ if self.is_python => format!("random.choice([{list}])"),
            _ => format!("vector<{}>{{{list}}}[randint(0, {last})]", scalar.in_cpp()),
        }
    }
}

pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

fn regex(pattern: &Pattern) -> String {
    match pattern {
        Pattern::Class(letters) => {
            let letter = |byte: u8| {
                let escape = if br"\[]^-&|~".contains(&byte) { "\\" } else { "" };
                format!("{escape}{}", char::from(byte))
            };
            let runs = letters.chunk_by(|a, b| a + 1 == *b).map(|run| match *run {
                [first, _, .., last] => format!("{}-{}", letter(first), letter(last)),
                _ => run.iter().copied().map(letter).collect(),
            });
            format!("[{}]", String::from_iter(runs))
        }
        Pattern::Sequence(parts) => parts.iter().map(regex).collect(),
        Pattern::Choice(options) => {
            format!("({})", Vec::from_iter(options.iter().map(regex)).join("|"))
        }
        Pattern::Repeat(body, lo, hi) => format!("({}){{{lo},{hi}}}", regex(body)),
    }
}
