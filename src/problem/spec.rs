//! A spec file: loads and narrows it, and shows its errors in place.

use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use anyhow::{Context, Result, anyhow, ensure};
use refute_generators::{Narrowing, Spec, SpecError};
use unicode_width::UnicodeWidthChar;

use crate::text;

/// A parsed spec, and the file that its errors point into.
#[derive(Clone)]
pub struct SpecFile {
    pub path: PathBuf,
    pub spec: Spec,
    pub is_narrowed: bool,
}

/// Reads the spec at `path`, and applies each narrowing as it was given to `--with`.
pub fn load_spec(path: &Path, with: &[Narrowing]) -> Result<SpecFile> {
    let source = text::read(path)?;
    let spec = Spec::parse(&source).map_err(|error| explain(path, &source, error))?;
    let spec = spec.narrow(with).with_context(|| path.display().to_string())?;
    Ok(SpecFile { path: path.to_owned(), spec, is_narrowed: !with.is_empty() })
}

impl SpecFile {
    /// Starts a comment on a rule that refute could not write into the spec.
    pub const OPEN: &str = "# Open: ";

    /// The spec as written, with each of `rules` and then each narrowing.
    pub fn restricted(&self, rules: &[String], with: &[Narrowing]) -> Result<Self> {
        let path = self.path.display();
        let mut spec = Spec::parse(self.spec.source()).map_err(|error| self.explain(error))?;
        for rule in rules {
            spec = spec.requiring(rule).map_err(|SpecError { message, place, .. }| {
                anyhow!(
                    "the rule `{rule}` does not fit {path}, at column {}: {message}\n\
                     Write a condition on that file's fields, such as `n <= 100` or `a[i] == a[1]`",
                    place.column
                )
            })?;
        }
        // Stored plans were made without this step, so a spec with no added rule skips it.
        if !rules.is_empty() {
            spec = spec.tightened();
        }
        let ensure_possible = |spec: &Spec, with: &[Narrowing]| {
            ensure!(
                rules.is_empty() || spec.is_possible(),
                "no input of {path} obeys {}; loosen that, or the spec",
                describe_limits(rules, with)
            );
            Ok(())
        };
        ensure_possible(&spec, &[])?;
        let spec = spec.narrow(with).with_context(|| path.to_string())?;
        ensure_possible(&spec, with)?;
        let is_narrowed = !rules.is_empty() || !with.is_empty();
        Ok(Self { path: self.path.clone(), spec, is_narrowed })
    }

    /// What such comments still call open.
    pub fn open_clauses(&self) -> Vec<String> {
        self.spec
            .source()
            .lines()
            .filter_map(|line| line.strip_prefix(Self::OPEN))
            .map(String::from)
            .collect()
    }

    /// Gives an error its file, line and column, and shows the line with carets at the cause.
    pub fn explain(&self, error: SpecError) -> anyhow::Error {
        explain(&self.path, self.spec.source(), error)
    }
}

/// Rules and narrowings as the user wrote them.
pub(super) fn describe_limits(rules: &[String], with: &[Narrowing]) -> String {
    let all = with.iter().map(Narrowing::to_string).chain(rules.iter().cloned());
    Vec::from_iter(all).join(", ")
}

fn explain(path: &Path, source: &str, error: SpecError) -> anyhow::Error {
    let shown = visible(source);
    let [start, end] = [error.span.start, error.span.end].map(|at| visible(&source[..at]).len());
    let snippet = Snippet::source(shown)
        .path(path.to_string_lossy())
        .annotation(AnnotationKind::Primary.span(start..end));
    let report = Level::ERROR.no_name().primary_title(error.message).element(snippet);
    anyhow!(Renderer::plain().render(&[report]))
}

/// Puts a stand-in for each character that a terminal would obey or hide. The renderer does that
/// for ASCII only, and escaping the rest afterwards would move the text away from its carets.
fn visible(text: &str) -> String {
    let stand_in = |c: char| match c {
        _ if c.is_ascii() => c,
        _ if c.is_whitespace() => ' ',
        _ if c.width().unwrap_or(0) == 0 => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    text.chars().map(stand_in).collect()
}
