//! Which bounds of a spec a set of inputs reaches.

use std::collections::{BTreeMap, BTreeSet};

use crate::inputs::lookahead::Lookahead;
use crate::inputs::narrow::is_value;
use crate::inputs::revisit::{Visit, revisit};
use crate::language::error::{Place, Span};
use crate::language::expr::{Expr, Fold, Op};
use crate::language::read::{InputError, Strictness};
use crate::language::scope::Scope;
use crate::language::spec::{Bounds, Field, FieldId, Kind, Role, Spec};
use crate::language::token::{Value, show_bounds};

/// What the inputs added so far have shown of each field and total.
pub struct Coverage<'s> {
    spec: &'s Spec,
    fields: Vec<Seen>,
    /// By where each starts in the spec.
    totals: BTreeMap<usize, Total>,
}

/// How near the inputs came to a limit on a sum, such as `require sum(n) <= 1000`.
struct Total {
    span: Span,
    /// By how much the sum could have gone further.
    slack: i128,
    sum: i128,
}

struct Seen {
    /// The field's range over all inputs, which a `require` may make tighter than its own.
    overall: Bounds,
    /// The least and the greatest value, or length of a text.
    range: Option<Bounds>,
    /// Whether it was at its lower and at its upper bound.
    reached: [bool; 2],
    choices: BTreeSet<Value>,
    /// How many of its values lie in each part of its range.
    parts: [u64; PARTS],
}

const PARTS: usize = 8;
/// A range with fewer values is not wide, and fewer draws say nothing of how it is used.
const WIDE: u128 = 1000;
const MANY_VALUES: u64 = 20;

impl<'s> Coverage<'s> {
    pub fn new(spec: &'s Spec) -> Self {
        let lookahead = Lookahead::new(spec);
        let unseen = |id| Seen {
            overall: lookahead.overall(id),
            range: None,
            reached: [false; 2],
            choices: BTreeSet::new(),
            parts: [0; PARTS],
        };
        Self { spec, fields: (0..spec.fields.len()).map(unseen).collect(), totals: BTreeMap::new() }
    }

    /// Counts an input in, unless it is invalid.
    pub fn add(&mut self, text: &[u8], strictness: Strictness) -> Result<(), InputError> {
        let (cells, _) = self.spec.cells_of(text, strictness)?;
        revisit(self.spec, &cells, |scope, visit| match visit {
            Visit::Value(id, value, bounds) => self.note_value(id, value, bounds),
            Visit::Condition(condition, span) => self.note_condition(scope, condition, span),
            Visit::Open(_) => {}
        });
        Ok(())
    }

    /// A sentence for each bound or listed value that no input has, and then for each such total.
    pub fn gaps(&self) -> Vec<String> {
        let is_whole = self.spec.is_whole();
        let mut all = self.field_gaps(|_| true);
        for Total { span, sum, .. } in self.totals.values().filter(|total| total.slack > 0) {
            let rule = &self.spec.source[span.clone()];
            let nearest = if is_whole { format!("; the nearest is {sum}") } else { String::new() };
            all.push(self.placed(&format!("`{rule}` is never at its limit{nearest}"), span));
        }
        all
    }

    /// Only the gaps of the fields whose range is narrower than in `whole`, the spec before narrowing.
    pub fn narrowed_gaps(&self, whole: &Spec) -> Vec<String> {
        // A rule may have added an index, which is no token of the input.
        let tokens = |spec: &Spec| {
            Vec::from_iter((0..spec.fields.len()).filter(|&id| spec.fields[id].role != Role::Index))
        };
        let pairs = tokens(self.spec).into_iter().zip(tokens(whole));
        let narrowed: BTreeSet<_> = pairs
            .filter(|&(own, old)| self.spec.fields[own].within != whole.fields[old].within)
            .map(|(own, _)| own)
            .collect();
        self.field_gaps(|id| narrowed.contains(&id))
    }

    /// A sentence for each wanted field with a wide range of values, of which at most a quarter is used.
    pub fn barely_used(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
        let sentence = |(id, (field, seen)): (FieldId, (&Field, &Seen))| {
            let is_wide =
                seen.overall.hi.abs_diff(seen.overall.lo) >= WIDE && field.hi.as_number().is_some();
            let used = seen.parts.iter().filter(|count| **count > 0).count();
            let is_bare = used <= PARTS / 4 && seen.parts.iter().sum::<u64>() >= MANY_VALUES;
            let show = |bounds| show_bounds(bounds, |end| field.kind.show(&Value::Number(end)));
            let (name, range) = (self.spec.name_of(id), seen.range?);
            (is_wanted(name) && is_value(field) && is_wide && is_bare && field.wish.end.is_none() && !field.wish.has_shape()).then(|| {
                format!("{name} may be {}, but its values, {}, lie in only {used} of {PARTS} parts of that", show(seen.overall), show(range))
            })
        };
        self.spec.fields.iter().zip(&self.fields).enumerate().filter_map(sentence).collect()
    }

    fn field_gaps(&self, is_wanted: impl Fn(FieldId) -> bool) -> Vec<String> {
        let mut all = Vec::new();
        for (id, field) in self.spec.fields.iter().enumerate().filter(|&(id, _)| is_wanted(id)) {
            all.extend(self.gaps_of(id).iter().map(|gap| self.placed(gap, &field.span)));
        }
        all.dedup();
        all
    }

    fn placed(&self, gap: &str, span: &Span) -> String {
        format!("{gap} (spec line {})", Place::of(self.spec.source.as_bytes(), span.start).line)
    }

    fn gaps_of(&self, id: FieldId) -> Vec<String> {
        let (field, seen, name) = (&self.spec.fields[id], &self.fields[id], self.spec.name_of(id));
        let Some(range) = seen.range else {
            let is_token = field.role != Role::Index;
            return Vec::from_iter(is_token.then(|| format!("{name} occurs in no test")));
        };
        if let Kind::OneOf(values) = &field.kind {
            let missing = values.iter().filter(|value| !seen.choices.contains(value));
            return missing.map(|it| format!("{name} is never {}", field.kind.show(it))).collect();
        }
        let (name, show): (_, &dyn Fn(i128) -> String) = match field.kind.is_text() {
            true => (format!("the length of {name}"), &|length| length.to_string()),
            false => (name.to_owned(), &|number| field.kind.show(&Value::Number(number))),
        };
        let ends = [
            ("lower", &field.lo, seen.overall.lo, range.lo),
            ("upper", &field.hi, seen.overall.hi, range.hi),
        ];
        let missed = ends.into_iter().zip(seen.reached).filter(|(_, reached)| !reached);
        missed
            .map(|((side, rule, bound, nearest), _)| match rule.as_number() {
                Some(_) => {
                    format!("{name} is never {}; the nearest is {}", show(bound), show(nearest))
                }
                None => format!("{name} is never at its {side} bound"),
            })
            .collect()
    }

    fn note_value(&mut self, id: FieldId, value: &Value, bounds: Bounds) {
        let (seen, measure) = (&mut self.fields[id], value.measure());
        let (bounds, here) = (bounds.meet(seen.overall), Bounds::only(measure));
        seen.range = Some(seen.range.map_or(here, |range| range.hull(here)));
        seen.reached[0] |= measure <= bounds.lo;
        seen.reached[1] |= measure >= bounds.hi;
        let step = seen.overall.hi.abs_diff(seen.overall.lo) / PARTS as u128 + 1;
        seen.parts[(measure.abs_diff(seen.overall.lo) / step).min(PARTS as u128 - 1) as usize] += 1;
        if matches!(self.spec.fields[id].kind, Kind::OneOf(_)) {
            seen.choices.insert(value.clone());
        }
    }

    fn note_condition(&mut self, scope: &Scope, condition: &Expr, span: &Span) {
        let Expr::Binary(op @ (Op::Le | Op::Lt), left, right) = condition else { return };
        let is_sum = |side: &Expr| match side {
            Expr::Aggregate(id) => scope.spec.aggregates[*id].fold == Fold::Sum,
            _ => false,
        };
        let Some(side) = [left, right].into_iter().position(|side| is_sum(side)) else { return };
        let [Ok(low), Ok(high)] = [left, right].map(|side| scope.number(side, span)) else {
            return;
        };
        let slack = high.saturating_sub(low) - i128::from(*op == Op::Lt);
        if self.totals.get(&span.start).is_none_or(|nearest| slack < nearest.slack) {
            let total = Total { span: span.clone(), slack, sum: [low, high][side] };
            self.totals.insert(span.start, total);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gaps(spec: &str, inputs: &[&str]) -> Vec<String> {
        let spec = Spec::parse(spec).unwrap();
        let mut coverage = Coverage::new(&spec);
        for input in inputs {
            coverage.add(input.as_bytes(), Strictness::Strict).unwrap();
        }
        coverage.gaps()
    }

    #[test]
    fn fixed_bounds_dependent_bounds_and_choices_are_all_missed() {
        let spec = "n: 1..9, x: 0..n\nc: \"R\" | \"B\"";
        assert_eq!(
            gaps(spec, &["1 0\nR\n", "5 4\nR\n"]),
            [
                "n is never 9; the nearest is 5 (spec line 1)",
                "x is never at its upper bound (spec line 1)",
                "c is never \"B\" (spec line 2)",
            ]
        );
        assert!(gaps(spec, &["1 0\nR\n", "9 4\nB\n", "3 3\nB\n"]).is_empty());
    }

    #[test]
    fn a_list_with_a_marker_ends_before_the_fields_after_it() {
        let spec = "a[1..9]: 1..2 until 0\nx: 5..6";
        assert_eq!(gaps(spec, &["1 2 0\n5\n"]), ["x is never 6; the nearest is 5 (spec line 2)"]);
    }

    #[test]
    fn a_limit_on_a_sum_is_a_bound_too() {
        let spec = "cases t: 1..2 { n: 1..9 }\nrequire sum(n) < 13";
        assert_eq!(
            gaps(spec, &["1\n1\n", "2\n9\n2\n", "1\n5\n"]),
            ["`sum(n) < 13` is never at its limit; the nearest is 11 (spec line 2)"]
        );
        assert!(gaps(spec, &["1\n1\n", "2\n9\n3\n"]).is_empty());
    }
}
