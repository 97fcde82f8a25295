//! A group's `require`, and the warnings on groups.

use std::fs::File;
use std::process::Command;

use crate::common::{Folder, has};

const ARRAY: &str = "n: 1..300, k: 1..n\na[n]: 1..1e9";

/// Its answers vary with the input, and it starts quickly.
const CHECKSUM: &str = "#include <stdio.h>\nint main() { unsigned sum = 0; \
    for (int c; (c = getchar()) != EOF;) sum = sum * 31 + c; printf(\"%u\\n\", sum); }";

fn problem(spec: &str, more: &str) -> Folder {
    let manifest = format!("version = 2\nspec = 's'\nreference = 'r.c'\n{more}");
    Folder::with(&[("problem.toml", &manifest), ("s", spec), ("r.c", CHECKSUM)])
}

fn group(name: &str, rule: &str) -> String {
    format!("[[groups]]\nname = '{name}'\npoints = 10\nrequire = ['{rule}']\n")
}

/// Builds the tests, and gives the numbers of each input.
fn built(folder: &Folder) -> Vec<Vec<i64>> {
    let json = folder.refute("build --json").exits(0).json();
    assert_eq!(json["warnings"], serde_json::json!([]));
    let names = json["tests"].as_array().unwrap().iter().map(|name| name.as_str().unwrap());
    let numbers =
        |text: String| text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    names.map(|name| numbers(folder.read(&format!("build/{name}.in")))).collect()
}

#[test]
fn drawn_tests_obey_their_rule_and_reach_full_size() {
    if !has("gcc") {
        return;
    }
    type Holds = fn(&[i64]) -> bool;
    let graph = "n: 2..300, m: 1..900\ngraph n, m simple connected { u, v }";
    let queries = "n: 1..300, q: 1..300\nrepeat q { l: 1..n, r: l..n }";
    let cases = "cases t: 1..50 { n: 1..300; a[n]: 0..0 }\nrequire sum(n) <= 300";
    // Each row ends with the count of numbers in the largest input.
    let rules: [(&str, &str, Holds, usize); 9] = [
        (ARRAY, "a[i] == a[1]", |test| test[2..].iter().all(|value| *value == test[2]), 302),
        (ARRAY, "a[i] < a[i+1]", |test| test[2..].is_sorted_by(|a, b| a < b), 302),
        (ARRAY, "a[i] <= 2", |test| test[2..].iter().all(|value| *value <= 2), 302),
        (ARRAY, "k <= 2", |test| test[1] <= 2, 302),
        (ARRAY, "n <= 40", |test| test[0] <= 40, 42),
        (graph, "m == n - 1", |test| test[1] == test[0] - 1, 600),
        (queries, "l == 1", |test| test[2..].chunks(2).all(|query| query[0] == 1), 602),
        (queries, "l == r", |test| test[2..].chunks(2).all(|query| query[0] == query[1]), 602),
        (cases, "sum(n) <= 100", |test| test[1..].iter().sum::<i64>() <= 100, 102),
    ];
    for (spec, rule, holds, full) in rules {
        let tests = built(&problem(spec, &group("g", rule)));
        assert!(tests.len() > 15 && tests.iter().all(|test| holds(test)), "{rule}: {tests:?}");
        assert!(tests.iter().any(|test| test.len() >= full), "{rule}");
    }
}

#[test]
fn a_recipe_names_its_rules_and_gives_the_same_test_in_every_release() {
    if !has("gcc") {
        return;
    }
    let rule = "a[i] <= a[i+1] && max(a) <= 50 && k == n - 1";
    let plan = "[[tests]]\nname = 't'\ngroup = 'g'\nwith = ['n=8']";
    let folder = problem(ARRAY, &format!("default_plan = false\n{}{plan}", group("g", rule)));
    folder.refute("build").exits(0);
    let manifest: serde_json::Value =
        serde_json::from_str(&folder.read("build/manifest.json")).unwrap();
    let again = folder.refute(manifest["tests"][0]["recipe"].as_str().unwrap()).exits(0);
    assert_eq!(again.stdout, folder.read("build/g/t.in"));
    assert_eq!(again.stdout, "8 7\n1 1 1 1 3 3 8 16\n");
}

#[test]
fn a_file_or_a_generator_obeys_the_rules_of_all_its_groups() {
    if !has("gcc") {
        return;
    }
    let groups = format!(
        "default_plan = false\n{}{}tests = ['*']\n",
        group("g", "k == 1"),
        group("h", "n == 2")
    );
    let folder = problem(ARRAY, &groups);
    folder.write("tests/g/1.in", "2 1\n5 6\n");
    folder.refute("build").exits(0);
    for (input, fault) in [("2 2\n5 6\n", "k is 2"), ("1 1\n5\n", "n is 1")] {
        folder.write("tests/g/1.in", input);
        folder
            .refute("build")
            .exits(2)
            .complains("test g/1")
            .complains("(k == 1, n == 2)")
            .complains(fault);
    }
    folder.write("tests/g/1.ans", "1\n");
    folder.refute("verify").exits(1).prints("error: test g/1: it breaks its group's limits");

    let folder = problem(ARRAY, &format!("{groups}[[tests]]\nname = 't'\ngenerator = 'g.c'"));
    folder.write("g.c", "#include <stdio.h>\nint main() { puts(\"1 1\\n5\"); }");
    folder.refute("build").exits(2).complains("test t: it breaks its group's limits (n == 2)");
}

#[test]
fn a_bad_or_hopeless_rule_is_an_error_that_names_its_group() {
    if !has("gcc") {
        return;
    }
    for (rule, complaint) in [
        ("n <= m", "the rule `n <= m` does not fit s, at column 6: `m` is not declared"),
        ("n > 300", "no input of s obeys n > 300"),
        ("k > n && n == 5", "no input of s obeys"),
        (
            "n == 2 && a[1] % 2 == 0 && a[1] % 4 == 1 && a[i] <= 9",
            "has no tests, as no input was found",
        ),
    ] {
        let folder = problem(ARRAY, &(group("fine", "n == 1") + &group("g", rule)));
        for command in ["build", "verify"] {
            folder.refute(command).exits(2).complains("the group `g`").complains(complaint);
        }
    }
}

#[test]
fn a_group_whose_tests_stay_small_gets_a_warning() {
    if has("gcc") {
        let plan = "[[tests]]\nname = 't'\ngroup = 'g'\nwith = ['n=2']";
        let folder =
            problem(ARRAY, &format!("default_plan = false\n{}{plan}", group("g", "k == 1")));
        folder.refute("build").exits(0).complains("the largest test of the group `g` has");
    }
}

#[test]
fn a_hardened_test_goes_only_into_groups_whose_rule_it_obeys() {
    if !has("python3") {
        return;
    }
    let manifest = format!(
        "version = 2\nspec = 's'\nreference = 'r.py'\ndefault_plan = false\n{}{}\
         [[solutions]]\npath = 'w.py'\ngroups = {{ odd = 'WA' }}",
        group("odd", "n % 2 == 1"),
        group("even", "n % 2 == 0")
    );
    let folder = Folder::with(&[
        ("problem.toml", &manifest),
        ("s", "n: 1..20"),
        ("r.py", "print(input())"),
        ("w.py", "print(min(int(input()), 3))"),
        ("tests/odd/1.in", "1\n"),
        ("tests/even/1.in", "2\n"),
    ]);
    // The build that follows the search holds each new test to its group's rule.
    let json = folder.refute("build --harden --time 2 --json").exits(0).json();
    let killer = json["survivors"][0]["test"].as_str().unwrap();
    assert!(killer.contains("hardened/odd/"), "{killer}");
    let n: u32 = folder.read(killer).trim().parse().unwrap();
    assert!(n > 3 && n % 2 == 1, "{n}");
}

#[test]
fn the_exported_validator_is_told_each_groups_limits() {
    if !has("gcc") {
        return;
    }
    let spec = "n: 1..9, op: \"x\" | \"y\", s: string(1, \"ab\")\na[n]: 1..9";
    let groups = format!(
        "default_plan = false\n{}with = ['n=1..2', 'op=y', 's=[b]']\n{}depends_on = ['all same']\n",
        group("all same", "a[i] == a[1]"),
        group("long", "n > 5")
    );
    let folder = problem(spec, &groups);
    folder.write("tests/all same/1.in", "2 y b\n4 4\n");
    folder.write("tests/long/1.in", "6 x a\n1 2 3 4 5 6\n");
    folder
        .refute("export --format kattis --out pack")
        .exits(0)
        .complains("does not check the limits of the group `long`");
    let settings = folder.read("pack/data/secret/1-all_same/testdata.yaml");
    assert!(settings.contains("input_validator_flags: \"--group 1-all_same\""), "{settings}");

    let mut rustc = Command::new("rustc");
    rustc.args(["--edition=2021", "-Dwarnings", "pack/input_validators/spec.rs"]);
    assert!(rustc.current_dir(folder.path("")).status().unwrap().success());
    let status = |input: &str, args: &[&str]| {
        folder.write("input", input);
        let stdin = File::open(folder.path("input")).unwrap();
        Command::new(folder.path("spec")).args(args).stdin(stdin).output().unwrap().status.code()
    };
    let of_group = ["--group", "1-all_same"];
    assert_eq!(status("2 y b\n4 4\n", &of_group), Some(42));
    for input in ["2 y b\n4 5\n", "3 y b\n4 4 4\n", "2 x b\n4 4\n", "2 y a\n4 4\n"] {
        assert_eq!([status(input, &[]), status(input, &of_group)], [Some(42), Some(43)], "{input}");
    }
}

#[test]
fn a_group_whose_answers_are_all_alike_gets_a_warning() {
    if !has("python3") {
        return;
    }
    let reference = "n = int(input())\nprint('IMPOSSIBLE\\n' * n if n <= 10 else n)";
    let manifest = "version = 2\nreference = 'ref.py'\n\
        groups = [{ name = 'small', points = 40 }, { name = 'big', points = 60 }]";
    let folder = Folder::with(&[
        ("own/problem.toml", manifest),
        ("own/ref.py", reference),
        ("kattis/problem.yaml", "name: S\ntype: scoring"),
        ("kattis/.timelimit", "5"),
        ("kattis/submissions/accepted/ref.py", reference),
    ]);
    for (group, n) in [("small", 1), ("small", 3), ("big", 11), ("big", 50)] {
        let answer = if n <= 10 { "IMPOSSIBLE\r\n".repeat(n) } else { n.to_string() };
        folder.write(&format!("own/tests/{group}/{n}.in"), format!("{n}\n"));
        folder.write(&format!("kattis/data/secret/{group}/{n}.in"), format!("{n}\n"));
        folder.write(&format!("kattis/data/secret/{group}/{n}.ans"), answer);
    }
    for command in ["verify -p own", "build -p own", "verify -p kattis"] {
        let json = folder.refute(&format!("{command} --json")).exits(0).json();
        let warnings =
            json["warnings"].as_array().unwrap().iter().map(|text| text.as_str().unwrap());
        let alike = Vec::from_iter(warnings.filter(|text| text.starts_with("every answer")));
        assert!(matches!(alike[..], [only] if only.contains("small is `IMPOSSIBLE`")), "{alike:?}");
    }
}
