//! Measures how far a slow solution is over the time limit.

use anyhow::Result;
use serde::Serialize;

use crate::judge::{Judge, SolutionResult};
use crate::problem::{Problem, Verdict};
use crate::program::Program;

#[derive(Serialize)]
pub struct Overrun {
    pub solution: String,
    pub test: String,
    /// The solution's time as a multiple of the limit, up to [`Self::CUT_OFF`].
    pub times_limit: f64,
}

impl Overrun {
    /// A slow solution is stopped at this many times the limit.
    pub const CUT_OFF: u32 = 3;
    /// A solution that needs less than this many times the limit may pass on a faster machine.
    const USUALLY_SAFE: f64 = 1.5;
    /// A solution that is safely over the limit is timed on only this many tests.
    const ENOUGH_TESTS: usize = 3;

    /// The multiple of the limit that a slow solution to `problem` should need.
    pub fn safe_for(problem: &Problem) -> f64 {
        let margin = problem.limit_rule.as_ref().map_or(Self::USUALLY_SAFE, |rule| rule.margin);
        margin.min(Self::CUT_OFF.into())
    }

    /// The worst of the tests on which `program` timed out, if there are any. Until one of them
    /// takes a `safe` multiple of the limit, the tests that it has not yet run on count too.
    pub fn measure(
        judge: &Judge,
        program: &Program,
        result: &SolutionResult,
        safe: f64,
    ) -> Result<Option<Self>> {
        let limit = judge.limits.cpu;
        let mut worst = None::<Self>;
        let (mut slow, mut untried) = (Vec::new(), Vec::new());
        let mut runs = result.tests.iter().peekable();
        for (index, test) in judge.tests.iter().enumerate() {
            match runs.next_if(|run| run.name == test.name) {
                Some(run) if run.verdict == Verdict::TLE => slow.push(index),
                Some(_) => {}
                None => untried.push(index),
            }
        }
        if slow.is_empty() {
            return Ok(None);
        }
        let enough = slow.len().min(Self::ENOUGH_TESTS);
        for (tried, index) in (1..).zip(slow.into_iter().chain(untried)) {
            let time = judge.time_of(program, index, Self::CUT_OFF)?;
            let times_limit =
                time.map_or(Self::CUT_OFF.into(), |time| time.div_duration_f64(limit));
            let so_far = worst.as_ref().map_or(0.0, |worst| worst.times_limit);
            if times_limit > so_far {
                let test = judge.tests[index].name.clone();
                worst = Some(Self { solution: result.path.clone(), test, times_limit });
            }
            if time.is_none() || tried >= enough && so_far.max(times_limit) >= safe {
                break;
            }
        }
        Ok(worst)
    }

    pub fn warning(&self, safe: f64) -> Option<String> {
        let Self { solution, times_limit, .. } = self;
        (*times_limit < safe).then(|| {
            format!("{solution} needs only {times_limit:.2} times the limit, so a faster machine may accept it")
        })
    }
}
