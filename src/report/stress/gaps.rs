//! What a search that found nothing has covered, what it has not, and what to try next.

use std::time::Duration;

use super::{Context, extent};
use crate::report::{count, escape, quote, seconds, thousands};
use crate::stress::{FieldReach, Peaks, SkippedCheck, Tally, Variant};

/// How many fields or shapes a line names.
const MOST_NAMED: usize = 3;

/// How far "no failure" goes: who judged the answers, and on inputs of what size.
pub fn trust(tally: &Tally, context: &Context) -> String {
    let setting = context.setting;
    let is_judged = setting.reference.is_some() || setting.checker_program.is_some();
    let judges = match (&tally.unchecked, setting.reference, setting.checker_program) {
        (Some(unchecked), ..) => escape(unchecked),
        (_, Some(reference), None) => format!("Answers were compared with {}.", escape(reference)),
        (_, Some(reference), Some(checker)) => {
            format!("Answers were checked by {} against {}.", escape(checker), escape(reference))
        }
        (_, None, Some(checker)) => format!(
            "There is no reference, so answers were checked only as far as {} can without one.",
            escape(checker)
        ),
        (_, None, None) => "There is no reference, so answers were not checked.".into(),
    };
    let mut fields = Vec::from_iter(context.outcome.coverage.iter().flat_map(|it| &it.fields));
    let reach = |field: &FieldReach| if is_judged { field.judged } else { field.run };
    fields.sort_by_key(|field| (!is_short(field, reach(field)), !field.gauge.is_length));
    let sizes = fields.iter().take(MOST_NAMED + 1).map(|field| {
        let (most, limit) = (reach(field), field.gauge.limit);
        let of = if most < limit { format!(" of {}", round(limit)) } else { String::new() };
        format!("{} up to {}{of}", escape(&field.gauge.name), round(most))
    });
    let sizes = sizes.reduce(|all, next| format!("{all}, {next}")).or(tally.reached.map(extent));
    let sizes = sizes.map(|sizes| format!(" Tried {sizes}.")).unwrap_or_default();
    let is_guess = context.next.as_ref().is_some_and(|next| next.is_from_samples);
    judges + &sizes + if is_guess { " The limits were guessed from the samples." } else { "" }
}

/// Whatever else weakens the result, and the most that the solution used if that is the result.
pub fn doubts(tally: &Tally, context: &Context) -> Option<String> {
    let skipped = skipped_checks(context).iter().map(|check| {
        Some(match check {
            SkippedCheck::OutputVaries => "Its output varies from run to run, so it was not compared with itself.",
            SkippedCheck::CasesAlone => "Cases were not compared alone and together, as that takes one number or word on each line.",
            SkippedCheck::Sanitizers => "It did not run with sanitizers.",
        }.to_owned())
    });
    let usage = tally.peaks.as_ref().filter(|_| !context.is_verbose).map(|peaks| {
        let time = seconds(Duration::from_millis(10).max(peaks.slowest.0));
        format!("The solution used at most {time} and {} MiB.", peaks.memory_kib.div_ceil(1024))
    });
    let unanswered = context.setting.reference.filter(|_| tally.unanswered > 0).map(|reference| {
        let (reference, inputs) = (escape(reference), thousands(tally.unanswered));
        format!("The reference {reference} failed on large inputs, so answers were not checked on {inputs} of them.")
    });
    line([
        usage,
        unanswered,
        line(skipped),
        (tally.is_complete == Some(false))
            .then(|| "That is not every input, only the smallest ones.".into()),
        (tally.invalid > 0)
            .then(|| format!("The validator rejected {}.", count(tally.invalid, "other input"))),
        (tally.ruled_out > 0).then(|| super::ruled_out(tally.ruled_out)),
    ])
}

pub fn covered(tally: &Tally, context: &Context) -> Option<String> {
    let reached = tally.reached.map(|size| format!("The search reached {}.", extent(size)));
    let usage = peaks(tally, context).map(
        |Peaks { slowest: (time, shape), memory_kib, shapes_tried, .. }| {
            let shape =
                shape.as_ref().map(|shape| format!(" ({})", escape(shape))).unwrap_or_default();
            let (time, memory) =
                (seconds(Duration::from_millis(10).max(*time)), memory_kib.div_ceil(1024));
            let shapes = match shapes_tried.len() as u64 {
                0 => String::new(),
                shapes => format!("ran at full size in {}, and ", count(shapes, "shape")),
            };
            format!("The solution {shapes}used at most {time}{shape} and {memory} MiB.")
        },
    );
    let variants = context.outcome.coverage.iter().flat_map(|it| &it.variants);
    let skipped = skipped_checks(context);
    let checks = variants.filter_map(|variant| match variant {
        Variant::CaseAlone if skipped.is_empty() || skipped == [SkippedCheck::Sanitizers] => {
            Some("with cases alone and together".into())
        }
        Variant::Sanitized => Some("with sanitizers".into()),
        _ => None,
    });
    line([reached, usage, listed(checks.collect()).map(|it| format!("It also ran {it}."))])
}

pub fn not_covered(tally: &Tally, context: &Context) -> Option<String> {
    let mut untried = Vec::new();
    if tally.is_complete != Some(true) && !(tally.ran_dry && tally.invalid + tally.ruled_out == 0) {
        untried.extend(listed(beyond(context)));
        let shapes = peaks(tally, context).into_iter().flat_map(|it| &it.shapes_left);
        untried.extend(listed(shapes.map(|shape| format!("`{}`", escape(shape))).collect()));
    }
    if let Some(next) = context.next.as_ref().filter(|_| context.outcome.coverage.is_some()) {
        untried.extend(next.is_packing_off.then(|| "several cases in one input".into()));
        untried.extend(
            next.generator.iter().map(|it| format!("inputs unlike those of {}", escape(it))),
        );
    }
    let is_dry = tally.ran_dry && tally.is_complete.is_none() && tally.unanswered == 0;
    line([
        (!untried.is_empty()).then(|| format!("Not tried: {}.", untried.join("; "))),
        unreached_lines(context),
        is_dry.then(|| "The search ended early, since only repeats came any more.".into()),
    ])
}

fn skipped_checks<'a>(context: &'a Context) -> &'a [SkippedCheck] {
    context.outcome.coverage.as_ref().map_or(&[], |covered| &covered.skipped_checks)
}

fn unreached_lines(context: &Context) -> Option<String> {
    let covered = context.outcome.coverage.as_ref()?;
    let lines = covered.unreached_lines.as_ref().filter(|it| !it.is_empty())?;
    let runs = lines.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    let (inputs, noun) =
        (count(covered.traced, "traced input"), if lines.len() > 1 { "lines" } else { "line" });
    Some(format!("None of {inputs} reached {noun} {}.", Vec::from_iter(runs).join(", ")))
}

/// The one command that is likeliest to find what this search did not.
pub fn advice(tally: &Tally, context: &Context) -> Option<String> {
    let (next, covered) = context.next.as_ref().zip(context.outcome.coverage.as_ref())?;
    let command = &next.command;
    let longer = format!("--time {}", (tally.time.as_secs() * 6).max(60));
    let is_cut_short = !covered.peaks.shapes_left.is_empty()
        || covered.fields.iter().any(|it| it.gauge.is_length && it.run < it.gauge.limit / 2);
    Some(match &next.generator {
        _ if tally.unchecked.is_some() => "To check the rest: refute add checker".into(),
        _ if next.is_from_samples && next.has_statement => {
            "To search up to the real limits, write them into a spec: refute add spec".into()
        }
        _ if next.is_from_samples => {
            "To search up to the real limits, paste the statement into statement.txt.".into()
        }
        _ if tally.is_complete == Some(false) => {
            format!("To go on: {command} --exhaustive {longer}")
        }
        Some(generator) if tally.reached.is_none() => format!(
            "To try other sizes and values, write a spec and raise its limits to the statement's: \
             refute infer --gen {} > input.spec",
            quote(generator)
        ),
        Some(_) => format!("To try the spec's own inputs: {command}"),
        None if is_cut_short && !tally.ran_dry => {
            format!("To search for longer: {command} {longer}")
        }
        None if next.can_sanitize && !covered.variants.contains(&Variant::Sanitized) => {
            format!("To look for overflow and bad indices: {command} --sanitize")
        }
        None if tally.ran_dry => return None,
        None => format!("To search for longer: {command} {longer}"),
    })
}

fn peaks<'a>(tally: &'a Tally, context: &'a Context) -> Option<&'a Peaks> {
    context.outcome.coverage.as_ref().map(|it| &it.peaks).or(tally.peaks.as_ref())
}

/// A limit is worked out for each field alone, and the spec's conditions may keep a field a little
/// below it, so a small gap does not count.
fn is_short(field: &FieldReach, reach: u128) -> bool {
    reach < field.gauge.limit - field.gauge.limit / 10
}

/// The sizes that the solution never ran on, lengths first.
fn beyond(context: &Context) -> Vec<String> {
    let fields = context.outcome.coverage.iter().flat_map(|it| &it.fields);
    let mut short = Vec::from_iter(fields.filter(|field| is_short(field, field.run)));
    short.sort_by_key(|field| !field.gauge.is_length);
    let describe = |FieldReach { gauge, run, .. }: &FieldReach| {
        format!("{} above {} (of {})", escape(&gauge.name), number(*run), number(gauge.limit))
    };
    short.into_iter().map(describe).collect()
}

/// A large round number as statements have it, such as `2e5`.
fn round(value: u128) -> String {
    let zeros = value.checked_ilog10().unwrap_or(0);
    let power = 10u128.pow(zeros);
    if zeros >= 5 && value.is_multiple_of(power) {
        format!("{}e{zeros}", value / power)
    } else {
        number(value)
    }
}

fn line(sentences: impl IntoIterator<Item = Option<String>>) -> Option<String> {
    sentences.into_iter().flatten().reduce(|line, next| line + " " + &next)
}

/// `a, b, c and 4 more`.
fn listed(items: Vec<String>) -> Option<String> {
    let more =
        items.len().checked_sub(MOST_NAMED + 1).map(|rest| format!(" and {} more", rest + 1));
    let named = &items[..items.len().min(MOST_NAMED)];
    (!named.is_empty()).then(|| named.join(", ") + &more.unwrap_or_default())
}

pub fn number(value: u128) -> String {
    u64::try_from(value).map_or_else(|_| value.to_string(), thousands)
}
