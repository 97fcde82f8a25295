//! Multi-pass and function-style problems, and validators with scripts, in each command.

use crate::common::{Folder, has};
use crate::packages::kattis;

/// A solution encodes a number in the first pass, and must decode it in the second. The validator
/// keeps the number in its feedback folder meanwhile. `TELL` makes it an interactor.
const CODEC: &str = "import os, sys, tempfile
tempfile.NamedTemporaryFile(dir=sys.argv[3]).close()
given, feedback = open(sys.argv[1]).read(), sys.argv[3]
TELL
said = sys.stdin.readline().strip()
if not os.path.exists(feedback + 'number'):
    open(feedback + 'number', 'w').write(given.strip())
    open(feedback + 'nextpass.in', 'w').write('decode ' + said + '\\n')
    sys.exit(42)
sys.exit(42 if said == open(feedback + 'number').read() else 43)";
const RIGHT: &str =
    "w = input().split()\nprint(len(w[1]) if w[0] == 'decode' else 'x' * int(w[0]))";
const WRONG: &str = "w = input().split()\nprint(1 if w[0] == 'decode' else 'x')";

#[test]
fn a_multi_pass_problem_is_judged_verified_and_stressed() {
    if !has("python3") {
        return;
    }
    for (kind, tell) in
        [("multi-pass", ""), ("[multi-pass, interactive]", "print(given, end='', flush=True)")]
    {
        let folder = kattis(&[
            ("p/problem.yaml", &format!("problem_format_version: 2025-09\ntype: {kind}")),
            ("p/output_validator/v.py", &CODEC.replace("TELL", tell)),
            ("p/submissions/accepted/right.py", RIGHT),
            ("p/submissions/wrong_answer/wrong.py", WRONG),
            ("wrong.py", WRONG),
            ("in.spec", "n: 1..9"),
        ]);
        folder.refute("verify --problem p").exits(0).prints("killed by 1 of 2: secret/b/1");
        folder.refute("judge wrong.py --problem p").exits(1).prints("in pass 2");
        folder.refute("stress wrong.py --problem p --spec in.spec --seed 1").exits(1);
        assert_eq!(folder.read(".refute/wrong/1.in"), "2\n");
    }
}

#[test]
fn a_validator_that_never_stops_asking_for_passes_is_at_fault() {
    if has("python3") {
        let folder = Folder::with(&[
            (
                "problem.toml",
                "version = 1\nchecker = 'v.py'\nchecker_protocol = 'kattis'\npasses = 3",
            ),
            ("v.py", "import sys\nopen(sys.argv[3] + 'nextpass.in', 'w')\nsys.exit(42)"),
            ("tests/1.in", "1\n"),
        ]);
        folder.refute("judge cat").exits(2).complains("more than 3 passes");
    }
}

const GRADER: &str = "#include <stdio.h>\nint solve(int);\n\
                      int main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", solve(n)); }";
const IDENTITY: &str = "int solve(int n) { return n; }";
const ONE: &str = "int solve(int n) { return 1; }";

#[test]
fn a_grader_is_built_with_every_solution_and_reference() {
    if !has("gcc") {
        return;
    }
    let manifest = "version = 1\nspec = 'in.spec'\nreference = 'right.c'\ngrader.c = 'grader.c'\n\
                    [[solutions]]\npath = 'one.c'\nexpect = 'WA'";
    let files =
        [("grader.c", GRADER), ("right.c", IDENTITY), ("one.c", ONE), ("in.spec", "n: 1..9")];
    let folder = Folder::with(&[&files[..], &[("problem.toml", manifest)]].concat());
    folder.refute("verify").exits(0);
    folder.refute("judge right.c").exits(0);
    folder.refute("stress one.c --seed 1").exits(1).prints("input    2\n");
    folder.write("problem.toml", manifest.replace("grader.c =", "grader.cee ="));
    folder.refute("verify").exits(2).complains("write `grader.c`");
}

#[test]
fn kattis_and_polygon_packages_bring_their_graders() {
    if !has("gcc") {
        return;
    }
    let solutions = [("right.c", IDENTITY), ("one.c", ONE)];
    let included = kattis(&[&solutions[..], &[("p/include/c/main.c", GRADER)]].concat());
    let resource = r#"<resources><file path="grader.c" for-types="c.*"/></resources>"#;
    let files = [&solutions[..], &[("p/grader.c", GRADER)]].concat();
    for folder in [included, crate::packages::polygon("<test/><test/>", resource, "", &files)] {
        folder.refute("judge right.c --problem p").exits(0);
        folder.refute("judge one.c --problem p").exits(1).prints("Wrong answer");
    }
}

#[test]
fn validators_may_have_scripts_and_data_of_their_own() {
    if !has("python3") {
        return;
    }
    let folder = kattis(&[
        ("p/problem.yaml", "validation: custom"),
        (
            "p/output_validators/v/build",
            "#!/bin/sh\ncp \"$(dirname \"$0\")/draft\" run\nchmod +x run",
        ),
        ("p/output_validators/v/draft", "#!/bin/sh\ncmp -s - \"$2\" && exit 42\nexit 43"),
        ("p/input_validators/v/v.py", "exit(42 if input() in open('allowed').read() else 43)"),
        ("p/input_validators/v/allowed", "1 2"),
        ("p/submissions/accepted/a.py", "print(input())"),
    ]);
    folder.refute("verify --problem p").exits(0);
    folder.refute("judge 'echo 1' --problem p").exits(1).prints("Wrong answer");
    folder.write("p/input_validators/v/allowed", "1");
    folder.refute("verify --problem p").exits(1).prints("test secret/b/1");
}
