//! A warm start behaves as a cold one does.

use std::collections::HashSet;
use std::io::read_to_string;

use crate::run::{End, Input, Limits, Request, Runner, Start};

use super::setup::{Folder, has};
use super::{build, fixture, is_alive, roomy, run, run_request, tricksters};

fn feed(input: &str) -> Request<'_> {
    Request::new(Input::Bytes(input.as_bytes()), roomy())
}

#[test]
fn warm_and_cold_runs_agree_with_what_the_program_means() {
    let long = "x".repeat(100_000);
    let cases = [
        ("echo", &*long, End::Exited(0), &*long, ""),
        ("echo", "short", End::Exited(0), "short", ""),
        ("state", "left unread", End::Exited(0), "1", ""),
        ("state", "", End::Exited(0), "1", ""),
        ("echo", "", End::Exited(0), "", ""),
        ("litter", "", End::Exited(0), "0", ""),
        ("litter", "", End::Exited(0), "0", ""),
        ("reopen", "", End::Exited(0), "reopened", ""),
        ("args 'a b' ''", "", End::Exited(0), "[a b][]", ""),
        ("args 18446744073709551615 c", "", End::Exited(0), "[18446744073709551615][c]", ""),
        ("raise 11", "", End::Signalled(11), "", "last words"),
        ("raise 13", "", End::Signalled(13), "", "last words"),
        ("exit 3", "", End::Exited(3), "goodbye\n", ""),
    ];
    for mut runner in tricksters() {
        let started_warm = runner.is_warm();
        for (args, input, end, stdout, stderr) in cases {
            let (outcome, output) = run_request(&mut runner, args, feed(input));
            assert_eq!((outcome.end, &*output, &*outcome.stderr), (end, stdout, stderr.as_bytes()));
            assert_eq!(read_to_string(runner.stdout_reader().unwrap()).unwrap(), stdout);
        }
        assert_eq!(runner.is_warm(), started_warm);
    }
}

#[test]
fn static_constructors_and_destructors_run_afresh_each_time() {
    if !has("g++") {
        return;
    }
    let early = build(&fixture("early.cpp"));
    for start in [Start::Cold, Start::Warm] {
        let mut runner = Runner::new(&early, start);
        assert_eq!(run_request(&mut runner, "", feed("21 5")).1, "42 done");
        assert_eq!(run_request(&mut runner, "", feed("-1")).0.end, End::Signalled(libc::SIGABRT));
        assert_eq!(run_request(&mut runner, "", feed("4")).1, "8 done");
        assert_eq!(runner.is_warm(), start == Start::Warm);
    }
}

#[test]
fn rust_starts_warm_with_fresh_statics_and_its_usual_endings() {
    let source = r#"
        static RUNS: std::sync::Mutex<u32> = std::sync::Mutex::new(0);
        fn depth(n: u32) -> u32 { if n == 0 { 0 } else { std::hint::black_box(depth(n - 1)) + 1 } }
        fn main() {
            let word = std::io::read_to_string(std::io::stdin()).unwrap();
            *RUNS.lock().unwrap() += 1;
            let deep = std::thread::Builder::new().stack_size(64 << 20).spawn(|| depth(500_000));
            print!("{} {}", RUNS.lock().unwrap(), deep.unwrap().join().unwrap());
            match &*word {
                "exit" => std::process::exit(3),
                "panic" => panic!("on purpose"),
                "overflow" => _ = depth(u32::MAX),
                _ => {}
            }
        }"#;
    let folder = Folder::with(&[("a.rs", source)]);
    let program = build(&folder.path("a.rs"));
    let [mut cold, mut warm] = [Start::Cold, Start::Warm].map(|it| Runner::new(&program, it));
    for (word, end) in [("", 0), ("exit", 3), ("panic", 101), ("", 0)] {
        for runner in [&mut cold, &mut warm] {
            let (outcome, output) = run_request(runner, "", feed(word));
            assert_eq!((outcome.end, &*output), (End::Exited(end), "1 500000"));
        }
    }
    // After costly runs it would share early work, and then an overflow ends its warm starts.
    let mut warm = Runner::new(&program, Start::Warm);
    assert!(!run_request(&mut warm, "", feed("overflow")).0.end.is_success());
    assert_eq!(warm.is_warm(), cfg!(all(target_os = "linux", target_env = "gnu")));
}

#[test]
fn the_parked_process_is_reused_then_replaced_and_none_is_left() {
    let Some(mut warm) = tricksters().pop() else { return };
    let mut parent = || run(&mut warm, "parent", roomy()).1;
    let first = parent();
    let (runs, second) =
        (1..1_000_000).map(|runs| (runs, parent())).find(|it| it.1 != first).unwrap();
    assert!(runs >= 2000 && warm.is_warm());
    let parents = [first, second];
    drop(warm);
    assert!(!parents.iter().any(|parent| is_alive(parent)));
}

#[test]
fn what_a_warm_start_cannot_do_falls_back_to_a_cold_one() {
    let Some(mut warm) = tricksters().pop() else { return };
    let long = "x".repeat(5000);
    assert_eq!(run(&mut warm, &format!("args {long}"), roomy()).1, format!("[{long}]"));
    assert!(!warm.is_warm());
}

#[test]
fn a_seeded_clock_depends_on_the_seed_alone() {
    for reading in ["time", "micros"] {
        let read_clocks = |mut runner: Runner| {
            let request = |seed| Request { clock: Some(seed), ..feed("") };
            [0, 1, 2, u64::MAX].map(|seed| run_request(&mut runner, reading, request(seed)).1)
        };
        let clocks: Vec<_> = tricksters().into_iter().map(read_clocks).collect();
        let [cold, warm] = &clocks[..] else { return };
        assert_eq!(cold, warm);
        assert_eq!(cold.iter().collect::<HashSet<_>>().len(), 4, "{cold:?}");
    }
}

#[test]
fn the_order_of_a_python_set_is_the_same_in_every_seeded_run() {
    if !has("python3") {
        return;
    }
    let folder = Folder::with(&[("a.py", "print(*set('abcdefghijklmnop'))")]);
    let order = |(start, seed)| {
        let mut runner = Runner::new(&build(&folder.path("a.py")), start);
        run_request(&mut runner, "", Request { clock: Some(seed), ..feed("") }).1
    };
    assert_eq!(order((Start::Warm, u64::MAX)), order((Start::Cold, 1)));
}

#[test]
fn an_unseeded_clock_tells_the_time() {
    for mut runner in tricksters() {
        let seen: u64 = run(&mut runner, "time", roomy()).1.parse().unwrap();
        assert!(seen.abs_diff(std::time::UNIX_EPOCH.elapsed().unwrap().as_secs()) < 60);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_stub_builds_without_a_warning() {
    let folder = Folder::with(&[("stub.c", crate::run::STUB_SOURCE)]);
    let clang = which::which("clang").is_ok().then_some("clang");
    for compiler in ["gcc", "g++"].into_iter().chain(clang).filter(|tool| has(tool)) {
        let mut command = std::process::Command::new(compiler);
        command.args(["-O2", "-fPIC", "-Wall", "-Wextra", "-Werror", "-c", "-xc", "stub.c"]);
        let output = command.current_dir(folder.path("")).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }
}

#[cfg(target_os = "linux")]
fn sandboxed(source: &str) -> Runner {
    let folder = Folder::with(&[("a.c", source)]);
    let options = crate::program::BuildOptions { sandbox: true, ..Default::default() };
    let source = crate::program::Source::file(&folder.path("a.c")).unwrap();
    Runner::new(&super::build_with(&source, &options).unwrap(), Start::Warm)
}

#[test]
#[cfg(target_os = "linux")]
fn a_sandboxed_program_starts_warm_and_stays_confined() {
    if let Some(gap) = crate::run::sandbox_gaps().first() {
        return super::setup::skip(&format!("the sandbox cannot stop a program from {gap}"));
    }
    if has("gcc") {
        let secret = Folder::with(&[("answer", "42")]);
        let path = secret.path("answer");
        let mut runner = sandboxed(&format!(
            "#include <stdio.h>\nint runs; int main() {{ printf(\"%d %d\", ++runs, !fopen({path:?}, \"r\")); }}"
        ));
        for _ in 0..3 {
            assert_eq!(run(&mut runner, "", roomy()).1, "1 1");
        }
        assert!(runner.is_warm());
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_sandboxed_program_that_forges_its_messages_is_still_stopped() {
    if !has("gcc") {
        return;
    }
    // It runs before the stub, and claims to have used an endless time already.
    let forger = |size| {
        format!(
            r#"#include <stdio.h>
            #include <string.h>
            #include <unistd.h>
            static void forge(int count, char **args, char **variables) {{
                long orders, replies, greeting[] = {{1, 1L << 60}};
                for (; *variables; variables++)
                    if (sscanf(*variables, "REFUTE_PIPES=%ld,%ld", &orders, &replies) == 2) write(replies, greeting, {size});
                for (;;) {{}}
            }}
            __attribute__((used, section(".preinit_array"))) static void *first = forge;
            int main() {{}}"#
        )
    };
    let limits = Limits::new(std::time::Duration::from_millis(200), 64 << 20);
    for size in [16, 3] {
        assert_eq!(run(&mut sandboxed(&forger(size)), "", limits).0.end, End::CpuLimit);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn filled_memory_has_no_lucky_zeros_in_any_run() {
    if !has("g++") {
        return;
    }
    let plain = build(&fixture("unset.cpp"));
    assert!(plain.can_fill_memory());
    assert!(!crate::run::Executable { parking: None, ..plain.clone() }.can_fill_memory());
    let zeros = |runner: &mut Runner| {
        let (outcome, output) = run(runner, "", Limits { memory: 16 << 20, ..roomy() });
        assert_eq!(outcome.end, End::Exited(0));
        output
    };
    assert!(zeros(&mut Runner::new(&plain, Start::Cold)).ends_with(" 600 600"));
    for start in [Start::Cold, Start::Warm] {
        let mut runner = Runner::new(&plain.clone().with_filled_memory(), start);
        for _ in 0..5 {
            assert_eq!(zeros(&mut runner), "600 0 0 600");
        }
        assert_eq!(runner.is_warm(), start == Start::Warm);
    }
}
