//! The corners of a spec: narrowings that put several fields at their ends at once.

use crate::extremes::{is_value, without_repeats};
use crate::generate::Generator;
use crate::language::expr::Expr;
use crate::language::spec::{Field, Graph, Purpose, Role, Runs, Spec};
use crate::narrow::shapes_of;

/// With more fields than this, only the first get corners of their own.
const MOST_SINGLED_OUT: usize = 12;

impl Spec {
    /// Narrowings for a search, those that break most solutions first. They take in
    /// [`Self::extremes`], whose list cannot grow because stored plans of tests follow it.
    #[doc(hidden)]
    pub fn corners(&self) -> Vec<Vec<String>> {
        let [long, short] = ["max", "min"].map(|end| self.at_end(end, &is_plain_size));
        let [high, low] = ["max", "min"].map(|end| self.at_end(end, &is_value));
        let deep = self.for_each_field(&|field| {
            let is_open = !field.wish.has_shape() && shapes_of(field).contains(&"chain");
            is_open.then(|| "chain".into())
        });
        let one_at_top = |tops: &[String], bottoms: &[String]| {
            let with_top =
                |at: usize| [&bottoms[..at], &tops[at..=at], &bottoms[at + 1..]].concat();
            Vec::from_iter((0..tops.len().min(MOST_SINGLED_OUT)).map(with_top))
        };
        let (one_long, one_high) = (one_at_top(&long, &short), one_at_top(&high, &low));

        // A connected graph is a path only with its fewest edges.
        let sparse = self.for_each_field(&|field| {
            let end = if self.counts_connected_edges(field) { "min" } else { "max" };
            (field.wish.end.is_none() && is_plain_size(field)).then(|| end.into())
        });
        let mut corners = vec![[&sparse[..], &deep, &high].concat(), long.clone()];
        corners.extend(one_long.iter().map(|sizes| [&sizes[..], &deep, &high].concat()));
        corners.extend(one_high.iter().map(|values| [&long[..], values].concat()));
        corners.extend(self.extremes_of(is_size));
        corners.extend(one_long.iter().map(|sizes| [&sizes[..], &low].concat()));
        corners.extend(one_high.iter().map(|values| [&short[..], values].concat()));
        without_repeats(corners.into_iter().filter(|it| !it.is_empty() && self.narrow(it).is_ok()))
    }

    fn counts_connected_edges(&self, field: &Field) -> bool {
        self.blocks.iter().any(|block| match (&block.purpose, &block.runs) {
            (Purpose::Edges(Graph { flags, .. }), Runs::Times(Expr::Field(count))) => {
                flags.connected && !flags.tree && self.fields[*count].name == field.name
            }
            _ => false,
        })
    }

    /// Whether a corner asks for as many cases as there can be.
    #[doc(hidden)]
    pub fn wants_most_cases(&self, corner: &[String]) -> bool {
        self.at_end("max", &|field| field.role == Role::Cases).iter().any(|it| corner.contains(it))
    }

    /// This spec with every length at its largest.
    #[doc(hidden)]
    pub fn at_full_length(&self) -> Spec {
        self.narrow(&self.at_end("max", &is_plain_size)).unwrap_or_else(|_| self.clone())
    }

    /// The tokens and letters in one case with every length at its largest.
    #[doc(hidden)]
    pub fn full_volume(&self) -> u64 {
        Generator::new(&self.at_full_length()).least_volume()
    }
}

fn is_size(field: &Field) -> bool {
    field.is_length() && field.lo != field.hi
}

pub(super) fn is_plain_size(field: &Field) -> bool {
    field.role == Role::Plain && is_size(field)
}
