//! Loads a statement from a file, and the samples that go with it.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use refute_generators::Statement;

use super::{find_tests, library_checker};
use crate::program::is_source;
use crate::{files, text};

/// A format is learned from no more than about this many bytes of samples.
const MOST_SAMPLE_BYTES: usize = 16 << 20;

/// The inputs in these files and folders.
pub(crate) fn read_samples(paths: &[PathBuf]) -> Result<Vec<Vec<u8>>> {
    let (mut samples, mut bytes) = (Vec::new(), 0);
    for path in paths {
        ensure!(!is_source(path), "{} is a program; give a generator with --gen", path.display());
        // A pipe is no file to `find_tests`, but can be read all the same.
        let tests = (path.is_dir() || path.is_file()).then(|| find_tests(path)).transpose()?;
        let inputs = tests.iter().flatten().map(|it| &it.input);
        for file in inputs.chain(tests.is_none().then_some(path)) {
            if bytes < MOST_SAMPLE_BYTES {
                let sample = text::read_test(file)?;
                ensure!(
                    !sample.trim_ascii().is_empty(),
                    "{} is empty; leave it out",
                    file.display()
                );
                bytes += sample.len();
                samples.push(sample);
            }
        }
    }
    Ok(samples)
}

/// Reads the statement at `path` against the `samples`, and adds its own to them.
pub(crate) fn read_statement(path: &Path, samples: &mut Vec<Vec<u8>>) -> Result<Statement> {
    let is_binary = ["pdf", "doc", "docx"].map(|it| Some(it.as_ref())).contains(&path.extension());
    ensure!(!is_binary, "{} is not text; copy its text into statement.txt", path.display());
    let mut text = files::read_text(path)?;
    if let Some((filled, examples)) = library_checker::statement(path, &text)? {
        text = filled;
        samples.extend(read_samples(&examples)?);
    }
    let statement = Statement::read(&text, &Vec::from_iter(samples.iter().map(Vec::as_slice)));
    if samples.is_empty() {
        samples.clone_from(&statement.samples);
    }
    Ok(statement)
}
