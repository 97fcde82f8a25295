//! What refute's search needs of a spec. It is no stable interface. But default test plans
//! are made from `corners` and `hostile_corners`, so what those give has to stay.

pub(crate) mod arithmetic;
mod corners;
mod gauge;
mod hostile;
mod literals;
mod palette;
mod sweep;

pub use gauge::{Gauge, Gauges, Size};
pub use palette::Palette;
pub(crate) use palette::Theme;
pub use sweep::Sweep;

pub use crate::edit::{Mutator, Parents};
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
        self.fields.iter().any(|field| field.wish.end.is_some() || field.wish.has_shape())
    }

    /// This spec with lengths and cases up to those of `cap`, and with values and letters within
    /// `cap.value` of the simplest. There is none if that rules nothing out.
    #[doc(hidden)]
    pub fn capped(&self, cap: Extent) -> Option<Spec> {
        self.capped_by(cap, &|_| cap.length)
    }

    /// This spec with one case, and with every length's bound halved so many `times`. Short lengths
    /// stay, and so do the ratios between long ones.
    #[doc(hidden)]
    pub fn halved(&self, times: u32) -> Spec {
        let cap = Extent { length: u64::MAX, value: u128::MAX, cases: 1 };
        let length = |most: i128| (most >> times).max(most.min(12)).try_into().unwrap_or(u64::MAX);
        self.capped_by(cap, &length).unwrap_or_else(|| self.clone())
    }

    /// `length` gives the cap for a length with this bound.
    fn capped_by(&self, cap: Extent, length: &dyn Fn(i128) -> u64) -> Option<Spec> {
        let (lookahead, mut capped, mut is_cut) = (Lookahead::new(self), self.clone(), false);
        for (id, field) in capped.fields.iter_mut().enumerate() {
            let all = lookahead.overall(id);
            let up_to = |most: u64| Bounds::new(all.lo, all.hi.min(all.lo.max(most.into())));
            let kept = match (field.role, &field.kind) {
                (Role::Cases, _) => up_to(cap.cases),
                (Role::Plain, Kind::OneOf(_)) => all,
                (Role::Plain, _) if field.is_length() => up_to(length(all.hi)),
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
                && let bound = most.as_number().unwrap_or(u64::MAX.into())
                && bound > length(bound).into()
            {
                let limit = least.clone().with(Op::Max, Expr::number(length(bound).into()));
                (*most, is_cut) = (most.clone().with(Op::Min, limit), true);
            }
        }
        is_cut.then_some(capped)
    }
}
