//! A result that rests on a guess is a suspect, and never a verdict.

use crate::common::{Folder, has};

pub const SPEC: &str = "n: 1..5\na[n]: 1..20\n";
pub const LARGEST: &str = "input()\nprint(max(map(int, input().split())))\n";
/// Compares the numbers as text, so that 9 beats 10.
pub const LARGEST_AS_TEXT: &str = "input()\nprint(max(input().split()))\n";
/// Right only if the numbers come in falling order.
pub const FIRST: &str = "input()\nprint(input().split()[0])\n";
pub const INPUT: &str = "Input\nThe first line contains an integer n (1 <= n <= 5).\n\
    The second line contains n integers a_1, ..., a_n (1 <= a_i <= 20).\n";
pub const PROMISE: &str = "It is guaranteed that the tallest one leads the line.";

pub fn statement(promise: &str, output: &str) -> String {
    format!("{INPUT}{promise}\nOutput\n{output}\n")
}

pub fn conditions(result: &serde_json::Value) -> Vec<&str> {
    result["counterexample"]["open"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it.as_str().unwrap())
        .collect()
}

#[test]
fn a_statement_gives_a_verdict_only_if_nothing_in_it_is_open() {
    if !has("python3") {
        return;
    }
    let folder = Folder::with(&[("sol.py", FIRST), ("brute.py", LARGEST)]);
    let search = |text: &str, out: &str, status| {
        folder.write("statement.txt", text);
        folder.refute(&format!("stress sol.py --seed 1 --json --out {out}")).exits(status).json()
    };
    let closed = search(&statement("", "The largest."), "a", 1);
    assert_eq!((closed["verdict"].as_str(), conditions(&closed)), (Some("WA"), vec![]));

    let open = search(&statement(PROMISE, "The largest."), "b", 3);
    assert_eq!(open["verdict"], "SUSPECT");
    assert_eq!(open["counterexample"]["failure"], "WA");
    assert_eq!(conditions(&open), [format!("the input obeys \"{PROMISE}\"")]);
    assert_eq!(folder.read("b/1.in"), "2\n1 2\n");

    let unlimited = statement("", "The largest.").replace(" (1 <= a_i <= 20)", "");
    assert_eq!(
        conditions(&search(&unlimited, "c", 3)),
        ["the statement allows this a, whose limits are a guess"]
    );

    folder.write("valid.py", "pass\n");
    folder.refute("stress sol.py --validator valid.py --out d").exits(1).prints("Wrong answer");
}

#[test]
fn a_suspect_stays_one_when_it_is_saved_merged_or_put_on_a_page() {
    if !has("python3") {
        return;
    }
    let text = statement(PROMISE, "The largest.");
    let folder =
        Folder::with(&[("sol.py", FIRST), ("brute.py", LARGEST), ("statement.txt", &text)]);
    let run = folder.refute("stress sol.py --seed 1 --html page.html").exits(3);
    assert!(run.stdout.starts_with("Suspect: wrong answer on input"), "{}", run.stdout);
    run.prints(&format!("It is a bug only if: the input obeys \"{PROMISE}\""));
    let page = folder.read("page.html");
    assert!(
        page.contains("Suspect: wrong answer")
            && page.contains(PROMISE)
            && !page.contains("Wrong answer")
    );
    folder.refute("stress sol.py --replay").exits(3).prints(PROMISE);

    for shard in [1, 2] {
        let run = folder
            .refute(&format!("stress sol.py --seed 1 --shard {shard}/2 --json --out {shard}"));
        folder.write(&format!("{shard}.json"), run.exits(3).stdout);
    }
    folder.refute("merge 1.json 2.json").exits(3).prints("Suspect");
    assert_eq!(folder.refute("merge 1.json 2.json --json").exits(3).json()["verdict"], "SUSPECT");

    // The user's own generator makes only valid inputs, and the saved guess does not hide its verdict.
    folder.write("gen.py", "print(1)\nprint(7)\n");
    folder.refute("stress sol.py --runs 5").exits(3);
    folder.write("gen.py", "import sys\nprint(3)\nprint(5, 6 + int(sys.argv[1]) % 9, 2)\n");
    folder.refute("stress sol.py").exits(1).prints("Wrong answer");
}

#[test]
fn a_format_from_samples_alone_gives_a_suspect_but_a_given_test_is_no_guess() {
    if !has("python3") {
        return;
    }
    let folder = Folder::with(&[
        ("sol.py", FIRST),
        ("brute.py", LARGEST),
        ("samples/1.in", "3\n9 4 5\n"),
        ("samples/1.ans", "9\n"),
    ]);
    let found = folder.refute("stress sol.py --seed 1 --json").exits(3).json();
    assert!(conditions(&found)[0].contains("a guess from examples"));

    folder.write("test.in", "4\n3 8 6 2\n");
    folder
        .refute("shrink test.in sol.py brute.py")
        .exits(3)
        .prints("The solution does fail on test.in itself.");
    folder.write("input.spec", SPEC);
    folder.refute("shrink test.in sol.py brute.py").exits(1).prints("Wrong answer on test.in");
}

#[test]
fn where_several_answers_may_be_right_a_difference_is_a_suspect_and_a_crash_is_preferred() {
    if !has("python3") {
        return;
    }
    let text = statement("", "Print a suitable number.\nExample\nInput\n3\n1 2 3\nOutput\n3");
    let folder = Folder::with(&[
        ("sol.py", FIRST),
        ("brute.py", LARGEST),
        ("statement.txt", &text),
        ("input.spec", SPEC),
    ]);
    let found = folder.refute("stress sol.py --seed 1 --runs 50 --json").exits(3).json();
    assert_eq!(
        conditions(&found),
        ["this output is not one of the right answers: \"Print a suitable number.\""]
    );

    // Once the reference shows that there is a choice, a difference is no failure.
    folder.write("statement.txt", text.replace("Output\n3", "Output\n2"));
    folder.refute("stress sol.py --seed 1 --runs 50").exits(0).prints("the output was not checked");

    folder.write("sol.py", "n = int(input())\nassert n < 5\nprint(input().split()[0])\n");
    folder.refute("stress sol.py --seed 1 --runs 500 --out other").exits(1).prints("Runtime error");
}

#[test]
fn a_self_check_gives_a_suspect_and_says_when_it_is_off() {
    if !has("python3") {
        return;
    }
    let folder = Folder::with(&[("c.spec", "cases t: 1..9 { n: 1..100 }\n")]);
    let search = |code: &str| {
        folder.write("sol.py", code);
        folder.refute("stress sol.py --spec c.spec --seed 1 --runs 300")
    };
    search("for t in range(int(input())): print(input(), 0)\n")
        .exits(0)
        .prints("Cases were not compared alone and together");
    search(
        "import os\nfor t in range(int(input())): print(int.from_bytes(os.urandom(6), 'big'))\n",
    )
    .exits(0)
    .prints("Its output varies");
    let numbered = "import random\nfor t in range(int(input())): print(t + 1); print(input())\n";
    search(numbered).exits(3).prints("the last case has only one right answer");
}

#[test]
fn a_sanitizer_gives_a_verdict_only_when_it_was_asked_for() {
    if !has("gcc") {
        return;
    }
    let hash = "#include <stdio.h>\nint main() { long long h = 0; int c;\n\
        while ((c = getchar()) > 32) h = h * 1000003 + c;\nprintf(\"%lld\\n\", h); }\n";
    let folder = Folder::with(&[("hash.c", hash), ("s.spec", "s: string(1..50, \"a-z\")\n")]);
    folder
        .refute("stress hash.c --spec s.spec --seed 1 --time 600")
        .exits(3)
        .prints("Suspect: runtime error");
    folder
        .refute("stress hash.c --spec s.spec --seed 1 --sanitize")
        .exits(1)
        .prints("Runtime error");
}

#[test]
fn a_handful_of_inputs_is_inconclusive_and_the_headline_says_why() {
    let folder = Folder::with(&[("n.spec", "n: 1..1e9\n"), ("gen.sh", "echo $(($1 % 12))\n")]);
    let headline = |flags: &str| {
        let run = folder.refute(&format!("stress cat cat {flags}")).exits(0);
        run.stdout.lines().next().unwrap().to_owned()
    };
    for (flags, why) in [
        ("--spec n.spec --runs 5 --seed 232", "but --runs allowed no more"),
        ("--gen 'sh -c \"echo 1\"' --runs 50", "were repeats"),
        ("--gen 'sh gen.sh' --runs 50 --seed 1 --validator 'grep -q 9'", "the validator rejected"),
    ] {
        let line = headline(flags);
        assert!(line.starts_with("The search is inconclusive") && line.contains(why), "{line}");
    }
    assert!(headline("--spec n.spec --runs 100").starts_with("No failure"));
    assert!(headline("--spec n.spec --with n=1..3 --exhaustive").starts_with("All 3 inputs agree"));
}

#[test]
fn limits_come_from_the_statement_even_beside_a_spec() {
    let folder = Folder::with(&[
        ("input.spec", "n: 1..3\n"),
        ("statement.txt", "Time limit: 0.1 s\nInput\nn\n"),
    ]);
    let run = folder.refute("stress 'sleep 60' --runs 1 --no-shrink --memory-limit 99").exits(1);
    run.prints("Time limit exceeded").complains("Judging with 0.10 s and 99 MiB");
}

#[test]
fn judging_takes_its_tests_from_a_statement_and_its_limits_from_an_editor() {
    if !has("python3") {
        return;
    }
    let text = statement("", "Print the largest.\nSample Input\n2\n9 10\nSample Output\n10");
    let folder = Folder::with(&[
        ("statement.txt", &text),
        ("good.py", LARGEST),
        ("bad.py", LARGEST_AS_TEXT),
    ]);
    folder.refute("judge good.py").exits(0);
    folder.refute("judge bad.py").exits(1).prints("Wrong answer");

    let saved = |mib: u32| {
        format!(
            r#"{{"memoryLimit": {mib}, "timeLimit": 9000, "tests": [{{"input": "1\n", "output": "1\n"}}]}}"#
        )
    };
    let folder = Folder::with(&[("a.py", "x = bytearray(b'1') * (300 << 20)\nprint(input())\n")]);
    folder.write(".cph/.a.py_0.prob", saved(1024));
    folder.refute("judge a.py").exits(0);
    folder.write(".cph/.a.py_0.prob", saved(128));
    folder.refute("judge a.py").exits(1).prints("Memory limit");
}

#[test]
fn the_library_searches_from_a_statement_or_samples_and_names_what_is_open() {
    if !has("python3") {
        return;
    }
    let folder = Folder::with(&[
        ("plain.txt", &statement("", "Print the largest.")),
        ("promising.txt", &statement(PROMISE, "Print the largest.")),
        ("samples/1.in", "3\n7 5 2\n"),
        ("first.py", FIRST),
        ("brute.py", LARGEST),
    ]);
    refute_judge::cache::set_folder(
        concat!(env!("CARGO_TARGET_TMPDIR"), "/library-cache").as_ref(),
    );
    let named = |name: &str| folder.path(name).display().to_string();
    let job = refute_judge::api::Job::new(named("first.py")).reference(named("brute.py")).jobs(1);
    let job = job.time(std::time::Duration::from_secs(600));
    let failure = |job: refute_judge::api::Job| job.stress().unwrap().failure.unwrap();

    let verdict = failure(job.clone().statement(named("plain.txt")).cold());
    assert_eq!((&verdict.input[..], verdict.open.len()), (&b"2\n1 2\n"[..], 0));
    let suspect = failure(job.clone().statement(named("promising.txt")));
    assert!(suspect.open.iter().any(|clause| clause.contains("tallest")), "{:?}", suspect.open);
    assert!(!failure(job.clone().samples(named("samples"))).open.is_empty());

    folder.write("free.txt", statement("", "Print any of them."));
    let refusal = job.statement(named("free.txt")).judge_on(named("samples")).err().unwrap();
    assert!(refusal.to_string().contains("several answers"), "{refusal}");
}

#[test]
fn a_saved_suspect_is_settled_by_a_generator_and_never_promoted() {
    if !has("python3") {
        return;
    }
    let falling = "import sys\nprint(2)\nprint(20, int(sys.argv[1]) % 20 + 1)\n";
    let folder = Folder::with(&[
        ("statement.txt", &statement(PROMISE, "Print the largest.")),
        ("sol.py", FIRST),
        ("brute.py", LARGEST),
        ("falling.py", falling),
    ]);
    folder.refute("stress sol.py --seed 1 --time 600").exits(3);
    let with_generator = "stress sol.py --statement statement.txt --gen falling.py --runs 20";
    folder.refute(with_generator).exits(3).prints("tallest");
    folder.refute("stress sol.py --replay").exits(3);

    // A verdict that was saved earlier still comes before a newer suspect.
    std::fs::rename(folder.path(".refute/sol/1.open"), folder.path(".refute/sol/2.open")).unwrap();
    folder.write(".refute/sol/2.in", "2\n1 3\n");
    folder.refute("stress sol.py --replay").exits(1).prints("1.in");
}

#[test]
fn a_guessed_checker_or_limit_gives_a_suspect_in_a_replay_too() {
    if !has("python3") {
        return;
    }
    let folder = Folder::with(&[
        ("statement.txt", &statement("", "Print a word.")),
        ("sol.py", "print('yes')\n"),
        ("brute.py", "print('YES')\n"),
        ("greedy.py", "x = bytearray(b'1') * (300 << 20)\nprint('YES')\n"),
    ]);
    folder.refute("stress sol.py --seed 1 --runs 5").exits(3);
    folder.refute("stress sol.py --replay").exits(3);
    let greedy = "stress greedy.py brute.py --seed 1 --runs 2 --no-shrink";
    folder.refute(greedy).exits(3).prints("give --memory-limit");
    folder.refute(&format!("{greedy} --memory-limit 256")).exits(1);
}

#[test]
fn a_piece_of_a_test_that_was_never_answered_is_a_suspect_under_a_generators_format() {
    if !has("python3") {
        return;
    }
    let falling = "import random, sys\nrandom.seed(sys.argv[1])\nn = random.randint(2, 9)\n\
        print(n)\nprint(50, *[random.randint(1, 50) for _ in range(n - 1)])\n";
    let folder = Folder::with(&[
        ("sol.py", FIRST),
        ("slow.py", &format!("n = int(input())\nwhile n > 9: pass\n{}", &LARGEST[8..])),
        ("falling.py", &falling.replace("50, *", "random.randint(1, 50), *")),
        ("t.in", "12\n20 1 2 3 4 5 6 7 8 9 10 11\n"),
    ]);
    folder.refute("shrink t.in sol.py slow.py --gen falling.py").exits(3);
}

#[test]
fn an_input_minimised_under_a_generators_format_convicts_only_while_its_original_does() {
    if !has("python3") {
        return;
    }
    let summing = "import random, sys\nrandom.seed(sys.argv[1])\n\
        a = random.sample(range(1, 21), random.randint(3, 5))\n\
        a[0], a[1] = 1, 1\na[-1] = sum(a[:-1])\nprint(len(a))\nprint(*a)\n";
    let total = "input()\nprint(sum(map(int, input().split())))\n";
    let folder =
        Folder::with(&[("sol.py", "print(0)\n"), ("brute.py", total), ("gen.py", summing)]);
    folder.refute("stress sol.py --seed 1 --time 600").exits(1);
    assert!(folder.read(".refute/sol/1.original.in").len() > folder.read(".refute/sol/1.in").len());
    folder.refute("stress sol.py --replay").exits(1).prints("Wrong answer on .refute/sol/1.in");

    // This is right, as the generator's last number is the sum of the others.
    folder.write("sol.py", "input()\nprint(2 * int(input().split()[-1]))\n");
    for flags in ["--replay", "--seed 1 --runs 20"] {
        let run = folder.refute(&format!("stress sol.py {flags}")).exits(3);
        run.prints("minimised under a format learned from a generator");
    }
}

#[test]
fn a_short_input_on_which_both_programs_hang_is_a_suspect_and_its_size_is_not_blamed() {
    if !has("python3") {
        return;
    }
    let hanging = "n = int(input())\nwhile n > 5: pass\nprint(n)\n";
    let folder = Folder::with(&[
        (
            "statement.txt",
            "Input\nThe first line contains an integer n (1 <= n <= 9).\nOutput\nn\n",
        ),
        ("sol.py", hanging),
        ("brute.py", &format!("{hanging}\n")),
    ]);
    let run = folder.refute("stress sol.py --seed 1 --runs 20 --time-limit 0.3").exits(3);
    assert!(!run.stdout.contains("of this size"), "{}", run.stdout);
    run.prints("although the reference fails on it too");
}

#[test]
fn judging_without_a_checker_gives_no_marks_where_several_answers_are_right() {
    if !has("python3") {
        return;
    }
    let text = statement("", "Print any of the numbers.\nExample\nInput\n3\n1 2 3\nOutput\n2");
    let folder = Folder::with(&[
        ("statement.txt", &text),
        ("first.py", FIRST),
        ("crash.py", "print(1 // 0)\n"),
        ("class/ann.py", FIRST),
        ("class/bob.py", LARGEST),
    ]);
    folder.refute("judge first.py").exits(0).complains("the output was not checked");
    folder.refute("judge crash.py").exits(1);
    for arguments in [
        "first.py crash.py",
        "class",
        "class/ann.py class/bob.py",
        "first.py --csv m.csv",
        "first.py --feedback p",
    ] {
        let run = folder.refute(&format!("judge {arguments}")).exits(2);
        run.complains("Print any of the numbers.")
            .complains("--checker PROGRAM")
            .complains("--checker tokens");
    }
    assert!(!folder.path("m.csv").exists() && !folder.path("p").exists());
    folder.refute("judge class --checker tokens").exits(1);
    folder.write("statement.txt", text.replace("any of the numbers", "a suitable number"));
    folder.refute("judge first.py").exits(3).complains("only a suspect");
}

#[test]
fn a_required_rule_keeps_inputs_to_an_open_clause_and_infer_lists_that() {
    if !has("python3") {
        return;
    }
    let text = statement(PROMISE, "Print the largest.");
    let folder =
        Folder::with(&[("statement.txt", &text), ("sol.py", FIRST), ("brute.py", LARGEST)]);
    folder.refute("stress sol.py --seed 1 --runs 200 --require 'a[1] == max(a)'").exits(0);
    folder
        .refute("stress sol.py --require 'b > 0'")
        .exits(2)
        .complains("--require `b > 0` does not fit");
    folder.refute("infer --statement statement.txt").exits(0).prints(&format!("# Open: {PROMISE}"));
    let inferred = folder.refute("infer --statement statement.txt --json").exits(0).json();
    assert_eq!(inferred["spec"], SPEC);
    assert_eq!(inferred["open"], serde_json::json!([PROMISE]));
}

#[test]
fn a_test_that_breaks_only_a_guessed_limit_is_minimised() {
    if !has("python3") {
        return;
    }
    let text = "Input\nThe first line contains n (1 <= n <= 5).\nThe second line contains n integers a_1, ..., a_n.\n\
        Output\nThe largest.\nSample Input\n2\n3 4\nSample Output\n4\n";
    let folder = Folder::with(&[
        ("statement.txt", text),
        ("sol.py", LARGEST_AS_TEXT),
        ("brute.py", LARGEST),
        ("t.in", "4\n7 9000000000000 10000000000000 8\n"),
    ]);
    folder.refute("shrink t.in sol.py brute.py --statement statement.txt").exits(3);
    assert!(folder.read(".refute/sol/1.in").starts_with("2\n"));
}
