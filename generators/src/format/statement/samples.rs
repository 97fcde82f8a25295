//! The samples within a statement's text. Often no mark ends one, so its lines have to show where
//! it stops.

use super::plain::markdown::{is_fence, with_tabs_in_tables};
use crate::format::layout::{Cursor, Example, Layout};
use crate::format::seen::offset;
use std::collections::HashSet;

/// A sample as the statement prints it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sample {
    pub input: String,
    /// Empty if the statement shows none.
    pub answer: String,
}

impl Sample {
    /// The sample without the page's margins. There is none if the statement only points to a file.
    pub(super) fn cleaned(self) -> Option<Sample> {
        if re!("见.{0,8}(附|下发|文件|目录)").is_match(&self.input) {
            return None;
        }
        let filled = self.input.lines().filter(|line| !line.trim().is_empty());
        let margin =
            filled.map(|line| line.len() - line.trim_start_matches([' ', '\t']).len()).min()?;
        let clean = |text: &str| {
            let text = text.replace('\u{a0}', " ");
            let lines =
                text.trim_end().lines().map(str::trim_end).skip_while(|line| line.is_empty());
            String::from_iter(lines.map(|line| {
                let indent = line.len() - line.trim_start_matches([' ', '\t']).len();
                format!("{}\n", &line[indent.min(margin)..])
            }))
        };
        Some(Sample { input: clean(&self.input), answer: clean(&self.answer) })
    }
}

/// The lines in the fence that `text` starts with, and the text after it.
fn fenced(text: &str) -> Option<(String, String)> {
    let mut lines = text.lines().skip_while(|line| line.trim().is_empty());
    if !is_fence(lines.next()?) {
        return None;
    }
    let inside = Vec::from_iter(lines.by_ref().take_while(|line| !is_fence(line))).join("\n");
    Some((inside, Vec::from_iter(lines).join("\n")))
}

/// The data and the explanation under a heading whose text is all data, unless a fence ends it.
pub fn whole(text: &str) -> (String, String) {
    fenced(text).unwrap_or_else(|| (text.into(), String::new()))
}

/// The data under a heading, and the explanation or the page's footer that follows it.
pub fn cut(text: &str) -> (String, String) {
    if let Some(parts) = fenced(text) {
        return parts;
    }
    let mut first_words = HashSet::new();
    let (mut end, mut has_words, mut follows_blank_line) = (0, false, false);
    for line in text.split_inclusive('\n') {
        if let Some(first_word) = line.split_whitespace().next() {
            let is_first = first_words.is_empty();
            // A sample may itself consist of sentences, such as "Case 2: the answer is 5."
            let is_like_the_rest =
                !first_words.insert(first_word) && first_word.starts_with(char::is_alphabetic);
            let line = line.trim();
            if !is_first && !is_like_the_rest && is_prose(line, has_words, follows_blank_line) {
                break;
            }
            has_words |= re!(r"[A-Za-z]{2,} [A-Za-z]|[А-я一-鿿가-힣]").is_match(line);
        }
        follows_blank_line = line.trim().is_empty();
        end += line.len();
    }
    (text[..end].into(), text[end..].into())
}

fn is_prose(line: &str, sample_has_words: bool, follows_blank_line: bool) -> bool {
    if !follows_blank_line && line.starts_with(|c: char| c.is_ascii_lowercase()) {
        return false;
    }
    let is_markup = line.starts_with("```") || re!(r"^\\(end|begin)\{").is_match(line);
    if is_markup || re!(r"^[A-Z][a-z]* (\S+ ){3,}\S+[.:]$").is_match(line) {
        return true;
    }
    let is_sentence =
        re!(r"([A-Za-z]{2,}[,:]? ){2}[a-z]{2,}|^[A-Z][a-z]+,? .* [a-z]{2,} |[А-я぀-鿿가-힣]{2}");
    let has_words = re!(r"[A-Za-z]{2,}\W? |[=:] ?\S| [A-Za-z]{2,}|[^\x00-\x7f]|^---$");
    !sample_has_words
        && (is_sentence.is_match(line) || follows_blank_line && has_words.is_match(line))
}

/// How many lines an answer has, by the section on the output.
#[derive(Clone, Copy)]
pub enum AnswerShape {
    OneLine,
    LinePerCase,
    Unknown,
}

impl AnswerShape {
    pub fn of(output: &str) -> AnswerShape {
        let per_case = re!(r"(?i)(each|every) (test ?case|test|case)");
        let several = re!(
            r"(?i)\b(lines|each|every|per|all|then|followed|next|second|following|first line|separate|rows|grid|matrix|table|description|answers|queries|strings|program|\$?[nmqkt]\$? (integers|numbers|strings))\b"
        );
        let single = re!(r"(?i)\b(print|output|display)\b");
        let rest = per_case.replace_all(output, "");
        let rest = re!(r"(?i)(each|every) (letter|character)|\ball be\b").replace_all(&rest, "");
        if several.is_match(&rest) || !single.is_match(output) {
            AnswerShape::Unknown
        } else if per_case.is_match(output) {
            AnswerShape::LinePerCase
        } else {
            AnswerShape::OneLine
        }
    }
}

/// Takes the samples of a table with a column each for input and answer, and gives the text after it.
pub fn take_pairs(
    text: &str,
    shape: AnswerShape,
    samples: &mut Vec<Sample>,
    unsplit: &mut Vec<String>,
) -> String {
    if let Some((input, rest)) = fenced(text)
        && let Some((answer, explanation)) = fenced(&rest)
    {
        samples.push(Sample { input, answer });
        return explanation;
    }
    // The heading was the first row of the table, if this is Markdown.
    let table = with_tabs_in_tables(&format!("|\n{}", text.trim_start_matches('\n')));
    let is_markdown = !table.starts_with('|');
    let (data, explanation) = cut(if is_markdown { &table } else { text });
    let lines = Vec::from_iter(data.trim_end().lines().skip_while(|line| line.trim().is_empty()));
    let gap = re!(r"\t\s*|\s{3,}");
    if data.contains("<br") {
        let cell = |text: &str| re!(r"\s*<br ?/?>\s*").replace_all(text, "\n").replace('`', "");
        let rows = lines.iter().filter_map(|line| line.split_once('\t'));
        samples.extend(
            rows.map(|(input, answer)| Sample { input: cell(input), answer: cell(answer) }),
        );
    } else if lines.first().is_some_and(|line| line.starts_with("1\t"))
        && data.matches('\t').count() > 1
        && !is_markdown
    {
        samples.extend(numbered_rows(&lines));
    } else if is_markdown || lines.first().is_some_and(|line| gap.is_match(line.trim())) {
        let margin =
            lines.first().map_or(0, |line| line.len() - line.trim_start_matches(' ').len());
        let mut sample = Sample::default();
        for line in lines.iter().map(|line| line.get(margin..).unwrap_or_default()) {
            let halves = gap.splitn(line, 2).zip([&mut sample.input, &mut sample.answer]);
            for (half, column) in halves.filter(|(half, _)| !half.is_empty()) {
                *column += half;
                column.push('\n');
            }
        }
        samples.push(sample);
    } else if let Some((input, answer)) = data.trim().split_once('\t') {
        samples.push(Sample { input: input.into(), answer: answer.into() });
    } else if let Some(start) = start_of_answer(&lines, shape) {
        samples
            .push(Sample { input: lines[..start].join("\n"), answer: lines[start..].join("\n") });
    } else if !lines.is_empty() {
        unsplit.push(lines.join("\n") + "\n");
    }
    explanation
}

/// A browser's copy of a table whose rows are a number, an input and an answer.
fn numbered_rows(lines: &[&str]) -> Vec<Sample> {
    let mut rows = Vec::<String>::new();
    for line in lines {
        if let Some(start) = line.strip_prefix(&format!("{}\t", rows.len() + 1)) {
            rows.push(start.into());
        } else if let Some(row) = rows.last_mut() {
            *row += &format!("\n{}", line.trim_start_matches('\t'));
        }
    }
    let cells = rows.iter().filter_map(|row| row.split_once('\t'));
    cells
        .map(|(input, answer)| Sample { input: input.into(), answer: answer.trim().into() })
        .collect()
}

/// Where the answer starts in a copy that has it right below the input.
fn start_of_answer(lines: &[&str], shape: AnswerShape) -> Option<usize> {
    let labelled = lines.iter().position(|line| re!(r"^Case #?1\b").is_match(line));
    let start = match (labelled, shape) {
        (Some(start), _) => start,
        _ if lines.len() == 2 => 1,
        (_, AnswerShape::OneLine) => lines.len().checked_sub(1)?,
        (_, AnswerShape::LinePerCase) => {
            let cases = lines.first()?.trim().parse().ok()?;
            lines.len().checked_sub(cases).filter(|start| *start > cases)?
        }
        (_, AnswerShape::Unknown) => return None,
    };
    (start > 0).then_some(start)
}

/// Cuts each text where the first layout that reads the start of them all ends. The rest is its answer.
pub fn split_by(layouts: &[Layout], texts: &[String]) -> Vec<Sample> {
    let split = |layout: &Layout, text: &String| {
        let example = Example::new(text.as_bytes())?;
        let mut cursor = Cursor::new(&example);
        cursor.read(&layout.parts, &mut |_, _| {})?;
        let (input, answer) = text.split_at(offset(cursor.rest.first()?[0], text.as_bytes()));
        Sample { input: input.into(), answer: answer.into() }.cleaned()
    };
    layouts
        .iter()
        .find_map(|layout| texts.iter().map(|text| split(layout, text)).collect())
        .unwrap_or_default()
}
