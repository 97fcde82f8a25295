//! What a test needs before it starts: a folder of files, and the tools that it calls.

use std::io::Write;
use std::path::PathBuf;
use std::{env, fs, io};

use tempfile::TempDir;

/// An empty working folder.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A folder that holds these files, each a name and its contents.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self::new();
        for (name, contents) in files {
            folder.write(name, contents);
        }
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        // A refute that watches the file must never see half of it.
        let draft = path.with_file_name(".draft");
        fs::write(&draft, contents).unwrap();
        fs::rename(draft, path).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }
}

/// Whether `tool` is installed. If it is not, the test is [skipped](skip).
pub fn has(tool: &str) -> bool {
    let is_installed = which::which(tool).is_ok();
    if !is_installed {
        skip(&format!("no {tool}"));
    }
    is_installed
}

/// The release of the JDK on PATH, such as 17.
pub fn java_version() -> u32 {
    let output = std::process::Command::new("javac").arg("--version").output().expect("javac runs");
    let text = String::from_utf8_lossy(&output.stdout);
    text.split([' ', '.', '-', '\n']).nth(1).and_then(|word| word.parse().ok()).expect("a version")
}

/// Says that this machine cannot run the current test. In CI the test fails instead.
pub fn skip(reason: &str) {
    assert!(env::var_os("CI").is_none(), "no test may be skipped when CI is set: {reason}");
    let thread = std::thread::current();
    // The test harness would swallow `eprintln!`.
    let _ = writeln!(io::stderr(), "SKIPPED {}: {reason}", thread.name().unwrap_or("a test"));
}
