//! The time limit of a package that states none, for the commands that need one.

use anyhow::Result;

use super::{BuildFlags, LimitFlags, ProblemFlag};
use crate::problem::Problem;
use crate::program::Source;
use crate::report::{self, Progress};
use crate::suite;

impl BuildFlags {
    /// Gives such a package the limit that its format derives, and says what that is.
    pub fn settle_time_limit(&self, problem: &mut Problem, jobs: usize) -> Result<()> {
        if problem.limit_rule.is_none() {
            return Ok(());
        }
        let progress = Progress::doing("Deriving the time limit");
        let on_solution = |source: &Source| {
            progress.set(format!("Timing {}", report::escape(source.to_string())));
        };
        let derived = suite::settle_time_limit(problem, &self.options()?, jobs, &on_solution)?;
        drop(progress);
        const REMEDY: &str = "To choose another, write the seconds in its file .timelimit";
        match derived {
            Some(derived) => report::note(format_args!(
                "The package states no time limit, so it is {derived}. {REMEDY}"
            )),
            None => report::warn(format_args!("{}. {REMEDY}", suite::underived_limit(problem))),
        }
        Ok(())
    }
}

impl ProblemFlag {
    /// [`Self::load`] for a command that holds a solution to the time limit.
    pub fn load_with_limit(
        &self,
        limits: &LimitFlags,
        build: &BuildFlags,
        jobs: usize,
    ) -> Result<Option<Problem>> {
        let mut problem = self.load()?;
        if let (Some(problem), None) = (&mut problem, limits.time_limit) {
            build.settle_time_limit(problem, jobs)?;
        }
        Ok(problem)
    }
}
