//! Gives each field a variable whose name is free in both languages.

use std::collections::HashSet;

use crate::language::expr::Expr;
use crate::language::parse_field::UNNAMED;
use crate::language::spec::{BlockId, FieldId, Kind, Spec, Statement};
use crate::language::token::Value;

/// Keywords, built-ins and macros of both languages, and the names that a starter itself uses.
const RESERVED: &str = include_str!("reserved.txt");

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Integer,
    Real,
    Text,
}

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    /// The type of one value.
    pub scalar: Type,
}

/// The variable of each field. `type_of` gives the type that a field would have by itself.
pub fn variables(spec: &Spec, type_of: impl Fn(FieldId) -> Type) -> Vec<Variable> {
    let statements = spec.blocks.iter().flat_map(|block| &block.statements);
    let eithers = Vec::from_iter(statements.filter_map(|statement| match statement {
        Statement::Either(branches) => Some((branches, tags(spec, branches).unwrap_or_default())),
        _ => None,
    }));
    let mut taken = HashSet::<String>::from_iter(RESERVED.split_whitespace().map(String::from));
    let mut all: Vec<Variable> = Vec::new();
    for (id, field) in spec.fields.iter().enumerate() {
        let (mut wanted, mut scalar) = (spec.name_of(id), type_of(id));
        let mut twin = None;
        // The layouts of one `either` share their first token, and any field that they have in common.
        if let Some((branches, tags)) = eithers.iter().find(|(all, _)| all.contains(&field.block)) {
            if tags.contains(&id) {
                twin = Some(tags[0]).filter(|&first| first < id);
                if wanted == UNNAMED || tags.iter().any(|&tag| spec.name_of(tag) != wanted) {
                    wanted = "kind";
                }
                if tags.iter().any(|&tag| type_of(tag) == Type::Text) {
                    scalar = Type::Text;
                }
            } else {
                twin = spec.fields[..id].iter().enumerate().position(|(at, other)| {
                    let is_alike =
                        type_of(at) == scalar && other.array.is_some() == field.array.is_some();
                    let is_apart = other.block != field.block && branches.contains(&other.block);
                    other.name == field.name
                        && wanted != UNNAMED
                        && is_alike
                        && is_apart
                        && !tags.contains(&at)
                });
            }
        }
        if let Some(twin) = twin {
            all.push(all[twin].clone());
            continue;
        }
        let mut name = if wanted == UNNAMED { "mark" } else { wanted }.to_owned();
        while !taken.insert(name.clone()) {
            name.push('_');
        }
        all.push(Variable { name, scalar });
    }
    all
}

/// The first field of each layout of an `either`, if its value tells which layout follows.
pub fn tags(spec: &Spec, branches: &[BlockId]) -> Option<Vec<FieldId>> {
    let mut seen = HashSet::new();
    let tag = |&branch: &BlockId| {
        let Statement::Line(fields) = spec.blocks[branch].statements.first()? else { return None };
        let is_new = choices(spec, fields.start)?.iter().all(|value| seen.insert(spelling(value)));
        (is_new && spec.fields[fields.start].array.is_none()).then_some(fields.start)
    };
    branches.iter().map(tag).collect()
}

/// All the values of a field that has only a few.
pub fn choices(spec: &Spec, id: FieldId) -> Option<Vec<Value>> {
    const FEW: i128 = 10;
    let field = &spec.fields[id];
    match (&field.kind, &field.lo, &field.hi) {
        (Kind::OneOf(values), ..) => Some(values.clone()),
        (Kind::Number { decimals: 0, .. }, Expr::Constant(lo), Expr::Constant(hi)) => {
            let (lo, hi) = (lo.measure(), hi.measure());
            (hi.saturating_sub(lo) < FEW).then(|| (lo..=hi).map(Value::Number).collect())
        }
        _ => None,
    }
}

pub fn spelling(value: &Value) -> String {
    match value {
        Value::Number(number) => number.to_string(),
        Value::Text(text) => String::from_utf8_lossy(text).into_owned(),
    }
}

impl Type {
    pub fn in_cpp(self) -> &'static str {
        match self {
            Self::Integer => "long long",
            Self::Real => "double",
            Self::Text => "string",
        }
    }
}
