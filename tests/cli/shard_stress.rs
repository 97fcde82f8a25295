//! `refute stress --shard`: the shards try the inputs of one search, each once.

use serde_json::json;

use crate::common::Folder;
use crate::shards::run_shards;

/// The solution fails on every input with a 7.
const WRONG: &str = "stress 'tr 7 8' cat --spec in.spec";

fn numbers() -> Folder {
    Folder::with(&[("in.spec", "x: 1..30\n"), ("wide.spec", "a[9]: 0..1000\nb[30]: 0..1000\n")])
}

#[test]
fn the_shards_together_try_the_inputs_of_one_search() {
    let sources =
        ["--spec wide.spec --seed 3", "--gen echo --seed 3", "--spec in.spec --exhaustive"];
    for source in sources {
        let folder = numbers();
        let stress =
            |log| format!("stress 'tee -a {:?}' {source} --runs 14 -j 1", folder.path(log));
        let tried = |log| {
            let mut lines = Vec::from_iter(folder.read(log).lines().map(String::from));
            lines.sort();
            lines
        };
        folder.refute(&stress("whole")).exits(0);
        let files = run_shards(&folder, &stress("shards"), 4);
        assert_eq!(tried("shards"), tried("whole"), "{source}");
        assert_eq!(folder.refute(&format!("merge {files} --json")).exits(0).json()["runs"], 14);
    }
}

#[test]
fn the_earliest_failure_wins_and_each_shard_keeps_its_own() {
    let folder = numbers();
    let stress = format!("{WRONG} --exhaustive --no-shrink");
    let whole = folder.refute(&format!("{stress} --out whole --json")).exits(1).json();
    let files = run_shards(&folder, &stress, 4);
    let merged = folder.refute(&format!("merge {files} --json")).exits(1).json();
    for result in [whole, merged] {
        assert_eq!((&result["verdict"], &result["complete"]), (&json!("WA"), &json!(false)));
        assert_eq!(result["counterexample"]["input_number"], 7);
        assert_eq!(folder.read(result["input_path"].as_str().unwrap()), "7\n");
    }
    // The first shard ran last, with 7 already saved.
    assert_eq!(folder.read(".refute/tr/2.in"), "17\n");
    let report = "\n  input    7\n  expected 7\n  got      8\n";
    folder
        .refute(&format!("merge {files}"))
        .exits(1)
        .prints("Wrong answer on input 7\n")
        .prints(report);
    folder
        .refute("merge 3.json")
        .exits(2)
        .prints(report)
        .complains("shards 1-2,4 of 4 are missing");
}

#[test]
fn only_the_first_shard_replays_saved_failures() {
    let folder = numbers();
    folder.write(".refute/tr/1.in", "27\n");
    let stress = format!("{WRONG} --exhaustive --runs 4 --no-shrink");
    folder.refute(&format!("{stress} --shard 2/2")).exits(0).prints("only shard 2/2");
    let files = run_shards(&folder, &stress, 2);
    folder.refute(&format!("merge {files}")).exits(1).prints("Wrong answer on .refute/tr/1.in");
}

#[test]
fn an_exhaustive_search_is_complete_only_if_every_shard_is() {
    let folder = numbers();
    let stress = "stress cat cat --spec in.spec --with x=1..3 --exhaustive";
    let files = run_shards(&folder, stress, 4);
    folder.refute(&format!("merge {files}")).exits(0).prints("All 3 inputs agree");
    let partial = folder.refute("merge 1.json 2.json 4.json --json").exits(2).json();
    assert_eq!((&partial["complete"], &partial["verdict"]), (&json!(false), &json!(null)));
    folder.refute("merge 1.json").exits(2).prints("Unfinished.");

    let files = run_shards(&folder, &format!("{stress} --runs 2"), 4);
    folder.refute(&format!("merge {files}")).exits(0).prints("That is not every input");
}

#[test]
fn a_validator_may_reject_all_of_one_shard_but_not_all_of_the_search() {
    let folder = numbers();
    let stress = "stress cat cat --spec in.spec --with x=1..4 --exhaustive --validator";
    let files = run_shards(&folder, &format!("{stress} 'grep -q [13]'"), 2);
    folder.refute(&format!("merge {files}")).exits(0).prints("All 2 inputs agree");
    let files = run_shards(&folder, &format!("{stress} false"), 2);
    folder.refute(&format!("merge {files}")).exits(2).complains("no shard could try any input");
}

#[test]
fn shards_need_a_seed_and_a_number_from_one() {
    let folder = numbers();
    folder.refute(&format!("{WRONG} --shard 1/2")).exits(2).complains("the same --seed");
    folder.refute(&format!("{WRONG} --seed 1 --shard 0/2")).exits(2).complains("from 1 to N");
    folder.refute(&format!("{WRONG} --replay --shard 1/2")).exits(2).complains("--replay");
}
