//! The time limit of a package that states none.

use crate::common::{Folder, has};
use crate::packages::kattis;

const MODERN: &str = "problem_format_version: 2025-09\n";

/// A C program that uses so much CPU time on test `b`, and then prints its input plus `error`.
fn spinning(seconds: f64, error: i32) -> String {
    format!(
        "#include <stdio.h>\n#include <time.h>\nint main(void) {{ int n; scanf(\"%d\", &n);\n\
         while (n == 2 && clock() < {seconds} * CLOCKS_PER_SEC);\nprintf(\"%d\\n\", n + {error}); }}"
    )
}

fn package(manifest: &str, submissions: &[(&str, f64)]) -> Folder {
    let folder = kattis(&[("p/problem.yaml", manifest)]);
    for (name, seconds) in submissions {
        let error = name.starts_with("wrong_answer").into();
        folder.write(&format!("p/submissions/{name}.c"), spinning(*seconds, error));
    }
    folder
}

fn limit_ms(folder: &Folder) -> u64 {
    let json = folder.refute("verify -p p --json").exits(0).json();
    assert_eq!(json["timing"]["derived"], true);
    json["timing"]["limit_ms"].as_u64().unwrap()
}

#[test]
fn an_accepted_submission_that_needs_more_than_the_usual_limit_sets_the_limit() {
    if !has("gcc") {
        return;
    }
    let folder = package("name: Spin", &[("accepted/fast", 0.0), ("accepted/slow", 2.22)]);
    let run = folder.refute("verify -p p").exits(0);
    run.prints("so it is 12 s, from 5 times the 2.").prints("slow.c takes here on secret/b/1");
}

#[test]
fn each_format_has_its_multiplier_its_resolution_and_its_submissions() {
    if !has("gcc") {
        return;
    }
    let submissions = [("accepted/a", 0.21), ("wrong_answer/w", 0.51)];
    let limit = |manifest: &str| limit_ms(&package(manifest, &submissions));
    assert_eq!(limit("limits: {time_multiplier: 10}"), 3000);
    assert_eq!(limit(MODERN), 2000);
    let keys = "limits: {time_resolution: 0.75, time_multipliers: {ac_to_time_limit: 3}}";
    assert_eq!(limit(&format!("{MODERN}{keys}")), 2250);
    for keys in ["time_resolution: 0", "time_multiplier: -1", "time_multiplier: nan"] {
        let run = package(&format!("limits: {{{keys}}}"), &[]).refute("verify -p p").exits(2);
        run.complains(keys.split(':').next().unwrap());
    }
}

#[test]
fn submissions_yaml_says_which_runs_bound_the_limit() {
    if !has("gcc") {
        return;
    }
    let folder = package(MODERN, &[("accepted/a", 0.0), ("other/b", 0.51)]);
    for (rules, expected) in [
        ("other: {permitted: [AC]}", 2000),
        ("other: {use_for_time_limit: lower}", 2000),
        ("other: {permitted: [AC], use_for_time_limit: false}", 1000),
        ("other: {secret/a: {permitted: [AC]}}", 1000),
        ("other: {secret/b: {permitted: [AC]}}", 2000),
    ] {
        folder.write("p/submissions/submissions.yaml", rules);
        assert_eq!(limit_ms(&folder), expected, "{rules}");
    }
}

#[test]
fn judge_stress_and_export_take_the_derived_limit_unless_one_is_given() {
    if !has("gcc") {
        return;
    }
    let folder = package("limits: {time_multiplier: 10}", &[("accepted/a", 0.31)]);
    folder.write("sol.c", spinning(2.1, 0));
    folder.refute("judge sol.c -p p").exits(0).complains("so it is 4 s, from 10 times");
    let given = folder.refute("judge sol.c -p p --time-limit 0.2").exits(1);
    assert!(!given.stderr.contains("states no time limit"), "{given:?}");
    folder.refute("export -p p --format kattis --out q").exits(0);
    assert_eq!(folder.read("q/.timelimit"), "4\n");

    // The cached limit goes with the submissions that gave it.
    folder.write("p/submissions/accepted/a.c", spinning(0.0, 0));
    folder.write("sol.c", spinning(1e6, 0));
    let run = folder.refute("stress sol.c -p p --time 1").complains("so it is 1 s");
    run.exits(3).prints("--time-limit");
}

#[test]
fn a_run_that_was_slow_only_once_does_not_raise_the_limit() {
    if !has("python3") {
        return;
    }
    let folder = kattis(&[("p/problem.yaml", "limits: {time_multiplier: 1, time_resolution: 2}")]);
    let script = format!(
        "import os, time\nmark = {:?}\nif not os.path.exists(mark):\n    open(mark, 'w').close()\n    \
         while time.process_time() < 2.1: pass\nprint(input())",
        folder.path("mark")
    );
    folder.write("p/submissions/accepted/a.py", script);
    folder.refute("verify -p p --no-sandbox -j 1").exits(0).prints("so it is 2 s");
}

#[test]
fn a_derived_limit_blames_neither_a_near_miss_nor_the_tests() {
    if !has("gcc") {
        return;
    }
    let folder = package("", &[("accepted/a", 0.0), ("wrong_answer/w", 1.1)]);
    folder.refute("verify -p p").exits(0).prints("w.c should not time out, but takes");
    let folder = package("", &[("accepted/a", 0.21), ("time_limit_exceeded/t", 0.5)]);
    let run = folder.refute("verify -p p").exits(1).prints("no derived time limit fits it");
    assert!(run.stdout.contains("a.c takes here") && !run.stdout.contains("--harden"), "{run:?}");
}

#[test]
fn with_nothing_to_derive_it_from_the_limit_is_the_usual_one() {
    let folder = kattis(&[("p/submissions/accepted/a.hs", "")]);
    folder.refute("judge cat -p p").exits(0).complains("derive one from, so it is 2 s");
}
