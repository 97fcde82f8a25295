//! The samples that the editor extension CPH keeps for `NAME` in `.cph/.NAME_HASH.prob`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Deserializer, Value, json};
use tempfile::TempDir;

use crate::files;
use crate::text;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Saved {
    tests: Vec<Sample>,
    /// In milliseconds.
    time_limit: Option<f64>,
    /// In MiB.
    memory_limit: Option<f64>,
    #[serde(default)]
    pub interactive: bool,
}

impl Saved {
    pub fn inputs(&self) -> impl Iterator<Item = &str> {
        self.tests.iter().map(|sample| sample.input.as_str())
    }

    pub fn seconds(&self) -> Option<f64> {
        self.time_limit.map(|ms| ms / 1000.0)
    }

    pub fn mebibytes(&self) -> Option<u64> {
        self.memory_limit.map(|mib| mib as u64)
    }
}

#[derive(Deserialize)]
struct Sample {
    input: String,
    output: String,
}

pub fn is_saved_problem(path: &Path) -> bool {
    path.is_file() && path.extension().is_some_and(|ending| ending == "prob")
}

/// The file for `source`. The hash is of its whole path, so after a move there may be several.
pub fn beside(source: &Path) -> Option<PathBuf> {
    let start = format!(".{}_", files::name(source));
    let paths = source.with_file_name(".cph").read_dir().ok()?.flatten().map(|entry| entry.path());
    let own = paths.filter(|it| files::name(it).starts_with(&start) && is_saved_problem(it));
    own.max_by_key(|it| it.metadata().and_then(|it| it.modified()).ok())
}

pub fn read(path: &Path) -> Result<Saved> {
    serde_json::from_str(&text::read(path)?).with_context(|| {
        format!("cannot read the samples in {}; save them again in CPH", path.display())
    })
}

/// A temporary folder with the samples as `N.in` and `N.ans`.
pub fn unpack(path: &Path) -> Result<TempDir> {
    let saved = read(path)?;
    let folder = files::temporary_folder("cph")?;
    for (number, Sample { input, output }) in (1..).zip(saved.tests) {
        // A case whose boxes were not both filled in cannot be judged.
        if input.trim().is_empty() || output.trim().is_empty() {
            continue;
        }
        for (ending, text) in [("in", input), ("ans", output)] {
            let file = folder.path().join(format!("{number}.{ending}"));
            files::write_new(&file, format!("{}\n", text.trim_end()).as_bytes())?;
        }
    }
    Ok(folder)
}

/// Adds a test after the others. Every other byte of the file stays, as the editor may know more of it.
pub fn add_test(path: &Path, input: &str, output: &str) -> Result<()> {
    let mut json = String::from_utf8(files::read(path)?).or_else(|_| text::read(path))?;
    let (tests, end) = tests_in(&json).with_context(|| {
        format!("{} has no list of tests; save it again in CPH", path.display())
    })?;
    let newest = tests.iter().filter_map(|test| test["id"].as_u64()).max().unwrap_or(0);
    let test = json!({ "id": newest.saturating_add(1), "input": input, "output": output });
    json.insert_str(end, &format!("{}{test}", if tests.is_empty() { "" } else { "," }));
    let (target, permissions) = (path.canonicalize()?, path.metadata()?.permissions());
    files::write_whole(&target, json.as_bytes())?;
    Ok(std::fs::set_permissions(target, permissions)?)
}

/// The tests in a problem's JSON, and the place of the bracket that closes their list.
fn tests_in(json: &str) -> Option<(Vec<Value>, usize)> {
    let mut at = 0;
    let mut value_after = |sign: char| {
        at += json[at..].find(sign)? + 1;
        let mut values = Deserializer::from_str(&json[at..]).into_iter::<Value>();
        let value = values.next()?.ok()?;
        at += values.byte_offset();
        Some((value, at))
    };
    let (mut key, _) = value_after('{')?;
    loop {
        match value_after(':')? {
            (Value::Array(tests), end) if key == "tests" => return Some((tests, end - 1)),
            _ => (key, _) = value_after(',')?,
        }
    }
}
