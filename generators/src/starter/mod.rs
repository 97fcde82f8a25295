//! Writes the beginning of a helper program from a spec, in Python or C++.
//!
//! One walk over the spec serves every role and both languages. It reads or draws each field, and
//! for a validator or a generator it checks the rules too. This file puts a frame around that.

mod expression;
mod fields;
mod variables;
mod walk;

use crate::Language;
use crate::language::spec::Spec;
use walk::Writer;

/// What a starter's stop line says, after its file, its line and its role.
pub const NOT_FILLED_IN: &str = "is not filled in yet";

/// A program that can be started from a spec.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Starter {
    Brute,
    Generator,
    Validator,
    Checker,
    Interactor,
}

impl Starter {
    pub fn name(self) -> &'static str {
        match self {
            Self::Brute => "brute",
            Self::Generator => "generator",
            Self::Validator => "validator",
            Self::Checker => "checker",
            Self::Interactor => "interactor",
        }
    }

    /// The program's source. `open` holds the statement's rules that the spec does not state.
    pub fn source(self, spec: &Spec, language: Language, open: &[String]) -> String {
        // Only a whole walk shows which values have to be collected, and which rules are left over.
        let mut writer = Writer::new(spec, self, language);
        if self.obeys_rules() {
            writer.left_over = open.to_vec();
        }
        writer.walk();
        let Writer { collected, left_over, .. } = writer;
        let mut writer = Writer { collected, left_over, ..Writer::new(spec, self, language) };
        writer.walk();

        let (frames, helpers, divider) = match language {
            Language::Python => {
                (include_str!("frames.py.txt"), include_str!("helpers.py.txt"), "#### ")
            }
            Language::Cpp => {
                (include_str!("frames.cpp.txt"), include_str!("helpers.cpp.txt"), "//// ")
            }
        };
        let mut frames = frames.split(divider);
        let frame = frames.find_map(|frame| frame.strip_prefix(self.name())).expect("each has one");
        let mut source = frame.trim_start().replace("BODY\n", &writer.text);
        // A helper calls only those above it in its file.
        for helper in Vec::from_iter(helpers.split(divider).skip(1)).into_iter().rev() {
            let (name, code) = helper.split_once('\n').expect("code follows the name");
            // Only the user's part calls `read`.
            let is_offered = name == "read" && matches!(self, Self::Checker | Self::Interactor);
            if is_offered || calls(&source, name) {
                source =
                    source.replacen("HELPERS\n", &format!("HELPERS\n{}\n", self.adapt(code)), 1);
            }
        }
        let source = source.replacen("HELPERS\n", "", 1);
        let is_unused = |line: &str| match line {
            "import re\n" => !source.contains(" re.") && !source.contains("(re."),
            "from collections import deque\n" => !source.contains("deque("),
            _ => false,
        };
        source.split_inclusive('\n').filter(|line| !is_unused(line)).collect()
    }

    /// Whether it deals with the limits and rules. The others take the input to be valid.
    fn obeys_rules(self) -> bool {
        matches!(self, Self::Generator | Self::Validator)
    }

    /// A helper's assertions are about the input. They make a generator draw again, and a checker
    /// must not have them, since there they would blame the solution.
    fn adapt(self, helper: &str) -> String {
        match self {
            Self::Validator => helper.to_owned(),
            Self::Generator => helper.replace("assert(", "need("),
            _ => helper.split_inclusive('\n').filter(|line| !line.contains("assert")).collect(),
        }
    }

    /// The number, from 1, of the stop line in a program's `source`, unless that is commented out.
    pub fn stop_line(source: &str) -> Option<usize> {
        let stops = |line: &str| {
            !is_comment(line) && line.contains(NOT_FILLED_IN) && line.contains("exit(2)")
        };
        source.lines().position(stops).map(|index| index + 1)
    }
}

fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with(['#', '/'])
}

/// Whether `source` calls the free function `name`. Its comments quote a statement, and do not count.
fn calls(source: &str, name: &str) -> bool {
    let call = format!("{name}(");
    let continues_name = |c: char| c.is_alphanumeric() || "._:".contains(c);
    let mut code = source.lines().filter(|line| !is_comment(line));
    code.any(|line| line.match_indices(&call).any(|(at, _)| !line[..at].ends_with(continues_name)))
}
