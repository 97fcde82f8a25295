//! A built program, and the ways to start it.

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use super::{Request, RuntimeOverhead, Sandbox};

/// How to start a built program.
#[derive(Clone, Debug)]
pub struct Executable {
    /// The program's path, then its fixed arguments.
    pub(super) words: Vec<OsString>,
    pub(super) kind: Kind,
    pub(super) parking: Option<Parking>,
    pub(super) allowance: RuntimeOverhead,
    pub(super) sandbox: Option<Arc<Sandbox>>,
}

/// How to start a program so that it waits for orders, as `warm.rs` describes.
#[derive(Clone, Debug)]
pub struct Parking {
    /// What takes the place of the first `replaced` arguments. The others are the user's.
    pub args: Vec<OsString>,
    pub replaced: usize,
}

/// What sort of program an [`Executable`] is, which decides where and how it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Runs in an empty scratch folder.
    Plain,
    /// A user's command. Its scratch folder has a link to each entry of the current folder, so
    /// that relative paths work while new files stay out of the way. Files like `input.txt`
    /// and `task.out` are left out unless the command mentions them.
    Command,
    /// A compiler or the like. Runs in the current folder, with the usual stack.
    Tool,
}

impl Executable {
    const SEED: &str = "{seed}";

    pub fn new(program: &Path, args: impl IntoIterator<Item = OsString>, kind: Kind) -> Self {
        Self {
            words: std::iter::once(program.into()).chain(args).collect(),
            kind,
            parking: None,
            allowance: RuntimeOverhead::default(),
            sandbox: None,
        }
    }

    pub fn with_allowance(self, allowance: RuntimeOverhead) -> Self {
        Self { allowance, ..self }
    }

    /// Allows warm starts.
    pub fn with_parking(self, parking: Option<Parking>) -> Self {
        Self { parking, ..self }
    }

    /// Confines every run. Such runs start cold: a parked process would be the program's to forge.
    pub fn with_sandbox(self, sandbox: Option<Sandbox>) -> Self {
        Self { sandbox: sandbox.map(Arc::new), ..self }
    }

    /// The whole command line. The first of `args` replaces `{seed}` if that occurs, and
    /// `{heap_mib}` and `{stack_mib}` follow the memory limit, within what a JVM accepts.
    pub(super) fn command_line(&self, request: &Request) -> Vec<OsString> {
        let (mut words, mut args) = (self.words.clone(), request.args);
        let mib = (self.allowance.own_memory(&request.limits) >> 20).max(4);
        for (name, size) in [("{heap_mib}", mib), ("{stack_mib}", mib.min(1024))] {
            for word in &mut words[1..] {
                if let Some(text) = word.to_str().filter(|text| text.contains(name)) {
                    *word = text.replace(name, &size.to_string()).into();
                }
            }
        }
        if let Some((seed, rest)) = args.split_first() {
            for word in &mut words[1..] {
                if let Some(text) = word.to_str().filter(|text| text.contains(Self::SEED)) {
                    *word = text.replace(Self::SEED, seed).into();
                    args = rest;
                }
            }
        }
        words.extend(args.iter().map(OsString::from));
        words
    }
}

/// How a [`Runner`](super::Runner) starts its program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// A fresh, ordinary process for each run.
    Cold,
    /// A copy of a parked process where that works, and a cold start elsewhere.
    Warm,
}
