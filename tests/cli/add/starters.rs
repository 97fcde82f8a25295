//! Every starter, for many specs and in both languages, agrees with the spec that it came from.

use std::fs::File;
use std::process::Command;

use refute_generators::{Generator, Language, Spec, Starter, Strictness};

use crate::common::{Folder, Run, has};

const ROLES: [Starter; 5] =
    [Starter::Brute, Starter::Generator, Starter::Validator, Starter::Checker, Starter::Interactor];

/// All the rules of these can be written as code.
const WRITTEN: [&str; 14] = [
    "n: 2..1e5, m: n-1..min(2e5, n*(n-1)/2)\ngraph n, m simple connected { u, v, w: 1..1e9 }",
    "n: 2..9, m: 1..20\ngraph n, m acyclic reachable from 0 { u, v }\ngraph n, m directed simple path 1 to n { u, v }",
    "s: string(1..2e5, \"a-z\")\np: string(0..len(s), \"a-c\\\"\")\nrequire s[1] != \"b\"",
    "cases t: 1..9 { n: 1..9; p[n]: permutation from 0; repeat n { k: 0..3, a[k]: -5..5 distinct } }\nrequire sum(a) <= 9 && sum(n*n) < 200",
    "int: 1..9, len: 1..9, class: 1..int, i: 1..9\nlist[len]: 1..class\nrepeat i { sum: \"a\" | \"b\", value: 1..max(list) }",
    "repeat 1..9 { n: 0..5, m: 0..5; a[n]: 1..9 } until 0, 0\na[0..5]: -2..9 until 0\nb[1..4]: 1..9",
    "k: 1..3, s: line(1..20, \"a-c \")\nb: brackets(2*k)\np: 2..1e9 prime",
    "q: 1..9\nrepeat q { either { \"add\", x: 1..9 } or { \"del\", x: 1..9; y[2]: 1..x } or { 3 } }\nrequire sum(x) < 30",
    "either { op: 1 | 2, n: 1..5 } or { op: 3, n: string(2, \"ab\") }\n\"end\"",
    "n: 1..6\nrepeat n { x: 1..50 sorted distinct, y: x..60, z: -1..1 decimals 2 }\nf[n]: -2..2 decimals exactly 1",
    "n: 2..6\na[n]: -9..9\nrepeat i in 2..n { require a[i] != a[i-1] }\nrequire abs(a[1]) % 2 == 0 || a[1] / 2 < -1 || 2^n > 30",
    "a: 1..1e18, b: 1..1e18\nrequire a * b <= 1e18",
    "n: 1..4\nrepeat n { m: 1..3; repeat m { w: pattern(\"[A-C]([a-z^]|-x){0,3}\") } }\nc[n]: 1 | 5 | 10 sorted",
    "n: 1..5\nk[n]: 0..3\nrepeat i in 1..n { row[k[i]]: 1..9 }\nrepeat sum(k) { 7, y: 1..2 }",
];

/// These leave some rule to the user.
const UNWRITTEN: [&str; 2] = [
    "n: 3..6\npolygon n convex { x: 0..9, y: 0..9 }",
    "q: 1..9\nbag S\nrepeat q { either { 1, x: 1..9 not in S; add x to S } or { 2, x: 1..9 in S; remove x from S } }",
];

fn specs() -> Vec<&'static str> {
    let (_, cookbook) =
        include_str!("../../../docs/reference/spec-language.md").split_once("## Cookbook").unwrap();
    let recipes = cookbook.split("```spec\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    recipes.chain(WRITTEN).chain(UNWRITTEN).collect()
}

/// The starter without its stop line. One that only reads also asserts that it has read everything.
fn filled(role: Starter, text: &str, language: Language) -> String {
    let source = role.source(&Spec::parse(text).unwrap(), language, &[]);
    let obeys_rules = matches!(role, Starter::Generator | Starter::Validator);
    let stop = Starter::stop_line(&source);
    assert_eq!(stop.is_some(), !obeys_rules || UNWRITTEN.contains(&text), "{source}");
    let lines = (1..).zip(source.lines()).filter(|(number, _)| Some(*number) != stop);
    let source = String::from_iter(lines.map(|(_, line)| format!("{line}\n")));
    if obeys_rules {
        return source;
    }
    let (python, cpp) = match role {
        _ if source.contains("load(") => {
            ("not words and not lines", "lines.empty() && (words >> ws).eof()")
        }
        Starter::Brute => ("not sys.stdin.read()", "cin && (cin >> ws).eof()"),
        _ => ("not test.read().strip()", "(test >> ws).eof()"),
    };
    match language {
        Language::Python => format!("{source}assert {python}\n"),
        Language::Cpp => {
            let main =
                source.trim_end().trim_end_matches('}').trim_end().trim_end_matches("return 0;");
            format!("{main}\nassert({cpp});\nreturn 0;\n}}\n")
        }
    }
}

/// The input with one token changed, lost or doubled, at a few places.
fn variants(input: &str) -> Vec<String> {
    let tokens = Vec::from_iter(input.split_inclusive([' ', '\n']));
    let mut variants = vec![format!("{input}1\n")];
    for (turn, at) in (0..tokens.len()).rev().step_by(tokens.len().div_ceil(6)).enumerate() {
        let (token, end) = tokens[at].split_at(tokens[at].len() - 1);
        let number = token.parse::<i128>().unwrap_or(0);
        let changes = [
            (number + 1).to_string(),
            (number - 1).to_string(),
            format!("{token} {token}"),
            format!("{token}!"),
            "1".into(),
            "9".repeat(19),
        ];
        for change in changes.iter().skip(turn % 2).step_by(2) {
            variants
                .push([&tokens[..at].concat(), change, end, &tokens[at + 1..].concat()].concat());
        }
    }
    variants
}

/// `command` starts the program of this number, counted over specs and then roles.
fn try_all(specs: &[&str], folder: &Folder, command: impl Fn(usize) -> Command) {
    folder.write("empty", "");
    for (index, text) in specs.iter().enumerate() {
        println!("{text}");
        let spec = Spec::parse(text).unwrap();
        let run = |role: Starter, arguments: &[&str], input: &[u8]| {
            folder.write("input", input);
            let mut command = command(
                index * ROLES.len() + ROLES.iter().position(|other| *other == role).unwrap(),
            );
            command.args(arguments).current_dir(folder.path(""));
            Run::from(command.stdin(File::open(folder.path("input")).unwrap()).output().unwrap())
        };
        let generated = |seed| Generator::new(&spec).generate(seed, 0, None).unwrap().text;
        let mut inputs = vec![generated(1)];
        if !UNWRITTEN.contains(text) {
            for seed in ["1", "2", "3"] {
                let input = run(Starter::Generator, &[seed], b"").exits(0).stdout;
                assert!(spec.validate(input.as_bytes(), Strictness::Strict).is_ok(), "{input}");
                inputs.push(input.into_bytes());
            }
            let input = String::from_utf8(
                inputs[1..].iter().max_by_key(|input| input.len()).unwrap().clone(),
            )
            .unwrap();
            for variant in variants(&input) {
                let ran = run(Starter::Validator, &[], variant.as_bytes());
                if spec.validate(variant.as_bytes(), Strictness::Strict).is_ok() {
                    assert_eq!(ran.status, Some(0), "{variant}{}", ran.stderr);
                } else if spec.validate(variant.as_bytes(), Strictness::Lenient).is_err() {
                    assert!(ran.stderr.contains("Assertion"), "{variant}{ran:?}");
                }
            }
        }
        for input in inputs.iter().take(2) {
            run(Starter::Validator, &[], input).exits(0);
            run(Starter::Brute, &[], input).exits(0);
            run(Starter::Checker, &["input", "empty", "empty"], input).exits(0);
            run(Starter::Interactor, &["input", "result", "empty"], input).exits(0);
        }
    }
}

fn sources(specs: &[&str], language: Language) -> Vec<String> {
    specs.iter().flat_map(|text| ROLES.map(|role| filled(role, text, language))).collect()
}

#[test]
fn python_starters_agree_with_their_specs() {
    if !has("python3") {
        return;
    }
    let (specs, folder) = (specs(), Folder::new());
    for (number, source) in sources(&specs, Language::Python).iter().enumerate() {
        folder.write(&format!("{number}.py"), source);
    }
    // `python3` may be a slow wrapper script.
    let asked = Command::new("python3").args(["-c", "import sys; print(sys.executable)"]).output();
    let interpreter = Run::from(asked.unwrap()).exits(0).stdout;
    try_all(&specs, &folder, |number| {
        let mut python = Command::new(interpreter.trim_end());
        python.args(["-IS", &format!("{number}.py")]);
        python
    });
}

#[test]
fn cpp_starters_agree_with_their_specs() {
    if !has("g++") {
        return;
    }
    // One compilation holds them all, and its first argument picks one.
    const INCLUDE: &str = "#include <bits/stdc++.h>\n";
    let (specs, folder) = (specs(), Folder::new());
    let (mut all, mut calls) = (INCLUDE.to_owned(), String::new());
    for (number, source) in sources(&specs, Language::Cpp).iter().enumerate() {
        all += &format!("namespace s{number} {{\n{}}}\n", source.replace(INCLUDE, ""));
        let arguments = if source.contains("main()") { "" } else { "argc - 1, argv + 1" };
        calls += &format!("case {number}: return s{number}::main({arguments});\n");
    }
    folder.write(
        "all.cpp",
        format!(
            "{all}int main(int argc, char **argv) {{ switch (atoi(argv[1])) {{\n{calls}}} }}\n"
        ),
    );
    let mut compiler = Command::new("g++");
    compiler.args(["-std=gnu++2a", "all.cpp", "-o", "all"]).current_dir(folder.path(""));
    Run::from(compiler.output().unwrap()).exits(0);
    try_all(&specs, &folder, |number| {
        let mut program = Command::new(folder.path("all"));
        program.arg(number.to_string());
        program
    });
}

#[test]
fn an_open_clause_stays_a_comment() {
    let (spec, clause) = (Spec::parse("n: 1..9").unwrap(), "all are different(or small(er))\\");
    let source = Starter::Validator.source(&spec, Language::Cpp, &[clause.into()]);
    assert!(source.contains("// - all are different(or small(er))\n"), "{source}");
    assert!(!source.contains("rng"), "{source}");
}
