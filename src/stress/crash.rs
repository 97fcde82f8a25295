//! Finds the line of source at which a solution crashes.

use anyhow::Result;

use super::{Event, Failure, StressTest};
use crate::problem::Verdict;
use crate::program::{self, BuildOptions, CrashSite, crash_site};
use crate::run::{Input, Request, Runner, Start};

/// The line that the crash's own message names, or else the one that a sanitizer build names.
pub fn locate(test: &StressTest, failure: &Failure) -> Option<CrashSite> {
    if failure.verdict != Verdict::RE {
        return None;
    }
    let source = &test.solution.source;
    let may_rebuild = source.can_sanitize() && !test.programs.options.sanitize;
    crash_site(&failure.evidence.stderr, source).or_else(|| {
        if !may_rebuild || test.cancel.is_set() {
            return None;
        }
        // The counterexample stands without it.
        rerun_sanitized(test, failure).unwrap_or_else(|error| {
            test.warn(format!("cannot look for the crash with sanitizers: {error:#}"));
            None
        })
    })
}

fn rerun_sanitized(test: &StressTest, failure: &Failure) -> Result<Option<CrashSite>> {
    let (programs, source) = (test.programs, &test.solution.source);
    (test.tell)(Event::Sanitizing);
    let options = BuildOptions { sanitize: true, ..programs.options.clone() };
    let mut runner = Runner::new(&program::build(source, &options)?.executable, Start::Cold);
    let request = Request::new(Input::Bytes(&failure.evidence.input), programs.solution_limits);
    let answer = failure.answer().map(Input::Bytes);
    let attempt = programs.grading.handle(Start::Cold).attempt(&mut runner, &request, answer)?;
    Ok(attempt.and_then(|attempt| crash_site(&attempt.outcome.stderr, source)))
}
