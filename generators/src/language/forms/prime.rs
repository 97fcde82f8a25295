//! `p: 2..1e9 prime`.

use super::ValueForm;
use crate::language::error::{Checked, fault};
use crate::language::parse::Parser;
use crate::language::spec::{Bounds, FieldId, Kind, Role};

impl Parser<'_> {
    pub fn prime(&mut self, id: FieldId) -> Checked<()> {
        let span = self.advance();
        let field = &mut self.spec.fields[id];
        if field.role != Role::Plain || !matches!(field.kind, Kind::Number { decimals: 0, .. }) {
            return fault(&span, "only a range of integers can be `prime`: `p: 2..1e9 prime`");
        }
        if field.hi.as_number().is_some_and(|hi| hi > u64::MAX.into()) {
            return fault(&span, "a prime must be less than 2^64");
        }
        field.form = Some(ValueForm::Prime);
        field.within = field.within.meet(Bounds::new(2, u64::MAX.into()));
        Ok(())
    }
}

pub fn admit(number: i128) -> Result<(), String> {
    match u64::try_from(number) {
        Ok(number) if is_prime(number) => Ok(()),
        _ => Err(format!("is {number}, which is not prime")),
    }
}

const SMALL_PRIMES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];

/// Miller and Rabin's test, with bases that decide every number of 64 bits.
pub fn is_prime(number: u64) -> bool {
    let divides = |factor: u64| number.checked_rem(factor) == Some(0);
    if let Some(&factor) = SMALL_PRIMES.iter().find(|&&it| divides(it)) {
        return number == factor;
    }
    let times = |a: u64, b: u64| match a.checked_mul(b) {
        Some(product) => product % number,
        None => (u128::from(a) * u128::from(b) % u128::from(number)) as u64,
    };
    let passes = |&base: &u64| {
        let twos = (number - 1).trailing_zeros();
        let odd = (number - 1) >> twos;
        let bits = (0..=odd.ilog2()).rev().map(|bit| odd >> bit & 1);
        let power = bits.fold(1, |it, bit| times(times(it, it), if bit == 1 { base } else { 1 }));
        let mut squares =
            std::iter::successors(Some(power), |&it| Some(times(it, it))).take(twos as usize);
        power == 1 || squares.any(|it| it == number - 1)
    };
    // Three bases are enough for 32 bits.
    let bases: &[u64] = if number >> 32 == 0 { &[2, 7, 61] } else { &SMALL_PRIMES };
    number > 1 && (number < 41 * 41 || bases.iter().all(passes))
}
