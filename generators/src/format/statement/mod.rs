//! What a problem's statement says, as it was pasted or saved.
//!
//! ```text
//! text ─▶ sections ─▶ tokens ─┬─ block, or prose and values ─▶ layouts
//!                             └─ relations and promises ─────▶ facts, and open clauses
//! ```
//!
//! The English is in `grammar.txt`. A sentence about the input that leaves something unread stays open, word for word.

/// A regular expression that is compiled once.
macro_rules! re {
    ($pattern:expr) => {{
        static COMPILED: std::sync::LazyLock<regex_lite::Regex> = std::sync::LazyLock::new(|| {
            regex_lite::Regex::new($pattern).expect("the pattern is valid")
        });
        &*COMPILED
    }};
}

mod alignment;
mod block;
mod claims;
mod clause;
mod facts;
mod glossary;
mod grammar;
mod judging;
mod layouts;
mod limits;
mod names;
mod openness;
mod plain;
mod promises;
mod prose;
mod relations;
mod samples;
mod sections;
mod several_answers;
mod texts;
mod tokens;
mod values;
mod written;

use super::Source;
use super::draft::Draft;
use super::fact::Origin;
use super::layout::{Example, Layout};
use facts::Sentences;
use grammar::has_phrase;
pub use judging::Judging;
pub use samples::Sample;
use sections::Sections;
pub use several_answers::SeveralAnswers;
use tokens::{LongNames, Sentence};
use written::Node;

/// No statement is nearly this long, even as a saved web page.
const MOST_BYTES: usize = 2 << 20;
/// Each fact is tried on the whole draft, so the part about the input is held to far less.
const MOST_INPUT_BYTES: usize = 12 << 10;
/// Only the start of a story is read for its limits and its graph.
const MOST_STORY_SENTENCES: usize = 80;

pub struct Statement {
    sections: Sections,
    is_too_long: bool,
    pub judging: Judging,
}

/// The part of a statement that is about the input.
pub(super) struct InputText<'a> {
    sections: &'a Sections,
    sentences: Sentences,
    /// The names that have limits, in the order of those.
    limited: Vec<String>,
    /// The ways to read the lines that it describes, or why there is none.
    readings: Result<Vec<Vec<Node>>, String>,
}

impl Statement {
    pub fn read(text: &str) -> Statement {
        let is_too_long = text.len() > MOST_BYTES;
        let sections = Sections::of(if is_too_long { "" } else { text });
        let mut statement = Statement { judging: Judging::of(&sections), sections, is_too_long };
        if !statement.sections.unsplit_samples.is_empty()
            && let Ok(readings) = statement.as_source().readings
        {
            let split = samples::split_by(
                &layouts::layouts(&readings, true),
                &statement.sections.unsplit_samples,
            );
            statement.sections.samples.extend(split);
        }
        statement
    }

    /// Its text in plain spelling, without the samples.
    pub fn text(&self) -> &str {
        &self.sections.whole
    }

    /// Whether it gives the format of an interactor's test.
    pub(super) fn has_hack_format(&self) -> bool {
        self.sections.has_hack_format && self.judging.is_interactive
    }

    /// The samples within its text.
    pub fn samples(&self) -> &[Sample] {
        &self.sections.samples
    }

    pub(super) fn as_source(&self) -> InputText<'_> {
        let sections = &self.sections;
        let refusal = |why: String| InputText {
            sections,
            sentences: Sentences::default(),
            limited: Vec::new(),
            readings: Err(why),
        };
        if self.is_too_long {
            return refusal(format!("it is longer than {} MiB", MOST_BYTES >> 20));
        }
        let input = sections.input.as_deref().unwrap_or_default();
        if input.len() + sections.constraints.len() > MOST_INPUT_BYTES {
            return refusal(format!("it says over {} KiB about the input", MOST_INPUT_BYTES >> 10));
        }
        let names = LongNames::of(&[input, &sections.constraints].join("\n"));
        let (blocks, prose) = block::split(input);
        let queries = |sentences: &[Sentence]| block::query_forms(sentences, &sections.legend);
        let in_block = tokens::sentences(&prose, &names);
        let block = block::layout(&blocks, &queries(&in_block));
        let input_sentences =
            if block.is_some() { in_block } else { tokens::sentences(input, &names) };
        let sentences = self.sentences(input_sentences, &names);
        let limited = limited_names(&sentences);
        let mut readings = Vec::from_iter(block);
        if readings.is_empty() {
            readings = prose::readings(&sentences.input, &queries(&sentences.input), &limited);
        }
        let readings = match &sections.input {
            None => Err("it has no section on the input".into()),
            Some(_) if readings.is_empty() => Err("no layout of the input was found in it".into()),
            Some(_) => Ok(readings),
        };
        InputText { sections, sentences, limited, readings }
    }

    fn sentences(&self, input: Vec<Sentence>, names: &LongNames) -> Sentences {
        let sections = &self.sections;
        let mut sentences = Sentences {
            input,
            promised: tokens::sentences(&sections.constraints, names),
            story: Vec::new(),
        };
        let is_guarantee = |sentence: &Sentence| {
            has_phrase("guarantee", &sentence.tokens)
                && !has_phrase("of_the_answer_alone", &sentence.tokens)
        };
        let mut is_in_list = false;
        for sentence in tokens::sentences(&sections.legend, names) {
            // The items after "It is guaranteed that:" start in lower case or with a formula.
            is_in_list = is_in_list && !sentence.text.starts_with(char::is_uppercase)
                || is_guarantee(&sentence) && sentence.text.ends_with(':');
            let vouches = has_phrase("vouching", &sentence.tokens)
                && !has_phrase("question", &sentence.tokens);
            if is_guarantee(&sentence) || vouches || is_in_list {
                sentences.promised.push(sentence);
            } else if sentences.story.len() < MOST_STORY_SENTENCES {
                sentences.story.push(sentence);
            }
        }
        for section in [&sections.output, &sections.notes] {
            sentences
                .promised
                .extend(tokens::sentences(section, names).into_iter().filter(is_guarantee));
        }
        sentences
    }
}

fn limited_names(sentences: &Sentences) -> Vec<String> {
    let tokens =
        sentences.input.iter().chain(&sentences.promised).flat_map(|sentence| &sentence.tokens);
    let terms = tokens.flat_map(|token| &token.chain).flat_map(|link| &link.0);
    let mut names = Vec::<String>::new();
    for name in terms.filter(|term| tokens::is_name(term)).map(|term| term.trim_matches('|')) {
        if !["i", "j"].contains(&name) && names.iter().all(|known| known != name) {
            names.push(name.into());
        }
    }
    names
}

impl Source for InputText<'_> {
    fn origin(&self) -> Origin {
        Origin::Stated
    }

    fn layouts(&self, examples: &[Example]) -> Result<Vec<Layout>, String> {
        Ok(layouts::layouts(self.readings.as_ref()?, !examples.is_empty()))
    }

    fn add_facts(&self, draft: &mut Draft) -> Result<(), String> {
        if draft.origin != Origin::Stated {
            let read = self.readings.iter().flatten().next().map_or(&[][..], Vec::as_slice);
            alignment::name_fields(draft, read, &self.sentences, &self.limited);
        }
        let Sentences { input, promised, .. } = &self.sentences;
        let is_read = self.readings.is_ok() || !input.is_empty() || !promised.is_empty();
        draft.has_statement = is_read && self.sections.input.is_some();
        name_lengths(draft, &self.sections.whole);
        texts::note_quoted(draft, &self.sections.whole);
        facts::add(draft, &self.sentences);
        facts::doubt_powers(draft, &self.sections.unsure);
        Ok(())
    }
}

/// A string's length may have a name that is not in the input, as in "S of length N".
fn name_lengths(draft: &mut Draft, text: &str) {
    let phrases = re!(
        r"\b([A-Za-z]|string) of (?:length ([A-Za-z])\b|([A-Za-z]) characters)|length of (?:the )?(?:string )?([A-Za-z]) is ([A-Za-z])\b"
    );
    for found in phrases.captures_iter(text) {
        let parts = Vec::from_iter(found.iter().skip(1).flatten().map(|part| part.as_str()));
        let (name, length) = (parts[0], parts[1]);
        let names = draft.names();
        let mut ids = names.resolve(&name.replace("string", "s"));
        if ids.is_empty() && name == "string" {
            ids.extend((0..draft.fields.len()).filter(|&id| draft.fields[id].is_text()));
        }
        if let ([id], []) = (&ids[..], &names.resolve(length)[..]) {
            draft.fields[*id].declared.length_name = Some(length.into());
        }
    }
}
