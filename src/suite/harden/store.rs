//! What hardening leaves in a problem's folder: tests, and the record of a cap.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::problem::{HARDENED, Problem, Test};
use crate::suite::TestSet;
use crate::{files, text};

const FOLDER: &str = "tests/hardened";
/// The file name of a test that only fills a cap, without a number and an ending.
pub const SPARE: &str = "spare";
const CAP: &str = "cap.list";
const HEADING: &str =
    "# Written by refute build --harden --max-tests. Delete this file to lift the cap.";

/// Writes `STEM.in`, or if that name is taken, `STEM-2.in` and so on, with a `.desc` of its `purposes`.
pub fn save_test(
    problem: &Problem,
    group: Option<&str>,
    stem: &str,
    input: &[u8],
    purposes: &[String],
) -> Result<PathBuf> {
    let root = problem.folder.join(FOLDER);
    let folder = group.map_or(root.clone(), |group| root.join(group));
    let mut path = folder.join(format!("{stem}.in"));
    let mut number = 1;
    // A stray answer would seem to belong to the new input.
    while ["in", "ans", "out", "desc"].iter().any(|end| path.with_extension(end).exists()) {
        number += 1;
        path = folder.join(format!("{stem}-{number}.in"));
    }
    files::write_new(&path, input)?;
    let description = String::from_iter(purposes.iter().map(|purpose| {
        let (first, rest) = purpose.split_at(1);
        format!("{}{rest}\n", first.to_uppercase())
    }));
    files::write_new(&path.with_extension("desc"), description.as_bytes()).map(|()| path)
}

/// A cap on the number of tests, and what it made of each test that it [may drop](may_drop).
pub struct Cap {
    pub most_tests: usize,
    pub is_kept: BTreeMap<String, bool>,
}

impl Cap {
    /// A test that the cap never saw stays.
    pub fn drops(&self, test: &str) -> bool {
        self.is_kept.get(test) == Some(&false)
    }
}

/// Whether a cap may leave this test out: one of the default plan, or a spare one.
pub fn may_drop(set: &TestSet, test: &str) -> bool {
    set.defaults.contains(test) || test.starts_with(HARDENED) && is_spare(Path::new(test))
}

/// Whether a hardened test only fills a cap.
pub fn is_spare(test: &Path) -> bool {
    let stem = test.file_stem().unwrap_or_default().to_string_lossy();
    stem.trim_end_matches(|letter: char| letter == '-' || letter.is_ascii_digit()) == SPARE
}

pub fn has_cap(problem: &Problem) -> bool {
    path_of_cap(problem).exists()
}

fn path_of_cap(problem: &Problem) -> PathBuf {
    problem.folder.join(FOLDER).join(CAP)
}

pub fn read_cap(problem: &Problem) -> Result<Option<Cap>> {
    let path = path_of_cap(problem);
    if !path.exists() {
        return Ok(None);
    }
    let (text, mut most_tests, mut is_kept) = (text::read(&path)?, None, BTreeMap::new());
    for (number, line) in (1..).zip(text.lines().map(str::trim)) {
        match line.split_once(' ') {
            _ if line.is_empty() || line.starts_with('#') => {}
            Some(("max-tests", most)) if most.parse::<usize>().is_ok() => {
                most_tests = most.parse().ok()
            }
            Some((fate @ ("keep" | "drop"), name)) => {
                _ = is_kept.insert(name.to_owned(), fate == "keep")
            }
            _ => bail!(
                "{}:{number} is not as refute wrote it; delete the file to lift the cap",
                path.display()
            ),
        }
    }
    let most_tests = most_tests.with_context(|| {
        format!("{} has no max-tests; delete it to lift the cap", path.display())
    })?;
    Ok(Some(Cap { most_tests, is_kept }))
}

pub fn save_cap(problem: &Problem, cap: &Cap) -> Result<()> {
    let lines = cap
        .is_kept
        .iter()
        .map(|(name, is_kept)| format!("{} {name}\n", if *is_kept { "keep" } else { "drop" }));
    let text = format!("{HEADING}\nmax-tests {}\n{}", cap.most_tests, String::from_iter(lines));
    files::write_whole(&path_of_cap(problem), text.as_bytes())
}

/// Leaves out of `set` the tests that a cap dropped.
pub fn apply_cap(problem: &Problem, set: &mut TestSet) -> Result<()> {
    let Some(cap @ Cap { most_tests, .. }) = read_cap(problem)? else { return Ok(()) };
    let is_dropped = |test: &Test| cap.drops(&test.name) && may_drop(set, &test.name);
    set.leave_out(&Vec::from_iter(set.tests.iter().map(is_dropped)));
    if set.tests.len() > most_tests {
        set.warnings.push(format!("there are {} tests, over the cap of {most_tests}; run `refute build --harden` to choose again", set.tests.len()));
    }
    Ok(())
}
