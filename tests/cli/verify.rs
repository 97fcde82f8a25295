//! `refute verify` and `refute build --harden`, on a problem that asks to double a number.

use std::process::{Command, Stdio};
use std::thread;
use std::time::Duration;

use crate::common::{Folder, Run, has};

const MANIFEST: &str = r#"version = 1
time_limit = 600
spec = "input.spec"
reference = "right.py"
[[solutions]]
path = "wrong.py"
expect = "WA"
[[tests]]
name = "small"
count = 1
with = ["n=2"]
"#;

/// Its wrong solution fails from 40 on, which no test reaches.
fn weak_problem() -> Folder {
    Folder::with(&[
        ("problem.toml", MANIFEST),
        ("input.spec", "n: 1..100\n"),
        ("right.py", "print(2 * int(input()))\n"),
        ("wrong.py", "print(2 * (int(input()) % 40))\n"),
        ("samples/1.in", "1\n"),
        ("samples/1.ans", "2\n"),
    ])
}

#[test]
fn weak_tests_are_exposed_and_a_killing_test_is_named() {
    if !has("python3") {
        return;
    }
    let folder = weak_problem();
    let run = folder.refute("verify").exits(1).prints("no test makes it fail");
    run.prints("n is never 100; the nearest is 2").prints("Suggested limit: ");

    folder.write("tests/large.in", "100\n");
    folder.refute("verify").exits(0).prints("killed by 1 of 3: large");
    let json = folder.refute("verify --json").exits(0).json();
    assert_eq!(json["unreached"], serde_json::json!([]));
    assert_eq!(json["solutions"][1]["verdict"], "WA");

    folder.write("wrong.py", "exit(3)\n");
    folder.refute("verify").exits(1).prints("RE on samples/1");
}

#[test]
fn a_checker_that_accepts_junk_or_rejects_the_answers_is_a_fault() {
    if !has("python3") {
        return;
    }
    let folder = weak_problem();
    folder.write("lax.py", "exit(0)\n");
    folder.write("harsh.py", "exit(1)\n");
    folder.refute("verify --checker lax.py").exits(1).prints("error: the checker accepts junk");
    folder.refute("verify --checker harsh.py").exits(1).prints("error: the checker rejects the");
}

#[test]
fn hardening_adds_the_smallest_counterexample_once_and_replaces_nothing() {
    if !has("python3") {
        return;
    }
    let folder = weak_problem();
    folder.write("tests/hardened/wrong.in", "7\n");
    // Each search ends at a failure or when it has tried every input, long before its time is up.
    folder
        .refute("build --harden --time 6000")
        .exits(0)
        .complains("hardened/wrong-2.in, which kills");
    assert_eq!(folder.read("tests/hardened/wrong.in"), "7\n");
    assert_eq!(folder.read("tests/hardened/wrong-2.in"), "40\n");
    assert_eq!(folder.read("build/hardened/wrong-2.ans"), "80\n");
    folder.refute("verify --all").exits(0).prints("hardened/wrong-2");
    let again = folder.refute("build --harden --json").exits(0).json();
    assert_eq!(again["survivors"], serde_json::json!([]));

    folder.write("wrong.py", folder.read("right.py"));
    folder.refute("build --harden --time 6000").exits(1).complains("wrong.py still passes");
    folder.refute("build --harden --problem first-chess").exits(2).complains("bundled");
}

#[test]
fn a_solution_whose_toolchain_is_missing_is_not_judged_and_is_no_fault() {
    if !has("python3") {
        return;
    }
    let folder = weak_problem();
    folder.write("tests/large.in", "100\n");
    folder.write(
        ".config/refute/languages.toml",
        "[rare]\nname = 'Rare'\nextensions = ['rare']\ntools = ['no-such-interpreter']\nrun = ['{tool}', '{source}']",
    );
    folder.write("other.rare", "double");
    folder.write(
        "problem.toml",
        format!("{MANIFEST}[[solutions]]\npath = 'other.rare'\nexpect = 'AC'"),
    );
    let run = folder.refute("verify").exits(2).complains("1 of 3 solutions could not be judged");
    let run = run.prints("Not judged: other.rare").prints("no-such-interpreter");
    let run = run.prints("ok   wrong.py").prints("has 1 unjudged solution:");
    assert!(!run.stdout.contains("FAIL"), "{}", run.stdout);
    assert_eq!(folder.refute("verify --json").exits(2).json()["passed"], false);

    // A fault of the data does not explain the missing verdict.
    folder.write("lax.py", "exit(0)\n");
    folder.refute("verify --checker lax.py").exits(2).prints("error: the checker accepts junk");
}

#[test]
fn only_a_kattis_package_asks_its_validators_for_42() {
    if !has("python3") {
        return;
    }
    let folder = Folder::with(&[
        ("problem.toml", "version = 2\nvalidator = 'input_validators/v.py'"),
        ("input_validators/v.py", "exit(0)"),
        ("tests/1.in", "1\n"),
        ("tests/1.ans", "1\n"),
    ]);
    folder.refute("verify").exits(0);
}

#[test]
fn ready_made_tests_are_held_to_the_validator_and_their_groups() {
    if !has("python3") {
        return;
    }
    let groups = "[[groups]]\nname = 'g'\nwith = ['n=1..8']\n[[groups]]\nname = 'none'";
    let folder = Folder::with(&[
        ("problem.toml", &format!("version = 1\nspec = 's'\nvalidator = 'v.py'\n{groups}")),
        ("s", "n: 1..100\nm: 1..2\n"),
        ("v.py", "assert open(0, 'rb').read(3) in (b'1\\n1', b'9\\n1'), 'unlucky'\n"),
        ("tests/g/fine.in", "1\r\n1\r\n"),
        ("tests/g/large.in", "9\n1\n"),
        ("tests/odd.in", "13\n1\n"),
    ]);
    for name in ["g/fine", "g/large", "odd"] {
        folder.write(&format!("tests/{name}.ans"), "0\n");
    }
    let run = folder.refute("verify").exits(1).prints("has 2 faults");
    let run = run.prints("test g/large: it breaks its group's limits (n=1..8)");
    let run = run.prints("test odd: the validator").prints("the group none has no tests");
    let run = run.prints("in the group g, n is never 8; the nearest is 1");
    assert!(!run.stdout.contains("in the group g, m"), "{}", run.stdout);

    folder.write("problem.toml", folder.read("problem.toml") + "\npoints = 5\n");
    folder.refute("verify").exits(1).prints("has 3 faults").prints("no tests to earn its points");
}

#[test]
fn a_brute_force_alone_answers_the_tests_and_a_duplicate_is_reported() {
    if !has("python3") {
        return;
    }
    let folder = Folder::with(&[
        ("problem.toml", "version = 1\nbrute = 'b.py'"),
        ("b.py", "print(input())\n"),
        ("tests/1.in", "1\n"),
        ("tests/2.in", "1\n"),
    ]);
    folder.refute("verify").exits(0).prints("test 2 is a duplicate of 1");
}

#[test]
fn a_partially_accepted_solution_may_not_get_every_point() {
    if !has("python3") {
        return;
    }
    let folder = Folder::with(&[
        ("p/problem.yaml", "type: scoring"),
        ("p/data/testdata.yaml", "grader_flags: ignore_sample\non_reject: continue"),
        ("p/data/secret/testdata.yaml", "accept_score: 50\ngrader_flags: always_accept"),
    ]);
    for (number, name) in ["sample/1", "secret/a/1", "secret/b/1"].iter().enumerate() {
        for end in ["in", "ans"] {
            folder.write(&format!("p/data/{name}.{end}"), format!("{number}\n"));
        }
    }
    let verify = |solution| {
        folder.write("p/submissions/partially_accepted/s.py", solution);
        folder.refute("verify --problem p")
    };
    verify("print(1)").exits(0);
    verify("print(7)").exits(0).prints("should score some points, but gets 0");
    verify("print(max(1, int(input())))").exits(1).prints("it scores all 100 points");
}

#[test]
fn ctrl_c_shows_what_was_found_so_far_and_verifies_nothing() {
    if !has("python3") {
        return;
    }
    let manifest = "version = 1\ntime_limit = 60\n[[solutions]]\npath = 'wrong.py'\nexpect = 'AC'\n\
                    [[solutions]]\npath = 'slow.py'\nexpect = 'AC'";
    let files =
        [("problem.toml", manifest), ("wrong.py", ""), ("tests/1.in", "1"), ("tests/1.ans", "1")];
    let folder = Folder::with(&files);
    let started = folder.path("started");
    folder.write("slow.py", format!("import time\nopen({started:?}, 'w')\ntime.sleep(60)"));
    let mut refute = folder.command("verify --no-sandbox").stdout(Stdio::piped()).spawn().unwrap();
    while !started.exists() && refute.try_wait().unwrap().is_none() {
        thread::sleep(Duration::from_millis(5));
    }
    Command::new("kill").args(["-INT", &refute.id().to_string()]).status().unwrap();
    let run = Run::from(refute.wait_with_output().unwrap()).exits(2);
    run.prints("FAIL wrong.py").prints("1 fault so far, after 1 of 2 solutions");
}
