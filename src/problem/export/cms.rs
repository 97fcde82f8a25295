//! A task in the layout that CMS's `italy_yaml` loader imports.

mod checker;
mod subtasks;

use anyhow::{Result, ensure};
use serde_json::json;

use super::jury::Jury;
use super::sources::Files;
use super::statement::{self, Statement};
use super::submissions::listed;
use super::{Format, Package, answer, graders, losses, safe_name};
use crate::problem::{Problem, Test};
use crate::text;
use subtasks::Scores;

pub(super) const FORMAT: Format =
    Format { name: "cms", about: "A CMS task in the task.yaml layout", check, write };

fn check(problem: &Problem) -> Result<()> {
    Jury::check(problem)?;
    ensure!(
        problem.passes.is_none() && problem.checker_args_by_test.is_empty(),
        "a CMS task cannot hold passes, or checker flags that differ between tests; --format icpc can"
    );
    graders::for_cms(problem, grader_name(problem), &task_name(problem)).map(drop)
}

fn write(package: &mut Package, problem: &Problem, tests: &[Test]) -> Result<()> {
    for (number, test) in tests.iter().enumerate() {
        package.write(&format!("input/input{number}.txt"), text::read_test(&test.input)?)?;
        package.write(&format!("output/output{number}.txt"), answer(test)?)?;
    }
    let jury = Jury::of(package, problem);
    let scores = Scores::of(package, problem, tests, jury.may_give_partial_scores(problem))?;
    if jury.may_give_points(problem) {
        package.warn("in CMS a checker's points count only up to the test's share");
    }
    checker::write(package, problem, tests, &jury, &scores.worths)?;
    package.write("task.yaml", settings(problem, tests.len(), &scores))?;
    write_statement(package, problem, tests)?;
    write_solutions(package, problem)?;
    if problem.spec.is_some() || problem.validators().next().is_some() {
        package.warn("CMS validates no input, so the spec and any validator are left out");
    }
    package.warnings.extend(losses::of_any(problem));
    Ok(())
}

/// CMS calls each submission's file so, which makes it a module's or a class's name too.
fn task_name(problem: &Problem) -> String {
    let name = problem.name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    let is_usable = name.starts_with(|c: char| c.is_ascii_alphabetic()) && !is_reserved(&name);
    if is_usable { name } else { format!("task_{name}") }
}

fn grader_name(problem: &Problem) -> &'static str {
    if problem.interactor.is_some() { "stub" } else { "grader" }
}

/// Whether CMS takes a source of this name for a grader.
fn is_reserved(name: &str) -> bool {
    matches!(name.split('.').next(), Some("grader" | "stub"))
}

/// The text of `task.yaml`. JSON's strings and lists are also YAML's.
fn settings(problem: &Problem, tests: usize, scores: &Scores) -> String {
    // An empty name stands for a standard stream.
    let file = |name: &Option<String>| json!(name.as_deref().unwrap_or_default());
    let mut keys = vec![
        ("name", json!(task_name(problem))),
        ("title", json!(problem.title)),
        ("primary_language", json!("en")),
        ("time_limit", json!(problem.limits.cpu.as_secs_f64())),
        ("memory_limit", json!(problem.limits.memory >> 20)),
        ("infile", file(&problem.input_file)),
        ("outfile", file(&problem.output_file)),
        ("token_mode", json!("disabled")),
        ("public_testcases", json!("all")),
        ("score_mode", json!("max")),
        ("n_input", json!(tests)),
    ];
    keys.extend(problem.interactor.is_some().then(|| ("user_io", json!("std_io"))));
    let text: String = keys.iter().map(|(key, value)| format!("{key}: {value}\n")).collect();
    text + &scores.keys
}

fn write_statement(package: &mut Package, problem: &Problem, tests: &[Test]) -> Result<()> {
    let samples = statement::samples(problem, tests)?;
    for (number, sample) in (1..).zip(&samples) {
        for (kind, text) in sample {
            package.write(&format!("att/sample-{kind}{number}.txt"), text)?;
        }
    }
    package.copy_attachments(problem, "att")?;
    statement::note_missing_dialogues(package, problem);
    if let Some(pdf) = statement::pdf(problem) {
        return package.copy("statement/statement.pdf", &pdf);
    }
    package.warn(
        "CMS needs statement/statement.pdf; run `pdflatex statement.tex` there, or import with \
         --no-statement",
    );
    Statement::read(package, problem)?.write_document(package, "statement", &samples)
}

fn write_solutions(package: &mut Package, problem: &Problem) -> Result<()> {
    // The loader lists this folder, and fails if it is missing.
    std::fs::create_dir_all(package.root.join("sol"))?;
    let task = task_name(problem);
    let graders = graders::for_cms(problem, grader_name(problem), &task)?;
    for (name, code) in &graders {
        package.write(&format!("sol/{name}"), code)?;
    }
    if !graders.is_empty() {
        package.warn(format!(
            "CMS takes submissions only in the languages that have a grader, and calls each \
             {task}.ENDING"
        ));
    }
    for (number, solution) in (1..).zip(listed(problem)) {
        let source = &solution.source;
        let files = match Files::of_submission(source, problem) {
            Ok(files) => files,
            Err(error) => {
                package.warn(format!("{source} is left out: {error:#}"));
                continue;
            }
        };
        // CMS would build each submission with a header that lay in `sol` itself.
        let main = files.main();
        if files.is_single() && !is_reserved(main) && !package.has(&format!("sol/{main}")) {
            files.write(package, "sol")?;
        } else {
            files.write(package, &format!("sol/{number}-{}", safe_name(&source.stem())))?;
        }
    }
    if !problem.solutions.is_empty() {
        package.warn("CMS does not hold what is expected of the solutions in sol/");
    }
    Ok(())
}
