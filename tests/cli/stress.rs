//! `refute stress`: finding, minimising, saving and blaming.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

use crate::common::{Folder, Run, bundled_names, has};

const SPEC: &str = "n: 1..1000\na[n]: 0..1000\n";

/// A C program that reads an array, does `twist`, and prints the sum `s`.
pub fn summing(twist: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\n#include <unistd.h>\n\
         int n, a[1000];\nint main(void) {{\n  long s = 0;\n  scanf(\"%d\", &n);\n\
         for (int i = 0; i < n; i++) scanf(\"%d\", a + i), s += a[i];\n\
         {twist}\n  printf(\"%ld\\n\", s);\n}}\n"
    )
}

/// A folder with `in.spec`, and with `sol.c` and `ref.c` that each have a twist.
pub fn sums(solution: &str, reference: &str) -> Folder {
    Folder::with(&[
        ("in.spec", SPEC),
        ("sol.c", &summing(solution)),
        ("ref.c", &summing(reference)),
    ])
}

pub fn found(folder: &Folder, run: &Run) -> String {
    folder.read(run.json()["input_path"].as_str().unwrap())
}

#[test]
fn every_published_mistake_is_minimised_to_one_smallest_case() {
    let smallest = [
        ("first-chess", "published.rs", "rustc", "WA", "1\n1 2\n1 1 B\n1 2 B\n"),
        ("king-placement", "marks-as-pieces.cpp", "g++", "WA", "1\n2\n0\n1\n0 0\n0\n0\n"),
        ("pawn-duel", "walk-through.rs", "rustc", "WA", "1 1 2 1\n"),
        ("pawn-duel", "misspelt.py", "python3", "RE", "1 1 1 2\n"),
    ];
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    for (problem, file, tool, verdict, input) in smallest {
        if has(tool) {
            let folder = Folder::new();
            let mut command =
                folder.command(&format!("stress --problem {problem} --seed 1 --json"));
            command.arg(root.join("solutions").join(problem).join(file));
            let run = Run::from(command.output().unwrap()).exits(1);
            assert_eq!(run.json()["verdict"], verdict);
            assert_eq!(found(&folder, &run), input, "{file}");
        }
    }
}

#[test]
fn every_listed_wrong_solution_is_found() {
    if !has("g++") || !has("python3") {
        return;
    }
    for name in bundled_names() {
        let data = format!("{}/data/{name}", env!("CARGO_MANIFEST_DIR"));
        let manifest = fs::read_to_string(format!("{data}/problem.toml")).unwrap();
        let manifest: toml::Table = toml::from_str(&manifest).unwrap();
        for solution in manifest["solutions"].as_array().unwrap() {
            let path = Path::new(&data).join(solution["path"].as_str().unwrap());
            let folder = Folder::new();
            let search = format!("stress --problem {name} --seed 1 --runs 500 --no-shrink");
            let output = folder.command(&search).arg(path).output();
            Run::from(output.unwrap()).exits(1).prints("Saved to");
        }
    }
}

#[test]
fn one_seed_gives_one_two_token_input_whatever_the_jobs() {
    if !has("g++") {
        return;
    }
    let example = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/max-subarray");
    let files = ["sol.cpp", "brute.cpp"].map(|name| Path::new(example).join(name));
    let headlines = [1, 2].map(|jobs| {
        let folder = Folder::with(&[("in.spec", "n: 1..2e5\na[n]: -1e9..1e9")]);
        let mut command = folder.command(&format!("stress --spec in.spec --seed 7 --jobs {jobs}"));
        let run = Run::from(command.args(&files).output().unwrap()).exits(1);
        assert_eq!(folder.read(".refute/sol/1.in"), "1\n-1\n");
        assert_eq!(folder.read(".refute/sol/1.ans"), "-1\n");
        run.prints("  expected -1\n  got      0\n").stdout.split(',').next().unwrap().to_owned()
    });
    assert_eq!(headlines[0], headlines[1]);
}

#[test]
fn a_right_solution_passes_exactly_the_runs_asked_for() {
    if has("gcc") {
        let run =
            sums("", "").refute("stress sol.c ref.c --spec in.spec --runs 300 --seed 4 --json");
        let result = run.exits(0).json();
        assert_eq!((&result["verdict"], &result["runs"]), (&"AC".into(), &300.into()));
        assert!(result["seed"] == 4 && result["input_path"].is_null());
    }
}

#[test]
fn the_repeat_command_works_in_a_shell_until_the_mistake_is_mended() {
    if !has("gcc") {
        return;
    }
    let folder = sums("", "");
    folder.write("it's.c", summing("if (n > LIMIT) s++;"));
    let search = r#"stress "it's.c" ref.c --spec in.spec --flags '-DLIMIT=2 -O1' --out 'my finds'"#;
    let run = folder.refute(search).exits(1).prints("Saved to my finds/1.in.");
    let repeat = run.stdout.split_once("Run it again: ").unwrap().1.lines().next().unwrap();
    let paste = || {
        let mut shell = Command::new("sh");
        let refute = folder.command("");
        shell.args(["-c", repeat]).current_dir(folder.path(""));
        shell.envs(refute.get_envs().filter_map(|(name, value)| Some((name, value?))));
        Run::from(shell.output().unwrap())
    };
    paste().exits(1).prints("Wrong answer on my finds/1.in");
    folder.refute(search).exits(1).prints("Wrong answer on my finds/1.in");
    assert!(!folder.path("my finds/2.in").exists());
    folder.write("it's.c", summing(""));
    paste().exits(0).prints("on 1 input");
}

#[test]
fn a_reference_that_crashes_on_a_small_input_is_named_and_the_input_kept() {
    if has("gcc") {
        let folder = sums("", "if (n == 2) abort();");
        let run = folder.refute("stress sol.c ref.c --spec in.spec --seed 1").exits(2);
        run.complains("the reference ref.c failed").complains(".refute/sol/1.in");
        assert!(folder.read(".refute/sol/1.in").starts_with("2\n"));
    }
}

#[test]
fn a_reference_that_hangs_from_the_start_is_waited_for_once() {
    if has("gcc") {
        let folder = sums("", "");
        let log = folder.path("log");
        let twist =
            format!(r#"FILE *f = fopen({log:?}, "a"); fputc('x', f); fclose(f); for (;;);"#);
        folder.write("ref.c", summing(&twist));
        let run = folder.refute("stress sol.c ref.c --spec in.spec --jobs 1 --time-limit 1");
        run.exits(2).complains("the reference ref.c failed");
        assert_eq!(folder.read("log"), "x");
    }
}

#[test]
fn the_search_backs_off_from_what_the_reference_cannot_handle() {
    if !has("gcc") {
        return;
    }
    for (twist, longest) in [("if (n > 20) abort();", 20), ("while (n > 12) sleep(0);", 12)] {
        let run =
            sums("", twist).refute("stress sol.c ref.c --spec in.spec --seed 1 --runs 600 --json");
        let result = run.exits(0).complains("the reference ref.c cannot handle").json();
        assert!((longest / 2..=longest).contains(&result["reached"]["length"].as_u64().unwrap()));
    }
    let heavy = sums("", "if (n > 8 && s > 2000) abort();");
    heavy
        .refute("stress sol.c ref.c --spec in.spec --seed 1 --runs 600")
        .exits(0)
        .prints("ref.c failed on");
}

#[test]
fn a_small_space_is_finished() {
    if has("gcc") {
        let search = "stress sol.c ref.c --spec in.spec --with n=1..3 --with a=0..1 --time 600";
        sums("", "").refute(search).exits(0).prints("All 14 inputs agree");
        let folder = sums("if (n == 3) s -= a[2];", "");
        assert_eq!(
            found(&folder, &folder.refute(&format!("{search} --json")).exits(1)),
            "3\n0 0 1\n"
        );
    }
}

#[test]
fn a_crash_beyond_the_references_reach_is_found_and_replayed() {
    if has("gcc") {
        let folder = sums("if (n == 1000) return 1;", "if (n > 20) abort();");
        for flags in ["--runs 5000", "--replay"] {
            let run = folder
                .refute(&format!("stress sol.c ref.c --spec in.spec --seed 1 {flags}"))
                .exits(1);
            run.prints("Runtime error").prints("ref.c cannot answer an input of this size");
        }
        assert!(folder.read(".refute/sol/1.in").starts_with("1000\n"));
        assert!(!folder.path(".refute/sol/1.ans").exists());
    }
}

#[test]
fn a_mismatch_that_will_not_shrink_casts_doubt_on_the_reference() {
    if has("gcc") {
        let run =
            sums("", "if (n > 20) s = -1;").refute("stress sol.c ref.c --spec in.spec --seed 1");
        run.exits(1).prints("input    21\n").prints("the reference ref.c may be at fault");
    }
}

#[test]
fn a_failure_that_shows_only_warm_is_never_blamed() {
    if !has("gcc") || !cfg!(target_os = "linux") {
        return;
    }
    // A warm start's parent is a parked copy of the same program.
    let twist = r#"char link[64], mine[512] = "", parents[512] = "";
        sprintf(link, "/proc/%d/exe", getppid());
        readlink(link, parents, 511), readlink("/proc/self/exe", mine, 511);
        s += !__builtin_strcmp(mine, parents);"#;
    let run = sums(twist, "").refute("stress sol.c ref.c --spec in.spec --runs 40");
    run.exits(0).complains("goes on with ordinary starts");
}

#[test]
fn a_failure_that_shows_only_sometimes_is_reported_as_that() {
    if has("gcc") {
        let folder = sums("", "");
        let log = folder.path("log");
        let twist = format!(r#"FILE *f = fopen({log:?}, "a"); fputc(1, f); s += ftell(f) % 2;"#);
        folder.write("sol.c", summing(&twist));
        let search = "stress sol.c ref.c --spec in.spec --jobs 1";
        folder.refute(search).exits(1).prints("It fails only sometimes: in ");
        // How many tries there is time for varies, but every second one fails.
        let found = &folder.refute(&format!("{search} --out new --json")).json()["counterexample"];
        let [failed, tries] = ["failed", "tries"].map(|key| found[key].as_u64().unwrap());
        assert!(tries >= 5 && (2 * failed).abs_diff(tries) <= 2, "{failed} of {tries}");
    }
}

#[test]
fn a_hang_is_minimised_and_confirmed() {
    if has("gcc") {
        let folder = sums("for (volatile int stuck = n > 2; stuck;);", "");
        let run =
            folder.refute("stress sol.c ref.c --spec in.spec --seed 1 --time-limit 0.3 --json");
        assert_eq!(run.json()["verdict"], "TLE");
        assert_eq!(found(&folder, &run), "3\n0 0 0\n");
    }
}

#[test]
fn an_exhaustive_search_claims_all_inputs_only_if_it_judged_them_all() {
    if !has("gcc") {
        return;
    }
    let search = "stress sol.c ref.c --spec in.spec --with n=1..3 --with a=0..2 --exhaustive";
    let folder = sums("", "");
    folder.refute(search).exits(0).prints("All 39 inputs agree");
    folder.refute(&format!("{search} --runs 39")).exits(0).prints("All 39 inputs agree");
    let cut_short = folder.refute(&format!("{search} --runs 38")).exits(0);
    cut_short.prints("on 38 inputs").prints("not every input").prints("--time");
    folder.write("valid.c", summing("return n == 2;"));
    folder.refute(&format!("{search} --validator valid.c")).exits(0).prints("All 30 inputs agree");

    let search =
        "stress sol.c ref.c --spec in.spec --with n=1..6 --with a=0..1 --exhaustive --json";
    assert_eq!(sums("", "if (s == 6) abort();").refute(search).exits(0).json()["complete"], false);
    let folder = sums("s += s == 6;", "");
    assert_eq!(found(&folder, &folder.refute(search).exits(1)), "6\n1 1 1 1 1 1\n");
}

#[test]
fn an_input_is_shown_in_full_well_past_a_terminals_width() {
    let folder = Folder::with(&[("in.spec", "a[100]: 7..7")]);
    let run = folder.refute("stress 'echo 1' 'echo 2' --spec in.spec").exits(1);
    run.prints(&["7"; 100].join(" "));
}

#[test]
fn ctrl_c_still_gives_a_json_result_which_vouches_for_nothing() {
    let folder = Folder::with(&[("in.spec", SPEC), ("1.in", "1\n1\n")]);
    let started = folder.path("started");
    folder.write("ref.sh", format!("touch {started:?}; sleep 600"));
    for command in ["stress", "shrink 1.in"] {
        let mut refute = folder.command(&format!(
            "{command} cat 'sh ref.sh' --spec in.spec --json -j1 --time 600 --time-limit 600"
        ));
        let mut refute = refute.stdout(Stdio::piped()).spawn().unwrap();
        while fs::remove_file(&started).is_err() && refute.try_wait().unwrap().is_none() {
            thread::sleep(Duration::from_millis(5));
        }
        Command::new("sh").args(["-c", &format!("kill -INT {}", refute.id())]).status().unwrap();
        let result = Run::from(refute.wait_with_output().unwrap()).exits(2).json();
        assert!(result["interrupted"] == true && result["verdict"].is_null(), "{result}");
    }
}

#[test]
fn a_generators_faults_are_named_as_its_own() {
    let folder = Folder::with(&[("in.spec", SPEC)]);
    let stress = |flags| folder.refute(&format!("stress cat cat --runs 20 {flags}"));
    stress("--gen false").exits(2).complains("the generator false, given the seed");
    stress("--gen true").exits(2).complains("printed nothing");
    stress("--gen 'echo 0' --spec in.spec").exits(2).complains("an input that breaks in.spec");
    stress("--gen \"sh -c 'echo 1'\"").exits(0).complains("only 1 of the");
}

#[test]
fn the_validator_filters_what_is_generated_and_minimised() {
    if has("gcc") {
        let folder = sums("s++;", "");
        folder.write("valid.c", summing("if (n < 2 || a[0] < 5) return 3;"));
        let run =
            folder.refute("stress sol.c ref.c --spec in.spec --validator valid.c --seed 1 --json");
        assert_eq!(found(&folder, &run), "2\n5 0\n");
        folder.write("tiny.spec", "n: 1..1\na[n]: 0..1\n");
        let run =
            folder.refute("stress sol.c ref.c --spec tiny.spec --validator false --exhaustive");
        run.exits(2).complains("no input could be tried").complains("the validator false");
    }
}

#[test]
fn flags_for_the_solution_do_not_reach_a_reference_in_another_language() {
    if has("gcc") {
        let folder = sums("s = ANSWER;", "");
        folder.write("ref.rs", r#"fn main() { println!("7") }"#);
        folder.refute("stress sol.c ref.rs --spec in.spec --flags -DANSWER=7 --runs 5").exits(0);
    }
}

#[test]
fn outputs_that_differ_only_in_case_get_a_checker_suggested() {
    let folder = Folder::with(&[("in.spec", SPEC)]);
    let search = "stress 'echo YES' 'echo Yes' --spec in.spec --runs 3";
    folder.refute(search).exits(1).prints("use --checker nocase");
    folder.refute(&format!("{search} --checker nocase")).exits(0);
}

#[test]
fn a_reference_that_prints_nothing_is_doubted() {
    let run = Folder::with(&[("in.spec", "n: 1..9")]).refute("stress cat true");
    run.exits(3).prints("The reference printed nothing");
}

#[test]
fn bad_input_names_its_cause() {
    let folder =
        Folder::with(&[("in.spec", SPEC), ("bad.spec", "n: 1..\n"), ("bad.rs", "fn main( {")]);
    for (arguments, cause) in [
        ("sol.cpp cat --spec in.spec", "sol.cpp: no such file"),
        ("cat cat gen.py", "put --gen before it"),
        ("cat cat --gen cat --exhaustive", "cannot be used with"),
        ("cat --problem first-ches", "did you mean `first-chess`"),
        ("cat cat --spec bad.spec", "bad.spec:1:"),
        ("cat bad.rs --spec in.spec", "cannot build the reference"),
        ("cat cat --replay", "no input to replay"),
        ("cat cat --spec in.spec --runs 0", "whole number above 0"),
        ("cat cat --spec in.spec --jobs 0", "whole number above 0"),
        ("cat cat --spec in.spec --time 0", "seconds above 0"),
    ] {
        folder.refute(&format!("stress {arguments}")).exits(2).complains(cause);
    }
    Folder::new().refute("stress cat cat").exits(2).complains("which inputs?");
    folder.refute("stress bad.rs cat --spec in.spec").exits(1).prints("Compile error in bad.rs");
}

#[test]
fn a_generator_that_is_seeded_from_an_address_still_varies() {
    let randomising = fs::read_to_string("/proc/sys/kernel/randomize_va_space");
    if !has("gcc") || !randomising.is_ok_and(|level| level.trim() == "2") {
        return;
    }
    let folder = sums("", "");
    let generator = "#include <stdio.h>\n#include <stdlib.h>\nint main(void) {\n\
                     srand((long)malloc(1));\n  printf(\"1\\n%d\\n\", rand());\n}\n";
    folder.write("gen.c", generator);
    let run = folder.refute("stress sol.c ref.c --gen gen.c --runs 20 --jobs 1").exits(0);
    run.prints("on 20 inputs");
}
