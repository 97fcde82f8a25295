//! Runs one input on a solution and the programs around it, and confirms a failure.

use std::collections::HashSet;
use std::fmt;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;
use refute_generators::Input;

use super::{
    Confirming, Event, Executor, Failure, Observation, Premises, Processes, SecondBuild,
    SkippedCheck, Trial, TrialLimits, TrialResult, Variant,
};
use crate::cancel::Cancel;
use crate::judge::{BuiltReference, Programs, ReferenceFailure, Role};
use crate::program::{BuildOptions, Program};
use crate::run::{Start, Trace};

/// One solution under test.
pub struct Tester<'a> {
    pub programs: &'a Programs,
    pub solution: &'a Program,
    pub premises: &'a Premises,
    pub jobs: usize,
    pub guidance: Guidance,
    pub on_event: &'a (dyn Fn(Event) + Sync),
    /// With this, the search is a *survey*: it traces every run that it can, tells of each input, and goes on past a failure.
    pub on_surveyed: Option<OnSurveyed<'a>>,
    pub(super) cancel: Cancel<'a>,
    pub(super) traced: Option<SecondBuild>,
    pub(super) sanitized: Option<SecondBuild>,
    pub(super) sanitized_reference: Option<SecondBuild>,
    /// Set once the solution has failed on a sample.
    pub(super) has_failed_sample: AtomicBool,
    /// The lines of the reference's assertions that have failed on a tiny input, and so are not
    /// about size. `None` stands for those whose line is unknown.
    pub(super) validating_lines: Mutex<HashSet<Option<usize>>>,
    /// Set once a warm start has shown something that a cold one did not.
    has_warm_start_misled: AtomicBool,
    has_said_it_starts_cold: AtomicBool,
    /// Set once the solution has printed two different outputs for one input.
    pub(super) output_varies: AtomicBool,
    /// Set once a case's answer alone has been compared with its answer after other cases.
    pub(super) has_compared_cases: AtomicBool,
}

pub type OnSurveyed<'a> = &'a (dyn Fn(Surveyed) + Sync);

/// An input that the reference answered.
pub struct Surveyed<'a> {
    pub has_solution_failed: bool,
    pub text: &'a [u8],
    /// The input's structure, if there is a spec.
    pub input: Option<&'a Input>,
    pub answer: &'a [u8],
    /// Whether the input is a small change to one with another answer.
    pub has_flipped: bool,
    pub trace: Option<&'a Trace>,
}

/// How much a search uses what it can learn from the programs.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Guidance {
    Off,
    #[default]
    On,
    /// The search looks for the input that takes longest, and reports that even if it passes.
    Slowest,
}

/// The reference failed on an input, and the input's size does not explain that.
#[derive(Debug, thiserror::Error)]
#[error("{blame}")]
pub struct ReferenceFault {
    blame: String,
    pub is_timeout: bool,
    pub input: Vec<u8>,
}

/// The checker or the interactor failed on an input.
#[derive(Debug)]
pub struct FaultOnInput {
    pub fault: anyhow::Error,
    pub input: Vec<u8>,
}

impl fmt::Display for FaultOnInput {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:#}", self.fault)
    }
}

impl std::error::Error for FaultOnInput {}

impl<'a> Tester<'a> {
    /// A tester that is guided, and that tells nobody of its progress.
    pub fn new(
        programs: &'a Programs,
        solution: &'a Program,
        premises: &'a Premises,
        jobs: usize,
    ) -> Self {
        let plain = BuildOptions { sanitize: false, ..programs.options.clone() };
        let sanitized_reference = match &programs.reference {
            Some(BuiltReference::Program(built)) => SecondBuild::sanitized(&built.source, &plain),
            _ => None,
        };
        Self {
            programs,
            solution,
            premises,
            jobs,
            guidance: Guidance::On,
            on_event: &|_| (),
            on_surveyed: None,
            cancel: Cancel::ON_INTERRUPT,
            traced: SecondBuild::traced(&solution.source, &programs.options),
            sanitized: SecondBuild::sanitized(&solution.source, &programs.options),
            sanitized_reference,
            has_failed_sample: false.into(),
            validating_lines: Mutex::default(),
            has_warm_start_misled: false.into(),
            has_said_it_starts_cold: false.into(),
            output_varies: false.into(),
            has_compared_cases: false.into(),
        }
    }

    pub(super) fn processes(&self) -> Processes<'_> {
        Processes::new(self)
    }

    /// The build that a variant needs, if the ordinary one will not do.
    pub(super) fn second_build(&self, variant: Variant) -> Option<&SecondBuild> {
        match variant {
            Variant::Traced => self.traced.as_ref(),
            Variant::Sanitized => self.sanitized.as_ref(),
            _ => None,
        }
    }

    pub(super) fn full_limits(&self) -> TrialLimits {
        TrialLimits {
            solution: self.programs.limits(Role::Solution),
            reference: Some(Duration::MAX),
            variant: Variant::Ordinary,
        }
    }

    /// The full limits for an input that should fail as `failure` did: in its variant, and with
    /// the reference's answer only if it had one.
    pub(super) fn limits_like(&self, failure: &Failure) -> TrialLimits {
        let reference = failure.answer().map(|_| Duration::MAX);
        TrialLimits { reference, variant: failure.variant, ..self.full_limits() }
    }

    /// How long a reference or a generator may run on an input of any size before that counts as a hang.
    pub(super) fn hang_time(&self) -> Duration {
        self.programs.limits(Role::Solution).cpu.max(Duration::from_secs(1)) * 10
    }

    /// Runs an input in fresh processes, and confirms a failure.
    pub(super) fn examine(&self, input: &[u8], limits: TrialLimits) -> Result<Observation> {
        let trial = Trial { input, start: Start::Cold, limits };
        Confirming::new(self, &|_| true).execute(trial, self.cancel)
    }

    /// Examines an input in one variant of the solution after another, until one fails. An input
    /// from a file does not say which variant it takes to show its failure.
    pub(super) fn examine_in_every_variant(
        &self,
        input: &[u8],
        limits: TrialLimits,
        is_worth_confirming: &(dyn Fn(&Failure) -> bool + Sync),
    ) -> Result<Observation> {
        let mut executor = Confirming::new(self, is_worth_confirming);
        let mut attempt = |variant| {
            let limits = TrialLimits { variant, ..limits };
            executor.execute(Trial { input, start: Start::Cold, limits }, self.cancel)
        };
        let mut seen = attempt(Variant::Ordinary)?;
        let filled = self.solution.executable.can_fill_memory().then_some(Variant::FilledMemory);
        for variant in filled.into_iter().chain(self.self_checks()) {
            if matches!(seen.result, TrialResult::Passed) && seen.reference_failure().is_none() {
                seen = attempt(variant)?;
            }
        }
        Ok(seen)
    }

    /// True if there is no reference, checker program or interactor to say whether an output is right.
    pub(super) fn is_unjudged(&self) -> bool {
        let Programs { reference, grading, .. } = self.programs;
        reference.is_none() && grading.kind.is_batch() && grading.programs().next().is_none()
    }

    /// The variants in which the solution may contradict itself. They are used only without a reference.
    pub(super) fn self_checks(&self) -> Vec<Variant> {
        let Programs { reference, grading, .. } = self.programs;
        let mut variants = Vec::new();
        if reference.is_some() || !grading.kind.is_batch() || self.guidance == Guidance::Off {
            return variants;
        }
        if self.premises.spec().is_some_and(|file| file.spec.has_cases()) {
            variants.push(Variant::CaseAlone);
        }
        if self.sanitized.is_some() {
            variants.push(Variant::Sanitized);
        }
        variants
    }

    /// The self-checks that a search needed but could not make, given the variants that it did run.
    pub(super) fn skipped_checks(&self, variants_run: &[Variant]) -> Vec<SkippedCheck> {
        let (needed, mut skipped) = (self.self_checks(), Vec::new());
        if self.is_unjudged() && self.output_varies.load(Relaxed) {
            skipped.push(SkippedCheck::OutputVaries);
        } else if self.is_unjudged()
            && needed.contains(&Variant::CaseAlone)
            && !self.has_compared_cases.load(Relaxed)
        {
            skipped.push(SkippedCheck::CasesAlone);
        }
        if needed.contains(&Variant::Sanitized) && !variants_run.contains(&Variant::Sanitized) {
            skipped.push(SkippedCheck::Sanitizers);
        }
        skipped
    }

    /// Whether the checker accepts `answer` where `other` is the right one. The results of two
    /// dialogues with an interactor may differ freely.
    pub(super) fn answers_agree(&self, input: &[u8], answer: &[u8], other: &[u8]) -> Result<bool> {
        if let Some(part) = &self.premises.fixed_part {
            return Ok(part.difference(input, answer, other).is_none());
        }
        let grading = &self.programs.grading;
        Ok(answer == other
            || !grading.kind.is_batch()
            || grading.handle(Start::Cold).checker.check(input, answer, other)?.is_accepted)
    }

    pub(super) fn trusts_warm_starts(&self) -> bool {
        self.programs.start == Start::Warm && !self.has_warm_start_misled.load(Relaxed)
    }

    pub(super) fn say_it_starts_cold(&self) {
        if !self.cancel.is_set() && !self.has_said_it_starts_cold.swap(true, Relaxed) {
            self.warn(format!(
                "{} cannot start warm, so the search is slower",
                self.solution.source
            ));
        }
    }

    pub(super) fn distrust_warm_starts(&self) {
        if !self.has_warm_start_misled.swap(true, Relaxed) {
            self.warn(
                "an input failed after a warm start but never after an ordinary one, \
                 so the search goes on with ordinary starts"
                    .into(),
            );
        }
    }

    pub(super) fn reference_fault(
        &self,
        input: &[u8],
        failure: &ReferenceFailure,
    ) -> anyhow::Error {
        ReferenceFault {
            blame: self.blame_reference(failure),
            is_timeout: failure.is_timeout(),
            input: input.into(),
        }
        .into()
    }

    pub(super) fn blame_reference(&self, failure: &ReferenceFailure) -> String {
        let reference = self.programs.reference.as_ref().expect("only a reference fails to answer");
        format!("the reference {} failed: {failure}", reference.source())
    }

    pub(super) fn warn(&self, message: String) {
        (self.on_event)(Event::Warning(&message));
    }
}
