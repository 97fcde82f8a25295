//! Runs a command on one problem, or on each problem of a contest's folder and then sums up.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use serde::Serialize;

use super::Status;
use super::flags::ProblemFlag;
use crate::problem::{Contest, Problem, archive};
use crate::report::contest::{Row, Table};
use crate::report::html::{self, PageFile};
use crate::{report, run};

/// The forms in which a command was asked for its result.
#[derive(Clone, Copy, Default)]
pub struct Output<'a> {
    pub json: bool,
    pub html: Option<&'a Path>,
}

/// A command's work on one problem, which may be one of a contest.
pub struct Run<'a> {
    problem: ProblemFlag,
    output: Output<'a>,
    is_in_contest: bool,
    /// What the contest's table says of the problem.
    pub row: Row,
}

impl Run<'_> {
    pub fn problem(&self) -> Result<Problem> {
        self.problem.require()
    }

    /// The problem's folder for `--out`, which in a contest lies inside that one.
    pub fn folder(&self, out: &Path) -> PathBuf {
        if self.is_in_contest { out.join(&self.row.name) } else { out.to_owned() }
    }

    /// The same where `out` may be a zip. Judges import a zip for each problem, so in a contest
    /// `all.zip` gives `all/NAME.zip`.
    pub fn folder_or_zip(&self, out: &Path) -> PathBuf {
        if self.is_in_contest && archive::has_zip_ending(out) {
            return self.folder(&out.with_extension("")).with_added_extension("zip");
        }
        self.folder(out)
    }

    /// The problem's file for `--html`, which in a contest lies beside that one.
    pub fn page(&self) -> Option<PathBuf> {
        let page = self.output.html?;
        if !self.is_in_contest {
            return Some(page.to_owned());
        }
        let stem = page.file_stem().unwrap_or_default().to_string_lossy();
        Some(page.with_file_name(format!("{stem}-{}.html", self.row.name)))
    }

    /// Prints the problem's `text`, or its JSON `result`. In a contest, that waits for the others.
    pub fn print(&mut self, result: &impl Serialize, text: impl FnOnce() -> String) -> Result<()> {
        if !self.output.json {
            return report::print(&text());
        }
        if !self.is_in_contest {
            return report::print_json(result);
        }
        self.row.result = Some(serde_json::to_value(result)?);
        Ok(())
    }
}

/// Calls `command` for the problem that `flag` names, or for each problem in the folder that it names.
pub fn for_each_problem(
    flag: &ProblemFlag,
    output: Output,
    mut command: impl FnMut(&mut Run) -> Result<Status>,
) -> Result<Status> {
    let folder = Path::new(flag.problem.as_deref().unwrap_or_default());
    let Some(Contest { problems, warnings }) = Contest::find(folder)? else {
        let problem = flag.clone();
        return command(&mut Run { problem, output, is_in_contest: false, row: Row::default() });
    };
    let page_file = output.html.map(PageFile::open).transpose()?;
    warnings.iter().for_each(report::warn);
    let mut table = Table { problems: Vec::new(), warnings };
    for (number, (name, place)) in (1..).zip(&problems) {
        let problem = ProblemFlag { problem: Some(place.to_string_lossy().into_owned()) };
        let row = Row { name: name.clone(), ..Row::default() };
        let mut run = Run { problem, output, is_in_contest: true, row };
        let ended = if run::interrupted() {
            Err(anyhow!("not begun before the interruption"))
        } else {
            report::note(format_args!("Problem {number} of {}: {name}", problems.len()));
            let ended = command(&mut run).inspect_err(report::error);
            if !output.json {
                report::print("\n")?;
            }
            ended
        };
        run.row.status = *ended.as_ref().unwrap_or(&Status::Trouble) as u8;
        run.row.error = ended.err().map(|error| format!("{error:#}"));
        table.problems.push(run.row);
    }
    if output.json {
        report::print_json(&table)?;
    } else {
        report::print(&table.text())?;
    }
    if let Some(file) = page_file {
        file.write(html::contest_page(&table))?;
    }
    if table.problems.iter().any(|row| row.error.is_some()) {
        return Ok(Status::Trouble);
    }
    Ok(Status::passed(table.has_passed()))
}
