//! Applies limits that are put in words, such as "each between 1 and n" or "the sum of n is at most 100".

use super::grammar::{has_phrase, phrase_at};
use super::promises::Phrase;
use super::written::plus;
use crate::format::fact::{Claim, Side};
use crate::format::formula::{FieldId, Formula, Function, Op};

pub fn limit(phrase: &mut Phrase) -> bool {
    let (tokens, place) = (phrase.clause.tokens, phrase.found.place.clone());
    let counts_letters = phrase_at("letters", tokens, place.end).is_some();
    let own = phrase.clause.own_fields(phrase.scope);
    let has_text = phrase.texts().iter().any(|id| own.is_empty() || own.contains(id));
    let is_of_text = has_text || tokens.iter().any(|token| token.is("digit"));
    let is_length =
        counts_letters || is_of_text && has_phrase("about_length", &tokens[..place.start]);
    let hi = phrase.amount("hi").or(phrase.amount("below").map(|end| plus(&end, -1)));
    let lo = phrase.amount("lo").or(phrase.amount("above").map(|end| plus(&end, 1)));
    let lo = lo.or(hi
        .as_ref()
        .filter(|_| has_phrase("absolute_value", tokens))
        .map(|hi| format!("-({hi})")));
    // In "at most 40 lines" and "the answer is at most 40", the limit is on no field.
    if !is_length
        && (has_phrase("of_a_quantity", &tokens[..place.start])
            || tokens[place.end..].first().is_some_and(|next| {
                next.is_plural() && !has_phrase("gloss", &tokens[place.end..=place.end])
            }))
    {
        return false;
    }
    let draft = &*phrase.scope.draft;
    let side = if hi.is_some() { Side::Upper } else { Side::Lower };
    let ends = [(Side::Lower, &lo), (Side::Upper, &hi)];
    let claims = |id: FieldId| {
        let given = ends.iter().filter_map(|(side, end)| Some((*side, end.as_ref()?)));
        given
            .map(|(side, end)| Some(Claim::Bound(id, side, phrase.scope.bound_for(id, end)?)))
            .collect::<Option<Vec<_>>>()
    };
    let fits = |id: FieldId| draft.fields[id].is_text() == is_length && claims(id).is_some();
    let is_needy =
        |id: FieldId| fits(id) && draft.bounds(id, side).is_empty() && draft.length(id).is_none();
    let mut ids = phrase.subjects(is_needy);
    if ids.is_empty() {
        // A field that has a limit takes another only if it is named, or if that says nothing new.
        let is_named = phrase.clause.names_subject(place.start, phrase.scope);
        ids = phrase.subjects(|id| {
            fits(id) && (is_named || claims(id).iter().flatten().all(|claim| draft.has(claim)))
        });
    }
    let all = Vec::from_iter(ids.iter().flat_map(|&id| claims(id)).flatten());
    if ids.is_empty() && is_length {
        return digits(phrase, hi);
    }
    // A limit on a total is one on each part too, but says more than that.
    !ids.is_empty()
        && phrase.scope.draft.try_all(all)
        && !has_phrase("of_a_total", &tokens[..place.start])
}

/// A limit on the length of what the samples show as a number.
fn digits(phrase: &mut Phrase, most: Option<String>) -> bool {
    let ids = phrase.subjects(|id| phrase.scope.draft.bounds(id, Side::Upper).is_empty());
    let most = most.and_then(|most| {
        phrase.scope.names().formula(&most, &|_| false)?.constant()?.try_into().ok()
    });

    most.is_some_and(|most| {
        most > 0
            && !ids.is_empty()
            && ids.iter().all(|&id| {
                let least = phrase
                    .scope
                    .draft
                    .bounds(id, Side::Lower)
                    .into_iter()
                    .cloned()
                    .collect::<Vec<_>>();
                super::claims::numeral(phrase.scope.draft, id, most, &least)
            })
    })
}

/// "Positive" and "non-negative". They add nothing to a field whose limit is as tight.
pub fn at_least(phrase: &mut Phrase, least: i128) -> bool {
    let mut ids = phrase.numbers();
    let draft = &mut *phrase.scope.draft;
    ids.retain(|&id| {
        draft
            .bounds(id, Side::Lower)
            .iter()
            .all(|bound| bound.constant().is_some_and(|own| own < least))
    });
    let bound = |id: FieldId| Formula::Decimal(least, draft.fields[id].decimals());
    let bound = |id: FieldId| {
        if draft.fields[id].decimals() > 0 { bound(id) } else { Formula::Number(least) }
    };
    let claims =
        Vec::from_iter(ids.iter().map(|&id| (id, Claim::Bound(id, Side::Lower, bound(id)))));
    claims.into_iter().all(|(id, claim)| {
        // Statements often say "positive" of a value whose limit allows 0, and mean the limit.
        if draft.bounds(id, Side::Lower).iter().any(|bound| bound.constant() == Some(0)) {
            draft.try_doubtful(claim);
            return true;
        }
        draft.try_claim(claim)
    })
}

/// A bound on a sum, over a list or over all test cases.
pub fn total(phrase: &mut Phrase) -> bool {
    let tokens = phrase.clause.tokens;
    let names = phrase.scope.draft.names();
    let ends =
        [("hi", Op::AtMost), ("lo", Op::AtLeast), ("below", Op::Below), ("exactly", Op::Equal)];
    let Some((end, op)) = ends
        .into_iter()
        .find_map(|(label, op)| Some((names.formula(&phrase.amount(label)?, &|_| true)?, op)))
    else {
        return false;
    };
    let written = phrase
        .found
        .places("term")
        .map(|place| names.formula(&tokens[place.start].text, &|_| true));
    let Some(mut terms) = written.collect::<Option<Vec<_>>>() else { return false };
    let draft = &*phrase.scope.draft;
    if terms.is_empty() {
        let mut texts = Vec::from_iter(
            (0..draft.fields.len())
                .filter(|&id| draft.fields[id].is_text() && draft.form(id).is_none()),
        );
        // A text with a length of its own is no part of a total, if there are others.
        if texts.iter().any(|&id| draft.length(id).is_none() && draft.list(id).is_some()) {
            texts.retain(|&id| draft.list(id).is_some());
        }
        let is_of_texts =
            has_phrase("about_length", &tokens[phrase.found.place.clone()]) && !texts.is_empty();
        let is_of_counts =
            tokens[phrase.found.place.clone()].iter().any(|token| token.is("number"));
        let is_summed = |id: FieldId| {
            (draft.fields[id].block > 0 || draft.list(id).is_some())
                && (!is_of_counts || draft.fields[id].is_count())
        };
        let ids = if is_of_texts { texts } else { phrase.subjects(is_summed) };
        let is_one_sum = is_of_texts
            && ids.iter().all(|&id| draft.fields[id].block == draft.fields[ids[0]].block);
        if ids.len() > 1 && !is_one_sum {
            return false;
        }
        terms.extend(
            ids.into_iter()
                .map(|id| draft.measure(Formula::Field(id)))
                .reduce(|sum, term| sum + term),
        );
    }
    let claims = Vec::from_iter(terms.into_iter().filter_map(|term| {
        let list = draft.list(*term.fields().last()?).filter(|_| !phrase.found.has("cases"));
        let total = Function::Sum.of([draft.measure(term)]);
        Some(Claim::require(list.map_or(0, |(block, _)| block), total.is(op, &end)))
    }));
    !claims.is_empty() && phrase.scope.draft.try_all(claims)
}
