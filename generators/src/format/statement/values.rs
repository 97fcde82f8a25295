//! Reads the values that a part of a sentence puts on a line, as in "two integers n and m".

use std::ops::Range;

use super::grammar::{Match, has_phrase, is_word_of, phrase_at, phrases};
use super::tokens::{DOTS, Kind, Token, is_name};
use super::written::{Item, span};

/// So many values with no names are fields of their own, and more are an array.
const MOST_UNNAMED: usize = 4;
const MOST_NAMED: usize = 12;
const NUMBERS: [(&str, i128); 21] = [
    ("zero", 0),
    ("a", 1),
    ("an", 1),
    ("one", 1),
    ("two", 2),
    ("three", 3),
    ("four", 4),
    ("five", 5),
    ("six", 6),
    ("seven", 7),
    ("eight", 8),
    ("nine", 9),
    ("ten", 10),
    ("eleven", 11),
    ("twelve", 12),
    ("fifteen", 15),
    ("twenty", 20),
    ("thirty", 30),
    ("forty", 40),
    ("fifty", 50),
    ("sixty", 60),
];
const SCALES: [(&str, i128); 4] =
    [("hundred", 100), ("thousand", 1000), ("million", 1_000_000), ("billion", 1_000_000_000)];

/// A formula or a number in words, as a formula.
pub fn amount(tokens: &[Token]) -> Option<String> {
    if let [only] = tokens
        && only.kind == Kind::Term
    {
        return Some(only.text.clone());
    }
    let (mut total, mut sign) = (None::<i128>, 1);
    for token in tokens {
        let value_in = |table: &[(&str, i128)]| {
            table.iter().find(|(word, _)| token.is(word)).map(|&(_, value)| value)
        };
        match (value_in(&NUMBERS), value_in(&SCALES)) {
            (Some(number), _) => total = Some(total.unwrap_or(0).checked_add(number)?),
            (_, Some(scale)) => total = Some(total?.checked_mul(scale)?),
            _ => sign = -1,
        }
    }
    total.map(|total| (sign * total).to_string())
}

/// The names that a statement has brought in so far, and those that it gives limits.
pub struct Vocabulary<'a> {
    limited: &'a [String],
    used: Vec<Item>,
    /// The names of single values. Unlike those in rows, they cannot be given again.
    taken: Vec<Item>,
}

/// A name that stands in a sentence.
struct Named {
    place: usize,
    item: Item,
    /// Whether it stands only in a limit.
    is_in_relation: bool,
}

fn is_same(one: &Item, other: &Item) -> bool {
    let is_whole = |item: &Item| {
        item.len.is_some() || has_index(item) && !item.subscript.contains(char::is_numeric)
    };
    let is_bare = |item: &Item, other: &Item| {
        item.subscript.is_empty() && !other.subscript.contains(char::is_numeric)
    };
    one.name == other.name
        && (one.subscript == other.subscript
            || is_whole(one)
            || is_whole(other)
            || is_bare(one, other)
            || is_bare(other, one))
}

fn has_index(item: &Item) -> bool {
    item.subscript.contains(['i', 'j'])
}

impl<'a> Vocabulary<'a> {
    pub fn new(limited: &'a [String]) -> Self {
        Self { limited, used: Vec::new(), taken: Vec::new() }
    }

    /// The values in a `segment` of a numbered sentence.
    pub fn items(
        &mut self,
        (number, tokens): (usize, &[Token]),
        segment: Range<usize>,
        is_row: bool,
    ) -> Vec<Item> {
        let tokens = &tokens[..segment.end];
        let mut names = self.names(tokens, segment.start, is_row);
        let mut all = phrases("values", tokens);
        all.retain(|phrase| phrase.place.start >= segment.start && !is_container(phrase, tokens));
        let first_phrase = all.first().map_or(tokens.len(), |phrase| phrase.place.start);
        let start = (segment.start..first_phrase)
            .find(|&at| tokens[at].kind == Kind::Term)
            .unwrap_or(first_phrase);
        let mention =
            |place: usize| move |item: Item| Item { mention: Some((number, place)), ..item };
        let mut items = Vec::from_iter(
            take_run(&mut names, tokens, start..first_phrase).into_iter().map(mention(start)),
        );
        for (place, phrase) in all.iter().enumerate() {
            let next = all.get(place + 1).map_or(tokens.len(), |next| next.place.start);
            let noun = phrase.part("noun", tokens);
            let count = amount(phrase.part("count", tokens));
            if let Some(text) = items
                .last_mut()
                .filter(|item| item.is_text && is_word_of("letter_noun", &noun[0].text))
            {
                text.len = text.len.take().or(count.filter(|_| {
                    noun[0].is_plural()
                        && !has_phrase("bounding", &tokens[..phrase.place.start + 1])
                }));
                continue;
            }
            let is_possessed = phrase_at("possessed", tokens, phrase.place.start.saturating_sub(2))
                .is_some_and(|found| found.place.end == phrase.place.start);
            if !items.is_empty() && is_possessed {
                continue;
            }
            let direct = take_run(&mut names, tokens, phrase.place.end..next);
            let is_joined = count.is_some()
                && phrase_at("joint", tokens, phrase.place.start.saturating_sub(1)).is_some();
            let is_glossed =
                has_phrase("meaning", &tokens[segment.start.max(first_phrase)..phrase.place.start]);
            if !items.is_empty() && direct.is_empty() && !is_joined {
                continue;
            }
            let is_optional = !items.is_empty()
                && is_glossed
                && (count.is_none() && is_word_of("collection", &noun[0].text)
                    || !direct.iter().any(|item| self.is_limited(item)));
            // In "a character and an integer x", the name is the integer's.
            let is_letter = is_word_of("letter_noun", &noun[0].text) && !noun[0].is_plural();
            let next_end = all.get(place + 1).filter(|_| is_letter).map(|next| next.place.end);
            let own_end =
                names.iter().position(|name| Some(name.place) == next_end).unwrap_or(names.len());
            let own = self.values(phrase, tokens, direct, &mut names[..own_end], is_row);
            names.retain(|name| !own.iter().any(|item| is_same(item, &name.item)));
            let own = own.into_iter().map(|item| Item { is_unlikely: is_optional, ..item });
            items.extend(own.map(mention(phrase.place.end - 1)));
        }
        // A name may follow the gloss of the one before it.
        while let Some(Named { place, item, is_in_relation }) = names.pop_if(|_| true) {
            let is_new = !items.iter().chain(&self.used).any(|other| is_same(other, &item));
            if is_new && !is_in_relation && !is_possessed_name(tokens, place) {
                let at = items
                    .iter()
                    .position(|other| other.mention > Some((number, place)))
                    .unwrap_or(items.len());
                items.insert(
                    at,
                    mention(place)(Item {
                        is_unlikely: !self.is_limited(&item),
                        is_optional: true,
                        ..item
                    }),
                );
            }
        }
        let sure = items.iter().filter(|item| !item.is_unlikely && !item.name.is_empty());
        self.used.extend(sure.clone().cloned());
        self.taken.extend(sure.filter(|item| !is_row && item.len.is_none()).cloned());
        items
    }

    /// The fields of one phrase. If it has too few names of its own, it takes `later` ones.
    fn values(
        &self,
        phrase: &Match,
        tokens: &[Token],
        mut own: Vec<Item>,
        later: &mut [Named],
        is_row: bool,
    ) -> Vec<Item> {
        let noun = &phrase.part("noun", tokens)[0];
        let are_letters = is_word_of("letter_noun", &noun.text);
        let is_text = are_letters || is_word_of("text_noun", &noun.text);
        let count = amount(phrase.part("count", tokens));
        let fixed = count.as_ref().and_then(|count| count.parse::<usize>().ok());
        let mut fill = |own: &mut Vec<Item>, wanted: usize, is_list: bool| {
            later.sort_by_key(|name| name.is_in_relation || is_possessed_name(tokens, name.place));
            let fits = |name: &&Named| {
                name.place >= phrase.place.end
                    && (is_list || !is_possessed_name(tokens, name.place))
            };
            for name in later.iter().filter(fits) {
                if own.len() < wanted && !own.iter().any(|item| is_same(item, &name.item)) {
                    own.push(name.item.clone());
                }
            }
            later.sort_by_key(|name| name.place);
        };
        if noun.is("pair") {
            fill(&mut own, 2, false);
            own.resize(2, Item::default());
            return own;
        }
        let is_collection = is_word_of("collection", &noun.text);
        let is_list = match (fixed, &own[..]) {
            (_, [only]) if only.len.is_some() => true,
            (Some(1), _) => is_collection,
            (Some(number), _) => {
                number > MOST_NAMED
                    || own.len() < 2
                        && (are_letters
                            || number > MOST_UNNAMED
                            || own.iter().any(has_index) && !is_row)
            }
            (None, _) if count.is_some() => true,
            (None, []) => is_collection || noun.is_plural(),
            (None, [only]) => is_collection || noun.is_plural() && (!is_row || !has_index(only)),
            (None, _) => false,
        };
        if is_list {
            fill(&mut own, 1, true);
            own.dedup_by(|one, other| one.name == other.name);
            own.resize(own.len().max(1), Item::default());
            let count = count.filter(|_| fixed != Some(1)).unwrap_or_default();
            for item in &mut own {
                if item.subscript.is_empty() && !is_text {
                    *item = listed(&item.name, true);
                }
                // The count in words is surer than one that is worked out from flattened subscripts.
                let len = if count.is_empty() {
                    item.len.take().unwrap_or_default()
                } else {
                    count.clone()
                };
                (item.len, item.is_text, item.is_list_of_texts) =
                    (Some(len), is_text, is_text && !are_letters);
                item.is_vague = !are_letters && count.is_empty() && item.name.is_empty();
            }
            return own;
        }
        let wanted = fixed.unwrap_or(own.len().max(1));
        fill(&mut own, wanted, false);
        own.resize(wanted.max(own.len()), Item::default());
        for (place, item) in own.iter_mut().enumerate() {
            item.is_text = is_text;
            item.is_optional = place >= wanted;
            if are_letters && !noun.is_plural() {
                item.len = Some("1".into());
            }
        }
        own
    }

    fn is_limited(&self, item: &Item) -> bool {
        self.limited
            .iter()
            .any(|name| is_same(&listed(name, true), item) || Item::named(name).name == item.name)
    }

    /// The names from `start` on that may be new fields. A list with dots in it is one name.
    fn names(&self, tokens: &[Token], start: usize, is_row: bool) -> Vec<Named> {
        let mut names = Vec::<Named>::new();
        for (place, token) in tokens.iter().enumerate().skip(start) {
            let after_dots = tokens[start..place]
                .iter()
                .rfind(|token| !token.is(","))
                .is_some_and(|token| token.is(DOTS));
            if after_dots && token.kind == Kind::Term {
                let last = token.text.replace(' ', "");
                if let Some(first) = names.iter().position(|name| {
                    name.item.len.is_none()
                        && !name.item.subscript.is_empty()
                        && name.item.place_of(&last).is_some()
                }) {
                    names.truncate(first + 1);
                    let item = &mut names[first].item;
                    item.len = Some(
                        item.place_of(&last)
                            .and_then(|last| span(&item.subscript, &last))
                            .unwrap_or_default(),
                    );
                }
                continue;
            }
            let is_in_relation = token.kind == Kind::Relation;
            let written = match token.kind {
                Kind::Relation => token
                    .chain
                    .iter()
                    .flat_map(|link| link.0.iter().map(|term| term.trim_matches('|')))
                    .collect(),
                Kind::Term if is_name(&token.text) => vec![token.text.as_str()],
                Kind::Term if token.text.starts_with('(') => {
                    token.text.trim_matches(['(', ')']).split(", ").collect()
                }
                Kind::Quote if token.text.contains(' ') => token
                    .text
                    .split(' ')
                    .filter(|word| word.len() < 3 || word.contains('_'))
                    .collect(),
                _ => Vec::new(),
            };
            for word in written.into_iter().filter(|word| is_name(word) && !word.starts_with('|')) {
                let lists = names
                    .iter()
                    .map(|name| &name.item)
                    .chain(&self.used)
                    .filter(|item| item.len.is_some());
                let is_of_list =
                    lists.into_iter().any(|list| word.strip_suffix('i') == Some(&list.name));
                let item = listed(
                    word,
                    is_row
                        || is_of_list
                        || self.limited.iter().any(|name| name == word)
                            && !self.is_single(word, tokens),
                );
                let is_index = ["i", "j"].contains(&word) && !self.is_single(word, tokens);
                if !is_index
                    && !self.taken.iter().any(|taken| {
                        (&taken.name, &taken.subscript) == (&item.name, &item.subscript)
                    })
                {
                    names.push(Named { place, item, is_in_relation });
                }
            }
        }
        names
    }

    /// Whether a sentence brings in this word as the name of one value, as in "integers i and j".
    fn is_single(&self, word: &str, tokens: &[Token]) -> bool {
        let introduced = phrases("named_singles", tokens);
        (word.len() == 1 || self.limited.iter().any(|name| name == word))
            && introduced
                .iter()
                .any(|phrase| tokens[phrase.place.clone()].iter().any(|token| token.is(word)))
            || word.len() == 1 && !["i", "j"].contains(&word)
    }

    /// Gives the fields that have no name those with limits that no field has taken, in order.
    pub fn name_the_rest<'i>(mut self, items: impl Iterator<Item = (&'i mut Item, bool)>) {
        for (item, is_row) in items.filter(|(item, _)| item.name.is_empty()) {
            let is_listed = is_row || item.len.is_some() && !item.is_text;
            let free = self.limited.iter().map(|name| listed(name, is_listed));
            let mut free = free.filter(|name| {
                !self.used.iter().any(|used| is_same(used, name) || used.name == name.name)
            });
            if let Some(name) = free.find(|name| is_listed || !has_index(name)) {
                (item.name, item.subscript) = (name.name.clone(), name.subscript.clone());
                self.used.push(name);
            }
        }
    }
}

/// The item for a name. In a list, a copy without subscripts has `xi` for `x_i`.
pub fn listed(word: &str, is_listed: bool) -> Item {
    match word.strip_suffix("ij").filter(|base| !base.is_empty()).or(word.strip_suffix(['i', 'j']))
    {
        Some(base) if is_listed && !base.is_empty() && !word.contains('_') => {
            let item = Item::named(base);
            Item { subscript: format!("{}i", item.subscript), ..item }
        }
        _ => Item::named(word),
    }
}

/// Whether a phrase only wraps the next, as in "a sequence of n integers".
fn is_container(phrase: &Match, tokens: &[Token]) -> bool {
    is_word_of("collection", &phrase.part("noun", tokens)[0].text)
        && phrase_at("made_of_values", tokens, phrase.place.end).is_some()
}

/// Whether a name is that of something else, as in "the length of the array a".
fn is_possessed_name(tokens: &[Token], place: usize) -> bool {
    let starts = place.saturating_sub(8)..place;
    starts
        .filter_map(|start| phrase_at("possessed_name", &tokens[..=place], start))
        .any(|found| found.place.end == place + 1)
}

/// Takes the names that stand in a row at the start of `range`, with only limits and marks between them.
fn take_run(names: &mut Vec<Named>, tokens: &[Token], range: Range<usize>) -> Vec<Item> {
    let end = phrase_at("run_of_names", &tokens[..range.end], range.start)
        .map_or(range.start, |run| run.place.end);
    let mut run = Vec::<Item>::new();
    for name in names.iter().filter(|name| (range.start..end).contains(&name.place)) {
        // In "an integer 1 <= n <= 9", the limit itself brings the name in.
        let is_bare = !name.is_in_relation || name.place == range.start;
        if is_bare && !run.iter().any(|item| is_same(item, &name.item)) {
            run.push(name.item.clone());
        }
    }
    names.retain(|name| !run.iter().any(|item| is_same(item, &name.item)));
    run
}
