//! What refute's search needs of a spec. It changes with the search, and is no stable interface.

mod corners;
mod gauge;
mod sweep;

pub use gauge::{Gauge, Gauges, Size};
pub use sweep::Sweep;

use crate::generate::{Generator, around};
use crate::input::Input;
use crate::language::error::SpecError;
use crate::language::expr::{Expr, Op};
use crate::language::spec::{Bounds, Form, Kind, Role, Runs, Spec};
use crate::language::walk::Extent;
use crate::lookahead::Lookahead;

/// How one input of a search is drawn.
#[derive(Clone, Copy)]
pub struct Aim {
    pub scale: Extent,
    /// How far a value that is narrowed to `min` or `max` may be from that end, as a part of its range.
    pub leeway: f64,
    /// How many bytes may be drawn and thrown away, if not as many as for any other input.
    pub patience: Option<u64>,
}

impl Generator {
    /// Input number `index` of a seed, with its structure. Unlike [`Self::generate`], it takes a
    /// value near `min` or `max` where the spec's conditions rule out the end itself.
    #[doc(hidden)]
    pub fn draw(&self, seed: u64, index: u64, aim: Aim) -> Result<Input, SpecError> {
        self.first_success(|plan| plan.draw(seed, index, aim))
    }
}

impl Spec {
    /// Whether narrowing has chosen an end or a shape for some field.
    #[doc(hidden)]
    pub fn is_steered(&self) -> bool {
        self.fields.iter().any(|field| field.wish.end.is_some() || field.wish.shape.is_some())
    }

    /// This spec with lengths and cases up to those of `cap`, and with values and letters within
    /// `cap.value` of the simplest. There is none if that rules nothing out.
    #[doc(hidden)]
    pub fn capped(&self, cap: Extent) -> Option<Spec> {
        let (lookahead, mut capped, mut is_cut) = (Lookahead::new(self), self.clone(), false);
        for (id, field) in capped.fields.iter_mut().enumerate() {
            let all = lookahead.overall(id);
            let up_to = |most: u64| Bounds::new(all.lo, all.hi.min(all.lo.max(most.into())));
            let kept = match (field.role, &field.kind) {
                (Role::Cases, _) => up_to(cap.cases),
                (Role::Plain, Kind::OneOf(_)) => all,
                (Role::Plain, _) if field.is_length() => up_to(cap.length),
                (Role::Plain, _) => around(all, all.simplest(), cap.value),
                _ => all,
            };
            if kept != all {
                (field.within, is_cut) = (field.within.meet(kept), true);
            }
            if let Kind::Text { alphabet, form: Form::Free } = &mut field.kind
                && alphabet.len() as u128 - 1 > cap.value
            {
                alphabet.truncate(cap.value as usize + 1);
                is_cut = true;
            }
        }
        for block in &mut capped.blocks {
            if let Runs::Between(least, most) = &mut block.runs
                && most.as_number().unwrap_or(u64::MAX.into()) > cap.length.into()
            {
                let limit = least.clone().with(Op::Max, Expr::number(cap.length.into()));
                (*most, is_cut) = (most.clone().with(Op::Min, limit), true);
            }
        }
        is_cut.then_some(capped)
    }
}
