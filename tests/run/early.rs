//! Work that a program does before it reads is done once, unless it could differ between runs.

use std::collections::HashSet;

use crate::run::{Input, Request, Runner, Start};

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
            printf("%u\n", table[n] + table[5]++);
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
fn a_python_table_is_built_once_unless_the_script_has_a_source_of_chance() {
    if !has("python3") {
        return;
    }
    let script = |mark: &str| {
        format!(
            "import sys\n{mark}\nprint('early')\ntable = [i * i % 7 for i in range(500000)]\n\
             n = int(input())\ntable[5] += 1\nprint(table[n] + table[5])\n\
             print(mark, file=sys.stderr)\nsys.exit(3 * (n == 8))\n"
        )
    };
    let distinct = |mark| HashSet::<_>::from_iter(late_runs("a.py", &script(mark))).len();
    // Each run has a process of its own, so one id shows that this line ran before they parted.
    assert_eq!(distinct("mark = __import__('os').getpid()"), 1);
    assert_eq!(distinct("import random; mark = random.random()"), 4);
}
