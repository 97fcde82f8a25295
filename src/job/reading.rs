//! Says what was taken from a statement, and what was not.

use std::path::Path;

use refute_generators::{FormatSearch, Open, Origin};

use super::Notice;

/// The spec that the statement at `path` gave or else why it gave none, and then its [`doubts`].
pub fn describe_reading(path: &Path, search: &FormatSearch) -> Vec<Notice> {
    let mut notices = Vec::new();
    if let Some(format) = search.format.as_ref().filter(|format| format.is_stated()) {
        let lines =
            String::from_iter(format.spec.source().lines().map(|line| format!("\n  {line}")));
        notices.push(Notice::Note(format!("Read from {}:{lines}", path.display())));
    }
    notices.extend(doubts(path, search));
    notices
}

/// Why a statement gave no spec, each sentence that was not understood, and the limits that are guesses.
pub fn doubts(path: &Path, search: &FormatSearch) -> Vec<Notice> {
    let path = path.display();
    let refusals = search.failures.iter().filter(|(origin, _)| *origin == Origin::Stated);
    let mut notices = Vec::from_iter(
        refusals.map(|(_, why)| Notice::Warning(format!("{path} gives no spec: {why}"))),
    );
    let (mut quoted, mut guessed) = (String::new(), Vec::new());
    for open in search.format.iter().flat_map(|format| &format.open) {
        match open {
            Open::Clause(text) => quoted += &format!("\n  > {text}"),
            Open::Limit(name) => guessed.push(name.as_str()),
            Open::Layout => {}
        }
    }
    if !quoted.is_empty() {
        notices.push(Notice::Warning(format!(
            "in {path}, this was not understood, so inputs may break it:{quoted}"
        )));
    }
    if !guessed.is_empty() {
        notices.push(Notice::Note(format!(
            "No limit was found for {}, so that is a guess from the samples.",
            guessed.join(", ")
        )));
    }
    notices
}
