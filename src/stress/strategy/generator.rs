//! The inputs that the user's generator prints, one for each seed.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use anyhow::{Result, anyhow, bail, ensure};
use refute_generators::Strictness;

use super::{Strategy, from_fn};
use crate::cancel::Cancel;
use crate::judge::Role;
use crate::problem::SpecFile;
use crate::program::Program;
use crate::run::{End, Executable, Input, Limits, Request, Runner, Start};
use crate::stress::Tester;
use crate::stress::candidate::{Candidate, Provenance};
use crate::text;

/// Keeps the generator's seeds of one search apart from those of the next.
const SEED_STRIDE: u64 = 1_000_003;
/// A generator that is seeded from an address prints the same after each warm start. So if its
/// first so many inputs are equal, a cold start is tried.
const EQUAL_INPUTS: u64 = 8;

/// In bytes. No judge's test is larger, and a search could not afford one.
const LARGEST_INPUT: u64 = 128 << 20;

pub(in crate::stress) const SIZE_HINT: &str = "A generator's last argument is a seed, which may be large. If it takes a size, \
    give that first, as in --gen 'gen.py 4'";

/// A generator, and how to run it.
#[derive(Clone)]
pub struct GeneratorProgram {
    pub program: Program,
    /// What the generator's inputs have to obey.
    pub spec: Option<SpecFile>,
    pub seed: u64,
    pub start: Start,
    pub limits: Limits,
}

/// One thread's way to run a generator.
pub struct GeneratorRunner {
    generator: GeneratorProgram,
    runner: Runner,
    /// The first input, until another differs.
    first_input: Option<Vec<u8>>,
    made: u64,
}

impl GeneratorProgram {
    /// The tester's generators, each held to any spec that it has.
    pub(in crate::stress) fn all(tester: &Tester, seed: u64) -> Vec<Self> {
        let programs = tester.programs;
        let limits = programs.limits(Role::Generator).cut_to(tester.hang_time());
        let limits = Limits { output: LARGEST_INPUT, ..limits };
        let with_rules = |program: &Program| Self {
            program: program.clone(),
            spec: tester.premises.spec().cloned(),
            seed,
            start: programs.start,
            limits,
        };
        programs.generators.iter().map(with_rules).collect()
    }

    /// Proposes this generator's inputs from number `first_index` on. `place` is its place in the
    /// search's list. If it `is_optional` and fails, the search goes on without it.
    pub(super) fn strategy(
        &self,
        place: usize,
        jobs: usize,
        first_index: u64,
        is_optional: bool,
    ) -> Box<dyn Strategy> {
        let runners: Arc<[_]> = (0..jobs).map(|_| Mutex::new(self.runner())).collect();
        let has_failed = Arc::new(AtomicBool::new(false));
        from_fn(0, move |turn| {
            if has_failed.load(Relaxed) {
                return None;
            }
            let (runners, has_failed) = (runners.clone(), has_failed.clone());
            let index = first_index + turn;
            Some(Box::new(move |thread, cancel| {
                let made = runners[thread].lock().expect("no worker panicked").make(index, cancel);
                if made.is_err() && is_optional {
                    has_failed.store(true, Relaxed);
                    return Ok(None);
                }
                Ok(made?.map(|input| input.with(Provenance::Generator { generator: place, index })))
            }))
        })
    }

    pub fn runner(&self) -> GeneratorRunner {
        let runner = Runner::new(&self.program.executable, self.start);
        GeneratorRunner { generator: self.clone(), runner, first_input: None, made: 0 }
    }

    /// Generators tend to read their seed into an `int`.
    fn seed_of(&self, index: u64) -> u64 {
        self.seed.wrapping_mul(SEED_STRIDE).wrapping_add(index) % i32::MAX as u64
    }

    /// The generator as the user named it, with the seed of input number `index`.
    pub fn command(&self, index: u64) -> String {
        let (name, seed) = (self.program.source.to_string(), self.seed_of(index).to_string());
        if name.contains(Executable::SEED) {
            name.replace(Executable::SEED, &seed)
        } else {
            format!("{name} {seed}")
        }
    }

    /// What the generator prints for input number `index`, unless it is cancelled.
    fn run(&self, runner: &mut Runner, index: u64, cancel: Cancel) -> Result<Option<Candidate>> {
        let seed = self.seed_of(index);
        // Some generators read the seed from standard input, and some take it from the clock.
        let line = format!("{seed}\n");
        let outcome = runner.run(&Request {
            args: &[seed.to_string()],
            clock: Some(seed),
            cancel: Some(&|| cancel.is_set()),
            ..Request::new(Input::Bytes(line.as_bytes()), self.limits)
        })?;
        if outcome.end == End::Cancelled || !outcome.end.is_success() && cancel.is_set() {
            return Ok(None);
        }
        let who = format_args!("the generator {}, given the seed {seed},", self.program.source);
        if !outcome.end.is_success() {
            let stderr = String::from_utf8_lossy(&outcome.stderr);
            let is_too_large =
                !matches!(outcome.end, End::Exited(_)) || stderr.contains("MemoryError");
            bail!("{who} {}\n{stderr}{}", outcome.end, if is_too_large { SIZE_HINT } else { "" });
        }
        let text = text::clean(&runner.product()?);
        ensure!(
            !text.is_empty(),
            "{who} printed nothing; it must print one input, or write one file"
        );
        let Some(file) = &self.spec else { return Ok(Some(Candidate::raw(text))) };
        let (input, _) = file.spec.read(&text, Strictness::Lenient).map_err(|error| {
            anyhow!("{who} printed an input that breaks {}: {error}", file.path.display())
        })?;
        Ok(Some(Candidate::typed(input)))
    }
}

impl GeneratorRunner {
    /// Input number `index`, unless making it was cancelled.
    pub fn make(&mut self, index: u64, cancel: Cancel) -> Result<Option<Candidate>> {
        let made = self.generator.run(&mut self.runner, index, cancel);
        // A warm start must not get the generator blamed, nor keep it from varying.
        let is_doubtful = match &made {
            Ok(input) => input.as_ref().is_some_and(|input| self.is_stuck_at(input.text())),
            Err(_) => true,
        };
        if !is_doubtful || !self.runner.is_warm() {
            return made;
        }
        let mut cold = Runner::new(&self.generator.program.executable, Start::Cold);
        let again = self.generator.run(&mut cold, index, cancel)?;
        if !matches!((&made, &again), (Ok(Some(warm)), Some(cold)) if warm.text() == cold.text()) {
            self.runner = cold;
        }
        Ok(again)
    }

    /// Notes an input, and says whether it completes a first run of `EQUAL_INPUTS` equal ones.
    fn is_stuck_at(&mut self, text: &[u8]) -> bool {
        self.made += 1;
        if self.made == 1 {
            self.first_input = Some(text.to_vec());
        }
        self.first_input.take_if(|first| first != text);
        self.made == EQUAL_INPUTS && self.first_input.take().is_some()
    }
}
