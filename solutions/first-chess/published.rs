//! First Chess, WRONG as published.
//!
//! It takes a threat to be a win: a piece wins if it attacks the other, or can step to a square
//! from which it attacks without being attacked. But it seeks that square only on the other
//! piece's own lines, where every square is attacked, so only immediate attacks ever count. It
//! misses every trap, and calls a position lost when the first piece could simply step away.
//!
//! For two rooks it also tries the crossings of their lines, but with row and column swapped. Such
//! a square may be out of the other's reach, so it claims wins and losses that are draws.

use std::str::SplitAsciiWhitespace as Tokens;

use self::Kind::{Bishop, Rook};
use self::Outcome::{Draw, Lose, Win};

pub fn solve(input: &str) -> Result<String, String> {
    let tokens = &mut input.split_ascii_whitespace();
    let mut output = String::new();
    for _ in 0..read_number(tokens, 5000)? {
        let (n, m) = (read_number(tokens, 1_000_000_000)?, read_number(tokens, 1_000_000_000)?);
        let (first, second) = (read_piece(tokens, n, m)?, read_piece(tokens, n, m)?);
        if first.square() == second.square() {
            return Err("expected two different squares".into());
        }
        output += match outcome(n, m, first, second) {
            Win => "Win\n",
            Lose => "Lose\n",
            Draw => "Draw\n",
        };
    }
    tokens.next().map_or(Ok(output), |_| Err("expected the end of the input".into()))
}

fn outcome(n: i32, m: i32, first: Piece, second: Piece) -> Outcome {
    if threatens(n, m, first, second) {
        Win
    } else if threatens(n, m, second, first) {
        Lose
    } else {
        Draw
    }
}

fn threatens(n: i32, m: i32, hunter: Piece, prey: Piece) -> bool {
    let directions = match prey.kind {
        Rook => [(1, 0), (-1, 0), (0, 1), (0, -1)],
        Bishop => [(1, 1), (1, -1), (-1, 1), (-1, -1)],
    };
    let is_ambush = |(dx, dy)| {
        let moved = Piece { x: prey.x + dx, y: prey.y + dy, ..hunter };
        (0..n).contains(&moved.x)
            && (0..m).contains(&moved.y)
            && hunter.attacks(moved.square())
            && moved.attacks(prey.square())
            && !prey.attacks(moved.square())
    };
    let is_safe_crossing = |(x, y): (i32, i32)| {
        matches!((hunter.kind, prey.kind), (Rook, Rook))
            && (0..n).contains(&x)
            && (0..m).contains(&y)
            && (x == hunter.x || y == hunter.y)
            && x != prey.x
            && y != prey.y
    };
    hunter.attacks(prey.square())
        || directions.into_iter().any(is_ambush)
        || [(prey.y, hunter.x), (hunter.y, prey.x)].into_iter().any(is_safe_crossing)
}

/// For the player to move.
enum Outcome {
    Win,
    Lose,
    Draw,
}

#[derive(Clone, Copy)]
enum Kind {
    Rook,
    Bishop,
}

/// Coordinates count from 0.
#[derive(Clone, Copy)]
struct Piece {
    x: i32,
    y: i32,
    kind: Kind,
}

impl Piece {
    /// Whether the piece can go to a square on an empty board. It must move, so not to its own.
    fn attacks(self, (x, y): (i32, i32)) -> bool {
        let (dx, dy) = ((self.x - x).abs(), (self.y - y).abs());
        match self.kind {
            Rook => (dx == 0) != (dy == 0),
            Bishop => dx == dy && dx != 0,
        }
    }

    fn square(self) -> (i32, i32) {
        (self.x, self.y)
    }
}

fn read_number(tokens: &mut Tokens, max: i32) -> Result<i32, String> {
    let number = tokens.next().and_then(|token| token.parse().ok());
    number
        .filter(|number| (1..=max).contains(number))
        .ok_or_else(|| format!("expected a number from 1 to {max}"))
}

fn read_piece(tokens: &mut Tokens, n: i32, m: i32) -> Result<Piece, String> {
    let (x, y) = (read_number(tokens, n)? - 1, read_number(tokens, m)? - 1);
    match tokens.next() {
        Some("R") => Ok(Piece { x, y, kind: Rook }),
        Some("B") => Ok(Piece { x, y, kind: Bishop }),
        _ => Err("expected R or B".into()),
    }
}

pub fn main() {
    let input = std::io::read_to_string(std::io::stdin()).map_err(|error| error.to_string());
    match input.and_then(|input| solve(&input)) {
        Ok(output) => print!("{output}"),
        Err(reason) => {
            eprintln!("{reason}");
            std::process::exit(1);
        }
    }
}
