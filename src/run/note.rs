//! What refute adds to the standard error of a run that crashed, where the crash alone would mislead.

use super::Outcome;

/// A note explains a verdict, and never changes one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Note {
    UncaughtInThread,
    Sandbox,
}

impl Note {
    pub fn text(self) -> &'static str {
        match self {
            Self::UncaughtInThread => {
                "an uncaught exception ended a thread, which counts as a crash although the process \
                 exits with 0"
            }
            Self::Sandbox => {
                "the sandbox may have refused it something; if you trust it, name its folders with \
                 -I, or give --no-sandbox"
            }
        }
    }
}

impl Outcome {
    pub(super) fn add_note(&mut self, note: Note) {
        self.stderr.extend(format!("[refute: {}]\n", note.text()).bytes());
        self.note = Some(note);
    }
}
