//! Inputs in order, so that none is left to chance and a small space gets finished.

use refute_generators::{Enumerator, Sweep};

use super::{InputSpace, MakeInput, Strategy, lazily};
use crate::problem::SpecFile;

struct SmallInputs {
    sweep: Sweep,
    next_turn: u64,
    /// Whether the spec is the only one of the search, so that finishing it finishes the search.
    is_whole_search: bool,
    volume: u64,
}

/// Inputs with small lengths and small values, under caps that grow.
pub fn sweep(space: &InputSpace) -> Box<dyn Strategy> {
    Box::new(SmallInputs {
        sweep: Sweep::new(&space.file.spec, space.reach.cases),
        next_turn: 0,
        is_whole_search: !space.is_stage,
        volume: space.spec_up_to(3).full_volume(),
    })
}

impl Strategy for SmallInputs {
    fn volume(&self) -> u64 {
        self.volume
    }

    fn propose(&mut self, turn: u64) -> Option<MakeInput> {
        let passed_over = turn - std::mem::replace(&mut self.next_turn, turn + 1);
        let input = self.sweep.nth(passed_over as usize)?;
        lazily(|| input)
    }

    fn is_random(&self) -> bool {
        false
    }

    fn is_exhaustive(&self) -> Option<bool> {
        self.is_whole_search.then(|| self.sweep.is_complete())
    }
}

struct AllInputs {
    file: SpecFile,
    rest: Enumerator,
    next_turn: u64,
    has_failed: bool,
}

/// Every valid input once, smallest first.
pub fn exhaustive(file: &SpecFile) -> Box<dyn Strategy> {
    let rest = Enumerator::new(&file.spec);
    Box::new(AllInputs { file: file.clone(), rest, next_turn: 0, has_failed: false })
}

impl Strategy for AllInputs {
    fn propose(&mut self, turn: u64) -> Option<MakeInput> {
        loop {
            self.next_turn += 1;
            match self.rest.next()? {
                Ok(input) if self.next_turn > turn => return lazily(|| Some(input)),
                Ok(_) => {}
                // An error ends the list for all shards, so each has to report it.
                Err(error) => {
                    self.has_failed = true;
                    let context = format!("cannot enumerate input {}", self.next_turn);
                    let error = self.file.explain(error).context(context);
                    return Some(Box::new(|_, _| Err(error)));
                }
            }
        }
    }

    fn is_exhaustive(&self) -> Option<bool> {
        Some(!self.has_failed)
    }
}
