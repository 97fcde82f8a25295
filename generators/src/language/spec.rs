//! A parsed spec: fields and blocks in flat tables, each in the order of the text.

use std::ops::Range;

use super::error::Span;
use super::expr::{Aggregate, Expr};
use super::forms::bags::{BagId, Change, Membership};
use super::forms::column::Column;
use super::forms::until::Marker;
use super::forms::{RowsForm, ValueForm};
use super::pattern::Pattern;
use super::token::Value;

pub type FieldId = usize;
pub type BlockId = usize;
/// Stands for a name. Fields in separate blocks may share one, and then aggregate together.
pub type NameId = usize;

/// The block that holds the whole spec.
pub const ROOT: BlockId = 0;

/// An input's format and limits.
#[derive(Clone, Debug, Default)]
pub struct Spec {
    pub(crate) source: String,
    pub(crate) fields: Vec<Field>,
    pub(crate) blocks: Vec<Block>,
    pub(crate) names: Vec<Name>,
    pub(crate) aggregates: Vec<Aggregate>,
    /// Each bag's name, and the block that declares it.
    pub(crate) bags: Vec<(String, BlockId)>,
}

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    /// Whether some expression looks back at all its values, so that a walk must keep them.
    pub collected: bool,
}

/// One token, or one array of them.
#[derive(Clone, Debug)]
pub struct Field {
    pub name: NameId,
    pub span: Span,
    pub block: BlockId,
    pub kind: Kind,
    /// Bounds on a number's value, a text's length, or the position among a `OneOf`'s values.
    pub lo: Expr,
    pub hi: Expr,
    /// Further bounds on the same, from narrowing.
    pub within: Bounds,
    pub wish: Wish,
    pub array: Option<Array>,
    pub form: Option<ValueForm>,
    pub column: Option<Column>,
    pub membership: Option<Membership>,
    pub role: Role,
    /// Whether it gives the length of something.
    pub is_count: bool,
    /// Each `require distinct(…)` that can be checked as soon as this field has its value.
    pub completes: Vec<(usize, Span)>,
}

/// What narrowing asks of the generator, though an input is valid without it.
#[derive(Clone, Debug, Default)]
pub struct Wish {
    pub end: Option<End>,
    /// For a graph, this is on the first of an edge's ends.
    pub shape: Option<&'static str>,
    pub motif: Option<Motif>,
    /// Whether every value or length in its range is to be equally likely.
    pub is_uniform: bool,
}

impl Wish {
    pub fn has_shape(&self) -> bool {
        self.shape.is_some() || self.motif.is_some()
    }
}

/// A rule that fills a list of any length: its family, and the numbers that this takes.
#[derive(Clone, Debug)]
pub struct Motif {
    pub family: &'static str,
    pub numbers: Vec<i64>,
}

/// An end of whatever range the spec leaves a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Min,
    Max,
}

#[derive(Clone, Debug)]
pub enum Kind {
    /// Held as an integer, in units of its last decimal place. `padded` shows every place.
    Number {
        decimals: u32,
        padded: bool,
    },
    OneOf(Vec<Value>),
    /// The alphabet lists simpler characters first.
    Text {
        alphabet: Vec<u8>,
        form: Form,
    },
}

pub const INTEGER: Kind = Kind::Number { decimals: 0, padded: false };

#[derive(Clone, Debug)]
pub enum Form {
    Free,
    /// Its letters depend on each other, as the field's [`ValueForm`] says.
    Structured,
    Pattern(Pattern),
}

#[derive(Clone, Debug)]
pub struct Array {
    /// Its length, or the least if there is a `most`.
    pub len: Expr,
    pub most: Option<Expr>,
    pub marker: Option<Marker>,
    pub distinct: bool,
    pub sorted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Plain,
    /// The `t` of `cases t`.
    Cases,
    /// The `i` of `repeat i in`, which is no token of the input.
    Index,
    Permutation,
    Parents,
    /// One of an edge's two ends.
    End,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub span: Span,
    pub parent: BlockId,
    pub depth: usize,
    /// The fields declared in it, at any depth.
    pub fields: Range<FieldId>,
    pub runs: Runs,
    pub purpose: Purpose,
    pub form: Option<RowsForm>,
    pub marker: Option<Marker>,
    pub statements: Vec<Statement>,
}

impl Block {
    /// Whether it only states conditions, as `repeat i in 2..n { require a[i] != a[i-1] }` does.
    pub fn reads_nothing(&self) -> bool {
        self.statements
            .iter()
            .all(|statement| matches!(statement, Statement::Require(..) | Statement::Bag(..)))
    }
}

/// How often a block runs each time that its parent does.
#[derive(Clone, Debug)]
pub enum Runs {
    Times(Expr),
    /// To its marker or the end of the file, within these bounds.
    Between(Expr, Expr),
    /// Once or not at all: a branch of `either`.
    Maybe,
}

#[derive(Clone, Debug)]
pub enum Purpose {
    Plain,
    Cases,
    Indexed(FieldId),
    Edges(Graph),
}

#[derive(Clone, Debug)]
pub struct Graph {
    pub vertices: Expr,
    pub first_vertex: i128,
    pub ends: [FieldId; 2],
    pub flags: GraphFlags,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct GraphFlags {
    pub tree: bool,
    pub simple: bool,
    pub connected: bool,
    pub directed: bool,
    pub acyclic: bool,
}

#[derive(Clone, Debug)]
pub enum Statement {
    Line(Range<FieldId>),
    Repeat(BlockId),
    Either(Vec<BlockId>),
    /// One of the conditions that a `require` joins with `&&`.
    Require(Expr, Span),
    Bag(BagId, Change, Span),
}

/// Something with a length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum List {
    Array(FieldId),
    Block(BlockId),
}

/// A range of integers, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub lo: i128,
    pub hi: i128,
}

impl Bounds {
    pub const ALL: Bounds = Bounds { lo: i128::MIN, hi: i128::MAX };

    pub fn new(lo: i128, hi: i128) -> Bounds {
        Bounds { lo, hi }
    }

    pub fn only(value: i128) -> Bounds {
        Bounds::new(value, value)
    }

    pub fn is_empty(self) -> bool {
        self.lo > self.hi
    }

    /// The one length within these bounds, if they leave no choice.
    pub fn fixed_len(self) -> Option<usize> {
        (self.lo == self.hi).then_some(self.lo as usize)
    }

    pub fn contains(self, value: i128) -> bool {
        self.lo <= value && value <= self.hi
    }

    pub fn meet(self, other: Bounds) -> Bounds {
        Bounds::new(self.lo.max(other.lo), self.hi.min(other.hi))
    }
}

impl Spec {
    /// The text that this spec was parsed from.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// Whether many cases share one input.
    pub fn has_cases(&self) -> bool {
        self.fields.iter().any(|field| field.role == Role::Cases)
    }

    /// Whether no field has decimals. Only then is a computed number fit to show as it is held.
    pub(crate) fn is_whole(&self) -> bool {
        self.fields.iter().all(|field| !matches!(field.kind, Kind::Number { decimals: 1.., .. }))
    }

    /// What a message calls a field.
    pub(crate) fn name_of(&self, field: FieldId) -> &str {
        &self.names[self.fields[field].name].text
    }

    /// `block`, its parent, and so on up to the root.
    pub(crate) fn ancestors(&self, block: BlockId) -> impl Iterator<Item = BlockId> + '_ {
        std::iter::successors(Some(block), |&id| (id != ROOT).then(|| self.blocks[id].parent))
    }

    pub(crate) fn holds_cases(&self, list: List) -> bool {
        matches!(list, List::Block(id) if matches!(self.blocks[id].purpose, Purpose::Cases))
    }

    pub(crate) fn span_of(&self, list: List) -> &Span {
        match list {
            List::Array(field) => &self.fields[field].span,
            List::Block(block) => &self.blocks[block].span,
        }
    }
}
