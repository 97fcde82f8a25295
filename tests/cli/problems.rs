//! `refute problems`, and loading a problem.

use crate::common::Folder;

#[test]
fn the_bundled_problems_are_listed_with_files_that_exist() {
    let folder = Folder::new();
    folder.refute("problems").exits(0).prints("first-chess  First Chess");
    let json = folder.refute("problems --json").exits(0).json();
    let problems = json["problems"].as_array().unwrap();
    assert!(problems.len() >= 3);
    for problem in problems {
        let unpacked = problem["folder"].as_str().unwrap();
        assert!(!folder.read(&format!("{unpacked}/statement.md")).is_empty());
    }
}

#[test]
fn an_unknown_problem_gets_a_suggestion_and_the_list() {
    let run = Folder::new().refute("solve --problem frist-chess").exits(2);
    run.complains("did you mean `first-chess`?").complains("king-placement, pawn-duel");
}

#[test]
fn a_broken_manifest_is_explained() {
    for (manifest, complaint) in [
        (
            "version = 1\ntimelimit = 2",
            "line 2: unknown key `timelimit`; did you mean `time_limit`?",
        ),
        ("version = 1\n[[solutions]]\npath = 'a'\nexpct = 'WA'", "did you mean `expect`?"),
        ("version = 1\ntitle = Sum", "line 2: "),
        ("title = 'Sum'", "there is no version"),
        ("version = 3\nnew_key = 1", "this release of refute reads `version = 1` or 2, not 3"),
        ("version = 1\ntime_limit = -1", "a time limit is in seconds"),
        ("version = 1\nmemory_limit = 268435456", "a memory limit is in MiB"),
        ("version = 1\nreference = 'sol.cpp'", "there is no file p/sol.cpp"),
    ] {
        let run = Folder::with(&[("p/problem.toml", manifest)]).refute("solve --problem p");
        run.exits(2).complains("p/problem.toml: ").complains(complaint);
    }
}
