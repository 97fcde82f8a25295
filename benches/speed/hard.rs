//! Time to the first failure on bugs that random inputs seldom reach.

use std::time::Instant;

use anyhow::{Context, Result};

use crate::bench::Bench;
use crate::{Cells, Row, Table, figure};

const MOST_SECONDS: u32 = 10;
const SEEDS: [u32; 3] = [1, 2, 3];

pub const TABLE: Table = Table {
    columns: &["Seconds to the first failure", "Guided", "Unguided", "libFuzzer"],
    rows: &[
        Row { name: "Bug: one below a large cube", problem: "cube-count", measure },
        Row { name: "Bug: a value equal to the modulus", problem: "range-product", measure },
        Row { name: "Bug: a rare branch with large values", problem: "seat-blocks", measure },
        Row { name: "Bug: a word that overlaps itself", problem: "word-occurrences", measure },
    ],
};

fn measure(bench: &Bench) -> Result<Vec<Cells>> {
    let fuzzer = match which::which("clang++") {
        Ok(_) => {
            let harness = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/programs/fuzzer.cpp");
            bench.shell(&format!(
                "clang++ -std=c++20 -O2 -fsanitize=fuzzer -I. '{harness}' -o fuzzer"
            ))?;
            median(|seed| fuzz(bench, seed))?
        }
        Err(_) => "not installed".into(),
    };
    Ok(vec![vec![
        median(|seed| search(bench, seed, ""))?,
        median(|seed| search(bench, seed, "--unguided"))?,
        fuzzer,
    ]])
}

/// `attempt` gives infinity for a miss.
fn median(attempt: impl Fn(u32) -> Result<f64>) -> Result<String> {
    let mut times = SEEDS.into_iter().map(attempt).collect::<Result<Vec<_>>>()?;
    times.sort_by(f64::total_cmp);
    let middle = times[times.len() / 2];
    Ok(if middle.is_finite() { figure(middle) } else { format!("over {MOST_SECONDS}") })
}

fn search(bench: &Bench, seed: u32, flag: &str) -> Result<f64> {
    let json: serde_json::Value = serde_json::from_str(&bench.shell(&format!(
        "refute stress wrong.cpp right.cpp --spec input.spec --jobs 1 --seed {seed} --time {MOST_SECONDS} \
         --no-shrink --json --out $(mktemp -dp .) {flag} || test $? = 1"
    ))?)?;
    let seconds = json["seconds"].as_f64().context("the result has no time")?;
    Ok(if json["verdict"] == "AC" { f64::INFINITY } else { seconds })
}

fn fuzz(bench: &Bench, seed: u32) -> Result<f64> {
    let start = Instant::now();
    let log = bench.shell(&format!(
        "mkdir {seed}; cp sample.in {seed}; ./fuzzer {seed} -seed={seed} -max_total_time={MOST_SECONDS} \
         -use_value_profile=1 -only_ascii=1 2>&1 || true"
    ))?;
    Ok(if log.contains("deadly signal") { start.elapsed().as_secs_f64() } else { f64::INFINITY })
}
