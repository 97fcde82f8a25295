//! `refute judge`.

use serde_json::{Value, json};

use crate::common::Folder;

fn column(rows: &Value, key: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

#[test]
fn tests_get_their_verdicts_in_natural_order() {
    let folder = Folder::with(&[
        ("t/1.in", "echo 1"),
        ("t/1.ans", "1\r\n"),
        ("t/2.in", "echo 3; echo oops >&2"),
        ("t/2.out", "2"),
        ("t/10.in", "exit 5"),
        ("t/10.ans", ""),
        ("t/more/1.in", "while :; do :; done"),
        ("t/more/1.ans", ""),
    ]);
    std::os::unix::fs::symlink("..", folder.path("t/more/back")).unwrap();
    let json = folder.refute("judge sh --tests t --time-limit 0.2 --json").exits(1).json();
    let solution = &json["solutions"][0];
    assert_eq!(column(&solution["tests"], "name"), json!(["1", "2", "10", "more/1"]));
    assert_eq!(column(&solution["tests"], "verdict"), json!(["AC", "WA", "RE", "TLE"]));
    assert_eq!((&solution["verdict"], &solution["score"]), (&json!("WA"), &json!(25.0)));

    folder
        .refute("judge sh --tests t --time-limit 0.2")
        .prints("Wrong answer on test 2; passed 1 of 4 tests")
        .prints("  expected 2\n  got      3\n  stderr   oops\n");
}

#[test]
fn a_solution_that_does_not_compile_does_not_stop_the_rest() {
    let folder =
        Folder::with(&[("t/1.in", "1"), ("t/1.ans", "1"), ("broken.rs", "fn main() { x }")]);
    let json = folder.refute("judge broken.rs cat --tests t --json").exits(1).json();
    assert_eq!(column(&json["solutions"], "verdict"), json!(["CE", "AC"]));
    assert!(json["solutions"][0]["message"].as_str().unwrap().contains("`x`"));
}

#[test]
fn a_missing_answer_needs_a_reference_that_works() {
    let folder = Folder::with(&[("t/1.in", "7\n"), ("empty/notes.txt", "")]);
    folder.refute("judge cat --tests empty").exits(2).complains("no tests in empty");
    folder.refute("judge cat --tests t").exits(2).complains("t/1.in has no answer");
    folder.refute("judge cat --tests t --reference cat").exits(0).prints("Accepted on 1 test");
    folder.refute("judge true --tests t --reference cat").exits(1).prints("expected 7");
    let run = folder.refute("judge cat --tests t --reference false");
    run.exits(2).complains("the reference false failed on t/1.in: it exited with code 1");
}

#[test]
fn the_current_folders_problem_applies_unless_a_flag_overrides_it() {
    let folder = Folder::with(&[
        ("problem.toml", "\u{feff}version = 1\r\n\r\n time_limit = 1\r\nchecker = \"nocase\"\r\n"),
        ("samples/1.in", "yes"),
        ("samples/1.ans", "YES"),
    ]);
    folder.refute("judge cat").exits(0);
    folder.refute("judge cat --checker tokens").exits(1).prints("differ only in letter case");
}

#[test]
fn passing_tests_take_one_line_in_all() {
    let folder = Folder::new();
    for name in (1..=9).flat_map(|n| [format!("t/{n}.in"), format!("t/{n}.ans")]) {
        folder.write(&name, "");
    }
    let run = folder.refute("judge cat --tests t").exits(0).prints("Accepted on 9 tests");
    assert_eq!(run.stdout.lines().count(), 3, "{}", run.stdout);
}

#[test]
fn a_wrong_answer_names_its_case_and_shows_that_input() {
    let folder = Folder::with(&[
        ("in.spec", "cases t: 1..9 { n: 1..99 }"),
        ("t/1.in", "3\n11\n22\n33\n"),
        ("t/1.ans", "11\n0\n33\n"),
    ]);
    let run = folder.refute("judge 'tail -n +2' --tests t --spec in.spec").exits(1);
    run.prints("(case 2 of 3)").prints("  case 2   22\n");
}

#[test]
fn a_run_that_prints_a_score_and_fails_earns_nothing_and_blocks_what_depends_on_it() {
    let groups = "version = 1\n[[groups]]\nname = 'a'\npoints = 20\n\
                  [[groups]]\nname = 'b'\npoints = 30\ndepends_on = ['a']\n\
                  [[groups]]\nname = 'c'\npoints = 50\n";
    let folder = Folder::with(&[("problem.toml", groups)]);
    for (group, script) in [("a", "echo points 100; exit 7"), ("b", ""), ("c", "")] {
        folder.write(&format!("tests/{group}/1.in"), script);
        folder.write(&format!("tests/{group}/1.ans"), "");
    }
    folder.refute("judge sh").exits(1).prints("needs a").prints("Score 50 of 100");
}

#[test]
fn a_result_just_over_the_time_limit_is_rerun_and_marked() {
    if !crate::common::has("cc") {
        return;
    }
    let spin = "#include <stdio.h>\n#include <time.h>\nint main(void) { double s; \
                if (scanf(\"%lf\", &s)) while (clock() < s * CLOCKS_PER_SEC); }";
    let folder = Folder::with(&[("spin.c", spin)]);
    for (test, seconds) in ["0", "0.45", "9"].iter().enumerate() {
        folder.write(&format!("t/{test}.in"), seconds);
        folder.write(&format!("t/{test}.ans"), "");
    }
    let json = folder.refute("judge spin.c --tests t --time-limit 0.4 --json").exits(1).json();
    let tests = &json["solutions"][0]["tests"];
    assert_eq!(column(tests, "verdict"), json!(["AC", "TLE", "TLE"]));
    assert_eq!((&tests[0]["close"], &tests[2]["close"]), (&json!(false), &json!(false)));
    // On a crowded machine it may meet the wall limit before it has used its time.
    assert!(tests[1]["close"] == true || tests[1]["wall_ms"].as_u64() >= Some(1800));
}

#[test]
fn every_kind_of_failure_gets_its_verdict_and_the_next_test_runs() {
    let scripts = [r"printf '\377\376'", "yes", "x=1; while :; do x=$x$x; done", "echo 1"];
    let folder = Folder::new();
    for (number, script) in scripts.iter().enumerate() {
        folder.write(&format!("t/{number}.in"), script);
        folder.write(&format!("t/{number}.ans"), "1");
    }
    let json = folder
        .refute("judge sh --tests t --memory-limit 32 --time-limit 20 --json")
        .exits(1)
        .json();
    let tests = &json["solutions"][0]["tests"];
    assert_eq!(column(tests, "verdict"), json!(["WA", "OLE", "MLE", "AC"]));
}

#[test]
fn a_slow_compiler_costs_a_solution_none_of_its_time() {
    let folder = Folder::with(&[("t/1.in", "echo 1"), ("t/1.ans", "1"), ("a.slow", "")]);
    let language = "[slow]\nname = 'Slow'\nextensions = ['slow']\ntools = ['sh']\n\
                    compile = ['-c', 'sleep 3']\nrun = ['{tool}']\n";
    folder.write("config/refute/languages.toml", language);
    let mut command = folder.command("judge a.slow --tests t --time-limit 0.5");
    let output = command.env("XDG_CONFIG_HOME", folder.path("config")).output().unwrap();
    assert!(output.status.success(), "{output:?}");
}

#[test]
fn an_answer_without_its_input_is_an_error() {
    let folder =
        Folder::with(&[("t/1.in", "1"), ("t/1.out", "1"), ("t/2.inn", "2"), ("t/2.out", "2")]);
    folder.refute("judge cat --tests t").exits(2).complains("2.out looks like an answer");
}
