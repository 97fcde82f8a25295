//! The rules of strings and grids.

use super::domains::MANY;
use super::draft::{Draft, quoted};
use super::rules::{first, home};

/// One-off cells, fixed corners and walled borders.
pub fn propose(draft: &mut Draft, id: usize) {
    let (name, block, outer) =
        (draft.fields[id].name.clone(), draft.fields[id].block, home(draft, id));
    let letters = draft.fields[id].letters.clone();
    let total: usize = letters.iter().map(|(_, count)| count).sum();
    let many = draft.examples.len() >= MANY;
    let numbers: Vec<String> = draft
        .numbers_before(id)
        .into_iter()
        .map(|other| draft.fields[other].name.clone())
        .collect();
    let quoted = |letter: u8| quoted(&[letter]);
    for &(letter, count) in letters.iter().filter(|_| (2..=10).contains(&letters.len())) {
        let counted = |test: &str| format!("count({name}, {}) {test}", quoted(letter));
        let rare = count * 8 < total;
        let exact = ["== 1", "== 2"].into_iter().filter(|_| rare).map(counted);
        let stated = numbers.iter().filter(|_| many).map(|number| counted(&format!("== {number}")));
        let present =
            (rare && many && count <= 4 * draft.fields[id].tokens.len()).then(|| counted(">= 1"));
        first(draft, outer, exact.chain(stated).chain(present).collect::<Vec<_>>());
    }
    let Some(rows) =
        draft.blocks[block].count.filter(|_| outer != block && many && letters.len() > 1)
    else {
        return;
    };
    named_cells(draft, id, outer);
    let (rows, corner) = (draft.text_of(rows), quoted(draft.fields[id].tokens[0][0]));
    let last = |row: &str| format!("{name}[{row}][len({name}[{row}])]");
    let sides = format!(
        "repeat i in 1..{rows} {{ require {name}[i][1] == {corner} && {} == {corner} }}",
        last("i")
    );
    if draft.try_rule(outer, sides) {
        for row in ["1", &rows] {
            first(draft, outer, [format!("count({name}[{row}], {corner}) == len({name}[{row}])")]);
        }
        return;
    }
    for cell in [format!("{name}[1][1]"), last(&rows)] {
        first(
            draft,
            outer,
            letters.iter().map(|&(letter, _)| format!("{cell} == {}", quoted(letter))),
        );
    }
}

/// Coordinates that always point at one sort of cell, as a start and a goal do at free ones.
fn named_cells(draft: &mut Draft, grid: usize, block: usize) {
    let coordinates: Vec<String> = (0..draft.fields.len())
        .filter(|&id| draft.is_number(id))
        .map(|id| &draft.fields[id])
        .filter(|field| field.block == block && !field.is_length)
        .map(|field| format!("{}{}", field.name, if field.seen.lo == 0 { "+1" } else { "" }))
        .collect();
    let (name, letters) = (draft.fields[grid].name.clone(), draft.fields[grid].letters.clone());
    for pair in coordinates.windows(2) {
        let cells = [(0, 1), (1, 0)].map(|(y, x)| format!("{name}[{}][{}]", pair[y], pair[x]));
        let tests = ["==", "!="].into_iter().flat_map(|test| {
            letters.iter().map(move |&(letter, _)| format!("{test} {}", quoted(&[letter])))
        });
        first(
            draft,
            block,
            tests.flat_map(|test| cells.clone().map(|cell| format!("{cell} {test}"))),
        );
    }
}
