//! Precompiles the preamble of a source for g++, which saves most of the time that a C++ build takes.
//!
//! A header is keyed by the preamble's text, the compiler and its flags, and is forced in before a
//! source that has this preamble. That of `bits/stdc++.h` alone is instead offered, in the last
//! include folder, to any source: g++ itself passes over it when a macro, a pragma or any code
//! before the `#include` could change its meaning.
//!
//! Run-time checks put the language's helper before the source, and g++ takes a precompiled header
//! only in first place. There the helper is precompiled too, and the header is always forced in.

mod ahead;
mod choice;
mod preamble;
mod precompile;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::language::Language;
use super::recipe::Recipe;
use super::{BuildError, BuildOptions, access, helpers, includes};
use crate::cache::{self, Area};
use crate::run;
use preamble::Preamble;
use precompile::Precompiler;

pub use ahead::{precompile_during, warm};
pub(super) use choice::Choice;

pub(super) const NAME: &str = "bits/stdc++.h";
/// The folder within an entry that holds a finished header.
const READY: &str = "ready";
const MANIFEST: &str = "manifest.json";
/// Goes between a header that is forced in and the source.
const RESET: &str = "reset.h";
/// Holds the number of times that an entry's header failed to build, or failed a sound source.
const FAILURES: &str = "failures";
/// One failure may be a damaged file. After this many, no build tries again.
const MOST_FAILURES: u32 = 2;
const LOCK_POLL: Duration = Duration::from_millis(10);

/// The header for one preamble, compiler and set of flags, which may not have been built.
#[derive(Clone, Debug)]
pub struct Header {
    language: &'static Language,
    tool: &'static Path,
    /// The compiler's arguments, with placeholders.
    command: Vec<String>,
    preamble: Preamble,
    is_sanitized: bool,
    /// Whether it is to be built in the sandbox.
    is_confined: bool,
    /// The user's include folders. They are not in `command`, so that one header serves them all.
    include_dirs: Vec<PathBuf>,
}

/// A header that is built, and fit for a source.
pub struct Ready {
    pub folder: PathBuf,
    /// The flags that go before all others, since g++ takes a precompiled header only in first place.
    pub first_flags: Vec<OsString>,
    /// The flags that go after the user's, so that the user's own folders are searched first.
    pub last_flags: Vec<OsString>,
}

/// What tells whether a built header still stands for what the compiler would read.
#[derive(Deserialize, Serialize)]
struct Manifest {
    bytes: u64,
    /// The system's headers that went into it, and a hash of their sizes and dates.
    inputs: Vec<PathBuf>,
    stamp: String,
    /// The names by which those include each other.
    names: BTreeSet<String>,
}

impl Header {
    /// That of `bits/stdc++.h`. None for another compiler, and for flags that bring in files of their own.
    fn plain(language: &'static Language, options: &BuildOptions) -> Option<Self> {
        let has = |word: &str| language.compile.iter().any(|own| own == word);
        let tool = (has("c++") && has("-MMD")).then(|| language.tool().ok())??;
        let is_clang = tool.canonicalize().ok()?.file_name()?.to_string_lossy().contains("clang");
        let words = [&language.compile[..], &options.flags].concat();
        let brings_files = words
            .iter()
            .any(|word| ["-i", "--include", "@"].iter().any(|start| word.starts_with(start)))
            || access::named_files(&options.flags).next().is_some();
        if is_clang || brings_files {
            return None;
        }
        let sanitize = language.sanitize.as_ref().filter(|_| options.sanitize);
        let checks = sanitize.map_or(&[][..], |sanitize| &sanitize.flags);
        let named = access::include_folders(&Vec::from_iter(words.iter().map(OsString::from)));
        Some(Self {
            language,
            tool,
            command: header_command(&language.compile, &[checks, &options.flags].concat()),
            preamble: Preamble::plain(),
            is_sanitized: sanitize.is_some(),
            is_confined: options.sandbox,
            include_dirs: [&options.include_dirs[..], &named].concat(),
        })
    }

    /// The built header, unless one of the user's files would take the place of a part of it.
    fn find(&self) -> Option<Ready> {
        let folder = self.entry().ok()?.join(READY);
        let names = self.manifest(&folder)?.names;
        let shadows = |dir: &PathBuf| names.iter().any(|name| dir.join(name).is_file());
        if self.include_dirs.iter().any(shadows) {
            return None;
        }
        let mut first_flags = Vec::new();
        if !self.is_offered() {
            for file in [self.stand_in(&folder), folder.join(RESET)] {
                first_flags.extend(["-include".into(), file.into()]);
            }
        }
        let last_flags = vec!["-isystem".into(), folder.join("include").into()];
        Some(Ready { folder, first_flags, last_flags })
    }

    fn is_offered(&self) -> bool {
        !self.is_sanitized && self.preamble == Preamble::plain()
    }

    /// Builds the header unless it keeps failing. Builds work without it, so no error is reported.
    fn try_build(&self, cancel: &(dyn Fn() -> bool + Sync)) {
        if let Ok(entry) = self.entry()
            && failures(&entry) < MOST_FAILURES
            && let Err(BuildError::Compile { .. }) = self.build(cancel)
        {
            count_failure(&entry);
        }
    }

    /// Builds the header unless it is there, or waits for the refute that is building it.
    fn build(&self, cancel: &(dyn Fn() -> bool + Sync)) -> Result<(), BuildError> {
        let entry = self.entry()?;
        let folder = entry.join(READY);
        if self.manifest(&folder).is_some() {
            return Ok(());
        }
        let draft = cache::draft()?;
        let _turn = wait_for_turn(&entry, cancel)?;
        if self.manifest(&folder).is_none() {
            let out = draft.path().join(READY);
            let inputs = Precompiler { header: self, out: &out, cancel }.run()?;
            self.write_manifest(&out, inputs)?;
            // An outdated or damaged one may be in the way. A build that is reading it starts over.
            let _ = fs::rename(&folder, draft.path().join("old"));
            cache::publish(&out, &folder)?;
        }
        Ok(())
    }

    fn write_manifest(&self, out: &Path, mut inputs: Vec<PathBuf>) -> Result<()> {
        let names = inputs.iter().flat_map(|input| includes::bracketed(input)).collect();
        inputs.retain(|input| !input.starts_with(out));
        let bytes = fs::metadata(self.product(out))?.len();
        let manifest = Manifest { bytes, stamp: stamp(&inputs), inputs, names };
        Ok(fs::write(out.join(MANIFEST), serde_json::to_vec(&manifest)?)?)
    }

    fn helpers(&self) -> Vec<(&'static str, &'static str)> {
        helpers::named_in(self.command.iter())
    }

    /// The file that g++ is asked for.
    fn stand_in(&self, folder: &Path) -> PathBuf {
        if self.is_offered() {
            folder.join("include").join(NAME)
        } else {
            folder.join("preamble.h")
        }
    }

    /// Where g++ looks for the precompiled header: beside the file that it stands for.
    fn product(&self, folder: &Path) -> PathBuf {
        self.stand_in(folder).with_extension("h.gch")
    }

    /// The manifest of the header in `folder`, if that is whole and up to date.
    fn manifest(&self, folder: &Path) -> Option<Manifest> {
        let found: Manifest =
            serde_json::from_slice(&fs::read(folder.join(MANIFEST)).ok()?).ok()?;
        let is_whole = fs::metadata(self.product(folder)).ok()?.len() == found.bytes;
        (is_whole && stamp(&found.inputs) == found.stamp).then_some(found)
    }

    fn entry(&self) -> Result<PathBuf> {
        let mut recipe = Recipe::default();
        recipe.add_stamp(self.tool).add(&self.preamble.text);
        for (_, text) in self.helpers() {
            recipe.add(text);
        }
        for word in &self.command {
            recipe.add(word);
        }
        Area::Headers.claim(recipe.add_watched(&self.language.watch).key())
    }
}

impl Ready {
    /// Has the header built anew, for it failed a build that works without it.
    pub fn discard(self) {
        let _ = fs::remove_file(self.folder.join(MANIFEST));
        count_failure(&self.folder.with_file_name(""));
    }
}

fn failures(entry: &Path) -> u32 {
    fs::read_to_string(entry.join(FAILURES)).ok().and_then(|text| text.parse().ok()).unwrap_or(0)
}

fn count_failure(entry: &Path) {
    let _ = fs::write(entry.join(FAILURES), (failures(entry) + 1).to_string());
}

/// Turns the command that builds a program into one for the header, which has the same settings
/// and lists the system's headers too.
fn header_command(compile: &[String], flags: &[String]) -> Vec<String> {
    let mut words = compile.iter().flat_map(|word| match word.as_str() {
        "{flags}" => flags,
        _ => std::slice::from_ref(word),
    });
    let mut command = Vec::new();
    while let Some(word) = words.next() {
        match word.as_str() {
            "-MMD" => command.push("-MD".into()),
            "-I" => _ = words.next(),
            _ if word.starts_with("-I") => {}
            _ => command.push(word.clone()),
        }
    }
    command
}

/// Locks an entry against other builders, until the file is dropped.
fn wait_for_turn(entry: &Path, cancel: &dyn Fn() -> bool) -> Result<File> {
    let lock = fs::create_dir_all(entry).and_then(|()| File::create(entry.join("lock")));
    let lock = lock.with_context(|| format!("cannot write to {}", entry.display()))?;
    while matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) {
        ensure!(!cancel() && !run::interrupted(), "interrupted");
        thread::sleep(LOCK_POLL);
    }
    Ok(lock)
}

fn stamp(inputs: &[PathBuf]) -> String {
    inputs.iter().fold(&mut Recipe::default(), |all, input| all.add_stamp(input)).key().to_string()
}
