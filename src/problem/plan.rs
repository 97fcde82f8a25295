//! The test plan: how each test that is not simply a file in `samples/` or `tests/` is made.

use std::collections::HashSet;
use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use refute_generators::Narrowing;
use serde::Deserialize;

use super::{Group, Test, did_you_mean, groups_of};
use crate::files;
use crate::program::Source;

const MOST_TESTS: u32 = 10_000;

/// The rules by which tests are drawn from a spec. Each version keeps its bytes for ever.
#[derive(Clone, Copy, PartialEq)]
pub enum Planning {
    Version1,
    Version2 { has_default_plan: bool },
}

/// A test that is still to be made.
#[derive(Clone)]
pub struct PlannedTest {
    pub name: String,
    pub groups: Vec<String>,
    pub points: Option<f64>,
    pub recipe: Recipe,
}

#[derive(Clone)]
#[expect(clippy::large_enum_variant, reason = "a plan is small, and is made once")]
pub enum Recipe {
    File(PathBuf),
    /// From the spec, under the narrowing of the test's groups and then `with`.
    Spec {
        with: Vec<Narrowing>,
        /// The rules of the test's groups. They are filled in when the test is made.
        rules: Vec<String>,
        seed: u64,
    },
    Program {
        source: Source,
        args: Vec<String>,
        /// Takes the place of `{seed}` in the arguments. A package's generators have none.
        seed: Option<u64>,
    },
}

/// A `[[tests]]` table as written.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Table {
    name: Option<String>,
    group: Option<String>,
    points: Option<f64>,
    count: Option<u32>,
    with: Option<Vec<Narrowing>>,
    file: Option<String>,
    generator: Option<String>,
    #[serde(default)]
    args: Vec<String>,
}

/// A test's seed follows from its name alone, so that adding an entry changes no other test.
pub fn seed_of(name: &str) -> u64 {
    let [a, b, c, d, ..] = *blake3::hash(name.as_bytes()).as_bytes();
    // Generators tend to read their seed into an `int`.
    u64::from(u32::from_be_bytes([a, b, c, d]) >> 1)
}

/// A generator's arguments as it gets them.
pub fn seeded_args(args: &[String], seed: Option<u64>) -> Vec<String> {
    let Some(seed) = seed else { return args.to_vec() };
    args.iter().map(|arg| arg.replace("{seed}", &seed.to_string())).collect()
}

/// The entries of `tables`, whose names must differ from each other's and from those of `files`.
pub(super) fn entries(
    tables: &[Table],
    groups: &[Group],
    files: &[Test],
    locate: impl Fn(&str, &str) -> Result<PathBuf>,
) -> Result<Vec<PlannedTest>> {
    let mut entries = Vec::new();
    for (number, table) in (1..).zip(tables) {
        entries.extend(
            table
                .entries(groups, &locate)
                .with_context(|| format!("in [[tests]] number {number}"))?,
        );
    }
    let mut names: HashSet<_> = files.iter().map(|test| &test.name).collect();
    for PlannedTest { name, .. } in &entries {
        ensure!(names.insert(name), "two tests are called `{name}`; give one another name");
    }
    Ok(entries)
}

impl Table {
    fn entries(
        &self,
        groups: &[Group],
        locate: impl Fn(&str, &str) -> Result<PathBuf>,
    ) -> Result<Vec<PlannedTest>> {
        let stem = self.file.as_ref().and_then(|file| Path::new(file).file_stem()?.to_str());
        let base = self.name.as_deref().or(stem).context("give it a `name`")?;
        let is_plain = base.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
        ensure!(is_plain && !base.is_empty(), "give it a `name` of letters, digits, - and _");
        let count = self.count.unwrap_or(1);
        ensure!((1..=MOST_TESTS).contains(&count), "`count` is from 1 to {MOST_TESTS}");
        ensure!(
            self.points.is_none_or(|it| it.is_finite() && it >= 0.0),
            "give 0 or more `points`"
        );
        let known = || groups.iter().map(|group| group.name.as_str());
        if let Some(group) = self.group.as_ref().filter(|group| known().all(|name| name != *group))
        {
            bail!("there is no group `{group}`{}", did_you_mean(group, known()));
        }
        let folder = self.group.as_ref().map(|group| format!("{group}/")).unwrap_or_default();
        let entry = |number: u32| {
            let suffix = self.count.map(|_| format!("-{number}")).unwrap_or_default();
            let name = format!("{folder}{base}{suffix}");
            let recipe = self.recipe(seed_of(&name), &locate)?;
            Ok(PlannedTest { groups: groups_of(groups, &name)?, name, points: self.points, recipe })
        };
        (1..=count).map(entry).collect()
    }

    fn recipe(&self, seed: u64, locate: impl Fn(&str, &str) -> Result<PathBuf>) -> Result<Recipe> {
        ensure!(self.args.is_empty() || self.generator.is_some(), "`args` needs a `generator`");
        Ok(match (&self.file, &self.generator, &self.with) {
            (Some(file), None, None) => Recipe::File(locate("test", file)?),
            (None, Some(generator), None) => Recipe::Program {
                source: Source::file(&locate("generator", generator)?)?,
                args: self.args.clone(),
                seed: Some(seed),
            },
            (None, None, with) => {
                Recipe::Spec { with: with.clone().unwrap_or_default(), rules: Vec::new(), seed }
            }
            _ => bail!("give only one of `file`, `generator` and `with`"),
        })
    }
}

/// The same on every machine, for the manifest.
impl fmt::Display for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::File(path) => write!(f, "file {}", files::name(path)),
            Self::Spec { with, rules, seed } => {
                write!(f, "gen --seed {seed}")?;
                for rule in rules {
                    write!(f, " --require {}", shlex::try_quote(rule).unwrap_or(rule.into()))?;
                }
                with.iter().try_for_each(|narrowing| write!(f, " --with {narrowing}"))
            }
            Self::Program { source, args, seed } => {
                let name = source.path().map_or_else(|| source.to_string(), files::name);
                write!(f, "{name} {}", seeded_args(args, *seed).join(" "))
            }
        }
    }
}
