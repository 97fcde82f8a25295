//! The command line. One file per command: flags in, report out, no logic.

mod add;
mod add_test;
mod build;
mod cache;
mod check;

mod completions;
mod contest;
mod export;
mod flags;
mod generate;
mod grading;
mod infer;
mod judge;
mod listen;
mod merge;
mod nearby;
mod new;
mod problems;
mod run;
mod shard;
mod shrink;
mod solve;
mod stress;
mod stress_flags;
mod stress_report;
mod validate;
mod verify;
mod watch;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::job::Notice;
use crate::report;

/// Finds the smallest valid input on which a solution is wrong, judges solutions and builds test data.
#[derive(Parser)]
#[command(name = "refute", version, max_term_width = 100, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Take test files byte for byte, with any CRLF, byte order mark or UTF-16
    #[arg(long, global = true, help_heading = "Checking", display_order = 900)]
    raw: bool,
}

const AFTER_HELP: &str = "Examples:
  refute stress sol.cpp    find a small failing input, with brute.cpp and gen.py in the same folder
  refute judge sol.cpp     run the tests in the folder samples
  refute run sol.cpp       run it on an input that you type
  refute listen            take problems from the browser
  refute new my-problem    start a problem of your own

Exit status: 0 all is well; 1 a solution failed or an input is invalid; 2 the job could not be done;
3 a suspect, which is a bug only if the conditions in its report hold.";

/// Who the commands are for. `--help` lists all the rest under the last heading.
const READERS: [(&str, &[&str]); 4] = [
    ("For contestants", &["stress", "shrink", "run", "listen", "add", "infer"]),
    ("For setters", &["new", "gen", "validate", "check", "build", "verify", "export"]),
    ("For teachers", &["judge", "merge"]),
    ("Other", &[]),
];

/// The command line, with a help page that groups the commands, which clap cannot do by itself.
fn command_line() -> clap::Command {
    let cli = Cli::command();
    let heading = *cli.get_styles().get_header();
    let is_listed = |name| READERS.iter().any(|(_, names)| names.contains(&name));
    let mut list = format!("{heading}Commands:{heading:#}\n");
    for (reader, names) in READERS {
        let commands = cli.get_subcommands().filter(|command| {
            let name = command.get_name();
            names.contains(&name) || names.is_empty() && !is_listed(name)
        });
        let mut group = clap::Command::new(reader)
            .subcommands(commands.cloned())
            .disable_help_subcommand(true)
            .max_term_width(100)
            .help_template(format!("{reader}:\n{{subcommands}}"));
        list += &group.render_help().ansi().to_string();
    }
    cli.help_template(format!(
        "{{about-with-newline}}\n{{usage-heading}} {{usage}}\n\n{list}\n\
         {heading}Options:{heading:#}\n{{options}}{{after-help}}"
    ))
}

#[derive(Subcommand)]
enum Command {
    Stress(stress::Args),
    Shrink(shrink::Args),
    Judge(judge::Args),
    Run(run::Args),
    Listen(listen::Args),
    Add(add::Args),
    Merge(merge::Args),
    Gen(generate::Args),
    Validate(validate::Args),
    Infer(infer::Args),
    Check(check::Args),
    Solve(solve::Args),
    Build(build::Args),
    New(new::Args),
    Export(export::Args),
    Verify(verify::Args),
    Problems(problems::Args),
    Cache(cache::Args),
    Completions(completions::Args),
}

impl Command {
    fn run(self) -> Result<Status> {
        match self {
            Self::Stress(args) => stress::run(args),
            Self::Shrink(args) => shrink::run(args),
            Self::Judge(args) => judge::run(args),
            Self::Run(args) => run::run(args),
            Self::Listen(args) => listen::run(args),
            Self::Add(args) => add::run(args),
            Self::Merge(args) => merge::run(args),
            Self::Gen(args) => generate::run(args),
            Self::Validate(args) => validate::run(args),
            Self::Infer(args) => infer::run(args),
            Self::Check(args) => check::run(args),
            Self::Solve(args) => solve::run(args),
            Self::Build(args) => build::run(args),
            Self::New(args) => new::run(args),
            Self::Export(args) => export::run(args),
            Self::Verify(args) => verify::run(args),
            Self::Problems(args) => problems::run(args),
            Self::Cache(args) => cache::run(args),
            Self::Completions(args) => completions::run(args, Cli::command()),
        }
    }
}

/// How a command ends, as its exit status. One that returns an error ends in `Trouble`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// All is well.
    Success = 0,
    /// A solution failed or an input is invalid.
    Failure = 1,
    /// The job could not be done.
    Trouble = 2,
    /// A solution may have failed: that rests on something which refute guessed.
    Suspect = 3,
}

impl Status {
    pub fn passed(passed: bool) -> Self {
        if passed { Self::Success } else { Self::Failure }
    }

    /// A failure counts even if Ctrl-C came.
    fn of_search(has_failed: bool, is_suspect: bool, was_interrupted: bool) -> Self {
        if is_suspect {
            Self::Suspect
        } else if was_interrupted && !has_failed {
            Self::Trouble
        } else {
            Self::passed(!has_failed)
        }
    }
}

fn notify(notice: Notice) {
    match notice {
        Notice::Note(text) => report::note(text),
        Notice::Warning(text) => report::warn(text),
    }
}

fn run_and_tidy(Cli { command, raw }: Cli) -> Result<Status> {
    if raw {
        crate::text::keep_raw();
    }
    let bound = crate::cache::bound()?;
    let status = command.run();
    crate::cache::close(bound);
    status
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let cli = Cli::from_arg_matches(&command_line().get_matches());
    let status = run_and_tidy(cli.unwrap_or_else(|error| error.exit())).unwrap_or_else(|error| {
        report::error(&error);
        Status::Trouble
    });
    ExitCode::from(status as u8)
}
