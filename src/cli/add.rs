//! `refute add`: writes a spec or the beginning of a helper program, where `stress` finds it.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::{Subcommand, ValueEnum};
use refute_generators::{Code, Format, Language, Open, Spec, Starter};

use super::nearby::main_solution;
use super::{Status, add_test, infer};
use crate::problem::{self, Nearby, Sample};
use crate::program::Source;
use crate::{files, report, text};

const SPEC: &str = "input.spec";

/// Start a spec, brute force, generator, validator, checker or interactor; keep a test
#[derive(clap::Args)]
#[command(after_help = "Examples:
  refute add spec                  from statement.txt, samples/ and the programs in this folder
  refute add brute --lang cpp      with the reading of the input filled in
  refute add checker
  refute add test sol.cpp          the newest failure, into samples/, test/ or CPH")]
pub struct Args {
    #[command(subcommand)]
    what: What,
}

#[derive(Subcommand)]
enum What {
    /// Write input.spec, with a comment for whatever is open
    Spec(FormatFlags),
    /// Start a slow and simple solution to compare with
    Brute(ProgramFlags),
    /// Write a program that prints a small random input
    Generator(ProgramFlags),
    /// Write a program that checks an input's layout and limits
    Validator(ProgramFlags),
    /// Start a program that decides whether an output is right
    Checker(ProgramFlags),
    /// Start a program that talks with the solution
    Interactor(ProgramFlags),
    Test(add_test::Args),
}

#[derive(clap::Args)]
struct FormatFlags {
    /// The problem's statement as text, Markdown, LaTeX or HTML [default: statement.* in this folder]
    #[arg(long, value_name = "FILE")]
    statement: Option<PathBuf>,
    /// Valid inputs, as files or folders [default: samples/ or the like in this folder]
    #[arg(long, value_name = "PATH", num_args = 1..)]
    samples: Vec<PathBuf>,
}

#[derive(clap::Args)]
struct ProgramFlags {
    /// The program's language
    #[arg(long, value_enum, default_value = "py")]
    lang: Ending,
    /// A file that states the input's format and limits [default: input.spec, if it is there]
    #[arg(long, value_name = "FILE", conflicts_with_all = ["statement", "samples"])]
    spec: Option<PathBuf>,
    #[command(flatten)]
    format: FormatFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Ending {
    Py,
    Cpp,
}

pub fn run(args: Args) -> Result<Status> {
    let line = match args.what {
        What::Spec(flags) => add_spec(&flags),
        What::Brute(flags) => add_program(Starter::Brute, &flags),
        What::Generator(flags) => add_program(Starter::Generator, &flags),
        What::Validator(flags) => add_program(Starter::Validator, &flags),
        What::Checker(flags) => add_program(Starter::Checker, &flags),
        What::Interactor(flags) => add_program(Starter::Interactor, &flags),
        What::Test(args) => add_test::run(args),
    }?;
    report::print(&format!("{}\n", report::escape(&line)))?;
    Ok(Status::Success)
}

fn add_spec(flags: &FormatFlags) -> Result<String> {
    refuse_existing(Path::new(SPEC))?;
    let folder = Folder::current()?;
    let format = folder.format(flags)?;
    let mut text = infer::spec_text(&format);
    if format.open.contains(&Open::Layout) {
        text += &format!("{}{}\n", problem::SpecFile::OPEN, infer::describe(&Open::Layout));
    }
    files::write_new(SPEC.as_ref(), text.as_bytes())?;
    let task = if format.open.is_empty() {
        "Check it against the statement"
    } else {
        "Settle each `# Open:` line and delete it"
    };
    Ok(format!("Wrote {SPEC}. {task}, then run: {}", folder.stress()))
}

fn add_program(role: Starter, flags: &ProgramFlags) -> Result<String> {
    let (ending, language) = match flags.lang {
        Ending::Py => ("py", Language::Python),
        Ending::Cpp => ("cpp", Language::Cpp),
    };
    // In a contest's folder, a helper for `a.spec` must not serve the other problems too.
    let stem = flags.spec.as_deref().and_then(Path::file_stem);
    let solutions = all_files().solutions();
    let owner = stem.filter(|&stem| {
        solutions.len() > 1 && solutions.iter().any(|path| path.file_stem() == Some(stem))
    });
    let prefix = owner.map(|stem| format!("{}_", stem.to_string_lossy())).unwrap_or_default();
    let name = format!("{prefix}{}.{ending}", role.name());
    refuse_existing(name.as_ref())?;
    let rivals = all_files().in_role(role);
    rivals
        .iter()
        .filter(|path| files::name(path).starts_with(&prefix))
        .try_for_each(|path| refuse_existing(path))?;

    let folder = Folder::current()?;
    let (spec, open) = folder.spec(flags)?;
    let source = role.source(&spec, language, &open);
    files::write_new(name.as_ref(), source.as_bytes())?;

    let mut command = folder.stress();
    // `stress` takes a spec ahead of a generator, and takes only what a problem.toml names.
    if role == Starter::Generator && !folder.specs().is_empty() {
        command += &format!(" --gen {name}");
    }
    if Path::new(problem::MANIFEST).exists() && !problem::is_bare(".".as_ref()) {
        command += &format!(" (once {} names it)", problem::MANIFEST);
    }
    Ok(match Starter::stop_line(&source) {
        Some(line) => format!("Wrote {name}. Fill it in at line {line}, then run: {command}"),
        None => format!("Wrote {name}. Next, run: {command}"),
    })
}

fn refuse_existing(path: &Path) -> Result<()> {
    ensure!(
        path.symlink_metadata().is_err(),
        "{} is already there, and nothing is replaced; edit it, or move it away first",
        path.display()
    );
    Ok(())
}

/// The current folder's files, with none of them set aside as the solution.
fn all_files() -> Nearby {
    Nearby::of_folder("sol".as_ref())
}

/// The solution in the current folder. Helper programs beside it leave no doubt about it.
pub fn solution() -> Result<String> {
    match &all_files().solutions()[..] {
        [only] => Ok(files::name(only)),
        [] => bail!("there is no solution in this folder; name its file, as in `sol.cpp`"),
        _ => main_solution(),
    }
}

/// The current folder, as `stress` sees it.
struct Folder {
    solution: Option<String>,
    nearby: Nearby,
}

impl Folder {
    fn current() -> Result<Self> {
        let solution = solution().ok();
        let source = solution.as_deref().map(Source::parse).transpose()?;
        Ok(Self { solution, nearby: source.as_ref().map_or_else(all_files, Nearby::of) })
    }

    fn stress(&self) -> String {
        format!("refute stress {}", report::quote(self.solution.as_deref().unwrap_or("SOLUTION")))
    }

    fn specs(&self) -> Vec<PathBuf> {
        self.nearby.inputs().into_iter().filter(|path| problem::is_spec(path)).collect()
    }

    /// The input's spec, and what it leaves open.
    fn spec(&self, flags: &ProgramFlags) -> Result<(Spec, Vec<String>)> {
        let mut paths = Vec::from_iter(flags.spec.clone());
        if paths.is_empty() && flags.format.statement.is_none() && flags.format.samples.is_empty() {
            paths = if Path::new(SPEC).exists() { vec![SPEC.into()] } else { self.specs() };
        }
        ensure!(paths.len() < 2, "there are several specs here; name one with --spec FILE");
        if let Some(path) = paths.first() {
            let file = problem::load_spec(path, &[])?;
            let open = file.open_clauses();
            return Ok((file.spec, open));
        }
        let format = self.format(&flags.format)?;
        Ok((format.spec, format.open.iter().map(infer::describe).collect()))
    }

    fn format(&self, flags: &FormatFlags) -> Result<Format> {
        let mut statement = flags.statement.clone();
        // Samples that were named ask for no statement.
        if statement.is_none() && flags.samples.is_empty() {
            statement = self.nearby.statements().into_iter().next();
        }
        let samples = if flags.samples.is_empty() {
            self.nearby.test_folders()
        } else {
            flags.samples.clone()
        };
        ensure!(
            statement.is_some() || !samples.is_empty(),
            "nothing here shows the input's format; paste the statement into statement.txt, \
             give --samples PATH, or write {SPEC} by hand"
        );
        let paths =
            self.nearby.references().into_iter().chain(self.solution.iter().map(PathBuf::from));
        let texts = Vec::from_iter(paths.map(|path| (text::read_lossy(&path), path)));
        let programs =
            Vec::from_iter(texts.iter().filter_map(|(text, path)| Code::of_file(path, text)));
        infer::find_format(statement.as_deref(), Sample::read_all(&samples)?, &programs)
    }
}
