//! The code for one line of fields: reading it, checking it or drawing it.

use std::ops::Range;

use super::Starter;
use super::expression::{Binding, quoted};
use super::variables::{Type, choices};
use super::walk::Writer;
use crate::language::expr::{Expr, Op};
use crate::language::forms::ValueForm;
use crate::language::spec::*;
use crate::language::token::Value;

/// Trial division is too slow beyond this.
const LARGEST_PRIME: f64 = 1e12;

impl Writer<'_> {
    /// `has_tag` says that the first field has been read already.
    pub fn line(&mut self, fields: Range<FieldId>, has_tag: bool) {
        if self.role == Starter::Generator {
            return self.draw_line(fields);
        }
        let unread = fields.start + usize::from(has_tag)..fields.end;
        if !self.needs_lines() {
            if self.is_python {
                self.split_line(unread, has_tag)
            } else {
                self.stream_line(unread)
            }
            return fields.for_each(|id| self.collect(id));
        }
        if !has_tag {
            self.put("next_line()".into());
        }
        for id in fields {
            if unread.contains(&id) {
                self.read_field(id);
                if self.role == Starter::Validator {
                    self.check_field(id);
                }
            }
            self.collect(id);
        }
    }

    /// Reads the token that tells the layouts of an `either` apart.
    pub fn read_tag(&mut self, id: FieldId) {
        if self.needs_lines() {
            self.put("next_line()".into());
            self.read_field(id);
        } else if self.is_python {
            self.put(format!("words = iter({}.split())", self.python_line()));
            self.split_line(id..id + 1, true);
        } else {
            self.stream_line(id..id + 1);
        }
    }

    fn python_line(&self) -> &'static str {
        if self.role == Starter::Brute { "input()" } else { "test.readline()" }
    }

    /// Plain reading in Python. If the line `is_begun`, the rest of it is in `words`.
    fn split_line(&mut self, fields: Range<FieldId>, is_begun: bool) {
        let (spec, line) = (self.spec, self.python_line());
        let convert = |writer: &Self, id: FieldId| match writer.variables[id].scalar {
            Type::Integer => "int",
            Type::Real => "float",
            Type::Text => "str",
        };
        if !is_begun {
            let (first, function) = (fields.start, convert(self, fields.start));
            let is_alike =
                |id: FieldId| spec.fields[id].array.is_none() && convert(self, id) == function;
            let tokens = if function == "str" {
                format!("{line}.split()")
            } else {
                format!("map({function}, {line}.split())")
            };
            let value = match fields.len() {
                1 if spec.fields[first].array.is_some() => Some(format!("list({tokens})")),
                1 if function == "str" => Some(format!("{line}.strip()")),
                1 => Some(format!("{function}({line})")),
                _ => fields.clone().all(is_alike).then_some(tokens),
            };
            if let Some(value) = value {
                let places = Vec::from_iter(fields.map(|id| self.place(id)));
                return self.put(format!("{} = {value}", places.join(", ")));
            }
            self.put(format!("words = iter({line}.split())"));
        }
        for id in fields {
            let value = format!("{}(next(words))", convert(self, id))
                .replace("str(next(words))", "next(words)");
            self.fill(id, &value);
        }
    }

    /// Plain reading in C++.
    fn stream_line(&mut self, fields: Range<FieldId>) {
        let (spec, stream) = (self.spec, self.stream());
        let are_scalars =
            |a: &FieldId, b: &FieldId| [a, b].iter().all(|&&id| spec.fields[id].array.is_none());
        for run in Vec::from_iter(fields).chunk_by(are_scalars) {
            let field = &spec.fields[run[0]];
            if let Some(array) = &field.array {
                let count = self.count(&array.len, &field.span);
                self.start_lists(run, &count);
                self.put(format!("for (auto &value : {}) {stream} >> value", self.place(run[0])));
                continue;
            }
            let new = run.iter().map(|&id| self.variables[id].clone());
            let new =
                Vec::from_iter(new.filter(|variable| self.declared.insert(variable.name.clone())));
            for alike in new.chunk_by(|a, b| a.scalar == b.scalar) {
                let names = Vec::from_iter(alike.iter().map(|variable| &variable.name[..]));
                self.put(format!("{} {}", alike[0].scalar.in_cpp(), names.join(", ")));
            }
            let places = Vec::from_iter(run.iter().map(|&id| self.place(id)));
            self.put(format!("{stream} >> {}", places.join(" >> ")));
        }
    }

    /// Gives a field this `value`, which for an array of known length is worked out for each element.
    fn fill(&mut self, id: FieldId, value: &str) {
        let field = &self.spec.fields[id];
        let Some(array) = &field.array else { return self.assign(id, value) };
        let count = self.count(&array.len, &field.span);
        self.assign(id, &self.list(&count, &self.counter(), value));
    }

    fn read_field(&mut self, id: FieldId) {
        let field = &self.spec.fields[id];
        let value = match (self.variables[id].scalar, &field.kind) {
            _ if field.form == Some(ValueForm::Line) => "rest_of_line()".into(),
            (Type::Text, _) => "word()".into(),
            (Type::Real, _) => self.pick("float(word())", "stod(word())").into(),
            (_, &Kind::Number { decimals: places @ 1.., padded }) => {
                format!("scaled({}, {places})", if padded { places } else { 0 })
            }
            _ => String::from("integer()"),
        };
        let more = match &field.array {
            Some(Array { marker: Some(marker), .. }) => {
                self.not(&format!("skip_word({})", quoted(&marker.text)))
            }
            Some(Array { most: Some(_), .. }) => "has_word()".into(),
            _ => return self.fill(id, &value),
        };
        self.start_lists(&[id], "0");
        self.put_for(
            "while",
            &more,
            format!("{}.{}({value})", self.place(id), self.pick("append", "push_back")),
        );
    }

    fn put_for(&mut self, keyword: &str, head: &str, statement: String) {
        self.open(keyword, head);
        self.put(statement);
        self.close();
    }

    /// Adds a field's values to the flat lists that expressions need.
    pub fn collect(&mut self, id: FieldId) {
        for series in self.collected.clone() {
            let fields = self.fields_of(series);
            if fields.contains(&id) && self.variables[id].scalar == self.variables[fields[0]].scalar
            {
                let add =
                    format!("{}.{}", self.collection(series), self.pick("append", "push_back"));
                self.for_values(id, |writer, value| writer.put(format!("{add}({value})")));
            }
        }
    }

    fn for_values(&mut self, id: FieldId, body: impl FnOnce(&mut Self, &str)) {
        let place = self.place(id);
        if self.spec.fields[id].array.is_none() {
            return body(self, &place);
        }
        self.open("for", &self.pick(format!("value in {place}"), format!("auto &value : {place}")));
        body(self, "value");
        self.close();
    }

    /// The bounds on a field's value or length.
    fn bounds(&self, id: FieldId) -> [Expr; 2] {
        let Field { lo, hi, within, kind, .. } = &self.spec.fields[id];
        let (mut lo, mut hi) = (lo.clone(), hi.clone());
        if self.ranges[id].0 < within.lo as f64 && (within.lo > 0 || !kind.is_text()) {
            lo = lo.with(Op::Max, Expr::number(within.lo));
        }
        if self.ranges[id].1 > within.hi as f64 {
            hi = hi.with(Op::Min, Expr::number(within.hi));
        }
        [lo, hi]
    }

    /// The condition that `value` is one of a field's few values.
    pub fn among(&self, id: FieldId, value: &str) -> Option<String> {
        let tests = self.literals(id)?.into_iter().map(|choice| format!("{value} == {choice}"));
        Some(Vec::from_iter(tests).join(self.pick(" or ", " || ")))
    }

    fn literals(&self, id: FieldId) -> Option<Vec<String>> {
        let values = choices(self.spec, id)?;
        values.iter().map(|value| self.literal(value, self.variables[id].scalar)).collect()
    }

    fn check_field(&mut self, id: FieldId) {
        let field = &self.spec.fields[id];
        let [lo, hi] = self.bounds(id);
        if let Some(array) = &field.array {
            let length = format!("len({})", self.place(id));
            if array.most.is_some() || array.marker.is_some() {
                let code =
                    self.between(&array.len, &length, array.most.as_ref().unwrap_or(&array.len));
                self.check_or_leave(code, &field.span);
            }
            if field.role == Role::Parents {
                let (counter, first) = (self.counter(), self.number(&lo, &field.span));
                self.open_count(&counter, &length);
                self.check(&format!("{}[{counter}] <= {counter} + {first}", self.place(id)));
                self.close();
            }
            self.check_order(id, array.sorted, array.distinct);
        }
        self.for_values(id, |writer, value| {
            let condition = match &field.kind {
                Kind::OneOf(_) => writer.among(id, value),
                Kind::Number { .. } if !writer.is_exact(id) => None,
                Kind::Number { .. } => writer.between(&lo, value, &hi),
                Kind::Text { alphabet, form } => {
                    let length = writer.between(&lo, &format!("len({value})"), &hi);
                    writer.check_or_leave(length, &field.span);
                    match form {
                        Form::Pattern(pattern) => writer.pattern_check(value, pattern),
                        _ => Some(format!(
                            "made_of({value}, {})",
                            quoted(&String::from_utf8_lossy(alphabet))
                        )),
                    }
                }
            };
            writer.check_or_leave(condition, &field.span);
            writer.check_form(id, value);
        });
    }

    fn check_form(&mut self, id: FieldId, value: &str) {
        let field = &self.spec.fields[id];
        match field.form {
            Some(ValueForm::Brackets) => self.check(&format!("is_balanced({value})")),
            Some(ValueForm::Prime) => {
                let is_small =
                    self.role == Starter::Generator || self.ranges[id].1 <= LARGEST_PRIME;
                let code = (is_small && self.is_exact(id)).then(|| format!("is_prime({value})"));
                self.check_or_leave(code, &field.span);
            }
            Some(ValueForm::Line) if self.role == Starter::Generator => self.check(&self.pick(
                format!("{value} == {value}.strip()"),
                format!("{value} == \"\" || ({value}[0] != ' ' && {value}.back() != ' ')"),
            )),
            _ => {}
        }
        if field.membership.is_some() {
            self.leave(&field.span);
        }
    }

    pub fn check_order(&mut self, id: FieldId, sorted: bool, distinct: bool) {
        if sorted {
            self.check(&format!("ascends({})", self.place(id)));
        }
        if distinct {
            self.check(&format!("distinct({})", self.place(id)));
        }
    }

    fn draw_line(&mut self, fields: Range<FieldId>) {
        let mut shown = Vec::new();
        for id in fields {
            let field = &self.spec.fields[id];
            if self.draw_field(id).is_none() {
                self.leave(&field.span);
                let zero =
                    self.literal(&Value::Number(0), self.variables[id].scalar).unwrap_or_default();
                self.fill(
                    id,
                    &(zero
                        + self.pick(
                            "",
                            if self.variables[id].scalar == Type::Text { "" } else { "LL" },
                        )),
                );
            }
            let marker = field.array.as_ref().and_then(|array| array.marker.as_ref());
            if field.form.is_some() || field.membership.is_some() {
                self.for_values(id, |writer, value| writer.check_form(id, value));
            }
            self.collect(id);
            let mut values = self.place(id);
            if let (Kind::Number { decimals: places @ 1.., .. }, true) =
                (&field.kind, self.is_exact(id))
            {
                values = format!("with_point({values}, {places})");
            }
            shown.push(if self.is_python && field.array.is_some() {
                format!("*{values}")
            } else {
                values
            });
            let Some(marker) = marker else { continue };
            shown.push(quoted(&marker.text));
            let mimic = field.kind.parse(marker.text.as_bytes());
            if let Some(mimic) =
                mimic.and_then(|value| self.literal(&value, self.variables[id].scalar))
            {
                self.for_values(id, |writer, value| writer.check(&format!("{value} != {mimic}")));
            }
        }
        self.put(format!("write_line({})", shown.join(", ")));
    }

    fn draw_field(&mut self, id: FieldId) -> Option<()> {
        let field = &self.spec.fields[id];
        let [lo, hi] = self.bounds(id).map(|bound| self.code(&bound, &[], Binding::Sum));
        let (mut lo, hi) = (lo?, hi?);
        let counter = self.counter();
        let row = self.counters.last().cloned().unwrap_or_default();
        let is_integer =
            matches!(field.kind, Kind::Number { decimals: 0, .. }) && self.is_exact(id);
        // In a sorted column, each value starts from the one above.
        if let Some(column) =
            field.column.filter(|column| column.sorted && is_integer && field.block != self.marked)
        {
            let above = self.place(id).strip_suffix(']')?.to_owned()
                + " - 1]"
                + if column.distinct { " + 1" } else { "" };
            lo = self.pick(
                format!("max({lo}, {above}) if {row} else {lo}"),
                format!("{row} ? max<long long>({lo}, {above}) : {lo}"),
            );
        }
        let value = match (&field.kind, &self.spec.blocks[field.block].purpose) {
            (_, Purpose::Edges(graph)) if field.role == Role::End => {
                let edges = self.unused(format!("edges{}", field.block));
                format!("{edges}[{row}][{}]", usize::from(graph.ends[1] == id))
            }
            _ if field.role == Role::Parents => format!("randint({lo}, {counter} + {lo})"),
            (Kind::Text { form: Form::Pattern(pattern), .. }, _) => self.random_match(pattern),
            (Kind::Text { alphabet, .. }, _) => {
                format!("random_text({lo}, {hi}, {})", quoted(&String::from_utf8_lossy(alphabet)))
            }
            (Kind::Number { decimals: 1.., .. }, _) => format!("randint({lo}, {hi})"),
            _ if is_integer => format!("small({lo}, {hi})"),
            _ => self.random_choice(&self.literals(id)?, self.variables[id].scalar),
        };
        let Some(array) = &field.array else {
            self.assign(id, &value);
            return Some(());
        };
        let mut count = self.count(&array.len, &field.span);
        if let Some(most) = &array.most {
            count = format!("small({count}, {})", self.number(most, &field.span));
        }
        let is_drawn_apart = array.distinct && is_integer;
        // A bare C++ literal would make a list of `int`.
        let suffix = if value.parse::<i64>().is_ok() { self.pick("", "LL") } else { "" };
        let values = if is_drawn_apart {
            format!("different({count}, {lo}, {hi})")
        } else {
            self.list(&count, &counter, &(value + suffix))
        };
        self.assign(id, &if array.sorted { format!("sorted({values})") } else { values });
        self.check_order(id, false, array.distinct && !is_drawn_apart);
        Some(())
    }
}
