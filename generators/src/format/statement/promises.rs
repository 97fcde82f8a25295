//! Applies what a sentence promises in words: "all a_i are distinct", "there are no loops".

use super::claims::{self, graph};
use super::clause::{Clause, Stance};
use super::grammar::{Match, has_phrase, phrase_at};
use super::relations::Scope;
use super::tokens::Kind;
use super::values::amount;
use super::{limits, texts};
use crate::format::draft::Draft;
use crate::format::fact::{Claim, Flag, Form, GraphFlag, Side};
use crate::format::formula::{FieldId, Formula, Op};

/// One phrase of a sentence, with all that is needed to act on it.
pub struct Phrase<'a, 's, 'e> {
    pub clause: &'a Clause<'a>,
    pub found: &'a Match,
    pub scope: &'a mut Scope<'s, 'e>,
}

/// The name of a rule in the grammar, the stance that makes its phrase a promise, and how to
/// apply that. The function says whether it could.
type Promise = (&'static str, Stance, fn(&mut Phrase) -> bool);

use Stance::{Affirmed, Denied};

/// With more digits than this, a spec's arithmetic could overflow.
const MOST_DECIMALS: u32 = 9;

/// What a statement may say of a graph, in its story too.
pub const OF_GRAPHS: [Promise; 11] = [
    ("never_itself", Affirmed, |phrase| claims::no_loops(phrase.scope.draft)),
    ("directed", Affirmed, |phrase| graph(phrase.scope.draft, GraphFlag::Directed)),
    ("tree", Affirmed, is_tree),
    ("simple_graph", Affirmed, |phrase| graph(phrase.scope.draft, GraphFlag::Simple)),
    ("one_edge_a_pair", Affirmed, no_parallel_edges),
    ("parallel_edges", Denied, no_parallel_edges),
    ("loops", Denied, |phrase| claims::no_loops(phrase.scope.draft)),
    ("reachable", Affirmed, |phrase| graph(phrase.scope.draft, GraphFlag::Reachable)),
    ("connected", Affirmed, is_connected),
    ("acyclic", Affirmed, is_acyclic),
    ("cycles", Denied, is_acyclic),
];

pub const OF_DISTINCTNESS: [Promise; 3] = [
    ("no_two_alike", Affirmed, distinct),
    ("distinct", Affirmed, distinct),
    ("duplicates", Denied, distinct),
];

/// Limits decide which fields are a graph's vertices, so these go first.
pub const OF_SIZES: [Promise; 8] = [
    ("decimals", Affirmed, decimals),
    ("total", Affirmed, limits::total),
    ("permutation", Affirmed, |phrase| {
        phrase.each_list(|draft, id| claims::permutation(draft, &[id]))
    }),
    ("limit", Affirmed, limits::limit),
    ("length", Affirmed, texts::length),
    ("same_length", Affirmed, texts::same_length),
    ("non_negative", Affirmed, |phrase| limits::at_least(phrase, 0)),
    ("positive", Affirmed, |phrase| limits::at_least(phrase, 1)),
];

pub const OF_VALUES: [Promise; 19] = [
    ("kind_occurs", Affirmed, kind_occurs),
    ("never_falling", Affirmed, |phrase| phrase.order(&[Op::AtMost])),
    ("never_rising", Affirmed, |phrase| phrase.order(&[Op::AtLeast])),
    ("rising", Affirmed, |phrase| phrase.order(&[Op::Below, Op::AtMost])),
    ("falling", Affirmed, |phrase| phrase.order(&[Op::Above, Op::AtLeast])),
    ("non_zero", Affirmed, |phrase| phrase.each_number(|value| value.is(Op::Unequal, 0))),
    ("even", Affirmed, |phrase| phrase.each_number(|value| (value % 2).equals(0))),
    ("odd", Affirmed, |phrase| phrase.each_number(|value| (value % 2).equals(1))),
    ("multiple", Affirmed, multiple),
    ("prime", Affirmed, |phrase| {
        let ids = phrase.numbers();
        claims::flag(phrase.scope.draft, &ids, Flag::Prime)
    }),
    ("brackets", Affirmed, texts::brackets),
    ("once", Affirmed, |phrase| texts::count(phrase, Op::Equal)),
    ("present", Affirmed, |phrase| texts::count(phrase, Op::AtLeast)),
    ("choices", Affirmed, choices),
    ("first_digit", Affirmed, texts::no_leading_zeros),
    ("leading_zeros", Denied, texts::no_leading_zeros),
    ("convex", Affirmed, |phrase| claims::polygon(phrase.scope.draft, true)),
    ("simple_polygon", Affirmed, |phrase| claims::polygon(phrase.scope.draft, false)),
    ("terminator", Affirmed, |phrase| {
        phrase.scope.draft.blocks.iter().any(|block| block.times.is_some())
    }),
];

/// Applies these promises wherever the sentence makes them, and marks their words as read.
pub fn apply(promises: &[Promise], clause: &mut Clause, scope: &mut Scope) {
    for &(rule, promising, act) in promises {
        for found in clause.unread(rule) {
            let (stance, words) = clause.stance(found.place.start);
            let is_void =
                stance == Stance::Permitted || is_about_something_else(rule, clause, &found);
            let counts = stance == promising && !clause.is_conditional(found.place.start, scope);
            if is_void || counts && act(&mut Phrase { clause, found: &found, scope }) {
                clause.mark(found.place);
                clause.mark(words);
            }
        }
    }
}

/// In "the costs of n different items", the adjective is not about the values.
fn is_about_something_else(rule: &str, clause: &Clause, found: &Match) -> bool {
    let (before, after) = (&clause.tokens[..found.place.start], &clause.tokens[found.place.end..]);
    let is_adjective =
        found.place.len() == 1 && after.first().is_some_and(|next| next.kind == Kind::Word);
    let is_of_graph = OF_GRAPHS.iter().any(|promise| promise.0 == rule);
    // In "different roads may join the same towns", it is part of a permission.
    let is_permitted =
        is_adjective && phrase_at("before_permission", clause.tokens, found.place.start).is_some();
    is_permitted
        || clause.is_gloss(found.place.start)
            && !is_of_graph
            && (has_phrase("counted", before)
                || is_adjective && has_phrase("possessor", before) && rule != "permutation")
}

impl Phrase<'_, '_, '_> {
    pub fn amount(&self, label: &str) -> Option<String> {
        amount(self.found.part(label, self.clause.tokens))
    }

    pub fn subjects(&self, wanted: impl Fn(FieldId) -> bool) -> Vec<FieldId> {
        self.clause.subjects(&self.found.place, self.scope, &wanted)
    }

    pub fn numbers(&self) -> Vec<FieldId> {
        self.subjects(|id| !self.scope.draft.fields[id].is_text())
    }

    pub fn texts(&self) -> Vec<FieldId> {
        self.subjects(|id| {
            self.scope.draft.fields[id].is_text()
                && !self.scope.draft.fields[id].declared.is_literal
        })
    }

    fn lists(&self) -> Vec<FieldId> {
        self.subjects(|id| self.scope.draft.list(id).is_some())
    }

    fn each_number(&mut self, condition: impl Fn(Formula) -> Formula) -> bool {
        let ids = self.numbers();
        claims::each(self.scope.draft, &ids, condition)
    }

    fn each_list(&mut self, claim: impl Fn(&mut Draft, FieldId) -> bool) -> bool {
        let ids = self.lists();
        !ids.is_empty() && ids.iter().all(|&id| claim(self.scope.draft, id))
    }

    /// Puts a list in the first of these orders that the samples have. Of rows, it is unclear which column is meant.
    fn order(&mut self, orders: &[Op]) -> bool {
        let ids = self.lists();
        let is_column = |id: FieldId| self.scope.draft.fields[id].len.is_none();
        let is_clear = ids.len() == 1 || !ids.iter().any(|&id| is_column(id));
        let ordered = ids
            .iter()
            .filter(|&&id| orders.iter().any(|&op| claims::order(self.scope.draft, id, op)))
            .count();
        !ids.is_empty() && is_clear && ordered == ids.len()
    }
}

fn distinct(phrase: &mut Phrase) -> bool {
    let tokens = phrase.clause.tokens;
    let all = phrase.subjects(|_| true);
    let is_of_one_line = phrase_at("values", tokens, phrase.found.place.start.saturating_sub(1))
        .is_some_and(|found| found.has("count"));
    let are_single = all.iter().all(|&id| phrase.scope.draft.list(id).is_none());
    let lists = phrase.lists();
    let draft = &mut *phrase.scope.draft;
    let are_columns = lists.len() > 1 && lists.iter().all(|&id| draft.fields[id].len.is_none());
    if are_columns && is_of_one_line || are_single && lists.is_empty() {
        return claims::differ(draft, &all);
    }
    if !are_columns {
        return claims::flag(draft, &lists, Flag::Distinct);
    }
    let is_edge = draft.ends_of(draft.fields[lists[0]].block).contains(&lists[0])
        || has_phrase("edge", tokens);
    if is_edge && graph(draft, GraphFlag::Simple) {
        return true;
    }
    // Of several columns, it may also mean that no value is in two of them, which a spec cannot say.
    let is_clear = has_phrase("tuple", tokens)
        || tokens.iter().any(|token| token.kind == Kind::Term && token.text.starts_with('('));
    claims::distinct_rows(draft, &lists[..if lists.len() == 3 { 2 } else { lists.len() }])
        && is_clear
}

/// The samples need not show every digit that the statement allows.
fn decimals(phrase: &mut Phrase) -> bool {
    let places = phrase.amount("places").and_then(|places| places.parse().ok()).unwrap_or(0);
    let is_open = |id: FieldId| {
        phrase.scope.draft.fields[id].decimals() > 0
            && phrase.scope.draft.fields[id].stated_decimals == 0
    };
    let ids = phrase.subjects(is_open);
    let draft = &mut *phrase.scope.draft;
    for id in ids {
        draft.fields[id].stated_decimals = MOST_DECIMALS.min(places);
    }
    draft.fields.iter().any(|field| field.decimals() > 0)
}

fn kind_occurs(phrase: &mut Phrase) -> bool {
    let ordinals = ["first", "second", "third", "fourth", "fifth"];
    let [key] = phrase.found.part("key", phrase.clause.tokens) else { return false };
    let number = ordinals.iter().position(|word| key.is(word)).map(|place| (place + 1).to_string());
    claims::kind_occurs(phrase.scope.draft, &number.unwrap_or(key.text.clone()))
}

fn multiple(phrase: &mut Phrase) -> bool {
    let Some(divisor) =
        phrase.amount("divisor").and_then(|text| phrase.scope.names().formula(&text, &|_| true))
    else {
        return false;
    };
    phrase.each_number(|value| (value % &divisor).equals(0))
}

fn choices(phrase: &mut Phrase) -> bool {
    let tokens = phrase.clause.tokens;
    let listed = phrase
        .found
        .places("option")
        .map(|place| amount(&tokens[place.clone()]).unwrap_or(tokens[place.start].text.clone()));
    let set = phrase.found.part("set", tokens).iter().filter(|set| set.text.starts_with('{'));
    let options =
        Vec::from_iter(listed.chain(
            set.flat_map(|set| set.text.trim_matches(['{', '}']).split(',').map(String::from)),
        ));
    let draft = &*phrase.scope.draft;
    let fits = |id: FieldId| {
        let field = &draft.fields[id];
        !field.is_count()
            && draft.length(id).is_none_or(|length| length.constant() == Some(1))
            && field.tokens.iter().all(|token| {
                options.iter().any(|option| option.replace(' ', "").as_bytes() == *token)
            })
    };
    let mut ids = phrase.subjects(fits);
    if ids.len() > 1 && ids.iter().any(|&id| draft.bounds(id, Side::Upper).is_empty()) {
        ids.retain(|&id| draft.bounds(id, Side::Upper).is_empty());
    }
    options.len() > 1 && claims::one_of(phrase.scope.draft, &ids, &options)
}

fn is_tree(phrase: &mut Phrase) -> bool {
    let draft = &mut *phrase.scope.draft;
    graph(draft, GraphFlag::Tree)
        || draft.claims().any(|claim| matches!(claim, Claim::Form(_, Form::Parents { .. })))
}

/// In a directed graph, such a phrase may be about paths in both directions, which a spec cannot say.
fn is_connected(phrase: &mut Phrase) -> bool {
    let draft = &mut *phrase.scope.draft;
    graph(draft, GraphFlag::Connected)
        && (phrase.found.place.len() == 1 || !claims::has_graph(draft, GraphFlag::Directed))
}

fn is_acyclic(phrase: &mut Phrase) -> bool {
    let draft = &mut *phrase.scope.draft;
    claims::has_graph(draft, GraphFlag::Tree)
        || graph(draft, GraphFlag::Acyclic) && claims::has_graph(draft, GraphFlag::Directed)
}

/// One edge "between" two vertices rules out the opposite edge too, which a simple directed graph allows.
fn no_parallel_edges(phrase: &mut Phrase) -> bool {
    let draft = &mut *phrase.scope.draft;
    graph(draft, GraphFlag::Simple)
        && !(phrase.found.has("between") && claims::has_graph(draft, GraphFlag::Directed))
}
