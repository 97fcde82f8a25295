//! Keeps each input and answer under a hash of everything that it depends on.

use std::fmt::Debug;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::cache::{self, Area};
use crate::program::{Program, Source};
use crate::{files, run};

/// A file of this name beside a cached file records that it `is_doubtful`.
const DOUBT: &str = "doubt";

#[derive(Clone)]
pub struct CacheKey(blake3::Hasher);

/// An input or an answer that was just made, and is not yet in the cache.
pub struct NewFile {
    pub text: Vec<u8>,
    /// True for an input whose generator does not repeat, or an answer that the brute force did not
    /// confirm.
    pub is_doubtful: bool,
}

impl NewFile {
    pub fn sure(text: Vec<u8>) -> Self {
        Self { text, is_doubtful: false }
    }
}

/// A file in the cache, which never changes.
pub struct CachedFile {
    pub path: PathBuf,
    pub is_doubtful: bool,
    pub is_new: bool,
}

impl CacheKey {
    pub fn new() -> Self {
        Self(blake3::Hasher::new()).value(env!("CARGO_PKG_VERSION"))
    }

    pub fn bytes(mut self, bytes: &[u8]) -> Self {
        self.0.update(blake3::hash(bytes).as_bytes());
        self
    }

    pub fn value(self, value: impl Debug) -> Self {
        self.bytes(format!("{value:?}").as_bytes())
    }

    pub fn source(self, source: &Source) -> Result<Self> {
        Ok(self.bytes(&source.path().map(files::read).transpose()?.unwrap_or_default()))
    }

    /// The sandbox plays no part, so that `verify` and `judge` see the very tests that `build` made.
    pub fn program(self, program: Option<&Program>) -> Result<Self> {
        let Some(program) = program else { return Ok(self.value("no program")) };
        self.value(&program.fingerprint).source(&program.source)
    }

    /// The text of the file `name` under this key, if there is one.
    pub fn recall(self, name: &str) -> Option<String> {
        fs::read_to_string(self.folder(name).ok()?.join(name)).ok()
    }

    fn folder(self, name: &str) -> Result<PathBuf> {
        Area::Tests.claim(self.value(name).0.finalize())
    }

    /// The file `name` under this key, which `make` makes if there is none. Of several threads or
    /// processes that make it at once, the first to finish gives it to all.
    pub fn fetch(self, name: &str, make: impl FnOnce() -> Result<NewFile>) -> Result<CachedFile> {
        let folder = self.folder(name)?;
        let path = folder.join(name);
        let is_new = !path.exists();
        if is_new {
            let made = make();
            // A run that was cut short may look like anything.
            ensure!(!run::interrupted(), "interrupted");
            let NewFile { text, is_doubtful } = made?;
            let draft = cache::draft()?;
            let keep = |name: &str, text: &[u8]| {
                let written = fs::write(draft.path().join(name), text);
                written.with_context(|| format!("cannot write {}", path.display()))
            };
            keep(name, &text)?;
            if is_doubtful {
                keep(DOUBT, b"")?;
            }
            cache::publish(draft.path(), &folder)?;
        }
        Ok(CachedFile { is_doubtful: folder.join(DOUBT).exists(), path, is_new })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_parts_of_a_key_do_not_run_together() {
        let hash = |a: &[u8], b: &[u8]| CacheKey::new().bytes(a).bytes(b).0.finalize();
        assert_ne!(hash(b"ab", b"c"), hash(b"a", b"bc"));
    }
}
