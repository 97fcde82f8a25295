//! What a reference shows of an input, and when the reference itself is not believed.

use crate::common::{Folder, has};
use crate::suspects::*;

#[test]
fn the_solution_and_the_reference_are_held_to_the_samples_first() {
    if !has("python3") {
        return;
    }
    let pasted = statement("", "The largest.\nExample\nInput\n2\n9 10\nOutput\n10");
    let in_files = [("input.spec", SPEC), ("samples/1.in", "2\n9 10\n"), ("samples/1.ans", "10\n")];
    let in_statement = [("gen.py", "print(1)\nprint(1)\n"), ("statement.txt", &pasted)];
    for files in [&in_files[..], &in_statement] {
        let folder = Folder::with(files);
        folder.write("sol.py", LARGEST_AS_TEXT);
        folder
            .refute("stress sol.py")
            .exits(1)
            .prints("Wrong answer on sample 1")
            .prints("expected 10");
        folder.write("sol.py", LARGEST);
        folder.write("brute.py", LARGEST_AS_TEXT);
        folder.refute("stress sol.py").exits(2).complains("the reference brute.py fails sample 1");
        folder.write("brute.py", "print(1 // 0)\n");
        folder.refute("stress sol.py").exits(2).complains("the reference brute.py fails sample 1");
    }
}

#[test]
fn an_assertion_in_the_reference_rules_inputs_out_only_under_a_format_that_was_read() {
    if !has("python3") {
        return;
    }
    let asserting =
        "input()\na = list(map(int, input().split()))\nassert a[0] == max(a)\nprint(max(a))\n";
    let hangs_otherwise =
        "input()\na = list(map(int, input().split()))\nwhile a[0] != max(a): pass\nprint(a[0])\n";
    let text = statement(PROMISE, "The largest.");
    let folder = Folder::with(&[
        ("sol.py", hangs_otherwise),
        ("brute.py", asserting),
        ("statement.txt", &text),
    ]);
    folder.refute("stress sol.py --seed 1 --runs 100").exits(0).prints("The reference ruled out");
    let result = folder.refute("stress sol.py --seed 1 --runs 100 --json").exits(0).json();
    assert!(result["ruled_out"].as_u64() > Some(10) && result["invalid"] == 0, "{result}");

    folder.write("sol.py", FIRST);
    folder.write("input.spec", SPEC);
    folder.refute("stress sol.py --seed 1").exits(2).complains("the reference brute.py failed");
}

#[test]
fn each_language_can_assert_in_a_validator_and_any_other_crash_is_an_error() {
    let validators = [
        ("python3", "v.py", "n = int(input())\nCHECK\n", "assert n < 3", "if n > 2: prnt(n)"),
        (
            "python3",
            "v.py",
            "n = int(input())\nCHECK\n",
            "if n > 2: raise ValueError('n')",
            "[0, 0, 0][n]",
        ),
        (
            "g++",
            "v.cpp",
            "#include <cassert>\n#include <cstdio>\n#include <vector>\nint main() { int n; scanf(\"%d\", &n); CHECK; }",
            "assert(n < 3)",
            "std::vector<int>(3).at(n)",
        ),
        (
            "rustc",
            "v.rs",
            "fn main() {\nlet n: usize = std::io::stdin().lines().next().unwrap().unwrap().parse().unwrap();\nCHECK;\n}",
            "assert!(n < 3, \"n\")",
            "let _ = vec![0; 3][n]",
        ),
        (
            "javac",
            "V.java",
            "class V { public static void main(String[] a) { int n = new java.util.Scanner(System.in).nextInt(); CHECK; } }",
            "assert n < 3",
            "n = 1 / (3 - n)",
        ),
    ];
    for (tool, name, program, assertion, crash) in validators {
        if !has(tool) {
            continue;
        }
        let folder = Folder::with(&[("n.spec", "n: 1..3\n")]);
        let command =
            format!("stress cat cat --spec n.spec --exhaustive --time 600 --validator {name}");
        folder.write(name, program.replace("CHECK", assertion));
        folder
            .refute(&command)
            .exits(0)
            .prints("All 2 inputs agree")
            .prints("rejected 1 other input");

        folder.write(name, program.replace("CHECK", crash));
        folder.refute(&command).exits(2).complains(&format!("the validator {name}"));
    }
}

#[test]
fn a_reference_that_leaves_its_array_convicts_nobody() {
    if !has("gcc") {
        return;
    }
    let sum = |size: u32| {
        format!(
            "#include <stdio.h>\nstruct {{ int a[{size}], sum, room[99]; }} all;\nint main() {{ int n; scanf(\"%d\", &n);\n\
         for (int i = 0; i < n; i++) {{ scanf(\"%d\", all.a + i); }}\n\
         volatile int *sum = &all.sum;\nfor (volatile int i = 0; i < n; i++) *sum += all.a[i];\nprintf(\"%d\\n\", *sum); }}\n"
        )
    };
    let folder = Folder::with(&[
        ("sol.c", &sum(50)),
        ("brute.c", &sum(12)),
        ("input.spec", "n: 1..20\na[n]: 1..9\n"),
    ]);
    folder
        .refute("stress sol.c --seed 1 --time 600")
        .exits(3)
        .prints("although brute.c:6 goes out of bounds");
}

#[test]
fn a_reference_that_falls_silent_convicts_nobody() {
    if !has("python3") {
        return;
    }
    let folder = Folder::with(&[
        ("sol.py", LARGEST),
        ("brute.py", "if int(input()) > 2: exit()\nprint(max(map(int, input().split())))\n"),
        ("input.spec", SPEC),
    ]);
    let found = folder.refute("stress sol.py --seed 1 --runs 50 --json").exits(3).json();
    assert_eq!(conditions(&found), ["the right output is empty here, as the reference's is"]);

    folder.write("samples/1.in", "4\n1 1 1 1\n");
    folder.write("samples/1.ans", "\n");
    folder.refute("stress sol.py --seed 1 --runs 50").exits(1);
}

#[test]
fn a_reference_that_overflows_or_reads_past_a_short_array_convicts_nobody() {
    if !has("gcc") {
        return;
    }
    let adding = |body: &str| {
        format!(
            "#include <stdio.h>\n#include <stdlib.h>\nint main() {{ int a, b; scanf(\"%d %d\", &a, &b);\n\
             {body}\nprintf(\"%lld\\n\", (long long) sum); }}\n"
        )
    };
    let folder = Folder::with(&[
        ("sol.c", &adding("long long sum = (long long) a + b;")),
        ("brute.c", &adding("volatile int sum = a + b;")),
        ("input.spec", "a: 1..2e9, b: 1..2e9\n"),
    ]);
    for flags in ["--seed 1 --time 600", "--replay"] {
        let run = folder.refute(&format!("stress sol.c {flags}")).exits(3);
        run.prints("although brute.c:4 overflows: signed integer overflow");
    }

    // A solution that fails a sample is wrong, whatever the reference does.
    folder.write("bad.c", adding("long long sum = a < 7 ? 0 : (long long) a + b;"));
    folder.write("hash.c", adding("volatile int h = 2147483647; h += a; int sum = a + b;"));
    folder.write("test.in", "5 5\n");
    folder.write("other.spec", "a: 1..9, b: 1..9\n");
    folder.write("2.in", "2 3\n");
    folder.write("2.ans", "5\n");
    let shrink = "shrink test.in bad.c hash.c --spec other.spec";
    folder.refute(&format!("{shrink} --samples 2.in")).exits(1);
    folder.refute(shrink).exits(3).prints("hash.c:4 overflows");

    let past =
        "volatile int *v = calloc(1, 4); long long sum = a + b + (a == 2 ? 1 + 0 * v[a - 1] : 0);";
    folder.write("past.c", adding(past));
    let run = folder.refute("stress sol.c past.c --spec other.spec --seed 1 --out past").exits(3);
    run.prints("although past.c:4 goes out of bounds");
}

#[test]
fn an_assertion_about_size_hides_no_crash_on_a_large_input() {
    if !has("python3") {
        return;
    }
    let asserting = |check: &str| {
        format!(
            "n = int(input())\na = list(map(int, input().split()))\nassert {check}\nprint(max(a))\n"
        )
    };
    let folder = Folder::with(&[
        ("statement.txt", &statement("", "The largest.").replace("n <= 5", "n <= 100")),
        ("sol.py", &asserting("n < 50")),
        ("brute.py", &asserting("n <= 10")),
    ]);
    let search = "stress sol.py --seed 1 --runs 300 --json";
    let found = folder.refute(search).exits(3).json();
    assert_eq!(
        conditions(&found),
        ["the assertion that the reference fails here is only about size"]
    );
    assert!(folder.read(".refute/sol/1.in").starts_with("50\n"));

    // This assertion fails on tiny inputs too, so it is about validity.
    folder.write("sol.py", asserting("a[0] == max(a)"));
    folder.write("brute.py", asserting("a[0] == max(a)"));
    folder.refute(&format!("{search} --jobs 1 --out other")).exits(0);
}

#[test]
fn a_generator_that_breaks_the_statement_and_a_copied_reference_get_warnings() {
    if !has("python3") {
        return;
    }
    let folder = Folder::with(&[
        ("statement.txt", &statement("", "The largest.")),
        ("sol.py", FIRST),
        ("brute.py", LARGEST),
        ("gen.py", "print(2)\nprint(1, 21)\n"),
    ]);
    let search = "stress sol.py --runs 1 --no-shrink";
    folder.refute(search).exits(1).complains("the generator's failing input breaks statement.txt");

    folder.write("gen.py", "print(2)\nprint(1, 20)\n");
    let run = folder.refute(&format!("{search} --out valid")).exits(1);
    assert!(!run.stderr.contains("warning"), "{}", run.stderr);

    folder.write("sol.py", LARGEST);
    folder.refute(search).exits(0).complains("brute.py is byte for byte the solution");
}

#[test]
fn shrinking_takes_the_reference_from_beside_the_solution() {
    if !has("python3") {
        return;
    }
    let folder = Folder::with(&[
        ("sol.py", FIRST),
        ("brute.py", LARGEST),
        ("input.spec", SPEC),
        ("t.in", "4\n3 8 6 2\n"),
    ]);
    folder.refute("shrink t.in sol.py").exits(1).complains("brute.py as the reference");
    folder.refute("shrink t.in sol.py --no-reference").exits(0);
}

#[test]
fn a_reference_that_differs_from_a_sample_may_have_another_right_answer() {
    let folder = Folder::with(&[("n.spec", "n: 1..9\n"), ("s/1.in", "1\n"), ("s/1.ans", "1 2\n")]);
    let run = folder.refute("stress cat 'echo 2 1' --spec n.spec --samples s").exits(2);
    run.complains("If several answers are right, write a checker");
}

#[test]
fn an_odd_answer_or_a_second_reference_rules_an_input_out() {
    if !has("python3") {
        return;
    }
    let text = statement(PROMISE, "Print the largest.\nSample Input\n2\n5 3\nSample Output\n5");
    let trusting = |otherwise: &str| {
        format!(
            "input()\na = list(map(int, input().split()))\nprint(a[0] if a[0] == max(a) else {otherwise})\n"
        )
    };
    let folder =
        Folder::with(&[("statement.txt", &text), ("sol.py", FIRST), ("largest.py", LARGEST)]);
    for otherwise in ["2**31 - 1", "-1", "None"] {
        folder.write("odd.py", trusting(otherwise));
        folder.refute("stress sol.py odd.py --seed 1 --runs 200").exits(0).prints("ruled out");
    }
    folder.write("other.py", trusting("min(a)"));
    folder
        .refute("stress sol.py largest.py other.py --seed 1 --runs 200")
        .exits(0)
        .prints("ruled out");
    folder.refute("stress sol.py largest.py --seed 1 --time 600").exits(3);
}

#[test]
fn under_an_open_clause_an_input_on_which_the_reference_leaves_an_array_is_ruled_out() {
    if !has("gcc") || !has("python3") {
        return;
    }
    // This reference relies on the promise: otherwise it looks before the start of its array.
    let reference = "#include <stdio.h>\nint main() { int n, a[5], at = 0; scanf(\"%d\", &n);\n\
        for (int i = 0; i < n; i++) { scanf(\"%d\", a + i); if (a[i] > a[0]) at = -1; }\n\
        volatile int place = at; printf(\"%d\\n\", a[place] + 50 * at); }\n";
    let text = statement(PROMISE, "Print the largest.\nSample Input\n2\n5 3\nSample Output\n5");
    let folder =
        Folder::with(&[("statement.txt", &text), ("sol.py", FIRST), ("brute.c", reference)]);
    folder.refute("stress sol.py --seed 1 --runs 60").exits(0).prints("ruled out");
}

#[test]
fn an_odd_answer_makes_a_suspect_even_where_nothing_seemed_open() {
    if !has("python3") {
        return;
    }
    let text = statement("", "Print the largest.\nSample Input\n2\n5 3\nSample Output\n5");
    let reference =
        "input()\na = list(map(int, input().split()))\nprint(a[0] if a[0] == max(a) else -1)\n";
    let folder =
        Folder::with(&[("statement.txt", &text), ("sol.py", FIRST), ("brute.py", reference)]);
    folder.refute("stress sol.py --seed 1 --time 600").exits(3).prints("`-1` is a real answer");
}
