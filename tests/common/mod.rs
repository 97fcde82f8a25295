//! Runs the `refute` binary as a user would, in a folder of its own.

mod setup;

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Command, Output, Stdio};

pub use setup::{Folder, has, java_version, skip};

/// The names of the folders in `data`.
pub fn bundled_names() -> Vec<String> {
    let entries = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/data")).unwrap().flatten();
    let problems = entries.filter(|entry| entry.path().join("problem.toml").exists());
    problems.map(|entry| entry.file_name().into_string().unwrap()).collect()
}

pub fn make_executable(path: &Path) -> std::io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(0o755))
}

impl Folder {
    /// Runs `refute` with arguments that are split as a shell would split them.
    pub fn refute(&self, arguments: &str) -> Run {
        self.command(arguments).output().unwrap().into()
    }

    /// The command behind [`Folder::refute`], for a test that needs its streams or its process.
    /// All folders share one build cache, to keep the tests quick.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_refute"));
        command
            .args(shlex::split(arguments).unwrap())
            .current_dir(self.path("."))
            .env("XDG_CACHE_HOME", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"))
            .env("XDG_CONFIG_HOME", self.path(".config"))
            .env_remove("CLICOLOR_FORCE")
            .stdin(Stdio::null());
        command
    }
}

/// What one call of `refute` did.
#[derive(Debug)]
pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "\n{}{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that standard output holds `text`.
    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "no {text:?} in:\n{}", self.stdout);
        self
    }

    /// Asserts that standard error holds `text`.
    #[track_caller]
    pub fn complains(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no {text:?} in:\n{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        Self {
            status: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}
