//! `export --format icpc`.

use super::{example, problem, verified};
use crate::common::{Folder, has};

/// A testlib checker that ends as the output tells it to, with a status and a message.
pub(super) const OBEDIENT: &str = "import sys\nsaid = open(sys.argv[2], errors='ignore').read()\n\
    if not said[:1].isdigit(): sys.exit(1)\n\
    code, text = said.split(' ', 1)\n\
    print(text, file=sys.stderr)  # as _pc and quitp do\nsys.exit(int(code))";

/// A problem with a group of each kind, and [`OBEDIENT`] as its checker.
pub(super) fn partly_scored(more: &str) -> Folder {
    let groups = [("whole", "all-or-nothing"), ("worst", "min"), ("each", "per-test")];
    let groups = groups.map(|(name, scoring)| {
        format!("[[groups]]\nname = '{name}'\npoints = 20\nscoring = '{scoring}'\n")
    });
    let keys = "version = 2\nchecker = 'check.py'\nreference = 'right.py'\n";
    Folder::with(&[
        ("problem.toml", &format!("{keys}{}{more}", groups.concat())),
        ("check.py", OBEDIENT),
        ("right.py", "print('0 ok')"),
        ("tests/whole/1.in", "1\n"),
        ("tests/worst/1.in", "2\n"),
        ("tests/each/1.in", "3\n"),
        ("tests/each/2.in", "4\n"),
    ])
}

#[test]
fn groups_keep_their_points_and_dependencies_and_solutions_their_expectations() {
    if !has("python3") {
        return;
    }
    let folder = example("subtasks");
    folder.refute("export --format icpc --out pack").exits(0);
    let settings = folder.read("pack/problem.yaml");
    assert!(settings.starts_with("problem_format_version: 2025-09\ntype: scoring\n"), "{settings}");
    assert!(settings.contains("time_limit: 1.5\n  time_resolution: 1.5\n"), "{settings}");
    for (group, points, aggregation, needed) in [
        ("2-each-1", 10, "sum", "1-small"),
        ("2-each-2", 20, "sum", "1-small"),
        ("2-each-passed", 0, "pass-fail", "1-small"),
        ("3-full", 50, "pass-fail", "2-each-passed"),
    ] {
        let keys = folder.read(&format!("pack/data/secret/{group}/test_group.yaml"));
        let expected = format!(
            "max_score: {points}\nscore_aggregation: {aggregation}\nrequire_pass: [\"secret/{needed}\"]\n"
        );
        assert!(keys.starts_with(&expected), "{keys}");
    }
    // This is still WA, but no longer earns what is expected of it.
    folder.write("pack/submissions/wrong_answer/under_50.py", "print(2 * min(int(input()), 10))");
    folder.refute("verify --problem pack").exits(1);
}

#[test]
fn a_groups_rule_and_the_validators_own_tests_carry_over() {
    if has("python3") {
        let manifest = "version = 2\ndefault_plan = false\nspec = 's'\nreference = 'right.py'\ngroups = [{ name = 'even', points = 1, require = ['n % 2 == 0'] }]";
        let folder = Folder::with(&[
            ("problem.toml", manifest),
            ("s", "n: 1..9"),
            ("right.py", "print(input())"),
            ("tests/even/1.in", "2\n"),
            ("invalid_input/ten.in", "10\n"),
        ]);
        folder.refute("export --format icpc --out pack").exits(0);
        assert_eq!(folder.read("pack/data/invalid_input/ten.in"), "10\n");
        folder.refute("verify --problem pack").exits(0);
        folder.write("pack/data/secret/1-even/odd.in", "3\n");
        folder.write("pack/data/secret/1-even/odd.ans", "3\n");
        folder.refute("verify --problem pack").exits(1).prints("1-even/odd");
    }
}

#[test]
fn partial_scores_count_where_they_did() {
    if !has("python3") {
        return;
    }
    let folder = partly_scored(
        "[[solutions]]\npath = 'half.py'\nexpect = 'WA'\nscore = 20\n\
         [[solutions]]\npath = 'five.py'\nscore = 35",
    );
    folder.write("half.py", "print('50 partially correct (50)')");
    folder.write("five.py", "print('0 ok' if input() == '1' else '7 points 5')");
    let expected = verified(&folder, ".");
    folder.refute("export --format icpc --out pack").exits(0).complains("is AC in the package");
    assert_eq!(verified(&folder, "pack"), expected);
    folder.refute("export --format kattis --out old").exits(0).complains("partial scores are lost");
}

#[test]
fn a_cms_or_kattis_checkers_share_counts_too() {
    if !has("python3") {
        return;
    }
    let in_cms = "import sys\nprint({b'0 ok\\n': 1, b'half\\n': 0.5}.get(open(sys.argv[3], 'rb').read(), 0))";
    let in_kattis = "import sys\nsaid = sys.stdin.buffer.read()\n\
        if said == b'half\\n': open(sys.argv[3] + 'score_multiplier.txt', 'w').write('0.5')\n\
        sys.exit(42 if said in (b'0 ok\\n', b'half\\n') and len(sys.argv) == 4 else 43)";
    // A Kattis checker accepts the test, and so the group that is scored as a whole.
    for (protocol, code, score) in [("cms", in_cms, 20.0), ("kattis", in_kattis, 40.0)] {
        let folder = partly_scored("");
        let keys = format!("checker_protocol = '{protocol}'\n{}", folder.read("problem.toml"));
        folder.write("problem.toml", keys);
        folder.write("check.py", code);
        folder.write("half.py", "print('half')");
        folder.refute("export --format icpc --out pack").exits(0).complains("in the package");
        let json = folder.refute("judge half.py --problem pack --json").json();
        assert_eq!(json["solutions"][0]["score"], score, "{protocol}");
    }
}

#[test]
fn graders_are_included_under_the_formats_names() {
    if !has("python3") || !has("gcc") {
        return;
    }
    let folder = with_graders();
    let expected = verified(&folder, ".");
    folder.refute("export --format icpc --out pack").exits(0).complains("only as solution.py");
    for name in ["c/run.c", "c/twice.h", "python3/__main__.py"] {
        assert!(folder.path("pack/include").join(name).is_file(), "{name}");
    }
    let scores = |results: Vec<(String, String, f64)>| {
        Vec::from_iter(results.into_iter().map(|(_, verdict, score)| (verdict, score)))
    };
    assert_eq!(scores(verified(&folder, "pack")), scores(expected));
    folder.refute("export --format kattis --out old").exits(2).complains("--format icpc can");
}

pub(super) fn with_graders() -> Folder {
    Folder::with(&[
        (
            "problem.toml",
            "version = 2\nreference = 'right.c'\ngrader.c = ['run.c', 'twice.h']\n\
             grader.python = 'run.py'\n[[solutions]]\npath = 'wrong.py'\nexpect = 'WA'",
        ),
        ("twice.h", "int twice(int);\n"),
        (
            "run.c",
            "#include <stdio.h>\n#include \"twice.h\"\n\
             int main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", twice(n)); }",
        ),
        (
            "run.py",
            "from __future__ import annotations\nfrom solution import twice\nprint(twice(int(input())))",
        ),
        ("right.c", "#include \"twice.h\"\nint twice(int n) { return 2 * n; }"),
        ("wrong.py", "def twice(n): return n * n"),
        ("tests/1.in", "2\n"),
        ("tests/2.in", "3\n"),
    ])
}

#[test]
fn passes_and_each_tests_flags_carry_over() {
    if !has("python3") {
        return;
    }
    let folder = Folder::with(&[
        (
            "old/problem.yaml",
            "problem_format_version: 2025-09\nname: A\ntype: multi-pass\nlimits: {time_limit: 2, validation_passes: 3}",
        ),
        ("old/data/secret/1.in", "1\n"),
        ("old/data/secret/1.ans", ""),
        ("old/data/secret/1.yaml", "output_validator_args: ['3']"),
        ("old/data/secret/2.in", "5\n"),
        ("old/data/secret/2.ans", ""),
        ("old/data/secret/2.yaml", "output_validator_args: ['6']"),
        (
            "old/output_validator/check.py",
            "import sys\nn = int(input())\nif n < int(sys.argv[4]): open(sys.argv[3] + 'nextpass.in', 'w').write(str(n))\n\
             sys.exit(42 if n <= int(sys.argv[4]) else 43)",
        ),
        ("old/submissions/accepted/one.py", "print(int(input()) + 1)"),
        ("old/submissions/wrong_answer/two.py", "print(int(input()) + 2)"),
    ]);
    folder.refute("export --problem old --format icpc --out new").exits(0);
    assert_eq!(verified(&folder, "new"), verified(&folder, "old"));
    folder
        .refute("export --problem old --format cms --out task")
        .exits(2)
        .complains("cannot hold passes");
}

#[test]
fn an_interactors_result_is_still_compared_with_the_answer() {
    if !has("python3") {
        return;
    }
    let folder = with_checked_result();
    let expected = verified(&folder, ".");
    for format in ["kattis", "icpc"] {
        folder.refute(&format!("export --format {format} --out {format}")).exits(0);
        assert_eq!(verified(&folder, format), expected);
    }
}

/// The interactor only writes down what the solution says.
pub(super) fn with_checked_result() -> Folder {
    Folder::with(&[
        (
            "problem.toml",
            "version = 2\nreference = 'right.py'\ninteractor = 'talk.py'\nchecker = 'nocase'\n\
             [[solutions]]\npath = 'wrong.py'\nexpect = 'WA'\n\
             [[solutions]]\npath = 'loud.py'\nexpect = 'AC'",
        ),
        (
            "talk.py",
            "import sys\nprint(open(sys.argv[1]).read().strip(), flush=True)\n\
             result = open(sys.argv[2], 'w')\nresult.write(input())",
        ),
        ("right.py", "print(input() + 'x')"),
        ("loud.py", "print(input() + 'X')"),
        ("wrong.py", "input()\nprint('1x')"),
        ("tests/1.in", "1\n"),
        ("tests/2.in", "2\n"),
    ])
}

#[test]
fn an_interactive_sample_is_downloaded_as_its_dialogue() {
    if !has("python3") || !has("gcc") {
        return;
    }
    let folder = example("interactor");
    folder.write("samples/lone.interaction", ">1\r\n<yes\r\n");
    folder.refute("export --format icpc --out pack").exits(0);
    assert_eq!(folder.read("pack/data/sample/1-1.in.download"), "less\nyes\n");
    assert_eq!(folder.read("pack/data/sample/1-1.ans.download"), "50\n25\n");
    assert!(folder.read("pack/statement/problem.en.tex").contains("\n>1\n<yes\n"));
}

#[test]
fn what_the_format_cannot_hold_is_an_error() {
    for (keys, complaint) in [
        ("input_file = 'in.txt'", "standard streams"),
        ("interactive = true", "has no `interactor`"),
        ("checker = 'check.py'\nchecker_protocol = 'lemon'", "the lemon checker"),
        ("[[groups]]\nname = 'small'\npoints = 0.5", "whole points"),
    ] {
        problem(keys).refute("export --format icpc --out pack").exits(2).complains(complaint);
    }
}
