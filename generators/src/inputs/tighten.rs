//! Writes into a spec's fields what its conditions say of them, so that `require n <= 100` gives the
//! same plan as `n: 1..100`. The conditions stay, and the same inputs are valid.
//!
//! A group's stored tests follow from this, so it must not change.

use crate::inputs::lookahead::{Lookahead, overall_bounds};
use crate::language::expr::{Expr, Fold, Op, Series};
use crate::language::scope::Scope;
use crate::language::spec::{BlockId, Bounds, FieldId, Form, Kind, Purpose, Role, Spec, Statement};
use crate::language::token::Value;

impl Spec {
    /// This spec with each field's range, words, alphabet and order as tight as its conditions state.
    pub fn tightened(&self) -> Spec {
        let mut tightener = Tightener { spec: self, tight: self.clone() };
        for (id, block) in self.blocks.iter().enumerate() {
            for statement in &block.statements {
                if let Statement::Require(condition, _) = statement {
                    tightener.apply(id, condition);
                }
            }
        }
        tightener.tight
    }

    /// False only if no input is valid. Not every such spec is recognised.
    pub fn is_possible(&self) -> bool {
        let lookahead = Lookahead::new(self);
        lookahead.admits_all(lookahead.forecast(&Scope::new(self), 0))
    }
}

struct Tightener<'a> {
    spec: &'a Spec,
    tight: Spec,
}

impl Tightener<'_> {
    fn apply(&mut self, block: BlockId, condition: &Expr) {
        let Expr::Binary(op, left, right) = condition else { return };
        if *op == Op::And {
            self.apply(block, left);
            return self.apply(block, right);
        }
        self.keep_words(block, condition);
        self.keep_letters(block, condition);
        let gap = i128::from(*op == Op::Lt);
        match (op, left.as_number(), right.as_number()) {
            (Op::Eq, None, Some(value)) => self.limit(block, left, Bounds::only(value)),
            (Op::Eq, Some(value), None) => self.limit(block, right, Bounds::only(value)),
            (Op::Le | Op::Lt, None, Some(most)) => {
                self.limit(block, left, Bounds::new(i128::MIN, most.saturating_sub(gap)))
            }
            (Op::Le | Op::Lt, Some(least), None) => {
                self.limit(block, right, Bounds::new(least.saturating_add(gap), i128::MAX))
            }
            (Op::Le | Op::Lt, None, None) => self.sort(block, [left, right], *op == Op::Lt),
            _ => {}
        }
    }

    /// Bounds the fields that `expr` stands for, given that it lies within `bounds`.
    fn limit(&mut self, block: BlockId, expr: &Expr, bounds: Bounds) {
        let spec = self.spec;
        match expr {
            Expr::Field(id) if spec.fields[*id].block == block => self.bound(&[*id], bounds),
            Expr::Len(text) => self.limit(block, text, bounds),
            Expr::Binary(Op::Gap, number, zero) if zero.as_number() == Some(0) => {
                self.limit(block, number, Bounds::new(bounds.hi.saturating_neg(), bounds.hi))
            }
            Expr::Element(..) => {
                if let Some((fields, [0, 0])) = self.swept(block, expr) {
                    self.bound(&fields, bounds);
                }
            }
            Expr::Aggregate(id) => {
                let aggregate = &spec.aggregates[*id];
                let (driver, value) = (aggregate.driver(), Expr::Operand(aggregate.driver));
                let term = &aggregate.terms[0];
                let is_plain = *term == value || *term == Expr::Len(value.into());
                if !is_plain || driver.series.block != block {
                    return;
                }
                let at_most = Bounds::new(i128::MIN, bounds.hi);
                let is_never_negative = |&id: &FieldId| overall_bounds(spec, id).lo >= 0;
                match aggregate.fold {
                    Fold::Min => self.bound(&driver.fields, Bounds::new(bounds.lo, i128::MAX)),
                    Fold::Max => self.bound(&driver.fields, at_most),
                    Fold::Sum if driver.fields.iter().all(is_never_negative) => {
                        self.bound(&driver.fields, at_most)
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }

    fn bound(&mut self, fields: &[FieldId], bounds: Bounds) {
        for &id in fields {
            let field = &mut self.tight.fields[id];
            if matches!(field.role, Role::Plain | Role::Cases)
                && !matches!(field.kind, Kind::OneOf(_))
            {
                field.within = field.within.meet(bounds);
            }
        }
    }

    /// Marks an array as sorted, if `pair` stands for each of its values and the next.
    fn sort(&mut self, block: BlockId, pair: [&Expr; 2], is_strict: bool) {
        let [Some((fields, [0, 1])), Some((same, [1, 0]))] = pair.map(|own| self.swept(block, own))
        else {
            return;
        };
        for id in fields.into_iter().filter(|id| same.contains(id)) {
            let field = &mut self.tight.fields[id];
            if let (Role::Plain, Some(array)) = (field.role, &mut field.array) {
                array.sorted = true;
                array.distinct |= is_strict;
            }
        }
    }

    /// For an element such as `a[i+1]` in a loop up to `count(a)`: the fields of its list, and how
    /// many of their values it leaves out at the start and at the end.
    fn swept(&self, block: BlockId, element: &Expr) -> Option<(Vec<FieldId>, [i128; 2])> {
        let spec = self.spec;
        let Expr::Element(series, position) = element else { return None };
        let Purpose::Indexed(index) = spec.blocks[block].purpose else { return None };
        let (_, _, offset) = position.affine().filter(|&(id, step, _)| (id, step) == (index, 1))?;
        let (fields, short) = self.short_of_count(&spec.fields[index].hi, *series)?;
        let skipped = spec.fields[index].lo.as_number()?.checked_add(offset - 1)?;
        let is_unconditional = spec.blocks[block].parent == series.block;
        is_unconditional.then_some((fields, [skipped, short.checked_sub(offset)?]))
    }

    /// The fields of `series`, and by how much `last` is at most below the number of their values.
    fn short_of_count(&self, last: &Expr, series: Series) -> Option<(Vec<FieldId>, i128)> {
        match last {
            Expr::Binary(Op::Max, last, _) => self.short_of_count(last, series),
            Expr::Binary(Op::Sub, count, short) => {
                let (fields, before) = self.short_of_count(count, series)?;
                Some((fields, before.checked_add(short.as_number()?)?))
            }
            Expr::Aggregate(id) => {
                let aggregate = &self.spec.aggregates[*id];
                let is_count = aggregate.fold == Fold::Sum && aggregate.terms == [Expr::number(1)];
                let driver = aggregate.driver();
                (is_count && driver.series == series).then(|| (driver.fields.clone(), 0))
            }
            _ => None,
        }
    }

    /// Drops the listed values of a field that break a condition on that field alone.
    fn keep_words(&mut self, block: BlockId, condition: &Expr) {
        let Some(ids) = fields_in(condition) else { return };
        let Some(&id) = ids.first() else { return };
        let field = &mut self.tight.fields[id];
        let Kind::OneOf(values) = &mut field.kind else { return };
        if field.block != block || ids.iter().any(|other| *other != id) {
            return;
        }
        let is_allowed = |value: &Value| holds(self.spec, condition, [(id, value.clone())]);
        if values.iter().any(is_allowed) {
            values.retain(is_allowed);
            field.within.hi = values.len() as i128 - 1;
        }
    }

    /// Drops the letters of a string that break a condition on each `s[i]` alone.
    fn keep_letters(&mut self, block: BlockId, condition: &Expr) {
        let spec = self.spec;
        let Purpose::Indexed(index) = spec.blocks[block].purpose else { return };
        let Expr::Len(text) = &spec.fields[index].hi else { return };
        let Expr::Field(id) = **text else { return };
        let letter = Expr::Field(id).with(Op::CharAt, Expr::Field(index));
        let mut uses = 0;
        condition.each_part(&mut |part| uses += usize::from(*part == letter));
        let is_about_each_letter = fields_in(condition).is_some_and(|ids| ids.len() == 2 * uses)
            && spec.fields[index].lo.as_number() == Some(1)
            && spec.fields[id].block == spec.blocks[block].parent;
        let field = &mut self.tight.fields[id];
        let Kind::Text { alphabet, form: Form::Free } = &mut field.kind else { return };
        let is_allowed = |letter: &u8| {
            holds(spec, condition, [(id, Value::text(&[*letter])), (index, Value::Number(1))])
        };
        if is_about_each_letter && alphabet.iter().any(is_allowed) {
            alphabet.retain(is_allowed);
        }
    }
}

/// Each use of a field in `condition`, if that depends on nothing but fields with one value.
fn fields_in(condition: &Expr) -> Option<Vec<FieldId>> {
    let (mut fields, mut is_simple) = (Vec::new(), true);
    condition.each_part(&mut |part| match part {
        Expr::Field(id) => fields.push(*id),
        Expr::Constant(_) | Expr::Len(_) | Expr::Binary(..) => {}
        _ => is_simple = false,
    });
    is_simple.then_some(fields)
}

fn holds(
    spec: &Spec,
    condition: &Expr,
    values: impl IntoIterator<Item = (FieldId, Value)>,
) -> bool {
    let mut scope = Scope::new(spec);
    for (id, value) in values {
        scope.record(id, value);
    }
    scope.evaluate(condition, &[]).is_ok_and(|truth| truth.measure() != 0)
}
