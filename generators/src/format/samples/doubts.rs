//! Tells the rules that the examples prove from those that they may obey by chance.
//!
//! Every rule is judged in one way. The values that it speaks of are drawn anew, at each example's
//! own sizes and ranges, and the share of draws that still obey it is its chance in that example.

use super::MANY;
use crate::format::draft::Draft;
use crate::format::fact::{Claim, GraphFlag, Side};
use crate::format::field::{Field, Sort};
use crate::format::formula::FieldId;
use crate::format::layout::Token;
use crate::format::seen::offset;
use crate::format::stages::with_only;
use crate::inputs::generate::Random;
use crate::language::read::Strictness;
use crate::language::spec::{Bounds, INTEGER};
use crate::language::token::Value;

/// A rule is doubtful if random values obey it in all the examples more often than this.
const DOUBTFUL: f64 = 0.02;
const DRAWS: usize = 200;
/// Larger examples than this, in all, come from a generator or a judge and not from a statement.
const MOST_BYTES: usize = 10_000;
/// A wide table can obey many rules, and judging one reads every example hundreds of times.
const MOST_JUDGED: usize = 60;

/// Whether a draft could do without a claim. It cannot do without one that ties an index to its count.
pub fn is_optional(draft: &Draft, claim: &Claim) -> bool {
    match claim {
        Claim::Bound(id, Side::Lower, _) => draft.has_range(*id),
        Claim::Bound(id, Side::Upper, bound) => {
            let is_index = !draft.fields[*id].is_count()
                && bound.fields().iter().any(|&count| draft.fields[count].is_length);
            draft.has_range(*id) && (!is_index || draft.is_stated(*id, Side::Upper))
        }
        Claim::GraphFlag(_, flag) => !matches!(flag, GraphFlag::Tree | GraphFlag::Directed),
        Claim::Form(id, _) => draft.is_stated(*id, Side::Upper),
        Claim::Flag(..) | Claim::Polygon { .. } | Claim::Require { .. } => true,
        _ => false,
    }
}

/// The fields that a claim speaks of, but for the counts, which give an example its size.
fn subjects(draft: &Draft, claim: &Claim) -> Vec<FieldId> {
    let mut ids = match claim {
        Claim::Flag(id, _) => vec![*id],
        Claim::Bound(id, _, bound) => [vec![*id], bound.fields()].concat(),
        Claim::GraphFlag(block, _) | Claim::Polygon { block, .. } => {
            draft.row(*block).unwrap_or_default().take(2).collect()
        }
        Claim::Require { condition, .. } => condition.fields(),
        _ => Vec::new(),
    };
    ids.retain(|&id| !draft.fields[id].is_count());
    ids.sort_unstable();
    ids.dedup();
    ids
}

/// Whether the examples are a generator's or a judge's, whose every rule is taken at its word. Their
/// author knew the problem, and `distinct` on values up to 1e9 looks like chance in any number of them.
fn is_trusted(draft: &Draft) -> bool {
    let bytes: usize = draft.samples.iter().map(|example| example.len()).sum();
    draft.samples.len() >= MANY || bytes > MOST_BYTES
}

/// Whether the examples prove a claim of a kind that is too rare to keep as a doubtful one.
pub fn is_proved(draft: &Draft, rule: &Claim) -> bool {
    is_trusted(draft) || chance(draft, rule).is_some_and(|chance| chance <= DOUBTFUL / 4.0)
}

/// Marks the facts that may be chance, and puts them last, with the likeliest to be so first.
pub fn mark(draft: &mut Draft) {
    if is_trusted(draft) {
        return;
    }
    let own = draft.facts.iter().filter(|fact| {
        fact.origin == draft.witness
            && is_optional(draft, &fact.claim)
            && !draft.is_hinted(&fact.claim)
    });
    let mut judged = Vec::from_iter(
        own.take(MOST_JUDGED).filter_map(|fact| Some((chance(draft, &fact.claim)?, fact.clone()))),
    );
    judged.retain(|(chance, _)| *chance > DOUBTFUL);
    judged.sort_by(|a, b| b.0.total_cmp(&a.0));
    for (_, mut fact) in judged {
        draft.retract(|claim| *claim == fact.claim);
        fact.is_doubtful = true;
        draft.facts.push(fact);
    }
}

/// How likely random values are to obey a rule in every example.
fn chance(draft: &Draft, rule: &Claim) -> Option<f64> {
    let subjects = subjects(draft, rule);
    let is_integer = |id: &usize| draft.fields[*id].sort == Sort::Integer;
    let integers = Vec::from_iter(subjects.iter().copied().filter(is_integer));
    // Values that are compared are drawn alike, or their ranges alone would decide the rule.
    let overall = integers.iter().map(|&id| draft.fields[id].seen).reduce(Bounds::hull);
    // That a graph has no loops is evidence for `simple`, and must not count again for other flags.
    let given = match rule {
        Claim::GraphFlag(block, flag) if *flag != GraphFlag::Simple => {
            vec![Claim::GraphFlag(*block, GraphFlag::Simple)]
        }
        _ => Vec::new(),
    };
    let [without, with] = [given.clone(), [given, vec![rule.clone()]].concat()].map(|kept| {
        let mut bare = with_only(draft, &kept);
        for &id in &integers {
            bare.fields[id].guess = overall?;
        }
        bare.unchecked_spec().ok()
    });
    let (without, with) = (without?, with?);
    let mut random = Random::new(0, 0);
    let mut chance = 1.0;
    for example in draft.samples.iter() {
        let offset = |token: Token| offset(token, example);
        let mut places = Vec::new();
        for field in subjects.iter().map(|&id| &draft.fields[id]) {
            let own = field.tokens.iter().filter(|token| offset(token) < example.len());
            places.extend(own.map(|&token| (offset(token), token, field)));
        }
        places.sort_by_key(|(offset, ..)| *offset);
        // A list shows the range of its own example, and a single value does not.
        let values = places.iter().filter_map(|(_, token, _)| INTEGER.parse(token));
        let own = values.map(|value| Bounds::only(value.measure())).reduce(Bounds::hull);
        let range = match own.zip(overall).filter(|_| places.len() > subjects.len()) {
            // The true range reaches beyond the extremes seen, by about one gap between values.
            Some((own, overall)) => {
                let gap = (own.hi - own.lo) / (places.len() as i128 - 1) + 1;
                Some(Bounds::new(own.lo - gap, own.hi + gap).meet(overall))
            }
            None => overall,
        };
        let (mut valid, mut obeying) = (1.0, 1.0);
        for _ in 0..DRAWS {
            let (mut text, mut copied) = (Vec::new(), 0);
            for &(offset, token, field) in &places {
                text.extend(&example[copied..offset]);
                text.extend(draw(field, token, range, &mut random));
                copied = offset + token.len();
            }
            text.extend(&example[copied..]);
            if without.validate(&text, Strictness::Lenient).is_ok() {
                valid += 1.0;
                obeying += f64::from(with.validate(&text, Strictness::Lenient).is_ok());
            }
        }
        chance *= obeying / valid;
    }
    Some(chance)
}

/// A random token to stand in place of `token`.
fn draw(field: &Field, token: Token, range: Option<Bounds>, random: &mut Random) -> Vec<u8> {
    match (field.sort, range) {
        (Sort::Integer, Some(range)) => random.within(range).to_string().into_bytes(),
        (Sort::Decimal, _) => {
            field.kind.show(&Value::Number(random.within(field.seen))).into_bytes()
        }
        (Sort::Text, _) => token.iter().map(|_| random.pick(&field.letters).0).collect(),
        _ => random.pick(&field.tokens).to_vec(),
    }
}
