//! A spec in the making: a layout, and the facts about it that every sample obeys.

use std::ops::Range;
use std::rc::Rc;

use super::fact::{BlockId, Claim, Fact, Flag, Form, GraphFlag, Hint, Origin, Side};
use super::field::{Field, Sort};
use super::formula::{FieldId, Formula};
use super::layout::{Example, Item, Layout, Length, Part, Runs};
use super::seen::Seen;
use crate::language::read::Strictness;
use crate::language::spec::{Bounds, Spec};

/// Each fact is tried on the whole draft, so its size has a limit.
const MOST_FIELDS: usize = 200;

#[derive(Clone)]
pub struct Draft<'e> {
    pub fields: Vec<Field<'e>>,
    pub blocks: Vec<Block>,
    pub facts: Vec<Fact>,
    /// The statement's sentences that may restrict the input, and that no fact stands for.
    pub open_clauses: Vec<String>,
    /// What those sentences seem to be about, each with the fields that it may be about.
    pub hints: Vec<(Hint, Vec<FieldId>)>,
    pub samples: Rc<[&'e [u8]]>,
    /// Whether a statement has been read for what it says of the values.
    pub has_statement: bool,
    /// Where the layout came from.
    pub origin: Origin,
    /// The source that is adding facts now.
    pub witness: Origin,
}

#[derive(Clone, Default)]
pub struct Block {
    pub parent: BlockId,
    /// The whole input, and a branch of an `either`, do not repeat.
    pub runs: Option<Runs>,
    /// How often it may run, if no number says.
    pub times: Option<Bounds>,
    pub body: Vec<Entry>,
}

#[derive(Clone)]
pub enum Entry {
    /// Perhaps a literal token, then fields.
    Line(Option<Vec<u8>>, Range<FieldId>),
    Repeat(BlockId),
    Either(Vec<BlockId>),
}

impl Block {
    pub fn count(&self) -> Option<Formula> {
        self.runs.as_ref()?.count()
    }

    pub fn is_cases(&self) -> bool {
        matches!(self.runs, Some(Runs::Cases(_)))
    }
}

impl<'e> Draft<'e> {
    /// A draft with no facts but those that the layout declares. Fails unless it fits the samples,
    /// which come both whole and as `examples`.
    pub fn new(
        layout: &Layout,
        origin: Origin,
        samples: &[&'e [u8]],
        examples: &[Example<'e>],
    ) -> Result<Self, String> {
        let mut seen = Seen::default();
        for (number, (example, text)) in (1..).zip(examples.iter().zip(samples)) {
            seen.read(layout, example, text).map_err(|place| {
                format!("sample {number} does not fit the layout that was read: {place}")
            })?;
        }
        let mut draft = Self {
            fields: Vec::new(),
            blocks: vec![Block::default()],
            facts: Vec::new(),
            open_clauses: Vec::new(),
            hints: Vec::new(),
            samples: samples.into(),
            has_statement: false,
            origin,
            witness: origin,
        };
        draft.add_parts(&layout.parts, 0, layout, &mut seen);
        if draft.fields.len() > MOST_FIELDS && origin != Origin::Observed {
            return Err(format!("its layout has over {MOST_FIELDS} fields"));
        }
        if origin == Origin::Stated && draft.fields.iter().any(Field::is_numbers_as_text) {
            return Err("a line of numbers was read as one text".into());
        }
        for id in Vec::from_iter(draft.counts().flat_map(|count| count.fields())) {
            draft.fields[id].is_length = true;
        }
        draft.name_fields();
        for id in 0..draft.fields.len() {
            if let Some(letters) = draft.fields[id].declared.letters.clone() {
                draft.set_length(id, letters);
            }
        }
        draft.spec().map(|_| draft)
    }

    fn add_parts(&mut self, parts: &[Part], block: BlockId, layout: &Layout, seen: &mut Seen<'e>) {
        for part in parts {
            let entry = match part {
                Part::Line(items) => self.add_line(None, items, block, layout, seen),
                Part::Repeat(runs, body) => {
                    let times =
                        runs.count().is_none().then(|| seen.times.unwrap_or(Bounds::only(1)));
                    let inner = self.open(Block {
                        parent: block,
                        runs: Some(runs.clone()),
                        times,
                        body: Vec::new(),
                    });
                    self.add_parts(body, inner, layout, seen);
                    Entry::Repeat(inner)
                }
                Part::Either(branches) => {
                    Entry::Either(Vec::from_iter(branches.iter().map(|(key, items)| {
                        let inner = self.open(Block { parent: block, ..Block::default() });
                        let line = self.add_line(Some(key.clone()), items, inner, layout, seen);
                        self.blocks[inner].body.push(line);
                        inner
                    })))
                }
            };
            self.blocks[block].body.push(entry);
        }
    }

    fn open(&mut self, block: Block) -> BlockId {
        self.blocks.push(block);
        self.blocks.len() - 1
    }

    fn add_line(
        &mut self,
        key: Option<Vec<u8>>,
        items: &[Item],
        block: BlockId,
        layout: &Layout,
        seen: &mut Seen<'e>,
    ) -> Entry {
        let first = self.fields.len();
        for item in items {
            let mut declared = layout.declared.get(item.field).cloned().unwrap_or_default();
            let (tokens, lens) =
                seen.fields.get_mut(item.field).map(std::mem::take).unwrap_or_default();
            let is_sentence = item.len == Some(Length::Words);
            declared.is_text |= is_sentence;
            let len = if is_sentence { None } else { item.len.clone() };
            declared.is_array = len.is_some();
            let is_free = matches!(len, Some(Length::Rest(_)));
            let lens = is_free.then(|| lens.unwrap_or(Bounds::only(1)));
            self.fields.push(Field { lens, ..Field::new(declared, block, len, tokens) });
        }
        Entry::Line(key, first..self.fields.len())
    }

    /// Makes a field a text whose length is `letters`.
    pub fn set_length(&mut self, id: FieldId, letters: Formula) {
        self.fields[id].make_text();
        self.fields[id].is_length = false;
        for count in letters.fields() {
            self.fields[count].is_length = true;
        }
        self.add(Claim::Length(id, letters));
    }

    /// The spec as it stands, or else why it is none or a sample breaks it.
    pub fn spec(&self) -> Result<Spec, String> {
        let spec =
            self.unchecked_spec().map_err(|why| format!("its layout makes no spec: {why}"))?;
        match self
            .samples
            .iter()
            .find_map(|sample| spec.validate(sample, Strictness::Lenient).err())
        {
            Some(error) => Err(format!("a sample does not fit: {}", error.message)),
            None => Ok(spec),
        }
    }

    pub fn unchecked_spec(&self) -> Result<Spec, String> {
        Spec::parse(&self.text()).map_err(|error| error.to_string())
    }

    /// Adds a fact without trying it on the samples.
    pub fn add(&mut self, claim: Claim) {
        if !self.has(&claim) {
            self.facts.push(Fact { claim, origin: self.witness, is_doubtful: false });
        }
    }

    pub fn retract(&mut self, is_gone: impl Fn(&Claim) -> bool) {
        self.facts.retain(|fact| !is_gone(&fact.claim));
    }

    /// Keeps a change if the result is a spec that every sample obeys.
    pub fn attempt(&mut self, change: impl FnOnce(&mut Self)) -> bool {
        let mut changed = self.clone();
        change(&mut changed);
        let is_obeyed = changed.spec().is_ok();
        if is_obeyed {
            *self = changed;
        }
        is_obeyed
    }

    /// Adds all these facts or none, and says which.
    pub fn try_all(&mut self, claims: impl IntoIterator<Item = Claim>) -> bool {
        let known = self.facts.len();
        claims.into_iter().for_each(|claim| self.add(claim));
        let is_obeyed = self.spec().is_ok();
        if !is_obeyed {
            self.facts.truncate(known);
        }
        is_obeyed
    }

    pub fn try_claim(&mut self, claim: Claim) -> bool {
        self.try_all([claim])
    }

    /// Adds a doubtful fact, if the samples obey it.
    pub fn try_doubtful(&mut self, claim: Claim) {
        let known = self.facts.len();
        self.try_claim(claim);
        self.facts[known..].iter_mut().for_each(|fact| fact.is_doubtful = true);
    }

    /// Requires the first of `conditions` that every sample obeys, if there is one.
    pub fn require_first(
        &mut self,
        block: BlockId,
        conditions: impl IntoIterator<Item = Formula>,
    ) -> bool {
        conditions.into_iter().any(|condition| self.try_claim(Claim::require(block, condition)))
    }

    /// Whether `condition` holds in each run of a block, in every sample.
    pub fn holds(&mut self, block: BlockId, condition: Formula) -> bool {
        let known = self.facts.len();
        let holds = self.require_first(block, [condition]);
        self.facts.truncate(known);
        holds
    }

    pub fn claims(&self) -> impl Iterator<Item = &Claim> {
        self.facts.iter().map(|fact| &fact.claim)
    }

    pub fn has(&self, claim: &Claim) -> bool {
        self.claims().any(|known| known == claim)
    }

    /// The bounds that facts give a field on one side.
    pub fn bounds(&self, id: FieldId, side: Side) -> Vec<&Formula> {
        let bounds = self.claims().filter_map(|claim| match claim {
            Claim::Bound(own, own_side, bound) if (*own, *own_side) == (id, side) => Some(bound),
            _ => None,
        });
        bounds.collect()
    }

    /// Whether the statement bounds a field on one side.
    pub fn is_stated(&self, id: FieldId, side: Side) -> bool {
        let mut stated = self.facts.iter().filter(|fact| fact.origin == Origin::Stated);
        stated.any(|fact| matches!(fact.claim, Claim::Bound(own, own_side, _) if (own, own_side) == (id, side)))
    }

    /// The same draft with only the statement's facts.
    pub fn as_stated(&self) -> Self {
        let mut stated = self.clone();
        stated.facts.retain(|fact| fact.origin == Origin::Stated);
        stated
    }

    /// The fields whose range, length or alphabet no fact gives.
    pub fn guessed(&self) -> Vec<FieldId> {
        let is_guessed = |&id: &FieldId| {
            let field = &self.fields[id];
            let lacks = |side| self.has_range(id) && self.uses_guess(id, side);
            let lacks_alphabet = self.form(id).is_none() && self.alphabet(id).is_empty();
            let lacks_values = if field.is_text() { lacks_alphabet } else { lacks(Side::Lower) };
            !field.declared.is_literal
                && (lacks_values || lacks(Side::Upper) || field.lens.is_some())
        };
        (0..self.fields.len()).filter(is_guessed).collect()
    }

    /// How much of the statement the layout leaves unexplained. Between two layouts that fit the
    /// samples, the wrong one has fields without limits, and limits without fields.
    pub fn unknowns(&self) -> usize {
        if !self.has_statement {
            return 0;
        }
        let uncounted = self.blocks.iter().filter(|block| block.times.is_some()).count();
        // One text or one list without a count can stand for any number of fields.
        let weight = |id: FieldId| {
            if self.fields[id].lens.is_some() || self.fields[id].alphabet().contains(&b' ') {
                5
            } else {
                1
            }
        };
        self.as_stated().guessed().into_iter().map(weight).sum::<usize>()
            + 5 * uncounted
            + self.open_clauses.len()
    }

    /// Whether a statement was read, and yet some limit or count of this layout is unknown.
    pub fn has_guesses(&self) -> bool {
        self.has_statement && self.unknowns() > self.open_clauses.len()
    }

    /// Whether an open sentence seems to state what the samples show.
    pub fn is_hinted(&self, claim: &Claim) -> bool {
        let (hint, ids) = match claim {
            Claim::Flag(id, Flag::Distinct) => (Hint::Distinct, vec![*id]),
            Claim::Flag(id, Flag::Sorted) => (Hint::Order, vec![*id]),
            Claim::GraphFlag(block, flag) => {
                let hint = if *flag == GraphFlag::Simple { Hint::Distinct } else { Hint::Route };
                (hint, self.ends_of(*block).collect())
            }
            Claim::Require { loops, condition, .. } if !loops.is_empty() => {
                (Hint::Order, condition.fields())
            }
            Claim::Require { condition: Formula::Binary(left, ..), .. }
                if matches!(**left, Formula::Call(..)) =>
            {
                (Hint::Amount, left.fields())
            }
            Claim::Require { condition, .. } => (Hint::Distinct, condition.fields()),
            _ => return false,
        };
        self.hints
            .iter()
            .any(|(own, about)| *own == hint && ids.iter().any(|id| about.contains(id)))
    }

    /// Whether one side of a field's range is its guess, alone or beside other bounds.
    pub fn uses_guess(&self, id: FieldId, side: Side) -> bool {
        self.bounds(id, side).is_empty() || self.has(&Claim::WithinGuess(id, side))
    }

    /// The latest form that was claimed for a field.
    pub fn form(&self, id: FieldId) -> Option<&Form> {
        self.facts.iter().rev().find_map(|fact| match &fact.claim {
            Claim::Form(own, form) if *own == id => Some(form),
            _ => None,
        })
    }

    pub fn length(&self, id: FieldId) -> Option<&Formula> {
        self.claims().find_map(|claim| match claim {
            Claim::Length(own, length) if *own == id => Some(length),
            _ => None,
        })
    }

    /// The letters that facts allow in a text. With no such fact, there are none.
    pub fn alphabet(&self, id: FieldId) -> Vec<u8> {
        let mut letters = Vec::new();
        for claim in self.claims() {
            if let Claim::Alphabet(own, more) = claim
                && *own == id
            {
                letters.extend(Vec::from_iter(
                    more.iter().filter(|letter| !letters.contains(*letter)),
                ));
            }
        }
        letters
    }

    /// Whether a field's bounds show in the spec, since nothing else says what it holds.
    pub fn has_range(&self, id: FieldId) -> bool {
        let field = &self.fields[id];
        matches!(self.form(id), None | Some(Form::Brackets))
            && self.length(id).is_none()
            && !field.declared.is_literal
            && !self.ends_of(field.block).contains(&id)
    }

    /// For a block of edges, the field that counts the vertices, and whether they start at 0.
    pub fn graph(&self, block: BlockId) -> Option<(FieldId, bool)> {
        self.claims().find_map(|claim| match *claim {
            Claim::Graph { block: own, vertices, is_from_zero } if own == block => {
                Some((vertices, is_from_zero))
            }
            _ => None,
        })
    }

    pub fn graph_is(&self, block: BlockId, flag: GraphFlag) -> bool {
        self.has(&Claim::GraphFlag(block, flag))
    }

    /// The two ends of an edge, if the block is a graph.
    pub fn ends_of(&self, block: BlockId) -> Range<FieldId> {
        match (self.graph(block), self.row(block)) {
            (Some(_), Some(row)) => row.start..row.start + 2,
            _ => 0..0,
        }
    }

    /// The fields of a block that repeats one line a counted number of times.
    pub fn row(&self, block: BlockId) -> Option<Range<FieldId>> {
        match (&self.blocks[block].runs, &self.blocks[block].body[..]) {
            (Some(Runs::Counted(_)), [Entry::Line(None, fields)]) => Some(fields.clone()),
            _ => None,
        }
    }

    /// The block whose one run holds a whole list: the parent of a repeated line, or the field's own.
    pub fn home(&self, id: FieldId) -> BlockId {
        let own = self.fields[id].block;
        let block = &self.blocks[own];
        if block.count().is_some() && block.body.len() == 1 { block.parent } else { own }
    }

    /// For an array, or a column of a repeated line: the block that holds the whole list, and its length.
    pub fn list(&self, id: FieldId) -> Option<(BlockId, Formula)> {
        let field = &self.fields[id];
        if let Some(count) = field.count() {
            return Some((field.block, count.clone()));
        }
        let block = &self.blocks[field.block];
        self.row(field.block).and(block.count()).map(|count| (block.parent, count))
    }

    /// A block, and those around it from the inside out.
    pub fn surroundings(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        std::iter::successors(Some(block), |&inner| (inner > 0).then(|| self.blocks[inner].parent))
    }

    /// Whether a field has one value in each run of `block`.
    pub fn is_scalar_in(&self, id: FieldId, block: BlockId) -> bool {
        let field = &self.fields[id];
        !field.declared.is_literal
            && field.len.is_none()
            && self.surroundings(block).any(|outer| outer == field.block)
    }

    /// The earlier single fields that a field's bounds may name.
    pub fn in_scope(&self, id: FieldId) -> impl Iterator<Item = FieldId> {
        (0..id).filter(move |&other| self.is_scalar_in(other, self.fields[id].block))
    }

    /// The single integers among those.
    pub fn numbers_before(&self, id: FieldId) -> Vec<FieldId> {
        self.in_scope(id).filter(|&other| self.fields[other].sort == Sort::Integer).collect()
    }

    /// The length of every list that has a count.
    pub fn counts(&self) -> impl Iterator<Item = Formula> {
        let lens = self.fields.iter().filter_map(|field| field.count().cloned());
        lens.chain(self.blocks.iter().filter_map(Block::count))
    }

    /// The lengths that every other list may have.
    pub fn open_lengths(&mut self) -> impl Iterator<Item = &mut Bounds> {
        let times = self.blocks.iter_mut().map(|block| &mut block.times);
        times.chain(self.fields.iter_mut().map(|field| &mut field.lens)).flatten()
    }
}
