//! Neither a warm start nor the skipping of repeats changes what a search concludes.

use crate::common::{Folder, has};

/// A Python program that does `warm` after a warm start, and `cold` otherwise.
fn two_faced(warm: &str, cold: &str) -> String {
    format!("import sys\nif '__park__' in sys.modules:\n    {warm}\nelse:\n    {cold}\n")
}

#[test]
fn a_helper_that_fails_only_when_warm_is_started_cold() {
    if !has("python3") {
        return;
    }
    let folder = Folder::with(&[
        ("in.spec", "n: 1..20"),
        (
            "judge.py",
            &two_faced(
                "sys.exit(1)",
                "sys.exit(len({open(name, 'rb').read() for name in sys.argv[1:]}) > 1)",
            ),
        ),
        ("echo.py", &two_faced("sys.exit(1)", "print(input())")),
    ]);
    for programs in ["cat --checker judge.py", "cat --validator judge.py", "echo.py"] {
        let run = folder.refute(&format!("stress cat {programs} --spec in.spec --exhaustive"));
        run.exits(0).prints("All 20 inputs agree").complains("goes on with ordinary starts");
    }
}

#[test]
fn repeats_are_not_counted_and_end_only_a_search_without_a_set_time() {
    let folder = Folder::with(&[("gen.sh", "echo $(($1 % 5))")]);
    let stress =
        |flags| folder.refute(&format!("stress cat cat --gen 'sh gen.sh' {flags}")).exits(0);
    stress("--runs 100 --verbose").prints("on 5 inputs").prints("only repeats came");
    let json = stress("--runs 100 --json").json();
    assert!(json["runs"] == 5 && json["repeats"].as_u64() > Some(0), "{json}");
    // A busy machine can only make this search longer, and its inputs fewer.
    let json = stress("--time 1.5 --json").json();
    assert!(json["runs"].as_u64() <= Some(5) && json["seconds"].as_f64() >= Some(1.5), "{json}");
}

#[test]
fn cold_turns_off_packed_cases() {
    let folder = Folder::with(&[("in.spec", "cases t: 1..100 { x: 1..1e9 }")]);
    let stress =
        |flags| folder.refute(&format!("stress cat cat --spec in.spec --runs 60 {flags}")).exits(0);
    assert!(stress("--json").json()["cases"].as_u64() > Some(600));
    assert_eq!(stress("--cold --json").json()["cases"], 60);
    stress("--cold --verbose").prints("several cases in one input");
}

#[test]
fn a_solution_that_cannot_start_warm_is_named_once() {
    if !crate::common::has("node") {
        return;
    }
    let folder = Folder::with(&[("in.spec", "n: 1..1000"), ("sol.js", "require('child_process')")]);
    let run = folder.refute("stress sol.js --spec in.spec --runs 5 --unguided").exits(0);
    assert_eq!(run.stderr.matches("sol.js cannot start warm").count(), 1, "{}", run.stderr);
}

#[test]
fn a_generator_that_takes_its_seed_for_a_size_is_stopped_with_a_hint() {
    let folder = Folder::with(&[("gen.sh", "yes 1 | head -c 200000000"), ("slow.sh", "sleep 600")]);
    for generator in ["gen.sh", "slow.sh"] {
        let command = format!("stress cat cat --gen 'sh {generator}' --time 0.5 --jobs 1");
        folder.refute(&command).exits(2).complains("If it takes a size");
    }
}
