//! Has another strategy's inputs run in a variant of the solution, once that is built.

use super::{Pace, Readiness, Recipe, Strategy};
use crate::stress::candidate::Candidate;
use crate::stress::executor::{Observation, Variant};
use crate::stress::second_build::SecondBuild;

pub struct Under {
    inner: Box<dyn Strategy>,
    variant: Variant,
    build: Option<SecondBuild>,
}

impl Under {
    pub fn boxed(
        inner: Box<dyn Strategy>,
        variant: Variant,
        build: Option<&SecondBuild>,
    ) -> Box<dyn Strategy> {
        Box::new(Self { inner, variant, build: build.cloned() })
    }
}

impl Strategy for Under {
    fn pace(&self) -> Pace {
        Pace { is_urgent: false, ..self.inner.pace() }
    }

    fn readiness(&self, is_due: bool) -> Readiness {
        let Some(build) = &self.build else { return Readiness::Ready };
        if is_due {
            build.start();
        }
        match build.finished() {
            None => Readiness::Waiting,
            Some(None) => Readiness::Never,
            Some(Some(_)) => Readiness::Ready,
        }
    }

    fn propose(&mut self, turn: u64) -> Option<Recipe> {
        let (recipe, variant) = (self.inner.propose(turn)?, self.variant);
        // A shape at full size is there to be timed, which takes the ordinary build.
        let assign = move |it: Candidate| if it.shape().is_some() { it } else { it.under(variant) };
        Some(Box::new(move |thread, cancel| Ok(recipe(thread, cancel)?.map(assign))))
    }

    fn learns(&self) -> bool {
        self.inner.learns()
    }

    fn observe(&mut self, candidate: &Candidate, seen: &Observation) {
        self.inner.observe(candidate, seen);
    }
}
