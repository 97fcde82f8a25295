//! Random steps from one valid input to another, for a search that keeps a corpus.

use super::{Edit, Editor, points};
use crate::inputs::generate::Random;
use crate::inputs::input::Input;
use crate::inputs::lookahead::Lookahead;
use crate::inputs::narrow::is_value;
use crate::inputs::palette::{Palette, Theme};
use crate::language::spec::{Bounds, FieldId, Kind, Spec};
use crate::language::walk::Cell;

const ATTEMPTS: usize = 8;

/// New values for some slots.
type Changes = Vec<(usize, i128)>;

pub struct Mutator {
    spec: Spec,
    palette: Palette,
    /// For each field, the range of its slots.
    ranges: Vec<Bounds>,
}

/// What a mutation starts from.
#[derive(Clone, Copy)]
pub struct Parents<'a> {
    pub input: &'a Input,
    /// Pairs of numbers that a program compared, and found to differ, on `input`.
    pub comparisons: &'a [[i64; 2]],
    /// Another input, to take values from.
    pub donor: &'a Input,
}

/// The slots of one string, or those of all the values of one field.
struct Column {
    field: FieldId,
    slots: Vec<usize>,
    values: Vec<i128>,
}

/// One step from one input.
struct Step<'a> {
    mutator: &'a Mutator,
    columns: Vec<Column>,
    random: &'a mut Random,
}

impl Mutator {
    pub fn new(spec: &Spec, palette: &Palette) -> Mutator {
        let lookahead = Lookahead::new(spec);
        let ranges = spec.fields.iter().enumerate().map(|(id, field)| match &field.kind {
            Kind::Number { .. } => lookahead.overall(id),
            Kind::OneOf(words) => Bounds::new(0, words.len() as i128 - 1),
            Kind::Text { alphabet, .. } => Bounds::new(0, alphabet.len() as i128 - 1),
        });
        Mutator { ranges: ranges.collect(), spec: spec.clone(), palette: palette.clone() }
    }

    /// A valid input that is a few steps away, and has at most `most` tokens and letters.
    pub fn mutate(&self, parents: Parents, most: usize, seed: u64, index: u64) -> Option<Input> {
        let random = &mut Random::new(seed, index);
        let (mut editor, mut steps) =
            (Editor::new(&self.spec, parents.input.clone()), random.pick(&[1, 1, 2, 3]));
        for _ in 0..ATTEMPTS {
            let next = self.step(&editor, parents, random).filter(|it| it.volume() <= most);
            let Some(next) = next else { continue };
            (editor, steps) = (Editor::new(&self.spec, next), steps - 1);
            if steps == 0 {
                break;
            }
        }
        Some(editor.into_input()).filter(|it| it.text() != parents.input.text())
    }

    /// A longer input: one run of a list, or of all that go with it, comes again with other numbers.
    /// Each way to pick those keeps some rule that a validator may have.
    pub fn grow(&self, input: &Input, seed: u64, index: u64) -> Option<Input> {
        let (editor, random) =
            (Editor::new(&self.spec, input.clone()), &mut Random::new(seed, index));
        let axis = random.below(editor.axes().max(1));
        let length = editor.axis_len(axis);
        let added = (length >> random.pick(&[0, 0, 1, 2, 4, 6, 30])).max(1);
        let last_start = length.checked_sub(added)?;
        let start = if random.one_in(2) { last_start } else { random.below(last_start + 1) };
        let columns = editor.columns();
        let spans = Vec::from_iter(columns.iter().map(|column| {
            let ends = column.values.iter().min().zip(column.values.iter().max());
            ends.map_or(Bounds::only(0), |(&least, &most)| Bounds::new(least, most))
        }));
        let (way, is_moved) = (random.below(6), random.below(usize::MAX));
        let change = |field, old: i128, random: &mut Random| {
            let Some(own) = columns.iter().position(|column| column.field == field) else {
                return old;
            };
            let width = spans[own].hi.saturating_sub(spans[own].lo).saturating_add(1);
            match way {
                0 => old,
                // The copy lies beyond the original, in all fields or in some.
                1 => old.saturating_add(width),
                2 if is_moved >> (own % 32) & 1 == 1 => old.saturating_add(width),
                2 => old,
                3 => random.pick(&columns[own].values),
                4 => random.within(spans[own]),
                _ => random.within(self.ranges[field]),
            }
        };
        editor
            .repeat(axis, start..start + added, change, random.one_in(2), random)
            .filter(|grown| grown.volume() > input.volume())
    }

    fn step(&self, editor: &Editor, parents: Parents, random: &mut Random) -> Option<Input> {
        if editor.axes() > 0 && random.one_in(4) {
            let axis = random.below(editor.axes());
            let run = run_within(editor.axis_len(axis), random)?;
            return match random.below(3) {
                0 => editor.apply(&Edit::Delete {
                    axis,
                    run,
                    repair: random.pick(editor.repairs(axis)),
                }),
                _ => {
                    let nudge = random.pick(&[0, 1, -1, 2]);
                    let change = |_, old: i128, random: &mut Random| {
                        if random.one_in(2) { old.saturating_add(nudge) } else { old }
                    };
                    editor.repeat(axis, run, change, false, random)
                }
            };
        }
        let mut step = Step { mutator: self, columns: editor.columns(), random };
        let own = (!step.columns.is_empty()).then(|| step.random.below(step.columns.len()))?;
        let changes = match step.random.below(16) {
            0 => step.spell(own).or_else(|| step.replace(own, false)),
            1..4 => step.replace(own, false),
            4 => step.replace(own, true),
            5 | 6 => step.rearrange(own),
            7..10 => step.copy(own, None),
            10 => step.copy(own, Some(Editor::new(&self.spec, parents.donor.clone()).columns())),
            11 | 12 => step.stretch(),
            13 => step.spread_points(),
            _ => step.meet(parents.comparisons).or_else(|| step.replace(own, false)),
        };
        editor.apply(&Edit::Set(changes.filter(|it| !it.is_empty())?))
    }
}

impl Step<'_> {
    /// Gives one slot, or a run of them, one new value.
    fn replace(&mut self, own: usize, is_run: bool) -> Option<Changes> {
        let (Column { field, slots, values }, random) = (&self.columns[own], &mut *self.random);
        let (bounds, run) = (self.mutator.ranges[*field], run_within(slots.len(), random)?);
        let mut others = Vec::from_iter(self.columns.iter().flat_map(|it| it.values.clone()));
        random.shuffle(&mut others);
        let old = values[run.start];
        let value = match random.below(8) {
            0 => old.saturating_add(random.pick(&[1, -1, 2, -2])),
            1 => random.pick(&[bounds.lo, bounds.hi, bounds.simplest()]),
            2 => random.within(bounds),
            3 => random.pick(values),
            4 => self.mutator.palette.draw(Theme::Related, bounds, &others, random),
            _ if bounds.size() <= 100 => bounds.clamp(bounds.simplest() + random.below(3) as i128),
            _ => self.mutator.palette.draw(random.pick(&Theme::ROTA), bounds, &others, random),
        };
        Some(
            slots[run]
                .iter()
                .take(if is_run { usize::MAX } else { 1 })
                .map(|&it| (it, value))
                .collect(),
        )
    }

    /// Writes a word of the palette over a part of a string.
    fn spell(&mut self, own: usize) -> Option<Changes> {
        let Column { field, slots, .. } = &self.columns[own];
        let Kind::Text { alphabet, .. } = &self.mutator.spec.fields[*field].kind else {
            return None;
        };
        let word = self.mutator.palette.text(0, Bounds::ALL, alphabet, self.random)?;
        let places = word
            .iter()
            .filter_map(|letter| Some(alphabet.iter().position(|known| known == letter)? as i128));
        let start = self.random.below(slots.len().saturating_sub(word.len()) + 1);
        Some(slots[start..].iter().copied().zip(places).collect())
    }

    fn rearrange(&mut self, own: usize) -> Option<Changes> {
        let Column { slots, values, .. } = &self.columns[own];
        let run = run_within(slots.len(), self.random)?;
        let mut new = values[run.clone()].to_vec();
        let last = new.len() - 1;
        match self.random.below(5) {
            0 => new.swap(0, last),
            1 => new.reverse(),
            2 => new.sort_unstable(),
            3 => new.rotate_left(1),
            _ => (0..new.len() / 2).for_each(|at| new[last - at] = new[at]),
        }
        Some(slots[run].iter().copied().zip(new).collect())
    }

    /// Fills a column, or a run of it, with a piece of some column again and again. That cuts a
    /// word from a text, and makes a text of a word that overlaps itself.
    fn copy(&mut self, own: usize, donors: Option<Vec<Column>>) -> Option<Changes> {
        let (column, fields) = (&self.columns[own], &self.mutator.spec.fields);
        let is_like = |other: &&Column| match donors {
            Some(_) => other.field == column.field,
            None => fields[other.field].kind.is_text() == fields[column.field].kind.is_text(),
        };
        let like = Vec::from_iter(donors.as_ref().unwrap_or(&self.columns).iter().filter(is_like));
        let values = &self.random.any(&like)?.values;
        let mut piece = run_within(values.len(), self.random)?;
        if self.random.one_in(2) {
            piece.start = 0;
        }
        let run = if self.random.one_in(2) {
            0..column.slots.len()
        } else {
            run_within(column.slots.len(), self.random)?
        };
        Some(column.slots[run].iter().copied().zip(values[piece].iter().copied().cycle()).collect())
    }

    /// Widens one gap between the values, or all gaps. Their order and their ties stay, so the
    /// program takes the same branches with far larger numbers.
    fn stretch(&mut self) -> Option<Changes> {
        let Mutator { spec, ranges, .. } = self.mutator;
        let is_wide = |it: &&Column| {
            is_value(&spec.fields[it.field])
                && spec.fields[it.field].hi.as_number().is_some_and(|hi| hi > 100)
        };
        let wide = Vec::from_iter(self.columns.iter().filter(is_wide));
        let top = wide.iter().map(|it| ranges[it.field].hi).min()?;
        let mut all = Vec::from_iter(
            wide.iter().flat_map(|it| it.slots.iter().copied().zip(it.values.iter().copied())),
        );
        let largest = all.iter().map(|it| it.1.saturating_abs()).max()?;
        let room = u128::try_from(top - largest).ok()?;
        let amount = if self.random.one_in(2) {
            self.random.up_to(room)
        } else {
            self.random.any_magnitude(room)
        } as i128;
        let (threshold, is_scaled) = (self.random.pick(&all).1, self.random.one_in(3));
        for (_, value) in &mut all {
            match is_scaled {
                true => *value *= 1 + amount / largest.max(1),
                false if *value >= threshold => *value += amount,
                false => {}
            }
        }
        Some(all)
    }

    /// Takes two neighbouring fields with the same bounds for the coordinates of points.
    fn spread_points(&mut self) -> Option<Changes> {
        let Mutator { spec, ranges, .. } = self.mutator;
        let is_coordinate =
            |it: &Column| is_value(&spec.fields[it.field]) && ranges[it.field].size() > 100;
        let (mut slots, mut old, mut bounds, mut rest) =
            (Vec::new(), Vec::new(), Bounds::ALL, &self.columns[..]);
        while let [x, y, after @ ..] = rest {
            let is_pair = is_coordinate(x)
                && is_coordinate(y)
                && ranges[x.field] == ranges[y.field]
                && x.slots.len() == y.slots.len();
            if is_pair {
                slots.extend(x.slots.iter().zip(&y.slots).flat_map(|(x, y)| [*x, *y]));
                old.extend(x.values.iter().zip(&y.values).map(|(x, y)| [*x, *y]));
                bounds = bounds.meet(ranges[x.field]);
            }
            rest = if is_pair { after } else { &rest[1..] };
        }
        let new = points::spread(
            &old,
            Some(bounds).filter(|it| !old.is_empty() && !it.is_empty())?,
            self.random,
        )?;
        Some(slots.into_iter().zip(new.into_iter().flatten()).collect())
    }

    /// Tries to make the two sides of a comparison equal. If one side is no value of the input, it
    /// may be a sum, so some value moves by the difference.
    fn meet(&mut self, comparisons: &[[i64; 2]]) -> Option<Changes> {
        let [a, b] = self.random.any(comparisons)?.map(i128::from);
        let numbers =
            self.columns.iter().filter(|it| !self.mutator.spec.fields[it.field].kind.is_text());
        let numbers = Vec::from_iter(
            numbers.flat_map(|it| it.slots.iter().copied().zip(it.values.iter().copied())),
        );
        let sides = Vec::from_iter(numbers.iter().copied().filter(|it| it.1 == a || it.1 == b));
        let among = if sides.is_empty() || self.random.one_in(4) { &numbers } else { &sides };
        let (slot, old) = *self.random.any(among)?;
        let change = if old == a || old != b && self.random.one_in(2) { b - a } else { a - b };
        Some(vec![(slot, old.saturating_add(change + self.random.pick(&[0, 0, 0, 1, -1])))])
    }
}

impl Editor<'_> {
    /// Counts are left out, since axes change those.
    fn columns(&self) -> Vec<Column> {
        let mut columns: Vec<Column> = Vec::new();
        for (slot, &(cell, letter)) in self.places().iter().enumerate() {
            let (&Cell::Value(field, _), Some(value)) = (&self.input.cells[cell], self.value(slot))
            else {
                continue;
            };
            if self.spec.fields[field].is_count {
                continue;
            }
            let starts_string =
                letter == 0 && matches!(self.spec.fields[field].kind, Kind::Text { .. });
            match columns.iter_mut().rfind(|it| it.field == field).filter(|_| !starts_string) {
                Some(column) => {
                    column.slots.push(slot);
                    column.values.push(value);
                }
                None => columns.push(Column { field, slots: vec![slot], values: vec![value] }),
            }
        }
        columns
    }
}

/// A run that is not empty, and more often short than long.
fn run_within(len: usize, random: &mut Random) -> Option<std::ops::Range<usize>> {
    let length = 1 + random.any_magnitude(len.checked_sub(1)? as u128) as usize;
    let start = random.below(len - length + 1);
    Some(start..start + length)
}
