//! Reads a format block, in which names stand for tokens and dots for those left out:
//!
//! ```text
//! N M
//! A_1 B_1
//! :
//! A_M B_M
//! ```

use super::glossary::is_foreign;
use super::tokens::{DOTS, Sentence};
use super::values::listed as listed_name;
use super::written::{Item, Node, plus, span};

/// The most lines that repeat together.
const LONGEST_BODY: usize = 4;

type Line = Vec<String>;

/// The format blocks of an input section, and the text around them.
pub fn split(input: &str) -> (Vec<Vec<Line>>, String) {
    let (mut blocks, mut prose) = (vec![Vec::new()], String::new());
    for line in input.lines().filter(|line| !line.trim().is_empty()) {
        let is_prose = re!(r"[A-Za-z]{2,},? [a-z]{3,} [A-Za-z]+ |\b(is|of|are|the|and|must|be) \S|^[A-Z][a-z]+ [a-z]{3,}|[a-z] [a-z]{2,}[.:]|[<>=]|^ *[-*•] |[a-z]{3}:|\w[.:] \w+ \w").is_match(line);
        if is_prose || is_foreign(line) {
            prose += &format!("{line}\n");
            blocks.push(Vec::new());
        } else if let Some(block) = blocks.last_mut() {
            block.push(tokens(line));
        }
    }
    blocks.retain(|block| !block.is_empty());
    blocks.iter_mut().for_each(|block| block.dedup_by(|a, b| a == b && *a == [DOTS]));
    (blocks, prose)
}

/// Dots stand apart. Names that touch, as the letters of a string do, have an empty token between them.
fn tokens(line: &str) -> Line {
    if !line.contains(char::is_alphanumeric) && line.contains(['.', ':', '|']) {
        return vec![DOTS.into()];
    }
    // A name may have an underscore of its own, and two subscripts may each have theirs.
    let line = re!(r"([A-Za-z]{2,})_([A-Za-z]{3,}_)").replace_all(line, "$1$2");
    let line = &re!(r"_(\w)_(\w\b|\{\w+\})").replace_all(&line, "_{$1,$2}");
    let name = re!(
        r"(\. ?){2,}|[A-Za-z][A-Za-z0-9']*_(\{([^{}]|\{[^{}]*\})*\}|\([^()]*\)|\d+(,\d+)?|[A-Za-z]([A-Za-z]*\b|[-+]\d\b)?)|[A-Za-z]\d+(,\w+|[A-Za-z]\b)?|[^\s.]+"
    );
    let (mut tokens, mut end) = (Vec::new(), usize::MAX);
    for found in name.find_iter(line) {
        let is_dots = found.as_str().starts_with('.');
        tokens.extend((found.start() == end && !is_dots).then(String::new));
        tokens.push(if is_dots { DOTS } else { found.as_str().trim_end_matches(',') }.into());
        end = if is_dots { usize::MAX } else { found.end() };
    }
    tokens
}

/// The kinds of query, such as `2 l r: print the sum`, that the `input` section lists, or else the story.
pub fn query_forms(input: &[Sentence], story: &str) -> Vec<Vec<Item>> {
    let listed = re!(
        r#"^(?:[*•-] +)?"?(\d|[A-Za-z]{1,8}|[-+?!*=<>])"?((?: +[A-Za-z]{1,3}(?:_\{?\w\}?|\d)?)*)"? *(?:$|[:(—;]|- )"#
    );
    let quoted =
        re!(r#"" ?(\d|[A-Za-z]{1,8}|[-+?!*=<>])((?: +[A-Za-z]{1,3}(?:_\{?\w\}?|\d)?)+) ?""#);
    let own = input
        .iter()
        .enumerate()
        .map(|(number, sentence)| (Some((number, 0)), sentence.text.as_str()));
    let mut forms: Vec<Vec<Item>> = Vec::new();
    for (mention, text) in own.chain(story.lines().map(|line| (None, line.trim()))) {
        for found in listed.captures_iter(text).chain(quoted.captures_iter(text)) {
            let key = Item { name: found[1].into(), is_literal: true, ..Item::default() };
            let is_word = key.name == key.name.to_uppercase()
                || key.name.len() > 2 && key.name == key.name.to_lowercase();
            let is_key =
                !key.name.starts_with(char::is_alphabetic) || is_word && !found[2].is_empty();
            if is_key && forms.iter().all(|form| form[0].name != key.name) {
                let items = found[2]
                    .split_whitespace()
                    .map(|name| Item { mention, ..listed_name(name, true) });
                forms.push([key].into_iter().chain(items).collect());
            }
        }
    }
    forms
}

/// The layout of the first block. A second one may spell out what stands for a case or a query in it.
pub fn layout(blocks: &[Vec<Line>], forms: &[Vec<Item>]) -> Option<Vec<Node>> {
    let (first, later) = blocks.split_first()?;
    first[0].first().filter(|token| token.starts_with(char::is_alphabetic))?;
    let mut nodes = nodes_of(first)?;
    for node in &mut nodes {
        let Node::Repeat(_, body) = node else { continue };
        let Some(Node::Line(items)) = body.first() else { continue };
        let name = if let [only] = &items[..] { only.name.to_lowercase() } else { String::new() };
        if re!("^(case|test)").is_match(&name) {
            *node = Node::Cases(layout(later, forms)?);
        } else if re!("^(query|operation|event)").is_match(&name) {
            *body = if forms.len() > 1 {
                vec![Node::Either(forms.into())]
            } else {
                layout(later, forms)?
            };
        }
    }
    Some(nodes)
}

fn nodes_of(mut lines: &[Line]) -> Option<Vec<Node>> {
    // Cases that are spelt out twice and then trail off.
    if let [count, cases @ .., last] = lines
        && *last == [DOTS]
        && count.len() == 1
        && cases.len() > 1
    {
        let (one, other) = cases.split_at(cases.len() / 2);
        if one == other {
            return Some(vec![Node::Line(items_of(count)?), Node::Cases(nodes_of(one)?)]);
        }
    }
    let mut nodes = Vec::new();
    while let Some(line) = lines.first() {
        let (node, used) = match (1..=LONGEST_BODY).find_map(|period| repetition(lines, period)) {
            Some(repeated) => repeated,
            None => (Node::Line(items_of(line)?), 1),
        };
        nodes.push(node);
        lines = &lines[used..];
    }
    Some(nodes)
}

/// The repetition of the first `period` lines, if dots follow them, and how many lines it takes up.
fn repetition(lines: &[Line], period: usize) -> Option<(Node, usize)> {
    let body = lines.get(..period)?;
    let heads = Vec::from_iter(body.iter().map(|line| Item::named(&line[0])));
    let place = |line: &Line, head: &Item| head.place_of(&line[0]);
    let is_copy = |at: usize| {
        let copy = lines.get(at..at + period);
        copy.is_some_and(|copy| {
            copy.iter().zip(&heads).all(|(line, head)| place(line, head).is_some())
        })
    };
    let (mut at, mut last, mut has_dots) = (period, None, false);
    loop {
        if lines.get(at).is_some_and(|line| *line == [DOTS]) {
            (at, last, has_dots) = (at + 1, None, true);
        // After the last row, a line with the same name starts another list.
        } else if is_copy(at)
            && !last.is_some_and(|_| {
                has_dots && place(&lines[at], &heads[0]) == Some(heads[0].subscript.clone())
            })
        {
            (at, last) = (at + period, Some(at));
        } else {
            break;
        }
    }
    let count = last.and_then(|last| {
        let mut pairs =
            body[0].iter().zip(&lines[last]).map(|(first, last)| (Item::named(first), last));
        pairs.find_map(|(first, last)| span(&first.subscript, &first.place_of(last)?))
    });
    // Without dots, only a list that counts up says how long it is.
    let trails_off = at > period + 1
        || heads.iter().all(|head| !head.subscript.is_empty())
            && (period == 1 || at == lines.len());
    let is_listed = if has_dots { last.is_some() || trails_off } else { count.is_some() && at > 2 };
    let body = body.iter().map(|line| items_of(line).map(Node::Line)).collect::<Option<_>>()?;
    is_listed.then(|| (Node::Repeat(count.unwrap_or_default(), body), at))
}

fn items_of(line: &Line) -> Option<Vec<Item>> {
    let (mut items, mut rest) = (Vec::<Item>::new(), &line[..]);
    while let Some((token, after)) = rest.split_first() {
        rest = after;
        if token.is_empty() {
            // Names that touch, with no dots among them, are all the letters of one string.
            if let Some(item) = items.last_mut().filter(|_| !line.iter().any(|other| other == DOTS))
            {
                let letters = item.len.as_deref().unwrap_or("1");
                (item.len, item.is_text, rest) = (Some(plus(letters, 1)), true, rest.get(1..)?);
            }
            continue;
        }
        if token != DOTS {
            let is_literal = !token.starts_with(char::is_alphabetic);
            items.push(if is_literal {
                Item { name: token.clone(), is_literal, ..Item::default() }
            } else {
                Item::named(token)
            });
            continue;
        }
        // The dots stand between the first items of an array and its last ones.
        let last = rest.first()?;
        let first = items.iter().position(|item| {
            item.len.is_none() && !item.subscript.is_empty() && item.place_of(last).is_some()
        })?;
        let mut group = items.split_off(first);
        let width = group
            .iter()
            .skip(1)
            .position(|item| item.name == group[0].name)
            .map_or(group.len(), |at| at + 1);
        let mut ends = Vec::new();
        while let Some((token, after)) = rest.split_first() {
            match group.iter().find_map(|item| item.place_of(token)) {
                Some(place) => ends.push(place),
                None if token.is_empty() || token == DOTS => {}
                None => break,
            }
            rest = after;
        }
        let count = span(&group[0].subscript, ends.last()?).unwrap_or_default();
        let len =
            Some(if width == 1 || count.is_empty() { count } else { format!("{width}*({count})") });
        items.push(Item { len, is_text: line.contains(&String::new()), ..group.swap_remove(0) });
    }
    Some(items).filter(|items| !items.is_empty())
}
