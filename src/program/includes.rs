//! Reads the `#include` lines of C and C++ text, without a compiler.

use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::text;

/// The names in the lines like `#include <vector>`.
pub fn bracketed(file: &Path) -> Vec<String> {
    text::read_lossy(file)
        .lines()
        .filter_map(|line| included(line, ['<', '>']))
        .map(Into::into)
        .collect()
}

/// The names in the lines like `#include "mine.h"`.
pub fn quoted(file: &Path) -> Vec<String> {
    text::read_lossy(file)
        .lines()
        .filter_map(|line| included(line, ['"'; 2]))
        .map(Into::into)
        .collect()
}

fn included(line: &str, [open, close]: [char; 2]) -> Option<&str> {
    let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
    Some(rest.trim_start().strip_prefix(open)?.split_once(close)?.0)
}

/// Whether `file` may be a whole program, as opposed to a library.
pub fn defines_main(file: &Path) -> bool {
    names_main(&text::read_lossy(file))
}

/// The same for a text, where a comment or a string that speaks of `main` does not count.
pub fn has_main(text: &str) -> bool {
    static ASIDES: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"//.*|/\*(?s:.*?)\*/|'\\?.'|"(?:\\.|[^"\\\n])*""#).expect("a valid pattern")
    });
    names_main(&ASIDES.replace_all(text, " "))
}

fn names_main(text: &str) -> bool {
    text.match_indices("main").any(|(at, word)| {
        !text[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_')
            && text[at + word.len()..].trim_start().starts_with('(')
    })
}
