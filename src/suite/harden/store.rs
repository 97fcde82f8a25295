//! What hardening leaves in a problem's folder: tests, and the list of those of the default plan that a cap kept.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::problem::Problem;
use crate::suite::TestSet;
use crate::{files, text};

const FOLDER: &str = "tests/hardened";
const KEPT: &str = "kept.list";
const HEADING: &str = "# Written by refute build --harden --max-tests. Of the default plan, only these tests are built.";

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

fn list_of(problem: &Problem) -> PathBuf {
    problem.folder.join(FOLDER).join(KEPT)
}

/// Leaves out of `set` the tests of the default plan that a cap did not keep.
pub fn apply_cap(problem: &Problem, set: &mut TestSet) -> Result<()> {
    let path = list_of(problem);
    if path.exists() {
        set.keep_defaults(&text::read(&path)?.lines().map(|line| line.trim().to_owned()).collect());
    }
    Ok(())
}

/// Fails if the list's place is taken by a file that refute did not write.
pub fn check_list_is_ours(problem: &Problem) -> Result<()> {
    let is_ours = |path: &Path| text::read_lossy(path).starts_with(HEADING);
    let path = list_of(problem);
    ensure!(
        !path.exists() || is_ours(&path),
        "{} is not as refute wrote it; move it",
        path.display()
    );
    Ok(())
}

pub fn save_kept(problem: &Problem, names: &[&str]) -> Result<()> {
    files::write_whole(&list_of(problem), format!("{HEADING}\n{}\n", names.join("\n")).as_bytes())
}
