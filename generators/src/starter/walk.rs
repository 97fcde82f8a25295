//! The walk over a spec's blocks, and the statements of the two languages.
//!
//! A field inside a loop becomes a list with an entry for each turn, so that the whole input is at
//! hand in the marked place. The loop over cases is the exception, since that place is inside it.

use std::collections::HashSet;
use std::ops::Range;

use super::expression::{Binding, quoted};
use super::variables::{Type, Variable, tags, variables};
use super::{NOT_FILLED_IN, Starter};
use crate::Language;
use crate::language::error::Span;
use crate::language::expr::{Expr, Series};
use crate::language::forms::bags::Change;
use crate::language::forms::{RowsForm, ValueForm};
use crate::language::spec::*;

pub struct Writer<'a> {
    pub spec: &'a Spec,
    pub role: Starter,
    pub is_python: bool,
    pub text: String,
    pub depth: usize,
    pub variables: Vec<Variable>,
    pub ranges: Vec<(f64, f64)>,
    pub declared: HashSet<String>,
    /// The block that ends in the place to fill in.
    pub marked: BlockId,
    /// The open loops whose fields are lists, each with the subscript of the current turn.
    pub loops: Vec<(BlockId, String)>,
    pub counters: Vec<String>,
    /// The names whose values some expression needs in one flat list.
    pub collected: Vec<Series>,
    /// The rules that are left to the user.
    pub left_over: Vec<String>,
}

impl<'a> Writer<'a> {
    pub fn new(spec: &'a Spec, role: Starter, language: Language) -> Self {
        let is_python = matches!(language, Language::Python);
        let is_huge = |bound: &Expr| bound.as_number().is_some_and(|x| i64::try_from(x).is_err());
        let type_of = |id: FieldId| match &spec.fields[id] {
            Field { kind: Kind::Number { decimals: 1.., .. }, .. } if !role.obeys_rules() => {
                Type::Real
            }
            field if field.kind.is_text() => Type::Text,
            field if !is_python && (is_huge(&field.lo) || is_huge(&field.hi)) => Type::Text,
            _ => Type::Integer,
        };
        let holds_cases =
            |block: &Block| block.parent == ROOT && matches!(block.purpose, Purpose::Cases);
        let mut writer = Self {
            spec,
            role,
            is_python,
            text: String::new(),
            depth: usize::from(!is_python || role == Starter::Generator),
            variables: variables(spec, type_of),
            ranges: Vec::new(),
            declared: HashSet::new(),
            marked: spec.blocks.iter().position(holds_cases).unwrap_or(ROOT),
            loops: Vec::new(),
            counters: Vec::new(),
            collected: Vec::new(),
            left_over: Vec::new(),
        };
        for id in 0..spec.fields.len() {
            writer.ranges.push(writer.range_of_field(id));
        }
        writer
    }

    pub fn walk(&mut self) {
        if self.role != Starter::Generator && self.needs_lines() {
            self.put(format!("load({})", self.stream()));
        }
        self.block(ROOT, false);
    }

    pub fn stream(&self) -> &'static str {
        match self.role {
            Starter::Checker | Starter::Interactor => "test",
            _ => self.pick("sys.stdin", "cin"),
        }
    }

    /// Whether it has to look ahead or to see where lines end, which plain reading cannot do.
    pub fn needs_lines(&self) -> bool {
        let has_no_count =
            |block: &Block| block.marker.is_some() || matches!(block.runs, Runs::Between(..));
        let is_open_ended = |(field, range): (&Field, &(f64, f64))| {
            let may_be_empty =
                matches!(field.kind, Kind::Text { .. }) && range.0 < 1.0 && field.within.lo < 1;
            let is_open_array = |array: &Array| array.most.is_some() || array.marker.is_some();
            may_be_empty
                || field.form == Some(ValueForm::Line)
                || field.array.as_ref().is_some_and(is_open_array)
        };
        self.role == Starter::Validator
            || self.spec.blocks.iter().any(has_no_count)
            || self.spec.fields.iter().zip(&self.ranges).any(is_open_ended)
    }

    /// `has_tag` says that the first token has been read already.
    fn block(&mut self, id: BlockId, mut has_tag: bool) {
        let block = &self.spec.blocks[id];
        for series in self.collected.clone().into_iter().filter(|series| series.block == id) {
            let (name, scalar) =
                (self.collection(series), self.variables[self.fields_of(series)[0]].scalar);
            self.put(
                self.pick(format!("{name} = []"), format!("vector<{}> {name}", scalar.in_cpp())),
            );
        }
        if let Purpose::Indexed(index) = block.purpose {
            let field = &self.spec.fields[index];
            let first = self.number(&field.lo, &field.span);
            let counter = self.counters.last().expect("this is the body of a loop");
            self.assign(index, &format!("{counter} + {first}"));
            self.collect(index);
        }
        for statement in &block.statements {
            match statement {
                Statement::Line(fields) => self.line(fields.clone(), std::mem::take(&mut has_tag)),
                Statement::Repeat(inner) => self.repeat(*inner),
                Statement::Either(branches) => self.either(branches),
                _ if !self.role.obeys_rules() => {}
                Statement::Require(condition, span) => {
                    let code = self.code(condition, &[], Binding::Or);
                    self.check_or_leave(code, span);
                }
                Statement::Bag(_, Change::Clear, _) => {}
                Statement::Bag(_, _, span) => self.leave(span),
            }
        }
        if id == self.marked {
            self.mark();
        }
    }

    fn repeat(&mut self, id: BlockId) {
        let block = &self.spec.blocks[id];
        if block.reads_nothing() && !self.role.obeys_rules() {
            return;
        }
        let draws = self.role == Starter::Generator;
        let count = match &block.runs {
            Runs::Times(times) => Some(self.count(times, &block.span)),
            Runs::Between(lo, hi) if draws => {
                let (lo, hi) = (self.count(lo, &block.span), self.number(hi, &block.span));
                Some(self.local("rows", id, &format!("small({lo}, {hi})")))
            }
            _ => None,
        };
        if let (true, Purpose::Edges(graph), Some(count)) = (draws, &block.purpose, &count) {
            let flags = graph.flags;
            let is_reachable =
                matches!(&block.form, Some(RowsForm::Routes(routes)) if routes.reachable);
            let words = [
                (flags.simple, "simple"),
                (flags.connected, "connected"),
                (flags.directed, "directed"),
                (flags.acyclic, "acyclic"),
                (is_reachable, "reachable"),
            ];
            let words =
                Vec::from_iter(words.iter().filter(|flag| flag.0).map(|flag| flag.1)).join(" ");
            let (vertices, first) = (self.number(&graph.vertices, &block.span), graph.first_vertex);
            self.local(
                "edges",
                id,
                &format!("random_edges({vertices}, {count}, {first}, \"{words}\")"),
            );
        }
        let lists = if id == self.marked { Vec::new() } else { self.stored(block.fields.clone()) };
        self.start_lists(&lists, count.as_deref().unwrap_or("0"));
        let marker = block.marker.as_ref().map(|marker| quoted(&marker.text));
        let turns = lists.first().map(|&first| format!("len({})", self.place(first)));
        let counter = self.counter();
        let subscript = if let Some(count) = &count {
            if id == self.marked && self.role == Starter::Interactor {
                self.put(self.pick(
                    format!("print({count}, flush=True)"),
                    format!("cout << {count} << endl"),
                ));
            }
            self.open_count(&counter, count);
            format!("[{counter}]")
        } else {
            let more = marker.as_ref().map(|marker| self.not(&format!("skip_line({marker})")));
            self.open("while", more.as_deref().unwrap_or("has_line()"));
            for &list in &lists {
                self.put(self.place(list) + self.pick(".append(0)", ".emplace_back()"));
            }
            self.pick("[-1]", ".back()").to_owned()
        };
        self.counters.push(counter);
        if id != self.marked {
            self.loops.push((id, subscript));
        }
        let start = (draws && marker.is_some()).then(|| self.local("start", id, "len(lines)"));
        self.block(id, false);
        if let (Some(start), Some(marker)) = (start, &marker) {
            self.check(&format!("item(lines, {start} + 1) != {marker}"));
        }
        self.loops.retain(|(open, _)| *open != id);
        self.counters.pop();
        self.close();
        match (&marker, &count) {
            (Some(marker), _) if draws => self.put(format!("write_line({marker})")),
            (Some(marker), Some(_)) if self.role.obeys_rules() => {
                self.check(&format!("skip_line({marker})"))
            }
            (Some(marker), Some(_)) => self.put(format!("skip_line({marker})")),
            _ => {}
        }
        if let (Starter::Validator, Runs::Between(lo, hi), Some(turns)) =
            (self.role, &block.runs, turns)
        {
            let code = self.between(lo, &turns, hi);
            self.check_or_leave(code, &block.span);
        }
        if self.role.obeys_rules() {
            self.check_rows(id);
        }
    }

    /// The rules on all the rows of a block together.
    fn check_rows(&mut self, id: BlockId) {
        let spec = self.spec;
        let block = &spec.blocks[id];
        for at in block.fields.clone().filter(|&at| spec.fields[at].block == id) {
            match spec.fields[at].column {
                Some(_) if id == self.marked => self.leave(&spec.fields[at].span),
                Some(column) => self.check_order(at, column.sorted, column.distinct),
                None => {}
            }
        }
        if let Some(RowsForm::Polygon(_)) = block.form {
            self.leave(&block.span);
        }
        let Purpose::Edges(Graph { vertices, first_vertex, ends, flags }) = &block.purpose else {
            return;
        };
        let edges = ends.map(|end| self.place(end)).join(", ");
        let [no, yes] = self.pick(["False", "True"], ["false", "true"]);
        let directed = if flags.directed { yes } else { no };
        let routes = match &block.form {
            Some(RowsForm::Routes(routes)) => Some(routes),
            _ => None,
        };
        // A generator draws its edges to fit these flags.
        if self.role == Starter::Validator {
            if flags.simple && !flags.tree {
                self.check(&format!("is_simple({edges}, {directed})"));
            }
            if flags.connected {
                let way = if routes.is_some_and(|routes| routes.reachable) { directed } else { no };
                let vertices = self.number(vertices, &block.span);
                self.check(&format!("len(reached({edges}, {first_vertex}, {way})) >= {vertices}"));
            }
            if flags.acyclic {
                self.check(&format!("is_acyclic({edges})"));
            }
        }
        if let Some(path) = routes.and_then(|routes| routes.path.as_ref()) {
            let [from, to] = path.each_ref().map(|end| self.number(end, &block.span));
            let reached = format!("reached({edges}, {from}, {directed})");
            self.check(&self.pick(format!("{to} in {reached}"), format!("{reached}.count({to})")));
        }
    }

    fn either(&mut self, branches: &[BlockId]) {
        let blocks = &self.spec.blocks;
        let last = branches.len() - 1;
        for id in self.stored(blocks[branches[0]].fields.start..blocks[branches[last]].fields.end) {
            if !self.is_python && self.declared.insert(self.variables[id].name.clone()) {
                self.put(format!("{} {}{{}}", self.cpp_type(id), self.variables[id].name));
            }
        }
        let draws = self.role == Starter::Generator;
        let conditions = if draws {
            let layout = self.local("layout", branches[0], &format!("randint(0, {last})"));
            Vec::from_iter((0..=last).map(|number| format!("{layout} == {number}")))
        } else if let Some(tags) = tags(self.spec, branches) {
            self.read_tag(tags[0]);
            tags.iter()
                .map(|&tag| self.among(tag, &self.place(tag)).unwrap_or("0".into()))
                .collect()
        } else {
            let line = self.line_of(&blocks[branches[0]].span);
            return self
                .leave_words(format!("the reading of the `either` on line {line} of the spec"));
        };
        for (at, (&branch, condition)) in branches.iter().zip(conditions).enumerate() {
            self.open(if at == 0 { "if" } else { self.pick("elif", "else if") }, &condition);
            self.block(branch, !draws);
            self.close();
        }
        if self.role == Starter::Validator {
            self.open("else", "");
            self.check(
                self.pick(
                    "False, \"no layout starts like this\"",
                    "!\"no layout starts like this\"",
                ),
            );
            self.close();
        }
    }

    /// The place to fill in. A validator or a generator has one only if some rule is left over.
    fn mark(&mut self) {
        let advice = match self.role {
            _ if self.role.obeys_rules() && self.left_over.is_empty() => return,
            Starter::Brute => "Print the answer here, found in the simplest way.",
            Starter::Generator => "Make the code above obey these rules, or assert them here:",
            Starter::Validator => "Assert these rules here:",
            Starter::Checker => self.pick(
                "Assert here that the output is right. read() gives its next integer, and\nread(float) or read(str) another token; next(answer) gives the answer's next token.",
                "Assert here that the output is right. read() gives its next integer, and\nread<double>() or read<string>() another token; `answer >> x` reads the answer.",
            ),
            Starter::Interactor => self.pick(
                "Talk with the solution here, by print(..., flush=True), and assert that it does well.\nread() gives its next integer, and read(float) or read(str) another token.",
                "Talk with the solution here, by `cout << ... << endl`, and assert that it does well.\nread() gives its next integer, and read<double>() or read<string>() another token.",
            ),
        };
        let advice = if self.role == Starter::Generator {
            advice.replace("assert", self.pick("assert", "need()"))
        } else {
            advice.into()
        };
        let rules = String::from_iter(self.left_over.iter().map(|rule| format!("\n- {rule}")));
        self.text.push('\n');
        for line in format!("{advice}{rules}\nThen remove the next line.").split(['\n', '\r']) {
            // In C++, a comment that ends in a backslash would swallow the next line.
            self.put_bare(&format!(
                "{} {}",
                self.pick("#", "//"),
                line.trim_end_matches(['\\', ' '])
            ));
        }
        let words = format!("the {} {NOT_FILLED_IN}", self.role.name());
        self.put(self.pick(
            format!("print(f\"{{__file__}}:{{sys._getframe().f_lineno}}: {words}\", file=sys.stderr); sys.exit(2)"),
            format!("cerr << __FILE__ << ':' << __LINE__ << \": {words}\\n\", exit(2)"),
        ));
    }

    /// One field for each variable that holds tokens of these `fields`.
    fn stored(&self, fields: Range<FieldId>) -> Vec<FieldId> {
        let mut seen = HashSet::new();
        let tokens = fields.filter(|&id| self.spec.fields[id].role != Role::Index);
        tokens.filter(|&id| seen.insert(&self.variables[id].name)).collect()
    }

    /// Makes each of these fields a list of `count` entries, declaring it if need be.
    pub fn start_lists(&mut self, fields: &[FieldId], count: &str) {
        for &id in fields {
            let place = self.place(id);
            let is_new = self.declared.insert(self.variables[id].name.clone());
            self.put(match count {
                "0" if self.is_python => format!("{place} = []"),
                _ if self.is_python && count.contains(' ') => format!("{place} = [0] * ({count})"),
                _ if self.is_python => format!("{place} = [0] * {count}"),
                _ if is_new => format!("{} {place}({count})", self.cpp_type(id)),
                _ => format!("{place}.resize({count})"),
            });
        }
    }

    pub fn cpp_type(&self, id: FieldId) -> String {
        let field = &self.spec.fields[id];
        let is_kept = |&block: &BlockId| {
            block != ROOT
                && block != self.marked
                && !matches!(self.spec.blocks[block].runs, Runs::Maybe)
        };
        let loops = if field.role == Role::Index {
            0
        } else {
            self.spec.ancestors(field.block).filter(is_kept).count()
        };
        let depth = loops + usize::from(field.array.is_some());
        format!(
            "{}{}{}",
            "vector<".repeat(depth),
            self.variables[id].scalar.in_cpp(),
            ">".repeat(depth)
        )
    }

    /// A field's variable, with a subscript for each open loop around the field.
    pub fn place(&self, id: FieldId) -> String {
        let field = &self.spec.fields[id];
        let mut place = self.variables[id].name.clone();
        for (block, subscript) in &self.loops {
            if field.role != Role::Index
                && self.spec.ancestors(field.block).any(|outer| outer == *block)
            {
                place += subscript;
            }
        }
        place
    }

    pub fn assign(&mut self, id: FieldId, value: &str) {
        let is_new = !self.is_python && self.declared.insert(self.variables[id].name.clone());
        let declaration = if is_new { self.cpp_type(id) + " " } else { String::new() };
        self.put(format!("{declaration}{} = {value}", self.place(id)));
    }

    /// Defines a variable that serves the block `id`, and gives its name.
    fn local(&mut self, purpose: &str, id: BlockId, value: &str) -> String {
        let name = self.unused(format!("{purpose}{id}"));
        self.put(format!("{}{name} = {value}", self.pick("", "auto ")));
        name
    }

    pub fn unused(&self, mut name: String) -> String {
        while self.variables.iter().any(|variable| variable.name == name) {
            name.push('_');
        }
        name
    }

    pub fn counter(&self) -> String {
        let names = ["i", "j", "k"]
            .map(String::from)
            .into_iter()
            .chain((2..).map(|number| format!("i{number}")));
        let is_free =
            |name: &String| self.unused(name.clone()) == *name && !self.counters.contains(name);
        names.into_iter().find(is_free).expect("numbers never end")
    }

    /// Code for a number. If there is none, the rule at `span` is left to the user.
    pub fn number(&mut self, expr: &Expr, span: &Span) -> String {
        self.code(expr, &[], Binding::Sum).unwrap_or_else(|| {
            self.leave(span);
            "0".into()
        })
    }

    /// The same for a number that must not be negative.
    pub fn count(&mut self, expr: &Expr, span: &Span) -> String {
        let count = self.number(expr, span);
        if self.role.obeys_rules() && self.range(expr).0 < 0.0 {
            self.check(&format!("{count} >= 0"));
        }
        count
    }

    pub fn between(&mut self, lo: &Expr, value: &str, hi: &Expr) -> Option<String> {
        let (least, most) = (self.code(lo, &[], Binding::Sum)?, self.code(hi, &[], Binding::Sum)?);
        if lo == hi {
            return Some(format!("{value} == {least}"));
        }
        Some(self.pick(
            format!("{least} <= {value} <= {most}"),
            format!("{least} <= {value} && {value} <= {most}"),
        ))
    }

    pub fn check(&mut self, condition: &str) {
        let function = if self.role == Starter::Generator { "need" } else { "assert" };
        self.put(self.pick(format!("assert {condition}"), format!("{function}({condition})")));
    }

    pub fn check_or_leave(&mut self, condition: Option<String>, span: &Span) {
        match condition {
            Some(condition) => self.check(&condition),
            None => self.leave(span),
        }
    }

    pub fn leave(&mut self, span: &Span) {
        self.leave_words(format!(
            "{} (line {} of the spec)",
            &self.spec.source[span.clone()],
            self.line_of(span)
        ));
    }

    fn leave_words(&mut self, rule: String) {
        if !self.left_over.contains(&rule) {
            self.left_over.push(rule);
        }
    }

    fn line_of(&self, span: &Span) -> usize {
        self.spec.source[..span.start].matches('\n').count() + 1
    }

    pub fn pick<T>(&self, python: T, cpp: T) -> T {
        if self.is_python { python } else { cpp }
    }

    pub fn not(&self, call: &str) -> String {
        format!("{}{call}", self.pick("not ", "!"))
    }

    /// A list of `count` values of `term`, as `counter` goes up from 0.
    pub fn list(&self, count: &str, counter: &str, term: &str) -> String {
        self.pick(
            format!("[{term} for {counter} in range({count})]"),
            format!("each({count}, [&](long long {counter}) {{ return {term}; }})"),
        )
    }

    pub fn put(&mut self, statement: String) {
        self.put_bare(&(statement + self.pick("", ";")));
    }

    fn put_bare(&mut self, line: &str) {
        self.text += &format!("{}{line}\n", "    ".repeat(self.depth));
    }

    pub fn open(&mut self, keyword: &str, head: &str) {
        self.put_bare(&match head {
            "" => format!("{keyword}{}", self.pick(":", " {")),
            _ => self.pick(format!("{keyword} {head}:"), format!("{keyword} ({head}) {{")),
        });
        self.depth += 1;
    }

    pub fn open_count(&mut self, counter: &str, count: &str) {
        let head = self.pick(
            format!("{counter} in range({count})"),
            format!("int {counter} = 0; {counter} < {count}; {counter}++"),
        );
        self.open("for", &head);
    }

    pub fn close(&mut self) {
        if self.is_python && self.text.ends_with(":\n") {
            self.put("pass".into());
        }
        self.depth -= 1;
        if !self.is_python {
            self.put_bare("}");
        }
    }
}
