//! Confinement of other people's code. `docs/teacher/sandbox.md` has the threat model.
//!
//! What is the same for every run, the filter of system calls and the user namespace, is set up
//! once in the launcher and inherited. The rules for files and the change of user come between
//! `fork` and `exec`, which keeps the launcher out of the program's reach.

mod copies;
#[cfg_attr(linux_calls, path = "linux/mod.rs")]
#[cfg_attr(not(linux_calls), path = "unix.rs")]
mod system;

use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use super::{Executable, Kind, Request};
pub(super) use copies::Copies;
pub use system::{can_grant, confine_launcher, confine_program, sandbox_gaps};

/// How many files a program may keep in its scratch folder.
const MOST_FILES: usize = 1000;
/// The variables that reach a program, by the start of their names. Others may hold secrets.
const VARIABLES: [&str; 16] = [
    "PATH",
    "HOME",
    "LANG",
    "LC_",
    "LD_LIBRARY_PATH",
    "LIBRARY_PATH",
    "CPATH",
    "C_INCLUDE_PATH",
    "CPLUS_INCLUDE_PATH",
    "CARGO_HOME",
    "RUSTUP_HOME",
    "RUSTUP_TOOLCHAIN",
    "JAVA_HOME",
    "GOROOT",
    "ASAN_OPTIONS",
    "UBSAN_OPTIONS",
];

/// The files and folders that a confined program may use, besides the system's and its scratch
/// folder. Paths that do not exist are passed over.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Sandbox {
    // A `PathBuf` cannot be serialised unless it is UTF-8.
    readable: Vec<OsString>,
    writable: Vec<OsString>,
    /// Folders in and below which it may see the names of files.
    listable: Vec<OsString>,
    /// A compiler or a checker may also make folders, remove files and start more threads.
    is_tool: bool,
}

impl Sandbox {
    pub fn reading(mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        self.readable.extend(paths.into_iter().map(anchored));
        self
    }

    pub fn writing(mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        self.writable.extend(paths.into_iter().map(anchored));
        self
    }

    pub(crate) fn listing(mut self, folders: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        self.listable.extend(folders.into_iter().map(anchored));
        self
    }

    /// Fails if the program would be refused something that it is meant to have.
    pub(super) fn ensure_grantable(&self, scratch: &Path) -> Result<()> {
        let paths = self.readable.iter().chain(&self.writable).map(Path::new);
        match paths.chain([scratch]).find(|path| !can_grant(path)) {
            Some(path) => bail!(
                "the sandbox cannot open {} on its file system, as with WSL's /mnt/c; keep \
                 toolchains, TMPDIR and XDG_CACHE_HOME on a Linux disk, or give --no-sandbox",
                path.display()
            ),
            None => Ok(()),
        }
    }

    /// The sandbox of one run, if the program is confined.
    pub(super) fn of(executable: &Executable, request: &Request) -> Option<Self> {
        let sandbox = Self {
            // Only a checker or an interactor is asked to leave results.
            is_tool: executable.kind == Kind::Tool || !request.files.results.is_empty(),
            ..executable.sandbox.as_deref()?.clone()
        };
        Some(sandbox.reading(request.readable))
    }

    pub(super) fn environment() -> impl Iterator<Item = (OsString, OsString)> {
        std::env::vars_os().filter(|(name, _)| {
            VARIABLES.iter().any(|start| name.as_encoded_bytes().starts_with(start.as_bytes()))
        })
    }

    /// Whether the files in `scratch` are too many, or take more than `bytes` together. A program
    /// can neither make folders nor remove files, so one listing shows all that it has stored.
    pub(super) fn is_overfull(scratch: &Path, bytes: u64) -> bool {
        let entries = fs::read_dir(scratch).into_iter().flatten().flatten();
        let files = entries.filter_map(|entry| entry.metadata().ok()).filter(fs::Metadata::is_file);
        let sizes: Vec<_> = files.take(MOST_FILES + 1).map(|file| file.blocks() * 512).collect();
        sizes.len() > MOST_FILES || sizes.iter().sum::<u64>() > bytes
    }
}

/// The rules are made in the scratch folder, where a relative path would mean something else.
fn anchored(path: impl AsRef<Path>) -> OsString {
    std::path::absolute(path).unwrap_or_default().into()
}
