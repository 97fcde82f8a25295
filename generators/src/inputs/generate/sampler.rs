//! The source of a generating walk: it draws each value, and decides when to try again.

use super::numbers::COMFORTABLE_VOLUME;
use super::quota::Ledger;
use super::random::Random;
use super::style::{Style, around};
use super::tuples::Pool;
use super::{Plan, text};
use crate::inputs::print::{MAX_BYTES, Printer, too_large};
use crate::language::error::{Checked, fault};
use crate::language::scope::Scope;
use crate::language::spec::*;
use crate::language::token::{Value, write_integer};
use crate::language::walk::{Extent, Source};

/// How often a block is attempted before its parent is, and how often the whole input.
const BLOCK_ATTEMPTS: usize = 12;
const INPUT_ATTEMPTS: usize = 2000;

pub struct Sampler<'p> {
    pub(super) plan: &'p Plan,
    pub(super) random: Random,
    pub(super) printer: Printer,
    pub(super) scale: Extent,
    /// Whether a scale was asked for. If not, lengths are of any magnitude.
    pub(super) scaled: bool,
    /// A style that all fields of the present case share.
    mood: Option<Style>,
    pub(super) styles: Vec<Option<Style>>,
    /// The values of arrays and edges that were drawn together.
    pub(super) planned: Vec<Vec<Value>>,
    /// What motifs want the values of arrays and repeated fields to be, and the present value.
    pub(super) targets: Vec<Vec<i128>>,
    pub(super) target: Option<i128>,
    /// How many lists motifs have filled.
    pub(super) sequences: usize,
    /// Under a palette: the values that came from it, the place in the rota of themes, and whether
    /// that stands still for the present case.
    pub(super) structured: Vec<i128>,
    pub(super) turn: usize,
    pub(super) keeps_theme: bool,
    /// The value that a field must take next, as part of a dealt tuple.
    dealt: Vec<Option<Value>>,
    pub(super) pools: Vec<Option<Pool>>,
    /// A field's last steered range, and how many items of its list were then left.
    pub(super) steered: Vec<Option<(Bounds, usize)>>,
    pub(super) recent: [i128; 4],
    /// For a search, the part of its range by which a value may miss `min` or `max`.
    pub(super) leeway: Option<f64>,
    /// How many attempts in a row have failed, at the present block or at the whole input.
    pub(super) setbacks: usize,
    pub(super) waste: usize,
    pub(super) max_waste: usize,
    /// How many attempts at the whole input have failed.
    restarts: usize,
    last_branch: usize,
}

impl<'p> Sampler<'p> {
    pub(super) fn new(plan: &'p Plan, random: Random, scale: Option<Extent>) -> Self {
        let fields = plan.spec.fields.len();
        Sampler {
            plan,
            random,
            printer: Printer::default(),
            scale: scale.unwrap_or(Extent { length: u64::MAX, value: u128::MAX, cases: u64::MAX }),
            scaled: scale.is_some(),
            mood: None,
            styles: vec![None; fields],
            planned: vec![Vec::new(); fields],
            targets: vec![Vec::new(); fields],
            target: None,
            sequences: 0,
            structured: Vec::new(),
            turn: 0,
            keeps_theme: false,
            dealt: vec![None; fields],
            pools: plan.tuples.iter().map(|_| None).collect(),
            steered: vec![None; fields],
            recent: [0; 4],
            leeway: None,
            setbacks: 0,
            waste: 0,
            max_waste: plan.max_waste,
            restarts: 0,
            last_branch: 0,
        }
    }

    /// Gives up `bytes` of work on the whole input. Says whether another attempt is worth it.
    pub(super) fn start_over(&mut self, bytes: usize) -> bool {
        self.waste += bytes;
        self.restarts += 1;
        // The scale may be what stands in the way, so it slowly gives.
        if self.restarts.is_multiple_of(4) {
            self.scale.length = self.scale.length.saturating_add(1 + self.restarts as u64 / 50);
            self.scale.value = self.scale.value.saturating_mul(2).max(1);
            self.scale.cases = self.scale.cases.div_ceil(2);
        }
        self.restarts < INPUT_ATTEMPTS && self.has_patience()
    }

    fn has_patience(&self) -> bool {
        self.waste < self.max_waste + 20 * self.plan.least_volume as usize
    }

    pub(super) fn style(&mut self, id: FieldId) -> Style {
        *self.styles[id]
            .get_or_insert_with(|| self.mood.unwrap_or_else(|| Style::pick(&mut self.random)))
    }

    pub(super) fn draw(&mut self, scope: &Scope, id: FieldId, bounds: Bounds) -> Checked<Value> {
        let field = &scope.spec.fields[id];
        self.target = self.target(scope, id);
        let value = match &field.kind {
            Kind::Text { alphabet, form } => return self.text(scope, id, bounds, (alphabet, form)),
            Kind::Number { .. } => Value::Number(self.number(scope, id, bounds, 0)?),
            Kind::OneOf(values) => {
                let start = self.style(id).draw(bounds, &self.recent, &mut self.random) as usize;
                let (lookahead, in_turn) =
                    (&self.plan.lookahead, values[start..].iter().chain(values));
                let supposing = |value: &Value| {
                    lookahead.forecast(scope, id).suppose(Bounds::only(value.measure()))
                };
                in_turn
                    .into_iter()
                    .find(|value| lookahead.admits(id, supposing(value)))
                    .unwrap_or(&values[start])
                    .clone()
            }
        };
        let Some(mut ledger) = self.ledger(scope, id, 1) else { return Ok(value) };
        let start = self.random.within(Bounds::new(0, bounds.size() - 1));
        let others = (start..bounds.size()).chain(0..start).map(|at| field.nth(bounds, at));
        Ok(ledger.settle(value, others, &mut self.random))
    }

    #[inline]
    fn ledger(&self, scope: &Scope, id: FieldId, cells: usize) -> Option<Ledger> {
        self.plan.quotas.first()?;
        Ledger::new(&self.plan.quotas, id, self.plan.lookahead.forecast(scope, id), cells)
    }

    fn text(
        &mut self,
        scope: &Scope,
        id: FieldId,
        bounds: Bounds,
        (alphabet, form): (&[u8], &Form),
    ) -> Checked<Value> {
        let mut len = self.number(scope, id, bounds, 0)?;
        if len > MAX_BYTES as i128 {
            return too_large(&scope.spec.fields[id].span);
        }
        if matches!(form, Form::Structured) && len % 2 == 1 && len == bounds.lo {
            len += 1;
        }
        let field = &scope.spec.fields[id];
        let motif = field.wish.motif.as_ref().filter(|_| self.setbacks == 0);
        // Only at such a length does a Thue–Morse word collide with its complement.
        if motif.is_some_and(|it| it.family == "thue-morse") && len > 0 {
            len = bounds.clamp(1 << len.ilog2());
        }
        let (len, style) = (len as usize, self.style(id));
        let mut letters = Vec::new();
        match form {
            Form::Free if let Some(motif) = motif => {
                letters = self.letters_by(motif, len, alphabet)
            }
            Form::Free => {
                let of_words = self
                    .plan
                    .palette
                    .as_ref()
                    .filter(|_| self.setbacks == 0 && !self.random.one_in(3));
                letters = of_words
                    .and_then(|palette| palette.text(len, bounds, alphabet, &mut self.random))
                    .unwrap_or_else(|| text::letters(len, alphabet, style, &mut self.random))
            }
            Form::Structured => {
                letters = crate::inputs::forms::brackets::draw(len, style, &mut self.random)
            }
            Form::Pattern(pattern) => {
                text::matching(pattern, len, (alphabet, style), &mut self.random, &mut letters)
            }
        }
        if let Some(mut ledger) =
            self.ledger(scope, id, letters.len()).filter(|_| matches!(form, Form::Free))
        {
            let cells: Vec<Value> = alphabet.iter().map(|letter| Value::text(&[*letter])).collect();
            for letter in &mut letters {
                let drawn =
                    cells[alphabet.iter().position(|known| known == letter).unwrap_or(0)].clone();
                if let Value::Text(settled) =
                    ledger.settle(drawn, cells.iter().cloned(), &mut self.random)
                {
                    *letter = settled[0];
                }
            }
        }
        Ok(Value::text(&letters))
    }
}

impl Source for Sampler<'_> {
    type Mark = usize;

    #[inline]
    fn value(&mut self, scope: &Scope, id: FieldId, bounds: Bounds) -> Checked<Value> {
        let field = &scope.spec.fields[id];
        let index = match (field.role, scope.frames.last()) {
            (_, Some(frame)) if field.array.is_none() => frame.run.index,
            _ => scope.element.index,
        };
        let value = match self.planned[id].get(index).cloned().or_else(|| self.dealt[id].take()) {
            Some(value) => value,
            None => self.draw(scope, id, bounds)?,
        };
        let value = self.fit(scope, id, value, bounds)?;
        self.printer.token(field, &value)?;
        Ok(value)
    }

    fn integers(&mut self, id: FieldId, bounds: Bounds, count: usize) -> Checked<Option<Bounds>> {
        let field = &self.plan.spec.fields[id];
        let free = self.plan.lookahead.is_free(id)
            && field.wish.end.is_none()
            && field.wish.motif.is_none()
            && !field.wish.is_uniform;
        if !free
            || !self.planned[id].is_empty()
            || !matches!(field.kind, Kind::Number { decimals: 0, .. })
        {
            return Ok(None);
        }
        let (bounds, style) = (around(bounds, bounds.simplest(), self.scale.value), self.style(id));
        let mut range = Bounds::new(i128::MAX, i128::MIN);
        for _ in 0..count {
            let value = style.draw(bounds, &self.recent, &mut self.random);
            self.remember(value);
            self.printer.put(field, |text| write_integer(value, text))?;
            range = range.hull(Bounds::only(value));
        }
        Ok(Some(range))
    }

    fn written(&mut self) -> Option<&mut Vec<u8>> {
        Some(&mut self.printer.text)
    }

    fn open(&mut self, scope: &mut Scope, list: List, lengths: Bounds) -> Checked<Option<usize>> {
        let spec = scope.spec;
        let comfortable = Bounds::new(lengths.lo, lengths.clamp(COMFORTABLE_VOLUME.into()));
        let len = if lengths.lo == lengths.hi { lengths.lo } else { self.length(comfortable) };
        if len > (MAX_BYTES - self.printer.text.len().min(MAX_BYTES)) as i128 / 2 {
            return too_large(spec.span_of(list));
        }
        let len = len as usize;
        match list {
            List::Array(id) => match &spec.fields[id].array {
                Some(array) => {
                    self.plan_array(scope, id, array, len).inspect_err(|_| self.waste += len)?
                }
                None => return fault(spec.span_of(list), "this is not an array"),
            },
            List::Block(id) => {
                self.aim_columns(scope, id, len);
                if let Purpose::Edges(graph) = &spec.blocks[id].purpose {
                    self.waste += len;
                    self.plan_edges(scope, graph, len)?;
                }
                self.plan_rows(scope, id, len).inspect_err(|_| self.waste += 20 * len)?;
            }
        }
        Ok(Some(len))
    }

    fn branch(&mut self, count: usize, failed: usize) -> Option<usize> {
        // Runs of one kind of query find bugs that an even mix does not.
        if failed > 0 {
            self.last_branch += 1;
        } else if self.mood.is_some() || self.printer.text.len() < 200 || self.random.one_in(2) {
            self.last_branch = self.random.below(count);
        }
        (failed < count && (failed == 0 || self.has_patience())).then_some(self.last_branch % count)
    }

    fn begin(&mut self, scope: &Scope, failed: usize) {
        let Some(frame) = scope.frames.last() else { return };
        let block = &scope.spec.blocks[frame.block];
        if frame.block == ROOT || matches!(block.purpose, Purpose::Cases) {
            let tiny = Style::Tiny(self.random.pick(&[1, 2, 3, 4, 6, 10]));
            self.mood = self.random.pick(&[
                Some(tiny),
                Some(tiny),
                Some(Style::Uniform),
                None,
                None,
                None,
                None,
                None,
            ]);
            self.styles[block.fields.clone()].fill(None);
            self.keeps_theme = self.plan.palette.is_some() && self.random.one_in(4);
            self.turn += frame.run.index.min(1);
        }
        self.setbacks = failed.max(self.restarts);
        if failed == 0 {
            return;
        }
        self.dealt[block.fields.clone()].fill(None);
        if let Purpose::Edges(Graph { ends: [from, to], .. }) = block.purpose {
            // `require u < v` is met by turning the edge round.
            if let Ok([from, to]) = self.planned.get_disjoint_mut([from, to]) {
                std::mem::swap(&mut from[frame.run.index], &mut to[frame.run.index]);
            }
        }
        for (which, tuple) in self.plan.tuples.iter().enumerate() {
            if tuple.block == frame.block && scope.spec.fields[tuple.fields[0]].array.is_none() {
                let values = self.deal(scope, which).unwrap_or_default();
                tuple
                    .fields
                    .iter()
                    .zip(values)
                    .for_each(|(&id, value)| self.dealt[id] = Some(value));
            }
        }
        if failed > 1 && frame.block != ROOT {
            self.styles[block.fields.clone()]
                .fill(Some(self.random.pick(&[Style::Uniform, Style::Mixed])));
        }
        if failed == BLOCK_ATTEMPTS / 2 {
            self.scale.value = self.scale.value.saturating_mul(4).max(4);
        }
    }

    fn retry(&mut self, block: BlockId, failed: usize) -> bool {
        if block == ROOT {
            return self.start_over(0);
        }
        let dealing = self.plan.tuples.iter().zip(&self.pools).any(|(tuple, pool)| {
            tuple.block == block && pool.as_ref().is_some_and(|pool| !pool.is_empty())
        });
        if self.plan.spec.blocks[block].marker.is_some() && !dealing {
            return failed < 5 * BLOCK_ATTEMPTS && self.has_patience();
        }
        // The deck may hold any number of tuples that were drawn before it was needed.
        let attempts = BLOCK_ATTEMPTS + if dealing { self.printer.text.len() } else { 0 };
        failed < attempts && self.has_patience()
    }

    fn mark(&self) -> usize {
        self.printer.text.len()
    }

    fn rewind(&mut self, mark: usize) {
        // A failed attempt costs more than its few bytes.
        self.waste += self.printer.text.len() - mark + 16;
        self.printer.text.truncate(mark);
    }
}
