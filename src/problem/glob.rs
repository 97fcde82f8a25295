//! Patterns for names, with `*`, `?`, `[a-z]`, `[!a-z]`, `{a,b}` and `**/`.

use anyhow::{Context, Result};
use regex_lite::{Regex, escape};

/// Whether `*` and `?` can stand for a slash.
#[derive(Clone, Copy, PartialEq)]
pub enum Wildcards {
    CrossFolders,
    StayInFolder,
}

/// The expression that matches what `pattern` does.
pub fn glob(pattern: &str, wildcards: Wildcards) -> Result<Regex> {
    let any = if wildcards == Wildcards::CrossFolders { "." } else { "[^/]" };
    let fault = || format!("`{pattern}` is no pattern; check its brackets and braces");
    let (mut regex, mut rest, mut open_braces) = (String::new(), pattern, 0);
    while let Some(first) = rest.chars().next() {
        let starts_part = rest.len() == pattern.len()
            || pattern[..pattern.len() - rest.len()].ends_with(['/', '{', ',']);
        let (length, part) = match first {
            '*' if starts_part && rest.starts_with("**/") => (3, "(?:.*/)?".into()),
            '*' if starts_part && rest == "**" => (2, ".*".into()),
            '*' => (1, format!("{any}*")),
            '?' => (1, any.into()),
            '{' => (1, "(?:".into()),
            '}' => (1, ")".into()),
            ',' if open_braces > 0 => (1, "|".into()),
            '[' => class(rest).with_context(fault)?,
            '\\' => {
                let next = rest[1..].chars().next().with_context(fault)?;
                (1 + next.len_utf8(), escape(&next.to_string()))
            }
            _ => (first.len_utf8(), escape(&first.to_string())),
        };
        open_braces += i32::from(first == '{') - i32::from(first == '}');
        (regex, rest) = (regex + &part, &rest[length..]);
    }
    Regex::new(&format!("^{regex}$")).ok().with_context(fault)
}

/// The length and the expression of the class that `text` starts with. A `]` that comes first is a member.
fn class(text: &str) -> Option<(usize, String)> {
    let (start, sign) = if text[1..].starts_with(['!', '^']) { (2, "^") } else { (1, "") };
    let (length, _) = text[start..].char_indices().skip(1).find(|it| it.1 == ']')?;
    let members = Vec::from_iter(text[start..][..length].split('-').map(escape)).join("-");
    Some((start + length + 1, format!("[{sign}{members}]")))
}

#[cfg(test)]
mod tests {
    use super::Wildcards::*;
    use super::glob;

    #[test]
    fn a_pattern_matches_as_in_a_shell() {
        for (pattern, wildcards, fits, unfit) in [
            ("a*.in", CrossFolders, "a/é.in", "a/bxin"),
            ("a*", StayInFolder, "ab", "a/b"),
            ("**/b?", StayInFolder, "x/y/b1", "xb1"),
            ("a/**", StayInFolder, "a/b/c", "ab"),
            ("{a,b{,c}}-[0-2]", StayInFolder, "bc-1", "ac-1"),
            ("[!]a],\\*", CrossFolders, "b,*", "],*"),
        ] {
            let regex = glob(pattern, wildcards).unwrap();
            assert!(regex.is_match(fits) && !regex.is_match(unfit), "{pattern}");
        }
        assert!(
            ["[a", "{a", "a}", "[z-a]", "a\\"].iter().all(|it| glob(it, CrossFolders).is_err())
        );
    }
}
