//! The folder of saved failures: `N.in`, each with its answer in `N.ans`.
//!
//! Under a learned format, `N.spec` holds that, and `N.seen.in` the smallest failure whose counts
//! are within those seen. If an input may be invalid, `N.open` holds the conditions for it to be valid.
//! `N.original.in` is the valid input that `N.in` was minimised from under a generator's format.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::program::Source;
use crate::stress::{Original, StoredInput};
use crate::{files, text};

const WITHIN_SEEN: &str = "seen.in";
const ORIGINAL: &str = "original.in";
const CONDITIONS: &str = "open";

/// Names the folder of the solution whose failures these are. Many solutions are called `main`.
const OWNER: &str = ".solution";

/// A folder that need not exist yet. Nothing in it is ever replaced or removed, but an [`Unminimised`] failure.
pub struct Saved {
    folder: PathBuf,
    /// What the file [`OWNER`] holds, unless the user chose the folder.
    owner: Option<String>,
    /// A folder from before there were owners, whose failures may be this solution's.
    ownerless: Option<PathBuf>,
}

/// A failure that was saved before it was minimised.
pub(super) struct Unminimised {
    pub path: PathBuf,
    /// What its files held when it was written. None if the input had been saved before.
    written: Option<[Option<Vec<u8>>; 3]>,
}

/// The input at `path`, its answer and its conditions.
fn contents(path: &Path) -> [Option<Vec<u8>>; 3] {
    ["in", "ans", CONDITIONS].map(|ending| fs::read(path.with_extension(ending)).ok())
}

impl Saved {
    /// Holds a folder for each solution, unless another place is given.
    pub const ROOT: &str = ".refute";

    /// The folder `out`, or else the usual one for this solution: `main` for `ann/main.py`, but
    /// `main-2` if `bob/main.py` came first.
    pub fn new(out: Option<&Path>, solution: &Source) -> Self {
        if let Some(out) = out {
            return Self { folder: out.to_owned(), owner: None, ownerless: None };
        }
        let real = |path: &Path| path.canonicalize().unwrap_or_default();
        let home = real(&solution.files().next().unwrap_or("x".as_ref()).with_file_name("."));
        let owner = home.strip_prefix(real(".".as_ref())).unwrap_or(&home).display().to_string();
        let (usual, mut ownerless) = (Path::new(Self::ROOT).join(solution.stem()), None);
        let others =
            (2..).map(|number| usual.with_file_name(format!("{}-{number}", solution.stem())));
        let is_ours = |folder: &PathBuf| match fs::read_to_string(folder.join(OWNER)) {
            Ok(found) => found == owner,
            Err(_) if owner.is_empty() || !folder.exists() => true,
            Err(_) => {
                ownerless.get_or_insert(folder.clone());
                false
            }
        };
        let folder =
            [usual.clone()].into_iter().chain(others).find(is_ours).expect("numbers never end");
        Self { folder, owner: Some(owner), ownerless }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The saved inputs, newest first.
    fn inputs(&self) -> Result<Vec<PathBuf>> {
        let folders = [&self.folder].into_iter().chain(&self.ownerless);
        Ok(folders.map(|folder| inputs_in(folder)).collect::<Result<Vec<_>>>()?.concat())
    }

    pub(crate) fn newest(&self) -> Result<Option<PathBuf>> {
        Ok(self.inputs()?.into_iter().next())
    }

    /// Saves an input, and its answer if it has one, unless they are there already.
    pub(super) fn save(
        &self,
        input: &[u8],
        answer: Option<&[u8]>,
        conditions: &[String],
    ) -> Result<PathBuf> {
        let path = self.save_test(input, answer)?;
        if !conditions.is_empty() {
            put(&path.with_extension(CONDITIONS), (conditions.join("\n") + "\n").as_bytes())?;
        }
        Ok(path)
    }

    /// Saves a failure as it was found, in case refute is killed before it has a better one.
    pub(super) fn save_unminimised(
        &self,
        input: &[u8],
        answer: Option<&[u8]>,
        conditions: &[String],
    ) -> Result<Unminimised> {
        let earlier = self.inputs()?;
        let path = self.save(input, answer, conditions)?;
        Ok(Unminimised { written: (!earlier.contains(&path)).then(|| contents(&path)), path })
    }

    /// Puts the `better` input in the place of an unminimised one, where [`Self::save`] will then find it. If that
    /// is saved already, removes the unminimised one. One that was edited stays.
    pub(super) fn replace_unminimised(
        &self,
        Unminimised { path, written }: &Unminimised,
        better: &[u8],
    ) -> Result<()> {
        if *written != Some(contents(path)) {
            return Ok(());
        }
        _ = fs::remove_file(path.with_extension("ans"));
        if self.inputs()?.iter().any(|other| other != path && holds(other, better)) {
            fs::remove_file(path)?;
        } else {
            files::write_whole(path, better)?;
        }
        _ = fs::remove_file(path.with_extension(CONDITIONS));
        Ok(())
    }

    /// The saved inputs with all that goes with them, newest first.
    pub(crate) fn load(&self) -> Result<Vec<StoredInput>> {
        let load = |path: PathBuf| {
            let name = files::name(&path);
            let number = name.split('.').next().unwrap_or_default();
            let sibling = |ending: &str| path.with_file_name(format!("{number}.{ending}"));
            let (mut conditions, mut minimised_to) = (Vec::new(), None);
            if name.ends_with(ORIGINAL) {
                minimised_to = Some(sibling("in"));
            } else if let Ok(lines) = fs::read_to_string(sibling(CONDITIONS)) {
                conditions.extend(lines.lines().map(String::from));
            }
            let answer = text::read_test(&path.with_extension("ans")).ok();
            Ok(StoredInput {
                text: text::read_test(&path)?,
                answer,
                conditions,
                minimised_to,
                path,
            })
        };
        self.inputs()?.into_iter().map(load).collect()
    }

    fn save_test(&self, input: &[u8], answer: Option<&[u8]>) -> Result<PathBuf> {
        for path in self.inputs()? {
            if holds(&path, input) && put_answer(&path, answer)? {
                return Ok(path);
            }
        }
        self.claim()?;
        let mut number = 0;
        loop {
            number += 1;
            let path = self.folder.join(format!("{number}.in"));
            // A stray answer would seem to belong to the new input.
            let is_taken = ["in", "ans", "out", CONDITIONS]
                .iter()
                .any(|end| path.with_extension(end).exists());
            if !is_taken && write_unless_taken(&path, input)? && put_answer(&path, answer)? {
                return Ok(path);
            }
        }
    }

    pub(super) fn save_slowest(&self, input: &[u8]) -> Result<PathBuf> {
        self.claim()?;
        save_beside(&self.folder.join("slowest"), "in", input, None)
    }

    fn claim(&self) -> Result<()> {
        if let Some(owner) = &self.owner
            && !self.folder.exists()
        {
            write_unless_taken(&self.folder.join(OWNER), owner.as_bytes())?;
        }
        Ok(())
    }

    /// Saves the spec that was learned for the input at `path`.
    pub(super) fn save_spec(&self, path: &Path, source: &str) -> Result<PathBuf> {
        save_beside(path, "spec", source.as_bytes(), None)
    }

    /// Saves the input that the one at `path` was minimised from.
    pub(super) fn save_original(&self, path: &Path, original: &Original) -> Result<PathBuf> {
        save_beside(path, ORIGINAL, &original.input, original.answer.as_deref())
    }

    /// Saves the counterpart of the input at `path` whose counts are within those seen.
    pub(super) fn save_within_seen(
        &self,
        path: &Path,
        input: &[u8],
        answer: Option<&[u8]>,
    ) -> Result<PathBuf> {
        save_beside(path, WITHIN_SEEN, input, answer)
    }
}

fn inputs_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.with_context(|| format!("cannot read {}", folder.display()))?,
    };
    let numbered = entries.flatten().map(|entry| entry.path()).filter_map(|path| {
        let (number, ending) = path.file_name()?.to_str()?.split_once('.')?;
        let (number, is_smallest) = (number.parse::<u64>().ok()?, ending == "in");
        let is_input = is_smallest || ending.ends_with(WITHIN_SEEN) || ending.ends_with(ORIGINAL);
        (is_input && path.is_file()).then_some(((number, is_smallest), path))
    });
    let mut inputs: Vec<_> = numbered.collect();
    inputs.sort();
    Ok(inputs.into_iter().rev().map(|(_, path)| path).collect())
}

/// Saves to `N.ENDING`, or if that holds something else, to `N.2.ENDING` and so on.
fn save_beside(path: &Path, ending: &str, text: &[u8], answer: Option<&[u8]>) -> Result<PathBuf> {
    let (mut beside, mut number) = (path.with_extension(ending), 1);
    while !(put(&beside, text)? && put_answer(&beside, answer)?) {
        number += 1;
        beside = path.with_extension(format!("{number}.{ending}"));
    }
    Ok(beside)
}

fn put_answer(input: &Path, answer: Option<&[u8]>) -> Result<bool> {
    answer.map_or(Ok(true), |answer| put(&input.with_extension("ans"), answer))
}

/// Whether `path` now holds `text`.
fn put(path: &Path, text: &[u8]) -> Result<bool> {
    Ok(holds(path, text) || write_unless_taken(path, text)?)
}

fn holds(path: &Path, text: &[u8]) -> bool {
    fs::read(path).is_ok_and(|found| found == text)
}

/// Whether it wrote the file. Another refute may be saving into the same folder.
fn write_unless_taken(path: &Path, contents: &[u8]) -> Result<bool> {
    match files::write_new(path, contents) {
        Err(_) if path.symlink_metadata().is_ok() => Ok(false),
        written => written.map(|()| true),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unminimised_input_gives_way_to_a_better_input_unless_it_is_not_ours() {
        let folder = tempfile::tempdir().unwrap();
        let saved = Saved { folder: folder.path().into(), owner: None, ownerless: None };
        let improve = |first: &[u8], better: &[u8]| {
            let unminimised =
                saved.save_unminimised(first, Some(b"long"), &["a guess".into()]).unwrap();
            saved.replace_unminimised(&unminimised, better).unwrap();
            files::name(&saved.save(better, Some(b"short"), &[]).unwrap()).to_string()
        };
        assert_eq!([improve(b"999", b"1"), improve(b"888", b"1")], ["1.in", "1.in"]);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);

        let known = saved.save_unminimised(b"1", Some(b"short"), &[]).unwrap();
        let edited = saved.save_unminimised(b"777", None, &[]).unwrap();
        fs::write(edited.path.with_extension("ans"), "mine").unwrap();
        for unminimised in [known, edited] {
            saved.replace_unminimised(&unminimised, b"0").unwrap();
        }
        let texts = saved.load().unwrap().into_iter().map(|stored| stored.text);
        assert_eq!(Vec::from_iter(texts), [&b"777"[..], b"1"]);
    }

    #[test]
    fn saving_repeats_nothing_and_replaces_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let saved = Saved { folder: folder.path().into(), owner: None, ownerless: None };
        let path = |name| folder.path().join(name);
        fs::write(path("1.in"), "mine").unwrap();
        fs::write(path("2.ans"), "mine").unwrap();
        assert_eq!(saved.save_test(b"5", None).unwrap(), path("3.in"));
        assert_eq!(saved.save_test(b"5", Some(b"25")).unwrap(), path("3.in"));
        assert_eq!(saved.save_test(b"5", Some(b"25")).unwrap(), path("3.in"));
        assert_eq!(saved.save_test(b"6", Some(b"36")).unwrap(), path("4.in"));
        assert_eq!(saved.inputs().unwrap(), ["4.in", "3.in", "1.in"].map(path));
        let read = |name| fs::read_to_string(path(name)).unwrap();
        assert_eq!(["1.in", "2.ans", "3.ans"].map(read), ["mine", "mine", "25"]);

        fs::write(path("4.spec"), "edited").unwrap();
        assert_eq!(saved.save_spec(&path("4.in"), "n: 1..9").unwrap(), path("4.2.spec"));
        saved.save_within_seen(&path("4.in"), b"7", Some(b"49")).unwrap();
        assert_eq!(saved.inputs().unwrap()[..2], ["4.in", "4.seen.in"].map(path));
        assert_eq!(["4.spec", "4.seen.ans"].map(read), ["edited", "49"]);
    }
}
