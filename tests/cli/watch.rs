//! `--watch`: each save brings a new run.

use std::io::{BufRead, BufReader};
use std::process::Child;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::common::{Folder, has};

const WAITING: &str = "Waiting for a save";

/// A running refute, and the lines of both its output streams.
struct Watcher(Child, Receiver<String>);

impl Watcher {
    fn start(folder: &Folder, arguments: &str) -> Self {
        let (reader, writer) = std::io::pipe().unwrap();
        let mut command = folder.command(&format!("{arguments} --watch"));
        let child = command.stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            BufReader::new(reader).lines().try_for_each(|line| sender.send(line.unwrap()))
        });
        Self(child, lines)
    }

    /// What it prints, up to the first line with `end` in it.
    fn until(&self, end: &str) -> String {
        let mut text = String::new();
        while !text.contains(end) {
            let line = self.1.recv_timeout(Duration::from_secs(120));
            text += &(line.unwrap_or_else(|_| panic!("no {end:?} in:\n{text}")) + "\n");
        }
        text
    }

    #[track_caller]
    fn runs(&self, expected: &str) -> String {
        let text = self.until(WAITING);
        assert!(text.contains(expected), "no {expected:?} in:\n{text}");
        text
    }

    fn stop(&mut self) -> Option<i32> {
        kill_process(Pid::from_child(&self.0), Signal::INT).unwrap();
        self.0.wait().unwrap().code()
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
fn stress_follows_a_module_and_the_spec_and_tries_the_saved_failure_first() {
    if !has("python3") {
        return;
    }
    let folder = Folder::with(&[
        ("sol.py", "from cap import CAP\nprint(min(int(input()), CAP))"),
        ("cap.py", "CAP = 6"),
        ("brute.py", "print(input())"),
        ("in.spec", "n: 1..9"),
    ]);
    let mut watcher = Watcher::start(&folder, "stress sol.py --exhaustive");
    watcher.runs("Wrong answer on input");
    folder.write("cap.py", "CAP = -1");
    watcher.runs("Wrong answer on .refute/sol/1.in");
    folder.write("in.spec", "n: 1..");
    watcher.runs("error: ");
    folder.write("cap.py", "CAP = 100");
    folder.write("in.spec", "n: 1..12");
    watcher.runs("All 12 inputs agree");
    assert_eq!(watcher.stop(), Some(0));
}

#[test]
fn a_save_cuts_a_long_search_short() {
    if !has("python3") {
        return;
    }
    // The rejected file makes refute speak once the search is about to begin.
    let files = [("sol.py", "print(input())"), ("in.spec", "n: 1..1e9"), (".refute/sol/1.in", "x")];
    let folder = Folder::with(&files);
    let mut watcher = Watcher::start(&folder, "stress sol.py cat --time 9999");
    watcher.until("skipped");
    folder.write("sol.py", "print(");
    watcher.runs("Compile error");
    assert_eq!(watcher.stop(), Some(1));
}

#[test]
fn judge_tries_the_failed_tests_first_and_the_rest_once_those_pass() {
    if !has("python3") {
        return;
    }
    let folder = Folder::with(&[("sol.py", "print(1)")]);
    for (name, number) in [("one", "1"), ("two", "2")] {
        folder.write(&format!("samples/{name}.in"), number);
        folder.write(&format!("samples/{name}.ans"), number);
    }
    let mut watcher = Watcher::start(&folder, "judge sol.py");
    watcher.runs("passed 1 of 2 tests");
    folder.write("sol.py", "print(33)");
    assert!(watcher.runs("Trying the 1 test that failed").contains("passed 0 of 1 test"));
    folder.write("sol.py", "print(input())");
    assert!(watcher.runs("Now all the tests").contains("2 tests"));
    folder.write("samples/one.ans", "10");
    watcher.runs("one.ans was saved");
    assert_eq!(watcher.stop(), Some(1));
}

#[test]
fn a_new_test_brings_a_new_run() {
    let folder = Folder::with(&[("t/1.in", "1"), ("t/1.ans", "1")]);
    let mut watcher = Watcher::start(&folder, "judge cat --tests t --reference cat");
    watcher.runs("Accepted on 1 test");
    folder.write("t/2.in", "2");
    assert!(watcher.runs("2.in was saved").contains("Accepted on 2 tests"));
    assert_eq!(watcher.stop(), Some(0));
}

#[test]
fn a_header_is_followed_even_if_it_never_compiled() {
    if !has("gcc") {
        return;
    }
    let source = "#include \"lib.h\"\nint main(void) { return STATUS; }";
    let folder = Folder::with(&[("sol.c", source), ("lib.h", ""), ("t/1.in", ""), ("t/1.ans", "")]);
    let mut watcher = Watcher::start(&folder, "judge sol.c --tests t");
    watcher.runs("Compile error");
    folder.write("lib.h", "#define STATUS 0\n");
    watcher.runs("Accepted");
    assert_eq!(watcher.stop(), Some(0));
}

#[test]
fn with_no_file_to_watch_an_error_ends_it() {
    Folder::new().refute("judge cat --tests nowhere --watch").exits(2).complains("nowhere");
}
