//! How long an edited C++ source takes to build and run, by what comes before its code.

use std::fs;

use anyhow::Result;

use crate::bench::Bench;
use crate::{Cells, Row, Table, figure, ratio};

/// Each time is the median of this many.
const EDITS: usize = 5;
const PLAIN: &str = "#include <bits/stdc++.h>\n";
const PRAGMAS: &str = "#pragma GCC optimize(\"O3,unroll-loops\")
#pragma GCC target(\"popcnt\")
#define NDEBUG
#include <bits/stdc++.h>
";
const HEADERS: &str = "algorithm bitset cassert climits cmath cstdio cstring deque functional iomanip \
                       iostream map numeric queue random set sstream stack string unordered_map vector";

pub const TABLE: Table = Table {
    columns: &["Seconds", "First build", "Second", "Later", "Later, plain", "Ratio"],
    rows: &[
        Row {
            name: "Rebuild with pragmas",
            problem: "max-subarray",
            measure: |bench| against_plain(bench, PRAGMAS),
        },
        Row { name: "Rebuild with 21 headers", problem: "max-subarray", measure: long_list },
    ],
};

fn long_list(bench: &Bench) -> Result<Vec<Cells>> {
    let lines = HEADERS.split_whitespace().map(|name| format!("#include <{name}>\n"));
    against_plain(bench, &lines.collect::<String>())
}

fn against_plain(bench: &Bench, preamble: &str) -> Result<Vec<Cells>> {
    let plain = fs::read_to_string(bench.path("right.cpp"))?;
    fs::write(bench.path("template.cpp"), plain.replace(PLAIN, preamble))?;
    bench.shell("refute cache warm; echo 1 5 > in")?;
    let rebuild = |name: &str| bench.seconds(&format!("echo // >> {name}; refute run {name} < in"));
    let first = rebuild("template.cpp")?;
    let second = rebuild("template.cpp")?;
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..EDITS {
        times[0].push(rebuild("template.cpp")?);
        times[1].push(rebuild("right.cpp")?);
    }
    let [later, baseline] = times.map(|mut seconds| {
        seconds.sort_by(f64::total_cmp);
        seconds[EDITS / 2]
    });
    let mut cells = Vec::from([first, second, later, baseline].map(figure));
    cells.push(ratio(later / baseline));
    Ok(vec![cells])
}
