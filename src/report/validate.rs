//! What validating found in each input.

use std::path::Path;

use refute_generators::{InputError, Place, Reading};
use serde::Serialize;

use super::{BAD, Block, GOOD, count, escape, escape_lines, paint, thousands};

#[derive(Default, Serialize)]
pub struct ValidationReport {
    pub inputs: Vec<CheckedInput>,
}

#[derive(Serialize)]
pub struct CheckedInput {
    path: String,
    pub valid: bool,
    error: Option<Fault>,
    warnings: Vec<Remark>,
}

#[derive(Serialize)]
struct Fault {
    #[serde(flatten)]
    remark: Remark,
    /// The line of the spec that states the rule, unless it is one of layout.
    spec_line: Option<usize>,
    #[serde(skip)]
    offset: usize,
}

#[derive(Serialize)]
struct Remark {
    /// A validator's objection has no place.
    line: Option<usize>,
    column: Option<usize>,
    message: String,
}

impl ValidationReport {
    pub fn invalid(&self) -> usize {
        self.inputs.iter().filter(|input| !input.valid).count()
    }

    /// The closing line. One invalid input has said it all already.
    pub fn summary(&self) -> String {
        let all = count(self.inputs.len() as u64, "input");
        let (style, line) = match (&self.inputs[..], self.invalid()) {
            ([only], 0) => (GOOD, format!("{} is valid", only.name())),
            ([_], _) => return String::new(),
            (_, 0) => (GOOD, format!("All {all} are valid")),
            (_, 1) => (BAD, format!("1 of {all} is invalid")),
            (_, invalid) => (BAD, format!("{} of {all} are invalid", thousands(invalid as u64))),
        };
        paint(style, line) + "\n"
    }
}

impl CheckedInput {
    pub fn new(path: &Path, outcome: Result<Reading, InputError>) -> Self {
        let remark = |Place { line, column }, message| Remark {
            line: Some(line),
            column: Some(column),
            message,
        };
        let forgiven = outcome.iter().flat_map(|reading| &reading.warnings);
        Self {
            path: path.display().to_string(),
            valid: outcome.is_ok(),
            warnings: forgiven.map(|&(place, what)| remark(place, what.to_owned())).collect(),
            error: outcome.err().map(|InputError { message, place, offset, spec_line }| Fault {
                remark: remark(place, message),
                spec_line,
                offset,
            }),
        }
    }

    pub fn without_fault(path: &Path) -> Self {
        Self { path: path.display().to_string(), valid: true, error: None, warnings: Vec::new() }
    }

    /// Notes a validator's account of why the input is invalid.
    pub fn reject(&mut self, message: String) {
        let remark = Remark { line: None, column: None, message };
        self.valid = false;
        self.error = Some(Fault { remark, spec_line: None, offset: 0 });
    }

    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.warnings.iter().map(|remark| format!("{}, which --strict refuses", self.tell(remark)))
    }

    /// The fault, with its line of `input` and the rule's line of `spec`. Nothing if there is none.
    pub fn text(&self, input: &[u8], spec: &str) -> String {
        let Some(Fault { remark, spec_line, offset }) = &self.error else { return String::new() };
        if remark.line.is_none() {
            return self.tell(remark) + "\n";
        }
        let mut block = Block::default().line_at("input", input, *offset);
        if let Some(line) = *spec_line {
            let rule = spec.lines().nth(line - 1).unwrap_or_default();
            block = block.log(&format!("spec:{line}"), rule.trim().as_bytes());
        }
        format!("{}\n{block}", self.tell(remark))
    }

    /// A remark in the form that editors jump to.
    fn tell(&self, Remark { line, column, message }: &Remark) -> String {
        match line.zip(*column) {
            Some((line, column)) => format!("{}:{line}:{column}: {}", self.name(), escape(message)),
            None => format!("{}: {}", self.name(), escape_lines(message)),
        }
    }

    fn name(&self) -> String {
        if self.path == "-" { "<stdin>".to_owned() } else { escape(&self.path) }
    }
}
