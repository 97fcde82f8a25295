//! One sentence while it is read: which of its words have been understood, and what they are about.

use std::ops::Range;

use super::grammar::{Match, has_phrase, is_word_of, phrase_at, phrases};
use super::relations::Scope;
use super::tokens::{Kind, Sentence, Token};
use crate::format::formula::FieldId;

/// What a sentence says of a phrase in it.
#[derive(Clone, Copy, PartialEq)]
pub enum Stance {
    Affirmed,
    /// "There are no loops."
    Denied,
    /// "There may be loops."
    Permitted,
}

pub struct Clause<'a> {
    pub tokens: &'a [Token],
    /// The sentences of the section on the input, which fields' mentions are counted in.
    input: &'a [Sentence],
    /// Its own number among those.
    pub number: Option<usize>,
    pub is_guarantee: bool,

    is_read: Vec<bool>,
    /// For each token, whether it is part of a gloss, which says what a value means.
    is_gloss: Vec<bool>,
    /// The phrases that a negation or a permission does not reach past.
    breaks: Vec<Range<usize>>,
    /// Where a condition starts. What holds only sometimes must not become a rule.
    condition: Option<usize>,
}

impl<'a> Clause<'a> {
    pub fn new(sentence: &'a Sentence, input: &'a [Sentence], number: Option<usize>) -> Self {
        let tokens = &sentence.tokens[..];
        let is_guarantee = phrases("guarantee", tokens).iter().any(|found| {
            !tokens[..found.place.start].last().is_some_and(|before| before.is("not"))
        });
        let has_index = |token: &Token| {
            token.chain.iter().flat_map(|link| &link.0).any(|term| term == "i" || term == "j")
        };
        let mut of_places = phrases("two_places", tokens);
        of_places.retain(|found| {
            has_index(&tokens[found.place.end - 1])
                && !tokens[found.place.end - 1].text.contains('_')
        });
        let is_real =
            |found: &&Match| of_places.iter().all(|other| other.place.start != found.place.start);
        let condition =
            phrases("condition", tokens).iter().find(is_real).map(|found| found.place.start);
        let mut clause = Self {
            tokens,
            input,
            number,
            is_guarantee,
            breaks: breaks(tokens),
            is_read: vec![false; tokens.len()],
            is_gloss: glosses(tokens, is_guarantee),
            condition,
        };
        for found in of_places {
            clause.mark(found.place);
        }
        // Of a sentence in the story, only the guarantee that was added to it is about the input.
        if number.is_none()
            && let Some(found) = phrase_at("before_guarantee", tokens, 0)
        {
            clause.mark(found.place);
        }
        clause
    }

    pub fn mark(&mut self, place: Range<usize>) {
        self.is_read[place].fill(true);
    }

    pub fn is_read(&self, place: usize) -> bool {
        self.is_read[place]
    }

    pub fn is_gloss(&self, place: usize) -> bool {
        self.is_gloss[place]
    }

    /// Whether the token holds only under a condition. A kind of query has limits of its own, though.
    pub fn is_conditional(&self, place: usize, scope: &Scope) -> bool {
        let Some(start) = self.condition else { return false };
        let own = self.own_fields(scope);
        let first_own = own
            .iter()
            .filter_map(|&id| scope.draft.fields[id].declared.mention)
            .map(|(_, token)| token)
            .min();
        match first_own {
            Some(first) if start < first => place < first,
            Some(_) => place >= start && !self.is_in_limits(place),
            None => {
                place >= start
                    || !self.tokens[place..start].iter().any(|token| token.is(";") || token.is(")"))
            }
        }
    }

    /// Whether a token stands in brackets that hold nothing but limits.
    fn is_in_limits(&self, place: usize) -> bool {
        phrases("aside", self.tokens).iter().any(|found| {
            found.place.contains(&place)
                && found.place.len() > 2
                && self.tokens[place].chain.len() > 2
        })
    }

    /// The phrases of a rule that no earlier rule has taken a word of.
    pub fn unread(&self, rule: &str) -> Vec<Match> {
        let mut all = phrases(rule, self.tokens);
        all.retain(|found| !self.is_read[found.place.clone()].contains(&true));
        all
    }

    /// What the words before a phrase say of it, and where those words are.
    pub fn stance(&self, start: usize) -> (Stance, Range<usize>) {
        let before = &self.tokens[..start];
        let from =
            self.breaks.iter().rfind(|found| found.end <= start).map_or(0, |found| found.start);
        let last = |rule| {
            phrases(rule, self.tokens)
                .into_iter()
                .rfind(|found| (from..before.len()).contains(&found.place.start))
        };
        let negation = last("negation")
            .filter(|found| phrase_at("at_most", self.tokens, found.place.start).is_none());
        match (last("permission"), negation) {
            (Some(permission), negation)
                if negation.as_ref().is_none_or(|no| no.place.end > permission.place.start) =>
            {
                (Stance::Permitted, permission.place)
            }
            (_, Some(negation)) => (Stance::Denied, negation.place),
            _ => (Stance::Affirmed, 0..0),
        }
    }

    /// The fields that this sentence brings in.
    pub fn own_fields(&self, scope: &Scope) -> Vec<FieldId> {
        mentioned(scope, |(sentence, _)| Some(sentence) == self.number)
    }

    /// The fields that the last sentence up to this one to bring any in did.
    pub fn latest_fields(&self, scope: &Scope) -> Vec<FieldId> {
        let mentions = scope.draft.fields.iter().filter_map(|field| field.declared.mention);
        let last = mentions
            .map(|(sentence, _)| sentence)
            .filter(|&sentence| Some(sentence) <= self.number)
            .max();
        mentioned(scope, |(sentence, _)| Some(sentence) == last)
    }

    /// The fields that a phrase is about, of those that are `wanted`: the values that it is an
    /// adjective of; else those named before it; else those that its noun was used for; else the latest.
    pub fn subjects(
        &self,
        place: &Range<usize>,
        scope: &Scope,
        wanted: &dyn Fn(FieldId) -> bool,
    ) -> Vec<FieldId> {
        let keep = |mut ids: Vec<FieldId>| {
            ids.retain(|&id| wanted(id));
            Some(ids).filter(|ids| !ids.is_empty())
        };
        let at = |token: usize| {
            mentioned(scope, |mention| {
                Some(mention) == self.number.map(|sentence| (sentence, token))
            })
        };
        let noun = phrase_at("values", self.tokens, place.start).map(|found| found.place.end - 1);
        if let Some(own) = noun.map(at).filter(|own| !own.is_empty()) {
            return keep(own).unwrap_or_default();
        }
        let named = self.named_before(place.start, scope);
        if !named.is_empty() {
            return keep(named).unwrap_or_default();
        }
        let earlier = (0..place.start).rev().map(at).find(|own| !own.is_empty());
        let all = || (0..scope.draft.fields.len()).collect();
        let is_about_all = has_phrase("whole_input", self.tokens) || self.number.is_none();
        let by_noun = || keep(self.by_noun(place, scope, wanted));
        let latest = || keep(if is_about_all { all() } else { self.latest_fields(scope) });
        earlier
            .and_then(keep)
            .or_else(by_noun)
            .or_else(latest)
            .or_else(|| keep(all()).filter(|ids| ids.len() == 1))
            .unwrap_or_default()
    }

    pub fn names_subject(&self, place: usize, scope: &Scope) -> bool {
        !self.named_before(place, scope).is_empty()
    }

    /// The fields whose names are the subject of the clause in which the token `end` stands.
    fn named_before(&self, end: usize, scope: &Scope) -> Vec<FieldId> {
        let before = &self.tokens[..end];
        let subject = (0..end).find_map(|start| phrase_at("named_subject", before, start));
        let names = subject
            .iter()
            .flat_map(|found| &before[found.place.clone()])
            .filter(|token| token.kind == Kind::Term);
        let words = names.flat_map(|token| token.text.trim_matches(['(', ')', '|']).split(", "));
        let mut ids = Vec::from_iter(words.flat_map(|name| scope.resolve(name)));
        ids.sort_unstable();
        ids.dedup();
        ids
    }

    /// The fields of the latest sentence that uses a noun of this one, as "heights" in "all heights differ".
    fn by_noun(
        &self,
        place: &Range<usize>,
        scope: &Scope,
        wanted: &dyn Fn(FieldId) -> bool,
    ) -> Vec<FieldId> {
        let is_noun = |token: &&Token| {
            token.kind == Kind::Word
                && is_word_of("other_word", &token.text)
                && !is_word_of("plain_word", &token.text)
        };
        let nouns = Vec::from_iter(self.tokens[..place.end].iter().filter(is_noun));
        let shared = |sentence: usize| {
            nouns
                .iter()
                .filter(|noun| {
                    self.input[sentence].tokens.iter().any(|token| token.stem == noun.stem)
                })
                .count()
        };
        let fields = scope.draft.fields.iter().enumerate().filter(|&(id, _)| wanted(id));
        let sentences = fields
            .filter_map(|(_, field)| Some(field.declared.mention?.0))
            .filter(|&sentence| self.number.is_none_or(|own| sentence <= own));
        let best = sentences
            .filter(|&sentence| shared(sentence) > 0)
            .max_by_key(|&sentence| shared(sentence));
        mentioned(scope, |(sentence, _)| Some(sentence) == best)
    }
}

fn mentioned(scope: &Scope, is_wanted: impl Fn((usize, usize)) -> bool) -> Vec<FieldId> {
    let fields = scope.draft.fields.iter().enumerate();
    fields
        .filter(|(_, field)| field.declared.mention.is_some_and(&is_wanted))
        .map(|(id, _)| id)
        .collect()
}

/// A remark within a list, as in "no loops (…) or double edges", does not end its clause.
fn breaks(tokens: &[Token]) -> Vec<Range<usize>> {
    let remarks = phrases("remark_in_list", tokens);
    let outside =
        (0..tokens.len()).filter(|at| !remarks.iter().any(|remark| remark.place.contains(at)));
    outside.filter_map(|at| Some(phrase_at("clause_break", tokens, at)?.place)).collect()
}

/// A gloss runs to the end of its brackets, to a semicolon, or to a guarantee.
fn glosses(tokens: &[Token], is_guarantee: bool) -> Vec<bool> {
    let (mut levels, mut marks, mut is_promised) = (vec![false], Vec::new(), false);
    for (at, token) in tokens.iter().enumerate() {
        let starts = |rule| phrase_at(rule, tokens, at).is_some();
        if token.is("(") {
            levels.push(!starts("limits_in_brackets"));
        }
        is_promised |= is_guarantee && starts("guarantee");
        let depth = levels.len();
        let level = &mut levels[depth - 1];
        if depth == 1 && (is_promised || starts("gloss_end")) {
            *level = false;
        }
        *level |= !is_promised && !token.is("(") && starts("gloss");
        marks.push(*level);
        if token.is(")") && depth > 1 {
            levels.pop();
        }
    }
    marks
}
