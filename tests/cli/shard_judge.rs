//! `refute judge --shard`, whose merged result is that of one run.

use serde_json::{Value, json};

use crate::common::{Folder, has};
use crate::shards::run_shards;

const PROBLEM: &str = r#"
version = 1
spec = "input.spec"
reference = "right.py"
[[groups]]
name = "a"
points = 10
[[groups]]
name = "b"
points = 70
scoring = "per-test"
[[groups]]
name = "c"
points = 20
depends_on = ["b"]
"#;

/// A solution that repeats each case's number `x` as `answer`.
fn solution(answer: &str) -> String {
    format!("for _ in range(int(input())):\n    x = int(input())\n    print({answer})\n")
}

fn contest() -> Folder {
    let folder = Folder::with(&[
        ("problem.toml", PROBLEM),
        ("input.spec", "cases t: 1..9 {\nx: 0..9\n}\n"),
        ("right.py", &solution("x")),
        ("s/right.py", &solution("x")),
        ("s/mixed.py", &solution("1 // 0 if x == 5 else 0 if x in (3, 4) else x")),
        ("s/broken.py", "print("),
    ]);
    for (x, name) in ["a/1", "a/2", "b/1", "b/2", "b/3", "b/10", "c/1"].iter().enumerate() {
        folder.write(&format!("tests/{name}.in"), format!("2\n9\n{x}\n"));
    }
    folder
}

/// The solutions, without what varies from run to run.
fn untimed(mut result: Value) -> Value {
    let solutions = result["solutions"].as_array_mut().unwrap();
    for test in solutions.iter_mut().flat_map(|it| it["tests"].as_array_mut().unwrap()) {
        let varies = ["cpu_ms", "wall_ms", "memory_kib"];
        test.as_object_mut().unwrap().retain(|key, _| !varies.contains(&key.as_str()));
    }
    result["solutions"].take()
}

#[test]
fn merged_shards_equal_one_run_even_if_some_have_no_tests() {
    if !has("python3") {
        return;
    }
    let folder = contest();
    let whole = untimed(folder.refute("judge s --json").exits(1).json());
    let (mixed, table) = (&whole[1], folder.refute("judge s --csv whole.csv").stdout);
    assert_eq!((&mixed["verdict"], &mixed["score"]), (&json!("WA"), &json!(27.5)));
    assert_eq!(mixed["tests"][3]["case"]["number"], 2);
    for count in [3, 8] {
        let files = run_shards(&folder, "judge s", count);
        assert_eq!(untimed(folder.refute(&format!("merge {files} --json")).exits(1).json()), whole);
        assert_eq!(
            folder.refute(&format!("merge {files} --csv merged.csv")).exits(1).stdout,
            table
        );
        assert_eq!(folder.read("merged.csv"), folder.read("whole.csv"));
    }
    folder.refute("judge s --shard 8/8").exits(0).complains("takes 0 of 7 tests");
}

fn echoes() -> Folder {
    let folder = Folder::new();
    for name in ["1.in", "1.ans", "2.in", "2.ans", "3.in", "3.ans"] {
        folder.write(&format!("t/{name}"), &name[..1]);
    }
    folder
}

#[test]
fn partial_credit_survives_merging() {
    let folder = echoes();
    let judge =
        r#"judge cat --tests t --checker "sh -c 'echo 0.\$(cat \$1)' sh" --checker-protocol cms"#;
    let whole = untimed(folder.refute(&format!("{judge} --json")).json());
    assert_eq!(whole[0]["score"], 20.0);
    let files = run_shards(&folder, judge, 2);
    assert_eq!(untimed(folder.refute(&format!("merge {files} --json")).json()), whole);
}

#[test]
fn a_solution_that_one_shard_could_not_judge_has_no_verdict() {
    let folder = echoes();
    let judge = r#"judge "grep -v 9" "sed /2/d" --tests t --checker "sh -c 'test -s \$2 || exit 3; ! grep -q junk \$2' sh""#;
    let whole = untimed(folder.refute(&format!("{judge} --json")).exits(2).json());
    let files = run_shards(&folder, judge, 2);
    let merged = folder.refute(&format!("merge {files} --json")).exits(2);
    assert_eq!(untimed(merged.complains("1 of 2 solutions could not be judged").json()), whole);
}

#[test]
fn no_solution_passes_on_some_of_the_shards_or_on_other_tests() {
    let folder = echoes();
    let files = run_shards(&folder, "judge cat --tests t", 3);
    folder.refute(&format!("merge {files}")).exits(0).prints("Accepted on 3 tests");
    let run = folder.refute("merge 1.json 3.json --json --csv r.csv").exits(2);
    let result = run.complains("shard 2 of 3 is missing").json();
    assert_eq!(result["shards"], json!({"count": 3, "missing": [2]}));
    assert!(result["solutions"][0]["verdict"].is_null() && !folder.path("r.csv").exists());

    folder.write("2.json", folder.read("3.json").replace("3/3", "2/3"));
    folder.refute(&format!("merge {files}")).exits(2).complains("2.json does not hold");
    folder.write("t/1.ans", "4");
    folder.write("2.json", folder.refute("judge cat --tests t --shard 2/3 --json").stdout);
    folder.refute(&format!("merge {files}")).exits(2).complains("differ in the tests or groups.");
    folder.refute("judge cat --tests t --shard 1/3 --csv r.csv").exits(2).complains("--csv");
}
