//! An input that a search may try, and what can be told from a text alone.

use refute_generators::{Extent, Input, Narrowing, Spec, Strictness};

use super::Variant;
use crate::judge::ReferenceFailure;
use crate::text::tokens;

/// Any reference should handle one case with lengths and values up to this.
const TINY: u64 = 4;
/// With lengths and values up to this, no reference should fail for want of room or time.
pub const SHORT: u64 = 10;
/// No reference can plead size for a crash on an input with at most this length and these values.
const MODEST_LENGTH: u64 = 30;
const MODEST_VALUE: u128 = 1000;

pub struct Candidate {
    body: Body,
    pub provenance: Provenance,
    /// How the solution is to run on this input.
    pub variant: Variant,
}

enum Body {
    /// An input that is valid under the spec, and ready to be edited.
    Typed(Input),
    /// Text of an unknown format, with its guessed size.
    Raw(Vec<u8>, Extent),
}

/// What a report says of where a candidate came from.
#[derive(Clone, PartialEq)]
pub enum Provenance {
    /// Made from the spec, in no named shape.
    Fresh,
    /// Made at full size under these narrowings, as in `n=max tree=path`.
    Shape(Vec<Narrowing>),
    /// Made at a small size under these narrowings, to see what the shape costs.
    SmallShape(Vec<Narrowing>),
    /// Printed by the generator at this place in the list, as its input of this number.
    Generator { generator: usize, index: u64 },
    /// A small change to an input, whose answer had this hash if it had one.
    Edit(Option<blake3::Hash>),
    /// Cut from the input that is being minimised.
    Piece,
}

impl Candidate {
    pub fn typed(input: Input) -> Self {
        Self::new(Body::Typed(input))
    }

    /// An input of an unknown format. Its length is taken to be the count of its numbers and letters.
    pub fn raw(text: Vec<u8>) -> Self {
        let mut extent = Extent::default();
        for token in tokens(&text) {
            let number = str::from_utf8(token).ok().and_then(|token| token.parse::<i128>().ok());
            extent.length += if number.is_some() { 1 } else { token.len() as u64 };
            extent.value = extent.value.max(number.unwrap_or(0).unsigned_abs());
        }
        Self::new(Body::Raw(text, extent))
    }

    fn new(body: Body) -> Self {
        Self { body, provenance: Provenance::Fresh, variant: Variant::Ordinary }
    }

    pub fn with(self, provenance: Provenance) -> Self {
        Self { provenance, ..self }
    }

    pub fn text(&self) -> &[u8] {
        match &self.body {
            Body::Typed(input) => input.text(),
            Body::Raw(text, _) => text,
        }
    }

    pub fn extent(&self) -> Extent {
        match &self.body {
            Body::Typed(input) => input.extent(),
            Body::Raw(_, extent) => *extent,
        }
    }

    /// The narrowings that made this input, if it is a shape at full size.
    pub fn shape_name(&self) -> Option<String> {
        match &self.provenance {
            Provenance::Shape(shape) => Some(Narrowing::join(shape, " ")),
            _ => None,
        }
    }

    pub fn input(&self) -> Option<&Input> {
        match &self.body {
            Body::Typed(input) => Some(input),
            Body::Raw(..) => None,
        }
    }

    /// Whether the input is so small that its size cannot be why a program fails on it.
    pub fn is_tiny(&self) -> bool {
        let Extent { length, value, cases } = self.extent();
        length <= TINY && value <= TINY.into() && cases <= 1
    }

    pub fn is_short(&self) -> bool {
        self.extent().length <= SHORT && self.extent().value <= SHORT.into()
    }

    pub fn is_modest(&self) -> bool {
        self.extent().length <= MODEST_LENGTH && self.extent().value <= MODEST_VALUE
    }

    /// Whether a reference that failed like this has done so only because of the input's size.
    /// Without a spec to vouch for the input, a crash may mean that it is invalid.
    pub fn is_too_large(&self, why: &ReferenceFailure) -> bool {
        !self.is_tiny() && (why.is_timeout() || self.input().is_some())
    }
}

/// The structure of `text`, if it obeys `spec`.
pub fn read(spec: &Spec, text: &[u8]) -> Option<Input> {
    spec.read(text, Strictness::Lenient).ok().map(|(input, _)| input)
}
