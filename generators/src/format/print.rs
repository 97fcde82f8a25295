//! Writes a draft as the text of a spec.

use super::draft::{Draft, Entry};
use super::fact::{BlockId, Claim, Flag, Form, GraphFlag, Origin, Side};
use super::field::{Field, Sort};
use super::formula::{FieldId, Formula, Op};
use super::layout::{Length, Runs};
use crate::language::spec::{Bounds, INTEGER, Kind};
use crate::language::token::Value;

/// How tightly a sign before a value binds: less than a power, and more than a product.
const PREFIX_RANK: u8 = 6;

impl Draft<'_> {
    pub fn text(&self) -> String {
        self.lines(0).join("\n") + "\n"
    }

    /// The layout alone, on one line, as in `n m; repeat m { u v }`.
    pub fn outline(&self) -> String {
        self.outline_of(0)
    }

    fn outline_of(&self, block: BlockId) -> String {
        let field = |id: FieldId| {
            let Field { name, len, declared, .. } = &self.fields[id];
            let count = self.fields[id].count().map(|count| self.show(count)).unwrap_or_default();
            let sort = if declared.is_text { "(text)" } else { "" };
            if len.is_some() { format!("{name}[{count}]{sort}") } else { format!("{name}{sort}") }
        };
        let entry = |entry: &Entry| match entry {
            Entry::Line(key, fields) => {
                Vec::from_iter(key.iter().map(|key| literal(key)).chain(fields.clone().map(field)))
                    .join(" ")
            }
            Entry::Repeat(inner) => {
                let count = self.blocks[*inner].count().map(|count| self.show(&count) + " ");
                format!("repeat {}{{ {} }}", count.unwrap_or_default(), self.outline_of(*inner))
            }
            Entry::Either(branches) => {
                Vec::from_iter(branches.iter().map(|&branch| self.outline_of(branch))).join(" or ")
            }
        };
        Vec::from_iter(self.blocks[block].body.iter().map(entry)).join("; ")
    }

    /// The ends of an edge have no range, so a bound between them has to be a condition.
    fn bounds_between_ends(&self, block: BlockId) -> Vec<String> {
        let ends = self.ends_of(block);
        let mut stated = Vec::new();
        for fact in self.facts.iter().filter(|fact| fact.origin == Origin::Stated) {
            if let Claim::Bound(id, side, bound) = &fact.claim
                && ends.contains(id)
                && bound.mentions(ends.start)
            {
                let own = Formula::Field(*id);
                let condition = match (side, bound.as_offset()) {
                    (Side::Lower, Some((other, 1))) => Formula::Field(other).is(Op::Below, own),
                    (Side::Lower, _) => bound.clone().is(Op::AtMost, own),
                    (Side::Upper, _) => own.is(Op::AtMost, bound),
                };
                stated.push(format!("require {}", self.show(&condition)));
            }
        }
        stated
    }

    fn lines(&self, block: BlockId) -> Vec<String> {
        let body = &self.blocks[block].body;
        let mut lines = Vec::<String>::new();
        for (at, entry) in body.iter().enumerate() {
            let line = match entry {
                // The line with the number of cases is part of their header.
                Entry::Line(..) if matches!(body.get(at + 1), Some(Entry::Repeat(next)) if self.blocks[*next].is_cases()) =>
                {
                    continue;
                }
                Entry::Line(key, fields) => {
                    let key = key.iter().map(|token| literal(token));
                    let line =
                        Vec::from_iter(key.chain(fields.clone().map(|id| self.declaration(id))))
                            .join(", ");
                    if body.len() > 1 || block == 0 {
                        line + &self.remark(fields.clone())
                    } else {
                        line
                    }
                }
                Entry::Repeat(inner) => self.repetition(*inner),
                Entry::Either(branches) => {
                    format!(
                        "either {}",
                        Vec::from_iter(branches.iter().map(|&branch| self.braces(branch)))
                            .join("\nor ")
                    )
                }
            };
            lines.push(line);
        }
        lines.extend(self.bounds_between_ends(block));
        for claim in self.claims() {
            if let Claim::Require { block: own, loops, condition } = claim
                && *own == block
            {
                let require = format!("require {}", self.show(condition));
                lines.push(loops.iter().enumerate().rev().fold(
                    require,
                    |inner, (depth, [first, last])| {
                        format!(
                            "repeat {} in {}..{} {{ {inner} }}",
                            self.index_name(depth),
                            self.show(first),
                            self.show(last)
                        )
                    },
                ));
            }
        }
        lines
    }

    fn braces(&self, block: BlockId) -> String {
        match &self.lines(block)[..] {
            [only] if !only.contains('\n') => format!("{{ {only} }}"),
            lines => format!("{{\n  {}\n}}", lines.join("\n").replace('\n', "\n  ")),
        }
    }

    fn repetition(&self, block: BlockId) -> String {
        let body = self.braces(block);
        match &self.blocks[block].runs {
            Some(Runs::Cases(id)) => format!("cases {} {body}", self.declaration(*id)),
            Some(Runs::Counted(count)) => {
                format!("{} {body}", self.counted_header(block, &self.show(count)))
            }
            Some(Runs::Until(marker)) => {
                let Bounds { lo, hi } = self.blocks[block].times.unwrap_or(Bounds::only(1));
                let marker = Vec::from_iter(marker.iter().map(|token| literal(token))).join(", ");
                let until = if marker.is_empty() { marker } else { format!(" until {marker}") };
                format!("repeat {lo}..{hi} {body}{until}")
            }
            None => body,
        }
    }

    fn counted_header(&self, block: BlockId, count: &str) -> String {
        let Some((vertices, is_from_zero)) = self.graph(block) else {
            let is = |is_convex| self.has(&Claim::Polygon { block, is_convex });
            return match (is(true), is(false)) {
                (true, _) => format!("polygon {count} convex"),
                (_, true) => format!("polygon {count} simple"),
                _ => format!("repeat {count}"),
            };
        };
        let (vertices, from) = (&self.fields[vertices].name, from_zero(is_from_zero));
        if self.graph_is(block, GraphFlag::Tree) {
            return format!("tree {vertices}{from}");
        }
        use GraphFlag::*;
        let flags = [Simple, Connected, Acyclic, Directed, Reachable, Path].into_iter();
        let words = flags
            .filter(|&flag| self.graph_is(block, flag))
            .map(|flag| format!(" {}", self.graph_word(block, flag)));
        format!("graph {vertices}, {count}{}{from}", String::from_iter(words))
    }

    pub fn graph_word(&self, block: BlockId, flag: GraphFlag) -> String {
        match (flag, self.graph(block)) {
            (GraphFlag::Path, Some((vertices, _))) => {
                format!("path 1 to {}", self.fields[vertices].name)
            }
            _ => format!("{flag:?}").to_lowercase(),
        }
    }

    fn declaration(&self, id: FieldId) -> String {
        let field = &self.fields[id];
        if field.declared.is_literal {
            return literal(field.declared.name.as_bytes());
        }
        if self.ends_of(field.block).contains(&id) {
            return field.name.clone();
        }
        let len = match (field.lens, field.count()) {
            (Some(Bounds { lo, hi }), _) => format!("[{lo}..{hi}]"),
            (_, Some(count)) => format!("[{}]", self.show(count)),
            _ => String::new(),
        };
        let mut line = format!("{}{len}: {}", field.name, self.domain(id));
        if !matches!(self.form(id), Some(Form::Permutation { .. } | Form::Parents { .. })) {
            for flag in [Flag::Prime, Flag::Distinct, Flag::Sorted] {
                if self.has(&Claim::Flag(id, flag)) {
                    line += &format!(" {}", flag_word(flag));
                }
            }
        }
        if let Some(Length::Rest(Some(marker))) = field.len {
            line += &format!(" until {marker}");
        }
        line
    }

    fn domain(&self, id: FieldId) -> String {
        let field = &self.fields[id];
        let range = || self.length(id).map_or_else(|| self.range(id), |length| self.show(length));
        match self.form(id) {
            Some(Form::OneOf(words)) => {
                Vec::from_iter(words.iter().map(|word| literal(word))).join(" | ")
            }
            Some(Form::Permutation { is_from_zero }) => {
                format!("permutation{}", from_zero(*is_from_zero))
            }
            Some(Form::Parents { is_from_zero }) => format!("parents{}", from_zero(*is_from_zero)),
            Some(Form::Brackets) => format!("brackets({})", range()),
            Some(Form::Pattern(pattern)) => {
                format!("pattern(\"{}\")", pattern.replace('"', "\\\""))
            }
            None if field.is_text() => {
                let choices = [self.alphabet(id), field.alphabet(), Vec::from_iter(b'a'..=b'z')];
                let mut letters =
                    choices.into_iter().find(|letters| !letters.is_empty()).unwrap_or_default();
                if field.alphabet().contains(&b' ') && !letters.contains(&b' ') {
                    letters.push(b' ');
                }
                let form = if letters.contains(&b' ') { "line" } else { "string" };
                format!("{form}({}, \"{}\")", range(), alphabet(&letters))
            }
            None => {
                let bounds =
                    [Side::Lower, Side::Upper].into_iter().flat_map(|side| self.bounds(id, side));
                let decimals = bounds
                    .map(Formula::decimals)
                    .fold(field.decimals().max(field.stated_decimals), u32::max);
                let is_padded = field.sort == Sort::Decimal
                    && decimals == field.decimals()
                    && matches!(field.kind, Kind::Number { padded: true, .. });
                match decimals {
                    0 => range(),
                    _ => format!(
                        "{} decimals {}{decimals}",
                        range(),
                        if is_padded { "exactly " } else { "" }
                    ),
                }
            }
        }
    }

    fn range(&self, id: FieldId) -> String {
        let [lo, hi] = [Side::Lower, Side::Upper].map(|side| self.end(id, side));
        if lo == hi && self.fields[id].sort != Sort::Decimal { lo } else { format!("{lo}..{hi}") }
    }

    /// One end of a field's range. Of several constants, only the tightest shows.
    fn end(&self, id: FieldId, side: Side) -> String {
        let field = &self.fields[id];
        let (function, opposite) =
            if side == Side::Lower { ("max", Side::Upper) } else { ("min", Side::Lower) };
        let tighter = |a: i128, b: i128| if side == Side::Lower { a.max(b) } else { a.min(b) };
        let bounds = self.bounds(id, side);
        let tightest = bounds.iter().filter_map(|bound| bound.constant()).reduce(tighter);
        let (constants, others): (Vec<_>, Vec<_>) =
            bounds.into_iter().partition(|bound| bound.constant().is_some());
        let constant = constants.into_iter().find(|bound| bound.constant() == tightest);
        let mut ends =
            Vec::from_iter(constant.into_iter().chain(others).map(|bound| self.show(bound)));
        if self.uses_guess(id, side) {
            // A guess has to leave room beside whatever is stated on the other side.
            let stated = self
                .bounds(id, opposite)
                .into_iter()
                .filter_map(|bound| bound.constant()?.checked_mul(field.unit()));
            let guess = match side {
                Side::Lower => stated.fold(field.guess.lo, i128::min),
                Side::Upper => stated.fold(field.guess.hi, i128::max),
            };
            ends.push(field.kind.show(&Value::Number(guess)));
        }
        if ends.len() == 1 { ends.remove(0) } else { format!("{function}({})", ends.join(", ")) }
    }

    /// A comment on the counts of a line that the spec lets go lower than they were seen to.
    fn remark(&self, fields: impl Iterator<Item = FieldId>) -> String {
        let guessed =
            fields.filter(|&id| self.uses_guess(id, Side::Lower)).map(|id| &self.fields[id]);
        let relaxed = guessed.filter(|field| field.is_relaxed() && field.guess.lo < field.seen.lo);
        let seen = Vec::from_iter(
            relaxed.map(|field| format!("{} was never below {}", field.name, field.seen.lo)),
        );
        if seen.is_empty() { String::new() } else { format!("  # {}", seen.join("; ")) }
    }

    fn index_name(&self, depth: usize) -> String {
        let letter = if depth == 0 { "i" } else { "j" };
        let mut names = (1..).map(|times| letter.repeat(times));
        names.find(|name| self.fields.iter().all(|field| field.name != *name)).unwrap_or_default()
    }

    /// A formula in the spec language.
    pub fn show(&self, formula: &Formula) -> String {
        self.show_within(formula, 0)
    }

    /// The same, in brackets if it binds less tightly than `least_rank`.
    fn show_within(&self, formula: &Formula, least_rank: u8) -> String {
        let (text, rank) = match formula {
            Formula::Number(number) => {
                (number.to_string(), if *number < 0 { PREFIX_RANK } else { u8::MAX })
            }
            &Formula::Decimal(number, decimals) => {
                (Kind::Number { decimals, padded: true }.show(&Value::Number(number)), PREFIX_RANK)
            }
            Formula::Text(token) => (quoted(token), u8::MAX),
            Formula::Field(id) => (self.fields[*id].name.clone(), u8::MAX),
            Formula::Index(depth) => (self.index_name(*depth), u8::MAX),
            // The sign of a product needs no brackets.
            Formula::Negative(inner) => (
                format!("-{}", self.show_within(inner, spelling(Op::Times).1)),
                spelling(Op::Times).1,
            ),
            Formula::Not(inner) => (format!("!({})", self.show(inner)), PREFIX_RANK),
            Formula::Binary(left, op, right) => {
                let (sign, rank) = spelling(*op);
                let left_rank = if *op == Op::Power { rank + 1 } else { rank };
                (
                    format!(
                        "{}{sign}{}",
                        self.show_within(left, left_rank),
                        self.show_within(right, rank + 1)
                    ),
                    rank,
                )
            }
            Formula::Call(function, arguments) => {
                let arguments =
                    Vec::from_iter(arguments.iter().map(|argument| self.show(argument)));
                (
                    format!("{}({})", format!("{function:?}").to_lowercase(), arguments.join(", ")),
                    u8::MAX,
                )
            }
            Formula::Element(list, place) => {
                (format!("{}[{}]", self.show(list), self.show(place)), u8::MAX)
            }
        };
        if rank < least_rank { format!("({text})") } else { text }
    }
}

/// An operator's sign, and how tightly it binds.
fn spelling(op: Op) -> (&'static str, u8) {
    match op {
        Op::Or => (" || ", 1),
        Op::And => (" && ", 2),
        Op::Equal => (" == ", 3),
        Op::Unequal => (" != ", 3),
        Op::Below => (" < ", 3),
        Op::AtMost => (" <= ", 3),
        Op::Above => (" > ", 3),
        Op::AtLeast => (" >= ", 3),
        Op::Plus => ("+", 4),
        Op::Minus => ("-", 4),
        Op::Times => ("*", 5),
        Op::Over => ("/", 5),
        Op::Modulo => (" % ", 5),
        Op::Power => ("^", 7),
    }
}

pub fn flag_word(flag: Flag) -> String {
    format!("{flag:?}").to_lowercase()
}

fn from_zero(is_from_zero: bool) -> &'static str {
    if is_from_zero { " from 0" } else { "" }
}

/// Letters as an alphabet writes them, with a dash for a run of four or more.
pub fn alphabet(letters: &[u8]) -> String {
    let runs = letters
        .chunk_by(|a, b| a + 1 == *b && a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric());
    let escaped = |&letter: &u8| {
        format!("{}{}", if b"\\\"-".contains(&letter) { "\\" } else { "" }, letter as char)
    };
    let spell = |run: &[u8]| match run {
        [first, _, _, .., last] => format!("{}-{}", *first as char, *last as char),
        _ => run.iter().map(escaped).collect(),
    };
    runs.map(spell).collect()
}

/// A token as the spec language spells it.
fn literal(token: &[u8]) -> String {
    if INTEGER.parse(token).is_some() {
        String::from_utf8_lossy(token).into()
    } else {
        quoted(token)
    }
}

fn quoted(token: &[u8]) -> String {
    format!("\"{}\"", String::from_utf8_lossy(token).replace('\\', "\\\\").replace('"', "\\\""))
}
