//! An input validator that needs nothing but `rustc`: the language's own source, with a spec.

use std::collections::BTreeSet;

use crate::language::lex::{Lexeme, lex};
use crate::language::pattern::Pattern;
use crate::language::spec::{Kind, Spec};
use crate::language::token::Value;

macro_rules! modules {
    ($($name:literal),*) => { [$(($name, include_str!(concat!($name, ".rs")))),*] };
}

const LANGUAGE: &[(&str, &str)] = &modules![
    "error",
    "expr",
    "lex",
    "parse",
    "parse_expr",
    "parse_field",
    "pattern",
    "read",
    "rules",
    "scope",
    "spec",
    "token",
    "walk"
];

/// The files that `language/forms/mod.rs` declares.
const FORMS: &[(&str, &str)] = &modules![
    "forms/bags",
    "forms/brackets",
    "forms/chain",
    "forms/column",
    "forms/line",
    "forms/polygon",
    "forms/prime",
    "forms/routes",
    "forms/until"
];

const MAIN: &str = r#"
fn main() {
    use std::io::Read;
    let group = std::env::args().skip_while(|arg| arg != "--group").nth(1);
    let spec = group.map_or_else(|| parse(SPEC), |name| spec_of_group(&name));
    let mut input = Vec::new();
    std::io::stdin().read_to_end(&mut input).expect("cannot read standard input");
    if let Err(error) = spec.validate(&input, language::read::Strictness::Strict) {
        eprintln!("{error}");
        std::process::exit(43);
    }
    std::process::exit(42);
}

fn parse(text: &str) -> language::spec::Spec {
    language::spec::Spec::parse(text).expect("the spec is not valid")
}
"#;

impl Spec {
    /// The Rust source of a program that reads standard input strictly, and exits with 42 if that
    /// is valid and with 43 if not. It holds the spec as written, without any narrowing.
    /// With `--group NAME`, it applies the rules, ranges, words and alphabets of that one of `groups`.
    pub fn standalone_validator(&self, groups: &[(String, Spec)]) -> String {
        let spec = self.source_literal();
        let arms = groups.iter().map(|(name, spec)| {
            format!("        {name:?} => {{\n{}        }}\n", spec.as_statements())
        });
        let arms = String::from_iter(arms);
        let groups = format!(
            r#"fn spec_of_group(name: &str) -> language::spec::Spec {{
    use language::{{spec::*, token::Value}};
    match name {{
{arms}        _ => panic!("there is no group {{name}}"),
    }}
}}
"#
        );
        let inline = |name: &str, text: &str| format!("pub mod {name} {{\n{text}}}\n");
        let mut forms = include_str!("forms/mod.rs").to_owned();
        for (path, text) in FORMS {
            let name = path.trim_start_matches("forms/");
            forms = forms.replace(&format!("pub mod {name};"), &inline(name, text));
        }
        let modules = LANGUAGE.iter().copied().chain([("forms", forms.as_str())]);
        let language: String = modules.map(|(name, text)| inline(name, text)).collect();
        format!(
            "//! An input validator, written by refute. Exits with 42 if valid, and 43 if not.\n\n\
             // The reader shares its source with a generator, whose parts are idle here.\n\
             #![allow(unused)]\n\n\
             const SPEC: &str = {spec};\n{MAIN}\n{groups}\nmod language {{\n{}\n{language}}}\n",
            self.regex_module()
        )
    }

    fn source_literal(&self) -> String {
        let lines = self.source.split_inclusive('\n').map(|line| format!("    {line:?},\n"));
        format!("concat!(\n{})", String::from_iter(lines))
    }

    /// Rust statements that give this spec: its text, and then each field that was narrowed.
    fn as_statements(&self) -> String {
        let written = Spec::parse(&self.source).expect("a spec's own text can be parsed");
        let mut lines = vec![format!("let mut spec = parse({});", self.source_literal())];
        for (id, (field, old)) in self.fields.iter().zip(&written.fields).enumerate() {
            let place = format!("spec.fields[{id}]");
            if field.within != old.within {
                lines.push(format!("{place}.within = {:?}; // {}", field.within, self.name_of(id)));
            }
            match (&field.kind, &old.kind) {
                (Kind::OneOf(values), Kind::OneOf(all)) if values != all => {
                    let values = Vec::from_iter(values.iter().map(value_literal)).join(", ");
                    lines.push(format!("{place}.kind = Kind::OneOf(vec![{values}]);"));
                }
                (Kind::Text { alphabet, .. }, Kind::Text { alphabet: all, .. })
                    if alphabet != all =>
                {
                    let letters = format!("*alphabet = b\"{}\".to_vec()", alphabet.escape_ascii());
                    lines.push(format!(
                        "if let Kind::Text {{ alphabet, .. }} = &mut {place}.kind {{ {letters} }}"
                    ));
                }
                _ => {}
            }
        }
        lines.push("spec".into());
        lines.join("\n").lines().map(|line| format!("            {line}\n")).collect()
    }

    /// Stands in for the regular expression parser, which is a dependency, with its results.
    fn regex_module(&self) -> String {
        let lexemes = lex(&self.source).expect("a parsed spec can be lexed");
        let texts: BTreeSet<_> = (lexemes.windows(3))
            .filter_map(|three| match (three[0].0, three[2].0) {
                (Lexeme::Name("pattern"), Lexeme::Quoted(text)) => Some(text),
                _ => None,
            })
            .collect();
        let arms: String = (texts.into_iter())
            .filter_map(|text| Some((text, literal(&crate::language::regex::compile(text).ok()?))))
            .map(|(text, pattern)| format!("            {text:?} => Ok({pattern}),\n"))
            .collect();
        format!(
            r#"mod regex {{
    use crate::language::pattern::Pattern::{{self, *}};

    pub fn compile(text: &str) -> Result<Pattern, String> {{
        match text {{
{arms}            _ => Err("it is new; export the problem again".into()),
        }}
    }}
}}
"#
        )
    }
}

fn value_literal(value: &Value) -> String {
    match value {
        Value::Number(number) => format!("Value::Number({number})"),
        Value::Text(text) => format!("Value::text(b\"{}\")", text.escape_ascii()),
    }
}

/// A pattern as a Rust expression.
fn literal(pattern: &Pattern) -> String {
    let all = |parts: &[Pattern]| parts.iter().map(literal).collect::<Vec<_>>().join(", ");
    match pattern {
        Pattern::Class(letters) => format!("Class(b\"{}\".to_vec())", letters.escape_ascii()),
        Pattern::Sequence(parts) => format!("Sequence(vec![{}])", all(parts)),
        Pattern::Choice(options) => format!("Choice(vec![{}])", all(options)),
        Pattern::Repeat(body, least, most) => {
            format!("Repeat(Box::new({}), {least}, {most})", literal(body))
        }
    }
}
