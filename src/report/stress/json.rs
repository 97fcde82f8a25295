//! The result for `--json`.

use std::path::PathBuf;

use refute_generators::Extent;
use serde::{Deserialize, Serialize};

use super::slowest::JsonSlowest;
use super::{Setting, ShardDetails};
use crate::problem::Verdict;
use crate::program::CrashSite;
use crate::shard::Stamp;
use crate::stress::{LearnedFormat, Margin, Method, Origin, Outcome, Variant};

#[derive(Serialize)]
pub struct Json<'a> {
    /// There is none if Ctrl-C came before any input was judged.
    verdict: Option<JsonVerdict>,
    /// The checker's or the compiler's words, or how the run ended.
    message: &'a str,
    input_path: Option<String>,
    seed: Option<u64>,
    #[serde(flatten)]
    work: JsonWork,
    /// Why a search that found nothing judged only a handful of inputs.
    inconclusive: Option<String>,
    has_reference: bool,
    peaks: Option<JsonPeaks>,
    counterexample: Option<JsonCounterexample<'a>>,
    /// The lines of the solution that no traced input reached.
    unreached_lines: Option<Vec<usize>>,
    slowest: Option<JsonSlowest>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shard: Option<Stamp<ShardDetails>>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum JsonVerdict {
    #[serde(rename = "SUSPECT")]
    Suspect,
    #[serde(untagged)]
    Sure(Verdict),
}

/// How much a search did, which `merge` reads back.
#[derive(Serialize, Deserialize)]
pub struct JsonWork {
    pub runs: u64,
    pub cases: u64,
    pub seconds: f64,
    pub interrupted: bool,
    /// Inputs that the validator rejected, and that were too large for the reference.
    pub invalid: u64,
    pub unanswered: u64,
    /// Inputs on which the reference failed an assertion.
    #[serde(default)]
    pub ruled_out: u64,
    /// Inputs that were skipped because they had been tried.
    pub repeats: u64,
    pub reached: Option<JsonExtent>,
    /// What was left uncompared because several answers are right.
    #[serde(default)]
    pub unchecked: Option<String>,
    /// With `--exhaustive`, whether every input passed.
    pub complete: Option<bool>,
}

#[derive(Serialize, Deserialize)]
pub struct JsonExtent {
    length: u64,
    value: u64,
    cases: u64,
}

#[derive(Serialize)]
struct JsonCounterexample<'a> {
    /// Of the search's input that failed, from 1. An input from a file has none.
    input_number: Option<u64>,
    /// How the solution failed, which a suspect's `verdict` does not say.
    failure: Verdict,
    /// What has to be true for it to be a bug.
    open: Vec<String>,
    tokens: u64,
    minimised: bool,
    /// Whether it is no part of the input that first failed.
    fresh: bool,
    /// What makes the generator print the input, as it was before minimising.
    generator_command: Option<String>,
    /// The check that it takes to show the failure, if an ordinary run does not.
    shown_by: Option<&'static str>,
    /// Whether a reference answered it.
    answered: bool,
    /// It failed in `failed` of `tries` ordinary runs.
    failed: u32,
    tries: u32,
    reference_in_doubt: bool,
    suggested_checker: Option<String>,
    repeat: &'a str,
    /// Whether it breaks a time or memory limit only narrowly.
    borderline: bool,
    learned: Option<JsonLearned<'a>>,
    /// Each way in which it goes beyond the samples, if the search had nothing else.
    beyond_samples: Vec<String>,
    /// Why the format could not be learned.
    not_learned: Option<&'a str>,
    crash_site: Option<&'a CrashSite>,
}

#[derive(Serialize, Deserialize)]
pub struct JsonPeaks {
    pub cpu_ms: u64,
    pub memory_kib: u64,
    pub shapes_tried: Vec<String>,
    pub shapes_not_tried: Vec<String>,
}

#[derive(Serialize)]
struct JsonLearned<'a> {
    examples: u64,
    spec_path: Option<String>,
    below_seen: Vec<JsonBelow<'a>>,
    within_seen_path: Option<String>,
}

#[derive(Serialize)]
struct JsonBelow<'a> {
    name: &'a str,
    value: i128,
    least_seen: i128,
}

impl<'a> Json<'a> {
    pub fn new(outcome: &'a Outcome, setting: &'a Setting) -> Self {
        let (tally, found) = (&outcome.tally, outcome.counterexample.as_ref());
        let verdict = match found {
            Some(found) if found.is_suspect() => Some(JsonVerdict::Suspect),
            Some(found) => Some(JsonVerdict::Sure(found.failure.verdict)),
            None => (tally.runs > 0).then_some(JsonVerdict::Sure(Verdict::AC)),
        };
        Self {
            verdict,
            inconclusive: super::why_inconclusive(outcome, setting),
            message: found.map_or("", |found| &found.failure.message),
            input_path: found.and_then(|found| shown(&found.path)),
            seed: setting.seed,
            work: JsonWork {
                runs: tally.runs,
                cases: tally.cases,
                seconds: tally.time.as_secs_f64(),
                interrupted: outcome.interrupted,
                invalid: tally.invalid,
                unanswered: tally.unanswered,
                ruled_out: tally.ruled_out,
                repeats: tally.repeats,
                unchecked: tally.unchecked.clone(),
                reached: tally.reached.map(|Extent { length, value, cases }| JsonExtent {
                    length,
                    value: value.try_into().unwrap_or(u64::MAX),
                    cases,
                }),
                complete: tally.is_complete,
            },
            has_reference: setting.reference.is_some(),
            peaks: tally.peaks.as_ref().map(|peaks| JsonPeaks {
                cpu_ms: peaks.slowest.0.as_millis() as u64,
                memory_kib: peaks.memory_kib,
                shapes_tried: peaks.shapes_tried.clone(),
                shapes_not_tried: peaks.shapes_left.clone(),
            }),
            counterexample: found.map(|found| JsonCounterexample {
                input_number: match found.origin {
                    Origin::Search(index, _) => Some(index + 1),
                    Origin::Sample(_) | Origin::File(_) | Origin::Piece(_) => None,
                },
                failure: found.failure.verdict,
                open: found.conditions(),
                tokens: found.tokens,
                minimised: found
                    .reduction
                    .as_ref()
                    .is_some_and(|it| it.method == Method::Minimised),
                fresh: found.is_fresh,
                generator_command: found.generator_command.clone(),
                shown_by: match found.failure.variant {
                    Variant::FilledMemory => Some("filled-memory"),
                    Variant::CaseAlone => Some("case-alone"),
                    Variant::Sanitized => Some("sanitizer"),
                    Variant::Ordinary | Variant::Traced => None,
                },
                answered: found.failure.is_answered,
                failed: found.failure.failed,
                tries: found.failure.tries,
                reference_in_doubt: found.doubts_reference,
                suggested_checker: found.failure.evidence.suggestion.map(|it| it.to_string()),
                repeat: setting.repeat,
                borderline: found.failure.margin == Margin::Narrow,
                learned: found.format.iter().flatten().next().map(JsonLearned::new),
                beyond_samples: found.beyond_samples.clone(),
                not_learned: found.format.as_ref().and_then(|it| Some(&**it.as_ref().err()?)),
                crash_site: found.crash_site.as_ref(),
            }),
            unreached_lines: outcome
                .coverage
                .as_ref()
                .and_then(|coverage| coverage.unreached_lines.clone()),
            slowest: outcome.slowest.as_ref().map(Into::into),
            shard: None,
        }
    }

    pub fn with_stamp(self, shard: Option<Stamp<ShardDetails>>) -> Self {
        Self { shard, ..self }
    }

    /// Turns the result of no work into that of a solution that does not compile.
    pub fn with_compile_error(self, message: &'a str) -> Self {
        Self { verdict: Some(JsonVerdict::Sure(Verdict::CE)), inconclusive: None, message, ..self }
    }
}

impl From<&JsonExtent> for Extent {
    fn from(&JsonExtent { length, value, cases }: &JsonExtent) -> Self {
        Self { length, value: value.into(), cases }
    }
}

impl<'a> JsonLearned<'a> {
    fn new(format: &'a LearnedFormat) -> Self {
        let below = format.below.iter();
        Self {
            examples: format.examples,
            spec_path: shown(&format.spec_path),
            below_seen: below
                .map(|it| JsonBelow { name: &it.name, value: it.value, least_seen: it.least_seen })
                .collect(),
            within_seen_path: shown(&format.within_seen_path),
        }
    }
}

fn shown(path: &Option<PathBuf>) -> Option<String> {
    path.as_ref().map(|path| path.display().to_string())
}
