//! Tells the rules that the examples prove from those that they may obey by chance.
//!
//! Every rule is judged in one way. The values that it speaks of are drawn anew, at each example's
//! own sizes and ranges, and the share of draws that still obey it is its chance in that example.

use super::domains::MANY;
use super::draft::{Draft, Field, Sort, mentions, offset};
use super::layout::Token;
use crate::generate::Random;
use crate::language::read::Strictness;
use crate::language::spec::{Bounds, INTEGER};

/// A rule is doubtful if random values obey it in all the examples more often than this.
const DOUBTFUL: f64 = 0.02;
const DRAWS: usize = 200;
/// Larger examples than this, in all, come from a generator or a judge and not from a statement.
const MOST_BYTES: usize = 10_000;
/// A wide table can obey many rules, and judging one reads every example hundreds of times.
const MOST_JUDGED: usize = 60;

/// A part of a draft that it could do without.
#[derive(Clone, PartialEq)]
pub enum Rule {
    /// A word after a field's range, such as `sorted`.
    OfField(usize, &'static str),
    /// A word in a block's header, such as `connected`.
    OfBlock(usize, String),
    /// Another field as a field's lower or upper bound.
    AtLeast(usize, String),
    AtMost(usize, String),
    /// One of a block's lines of conditions.
    Line(usize, String),
}

impl Rule {
    /// Every rule of a draft, but for those that tie an index to its count.
    pub fn all(draft: &Draft) -> Vec<Rule> {
        let mut rules = Vec::new();
        for (id, field) in draft.fields.iter().enumerate() {
            let flags = ["sorted", "distinct", "prime"].into_iter();
            let flags = flags.filter(|flag| field.domain.split(' ').any(|word| word == *flag));
            rules.extend(flags.map(|flag| Rule::OfField(id, flag)));
            if !field.has_range() {
                continue;
            }
            let is_index = |bound: &&String| {
                let mut counts = draft.fields.iter().filter(|other| other.is_length);
                !field.is_count() && counts.any(|count| mentions(bound, &count.name))
            };
            let upper = field.upper.others.iter().filter(|bound| !is_index(bound));
            rules.extend(upper.map(|bound| Rule::AtMost(id, bound.clone())));
            rules.extend(field.lower.others.iter().map(|bound| Rule::AtLeast(id, bound.clone())));
        }
        for (id, block) in draft.blocks.iter().enumerate() {
            let flags = ["simple", "convex", "connected", "acyclic", "reachable"].into_iter();
            let flags = flags.filter(|flag| mentions(&block.header, flag));
            let path = block.header.find("path 1").map(|at| &block.header[at..]);
            rules.extend(flags.chain(path).map(|flag| Rule::OfBlock(id, flag.into())));
            rules.extend(block.rules.iter().map(|line| Rule::Line(id, line.clone())));
        }
        rules
    }

    pub fn remove(&self, draft: &mut Draft) {
        let erase = |text: &mut String, flag: &str| *text = text.replace(&format!(" {flag}"), "");
        match self {
            Rule::OfField(id, flag) => erase(&mut draft.fields[*id].domain, flag),
            Rule::OfBlock(id, _) if draft.blocks[*id].header.starts_with("polygon") => {
                draft.blocks[*id].header.clear();
            }
            Rule::OfBlock(id, flag) => erase(&mut draft.blocks[*id].header, flag),
            Rule::AtLeast(id, bound) => draft.fields[*id].lower.remove(bound),
            Rule::AtMost(id, bound) => draft.fields[*id].upper.remove(bound),
            Rule::Line(id, line) => draft.blocks[*id].rules.retain(|other| other != line),
        }
    }

    /// In words: that it holds, and that an input breaks it.
    pub fn words(&self, draft: &Draft) -> [String; 2] {
        let name = |id: &usize| &draft.fields[*id].name;
        let is = |what: &str, how: &str| {
            [format!("{what} is {how}"), format!("{what} is not {how}, as it is in every sample")]
        };
        let holds = |what: &str| {
            [what.to_owned(), format!("{what} does not hold, as it does in every sample")]
        };
        match self {
            Rule::OfField(id, flag) => is(name(id), flag),
            Rule::OfBlock(_, flag) => is("the graph", flag),
            Rule::AtLeast(id, bound) => holds(&format!("{} >= {bound}", name(id))),
            Rule::AtMost(id, bound) => holds(&format!("{} <= {bound}", name(id))),
            Rule::Line(_, line) => {
                let condition = line.rsplit("require ").next().unwrap_or(line);
                holds(condition.trim_end_matches([' ', '}']))
            }
        }
    }

    /// The fields that it speaks of, but for the counts, which give an example its size.
    fn subjects(&self, draft: &Draft) -> Vec<usize> {
        let speaks_of = |id: usize, field: &Field| match self {
            Rule::OfField(own, _) => id == *own,
            Rule::OfBlock(block, _) => {
                field.block == *block && (id < 2 || draft.fields[id - 2].block != *block)
            }
            Rule::AtLeast(own, bound) | Rule::AtMost(own, bound) => {
                id == *own || mentions(bound, &field.name)
            }
            Rule::Line(_, line) => mentions(line, &field.name),
        };
        let fields = draft.fields.iter().enumerate();
        fields.filter(|(id, it)| speaks_of(*id, it) && !it.is_count()).map(|(id, _)| id).collect()
    }
}

/// The draft with only these of its rules.
pub fn bare<'e>(draft: &Draft<'e>, kept: &[Rule]) -> Draft<'e> {
    let mut bare = draft.clone();
    let others = Rule::all(draft).into_iter().filter(|rule| !kept.contains(rule));
    others.for_each(|rule| rule.remove(&mut bare));
    bare
}

/// Whether the examples are a generator's or a judge's, whose every rule is taken at its word. Their
/// author knew the problem, and `distinct` on values up to 1e9 looks like chance in any number of them.
fn is_trusted(draft: &Draft) -> bool {
    let bytes: usize = draft.examples.iter().map(|example| example.len()).sum();
    draft.examples.len() >= MANY || bytes > MOST_BYTES
}

/// For a promise so rare that it is not worth keeping even as a doubtful one.
pub fn is_proved(draft: &Draft, rule: &Rule) -> bool {
    is_trusted(draft) || chance(draft, rule).is_some_and(|chance| chance <= DOUBTFUL / 4.0)
}

/// The rules that may be chance, the likeliest to be so first.
pub fn doubtful(draft: &Draft) -> Vec<Rule> {
    if is_trusted(draft) {
        return Vec::new();
    }
    let rules = Rule::all(draft).into_iter().take(MOST_JUDGED);
    let mut judged = Vec::from_iter(rules.filter_map(|rule| Some((chance(draft, &rule)?, rule))));
    judged.retain(|(chance, _)| *chance > DOUBTFUL);
    judged.sort_by(|a, b| b.0.total_cmp(&a.0));
    judged.into_iter().map(|(_, rule)| rule).collect()
}

/// How likely random values are to obey a rule in every example.
fn chance(draft: &Draft, rule: &Rule) -> Option<f64> {
    let subjects = rule.subjects(draft);
    let is_integer = |id: &usize| draft.fields[*id].sort == Sort::Integer;
    let integers = Vec::from_iter(subjects.iter().copied().filter(is_integer));
    // Values that are compared are drawn alike, or their ranges alone would decide the rule.
    let overall = integers.iter().map(|&id| draft.fields[id].seen).reduce(Bounds::hull);
    // That a graph has no loops is evidence for `simple`, and must not count again for other flags.
    let given = match rule {
        Rule::OfBlock(id, flag) if flag != "simple" => vec![Rule::OfBlock(*id, "simple".into())],
        _ => Vec::new(),
    };
    let [without, with] = [given.clone(), [given, vec![rule.clone()]].concat()].map(|kept| {
        let mut bare = bare(draft, &kept);
        for &id in &integers {
            bare.fields[id].bounds = overall?;
        }
        bare.spec()
    });
    let (without, with) = (without?, with?);
    let mut random = Random::new(0, 0);
    let mut chance = 1.0;
    for example in draft.examples {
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
        (Sort::Decimal, _) => field.show(random.within(field.seen)).into_bytes(),
        (Sort::Text, _) => token.iter().map(|_| random.pick(&field.letters).0).collect(),
        _ => random.pick(&field.tokens).to_vec(),
    }
}
