//! Finds the problems in a contest's folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{MANIFEST, archive, natural_key, package};
use crate::files;

/// A folder that holds one of these was probably meant to be a problem.
const SIGNS_OF_A_PROBLEM: [&str; 5] =
    ["statement.md", "input.spec", "samples", "data/secret", "submissions/accepted"];

/// A folder that holds problems, and is none itself.
pub struct Contest {
    /// The name and the folder or zip of each problem, in natural order.
    pub problems: Vec<(String, PathBuf)>,
    /// What looks like a problem, but is left out.
    pub warnings: Vec<String>,
}

impl Contest {
    /// The contest in `folder`, if it is one. An empty path is the current folder.
    pub fn find(folder: &Path) -> Result<Option<Self>> {
        if is_problem(folder) {
            return Ok(None);
        }
        // Polygon keeps a contest's problems one level down.
        for place in [folder.to_owned(), folder.join("problems")] {
            let contest = Self::list(&place)?;
            if !contest.problems.is_empty() {
                return Ok(Some(contest));
            }
        }
        Ok(None)
    }

    fn list(folder: &Path) -> Result<Self> {
        let mut contest = Self { problems: Vec::new(), warnings: Vec::new() };
        let listed = Path::new(".").join(folder);
        if !listed.is_dir() {
            return Ok(contest);
        }
        let entries = files::visible_in(&listed)
            .with_context(|| format!("cannot read the folder {}", folder.display()))?;
        let mut places = Vec::from_iter(entries.iter().map(|path| folder.join(files::name(path))));
        // A folder goes before the zip of the same name, which is often an export of it.
        places.sort_by_key(|place| !place.is_dir());
        let mut names = HashSet::new();
        for place in places {
            let shown = place.display();
            if is_problem(&place) {
                let name = if place.is_dir() { place.clone() } else { place.with_extension("") };
                let name = files::name(&name);
                if names.insert(name.clone()) {
                    contest.problems.push((name, place));
                } else {
                    contest
                        .warnings
                        .push(format!("{shown} is left out, as there is another {name}"));
                }
            } else if SIGNS_OF_A_PROBLEM.iter().any(|sign| place.join(sign).exists())
                && !place.join("manifest.json").exists()
            {
                contest.warnings.push(format!(
                    "{shown} is left out, as it holds no {MANIFEST}, {}",
                    package::manifest_names()
                ));
            }
        }
        contest.problems.sort_by_key(|(name, _)| natural_key(name));
        Ok(contest)
    }
}

/// A zip that cannot be unpacked counts as a problem, so that its error is reported.
fn is_problem(place: &Path) -> bool {
    if archive::is_zip(place) {
        return package::unpack(place).map_or(true, |folder| package::format_of(&folder).is_some());
    }
    place.join(MANIFEST).is_file() || package::format_of(place).is_some()
}
