//! Packages are read and built as their own judges would.

use crate::common::{Folder, Run, has};
use crate::packages::{kattis, polygon};

const MODERN: (&str, &str) = ("p/problem.yaml", "problem_format_version: 2025-09\n");
const ECHO: &str = "print(input())";
const IN_CPP23: &str = "#include <iostream>\n#include <string>\n\
    int main() { std::string s; std::cin >> s; if (!s.contains('-')) std::cout << s; }";
const ONLY_IN_PYPY: &str = "import sys\nprint(input() if sys.implementation.name == 'pypy' else 0)";

/// A Kattis validator that accepts only if it gets exactly these arguments.
fn wanting(args: &str) -> String {
    format!("import sys\nsys.exit(42 if sys.argv[4:] == '{args}'.split() else 43)")
}

/// Runs refute on a machine that has no toolchain for the language `key`.
fn without(key: &str, folder: &Folder, arguments: &str) -> Run {
    folder.write(".config/refute/languages.toml", format!("[{key}]\ntools = ['no-such-tool']"));
    folder.refute(arguments)
}

#[test]
fn two_time_limits_that_differ_get_a_warning() {
    let (yaml, file) = (("p/problem.yaml", "limits: {time_limit: 1}"), ("p/.timelimit", "7\r\n"));
    let ini = |text| ("p/domjudge-problem.ini", text);
    for (files, warning) in [
        ([yaml, file], "1 s in problem.yaml, but 7 s in .timelimit"),
        ([yaml, ini("timelimit='3'")], "1 s in problem.yaml, but 3 s in domjudge-problem.ini"),
        ([file, ini("timelimit=3")], "7 s in .timelimit, but 3 s in domjudge-problem.ini"),
    ] {
        kattis(&files).refute("judge cat -p p").exits(0).complains(warning);
    }
    let run = kattis(&[file, ini("timelimit=7.0")]).refute("judge cat -p p").exits(0);
    assert!(!run.stderr.contains("time limit"), "{run:?}");
}

#[test]
fn a_package_builds_cpp23_for_its_own_programs_and_for_a_named_solution() {
    if !has("g++") {
        return;
    }
    let validator = "#include <string>\nint main() { return 42 + std::string().contains('-'); }";
    let folder = kattis(&[
        ("p/submissions/accepted/a.cpp", IN_CPP23),
        ("p/input_validators/v.cpp", validator),
        ("sol.cpp", IN_CPP23),
    ]);
    folder.refute("verify -p p").exits(0);
    folder.refute("judge sol.cpp -p p").exits(0);
    folder.refute("judge sol.cpp -p p --flags=-std=gnu++17").exits(1).prints("Compile error");
    polygon("<test/>", "", "", &[("sol.cpp", IN_CPP23)]).refute("judge sol.cpp -p p").exits(0);
}

#[test]
fn a_kattis_package_runs_python_under_pypy() {
    if !has("pypy3") || !has("python3") {
        return;
    }
    let folder = kattis(&[
        ("p/submissions/accepted/a.py", ONLY_IN_PYPY),
        ("sol.py", ONLY_IN_PYPY),
        ("with_numpy.py", &format!("if False:\n    import numpy\n{ONLY_IN_PYPY}")),
    ]);
    folder.refute("verify -p p").exits(0);
    folder.refute("judge sol.py -p p").exits(0);
    folder.refute("judge with_numpy.py -p p").exits(1).prints("Wrong answer");
    // This stands for a PyPy that is too old for a script's syntax.
    let picky = "[pypy]\ncompile = ['-c', 'import sys; sys.exit(\"print\" in open(sys.argv[1]).read())', '{source}']";
    folder.write(".config/refute/languages.toml", picky);
    folder.write("sol.py", ECHO);
    folder.refute("judge sol.py -p p").exits(0);
}

#[test]
fn a_missing_toolchain_is_no_fault_of_the_package() {
    if !has("python3") {
        return;
    }
    let folder =
        kattis(&[("p/submissions/accepted/a.cpp", ""), ("p/submissions/accepted/b.py", ECHO)]);
    without("cpp", &folder, "verify -p p").exits(0).complains("installed: submissions/accepted/a");
    let folder = kattis(&[
        ("p/.timelimit", "0.3"),
        ("p/submissions/accepted/a.c", "#include <stdio.h>\nint main() { putchar(getchar()); }"),
        ("p/submissions/accepted/slow.py", "while True: pass"),
    ]);
    without("pypy", &folder, "verify -p p").exits(0).complains("PyPy is not installed");
    folder.write("p/submissions/accepted/slow.py", "print(0)");
    without("pypy", &folder, "verify -p p").exits(1);
}

#[test]
fn library_checker_builds_a_solution_for_this_processor() {
    if !has("g++") || !has("python3") || !cfg!(target_arch = "x86_64") {
        return;
    }
    // Every x86-64 processor in use has SSE3, but a compiler assumes it only when told to.
    let native = "#include <cstdio>\n#ifndef __SSE3__\n#error\n#endif\nint main() { puts(\"1\"); }";
    let info = "timelimit = 5.0\nchecker = 'checker.py'\nverifier = 'verifier.py'\n\
                [[tests]]\nname = 'example.in'\nnumber = 1";
    let checker = "import sys\nexit(open(sys.argv[2]).read() != open(sys.argv[3]).read())";
    let folder = Folder::with(&[
        ("common/testlib.h", ""),
        ("p/info.toml", info),
        ("p/gen/example_00.in", "1\n"),
        ("p/checker.py", checker),
        ("p/verifier.py", ""),
        ("p/sol/correct.cpp", native),
        ("sol.cpp", native),
    ]);
    folder.refute("judge sol.cpp -p p").exits(0);
}

#[test]
fn a_submission_is_in_the_language_that_submissions_yaml_states() {
    if !has("g++") || !has("python3") {
        return;
    }
    let rules = "accepted/old.py: {language: python2}\naccepted/b.c: {language: cpp}\n\
                 'accepted/*.py': {language: python3}";
    let folder = kattis(&[
        MODERN,
        ("p/submissions/submissions.yaml", rules),
        ("p/submissions/accepted/a.py", ECHO),
        ("p/submissions/accepted/b.c", IN_CPP23),
        ("p/submissions/accepted/old.py", "print input()"),
    ]);
    without("python2", &folder, "verify -p p")
        .exits(0)
        .prints("b.c")
        .complains("old.py (Python 2)");
    folder.refute("judge p/submissions/accepted/b.c -p p").exits(0);
}

#[test]
fn an_included_library_does_not_run_in_the_place_of_the_solution() {
    let library = "# A helper for your solution.\ndef same(n): return n";
    for (tool, included, solution) in [
        (
            "python3",
            ("python3/same.py", library),
            ("a.py", "import same\nprint(same.same(input()))"),
        ),
        ("python3", ("python3/same.py", library), ("a.py", ECHO)),
        ("python3", ("default/lib/same.py", library), ("a.py", "import lib.same\nprint(input())")),
        (
            "python3",
            ("python3/main.py", "from solution import same\nprint(same(input()))"),
            ("a.py", library),
        ),
        (
            "node",
            ("javascript/same.js", "exports.same = n => n"),
            ("a.js", "console.log(require('./same.js').same(+require('fs').readFileSync(0)))"),
        ),
        (
            "rustc",
            ("rust/same.rs", "pub fn same(n: String) -> String { n }"),
            (
                "a.rs",
                "mod same;\nfn main() { print!(\"{}\", \
                 same::same(std::io::read_to_string(std::io::stdin()).unwrap())) }",
            ),
        ),
        (
            "javac",
            ("java/Same.java", "class Same { static int of(int n) { return n; } }"),
            (
                "A.java",
                "public class A { public static void main(String[] a) { \
                 System.out.println(Same.of(new java.util.Scanner(System.in).nextInt())); } }",
            ),
        ),
    ] {
        if has(tool) {
            let folder = kattis(&[(&format!("p/include/{}", included.0), included.1), solution]);
            folder.refute(&format!("judge {} -p p", solution.0)).exits(0);
        }
    }
}

#[test]
fn constants_are_filled_into_programs_and_test_groups() {
    if !has("gcc") || !has("python3") {
        return;
    }
    let manifest = "problem_format_version: 2025-09\n\
                    constants: {k: 1_000, eps: {value: 1e-3, short: tiny}}";
    let solution = "#include <stdio.h>\n#include \"k.h\"\nint n = 1, a[1][1] = {{1}};\n\
                    int main() { scanf(\"%d\", &n); printf(\"%d\", n * K / 1000); }";
    let folder = kattis(&[
        ("p/problem.yaml", manifest),
        ("p/include/c/k.h", "#define K {{k}}"),
        ("p/data/secret/test_group.yaml", "output_validator_args: [float_tolerance, {{eps}}]"),
        (
            "p/input_validators/v.py",
            "exit(42 if '{{eps.short}} {{k.value}}' == 'tiny 1000' else 43)",
        ),
        ("p/submissions/accepted/a.py", "print(int(input()) + {{eps}} / 2)"),
        ("sol.c", solution),
    ]);
    folder.refute("judge sol.c -p p").exits(0);
    folder.refute("verify -p p").exits(0);
    folder.refute("judge p/submissions/accepted/a.py -p p").exits(0);
    folder.write("p/problem.yaml", manifest.replace("1_000", "2000"));
    folder.refute("judge sol.c -p p").exits(1);
    folder.write("p/problem.yaml", MODERN.1);
    folder
        .refute("judge sol.c -p p")
        .exits(2)
        .complains("test_group.yaml")
        .complains("`constants`");
}

#[test]
fn a_validator_gets_its_arguments_as_they_are_written() {
    if has("python3") {
        let folder = kattis(&[
            MODERN,
            ("p/data/secret/test_group.yaml", "output_validator_args: [n, y, 1e9, 1e-6, 08, 0x1F]"),
            ("p/output_validator/v.py", &wanting("n y 1e9 1e-6 08 0x1F")),
        ]);
        folder.refute("judge cat -p p").exits(0);
    }
}

#[test]
fn a_repeated_yaml_key_has_its_last_value() {
    let same = kattis(&[("p/problem.yaml", "license: cc0\nlicense: cc0")]).refute("judge cat -p p");
    assert!(!same.exits(0).stderr.contains("twice"));
    let flags = "validator_flags: case_sensitive\nvalidator_flags: float_tolerance 0.9";
    let run = kattis(&[("p/problem.yaml", flags)]).refute("judge 'echo 1.5' -p p");
    run.exits(0).complains("problem.yaml sets `validator_flags`");
}

#[test]
fn samples_that_are_only_shown_are_not_run() {
    let folder = kattis(&[
        MODERN,
        ("p/data/sample/statement/1.in", "see text"),
        ("p/data/sample/statement/1.ans", "10"),
        ("p/data/sample/download/1.in", "see text"),
    ]);
    folder.refute("judge cat -p p").exits(0).prints("Accepted on 2 tests");
}

#[test]
fn what_would_change_a_verdict_and_is_not_supported_gives_none() {
    for (file, text, complaint) in [
        ("p/data/secret/a/1.yaml", "args: [x]", "a/1.yaml: `args` is not supported"),
        ("p/data/secret/a/1.files/x", "", "1.files: a test's own files are not supported"),
        ("p/data/testdata.yaml", "grading: custom", "`grading` is not supported"),
        ("p/data/secret/test_group.yaml", "static_validation_score: 5", "is not supported"),
        ("p/data/secret/testdata.yaml", "grader_flags: first_error mni", "no flag `mni`"),
        ("p/data/testdata.yaml", "output_validator_flag: x", "mean `output_validator_flags`"),
        ("p/problem.yaml", "limits: {timelimit: 9}", "did you mean `time_limit`?"),
    ] {
        let folder = kattis(&[("p/problem.yaml", "type: scoring"), (file, text)]);
        folder.refute("judge cat -p p").exits(2).complains(complaint);
    }
    let overfull = kattis(&[
        ("p/problem.yaml", "problem_format_version: 2025-09\ntype: scoring"),
        ("p/data/secret/a/test_group.yaml", "max_score: 100"),
        ("p/data/secret/b/test_group.yaml", "max_score: 100"),
    ]);
    overfull.refute("judge 'echo 1' -p p").exits(2).complains("are worth 200");
}

#[test]
fn only_programs_count_as_output_validators() {
    if !has("python3") {
        return;
    }
    let folder = kattis(&[
        ("p/problem.yaml", "validation: custom"),
        ("p/output_validators/README.md", "# notes"),
        ("p/output_validators/notes/todo.txt", ""),
        ("p/output_validators/v/v.py", &wanting("")),
    ]);
    folder.refute("judge cat -p p").exits(0);
    folder.write("p/output_validators/w.py", "");
    folder.refute("judge cat -p p").exits(2).complains("v/v.py, output_validators/w.py");
    folder.write("p/output_validators/x.hs", "");
    folder.refute("judge cat -p p").exits(2).complains("output_validators/x.hs is not supported");
}
