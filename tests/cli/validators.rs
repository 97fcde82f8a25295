//! Validators in Checktestdata and Python 2, and the tests of a problem's validators and checker.

use crate::common::{Folder, Run, has};
use crate::packages::kattis;

const ONE_OR_TWO: &str = "\u{feff}# A comment\r\nINT(1, 2) NEWLINE\r\nEOF\r\n";
/// A Kattis validator that crashes on a word.
const UP_TO_ARGUMENT: &str =
    "import sys\nexit(42 if int(input()) <= int((sys.argv[1:] or [9])[0]) else 43)";

fn write_output_test(folder: &Folder, name: &str, [input, answer, output]: [&str; 3]) {
    for (ending, text) in [("in", input), ("ans", answer), ("out", output)] {
        folder.write(&format!("{name}.{ending}"), format!("{text}\n"));
    }
}

#[test]
fn a_package_s_checktestdata_validator_runs_without_the_others_flags() {
    if !has("pyctd") || !has("python3") {
        return;
    }
    let folder = kattis(&[
        ("p/input_validators/v.ctd", ONE_OR_TWO),
        ("p/data/testdata.yaml", "input_validator_flags: --max 2"),
    ]);
    folder.refute("verify -p p").exits(0);
    folder.write("p/data/secret/b/1.in", "3\n");
    let run = folder.refute("verify -p p").exits(1).prints("test secret/b/1: the validator");
    run.prints("input_validators/v.ctd").prints("outside of range [1, 2]");
    folder.write("p/input_validators/v.ctd", "INT(1, ");
    folder.refute("verify -p p").exits(2).complains("input_validators/v.ctd does not compile");
}

#[test]
fn without_checktestdata_its_validator_is_named_with_the_remedy() {
    let folder =
        kattis(&[("p/input_validators/v.ctd", ONE_OR_TWO), ("p/data/invalid_input/3.in", "3\n")]);
    let refute = |arguments| Run::from(folder.command(arguments).env("PATH", "").output().unwrap());
    let run = refute("verify -p p").exits(0).complains("pip install checktestdata");
    run.prints("no input was checked by input_validators/v.ctd").prints("input/3 is not tried");
    assert_eq!(
        refute("verify -p p --json").json()["unrun_validators"][0],
        "input_validators/v.ctd"
    );
    refute("validate -p p p/data/secret").exits(2).complains("no validator that runs here");
    let named = refute("validate --validator p/input_validators/v.ctd p/data/secret");
    named.exits(2).complains("pip install checktestdata");
}

#[test]
fn a_search_keeps_to_a_checktestdata_validator() {
    if !has("pyctd") || !has("python3") {
        return;
    }
    let folder = Folder::with(&[
        ("s", "n: 1..40\n"),
        ("v.ctd", "INT(1, 40, n) NEWLINE ASSERT(n % 7 == 0)"),
        ("right.py", "print(input())"),
        ("wrong.py", "print(min(int(input()), 15))"),
    ]);
    let run = folder.refute("stress wrong.py right.py --spec s --validator v.ctd --seed 1 --json");
    let path = run.exits(1).json()["input_path"].as_str().unwrap().to_owned();
    assert!(["21\n", "28\n", "35\n"].contains(&&*folder.read(&path)));
}

#[test]
fn validate_runs_each_of_a_problem_s_validators() {
    if !has("pyctd") || !has("python3") {
        return;
    }
    let folder = Folder::with(&[
        ("problem.toml", "version = 2\nspec = 's'\nvalidator = ['v.ctd', 'odd.py']"),
        ("s", "n: 1..9\n"),
        ("v.ctd", ONE_OR_TWO),
        ("odd.py", "assert int(input()) % 2"),
        ("1.in", "1 \r\n"),
        ("2.in", "2\n"),
        ("3.in", "3\n"),
    ]);
    folder.refute("validate 1.in").exits(0).prints("1.in is valid");
    folder.refute("validate -p . 2.in").exits(1).prints("2.in: the validator").prints("odd.py");
    let input = &folder.refute("validate 3.in --json").exits(1).json()["inputs"][0];
    assert!(input["error"]["message"].as_str().unwrap().contains("v.ctd"), "{input}");
    folder.write("odd.py", "1 / 0");
    folder.refute("validate 1.in").exits(2).complains("A crash says nothing");
}

#[test]
fn validate_gives_a_package_s_validator_the_flags_of_each_test() {
    if !has("python3") {
        return;
    }
    let folder = kattis(&[
        ("p/input_validators/v.py", UP_TO_ARGUMENT),
        ("p/data/secret/b/testdata.yaml", "input_validator_flags: 1"),
    ]);
    folder.refute("validate -p p p/data/secret").exits(1).prints("b/1.in: the").prints("1 of 2");
}

#[test]
fn a_package_s_validation_tests_are_tried_under_their_own_settings() {
    if !has("python3") {
        return;
    }
    for plural in ["", "s"] {
        let folder = kattis(&[
            ("p/problem.yaml", "problem_format_version: 2025-09"),
            ("p/input_validators/v.py", UP_TO_ARGUMENT),
            ("p/data/secret/test_group.yaml", "input_validator_args: [9]"),
        ]);
        let [inputs, wrong, right] = ["invalid_input", "invalid_output", "valid_output"]
            .map(|name| format!("p/data/{name}{plural}"));
        folder.write(&format!("{inputs}/word.in"), "five\n");
        folder.write(&format!("{inputs}/small/5.in"), "5\n");
        folder.write(&format!("{inputs}/small/test_group.yaml"), "input_validator_args: [4]");
        write_output_test(&folder, &format!("{wrong}/far"), ["1", "1", "1.1"]);
        write_output_test(&folder, &format!("{right}/near"), ["1", "1", "1.1"]);
        folder
            .write(&format!("{right}/near.yaml"), "output_validator_args: [float_tolerance, 0.2]");
        let run = folder.refute("verify -p p").exits(0).prints("tried on 4 tests of their own");
        assert!(!run.stderr.contains("left out"), "{run:?}");

        folder.write(&format!("{inputs}/5.in"), "5\n");
        write_output_test(&folder, &format!("{wrong}/same"), ["1", "1", "1"]);
        write_output_test(&folder, &format!("{right}/far"), ["1", "1", "1.1"]);
        write_output_test(&folder, &format!("{right}/large"), ["10", "1", "1"]);
        folder.write(&format!("{right}/alone.out"), "1\n");
        let run = folder.refute("verify -p p").exits(1).prints("has 5 faults");
        run.prints("invalid_input/5: no validator rejects")
            .prints("invalid_output/same: the checker accepts")
            .prints("valid_output/far: the checker rejects")
            .prints("valid_output/large: its input should be valid")
            .prints("valid_output/alone.in is missing");
    }
}

#[test]
fn our_own_problem_has_the_same_folders_and_they_hold_no_tests() {
    if !has("python3") {
        return;
    }
    let folder = Folder::with(&[
        ("problem.toml", "version = 2\nspec = 's'\nvalidator = 'v.py'\nchecker = 'nocase'"),
        ("s", "n: 1..9\n"),
        ("v.py", "assert 10 // (int(input()) - 4) != 10"),
        ("tests/1.in", "1\n"),
        ("tests/1.ans", "yes\n"),
        ("invalid_input/crlf.in", "1\r\n"),
        ("invalid_input/five.in", "5\n"),
    ]);
    write_output_test(&folder, "valid_output/upper", ["1", "yes", "YES"]);
    write_output_test(&folder, "invalid_output/no", ["1", "yes", "no"]);
    let json = folder.refute("verify --json").exits(0).json();
    assert_eq!([&json["tests"], &json["validation_tests"]], [1, 4]);
    folder.refute("verify --checker tokens").exits(1).prints("valid_output/upper: the checker");
    folder.write("invalid_input/four.in", "4\n");
    folder.refute("verify").exits(1).prints("invalid_input/four").prints("A crash says nothing");
}

#[test]
fn python_2_gets_its_own_interpreter_or_is_named() {
    if !has("python3") {
        return;
    }
    let folder = kattis(&[
        ("p/.timelimit", "9"),
        ("p/input_validators/v.py", "#!/usr/bin/python\nprint 'ok'\nexit(42)"),
        ("p/submissions/accepted/calls.py", "print(raw_input())"),
        ("p/submissions/accepted/named.py", "#!/usr/bin/env python2\nprint(input())"),
        (
            "p/submissions/accepted/new.py",
            "'''\nprint it\n'''\nraw_input = input\nprint(raw_input())",
        ),
    ]);
    // A version manager may have the command, and no such version.
    folder.write("shim", "#!/bin/sh\nexit 127");
    crate::common::make_executable(&folder.path("shim")).unwrap();
    let languages = ".config/refute/languages.toml";
    folder.write(languages, format!("[python2]\ntools = [{:?}]", folder.path("shim")));
    let run = folder.refute("verify -p p").exits(0).prints("ok   submissions/accepted/new.py");
    let run = run.complains("calls.py (Python 2), submissions/accepted/named.py (Python 2)");
    run.complains("v.py (Python 2)")
        .prints("2 solutions cannot run here")
        .prints("no input was checked by input_validators/v.py");

    // `cat` stands for an interpreter under which both scripts are right, and the validator is not.
    folder.write(
        languages,
        "[python2]\ntools = ['cat']\nunwrap = []\ncompile = []\nrun = ['{tool}']",
    );
    let run = folder.refute("verify -p p").exits(1).prints("ok   submissions/accepted/calls.py");
    run.prints("ok   submissions/accepted/named.py").prints("only 42 means valid");
}
