//! `refute stress` with no reference: crashes, limits and checkers that need no answer.

use crate::common::has;
use crate::stress::{found, sums};

const SEARCH: &str = "stress sol.c --spec in.spec --seed 1";

#[test]
fn a_clean_search_says_what_it_did_not_check() {
    if has("gcc") {
        let folder = sums("s = -1;", "");
        let run = folder.refute(&format!("{SEARCH} --runs 40 --verbose")).exits(0);
        run.prints("answers were not checked").prints("ran at full size in");
        folder
            .refute(&format!("{SEARCH} --runs 5 --verbose"))
            .exits(0)
            .prints("Not tried: n above ")
            .prints("`n=max`")
            .prints("--time 60");
    }
}

#[test]
fn a_crash_is_shown_with_its_line_with_or_without_the_flag() {
    if has("gcc") {
        let twist = "if (n > 1) s = *(volatile long *)(s - s);";
        for flag in ["", "--sanitize"] {
            let folder = sums(twist, "");
            let run = folder.refute(&format!("{SEARCH} {flag}")).exits(1);
            run.prints(&format!("10 | {twist}")).prints(&format!("{flag} --replay"));
            assert_eq!(folder.read(".refute/sol/1.in"), "2\n0 0\n");
            assert!(!folder.path(".refute/sol/1.ans").exists());
        }
    }
}

#[test]
fn a_checker_that_needs_no_answer_finds_wrong_output_and_one_that_does_blames_nobody() {
    if has("gcc") {
        let folder = sums("if (n > 2) s = -1;", "");
        folder.write("sign.sh", "! grep -q -e - \"$2\"");
        folder.write("same.sh", "cmp \"$2\" \"$3\"");
        folder.refute(&format!("{SEARCH} --checker 'sh same.sh' --runs 30")).exits(0);
        let run = folder.refute(&format!("{SEARCH} --checker 'sh sign.sh' --json")).exits(1);
        assert_eq!(found(&folder, &run), "3\n0 0 0\n");
    }
}

#[test]
fn a_time_out_that_needs_size_and_shape_is_reduced_only_while_it_is_clear() {
    if has("gcc") {
        // Each descent costs a millisecond of CPU time.
        let twist = "int d = 0; for (int i = 1; i < n; i++) d += a[i] < a[i - 1];
            while (clock() < d * (CLOCKS_PER_SEC / 1000));";
        let folder = sums(twist, "");
        folder.write("in.spec", "n: 1..1000\na[n]: 0..1e6\n");
        let shrink = |length: u32| {
            let falling = Vec::from_iter((0..length).rev().map(|it| it.to_string())).join(" ");
            folder.write("big.in", format!("{length}\n{falling}\n"));
            let run = folder
                .refute("shrink big.in sol.c --spec in.spec --time-limit 0.3 --time 10 --json");
            assert_eq!(run.json()["verdict"], "TLE");
            let input = found(&folder, &run);
            let a = Vec::from_iter(
                input.split_whitespace().skip(1).map(|it| it.parse::<u32>().unwrap()),
            );
            let descents = a.windows(2).filter(|pair| pair[1] < pair[0]).count();
            (descents, run.json()["counterexample"]["borderline"] == true)
        };
        let (descents, is_borderline) = shrink(1000);
        assert!((440..999).contains(&descents) && !is_borderline, "{descents}");
        let (descents, is_borderline) = shrink(340);
        assert!(descents >= 290 && is_borderline, "{descents}");
    }
}

#[test]
fn too_much_memory_at_full_size_is_found() {
    if has("gcc") {
        let twist =
            "if (n == 1000) for (int i = 0; i < 20000; i++) *(volatile char *)malloc(4096) = 1;";
        let folder = sums(twist, "");
        let run = folder.refute(&format!("{SEARCH} --memory-limit 16 --runs 20 --json")).exits(1);
        assert_eq!(run.json()["verdict"], "MLE");
        assert!(found(&folder, &run).starts_with("1000\n"));
    }
}
