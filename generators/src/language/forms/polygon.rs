//! `polygon n convex { x: …, y: … }` and `polygon n simple { … }`.

use super::{Pair, RowsForm};
use crate::language::error::{Checked, Span, fault};
use crate::language::lex::Lexeme;
use crate::language::parse::Parser;
use crate::language::spec::{FieldId, Kind, Runs, Statement};

pub const SPELLING: &str =
    "write `polygon n convex { x: 0..9, y: 0..9 }`, or the same with `simple`";

/// Up to here, a cross product of two differences fits in 128 bits.
pub const MAX_COORDINATE: i128 = 4_000_000_000_000_000_000;

#[derive(Clone, Debug)]
pub struct Polygon {
    pub convex: bool,
    pub coordinates: [FieldId; 2],
}

impl Parser<'_> {
    pub fn polygon(&mut self) -> Checked<()> {
        let start = self.advance().start;
        let count = self.count()?;
        let convex = self.eat_word("convex");
        if !convex && !self.eat_word("simple") {
            return fault(&self.span(), SPELLING);
        }
        self.open_braces(start, Runs::Times(count))?;
        let id = self.statements(Lexeme::Symbol("}"))?;
        let (block, fields) = (&mut self.spec.blocks[id], &self.spec.fields);
        let is_coordinate = |id: FieldId| {
            let field = &fields[id];
            matches!(field.kind, Kind::Number { .. })
                && field.array.is_none()
                && field.column.is_none()
        };
        let coordinates = match block.statements.first() {
            Some(Statement::Line(line)) if line.len() >= 2 => Some([line.start, line.start + 1]),
            _ => None,
        };
        let Some(coordinates) = coordinates.filter(|it| it.iter().all(|&id| is_coordinate(id)))
        else {
            return fault(
                &block.span,
                format!("a vertex starts with two plain numbers; {SPELLING}"),
            );
        };
        block.form = Some(RowsForm::Polygon(Polygon { convex, coordinates }));
        self.push(Statement::Repeat(id));
        Ok(())
    }
}

impl Polygon {
    pub fn admit(&self, points: &[Pair], span: &Span) -> Checked<()> {
        if points.len() < 3 {
            return fault(span, format!("a polygon needs 3 vertices, but has {}", points.len()));
        }
        if points.iter().flatten().any(|it| it.unsigned_abs() > MAX_COORDINATE as u128) {
            return fault(span, "a polygon's coordinates must be within 4e18 of zero");
        }
        let outcome = if self.convex { check_convex(points) } else { check_simple(points) };
        outcome.or_else(|why| fault(span, why))
    }
}

/// Positive if `c` is to the left of the line from `a` to `b`, and zero if it is on it.
pub fn turn(a: Pair, b: Pair, c: Pair) -> i128 {
    ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])).signum()
}

fn check_convex(points: &[Pair]) -> Result<(), String> {
    let mut leftmost = 0;
    for at in 0..points.len() {
        let [a, b, c] = [points.len() - 1, 0, 1].map(|step| points[(at + step) % points.len()]);
        if turn(a, b, c) <= 0 {
            let rule = "the polygon must be strictly convex and counter-clockwise";
            return Err(format!("{rule}, but does not turn left at vertex {}", at + 1));
        }
        leftmost += usize::from(b < a && b < c);
    }
    // A star also turns left everywhere, but comes to a leftmost point once in each round.
    if leftmost > 1 {
        return Err(format!("the polygon must be convex, but winds round {leftmost} times"));
    }
    Ok(())
}

/// Shamos and Hoey's sweep: the first two sides to meet are neighbours on the sweep line before.
fn check_simple(points: &[Pair]) -> Result<(), String> {
    let count = points.len();
    let refuse = |why: String| Err(format!("the polygon must be simple, but {why}"));
    let ends = |side: u32| {
        let (a, b) = (points[side as usize], points[(side as usize + 1) % count]);
        (a.min(b), a.max(b))
    };
    let seen_from = |side: u32, point: Pair| turn(ends(side).0, ends(side).1, point);
    let parts = |a: u32, b: u32| seen_from(a, ends(b).0) * seen_from(a, ends(b).1) < 0;
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_by_key(|&at| points[at]);
    if let Some(same) = order.windows(2).find(|it| points[it[0]] == points[it[1]]) {
        return refuse(format!("vertices {} and {} are the same", same[0] + 1, same[1] + 1));
    }
    // The sides that the sweep line cuts, lowest first.
    let mut cut: Vec<u32> = Vec::new();
    for at in order {
        let point = points[at];
        let low = cut.partition_point(|&side| seen_from(side, point) > 0);
        let high = low + cut[low..].iter().take_while(|&&it| seen_from(it, point) == 0).count();
        if let Some(side) = cut[low..high].iter().find(|&&side| ends(side).1 != point) {
            return refuse(format!("vertex {} lies on side {}", at + 1, side + 1));
        }
        let mut starting = vec![((at + count - 1) % count) as u32, at as u32];
        starting.retain(|&side| ends(side).0 == point);
        if let [a, b] = starting[..] {
            match seen_from(a, ends(b).1) {
                0 => return refuse(format!("its sides overlap at vertex {}", at + 1)),
                -1 => starting.reverse(),
                _ => {}
            }
        }
        let above = low + starting.len();
        cut.splice(low..high, starting);
        for pair in cut[low.saturating_sub(1)..cut.len().min(above + 1)].windows(2) {
            if parts(pair[0], pair[1]) && parts(pair[1], pair[0]) {
                return refuse(format!("sides {} and {} cross", pair[0] + 1, pair[1] + 1));
            }
        }
    }
    Ok(())
}
