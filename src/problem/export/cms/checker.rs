//! A task's `check/checker` or `check/manager`.
//!
//! CMS takes one executable file. Ours is a Python zip application of the folder `check/src`, which
//! holds `adapter.py`, its settings and the problem's programs. `check/build` compiles those programs
//! and packs the folder again.

use std::collections::HashMap;
use std::fs::OpenOptions;
use std::io::{Seek, SeekFrom};

use anyhow::{Result, ensure};
use refute_checker::Builtin;
use serde_json::{Map, Value, json};

use crate::problem::export::jury::{COMPARE, Jury, checker_args};
use crate::problem::export::programs::compiler;
use crate::problem::export::sources::Files;
use crate::problem::export::{Package, answer, zip};
use crate::problem::{Problem, Protocol, Test};
use crate::text;

const INTERPRETER: &str = "/usr/bin/python3";

/// `worths` has the points of each test that can earn a part of them.
pub(super) fn write(
    package: &mut Package,
    problem: &Problem,
    tests: &[Test],
    jury: &Jury,
    worths: &[Option<f64>],
) -> Result<()> {
    // This is how CMS compares outputs when it has no checker.
    if jury.programs.is_empty() && jury.builtin == Some(Builtin::Lines) {
        return Ok(());
    }
    let name = if problem.interactor.is_some() { "manager" } else { "checker" };
    let mut steps = Vec::new();
    let mut commands = String::new();
    for &(source, role) in &jury.programs {
        let files = Files::of(source, problem)?;
        let home = format!("{}.d", role.name());
        files.write(package, &format!("check/src/{home}"))?;
        let mut program = format!("{home}/{}", files.main());
        if let Some(compiler) = compiler(source, role, &files, &home)? {
            let hook = match files.ending() {
                "rs" => {
                    commands += "gcc -O2 -fPIC -c resume.c\n";
                    "-Clink-arg=resume.o -Cstrip=symbols"
                }
                _ => "resume.c -static -s",
            };
            program = format!("{home}/program");
            commands += &format!("{compiler} {hook} -o {program}\n");
        }
        steps.push(json!({
            "role": role.name(),
            "protocol": role.protocol().map(Protocol::name),
            "program": program,
            "own_args": source.args(),
            "args": checker_args(source, role, problem),
        }));
    }
    if let Some(builtin) = jury.builtin {
        package.write("check/src/compare/compare.py", COMPARE)?;
        steps.push(json!({
            "role": "checker",
            "protocol": "kattis",
            "program": "compare/compare.py",
            "own_args": [],
            "args": [builtin.to_string()],
        }));
    }
    let settings = json!({ "steps": steps, "worths": by_input(package, problem, tests, worths)? });
    package.write("check/src/settings.json", format!("{settings:#}\n"))?;
    package.write("check/src/__main__.py", include_str!("adapter.py"))?;
    if !commands.is_empty() {
        package.write("check/src/resume.c", include_str!("resume.c"))?;
        package.warn(format!(
            "run check/build on a machine like CMS's workers before you import the task; until \
             then the {name} fails on every test"
        ));
    }
    let pack = format!("python3 -m zipapp . --compress --python {INTERPRETER} --output ../{name}");
    let build = format!("#!/bin/sh\nset -e\ncd \"$(dirname \"$0\")/src\"\n{commands}{pack}\n");
    package.write_script("check/build", build)?;

    let name = format!("check/{name}");
    package.write_script(&name, format!("#!{INTERPRETER}\n"))?;
    let mut file = OpenOptions::new().write(true).open(package.root.join(name))?;
    file.seek(SeekFrom::End(0))?;
    zip::pack(&package.root.join("check/src"), file)
}

/// CMS tells a checker nothing of a test but its files, and a manager not even its answer. So the
/// adapter knows a test by a checksum of its input. This writes a manager's answers under their
/// checksums, and gives the worths by theirs.
fn by_input(
    package: &mut Package,
    problem: &Problem,
    tests: &[Test],
    worths: &[Option<f64>],
) -> Result<Map<String, Value>> {
    let mut table = Map::new();
    if problem.interactor.is_none() && worths.iter().all(Option::is_none) {
        return Ok(table);
    }
    let mut seen: HashMap<String, (&Test, Option<f64>)> = HashMap::new();
    for (test, &worth) in tests.iter().zip(worths) {
        let input = text::read_test(&test.input)?;
        let key = format!("{}-{:08x}", input.len(), crc32fast::hash(&input));
        if let Some(worth) = worth {
            table.entry(&key).or_insert(json!(worth));
        }
        let Some(&(twin, twins_worth)) = seen.get(&key) else {
            let answer = if problem.interactor.is_some() { answer(test)? } else { Vec::new() };
            if !answer.is_empty() {
                package.write(&format!("check/src/answers/{key}"), answer)?;
            }
            seen.insert(key, (test, worth));
            continue;
        };
        let names = format!("{} and {}", twin.name, test.name);
        ensure!(
            problem.interactor.is_none() || answer(twin)? == answer(test)?,
            "a CMS manager cannot tell the tests {names} apart, but their answers differ; remove one"
        );
        if twins_worth.is_some() != worth.is_some()
            && !test.groups.is_empty()
            && !twin.groups.is_empty()
        {
            package.warn(format!(
                "CMS cannot tell the tests {names} apart, so a partial score counts on both"
            ));
        }
    }
    Ok(table)
}
