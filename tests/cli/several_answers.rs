//! Without a checker, only the part that all right answers share is compared.

use crate::common::{Folder, has};

const STATEMENT: &str = "Input\nThe first line contains t (1 <= t <= 9) — the number of test cases.\n\
    The first line of each test case contains n (1 <= n <= 5).\n\
    The second line contains n integers a_1, ..., a_n (1 <= a_i <= 20).\n\
    Output\nFor each test case, print the maximum value, and on the next line its position. \
    If there are several answers, print any.\n\
    Example\nInput\n3\n2\n5 5\n1\n7\n2\n1 2\nOutput\n5\n1\n7\n1\n2\n2\n";

fn program(body: &str) -> String {
    format!(
        "m = 0\nfor _ in range(int(input())):\n    input()\n    a = list(map(int, input().split()))\n    {body}\n"
    )
}

#[test]
fn another_witness_is_no_failure_and_another_optimum_is_a_verdict() {
    if !has("python3") {
        return;
    }
    let folder = Folder::with(&[
        ("statement.txt", STATEMENT),
        ("brute.py", &program("print(max(a)); print(a.index(max(a)) + 1)")),
        ("last.py", &program("print(max(a)); print(len(a) - a[::-1].index(max(a)))")),
        // It keeps a large maximum of an earlier case, and chooses another position too.
        ("stale.py", &program("m = max(a + [m * (m > 9)]); print(m); print(len(a))")),
    ]);
    let passed = folder.refute("stress last.py --seed 1 --runs 200").exits(0);
    let lines = Vec::from_iter(passed.stdout.lines());
    assert!(
        lines[1].starts_with(
            "Several answers are right, so nothing was checked but the optimal value."
        )
    );
    assert_eq!(lines[2], "To check the rest: refute add checker");
    let json = folder.refute("stress last.py --seed 1 --runs 200 --json").exits(0).json();
    assert!(json["unchecked"].as_str().unwrap().contains("the optimal value"));

    let found = folder.refute("stress stale.py --seed 1 --json").exits(1).json();
    assert_eq!(folder.read(found["input_path"].as_str().unwrap()), "2\n1\n10\n1\n1\n");
    assert_eq!(found["message"], "line 3, token 3: expected `1`, got `10`");

    folder.refute("judge last.py").exits(0).complains("refute add checker");
    folder.write("low.py", program("print(min(a)); print(1)"));
    folder.refute("judge low.py").exits(1).prints("case 3");
}

#[test]
fn a_tolerance_is_no_choice_of_answers() {
    if !has("python3") {
        return;
    }
    let text = "Input\nThe only line contains n (1 <= n <= 9).\nOutput\nPrint half of it. \
        Any answer with an error of at most 10^-6 will be accepted.\n";
    let folder = Folder::with(&[
        ("statement.txt", text),
        ("brute.py", "print(int(input()) / 2)\n"),
        ("sol.py", "print(int(input()) // 2)\n"),
    ]);
    folder.refute("stress sol.py --seed 1").exits(1);
}
