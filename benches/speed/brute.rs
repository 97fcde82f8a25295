//! How soon a search finds a bug when its reference is exponential.

use anyhow::{Context, Result, ensure};

use crate::bench::Bench;
use crate::{Cells, Row, Table, figure};

const SEEDS: usize = 10;

pub const TABLE: Table = Table {
    columns: &["Seconds to the first failure", "Median", "Slowest seed"],
    rows: &[Row {
        name: "A bug at n = 5, against all permutations in Python",
        problem: "best-order",
        measure,
    }],
};

fn measure(bench: &Bench) -> Result<Vec<Cells>> {
    let mut times = Vec::new();
    for seed in 1..=SEEDS {
        let json: serde_json::Value = serde_json::from_str(&bench.shell(&format!(
            "refute stress wrong.cpp brute.py --spec input.spec --seed {seed} --no-shrink --json \
             --out $(mktemp -dp .) || test $? = 1"
        ))?)?;
        ensure!(json["verdict"] == "WA", "seed {seed} misses the bug");
        times.push(json["seconds"].as_f64().context("the result has no time")?);
    }
    times.sort_by(f64::total_cmp);
    Ok(vec![vec![figure(times[SEEDS / 2]), figure(times[SEEDS - 1])]])
}
