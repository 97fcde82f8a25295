//! First Chess, on every position of small boards and of long thin ones.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::process::Command;

use refute_solutions::{first_chess_brute as brute, first_chess_fast as fast};

use crate::programs::{build, samples, stdout_of};

const MAX_CASES: usize = 5000;
const MAX_SIDE: i32 = 1_000_000_000;

#[derive(Clone, Copy, Debug)]
struct Position {
    size: (i32, i32),
    pieces: [(i32, i32, char); 2],
}

impl Position {
    fn transposed(self) -> Position {
        let (n, m) = self.size;
        Position { size: (m, n), pieces: self.pieces.map(|(x, y, kind)| (y, x, kind)) }
    }

    /// Lengthens the board to the limit, or to one less so that colours stay as they are. The new
    /// squares go in where neither a piece nor an end is near.
    fn stretched(self) -> Position {
        let (n, m) = self.size;
        let is_clear = |cut: &i32| self.pieces.iter().all(|&(_, y, _)| (y - cut).abs() > 3);
        let cut = (5..m - 4).find(is_clear).unwrap();
        let added = (MAX_SIDE - m) / 2 * 2;
        let shift = |(x, y, kind)| (x, if y > cut { y + added } else { y }, kind);
        Position { size: (n, m + added), pieces: self.pieces.map(shift) }
    }
}

fn positions(n: i32, m: i32) -> Vec<Position> {
    let squares = || (1..=n).flat_map(|x| (1..=m).map(move |y| (x, y)));
    let mut positions = Vec::new();
    for (first, second) in [('R', 'R'), ('R', 'B'), ('B', 'R'), ('B', 'B')] {
        for (x, y) in squares() {
            let others = squares().filter(|&other| other != (x, y));
            positions.extend(
                others.map(|(u, v)| Position {
                    size: (n, m),
                    pieces: [(x, y, first), (u, v, second)],
                }),
            );
        }
    }
    positions
}

fn positions_up_to_8x8() -> Vec<Position> {
    (1..=8).flat_map(|n| (1..=8).flat_map(move |m| positions(n, m))).collect()
}

fn input_of(positions: &[Position]) -> String {
    let mut input = format!("{}\n", positions.len());
    for Position { size: (n, m), pieces: [(x, y, first), (u, v, second)] } in positions {
        writeln!(input, "{n} {m}\n{x} {y} {first}\n{u} {v} {second}").unwrap();
    }
    input
}

/// A line for each position, from as many valid inputs as it takes.
fn answers(positions: &[Position], solve: impl Fn(&str) -> Result<String, String>) -> String {
    let answers: String =
        positions.chunks(MAX_CASES).map(|cases| solve(&input_of(cases)).unwrap()).collect();
    assert_eq!(answers.lines().count(), positions.len());
    answers
}

fn assert_fast_gives(expected: &str, positions: &[Position]) {
    let actual = answers(positions, fast::solve);
    for ((actual, expected), position) in actual.lines().zip(expected.lines()).zip(positions) {
        assert_eq!(actual, expected, "{position:?}");
    }
}

#[test]
fn fast_agrees_with_brute_up_to_8x8_and_the_counts_are_right() {
    let positions = positions_up_to_8x8();
    let expected = answers(&positions, brute::solve);
    assert_fast_gives(&expected, &positions);
    let counts = ["Win", "Lose", "Draw"].map(|word| expected.matches(word).count());
    assert_eq!((positions.len(), counts), (161_280, [40_068, 5_008, 116_204]));
}

#[test]
fn fast_agrees_with_brute_on_thin_boards_either_way_round() {
    for width in 1..=5 {
        for length in 9..=16 {
            for positions in [positions(width, length), positions(length, width)] {
                assert_fast_gives(&answers(&positions, brute::solve), &positions);
            }
        }
    }
}

/// The rules in fast.rs see only what is near a piece or an end, and parity. So a long board that
/// the brute force can solve gives the answers for one of the full length.
#[test]
fn long_boards_keep_their_answers_when_stretched_to_the_limit() {
    for width in 1..=5 {
        for length in [26, 27] {
            let long = positions(width, length);
            let expected = answers(&long, brute::solve);
            let stretched: Vec<_> = long.iter().map(|position| position.stretched()).collect();
            for mut positions in [long, stretched] {
                assert_fast_gives(&expected, &positions);
                positions.iter_mut().for_each(|position| *position = position.transposed());
                assert_fast_gives(&expected, &positions);
            }
        }
    }
}

#[test]
fn only_an_immediate_capture_wins_on_the_largest_board() {
    let from_far_corner = |kind, x, y| Position {
        size: (MAX_SIDE, MAX_SIDE),
        pieces: [(MAX_SIDE, MAX_SIDE, kind), (x, y, 'B')],
    };
    let positions = [('B', 1, 1), ('B', 1, 3), ('R', 1, MAX_SIDE), ('R', 1, 1), ('R', 2, 1)];
    let positions = positions.map(|(kind, x, y)| from_far_corner(kind, x, y));
    assert_fast_gives("Win\nDraw\nWin\nDraw\nDraw\n", &positions);
}

#[test]
fn brute_names_its_limit_when_an_input_is_too_large() {
    let rooks = |n, m| Position { size: (n, m), pieces: [(1, 1, 'R'), (1, 2, 'R')] };
    assert_eq!(brute::solve(&input_of(&[rooks(16, 16)])).unwrap(), "Win\n");
    for board in [rooks(1, 257), rooks(MAX_SIDE, MAX_SIDE)] {
        let reason = brute::solve(&input_of(&[board])).unwrap_err();
        assert!(reason.contains("too large") && reason.contains("256 squares"), "{reason}");
    }
    let many: Vec<_> = (2..=256).map(|m| rooks(1, m)).collect();
    let reason = brute::solve(&input_of(&many)).unwrap_err();
    assert!(reason.contains("too large") && reason.contains("steps"), "{reason}");
}

#[test]
fn the_published_solution_fails_two_samples_and_27248_positions() {
    let program = build("rustc", &["--edition=2021", "-Dwarnings"], "first-chess/published.rs");
    let published = |input: &str| Ok(stdout_of(&mut Command::new(&program), input));
    let differences = |left: &str, right: &str| -> Vec<usize> {
        let pairs = (1..).zip(left.lines().zip(right.lines()));
        pairs.filter(|(_, (left, right))| left != right).map(|(number, _)| number).collect()
    };

    let (input, answer) = &samples("first-chess")[0];
    assert_eq!(differences(&published(input).unwrap(), answer), [2, 3]);

    let positions = positions_up_to_8x8();
    let right = answers(&positions, brute::solve);
    let wrong = differences(&answers(&positions, published), &right);
    assert_eq!(wrong.len(), 27_248);
    let right: Vec<_> = right.lines().collect();
    let is_drawn_rooks = |&&number: &&usize| {
        right[number - 1] == "Draw" && positions[number - 1].pieces.iter().all(|it| it.2 == 'R')
    };
    assert_eq!(wrong.iter().filter(is_drawn_rooks).count(), 6_552);
    assert_eq!(published("1\n2 3\n1 1 R\n2 3 R\n").unwrap(), "Win\n");
}

#[test]
fn the_subtler_mistakes_pass_the_sample_and_show_only_at_their_widths() {
    let positions = positions_up_to_8x8();
    let right = answers(&positions, fast::solve);
    for (file, widths) in [("no-traps.rs", &[3, 4][..]), ("four-is-wide.rs", &[4])] {
        let program =
            build("rustc", &["--edition=2021", "-Dwarnings"], &format!("first-chess/{file}"));
        let solve = |input: &str| Ok(stdout_of(&mut Command::new(&program), input));
        let (input, answer) = &samples("first-chess")[0];
        assert_eq!(&solve(input).unwrap(), answer);

        let given = answers(&positions, solve);
        let wrong = positions.iter().zip(given.lines().zip(right.lines()));
        let failed: BTreeSet<_> = wrong
            .filter(|(_, (given, right))| given != right)
            .map(|(position, _)| position.size.0.min(position.size.1))
            .collect();
        assert_eq!(Vec::from_iter(failed), widths, "{file}");
    }
}
