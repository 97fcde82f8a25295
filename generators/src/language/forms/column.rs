//! `sorted` and `distinct`: along an array, or for a single field, down the rows of its block.

use super::bags::BagId;
use crate::language::error::{Checked, fault};
use crate::language::parse::Parser;
use crate::language::scope::Scope;
use crate::language::spec::{Bounds, FieldId, ROOT, Role, Runs};
use crate::language::token::Value;

#[derive(Clone, Copy, Debug)]
pub struct Column {
    pub sorted: bool,
    pub distinct: bool,
    /// A bag without a name, which holds the values of the rows above.
    pub above: BagId,
}

impl Parser<'_> {
    pub fn order(&mut self, id: FieldId, flag: &str) -> Checked<()> {
        let span = self.advance();
        let repeats =
            self.block != ROOT && !matches!(self.spec.blocks[self.block].runs, Runs::Maybe);
        let (field, bags) = (&mut self.spec.fields[id], &mut self.spec.bags);
        let (sorted, distinct) = match &mut field.array {
            Some(array) if field.role == Role::Plain => (&mut array.sorted, &mut array.distinct),
            None if repeats => {
                let column = field.column.get_or_insert_with(|| {
                    bags.push((String::new(), field.block));
                    Column { sorted: false, distinct: false, above: bags.len() - 1 }
                });
                (&mut column.sorted, &mut column.distinct)
            }
            _ => {
                let which = "a plain array, or a field directly inside `repeat`,";
                return fault(&span, format!("only {which} can be `{flag}`"));
            }
        };
        *if flag == "sorted" { sorted } else { distinct } = true;
        Ok(())
    }
}

impl Column {
    /// The part of `bounds` that the rows above leave, or all of it if they leave none.
    pub fn remaining(self, scope: &Scope, bounds: Bounds) -> Bounds {
        match scope.bags.get(self.above).max() {
            Some(Value::Number(last)) if self.sorted => {
                let least = last.saturating_add(self.distinct.into()).max(bounds.lo);
                if least <= bounds.hi { Bounds::new(least, bounds.hi) } else { bounds }
            }
            _ => bounds,
        }
    }

    pub fn admit(self, scope: &Scope, value: &Value) -> Result<(), &'static str> {
        let above = scope.bags.get(self.above);
        if self.sorted && above.max() > Some(value) {
            return Err("is less than the one in the row above, but the column is sorted");
        }
        if self.distinct && above.contains(value) {
            return Err("came in an earlier row too, but the column is distinct");
        }
        Ok(())
    }
}
