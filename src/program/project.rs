//! Sorts out the files that somebody handed in: which start a program, and which are its parts.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::language::Language;
use super::recipe::Recipe;
use super::{Source, access, includes, parts};
use crate::cache::{self, Area};
use crate::{files, text};

/// What a main file is called, the surest names first.
const MAIN_NAMES: [&[&str]; 2] = [&["__main__", "main", "index"], &["solution", "sol", "app"]];
/// Sources that describe a project to other tools.
const DESCRIPTIONS: [&str; 3] = ["module-info.java", "package-info.java", "setup.py"];
/// Words in the name of a file that is no part of the program.
const SPARE_WORDS: [&str; 7] = ["test", "tests", "conftest", "old", "copy", "backup", "draft"];
const IMPORT_WORDS: [&str; 5] = ["import", "from", "require", "include", "mod"];
/// A larger file is data, whatever its name says.
const LARGEST_CODE: u64 = 8 << 20;

/// The sources and headers among some files.
pub struct Project {
    files: Vec<Code>,
}

struct Code {
    /// Its path as its author knows it.
    name: PathBuf,
    bytes: Vec<u8>,
    /// A header has none.
    language: Option<&'static Language>,
}

impl Project {
    /// Each file comes with its name, and the place where it can be read.
    pub fn read<'a>(files: impl IntoIterator<Item = (&'a Path, &'a Path)>) -> Result<Self> {
        let mut found = Vec::new();
        for (name, place) in files {
            let is_small = place.metadata().is_ok_and(|it| it.len() <= LARGEST_CODE);
            if Self::is_code(name) && is_small && !DESCRIPTIONS.iter().any(|it| name.ends_with(it))
            {
                let (bytes, language) = (text::read_test(place)?, Language::by_ending(name));
                found.push(Code { name: name.to_owned(), bytes, language });
            }
        }
        Ok(Self { files: found })
    }

    pub fn is_source(name: &Path) -> bool {
        Language::by_ending(name).is_some()
    }

    pub fn is_code(name: &Path) -> bool {
        Self::is_source(name) || access::has_header_ending(name)
    }

    /// The sources that each start a program, without its author's tests and drafts if there are others.
    pub fn programs(&self) -> Vec<&Path> {
        let has_code = |it: &&Code| it.stem() != "__init__" && !it.bytes.trim_ascii().is_empty();
        let mut found = Vec::from_iter(self.sources().filter(has_code));
        keep_any(&mut found, |it| !it.is_aside());
        keep_any(&mut found, Code::may_start);
        keep_any(&mut found, |it| is_named(&it.name, MAIN_NAMES[0]) || !self.is_used(it));
        // A student may hand in a zip, and a copy of what is in it.
        found.dedup_by(|a, b| {
            a.bytes == b.bytes && a.stem() == b.stem() && a.is_zipped() != b.is_zipped()
        });
        found.into_iter().map(|it| &*it.name).collect()
    }

    /// Its one program; or of several, the one whose name says so.
    pub fn main(&self) -> Option<&Path> {
        let programs = self.programs();
        let named = |names| only(programs.iter().copied().filter(|it| is_named(it, names)));
        only(programs.iter().copied()).or_else(|| MAIN_NAMES.into_iter().find_map(named))
    }

    /// Whether one program is called main or the like, and any others lie in or below its folder.
    pub fn has_one_main(&self) -> bool {
        let holds_all =
            |main: &Path| self.programs().iter().all(|it| it.starts_with(main.with_file_name("")));
        self.main().is_some_and(|it| is_named(it, MAIN_NAMES[0]) && holds_all(it))
    }

    /// Whether it is several sources that can only be one program, as opposed to several people's.
    pub fn is_plainly_one(&self) -> bool {
        let is_part = |it: &&Code| self.is_used(it) && (it.is_script() || !it.may_start());
        self.sources().count() > 1 && only(self.sources().filter(|it| !is_part(it))).is_some()
    }

    /// The files that are built with `main`, itself included. Another `main` would not link.
    pub fn parts(&self, main: &Path) -> Vec<&Path> {
        let language = Language::by_ending(main);
        let belongs = |it: &&Code| {
            let is_spare =
                !self.is_used(it) && (it.is_aside() || !it.is_script() && it.may_start());
            let is_part = language.is_some_and(|own| own.builds(&it.name)) && !is_spare;
            it.name == main || it.language.is_none() || is_part
        };
        self.files.iter().filter(belongs).map(|it| &*it.name).collect()
    }

    /// The program that starts at `main`, shown as `title`. It is copied into the cache, where it
    /// has no neighbour to read.
    pub fn source(&self, main: &Path, title: String) -> Result<Source> {
        let names = self.parts(main);
        let holds_all = |folder: &&Path| names.iter().all(|it| it.starts_with(folder));
        // A script may import from its own folder by that folder's name.
        let skipped = if main.extension().is_some_and(|it| it == "py") { 2 } else { 1 };
        let root = main.ancestors().skip(skipped).find(holds_all).unwrap_or("".as_ref());
        let own = self.files.iter().filter(|it| names.contains(&&*it.name));
        let copies =
            Vec::from_iter(own.map(|it| (it.name.strip_prefix(root).unwrap_or(&it.name), it)));
        let mut recipe = Recipe::default();
        for (name, code) in &copies {
            recipe.add(name).add_bytes(&code.bytes);
        }
        let folder = Area::Packages.claim(recipe.key())?;
        if !folder.is_dir() {
            let draft = cache::draft()?;
            let home = draft.path().join("code");
            fs::create_dir(&home).context("cannot write in the cache")?;
            copies
                .iter()
                .try_for_each(|(name, code)| files::write_whole(&home.join(name), &code.bytes))?;
            cache::publish(&home, &folder)?;
        }
        let headers = copies.iter().filter(|it| it.1.language.is_none());
        let mut include_dirs =
            Vec::from_iter(headers.map(|it| folder.join(it.0).with_file_name("")));
        include_dirs.dedup();
        let files = copies.iter().map(|it| folder.join(it.0)).collect();
        let source = Source::of_parts(&folder, folder.join(main.strip_prefix(root)?), files)?;
        Ok(source.packaged(title, &include_dirs).foreign())
    }

    fn sources(&self) -> impl Iterator<Item = &Code> {
        self.files.iter().filter(|it| it.language.is_some())
    }

    fn is_used(&self, code: &Code) -> bool {
        self.files.iter().any(|it| it.name != code.name && !it.is_aside() && it.uses(code))
    }
}

impl Code {
    fn stem(&self) -> String {
        parts::stem(&self.name)
    }

    fn is_zipped(&self) -> bool {
        self.name.iter().any(|part| part.as_encoded_bytes().ends_with(b".zip"))
    }

    fn is_script(&self) -> bool {
        self.language.is_some_and(|it| it.interpreted)
    }

    fn may_start(&self) -> bool {
        self.is_script() || includes::has_main(&String::from_utf8_lossy(&self.bytes))
    }

    /// Whether its name, or its folder's, makes it a test or a draft.
    fn is_aside(&self) -> bool {
        let stem = self.stem();
        let is_spare = |word: &str| SPARE_WORDS.contains(&&*word.to_lowercase());
        stem.ends_with("Test")
            || stem.split(['_', '-', '.', ' ']).any(is_spare)
            || is_spare(&files::name(&self.name.with_file_name("")))
    }

    /// Whether it imports or includes `other`, or in Java, uses its class.
    fn uses(&self, other: &Self) -> bool {
        let (text, stem) = (String::from_utf8_lossy(&self.bytes), other.stem());
        if self.language.is_some_and(|it| it.key == "java") {
            let is_word = |at: usize| !text[..at].ends_with(char::is_alphanumeric);
            let uses = |it: &String| text.match_indices(it).any(|(at, _)| is_word(at));
            return stem != self.stem()
                && [format!("{stem}."), format!("new {stem}")].iter().any(uses);
        }
        let words = |line| str::split(line, |c: char| !c.is_alphanumeric() && !"_-".contains(c));
        let is_code =
            |line: &&str| !["//", "# ", "*"].iter().any(|it| line.trim_start().starts_with(it));
        let mut imports = text
            .lines()
            .filter(is_code)
            .filter(|it| words(it).any(|it| IMPORT_WORDS.contains(&it)));
        // A header of the same name stands for a source, unless that is a program of its own.
        match other.is_script() || !other.may_start() {
            true => imports.any(|line| words(line).any(|it| it == stem)),
            false => imports.any(|line| line.contains(&format!("{}\"", files::name(&other.name)))),
        }
    }
}

fn is_named(file: &Path, names: &[&str]) -> bool {
    names.contains(&&*parts::stem(file).to_lowercase())
}

/// Keeps those that are wanted, unless none is.
fn keep_any(all: &mut Vec<&Code>, is_wanted: impl Fn(&Code) -> bool) {
    if all.iter().any(|it| is_wanted(it)) {
        all.retain(|it| is_wanted(it));
    }
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}
