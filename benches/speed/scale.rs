//! What one command costs on a large input, and on one ten times as large.

use std::fs;

use anyhow::{Context, Result, ensure};
use refute_judge::thousands;

use crate::bench::Bench;
use crate::{Cells, Row, Table, figure, ratio};

/// The most tokens that an input may have left, to count as minimised.
const FEW_TOKENS: usize = 20;

pub const TABLE: Table = Table {
    columns: &["Work", "n", "Seconds", "MB/s", "Peak MiB", "Time ratio", "Memory ratio"],
    rows: &[
        Row {
            name: "shrink an array",
            problem: "max-subarray",
            measure: |it| both_sizes(20_000, |size| shrink(it, "overflow.cpp right.cpp", size)),
        },
        Row {
            name: "shrink a tree",
            problem: "tree-diameter",
            measure: |it| both_sizes(20_000, |size| shrink(it, "deepest.cpp right.cpp", size)),
        },
        Row {
            name: "gen an array",
            problem: "max-subarray",
            measure: |it| both_sizes(1_000_000, |size| generate(it, size)),
        },
        Row {
            name: "validate an array",
            problem: "max-subarray",
            measure: |it| both_sizes(1_000_000, |size| validate(it, size)),
        },
        Row {
            name: "compare two outputs",
            problem: "max-subarray",
            measure: |it| both_sizes(1_000_000, |size| compare(it, size)),
        },
    ],
};

/// What one command used, on an input of so many megabytes.
struct Cost {
    megabytes: f64,
    seconds: f64,
    peak_mib: f64,
}

fn both_sizes(size: u64, cost: impl Fn(u64) -> Result<Cost>) -> Result<Vec<Cells>> {
    let (small, large) = (cost(size)?, cost(size * 10)?);
    let line = |size, cost: &Cost, ratios: [String; 2]| {
        let [rate, peak] = [cost.megabytes / cost.seconds, cost.peak_mib].map(figure);
        [&[thousands(size), format!("{:.3}", cost.seconds), rate, peak][..], &ratios].concat()
    };
    let ratios = [large.seconds / small.seconds, large.peak_mib / small.peak_mib].map(ratio);
    Ok(vec![line(size, &small, Default::default()), line(size * 10, &large, ratios)])
}

/// Writes `large.in` from `input.spec`, with `n` at `size`. This seed gives unordered values over
/// the whole range.
fn generate(bench: &Bench, size: u64) -> Result<Cost> {
    cost(bench, &format!("gen --spec input.spec --seed 3 --with n={size} > large.in"))
}

fn validate(bench: &Bench, size: u64) -> Result<Cost> {
    generate(bench, size)?;
    cost(bench, "validate --spec input.spec --strict large.in")
}

/// Checks an output that has the answer's tokens, but one to a line.
fn compare(bench: &Bench, size: u64) -> Result<Cost> {
    generate(bench, size)?;
    bench.shell("tr ' ' '\\n' < large.in > large.out")?;
    cost(bench, "check large.in large.out large.in")
}

/// Minimises a generated input. The first of `programs` must fail on it.
fn shrink(bench: &Bench, programs: &str, size: u64) -> Result<Cost> {
    generate(bench, size)?;
    let flags = format!("{programs} --spec input.spec");
    // Fills the build cache, with the reference's sanitized build too.
    bench.shell(&format!("refute shrink large.in {flags} --out first || test $? = 1"))?;
    let cost = cost(bench, &format!("shrink large.in {flags} --out {size} || test $? = 1"))?;
    let saved = fs::read_to_string(bench.path(&format!("{size}/1.in")));
    let tokens = saved.context("no failure was saved")?.split_whitespace().count();
    ensure!(tokens <= FEW_TOKENS, "minimising stopped at {tokens} tokens");
    Ok(cost)
}

/// Runs refute once, on or for `large.in`.
fn cost(bench: &Bench, arguments: &str) -> Result<Cost> {
    let seconds = bench.seconds(&format!("env time --quiet -f %M -o peak refute {arguments}"))?;
    let peak_kib: f64 = fs::read_to_string(bench.path("peak"))?.trim().parse()?;
    let bytes = fs::metadata(bench.path("large.in"))?.len();
    Ok(Cost { megabytes: bytes as f64 / 1e6, seconds, peak_mib: peak_kib / 1024.0 })
}
