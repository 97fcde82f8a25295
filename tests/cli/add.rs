//! `refute add`: the files that it writes, and what `stress` then does with them.

mod starters;

use std::process::Command;

use refute_generators::Starter;

use crate::common::{Folder, Run, has};

const SPEC: &str = "n: 1..5\na[n]: 1..9\n";
const RIGHT: &str = "input()\nprint(max(map(int, input().split())))\n";
const WRONG: &str = "input()\nprint(input().split()[0])\n";
const STRESS: &str = "stress sol.py --seed 1 --runs 40";

fn with_solution(solution: &str) -> Folder {
    Folder::with(&[("input.spec", SPEC), ("sol.py", solution)])
}

/// Puts `code` in the place of the stop line.
fn fill(folder: &Folder, name: &str, code: &str) {
    let source = folder.read(name);
    let mut lines = Vec::from_iter(source.lines());
    lines[Starter::stop_line(&source).unwrap() - 1] = code;
    folder.write(name, lines.join("\n") + "\n");
}

#[test]
fn an_unfilled_program_stops_and_blames_nobody() {
    if !has("python3") {
        return;
    }
    for (role, ending) in
        [("brute", "py"), ("checker", "py"), ("interactor", "py"), ("checker", "cpp")]
    {
        let (folder, name) = (with_solution(RIGHT), format!("{role}.{ending}"));
        let added = folder.refute(&format!("add {role} --lang {ending}")).exits(0);
        let line = Starter::stop_line(&folder.read(&name)).unwrap();
        assert_eq!(
            added.stdout,
            format!("Wrote {name}. Fill it in at line {line}, then run: refute stress sol.py\n")
        );
        folder
            .refute(STRESS)
            .exits(2)
            .complains(&format!("{name}:{line}: this program is not filled in yet"));
    }
    let folder = with_solution(RIGHT);
    folder.write("1.in", "1\n1\n");
    folder.refute("add checker").exits(0);
    let mut python = Command::new("python3");
    python.args(["checker.py", "1.in", "1.in", "1.in"]).current_dir(folder.path(""));
    let line = Starter::stop_line(&folder.read("checker.py")).unwrap();
    Run::from(python.output().unwrap())
        .exits(2)
        .complains(&format!("checker.py:{line}: the checker is not filled in yet"));

    // Here refute sees no source, as with a program that was built by hand.
    folder.write("hidden", folder.read("checker.py"));
    folder
        .refute("check 1.in 1.in 1.in --checker 'python3 hidden'")
        .exits(2)
        .complains("not filled in yet");
}

#[test]
fn no_file_is_replaced_or_given_a_rival() {
    let folder = with_solution(RIGHT);
    folder.write("brute.cpp", "mine");
    folder.write("gen.py", "mine");
    for (what, found) in [
        ("spec", "input.spec"),
        ("brute", "brute.cpp"),
        ("brute --lang cpp", "brute.cpp"),
        ("generator", "gen.py"),
    ] {
        folder
            .refute(&format!("add {what}"))
            .exits(2)
            .complains(&format!("{found} is already there"));
    }
    assert_eq!(["input.spec", "brute.cpp"].map(|name| folder.read(name)), [SPEC, "mine"]);
    assert!(!folder.path("brute.py").exists());
    Folder::new().refute("add brute").exits(2).complains("statement.txt");
}

#[test]
fn an_open_clause_goes_from_the_statement_through_the_spec_into_the_validator() {
    let statement = "Input\nThe first line contains one integer n (1 <= n <= 100).\n\
        The second line contains n integers a_1, ..., a_n (1 <= a_i <= 9).\n\
        It is guaranteed that the array is lucky.\nOutput\nPrint one integer.\n";
    let folder = Folder::with(&[("statement.txt", statement), ("samples/1.in", "2\n4 7\n")]);
    folder.refute("add spec").exits(0).prints("Wrote input.spec");
    let inferred =
        folder.refute("infer --statement statement.txt samples").exits(0).prints("# Open: ");
    assert_eq!(folder.read("input.spec"), inferred.stdout);
    for role in ["validator", "generator"] {
        folder.refute(&format!("add {role}")).exits(0).prints("Fill it in");
        assert!(folder.read(&format!("{role}.py")).contains("the array is lucky"));
    }
}

#[test]
fn a_generator_and_a_filled_brute_force_are_found() {
    if !has("python3") {
        return;
    }
    let folder = with_solution(WRONG);
    folder
        .refute("add generator")
        .exits(0)
        .prints("Next, run: refute stress sol.py --gen generator.py");
    folder.refute("add brute").exits(0);
    fill(&folder, "brute.py", "print(max(a))");
    std::fs::remove_file(folder.path("input.spec")).unwrap();
    folder
        .refute(STRESS)
        .exits(1)
        .complains("brute.py as the reference and generator.py as the generator");
}

#[test]
fn a_filled_checker_blames_the_solution_for_its_faults_alone() {
    if !has("python3") || !has("g++") {
        return;
    }
    for (ending, code) in [
        ("py", "assert read() == max(a), 'not the most'"),
        ("cpp", "assert(read() == *max_element(a.begin(), a.end()) && \"not the most\");"),
    ] {
        let folder = with_solution(RIGHT);
        folder.refute(&format!("add checker --lang {ending}")).exits(0);
        fill(&folder, &format!("checker.{ending}"), code);
        folder.refute(STRESS).exits(0);
        for (solution, said) in [
            (WRONG, "not the most"),
            ("print('seven')", "found 'seven'"),
            ("", "ends too soon"),
            (&format!("{RIGHT}print(1)"), "goes on"),
        ] {
            folder.write("sol.py", solution);
            folder
                .refute(&format!("{STRESS} --no-shrink"))
                .exits(1)
                .prints("Wrong answer")
                .prints(said);
        }
    }
    let folder = with_solution(RIGHT);
    folder.refute("add checker").exits(0);
    fill(&folder, "checker.py", "assert read() == best");
    folder
        .refute(STRESS)
        .exits(2)
        .complains("the checker checker.py failed")
        .complains("NameError");
}

#[test]
fn a_filled_interactor_finds_a_bug() {
    if !has("python3") || !has("g++") {
        return;
    }
    for (ending, code) in [
        ("py", "print(x, flush=True); assert read() == 2 * x, 'not double'"),
        ("cpp", "cout << x << endl; assert(read() == 2 * x && \"not double\");"),
    ] {
        let folder =
            Folder::with(&[("input.spec", "x: 1..9"), ("sol.py", "print(2 * int(input()))")]);
        folder.refute(&format!("add interactor --lang {ending}")).exits(0);
        fill(&folder, &format!("interactor.{ending}"), code);
        folder.refute(STRESS).exits(0);
        for (solution, said) in
            [("print(int(input()) + 1)", "not double"), ("input(); print('two')", "found 'two'")]
        {
            folder.write("sol.py", solution);
            folder.refute(STRESS).exits(1).prints("Wrong answer").prints(said);
        }
    }
}

#[test]
fn stress_and_shrink_find_a_validator() {
    if !has("python3") {
        return;
    }
    let folder = with_solution(WRONG);
    folder.write("brute.py", RIGHT);
    folder.write("input.spec", format!("{SPEC}# Open: there is no 1\n"));
    folder.refute("add validator").exits(0);
    folder.refute(STRESS).exits(2).complains("this program is not filled in yet");
    fill(&folder, "validator.py", "assert 1 not in a");
    folder.write("big.in", "3\n5 9 7\n");
    folder.refute("shrink big.in sol.py").exits(1).complains("validator.py as the validator");
    assert_eq!(folder.read(".refute/sol/1.in"), "2\n2 3\n");
}

fn with_failure(files: &[(&str, &str)]) -> Folder {
    let saved = [
        ("sol.py", ""),
        (".refute/sol/1.in", "1\n"),
        (".refute/sol/2.in", "7\n"),
        (".refute/sol/2.ans", "49\n"),
    ];
    Folder::with(&[&saved, files].concat())
}

#[test]
fn a_test_is_added_once_in_the_naming_of_its_folder() {
    for (old, new) in [
        (&[][..], ["samples/1.in", "samples/1.ans"]),
        (&["test/sample-9.in", "test/sample-9.out"], ["test/sample-10.in", "test/sample-10.out"]),
        (&["tests/in/01.txt", "tests/out/01.txt"], ["tests/in/02.txt", "tests/out/02.txt"]),
        (&["samples/1.in", "samples/1.ans", "samples/2.in"], ["samples/3.in", "samples/3.ans"]),
    ] {
        let folder = with_failure(&Vec::from_iter(old.iter().map(|name| (*name, "3\n"))));
        folder.refute("add test").exits(0).prints(new[0]);
        assert_eq!(new.map(|name| folder.read(name)), ["7\n", "49\n"]);
        folder.refute("add test sol.py").exits(0).prints("nothing was added");
        assert!(old.iter().all(|name| folder.read(name) == "3\n"));
    }
}

#[test]
fn cphs_file_gains_a_test_and_loses_nothing() {
    let name = ".cph/.sol.py_1a.prob";
    let before = "{\"name\": \"A: \\\"tests\\\":[]\", \"timeLimit\":1e3,\r\n \"tests\": [{\"id\":5,\"input\":\"]\",\"output\":\"9\"}";
    let after = "], \"srcPath\": \"x\"}";
    let folder = with_failure(&[(name, &format!("{before}{after}"))]);
    folder.refute("add test").exits(0);
    folder.refute("add test").exits(0).prints("nothing was added");
    assert_eq!(
        folder.read(name),
        format!(r#"{before},{{"id":6,"input":"7\n","output":"49\n"}}{after}"#)
    );
}

#[test]
fn a_doubtful_failure_does_not_become_a_trusted_test() {
    let folder = with_failure(&[(".refute/sol/2.open", "7 is lucky\n")]);
    folder.refute("add test").exits(2).complains("7 is lucky").complains("--valid");
    folder.write(".refute/sol/2.original.in", "8\n");
    folder.write(".refute/sol/2.original.ans", "64\n");
    // The original helps only if the learned format is all that is in doubt.
    folder.refute("add test").exits(2);
    let doubt = "the statement allows this input, which was minimised under a format learned from a generator";
    folder.write(".refute/sol/2.open", doubt);
    folder.refute("add test").exits(0);
    folder.refute("add test --valid").exits(0);
    assert_eq!(["samples/1.in", "samples/2.in"].map(|name| folder.read(name)), ["8\n", "7\n"]);
    folder.write(".refute/sol/3.in", "5\n");
    folder.refute("add test").exits(2).complains("write the right output to .refute/sol/3.ans");
    with_solution("").refute("add test").exits(2).complains("no failure of sol.py is saved");
}
