//! Groups of tests that are worth points.

use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow, ensure};
use globset::{GlobBuilder, GlobMatcher};
use refute_generators::Narrowing;
use serde::{Deserialize, Serialize};

use super::spec::describe_limits;
use super::test_names::{HARDENED, SAMPLES, is_extra};
use super::{MANIFEST, SpecFile, did_you_mean};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Group {
    pub name: String,
    #[serde(default)]
    pub points: f64,
    #[serde(default)]
    pub scoring: Scoring,
    /// Earlier groups. Unless they are all fully accepted, this one scores 0.
    #[serde(default)]
    pub depends_on: Vec<String>,
    /// Patterns for the names of its tests, besides those in the folder of its own name.
    #[serde(default)]
    pub tests: Vec<String>,
    /// The narrowing that all its tests obey.
    #[serde(default)]
    pub with: Vec<Narrowing>,
    /// The conditions, in the spec language, that all its tests obey.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub require: Vec<String>,
    /// The patterns in `tests`, compiled when they are first needed.
    #[serde(skip)]
    pub matchers: OnceLock<Vec<GlobMatcher>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scoring {
    #[default]
    AllOrNothing,
    PerTest,
    /// The worst test's share of the points, for a checker that gives partial scores.
    Min,
}

impl Group {
    /// Whether tests are made for it. One that names its tests by pattern alone wants no others.
    pub fn is_planned(&self) -> bool {
        self.tests.is_empty() || self.has_limits()
    }

    /// Whether it allows fewer inputs than the problem does.
    pub fn has_limits(&self) -> bool {
        !self.with.is_empty() || !self.require.is_empty()
    }

    /// Its `with` and `require`, for a message.
    pub fn limits(&self) -> String {
        describe_limits(&self.require, &self.with)
    }

    /// The spec of its inputs, given that of the `whole` problem.
    pub fn spec(&self, whole: &SpecFile) -> Result<SpecFile> {
        let restricted = whole.restricted(&self.require, &self.with);
        restricted.with_context(|| format!("in the group `{}` of {MANIFEST}", self.name))
    }

    /// A group with the limits of all the `groups` that a test is in, given their `names`.
    pub fn common(groups: &[Self], names: &[String]) -> Self {
        let own = groups.iter().filter(|group| names.contains(&group.name));
        Self {
            name: names.join(" and "),
            with: own.clone().flat_map(|group| group.with.clone()).collect(),
            require: own.flat_map(|group| group.require.clone()).collect(),
            ..Self::default()
        }
    }

    fn matchers(&self) -> Result<&[GlobMatcher]> {
        if let Some(matchers) = self.matchers.get() {
            return Ok(matchers);
        }
        let compiled = self
            .tests
            .iter()
            .map(|pattern| compile(&mut GlobBuilder::new(pattern)))
            .collect::<Result<_>>();
        let compiled =
            compiled.with_context(|| format!("in the tests of the group `{}`", self.name))?;
        Ok(self.matchers.get_or_init(|| compiled))
    }

    pub fn names_hardened_tests(&self) -> bool {
        self.tests.iter().any(|pattern| pattern.starts_with(HARDENED))
    }
}

/// Checks that the groups make sense together.
pub(super) fn check(groups: &[Group]) -> Result<()> {
    for (at, Group { name, points, depends_on, .. }) in groups.iter().enumerate() {
        let earlier = || groups[..at].iter().map(|group| group.name.as_str());
        ensure!(earlier().all(|other| other != name), "two groups are called `{name}`; rename one");
        ensure!(
            super::file_name(name).is_ok(),
            "a group's name is a folder's too, unlike `{name}`"
        );
        ensure!(points.is_finite() && *points >= 0.0, "the group `{name}` needs 0 or more points");
        for needed in depends_on {
            ensure!(
                earlier().any(|other| other == needed),
                "the group `{name}` depends on `{needed}`, which is not a group before it{}",
                did_you_mean(needed, earlier())
            );
        }
    }
    Ok(())
}

/// Whether the groups set the score. If none is worth points, it is a percentage.
pub fn is_scored(groups: &[Group]) -> bool {
    groups.iter().any(|group| group.points > 0.0)
}

/// The names of the groups that a test is in.
pub fn groups_of(groups: &[Group], test: &str) -> Result<Vec<String>> {
    let mut names = Vec::new();
    let path = test.strip_prefix(HARDENED).filter(|rest| rest.contains('/')).unwrap_or(test);
    let folder = path.split_once('/').map(|(folder, _)| folder);
    for group in groups {
        let is_named = group.matchers()?.iter().any(|matcher| matcher.is_match(test));
        if is_named || folder == Some(&group.name) {
            names.push(group.name.clone());
        }
    }
    Ok(names)
}

/// Warns of what would skew the score in silence. `tests` are the names of all files and entries.
pub(super) fn slips(groups: &[Group], tests: &[&str]) -> Result<Vec<String>> {
    let mut slips = Vec::new();
    // Then the default plan fills each group.
    if tests.iter().all(|test| is_extra(test)) {
        return Ok(slips);
    }
    for group in groups {
        let name = &group.name;
        for (pattern, matcher) in group.tests.iter().zip(group.matchers()?) {
            // Hardened tests come later.
            if !pattern.starts_with(HARDENED) && !tests.iter().any(|test| matcher.is_match(test)) {
                slips.push(format!("`{pattern}` in the group `{name}` matches no test"));
            }
        }
    }
    let homes = tests.iter().map(|test| groups_of(groups, test)).collect::<Result<Vec<_>>>()?;
    let mut homeless = (tests.iter().zip(&homes))
        .filter(|(test, home)| home.is_empty() && !test.starts_with(SAMPLES));
    if is_scored(groups)
        && let Some((first, _)) = homeless.next()
    {
        let count = 1 + homeless.count();
        slips.push(format!("tests in no group earn no points: {count}, such as {first}"));
    }
    Ok(slips)
}

/// Compiles a pattern for names, in which `{a,}` may stand for nothing.
pub(super) fn compile(pattern: &mut GlobBuilder) -> Result<GlobMatcher> {
    let glob = pattern.empty_alternates(true).build().map_err(|error| {
        anyhow!("`{}` is no pattern: {}", error.glob().unwrap_or_default(), error.kind())
    })?;
    Ok(glob.compile_matcher())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_matches_as_in_a_shell_but_across_folders() {
        let holds = |pattern: &str, test| {
            let group = Group { name: "g".into(), tests: vec![pattern.into()], ..Group::default() };
            groups_of(&[group], test).map(|names| names == ["g"])
        };
        for (pattern, fits, unfit) in [
            ("a*.in", "a/é.in", "a/bxin"),
            ("**/b?", "x/y/b1", "xb1"),
            ("a/**", "a/b/c", "ab"),
            ("{a,b{,c}}-[0-2]", "bc-1", "ac-1"),
            ("[!]a],\\*", "b,*", "],*"),
        ] {
            assert!(holds(pattern, fits).unwrap() && !holds(pattern, unfit).unwrap(), "{pattern}");
        }
        for pattern in ["[a", "{a", "a}", "[z-a]", "a\\"] {
            assert!(holds(pattern, "a").is_err(), "{pattern}");
        }
    }
}
