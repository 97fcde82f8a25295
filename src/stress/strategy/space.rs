//! What the strategies of one spec share: the spec, a seed, and how large its inputs can be.

use std::sync::Arc;

use refute_generators::{Aim, Extent, Generator, Input, Narrowing, Palette, Spec};

use crate::problem::SpecFile;

/// Roughly how many elements the cases of one input hold together.
const ELEMENTS_PER_INPUT: u64 = 5000;
/// A larger input would take gigabytes of memory with its structure.
pub const LARGEST_VOLUME: u64 = 12_000_000;

#[derive(Clone)]
pub struct InputSpace {
    pub file: Arc<SpecFile>,
    pub seed: u64,
    /// The most that the spec allows, but one case if cases are not to be packed.
    pub reach: Extent,
    /// The numbers in the programs' sources.
    pub palette: Arc<Palette>,
    /// Inputs that are known to be valid.
    pub examples: Arc<[Input]>,
    /// Whether the spec is one of several guesses that a search goes through.
    pub is_stage: bool,
    /// Whether it is an error in the spec if no input at all can be drawn.
    pub must_have_inputs: bool,
}

impl InputSpace {
    pub fn new(file: &SpecFile, seed: u64, packs_cases: bool) -> Self {
        let Extent { length, value, cases } = Generator::new(&file.spec).reach();
        let cases = if packs_cases { cases.max(1) } else { 1 };
        let reach = Extent { length: length.max(1), value, cases };
        Self {
            file: file.clone().into(),
            seed,
            reach,
            palette: Arc::default(),
            examples: Arc::default(),
            is_stage: false,
            must_have_inputs: false,
        }
    }

    pub fn with_cases(&self, most: u64) -> Self {
        Self { reach: Extent { cases: self.reach.cases.min(most), ..self.reach }, ..self.clone() }
    }

    /// An input of a narrowed `spec`, unless its conditions rule that out or it would be too large.
    pub fn draw(&self, spec: &Spec, index: u64, aim: Aim) -> Option<Input> {
        let generator = Generator::new(spec);
        if generator.least_volume() > LARGEST_VOLUME {
            return None;
        }
        generator.draw(self.seed ^ aim.scale.length, index, aim).ok()
    }

    /// The one input of `spec` that stands for a shape.
    pub fn in_shape(&self, spec: &Spec, shape: &[Narrowing]) -> Option<Input> {
        let scale = Extent { length: self.reach.length, value: u128::MAX, cases: 1 };
        self.draw(&spec.narrow(shape).ok()?, 0, aim(scale, spec.full_volume() / 20))
    }

    pub fn packs_cases(&self) -> bool {
        self.reach.cases > 1
    }

    /// A sweep would ignore the ends and shapes that the user chose, so such a spec gets none.
    pub fn can_be_swept(&self) -> bool {
        !self.file.spec.is_steered()
    }

    /// How many cases of this length fill one input.
    pub fn cases(&self, length: u64) -> u64 {
        (ELEMENTS_PER_INPUT / length).clamp(1, self.reach.cases)
    }

    /// The spec, with no length above `length`.
    pub fn spec_up_to(&self, length: u64) -> Spec {
        let cap = Extent { length, value: u128::MAX, cases: self.reach.cases };
        self.file.spec.capped(cap).unwrap_or_else(|| self.file.spec.clone())
    }

    /// The tokens and letters in an input that is filled with cases of this length.
    pub fn volume(&self, length: u64) -> u64 {
        self.spec_up_to(length).full_volume().saturating_mul(self.cases(length))
    }
}

/// Aims at an input of this scale, and gives up once the failed attempts cost many times its `volume`.
pub fn aim(scale: Extent, volume: u64) -> Aim {
    let max_waste = volume.saturating_mul(100).clamp(200_000, 30_000_000);
    Aim { scale, leeway: 0.0, max_waste: Some(max_waste) }
}
