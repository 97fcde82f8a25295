//! Reads the preamble of a C++ source: its leading directives, up to the last system header.
//!
//! Any start of a source will do, since g++ still reads the whole source afterwards. So wherever
//! the text is hard to follow, the preamble just ends.

use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::Regex;

use super::NAME;

/// Defined once the preprocessor has met a directive that cannot be precompiled. That directive may
/// be in a branch that is not taken, as a debugging header is, and only the preprocessor knows.
const STOPPED: &str = "REFUTE_STOPPED";
/// Pragmas that change how functions are compiled.
const OPTION_PRAGMAS: [&str; 2] = ["GCC optimize", "GCC target"];
/// Pragmas that at most silence a warning in g++. The first is a common misspelling.
const IDLE_PRAGMAS: [&str; 9] = [
    "GCC optimization",
    "GCC diagnostic ignored",
    "clang",
    "comment",
    "endregion",
    "once",
    "optimize",
    "region",
    "warning",
];
/// Words whose value depends on the file that holds them or on the moment, and ways to hide one.
const UNSTABLE_WORDS: [&str; 10] = [
    "__FILE",
    "__BASE_FILE__",
    "__LINE__",
    "__INCLUDE_LEVEL__",
    "__COUNTER__",
    "__DATE__",
    "__TIME",
    "__has_include",
    "##",
    "%:",
];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Preamble {
    /// Directives alone, one to a line. They name no file but the system's headers.
    pub text: String,
}

/// The folders in which a name may stand for one of the user's own files.
pub struct OwnFolders<'a> {
    pub of_source: &'a Path,
    pub included: &'a [PathBuf],
}

impl Preamble {
    /// That of a source which includes `bits/stdc++.h` and nothing else.
    pub fn plain() -> Self {
        Self { text: format!("#include <{NAME}>\n") }
    }

    /// None if no system header comes before the first line of code.
    pub fn of(source: &str, folders: &OwnFolders) -> Option<Self> {
        let mut read = Draft::default();
        let mut open_conditions = 0_usize;
        // The length of the text and the open conditions, just after the last system header.
        let mut end = None;
        for line in directives(source) {
            let (keyword, rest) = split_word(&line);
            match keyword {
                "if" | "ifdef" | "ifndef" | "elif" | "else" | "endif" => {
                    let opens = keyword.starts_with("if");
                    if !is_stable(rest, folders) || !opens && open_conditions == 0 {
                        break;
                    }
                    open_conditions += usize::from(opens);
                    open_conditions -= usize::from(keyword == "endif");
                    read.text += &format!("#{keyword} {rest}\n");
                }
                "define" | "undef" if is_stable(rest, folders) => {
                    read.add(&format!("#{keyword} {rest}"));
                }
                "pragma" if is_among(rest, &IDLE_PRAGMAS) => {}
                "pragma" if is_among(rest, &OPTION_PRAGMAS) => {
                    read.add(&format!("#pragma {rest}"));
                    // This macro shows whether the preprocessor passed through the pragma.
                    read.add(&format!("#define REFUTE_PRAGMA_{}", read.text.len()));
                }
                "include" if folders.system_header(rest).is_some() => {
                    read.add(&format!("#include <{}>", folders.system_header(rest)?));
                    end = Some((read.text.len(), open_conditions));
                }
                _ if open_conditions == 0 || keyword.starts_with("elif") => break,
                _ => {
                    read.add(&format!("#define {STOPPED}"));
                    read.may_have_stopped = true;
                }
            }
        }
        let (length, open_conditions) = end?;
        Some(Self { text: read.text[..length].to_owned() + &"#endif\n".repeat(open_conditions) })
    }

    /// Whether its headers take seconds to compile.
    pub fn is_large(&self) -> bool {
        self.text.contains(NAME) || self.headers().count() >= 8
    }

    pub fn headers(&self) -> impl Iterator<Item = &str> {
        self.text.lines().filter_map(|line| line.strip_prefix("#include <")?.strip_suffix('>'))
    }

    pub fn sets_options(&self) -> bool {
        self.text.contains("#pragma")
    }

    /// The macros that it defines or undefines itself.
    pub fn macros(&self) -> impl Iterator<Item = &str> {
        let lines = self.text.lines();
        let operands =
            lines.filter_map(|line| line.strip_prefix("#define ").or(line.strip_prefix("#undef ")));
        operands.map(|operand| split_word(operand).0)
    }
}

#[derive(Default)]
struct Draft {
    text: String,
    may_have_stopped: bool,
}

impl Draft {
    fn add(&mut self, directive: &str) {
        if self.may_have_stopped {
            self.text += &format!("#ifndef {STOPPED}\n{directive}\n#endif\n");
        } else {
            self.text += &format!("{directive}\n");
        }
    }
}

impl OwnFolders<'_> {
    /// The name within `<vector>` or `"vector"`, unless it may lead to any file but the system's.
    fn system_header<'a>(&self, operand: &'a str) -> Option<&'a str> {
        let bracketed = operand.strip_prefix('<').and_then(|rest| rest.strip_suffix('>'));
        let name = bracketed.or_else(|| operand.strip_prefix('"')?.strip_suffix('"'))?;
        let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "_+-./".contains(c))
            && Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        let is_in = |folder: &Path| {
            folder.join(name).is_file() || folder.join(format!("{name}.gch")).exists()
        };
        let is_own = self.included.iter().any(|folder| is_in(folder))
            || bracketed.is_none() && is_in(self.of_source);
        (is_plain && !is_own).then_some(name)
    }
}

/// Whether `text` means the same in a precompiled header as in the source.
fn is_stable(text: &str, folders: &OwnFolders) -> bool {
    static QUESTION: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"__has_include ?\( ?(<[^>]*>)").expect("a valid pattern"));
    let text = QUESTION.replace_all(text, |question: &regex_lite::Captures| {
        folders.system_header(&question[1]).map_or(question[0].to_owned(), |_| String::new())
    });
    text.is_ascii() && !UNSTABLE_WORDS.iter().any(|word| text.contains(word))
}

fn is_among(pragma: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| pragma.starts_with(start))
}

/// Parts the identifier at the start of `text` from the rest.
pub fn split_word(text: &str) -> (&str, &str) {
    let is_letter = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '$';
    let (word, rest) = text.split_at(text.find(|c| !is_letter(c)).unwrap_or(text.len()));
    (word, rest.trim_start())
}

/// The directives before the first line of code, without their `#`, comments and spare blanks.
fn directives(source: &str) -> Vec<String> {
    static SPLICE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\\[ \t\x0b\x0c]*\n").expect("a valid pattern"));
    let source = source.replace("\r\n", "\n").replace('\r', "\n");
    // Whether this trigraph is a backslash depends on the flags.
    let source = SPLICE.replace_all(source.split("??/").next().unwrap_or_default(), "");
    let mut rest = &*source;
    let mut found = Vec::new();
    while let Some(line) = take_line(&mut rest) {
        match line.trim_ascii().strip_prefix('#') {
            Some(directive) => found.push(directive.trim_ascii().to_owned()),
            None if line.trim_ascii().is_empty() => {}
            None => break,
        }
    }
    found
}

/// Takes a line off `rest`, with one space for each run of blanks and comments. None at the end of
/// the text, at a raw string, and at a quote or comment that is not closed.
fn take_line(rest: &mut &str) -> Option<String> {
    let mut line = String::new();
    loop {
        let first = rest.chars().next()?;
        let (length, is_blank) = match first {
            '\n' => {
                *rest = &rest[1..];
                return Some(line);
            }
            '/' if rest.starts_with("//") => (rest.find('\n')?, true),
            '/' if rest.starts_with("/*") => (rest[2..].find("*/")? + 4, true),
            'R' if rest.starts_with("R\"") => return None,
            // Between digits, an apostrophe only groups them.
            '\'' if line.ends_with(|c: char| c.is_ascii_digit()) => (1, false),
            '"' | '\'' => (literal_length(rest, first)?, false),
            _ => (first.len_utf8(), first.is_ascii_whitespace()),
        };
        if !is_blank {
            line += &rest[..length];
        } else if !line.ends_with(' ') {
            line.push(' ');
        }
        *rest = &rest[length..];
    }
}

fn literal_length(text: &str, quote: char) -> Option<usize> {
    let mut characters = text.char_indices().skip(1).take_while(|&(_, c)| c != '\n');
    loop {
        match characters.next()? {
            (_, '\\') => _ = characters.next(),
            (at, c) if c == quote => return Some(at + 1),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text_of(source: &str) -> String {
        let folders = OwnFolders { of_source: env!("CARGO_MANIFEST_DIR").as_ref(), included: &[] };
        Preamble::of(source, &folders).unwrap_or_default().text
    }

    #[test]
    fn comments_blanks_and_what_follows_the_last_header_do_not_count() {
        for source in [
            "/* é\n */ // b\r\n\r\n  # include<map> // c\r\n#define N 5\n",
            "// a \\\n#include <set>\n#include \\\n \"map\"\nint a;\n#include <list>\n",
            "#pragma comment(linker, \"/*\")\r#include /*\n*/ <map>\r",
        ] {
            assert_eq!(text_of(source), "#include <map>\n", "{source}");
        }
    }

    #[test]
    fn it_ends_at_whatever_could_mean_something_else_in_a_header() {
        for line in [
            "#include \"Cargo.toml\"",
            "#include </etc/passwd>",
            "#include <../secret>",
            "#include NAME",
            "#if __has_include(\"a.h\")",
            "#if __has_include(</a.h>)",
            "#if !__INCLUDE_LEVEL__",
            "#define A __has_ ## include",
            "#define A R\"(",
            "#pragma pack(1)",
            "#endif",
            "// ??/",
            "/* open",
            "é",
        ] {
            let source = format!("#include <map>\n{line}\n#include <set>\n");
            assert_eq!(text_of(&source), "#include <map>\n", "{line}");
        }
    }

    #[test]
    fn an_open_condition_is_closed() {
        let start = "#if __has_include(<map>)\n#define N 1'000\n#include <map>\n";
        assert_eq!(text_of(&format!("{start}int a;\n#endif\n")), format!("{start}#endif\n"));
    }
}
