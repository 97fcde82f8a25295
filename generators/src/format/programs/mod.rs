//! The layout that a program's reading code shows, in C, C++ or Python.
//!
//! ```text
//! text ─▶ macros ─▶ syntax tree ─▶ walk ─▶ steps ─▶ trace on the samples ─▶ lines ─▶ Layout
//! ```
//!
//! The program is never run. One walk serves both grammars: it follows calls, keeps numbers as
//! formulas over what was read, and notes each read, loop and choice. Those steps say little of line
//! breaks or of how long a split line is, so the samples settle that.

mod calls;
mod control;
mod library;
mod lines;
mod macros;
mod steps;
mod trace;
mod value;
mod variables;
mod walk;

pub use macros::expand_loop_macros;

use std::ops::ControlFlow;
use std::path::Path;

use tree_sitter::{ParseOptions, ParseState, Parser, Tree};

use super::Source;
use super::draft::Draft;
use super::fact::Origin;
use super::layout::{Example, Layout};

const MOST_BYTES: usize = 256 << 10;
/// The parser reports its progress once in about a hundred operations.
const MOST_PARSER_REPORTS: usize = 5000;
const TOO_LARGE: &str = "it is too large or too deeply nested to follow";

/// The source text of a program that reads the input.
#[derive(Clone, Copy, Debug)]
pub struct Code<'a> {
    pub language: Language,
    pub text: &'a str,
}

/// A language whose reading code can be followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// C too.
    Cpp,
    Python,
}

impl<'a> Code<'a> {
    /// The `text` of the file at `path`, if its ending names one of the languages.
    pub fn of_file(path: &Path, text: &'a str) -> Option<Self> {
        let language = match path.extension()?.to_ascii_lowercase().to_str()? {
            "c" | "cc" | "cpp" | "cxx" | "c++" => Language::Cpp,
            "py" | "py3" => Language::Python,
            _ => return None,
        };
        Some(Self { language, text })
    }
}

impl Source for Code<'_> {
    fn origin(&self) -> Origin {
        Origin::Coded
    }

    fn layouts(&self, examples: &[Example]) -> Result<Vec<Layout>, String> {
        if self.text.len() > MOST_BYTES {
            return Err(TOO_LARGE.into());
        }
        let text = self.text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let text = match self.language {
            Language::Cpp => macros::expand(&text).ok_or("its macros expand to too much text")?,
            Language::Python => text,
        };
        let tree = parse(self.language, &text).ok_or(TOO_LARGE)?;
        let (steps, reads) = walk::follow(self.language, &text, &tree).ok_or(TOO_LARGE)?;
        if steps.is_empty() {
            return Err("no code that reads the input was found in it".into());
        }
        // A test of a line's first token may be a shortcut for one value, and not a kind of query.
        let layout = lines::layout(&steps, &reads, examples)
            .or_else(|_| lines::layout(&steps::without_choices(&steps, None), &reads, examples))?;
        Ok(vec![layout])
    }

    fn add_facts(&self, _: &mut Draft) -> Result<(), String> {
        Ok(())
    }
}

fn parse(language: Language, text: &str) -> Option<Tree> {
    let grammar = match language {
        Language::Cpp => tree_sitter_cpp::LANGUAGE,
        Language::Python => tree_sitter_python::LANGUAGE,
    };
    let mut parser = Parser::new();
    parser.set_language(&grammar.into()).ok()?;
    let mut reports = 0;
    let mut limit = |_: &ParseState| {
        reports += 1;
        if reports > MOST_PARSER_REPORTS {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    let options = ParseOptions::new().progress_callback(&mut limit);
    let mut from = |at, _| text.as_bytes().get(at..).unwrap_or_default();
    parser.parse_with_options(&mut from, None, Some(options))
}
