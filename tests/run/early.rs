//! Work that a program does before it reads is done once, unless it could differ between runs.

use std::collections::HashSet;

use crate::run::{Input, Limits, Request, Runner, Start};

use super::setup::{Folder, has};
use super::{build, roomy, run_request};

const RUNS: usize = 12;

/// The standard error of the last few warm runs. Their output and their ending equal a cold run's.
fn late_runs(name: &str, source: &str) -> Vec<String> {
    let folder = Folder::with(&[(name, source)]);
    let program = build(&folder.path(name));
    let [mut cold, mut warm] = [Start::Cold, Start::Warm].map(|start| Runner::new(&program, start));
    let mut logs = Vec::new();
    for run in 0..RUNS {
        // The programs fail on 8.
        let input = format!("{run}\n");
        let request = Request::new(Input::Bytes(input.as_bytes()), roomy());
        let [cold, warm] = [&mut cold, &mut warm].map(|runner| run_request(runner, "", request));
        assert_eq!((warm.0.end, warm.1), (cold.0.end, cold.1), "{source}\non {input}");
        logs.push(String::from_utf8(warm.0.stderr).unwrap());
    }
    assert!(warm.is_warm(), "{source}");
    logs.split_off(RUNS - 4)
}

/// It touches 750 pages before it reads, and logs `note`.
fn table_program(first: &str, note: &str) -> String {
    format!(
        r#"#include <chrono>
        #include <cstdio>
        #include <random>
        #include <sys/resource.h>
        unsigned table[768000];
        int main() {{
            {first};
            for (int k = 0; k < 9; k++) for (int i = 1; i < 768000; i++) table[i] = table[i - 1] * 3 % 1009 + k;
            int n;
            scanf("%d", &n);
            rusage usage;
            getrusage(RUSAGE_SELF, &usage);
            fprintf(stderr, "%lld", (long long)({note}));
            printf("%u\n", table[n] + table[5]++ + 7 * table[(n + 1) / 2 * 5000]++);
            return n == 8 ? *(volatile int *)0 : 0;
        }}"#
    )
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn a_native_table_is_built_once_and_is_fresh_in_each_run() {
    if has("g++") {
        let logs = late_runs("a.cpp", &table_program("puts(\"x\"); 0", "0"));
        assert_eq!(logs, ["0"; 4]);
        let faults = late_runs("a.cpp", &table_program("", "usage.ru_minflt"));
        assert!(faults.iter().all(|count| count.parse::<u32>().unwrap() < 300), "{faults:?}");
    }
}

#[test]
fn early_work_that_asks_the_clock_or_chance_is_done_in_each_run() {
    if !has("g++") {
        return;
    }
    for source in
        ["std::chrono::steady_clock::now().time_since_epoch().count()", "std::random_device()()"]
    {
        let seeds =
            late_runs("a.cpp", &table_program(&format!("long long seed = {source}"), "seed"));
        assert_eq!(HashSet::<_>::from_iter(&seeds).len(), seeds.len(), "{source}");
    }
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn a_rust_table_is_built_once_and_an_overflow_of_the_stack_ends_as_it_does_cold() {
    let source = r#"
        fn depth(n: u32) -> u32 { std::hint::black_box(depth(n + 1)) + 1 }
        extern "C" { fn getrusage(who: i32, usage: *mut [i64; 18]) -> i32; }
        fn main() {
            let mut table: Vec<usize> = (0..450_000).map(|i| i * i % 7).collect();
            let n: usize = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();
            table[5] += 1;
            println!("{}", table[n] + table[5]);
            let mut usage = [0; 18];
            unsafe { getrusage(0, &mut usage) };
            eprint!("{}", usage[8]);
            if n == 99 { depth(0); }
        }"#;
    let faults = late_runs("a.rs", source);
    assert!(faults.iter().all(|count| count.parse::<u32>().unwrap() < 300), "{faults:?}");

    let folder = Folder::with(&[("a.rs", source)]);
    let program = build(&folder.path("a.rs"));
    let [cold, warm] = [Start::Cold, Start::Warm].map(|start| {
        let mut runner = Runner::new(&program, start);
        let mut end_on = |input| {
            let limits = Limits { memory: 64 << 20, ..roomy() };
            run_request(&mut runner, "", Request::new(Input::Bytes(input), limits)).0.end
        };
        assert!((0..RUNS).all(|_| end_on(b"1").is_success()));
        end_on(b"99")
    });
    assert_eq!(warm, cold);
}

/// It runs `first`, builds a table, and runs `then`, which sets `n`. It logs `mark`.
fn table_script(first: &str, then: &str) -> String {
    format!(
        "import atexit, io, os, random, sys, threading, time\n{first}\nprint('early')\n\
         table = [i * i % 7 for i in range(500000)]\n{then}\ntable[5] += 1\n\
         print(table[n] + table[5])\nprint(mark, file=sys.stderr)\nsys.exit(3 * (n == 8))\n"
    )
}

fn distinct_marks(first: &str, then: &str) -> usize {
    HashSet::<_>::from_iter(late_runs("a.py", &table_script(first, then))).len()
}

#[test]
fn a_python_table_is_built_once_however_the_script_reads_and_writes() {
    if !has("python3") {
        return;
    }
    // Each run has a process of its own, so one id shows that this line ran before they parted.
    let first = "mark = sys.modules['posix'].getpid()";
    for then in [
        "n = int(input()); atexit.register(print, 'late')",
        "n = int(io.BytesIO(os.read(0, os.fstat(0).st_size)).readline())",
        "n = int(open(0).read()); out = open(1, 'w', closefd=False); out.write('unflushed')",
        "class Out(io.IOBase):\n def flush(self, write=os.write): write(1, b'freed')\n\
         out = Out(); n = int(os.read(sys.stdin.fileno(), 9))",
        "threading.stack_size(1 << 26); got = []\n\
         thread = threading.Thread(target=lambda: time.sleep(0.01) or got.append(input()))\n\
         thread.start(); thread.join(); n = int(got[0])",
    ] {
        assert_eq!(distinct_marks(first, then), 1, "{then}");
    }
}

#[test]
fn python_that_asks_the_clock_or_chance_gets_a_new_answer_in_each_run() {
    if !has("python3") {
        return;
    }
    for first in [
        "mark = random.random()",
        "from random import getrandbits; mark = getrandbits(64)",
        "mark = random.Random().random()",
        "mark = os.urandom(8)",
        "mark = open('/dev/urandom', 'rb').read(8)",
        "mark = time.time_ns()",
        "mark = __import__('datetime').datetime.now()",
    ] {
        assert_eq!(distinct_marks(first, "n = int(input())"), 4, "{first}");
    }
    assert_eq!(distinct_marks("", "n = int(input()); mark = random.random()"), 4);
}

#[test]
fn the_clock_of_a_run_includes_the_early_work() {
    if has("g++") {
        // The loop takes milliseconds on any machine, and a run without it microseconds.
        let source = table_program("", "clock()").replace("<cstdio>", "<cstdio>\n#include <ctime>");
        for micros in late_runs("a.cpp", &source) {
            assert!(micros.parse::<u64>().unwrap() > 2000, "{micros}");
        }
    }
}
