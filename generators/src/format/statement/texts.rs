//! Applies what a statement says of strings: their lengths and their letters.

use std::collections::HashSet;

use super::clause::Clause;
use super::grammar::{has_phrase, phrases};
use super::promises::Phrase;
use super::relations::Scope;
use super::tokens::Kind;
use crate::format::draft::Draft;
use crate::format::fact::{Claim, Form, Side};
use crate::format::formula::Formula::{self, Field};
use crate::format::formula::{FieldId, Function, Op};
use crate::format::samples::patterns;

pub fn length(phrase: &mut Phrase) -> bool {
    let Some(written) = phrase.amount("length") else { return false };
    let ids = phrase.subjects(|id| {
        phrase.scope.draft.fields[id].is_text() || phrase.scope.draft.list(id).is_some()
    });
    let scope = &mut *phrase.scope;
    let has_length = |id: &FieldId| {
        let Some(length) = scope.bound_for(*id, &written) else {
            return scope.draft.fields[*id].declared.length_name.as_ref() == Some(&written);
        };
        let field = &scope.draft.fields[*id];
        if !field.is_text() {
            return scope.draft.list(*id).is_some_and(|(_, count)| count == length);
        }
        scope.draft.length(*id) == Some(&length)
            || scope.draft.length(*id).is_none()
                && scope.draft.attempt(|draft| draft.set_length(*id, length))
    };
    !ids.is_empty() && ids.iter().all(has_length)
}

pub fn same_length(phrase: &mut Phrase) -> bool {
    let draft = &mut *phrase.scope.draft;
    let ids = all(draft);
    let Some((&first, others)) = ids.split_first().filter(|(_, others)| !others.is_empty()) else {
        return false;
    };
    others.iter().all(|&id| {
        draft.length(id).is_some()
            || draft.try_claim(Claim::Length(id, Function::Len.of_field(first)))
    })
}

pub fn brackets(phrase: &mut Phrase) -> bool {
    let ids = phrase.texts();
    !ids.is_empty()
        && phrase.scope.draft.try_all(ids.into_iter().map(|id| Claim::Form(id, Form::Brackets)))
}

/// How often a letter stands in a text, or a value in an array, compares so with 1.
pub fn count(phrase: &mut Phrase, op: Op) -> bool {
    let draft = &*phrase.scope.draft;
    let [id] =
        phrase.subjects(|id| draft.fields[id].is_text() || draft.fields[id].len.is_some())[..]
    else {
        return false;
    };
    let counts = phrase.found.places("letter").filter_map(|place| {
        let letter = &phrase.clause.tokens[place.start].text;
        let value = if draft.fields[id].is_text() {
            Formula::text(letter.as_bytes())
        } else {
            Formula::Number(letter.parse().ok()?)
        };
        Some(Claim::require(draft.home(id), Function::Count.of([Field(id), value]).is(op, 1)))
    });
    let claims = Vec::from_iter(counts);
    !claims.is_empty() && phrase.scope.draft.try_all(claims)
}

/// A spec's numbers never have any.
pub fn no_leading_zeros(phrase: &mut Phrase) -> bool {
    let draft = &mut *phrase.scope.draft;
    let ids = Vec::from_iter(all(draft).into_iter().filter(|&id| draft.form(id).is_none()));
    ids.into_iter().all(|id| {
        let starts_well = Field(id).at(1).is(Op::Unequal, Formula::text(b"0"));
        let or_is_zero = starts_well.clone().or(Function::Len.of_field(id).equals(1));
        draft.require_first(draft.fields[id].block, [starts_well, or_is_zero])
    })
}

fn all(draft: &Draft) -> Vec<FieldId> {
    (0..draft.fields.len())
        .filter(|&id| draft.fields[id].is_text() && !draft.fields[id].declared.is_literal)
        .collect()
}

/// The letters that a sentence names, by class or one by one, and the tokens that name them.
fn letters(clause: &Clause, scope: &Scope) -> (Vec<u8>, Vec<usize>) {
    let tokens = clause.tokens;
    let (mut letters, mut places) = (Vec::new(), Vec::new());
    let symbol = |place: usize| tokens[place].text.as_bytes()[0];
    for found in clause.unread("letter_range") {
        let [first, last] = ["first", "last"]
            .map(|label| found.places(label).next().map_or(0, |place| symbol(place.start)));
        let is_alike = |class: fn(&u8) -> bool| class(&first) && class(&last) && first < last;
        let is_name = !scope.resolve(&tokens[found.place.end - 1].text).is_empty();
        if !is_name
            && has_phrase("letter_noun", tokens)
            && [u8::is_ascii_lowercase, u8::is_ascii_uppercase, u8::is_ascii_digit]
                .into_iter()
                .any(is_alike)
        {
            letters.extend(first..=last);
            places.extend(found.place);
        }
    }
    let is_narrowed = !letters.is_empty();
    let listed = Vec::from_iter(
        phrases("symbols", tokens)
            .iter()
            .flat_map(|found| found.places("symbol"))
            .map(|place| place.start),
    );
    let mut symbols = Vec::new();
    for (place, token) in tokens.iter().enumerate().filter(|(place, token)| {
        token.text.len() == 1 && !places.contains(place) && !clause.is_read(*place)
    }) {
        let is_own_mark = token.kind == Kind::Mark && ",;:()".contains(&token.text);
        let is_name = token.kind == Kind::Term
            && (["i", "j"].contains(&&*token.text) || !scope.resolve(&token.text).is_empty());
        let is_explained =
            has_phrase("explained_symbol", &tokens[place..(place + 3).min(tokens.len())]);
        let is_bare = (listed.contains(&place) || is_explained)
            && !is_own_mark
            && !is_name
            && token.kind != Kind::Word
            && (has_phrase("about_letters", tokens) || place == 0);
        if token.kind == Kind::Quote || is_bare {
            symbols.push(place);
        }
    }
    let classes = [
        ("lowercase", b'a'..=b'z'),
        ("uppercase", b'A'..=b'Z'),
        ("digits", b'0'..=b'9'),
        ("binary", b'0'..=b'1'),
    ];
    for (rule, class) in classes {
        for found in phrases(rule, tokens)
            .into_iter()
            .filter(|found| !has_phrase("counted", &tokens[..found.place.start]))
        {
            // In "lowercase letters 'a' and 'b'", the class only says what kind the letters are.
            let is_spelt_out = symbols
                .iter()
                .filter(|&&place| place > found.place.start && class.contains(&symbol(place)))
                .count()
                > 1;
            let has_range = is_narrowed && letters.iter().any(|letter| class.contains(letter));
            if !is_spelt_out && !has_range {
                letters.extend(class.clone());
            }
            places.extend(found.place);
        }
    }
    // Unquoted signs of which no sample has any are about something else, as in "numbered 1, 2, …".
    let texts = || scope.draft.fields.iter().filter(|field| field.is_text());
    let is_seen = |place: usize| {
        texts().any(|field| field.tokens.is_empty() || field.alphabet().contains(&symbol(place)))
    };
    if !symbols.iter().any(|&place| tokens[place].kind == Kind::Quote || is_seen(place)) {
        symbols.clear();
    }
    letters.extend(symbols.iter().map(|&place| symbol(place)));
    places.extend(symbols);
    (letters, places)
}

/// Gives each text the letters that the `clauses` about it name, if those cover the samples. Where
/// they do not, the sentences of the `story` may name the rest.
pub fn alphabets(clauses: &mut [Clause], story: &[Clause], draft: &mut Draft) {
    let texts = all(draft);
    let mut named = vec![Vec::new(); draft.fields.len()];
    let mut places = Vec::new();
    for clause in clauses.iter().filter(|_| !texts.is_empty()) {
        let scope = Scope { draft, sentence: clause.number };
        let (letters, own_places) = letters(clause, &scope);
        let start = own_places.iter().copied().min().unwrap_or(0);
        let subjects = clause.subjects(&(start..start), &scope, &|id| texts.contains(&id));
        let is_about_all = subjects.is_empty()
            || clause.own_fields(&scope).is_empty() && has_phrase("all_texts", clause.tokens);
        for &id in if is_about_all { &texts } else { &subjects } {
            named[id].extend(&letters);
        }
        places.push(own_places);
    }
    let scope = Scope { draft, sentence: None };
    let in_story = Vec::from_iter(
        story
            .iter()
            .filter(|clause| has_phrase("about_letters", clause.tokens))
            .flat_map(|clause| letters(clause, &scope).0),
    );
    let mut are_all_known = true;
    for &id in texts.iter().filter(|&&id| draft.form(id).is_none()).collect::<Vec<_>>() {
        let seen = draft.fields[id].alphabet();
        let choices = [named[id].clone(), named.concat(), [&named[id][..], &in_story].concat()];
        let covering = choices.into_iter().find(|letters| {
            !letters.is_empty()
                && seen.iter().all(|letter| letters.contains(letter) || *letter == b' ')
        });
        are_all_known &= covering.is_some_and(|mut letters| {
            let mut known = HashSet::new();
            letters.retain(|letter| letter.is_ascii_graphic() && known.insert(*letter));
            draft.try_claim(Claim::Alphabet(id, letters))
        });
    }
    for (clause, own_places) in clauses.iter_mut().zip(places).filter(|_| are_all_known) {
        own_places.into_iter().for_each(|place| clause.mark(place..place + 1));
    }
}

pub fn at_least_one_letter(draft: &mut Draft) {
    for id in all(draft) {
        if draft.is_stated(id, Side::Upper) && !draft.is_stated(id, Side::Lower) {
            draft.add(Claim::Bound(id, Side::Lower, Formula::Number(1)));
        }
    }
}

/// A text with no stated length has that of an earlier number, if the samples say so.
pub fn implied_lengths(draft: &mut Draft) {
    at_least_one_letter(draft);
    for id in all(draft) {
        if !draft.has_range(id)
            || !draft.bounds(id, Side::Upper).is_empty()
            || draft.samples.is_empty()
        {
            continue;
        }
        // A token with a form of its own has its length from that.
        if patterns::of(&draft.fields[id], &[]).is_some() {
            continue;
        }
        // A letter beside numbers, as in a query, is seldom called a string.
        let field = &draft.fields[id];
        let has_company =
            draft.fields.iter().any(|other| other.block == field.block && other.is_number());
        let is_row = field.block > 0 && !draft.blocks[field.block].is_cases();
        if is_row
            && has_company
            && field.tokens.len() >= 3
            && field.tokens.iter().all(|token| token.len() == 1)
        {
            draft.set_length(id, Formula::Number(1));
            continue;
        }
        let numbers = Vec::from_iter(draft.numbers_before(id).into_iter().rev().map(Field));
        let others =
            numbers.iter().flat_map(|count| [count.clone() - 1, Formula::Number(2) * count]);
        // A length that is the same in every sample may be the count of cases only by chance.
        let is_of_cases = |count: &Formula| {
            count.mentions(0) && draft.blocks.iter().any(|block| block.is_cases())
        };
        let counts = Vec::from_iter(
            numbers.iter().cloned().chain(others).filter(|count| !is_of_cases(count)),
        );
        counts.into_iter().any(|count| draft.attempt(|draft| draft.set_length(id, count)));
    }
}

/// Marks the texts whose every word in the samples stands in the statement's `text` too, as commands do.
pub fn note_quoted(draft: &mut Draft, text: &str) {
    let words =
        HashSet::<&[u8]>::from_iter(text.split(|c: char| !c.is_alphanumeric()).map(str::as_bytes));
    for field in draft.fields.iter_mut().filter(|field| field.is_text()) {
        // A story may tell of its samples, but their words then stand once each.
        let repeats = HashSet::<_>::from_iter(field.tokens.iter()).len() < field.tokens.len();
        field.is_quoted = repeats && field.tokens.iter().all(|token| words.contains(token));
    }
}
