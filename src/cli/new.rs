//! `refute new`: starts a problem.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::Status;
use crate::problem::{Example, Template};
use crate::{report, run};

/// Start a problem: a small working one, or a copy of a bundled one
#[derive(clap::Args)]
#[command(after_help = "Example: refute new my-chess --from first-chess")]
pub struct Args {
    /// The problem's folder; no file in it is replaced
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The kind of problem to start with
    #[arg(long, value_enum, default_value = "plain", conflicts_with = "from")]
    kind: Example,
    /// Copy this bundled problem, with its test plan and solutions
    #[arg(long, value_name = "P")]
    from: Option<String>,
}

pub fn run(args: Args) -> Result<Status> {
    let template =
        args.from.as_deref().map_or_else(|| Ok(Template::example(args.kind)), Template::bundled)?;
    // From this call on, Ctrl-C waits for the few files, and so leaves no half of a problem.
    ensure!(!run::interrupted(), "interrupted");
    let written = template.write(&args.folder)?;
    let list: String = written.iter().map(|path| format!("  {}\n", path.display())).collect();
    report::print(&format!(
        "Wrote\n{list}\nIn that folder, `refute verify` builds the tests and checks the problem.\n"
    ))?;
    Ok(Status::Success)
}
