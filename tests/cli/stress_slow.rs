//! A search whose programs are too slow for it to finish all that it would like to.

use std::process::Stdio;

use crate::cache::wait_until;
use crate::common::{Folder, has};

/// A format is learned from the lowest seeds, and for those this generator never ends.
const GENERATOR: &str = "import sys, time
if int(sys.argv[1]) < 1000:
    time.sleep(100)
print(3, 10, 20, 30)";

fn desk() -> Folder {
    Folder::with(&[
        ("sol.py", "print(min(sum(map(int, input().split()[1:])), 4))"),
        ("brute.py", "print(sum(map(int, input().split()[1:])))"),
        ("gen.py", GENERATOR),
    ])
}

#[test]
fn a_failure_is_shown_and_saved_while_a_slow_generator_is_given_up_on() {
    if has("python3") {
        let folder = desk();
        let run = folder.refute("stress sol.py --seed 1").exits(1);
        run.complains("An input of 4 tokens gives WA, saved in .refute/sol/1.in")
            .prints("the generator is too slow");
        assert!(!folder.path(".refute/sol/2.in").exists());
    }
}

#[test]
fn a_failure_outlives_a_search_that_is_killed_and_is_minimised_by_the_next() {
    if has("python3") {
        let folder = desk();
        let mut search = folder.command("stress sol.py --seed 1");
        let mut search = search.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        wait_until(&mut search, || folder.path(".refute/sol/1.ans").exists());
        search.kill().unwrap();
        assert_eq!(search.wait().unwrap().code(), None, "the search had ended");
        assert_eq!(folder.read(".refute/sol/1.in"), "3 10 20 30\n");

        folder.write("input.spec", "n: 1..9, a[n]: 1..99");
        folder
            .refute("stress sol.py brute.py --spec input.spec")
            .exits(1)
            .prints("on .refute/sol/1.in");
        assert!(folder.read(".refute/sol/2.in").len() < "3 10 20 30\n".len());
    }
}
