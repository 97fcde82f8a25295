//! What an interactor's source says of how it is to be called.

use crate::program::Source;

/// testlib takes each of an interactor's arguments for a file's name, so it cannot be given others.
pub fn uses_testlib(interactor: &Source) -> bool {
    has_word(interactor, &["registerInteraction"])
}

pub fn writes_result(interactor: &Source) -> bool {
    has_word(interactor, &["tout"])
}

/// Such an interactor only writes a result, and leaves the verdict to the checker.
pub fn never_rejects(interactor: &Source) -> bool {
    uses_testlib(interactor)
        && writes_result(interactor)
        && !has_word(interactor, &["_wa", "_pe", "_pc", "quitp", "quitpi"])
}

fn has_word(source: &Source, words: &[&str]) -> bool {
    let code = source.code();
    code.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| words.contains(&word))
}
