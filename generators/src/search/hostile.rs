//! Corners in the shapes that are known to hurt, and the steps by which a search varies one.

use super::corners::is_plain_size;
use crate::extremes::{is_value, without_repeats};
use crate::generate::Random;
use crate::language::parse_field::UNNAMED;
use crate::language::spec::{FieldId, Motif, Purpose, Role, Spec};
use crate::language::token::Value;
use crate::lookahead::overall_bounds;
use crate::shapes::Subject;

impl Spec {
    /// Narrowings to the full size in each named shape that fits, the kinds of list in turn.
    #[doc(hidden)]
    pub fn hostile_corners(&self) -> Vec<Vec<String>> {
        let long = self.at_end("max", &is_plain_size);
        let open = Vec::from_iter((0..self.fields.len()).filter(|&id| self.is_open(id)));
        let (queries, lists): (Vec<_>, Vec<_>) = open.iter().partition(|&&id| self.is_query(id));
        let in_turn = |shapes: &[&str]| {
            Vec::from_iter(
                queries.iter().zip(shapes.iter().cycle()).map(|(&id, it)| self.narrowing(id, it)),
            )
        };
        let far = in_turn(&["low", "high"]);
        // A word half as long as the text, or a window half as wide as the array, is tried the most often.
        let is_inner = |&id: &FieldId| {
            let (field, is_first) =
                (&self.fields[id], self.fields[..id].iter().all(|it| !is_plain_size(it)));
            field.wish.end.is_none()
                && !is_first
                && (is_plain_size(field) || is_value(field) && self.subject(id).is_none())
        };
        let inner = Vec::from_iter((0..self.fields.len()).filter(is_inner));
        let mut halves = long.clone();
        halves.retain(|it| !inner.iter().any(|&id| *it == self.narrowing(id, "max")));
        halves.extend(inner.iter().map(|&id| self.narrowing(id, "50%")));

        let mut by_kind = vec![Vec::new()];
        for shapes in [&["low", "high"][..], &["ascending", "next"], &["descending"], &["high"]] {
            by_kind[0].push([long.clone(), in_turn(shapes)].concat());
        }
        by_kind[0].push(halves.clone());
        // The longest distances that there can be.
        let is_edge =
            |id: FieldId| matches!(self.subject(id), Some(Subject::Graph | Subject::Tree));
        let deep = Vec::from_iter(
            lists.iter().filter(|&&id| is_edge(id)).map(|&id| self.narrowing(id, "gadget(1)")),
        );
        if !deep.is_empty() {
            let values = [self.at_end("max", &is_value), self.upper_halves()];
            by_kind[0].splice(..0, values.map(|it| [&long[..], &deep, &it].concat()));
        }
        for subject in [Subject::Graph, Subject::Tree, Subject::Letters, Subject::Numbers] {
            let ids = Vec::from_iter(lists.iter().filter(|&&id| self.subject(id) == Some(subject)));
            let corners =
                subject.names().into_iter().filter(|_| !ids.is_empty()).flat_map(|name| {
                    let shaped = Vec::from_iter(ids.iter().map(|&&id| self.narrowing(id, name)));
                    // A Thue–Morse word picks its own length, so that is left free.
                    let lengths = if name == "thue-morse" { &[] } else { &halves[..] };
                    let halved = (subject == Subject::Letters).then(|| [lengths, &shaped].concat());
                    halved.into_iter().chain([[&long[..], &shaped, &far].concat()])
                });
            // The weights of edges are best shaped along with the edges.
            let are_weights = subject == Subject::Numbers
                && ids.iter().all(|&&id| {
                    matches!(self.blocks[self.fields[id].block].purpose, Purpose::Edges(_))
                });
            by_kind.push(corners.take(if are_weights { 2 } else { usize::MAX }).collect());
        }
        let longest = by_kind.iter().map(Vec::len).max().unwrap_or(0);
        let all =
            (0..longest).flat_map(|at| by_kind.iter().filter_map(move |corners| corners.get(at)));
        let all = all.map(|corner| without_repeats(corner.iter().cloned()));
        without_repeats(all.filter(|it| *it != long && self.narrow(it).is_ok()))
    }

    /// `corner` with one thing changed: a shape, a number in a motif, a length or a value.
    #[doc(hidden)]
    pub fn vary(&self, corner: &[String], seed: u64, index: u64) -> Vec<String> {
        let random = &mut Random::new(seed, index);
        let is_sized = |id: FieldId| {
            let field = &self.fields[id];
            field.wish.end.is_none()
                && self.name_of(id) != UNNAMED
                && (is_plain_size(field) || is_value(field))
        };
        let ids =
            Vec::from_iter((0..self.fields.len()).filter(|&id| self.is_open(id) || is_sized(id)));
        if ids.is_empty() {
            return corner.to_vec();
        }
        // A shape has far more to try than a length has.
        let id = [(); 3]
            .map(|()| random.pick(&ids))
            .into_iter()
            .max_by_key(|&id| self.is_open(id))
            .unwrap_or(0);
        let subject =
            self.subject(id).filter(|_| self.is_open(id) && !(is_sized(id) && random.one_in(6)));
        let prefix = self.narrowing(id, "");
        let is_size = |what: &str| ["min", "max"].contains(&what) || what.ends_with('%');
        // A string has both a length and a shape.
        let is_replaced =
            |what: &str| !self.fields[id].kind.is_text() || is_size(what) == subject.is_none();
        let (old, mut kept): (Vec<_>, Vec<_>) = corner
            .iter()
            .cloned()
            .partition(|it| it.strip_prefix(&prefix).is_some_and(is_replaced));
        let what = match subject {
            Some(subject) => {
                let old = old.first().and_then(|it| subject.motif(&it[prefix.len()..])?.ok());
                vary_motif(subject, old, random).to_string()
            }
            None => random.pick(&["max", "max", "min", "50%", "25%", "5%"]).into(),
        };
        kept.push(prefix + &what);
        kept
    }

    /// Narrowings to values that are all large, but differ.
    fn upper_halves(&self) -> Vec<String> {
        let open = (0..self.fields.len())
            .filter(|&id| self.is_open(id) && is_value(&self.fields[id]) && !self.is_query(id));
        let halves = open.flat_map(|id| {
            let all = overall_bounds(self, id);
            let show = |end| self.fields[id].kind.show(&Value::Number(end));
            [format!("{}..{}", show(all.lo.midpoint(all.hi)), show(all.hi)), "uniform".into()]
                .map(|it| self.narrowing(id, &it))
        });
        halves.collect()
    }

    /// Whether a field can take a shape, and the user has not chosen for it.
    fn is_open(&self, id: FieldId) -> bool {
        let field = &self.fields[id];
        let has_end = field.wish.end.is_some() && !field.kind.is_text();
        let is_chosen = has_end || field.wish.has_shape();
        self.subject(id).is_some()
            && !is_chosen
            && (self.name_of(id) != UNNAMED || field.role == Role::End)
    }

    /// Whether it is a position in a row of its own, as the ends of a range are.
    fn is_query(&self, id: FieldId) -> bool {
        let field = &self.fields[id];
        let is_row = self
            .repetition_of(id)
            .is_some_and(|it| !matches!(self.blocks[it].purpose, Purpose::Cases));
        is_value(field) && is_row && field.array.is_none() && field.hi.as_number().is_none()
    }

    fn narrowing(&self, id: FieldId, what: &str) -> String {
        format!(
            "{}={what}",
            if self.fields[id].role == Role::End { "tree" } else { self.name_of(id) }
        )
    }
}

/// Mostly `old` with a number or a group changed, and otherwise any shape.
fn vary_motif(subject: Subject, old: Option<Motif>, random: &mut Random) -> Motif {
    let families = Vec::from_iter(subject.families().filter(|it| !it.group.is_empty()));
    let old = old.filter(|it| !it.numbers.is_empty() && !random.one_in(4));
    if old.is_none()
        && random.one_in(3)
        && let Some(Ok(named)) = subject.motif(random.pick(&subject.names()))
    {
        return named;
    }
    let own = families.iter().find(|it| old.as_ref().is_some_and(|old| old.family == it.name));
    let family = own.copied().unwrap_or_else(|| random.pick(&families));
    let any = |place: usize, random: &mut Random| {
        let (lo, hi) = family.group[place % family.group.len()].clone().into_inner();
        let within = lo + random.below((hi - lo + 1) as usize) as i64;
        let small = (random.below(4) as i64 - 1).clamp(lo, hi);
        random.pick(&[lo, hi, within, within, small])
    };
    let (size, mut numbers) = (family.group.len(), old.map(|it| it.numbers).unwrap_or_default());
    let groups = numbers.len() / size;
    let at = random.below(groups.max(1)) * size;
    match random.below(5) {
        _ if groups == 0 => numbers.extend(
            (0..size * (1 + random.below(family.most_groups.min(4))))
                .map(|place| any(place, random)),
        ),
        0 if groups > 1 => _ = numbers.drain(at..at + size),
        1 if groups < family.most_groups => {
            _ = numbers.splice(at..at, Vec::from_iter((0..size).map(|place| any(place, random))))
        }
        _ => {
            let place = at + random.below(size);
            numbers[place] = any(place, random);
        }
    }
    Motif { family: family.name, numbers }
}
