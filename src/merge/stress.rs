//! Joins the results of `stress`: the counts add up, and the earliest failing input wins.

use std::time::Duration;

use anyhow::{Context as _, Result, ensure};
use refute_generators::Extent;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Part, Parts};
use crate::problem::Verdict;
use crate::report::escape_lines;
use crate::report::stress::{
    self, Context, Json, JsonPeaks, JsonVerdict, JsonWork, Setting, ShardDetails,
};
use crate::shard::Stamp;
use crate::stress::{Outcome, Peaks, Tally};

/// The fields of a result that describe its failure.
const FAILURE_FIELDS: [&str; 4] = ["verdict", "message", "input_path", "counterexample"];

/// What is read back of a [`Json`].
#[derive(Deserialize)]
struct Searched {
    verdict: Option<JsonVerdict>,
    seed: Option<u64>,
    #[serde(flatten)]
    work: JsonWork,
    peaks: Option<JsonPeaks>,
    counterexample: Option<Numbered>,
    shard: Stamp<ShardDetails>,
}

#[derive(Deserialize)]
struct Numbered {
    input_number: Option<u64>,
    #[serde(default)]
    open: Vec<String>,
}

pub struct Joined {
    /// The work of all shards, without the counterexample.
    outcome: Outcome,
    /// The shard whose failure wins, or else the first, both as read and in full.
    lead: Searched,
    lead_fields: Map<String, Value>,
    has_gaps: bool,
}

pub fn join(parts: &Parts) -> Result<Joined> {
    let read = |part: &Part| part.parse::<Searched>();
    let all = parts.files.values().map(read).collect::<Result<Vec<_>>>()?;
    let has_gaps = !parts.coverage().missing.is_empty();
    let has_failed = all.iter().any(Searched::has_failed);
    let interrupted = all.iter().any(|it| it.work.interrupted);
    let mut tally = total(&all)?;
    ensure!(
        tally.runs > 0 || has_gaps || has_failed || interrupted,
        "no shard could try any input; see what the shards said on standard error"
    );
    tally.is_complete = tally.is_complete.map(|is_complete| is_complete && !has_gaps);
    tally.peaks = tally.peaks.filter(|_| !has_failed);

    let (lead, part) = (all.into_iter().zip(parts.files.values()))
        .min_by_key(|(searched, _)| searched.rank())
        .expect("there is at least one");
    let outcome = Outcome { tally, interrupted, ..Outcome::default() };
    Ok(Joined { outcome, lead, lead_fields: part.parse()?, has_gaps })
}

impl Joined {
    pub fn has_failed(&self) -> bool {
        self.lead.has_failed()
    }

    pub fn is_suspect(&self) -> bool {
        self.lead.verdict == Some(JsonVerdict::Suspect)
    }

    pub fn was_interrupted(&self) -> bool {
        self.outcome.interrupted
    }

    pub fn text(&self) -> String {
        match &self.lead.shard.details.failure_report {
            Some(report) => escape_lines(report) + "\n",
            None if self.has_gaps => stress::unfinished(&self.outcome.tally, &self.setting()),
            None => {
                let context = Context {
                    setting: &self.setting(),
                    outcome: &self.outcome,
                    next: None,
                    is_verbose: true,
                };
                stress::describe(&context)
            }
        }
    }

    pub fn json(&self) -> Result<Value> {
        let mut json = serde_json::to_value(Json::new(&self.outcome, &self.setting()))?;
        if self.has_failed() {
            json["inconclusive"] = Value::Null;
            for field in FAILURE_FIELDS {
                json[field] = self.lead_fields.get(field).cloned().unwrap_or_default();
            }
        } else if self.has_gaps {
            json["verdict"] = Value::Null;
        }
        Ok(json)
    }

    fn setting(&self) -> Setting<'_> {
        self.lead.shard.details.setting(self.lead.seed)
    }
}

impl Searched {
    fn has_failed(&self) -> bool {
        self.verdict.is_some_and(|verdict| verdict != JsonVerdict::Sure(Verdict::AC))
    }

    /// Lowest for the failure to report, which is the one that assumes least.
    /// A saved input comes after the numbered ones, as another
    /// shard may just have saved it.
    fn rank(&self) -> (bool, usize, u64) {
        let number = self.counterexample.as_ref().and_then(|it| it.input_number);
        let conditions = self.counterexample.as_ref().map_or(0, |it| it.open.len());
        (!self.has_failed(), conditions, number.unwrap_or(u64::MAX))
    }
}

fn total(all: &[Searched]) -> Result<Tally> {
    let sum =
        |of: fn(&JsonWork) -> u64| all.iter().map(|it| of(&it.work)).fold(0, u64::saturating_add);
    let longest = all.iter().map(|it| it.work.seconds).fold(0.0, f64::max);
    let extents = all.iter().filter_map(|it| it.work.reached.as_ref()).map(Extent::from);
    Ok(Tally {
        runs: sum(|it| it.runs),
        cases: sum(|it| it.cases),
        invalid: sum(|it| it.invalid),
        unanswered: sum(|it| it.unanswered),
        ruled_out: sum(|it| it.ruled_out),
        repeats: sum(|it| it.repeats),
        unchecked: all.iter().find_map(|it| it.work.unchecked.clone()),
        ran_dry: all.iter().all(|it| it.shard.details.ran_dry),
        has_spent_runs: false,
        time: Duration::try_from_secs_f64(longest).context("a shard's `seconds` is too large")?,
        reached: extents.reduce(|a, b| Extent {
            length: a.length.max(b.length),
            value: a.value.max(b.value),
            cases: a.cases.max(b.cases),
        }),
        is_complete: (all.iter().any(|it| it.work.complete.is_some()))
            .then(|| all.iter().all(|it| it.work.complete == Some(true))),
        peaks: peaks(all.iter().filter_map(|it| it.peaks.as_ref()).collect()),
    })
}

fn peaks(all: Vec<&JsonPeaks>) -> Option<Peaks> {
    let first = all.first()?;
    let shapes = first.shapes_tried.iter().chain(&first.shapes_not_tried).cloned();
    let (shapes_tried, shapes_left) =
        shapes.partition(|shape| all.iter().any(|it| it.shapes_tried.contains(shape)));
    Some(Peaks {
        slowest: (Duration::from_millis(all.iter().map(|it| it.cpu_ms).max()?), None),
        memory_kib: all.iter().map(|it| it.memory_kib).max()?,
        shapes_tried,
        shapes_left,
    })
}
