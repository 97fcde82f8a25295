//! What a C or C++ program means on Windows, which some judges run, and does not mean here.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use super::Source;

/// A comment, a string, a character, a literal such as `1L`, or a run of the words that `long` is used with.
static PIECE: LazyLock<Regex> = LazyLock::new(|| {
    let piece = r#"//[^\n]*|/\*(?s:.*?)\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'|\b\d+[lL]\b|\b(?:(?:long|int|unsigned|signed|double)\b\s*)+"#;
    Regex::new(piece).expect("a valid pattern")
});

/// The main file's code, if it is C or C++ and does not ask which system it is built on.
fn unguarded_code(source: &Source) -> Option<String> {
    let path = source.path().filter(|_| source.can_sanitize())?;
    Some(crate::text::read_lossy(path)).filter(|code| !code.contains("WIN32"))
}

fn line_at(code: &str, offset: usize) -> usize {
    code[..offset].matches('\n').count() + 1
}

/// Says where a program uses `%I64d`, which reads and prints only 32 bits here.
pub fn windows_format(source: &Source) -> Option<String> {
    let code = unguarded_code(source)?;
    let is_format = |piece: &str| piece.starts_with('"') && piece.contains("%I64");
    let found = PIECE.find_iter(&code).find(|piece| is_format(piece.as_str()))?;
    Some(format!("{source}:{} uses `%I64d`", line_at(&code, found.start())))
}

/// The first line with a lone `long`, and the code with 32 bits for each.
pub fn with_narrow_long(source: &Source) -> Option<(usize, String)> {
    narrowed(&unguarded_code(source)?)
}

fn narrowed(code: &str) -> Option<(usize, String)> {
    let is_lone_long = |piece: &str| {
        piece.starts_with(char::is_alphabetic)
            && piece.matches("long").count() == 1
            && !piece.contains("double")
    };
    let is_literal = |piece: &str| piece.starts_with(|c: char| c.is_ascii_digit());
    let first = PIECE
        .find_iter(code)
        .find(|piece| is_lone_long(piece.as_str()) || is_literal(piece.as_str()))?;
    // After `#define long int64_t`, the word means something else.
    if code.contains("define long") {
        return None;
    }
    let narrow = PIECE.replace_all(code, |found: &Captures| match &found[0] {
        piece if piece.starts_with('"') => piece.replace("%ld", "%d").replace("%lu", "%u"),
        piece if is_literal(piece) => piece.replace(['l', 'L'], ""),
        // Many templates define `int` as `long long`.
        piece if piece.trim_end() == "long" => piece.replace("long", "signed"),
        piece if is_lone_long(piece) => piece.replace("long", ""),
        piece => piece.to_owned(),
    });
    Some((line_at(code, first.start()), narrow.into_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_lone_long_is_narrowed() {
        let wide = "long long a; // long\nlong double b; unsigned long long int c;\n";
        assert_eq!(narrowed(wide), None);
        let (line, code) =
            narrowed(&format!("{wide}long x = 1L; long int y; scanf(\"%ld long\");")).unwrap();
        assert_eq!((line, code), (3, format!("{wide}signed x = 1;  int y; scanf(\"%d long\");")));
    }
}
