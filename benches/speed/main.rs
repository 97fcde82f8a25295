//! Measures the release binary beside what people do without it, and prints Markdown tables.
//!
//! `cargo bench` runs every row, and `cargo bench -- WORD` those whose name holds the word.
//! Each module but `bench` is one table. The method is in docs/reference/benchmarks.md.

mod bench;
mod brute;
mod hard;
mod mutants;
mod pairs;
mod race;
mod rebuild;
mod scale;
mod upkeep;

use anyhow::{Context, Result, ensure};
use refute_judge::thousands;

use crate::bench::Bench;

struct Table {
    /// The first is over the rows' names.
    columns: &'static [&'static str],
    rows: &'static [Row],
}

struct Row {
    name: &'static str,
    /// A folder of `benches/programs`, whose files are copied into the row's own folder.
    problem: &'static str,
    /// Gives the cells of each line.
    measure: fn(&Bench) -> Result<Vec<Cells>>,
}

type Cells = Vec<String>;

fn main() -> Result<()> {
    // Cargo adds `--bench`.
    let filter = std::env::args().skip(1).find(|word| !word.starts_with("--")).unwrap_or_default();
    let mut measured = 0;
    for Table { columns, rows } in [
        race::TABLE,
        hard::TABLE,
        brute::TABLE,
        mutants::TABLE,
        pairs::TABLE,
        rebuild::TABLE,
        upkeep::TABLE,
        scale::TABLE,
    ] {
        for (place, row) in rows.iter().filter(|row| row.name.contains(&filter)).enumerate() {
            if place == 0 {
                let rule = " ---: |".repeat(columns.len() - 1);
                println!("\n| {} |\n| --- |{rule}", columns.join(" | "));
            }
            let lines = (row.measure)(&Bench::new(row.problem)?).context(row.name)?;
            for (line, cells) in lines.iter().enumerate() {
                println!("| {} | {} |", if line == 0 { row.name } else { "" }, cells.join(" | "));
            }
            measured += 1;
        }
    }
    ensure!(measured > 0, "no row has `{filter}` in its name");
    Ok(())
}

fn figure(value: f64) -> String {
    match value {
        ..10.0 => format!("{value:.2}"),
        ..100.0 => format!("{value:.1}"),
        _ => thousands(value.round() as u64),
    }
}

fn ratio(value: f64) -> String {
    format!("{}×", figure(value))
}
