//! Decides whether a sentence still leaves something open once its limits and promises are applied.
//!
//! Outside a gloss, every word has to be known to be harmless. Within one, any word is, but for
//! those that are known to restrict a list or a text.

use super::claims;
use super::clause::{Clause, Stance};
use super::glossary::is_foreign;
use super::grammar::{has_phrase, is_word_of, phrase_at, phrases};
use super::relations::Scope;
use super::tokens::Kind;
use crate::format::fact::{Claim, Flag};
use crate::format::formula::{FieldId, Op};

/// Whether some token may restrict the input and was not understood.
pub fn is_open(clause: &mut Clause, scope: &mut Scope) -> bool {
    let tokens = clause.tokens;
    if tokens.iter().any(|token| is_foreign(&token.text)) || has_phrase("unread", tokens) {
        return true;
    }
    if clause.number.is_none()
        && has_phrase("promise_on_condition", tokens)
        && !(0..tokens.len()).any(|place| clause.is_read(place))
    {
        return true;
    }
    if has_phrase("of_the_answer_alone", tokens)
        && !tokens.iter().any(|token| token.kind == Kind::Relation)
    {
        return false;
    }

    let is_understood = (0..tokens.len()).any(|place| clause.is_read(place));

    mark_harmless(clause, scope);
    if clause.is_guarantee && !is_understood && !has_phrase("harmless_guarantee", tokens) {
        return true;
    }
    let is_about_list = clause
        .latest_fields(scope)
        .iter()
        .any(|&id| scope.draft.list(id).is_some() || scope.draft.fields[id].is_text());
    let is_about_list = is_about_list || clause.own_fields(scope).is_empty();
    // What follows "in other words" repeats what came before, which decides for both.
    let restated =
        phrases("restatement", tokens).first().map_or(tokens.len(), |found| found.place.start);
    let end = if is_understood { restated } else { tokens.len() };
    (0..end).any(|place| {
        if clause.is_read(place) {
            return false;
        }
        if clause.is_gloss(place) {
            is_open_in_gloss(clause, place, is_about_list, scope)
        } else {
            !is_plain(clause, place)
        }
    })
}

fn mark_harmless(clause: &mut Clause, scope: &Scope) {
    let tokens = clause.tokens;
    let is_promise = Vec::from_iter((0..tokens.len()).map(|place| clause.is_read(place)));
    for rule in ["harmless", "rows", "row", "one_line", "same_line", "branch", "guarantee"] {
        phrases(rule, tokens).into_iter().for_each(|found| clause.mark(found.place));
    }
    // The count of a line's values is part of the layout.
    let is_layout = !clause.own_fields(scope).is_empty()
        || !clause.is_guarantee && has_phrase("about_layout", tokens);
    for found in phrases("values", tokens).into_iter().filter(|_| is_layout) {
        found.places("count").for_each(|place| clause.mark(place));
    }
    // Brackets right after a promise explain it, as in "connected (there is a path between any two)".
    for found in phrases("remark", tokens) {
        if clause.is_guarantee
            && found.place.start > 0
            && is_promise[found.place.start - 1]
            && tokens[found.place.start - 1].kind == Kind::Word
        {
            clause.mark(found.place);
        }
    }
    // A permission takes nothing away, whatever it is about.
    for found in phrases("permission", tokens) {
        let start = (0..found.place.start)
            .rfind(|&at| phrase_at("clause_break", tokens, at).is_some())
            .unwrap_or(0);
        let end = (found.place.end..tokens.len())
            .find(|&at| phrase_at("clause_break", tokens, at).is_some())
            .unwrap_or(tokens.len());
        let start = if is_layout { found.place.start } else { start };
        let is_free = clause.stance(found.place.end).0 == Stance::Permitted
            && !has_phrase("exclusive", &tokens[start..end]);
        if is_free && !(clause.is_guarantee && start == 0) {
            clause.mark(start..end);
        }
    }
}

fn is_plain(clause: &Clause, place: usize) -> bool {
    let (tokens, token) = (clause.tokens, &clause.tokens[place]);
    match token.kind {
        Kind::Mark => token.text.is_ascii() || token.is("—"),
        Kind::Quote => !clause.is_guarantee,
        Kind::Relation => false,
        Kind::Term => !token.is_number(),
        Kind::Word => {
            let is_within = |rule| {
                (place.saturating_sub(3)..=place)
                    .filter_map(|start| phrase_at(rule, tokens, start))
                    .any(|found| found.place.end > place)
            };
            // The subject of a gloss is as free as the rest of it: "Cities a and b are the ends of the road".
            let leads_to_gloss = !clause.is_guarantee
                && phrase_at("glossed_subject", tokens, 0)
                    .is_some_and(|found| found.place.end > place);

            is_within("plain_word")
                || (is_within("plain_noun") || leads_to_gloss)
                    && !is_word_of("never_plain", &token.text)
        }
    }
}

fn is_open_in_gloss(clause: &Clause, place: usize, is_about_list: bool, scope: &mut Scope) -> bool {
    let (tokens, token) = (clause.tokens, &clause.tokens[place]);
    let starts = |rule| phrase_at(rule, tokens, place).is_some();
    if token.kind == Kind::Relation {
        // After "if", a comparison is the case that is explained. After "then", it is a promise.
        let is_asked =
            has_phrase("asking", &tokens[..place]) || has_phrase("asking_after", &tokens[place..]);
        return !is_asked
            && token.chain.iter().flat_map(|link| &link.0).any(|term| {
                scope
                    .names()
                    .formula(term, &|_| true)
                    .is_some_and(|formula| !formula.fields().is_empty())
            });
    }
    if has_phrase("counted", &tokens[..place]) {
        return false;
    }
    if starts("judged_value") || is_about_list && starts("restricting") {
        return true;
    }
    // A word of order restricts nothing if the samples are in no order.
    let mut lists = clause.latest_fields(scope).into_iter();
    let is_ordered = |id: FieldId| {
        scope.draft.claims().any(|claim| match claim {
            Claim::Flag(own, Flag::Sorted) => *own == id,
            Claim::Require { loops, condition, .. } => !loops.is_empty() && condition.mentions(id),
            _ => false,
        })
    };
    starts("ordering")
        && !lists.clone().any(is_ordered)
        && lists.any(|id| {
            [Op::AtMost, Op::AtLeast]
                .into_iter()
                .any(|op| claims::order(&mut scope.draft.clone(), id, op))
        })
}
