//! Tests of a problem's validators and checker. No solution runs on them.

use std::path::{Path, PathBuf};

use crate::program::Source;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValidationKind {
    /// The spec or some validator must reject the input.
    InvalidInput,
    /// The input is valid, and the checker must reject the output.
    InvalidOutput,
    /// The input is valid, and the checker must accept the output.
    ValidOutput,
}

#[derive(Clone)]
pub struct ValidationTest {
    pub kind: ValidationKind,
    /// Its kind's folder, and then its path in that without an ending.
    pub name: String,
    pub input: PathBuf,
    /// A test of the checker has both of these, and an invalid input has neither.
    pub answer: Option<PathBuf>,
    pub output: Option<PathBuf>,
    /// The problem's validators, each with its arguments for this test.
    pub validators: Vec<Source>,
    /// The checker's arguments, if a package sets them for each test.
    pub checker_args: Option<Vec<String>>,
}

impl ValidationKind {
    pub const ALL: [Self; 3] = [Self::InvalidInput, Self::InvalidOutput, Self::ValidOutput];

    /// Its folder, in a problem of ours and in a package's `data`.
    pub fn folder(self) -> &'static str {
        match self {
            Self::InvalidInput => "invalid_input",
            Self::InvalidOutput => "invalid_output",
            Self::ValidOutput => "valid_output",
        }
    }

    /// The tests among `files`, which lie below `folder`, without their validators yet. One that
    /// lacks a file is among the `faults`.
    pub(super) fn tests_among(
        self,
        folder: &Path,
        files: &[PathBuf],
        faults: &mut Vec<String>,
    ) -> Vec<ValidationTest> {
        let endings: &[&str] =
            if self == Self::InvalidInput { &["in"] } else { &["in", "ans", "out"] };
        let is_part = |file: &&PathBuf| {
            file.extension().is_some_and(|own| endings.iter().any(|ending| own == *ending))
        };
        let mut inputs =
            Vec::from_iter(files.iter().filter(is_part).map(|file| file.with_extension("in")));
        inputs.sort();
        inputs.dedup();
        if inputs.is_empty() && !files.is_empty() {
            faults.push(format!("{} holds files, but none is named NAME.in", self.folder()));
        }
        let mut tests = Vec::new();
        for input in inputs {
            let stem = input.strip_prefix(folder).unwrap_or(&input).with_extension("");
            let name = format!("{}/{}", self.folder(), stem.display());
            if let Some(lacking) = endings.iter().find(|end| !input.with_extension(end).is_file()) {
                faults.push(format!("{name}.{lacking} is missing; add it, or remove that test"));
                continue;
            }
            let part = |ending| endings.contains(&ending).then(|| input.with_extension(ending));
            tests.push(ValidationTest {
                kind: self,
                name,
                answer: part("ans"),
                output: part("out"),
                input,
                validators: Vec::new(),
                checker_args: None,
            });
        }
        tests
    }
}
