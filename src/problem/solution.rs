//! A problem's listed solutions, and what it expects of each.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use serde::Deserialize;

use super::Verdict::{self, AC, MLE, OLE, RE, TLE, WA};
use super::{Group, did_you_mean, is_scored};
use crate::program::Source;

/// A stated score may be off by this much, since people round to two places.
const ROUNDING: f64 = 0.005;

#[derive(Clone)]
pub struct Solution {
    pub source: Source,
    /// `verify` reports the first of these that is not met.
    pub expectations: Vec<Expectation>,
}

#[derive(Clone)]
pub struct Expectation {
    /// Without a scope, the rule is about all the tests.
    pub scope: Option<Scope>,
    pub rule: Rule,
}

/// The tests in a group, or those that match a pattern.
#[derive(Clone)]
pub struct Scope {
    pub name: String,
    pub tests: Vec<String>,
    /// True if the score on these tests is the score on the problem, as with Kattis's `secret`.
    pub has_whole_score: bool,
}

#[derive(Clone)]
pub enum Rule {
    /// The solution gets one of the `wanted` verdicts, of which the first is the likeliest. Beside
    /// that one, the `tolerated` verdicts may occur.
    Overall {
        wanted: Vec<Verdict>,
        tolerated: Vec<Verdict>,
    },
    /// Every test gets one of these verdicts.
    Permitted(Vec<Verdict>),
    /// Some test gets one of these verdicts.
    Required(Vec<Verdict>),
    Score {
        least: f64,
        most: f64,
    },
    /// The solution does not earn all the points.
    PartialScore,
    /// Some test of the group gets this verdict, or with `AC`, every one.
    InGroup {
        group: String,
        verdict: Verdict,
    },
    /// The checker says this on some test.
    Message(String),
    /// The checker fails, as it should on a better answer than the jury's.
    CheckerFails,
}

impl Solution {
    pub fn new(source: Source, wanted: &[Verdict], tolerated: &[Verdict]) -> Self {
        let rule = Rule::Overall { wanted: wanted.into(), tolerated: tolerated.into() };
        Self { source, expectations: vec![rule.into()] }
    }

    /// The rules that are about all the tests.
    pub fn rules(&self) -> impl Iterator<Item = &Rule> {
        self.expectations.iter().filter(|own| own.scope.is_none()).map(|own| &own.rule)
    }

    /// The verdicts of which it should get one, the likeliest first.
    pub fn wanted(&self) -> &[Verdict] {
        for rule in self.rules() {
            if let Rule::Overall { wanted, .. } = rule {
                return wanted;
            }
        }
        &[AC]
    }

    pub fn likeliest_verdict(&self) -> Verdict {
        self.wanted()[0]
    }

    /// The most points that it should earn, if that is less than all.
    pub fn score_limit(&self, groups: &[Group]) -> Option<f64> {
        self.rules().find_map(|rule| match *rule {
            Rule::Score { most, .. } if most < full_score(groups) => Some(most),
            _ => None,
        })
    }

    /// Whether a timeout on some test may be as expected.
    pub fn may_time_out(&self) -> bool {
        self.rules().any(|rule| {
            matches!(rule, Rule::Overall { wanted, tolerated }
                if wanted.contains(&TLE) || tolerated.contains(&TLE))
        })
    }

    pub fn is_partial(&self) -> bool {
        self.rules().any(|rule| matches!(rule, Rule::PartialScore))
    }

    /// Lets it time out, and drops whatever a timeout on some test could break.
    pub(super) fn allow_timeout(&mut self) {
        self.expectations.retain(|own| !own.rule.is_detail());
        for own in &mut self.expectations {
            if let Rule::Overall { wanted, .. } = &mut own.rule {
                wanted.push(TLE);
            }
        }
    }
}

impl From<Rule> for Expectation {
    fn from(rule: Rule) -> Self {
        Self { scope: None, rule }
    }
}

impl Rule {
    /// A score within these bounds, which somebody may have rounded.
    pub(super) fn score_near(least: f64, most: f64) -> Self {
        Self::Score { least: least - ROUNDING, most: most + ROUNDING }
    }

    /// True for a rule that says more than a folder such as `wrong_answer` can.
    pub fn is_detail(&self) -> bool {
        !matches!(self, Self::Overall { .. } | Self::PartialScore)
    }
}

/// A `[[solutions]]` table as written.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Table {
    pub path: String,
    expect: Option<Verdict>,
    #[serde(default)]
    groups: BTreeMap<String, Verdict>,
    score: Option<Score>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a number of points, or the least and the most as in [30, 50]")]
enum Score {
    Exactly(f64),
    Between(f64, f64),
}

impl Table {
    pub fn read(&self, source: Source, groups: &[Group]) -> Result<Solution> {
        let known = || groups.iter().map(|group| group.name.as_str());
        if let Some(name) = self.groups.keys().find(|name| known().all(|group| group != *name)) {
            bail!("there is no group `{name}`{}", did_you_mean(name, known()));
        }
        let in_order = known().filter_map(|name| Some((name.to_owned(), *self.groups.get(name)?)));
        let mut rules =
            Vec::from_iter(in_order.map(|(group, verdict)| Rule::InGroup { group, verdict }));
        let failure = self.groups.values().copied().find(|verdict| *verdict != AC);
        if let Some(Score::Exactly(least @ most) | Score::Between(least, most)) = self.score {
            ensure!(least <= most, "write the least score first: `score = [{most}, {least}]`");
            let full = full_score(groups);
            ensure!(least <= full + ROUNDING, "no solution can score {least}: the most is {full}");
            rules.push(Rule::score_near(least, most));
        }
        if let (Some(AC), Some(verdict)) = (self.expect, failure) {
            bail!("a solution that gets {verdict} in a group is not AC, so drop `expect`");
        }
        ensure!(self.expect.is_some() || !rules.is_empty(), "give `expect`, `groups` or `score`");
        let wanted: &[Verdict] = match self.expect.or(failure) {
            Some(verdict) => &[verdict],
            None if self.groups.len() == groups.len() && !groups.is_empty() => &[AC],
            // Any verdict will do, as long as the other rules hold.
            None => &[WA, TLE, MLE, RE, OLE, AC],
        };
        let mut solution = Solution::new(source, wanted, &[]);
        solution.expectations.extend(rules.into_iter().map(Expectation::from));
        Ok(solution)
    }
}

/// What a right solution scores.
pub fn full_score(groups: &[Group]) -> f64 {
    if is_scored(groups) { groups.iter().map(|group| group.points).sum() } else { 100.0 }
}
