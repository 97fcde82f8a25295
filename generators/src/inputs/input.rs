//! A valid input with its structure, and what it means for one to be simpler than another.

use std::collections::HashSet;

use crate::language::spec::{Field, Kind, Spec};
use crate::language::token::Value;
use crate::language::walk::{Cell, Extent};

#[derive(Clone, Debug)]
pub struct Input {
    pub(crate) cells: Vec<Cell>,
    text: Vec<u8>,
    extent: Extent,
    complexity: Complexity,
}

/// Less is simpler: fewer tokens, then shorter strings, then smaller values, then small values
/// sooner. This is the only order that minimising knows.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Complexity {
    tokens: usize,
    letters: usize,
    total: u128,
    ranks: Vec<u128>,
}

impl Input {
    /// How many different values it holds, on a scale on which each step is four times as many.
    pub fn variety(&self) -> u32 {
        let values = self.cells.iter().filter_map(|cell| match cell {
            Cell::Value(_, value) => Some(value),
            _ => None,
        });
        HashSet::<_>::from_iter(values).len().max(1).ilog(4)
    }

    pub(crate) fn new(spec: &Spec, cells: Vec<Cell>, text: Vec<u8>, extent: Extent) -> Input {
        let mut complexity = Complexity::default();
        for cell in &cells {
            if let Cell::Value(id, value) = cell {
                complexity.add(&spec.fields[*id], value);
            }
        }
        complexity.total = complexity.ranks.iter().fold(0, |sum, rank| sum.saturating_add(*rank));
        Input { cells, text, extent, complexity }
    }

    /// Its text, which is strictly valid.
    pub fn text(&self) -> &[u8] {
        &self.text
    }

    pub fn tokens(&self) -> usize {
        self.complexity.tokens
    }

    /// The total length of its strings.
    pub fn letters(&self) -> usize {
        self.complexity.letters
    }

    /// Its tokens and then its letters, which is how [`Complexity`] orders inputs first.
    pub fn size(&self) -> (usize, usize) {
        (self.tokens(), self.letters())
    }

    /// Its tokens and letters together.
    pub fn volume(&self) -> usize {
        self.tokens() + self.letters()
    }

    pub fn extent(&self) -> Extent {
        self.extent
    }

    pub fn complexity(&self) -> &Complexity {
        &self.complexity
    }
}

impl Complexity {
    fn add(&mut self, field: &Field, value: &Value) {
        match (&field.kind, value) {
            (Kind::Text { .. }, Value::Text(text)) if text.is_empty() => return,
            (Kind::Text { alphabet, .. }, Value::Text(text)) => {
                let mut rank_of = [0_u8; 256];
                alphabet.iter().zip(0..).for_each(|(&c, rank)| rank_of[usize::from(c)] = rank);
                self.letters += text.len();
                self.ranks.extend(text.iter().map(|&c| u128::from(rank_of[usize::from(c)])));
            }
            // 0, 1, -1, 2, -2 and so on.
            (_, Value::Number(number)) => {
                self.ranks.push(number.unsigned_abs().saturating_mul(2) - u128::from(*number > 0));
            }
            (Kind::OneOf(words), _) => {
                self.ranks.extend(words.iter().position(|word| word == value).map(|at| at as u128));
            }
            _ => {}
        }
        self.tokens += 1;
    }
}
