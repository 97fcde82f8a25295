//! `export --format cms`. Its checkers and managers are called as CMS calls them.

use std::fs;
use std::process::Command;

use refute_checker::Builtin;

use super::example;
use super::icpc::{partly_scored, with_checked_result, with_graders};
use crate::common::{Folder, Run, has};

fn shell(folder: &Folder, script: &str) -> Run {
    Command::new("sh").args(["-c", script]).current_dir(folder.path("")).output().unwrap().into()
}

/// The outcome on the first line, unless the program failed.
fn outcome(run: &Run) -> Option<f64> {
    (run.status == Some(0)).then(|| run.stdout.lines().next().unwrap().parse().unwrap())
}

fn check(folder: &Folder, test: usize, output: &str) -> Run {
    folder.write("given", output);
    let files = format!("task/input/input{test}.txt task/output/output{test}.txt given");
    shell(folder, &format!("task/check/checker {files}"))
}

/// CMS opens the solution's input before its output.
fn manage(folder: &Folder, test: usize, solution: &str) -> Run {
    let script = format!(
        "rm -f from to; mkfifo from to\n{solution} <to >from 2>/dev/null &\n\
         task/check/manager from to <task/input/input{test}.txt; code=$?; wait; exit $code"
    );
    shell(folder, &script)
}

/// CMS runs on Linux only, and so do the programs that are exported for it.
fn can_run() -> bool {
    cfg!(target_os = "linux") && has("/usr/bin/python3") && has("g++")
}

#[test]
fn a_subtask_names_the_tests_that_it_depends_on_and_a_test_that_earns_alone_is_one() {
    if !has("python3") {
        return;
    }
    let folder = example("subtasks");
    folder.refute("export --format cms --out task").exits(0).complains("statement.pdf");
    let settings = folder.read("task/task.yaml");
    let inputs = |line: &str| {
        let numbers = line.split(['(', ')']).nth(1).unwrap().split('|');
        let input = |number: &str| format!("task/input/input{}.txt", number.parse::<u8>().unwrap());
        let mut values: Vec<u32> =
            numbers.map(|number| folder.read(&input(number)).trim().parse().unwrap()).collect();
        values.sort();
        format!("{} {values:?}", line.split(['[', ',']).nth(1).unwrap())
    };
    let subtasks = settings.lines().filter(|line| line.starts_with("  - ")).map(inputs);
    let expected = [
        "0 [1]",
        "20 [2, 9]",
        "3.333333 [2, 9, 10]",
        "3.333334 [2, 9, 20]",
        "3.333333 [2, 9, 30]",
        "20 [2, 9, 99]",
        "50 [2, 9, 10, 20, 30, 99, 1000]",
    ];
    assert_eq!(Vec::from_iter(subtasks), expected);
    for line in ["infile: \"\"\n", "time_limit: 1.5\n", "n_input: 8\n", "score_precision: 6\n"] {
        assert!(settings.contains(line), "{settings}");
    }
    assert_eq!(folder.read("task/att/sample-output1.txt"), "2\n");
    assert!(folder.path("task/statement/1-dot.png").is_file());
}

#[test]
fn a_built_in_checker_decides_as_in_refute() {
    if !can_run() {
        return;
    }
    let answer = "Yes 1000000\n0.5\n";
    let outputs = [
        "Yes\n1000000 0.5",
        "\u{feff}Yes 1000000\r\n0.5\r\n",
        "yes 1000000\n0.5\n",
        "Yes 1000001\n0.6\n",
        "Yes 1000000\n0.55\n",
        "0.5 Yes 1000000",
        "Yes 1000000 0.5 0",
    ];
    for checker in [
        "tokens",
        "exact",
        "nocase",
        "unordered",
        "float:0.1",
        "kattis:float_absolute_tolerance 0.05",
        "kattis:case_sensitive space_change_sensitive float_relative_tolerance 0.2",
    ] {
        let keys = format!("version = 2\nchecker = '{checker}'\ninput_file = 'a.in'");
        let folder = Folder::with(&[
            ("problem.toml", &keys),
            ("tests/1.in", "1\n"),
            ("tests/1.ans", answer),
        ]);
        folder.refute("export --format cms --out task").exits(0);
        assert!(folder.read("task/task.yaml").contains("infile: \"a.in\"\noutfile: \"\"\n"));
        let builtin: Builtin = checker.parse().unwrap();
        for output in outputs {
            let is_right = builtin.compare_bytes(output.as_bytes(), answer.as_bytes()).is_none();
            let got = outcome(&check(&folder, 0, output));
            assert_eq!(got, Some(f64::from(u8::from(is_right))), "{checker} on {output:?}");
        }
    }
}

#[test]
fn a_compiled_checker_fails_until_it_is_built_and_tells_contestants_nothing() {
    if !can_run() {
        return;
    }
    let folder = example("checker");
    folder.refute("export --format cms --out task").exits(0).complains("run check/build");
    check(&folder, 0, "2 3").exits(1).complains("run check/build");
    shell(&folder, "task/check/build").exits(0);
    assert_eq!(outcome(&check(&folder, 0, "2 3")), Some(1.0));
    let wrong = check(&folder, 0, "2 2");
    assert_eq!(outcome(&wrong), Some(0.0));
    assert_eq!(wrong.stderr, "translate:wrong\nADMIN_MESSAGE: wrong answer the sum is not 5\n");
}

#[test]
fn a_checker_in_each_language_and_protocol_gives_its_outcome() {
    if !can_run() {
        return;
    }
    let in_c = "#include <assert.h>\n#include <stdio.h>\nint main(int n, char **v) {\n\
                assert(fgetc(fopen(v[2], \"r\")) == '1'); }";
    let in_cpp = "#include <iostream>\n#include <fstream>\nint main(int, char **v) {\n\
                  std::ios::sync_with_stdio(false); std::cout << (std::ifstream(v[3]).get() == '1'); }";
    let in_rust = "fn main() { let mut said = String::new(); let _ = std::io::stdin().read_line(&mut said);\n\
                   std::process::exit(if said.starts_with('1') { 42 } else { 43 }) }";
    for (name, protocol, code) in
        [("a.c", "testlib", in_c), ("a.cpp", "cms", in_cpp), ("a.rs", "kattis", in_rust)]
    {
        let keys = format!("version = 2\nchecker = '{name}'\nchecker_protocol = '{protocol}'");
        let tests = [("tests/1.in", "0\n"), ("tests/1.ans", "1\n")];
        let folder = Folder::with(&[("problem.toml", &keys), (name, code), tests[0], tests[1]]);
        folder.refute("export --format cms --out task").exits(0);
        shell(&folder, "task/check/build").exits(0);
        let outcomes = ["1", "2"].map(|output| outcome(&check(&folder, 0, output)));
        assert_eq!(outcomes, [Some(1.0), Some(0.0)], "{name}");
    }
}

#[test]
fn a_partial_score_counts_only_in_the_groups_that_take_one() {
    if !can_run() {
        return;
    }
    let folder = partly_scored("");
    folder.refute("export --format cms --out task").exits(0);
    let test_with = |input: &str| {
        (0..4).find(|test| folder.read(&format!("task/input/input{test}.txt")) == input).unwrap()
    };
    let tests = ["1\n", "2\n", "3\n"].map(test_with);
    for (said, outcomes) in [
        ("25 partially correct (25)", [0.0, 0.25, 0.25].map(Some)),
        ("7 points 5", [1.0, 0.25, 0.5].map(Some)),
        ("1 wrong answer \u{1}\npoints 5", [Some(0.0); 3]),
        ("3 FAIL", [None; 3]),
        ("0crash", [None; 3]),
    ] {
        assert_eq!(tests.map(|test| outcome(&check(&folder, test, said))), outcomes, "{said}");
    }
    partly_scored("[[groups]]\nname = 'last'\npoints = 1\ntests = ['each/*']")
        .refute("export --format cms --out task")
        .exits(0)
        .complains("earns that part of the group `last` too");
}

#[test]
fn a_manager_talks_through_the_fifos() {
    if !can_run() {
        return;
    }
    let folder = example("interactor");
    folder.refute("export --format cms --out task").exits(0);
    shell(&folder, "task/check/build").exits(0);
    assert!(folder.path("task/sol").is_dir() && !folder.path("task/check/checker").exists());
    let solutions = ["python3 right.py", "python3 one_by_one.py", "true", "yes 1"];
    let outcomes = solutions.map(|solution| outcome(&manage(&folder, 0, solution)));
    assert_eq!(outcomes, [1.0, 0.0, 0.0, 0.0].map(Some));
}

#[test]
fn a_manager_knows_each_tests_answer_and_outlives_the_solution() {
    if !can_run() {
        return;
    }
    let folder = with_checked_result();
    folder.refute("export --format cms --out task").exits(0);
    for (solution, outcomes) in
        [("python3 loud.py", [1.0, 1.0]), ("python3 wrong.py", [1.0, 0.0]), ("true", [0.0, 0.0])]
    {
        let got = [0, 1].map(|test| outcome(&manage(&folder, test, solution)));
        assert_eq!(got, outcomes.map(Some), "{solution}");
    }
}

#[test]
fn a_grader_finds_the_submission_under_the_tasks_name() {
    if !can_run() {
        return;
    }
    let folder = with_graders();
    folder.refute("export --format cms --out task").exits(0);
    let settings = folder.read("task/task.yaml");
    let task = settings.split('"').nth(1).unwrap();
    fs::rename(folder.path("task/sol/wrong.py"), folder.path(&format!("task/sol/{task}.py")))
        .unwrap();
    let script =
        "cd task/sol; gcc grader.c right.c && echo 5 | ./a.out; echo 5 | python3 grader.py";
    assert_eq!(shell(&folder, script).stdout, "10\n25\n");

    folder.write("more.hpp", "");
    folder.write("problem.toml", folder.read("problem.toml").replace("'twice.h'", "'more.hpp'"));
    folder.refute("export --format cms --out other").exits(2).complains("more.hpp");
}
