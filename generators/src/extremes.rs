//! The narrowings that push a spec to its edges, for a plan of tests or a search.

use std::collections::HashSet;
use std::hash::Hash;

use crate::generate::{ARRAY_SHAPES, TREE_SHAPES};
use crate::language::parse_field;
use crate::language::spec::{Field, Form, Kind, Role, Spec};
use crate::narrow::shapes_of;

impl Spec {
    /// The narrowings that strain a solution most: the full size, in each shape and with extreme
    /// values. Ends and shapes that are already chosen stay.
    pub fn extremes(&self) -> Vec<Vec<String>> {
        self.extremes_of(is_size)
    }

    pub(crate) fn extremes_of(&self, is_size: fn(&Field) -> bool) -> Vec<Vec<String>> {
        let each = |choose: &dyn Fn(&Field) -> Option<String>| self.for_each_field(choose);
        let at = |end, is_wanted: &dyn Fn(&Field) -> bool| self.at_end(end, is_wanted);
        let is_upper_end = |field: &Field| is_value(field) && field.lo.as_number().is_none();
        let sizes = at("max", &|field| field.role == Role::Plain && is_size(field));
        let cases = at("max", &|field| field.role == Role::Cases);

        let mut twists = vec![Vec::new(), at("max", &is_value), at("min", &is_value)];
        twists.extend(TREE_SHAPES.iter().chain(&ARRAY_SHAPES).map(|shape| {
            let takes = |field: &Field| !field.wish.has_shape() && shapes_of(field).contains(shape);
            each(&|field| takes(field).then(|| shape.to_string()))
        }));
        // The widest ranges, as with `l: 1..n, r: l..n`.
        let lower_ends = at("min", &|field| is_value(field) && !is_upper_end(field));
        twists.push([lower_ends, at("max", &is_upper_end)].concat());
        twists.push(each(&|field| match &field.kind {
            Kind::Text { alphabet, form: Form::Free } if alphabet.len() > 1 => {
                Some(format!("[{}]", char::from(alphabet[0])))
            }
            _ => None,
        }));
        twists.push(cases.clone());

        let twisted = twists.into_iter().map(|twist| [sizes.clone(), twist].concat());
        // Sizes that share a bound take turns at being the largest.
        let turns = (1..sizes.len()).map(|first| sizes[first..].to_vec());
        let all = twisted.chain(turns).chain([cases]);
        without_repeats(all.filter(|it| !it.is_empty() && self.narrow(it).is_ok()))
    }

    /// A narrowing for each field that `choose` has a word for.
    pub(crate) fn for_each_field(&self, choose: &dyn Fn(&Field) -> Option<String>) -> Vec<String> {
        let fields = self.fields.iter().enumerate();
        let named = fields.filter(|&(id, _)| self.name_of(id) != parse_field::UNNAMED);
        without_repeats(named.filter_map(|(id, field)| {
            let name = if field.role == Role::End { "tree" } else { self.name_of(id) };
            Some(format!("{name}={}", choose(field)?))
        }))
    }

    /// Narrowings that put the wanted fields at `min` or `max`, unless they have an end already.
    pub(crate) fn at_end(&self, end: &str, is_wanted: &dyn Fn(&Field) -> bool) -> Vec<String> {
        self.for_each_field(&|it| {
            (it.wish.end.is_none()
                && (it.wish.motif.is_none() || it.kind.is_text())
                && is_wanted(it))
            .then(|| end.into())
        })
    }

    /// The fields that `min` and `max` apply to, each with whether it is a count or a string.
    pub fn bounded_fields(&self) -> Vec<(String, bool)> {
        let is_bounded = |field: &Field| {
            matches!(field.role, Role::Plain | Role::Cases) && !matches!(field.kind, Kind::OneOf(_))
        };
        let fields = self.fields.iter().enumerate().filter(|(_, field)| is_bounded(field));
        let mut seen = HashSet::new();
        let firsts = fields.filter(|&(id, _)| seen.insert(self.name_of(id)));
        firsts.map(|(id, field)| (self.name_of(id).to_owned(), is_size(field))).collect()
    }
}

/// Unlike [`Field::is_length`], this takes in a choice of words too. Seeds depend on that.
fn is_size(field: &Field) -> bool {
    field.is_count || field.kind.is_text()
}

pub fn is_value(field: &Field) -> bool {
    field.role == Role::Plain && !field.is_count && matches!(field.kind, Kind::Number { .. })
}

pub fn without_repeats<T: Clone + Eq + Hash>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = HashSet::new();
    items.filter(|item| seen.insert(item.clone())).collect()
}
