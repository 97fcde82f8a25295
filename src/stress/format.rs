//! The input's format: given as a spec, learned from examples when it is first needed, or unknown.

use std::cell::OnceCell;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use refute_generators::{Learned, Spec, infer};

use super::{Event, GeneratorProgram, StressTest};
use crate::cancel::Cancel;
use crate::parallel;
use crate::problem::SpecFile;

/// How many of a generator's inputs are wanted.
const WANTED: usize = 300;
/// Learning reads its examples many times, so it takes no more than about this many bytes.
const HUGE: usize = 16 << 20;
/// A generator that has not made enough by now is given up on.
const TOO_SLOW: Duration = Duration::from_secs(30);

pub struct Format<'a> {
    pub given: Option<&'a SpecFile>,
    pub generator: Option<GeneratorProgram>,
    /// How many of the generator's inputs a search has been through, if its failure is one of them.
    pub generated: Option<u64>,
    /// Whether the search itself goes by what is learned, in stages.
    pub is_searched: bool,
    examples: Vec<Vec<u8>>,
    learned: OnceCell<Result<LearnedSpec>>,
}

/// A format, and the number of inputs that it was learned from.
pub struct LearnedSpec {
    pub learned: Learned,
    pub examples: u64,
    /// The counts with which the reference is known not to cope, each with the least that it does.
    pub floors: Vec<(String, i128)>,
}

impl LearnedSpec {
    /// One of its specs, with no count below its floor.
    pub fn floored(&self, spec: &Spec) -> Spec {
        self.floors.iter().fold(spec.clone(), |spec, (name, least)| {
            spec.narrow(&[format!("{name}={least}..1e30")]).unwrap_or(spec)
        })
    }
}

impl<'a> Format<'a> {
    pub fn new(given: Option<&'a SpecFile>, generator: Option<GeneratorProgram>) -> Self {
        Self {
            given,
            generator,
            generated: None,
            is_searched: false,
            examples: Vec::new(),
            learned: OnceCell::new(),
        }
    }

    /// Adds a search's input of this number. A saved input is no example: it may be a minimised
    /// one, which says nothing of what the generator makes.
    pub fn add_generated(&mut self, text: &[u8], number: u64) {
        if self.given.is_none() {
            self.examples.push(text.to_vec());
            self.generated = Some(number + 1);
        }
    }

    /// Adds samples. Of the user's own failing input, which is one of them, a copy counts once.
    pub fn add_samples(&mut self, samples: impl IntoIterator<Item = Vec<u8>>) {
        for sample in samples.into_iter().filter(|_| self.given.is_none()) {
            if !self.examples.contains(&sample) {
                self.examples.push(sample);
            }
        }
    }

    /// The given spec, or else the learned one.
    pub fn spec(&self, test: &StressTest) -> Option<&Spec> {
        let learned = || Some(&self.learned(test)?.as_ref().ok()?.learned.spec);
        self.given.map(|file| &file.spec).or_else(learned)
    }

    /// What came of learning, unless there is a spec or nothing to learn from.
    pub fn learned(&self, test: &StressTest) -> Option<&Result<LearnedSpec>> {
        let can_learn = self.generator.is_some() || !self.examples.is_empty();
        (self.given.is_none() && can_learn).then(|| self.learned.get_or_init(|| self.learn(test)))
    }

    fn learn(&self, test: &StressTest) -> Result<LearnedSpec> {
        let tell = |examples| (test.tell)(Event::Learning { examples });
        // One seed whatever the search's, so that running it again does not save yet another spec.
        let generator = self.generator.clone().map(|it| GeneratorProgram { seed: 0, ..it });
        let made = generator.map(|it| examples_of(&it, test.jobs, test.cancel, tell));
        let made = made.transpose()?.unwrap_or_default();
        let others = self.examples.iter().filter(|example| !made.contains(example));
        let all = Vec::from_iter(made.iter().chain(others).map(Vec::as_slice));
        tell(all.len() as u64);
        let learned = infer(&all)?;
        Ok(LearnedSpec { floors: test.floors(&learned)?, learned, examples: all.len() as u64 })
    }
}

/// The generator's first inputs. `tell` hears how many there are so far.
pub(crate) fn examples_of(
    generator: &GeneratorProgram,
    jobs: usize,
    cancel: Cancel,
    tell: impl Fn(u64) + Sync,
) -> Result<Vec<Vec<u8>>> {
    let (started, shared) = (Instant::now(), Mutex::new((0, 0)));
    let taken = || shared.lock().expect("no worker panicked");
    let has_enough = || {
        let (count, bytes) = *taken();
        is_enough(count, bytes, started.elapsed())
    };
    let give_up = cancel.within(TOO_SLOW);
    let made = parallel::map(WANTED, jobs, || {
        let (mut cursor, tell) = (generator.cursor(), &tell);
        move |index| -> Result<Option<Vec<u8>>> {
            if has_enough() || give_up.is_set() {
                return Ok(None);
            }
            let Some(input) = cursor.make(index as u64, give_up)? else { return Ok(None) };
            let mut taken = taken();
            *taken = (taken.0 + 1, taken.1 + input.text().len());
            tell(taken.0 as u64);
            Ok(Some(input.text().to_vec()))
        }
    });
    let made: Vec<_> = made.into_iter().filter_map(Result::transpose).collect::<Result<_>>()?;
    ensure!(!cancel.is_set(), "Ctrl-C came first");
    ensure!(has_enough(), "the generator is too slow: it made only {} inputs", made.len());
    Ok(made)
}

/// Fewer inputs do if they are slow to make or large, but with under 50 a rare form is easily
/// missed. Huge ones each show much.
fn is_enough(count: usize, bytes: usize, time: Duration) -> bool {
    count >= WANTED
        || (count >= 50 && (time > Duration::from_secs(4) || bytes > HUGE / 8))
        || (count >= 8 && bytes > HUGE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_generator_gives_fewer_examples_but_never_a_handful() {
        let after = |count, seconds| is_enough(count, 5000, Duration::from_secs(seconds));
        assert!(!after(100, 2) && after(100, 8) && !after(20, 30));
    }
}
