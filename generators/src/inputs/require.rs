//! Adds a user's rule to a spec.
//!
//! A group's stored tests follow from the place that its rules get, so that must not change.

use crate::language::error::{Checked, Fault, Span, SpecError, fault};
use crate::language::lex::{Lexeme, lex};
use crate::language::spec::{BlockId, Purpose, ROOT, Role, Spec};

type Lexemes<'a> = [(Lexeme<'a>, Span)];

impl Spec {
    /// This spec with `require CONDITION` in each outermost block in which the condition has a
    /// meaning: `sum(n) <= 9` is about all cases, and `l < r` about each row. Any condition but a
    /// sum is about each case, if it can be, and `a[i] <= 9` is about each position.
    ///
    /// Narrowings are not kept. An error's place is in `condition`.
    pub fn requiring(&self, condition: &str) -> Result<Spec, SpecError> {
        let add_all = || {
            let lexemes = lex(condition)?;
            let mut spec = self.clone();
            for part in parts(&lexemes)? {
                spec = Rule::new(&spec, condition, part).add()?;
            }
            Ok(spec)
        };
        add_all().map_err(|fault: Box<Fault>| fault.in_spec(condition))
    }
}

/// Splits a condition at each outermost `&&`, since the parts may belong in different blocks.
fn parts<'a>(lexemes: &'a Lexemes<'a>) -> Checked<Vec<&'a Lexemes<'a>>> {
    let (mut parts, mut start, mut depth, mut has_or) = (Vec::new(), 0, 0, false);
    for (at, (lexeme, span)) in lexemes.iter().enumerate() {
        match lexeme {
            Lexeme::Newline | Lexeme::Symbol("{" | "}") => {
                return fault(span, "a rule is one condition on one line; join several with `&&`");
            }
            Lexeme::Name("require") if at == 0 => {
                return fault(span, "write the condition without the word `require`");
            }
            Lexeme::Symbol("(" | "[") => depth += 1,
            Lexeme::Symbol(")" | "]") => depth -= 1,
            Lexeme::Symbol("||") => has_or |= depth == 0,
            Lexeme::End if depth > 0 => return fault(span, "a bracket is never closed"),
            Lexeme::Symbol("&&") | Lexeme::End if depth <= 0 => {
                if start == at {
                    return fault(span, "a condition is needed here, like `l <= r`");
                }
                parts.push(&lexemes[start..at]);
                start = at + 1;
            }
            _ => {}
        }
    }
    Ok(if has_or { vec![&lexemes[..lexemes.len() - 1]] } else { parts })
}

/// One condition on its way into a spec.
struct Rule<'a> {
    spec: &'a Spec,
    lexemes: &'a Lexemes<'a>,
    /// Where `text` is in what the user wrote.
    span: Span,
    text: &'a str,
}

/// A block that takes a rule.
struct Home {
    /// The byte of the spec at which `statement` goes in.
    at: usize,
    statement: String,
    /// How many functions of many values the spec has with it.
    aggregates: usize,
}

impl<'a> Rule<'a> {
    fn new(spec: &'a Spec, condition: &'a str, lexemes: &'a Lexemes<'a>) -> Self {
        let span = lexemes[0].1.start..lexemes[lexemes.len() - 1].1.end;
        Self { spec, lexemes, text: &condition[span.clone()], span }
    }

    fn add(&self) -> Checked<Spec> {
        let mut source = self.spec.source.clone();
        for home in self.homes(ROOT)?.iter().rev() {
            source.insert_str(home.at, &home.statement);
        }
        Spec::parse(&source).or_else(|error| fault(&self.span, error.message))
    }

    /// The outermost blocks from `block` down that take the rule, in the order of the text.
    fn homes(&self, block: BlockId) -> Checked<Vec<Home>> {
        let blocks = &self.spec.blocks;
        let children = (1..blocks.len()).filter(|&id| blocks[id].parent == block);
        let children = children.filter(|&id| !blocks[id].reads_nothing());
        let mut furthest = match self.place(block) {
            Ok(home) => {
                // Within one case, `min(n) == max(n)` would be about one value, and always hold.
                let in_cases = children
                    .filter(|&child| self.is_about_each_case(child))
                    .filter_map(|child| self.place(child).ok())
                    .filter(|inner| inner.aggregates == home.aggregates);
                let in_cases = Vec::from_iter(in_cases);
                return Ok(if in_cases.is_empty() { vec![home] } else { in_cases });
            }
            Err(fault) => fault,
        };
        let mut homes = Vec::new();
        for child in children {
            match self.homes(child) {
                Ok(inner) => homes.extend(inner),
                Err(fault) if fault.span.start > furthest.span.start => furthest = fault,
                Err(_) => {}
            }
        }
        if homes.is_empty() { Err(furthest) } else { Ok(homes) }
    }

    fn is_about_each_case(&self, block: BlockId) -> bool {
        let block = &self.spec.blocks[block];
        let has = |name| self.lexemes.iter().any(|(lexeme, _)| *lexeme == Lexeme::Name(name));
        matches!(block.purpose, Purpose::Cases)
            && !has("sum")
            && block.fields.clone().any(|id| has(self.spec.name_of(id)))
    }

    /// Tries the rule at the end of `block`. The lines of the spec keep their numbers.
    fn place(&self, block: BlockId) -> Checked<Home> {
        let at = self.end_of(block)?;
        let start = if block == ROOT { "\n" } else { "; " };
        let attempt = |before: String, after: &str| {
            let statement = format!("{before}{}{after} ", self.text);
            let mut source = self.spec.source.clone();
            source.insert_str(at, &statement);
            match Spec::parse(&source) {
                Ok(spec) => Ok(Home { at, statement, aggregates: spec.aggregates.len() }),
                Err(error) => {
                    let [from, to] = [error.span.start, error.span.end].map(|byte| {
                        self.span.start
                            + byte.saturating_sub(at + before.len()).min(self.text.len())
                    });
                    fault(&(from..to), error.message)
                }
            }
        };
        let plain = attempt(format!("{start}require "), "");
        match self.positions() {
            Some(positions) if plain.is_err() => {
                attempt(format!("{start}repeat {positions} {{ require "), " }")
            }
            _ => plain,
        }
    }

    /// Where the `}` of a block is, or the end of the spec.
    fn end_of(&self, block: BlockId) -> Checked<usize> {
        let source = &self.spec.source;
        if block == ROOT {
            return Ok(source.len());
        }
        let heading = &self.spec.blocks[block].span;
        let mut depth = 0;
        for (lexeme, span) in lex(source)?.iter().filter(|(_, span)| span.start >= heading.end) {
            match lexeme {
                Lexeme::Symbol("{") => depth += 1,
                Lexeme::Symbol("}") if depth == 1 => return Ok(span.start),
                Lexeme::Symbol("}") => depth -= 1,
                _ => {}
            }
        }
        fault(&self.span, "it fits no block of the spec")
    }

    /// For a rule with a free index, the positions at which all its elements exist. For
    /// `a[i] < a[i+1]`, that is from 1 to one less than the number of values.
    fn positions(&self) -> Option<String> {
        let spec = self.spec;
        let field = |name: &str| (0..spec.fields.len()).find(|&id| spec.name_of(id) == name);
        let is_free = |name: &str| {
            name == "i" || field(name).is_none_or(|id| spec.fields[id].role == Role::Index)
        };
        let lexemes = Vec::from_iter(self.lexemes.iter().map(|(lexeme, _)| *lexeme));
        let elements = (0..lexemes.len()).filter_map(|at| element(&lexemes[at..]));
        let elements = Vec::from_iter(elements.filter(|(_, index, _)| is_free(index)));
        let &(list, index, _) = elements.first()?;
        let offsets = elements.iter().map(|(.., offset)| *offset);
        let (first, after) = (1 - offsets.clone().min()?, offsets.max()?);

        let declared = &spec.fields[field(list)?];
        let is_repeated = declared.block != ROOT
            && !matches!(spec.blocks[declared.block].purpose, Purpose::Cases);
        let count = if declared.array.is_some() || is_repeated { "count" } else { "len" };
        Some(match (first, after) {
            (1, 0) => format!("{index} in 1..{count}({list})"),
            _ => format!("{index} in {first}..max({count}({list}) - {after}, {})", first - 1),
        })
    }
}

/// The list, the index and the offset of the `a[i]` or `a[i+1]` that `lexemes` start with.
fn element<'a>(lexemes: &[Lexeme<'a>]) -> Option<(&'a str, &'a str, i128)> {
    use Lexeme::{Name, Number, Symbol};
    let [Name(list), Symbol("["), Name(index), rest @ ..] = lexemes else { return None };
    let offset = match *rest {
        [Symbol("]"), ..] => 0,
        [Symbol("+"), Number(offset, 0), Symbol("]"), ..] => i32::try_from(offset).ok()?,
        [Symbol("-"), Number(offset, 0), Symbol("]"), ..] => -i32::try_from(offset).ok()?,
        _ => return None,
    };
    Some((list, index, offset.into()))
}
