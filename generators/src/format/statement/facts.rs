//! Applies all that a statement says of the values to a draft, and lists what stays open.

use super::clause::Clause;
use super::grammar::{has_phrase, phrases};
use super::promises::{self, OF_DISTINCTNESS, OF_GRAPHS, OF_SIZES, OF_VALUES};
use super::relations::Scope;
use super::tokens::{Kind, Sentence, is_number};
use super::{claims, openness, texts};
use crate::format::draft::Draft;
use crate::format::fact::{Claim, Flag, GraphFlag, Hint, Side};
use crate::format::formula::Formula;

/// A smaller number in a sentence is more likely a count or a kind than a limit.
const LEAST_CEILING: i128 = 10;

/// A statement's sentences, by how far they are about the input.
#[derive(Default)]
pub struct Sentences {
    pub input: Vec<Sentence>,
    /// The constraints, and each guarantee in another section.
    pub promised: Vec<Sentence>,
    pub story: Vec<Sentence>,
}

pub fn add(draft: &mut Draft, sentences: &Sentences) {
    let input = &sentences.input[..];
    let numbered = input.iter().enumerate().map(|(number, sentence)| (sentence, Some(number)));
    let all = numbered.chain(sentences.promised.iter().map(|sentence| (sentence, None)));
    let mut is_in_subtask = false;
    let (subtasks, binding): (Vec<_>, Vec<_>) = all.partition(|(sentence, _)| {
        let tokens = &sentence.tokens;
        // A subtask's heading may have its limits on the lines below it.
        let is_bare = tokens.iter().all(|token| token.kind != Kind::Word);
        let is_partial = has_phrase("subtask", tokens) && !has_phrase("all_tests", tokens)
            || is_bare && is_in_subtask;
        is_in_subtask = is_partial && (is_bare || sentence.text.ends_with(':'));
        is_partial
    });
    let mut clauses = Vec::from_iter(
        binding.iter().map(|&(sentence, number)| Clause::new(sentence, input, number)),
    );
    let mut story =
        Vec::from_iter(sentences.story.iter().map(|sentence| Clause::new(sentence, input, None)));

    // Whether a field is text decides what `|s|` means, and limits decide which fields are vertices.
    clauses.iter().for_each(|clause| note_texts(draft, clause));
    for_each(&mut clauses, draft, apply_relations);
    for_each(&mut clauses, draft, |clause, scope| promises::apply(&OF_SIZES, clause, scope));
    // No token is empty, and a story's word on some other length must not say otherwise.
    texts::at_least_one_letter(draft);
    let partial = subtasks.iter().map(|&(sentence, number)| Clause::new(sentence, input, number));
    add_widest_limits(
        draft,
        partial.chain(sentences.story.iter().map(|sentence| Clause::new(sentence, input, None))),
    );
    claims::share_limits(draft);
    texts::implied_lengths(draft);
    claims::bound_factors(draft);
    // Nobody gives n-1 edges that happen to be a tree in every sample, and means any graph.
    if !draft.samples.is_empty()
        || story
            .iter()
            .chain(&clauses)
            .any(|clause| clause.tokens.iter().any(|token| token.is("tree")))
    {
        claims::graph(draft, GraphFlag::Tree);
    }
    story.retain(|clause| {
        !has_phrase("hypothesis", clause.tokens)
            || has_phrase("travel", clause.tokens) && !has_phrase("condition", clause.tokens)
            || has_phrase("letter_noun", clause.tokens)
    });
    add_story(draft, &mut story);
    for list in [&OF_GRAPHS[..], &OF_VALUES, &OF_DISTINCTNESS] {
        for_each(&mut clauses, draft, |clause, scope| promises::apply(list, clause, scope));
    }
    doubt_what_is_told(draft, &sentences.story);
    texts::alphabets(&mut clauses, &story, draft);
    claims::shorten_simple_graphs(draft);

    let mut was_closed = true;
    for (clause, (sentence, _)) in clauses.iter_mut().zip(&binding) {
        let restates =
            was_closed && clause.number.is_some() && has_phrase("rewording", clause.tokens);
        was_closed =
            restates || !openness::is_open(clause, &mut Scope { draft, sentence: clause.number });
        if !was_closed && !draft.open_clauses.contains(&sentence.text) {
            draft.open_clauses.push(sentence.text.clone());
            note_hints(clause, &mut Scope { draft, sentence: clause.number });
        }
    }
}

/// Notes what the words and numbers of an open sentence suggest, for the guesses to keep to.
fn note_hints(clause: &Clause, scope: &mut Scope) {
    let mut about = clause.latest_fields(scope);
    if about.is_empty() || clause.own_fields(scope).is_empty() && clause.is_guarantee {
        about.extend(0..scope.draft.fields.len());
    }
    let rules = [
        ("hint_distinct", Hint::Distinct),
        ("hint_order", Hint::Order),
        ("hint_route", Hint::Route),
        ("hint_amount", Hint::Amount),
    ];
    for (_, hint) in rules.into_iter().filter(|(rule, _)| has_phrase(rule, clause.tokens)) {
        scope.draft.hints.push((hint, about.clone()));
    }
    let terms = clause
        .tokens
        .iter()
        .flat_map(|token| token.chain.iter().flat_map(|link| &link.0).chain([&token.text]));
    let numbers = terms
        .filter(|term| is_number(term))
        .filter_map(|term| scope.names().formula(term, &|_| false)?.constant());
    let Some(largest) = numbers.max().filter(|&largest| largest >= LEAST_CEILING) else { return };
    for id in about {
        let field = &mut scope.draft.fields[id];
        let ceiling = largest.saturating_mul(field.unit());
        if ceiling >= field.seen.hi {
            field.ceiling = Some(field.ceiling.unwrap_or(ceiling).min(ceiling));
        }
    }
}

fn for_each(clauses: &mut [Clause], draft: &mut Draft, apply: impl Fn(&mut Clause, &mut Scope)) {
    for clause in clauses {
        let sentence = clause.number;
        apply(clause, &mut Scope { draft, sentence });
    }
}

fn apply_relations(clause: &mut Clause, scope: &mut Scope) {
    let tokens = clause.tokens;
    for (place, token) in
        tokens.iter().enumerate().filter(|(_, token)| token.kind == Kind::Relation)
    {
        let is_alternative =
            tokens[place.saturating_sub(1)..].iter().take(3).any(|near| near.is("or"));
        if !clause.is_read(place)
            && !is_alternative
            && !clause.is_conditional(place, scope)
            && scope.apply_chain(&token.chain)
        {
            clause.mark(place..place + 1);
        }
    }
    for found in clause.unread("either_value") {
        let chains = tokens[found.place.clone()]
            .iter()
            .filter(|token| token.kind == Kind::Relation)
            .map(|token| &token.chain[..]);
        if !clause.is_conditional(found.place.start, scope)
            && scope.apply_either_differs(&Vec::from_iter(chains.clone()))
        {
            clause.mark(found.place);
            continue;
        }
        let pairs = Vec::from_iter(chains.map(|chain| {
            if let [(name, "="), (value, _)] = chain {
                Some((&name[0], value[0].clone()))
            } else {
                None
            }
        }));
        let Some(pairs) = pairs
            .into_iter()
            .collect::<Option<Vec<_>>>()
            .filter(|pairs| pairs.iter().all(|pair| pair.0 == pairs[0].0))
        else {
            continue;
        };
        let ids = scope.resolve(pairs[0].0);
        if claims::one_of(
            scope.draft,
            &ids,
            &Vec::from_iter(pairs.into_iter().map(|(_, value)| value)),
        ) {
            clause.mark(found.place);
        }
    }
}

/// Marks the fields that a sentence calls strings, which samples of digits would not show.
fn note_texts(draft: &mut Draft, clause: &Clause) {
    for found in phrases("named_text", clause.tokens) {
        let names = found.places("name").map(|place| &clause.tokens[place.start].text);
        for id in Vec::from_iter(names.flat_map(|name| draft.names().resolve(name))) {
            if !draft.fields[id].is_length
                && !draft.fields[id].is_text()
                && draft.fields[id].len.is_none()
            {
                draft.attempt(|draft| draft.fields[id].make_text());
            }
        }
    }
}

/// Gives each field that lacks a limit the widest that any of these sentences states. They are
/// about single subtasks, or are part of the story.
fn add_widest_limits<'a>(draft: &mut Draft, clauses: impl Iterator<Item = Clause<'a>>) {
    let lacks = |draft: &Draft, id, side| draft.has_range(id) && draft.bounds(id, side).is_empty();
    if !(0..draft.fields.len())
        .any(|id| lacks(draft, id, Side::Lower) || lacks(draft, id, Side::Upper))
    {
        return;
    }
    let mut offers = Vec::new();
    for clause in clauses {
        let chains = clause.tokens.iter().filter(|token| {
            token.chain.iter().any(|link| link.1.contains(['<', '>']))
                || has_phrase("subtask", clause.tokens)
        });
        for token in chains.filter(|token| token.kind == Kind::Relation) {
            let mut alone = draft.clone();
            // A sample need not be within a subtask's limits.
            alone.samples = [].into();
            Scope { draft: &mut alone, sentence: None }.apply_chain(&token.chain);
            offers.extend(alone.facts.drain(draft.facts.len()..).map(|fact| fact.claim));
        }
    }
    let width = |claim: &Claim| match claim {
        Claim::Bound(_, Side::Lower, bound) => {
            bound.constant().map_or(i128::MIN + 1, |least| -least)
        }
        Claim::Bound(_, Side::Upper, bound) => bound.constant().unwrap_or(i128::MAX),
        _ => i128::MIN,
    };
    offers.sort_by_key(|claim| std::cmp::Reverse(width(claim)));
    for claim in offers {
        if matches!(claim, Claim::Bound(id, side, _) if lacks(draft, id, side)) {
            draft.try_claim(claim);
        }
    }
}

/// A story often says once what kind of graph it is about, or that its values differ. It uses the
/// same words for other things, so only what it calls "given" is certain.
fn add_story(draft: &mut Draft, story: &mut [Clause]) {
    for clause in story.iter_mut().filter(|clause| !has_phrase("letter_noun", clause.tokens)) {
        let scope = &mut Scope { draft, sentence: None };
        promises::apply(&OF_GRAPHS, clause, scope);
        let of_graphs = scope.draft.facts.len();
        if has_phrase("all_differ", clause.tokens) {
            promises::apply(&OF_DISTINCTNESS, clause, scope);
        }
        if !has_phrase("given", clause.tokens) {
            draft.facts[of_graphs..].iter_mut().for_each(|fact| fact.is_doubtful = true);
        }
    }
}

/// What a story says of an array holds as a doubtful fact, for each array of which the samples bear it out.
fn doubt_what_is_told(draft: &mut Draft, story: &[Sentence]) {
    let is_told = |rule| {
        story.iter().any(|sentence| {
            has_phrase(rule, &sentence.tokens) && !has_phrase("hypothesis", &sentence.tokens)
        })
    };
    let [is_permutation, is_sorted, is_even] =
        ["told_permutation", "told_sorted", "told_even"].map(is_told);
    for id in 0..draft.fields.len() {
        let field = &draft.fields[id];
        if field.count().is_none()
            || field.is_text()
            || field.tokens.is_empty()
            || draft.form(id).is_some()
        {
            continue;
        }
        let even = Claim::require(field.block, (Formula::Field(id) % 2).equals(0).always());
        let told = [
            (is_permutation, Claim::Flag(id, Flag::Distinct)),
            (is_sorted, Claim::Flag(id, Flag::Sorted)),
            (is_even, even),
        ];
        told.into_iter()
            .filter(|(is_told, _)| *is_told)
            .for_each(|(_, claim)| draft.try_doubtful(claim));
    }
}

/// Where a limit of 10^5 was copied as 105, the number as copied holds too, as a doubtful fact.
pub fn doubt_powers(draft: &mut Draft, unsure: &[(i128, i128)]) {
    for claim in Vec::from_iter(draft.claims().cloned()) {
        let Claim::Bound(id, side, bound) = claim else { continue };
        let Some(limit) = bound.constant() else { continue };
        if let Some((_, copied)) =
            unsure.iter().find(|(power, copied)| limit.abs() == *power && copied < power)
        {
            draft.try_doubtful(Claim::Bound(id, side, Formula::Number(copied * limit.signum())));
        }
    }
}
