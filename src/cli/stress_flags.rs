//! The flags that `stress` and `shrink` share, and the way back from them to a command line.

use std::env;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;

use super::nearby::Finder;
use crate::cli::flags::{
    BuildFlags, ColdFlag, HtmlFlag, JobsFlag, JsonFlag, LimitFlags, ProblemFlag, SpecFlags,
    duration,
};
use crate::cli::grading::GradingFlags;
use crate::cli::nearby::main_solution;
use crate::job::{Beside, Options, Saved};
use crate::problem::Problem;
use crate::{report, text};

#[derive(clap::Args)]
pub struct StressFlags {
    /// A source file, an executable or a quoted command [default: sol.* or main.* in this folder]
    #[arg(default_value = "", hide_default_value = true)]
    pub solution: String,
    /// A program that is trusted to be right, such as a brute force; without one, only crashes,
    /// limits and a checker program are tried [default: the problem's, or brute.* beside the solution]
    pub reference: Option<String>,
    /// Further references; an input counts only if they all agree on it
    #[arg(value_name = "REFERENCE")]
    pub other_references: Vec<String>,
    /// Use no reference, even if the problem or the solution's folder has one
    #[arg(long, conflicts_with = "reference")]
    pub no_reference: bool,
    #[command(flatten)]
    pub spec: SpecFlags,
    /// A rule that every input obeys, in the spec language, such as 'sum(a) <= k'; may be repeated
    #[arg(long, value_name = "CONDITION", allow_hyphen_values = true)]
    pub require: Vec<String>,
    /// The problem's statement as text, Markdown, LaTeX or HTML, to read the format and limits from
    #[arg(long, value_name = "FILE")]
    pub statement: Option<PathBuf>,
    /// Valid inputs with any answers, as files or folders, to try first and to learn the format from [default: the problem's]
    #[arg(long, value_name = "PATH", num_args = 1..)]
    pub samples: Vec<PathBuf>,
    #[arg(skip)]
    beside: Beside,
    #[command(flatten)]
    pub problem: ProblemFlag,
    /// The same seed gives the same inputs [default: a random one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Search for at most this long [default: 10, unless --runs is given]
    #[arg(long, value_name = "SECONDS", value_parser = duration)]
    pub time: Option<Duration>,
    /// A program that reads an input and exits with 0 if it is valid [default: the problem's]
    #[arg(long, value_name = "PROGRAM")]
    pub(super) validator: Option<String>,
    /// Where failures are saved [default: .refute/SOLUTION]
    #[arg(long, value_name = "DIR")]
    pub(super) out: Option<PathBuf>,
    /// List all that a search covered and left out
    #[arg(long, short)]
    pub(super) verbose: bool,
    #[command(flatten)]
    pub grading: GradingFlags,
    #[command(flatten)]
    pub(super) limits: LimitFlags,
    #[command(flatten)]
    pub(super) build: BuildFlags,
    #[command(flatten)]
    pub(super) jobs: JobsFlag,
    #[command(flatten)]
    pub(super) cold: ColdFlag,
    #[command(flatten)]
    pub(super) format: JsonFlag,
    #[command(flatten)]
    pub(super) page: HtmlFlag,
}

impl StressFlags {
    /// Finds the solution if none was named, and says whether to look for programs beside it.
    pub fn settle_solution(&mut self) -> Result<bool> {
        if self.solution.is_empty() {
            self.solution = main_solution()?;
        }
        Ok(self.problem.look_beside(&self.solution))
    }

    /// Takes the reference from beside the solution, unless one was named or none is wanted.
    pub fn take_reference(&mut self, finder: &mut Finder) -> Result<()> {
        if self.reference.is_some() || self.no_reference {
            return Ok(());
        }
        // `--spec` alone asks for work at full size, which a brute force would hold back.
        // But a report tells the user to add the spec that it saved, to repeat the same search.
        if self.spec.spec.as_ref().is_some_and(|spec| !spec.starts_with(Saved::ROOT)) {
            finder.mention_reference();
        } else {
            self.reference = finder.reference()?.map(|path| path.to_string_lossy().into_owned());
        }
        Ok(())
    }

    pub fn has_clues(&self) -> bool {
        self.statement.is_some() || !self.samples.is_empty()
    }

    /// Takes from beside the solution whatever says how it is judged, and says all that was taken.
    pub fn complete(&mut self, mut finder: Finder) -> Result<()> {
        self.beside = finder.clues(self.statement.is_some(), !self.samples.is_empty());
        self.grading.complete(&mut finder)?;
        // A validator can hide a bug, so one beside a stranger's solution is not taken.
        let folder = Path::new(&self.solution).parent();
        let mut named = self.reference.iter().map(Path::new).chain(self.spec.spec.as_deref());
        let is_own =
            !self.build.sandbox && named.all(|path| !path.is_file() || path.parent() == folder);
        if self.validator.is_none() && is_own {
            self.validator = finder.validator()?.map(|path| path.to_string_lossy().into_owned());
        }
        finder.announce();
        Ok(())
    }

    pub fn load_problem(&self) -> Result<Option<Problem>> {
        self.problem.load_with_limit(&self.limits, &self.build, self.jobs.count())
    }

    pub fn options(&self, generator: Option<String>) -> Options {
        Options {
            solution: self.solution.clone(),
            reference: self.reference.clone(),
            other_references: self.other_references.clone(),
            ignores_problems_reference: self.no_reference,
            generator,
            validator: self.validator.clone(),
            spec: self.spec.spec.clone(),
            with: self.spec.with.clone(),
            rules: self.require.clone(),
            statement: self.statement.clone(),
            samples: self.samples.clone(),
            beside: self.beside.clone(),
            grading: self.grading.options(),
            limits: self.limits.given(),
            is_cold: self.cold.cold,
        }
    }

    /// The command that searches under the same rules, but for the generator, quoted for a shell.
    pub(super) fn command(&self) -> String {
        let references = Vec::from_iter(self.reference.iter().chain(&self.other_references));
        self.line("stress", &references, |_| true)
    }

    /// The same for the command that runs the solution once, to which an input can be added.
    pub(super) fn run_command(&self) -> String {
        let kept =
            ["--problem", "--input-file", "--output-file", "-I", "--flags", "--sanitize", "--raw"];
        self.line("run", &[], |flag| kept.contains(&flag))
    }

    fn line(&self, command: &str, references: &[&String], keeps: impl Fn(&str) -> bool) -> String {
        // A word that starts with a dash would pass for a flag.
        let program =
            |text: &String| if text.starts_with('-') { format!("./{text}") } else { text.clone() };
        let refute = env::args_os().next().unwrap_or_else(|| "refute".into());
        let mut words = vec![refute.to_string_lossy().into_owned(), command.into()];
        words.extend([&self.solution].into_iter().chain(references.iter().copied()).map(program));

        let mut add = |flag: &str, values: &mut dyn Iterator<Item = String>| {
            for value in values.filter(|_| keeps(flag)) {
                if value.starts_with('-') {
                    words.push(format!("{flag}={value}"))
                } else {
                    words.extend([flag.to_owned(), value])
                }
            }
        };
        let shown = |path: &PathBuf| path.display().to_string();
        let LimitFlags { time_limit, memory_bytes } = self.limits;
        add("--problem", &mut self.problem.problem.iter().cloned());
        add("--spec", &mut self.spec.spec.iter().map(shown));
        add("--statement", &mut self.statement.iter().map(shown));
        add("--samples", &mut self.samples.iter().map(shown));
        add("--with", &mut self.spec.with.iter().map(ToString::to_string));
        add("--require", &mut self.require.iter().cloned());
        add("--validator", &mut self.validator.iter().cloned());
        for (flag, value) in self.grading.given() {
            add(flag, &mut value.into_iter());
        }
        add("--time-limit", &mut time_limit.iter().map(|time| time.as_secs_f64().to_string()));
        add("--memory-limit", &mut memory_bytes.iter().map(|bytes| (bytes >> 20).to_string()));
        add("-I", &mut self.build.include_dirs.iter().map(shown));
        add("--flags", &mut self.build.flags.iter().cloned());
        add("--out", &mut self.out.iter().map(shown));
        let switches = [
            ("--no-reference", self.no_reference),
            ("--sanitize", self.build.sanitize),
            ("--sandbox", self.build.sandbox),
            ("--raw", text::is_raw()),
        ];
        words.extend(switches.iter().filter(|it| it.1 && keeps(it.0)).map(|it| it.0.into()));
        words.iter().map(|word| report::quote(word)).collect::<Vec<_>>().join(" ")
    }
}
