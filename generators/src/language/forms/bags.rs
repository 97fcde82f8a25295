//! Bags, for queries that depend on earlier ones: `bag S`, `add x to S`, `remove x from S`,
//! `size(S)`, and the flags `in S` and `not in S`. A bag knows its values both by size and by age,
//! so it serves as a set, a multiset, a stack, a queue or a heap.

use std::collections::{BTreeMap, BTreeSet};

use crate::language::error::{Checked, Span, fault};
use crate::language::expr::Expr;
use crate::language::lex::Lexeme;
use crate::language::parse::Parser;
use crate::language::scope::{Scope, Time};
use crate::language::spec::{FieldId, Kind, Role, Statement};
use crate::language::token::Value;

pub const SPELLING: &str = "declare `bag S`, then write `add x to S`, `remove x from S`, \
                            `remove last from S`, `x: 1..9 in S` or `size(S)`";

pub type BagId = usize;

#[derive(Clone, Debug)]
pub enum Change {
    Clear,
    Add(Expr),
    Remove(Expr),
    RemoveFirst,
    RemoveLast,
    RemoveMin,
    RemoveMax,
}

/// A field's value must be in a bag, or must not.
#[derive(Clone, Copy, Debug)]
pub struct Membership {
    pub bag: BagId,
    pub inside: bool,
}

impl Membership {
    pub fn admit(self, scope: &Scope, value: &Value) -> Result<(), String> {
        if scope.bags.get(self.bag).contains(value) == self.inside {
            return Ok(());
        }
        let state = if self.inside { "not" } else { "already" };
        Err(format!("is {state} in {}", scope.spec.bags[self.bag].0))
    }
}

impl Parser<'_> {
    pub fn bag(&mut self) -> Checked<()> {
        let start = self.advance().start;
        let Lexeme::Name(name) = self.peek() else { return self.expected("a name, like `bag S`") };
        self.advance();
        self.spec.bags.push((name.to_owned(), self.block));
        self.push(Statement::Bag(self.spec.bags.len() - 1, Change::Clear, self.span_from(start)));
        Ok(())
    }

    pub fn change_bag(&mut self, adds: bool) -> Checked<()> {
        let start = self.advance().start;
        let end = match (self.peek(), self.peek_at(1)) {
            (Lexeme::Name(word), Lexeme::Name("from")) if !self.is_in_scope(word) => word,
            _ => "",
        };
        let change = match end {
            _ if adds => Change::Add(self.value()?),
            "first" => Change::RemoveFirst,
            "last" => Change::RemoveLast,
            "min" => Change::RemoveMin,
            "max" => Change::RemoveMax,
            _ => Change::Remove(self.value()?),
        };
        if !matches!(change, Change::Add(_) | Change::Remove(_)) {
            self.advance();
        }
        if !self.eat_word(if adds { "to" } else { "from" }) {
            return fault(&self.span(), SPELLING);
        }
        let bag = self.bag_name()?;
        self.push(Statement::Bag(bag, change, self.span_from(start)));
        Ok(())
    }

    pub fn membership(&mut self, id: FieldId) -> Checked<()> {
        let (span, inside) = (self.span(), !self.eat_word("not"));
        if !self.eat_word("in") {
            return self.expected("`in` and a bag");
        }
        let bag = self.bag_name()?;
        let field = &mut self.spec.fields[id];
        if field.role != Role::Plain || matches!(field.kind, Kind::Number { decimals: 1.., .. }) {
            return fault(&span, "a bag holds only plain integers and strings");
        }
        match field.membership.replace(Membership { bag, inside }) {
            Some(_) => fault(&span, "a field can be tied to only one bag"),
            None => Ok(()),
        }
    }

    pub fn bag_name(&mut self) -> Checked<BagId> {
        let is_meant = |(name, block): &(String, usize)| {
            self.peek() == Lexeme::Name(name)
                && self.spec.ancestors(self.block).any(|it| it == *block)
        };
        let Some(bag) = self.spec.bags.iter().rposition(is_meant) else {
            return self.expected("a bag that an earlier line like `bag S` declares");
        };
        self.advance();
        Ok(bag)
    }
}

/// Values, each with the time at which it was added.
#[derive(Clone, Default)]
pub struct Bag {
    pub by_value: BTreeSet<(Value, Time)>,
    pub by_age: BTreeMap<Time, Value>,
}

impl Bag {
    pub fn max(&self) -> Option<&Value> {
        self.by_value.last().map(|(value, _)| value)
    }

    pub fn contains(&self, value: &Value) -> bool {
        self.newest(value).is_some()
    }

    fn newest(&self, value: &Value) -> Option<Time> {
        let found = self.by_value.range(..=(value.clone(), Time::MAX)).next_back();
        found.filter(|(found, _)| found == value).map(|(_, added)| *added)
    }

    /// Takes the entry out if it is there, and else puts it in.
    fn toggle(&mut self, entry: (Value, Time)) {
        if self.by_age.remove(&entry.1).is_some() {
            self.by_value.remove(&entry);
        } else {
            self.by_age.insert(entry.1, entry.0.clone());
            self.by_value.insert(entry);
        }
    }
}

/// All the bags of a walk. A walk can go back, so each change is logged.
pub struct Bags {
    bags: Vec<Bag>,
    log: Vec<(Time, BagId, (Value, Time))>,
}

impl Bags {
    pub fn new(count: usize) -> Bags {
        Bags { bags: vec![Bag::default(); count], log: Vec::new() }
    }

    pub fn get(&self, id: BagId) -> &Bag {
        &self.bags[id]
    }

    pub fn rewind(&mut self, time: Time) {
        let kept = self.log.partition_point(|(at, ..)| *at <= time);
        for (_, id, entry) in self.log.drain(kept..).rev() {
            self.bags[id].toggle(entry);
        }
    }
}

impl Scope<'_> {
    pub fn change_bag(&mut self, id: BagId, change: &Change, span: &Span) -> Checked<()> {
        let (now, name) = (self.tick(), &self.spec.bags[id].0);
        let bag = self.bags.get(id);
        let value = |expr| {
            (self.evaluate(expr, &[]))
                .or_else(|why| fault(span, format!("this has no value here: {why}")))
        };
        let aged = |(added, value): (&Time, &Value)| (value.clone(), *added);
        let entry = match change {
            Change::Clear => {
                let entries = std::mem::take(&mut self.bags.bags[id]).by_value;
                self.bags.log.extend(entries.into_iter().map(|entry| (now, id, entry)));
                return Ok(());
            }
            Change::Add(expr) => Some((value(expr)?, now)),
            Change::Remove(expr) => {
                let value = value(expr)?;
                let Some(added) = bag.newest(&value) else {
                    let value = crate::language::spec::INTEGER.show(&value);
                    return fault(
                        span,
                        format!("{value} cannot be removed, as it is not in {name}"),
                    );
                };
                Some((value, added))
            }
            Change::RemoveFirst => bag.by_age.first_key_value().map(aged),
            Change::RemoveLast => bag.by_age.last_key_value().map(aged),
            Change::RemoveMin => bag.by_value.first().cloned(),
            Change::RemoveMax => bag.by_value.last().cloned(),
        };
        let Some(entry) = entry else {
            return fault(span, format!("nothing can be removed, as {name} is empty"));
        };
        self.bags.bags[id].toggle(entry.clone());
        self.bags.log.push((now, id, entry));
        Ok(())
    }
}
