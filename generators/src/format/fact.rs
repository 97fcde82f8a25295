//! What some evidence says about the values of a layout's fields.

use super::formula::{FieldId, Formula};

/// Blocks are numbered in the order in which they open. The whole input is block 0.
pub type BlockId = usize;

#[derive(Clone, Debug, PartialEq)]
pub struct Fact {
    pub claim: Claim,
    pub origin: Origin,
    /// A doubtful fact holds in the cautious specs, and is dropped in the bolder ones.
    pub is_doubtful: bool,
}

/// The kind of evidence that a layout or a fact comes from, which says how far it is trusted.
/// Several sources may be of one kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The problem says so.
    Stated,
    /// A program that solves the problem relies on it.
    Coded,
    /// It holds in the examples, perhaps by chance.
    Observed,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Claim {
    /// A bound on a number, or on the length of a text.
    Bound(FieldId, Side, Formula),
    /// The field's guessed range holds on this side too, beside its other bounds.
    WithinGuess(FieldId, Side),
    /// The one length of a text.
    Length(FieldId, Formula),
    /// Letters that a text may hold, simplest first. Several such claims add up.
    Alphabet(FieldId, Vec<u8>),
    Form(FieldId, Form),
    Flag(FieldId, Flag),
    /// The first two fields of a repeated line are the ends of an edge.
    Graph {
        block: BlockId,
        vertices: FieldId,
        is_from_zero: bool,
    },
    GraphFlag(BlockId, GraphFlag),
    /// A repeated line gives the vertices of a polygon.
    Polygon {
        block: BlockId,
        is_convex: bool,
    },
    /// A condition that holds in each run of a block, for all values of the `loops`' indices.
    Require {
        block: BlockId,
        loops: Vec<[Formula; 2]>,
        condition: Formula,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Lower,
    Upper,
}

/// What a field holds, where that is more than a range.
#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    OneOf(Vec<Vec<u8>>),
    Permutation {
        is_from_zero: bool,
    },
    Parents {
        is_from_zero: bool,
    },
    Brackets,
    /// A token that matches this regular expression.
    Pattern(String),
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Flag {
    Prime,
    Distinct,
    Sorted,
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum GraphFlag {
    Tree,
    Simple,
    Connected,
    Acyclic,
    Directed,
    /// Every vertex can be reached from the first.
    Reachable,
    /// The last vertex can be reached from the first.
    Path,
}

/// The subject of a sentence that was not understood, as far as its words show that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hint {
    Distinct,
    Order,
    /// A way through a graph.
    Route,
    /// A sum, or how often something occurs.
    Amount,
}

impl Form {
    /// A number of up to so many digits, with no leading zero.
    pub fn numeral(digits: usize, may_be_zero: bool) -> Self {
        Self::Pattern(format!(
            "{}[1-9][0-9]{{0,{}}}",
            if may_be_zero { "0|" } else { "" },
            digits - 1
        ))
    }
}

impl Claim {
    pub fn require(block: BlockId, condition: Formula) -> Self {
        Self::Require { block, loops: Vec::new(), condition }
    }

    /// A condition on [`Formula::Index`] 0, for each of its values from `first` to `last`.
    pub fn for_each(
        block: BlockId,
        first: impl Into<Formula>,
        last: impl Into<Formula>,
        condition: Formula,
    ) -> Self {
        Self::Require { block, loops: vec![[first.into(), last.into()]], condition }
    }
}
