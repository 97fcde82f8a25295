//! What a walk knows so far, and the values of expressions given that.

use std::cell::RefCell;
use std::collections::HashSet;

use super::error::{Checked, Span, fault};
use super::expr::{Aggregate, Expr, Fold, OVERFLOW, Op, Series};
use super::forms::bags::Bags;
use super::spec::{BlockId, Bounds, FieldId, Spec};
use super::token::Value;

/// Goes up with every value and every run of a block, and never back.
pub type Time = u64;

/// An error says why an expression has no value.
pub type Evaluated<T> = Result<T, &'static str>;

pub struct Scope<'s> {
    pub spec: &'s Spec,
    /// The open blocks, outermost first.
    pub frames: Vec<Frame>,
    /// Where the walk is in the current array; outside one, at the only item of one.
    pub element: Progress,
    pub bags: Bags,
    /// Each field's latest value.
    latest: Vec<Value>,
    /// Every value of each collected name.
    columns: Vec<Vec<(Time, Value)>>,
    /// When each name last changed.
    changed: Vec<Time>,
    tallies: Vec<RefCell<Tally>>,
    now: Time,
}

#[derive(Clone, Copy)]
pub struct Frame {
    pub block: BlockId,
    pub entered: Time,
    pub run: Progress,
}

/// A position in a list.
#[derive(Clone, Copy)]
pub struct Progress {
    pub index: usize,
    /// How many items follow this one.
    pub left: usize,
}

impl Progress {
    pub const ONLY: Progress = Progress { index: 0, left: 0 };
}

/// An aggregate's result after each term so far, so that asking again costs only the new terms.
#[derive(Default)]
struct Tally {
    since: Time,
    results: Vec<(Time, i128)>,
    tuples: Vec<Option<Vec<Value>>>,
    seen: HashSet<Vec<Value>>,
}

impl<'s> Scope<'s> {
    pub fn new(spec: &'s Spec) -> Self {
        Scope {
            spec,
            frames: Vec::new(),
            element: Progress::ONLY,
            bags: Bags::new(spec.bags.len()),
            latest: vec![Value::Number(0); spec.fields.len()],
            columns: vec![Vec::new(); spec.names.len()],
            changed: vec![0; spec.names.len()],
            tallies: spec.aggregates.iter().map(|_| RefCell::default()).collect(),
            now: 0,
        }
    }

    pub fn enter(&mut self, block: BlockId, run: Progress) {
        self.now += 1;
        self.frames.push(Frame { block, entered: self.now, run });
    }

    #[inline]
    pub fn record(&mut self, field: FieldId, value: Value) {
        let name = self.spec.fields[field].name;
        self.now += 1;
        self.changed[name] = self.now;
        if self.spec.names[name].collected {
            self.columns[name].push((self.now, value.clone()));
        }
        self.latest[field] = value;
    }

    pub fn latest(&self, field: FieldId) -> &Value {
        &self.latest[field]
    }

    pub fn now(&self) -> Time {
        self.now
    }

    /// A time later than any so far.
    pub fn tick(&mut self) -> Time {
        self.now += 1;
        self.now
    }

    /// Forgets every value that came after `time`.
    pub fn rewind(&mut self, time: Time) {
        self.now += 1;
        self.element = Progress::ONLY;
        self.bags.rewind(time);
        for (column, changed) in self.columns.iter_mut().zip(&mut self.changed) {
            if *changed > time {
                *changed = self.now;
                column.truncate(column.partition_point(|(at, _)| *at <= time));
            }
        }
        for tally in self.tallies.iter_mut().map(RefCell::get_mut) {
            while tally.results.last().is_some_and(|(at, _)| *at > time) {
                tally.results.pop();
                if let Some(tuple) = tally.tuples.pop().flatten() {
                    tally.seen.remove(&tuple);
                }
            }
        }
    }

    /// The frame of `block`, if that is open.
    pub fn frame(&self, block: BlockId) -> Option<&Frame> {
        self.frames.get(self.spec.blocks[block].depth).filter(|frame| frame.block == block)
    }

    /// The bounds of a field at this point, which may be empty.
    #[inline]
    pub fn bounds(&self, id: FieldId) -> Checked<Bounds> {
        let field = &self.spec.fields[id];
        let (lo, hi) = (self.number(&field.lo, &field.span)?, self.number(&field.hi, &field.span)?);
        Ok(Bounds::new(lo, hi).meet(field.within))
    }

    #[inline]
    pub fn number(&self, expr: &Expr, span: &Span) -> Checked<i128> {
        self.measure(expr, &[]).or_else(|why| fault(span, format!("this has no value here: {why}")))
    }

    #[inline]
    fn measure(&self, expr: &Expr, row: &[&Value]) -> Evaluated<i128> {
        match expr {
            Expr::Constant(value) => Ok(value.measure()),
            Expr::Field(id) => Ok(self.latest[*id].measure()),
            _ => self.evaluate(expr, row).map(|value| value.measure()),
        }
    }

    /// The value of `expr`. Inside an aggregate, `row` has the values of its operands.
    pub fn evaluate(&self, expr: &Expr, row: &[&Value]) -> Evaluated<Value> {
        let at = |index: i128| usize::try_from(index).ok()?.checked_sub(1);
        const OUTSIDE: &str = "the index is out of range";
        Ok(match expr {
            Expr::Constant(value) => value.clone(),
            Expr::Field(id) => self.latest[*id].clone(),
            Expr::Operand(position) => row[*position].clone(),
            Expr::Aggregate(id) => Value::Number(self.fold(*id)?.ok_or("there are no values")?),
            Expr::Size(bag) => Value::Number(self.bags.get(*bag).by_age.len() as i128),
            Expr::Len(text) => Value::Number(self.measure(text, row)?),
            Expr::Element(series, index) => {
                let index = at(self.measure(index, row)?);
                index.and_then(|index| self.series(*series).get(index)).ok_or(OUTSIDE)?.1.clone()
            }
            Expr::Binary(op, left, right) => {
                let left = self.evaluate(left, row)?;
                if let (Op::And, Value::Number(0)) | (Op::Or, Value::Number(1)) = (op, &left) {
                    return Ok(left);
                }
                match (left, self.evaluate(right, row)?) {
                    (Value::Number(a), Value::Number(b)) => Value::Number(op.apply(a, b)?),
                    (Value::Text(text), Value::Number(index)) => {
                        Value::text(&[*at(index).and_then(|at| text.get(at)).ok_or(OUTSIDE)?])
                    }
                    (Value::Text(text), Value::Text(letter)) if *op == Op::Occurs => {
                        Value::Number(text.iter().filter(|&&c| c == letter[0]).count() as i128)
                    }
                    (a, b) => Value::Number(op.apply(a.cmp(&b) as i128, 0)?),
                }
            }
        })
    }

    fn entered(&self, block: BlockId) -> Time {
        self.frame(block).map_or(Time::MAX, |frame| frame.entered)
    }

    pub fn series(&self, series: Series) -> &[(Time, Value)] {
        let (column, entered) = (&self.columns[series.name], self.entered(series.block));
        match column.first() {
            Some((first, _)) if *first > entered => column,
            _ => &column[column.partition_point(|(at, _)| *at < entered)..],
        }
    }

    /// An aggregate over the values so far; `None` for the least or greatest of none.
    pub fn fold(&self, id: usize) -> Evaluated<Option<i128>> {
        let aggregate = &self.spec.aggregates[id];
        let driver = aggregate.driver().series;
        let tally = &mut *self.tallies[id].borrow_mut();
        let changes = aggregate.context.iter().map(|&name| self.changed[name]);
        let since = changes.fold(self.entered(driver.block), Time::max);
        if tally.since != since {
            tally.since = since;
            tally.results.clear();
            tally.tuples.clear();
            tally.seen.clear();
        }
        let mut result = match aggregate.fold {
            _ if !tally.results.is_empty() => tally.results.last().map(|(_, result)| *result),
            Fold::Sum => Some(0),
            Fold::Distinct => Some(1),
            Fold::Min | Fold::Max => None,
        };
        let mut row = Vec::new();
        for (index, (time, _)) in self.series(driver).iter().enumerate().skip(tally.results.len()) {
            self.fill_row(aggregate, index, *time, &mut row)?;
            let term = || self.measure(&aggregate.terms[0], &row);
            let next = match (aggregate.fold, result) {
                (_, None) => term()?,
                (Fold::Sum, Some(sum)) => sum.checked_add(term()?).ok_or(OVERFLOW)?,
                (Fold::Min, Some(least)) => least.min(term()?),
                (Fold::Max, Some(greatest)) => greatest.max(term()?),
                (Fold::Distinct, Some(so_far)) => {
                    let tuple = aggregate.terms.iter().map(|term| self.evaluate(term, &row));
                    let tuple = tuple.collect::<Evaluated<Vec<_>>>()?;
                    let new = tally.seen.insert(tuple.clone());
                    tally.tuples.push(new.then_some(tuple));
                    so_far.min(new.into())
                }
            };
            tally.results.push((*time, next));
            result = Some(next);
        }
        Ok(result)
    }

    /// Puts in `row` the operands that go with the driver's value at `index`, which came at `time`.
    fn fill_row<'a>(
        &'a self,
        aggregate: &Aggregate,
        index: usize,
        time: Time,
        row: &mut Vec<&'a Value>,
    ) -> Evaluated<()> {
        row.clear();
        for (position, operand) in aggregate.operands.iter().enumerate() {
            let values = self.series(operand.series);
            let found = if operand.zipped || position == aggregate.driver {
                values.get(index)
            } else {
                values[..values.partition_point(|(at, _)| *at <= time)].last()
            };
            row.push(&found.ok_or("its names have different numbers of values")?.1);
        }
        Ok(())
    }
}
