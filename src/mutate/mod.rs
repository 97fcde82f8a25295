//! Makes the small, plausible mistakes in a right solution that tests ought to catch.

mod operators;
mod switches;

use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result};
use refute_generators::expand_loop_macros;
use tempfile::TempDir;

use crate::cancel::Cancel;
use crate::program::{self, BuildError, BuildOptions, Program, Source};
use crate::text;
use crate::{files, parallel};
use operators::Grammar;

/// A longer source has an even choice of its mutants taken.
const MOST_MUTANTS: usize = 400;
/// How often a build of all the switches is tried, each time without those that the compiler named.
const BUILDS: usize = 4;

/// One change to a source.
#[derive(Clone)]
pub(crate) struct Mutant {
    pub span: Range<usize>,
    pub replacement: String,
    /// The kind of mistake, in words.
    pub kind: &'static str,
    /// How to make it at run time, which spares it a build of its own.
    switch: Option<switches::Switch>,
}

/// The mutants of one source, and the means to run each.
pub(crate) struct Mutants {
    pub all: Vec<Mutant>,
    /// How many more there would be without a limit.
    pub left_out: usize,
    original: Source,
    text: String,
    /// The source with the switches in it, if that compiles.
    switched: Option<Source>,
    options: BuildOptions,
    folder: TempDir,
}

fn grammar(source: &Source) -> Option<Grammar> {
    match source.language_key()? {
        "c" | "cpp" => Some(Grammar::Cpp),
        "python" | "pypy" => Some(Grammar::Python),
        _ => None,
    }
}

impl Mutants {
    pub fn can_be_made(original: &Source) -> bool {
        grammar(original).is_some()
    }

    pub fn of(original: &Source, options: &BuildOptions) -> Result<Self> {
        let grammar = grammar(original).with_context(|| {
            format!("--mutants needs a reference in C, C++ or Python, unlike {original}")
        })?;
        let path = original.path().context("a source has a path")?;
        let mut text = text::read(path)?;
        if grammar == Grammar::Cpp {
            // Such a macro hides a loop's bounds, and keeps the parser from reading its body.
            text = expand_loop_macros(&text);
        }
        let mut all = operators::mutants(&text, grammar)
            .with_context(|| format!("cannot parse {original}"))?;
        let (found, step) = (all.len(), all.len().max(MOST_MUTANTS));
        all = Vec::from_iter(
            (0..found.min(MOST_MUTANTS)).map(|at| all[at * step / MOST_MUTANTS].clone()),
        );
        let left_out = found - all.len();
        let mut options = options.clone();
        options.include_dirs.push(Path::new(".").join(path).with_file_name(""));
        let folder = files::temporary_folder("mutants")?;
        let mut mutants = Self {
            all,
            left_out,
            original: original.clone(),
            text,
            switched: None,
            options,
            folder,
        };
        mutants.build_switches()?;
        Ok(mutants)
    }

    /// A mutant whose switch the compiler rejects gets a build of its own. If the compiler names
    /// none, they all do.
    fn build_switches(&mut self) -> Result<()> {
        for _ in 0..BUILDS {
            if self.all.iter().all(|it| it.switch.is_none()) {
                break;
            }
            let (text, lines) = switches::insert(&self.text, &self.all);
            let source = self.save("all", &text)?;
            let message = match program::build(&source, &self.options) {
                Err(BuildError::Compile { message, .. }) => message,
                built => {
                    self.switched = Some(built?.source);
                    break;
                }
            };
            let name = source.path().map(files::name).unwrap_or_default();
            let is_named = |line: &usize| message.contains(&format!("{name}:{line}:"));
            let rejected =
                Vec::from_iter(lines.into_iter().filter(|(line, _)| is_named(line)).map(|it| it.1));
            if rejected.is_empty() {
                break;
            }
            rejected.into_iter().for_each(|number| self.all[number].switch = None);
        }
        Ok(())
    }

    /// Does without the switches, unless the program with none of them on `is_right`.
    pub fn check_switches(&mut self, is_right: impl Fn(&Program) -> Result<bool>) -> Result<()> {
        if let Some(source) = &self.switched
            && !is_right(&program::build(source, &self.options)?)?
        {
            self.switched = None;
        }
        Ok(())
    }

    /// Each mutant's program, unless it does not compile or time ran out. `on_built` hears of each.
    pub fn build(
        &self,
        jobs: usize,
        cancel: Cancel,
        on_built: impl Fn() + Sync,
    ) -> Result<Vec<Option<Program>>> {
        let build = |number: usize| {
            let Mutant { span, replacement, switch, .. } = &self.all[number];
            let source = match self.switched.as_ref().filter(|_| switch.is_some()) {
                Some(switched) => {
                    switched.clone().with_variable(switches::VARIABLE, number.to_string())
                }
                None if cancel.is_set() => return Ok(None),
                None => {
                    let text =
                        [&self.text[..span.start], replacement, &self.text[span.end..]].concat();
                    self.save(&number.to_string(), &text)?
                }
            };
            on_built();
            match program::build(&source, &self.options) {
                Err(BuildError::Compile { .. }) => Ok(None),
                built => Ok(Some(built?)),
            }
        };
        parallel::try_map(self.all.len(), jobs, || build)
    }

    /// The options with which its programs are built.
    pub fn options(&self) -> &BuildOptions {
        &self.options
    }

    /// The number of a mutant's first line, and its lines before and after the change.
    pub fn diff(&self, Mutant { span, replacement, .. }: &Mutant) -> (usize, String, String) {
        let start = self.text[..span.start].rfind('\n').map_or(0, |at| at + 1);
        let end = self.text[span.end..].find('\n').map_or(self.text.len(), |at| span.end + at);
        let after =
            [&self.text[start..span.start], replacement, &self.text[span.end..end]].concat();
        (self.text[..start].matches('\n').count() + 1, self.text[start..end].into(), after)
    }

    fn save(&self, folder: &str, text: &str) -> Result<Source> {
        let name = self.original.path().map(files::name).unwrap_or_default();
        let path = self.folder.path().join(folder).join(name);
        files::write_whole(&path, text.as_bytes())?;
        Ok(self.original.clone().moved_to(path))
    }
}
