//! Searches for the shortest layout that fits every example.
//!
//! All examples are read side by side, one part at a time, cheapest layout first. The body of a
//! repetition is searched for in the same way on each example's first run, and then tried on all.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashMap};

use super::counts::{self, array_cost, repeat_cost};
use crate::format::formula::Formula;
use crate::format::layout::{Cursor, Example, Item, Length, Part, Runs, Token, integer};
use crate::language::expr::Expr;
use crate::language::rules::GraphRules;
use crate::language::spec::{Graph, GraphFlags};

/// How many layouts are extended, by depth of nesting.
const STEPS: [usize; 3] = [150, 40, 5];
/// Searching for a body of several lines is slow, so simpler parts get this much of a head start.
const NESTING_DELAY: usize = 100;
/// A marker is evidence of an open end, so a layout that explains one may cost this much more.
const MARKER_CREDIT: usize = 45;
const MOST_TIES: usize = 3;
/// How many lines may be read in all, besides reading the examples `REREADS` times.
pub const EFFORT: usize = 20_000_000;
/// Setting a cursor up costs about as much as reading this many lines.
const STEP_EFFORT: usize = 4;
const REREADS: usize = 100;
/// The search sees this many examples at first, and more only if others do not fit.
const SAMPLE: usize = 24;
/// The most single fields on a line, and the most kinds of line in an `either`.
const WIDEST: usize = 12;
const MOST_KINDS: usize = 10;

/// The shortest layouts that fit. There are several when lines of equal width could swap roles.
pub fn layouts<'t>(examples: &[Example<'t>], effort: usize) -> Vec<Vec<Part>> {
    // Lists without a count can explain nearly anything, so they are a last resort.
    for lenient in [false, true] {
        let (cost, plain) = shortest(examples, lenient, if lenient { effort / 10 } else { effort })
            .unwrap_or((usize::MAX, Vec::new()));
        if let Some(marker) = end_marker(examples) {
            let cut = |whole: &Example<'t>| Example {
                lines: whole.lines[..whole.lines.len() - 1].to_vec(),
            };
            let unmarked: Vec<_> = examples.iter().map(cut).collect();
            let cheaper = shortest(&unmarked, lenient, effort)
                .filter(|(marked, _)| *marked <= cost.saturating_add(MARKER_CREDIT));
            let mut marked = cheaper.unwrap_or_default().1;
            marked.retain_mut(|parts| {
                let Some(Part::Repeat(Runs::Until(until), _)) = parts.last_mut() else {
                    return false;
                };
                *until = marker.iter().map(|token| token.to_vec()).collect();
                true
            });
            if !marked.is_empty() {
                return marked;
            }
        }
        if !plain.is_empty() {
            return plain;
        }
    }
    Default::default()
}

/// The last line of every example, if it is one and the same and looks like a mark of the end.
fn end_marker<'e, 't>(examples: &'e [Example<'t>]) -> Option<&'e [Token<'t>]> {
    let last = examples.first()?.lines.last()?;
    let ends_all = |example: &Example| matches!(&example.lines[..], [_, .., end] if end == last);
    let is_amount = |token: &Token| integer(token).is_some_and(|number| number > 0);
    (examples.iter().all(ends_all) && !last.iter().any(is_amount)).then_some(last)
}

/// The layouts of the least cost, and that cost.
fn shortest(examples: &[Example], lenient: bool, effort: usize) -> Option<(usize, Vec<Vec<Part>>)> {
    let mut sample: Vec<&Example> = examples.iter().take(SAMPLE).collect();
    let lines: usize = sample.iter().map(|example| example.lines.len()).sum();
    let mut search = Search { effort: effort + REREADS * lines };
    for _ in 0..MOST_KINDS {
        let cursors = sample.iter().map(|example| Cursor::new(example)).collect();
        let found = search.explore(State { cursors, lenient, ..State::default() }, 0);
        let cost = found.iter().find(|state| state.is_done())?.cost;
        let layouts: Vec<_> =
            found.into_iter().filter(State::is_done).map(|state| state.parts).collect();
        let fits = |example: &Example, parts: &[Part]| {
            let mut cursor = Cursor::new(example);
            cursor.read(parts, &mut |_, _| {}).is_some() && cursor.rest.is_empty()
        };
        match examples.iter().find(|example| layouts.iter().any(|parts| !fits(example, parts))) {
            Some(misfit) => sample.push(misfit),
            None => {
                let others = Vec::from_iter(layouts.iter().filter_map(|parts| interleaved(parts)));
                let fits_all =
                    |parts: &Vec<Part>| examples.iter().all(|example| fits(example, parts));
                let others = others.into_iter().filter(fits_all);
                return Some((cost, layouts.into_iter().chain(others).collect()));
            }
        }
    }
    None
}

/// The same with neighbouring repetitions of one count made into one, if there are any. Cases of
/// two lines of equal width also read as two lists, and the search comes to that reading first.
fn interleaved(parts: &[Part]) -> Option<Vec<Part>> {
    let mut merged = Vec::new();
    for part in parts {
        match (merged.last_mut(), part) {
            (Some(Part::Repeat(count, body)), Part::Repeat(same, more)) if count == same => {
                body.extend_from_slice(more);
            }
            _ => merged.push(part.clone()),
        }
    }
    (merged.len() < parts.len()).then_some(merged)
}

/// A layout so far.
#[derive(Clone, Default)]
struct State<'e, 't> {
    parts: Vec<Part>,
    cursors: Vec<Cursor<'e, 't>>,
    /// The number of the next field.
    fields: usize,
    /// The fields in scope that could be counts.
    numbers: Vec<usize>,
    cost: usize,
    /// Whether a list may go on to the end of its line, or to that of the input after counted ones.
    lenient: bool,
}

impl State<'_, '_> {
    fn is_done(&self) -> bool {
        self.cursors.iter().all(|cursor| cursor.rest.is_empty())
    }

    /// Whether each number so far counts something.
    fn is_explained(&self) -> bool {
        self.numbers.iter().all(|&field| is_count(field, &self.parts))
    }
}

fn is_count(field: usize, parts: &[Part]) -> bool {
    let uses = |count: Option<&Formula>| count.is_some_and(|count| count.mentions(field));
    parts.iter().any(|part| match part {
        Part::Line(items) => items.iter().any(|item| uses(item.count())),
        Part::Repeat(runs, body) => uses(runs.count().as_ref()) || is_count(field, body),
        Part::Either(_) => false,
    })
}

/// A part that may come next, with its cost and the number of the field after it.
type Step = (Part, usize, usize);
/// The same for the parts of a repetition.
type Body = (Vec<Part>, usize, usize);
/// Where an example stands, and its next lines: one for each time that something repeats.
type Run<'a> = (&'a Cursor<'a, 'a>, &'a [Vec<Token<'a>>]);

struct Search {
    effort: usize,
}

impl Search {
    /// The layouts that go on from `start`, cheapest first. At depth 0, up to the cheapest whole ones.
    fn explore<'e, 't>(&mut self, start: State<'e, 't>, depth: usize) -> Vec<State<'e, 't>> {
        let (mut states, mut found) = (vec![start], Vec::new());
        // By cost: a state, and whether it is the turn of its repetitions of several lines.
        let mut queue = BinaryHeap::from([Reverse((0, 0, false))]);
        let (mut reached, mut whole) = (HashMap::new(), usize::MAX);
        while let Some(Reverse((cost, at, nested))) =
            queue.pop().filter(|next| found.len() < STEPS[depth] && next.0.0 <= whole)
        {
            let state = states[at].clone();
            // Of the layouts that get equally far, only the cheapest few matter.
            let left: Vec<_> = state.cursors.iter().map(|cursor| cursor.rest.len()).collect();
            let (least, ties) = reached.entry(left).or_insert((cost, 0));
            *ties += usize::from(!nested);
            // A body is found on its first run alone, where a short array looks like single fields.
            let slack = if depth > 0 { array_cost(&Length::Counted(Formula::Field(0))) } else { 0 };
            if !nested && (cost > *least + slack || *ties > MOST_TIES) {
                continue;
            }
            if depth == 0 && state.is_done() {
                whole = cost;
                found.push(state);
                continue;
            }
            for step in self.steps(&state, nested.then_some(depth + 1), depth == 0) {
                if let Some(longer) = self.take(&state, step) {
                    queue.push(Reverse((longer.cost, states.len(), false)));
                    states.push(longer);
                }
            }
            if !nested {
                if depth + 1 < STEPS.len() {
                    queue.push(Reverse((cost + NESTING_DELAY, at, true)));
                }
                found.push(state);
            }
        }
        found
    }

    fn take<'e, 't>(
        &mut self,
        state: &State<'e, 't>,
        (part, cost, fields): Step,
    ) -> Option<State<'e, 't>> {
        // Most steps fail on the first example, so nothing is copied sooner than it must be.
        let mut cursors = Vec::new();
        for mut cursor in state.cursors.iter().cloned() {
            let before = cursor.rest.len();
            let read = cursor.read(std::slice::from_ref(&part), &mut |_, _| {});
            self.effort = self.effort.saturating_sub(STEP_EFFORT + before - cursor.rest.len());
            read.filter(|()| self.effort > 0)?;
            cursors.push(cursor);
        }
        let (parts, numbers) = (state.parts.clone(), state.numbers.clone());
        let mut next = State { parts, cursors, fields, numbers, cost: state.cost + cost, ..*state };
        if let Part::Line(items) = &part {
            let is_number =
                |field: &usize| next.cursors.iter().all(|cursor| cursor.value(*field) >= Some(0));
            let numbers: Vec<_> = items
                .iter()
                .filter(|item| item.len.is_none())
                .map(|item| item.field)
                .filter(is_number)
                .collect();
            next.numbers.extend(numbers);
        }
        next.parts.push(part);
        Some(next)
    }

    /// What may come next: lines and repeated lines, or at a `nested` depth, longer repetitions.
    fn steps(&mut self, state: &State, nested: Option<usize>, outermost: bool) -> Vec<Step> {
        let first = state.cursors.iter().find(|cursor| !cursor.rest.is_empty());
        let (Some(first), 1..) = (first, self.effort) else {
            return Vec::new();
        };
        let mut steps = if nested.is_none() { lines(&first.rest[0], state) } else { Vec::new() };
        for count in repeat_counts(state, first, outermost) {
            let count = count.as_ref();
            let times = |cursor: &Cursor| {
                count.map_or(Some(cursor.rest.len()), |count| cursor.count(count))
            };
            let runs = state
                .cursors
                .iter()
                .map(|cursor| Some((cursor, cursor.rest.get(..times(cursor)?)?)));
            let Some(mut runs) = runs.collect::<Option<Vec<_>>>() else { continue };
            runs.retain(|(_, lines)| !lines.is_empty());
            if runs.is_empty() {
                continue;
            }
            let once = count.is_none() && runs.iter().all(|(_, lines)| lines.len() == 1);
            if once || (matches!(count, Some(Formula::Field(_))) && hides_a_tree(&runs)) {
                continue;
            }
            let bodies = match nested {
                None => line_bodies(&runs, state),
                Some(depth) => self.longer_bodies(&runs, count, state, depth),
            };
            // Lines of numbers, any number of any length, would fit every input there is.
            let says_nothing = |(body, ..): &Body| {
                let is_free = |part: &Part| matches!(part, Part::Line(items) if items[0].len == Some(Length::Rest(None)));
                body.iter().any(is_free)
            };
            let repeated = |(body, cost, fields)| {
                (
                    Part::Repeat(count.cloned().map_or(Runs::TO_END, Runs::Counted), body),
                    repeat_cost(count) + cost,
                    fields,
                )
            };
            steps.extend(bodies.into_iter().filter(|body| !says_nothing(body)).map(repeated));
        }
        steps
    }

    /// The bodies of several lines that a repetition may have.
    fn longer_bodies(
        &mut self,
        runs: &[Run],
        count: Option<&Formula>,
        state: &State,
        depth: usize,
    ) -> Vec<Body> {
        let is_likely = matches!(count, None | Some(Formula::Field(_) | Formula::Number(..=4)));
        let has_room =
            |(cursor, lines): &Run| count.is_none() || cursor.rest.len() >= 2 * lines.len() - 1;
        if !is_likely || self.effort == 0 || !runs.iter().all(has_room) {
            return Vec::new();
        }
        let cursors = runs.iter().map(|(cursor, _)| (*cursor).clone()).collect();
        let inner = State { parts: Vec::new(), cursors, cost: 0, ..state.clone() };
        let longer = self.explore(inner, depth).into_iter().filter(|body| body.parts.len() > 1);
        longer.map(|body| (body.parts, body.cost, body.fields)).collect()
    }
}

/// How often something may repeat from here. `None` is until the input ends.
fn repeat_counts(state: &State, first: &Cursor, outermost: bool) -> Vec<Option<Formula>> {
    let fixed = [3, 4, first.rest.len()]
        .into_iter()
        .filter(|&times| times > 2)
        .map(|times| Formula::Number(times as i128));
    // With a number unexplained, or a line that always comes last, the end is not really open.
    let last = first.rest.last();
    let has_marker =
        state.cursors.len() > 2 && state.cursors.iter().all(|cursor| cursor.rest.last() == last);
    let is_explained = state.numbers.is_empty() || (state.lenient && state.is_explained());
    let open = (outermost && is_explained && !has_marker).then_some(None);
    counts::all(&state.numbers).into_iter().chain(fixed).map(Some).chain(open).collect()
}

/// The bodies of one line that a repetition may have. No run is empty, and there is one at least.
fn line_bodies(runs: &[Run], state: &State) -> Vec<Body> {
    let all = runs.iter().flat_map(|(_, lines)| lines.iter().map(Vec::as_slice));
    let (_, sample) = runs[0];
    let mut forms = lines(&sample[0], state);
    if let Some(kinds) = either(all, state) {
        // Only the rows of a table are likelier than kinds of line.
        let is_row = |items: &[Item]| {
            matches!(items, [Item { len: Some(Length::Counted(Formula::Field(_))), .. }])
        };
        forms.retain(|(part, ..)| matches!(part, Part::Line(items) if is_row(items)));
        forms.push(kinds);
    }
    forms.into_iter().map(|(part, cost, fields)| (vec![part], cost, fields)).collect()
}

/// Whether what looks like n lines is always a tree's n-1 edges and one other line.
fn hides_a_tree(runs: &[Run]) -> bool {
    let flags = GraphFlags { tree: true, connected: true, ..GraphFlags::default() };
    let graph = Graph { vertices: Expr::number(0), first_vertex: 0, ends: [0; 2], flags };
    let is_tree = |lines: &[Vec<Token>]| {
        let mut rules = GraphRules::new(&graph, 0);
        let vertex = |line: &[Token], at| {
            integer(line.get(at).copied()?).filter(|end| (0..=lines.len() as i64 + 1).contains(end))
        };
        lines
            .iter()
            .try_for_each(|line| rules.admit(vertex(line, 0)?.into(), vertex(line, 1)?.into()).ok())
    };
    runs.iter().map(|(_, lines)| lines.len() - 1).sum::<usize>() >= 20
        && [0, 1].into_iter().any(|skip| {
            runs.iter().all(|(_, lines)| is_tree(&lines[skip..lines.len() - 1 + skip]).is_some())
        })
}

/// The forms that a line may have, given one such line.
fn lines(sample: &[Token], state: &State) -> Vec<Step> {
    let width = sample.len();
    let line = |lens: Vec<Option<Length>>| {
        let cost = lens.iter().map(|len| 10 + len.as_ref().map_or(0, array_cost)).sum();
        let items: Vec<Item> =
            (state.fields..).zip(lens).map(|(field, len)| Item { field, len }).collect();
        let fields = state.fields + items.len();
        (Part::Line(items), cost, fields)
    };
    let mut lines = vec![line(if width <= WIDEST / 2 {
        vec![None; width]
    } else {
        vec![Some(Length::Counted(Formula::Number(width as i128)))]
    })];
    lines.extend((WIDEST / 2 + 1..=WIDEST).contains(&width).then(|| line(vec![None; width])));
    lines.extend(
        counts::all(&state.numbers)
            .into_iter()
            .map(|count| line(vec![Some(Length::Counted(count))])),
    );
    // A few fields, one of them the length of an array that follows on the same line.
    for before in 1..=3.min(width) {
        for count in state.fields..state.fields + before {
            lines.push(line(
                [vec![None; before], vec![Some(Length::Counted(Formula::Field(count)))]].concat(),
            ));
        }
    }
    if state.lenient {
        let is_word = |token: &Token| token.iter().any(u8::is_ascii_alphabetic);
        let marker =
            sample.last().and_then(|last| integer(last)).filter(|last| matches!(last, 0 | -1));
        let lens = if sample.iter().any(is_word) {
            [Some(Length::Words), None]
        } else {
            // A number that counts nothing yet may give the length in a way that is not known here.
            [
                marker.map(|_| Length::Rest(marker)),
                state.is_explained().then_some(Length::Rest(None)),
            ]
        };
        lines.extend(lens.into_iter().flatten().map(|len| line(vec![Some(len)])));
    }
    lines
}

/// Lines of a few kinds, told apart by their first token, if that is what these are.
fn either<'e, 't: 'e>(lines: impl Iterator<Item = &'e [Token<'t>]>, state: &State) -> Option<Step> {
    let mut widths: BTreeMap<Token, usize> = BTreeMap::new();
    let mut count = 0;
    for line in lines {
        count += 1;
        if *widths.entry(line[0]).or_insert(line.len()) != line.len()
            || widths.len() > MOST_KINDS
            || line.len() > WIDEST
        {
            return None;
        }
    }
    let numbers: Option<Vec<i64>> = widths.keys().map(|key| integer(key)).collect();
    let uneven = widths.values().min() != widths.values().max() && count > widths.len();
    let few =
        widths.len() <= 4 && count >= 3 * widths.len() && widths.values().all(|&width| width > 1);
    let is_kind = match numbers.and_then(|numbers| numbers.into_iter().max()) {
        // Small numbers that reach a count are more likely vertices or indices.
        Some(greatest) => {
            let most = |field: &usize| {
                state.cursors.iter().filter_map(|cursor| cursor.value(*field)).max()
            };
            let indexes = state
                .numbers
                .iter()
                .filter_map(most)
                .any(|most| (most - 1..=most).contains(&greatest));
            (uneven && widths.len() <= 6) || (few && greatest <= 4 && !indexes)
        }
        None => uneven || few,
    };
    if widths.len() < 2 || !is_kind {
        return None;
    }
    let mut fields = state.fields;
    let branch = |(key, width): (Token, usize)| {
        let items = (fields..fields + width - 1).map(|field| Item { field, len: None }).collect();
        fields += width - 1;
        (key.to_vec(), items)
    };
    let branches: Vec<_> = widths.into_iter().map(branch).collect();
    Some((Part::Either(branches), 30, fields))
}
