//! Finds the line of source at which a solution crashes.

use anyhow::Result;

use super::{Event, Failure, StressTest};
use crate::problem::Verdict;
use crate::program::{CrashSite, Program, crash_site};
use crate::run::{Input, Request, Runner, Start};

/// The line that the crash's own message names, or else the one that a sanitizer build names.
pub fn locate(test: &StressTest, failure: &Failure) -> Option<CrashSite> {
    if failure.verdict != Verdict::RE {
        return None;
    }
    let source = &test.solution.source;
    crash_site(&failure.evidence.stderr, source).or_else(|| {
        let build = test.insights.sanitized.as_ref().filter(|_| !test.cancel.is_set())?;
        (test.tell)(Event::Sanitizing);
        // The counterexample stands without it.
        rerun(test, build.wait()?, failure).unwrap_or_else(|error| {
            test.warn(format!("cannot look for the crash with sanitizers: {error:#}"));
            None
        })
    })
}

fn rerun(test: &StressTest, sanitized: &Program, failure: &Failure) -> Result<Option<CrashSite>> {
    let (programs, source) = (test.programs, &test.solution.source);
    let mut runner = Runner::new(&sanitized.executable, Start::Cold);
    let request = Request::new(Input::Bytes(&failure.evidence.input), programs.solution_limits);
    let answer = failure.answer().map(Input::Bytes);
    let attempt = programs.grading.handle(Start::Cold).attempt(&mut runner, &request, answer)?;
    Ok(attempt.and_then(|attempt| crash_site(&attempt.outcome.stderr, source)))
}
