//! The files that refute brings along for a language: to build its programs, and to start them warm.

use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;

use crate::files;

const HELPERS: [(&str, &str); 7] = [
    ("Build.java", include_str!("helpers/Build.java")),
    ("Park.java", include_str!("helpers/Park.java")),
    ("freeze.cjs", include_str!("helpers/freeze.cjs")),
    ("freeze.py", include_str!("helpers/freeze.py")),
    ("park.cjs", include_str!("helpers/park.cjs")),
    ("park.py", include_str!("helpers/park.py")),
    ("sanitize.h", include_str!("helpers/sanitize.h")),
];

/// The name and text of each helper that is among `words` as `{out}/NAME`.
pub fn named_in<'a>(words: impl Iterator<Item = &'a String>) -> Vec<(&'static str, &'static str)> {
    let names: Vec<_> = words.filter_map(|word| word.strip_prefix("{out}/")).collect();
    HELPERS.into_iter().filter(|(name, _)| names.contains(name)).collect()
}

/// Writes a `bits/stdc++.h` into `out`, and gives the flags that make a compiler without one use it.
pub fn standard_header(out: &Path) -> Result<Vec<OsString>> {
    let folder = out.join("fallback");
    files::write_whole(&folder.join(super::header::NAME), include_bytes!("helpers/stdc++.h"))?;
    Ok(vec!["-idirafter".into(), folder.into()])
}
