//! The text that shows a counterexample.

use super::{Context, seed};
use crate::judge::Evidence;
use crate::problem::Verdict;
use crate::program::CrashSite;

use crate::report::{
    BAD, Block, NOTICE, checker_hint, count, escape, paint, path, quote, seconds, silence_hint,
    thousands,
};
use crate::stress::{
    Counterexample, LearnedFormat, Margin, Method, Origin, Reduction, Variant, WholeTest,
};

/// The words that lead to a suspect's conditions.
pub const ONLY_IF: &str = "It is a bug only if:";

/// "Wrong answer", or "Suspect: wrong answer".
pub fn title(found: &Counterexample) -> String {
    let verdict = found.failure.verdict.title();
    if found.is_suspect() {
        format!("Suspect: {}", verdict.to_lowercase())
    } else {
        verdict.to_owned()
    }
}

pub fn counterexample(found: &Counterexample, context: &Context) -> String {
    let (failure, setting) = (&found.failure, context.setting);
    let Evidence { input, output, stderr, mismatch, transcript, .. } = &failure.evidence;
    let style = if found.is_suspect() { NOTICE } else { BAD };
    let title = paint(style, title(found));
    let mut block = Block::default();
    if let Some(site) = &found.crash_site {
        block = block.log("crash", crash(site).as_bytes());
    }
    let block = block.ample("input", input);
    let mut block = match (transcript, failure.answer()) {
        (Some(transcript), _) => block.log("dialogue", transcript.to_string().as_bytes()),
        (None, Some(answer)) => block.outputs(answer, output, mismatch.as_ref()),
        (None, None) => block.text("got", output),
    };
    if failure.verdict != Verdict::WA {
        block = block.log("solution", failure.message.as_bytes());
    } else if mismatch.is_none() {
        let is_own = !failure.is_answered && setting.checker_program.is_none();
        block = block.log(if is_own { "solution" } else { "checker" }, failure.message.as_bytes());
    }
    block = block.log("stderr", stderr);
    let saved = found
        .path
        .as_ref()
        .map(|file| format!("Saved to {}. Run it again: {}", path(file), setting.repeat));
    let debug = debug_command(found, context).map(|it| format!("To look into it: {it}"));
    let mut commands = to_settle(found, context).into_iter().chain(saved).chain(debug);
    let opening = [format!("{title} on {}", history(found, context)), trust(found, context)];
    let mut lines = Vec::from_iter(opening.into_iter().chain(commands.next()));
    if let conditions @ [_, _, ..] = &found.conditions()[..] {
        lines.push(format!("\n{ONLY_IF}"));
        lines.extend(conditions.iter().map(|condition| format!("  - {}", escape(condition))));
    }
    lines.push(format!("\n{block}"));
    lines.extend(remarks(found, context).into_iter().chain(commands));
    lines.join("\n").trim_end().to_owned() + "\n"
}

/// One line on how far the failure can be trusted.
fn trust(found: &Counterexample, context: &Context) -> String {
    match &found.conditions()[..] {
        [] => {}
        [condition] => return format!("{ONLY_IF} {}", escape(condition)),
        all => return format!("It is a bug only if the {} conditions below hold.", all.len()),
    }
    if let Origin::Sample(_) = found.origin
        && found.reduction.as_ref().is_none_or(|how| how.from_tokens == found.tokens)
    {
        return "This is a bug: the input is the problem's own.".into();
    }
    let validity = context.next.as_ref().and_then(|next| next.validity.as_deref());
    let basis = match validity {
        Some(validity) => format!(": the input {}", escape(validity)),
        None if found.generator_command.is_some() => ", if the generator's inputs are valid".into(),
        None => ", if the input is valid".into(),
    };
    let is_compared = found.failure.verdict == Verdict::WA && found.failure.is_answered;
    match context.setting.reference.filter(|_| is_compared) {
        Some(reference) => {
            format!("This is a bug{basis}, and {} is taken to be right.", escape(reference))
        }
        None => format!("This is a bug{basis}."),
    }
}

/// The command that would turn a suspect into a verdict, or else dismiss it.
fn to_settle(found: &Counterexample, context: &Context) -> Option<String> {
    let next = context.next.as_ref()?;
    if next.is_format_inferred && !found.input_conditions.is_empty() {
        return Some(
            "If the input is not allowed, write the rule into a spec: refute add spec".into(),
        );
    }
    (next.lacks_checker && found.is_suspect() && found.failure.verdict == Verdict::WA)
        .then(|| "To tell whether this answer is right: refute add checker".into())
}

/// The command that runs the solution on the saved input. An interactor's input is not for it.
pub fn debug_command(found: &Counterexample, context: &Context) -> Option<String> {
    let file = found.path.as_ref().filter(|_| found.failure.evidence.transcript.is_none())?;
    Some(format!("{} {}", context.next.as_ref()?.run, quote(&file.to_string_lossy())))
}

/// Where the input came from, and how it was made smaller.
pub fn history(found: &Counterexample, context: &Context) -> String {
    let origin = match &found.origin {
        Origin::Search(index, shape) => {
            let shape = shape.as_ref().map(|shape| format!(" with {}", escape(shape)));
            format!(
                "input {}{}{}",
                thousands(index + 1),
                seed(context.setting),
                shape.unwrap_or_default()
            )
        }
        Origin::Sample(name) => escape(name),
        Origin::File(file) | Origin::Piece(file) if found.is_fresh => {
            format!("a fresh input in the place of {}", path(file))
        }
        Origin::Piece(file) => format!("a piece of {}", path(file)),
        Origin::File(file) => path(file),
    };
    let reduced = found.reduction.as_ref().map(|how| reduction(how, found.tokens));
    origin + &reduced.unwrap_or_default()
}

/// What went wrong where, and that line of the source. Not yet escaped.
pub fn crash(site: &CrashSite) -> String {
    let (file, line) = (site.path.display(), site.line);
    format!("{file}:{line}: {}\n{line} | {}", site.what, site.text)
}

fn reduction(how: &Reduction, tokens: u64) -> String {
    let verb = match how.method {
        _ if how.from_tokens == tokens && how.method != Method::Minimised => return String::new(),
        Method::Minimised if how.from_tokens == tokens => {
            return format!(", minimised to {}", count(tokens, "token"));
        }
        Method::Minimised => "minimised",
        Method::Unfinished | Method::Abridged | Method::NeedsSize | Method::Generated => "reduced",
    };
    let (from, time) = (count(how.from_tokens, "token"), seconds(how.time));
    format!(", {verb} from {from} to {} in {time}", thousands(tokens))
}

/// Whatever else the reader should know before trusting a counterexample.
pub fn remarks(found: &Counterexample, context: &Context) -> Vec<String> {
    let setting = context.setting;
    let is_input_guessed = !found.input_conditions.is_empty();
    let (failed, tries) = (found.failure.failed, found.failure.tries);
    let mut remarks = Vec::from_iter(found.failure.evidence.suggestion.map(checker_hint));
    let evidence = &found.failure.evidence;
    remarks.extend(silence_hint(evidence));
    if evidence.mismatch.is_some() && evidence.answer.is_empty() {
        remarks.push("The reference printed nothing, so it may be at fault: does it use files, as with freopen?".into());
    }
    if tries == 0 {
        remarks.push("Ctrl-C came before this input could be confirmed in a fresh process.".into());
    } else if failed < tries {
        remarks.push(format!(
            "It fails only sometimes: in {failed} of {tries} runs. \
             Look for uninitialised memory, randomness or timing."
        ));
    }
    remarks.extend(
        check_that_spoke(found.failure.variant).filter(|_| failed == tries).map(String::from),
    );
    if found.failure.margin == Margin::Narrow {
        remarks
            .push("It breaks the limit only narrowly, so it may pass on another machine.".into());
    }
    if let Some(reference) = setting.reference.filter(|_| !found.failure.is_answered) {
        let how = if found.is_beyond_reference {
            "cannot answer an input of this size"
        } else {
            "gives no answer to this input"
        };
        remarks.push(format!("The reference {} {how}.", escape(reference)));
    }
    if let Origin::File(file) | Origin::Piece(file) = &found.origin {
        remarks.extend(kinship(&path(file), found));
    }
    remarks.extend(found.generator_command.iter().map(|command| {
        let is_final = found.reduction.as_ref().is_none_or(|it| it.method == Method::Generated);
        let what = if is_final { "This input" } else { "Before minimising, the input" };
        format!("{what} came from: {}", escape(command))
    }));
    if is_input_guessed && setting.reference.is_some() {
        remarks.push(
            "If it is invalid, rule such inputs out with an assertion in the reference.".into(),
        );
    }
    if context.outcome.tally.ruled_out > 0 {
        remarks.push(super::ruled_out(context.outcome.tally.ruled_out));
    }
    match &found.format {
        Some(Ok(format)) => remarks.extend(learned(format, found, context)),
        Some(Err(why)) => remarks.push(format!(
            "The format could not be learned: {}. Add --spec FILE to minimise this input.",
            escape(why.trim_end())
        )),
        None => {}
    }
    match found.reduction.as_ref().map(|how| how.method) {
        Some(Method::Unfinished) => remarks.push(
            "Minimising did not finish. `refute shrink` with a longer --time can go on from here."
                .into(),
        ),
        Some(Method::Abridged) => remarks.push(
            "Some candidates were too many or too slow to try, so a smaller input may exist."
                .into(),
        ),
        Some(Method::NeedsSize) => remarks.push(
            "This failure comes with size, so the input was reduced only while it failed clearly."
                .into(),
        ),
        Some(Method::Generated) => {
            remarks.push("This is the smallest failing input that the generator made.".into());
        }
        Some(Method::Minimised) | None => {}
    }
    if let Some(reference) = setting.reference.filter(|_| found.doubts_reference) {
        remarks.push(format!(
            "It does not shrink to a short input, so the reference {} may be at fault: \
             check the sizes of its arrays too.",
            escape(reference)
        ));
    }
    remarks
}

/// What it takes to show the failure, if an ordinary run does not.
fn check_that_spoke(variant: Variant) -> Option<&'static str> {
    match variant {
        Variant::FilledMemory => Some(
            "It fails when fresh memory holds garbage. Look for a local \
             variable, an array or a block from `new` that is read before it is set.",
        ),
        Variant::CaseAlone => Some(
            "The solution disagrees with itself: look for something that is not reset between \
             cases. If both answers are right, give a --checker or add --unguided.",
        ),
        Variant::Sanitized => Some(
            "A build with sanitizers found this. The ordinary build goes on, with undefined behaviour.",
        ),
        Variant::Ordinary | Variant::Traced => None,
    }
}

/// How the counterexample is related to the user's own input, where that is not plain.
fn kinship(file: &str, found: &Counterexample) -> Vec<String> {
    let mut lines = Vec::new();
    if found.is_fresh {
        lines.push(format!(
            "This is a fresh input, and no part of {file}, whose fault may be another."
        ));
    }
    match found.whole_test {
        Some(WholeTest::Fails) if !found.input_conditions.is_empty() => lines.push(format!("The solution does fail on {file} itself.")),
        Some(WholeTest::Unanswered) => lines.push(format!("The reference could not finish the whole of {file}.")),
        Some(WholeTest::TimesOut) => lines.push(format!(
            "On the whole of {file} the solution runs out of time. To minimise that, add --no-reference in place of the reference."
        )),
        Some(WholeTest::Fails) | None => {}
    }
    lines
}

/// What the reader should check when the format is refute's guess.
fn learned(format: &LearnedFormat, found: &Counterexample, context: &Context) -> Vec<String> {
    // A suspect's conditions have said already what there is to check.
    let has_conditions = !found.input_conditions.is_empty();
    let check = match (context.setting.has_validator, has_conditions) {
        (true, _) => ", and the validator accepts this one",
        (_, true) => "",
        _ => ", so check this one against the statement",
    };
    let mut lines =
        vec![format!("The format was learned from {}{check}.", count(format.examples, "input"))];
    let below = format.below.iter().map(|count| {
        format!("{} = {} (least seen: {})", count.name, count.value, count.least_seen)
    });
    if !found.beyond_samples.is_empty() {
        if !has_conditions {
            lines.push(format!(
                "It goes beyond the samples: {}.",
                escape(found.beyond_samples.join("; "))
            ));
        }
    } else if !format.below.is_empty() {
        lines.push(format!("Lower than in any input seen: {}.", Vec::from_iter(below).join(", ")));
    }
    lines.extend(super::floors(context.outcome));
    lines.extend(format.within_seen_path.as_ref().map(|file| {
        format!("The smallest failure found within the counts seen is in {}.", path(file))
    }));
    lines.extend(format.spec_path.as_ref().map(|file| {
        let word = quote(&file.to_string_lossy());
        format!("To correct the format, edit {} and add --spec {word}", path(file))
    }));
    lines
}
