//! Proposes the rules that span several values, and itself those on the lines of a list.

use super::domains::MANY;
use super::doubts::{Rule, is_proved};
use super::draft::{Draft, Entry, Field, Sort};
use super::layout::Count;
use super::{arrays, graphs, grids};

pub fn propose(draft: &mut Draft) {
    for block in 0..draft.blocks.len() {
        let singles: Vec<usize> = (0..draft.fields.len())
            .filter(|&id| draft.fields[id].block == block && draft.fields[id].len.is_none())
            .collect();
        let is_row = block > 0 && matches!(draft.blocks[block].body[..], [Entry::Line(None, _)]);
        let is_graph = is_row && graphs::propose(draft, block, &singles);
        let is_polygon = is_row && !is_graph && polygon(draft, block, &singles);
        if is_row && !is_polygon {
            columns(draft, block, &singles[if is_graph { 2 } else { 0 }..], !is_graph);
        }
        differences(draft, block, &singles[if is_graph { 2 } else { 0 }..]);
    }
    for id in 0..draft.fields.len() {
        match &draft.fields[id] {
            Field { tokens, .. } if tokens.is_empty() => {}
            Field { len: Some(len), .. } => arrays::propose(draft, id, *len),
            Field { sort: Sort::Text, .. } => grids::propose(draft, id),
            _ => {}
        }
        if !prime(draft, id) {
            number(draft, id);
        }
    }
}

/// Keeps the first of `conditions` that holds.
pub fn first(
    draft: &mut Draft,
    block: usize,
    conditions: impl IntoIterator<Item = String>,
) -> bool {
    conditions.into_iter().any(|condition| draft.try_rule(block, format!("require {condition}")))
}

/// The block whose one run holds a whole list: the parent of a repeated line, or the field's own.
pub fn home(draft: &Draft, id: usize) -> usize {
    let block = &draft.blocks[draft.fields[id].block];
    if block.count.is_some() && block.body.len() == 1 {
        block.parent
    } else {
        draft.fields[id].block
    }
}

/// The block of one case, which is the root unless there are many.
fn case(draft: &Draft, id: usize) -> usize {
    let mut block = draft.fields[id].block;
    while block > 0 && draft.blocks[block].header != "cases" {
        block = draft.blocks[block].parent;
    }
    block
}

/// Makes a list of points a convex or a simple polygon, if it is one.
fn polygon(draft: &mut Draft, block: usize, fields: &[usize]) -> bool {
    let (&[_, _], Some(Count::Field(n))) = (fields, draft.blocks[block].count) else {
        return false;
    };
    // Any three points are a polygon, and any four are one as often as not.
    if draft.fields[n].seen.hi < 5 {
        return false;
    }
    for flag in ["convex", "simple"] {
        if draft.try_header(block, format!("polygon {} {flag}", draft.fields[n].name))
            && is_proved(draft, &Rule::OfBlock(block, flag.into()))
        {
            return true;
        }
        draft.blocks[block].header.clear();
    }
    false
}

/// Order and distinctness down the columns of a repeated line.
fn columns(draft: &mut Draft, block: usize, fields: &[usize], free: bool) {
    let Some(count) = draft.blocks[block].count else { return };
    let names: Vec<String> = fields.iter().map(|&id| draft.fields[id].name.clone()).collect();
    let (parent, times) = (draft.blocks[block].parent, draft.text_of(count));
    let varied: Vec<&String> = fields
        .iter()
        .zip(&names)
        .filter(|&(&id, _)| is_varied(&draft.fields[id]))
        .map(|(_, name)| name)
        .collect();
    if draft.holds(parent, &format!("{times} < 3")) {
        return;
    }
    let mut unique = false;
    for (&id, name) in fields.iter().zip(&names).filter(|(_, name)| varied.contains(name)) {
        // The rows of a grid differ by chance, and need not.
        if draft.fields[id].sort == Sort::Text && !draft.fields[id].is_length {
            continue;
        }
        let outer = case(draft, id);
        let mut flag = |flag| {
            let domain = format!("{} {flag}", draft.fields[id].domain);
            draft.try_domain(id, domain)
        };
        let (sorted, distinct) = (flag("sorted"), flag("distinct"));
        if !sorted {
            let falling = format!("repeat i in 2..{times} {{ require {name}[i-1] >= {name}[i] }}");
            draft.try_rule(parent, falling);
        }
        unique |= distinct;
        if distinct && outer != parent {
            first(draft, outer, [format!("distinct({name})")]);
        }
    }
    if let ([x, y, ..], true, false) = (&names[..], free, unique) {
        let tuples = [format!("distinct({x}, {y})"), format!("distinct({})", names.join(", "))];
        let _ =
            first(draft, case(draft, fields[0]), tuples.clone()) || first(draft, parent, tuples);
    }
    // A parent for each vertex from the second on.
    if let (Count::Plus(n, -1), [id, ..], true) = (count, fields, free) {
        let (last, name) = (draft.fields[n].name.clone(), &names[0]);
        let gap = if draft.fields[*id].seen.lo == 0 { "i-1" } else { "i" };
        draft.try_rule(parent, format!("repeat i in 1..{last}-1 {{ require {name}[i] <= {gap} }}"));
    }
}

pub fn is_varied(field: &Field) -> bool {
    field.tokens.windows(2).any(|pair| pair[0] != pair[1])
}

/// Two like fields that never agree, such as a start and a goal; or two such pairs.
fn differences(draft: &mut Draft, block: usize, fields: &[usize]) {
    let plain: Vec<usize> = fields
        .iter()
        .copied()
        .filter(|&id| draft.is_number(id) && !draft.fields[id].is_length)
        .collect();
    let name = |id: usize| draft.fields[id].name.clone();
    let many = draft.examples.len() >= MANY;
    let alike = |a: usize, b: usize| {
        let (a, b) = (&draft.fields[a], &draft.fields[b]);
        (a.spelled() == b.spelled() || (many && !a.seen.meet(b.seen).is_empty()))
            && !b.spelled().contains(&format!("{}+1", a.name))
            && !b.spelled().contains(&format!("{}-1", a.name))
    };
    let pairs = plain
        .windows(2)
        .filter(|pair| alike(pair[0], pair[1]))
        .map(|pair| format!("{} != {}", name(pair[0]), name(pair[1])));
    let points = plain.windows(4).filter(|four| alike(four[0], four[2]) && alike(four[1], four[3]));
    let points = points.map(|four| {
        format!("{} != {} || {} != {}", name(four[0]), name(four[2]), name(four[1]), name(four[3]))
    });
    for condition in pairs.chain(points).collect::<Vec<_>>() {
        first(draft, block, [condition]);
    }
}

/// Marks a field whose values are all primes, unless they are so small that most numbers are.
fn prime(draft: &mut Draft, id: usize) -> bool {
    let Field { seen, sort, is_length, ref domain, .. } = draft.fields[id];
    let plain = domain.clone();
    let proved = sort == Sort::Integer
        && !is_length
        && seen.lo > 1
        && seen.hi > 5
        && seen.lo < seen.hi
        && draft.try_domain(id, format!("{plain} prime"))
        && is_proved(draft, &Rule::OfField(id, "prime"));
    if !proved {
        draft.fields[id].domain = plain;
    }
    proved
}

/// Parity, and a zero that never comes.
fn number(draft: &mut Draft, id: usize) {
    let Field { block, seen, sort, ref tokens, .. } = draft.fields[id];
    if sort != Sort::Integer
        || tokens.len() < MANY
        || seen.size() < 5
        || !draft.fields[id].spelled().contains("..")
    {
        return;
    }
    let name = draft.fields[id].name.clone();
    let always = |test: &str, opposite: &str| match draft.fields[id].len {
        Some(_) => format!("count({name} {opposite}) == 0"),
        None => format!("{name} {test}"),
    };
    let (parities, zero) =
        ([always("% 2 == 0", "% 2 == 1"), always("% 2 == 1", "% 2 == 0")], always("!= 0", "== 0"));
    first(draft, block, parities);
    first(draft, block, (seen.lo < 0 && seen.hi > 0).then_some(zero));
}
