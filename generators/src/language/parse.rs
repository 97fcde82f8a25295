//! Parses a spec's statements and blocks, resolving names on the way.

use super::error::{Checked, Span, SpecError, fault};
use super::expr::{Expr, Fold, Op};
use super::forms::routes::Routes;
use super::forms::{RowsForm, advice};
use super::lex::{Lexeme, as_range, grouped, lex};
use super::parse_expr::Pending;
use super::spec::*;

/// The deepest that blocks may nest.
const MAX_NESTING: usize = 16;
/// The most fields in one spec.
pub const MAX_FIELDS: usize = 1000;

impl Spec {
    pub fn parse(source: &str) -> Result<Spec, SpecError> {
        let parse = || Parser::new(source)?.root();
        parse().map_err(|fault| fault.in_spec(source))
    }
}

pub struct Parser<'a> {
    lexemes: Vec<(Lexeme<'a>, Span)>,
    pub at: usize,
    pub spec: Spec,
    /// The innermost open block.
    pub block: BlockId,
    /// The aggregates whose arguments are being parsed, innermost last.
    pub pending: Vec<Pending>,
    /// Where the current expression began, and how deeply it is nested here.
    pub expr_start: usize,
    pub expr_depth: usize,
    /// Whether a block that repeats to the end of the file has been passed.
    input_ended: bool,
}

impl<'a> Parser<'a> {
    pub fn new(source: &'a str) -> Checked<Self> {
        Ok(Parser {
            lexemes: lex(source)?,
            at: 0,
            spec: Spec { source: source.to_owned(), ..Spec::default() },
            block: ROOT,
            pending: Vec::new(),
            expr_start: 0,
            expr_depth: 0,
            input_ended: false,
        })
    }

    fn root(mut self) -> Checked<Spec> {
        self.open(0..0, Runs::Times(Expr::number(1)))?;
        self.statements(Lexeme::End)?;
        Ok(self.spec)
    }

    /// Parses up to `closer`, and closes the current block.
    pub fn statements(&mut self, closer: Lexeme) -> Checked<BlockId> {
        let id = self.block;
        loop {
            self.skip_newlines();
            match self.peek() {
                next if next == closer => break,
                Lexeme::End => {
                    return fault(&self.spec.blocks[id].span, "this block lacks its closing `}`");
                }
                _ => self.statement()?,
            }
            self.end_of_statement()?;
        }
        self.advance();
        let block = &mut self.spec.blocks[id];
        if block.reads_nothing() && !matches!(block.purpose, Purpose::Indexed(_)) {
            return fault(&block.span, "no input is described here; add a field, like `n: 1..10`");
        }
        block.fields.end = self.spec.fields.len();
        self.block = block.parent;
        Ok(id)
    }

    fn end_of_statement(&self) -> Checked<()> {
        match self.peek() {
            Lexeme::Newline | Lexeme::End | Lexeme::Symbol("}") => Ok(()),
            _ => self.expected("the end of the line, or `,` before another field"),
        }
    }

    fn statement(&mut self) -> Checked<()> {
        let names_a_field = matches!(self.peek_at(1), Lexeme::Symbol(":" | "["));
        let keyword = match self.peek() {
            Lexeme::Name(word) if !names_a_field => word,
            _ => "",
        };
        if self.input_ended && keyword != "require" {
            let message = "nothing can follow a block that repeats to the end of the file; \
                           if a line ends it, add that after its `}`, like `until 0`";
            return fault(&self.span(), message);
        }
        match keyword {
            "require" => self.require(),
            "repeat" => self.repeat(),
            "cases" => self.cases(),
            "either" => self.either(),
            "tree" | "graph" => self.graph(keyword == "tree"),
            _ if self.is_in_scope(keyword) && self.is_at_chain() => self.line(None),
            _ => self.form_statement(keyword).unwrap_or_else(|| match advice(keyword) {
                Some(remedy) => fault(&self.span(), remedy),
                None => self.line(None),
            }),
        }
    }

    fn require(&mut self) -> Checked<()> {
        self.advance();
        for (condition, span) in self.conditions()? {
            if let Expr::Aggregate(id) = condition {
                let aggregate = &self.spec.aggregates[id];
                let driver = aggregate.driver();
                let unconditional = driver.series.block == self.block;
                if aggregate.fold == Fold::Distinct && aggregate.streams && unconditional {
                    for &field in &driver.fields {
                        self.spec.fields[field].completes.push((id, span.clone()));
                    }
                }
            }
            self.push(Statement::Require(condition, span));
        }
        Ok(())
    }

    fn repeat(&mut self) -> Checked<()> {
        let start = self.advance().start;
        if let (Lexeme::Name(name), Lexeme::Name("in")) = (self.peek(), self.peek_at(1)) {
            let name_span = self.advance();
            self.advance();
            let lo = self.count()?;
            self.expect("..")?;
            let hi = self.count()?;
            let times = hi.clone().with(Op::Sub, lo.clone()).plus(1).with(Op::Max, Expr::number(0));
            // The usual `1..q` keeps its plain count, which edits can recognise.
            let times = lo
                .as_number()
                .filter(|lo| (0..=2).contains(lo))
                .map_or(times, |lo| hi.clone().plus(1 - lo));
            let block = self.open_braces(start, Runs::Times(times))?;
            let index = self.declare(name, name_span, (INTEGER, lo, hi), Role::Index)?;
            self.spec.blocks[block].purpose = Purpose::Indexed(index);
            return self.finish_repeat();
        }
        if matches!(self.peek(), Lexeme::Symbol("{")) {
            return fault(
                &self.span(),
                format!("this needs a count or a range; {}", super::forms::until::SPELLING),
            );
        }
        let times = self.count()?;
        if !self.eat("..") {
            let block = self.open_braces(start, Runs::Times(times))?;
            self.finish_repeat()?;
            return self.block_marker(block);
        }
        let most = self.count()?;
        let span = self.span_from(start);
        let block = self.open_braces(start, Runs::Between(times, most))?;
        self.finish_repeat()?;
        self.block_marker(block)?;
        self.input_ended = self.spec.blocks[block].marker.is_none();
        if self.input_ended && self.block != ROOT {
            let message = "only an outermost block can repeat to the end of the file; \
                           if a line ends this one, add that after its `}`, like `until 0`";
            return fault(&span, message);
        }
        Ok(())
    }

    fn finish_repeat(&mut self) -> Checked<()> {
        let block = self.statements(Lexeme::Symbol("}"))?;
        self.push(Statement::Repeat(block));
        Ok(())
    }

    fn cases(&mut self) -> Checked<()> {
        let start = self.advance().start;
        let first = self.spec.fields.len();
        let count = self.field()?;
        let field = &mut self.spec.fields[count];
        if count != first
            || field.array.is_some()
            || field.column.is_some()
            || !matches!(field.kind, Kind::Number { decimals: 0, .. })
        {
            return fault(&field.span, "the number of cases is one integer, like `t: 1..100`");
        }
        (field.role, field.is_count) = (Role::Cases, true);
        self.push(Statement::Line(count..count + 1));
        let block = self.open_braces(start, Runs::Times(Expr::Field(count)))?;
        self.spec.blocks[block].purpose = Purpose::Cases;
        self.finish_repeat()
    }

    fn either(&mut self) -> Checked<()> {
        let mut branches = Vec::new();
        loop {
            let start = self.advance().start;
            self.open_braces(start, Runs::Maybe)?;
            branches.push(self.statements(Lexeme::Symbol("}"))?);
            let after_branch = self.at;
            self.skip_newlines();
            if self.peek() != Lexeme::Name("or") || self.peek_at(1) == Lexeme::Symbol(":") {
                self.at = after_branch;
                break;
            }
        }
        if branches.len() == 1 {
            return self.expected("`or` and a second layout");
        }
        self.push(Statement::Either(branches));
        Ok(())
    }

    fn graph(&mut self, tree: bool) -> Checked<()> {
        let start = self.advance().start;
        let vertices = self.count()?;
        let edges = if tree {
            vertices.clone().plus(-1)
        } else {
            self.expect(",")?;
            self.count()?
        };
        let mut flags = GraphFlags { tree, simple: tree, connected: tree, ..GraphFlags::default() };
        let (mut first_vertex, mut reachable, mut path) = (1, false, None);
        while let Lexeme::Name(word) = self.peek() {
            match word {
                "from" => {
                    first_vertex = self.first_label()?;
                    continue;
                }
"path" if !tree && path.is_none() => { path = Some(self.path()?); continue; }
"reachable" if !tree => (reachable, flags.connected) = (true, true),
                "simple" if !tree => flags.simple = true,
                "connected" if !tree => flags.connected = true,
                "directed" if !tree => flags.directed = true,
                "acyclic" if !tree => (flags.acyclic, flags.directed) = (true, true),
                _ if tree => return self.expected("`from 0` or `{`"),
                _ => return self.expected("simple, connected, directed, acyclic, reachable, `path 1 to n`, `from 0` or `{`"),
            }
            self.advance();
        }
        let block = self.open_braces(start, Runs::Times(edges))?;
        self.skip_newlines();
        self.line(Some((Expr::number(first_vertex), vertices.clone().plus(first_vertex - 1))))?;
        self.end_of_statement()?;
        let in_line = self.spec.blocks[block].fields.start..self.spec.fields.len();
        let ends: Vec<_> = in_line.filter(|&id| self.spec.fields[id].role == Role::End).collect();
        let Ok(ends) = ends.try_into() else {
            let message = "an edge needs exactly two bare names for its ends, like `{ u, v }`";
            return fault(&self.spec.blocks[block].span, message);
        };
        let graph = Graph { vertices, first_vertex, ends, flags };
        if reachable || path.is_some() {
            self.spec.blocks[block].form =
                Some(RowsForm::Routes(Routes { graph: graph.clone(), reachable, path }));
        }
        self.spec.blocks[block].purpose = Purpose::Edges(graph);
        self.finish_repeat()
    }

    /// An optional `from 0`: the label that numbering starts at.
    pub fn first_label(&mut self) -> Checked<i128> {
        if !self.eat_word("from") {
            return Ok(1);
        }
        let Lexeme::Number(first @ (0 | 1), 0) = self.peek() else {
            return self.expected("0 or 1");
        };
        self.advance();
        Ok(first)
    }

    pub fn open_braces(&mut self, start: usize, runs: Runs) -> Checked<BlockId> {
        let span = self.span_from(start);
        self.skip_newlines();
        self.expect("{")?;
        self.open(span, runs)
    }

    pub fn open(&mut self, span: Span, runs: Runs) -> Checked<BlockId> {
        let depth = self.spec.blocks.get(self.block).map_or(0, |parent| parent.depth + 1);
        if depth > MAX_NESTING {
            return fault(&span, format!("blocks may nest at most {MAX_NESTING} deep"));
        }
        self.spec.blocks.push(Block {
            span,
            parent: self.block,
            depth,
            fields: self.spec.fields.len()..usize::MAX,
            runs,
            purpose: Purpose::Plain,
            form: None,
            marker: None,
            statements: Vec::new(),
        });
        self.block = self.spec.blocks.len() - 1;
        Ok(self.block)
    }

    /// Refuses a number like `100.000` among the lexemes since `first`. Unless they deal in
    /// fractions, its point parts thousands.
    pub(crate) fn refuse_thousands(&self, first: usize) -> Checked<()> {
        let (spec, lexemes) = (&self.spec, &self.lexemes[first..self.at]);
        let has_decimals = |id: FieldId| {
            matches!(spec.fields[id].kind, Kind::Number { decimals: 1.., .. })
                && lexemes.iter().any(|it| it.0 == Lexeme::Name(spec.name_of(id)))
        };
        for (at, (lexeme, span)) in lexemes.iter().enumerate() {
            let Lexeme::Number(_, scale) = *lexeme else { continue };
            let Some((head, tail)) = spec.source[span.clone()].split_once('.') else { continue };
            let is_group = tail.len() == 3 && tail.bytes().all(|byte| byte.is_ascii_digit());
            let mut around = lexemes[at.saturating_sub(1)..].iter().take(3);
            let is_factor = scale > 0 && around.any(|it| it.0 == Lexeme::Symbol("*"));
            let is_unclear = is_group && head.len() <= 3 && !head.starts_with('0') && !is_factor;
            if is_unclear && !(0..spec.fields.len()).any(has_decimals) {
                return grouped(&spec.source, span);
            }
        }
        Ok(())
    }

    /// Refuses `1-100`, the lexemes since `first`, where a range may stand: nobody writes -99 so.
    pub(crate) fn refuse_dash(&self, first: usize, value: &Expr) -> Checked<()> {
        let sign = usize::from(self.lexemes[first].0 == Lexeme::Symbol("-"));
        match &self.lexemes[first + sign..self.at] {
            [(Lexeme::Number(..), _), (Lexeme::Symbol("-"), dash), ..]
                if value.as_number().is_some_and(|value| value < 0) =>
            {
                let range = as_range(&self.spec.source, dash);
                fault(dash, format!("this subtracts; write a range as `{range}`"))
            }
            _ => Ok(()),
        }
    }

    pub fn push(&mut self, statement: Statement) {
        self.spec.blocks[self.block].statements.push(statement);
    }

    pub fn peek(&self) -> Lexeme<'a> {
        self.peek_at(0)
    }

    pub fn peek_at(&self, ahead: usize) -> Lexeme<'a> {
        self.lexemes.get(self.at + ahead).map_or(Lexeme::End, |(lexeme, _)| *lexeme)
    }

    /// Whether the next lexeme follows the last one with no space between, and the last is no exponent.
    pub fn is_joined_to_factor(&self) -> bool {
        let is_exponent = self.at > 1 && self.lexemes[self.at - 2].0 == Lexeme::Symbol("^");
        self.at > 0 && !is_exponent && self.lexemes[self.at - 1].1.end == self.span().start
    }

    /// The byte of the spec at which a lexeme starts.
    pub fn start_of(&self, lexeme: usize) -> usize {
        self.lexemes[lexeme].1.start
    }

    pub fn span(&self) -> Span {
        self.lexemes[self.at].1.clone()
    }

    /// From `start` to the end of the last lexeme taken.
    pub fn span_from(&self, start: usize) -> Span {
        start..self.lexemes[self.at.saturating_sub(1)].1.end.max(start)
    }

    pub fn advance(&mut self) -> Span {
        let span = self.span();
        self.at = (self.at + 1).min(self.lexemes.len() - 1);
        span
    }

    fn eat_lexeme(&mut self, lexeme: Lexeme) -> bool {
        let found = self.peek() == lexeme;
        if found {
            self.advance();
        }
        found
    }

    pub fn eat(&mut self, symbol: &'static str) -> bool {
        self.eat_lexeme(Lexeme::Symbol(symbol))
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        self.eat_lexeme(Lexeme::Name(word))
    }

    pub fn skip_newlines(&mut self) {
        while self.eat_lexeme(Lexeme::Newline) {}
    }

    pub fn expect(&mut self, symbol: &'static str) -> Checked<()> {
        if self.eat(symbol) { Ok(()) } else { self.expected(&format!("`{symbol}`")) }
    }

    pub fn expected<T>(&self, what: &str) -> Checked<T> {
        let found = match self.peek() {
            Lexeme::Newline => "the end of the line".into(),
            Lexeme::End => "the end of the spec".into(),
            _ => format!("`{}`", &self.spec.source[self.span()]),
        };
        let remedy = advice(&self.spec.source[self.span()]).map(|it| format!("; {it}"));
        fault(&self.span(), format!("expected {what}, found {found}{}", remedy.unwrap_or_default()))
    }
}
