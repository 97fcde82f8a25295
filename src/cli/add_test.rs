//! `refute add test`: keeps the newest saved failure among the solution's own tests.
//!
//! Every command trusts those tests. So an input that may be invalid goes there only on the user's
//! word, and one without an answer only where it can be judged or is passed over.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::job::Saved;
use crate::problem::{self, Nearby, Test, cph};
use crate::program::Source;
use crate::stress::{LEARNED_FORMAT, StoredInput};
use crate::{files, report, text};

/// Add the newest saved failure to the tests beside the solution
#[derive(clap::Args)]
pub struct Args {
    /// The solution that failed [default: the one in this folder]
    solution: Option<String>,
    /// Vouch that the input is valid, where refute could not be sure of that
    #[arg(long)]
    valid: bool,
    /// Where `stress --out` saved the failure [default: .refute/SOLUTION]
    #[arg(long, value_name = "DIR")]
    from: Option<PathBuf>,
}

/// Gives the line that says what was done.
pub fn run(args: Args) -> Result<String> {
    let solution = Source::parse(&args.solution.clone().map_or_else(super::add::solution, Ok)?)?;
    let failure = newest_valid(&solution, &args)?;
    let nearby = Nearby::of(&solution);
    let (from, typed) = (failure.path.display(), report::quote(&solution.to_string()));
    let is_same = |input: &[u8]| text::tokens(input).eq(text::tokens(&failure.text));
    let existing = nearby.test_folders().into_iter().next();

    if let Some(path) = nearby.editors_problem() {
        if cph::read(path)?.inputs().any(|input| is_same(input.as_bytes())) {
            return Ok(format!(
                "{from} is already a test in {}; nothing was added.",
                path.display()
            ));
        }
        let as_text = |bytes| {
            str::from_utf8(bytes).with_context(|| {
                format!("{from} or its answer is not UTF-8, so CPH cannot hold it")
            })
        };
        let answer = failure.answer.as_deref();
        cph::add_test(path, as_text(&failure.text)?, as_text(answer.unwrap_or_default())?)?;
        let lack = if answer.is_none() { ", with no expected output" } else { "" };
        let added = format!(
            "Added {from} to {}{lack}. Open {solution} again in the editor to see it.",
            path.display()
        );
        // `judge` takes a folder of tests ahead of the editor's file.
        if existing.is_none() || answer.is_none() {
            return Ok(added);
        }
        report::note(added);
    }

    let tests = existing.as_deref().map(problem::find_tests).transpose()?.unwrap_or_default();
    for test in &tests {
        if is_same(&text::read_test(&test.input)?) {
            return Ok(format!(
                "{from} is already the test {}; nothing was added.",
                test.input.display()
            ));
        }
    }
    ensure!(
        failure.answer.is_some()
            || !nearby.checkers().is_empty()
            || !nearby.interactors().is_empty(),
        "{from} has no answer, so it could not be judged; write the right output to {}",
        failure.path.with_extension("ans").display()
    );
    let folder = existing.unwrap_or_else(|| new_folder(&solution));
    let [input, answer] = free_names(&folder, &tests);
    files::write_new(&input, &failure.text)?;
    failure.answer.iter().try_for_each(|text| files::write_new(&answer, text))?;
    // An interactive problem's other tests may be dialogues, which its interactor cannot read.
    let only = if nearby.interactors().is_empty() {
        String::new()
    } else {
        format!(" --tests {}", report::quote(&input.to_string_lossy()))
    };
    Ok(format!("Added {from} as {}. Next, run: refute judge {typed}{only}", input.display()))
}

/// The newest failure; or if that may be invalid, the valid input that it was minimised from.
fn newest_valid(solution: &Source, args: &Args) -> Result<StoredInput> {
    let mut stored = Saved::new(args.from.as_deref(), solution).load()?.into_iter();
    let newest = stored
        .next()
        .with_context(|| format!("no failure of {solution} is saved; run `refute stress` first"))?;
    if newest.conditions.is_empty() || args.valid {
        return Ok(newest);
    }
    let path = newest.path.display();
    let original = stored.find(|other| other.minimised_to.as_ref() == Some(&newest.path));
    if let Some(original) = original.filter(|_| newest.conditions == [LEARNED_FORMAT]) {
        report::note(format_args!(
            "{path} was minimised under a guessed format, so this takes the input that it came \
             from. If {path} is valid, --valid adds that."
        ));
        return Ok(original);
    }
    let conditions = String::from_iter(newest.conditions.iter().map(|line| format!("\n  {line}")));
    bail!(
        "{path} is only a suspect, and is valid only if:{conditions}\nIf the statement allows it, add --valid"
    )
}

/// `samples`, or a folder in there if each solution has its own.
fn new_folder(solution: &Source) -> PathBuf {
    let samples = solution.files().next().unwrap_or("x".as_ref()).with_file_name("samples");
    let is_shared =
        files::visible_in(&samples).is_ok_and(|paths| paths.iter().any(|path| path.is_dir()));
    if is_shared { samples.join(solution.stem()) } else { samples }
}

/// The paths of a new input and its answer, named like the last of the numbered `tests`.
fn free_names(folder: &Path, tests: &[Test]) -> [PathBuf; 2] {
    let numbered = |path: &Path| Numbered::of(path.strip_prefix(folder).ok()?.to_str()?);
    let pattern = |test: &Test| Some([numbered(&test.input)?, numbered(test.answer.as_ref()?)?]);
    let plain = || ["0.in", "0.ans"].map(|name| Numbered::of(name).expect("it has a number"));
    let names = tests.iter().rev().find_map(pattern).unwrap_or_else(plain);
    let is_free = |paths: &[PathBuf; 2]| {
        // A stray answer would seem to belong to the new input.
        let answers = problem::possible_answers(&paths[0]).into_iter().map(PathBuf::from);
        answers.chain(paths.clone()).all(|path| path.symlink_metadata().is_err())
    };
    let candidates = (1..).map(|step| names.each_ref().map(|name| folder.join(name.plus(step))));
    candidates.into_iter().find(is_free).expect("numbers never end")
}

/// A name, cut around its last number.
struct Numbered {
    before: String,
    number: u64,
    digits: usize,
    after: String,
}

impl Numbered {
    fn of(name: &str) -> Option<Self> {
        let (head, after) = name.split_at(name.rfind(|c: char| c.is_ascii_digit())? + 1);
        let before = head.trim_end_matches(|c: char| c.is_ascii_digit());
        let number = head[before.len()..].parse::<u32>().ok()?.into();
        Some(Self {
            before: before.into(),
            number,
            digits: head.len() - before.len(),
            after: after.into(),
        })
    }

    fn plus(&self, step: u64) -> String {
        let Self { before, number, digits, after } = self;
        format!("{before}{:0digits$}{after}", number + step)
    }
}
