//! Reads a layout from sentences such as "Each of the next m lines contains two integers u and v".
//!
//! A phrase about lines starts a segment of a sentence, and the values in that segment stand on
//! those lines. Prose seldom says where a group of lines ends, so there are several readings.

use std::ops::Range;

use super::grammar::{Match, has_phrase, phrase_at};
use super::tokens::{Kind, Sentence, Token};
use super::values::{Vocabulary, amount};
use super::written::{Item, Node, span};
use crate::format::layout::Mention;

/// With more lines than this, no reading leaves one out.
const MOST_LINES: usize = 12;

#[derive(Clone, Copy, PartialEq)]
enum Lead {
    /// "The next m lines".
    Rows,
    /// "Each of them".
    Row,
    OneLine,
    /// "Followed by".
    SameLine,
    /// "If t = 1", where `t` starts a row.
    Branch,
}

#[derive(Clone, Default)]
struct Line {
    items: Vec<Item>,
    /// How often it repeats, if it does. An empty text is a count that goes unsaid.
    count: Option<String>,
    /// Whether it is called the first line of something.
    starts_group: bool,
    /// The sentence that announces it.
    mention: Option<Mention>,
    /// The kinds of row that start with different tokens.
    branches: Vec<Vec<Item>>,
}

struct Reader<'a> {
    lines: Vec<Line>,
    vocabulary: Vocabulary<'a>,
    has_cases: bool,
    is_next_first: bool,
}

/// The layouts that the sentences may stand for, likeliest first. `forms` are the kinds of query
/// that the statement lists, and `limited` the names that have limits.
pub fn readings(sentences: &[Sentence], forms: &[Vec<Item>], limited: &[String]) -> Vec<Vec<Node>> {
    let mut reader = Reader {
        lines: Vec::new(),
        vocabulary: Vocabulary::new(limited),
        has_cases: false,
        is_next_first: false,
    };
    for (number, sentence) in sentences.iter().enumerate() {
        reader.read(number, &sentence.tokens);
    }
    let Reader { mut lines, vocabulary, has_cases, .. } = reader;
    vocabulary.name_the_rest(lines.iter_mut().flat_map(|line| {
        let is_row = line.count.is_some();
        line.items.iter_mut().map(move |item| (item, is_row))
    }));
    let mut variants = vec![lines.clone()];
    if let Some(last) = lines.iter_mut().rfind(|line| line.count.is_some())
        && forms.len() > 1
        && last.branches.len() < 2
    {
        last.branches = forms.into();
        variants.insert(0, lines);
    }
    // A sentence that only mentions lines may have been taken for one.
    let whole = variants[0].clone();
    for dropped in (0..whole.len()).rev().filter(|_| (2..MOST_LINES).contains(&whole.len())) {
        variants.push([&whole[..dropped], &whole[dropped + 1..]].concat());
    }
    variants.iter().flat_map(|lines| groupings(lines, has_cases)).collect()
}

/// The ways to nest the lines: all but the first may be a case, and so may a later group.
fn groupings(lines: &[Line], has_cases: bool) -> Vec<Vec<Node>> {
    let Some((first, rest)) = lines.split_first() else { return Vec::new() };
    let with_inner_group = |lines: &[Line]| {
        let mut all = vec![nodes(lines)];
        if let Some(start) =
            lines.iter().rposition(|line| line.starts_group).filter(|&start| start > 0)
        {
            let group = Node::Repeat(String::new(), nodes(&lines[start..]));
            all.insert(0, [nodes(&lines[..start]), vec![group]].concat());
        }
        all
    };
    let plain = with_inner_group(lines);
    if rest.is_empty() || first.count.is_some() || first.items.len() > 1 {
        return plain;
    }
    let mut bodies = with_inner_group(rest);
    // Rows that the first number counts are the cases themselves.
    if let [row] = rest
        && row.count.as_ref().is_some_and(|count| count.is_empty() || *count == first.items[0].name)
    {
        bodies.insert(0, nodes(&[Line { count: None, ..row.clone() }]));
    }
    let as_cases =
        bodies.into_iter().map(|body| vec![Node::Line(first.items.clone()), Node::Cases(body)]);
    if has_cases {
        as_cases.chain(plain).collect()
    } else {
        plain.into_iter().chain(as_cases).collect()
    }
}

fn nodes(lines: &[Line]) -> Vec<Node> {
    let node = |line: &Line| {
        let vague = Item {
            len: Some(String::new()),
            is_vague: true,
            mention: line.mention,
            ..Item::default()
        };
        let inner = match (&line.branches[..], &line.items[..]) {
            ([_, _, ..], _) => Node::Either(line.branches.clone()),
            (_, []) => Node::Line(vec![vague]),
            (_, items) => Node::Line(items.into()),
        };
        line.count.clone().map_or(inner.clone(), |count| Node::Repeat(count, vec![inner]))
    };
    lines.iter().map(node).collect()
}

/// The phrases about lines in a sentence. One in a remark, or in the midst of a gloss, is about something else.
fn leads(tokens: &[Token]) -> Vec<(Lead, Match)> {
    let rules = [
        (Lead::Branch, "branch"),
        (Lead::Row, "row"),
        (Lead::OneLine, "one_line"),
        (Lead::SameLine, "same_line"),
        (Lead::Rows, "rows"),
    ];
    let (mut found, mut depth) = (Vec::<(Lead, Match)>::new(), 0);
    for (start, token) in tokens.iter().enumerate() {
        depth += i32::from(token.is("(")) - i32::from(token.is(")"));
        let since = found.last().map_or(0, |(_, last)| last.place.end);
        let is_in_branch = found.first().is_some_and(|(lead, _)| *lead == Lead::Branch);
        if start < since || depth > 0 || is_in_branch {
            continue;
        }
        let before = &tokens[since..start];
        if has_phrase("value_noun", before)
            && !ends_clause(before)
            && phrase_at("same_line", tokens, start).is_none()
        {
            continue;
        }
        // After "n integers", the words "each of them" are about the integers.
        let may_be_row =
            found.last().is_none_or(|(lead, _)| matches!(lead, Lead::Rows | Lead::Row));
        let fitting = rules.iter().filter(|(lead, _)| *lead != Lead::Row || may_be_row);
        let matches =
            fitting.filter_map(|&(lead, rule)| Some((lead, phrase_at(rule, tokens, start)?)));
        found.extend(matches.max_by_key(|(_, phrase)| phrase.place.end));
    }
    found
}

fn ends_clause(tokens: &[Token]) -> bool {
    let last = tokens.iter().rfind(|token| !token.is("the"));
    last.is_some_and(|last| {
        last.kind == Kind::Relation
            || [",", ";", ":", ".", ")", "and", "then"].iter().any(|word| last.is(word))
    })
}

impl Reader<'_> {
    fn read(&mut self, number: usize, tokens: &[Token]) {
        let is_about_input = self.lines.len() <= 1;
        self.has_cases |= is_about_input
            && (has_phrase("counts_cases", tokens) || has_phrase("in_a_case", tokens));
        if phrase_at("not_about_lines", tokens, 0).is_some() {
            return;
        }
        let mut leads = leads(tokens);
        let awaits_row =
            self.lines.last().is_some_and(|line| line.count.is_some() && line.items.is_empty());
        // "Each call is given on a single line" describes the rows that were announced.
        if awaits_row && !self.has_cases_only() && has_phrase("about_each", tokens) {
            leads.retain(|(lead, _)| *lead != Lead::OneLine);
        }
        if leads.is_empty() && (awaits_row || self.lines.is_empty()) {
            let lead = if awaits_row { Lead::Row } else { Lead::OneLine };
            leads.extend(phrase_at("bare_values", tokens, 0).map(|phrase| (lead, phrase)));
        }
        for (place, (lead, phrase)) in leads.iter().enumerate() {
            let end = leads.get(place + 1).map_or(tokens.len(), |(_, next)| next.place.start);
            self.read_segment(*lead, phrase, (number, tokens), phrase.place.end..end);
        }
    }

    fn read_segment(
        &mut self,
        lead: Lead,
        phrase: &Match,
        sentence: (usize, &[Token]),
        segment: Range<usize>,
    ) {
        let tokens = sentence.1;
        let is_last_row = self.lines.last().is_some_and(|line| line.count.is_some());
        let is_row = match lead {
            Lead::OneLine => false,
            Lead::SameLine => is_last_row,
            _ => true,
        };
        let mut items = self.vocabulary.items(sentence, segment.clone(), is_row);
        match (lead, self.lines.last_mut()) {
            (Lead::Rows, _) => {
                let count = self.count_of_rows(phrase, tokens);
                self.add_rows(count, items);
                self.lines
                    .last_mut()
                    .into_iter()
                    .for_each(|rows| rows.mention = Some((sentence.0, segment.start)));
            }
            (Lead::Branch, Some(last)) if is_last_row && last.items.len() == 1 => {
                let key = phrase.part("key", tokens).iter().flat_map(|key| {
                    key.chain.last().map_or(vec![key.text.clone()], |link| link.0.clone())
                });
                let key =
                    Item { name: String::from_iter(key), is_literal: true, ..Item::default() };
                if last.branches.iter().all(|branch| branch[0].name != key.name) {
                    last.branches.push([vec![key], items].concat());
                }
            }
            (Lead::Branch, _) => {}
            (Lead::Row, Some(last)) if is_last_row => {
                let is_named = |items: &[Item]| items.iter().any(|item| !item.name.is_empty());
                // In "The j-th of them is a_ij", a row's array only gets its name.
                if let ([list], [named]) = (&mut last.items[..], &items[..])
                    && list.len.is_some()
                    && !list.is_vague
                    && named.len.is_none()
                {
                    if list.name.is_empty() {
                        (list.name, list.subscript) = (named.name.clone(), named.subscript.clone());
                    }
                } else if last.items.is_empty() || !is_named(&last.items) && is_named(&items) {
                    last.items = items;
                }
            }
            (Lead::Row, _) if !items.is_empty() && !phrase.has("thing") => {
                self.add_rows(String::new(), items)
            }
            (Lead::Row, _) if items.iter().filter(|item| !item.name.is_empty()).count() > 1 => {
                self.add_rows(String::new(), items)
            }
            (Lead::Row, _) => {}
            (Lead::SameLine, Some(last)) if is_last_row || !phrase.has("then") => {
                items.iter_mut().take(1).for_each(|item| item.may_start_line = true);
                last.items.extend(items);
            }
            (Lead::OneLine | Lead::SameLine, _) => {
                self.is_next_first |= phrase.has("first");
                // A line that is named and not described still stands in the input.
                let is_described = !items.is_empty()
                    || phrase.has("numbered")
                        && segment.end == tokens.len()
                        && has_phrase("introduces", &tokens[segment]);
                if has_phrase("one_to_a_line", tokens) && items.len() > 1 {
                    items.into_iter().for_each(|item| self.add_line(vec![item]));
                } else if is_described {
                    self.add_line(items);
                }
            }
        }
    }

    /// Whether the rows that were announced last are the test cases.
    fn has_cases_only(&self) -> bool {
        self.has_cases && self.lines.len() <= 2
    }

    fn count_of_rows(&self, phrase: &Match, tokens: &[Token]) -> String {
        let part = |label| amount(phrase.part(label, tokens));
        let ranged = || span(&part("first")?, &part("last")?.replace([' ', '(', ')'], ""));
        part("count").or_else(ranged).unwrap_or_default()
    }

    fn add_rows(&mut self, count: String, items: Vec<Item>) {
        // "The next two lines contain n integers each, a and b."
        if count == items.len().to_string()
            && items.iter().all(|item| item.len.is_some() || item.is_text)
        {
            return items.into_iter().for_each(|item| self.add_line(vec![item]));
        }
        // Rows may be announced, and then described.
        let is_announced = |last: &mut Line| {
            last.items.is_empty()
                && last
                    .count
                    .as_ref()
                    .is_some_and(|own| *own == count || own.is_empty() || own.parse::<u8>().is_ok())
        };
        self.lines.pop_if(is_announced);
        self.lines.push(Line { items, count: Some(count), ..Line::default() });
    }

    fn add_line(&mut self, items: Vec<Item>) {
        // Rows that nothing describes are a group of the lines that follow, as in "The next 2t lines describe the cases".
        let announced = self.lines.pop_if(|last| {
            last.count.is_some() && last.items.is_empty() && last.branches.is_empty()
        });
        let is_first = std::mem::take(&mut self.is_next_first);
        let is_counted = announced
            .as_ref()
            .and_then(|rows| rows.count.as_ref())
            .is_some_and(|count| count.parse::<u8>().is_err());
        let is_apart = is_counted && !is_first && (self.lines.len() > 1 || !self.has_cases);
        self.lines.extend(announced.filter(|_| is_apart));
        self.lines.push(Line { items, starts_group: is_first, ..Line::default() });
    }
}
