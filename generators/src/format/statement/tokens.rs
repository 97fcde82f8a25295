//! Cuts a section into sentences, and a sentence into words, formulas and quoted texts.

use std::collections::HashSet;

use super::glossary;
use super::grammar::is_word_of;

pub struct Sentence {
    /// As the statement has it.
    pub text: String,
    pub tokens: Vec<Token>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Token {
    pub kind: Kind,
    pub text: String,
    /// What the grammar knows it by: a word in lower case and without a plural's `s`.
    pub stem: String,
    /// Only a relation has any.
    pub chain: Vec<Link>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Word,
    /// A name, a number or a formula that compares nothing.
    Term,
    /// A chain of comparisons, such as `1 <= l, r <= n`.
    Relation,
    Quote,
    Mark,
}

/// The terms that stand between the same two signs of a chain, and the sign after them.
pub type Link = (Vec<String>, &'static str);

pub const DOTS: &str = "...";
const SIGNS: [&str; 7] = ["<=", ">=", "!=", "==", "<", ">", "="];
/// No formula of a statement has brackets nested deeper than this.
const DEEPEST: usize = 12;

impl Token {
    fn new(kind: Kind, text: &str) -> Self {
        let stem = if kind == Kind::Word { stem(text) } else { text.to_owned() };
        Self { kind, text: text.to_owned(), stem, chain: Vec::new() }
    }

    pub fn is(&self, stem: &str) -> bool {
        self.kind != Kind::Quote && self.stem == stem
    }

    pub fn is_name(&self) -> bool {
        self.kind == Kind::Term && is_name(&self.text) && !self.text.starts_with('|')
    }

    pub fn is_number(&self) -> bool {
        self.kind == Kind::Term && is_number(&self.text)
    }

    pub fn is_plural(&self) -> bool {
        self.kind == Kind::Word && self.text.ends_with('s') && !self.stem.ends_with('s')
    }
}

/// Whether a term is one name, perhaps with a subscript or between bars.
pub fn is_name(term: &str) -> bool {
    re!(r"^\|?[A-Za-z]+'?\d?(_(\{([^{}]|\{[^{}]*\})*\}|\w+))?\|?$").is_match(term)
}

pub fn is_number(term: &str) -> bool {
    re!(r"^[-+*^{}() .e]*\d[-+*/^{}() .e\d]*$").is_match(term)
}

pub fn stem(word: &str) -> String {
    let word = word.to_lowercase();
    if word.len() <= 3 || ["ss", "us", "is"].iter().any(|ending| word.ends_with(ending)) {
        return word;
    }
    match word.strip_suffix("ies") {
        Some(start) if start.len() > 1 => format!("{start}y"),
        _ => word.strip_suffix('s').unwrap_or(&word).to_owned(),
    }
}

/// The words of several letters that a text uses as names, which shows where they are compared.
pub struct LongNames(HashSet<String>);

impl LongNames {
    pub fn of(text: &str) -> Self {
        let compared = re!(
            r"<=? *([A-Za-z|, ]+?) *<|[(,;] *([A-Za-z|, ]+?) *[<>!]=?[ \d-]|<=? *([A-Za-z]+) *[,;)]"
        );
        let lists =
            compared.captures_iter(text).filter_map(|found| found.iter().skip(1).flatten().next());
        let words = lists
            .flat_map(|list| list.as_str().split(','))
            .map(|word| word.trim_matches([' ', '|']));
        Self(words.filter(|word| !is_word_of("link_word", word)).map(String::from).collect())
    }

    /// A copy that has lost its subscripts has `typei` and `typen` for `type_i` and `type_n`.
    fn contains(&self, word: &str) -> bool {
        let is_sibling = |name: &String| {
            let base = name.strip_suffix('i').filter(|base| !base.is_empty());
            base.and_then(|base| word.strip_prefix(base))
                .is_some_and(|rest| matches!(rest, "j" | "k" | "n" | "m"))
        };
        self.0.contains(word) || word.len() > 2 && self.0.iter().any(is_sibling)
    }
}

pub fn sentences(section: &str, names: &LongNames) -> Vec<Sentence> {
    let texts = sentence_texts(section).into_iter();
    texts.map(|text| Sentence { tokens: tokens(&text, names), text }).collect()
}

pub fn sentence_texts(section: &str) -> Vec<String> {
    let text = re!(r#"([^.\s]\.|[)"] ?\.|[a-z][!?]) +([A-Z][a-z]|A |[^\x00-\x{2bff}]|[А-Я])"#)
        .replace_all(section, "$1\n$2");
    let text = re!(r"([a-z]{2}\.|\)\.) +([A-Za-z\d]\w?\b[ _])").replace_all(&text, "$1\n$2");
    let lines =
        text.lines().map(|line| re!(r"^\s*(?:[-*•] +)?").replace(line, "").trim().to_owned());
    lines.filter(|line| line.contains(char::is_alphanumeric)).collect()
}

fn tokens(sentence: &str, names: &LongNames) -> Vec<Token> {
    // Some statements spell the name of C++ with a Cyrillic letter.
    let mut text = glossary::translate(&sentence.replace("С++", "C++"));
    for (pattern, spelling) in [
        (re!(r"(\w)\[([\w +-]+)\]\[([\w +-]+)\]"), "${1}_{$2,$3}"),
        (re!(r"(\w)\[([\w ,+-]+)\]"), "${1}_{$2}"),
        (re!(r"\b([A-Za-z])i, ?j\b"), "${1}_{i,j}"),
        (re!(r"(?i)\bwon['’]t\b"), "will not"),
        (re!(r"(?i)\bcan(['’]|no)t\b"), "can not"),
        (re!(r"n['’]t\b"), " not"),
        (re!(r"(?i)\b(it|there|that)['’]s\b"), "$1 is"),
        (re!(r"([a-z]{2})['’](s|re|ve|ll)\b"), "$1"),
        (re!(r"([a-z]{2}s)['’] "), "$1 "),
        (re!(r"(?i)\bi\. ?e\.|\be\. ?g\."), " namely "),
        (re!(r"\b1[- ]?st\b"), "first"),
        (re!(r"\b2[- ]?nd\b"), "second"),
        (
            re!(
                r"(\([\w +-]+\)|\b\w{1,2}(_\{?\w\}?)?)( ?- ?|\^\{?|')(th|st|nd|rd)\b\}?|\b[ijk\d]th\b"
            ),
            " ith ",
        ),
        (re!(r"\b([A-Za-z]|\d+)[- ](coordinate|axis|bit|indexed|based|indexation|indexing)"), "$2"),
        (re!(r"([A-Za-z]{2})-([A-Za-z])|\b(\w)-([a-z]{3})"), "$1$3 $2$4"),
        (re!(r"\ba (\d) or a (\d)"), "$1 or $2"),
        (re!(r"\band ?/ ?or\b"), "or"),
        (re!(r"\b(characters|letters|digits|between) (\w)-(\w)\b"), "$1 \"$2\" to \"$3\""),
        (re!(r"\bsum ?\{?([A-Za-z])\}? (over|across|does|is|in)\b"), "sum of $1 $2"),
        (re!(r"\b0['’]?s\b"), "zeros"),
        (re!(r"\b1['’]?s\b"), "ones"),
        (re!(r"\b([nmk]) (\([nmk] ?[-+] ?\d\))"), "$1$2"),
        (re!(r"\b(length|size) \(([\w +-]+)\)"), "$1 $2"),
        (re!(r"\.{2,}"), " ... "),
        (re!(r"\b(exceed|than|most) the length of (?:the )?(?:string )?([A-Za-z])\b"), "$1 |$2|"),
        (re!(r"\b([234]) ([nm])\b"), "$1$2"),
        (re!(r"%\w+"), "specifier"),
    ] {
        text = pattern.replace_all(&text, spelling).into_owned();
    }
    let mut atoms = atoms(&text, names);
    if atoms.last().is_some_and(|last| last.token.is(".")) {
        atoms.pop();
    }
    with_relations(&with_terms(&atoms))
}

/// A token before formulas are put together.
struct Atom {
    token: Token,
    follows_space: bool,
}

fn atoms(text: &str, names: &LongNames) -> Vec<Atom> {
    let atom = re!(
        r#""([^"]{0,40})"|\B'([^' ]{1,12}| )'|(\d+(?:\.\d+)?(?:e\d+)?)|([A-Za-z]+'?\d*(?:_(?:\{(?:[^{}]|\{[^{}]*\})*\}|[A-Za-z\d]+))?)|([^\x00-\x{36f}\x{2000}-\x{2bff}]+)|\.\.\.|[<>!=]=|\S"#
    );
    let mut atoms = Vec::from_iter(atom.captures_iter(text).map(|found| {
        let token = match found.get(1).or(found.get(2)) {
            Some(quoted) => Token::new(Kind::Quote, quoted.as_str()),
            None if found.get(3).is_some() || &found[0] == DOTS => {
                Token::new(Kind::Term, &found[0])
            }
            None if found.get(4).or(found.get(5)).is_some() => Token::new(Kind::Word, &found[0]),
            None => Token::new(Kind::Mark, &found[0]),
        };
        let start = found.get(0).map_or(0, |whole| whole.start());
        Atom { token, follows_space: text[..start].ends_with(' ') }
    }));
    for at in 0..atoms.len() {
        if atoms[at].token.kind == Kind::Word && stands_for_a_value(&atoms, at, names) {
            atoms[at].token = Token::new(Kind::Term, &atoms[at].token.text);
        }
    }
    atoms
}

/// Tells a name from a word of English, and so the name `a` from the article.
fn stands_for_a_value(atoms: &[Atom], at: usize, names: &LongNames) -> bool {
    let word = &atoms[at].token.text;
    let next = atoms.get(at + 1).map(|next| &next.token);
    if word.eq_ignore_ascii_case("a") && (word == "a" || at == 0) {
        let leads_to_noun = |next: &Token| {
            next.kind == Kind::Word && !is_word_of("link_word", &next.text) && next.text.len() > 1
        };
        return !next.is_some_and(|next| leads_to_noun(next) || next.kind == Kind::Quote);
    }
    let ends_list = atoms[..at]
        .iter()
        .rev()
        .filter(|atom| atom.token.kind != Kind::Mark)
        .take(1)
        .any(|atom| atom.token.is(DOTS));
    let is_unknown = || !is_word_of("link_word", word);
    let is_short = word.len() == 1
        || word.len() == 2 && (ends_list || is_unknown())
        || ends_list && word.ends_with(['n', 'm', 'k']) && is_unknown();
    let is_function =
        is_word_of("function", word) && next.is_some_and(|next| next.is("(") || next.is("{"));
    word.is_ascii()
        && (is_short
            || word.contains(|c: char| c == '_' || c.is_ascii_digit())
            || names.contains(word) && !is_function)
}

fn with_terms(mut atoms: &[Atom]) -> Vec<Token> {
    let mut tokens = Vec::new();
    while let Some(first) = atoms.first() {
        // Brackets around a whole term belong to the sentence, unless the term is a tuple.
        let is_aside =
            |len: usize| first.token.is("(") && term_len(&atoms[1..], 0) == Some(len - 2);
        let len = term_len(atoms, 0).filter(|&len| !is_aside(len));
        let (own, rest) = atoms.split_at(len.unwrap_or(1));
        let spell = |atom: &Atom| {
            format!("{}{}", if atom.follows_space { " " } else { "" }, atom.token.text)
        };
        tokens.push(match len {
            Some(_) => Token::new(Kind::Term, String::from_iter(own.iter().map(spell)).trim()),
            None if first.token.is("-") && first.follows_space => Token::new(Kind::Mark, "—"),
            None => first.token.clone(),
        });
        atoms = rest;
    }
    tokens
}

/// How many of these atoms make up the term that they start with.
fn term_len(atoms: &[Atom], depth: usize) -> Option<usize> {
    let mut len = operand_len(atoms, depth)?;
    while let Some(next) = atoms.get(len) {
        let is_operator =
            ["+", "-", "*", "/", "^", "mod", "⊕"].iter().any(|sign| next.token.is(sign));
        let is_product = !next.follows_space && !next.token.is("|") && !next.token.is(DOTS);
        if !is_operator && !is_product {
            break;
        }
        let skipped = usize::from(is_operator);
        let Some(more) = operand_len(&atoms[len + skipped..], depth) else { break };
        len += skipped + more;
    }
    Some(len)
}

fn operand_len(atoms: &[Atom], depth: usize) -> Option<usize> {
    let first = &atoms.first().filter(|_| depth < DEEPEST)?.token;
    let is_function = first.kind == Kind::Word && is_word_of("function", &first.text);
    if first.is("-") || first.is("sum") || is_function && atoms.get(1)?.token.kind == Kind::Mark {
        return Some(1 + operand_len(&atoms[1..], depth + 1)?);
    }
    let Some((_, closer)) =
        [("(", ")"), ("{", "}"), ("|", "|")].into_iter().find(|(opener, _)| first.is(opener))
    else {
        return (first.kind == Kind::Term).then_some(1);
    };
    let mut len = 1;
    loop {
        len += term_len(&atoms[len..], depth + 1)?;
        let next = &atoms.get(len)?.token;
        len += 1;
        if !next.is(",") {
            return next.is(closer).then_some(len);
        }
    }
}

fn sign(token: &Token) -> Option<&'static str> {
    SIGNS.into_iter().find(|sign| token.kind == Kind::Mark && token.text == *sign)
}

fn with_relations(mut tokens: &[Token]) -> Vec<Token> {
    let mut joined = Vec::new();
    while let Some(first) = tokens.first() {
        let (chain, len) = chain(tokens).unwrap_or((Vec::new(), 1));
        let (own, rest) = tokens.split_at(len);
        let text = Vec::from_iter(own.iter().map(|token| token.text.as_str())).join(" ");
        joined.push(if chain.is_empty() {
            first.clone()
        } else {
            Token { chain, ..Token::new(Kind::Relation, &text) }
        });
        tokens = rest;
    }
    joined
}

/// The terms that `tokens` start with, while commas join them.
fn term_list(tokens: &[Token]) -> Vec<String> {
    let mut terms = Vec::new();
    for pair in tokens.chunks(2).take_while(|pair| pair[0].kind == Kind::Term) {
        terms.push(pair[0].text.clone());
        if !pair.get(1).is_some_and(|comma| comma.is(",")) {
            break;
        }
    }
    terms
}

/// The chain that `tokens` start with, and how many it takes up. Commas part both the names
/// within one chain, as in `1 <= n, m <= 9`, and one chain from the next.
fn chain(tokens: &[Token]) -> Option<(Vec<Link>, usize)> {
    let (mut links, mut len) = (Vec::<Link>::new(), 0);
    loop {
        let mut terms = term_list(&tokens[len..]);
        if terms.is_empty() {
            // A sign with no term after it is a character of the sentence.
            links.last_mut()?.1 = "";
            return (links.len() > 1).then(|| (links, len - 1));
        }
        let mut next = tokens.get(len + 2 * terms.len() - 1).and_then(sign);
        let are_names = terms.iter().all(|term| !is_number(term));
        let is_list = match &links[..] {
            [] => are_names,
            [(_, "=")] => next.is_none() && terms.iter().all(|term| is_number(term)),
            [(floor, sign)] => are_names && sign.contains('<') && !is_name(&floor[0]),
            _ => false,
        };
        let goes_on_in_words = next.is_none()
            && tokens.get(len + 2 * terms.len() - 1).is_some_and(|after| after.kind == Kind::Word);
        if terms.len() > 1 && (!is_list || goes_on_in_words) {
            terms.truncate(1);
            next = None;
        }
        len += 2 * terms.len() - usize::from(next.is_none());
        links.push((terms, next.unwrap_or_default()));
        if next.is_none() {
            return (links.len() > 1).then_some((links, len));
        }
    }
}
