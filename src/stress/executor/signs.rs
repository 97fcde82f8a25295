//! Asks the references whether an input on which the solution failed is valid at all.

use std::time::Duration;

use anyhow::Result;

use crate::judge::{BuiltReference, GradingHandle, ReferenceFailure, ReferenceHandle, Role};
use crate::program::crash_site;
use crate::run::{Input, Request, Start};
use crate::stress::{Tester, odd_answer, suspect};

/// An input that the search did not show to the reference is shown to it here, if it has at most this many bytes.
const SMALL_BYTES: usize = 2000;
/// How long a reference gets, if the trial gave it no time of its own.
const BRIEFLY: Duration = Duration::from_millis(500);

/// One thread's way to look for the signs of an invalid input.
pub struct Signs<'a> {
    tester: &'a Tester<'a>,
    start: Start,
    grading: GradingHandle<'a>,
    others: Vec<ReferenceHandle>,
    /// The reference, with sanitizers if they serve. It is made on first use.
    strict: Option<ReferenceHandle>,
}

impl<'a> Signs<'a> {
    pub fn new(tester: &'a Tester, start: Start) -> Self {
        let programs = tester.programs;
        let others = programs.other_references.iter().map(|other| other.handle(start)).collect();
        Self { tester, start, grading: programs.grading.handle(start), others, strict: None }
    }

    /// Why `input` is probably invalid, if it is. The reference gave any `answer` within `time`.
    pub fn find(
        &mut self,
        input: &[u8],
        request: &Request,
        answer: Option<&[u8]>,
        time: Option<Duration>,
    ) -> Result<Option<String>> {
        let Tester { premises, programs, .. } = self.tester;
        if premises.is_users_own(input) || !programs.grading.kind.is_batch() {
            return Ok(None);
        }
        let limits = programs.limits(Role::Reference).cut_to(time.unwrap_or(BRIEFLY));
        let request = &Request { limits, ..*request };
        if !suspect::format_conditions(self.tester).is_empty() {
            if let Some(token) = answer.and_then(|answer| odd_answer::find(premises, input, answer))
            {
                return Ok(Some(format!(
                    "the reference answers `{token}`, which neither the samples nor the statement know"
                )));
            }
            if input.len() <= SMALL_BYTES
                && let Some(why) = self.strict_failure(request)?
            {
                return Ok(Some(self.tester.blame_reference(&why)));
            }
        }
        let Some(answer) = answer else { return Ok(None) };
        for (other, handle) in programs.other_references.iter().zip(&mut self.others) {
            let agrees = match self.grading.solve(handle, request)? {
                Ok(own) => self.tester.answers_agree(input, &own, answer)?,
                Err(why) => why.is_timeout(),
            };
            if !agrees {
                return Ok(Some(format!(
                    "the reference {} does not agree with the first",
                    other.source()
                )));
            }
        }
        Ok(None)
    }

    /// How the reference crashes or leaves an array, if it does. A hash overflows on valid inputs too.
    fn strict_failure(&mut self, request: &Request) -> Result<Option<ReferenceFailure>> {
        let Some(reference) = &self.tester.programs.reference else { return Ok(None) };
        if self.strict.is_none() {
            self.strict = Some(self.sanitized()?.unwrap_or_else(|| reference.handle(self.start)));
        }
        let strict = self.strict.as_mut().expect("it was just made");
        let Err(why) = self.grading.solve(strict, request)? else { return Ok(None) };
        let ReferenceFailure::Ended { stderr, .. } = &why else { return Ok(None) };
        let overflows =
            crash_site(stderr, reference.source()).is_some_and(|site| suspect::is_overflow(&site));
        Ok((why.is_crash(reference.source()) && !overflows).then_some(why))
    }

    /// The reference with sanitizers, unless they object to a sample too.
    fn sanitized(&mut self) -> Result<Option<ReferenceHandle>> {
        let Some(build) = self.tester.sanitized_reference.as_ref().and_then(|build| build.wait())
        else {
            return Ok(None);
        };
        let mut handle = BuiltReference::Program(build.clone()).handle(Start::Cold);
        let limits = self.tester.programs.limits(Role::Reference).cut_to(BRIEFLY);
        for sample in self
            .tester
            .premises
            .samples
            .iter()
            .filter(|sample| sample.input.len() <= SMALL_BYTES)
            .take(5)
        {
            let solved = self
                .grading
                .solve(&mut handle, &Request::new(Input::Bytes(&sample.input), limits))?;
            if solved.is_err_and(|why| !why.is_timeout()) {
                return Ok(None);
            }
        }
        Ok(Some(handle))
    }
}
