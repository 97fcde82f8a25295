//! `verify` stops a solution once its expected verdict is settled.

use crate::common::{Folder, has};

/// A solution that gets these verdicts on the tests 1 to 4: accepted, wrong, crash or timeout.
fn getting(verdicts: &str) -> String {
    format!(
        "n = int(input())\nv = '{verdicts}'[n - 1]\nwhile v == 'T': pass\nassert v != 'R'\n\
         print(n if v == 'A' else 0)"
    )
}

/// A folder with four tests whose answers are their inputs, two in each of `a` and `b`.
fn with_tests(home: &str, files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(files);
    for (name, number) in ["a/1", "a/2", "b/3", "b/4"].iter().zip(1..) {
        for ending in ["in", "ans"] {
            folder.write(&format!("{home}/{name}.{ending}"), format!("{number}\n"));
        }
    }
    folder
}

fn own(manifest: &str, verdicts: &str) -> Folder {
    let manifest = format!("version = 2\n[[solutions]]\npath = 's.py'\n{manifest}");
    with_tests("tests", &[("problem.toml", &manifest), ("s.py", &getting(verdicts))])
}

#[test]
fn a_solution_stops_at_its_expected_verdict_unless_all_results_are_wanted() {
    if !has("python3") {
        return;
    }
    let folder = own("expect = 'WA'", "RWWW");
    for jobs in [1, 4] {
        let run = folder.refute(&format!("verify -j {jobs}")).exits(0);
        let run = run.prints("killed by 2 of 4: a/1 (RE), a/2\n     stopped early: not tried on 2");
        run.prints("1 solution stopped early (--all");
    }
    for flag in ["--all", "--html page.html"] {
        let run = folder.refute(&format!("verify {flag}")).exits(0).prints("killed by 4 of 4");
        assert!(!run.stdout.contains("stopped early"), "{run:?}");
    }
    let json = folder.refute("verify --json").json();
    assert_eq!(json["solutions"][0]["tests"].as_array().unwrap().len(), 4);
}

#[test]
fn a_solution_that_has_stopped_is_not_run_again() {
    if !has("python3") {
        return;
    }
    let folder = own("expect = 'WA'", "");
    folder.write("s.py", format!("open({:?}, 'a').write(input())", folder.path("log")));
    folder.refute("verify -j 1 --no-sandbox").exits(0);
    assert_eq!(folder.read("log"), "1");
}

#[test]
fn scores_and_groups_verdicts_stay_exact() {
    if !has("python3") {
        return;
    }
    let groups = |scoring| {
        format!(
            "\n[[groups]]\nname = 'a'\npoints = 40\nscoring = '{scoring}'\n\
             [[groups]]\nname = 'b'\npoints = 60"
        )
    };
    let verify = |rule: &str, scoring, verdicts| {
        own(&format!("{rule}{}", groups(scoring)), verdicts).refute("verify")
    };
    let run = verify("expect = 'WA'", "all-or-nothing", "WAAA").exits(0);
    run.prints("not tried on 1 of the 4").prints("60 of 100 points");
    verify("score = 80", "per-test", "WAAA").exits(0).prints("killed by 1 of 4");
    verify("groups = { a = 'WA', b = 'RE' }", "all-or-nothing", "WAWR").exits(0);
    let run = verify("groups = { a = 'WA', b = 'AC' }", "all-or-nothing", "WAAW").exits(1);
    run.prints("WA on b/4, but it should pass");
}

#[test]
fn a_verdict_that_a_package_forbids_is_looked_for_up_to_the_first_timeout() {
    if !has("python3") {
        return;
    }
    let package = |name: &str, verdicts| {
        let path = format!("submissions/{name}/s.py");
        let files = [("problem.yaml", ""), (".timelimit", "0.5"), (&path, &getting(verdicts))];
        with_tests("data/secret", &files)
    };
    package("wrong_answer", "WAAR").refute("verify -p .").exits(1).prints("RE on secret/b/4");
    let slow = package("time_limit_exceeded", "WTAR");
    slow.refute("verify -p .").exits(0).prints("not tried on 2 of the 4");
    slow.refute("verify -p . --all").exits(1).prints("RE on secret/b/4");
}
