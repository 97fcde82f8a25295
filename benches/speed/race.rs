//! Inputs a second: refute beside a shell loop, and beside the other testers that are installed.

use anyhow::{Result, ensure};
use refute_judge::cores;

use crate::bench::{Bench, SECONDS};
use crate::{Cells, Row, Table, figure, ratio};

const CPP: [&str; 3] = ["tiny_gen.cpp", "right.cpp", "brute.cpp"];

pub const TABLE: Table = Table {
    columns: &[
        "Inputs a second",
        "refute",
        "Shell loop",
        "quicktest",
        "oj",
        "refute over the loop",
    ],
    rows: &[
        Row {
            name: "All three in C++",
            problem: "max-subarray",
            measure: |it| race(it, CPP, None),
        },
        Row {
            name: "A spec in place of that generator",
            problem: "max-subarray",
            measure: |it| race(it, CPP, Some("--spec input.spec --with n=1..10")),
        },
        Row {
            name: "All three in Python",
            problem: "max-subarray",
            measure: |it| race(it, ["tiny_gen.py", "right.py", "brute.py"], None),
        },
        Row {
            name: "A Java solution",
            problem: "max-subarray",
            measure: |it| race(it, ["tiny_gen.cpp", "Main.java", "brute.cpp"], None),
        },
        Row {
            name: "A Rust solution",
            problem: "max-subarray",
            measure: |it| race(it, ["tiny_gen.cpp", "right.rs", "brute.cpp"], None),
        },
        Row {
            name: "A JavaScript solution",
            problem: "max-subarray",
            measure: |it| race(it, ["tiny_gen.cpp", "right.js", "brute.cpp"], None),
        },
        Row {
            name: "C++ with --sandbox",
            problem: "max-subarray",
            measure: |it| {
                race(
                    it,
                    ["tiny_gen.cpp", "right.cpp", "brute.cpp"],
                    Some("--gen tiny_gen.cpp --sandbox"),
                )
            },
        },
        Row {
            name: "C++ with 100 MB of static arrays",
            problem: "max-subarray",
            measure: |it| race(it, ["tiny_gen.cpp", "arrays.cpp", "brute.cpp"], None),
        },
        Row {
            name: "C++ that precomputes 200,000 factorials",
            problem: "max-subarray",
            measure: |it| race(it, ["tiny_gen.cpp", "table.cpp", "brute.cpp"], None),
        },
        Row {
            name: "C++ that sieves to 10^7",
            problem: "max-subarray",
            measure: |it| race(it, ["tiny_gen.cpp", "sieve.cpp", "brute.cpp"], None),
        },
        Row {
            name: "C++ with a million global vectors",
            problem: "max-subarray",
            measure: |it| race(it, ["tiny_gen.cpp", "vectors.cpp", "brute.cpp"], None),
        },
        Row {
            name: "C++ that fills 100 MB after it reads",
            problem: "max-subarray",
            measure: |it| race(it, ["tiny_gen.cpp", "memset.cpp", "brute.cpp"], None),
        },
        Row {
            name: "Python that sieves to 10^6",
            problem: "max-subarray",
            measure: |it| race(it, ["tiny_gen.py", "sieve.py", "brute.py"], None),
        },
        Row {
            name: "Python with the usual preamble",
            problem: "max-subarray",
            measure: |it| race(it, ["tiny_gen.py", "preamble.py", "brute.py"], None),
        },
        Row { name: "An interactive C++ pair", problem: "guess", measure: interactive },
    ],
};

/// `sources` are the generator, the solution and the reference. refute may take other `inputs`.
fn race(bench: &Bench, sources: [&str; 3], inputs: Option<&str>) -> Result<Vec<Cells>> {
    let [generator, solution, reference] = sources;
    let inputs = inputs.map_or(format!("--gen {generator}"), str::to_owned);
    // Or the search would share its cores with the compiler.
    bench.shell("refute cache warm")?;
    let refute = bench.stress(&format!("{solution} {reference} {inputs}"), "runs")?;
    let shell_loop = bench.shell_loop(sources)?;
    let if_installed = |name, rate: &dyn Fn() -> Result<f64>| match which::which(name) {
        Ok(_) => rate().map(figure),
        Err(_) => Ok("not installed".to_owned()),
    };
    let quicktest = match solution.ends_with(".js") {
        true => "no JavaScript".to_owned(),
        false => if_installed("quicktest", &|| quicktest(bench, sources, shell_loop))?,
    };
    let oj = if_installed("oj", &|| oj(bench, sources))?;
    Ok(vec![vec![figure(refute), figure(shell_loop), quicktest, oj, ratio(refute / shell_loop)]])
}

/// The other testers are not measured here.
fn interactive(bench: &Bench) -> Result<Vec<Cells>> {
    bench.shell("refute cache warm; mkfifo pipe")?;
    let refute = bench.stress("right.cpp --gen gen.cpp --interactor interactor.cpp", "runs")?;
    let [generator, solution, interactor] =
        bench.build_all(["gen.cpp", "right.cpp", "interactor.cpp"])?;
    let shell_loop = bench.rounds_a_second(&format!(
        "{generator} $i > in; {solution} < pipe | {interactor} in > pipe"
    ))?;
    Ok(vec![vec![
        figure(refute),
        figure(shell_loop),
        String::new(),
        String::new(),
        ratio(refute / shell_loop),
    ]])
}

/// quicktest compiles each time, so the clock starts at its first verdict.
fn quicktest(bench: &Bench, sources: [&str; 3], expected_rate: f64) -> Result<f64> {
    let [generator, solution, reference] = sources;
    let count = (expected_rate * f64::from(SECONDS)).ceil();
    let moments = bench.shell(&format!(
        "HOME=$PWD quicktest cmp -t {solution} -c {reference} -g {generator} --tc {count} |
         while read -r line; do if [[ $line == *'[OK]'* ]]; then echo $EPOCHREALTIME; fi; done"
    ))?;
    rate(&moments)
}

/// oj gives a generator no seed, and goes on until it finds a failure.
fn oj(bench: &Bench, sources: [&str; 3]) -> Result<f64> {
    let [generator, solution, reference] = bench.build_all(sources)?;
    let jobs = cores();
    let moments = bench.shell(&format!(
        "timeout {SECONDS} oj generate-input -j {jobs} '{generator} 1' \
             --hack-actual '{solution}' --hack-expected '{reference}' 2>&1 |
         while read -r line; do if [[ $line == *hack...* ]]; then echo $EPOCHREALTIME; fi; done"
    ))?;
    rate(&moments)
}

/// Events a second, from a list of their moments.
fn rate(moments: &str) -> Result<f64> {
    let moments = moments.lines().map(str::parse).collect::<Result<Vec<f64>, _>>()?;
    ensure!(moments.len() > 1, "it tried fewer than two inputs");
    Ok((moments.len() - 1) as f64 / (moments[moments.len() - 1] - moments[0]))
}
