//! The mistakes themselves, each a pattern in a syntax tree. One grammar serves both C and C++.

use std::ops::Range;

use anyhow::{Context, Result};
use tree_sitter::{Node, Parser};

use super::Mutant;
use super::switches::Switch;

#[derive(Clone, Copy, PartialEq)]
pub enum Grammar {
    Cpp,
    Python,
}

/// A statement with one of these words reads, prints or only saves time. To drop it is no slip
/// that anybody would submit.
const PLUMBING: [&str; 16] = [
    "cin",
    "cout",
    "cerr",
    "scanf",
    "printf",
    "puts",
    "putchar",
    "sync_with_stdio",
    "freopen",
    "assert",
    "reserve",
    "print",
    "input",
    "stdin",
    "stdout",
    "setrecursionlimit",
];
const WIDE_INTEGERS: [&str; 9] = [
    "long long",
    "long long int",
    "unsigned long long",
    "long",
    "int64_t",
    "uint64_t",
    "ll",
    "lint",
    "i64",
];
/// A constant from here up is the size of an array, or an infinity.
const LARGE: f64 = 1000.0;

struct Finder<'a> {
    text: &'a str,
    grammar: Grammar,
    found: Vec<Mutant>,
}

/// The mutants of a source, in the order of their places.
pub fn mutants(text: &str, grammar: Grammar) -> Result<Vec<Mutant>> {
    let mut parser = Parser::new();
    parser.set_language(&match grammar {
        Grammar::Cpp => tree_sitter_cpp::LANGUAGE.into(),
        Grammar::Python => tree_sitter_python::LANGUAGE.into(),
    })?;
    let tree = parser.parse(text, None).context("the parser gave up")?;
    let (mut finder, mut nodes) =
        (Finder { text, grammar, found: Vec::new() }, vec![tree.root_node()]);
    while let Some(node) = nodes.pop() {
        finder.visit(node);
        let is_skipped = ["preproc_include", "assert_statement", "static_assert_declaration"]
            .contains(&node.kind())
            || node.kind() == "call_expression" && finder.text_of(node).starts_with("assert");
        nodes.extend(node.named_children(&mut node.walk()).filter(|_| !is_skipped));
    }
    finder.found.sort_by_key(|it| (it.span.start, it.span.end, it.replacement.clone()));
    finder.found.dedup_by_key(|it| (it.span.clone(), it.replacement.clone()));
    Ok(finder.found)
}

impl<'a> Finder<'a> {
    fn visit(&mut self, node: Node) -> Option<()> {
        let field = |name| node.child_by_field_name(name);
        match node.kind() {
            _ if node.has_error() => {}
            "binary_expression"
            | "binary_operator"
            | "boolean_operator"
            | "comparison_operator"
                if node.child_count() == 3 =>
            {
                self.operation(node, [node.child(0)?, node.child(1)?, node.child(2)?]);
            }
            "call_expression" | "call" => self.call(node, field("function")?, field("arguments")?),
            "number_literal" | "integer" | "float" | "preproc_arg" => self.constant(node),
            "sized_type_specifier" | "primitive_type" | "type_identifier" => {
                self.kind_of_number(node)
            }
            "for_statement" if self.grammar == Grammar::Cpp => {
                self.loop_end(field("condition")?);
                self.loop_start(field("initializer")?)?
            }
            "declaration" => self.missing_reset(node)?,
            "while_statement" => self.while_to_if(node, field("body")?),
            "expression_statement" | "break_statement" | "continue_statement" => {
                self.drop_statement(node)
            }
            "if_statement"
                if field("alternative").is_none()
                    && self.has_word(field("consequence")?, &["return"]) =>
            {
                self.drop_statement(node)
            }
            _ => {}
        }
        Some(())
    }

    fn operation(&mut self, node: Node, [left, sign, right]: [Node; 3]) {
        let (a, b) = (self.text_of(left), self.text_of(right));
        let with_sign = |new: &str| {
            [
                &self.text[node.start_byte()..sign.start_byte()],
                new,
                &self.text[sign.end_byte()..node.end_byte()],
            ]
            .concat()
        };
        match self.text_of(sign) {
            "<" => self.value(node, with_sign("<="), "a comparison"),
            "<=" => self.value(node, with_sign("<"), "a comparison"),
            ">" => self.value(node, with_sign(">="), "a comparison"),
            ">=" => self.value(node, with_sign(">"), "a comparison"),
            "&&" | "||" | "and" | "or" => [a, b]
                .into_iter()
                .for_each(|half| self.value(node, half.into(), "a missing condition")),
            "<<" | "**" => {
                let (base, exponent) =
                    (a.trim_end_matches(['l', 'L']).parse::<f64>(), b.parse::<i32>());
                if let (Ok(base), Ok(exponent)) = (base, exponent) {
                    let is_shift = self.text_of(sign) == "<<";
                    self.shrink(
                        node,
                        if is_shift { base * 2_f64.powi(exponent) } else { base.powi(exponent) },
                    );
                }
            }
            "+" | "-" if b == "1" => self.value(node, a.into(), "off by one"),
            "%" if !a.ends_with(['"', '\'']) => self.value(node, a.into(), "a missing remainder"),
            "*" if a.eq_ignore_ascii_case("1ll") => {
                self.add(node.byte_range(), b, "a narrower number", None)
            }
            _ => {}
        }
    }

    fn call(&mut self, node: Node, function: Node, arguments: Node) {
        let arguments = Vec::from_iter(arguments.named_children(&mut arguments.walk()));
        match (self.text_of(function).trim_start_matches("std::"), &arguments[..]) {
            ("min" | "max", [_, _]) => arguments.iter().for_each(|it| {
                self.value(node, format!("({})", self.text_of(*it)), "a missing case")
            }),
            ("abs", [only]) => {
                self.value(node, format!("({})", self.text_of(*only)), "a missing case")
            }
            ("range", [only]) => {
                self.value(*only, format!("{} - 1", self.text_of(*only)), "off by one")
            }
            ("range", [first, _]) => {
                self.value(*first, format!("{} + 1", self.text_of(*first)), "off by one")
            }
            _ => {}
        }
    }

    fn loop_start(&mut self, initializer: Node) -> Option<()> {
        let assignment = initializer.child_by_field_name("declarator").unwrap_or(initializer);
        let start =
            assignment.child_by_field_name("value").or(assignment.child_by_field_name("right"))?;
        let other = ["1", "0"].get(self.text_of(start).parse::<usize>().ok()?)?;
        self.value(start, other.to_string(), "off by one");
        Some(())
    }

    fn loop_end(&mut self, condition: Node) {
        let sign = condition.child_by_field_name("operator");
        if let Some(end) = condition.child_by_field_name("right")
            && sign.is_some_and(|sign| self.text_of(sign) == "<")
        {
            self.value(end, format!("{} - 1", self.text_of(end)), "off by one");
        }
    }

    /// Lets a variable that a loop's body starts at a constant keep its value from the turn before.
    fn missing_reset(&mut self, node: Node) -> Option<()> {
        let owner = node.parent().filter(|it| it.kind() == "compound_statement")?.parent()?;
        let start = node.child_by_field_name("declarator")?.child_by_field_name("value")?;
        if ["for_statement", "for_range_loop", "while_statement"].contains(&owner.kind())
            && ["number_literal", "true", "false"].contains(&start.kind())
            && !self.has_word(node, &["const", "constexpr", "static"])
        {
            self.add(node.start_byte()..node.start_byte(), "static ", "a missing reset", None);
        }
        Some(())
    }

    fn constant(&mut self, node: Node) {
        let text = self.text_of(node).trim();
        if WIDE_INTEGERS.contains(&text) {
            return self.add(node.byte_range(), "int", "a narrower number", None);
        }
        let digits = text.to_lowercase().replace(['\'', '_'], "");
        let digits = digits.trim_end_matches(['l', 'u']);
        let hexadecimal =
            || Some(u128::from_str_radix(digits.strip_prefix("0x")?, 16).ok()? as f64);
        self.shrink(node, digits.parse().ok().or_else(hexadecimal).unwrap_or(0.0));
    }

    /// Puts an infinity that 32 bits would hold, or an array a tenth of the size, in the place of `value`.
    fn shrink(&mut self, node: Node, value: f64) {
        // Nobody mistypes a modulus in a way that a sample would miss.
        let is_modulus = [998_244_353.0, 1_000_000_007.0, 1_000_000_009.0].contains(&value);
        let smaller = if value > 1e13 { vec![1e12, 1e9] } else { vec![(value / 10.0).floor()] };
        for smaller in smaller.into_iter().filter(|_| value >= LARGE && !is_modulus) {
            self.add(node.byte_range(), &smaller.to_string(), "a smaller constant", None);
        }
    }

    fn kind_of_number(&mut self, node: Node) {
        let (text, parent) = (self.text_of(node), node.parent());
        // The new name in a typedef is no use of a type.
        let is_declared = parent.is_some_and(|it| {
            [it.child_by_field_name("declarator"), it.child_by_field_name("name")]
                .contains(&Some(node))
        });
        let narrower = match text {
            _ if is_declared || parent.is_some_and(|it| it.kind() == "sized_type_specifier") => {
                return;
            }
            _ if WIDE_INTEGERS.contains(&text) => "int",
            "__int128" | "__int128_t" => "long long",
            "long double" => "double",
            "double" => "float",
            _ => return,
        };
        self.add(node.byte_range(), narrower, "a narrower number", None);
    }

    fn while_to_if(&mut self, node: Node, body: Node) {
        let start = node.start_byte();
        if !self.has_word(body, &["break", "continue"]) {
            self.add(
                start..start + "while".len(),
                "if",
                "`if` for `while`",
                Some(Switch::Once(body.byte_range())),
            );
        }
    }

    fn drop_statement(&mut self, node: Node) {
        let is_in_header = node.parent().is_some_and(|it| it.kind() == "init_statement");
        let is_empty =
            self.text_of(node) == ";" || node.child(0).is_some_and(|it| it.kind() == "string");
        if !self.has_word(node, &PLUMBING) && !is_empty && !is_in_header {
            let nothing = if self.grammar == Grammar::Cpp { ";" } else { "pass" };
            self.add(
                node.byte_range(),
                nothing,
                "a dropped statement",
                Some(Switch::Skip(node.byte_range())),
            );
        }
    }

    /// Puts `text` in the place of an expression.
    fn value(&mut self, node: Node, text: String, kind: &'static str) {
        // Outside a function's statements, an expression has to be constant.
        let mut outer = std::iter::successors(node.parent(), Node::parent).map(|it| it.kind());
        let place = outer.find(|it| {
            ["compound_statement", "array_declarator", "template_argument_list"].contains(it)
        });
        let switch = (place == Some("compound_statement"))
            .then(|| Switch::Value(node.byte_range(), text.clone()));
        self.add(node.byte_range(), &text, kind, switch.filter(|_| !text.contains("//")));
    }

    fn add(
        &mut self,
        span: Range<usize>,
        replacement: &str,
        kind: &'static str,
        switch: Option<Switch>,
    ) {
        let switch = switch.filter(|_| self.grammar == Grammar::Cpp);
        self.found.push(Mutant { span, replacement: replacement.into(), kind, switch });
    }

    fn has_word(&self, node: Node, words: &[&str]) -> bool {
        self.text_of(node)
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .any(|it| words.contains(&it))
    }

    fn text_of(&self, node: Node) -> &'a str {
        &self.text[node.byte_range()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changes(text: &str, grammar: Grammar) -> Vec<String> {
        let all = mutants(text, grammar).unwrap();
        all.iter().map(|it| format!("{} to {}", &text[it.span.clone()], it.replacement)).collect()
    }

    #[test]
    fn code_is_changed_but_no_comment_string_or_template() {
        let text = "typedef long long ll; vector<int> a(1000); // a < b\n\
                    int main() { for (int i = 0; i < n - 1; i++) while (x) x /= 2; puts(\"a < b\"); }";
        let expected = [
            "long long to int",
            "1000 to 100",
            "0 to 1",
            "i < n - 1 to i <= n - 1",
            "n - 1 to n",
            "n - 1 to n - 1 - 1",
            "while to if",
            "x /= 2; to ;",
        ];
        assert_eq!(changes(text, Grammar::Cpp), expected);
    }

    #[test]
    fn a_loop_macro_is_changed_as_its_loop() {
        let text = "#define rep(i, n) for (int i = 0; i < (n); ++i)\n#define two(x) \\\n  rep(j, x)\n\
            int main() {\n  rep(k, size(a)) { int sum = 0; puts(\"rep(i, 2)\"); } // rep(i, 3)\n}";
        let expanded = refute_generators::expand_loop_macros(text);
        assert_eq!(
            expanded,
            text.replace("rep(k, size(a))", "for ( int k = 0 ; k < ( size ( a ) ) ; ++ k )")
        );
        let expected = [
            "0 to 1",
            "k < ( size ( a ) ) to k <= ( size ( a ) )",
            "( size ( a ) ) to ( size ( a ) ) - 1",
            " to static ",
        ];
        assert_eq!(changes(&expanded, Grammar::Cpp), expected);
    }

    #[test]
    fn python_has_the_same_mistakes() {
        let text =
            "for i in range(n):\n    if a and i >= 2:\n        s = max(s, i)\nprint('%d' % s)\n";
        let expected = [
            "n to n - 1",
            "a and i >= 2 to a",
            "a and i >= 2 to i >= 2",
            "i >= 2 to i > 2",
            "s = max(s, i) to pass",
            "max(s, i) to (i)",
            "max(s, i) to (s)",
        ];
        assert_eq!(changes(text, Grammar::Python), expected);
    }
}
