//! Builds headers before a build needs them: on request, or beside a long search.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Context, Result};

use super::{Header, NAME};
use crate::parallel;
use crate::program::{BuildOptions, stub, table};

/// Work that ends sooner has the cores to itself.
const PATIENCE: Duration = Duration::from_secs(1);

/// Builds what programs have in common: the stubs, and the headers of `bits/stdc++.h` that a
/// search with `options` would use. Returns the number of those headers.
pub fn warm(options: &BuildOptions) -> Result<usize> {
    // Only solutions get run-time checks.
    let plain = options.sanitize.then(|| BuildOptions { sanitize: false, ..options.clone() });
    let mut headers = Vec::new();
    for language in table::languages()?.iter().filter(|it| it.stub && it.tool().is_ok()) {
        stub::link_flags(language)?;
        headers.extend(
            plain.iter().chain([options]).flat_map(|options| Header::plain(language, options)),
        );
    }
    let build = |at: usize| {
        headers[at].build(&|| false).with_context(|| format!("cannot precompile {NAME}"))
    };
    Ok(parallel::try_map(headers.len(), parallel::cores(), || build)?.len())
}

/// Does `work`, and if that takes a while, builds `headers` beside it until it ends.
pub fn precompile_during<T>(mut headers: Vec<Header>, work: impl FnOnce() -> T) -> T {
    // The plain one is quicker to build, and serves more programs.
    headers.sort_by_key(|header| header.is_sanitized);
    let is_done = AtomicBool::new(false);
    let build = || headers.iter().for_each(|header| header.try_build(&|| is_done.load(Relaxed)));
    parallel::if_slow(PATIENCE, build, || {
        let result = work();
        is_done.store(true, Relaxed);
        result
    })
}
