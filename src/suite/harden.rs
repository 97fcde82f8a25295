//! Stresses each wrong solution that the tests let through, and keeps its counterexample as a test.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::SuiteBuilder;
use crate::cache::Area;
use crate::cancel::Cancel;
use crate::files;
use crate::judge::{Grading, Judge, Sources};
use crate::problem::{Test, Verdict};
use crate::program::Source;
use crate::run;
use crate::stress::{Budget, Insights, Saved, SearchPlan, StressTest, Supply};

/// Fixed, so that hardening the same problem tends to give the same tests.
const SEED: u64 = 1;
const MINIMISE_TIME: Duration = Duration::from_secs(20);

/// A wrong solution that passed every test.
#[derive(Serialize)]
pub struct Survivor {
    pub solution: String,
    /// How many inputs were searched.
    pub runs: u64,
    /// The test that now kills it, if one was found.
    pub test: Option<PathBuf>,
}

impl SuiteBuilder<'_> {
    /// Searches for up to `time` for each survivor. Load the problem again to see the new tests.
    /// A `grading` takes the place of the problem's.
    pub fn harden(&self, grading: Option<Grading>, time: Duration) -> Result<Vec<Survivor>> {
        let Self { problem, jobs, .. } = *self;
        let name = &problem.name;
        ensure!(
            !problem.imported && !Area::Problems.holds(&problem.folder)?,
            "--harden adds tests to a folder with a problem.toml, and {name} is a package or bundled"
        );
        let lacks = |key| format!("--harden needs `{key}` in the problem.toml of {name}");
        let spec = problem.load_spec()?.with_context(|| lacks("spec"))?;
        problem.any_reference().with_context(|| lacks("reference"))?;
        let mut tests = self.tests()?;
        let (mut programs, _) = Sources::of(problem).build(&[], &self.options, self.on_slow)?;
        programs.grading = grading.unwrap_or(programs.grading);

        let scratch = files::temporary_folder("harden")?;
        let wrong =
            problem.solutions.iter().filter(|it| ![Verdict::AC, Verdict::CE].contains(&it.expect));
        let mut survivors = Vec::new();
        for (index, source) in wrong.map(|it| &it.source).enumerate() {
            let solution = self.program(&problem.graders.attach(source))?;
            let reference = programs.reference.as_ref();
            let judge =
                Judge::by(programs.grading.clone(), &tests, reference, problem.limits, jobs)?;
            if judge.judge(Ok(solution.clone()), || ())?.verdict != Some(Verdict::AC) {
                continue;
            }
            let test = StressTest {
                programs: &programs,
                solution: &solution,
                spec: Some(&spec),
                saved: &Saved::new(Some(&scratch.path().join(index.to_string())), source),
                minimise_time: Some(MINIMISE_TIME),
                jobs,
                cancel: Cancel::ON_INTERRUPT,
                tell: &|_| (),
                guidance: Default::default(),
                insights: Insights::new(&programs, &solution),
            };
            let plan =
                SearchPlan { needs_answer: true, ..SearchPlan::new(Supply::Drawn(&spec), SEED) };
            let outcome =
                test.search(plan, Budget { runs: None, time: Some(time), ends_when_dry: true });
            ensure!(!run::interrupted(), "interrupted");
            let outcome = match outcome {
                Ok(findings) => findings.outcome,
                Err(error) => {
                    // The error may name an input that was saved there.
                    let _ = scratch.keep();
                    return Err(error.context(format!("while stressing {source}")));
                }
            };
            let input = outcome.counterexample.map(|found| found.failure.evidence.input);
            let test = input.map(|it| add_test(&problem.folder, source, &it)).transpose()?;
            // It may kill the later solutions too.
            tests.extend(test.clone().map(|path| Test::new(source.stem(), path, None)));
            survivors.push(Survivor {
                solution: source.to_string(),
                runs: outcome.tally.runs,
                test,
            });
        }
        Ok(survivors)
    }
}

/// Saves `tests/hardened/SOLUTION.in`, or if that name is taken, `SOLUTION-2.in` and so on.
fn add_test(problem: &Path, solution: &Source, input: &[u8]) -> Result<PathBuf> {
    let (folder, stem) = (problem.join("tests/hardened"), solution.stem());
    let (mut path, mut number) = (folder.join(format!("{stem}.in")), 1);
    // A stray answer would seem to belong to the new input.
    while ["in", "ans", "out"].iter().any(|end| path.with_extension(end).exists()) {
        number += 1;
        path = folder.join(format!("{stem}-{number}.in"));
    }
    files::write_new(&path, input).map(|()| path)
}
