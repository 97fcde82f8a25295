//! The narrowings in the default test plan of a version 2 problem.
//!
//! Stored problems rebuild their tests from these lists, so an entry may never change or move.

use crate::extremes::{is_value, without_repeats};
use crate::language::spec::{Field, FieldId, Form, Kind, Role, Spec};
use crate::lookahead::overall_bounds;

/// The longest lists in each band of the inputs whose answers are to vary.
const BANDS: [i128; 4] = [4, 12, 100, 3000];
const SHORT: i128 = 3;

impl Spec {
    /// Narrowings that tend to give unlike answers: in each band of length, with values that collide
    /// or spread, few letters, later lists far shorter than the first, and as many cases as fit.
    #[doc(hidden)]
    pub fn varied(&self) -> Vec<Vec<String>> {
        let ids = |is_wanted: &dyn Fn(&Field) -> bool| {
            Vec::from_iter((0..self.fields.len()).filter(|&id| is_wanted(&self.fields[id])))
        };
        let lengths = ids(&|it| {
            it.role == Role::Plain && it.is_length() && !matches!(it.kind, Kind::OneOf(_))
        });
        let up_to = |id: FieldId, most: i128| {
            let all = overall_bounds(self, id);
            let (name, most) = (self.name_of(id), all.clamp(most));
            [format!("{name}={}..{most}", all.clamp(most / 2)), format!("{name}=uniform")]
        };
        let spread = self.for_each_field(&|it| is_value(it).then(|| "uniform".into()));
        let two_letters = self.for_each_field(&|it| match &it.kind {
            Kind::Text { alphabet, form: Form::Free }
                if alphabet.len() > 2 && alphabet[..2].iter().all(u8::is_ascii_alphanumeric) =>
            {
                Some(format!("[{}{}]", char::from(alphabet[0]), char::from(alphabet[1])))
            }
            _ => None,
        });
        let many_cases = self.at_end("max", &|it| it.role == Role::Cases);
        let mut all = Vec::new();
        for most in BANDS.into_iter().chain([i128::MAX]) {
            for later in [most, SHORT] {
                let caps = [most].into_iter().chain(std::iter::repeat(later));
                let mut sizes = Vec::new();
                for (&id, cap) in lengths.iter().zip(caps) {
                    let narrowed = [&sizes[..], &up_to(id, cap)].concat();
                    sizes = if self.narrow(&narrowed).is_ok() { narrowed } else { sizes };
                }
                sizes.extend(many_cases.iter().filter(|_| most <= BANDS[1]).cloned());
                all.extend([&spread, &two_letters].map(|values| [&sizes[..], values].concat()));
            }
        }
        without_repeats(all.into_iter().filter(|it| self.narrow(it).is_ok()))
    }
}
