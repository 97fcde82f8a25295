//! The `submissions` folder of a 2025-09 package, with what is expected of each in `submissions.yaml`.

use anyhow::{Result, bail};
use serde_json::json;

use super::data::Folder;
use crate::problem::Verdict::{self, AC, CE, MLE, OLE, RE, TLE, WA};
use crate::problem::export::Package;
use crate::problem::export::groups::rounded;
use crate::problem::export::submissions::{ALL_POINTS, place_all};
use crate::problem::{Expectation, Problem, Rule, Solution, full_score, is_scored};

/// The format's verdicts.
const ALL: [&str; 4] = ["AC", "WA", "TLE", "RTE"];
/// The folders that by default permit one failure and no other.
const STRICT_FOLDERS: [(&str, &str); 3] =
    [("WA", "wrong_answer"), ("TLE", "time_limit_exceeded"), ("RTE", "run_time_error")];

/// If the package `accepts_more`, a test that is WA with a partial score is AC in it.
pub(super) fn write(
    package: &mut Package,
    problem: &Problem,
    folders: &[Folder],
    accepts_more: bool,
) -> Result<()> {
    let needs = |solution: &Solution| {
        let mut wanted = names(solution.wanted());
        if accepts_more && wanted.contains(&"WA") {
            wanted = names(&[&[AC], solution.wanted()].concat());
        }
        wanted
    };
    let placed = place_all(package, problem, "__main__", |solution| {
        if solution.wanted().contains(&CE) {
            bail!("the format has no folder for CE");
        }
        if solution.rules().any(|rule| matches!(rule, Rule::CheckerFails)) {
            bail!("the format has no folder for one that makes the checker fail");
        }
        Ok(folder(&needs(solution), solution, problem))
    })?;

    let mut text = String::new();
    let mut relaxed = Vec::new();
    for (name, solution) in &placed {
        let home = name.split('/').next().unwrap_or_default();
        let mut entry = Entry::new(needs(solution), permitted(solution, problem));
        for expectation in &solution.expectations {
            if !entry.add(expectation, problem, folders, accepts_more) {
                package.warn(format!(
                    "submissions.yaml cannot say all that is expected of {}",
                    solution.source
                ));
            }
        }
        let is_strict = STRICT_FOLDERS.iter().any(|(_, folder)| *folder == home);
        if is_strict && entry.permitted.len() > 2 && !relaxed.contains(&home) {
            text += &format!("{home}:\n  permitted: {}\n", json!(ALL));
            relaxed.push(home);
        }
        if home != "accepted" || !entry.details.is_empty() {
            text += &format!("{}:\n{}", json!(name), entry.text());
        }
    }
    if !text.is_empty() {
        package.write("submissions/submissions.yaml", text)?;
    }
    Ok(())
}

/// The format's names for these verdicts. It has none of its own for too much memory or output.
fn names(verdicts: &[Verdict]) -> Vec<&'static str> {
    let name = |verdict: &Verdict| match verdict {
        AC => "AC",
        WA => "WA",
        TLE => "TLE",
        RE | MLE | OLE | CE => "RTE",
    };
    ALL.into_iter().filter(|known| verdicts.iter().any(|own| name(own) == *known)).collect()
}

fn folder(needs: &[&str], solution: &Solution, problem: &Problem) -> &'static str {
    let full = full_score(&problem.groups);
    let falls_short = |rule: &Rule| match rule {
        Rule::Score { most, .. } => *most < full,
        other => matches!(other, Rule::PartialScore),
    };
    if needs == ["AC"] && !solution.rules().any(falls_short) {
        return "accepted";
    }
    if needs.contains(&"AC") {
        return "mixed";
    }
    let strict = STRICT_FOLDERS.iter().find(|(verdict, _)| needs == [*verdict]);
    strict.map_or("rejected", |(_, folder)| folder)
}

/// A wrong solution in a `problem.toml` may also fail in any other way.
fn permitted(solution: &Solution, problem: &Problem) -> Vec<&'static str> {
    if !problem.imported && solution.likeliest_verdict() != AC {
        return ALL.into();
    }
    let mut verdicts = [&[AC], solution.wanted()].concat();
    for rule in solution.rules() {
        if let Rule::Overall { tolerated, .. } = rule {
            verdicts.extend(tolerated);
        }
    }
    names(&verdicts)
}

/// What `submissions.yaml` says of one submission.
struct Entry {
    required: Vec<&'static str>,
    permitted: Vec<&'static str>,
    /// Its other keys, each with its value.
    details: Vec<(String, String)>,
}

impl Entry {
    fn new(needs: Vec<&'static str>, permitted: Vec<&'static str>) -> Self {
        Self { required: needs, permitted, details: Vec::new() }
    }

    /// Returns false if the expectation is one that it cannot hold.
    fn add(
        &mut self,
        Expectation { scope, rule }: &Expectation,
        problem: &Problem,
        folders: &[Folder],
        accepts_more: bool,
    ) -> bool {
        let is_scored = is_scored(&problem.groups);
        let range = |least: f64, most: f64| json!([rounded(least.max(0.0)), rounded(most)]);
        let (key, value) = match rule {
            Rule::Overall { .. } => return true,
            Rule::Score { least, most }
                if is_scored && scope.as_ref().is_none_or(|own| own.has_whole_score) =>
            {
                ("score".to_owned(), range(*least, *most))
            }
            _ if scope.is_some() => return false,
            Rule::Permitted(verdicts) => {
                self.permitted.retain(|name| names(verdicts).contains(name));
                self.required.retain(|name| names(verdicts).contains(name));
                return true;
            }
            Rule::Required(verdicts) => {
                self.required = names(verdicts);
                return true;
            }
            Rule::PartialScore if is_scored => {
                ("score".to_owned(), range(0.0, full_score(&problem.groups) - ALL_POINTS))
            }
            Rule::Message(message) => ("message".to_owned(), json!(message)),
            Rule::InGroup { group, verdict } => {
                let own = folders
                    .iter()
                    .filter(|folder| folder.group.is_some_and(|own| own.name == *group));
                let own = Vec::from_iter(own);
                let may_be_accepted = accepts_more && own.iter().any(|own| !own.is_pass_fail());
                let pattern = match own[..] {
                    [] => return false,
                    _ if may_be_accepted && *verdict == WA => return false,
                    [only] => only.name.clone(),
                    // The folders of one group start with the same number.
                    [first, ..] => {
                        format!("{}-*", first.name.split('-').next().unwrap_or_default())
                    }
                };
                let key = if *verdict == AC { "permitted" } else { "required" };
                (pattern, json!({ key: names(&[*verdict]) }))
            }
            _ => return false,
        };
        // A stated score says more than that the score is partial, and comes after it.
        self.details.retain(|(known, _)| *known != key);
        self.details.push((key, value.to_string()));
        true
    }

    fn text(&self) -> String {
        let mut text = format!("  permitted: {}\n", json!(self.permitted));
        if !self.required.is_empty() && !self.required.contains(&"AC") {
            text += &format!("  required: {}\n", json!(self.required));
        }
        for (key, value) in &self.details {
            text += &format!("  {key}: {value}\n");
        }
        text
    }
}
