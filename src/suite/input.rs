//! Makes a test's input from its recipe.

use std::collections::HashMap;
use std::slice::from_ref;
use std::sync::Mutex;

use anyhow::{Context, Result, anyhow, bail, ensure};
use refute_generators::{Choice, Narrowing};

use super::cache::{CacheKey, CachedFile, NewFile};
use super::rules::{InputRules, Rejection, shape_basis};
use crate::judge::{Draws, Programs, Role};
use crate::problem::{Inputs, PlannedTest, Planning, Recipe, seeded_args};
use crate::program::Program;
use crate::run::{Input, Limits, Request, Runner, Start};
use crate::text;

/// From version 2 on, an input that a validator rejects is drawn again up to this many times.
const REDRAWS: u64 = 30;

/// The name, in the cache, of the reason why an input is invalid.
const REJECTION: &str = "rejection";
/// The same for the reason why no input could be drawn, which may take long to find out.
const IMPOSSIBLE: &str = "impossible";

pub struct InputMaker<'a> {
    rules: InputRules<'a>,
    /// The built generators, by the names of their sources.
    generators: HashMap<String, Program>,
    limits: Limits,
    key: CacheKey,
    draws: Mutex<Draws>,
    on_warning: fn(&str),
}

impl<'a> InputMaker<'a> {
    pub fn new(rules: InputRules<'a>, programs: &Programs, on_warning: fn(&str)) -> Result<Self> {
        let generators = programs
            .generators
            .iter()
            .map(|program| (program.source.to_string(), program.clone()))
            .collect();
        Ok(Self {
            key: rules.key()?,
            rules,
            generators,
            limits: programs.limits(Role::Generator),
            draws: Mutex::default(),
            on_warning,
        })
    }

    /// A valid input, and the recipe that gave it, with the seed and all the narrowings that were
    /// used in the end.
    pub fn make(&self, entry: &PlannedTest) -> Result<(CachedFile, Recipe)> {
        let Recipe::Spec { with, seed, .. } = &entry.recipe else {
            return Ok((self.make_from(&entry.recipe, entry)?, entry.recipe.clone()));
        };
        let group = self.rules.common_group(&entry.groups);
        let spec = self.rules.spec.as_ref().map(|file| shape_basis(file, &group));
        let spec = spec.transpose().map_err(Rejection::Impossible)?;
        let spec = spec.as_ref();
        let mut evenly = Vec::new();
        let mut last_seed = *seed;
        if self.rules.problem.planning != Planning::Version1 {
            // A setter who plans a range wants values from across its whole width.
            let ranges = with.iter().filter(|narrowing| narrowing.is_range());
            evenly.extend(ranges.map(|range| range.with_choice(Choice::Uniform)));
            evenly.retain(|even| {
                !with.contains(even) && spec.is_some_and(|spec| spec.narrow(from_ref(even)).is_ok())
            });
            last_seed += REDRAWS;
        }
        if let Some(shape) = spec.and_then(|spec| spec.overridden_shape(&group.with, with)) {
            bail!(Rejection::WrongShape(shape.clone()));
        }
        let mut with = [&group.with[..], with, &evenly].concat();
        let mut seed = *seed;
        loop {
            let recipe = Recipe::Spec { with: with.clone(), rules: group.require.clone(), seed };
            let made = self.make_from(&recipe, entry);
            self.note_draw(made.as_ref().err().and_then(|error| error.downcast_ref()));
            let error = match made {
                Ok(made) => return Ok((made, recipe)),
                Err(error) => error,
            };
            match error.downcast_ref() {
                Some(Rejection::Invalid(_)) if seed < last_seed => seed += 1,
                // Drawing each value evenly undoes a shape such as `equal`, and the shape matters more.
                Some(Rejection::WrongShape(shape)) => {
                    let before = with.len();
                    with.retain(|even| {
                        even.field() != shape.field() || *even.choice() != Choice::Uniform
                    });
                    if with.len() == before {
                        return Err(error);
                    }
                }
                _ => return Err(error),
            }
        }
    }

    fn note_draw(&self, rejection: Option<&Rejection>) {
        let mut draws = self.draws.lock().expect("no worker panicked");
        let why = match rejection {
            Some(Rejection::Invalid(why)) => Some(&**why),
            Some(_) => return,
            None => None,
        };
        if let Some(warning) = draws.note(why) {
            (self.on_warning)(&format!(
                "most inputs {warning}\nSo the default plan is slow and thin. State the rule in the spec if you can; `refute build --harden` grows valid tests from the samples"
            ));
        }
    }

    fn make_from(&self, recipe: &Recipe, entry: &PlannedTest) -> Result<CachedFile> {
        let group = self.rules.common_group(&entry.groups);
        let validator_args = self.rules.args(&entry.name);
        let fetch = |key: CacheKey, make: &dyn Fn() -> Result<NewFile>| {
            let key = key.value((&group.with, &group.require, &validator_args));
            if let Some(why) = key.clone().recall(REJECTION) {
                bail!(Rejection::Invalid(why));
            }
            if let Some(why) = key.clone().recall(IMPOSSIBLE) {
                bail!(Rejection::Impossible(anyhow!(why)));
            }
            let made = key.clone().fetch("test.in", || {
                let fresh = make()?;
                self.rules.check(&fresh.text, &group, &validator_args).map(|()| fresh)
            });
            let (name, why) = match made.as_ref().err().and_then(|error| error.downcast_ref()) {
                Some(Rejection::Invalid(why)) => (REJECTION, why.clone()),
                Some(Rejection::Impossible(why)) => (IMPOSSIBLE, format!("{why:#}")),
                _ => return made,
            };
            key.fetch(name, || Ok(NewFile::sure(why.into())))?;
            made
        };
        let key = self.key.clone();
        match recipe.clone() {
            Recipe::File(path) => {
                let text = text::read_test(&path)?;
                fetch(key.value("file").bytes(&text), &|| Ok(NewFile::sure(self.rules.tidy(&text))))
            }
            Recipe::Spec { with, rules, seed } => fetch(key.value((&with, seed)), &|| {
                self.draw(&rules, &with, seed).map(NewFile::sure)
            }),
            Recipe::Program { source, args, seed } => {
                let args = seeded_args(&args, seed);
                let program = &self.generators[&source.to_string()];
                fetch(key.value(&args).program(Some(program))?, &|| {
                    generate(program, &args, self.limits)
                })
            }
        }
    }

    fn draw(&self, rules: &[String], with: &[Narrowing], seed: u64) -> Result<Vec<u8>> {
        let file = self.rules.spec.as_ref();
        let file =
            file.context("it has no `file` or `generator`, and the problem has no `spec`")?;
        let narrowed =
            file.restricted(rules, with).context("its `with` in problem.toml does not fit");
        let drawn = narrowed.and_then(|file| Inputs::new(&file).generate(seed));
        Ok(drawn.map_err(Rejection::Impossible)?)
    }
}

fn generate(generator: &Program, args: &[String], limits: Limits) -> Result<NewFile> {
    let mut runner = Runner::new(&generator.executable, Start::Cold);
    // The two runs see different clocks, so a generator that is seeded by the time prints two texts.
    let mut run = |clock| {
        let outcome = runner.run(&Request {
            args,
            clock: Some(clock),
            ..Request::new(Input::Bytes(b""), limits)
        })?;
        let source = &generator.source;
        let stderr = String::from_utf8_lossy(&outcome.stderr);
        ensure!(outcome.end.is_success(), "the generator {source} {}\n{stderr}", outcome.end);
        Ok(runner.product()?)
    };
    let text = run(1)?;
    Ok(NewFile { is_doubtful: run(2)? != text, text })
}
