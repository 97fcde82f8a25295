//! A native program that is run again in place cannot tell.

use std::collections::HashSet;
use std::time::Duration;

use crate::run::{End, Input, Limits, Outcome, Request, Runner, Start};

use super::setup::has;
use super::{MIB, build, fixture, roomy, run, run_request};

fn residue(start: Start) -> Option<Runner> {
    has("g++").then(|| Runner::new(&build(&fixture("residue.cpp")), start))
}

fn said(outcome: Outcome) -> u64 {
    String::from_utf8(outcome.stderr).unwrap().parse().unwrap()
}

#[test]
fn one_process_does_many_runs_until_one_needs_more_of_the_kernel() {
    let Some(mut warm) = residue(Start::Warm) else { return };
    let processes = |warm: &mut Runner| {
        (0..5).map(|_| said(run(warm, "id", roomy()).0)).collect::<HashSet<_>>().len()
    };
    assert_eq!(processes(&mut warm), 1);
    assert!(run(&mut warm, "close", roomy()).0.end.is_success());
    assert_eq!(processes(&mut warm), 5);
    assert!(warm.is_warm());
}

#[test]
fn no_run_sees_what_another_left() {
    let (Some(mut cold), Some(mut warm)) = (residue(Start::Cold), residue(Start::Warm)) else {
        return;
    };
    let deeds =
        ["none", "fail", "none", "crash", "none", "fill", "none", "reopen", "close", "none"];
    for round in 0..100 {
        let (deed, input) = (deeds[round / 10], (round % 7 * 5_000_000).to_string());
        let deed = if round % 10 == 9 { deed } else { "none" };
        let [cold, warm] = [&mut cold, &mut warm].map(|runner| {
            let request = Request::new(Input::Bytes(input.as_bytes()), roomy());
            let (outcome, output) = run_request(runner, deed, request);
            (outcome.end, output)
        });
        assert_eq!(warm, cold, "round {round}");
    }
    assert!(warm.is_warm());
}

#[test]
fn pages_that_every_run_reads_or_fills_are_kept_and_are_still_fresh() {
    if !has("g++") {
        return;
    }
    let source = r#"
        #include <cstdio>
        #include <cstring>
        #include <ctime>
        #include <sys/resource.h>
        #include <vector>
        std::vector<int> lists[300000];
        volatile char filled[2 << 20];
        long faults() {
            rusage usage;
            getrusage(RUSAGE_THREAD, &usage);
            return usage.ru_minflt;
        }
        int main() {
            int place;
            scanf("%d", &place);
            long before = faults(), seen = 0;
            for (auto &list : lists) seen += list.size();
            for (int i = 0; i < 2 << 20; i += 512) seen += filled[i], filled[i] = 1;
            lists[place].push_back(1);
            printf("%ld", seen);
            // A look at the CPU time must not end the rewinding.
            fprintf(stderr, "%ld", clock() < 0 ? -1 : faults() - before);
        }"#;
    let folder = super::setup::Folder::with(&[("a.cpp", source)]);
    let mut warm = Runner::new(&build(&folder.path("a.cpp")), Start::Warm);
    for round in 0..70 {
        let input = (round * 4001).to_string();
        let request = Request::new(Input::Bytes(input.as_bytes()), roomy());
        let (outcome, output) = run_request(&mut warm, "", request);
        assert_eq!((outcome.end, output.as_str()), (End::Exited(0), "0"), "round {round}");
        let faults = said(outcome);
        assert!(round < 40 || faults < 100, "{faults} faults in round {round}");
    }
}

#[test]
fn time_and_memory_are_each_runs_own() {
    let Some(mut warm) = residue(Start::Warm) else { return };
    let limits = Limits::new(Duration::from_millis(200), 32 * MIB);
    let mut spent = Duration::ZERO;
    while spent < 2 * limits.cpu {
        let (outcome, _) = run(&mut warm, "burn", limits);
        assert_eq!(outcome.end, End::Exited(0));
        spent += outcome.cpu;
    }
    assert!(said(run(&mut warm, "clock", limits).0) < 200);

    let mut warm = residue(Start::Warm).unwrap();
    assert!(run(&mut warm, "fill", roomy()).0.memory_kib > 64 << 10);
    assert!(run(&mut warm, "none", roomy()).0.memory_kib < 16 << 10);
    assert_eq!(run(&mut warm, "fill", limits).0.end, End::MemoryLimit);
}

#[test]
fn a_run_may_remove_its_own_mappings_but_is_forked_if_it_removes_an_older_one() {
    let Some(mut warm) = residue(Start::Warm) else { return };
    let (process, output) = run(&mut warm, "id", roomy());
    let process = said(process);
    for (deed, is_rewound) in [("regrow", true), ("unmap", false)] {
        assert_eq!(run(&mut warm, deed, roomy()).0.end, End::Exited(0), "{deed}");
        let next = run(&mut warm, "id", roomy());
        assert_eq!((next.0.end, &next.1), (End::Exited(0), &output), "after {deed}");
        assert_eq!(said(next.0) == process, is_rewound, "after {deed}");
    }
    assert!(warm.is_warm());
}

#[test]
fn rust_is_rewound_and_still_reports_an_overflow_of_its_stack() {
    let source = r#"
        fn depth(n: u32) -> u32 { std::hint::black_box(depth(n + 1)) + 1 }
        fn main() {
            // This tells processes apart, and unlike `getpid`, does not end the rewinding.
            use std::os::unix::fs::MetadataExt;
            eprint!("{}", std::fs::metadata("/proc/self/stat").unwrap().ino());
            if std::env::args().len() > 1 { depth(0); }
        }"#;
    let folder = super::setup::Folder::with(&[("a.rs", source)]);
    let mut warm = Runner::new(&build(&folder.path("a.rs")), Start::Warm);
    let processes = HashSet::<_>::from_iter((0..5).map(|_| said(run(&mut warm, "", roomy()).0)));
    assert_eq!(processes.len(), 1);
    let limits = Limits::new(Duration::from_secs(10), 16 * MIB);
    let [cold, warm] = [Start::Cold, Start::Warm].map(|start| {
        run(&mut Runner::new(&build(&folder.path("a.rs")), start), "deep", limits).0.end
    });
    assert_eq!(warm, cold);
}
