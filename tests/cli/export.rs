//! `refute export`.

mod cms;
mod icpc;
mod zip;

use std::fs::File;
use std::path::Path;
use std::process::Command;

use crate::common::{Folder, has};

const DOUBLE: &str =
    "fn main() { let mut n = String::new(); std::io::stdin().read_line(&mut n).unwrap();
                      println!(\"{}\", 2 * n.trim().parse::<i32>().unwrap()); }";

fn problem(more: &str) -> Folder {
    let keys = "version = 1\ntitle = 'Twice: \"n\"'\nspec = 'input.spec'\nreference = 'right.rs'";
    Folder::with(&[
        ("problem.toml", &format!("{keys}\n{more}\n[[tests]]\nfile = 'hand.in'\n")),
        ("input.spec", "n: 1..9\n"),
        ("right.rs", DOUBLE),
        ("wrong/right.rs", "fn main() {}"),
        ("check.py", "import sys\nsys.exit(open(sys.argv[2]).read() != open(sys.argv[3]).read())"),
        ("samples/1.in", "1\n"),
        ("samples/1.ans", "2\n"),
        ("tests/small/a.in", "2\n"),
        ("hand.in", "9\n"),
    ])
}

/// A copy of one of the problems that CI also gives to other judges' tools.
fn example(name: &str) -> Folder {
    let home = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/export/programs").join(name);
    let folder = Folder::new();
    for entry in walkdir::WalkDir::new(&home).into_iter().map(Result::unwrap) {
        if entry.file_type().is_file() {
            let name = entry.path().strip_prefix(&home).unwrap().to_str().unwrap();
            folder.write(name, std::fs::read(entry.path()).unwrap());
        }
    }
    folder
}

/// Each solution's file name, verdict and score, as `verify` finds them.
fn verified(folder: &Folder, problem: &str) -> Vec<(String, String, f64)> {
    let command = format!("verify --problem {problem} --time-limit 20 --json");
    let json = folder.refute(&command).exits(0).json();
    let mut results =
        Vec::from_iter(json["solutions"].as_array().unwrap().iter().map(|solution| {
            let name = solution["path"].as_str().unwrap().rsplit('/').next().unwrap().to_owned();
            (name, solution["verdict"].to_string(), solution["score"].as_f64().unwrap())
        }));
    results.sort_by(|first, second| first.0.cmp(&second.0));
    results
}

#[test]
fn a_plain_export_numbers_the_tests_and_replaces_nothing() {
    let folder = problem("");
    folder.refute("export --format plain --out out").exits(0).prints("3 tests");
    assert_eq!(["1.in", "1.out"].map(|name| folder.read(&format!("out/{name}"))), ["1\n", "2\n"]);
    assert_eq!(folder.path("out").read_dir().unwrap().count(), 6);
    folder.refute("export --format plain --out out").exits(2).complains("out is in the way");
}

#[test]
fn a_kattis_package_holds_the_settings_the_data_and_sorted_submissions() {
    let folder = problem("[[solutions]]\npath = 'wrong/right.rs'\nexpect = 'WA'");
    folder.refute("export --format kattis --out my-pack").exits(0).complains("only a-z and 0-9");
    let settings = folder.read("my-pack/problem.yaml");
    assert!(settings.starts_with(r#"name: "Twice: \"n\"""#), "{settings}");
    assert!(settings.contains(r#"validator_flags: "case_sensitive""#), "{settings}");
    assert_eq!(folder.read("my-pack/data/sample/1-1.ans"), "2\n");
    assert_eq!(folder.path("my-pack/data/secret").read_dir().unwrap().count(), 4);
    assert_eq!(folder.read("my-pack/submissions/accepted/right.rs"), DOUBLE);
    assert_eq!(folder.read("my-pack/submissions/wrong_answer/right.rs"), "fn main() {}");
    assert!(folder.read("my-pack/input_validators/spec.rs").contains("n: 1..9"));
}

#[test]
fn a_group_keeps_its_points_and_repeats_the_tests_that_it_depends_on() {
    let folder = problem(
        "[[groups]]\nname = 'samples'\n\
         [[groups]]\nname = 'small'\npoints = 30\n\
         [[groups]]\nname = 'full'\npoints = 70\ndepends_on = ['small']\ntests = ['*hand']",
    );
    folder.refute("export --format kattis --out pack").exits(0);
    assert!(folder.read("pack/data/secret/3-full/testdata.yaml").contains("accept_score: 70\n"));
    let count = |group| folder.path("pack/data/secret").join(group).read_dir().unwrap().count();
    assert_eq!((count("2-small"), count("3-full")), (3, 5));
    assert!(!folder.path("pack/data/secret/1-samples").exists());
}

#[test]
fn the_full_score_is_the_sum_as_the_grader_rounds_it() {
    let folder = problem(
        "[[groups]]\nname = 'small'\npoints = 0.7\n\
         [[groups]]\nname = 'full'\npoints = 0.1\ntests = ['*hand']",
    );
    folder.refute("export --format kattis --out pack").exits(0);
    assert!(folder.read("pack/data/testdata.yaml").contains("range: 0 0.8\n"));
}

#[test]
fn a_package_exported_again_keeps_its_arguments_and_verdicts_or_says_why_not() {
    let folder = Folder::with(&[
        ("old/problem.yaml", "validation: custom\nvalidator_flags: eps 3\n"),
        ("old/data/testdata.yaml", "input_validator_flags: most=9 a;b\n"),
        ("old/data/secret/1.in", "1\n"),
        ("old/data/secret/1.ans", "2\n"),
        ("old/input_validators/valid.py", ""),
        ("old/output_validators/check.py", ""),
        ("old/submissions/accepted/right.py", ""),
        ("old/submissions/run_time_error/crash.py", ""),
        ("old/submissions/rejected/somehow.py", ""),
    ]);
    folder
        .refute("export --problem old --format kattis --out new")
        .exits(0)
        .complains("no test is a sample")
        .complains("somehow.py is left out: the format has no folder for WA or TLE");
    assert!(folder.read("new/problem.yaml").contains(r#"validator_flags: "eps 3""#));
    assert!(folder.read("new/input_validators/custom/run").contains("valid.py\" 'most=9' 'a;b'\n"));
    assert!(folder.path("new/submissions/run_time_error/crash.py").is_file());
    assert_eq!(folder.read("new/data/testdata.yaml"), "on_reject: continue\n");
}

#[test]
fn an_exported_checker_exits_with_42_or_43() {
    if !has("python3") {
        return;
    }
    for (checker, call, right, wrong) in [
        ("check.py", "custom/run 1 answer .", "1 2\n3\n", "1 2\n4\n"),
        ("lines", "compare/compare.py 1 answer . lines", "1  2\r\n3\n\n", "1\n2 3\n"),
        ("unordered", "compare/compare.py 1 answer . unordered", "3 1 2", "1 2 3 3"),
    ] {
        let folder = problem(&format!("checker = '{checker}'"));
        folder.refute("export --format kattis --out pack").exits(0);
        folder.write("answer", "1 2\n3\n");
        let codes = [right, wrong].map(|output| {
            folder.write("given", output);
            let mut command = Command::new(if call.contains(".py") { "python3" } else { "env" });
            command.args(format!("pack/output_validators/{call}").split(' '));
            command.current_dir(folder.path("")).stdin(File::open(folder.path("given")).unwrap());
            command.status().unwrap().code()
        });
        assert_eq!(codes, [Some(42), Some(43)], "{checker}");
    }
}

/// The exit status of the exported validator in `pack`, for an output.
fn exported_verdict(folder: &Folder, output: &str) -> Option<i32> {
    folder.write("given", output);
    let mut command = Command::new(folder.path("pack/output_validators/custom/run"));
    command.args(["samples/1.in", "samples/1.ans", "."]).current_dir(folder.path(""));
    command.stdin(File::open(folder.path("given")).unwrap()).status().unwrap().code()
}

#[test]
fn an_exported_testlib_checker_gives_refutes_verdicts_and_gets_its_arguments() {
    if !has("python3") {
        return;
    }
    let folder = problem("checker = 'echo.py'\nchecker_args = ['--group', 'a b']");
    // The checker ends as the output tells it to, and accepts the sample's answer.
    folder.write(
        "echo.py",
        "import sys\nif sys.argv[1:3] != ['--group', 'a b']: sys.exit(3)\n\
         said = open(sys.argv[4]).read()\n\
         code, text = ('0 ok' if said.strip().isdigit() else said).split(' ', 1)\n\
         print(text, file=sys.stderr)\nsys.exit(int(code))",
    );
    folder.refute("export --format kattis --out pack").exits(0);
    for (said, code) in [
        ("0 ok", 42),
        ("1 wrong answer", 43),
        ("3 FAIL", 1),
        ("0 partially correct (0) none", 43),
        ("3 partially correct (3)", 43),
        ("100 partially correct (100) all", 42),
        ("150 partially correct (100)", 42),
        ("1 wrong answer got\npartially correct (100)", 43),
        ("7 points 2.5", 42),
        ("7 points 0", 43),
        ("7 points points_info=a,b", 42),
        ("1 AssertionError", 43),
        ("crash", 1),
    ] {
        assert_eq!(exported_verdict(&folder, said), Some(code), "{said}");
    }
}

#[test]
fn an_exported_checker_has_no_folders_to_flatten_and_still_finds_its_headers() {
    if !has("gcc") {
        return;
    }
    let folder = problem("checker = 'check.c'");
    folder.write(
        "check.c",
        "#include <stdio.h>\n#include \"a/x.h\"\n#include \"b/x.h\"\nint main(int n, char **v) {
         return fscanf(fopen(v[2], \"r\"), \"%d\", &n) == 1 ? 0 : A + B; }",
    );
    folder.write("a/x.h", "#define A 1\n");
    folder.write("b/x.h", "#define B 1\n");
    folder.refute("export --format kattis --out pack").exits(0);
    let custom = folder.path("pack/output_validators/custom");
    assert!(custom.read_dir().unwrap().all(|entry| entry.unwrap().path().is_file()));
    assert!(Command::new(custom.join("build")).status().unwrap().success());
    assert_eq!(exported_verdict(&folder, ""), Some(43));
}
