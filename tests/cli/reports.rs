//! What a contestant reads first, and what differs between this machine and the judge's.

use crate::common::{Folder, has};
use crate::suspects::{FIRST, LARGEST, PROMISE, SPEC, statement};

#[test]
fn three_lines_give_the_result_the_trust_in_it_and_the_next_command() {
    if !has("python3") {
        return;
    }
    let folder = Folder::with(&[
        ("statement.txt", &statement("", "The largest.")),
        ("sol.py", FIRST),
        ("brute.py", LARGEST),
    ]);
    let opening = |arguments: &str, status| {
        let run = folder.refute(&format!("stress sol.py --seed 1 {arguments}")).exits(status);
        (Vec::from_iter(run.stdout.lines().map(String::from)), run.stderr)
    };
    let (lines, _) = opening("", 1);
    assert!(lines[0].starts_with("Wrong answer"));
    assert_eq!(
        lines[1],
        "This is a bug: the input keeps to statement.txt, and brute.py is taken to be right."
    );
    assert!(lines[2].starts_with("Saved to") && lines[2].ends_with("--replay"));

    folder.write("statement.txt", statement(PROMISE, "The largest."));
    let (lines, _) = opening("", 3);
    assert_eq!(lines[1], format!("It is a bug only if: the input obeys \"{PROMISE}\""));
    assert!(lines[2].ends_with("refute add spec"));

    folder.write("statement.txt", statement("", "The largest.").replace("<= 20", "<= 200000"));
    folder.write("sol.py", format!("{LARGEST}# mended\n"));
    let (lines, notes) = opening("--runs 300", 0);
    assert!(notes.contains("What failed before passes now"));
    assert_eq!(lines[1], "Answers were compared with brute.py. Tried n up to 5, a up to 2e5.");
    assert_eq!(lines.len(), 3);
    assert!(opening("--runs 300 --verbose", 0).0[3].starts_with("The search reached"));
}

#[test]
fn a_crashs_line_comes_before_the_input() {
    if !has("python3") {
        return;
    }
    let folder =
        Folder::with(&[("input.spec", "n: 0..9\n"), ("sol.py", "print(1 // int(input()))\n")]);
    let text = folder.refute("stress sol.py --seed 1").exits(1).stdout;
    assert!(text.find("  crash ").unwrap() < text.find("  input ").unwrap(), "{text}");
}

#[test]
fn what_differs_on_windows_is_named() {
    if !has("gcc") {
        return;
    }
    let square = |kind: &str, format: &str| {
        format!(
            "#include <stdio.h>\nint main() {{\n{kind} n = 0; scanf(\"{format}\", &n); printf(\"{format}\\n\", n * n); }}\n"
        )
    };
    let folder = Folder::with(&[
        ("large.spec", "n: 1..1e9\n"),
        ("small.spec", "n: 1..1000\n"),
        ("right.c", &square("long long", "%lld")),
        ("windows.c", &square("long long", "%I64d")),
        ("long.c", &square("long", "%ld")),
    ]);
    let search = |solution: &str, spec: &str| {
        folder.refute(&format!("stress {solution} right.c --spec {spec}.spec --seed 1 --runs 200"))
    };
    search("windows.c", "large").exits(3).complains("windows.c:3 uses `%I64d`");
    search("long.c", "large")
        .exits(0)
        .complains("long.c:3: the solution fails where `long` has 32 bits");
    assert!(!search("long.c", "small").exits(0).stderr.contains("32 bits"));
}

#[test]
fn a_natural_attempt_at_a_spec_works_or_gets_the_spelling() {
    let folder = Folder::new();
    let generate = |spec: &str| {
        folder.write("input.spec", spec);
        folder.refute("gen --spec input.spec --seed 1")
    };
    generate("repeat 1 { a: 5..5, b: 5..5 } until 0 -1").exits(0).prints("5 5\n0 -1\n");
    for (attempt, spelling) in [
        ("require (n, n) != (1, 1)", "`a != c || b != d`"),
        ("require n > 1 and n < 9", "`&&`"),
        ("require not (n == 1)", "`!(…)`"),
        ("require |n| > 1", "`abs(x)`"),
        ("a[i]: 1..9", "`a[n]: 1..9`"),
        ("for i in 1..n { a: 1..9 }", "`repeat i in 1..n { … }`"),
        ("k: [1, 5]", "`1..n`"),
        ("k: 1..10**5", "`10^5`"),
        ("a[n]: 1..9, distinct", "`distinct` after the range"),
    ] {
        generate(&format!("n: 1..9\n{attempt}")).exits(2).complains(spelling);
    }
}

#[test]
fn a_rule_that_a_spec_still_calls_open_keeps_a_failure_a_suspect() {
    if !has("python3") {
        return;
    }
    let text = statement(PROMISE, "The largest.");
    let folder =
        Folder::with(&[("statement.txt", &text), ("sol.py", FIRST), ("brute.py", LARGEST)]);
    folder.refute("add spec").exits(0).prints("Settle each `# Open:` line");
    folder.refute("stress sol.py --seed 1").exits(3).prints("which input.spec calls open");
    folder.write("input.spec", folder.read("input.spec").replace("# Open:", "#"));
    folder.refute("stress sol.py --seed 1").exits(1);
}

#[test]
fn a_validator_beside_a_strangers_solution_is_not_taken() {
    if !has("python3") {
        return;
    }
    let folder = Folder::with(&[
        ("in.spec", SPEC),
        ("brute.py", LARGEST),
        ("ann/sol.py", FIRST),
        ("ann/validator.py", "assert input() == '1'\n"),
    ]);
    folder.refute("stress ann/sol.py brute.py --spec in.spec --seed 1 --runs 200").exits(1);
}

#[test]
fn an_interactive_statement_asks_for_an_interactor_and_gives_the_format_of_a_hack() {
    let text = "This is an interactive problem.\nInput\nRead the replies.\nHacks\n\
        Use this format. The only line contains an integer x (1 <= x <= 99).\n";
    let folder = Folder::with(&[
        ("statement.txt", text),
        ("sol.py", "print(1)\n"),
        ("samples/1.in", "<\n=\n"),
        ("samples/1.ans", "50\n25\n"),
    ]);
    for command in ["stress", "judge"] {
        folder.refute(&format!("{command} sol.py")).exits(2).complains("`refute add interactor`");
    }
    folder.refute("add spec").exits(0);
    assert_eq!(folder.read("input.spec"), "x: 1..99\n");
}
