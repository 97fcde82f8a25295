//! As much of C's preprocessor as reading code needs. A macro such as `rep(i, n)` is no valid
//! syntax until it is expanded. Headers are not read.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;
use std::sync::LazyLock;

use regex_lite::Regex;

/// How many bytes of tokens all expansions together may handle.
const MOST_WORK: usize = 1 << 20;

/// A comment, a literal, a number, a word, an operator, or any other character.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"//.*|/\*(?s:.*?)(?:\*/|$)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|\.?\d(?:[eE][-+]|[\w.'])*|\w+|\.\.\.|##|::|->|\+\+|--|&&|\|\||<=>|(?:<<|>>|[-+*/%&|^<>=!])=?|[ \t]+|(?s:.)"#;
    Regex::new(pattern).expect("the pattern is valid")
});

type Token = Rc<str>;

struct Macro {
    /// Only a macro that is called like a function has these. A last `...` is `__VA_ARGS__`.
    parameters: Option<Vec<Token>>,
    body: Vec<Token>,
}

enum Pending {
    Token(Token),
    /// The end of this macro's expansion, within which it is not expanded again.
    End(Token),
}

#[derive(Default)]
struct Preprocessor {
    macros: HashMap<Token, Rc<Macro>>,
    /// What is still to expand, with the next token last.
    pending: Vec<Pending>,
    active: HashSet<Token>,
    work: usize,
    output: String,
}

/// The text without comments, directives and macros, as a judge compiles it. `None` if it grows too long.
pub fn expand(text: &str) -> Option<String> {
    let text = format!("#define ONLINE_JUDGE 1\n{}", text.replace("\\\n", ""));
    let tokens = TOKEN.find_iter(&text).map(|found| found.as_str());
    let tokens =
        Vec::from_iter(tokens.filter(|token| !token.starts_with("//") && !token.starts_with("/*")));
    let mut state = Preprocessor::default();
    let mut code = Vec::new();
    // For each open `#if`: whether its lines count, and whether no later branch may.
    let mut conditions: Vec<(bool, bool)> = Vec::new();
    for line in tokens.split(|token| *token == "\n") {
        let words = Vec::from_iter(line.iter().copied().filter(|token| !token.trim().is_empty()));
        let is_on = conditions.last().is_none_or(|&(is_on, _)| is_on);
        match words[..] {
            ["#", "if" | "ifdef" | "ifndef", ..] => {
                let holds = state.holds(&words[1..]);
                conditions.push((is_on && holds, !is_on || holds));
            }
            ["#", "else" | "elif", ..] => {
                if let Some((is_on, is_settled)) = conditions.last_mut() {
                    *is_on = !*is_settled && state.holds(&words[1..]);
                    *is_settled |= *is_on;
                }
            }
            ["#", "endif", ..] => _ = conditions.pop(),
            _ if !is_on => {}
            ["#", "define", name, ..] => {
                state.write(std::mem::take(&mut code))?;
                let is_call = line.iter().skip_while(|token| **token != name).nth(1) == Some(&"(");
                state.macros.insert(name.into(), Macro::new(&words[3..], is_call).into());
            }
            ["#", "undef", name] => {
                state.write(std::mem::take(&mut code))?;
                state.macros.remove(name);
            }
            ["#", ..] => {}
            _ => code.extend(words),
        }
    }
    state.write(code)?;
    Some(state.output)
}

/// The text with each call of a macro such as `rep(i, n)` written out as its `for`. All else stays
/// as it is, and on its line. A macro that is defined twice is left alone.
pub fn expand_loop_macros(text: &str) -> String {
    let tokens = Vec::from_iter(TOKEN.find_iter(text).map(|found| found.as_str()));
    let is_word = |token: &&str| {
        !token.trim().is_empty() && !token.starts_with("//") && !token.starts_with("/*")
    };
    let (mut state, mut defined, mut whole) =
        (Preprocessor::default(), HashSet::new(), String::new());
    let mut is_directive = false;
    for mut line in tokens.split_inclusive(|token| *token == "\n") {
        let words = Vec::from_iter(line.iter().copied().filter(is_word));
        let goes_on = words.last() == Some(&"\\");
        if let ["#", "define", name, rest @ ..] = &words[..] {
            let found = Macro::new(rest, true);
            let is_loop = found.parameters.is_some()
                && found.body.first().is_some_and(|first| &**first == "for");
            if defined.insert(*name) && is_loop && !goes_on && !rest.contains(&"#") {
                state.macros.insert((*name).into(), found.into());
            } else {
                state.macros.remove(*name);
            }
        }
        is_directive |= words.first() == Some(&"#");
        while let [first, ..] = line {
            let mut depth = 0;
            let closes = |token: &&str| {
                depth += i32::from(*token == "(") - i32::from(*token == ")");
                depth == 0 && *token == ")"
            };
            let is_call = !is_directive && state.macros.contains_key(*first);
            let end = if is_call { line.iter().position(closes) } else { None };
            let written = end.and_then(|end| {
                state.write(line[..=end].iter().copied().filter(is_word).collect())
            });
            let output = std::mem::take(&mut state.output);
            match written {
                Some(()) => whole += output.replace('\n', " ").trim_end(),
                None if end.is_some() => return text.into(),
                None => whole += first,
            }
            line = &line[end.unwrap_or(0) + 1..];
        }
        is_directive &= goes_on;
    }
    whole
}

impl Macro {
    fn new(words: &[&str], is_call: bool) -> Self {
        let tokens = |words: &[&str]| Vec::from_iter(words.iter().map(|&word| Token::from(word)));
        let Some(end) = words.iter().position(|word| is_call && *word == ")") else {
            return Self { parameters: None, body: tokens(words) };
        };
        let names = words[..end].split(|word| matches!(*word, "(" | ",")).filter_map(<[_]>::first);
        let names = names.map(|&name| if name == "..." { "__VA_ARGS__" } else { name }.into());
        Self { parameters: Some(names.collect()), body: tokens(&words[end + 1..]) }
    }
}

impl Preprocessor {
    /// Judges a directive's condition by its first name or number alone.
    fn holds(&self, words: &[&str]) -> bool {
        let is_sign = |word: &&&str| matches!(**word, "defined" | "(" | "!");
        let Some(&subject) = words[1..].iter().find(|word| !is_sign(word)) else { return true };
        let is_set = self.macros.contains_key(subject) || matches!(subject, "1" | "__cplusplus");
        is_set != (words[0] == "ifndef" || words[1] == "!")
    }

    fn write(&mut self, code: Vec<&str>) -> Option<()> {
        self.pending.extend(code.into_iter().rev().map(|token| Pending::Token(token.into())));
        while let Some(token) = self.next() {
            match self.macros.get(&token).cloned() {
                Some(found)
                    if !self.active.contains(&token)
                        && (found.parameters.is_none() || self.is_at_call()) =>
                {
                    let body = self.substitute(&found)?;
                    self.active.insert(token.clone());
                    self.pending.push(Pending::End(token));
                    self.pending.extend(body.into_iter().rev().map(Pending::Token));
                }
                _ => self.output.extend([&*token, if &*token == ";" { "\n" } else { " " }]),
            }
        }
        Some(())
    }

    fn is_at_call(&self) -> bool {
        let next = self.pending.iter().rfind(|pending| matches!(pending, Pending::Token(_)));
        matches!(next, Some(Pending::Token(token)) if &**token == "(")
    }

    fn next(&mut self) -> Option<Token> {
        loop {
            match self.pending.pop()? {
                Pending::Token(token) => return Some(token),
                Pending::End(name) => self.active.remove(&name),
            };
        }
    }

    /// Takes a call's arguments. The last of `count` holds all that are left, with their commas.
    fn arguments(&mut self, count: usize) -> Vec<Vec<Token>> {
        let (mut all, mut own, mut depth) = (Vec::new(), Vec::new(), 0);
        self.next();
        while let Some(token) = self.next() {
            match &*token {
                ")" if depth == 0 => break,
                "," if depth == 0 && all.len() + 1 < count => {
                    all.push(std::mem::take(&mut own));
                    continue;
                }
                "(" => depth += 1,
                ")" => depth -= 1,
                _ => {}
            }
            own.push(token);
        }
        all.push(own);
        all
    }

    fn substitute(&mut self, found: &Macro) -> Option<Vec<Token>> {
        let mut arguments = HashMap::new();
        if let Some(names) = &found.parameters {
            let given =
                self.arguments(names.len()).into_iter().chain(std::iter::repeat(Vec::new()));
            arguments.extend(names.iter().zip(given));
            self.work += names.len();
        }
        let (mut body, mut previous) = (Vec::<Token>::new(), "");
        for token in &found.body {
            let mut tokens = arguments.get(token).cloned().unwrap_or_else(|| vec![token.clone()]);
            if matches!(&**token, "#" | "##") {
                tokens.clear();
            } else if previous == "#" {
                tokens = vec!["\"\"".into()];
            } else if previous == "##"
                && let Some(first) = tokens.first_mut()
                && let Some(last) = body.pop_if(|last| &**last != ",")
            {
                *first = format!("{last}{first}").into();
            }
            self.work += 1 + tokens.iter().map(|token| token.len()).sum::<usize>();
            if self.work > MOST_WORK {
                return None;
            }
            body.extend(tokens);
            previous = token;
        }
        (self.work <= MOST_WORK).then_some(body)
    }
}
