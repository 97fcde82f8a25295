//! Parts a statement, as it was copied, into sections of plain text and samples.

mod headings;
mod parts;
mod subtasks;
#[cfg(test)]
mod tests;

use super::plain::{self, lines, powers, repeats};
use super::samples::{self, Sample};
use headings::Heading;
use parts::Part;

/// Each section has a line for each paragraph, item or line of a format block.
#[derive(Default)]
pub struct Sections {
    /// All the text but the headings and the samples, in the statement's order.
    pub whole: String,
    /// The story, which comes first.
    pub legend: String,
    pub input: Option<String>,
    /// The limits of one subtask are a line that starts with `Subtask:`.
    pub constraints: String,
    pub output: String,
    /// Whatever else there is.
    pub notes: String,
    /// Whether `input` is the format of a hack.
    pub has_hack_format: bool,
    pub samples: Vec<Sample>,
    /// Samples whose input runs on into the answer, with nothing to show where.
    pub unsplit_samples: Vec<String>,
    /// Limits that the text has as powers, though they may be meant as copied: 100,000 and 105.
    pub unsure: Vec<(i128, i128)>,
}

impl Sections {
    pub fn of(text: &str) -> Sections {
        let mut parts = parts::parts(text);
        let mut sections = Sections::default();
        sections.take_samples(&mut parts);
        sections.has_hack_format = choose_input(&mut parts) == Some(Heading::Hacks);
        if sections.has_hack_format {
            // The samples show a dialogue, which is not in the format of a hack.
            sections.samples.clear();
            sections.unsplit_samples.clear();
        }
        let is_source = parts.iter().any(|part| re!(r"\$.*\$|\\le").is_match(&part.text));
        for part in &mut parts {
            part.text = plain::spelled(&part.text);
        }
        let copies = repeats::count(&String::from_iter(parts.iter().map(|part| &*part.text)));
        for Part { heading, text } in parts {
            let is_list =
                matches!(heading, Heading::Constraints | Heading::Subtasks | Heading::Subtask);
            let text = lines::unwrapped(&repeats::once(&text, copies), is_list);
            sections.add(heading, &plain::tidied(&text));
        }
        if !is_source && !re!(r"\d\^").is_match(&sections.whole) {
            sections.restore_powers();
        }
        // A bare format block has no heading.
        if sections.input.is_none()
            && !re!(r"[a-z]{2} [a-z]{2,} [a-z]{2}").is_match(&sections.whole)
            && (sections.whole.is_ascii() || sections.whole.contains('_'))
        {
            sections.input = Some(std::mem::take(&mut sections.legend));
        }
        sections
    }

    /// Leaves only the explanations in the parts that had samples.
    fn take_samples(&mut self, parts: &mut [Part]) {
        let outputs = parts.iter().filter(|part| part.heading == Heading::Output);
        let shape = samples::AnswerShape::of(&String::from_iter(outputs.map(|part| &*part.text)));
        for index in 0..parts.len() {
            let next = parts.get(index + 1).map(|part| part.heading);
            let Part { heading, text } = &mut parts[index];
            let (data, explanation) = match heading {
                Heading::SampleInput if next == Some(Heading::SampleOutput) => samples::whole(text),
                Heading::SampleInput | Heading::SampleOutput => samples::cut(text),
                Heading::SamplePair => {
                    *text = samples::take_pairs(
                        text,
                        shape,
                        &mut self.samples,
                        &mut self.unsplit_samples,
                    );
                    continue;
                }
                _ => continue,
            };
            *text = explanation;
            if *heading == Heading::SampleInput {
                self.samples.push(Sample { input: data, answer: String::new() });
            } else if let Some(sample) =
                self.samples.last_mut().filter(|last| last.answer.is_empty())
            {
                sample.answer = data;
            }
        }
        self.samples =
            std::mem::take(&mut self.samples).into_iter().filter_map(Sample::cleaned).collect();
    }

    fn add(&mut self, heading: Heading, text: &str) {
        let (limits, others) = subtasks::sorted(text, heading);
        self.whole += &text.replace('\t', " ");
        self.constraints += &limits;
        *match heading {
            Heading::Legend => &mut self.legend,
            Heading::Input => self.input.get_or_insert_default(),
            Heading::Output => &mut self.output,
            _ => &mut self.notes,
        } += &others;
    }

    fn restore_powers(&mut self) {
        let Sections { whole, legend, input, constraints, output, notes, samples, unsure, .. } =
            self;
        let limits = [&**legend, input.as_deref().unwrap_or_default(), constraints].concat();
        let inputs = samples.iter().map(|sample| &*sample.input);
        let is_sure = powers::are_flattened(&[&*limits, output].concat(), inputs);
        // A text that writes 100000 in full has no use for a power.
        // But hardly anybody writes out 10^9 or more.
        let is_flattened = is_sure
            || !re!(r"\d0000\b").is_match(&limits)
            || re!(r"\b10(9|1[2-8])\b").is_match(&limits);
        if is_flattened && !is_sure {
            *unsure = powers::both_readings(&limits).collect();
        }
        for text in [whole, legend, constraints, output, notes].into_iter().chain(input) {
            *text = powers::restored(text, is_flattened);
        }
    }
}

/// Leaves one part headed as the input, and gives the heading that it had. It is the format of a
/// hack if there is one, and else the last such part before the samples: a translation may follow.
fn choose_input(parts: &mut [Part]) -> Option<Heading> {
    let is_hack = |part: &Part| {
        part.heading == Heading::Hacks && re!("line|format|print|строк").is_match(&part.text)
    };
    let is_input = |part: &Part| part.heading == Heading::Input;
    let first = parts.iter().position(is_input).unwrap_or(parts.len());
    let before_samples =
        parts[first..].iter().take_while(|part| part.heading != Heading::SampleInput);
    let described = before_samples
        .enumerate()
        .filter(|(_, part)| is_input(part) && !part.text.trim().is_empty());
    let last = described.last().map_or(first, |(index, _)| first + index);
    let chosen = parts.iter().position(is_hack).unwrap_or(last);
    let heading = parts.get(chosen)?.heading;
    for part in parts.iter_mut().filter(|part| is_input(part)) {
        part.heading = Heading::Notes;
    }
    parts[chosen].heading = Heading::Input;
    Some(heading)
}
