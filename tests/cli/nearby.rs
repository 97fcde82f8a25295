//! What a command line leaves out is taken from the solution's folder.

use crate::common::{Folder, has};

const GENERATOR: &str =
    "import random, sys\nrandom.seed(sys.argv[1])\nprint(random.randint(1, 99))";

fn contest() -> Folder {
    Folder::with(&[
        ("a/sol.py", "print(min(int(input()), 6))"),
        ("a/brute.py", "print(input())"),
        ("a/gen.py", GENERATOR),
    ])
}

#[test]
fn stress_needs_only_the_solution_and_says_what_it_took() {
    if has("python3") {
        let folder = contest();
        let run = folder.refute("stress a/sol.py").exits(1);
        run.complains("Using a/brute.py as the reference and a/gen.py as the generator")
            .prints("stress a/sol.py a/brute.py --replay");
        assert_eq!(folder.read(".refute/sol/1.in"), "7\n");
        folder.refute("stress a/sol.py --replay").exits(1).prints(".refute/sol/1.in");
        let corrected = folder.refute("stress a/sol.py --spec .refute/sol/1.spec").exits(1);
        corrected.complains("Using a/brute.py as the reference");
    }
}

#[test]
fn a_search_without_a_reference_can_still_be_asked_for() {
    if has("python3") {
        let folder = contest();
        folder.write("a/in.spec", "n: 1..99");
        let unchecked = |flags| {
            let run = folder.refute(&format!("stress a/sol.py --runs 9 {flags}"));
            run.exits(0).prints("There is no reference")
        };
        unchecked("--no-reference").complains("Using a/in.spec as the spec");
        unchecked("--spec a/in.spec").complains("name a/brute.py as the reference");
    }
}

#[test]
fn a_tie_lists_what_to_type_for_each_choice() {
    let folder = contest();
    folder.write("a/x y.spec", "");
    folder.write("a/z.spec", "");
    let choices = "\n  a/brute.py --spec 'a/x y.spec'\n  a/brute.py --spec a/z.spec\n";
    folder.refute("stress a/sol.py").exits(2).complains(choices);
    folder.write("a/naive.py", "");
    folder.refute("stress a/sol.py").exits(2).complains("\n  a/brute.py\n  a/naive.py\n");
}

#[test]
fn judge_takes_the_tests_beside_a_folder_of_submissions() {
    if has("python3") {
        let files = [("class/ann.py", "print(input())"), ("tests/1.in", "5"), ("tests/1.ans", "5")];
        Folder::with(&files).refute("judge class/").exits(0).complains("Using tests as the tests");
    }
}

#[test]
fn a_solution_that_prints_nothing_is_reminded_of_its_files() {
    if has("python3") {
        let folder = contest();
        folder.write("a/samples/1.in", "5");
        folder.write("a/samples/1.ans", "5");
        folder.write("a/sol.py", "open('output.txt', 'w').write(input())");
        for command in ["stress a/sol.py --no-shrink", "judge a/sol.py"] {
            folder.refute(command).exits(1).prints("as with freopen");
        }
    }
}

#[test]
fn judge_takes_the_samples_beside_the_solution() {
    if has("python3") {
        let folder = contest();
        folder.refute("judge a/sol.py").exits(2).complains("a folder called samples");
        folder.write("a/samples/1.in", "5");
        folder.write("a/samples/1.ans", "5");
        folder.refute("judge a/sol.py").exits(0).complains("Using a/samples as the tests");
        folder.refute("judge a/sol.py --tests a/samples/1.in").prints(" 1 test");
        folder.write("a/tests/1.in", "5");
        let run = folder.refute("judge a/sol.py").exits(2);
        run.complains("\n  --tests a/samples\n  --tests a/tests\n");
    }
}
