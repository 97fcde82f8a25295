//! Reads chains of comparisons, such as `1 <= l < r <= n`, into bounds and conditions.

use super::claims;
use super::names::Names;
use super::tokens::{DOTS, Link, is_name};
use super::written::{Item, span};
use crate::format::draft::{Draft, Entry};
use crate::format::fact::{Claim, Side};
use crate::format::formula::{FieldId, Formula, Function, Op};

/// A number of more digits than this is a text to a spec.
const MOST_DIGITS: usize = 30;

/// A draft, and the sentence whose names are being looked up in it.
pub struct Scope<'a, 'e> {
    pub draft: &'a mut Draft<'e>,
    /// Its number, if it is in the section on the input.
    pub sentence: Option<usize>,
}

impl Scope<'_, '_> {
    pub fn names(&self) -> Names<'_> {
        Names { sentence: self.sentence, ..self.draft.names() }
    }

    pub fn resolve(&self, written: &str) -> Vec<FieldId> {
        self.names().resolve(written)
    }

    /// A formula that may serve as a bound on the field `id`.
    pub fn bound_for(&self, id: FieldId, written: &str) -> Option<Formula> {
        let is_usable =
            |other| other < id && self.draft.is_scalar_in(other, self.draft.fields[id].block);
        self.names()
            .formula(written, &is_usable)
            .or_else(|| self.draft.names().formula(written, &is_usable))
    }

    /// The fields that a term is the name of.
    fn named(&self, term: &str) -> Vec<FieldId> {
        if is_name(term) { self.resolve(term.trim_matches('|')) } else { Vec::new() }
    }

    /// Says whether all of the chain could be applied.
    pub fn apply_chain(&mut self, chain: &[Link]) -> bool {
        let mut chain = chain.to_vec();
        chain
            .iter_mut()
            .filter(|link| link.0.len() > 1)
            .for_each(|link| link.0.retain(|term| term != DOTS));
        if let [(names, "="), (values, _)] = &chain[..]
            && values.len() > 1
        {
            let ids = Vec::from_iter(names.iter().flat_map(|name| self.named(name)));
            return claims::one_of(self.draft, &ids, values);
        }
        if self.is_range_of_kinds(&chain) {
            return true;
        }
        let is_falling = chain.iter().any(|link| link.1.contains('>'));
        if is_falling {
            if chain.iter().any(|link| link.1.contains('<')) {
                return false;
            }
            let signs =
                Vec::from_iter(chain.iter().rev().skip(1).map(|link| mirrored(link.1)).chain([""]));
            chain = chain.into_iter().rev().zip(signs).map(|(link, sign)| (link.0, sign)).collect();
        }
        let mut is_read = self.apply_order(&mut chain, is_falling);
        for at in 0..chain.len() {
            for term in &chain[at].0 {
                is_read &= self.bound(term, &chain, at);
            }
        }
        is_read
    }

    /// Applies `a != b or c != d`, where each chain is one such comparison of single values.
    pub fn apply_either_differs(&mut self, chains: &[&[Link]]) -> bool {
        let differs = |chain: &&[Link]| {
            let [(left, "!="), (right, _)] = chain else { return None };
            let single = |terms: &[String]| {
                self.names().formula(&terms[0], &|id| self.draft.fields[id].len.is_none())
            };
            Some(single(left)?.is(Op::Unequal, single(right)?))
        };
        let parts: Option<Vec<Formula>> = chains.iter().map(differs).collect();
        let Some(condition) = parts.and_then(|parts| parts.into_iter().reduce(Formula::or)) else {
            return false;
        };
        let last = condition.fields().into_iter().max().unwrap_or(0);
        self.draft.require_first(self.draft.fields[last].block, [condition])
    }

    /// Whether a chain such as `1 <= t <= 3` is about the token that tells kinds of query apart.
    fn is_range_of_kinds(&self, chain: &[Link]) -> bool {
        let [(least, "<="), (name, "<="), (most, _)] = chain else { return false };
        let is_key = |token: &String| {
            self.draft.blocks.iter().any(|block| matches!(block.body.first(), Some(Entry::Line(Some(key), _)) if key == token.as_bytes()))
        };
        is_key(&least[0]) && is_key(&most[0]) && self.resolve(&name[0]).is_empty()
    }

    /// Applies the order in `a_1 < a_2 < ... < a_n`, and leaves one term in its place.
    fn apply_order(&mut self, chain: &mut Vec<Link>, is_falling: bool) -> bool {
        let Some(dots) = chain.iter().position(|link| link.0 == [DOTS]) else { return true };
        let list_of = |link: &Link| {
            self.resolve(
                re!(r"^[A-Za-z]+?(_|\d|[nmkq]\b)")
                    .find(&link.0[0])
                    .map_or("", |start| &start.as_str()[..start.len() - 1]),
            )
        };
        let ids = dots.checked_sub(1).map(|before| list_of(&chain[before])).unwrap_or_default();
        let Some(&id) = ids.first() else { return false };
        let is_member = |link: &Link| link.0 == [DOTS] || list_of(link) == ids;
        let first = chain.iter().position(is_member).unwrap_or(dots);
        let last = chain.iter().rposition(is_member).unwrap_or(dots);
        let order = comparison(chain[dots - 1].1);
        let order = if is_falling { comparison(mirrored(chain[dots - 1].1)) } else { order };
        let is_fixed = [first.checked_sub(1), Some(last)]
            .into_iter()
            .flatten()
            .any(|link| chain[link].1 == "=");
        chain[first] = (vec![format!("{}_i", self.draft.fields[id].declared.name)], chain[last].1);
        chain.drain(first + 1..=last);
        if is_fixed {
            chain.iter_mut().filter(|link| link.1 == "=").for_each(|link| link.1 = "<=");
        }
        claims::order(self.draft, id, order) && !is_fixed
    }

    /// Gives a term of a chain the nearest bounds that it can use, or else states them as conditions.
    fn bound(&mut self, term: &str, chain: &[Link], at: usize) -> bool {
        let sign = chain[at].1;
        let neighbours = chain.get(at + 1).map_or(&[][..], |next| &next.0);
        let is_place =
            self.element(term).is_some() || self.step(term).is_some_and(|(_, step)| step != 0);
        let mut is_read = true;
        for id in if is_place { Vec::new() } else { self.named(term) } {
            // Each strict sign on the way moves the bound by one.
            let nearest = |places: &mut dyn Iterator<Item = (usize, usize)>, step: i128| {
                let mut gap = 0;
                for (place, link) in places.take_while(|&(_, link)| chain[link].1.contains('<')) {
                    gap += step * i128::from(chain[link].1 == "<");
                    let bounds = chain[place]
                        .0
                        .iter()
                        .map(|other| Some(self.shifted(id, self.bound_for(id, other)?, gap)));
                    if let Some(bounds) = bounds.collect::<Option<Vec<_>>>() {
                        return bounds;
                    }
                }
                Vec::new()
            };
            let mut lower = nearest(&mut (0..at).rev().map(|place| (place, place)), 1);
            let mut upper = nearest(&mut (at + 1..chain.len()).map(|place| (place, place - 1)), -1);
            if let ("=" | "==", [value]) = (sign, neighbours)
                && let Some(value) = self.bound_for(id, value)
            {
                if self.draft.fields[id].is_text() {
                    is_read &= self.draft.attempt(|draft| draft.set_length(id, value));
                    continue;
                }
                (lower, upper) = (vec![value.clone()], vec![value]);
            }
            if let Some(digits) = neighbours.first().and_then(|most| digits_below(most)) {
                is_read &= claims::numeral(self.draft, id, digits, &lower);
                continue;
            }
            if term.starts_with('|') && !self.draft.fields[id].is_text() {
                let least = lower
                    .iter()
                    .map(|least| least.constant().unwrap_or(i128::MAX))
                    .max()
                    .unwrap_or(0);
                is_read &= least <= 0
                    || least == 1
                        && claims::each(self.draft, &[id], |value| value.is(Op::Unequal, 0));
                lower = upper.iter().map(|bound| -bound.clone()).collect();
            }
            let sides = [(Side::Lower, lower), (Side::Upper, upper)].into_iter();
            is_read &= self.draft.try_all(sides.flat_map(|(side, bounds)| {
                bounds.into_iter().map(move |bound| Claim::Bound(id, side, bound))
            }));
        }
        neighbours.iter().fold(is_read, |is_read, other| self.relate(term, sign, other) && is_read)
    }

    /// A bound that strict signs have moved by `gap` steps. A step of a decimal is its last place.
    fn shifted(&self, id: FieldId, bound: Formula, gap: i128) -> Formula {
        let places = self.draft.fields[id].decimals();
        if places == 0 || gap == 0 {
            bound.shifted(gap)
        } else {
            bound + Formula::Decimal(gap, places)
        }
    }

    /// Applies one comparison, unless a bound has done so.
    fn relate(&mut self, left: &str, sign: &str, right: &str) -> bool {
        let op = comparison(sign);
        let is_index = |term: &str| {
            let term = term.trim_matches(['(', ')']);
            re!(r"^[ijk]( ?[-+] ?1)?$").is_match(term) && self.resolve(&term[..1]).is_empty()
        };
        match (self.step(left), self.step(right)) {
            (Some((id, 0)), _) if is_index(right) => {
                return claims::below_index(self.draft, id, op, right);
            }
            (Some((one, from)), Some((other, to))) if from != to => {
                return claims::neighbours(self.draft, (one, from), op, (other, to));
            }
            (None, None) if is_index(left) || is_index(right) => {
                return [left, right].iter().all(|term| !term.contains('_'));
            }
            _ => {}
        }
        let bounds = |term: &str, other: &str| {
            self.element(term).is_none()
                && self
                    .named(term)
                    .iter()
                    .any(|&id| self.bound_for(id, other).is_some() || digits_below(other).is_some())
        };
        let is_bound =
            sign != "!=" && (bounds(left, right) || sign.contains('<') && bounds(right, left));
        is_bound || self.require(left, op, right)
    }

    /// The list that `a_i` or `a_{i+1}` is about, and how far the place is from the index.
    fn step(&self, term: &str) -> Option<(FieldId, i128)> {
        let found = re!(r"^([A-Za-z]+)_?\{?i(?:([-+]\d))?\}?$")
            .captures(&term.replace(' ', ""))
            .map(|found| {
                (found[1].to_owned(), found.get(2).map_or(Ok(0), |step| step.as_str().parse()))
            })?;
        let &id = self
            .resolve(&format!("{}_i", found.0))
            .first()
            .filter(|&&id| self.draft.list(id).is_some())?;
        Some((id, found.1.ok()?))
    }

    /// The one element of a list that `a_0` or `a_{N-1}` stands for.
    fn element(&self, term: &str) -> Option<Formula> {
        let (&[id], place) = (&self.resolve(term)[..], Item::named(term).subscript) else {
            return None;
        };
        let declared = &self.draft.fields[id].declared;
        let is_listed = self.draft.list(id).is_some() || declared.is_text;
        if !is_listed
            || !is_name(term)
            || place.is_empty()
            || place.contains(['i', 'j', ','])
            || place == declared.subscript && !declared.is_array && declared.letters.is_none()
        {
            return None;
        }
        let first = if declared.subscript == "0" { "0" } else { "1" };
        let place = span(first, &place).or((place == first).then(|| "1".into()))?;
        Some(Formula::Field(id).at(self.bound_for(id, &place)?))
    }

    fn require(&mut self, left: &str, op: Op, right: &str) -> bool {
        let formula = |term: &str| {
            let summed = re!(r"^sum ?(.+)$|^([A-Za-z]+)_?\{?[01]\}? ?\+.*\.\.\.").captures(term);
            match summed.and_then(|found| found.get(1).or(found.get(2))) {
                Some(inner) => Some(
                    Function::Sum
                        .of([self.draft.measure(self.names().formula(inner.as_str(), &|_| true)?)]),
                ),
                None => self.element(term).or_else(|| self.names().formula(term, &|_| true)),
            }
        };
        let (Some(left_side), Some(mut right_side)) = (formula(left), formula(right)) else {
            return false;
        };
        // A digit of a text is a character.
        if let Formula::Element(list, _) = &left_side
            && right.len() == 1
            && list.fields().iter().any(|&id| self.draft.fields[id].is_text())
        {
            right_side = Formula::text(right.as_bytes());
        }
        let sides = [&left_side, &right_side];
        let used = sides.map(Formula::fields).concat();
        let Some(&last) = used.iter().max() else { return true };
        let draft = &mut *self.draft;
        let block = draft.fields[last].block;
        let has_array =
            used.iter().any(|&id| draft.fields[id].len.is_some() && !draft.fields[id].is_text());
        let is_own_list =
            has_array || matches!(left_side, Formula::Element(..)) && draft.row(block).is_none();
        let outer = if is_own_list { block } else { draft.blocks[block].parent };
        // The same names on both sides, as in `a_i != a_j`, are about two places of one list.
        if left_side == right_side {
            let is_tuple = matches!(left_side, Formula::Call(Function::Distinct, _));
            let distinct = if is_tuple { left_side } else { Function::Distinct.of([left_side]) };
            return op == Op::Unequal && draft.require_first(outer, [distinct]);
        }
        if let [Formula::Call(Function::Distinct, one), Formula::Call(Function::Distinct, other)] =
            sides
        {
            let differences =
                one.iter().zip(other.iter()).map(|(one, other)| one.clone().is(Op::Unequal, other));
            return op == Op::Unequal
                && draft.require_first(block, differences.reduce(Formula::or));
        }
        // A formula over several places of a list cannot be told from one over a single place here.
        let subscripts = Vec::from_iter(
            re!(r"_(\{[^}]*\}|\w)")
                .find_iter(&format!("{left} {right}"))
                .map(|found| found.as_str().replace(['{', '}', ' '], "")),
        );
        let is_about_whole = sides
            .iter()
            .any(|side| matches!(side, Formula::Call(Function::Sum, _) | Formula::Element(..)));
        let condition = left_side.is(op, right_side);
        if is_about_whole {
            return draft.require_first(outer, [condition]);
        }
        let is_of_one_place = subscripts.iter().all(|subscript| !subscript.contains(['+', '-']))
            && (!has_array || subscripts.windows(2).all(|pair| pair[0] == pair[1]));
        is_of_one_place
            && draft.require_first(block, [if has_array { condition.always() } else { condition }])
    }
}

/// How many digits a number below `10^100` may have, if that is too many for a spec's integers.
fn digits_below(most: &str) -> Option<usize> {
    let exponent = re!(r"^10\^\{?(\d+)\}?(?: ?- ?1)?$").captures(most)?[1].parse().ok()?;
    (exponent > MOST_DIGITS).then_some(exponent)
}

fn mirrored(sign: &'static str) -> &'static str {
    match sign {
        "<" => ">",
        "<=" => ">=",
        ">" => "<",
        ">=" => "<=",
        other => other,
    }
}

fn comparison(sign: &str) -> Op {
    match sign {
        "<" => Op::Below,
        "<=" => Op::AtMost,
        ">" => Op::Above,
        ">=" => Op::AtLeast,
        "!=" => Op::Unequal,
        _ => Op::Equal,
    }
}
