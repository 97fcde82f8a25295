//! The two output streams, their colours and the progress line.

use std::fmt::Display;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

use super::escape_lines;

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const NOTICE: Style = AnsiColor::Yellow.on_default().bold();
pub const STRONG: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();

/// Raised when a field of a JSON result changes its meaning or goes away.
pub const JSON_VERSION: u32 = 1;

/// Wraps `text` in a style.
pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

/// Prints styled text on standard output, adding no newline.
pub fn print(text: &str) -> Result<()> {
    write_result(anstream::stdout().lock(), text.as_bytes())
}

/// Prints data, such as a generated input, on standard output byte for byte.
pub fn print_bytes(bytes: &[u8]) -> Result<()> {
    write_result(io::stdout().lock(), bytes)
}

/// Prints a struct as one JSON object, with the format's `version` as its first field.
pub fn print_json(result: &impl Serialize) -> Result<()> {
    #[derive(Serialize)]
    struct Versioned<T> {
        version: u32,
        #[serde(flatten)]
        result: T,
    }
    let json = serde_json::to_string_pretty(&Versioned { version: JSON_VERSION, result })?;
    print_bytes(format!("{json}\n").as_bytes())
}

/// A reader that has seen enough, such as `head`, is no error and leaves the exit status alone.
fn write_result(mut stdout: impl Write, bytes: &[u8]) -> Result<()> {
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// Prints an error with its causes on standard error, escaped.
pub fn error(error: &anyhow::Error) {
    tell(&paint(BAD, "error: "), format_args!("{error:#}"));
}

/// Prints a warning on standard error, escaped.
pub fn warn(message: impl Display) {
    tell(&paint(NOTICE, "warning: "), message);
}

/// Prints a line on standard error, escaped.
pub fn note(message: impl Display) {
    tell("", message);
}

/// Wipes the screen, if the result goes to one.
pub fn clear_screen() {
    if io::stdout().is_terminal() {
        // A terminal that is gone has nothing to wipe.
        let _ = write_result(io::stdout().lock(), b"\x1b[H\x1b[2J");
    }
}

fn tell(prefix: &str, message: impl Display) {
    let message = escape_lines(message.to_string().trim_end());
    // With standard error gone there is nowhere left to complain.
    let _ = writeln!(anstream::stderr().lock(), "{prefix}{message}");
}

/// A live line on standard error. It shows on a terminal only, and is wiped when dropped.
pub struct Progress(ProgressBar);

impl Progress {
    pub fn start() -> Self {
        Self::showing("{spinner}", ProgressBar::new_spinner())
    }

    /// A line that says what is being done.
    pub fn doing(work: &str) -> Self {
        let progress = Self::start();
        progress.set(work);
        progress
    }

    /// A line with a bar that fills in so many [`Progress::step`]s.
    pub fn with_steps(steps: usize) -> Self {
        Self::showing("{bar:24} {pos}/{len}", ProgressBar::new(steps as u64))
    }

    fn showing(gauge: &str, bar: ProgressBar) -> Self {
        // The cursor goes back to the first column. At the last, an echoed `^C` would wrap to a
        // new line, and that line would be wiped in place of this one.
        let template = format!("{gauge} {{wide_msg}}\x1b[G");
        let style = ProgressStyle::with_template(&template).expect("a valid template");
        let bar = bar.with_style(style).with_finish(ProgressFinish::AndClear);
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        Self(bar)
    }

    pub fn step(&self) {
        self.0.inc(1);
    }

    /// Moves the bar on past steps that were skipped.
    pub fn reach(&self, step: usize) {
        self.0.set_position(step as u64);
    }

    /// Replaces the text of the line. Redrawing is rate-limited.
    pub fn set(&self, message: impl Into<String>) {
        self.0.set_message(message.into());
    }

    /// Takes the line away while `print` writes something lasting, such as a warning.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        self.0.suspend(print)
    }
}
