//! `refute judge` on a folder of submissions, and its files of results.

use std::process::Stdio;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use crate::common::{Folder, Run, has};

fn class() -> Folder {
    Folder::with(&[
        ("t/1.in", "1"),
        ("t/1.ans", "1"),
        ("t/2.in", "2"),
        ("t/2.ans", "2"),
        ("=s/10.py", "print(input())"),
        ("=s/2.py", r"print(1 if input() == '1' else '\x1b[2J<&')"),
        ("=s/ann/a.py", "print("),
        ("=s/notes.txt", ""),
    ])
}

#[test]
fn a_folder_gives_a_table_a_spreadsheet_and_junit_with_no_raw_control_characters() {
    if !has("python3") {
        return;
    }
    let folder = class();
    let run = folder.refute("judge =s --tests t --json").exits(1).complains("notes.txt");
    assert_eq!(run.json()["solutions"][0]["score"], json!(50.0));

    let run = folder.refute("judge =s --tests t --csv r.csv --junit r.xml").exits(1);
    let run =
        run.prints("=s/2.py      WA       50     AC  WA\n=s/10.py     AC       100    AC  AC\n");
    let (csv, xml) = (folder.read("r.csv"), folder.read("r.xml"));
    assert!(csv.contains("\n'=s/10.py,AC,100,100,Accepted on 2 tests,AC,AC\n"), "{csv}");
    assert!(xml.contains(r"\x1b[2J&lt;&amp;") && xml.matches("<testsuite ").count() == 3, "{xml}");
    assert!([run.stdout, csv, xml].iter().all(|text| !text.contains('\x1b')));
}

#[test]
fn a_folder_with_a_main_script_is_one_submission_that_can_import_its_modules() {
    if has("python3") {
        let folder = class();
        folder.write("own/ivy/main.py", "import util\nprint(util.read())");
        folder.write("own/ivy/util.py", "read = input");
        let json = folder.refute("judge own --tests t --json").exits(0).complains("util.py").json();
        assert_eq!(json["solutions"].as_array().unwrap().len(), 1);
        folder.refute("judge own t --tests t").exits(2).complains("put --tests before it");
    }
}

#[test]
fn ctrl_c_shows_the_results_so_far_and_writes_no_file() {
    let folder = class();
    let started = folder.path("started");
    let sleeper = format!("\"sh -c 'touch {}; sleep 60'\"", started.display());
    let flags = "--tests t --no-sandbox --time-limit 60 --json --csv r.csv";
    let mut command = folder.command(&format!("judge cat {sleeper} {flags}"));
    let mut judge = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    while !started.exists() && judge.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(10));
    }
    kill_process(Pid::from_child(&judge), Signal::INT).unwrap();
    let json = Run::from(judge.wait_with_output().unwrap()).exits(2).json();
    assert_eq!([0, 1].map(|at| &json["solutions"][at]["verdict"]), [&json!("AC"), &json!(null)]);
    assert!(!folder.path("r.csv").exists());
}

#[test]
fn a_csv_has_a_byte_order_mark_and_replaces_an_older_one_without() {
    if !has("python3") {
        return;
    }
    let folder = class();
    folder.write("Müller.py", "print(input())");
    let older = "submission,verdict,score,max_score,message\n";
    folder.write("r.csv", older);
    let receipt = &blake3::hash(older.as_bytes()).to_hex()[..24];
    folder.write(&format!("cache/refute/results/{receipt}"), "");
    let mut command = folder.command("judge Müller.py --tests t --csv r.csv");
    let output = command.env("XDG_CACHE_HOME", folder.path("cache")).output().unwrap();
    crate::common::Run::from(output).exits(0);
    let csv = folder.read("r.csv");
    assert!(csv.starts_with("\u{feff}submission,") && csv.contains("\nMüller.py,AC"), "{csv}");
}

#[test]
fn results_replace_only_earlier_results() {
    let folder = class();
    for _ in 0..2 {
        folder.refute("judge cat --tests t --csv r.csv --junit r.xml").exits(0);
    }
    folder.write("r.csv", folder.read("r.csv") + "well done\n");
    folder.refute("judge cat --tests t --csv r.csv").exits(2).complains("unedited");
    folder.refute("judge cat --tests t --csv =s/10.py").exits(2).complains("name another");
    assert_eq!(folder.read("=s/10.py"), "print(input())");
    folder.refute("judge cat --tests t --csv r --junit r").exits(2).complains("name one file");
}

#[test]
fn the_table_names_what_the_linker_missed() {
    if has("gcc") {
        let folder = Folder::with(&[("t/1.in", ""), ("t/1.ans", ""), ("s/a.c", "int mian() {}")]);
        folder.refute("judge s --tests t").exits(1).prints("error: undefined reference to `main'");
    }
}

#[test]
fn a_submission_that_breaks_the_checker_has_no_verdict_and_stops_no_other() {
    let folder = class();
    let checker = r#"--checker "sh -c 'test -s \"\$2\" || exit 3; ! grep -q junk \"\$2\"' sh""#;
    let run = folder.refute(&format!("judge true cat --tests t {checker} --json")).exits(2);
    let solutions = &run.complains("1 of 2 solutions could not be judged").json()["solutions"];
    assert_eq!((&solutions[0]["verdict"], &solutions[1]["verdict"]), (&json!(null), &json!("AC")));
}
