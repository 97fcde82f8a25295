//! Splits a spec's text into lexemes.

use super::error::{Checked, Span, fault};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lexeme<'a> {
    Name(&'a str),
    /// Digits and how many of them stand after the point: 1.5 is `(15, 1)`, 2e3 is `(2000, 0)`.
    Number(i128, u32),
    /// The text between the quotes, backslashes and all.
    Quoted(&'a str),
    Symbol(&'static str),
    Newline,
    End,
}

/// Longer symbols stand before their prefixes.
const SYMBOLS: [&str; 26] = [
    "..", "&&", "||", "==", "!=", "<=", ">=", "<", ">", "!", "|", "+", "-", "*", "/", "%", "^",
    "(", ")", "[", "]", "{", "}", ",", ":", ";",
];

/// How statements print the same symbols, in Unicode and in LaTeX.
const SPELLINGS: [(&str, &[&str]); 9] = [
    ("<=", &["≤", "⩽", "≦", r"\le", r"\leq", r"\leqslant"]),
    (">=", &["≥", "⩾", "≧", r"\ge", r"\geq", r"\geqslant"]),
    ("!=", &["≠", r"\ne", r"\neq"]),
    ("<", &[r"\lt"]),
    (">", &[r"\gt"]),
    ("*", &["×", "⋅", "·", "∙", "∗", r"\cdot", r"\times"]),
    ("-", &["−"]),
    ("%", &[r"\bmod"]),
    ("..", &["…", r"\dots", r"\ldots"]),
];
const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
/// Statements print these both for a range and for a minus.
const DASHES: [char; 5] = ['–', '—', '‒', '‐', '‑'];
/// What parts the thousands of a number, and can mean nothing else before three digits.
const THOUSANDS: [&str; 6] = [r"\,", "{,}", "'", "’", "\u{2009}", "\u{202f}"];
const TOO_LARGE: &str = "this number does not fit in 128 bits";

/// The most digits after the point, which leaves room in 128 bits for those before it.
pub const MAX_DECIMALS: u32 = 18;

pub fn lex(source: &str) -> Checked<Vec<(Lexeme<'_>, Span)>> {
    let mut lexemes: Vec<(Lexeme, Span)> = Vec::new();
    // Where each bracket that is still open stands.
    let mut open: Vec<usize> = Vec::new();
    let mut at = 0;
    while let Some(first) = source[at..].chars().next() {
        let rest = &source[at..];
        let here = at..at + first.len_utf8();
        let last = lexemes.last().map(|(lexeme, _)| *lexeme);
        let bracketed = open.last().map(|&start| &source[start..]);
        let (lexeme, len) = match first {
            '#' => (None, rest.find('\n').unwrap_or(rest.len())),
            '\n' => {
                let goes_on = matches!(last, Some(Lexeme::Symbol("," | "&&" | "||" | "|")));
                ((open.is_empty() && !goes_on).then_some(Lexeme::Newline), 1)
            }
            '"' => match quoted_len(rest) {
                Some(len) => (Some(Lexeme::Quoted(&rest[1..len - 1])), len),
                None => return fault(&here, "this quote is never closed; add a `\"` on this line"),
            },
            '0'..='9' => {
                let len = number_len(rest);
                refuse_groups(source, at..at + len, || takes_a_list(&lexemes, bracketed))?;
                match number(&rest[..len]) {
                    Some(number) => (Some(number), len),
                    None => return fault(&(at..at + len), TOO_LARGE),
                }
            }
            // LaTeX's `10^{5}`.
            '{' if last == Some(Lexeme::Symbol("^")) => (Some(Lexeme::Symbol("(")), 1),
            '}' if bracketed.is_some_and(|it| it.starts_with('{')) => {
                (Some(Lexeme::Symbol(")")), 1)
            }
            _ if SUPERSCRIPTS.contains(&first) => {
                let len = rest.len() - rest.trim_start_matches(SUPERSCRIPTS).len();
                let digit =
                    |c| SUPERSCRIPTS.iter().position(|&it| it == c).map(|it| it.to_string());
                lexemes.push((Lexeme::Symbol("^"), at..at + len));
                match number(&rest[..len].chars().filter_map(digit).collect::<String>()) {
                    Some(number) => (Some(number), len),
                    None => return fault(&(at..at + len), TOO_LARGE),
                }
            }
            _ if DASHES.contains(&first) => match lexemes.last() {
                Some((Lexeme::Number(..) | Lexeme::Name(_) | Lexeme::Symbol(")" | "]"), _)) => {
                    let range = as_range(source, &here);
                    let remedy =
                        format!("write a range as `{range}`, or subtract with a plain `-`");
                    return fault(&here, format!("unexpected `{first}`; {remedy}"));
                }
                _ => (Some(Lexeme::Symbol("-")), first.len_utf8()),
            },
            _ if first.is_whitespace() || matches!(first, '\u{feff}' | '$') => {
                (None, first.len_utf8())
            }
            _ if rest.starts_with(r"\,") => (None, 2),
            _ if first.is_alphabetic() || first == '_' => {
                let name = name(rest, &lexemes);
                (Some(Lexeme::Name(name)), name.len())
            }
            _ => match symbol(rest) {
                Some((";", len)) => (Some(Lexeme::Newline), len),
                Some((symbol, len)) => (Some(Lexeme::Symbol(symbol)), len),
                None => return fault(&here, unexpected(first)),
            },
        };
        match lexeme {
            Some(Lexeme::Symbol("(" | "[")) => open.push(at),
            Some(Lexeme::Symbol(")" | "]")) => drop(open.pop()),
            _ => {}
        }
        lexemes.extend(lexeme.map(|lexeme| (lexeme, at..at + len)));
        at += len;
    }
    let end = source.trim_end().len();
    lexemes.push((Lexeme::End, end..end));
    Ok(lexemes)
}

/// The symbol that `text` starts with, and its length there.
fn symbol(text: &str) -> Option<(&'static str, usize)> {
    if let Some(symbol) = SYMBOLS.iter().find(|symbol| text.starts_with(**symbol)) {
        return Some((symbol, symbol.len()));
    }
    let len = match text.strip_prefix('\\') {
        Some(command) => 1 + command.bytes().take_while(u8::is_ascii_alphabetic).count(),
        None => text.chars().next()?.len_utf8(),
    };
    SPELLINGS.iter().find(|(_, ways)| ways.contains(&&text[..len])).map(|it| (it.0, len))
}

/// The name that `text` starts with. `n²` is a power of `n`, unless a field is called just that.
fn name<'a>(text: &'a str, before: &[(Lexeme, Span)]) -> &'a str {
    let len = text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
    let (whole, after) = text.split_at(len);
    let base = whole.trim_end_matches(SUPERSCRIPTS);
    let is_field = base == whole
        || after.trim_start().starts_with([':', '['])
        || before.iter().any(|(lexeme, _)| *lexeme == Lexeme::Name(whole));
    if is_field { whole } else { base }
}

/// The text around a dash, with `..` in its place.
pub(crate) fn as_range(source: &str, dash: &Span) -> String {
    let is_edge = |c: char| c.is_whitespace() || ":;,#([])".contains(c);
    let lo = source[..dash.start].trim_end().rsplit(is_edge).next().unwrap_or_default();
    let hi = source[dash.end..].trim_start().split(is_edge).next().unwrap_or_default();
    if lo.is_empty() || hi.is_empty() { "1..n".into() } else { format!("{lo}..{hi}") }
}

/// Whether `1,500` is likely two numbers here: literal tokens, a graph's sizes, or the arguments
/// of a call that puts no space after its other commas either.
fn takes_a_list(before: &[(Lexeme, Span)], bracketed: Option<&str>) -> bool {
    if let Some(text) = bracketed {
        let call = text.split(')').next().unwrap_or(text);
        return text.starts_with('(') && !call.contains(", ");
    }
    let starts_field = |it: &Lexeme| matches!(it, Lexeme::Newline | Lexeme::Symbol("," | "{"));
    let field = before.iter().rev().map(|it| it.0).take_while(|it| !starts_field(it));
    matches!(field.last(), None | Some(Lexeme::Name("graph") | Lexeme::Symbol("-")))
}

/// Refuses the number at `span` if it is only the first group of one like `200,000` or `1.000.000`.
fn refuse_groups(source: &str, span: Span, takes_a_list: impl Fn() -> bool) -> Checked<()> {
    let head = &source[span.clone()];
    let is_short = head.len() <= 3 && digits(head) == head.len() && !head.starts_with('0');
    let mut end = span.end;
    loop {
        let rest = &source[end..];
        let after = rest.trim_start_matches([',', '.', ' ', '\u{a0}']);
        let (mark, len) = (&rest[..rest.len() - after.len()], digits(after));
        // No number is written with a zero in front.
        let is_padded = len > 1 && after.starts_with('0');
        let is_group = match mark {
            "," if end > span.end => len == 3,
            "," => is_padded || (len == 3 && is_short && !takes_a_list()),
            ", " => is_padded && len == 3,
            "." | " " | "\u{a0}" => len == 3,
            _ => false,
        };
        if !is_group {
            break;
        }
        end += mark.len() + len;
    }
    if end == span.end { Ok(()) } else { grouped(source, &(span.start..end)) }
}

/// Refuses a number whose thousands are parted by marks that have another meaning in a spec.
pub(crate) fn grouped<T>(source: &str, span: &Span) -> Checked<T> {
    let text = &source[span.clone()];
    let plain: String = text.chars().filter(char::is_ascii_digit).collect();
    let other = match text.matches([',', '.']).collect::<Vec<_>>()[..] {
        [","] if !text.contains(' ') => ", or put a space after the comma for two numbers",
        ["."] => ", or give the field `decimals` for a fraction",
        _ => "",
    };
    fault(span, format!("`{text}` is unclear; write `{plain}`{other}"))
}

fn unexpected(found: char) -> String {
    let remedy = match found {
        '=' => "compare with `==`, or give a field its range with `:`",
        '&' => "write `&&`",
        '.' | '~' | '～' => "write a range as `1..n`",
        '\'' | '“' | '”' | '‘' | '’' => "quote text with plain `\"`",
        '⁻' => "write a negative power of ten as `1e-6`",
        '\\' => "write this LaTeX command in plain symbols",
        _ => "remove it, or put it in quotes",
    };
    let shown = if found == '\\' { found.to_string() } else { found.escape_debug().to_string() };
    format!("unexpected `{shown}`; {remedy}")
}

/// How many digits `text` starts with.
fn digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

fn quoted_len(text: &str) -> Option<usize> {
    let mut chars = text.char_indices().skip(1).take_while(|&(_, c)| c != '\n');
    loop {
        match chars.next()? {
            (at, '"') => return Some(at + 1),
            (_, '\\') => drop(chars.next()),
            _ => {}
        }
    }
}

fn number_len(source: &str) -> usize {
    let text = source.as_bytes();
    let digits_from = |at: usize| {
        at + text[at..].iter().take_while(|byte| byte.is_ascii_digit() || **byte == b'_').count()
    };
    let mut len = digits_from(0);
    let parts = |rest: &str, mark: &str| rest.strip_prefix(mark).is_some_and(|it| digits(it) == 3);
    while let Some(mark) = THOUSANDS.iter().find(|mark| parts(&source[len..], mark)) {
        len += mark.len() + 3;
    }
    if let [b'.', b'0'..=b'9', ..] = text[len..] {
        len = digits_from(len + 1);
    }
    match text[len..] {
        [b'e' | b'E', b'0'..=b'9', ..] => digits_from(len + 1),
        [b'e' | b'E', b'-', b'0'..=b'9', ..] => digits_from(len + 2),
        _ => len,
    }
}

fn number(text: &str) -> Option<Lexeme<'static>> {
    let text = THOUSANDS.iter().fold(text.replace('_', ""), |text, mark| text.replace(mark, ""));
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((&text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let fraction = fraction.trim_end_matches('0');
    let digits: i128 = format!("{whole}{fraction}").parse().ok()?;
    let shift = exponent.parse::<i32>().ok()?.checked_sub(fraction.len().try_into().ok()?)?;
    if shift >= 0 {
        Some(Lexeme::Number(digits.checked_mul(10_i128.checked_pow(shift.unsigned_abs())?)?, 0))
    } else {
        (shift.unsigned_abs() <= MAX_DECIMALS).then(|| Lexeme::Number(digits, shift.unsigned_abs()))
    }
}
