//! Checks that a problem's tests, checker and time limit tell right solutions from wrong ones.

use std::time::Duration;

use anyhow::Result;
use serde::Serialize;

use super::needed_tests::needed_tests;
use super::time_limit::{self, Measurement};
use super::{MutantReport, Overrun, SuiteBuilder, expectations};
use crate::judge::{Judge, JuryFault, JuryRole, ScoreFault, SolutionResult};
use crate::problem::{Problem, Rule, Solution, Verdict};
use crate::program::{BuildError, Program, Source};
use crate::run;

/// A time limit should leave the slowest accepted solution this many times what it needs.
const SAFETY_FACTOR: u64 = 2;
/// A suggested limit is a multiple of this.
const LIMIT_STEP_MS: u64 = 500;

#[derive(Default, Serialize)]
pub struct Verification {
    pub tests: usize,
    /// How many tests of the validators and the checker were tried.
    pub validation_tests: usize,
    /// A package's validators that cannot run here.
    pub unrun_validators: Vec<String>,
    /// The same for its solutions.
    pub unrun_solutions: Vec<String>,
    pub solutions: Vec<CheckedSolution>,
    /// The spec's bounds that no test reaches.
    pub unreached: Vec<String>,
    pub timing: Option<Timing>,
    /// Faults of the data or the checker.
    pub errors: Vec<String>,
    pub warnings: Vec<String>,
    pub overruns: Vec<Overrun>,
    pub mutants: Option<MutantReport>,
    /// Whether each solution runs on every test, even once its expected verdict is settled.
    #[serde(skip)]
    pub wants_all_results: bool,
    #[serde(skip)]
    pub measurement: Measurement,
}

/// A solution's results, beside what was expected of it.
#[derive(Serialize)]
pub struct CheckedSolution {
    pub expect: Verdict,
    /// How the results differ from what was expected, if they do.
    pub surprise: Option<String>,
    #[serde(flatten)]
    pub result: SolutionResult,
    /// True if this machine could not build the solution, as when it lacks the toolchain. That is
    /// no fault of the problem, and leaves it unverified.
    #[serde(skip)]
    pub is_unbuilt: bool,
}

/// The slowest run of a solution that is, and should be, accepted.
#[derive(Serialize)]
pub struct Timing {
    pub solution: String,
    pub test: String,
    pub cpu_ms: u64,
    pub limit_ms: u64,
    pub suggested_limit_ms: u64,
    /// Whether the limit was derived from a package's submissions.
    pub derived: bool,
}

impl Verification {
    /// Gives `judge` the limit that the format derives, if the problem is a package that states none.
    pub fn derive_time_limit(
        &mut self,
        builder: &SuiteBuilder,
        judge: &mut Judge,
        solutions: &[Solution],
        builds: &[Result<Program, BuildError>],
        on_solution: &dyn Fn(&Source),
    ) -> Result<()> {
        let SuiteBuilder { problem, options, .. } = builder;
        self.measurement =
            time_limit::measure(problem, options, judge, solutions, builds, on_solution)?;
        if problem.limit_rule.is_some() && self.measurement.derived.is_none() && !run::interrupted()
        {
            self.warnings.push(time_limit::underived_limit(problem));
        }
        Ok(())
    }

    /// Judges a solution. One that cannot be judged has no verdict, and does not stop the others.
    /// The caller is to drop the result's evidence.
    pub fn add(
        &mut self,
        problem: &Problem,
        judge: &mut Judge,
        solution: &Solution,
        built: Result<Program, BuildError>,
        on_test: impl Fn() + Sync,
    ) -> Result<&mut SolutionResult> {
        let is_unbuilt = matches!(built, Err(BuildError::Other(_)));
        let program = built.as_ref().ok().cloned();
        let (mut result, surprise) = match self.run(problem, judge, solution, built, on_test) {
            Ok(result) => {
                let surprise = expectations::surprise(problem, solution, &result, judge.tests);
                let surprise = surprise.map(|own| self.misfit(solution, &result).unwrap_or(own));
                (result, surprise)
            }
            Err(error) if run::interrupted() => return Err(error),
            Err(error) => {
                let is_expected = is_checkers_fault(&error)
                    && solution.rules().any(|rule| matches!(rule, Rule::CheckerFails));
                let surprise = (!is_expected).then(|| format!("it could not be judged: {error:#}"));
                (judge.unjudged(&solution.source, &error), surprise)
            }
        };
        if let Some(Ok(path)) =
            solution.source.path().map(|path| path.strip_prefix(&problem.folder))
        {
            result.path = path.display().to_string();
        }
        if solution.is_partial() && surprise.is_none() && result.score <= 0.0 {
            self.warnings.push(format!("{} should score some points, but gets 0", result.path));
        }
        let expect = shown_expectation(problem, solution, result.verdict, surprise.is_none());
        let checked =
            self.solutions.push_mut(CheckedSolution { expect, surprise, result, is_unbuilt });

        let likeliest = solution.likeliest_verdict();
        let may_be_slow =
            likeliest == Verdict::TLE || likeliest != Verdict::AC && !problem.imported;
        if may_be_slow && let Some(program) = program {
            let safe = Overrun::safe_for(problem);
            self.overruns.extend(Overrun::measure(judge, &program, &checked.result, safe)?);
        }
        Ok(&mut checked.result)
    }

    /// A solution's results, on as many tests as are wanted.
    fn run(
        &mut self,
        problem: &Problem,
        judge: &mut Judge,
        solution: &Solution,
        built: Result<Program, BuildError>,
        on_test: impl Fn() + Sync,
    ) -> Result<SolutionResult> {
        let name = solution.source.to_string();
        if let Some(result) = self.measurement.results.remove(&name) {
            return Ok(result);
        }
        // The package's own judge may well derive a higher limit, as from a submission that cannot
        // run here. So a solution that should not time out is not blamed for a near miss.
        let limits = judge.limits;
        let gets_leeway = self.measurement.derived.is_some() && !solution.may_time_out();
        if gets_leeway {
            judge.limits = limits.with_cpu(limits.cpu * Overrun::CUT_OFF);
        }
        let result = if self.wants_all_results {
            judge.judge(built, on_test)
        } else {
            judge.judge_needed(built, &needed_tests(problem, solution, judge), on_test)
        };
        judge.limits = limits;
        let result = result?;
        let ended = result.tests.iter().filter(|run| run.verdict != Verdict::TLE);
        if let Some(slowest) = ended.max_by_key(|run| run.cpu_ms)
            && gets_leeway
            && Duration::from_millis(slowest.cpu_ms) > limits.cpu
        {
            self.warnings.push(format!(
                "{name} should not time out, but takes {} ms on {}, which is over the derived limit",
                slowest.cpu_ms, slowest.name
            ));
        }
        Ok(result)
    }

    /// Says that the derived limit lets a slow solution through, if that is so. The tests need not
    /// be to blame for that.
    fn misfit(&self, solution: &Solution, result: &SolutionResult) -> Option<String> {
        let derived = self.measurement.derived.as_ref()?;
        if solution.likeliest_verdict() != Verdict::TLE || result.verdict != Some(Verdict::AC) {
            return None;
        }
        let slowest = result.tests.iter().map(|run| run.cpu_ms).max()?;
        Some(format!(
            "no derived time limit fits it on this machine: it takes at most {:.2} s, and the \
             least limit is {derived}\nState a limit in .timelimit, or add a harder test",
            slowest as f64 / 1000.0
        ))
    }

    /// Looks at the solutions together, and compares them with the time limit.
    pub fn conclude(&mut self, problem: &Problem, limit: Duration) {
        self.unrun_validators.clone_from(&problem.unrun_validators);
        self.unrun_solutions.clone_from(&problem.unrun_solutions);
        let (limit_ms, derived) = (limit.as_millis() as u64, self.measurement.derived.is_some());
        if self.solutions.iter().all(|solution| solution.expect == Verdict::AC) {
            let warning = "no wrong solution is listed, so nothing shows that the tests are strong";
            self.warnings.push(warning.into());
        }
        let accepted = self.solutions.iter().filter(|checked| checked.expect == Verdict::AC);
        let accepted = accepted
            .map(|checked| &checked.result)
            .filter(|result| result.verdict == Some(Verdict::AC));
        let runs = accepted.flat_map(|result| result.tests.iter().map(move |test| (result, test)));
        self.timing = runs.max_by_key(|(_, test)| test.cpu_ms).map(|(result, test)| Timing {
            solution: result.path.clone(),
            test: test.name.clone(),
            cpu_ms: test.cpu_ms,
            limit_ms,
            suggested_limit_ms: if derived { limit_ms } else { suggested_limit(test.cpu_ms) },
            derived,
        });
        let is_tight = |run: &Timing| run.cpu_ms * SAFETY_FACTOR > limit_ms;
        if !derived && self.timing.as_ref().is_some_and(is_tight) {
            let warning = "an accepted solution needs over half of the time limit; raise the limit";
            self.warnings.push(warning.into());
        }
        let safe = Overrun::safe_for(problem);
        self.warnings.extend(self.overruns.iter().filter_map(|overrun| overrun.warning(safe)));
    }

    /// On how many tests a solution that ran was not tried.
    pub fn untried(&self, result: &SolutionResult) -> usize {
        if result.tests.is_empty() { 0 } else { self.tests - result.tests.len() }
    }

    /// How many things are wrong. Warnings and unreached bounds do not count.
    pub fn faults(&self) -> usize {
        let is_fault =
            |checked: &&CheckedSolution| checked.surprise.is_some() && !checked.is_unbuilt;
        self.errors.len() + self.solutions.iter().filter(is_fault).count()
    }

    pub fn holes(&self) -> usize {
        self.mutants.as_ref().map_or(0, |report| report.holes().count())
    }

    pub fn unbuilt(&self) -> usize {
        self.solutions.iter().filter(|checked| checked.is_unbuilt).count()
    }

    pub fn has_passed(&self) -> bool {
        self.faults() + self.holes() + self.unbuilt() == 0
    }

    /// How many solutions have no verdict, for a reason that the report does not give as a fault.
    pub fn unjudged(&self) -> usize {
        // An error that was found in the checker explains why it gave no verdicts.
        if !self.errors.is_empty() {
            return self.unbuilt();
        }
        let is_unjudged = |checked: &&CheckedSolution| {
            checked.result.verdict.is_none() && checked.surprise.is_some()
        };
        self.solutions.iter().filter(is_unjudged).count()
    }
}

/// The reference, which should be accepted, and then the problem's other solutions.
pub fn solutions_to_verify(problem: &Problem) -> Vec<Solution> {
    let mut solutions = problem.solutions.clone();
    if let Some(reference) = &problem.reference
        && solutions.iter().all(|listed| listed.source.to_string() != reference.source.to_string())
    {
        solutions.insert(0, Solution::new(reference.source.clone(), &[Verdict::AC], &[]));
    }
    solutions
}

fn is_checkers_fault(error: &anyhow::Error) -> bool {
    let role = error.downcast_ref::<JuryFault>().map(|fault| fault.role);
    role == Some(JuryRole::Checker) || error.is::<ScoreFault>()
}

/// The one verdict that a report names as expected, where the problem may allow several.
fn shown_expectation(
    problem: &Problem,
    solution: &Solution,
    verdict: Option<Verdict>,
    is_met: bool,
) -> Verdict {
    let likeliest = solution.likeliest_verdict();
    let Some(verdict) = verdict else { return likeliest };
    // One that should lose points is a wrong solution, even if no test shows that.
    if verdict == Verdict::AC
        && !problem.imported
        && solution.score_limit(&problem.groups).is_some()
    {
        return Verdict::WA;
    }
    // Where a problem.toml states only a score or some groups, any verdict is the expected one.
    let is_open = !problem.imported && solution.wanted().contains(&verdict);
    // A solution that fails where it is asked to is a wrong one, whatever its folder says.
    let has_details = solution.expectations.iter().any(|own| own.rule.is_detail());
    if is_open || has_details && is_met && likeliest == Verdict::AC { verdict } else { likeliest }
}

fn suggested_limit(slowest_ms: u64) -> u64 {
    (slowest_ms * SAFETY_FACTOR).max(1).next_multiple_of(LIMIT_STEP_MS)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_suggested_limit_is_twice_the_slowest_run_rounded_up() {
        assert_eq!([0, 250, 251, 1400].map(super::suggested_limit), [500, 500, 1000, 3000]);
    }
}
