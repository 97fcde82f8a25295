//! A Kattis package's `submissions` folder, where a solution's place states its verdict.

use std::collections::HashSet;

use anyhow::{Result, bail};

use super::sources::Files;
use super::{Package, graders, safe_name};
use crate::problem::Verdict::{self, AC, CE, MLE, OLE, RE, TLE, WA};
use crate::problem::{Expectation, Problem, Rule, Solution, full_score, is_scored};
use crate::program::Source;

/// From best to worst. A submission belongs in the folder of its worst verdict.
const FOLDERS: [&str; 4] = ["accepted", "wrong_answer", "time_limit_exceeded", "run_time_error"];
/// A score that is within this much of the most is the most, but for rounding.
pub(super) const ALL_POINTS: f64 = 0.01;

pub(super) fn write(package: &mut Package, problem: &Problem) -> Result<()> {
    let is_scored = is_scored(&problem.groups);
    let placed = place_all(package, problem, "main", |solution| {
        folder_by_score(solution, problem).map_or_else(|| folder(solution, is_scored), Ok)
    })?;
    let is_lost = |Expectation { scope, rule }: &Expectation| {
        scope.is_some()
            || rule.is_detail() && !matches!(rule, Rule::Permitted(_) | Rule::Required(_))
    };
    for (_, solution) in placed.iter().filter(|(_, own)| own.expectations.iter().any(is_lost)) {
        package.warn(format!(
            "this format cannot hold the score, groups or messages that are expected of {}; only its verdict is kept",
            solution.source
        ));
    }
    // These may fail in a milder way first, and by default the first failure is the verdict.
    if FOLDERS[2..].iter().any(|folder| package.has(&format!("submissions/{folder}"))) {
        package.write("data/testdata.yaml", "on_reject: continue\n")?;
    }
    Ok(())
}

/// The reference, and then each other solution.
pub(super) fn listed(problem: &Problem) -> Vec<Solution> {
    let reference =
        problem.reference.iter().map(|own| Solution::new(own.source.clone(), &[AC], &[]));
    let mut seen = HashSet::new();
    let all = reference.chain(problem.solutions.iter().cloned());
    all.filter(|solution| seen.insert(solution.source.to_string())).collect()
}

/// Writes each solution into the folder that `folder_of` gives, or warns that it is left out. Gives
/// those that were written, each with its path within `submissions/`.
pub(super) fn place_all(
    package: &mut Package,
    problem: &Problem,
    python_main: &str,
    folder_of: impl Fn(&Solution) -> Result<&'static str>,
) -> Result<Vec<(String, Solution)>> {
    let (mut placed, mut taken) = (Vec::new(), HashSet::new());
    for solution in listed(problem) {
        let source = &solution.source;
        let prepared = folder_of(&solution).and_then(|folder| {
            let mut files = Files::of_submission(source, problem)?;
            match graders::submission_name(problem, files.main().as_ref()) {
                Some(name) => {
                    package.warn(format!("a grader finds a submission only as {name}; say so"));
                    files.0[0].0 = name;
                }
                None => files.call_main_so(python_main)?,
            }
            Ok((folder, files))
        });
        let (folder, files) = match prepared {
            Ok(prepared) => prepared,
            Err(error) => {
                package.warn(format!("{source} is left out: {error:#}"));
                continue;
            }
        };
        let name = if files.is_single() && taken.insert(format!("{folder}/{}", files.main())) {
            files.write(package, &format!("submissions/{folder}"))?;
            format!("{folder}/{}", files.main())
        } else {
            let stem = safe_name(&source.stem());
            let mut names = (1..).map(|copy| format!("{folder}/{stem}-{copy}"));
            let name = names.find(|name| taken.insert(name.clone())).expect("numbers never end");
            files.write(package, &format!("submissions/{name}"))?;
            name
        };
        placed.push((name, solution));
    }
    if !package.has("submissions/accepted") {
        package.warn("Kattis requires an accepted submission; give the problem a `reference`");
    }
    Ok(placed)
}

/// Whether `source` is the reference, or one of the solutions.
pub(super) fn is_exported(source: &Source, problem: &Problem) -> bool {
    let reference = problem.reference.iter().map(|reference| &reference.source);
    let mut all = reference.chain(problem.solutions.iter().map(|solution| &solution.source));
    all.any(|other| other.path() == source.path())
}

/// The folder for a solution that is known by its score, whatever its verdicts are.
fn folder_by_score(solution: &Solution, problem: &Problem) -> Option<&'static str> {
    let full = full_score(&problem.groups);
    let is_scored = is_scored(&problem.groups);
    if solution.is_partial() && is_scored {
        return Some("partially_accepted");
    }
    solution.rules().find_map(|rule| match *rule {
        Rule::Score { most, .. } if most < full && is_scored => Some("partially_accepted"),
        Rule::Score { least, .. } if least > full - ALL_POINTS => Some(FOLDERS[0]),
        _ => None,
    })
}

/// The folder that is right whichever of its verdicts the solution gets.
fn folder(solution: &Solution, is_scored: bool) -> Result<&'static str> {
    let wanted = solution.wanted();
    if is_scored && wanted.iter().all(|it| Verdict::FAILURES.contains(it)) {
        return Ok("partially_accepted");
    }
    let mut possible = wanted.to_vec();
    for rule in solution.rules() {
        if let Rule::Overall { tolerated, .. } = rule {
            possible.extend(tolerated.iter().filter(|verdict| !wanted.contains(verdict)));
        }
    }
    let worst = possible.iter().filter_map(rank).max();
    match wanted.iter().filter_map(rank).min() {
        Some(best) if Some(best) == worst && !wanted.contains(&CE) => Ok(FOLDERS[best]),
        _ => {
            let names: Vec<_> = possible.iter().map(Verdict::to_string).collect();
            bail!("the format has no folder for {}", names.join(" or "))
        }
    }
}

/// A verdict's place in [`FOLDERS`].
fn rank(verdict: &Verdict) -> Option<usize> {
    match verdict {
        AC => Some(0),
        WA => Some(1),
        TLE => Some(2),
        RE | MLE => Some(3),
        OLE | CE => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_solution_has_a_folder_only_if_its_worst_verdict_is_certain() {
        let place = |needs: &[Verdict], tolerates: &[Verdict], is_scored| {
            let solution = Solution::new(Source::parse("sh").unwrap(), needs, tolerates);
            folder(&solution, is_scored).map_err(|error| error.to_string())
        };
        let none = |names| Err(format!("the format has no folder for {names}"));
        assert_eq!(place(&[RE, MLE, OLE], &[WA, TLE], false), Ok("run_time_error"));
        assert_eq!(place(&[TLE], &[AC, WA], false), Ok("time_limit_exceeded"));
        assert_eq!(place(&[WA], &[TLE], false), none("WA or TLE"));
        assert_eq!(place(&[TLE, MLE], &[], false), none("TLE or MLE"));
        assert_eq!(place(&[OLE], &[], false), none("OLE"));
        assert_eq!(place(&[TLE, MLE], &[], true), Ok("partially_accepted"));
        assert_eq!(place(&[TLE, AC], &[], true), none("TLE or AC"));
    }
}
