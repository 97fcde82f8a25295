//! The time that it takes to try a problem's tests on mutants.

use std::time::Instant;

use anyhow::{Context, Result};

use crate::bench::Bench;
use crate::{Cells, Row, Table, figure};

pub const TABLE: Table = Table {
    columns: &["`verify --mutants`", "Seconds", "Mutants", "Killed", "Holes"],
    rows: &[Row { name: "Mutants of 50 lines of C++, on 30 tests", problem: "range-add", measure }],
};

fn measure(bench: &Bench) -> Result<Vec<Cells>> {
    bench.shell("refute cache warm")?;
    let start = Instant::now();
    let json = bench.shell("refute verify --mutants --json || test $? = 1")?;
    let seconds = figure(start.elapsed().as_secs_f64());
    let report = &serde_json::from_str::<serde_json::Value>(&json)?["mutants"];
    let survivors = report["survivors"].as_array().context("the result has no mutants")?;
    let holes = survivors.iter().filter(|it| it["input"].is_string()).count();
    Ok(vec![vec![
        seconds,
        report["total"].to_string(),
        report["killed"].to_string(),
        holes.to_string(),
    ]])
}
