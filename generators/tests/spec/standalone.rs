//! The exported validator, compiled with plain `rustc`.

use crate::random_spec::Dice;
use crate::{generate, scale, spec};
use refute_generators::Strictness;
use std::collections::HashSet;
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

/// Between them, every form of the language but the open-ended `repeat`, which must come last.
const FORMS: [&str; 16] = [
    r#"word: pattern("(ab|[c-e\\\"]){1,3}x?") # A "quoted" comment, with \ and é."#,
    r#"name: string(1..4, "a-z"), op: "add" | "del", coin: 1 | 2 | 5, "?""#,
    "n: 2..6; a[n]: -5..20 sorted; b[n]: 0..1_000 distinct; l: 1..n, r: l..n, same: n",
    "x: -1..1 decimals 3, y: 0..1 decimals exactly 2, huge: -10^30..1e30",
    "n: 1..6; s: brackets(2*n); p[n]: permutation; q[n]: permutation from 0",
    "n: 1..6; up[n-1]: parents; down[n-1]: parents from 0",
    "n: 2..6; tree n { u, v, w: 1..9 }; tree n from 0 { f, g }",
    "n: 2..6, m: 1..9; graph n, m simple connected { u, v }",
    "n: 2..6, m: 0..6; graph n, m acyclic { u, v }; graph n, m directed from 0 { f, g }",
    "n: 1..4; repeat i in 1..n { row[i]: 0..9 }",
    "cases t: 1..3 { n: 1..4; a[n]: 0..9 }; require sum(n) <= 6",
    r#"n: 1..3; repeat n { line: string(3, ".S") }; require count(line, "S") == 1"#,
    "n: 1..5; repeat n { u: 1..3, v: 1..3 }; require distinct(u, v)",
    "n: 2..5; a[n]: -3..3; require min(a) <= a[1] <= max(a) && count(a > 0) >= count(a, 0)",
    "l: -9..9, r: 1..9; require !(l == r) && (abs(l) % 2 == 0 || max(l, r) / 2 > min(l, 1))",
    r#"s: string(2..4, "ab"); require len(s) != 3 || s[1] != s[2]"#,
];

/// One spec for all the forms, so that `rustc` runs once. An input's first line names its form.
fn every_form() -> String {
    let layouts: Vec<_> =
        FORMS.iter().enumerate().map(|(at, form)| format!("{{ {at}\n{form}\n}}")).collect();
    format!("either {}\nrepeat 1..2 {{ \"end\" }}\n", layouts.join(" or "))
}

#[test]
fn the_standalone_validator_says_what_strict_validation_says() {
    let spec = spec(&every_form(), "");
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("standalone");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("validator.rs"), spec.standalone_validator(&[])).unwrap();
    let mut rustc = Command::new("rustc");
    rustc.args(["--edition=2021", "-Dwarnings", "validator.rs"]).current_dir(&folder);
    assert!(rustc.status().unwrap().success());

    let mut dice = Dice::new(1);
    let mut seen = HashSet::new();
    for seed in 0..600 {
        let valid = generate(&spec, seed, scale(6, 20));
        let mut input = valid.clone().into_bytes();
        let (at, byte) = (dice.below(input.len()), dice.pick(b" \r\n-019ax\xff"));
        match seed % 4 {
            0 => {}
            1 => input[at] = byte,
            2 => input.insert(at, byte),
            _ => _ = input.remove(at),
        }
        fs::write(folder.join("input"), &input).unwrap();
        let stdin = File::open(folder.join("input")).unwrap();
        let run = Command::new(folder.join("validator")).stdin(stdin).output().unwrap();
        let expected = match spec.validate(&input, Strictness::Strict) {
            Ok(_) => (Some(42), String::new()),
            Err(error) => (Some(43), format!("{error}\n")),
        };
        assert_eq!((run.status.code(), String::from_utf8(run.stderr).unwrap()), expected);
        seen.insert((valid.lines().next().map(String::from), expected.0));
    }
    assert_eq!(seen.len(), 2 * FORMS.len(), "each form should be both accepted and refused");
}
