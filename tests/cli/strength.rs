//! How strong a problem's tests are: mutants, hardening in groups, and the plans of version 2.

use serde_json::{Value, json};

use crate::common::{Folder, has};

/// Says whether a number is at least 40. The tests are 1 and 99.
fn threshold(name: &str, reference: &str) -> Folder {
    let manifest = format!("version = 2\ndefault_plan = false\nspec = 's'\nreference = '{name}'\n");
    let files = [("s", "n: 1..99"), ("tests/low.in", "1\n"), ("tests/high.in", "99\n")];
    let folder = Folder::with(&files);
    folder.write("problem.toml", manifest);
    folder.write(name, reference);
    folder
}

const IN_CPP: &str = "#include <cstdio>\nstruct Box { int n; bool operator<(Box o) const { return n < o.n; } };\n\
    int main() {\n  int n;\n  scanf(\"%d\", &n);\n  if (Box{n} < Box{40}) return puts(\"low\") < 0;\n  \
    if (n == 77)\n    fputs(\"lucky \", stdout);\n  puts(\"high\");\n}\n";
const IN_PYTHON: &str =
    "n = int(input())\nif n == 77:\n    print('lucky')\nprint('low' if n < 40 else 'high')\n";

#[test]
fn a_mutant_that_passes_is_a_hole_until_hardening_closes_it() {
    for (tool, name, reference, unreached) in
        [("g++", "r.cpp", IN_CPP, 8), ("python3", "r.py", IN_PYTHON, 3)]
    {
        if !has(tool) {
            continue;
        }
        let folder = threshold(name, reference);
        folder.refute("verify").exits(0).prints("no wrong solution is listed");
        let found =
            folder.refute("verify --mutants --no-sandbox --json --html page.html").exits(1).json();
        let survivors = found["mutants"]["survivors"].as_array().unwrap();
        let hole = survivors.iter().find(|it| it["input"] == "40\n").expect("40 is not tested");
        assert!(hole["after"].as_str().unwrap().contains("n <= "), "{hole}");
        assert!(
            found["mutants"]["unreached_lines"].as_array().unwrap().contains(&json!(unreached))
        );
        assert!(folder.read("page.html").contains("Holes in the tests"));

        folder.refute("build --harden --mutants").exits(0).complains("which kills the mutant");
        let added = std::fs::read_dir(folder.path("tests/hardened"))
            .unwrap()
            .map(|entry| entry.unwrap().path());
        let read = |path: &std::path::Path| std::fs::read_to_string(path).unwrap();
        let killer = added.into_iter().find(|path| read(path) == "40\n").expect("40 was not added");
        assert!(
            read(&killer.with_extension("desc")).contains("Kills the mutant with a comparison")
        );
        folder.refute("verify --mutants --no-sandbox").exits(0).prints("passes: ");
    }
}

const GROUPS: &str = "version = 2\ndefault_plan = false\nspec = 's'\nreference = 'right.py'\n\
    groups = [{ name = 'small', points = 30, with = ['n=1..9'] }, { name = 'all', points = 70 }]\n\
    tests = [{ name = 'a', group = 'small', with = ['n=1'] }, { name = 'a', group = 'all', with = ['n=99'] }]\n\
    [[solutions]]\npath = 'wrong.py'\n";

fn in_groups(expectation: &str, wrong: &str) -> Folder {
    let manifest = format!("{GROUPS}{expectation}");
    Folder::with(&[
        ("problem.toml", &manifest),
        ("s", "n: 1..99"),
        ("right.py", "print(input())"),
        ("wrong.py", wrong),
    ])
}

#[test]
fn a_solution_is_held_to_a_verdict_in_each_group_or_to_a_score() {
    if !has("python3") {
        return;
    }
    let wrong = "print(min(int(input()), 6))";
    let run = in_groups("groups = { small = 'AC', all = 'WA' }", wrong).refute("verify").exits(0);
    run.prints("small 1/1, all 0/1; 30 of 100 points");
    in_groups("score = 30", wrong).refute("verify").exits(0);
    in_groups("score = [40, 60]", wrong).refute("verify").exits(1).prints("should score 40 to 60");
    for (expectation, complaint) in [
        ("score = [50, 30]", "least score first"),
        ("score = 101", "the most is 100"),
        ("expect = 'AC'\ngroups = { all = 'WA' }", "drop `expect`"),
    ] {
        in_groups(expectation, wrong).refute("verify").exits(2).complains(complaint);
    }
    in_groups("groups = { smal = 'AC' }", wrong)
        .refute("verify")
        .exits(2)
        .complains("did you mean `small`");

    let folder = in_groups("groups = { small = 'WA' }", wrong);
    folder.refute("verify").exits(1).prints("no test in the group small gives WA");
    folder.refute("build --harden").exits(0);
    for group in ["small", "all"] {
        assert_eq!(folder.read(&format!("tests/hardened/{group}/wrong.in")), "7\n");
    }
    folder.refute("verify").exits(0).prints("ok   wrong.py");
}

#[test]
fn a_slow_solution_runs_on_to_show_how_slow_it_is() {
    if has("python3") {
        let folder = in_groups("expect = 'TLE'", "n = input()\nwhile n == '99': pass\nprint(n)");
        folder
            .refute("verify --time-limit 0.4")
            .exits(0)
            .prints("takes over 3 times the limit on all/a");
    }
}

#[test]
fn hardening_draws_on_the_problems_own_generator() {
    if has("python3") {
        let manifest = "version = 2\nreference = 'right.py'\nsolutions = [{ path = 'wrong.py', expect = 'WA' }]\n\
            tests = [{ name = 'a', generator = 'gen.py', args = ['{seed}'] }]";
        let folder = Folder::with(&[("problem.toml", manifest), ("right.py", "print(input())")]);
        folder.write(
            "gen.py",
            "import sys, random\nrandom.seed(sys.argv[1])\nprint(random.randrange(50))",
        );
        folder.write("wrong.py", "print(input().replace('37', '0'))");
        folder.refute("build --harden").exits(0);
        assert_eq!(folder.read("tests/hardened/wrong.in"), "37\n");
    }
}

fn recipes(folder: &Folder) -> Vec<Value> {
    folder.refute("build").exits(0);
    let manifest: Value = serde_json::from_str(&folder.read("build/manifest.json")).unwrap();
    manifest["tests"].as_array().unwrap().clone()
}

#[test]
fn version_2_uses_a_planned_range_and_draws_again_what_the_validator_rejects() {
    if !has("python3") {
        return;
    }
    let plan = "spec = 's'\nreference = 'r.py'\ntests = [{ name = 'a', count = 9, with = ['a=0..1000000'] }]\n";
    let folder = Folder::with(&[
        ("s", "a[50]: 0..1e9"),
        ("r.py", "print(0)"),
        ("v.py", "exit(int(input().split()[0]) % 2)"),
    ]);
    folder.write("problem.toml", format!("version = 1\n{plan}"));
    let run = folder.refute("verify").exits(0).prints("9 of the 9 tests have the answer `0`");
    run.prints("in test a-2, a may be in 0..1000000, but its values, in 0..6,");

    folder.write(
        "problem.toml",
        format!("version = 2\ndefault_plan = false\nvalidator = 'v.py'\n{plan}"),
    );
    for test in recipes(&folder) {
        let text = folder.read(&format!("build/{}.in", test["name"].as_str().unwrap()));
        let values = Vec::from_iter(text.split_whitespace().map(|it| it.parse::<u32>().unwrap()));
        assert!(values[0] % 2 == 0 && values.iter().any(|it| (400_000..600_000).contains(it)));
        assert_eq!(folder.refute(test["recipe"].as_str().unwrap()).stdout, text);
    }
}

#[test]
fn the_default_plan_of_version_2_varies_its_answers_and_keeps_its_bytes() {
    if !has("gcc") {
        return;
    }
    let count = "#include <stdio.h>\n#include <string.h>\nchar s[999], t[999]; int main() { int found = 0; \
        scanf(\"%s%s\", s, t); for (char *at = s; (at = strstr(at, t)); at++) found++; printf(\"%d\\n\", found); }";
    let spec = "s: string(1..900, \"a-z\")\nt: string(1..len(s), \"a-z\")";
    let folder = Folder::with(&[("s", spec), ("r.c", count), ("tests/own.in", "a\nb\n")]);
    folder.write("problem.toml", "version = 2\nspec = 's'\nreference = 'r.c'");
    let tests = recipes(&folder);
    let zeros = tests
        .iter()
        .filter(|it| folder.read(&format!("build/{}.ans", it["name"].as_str().unwrap())) == "0\n");
    assert!(tests.len() > 30 && zeros.count() * 2 < tests.len());
    let hashes = String::from_iter(tests.iter().map(|it| it["input_blake3"].as_str().unwrap()));
    assert_eq!(&blake3::hash(hashes.as_bytes()).to_hex()[..12], "bfbb362ba0a9");
}
