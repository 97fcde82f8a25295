//! Finds the files that go with a solution by their usual names, for a user who has no `problem.toml`.
//!
//! One folder may hold a whole contest. So `a_brute.cpp` is taken for `a.cpp` ahead of `brute.cpp`,
//! and never for `b.cpp`.

use std::path::{Path, PathBuf};

use refute_generators::Starter;

use super::test_files::scan;
use super::{cph, natural_key};
use crate::program::{Source, is_source};

const REFERENCE_WORDS: [&str; 5] = ["brute", "bruteforce", "bf", "naive", "slow"];
const GENERATOR_WORDS: [&str; 2] = ["gen", "generator"];
/// What other tools and other countries call the two. These words have other uses too, so they
/// count only where no name has one of those above, and only as the whole name.
const RARER_REFERENCE_WORDS: [&str; 9] =
    ["correct", "good", "ref", "reference", "std", "stupid", "dumb", "baoli", "trau"];
const RARER_GENERATOR_WORDS: [&str; 6] =
    ["testgen", "datagen", "maker", "datamaker", "mkdata", "sinh"];
/// With one of these, a name such as `gen_slow.py` or `brute_checker.py` is no reference's.
const OTHER_ROLES: [&str; 5] = ["gen", "generator", "checker", "validator", "interactor"];
const CHECKER_WORDS: [&str; 3] = ["checker", "chk", "spj"];
const INTERACTOR_WORDS: [&str; 2] = ["interactor", "interacter"];
const VALIDATOR_WORDS: [&str; 1] = ["validator"];
const STATEMENT_ENDINGS: [&str; 4] = ["txt", "md", "html", "tex"];
const TEST_FOLDERS: [&str; 7] =
    ["samples", "sample", "tests", "test", "testcases", "examples", "data"];

/// What lies in the same folder as a solution.
pub struct Nearby {
    /// The words of the solution's name, and of the names of the other solutions there.
    own: Vec<String>,
    others: Vec<Vec<String>>,
    /// In natural order, without the solution.
    entries: Vec<PathBuf>,
    /// Those in a known language. A built `brute` beside `brute.cpp` may be stale.
    sources: Vec<PathBuf>,
    /// The file in which an editor keeps the solution's samples.
    saved_samples: Option<PathBuf>,
}

/// How surely a name belongs to the solution.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// Such as `tiny_gen.py`.
    Loose,
    /// Such as `gen.py`.
    Plain,
    /// Such as `a_gen.py`, for `a.cpp`.
    Own,
}

impl Nearby {
    /// The neighbours of a source file, or the current folder's files for a command.
    pub fn of(solution: &Source) -> Self {
        let files = Vec::from_iter(solution.files());
        Self::list(solution.path().and_then(Path::parent), &files, solution.stem().as_ref())
    }

    /// The neighbours of a folder of submissions.
    pub fn of_folder(submissions: &Path) -> Self {
        Self::list(submissions.parent(), &[submissions], submissions)
    }

    /// What `folder` holds besides the files of the solution called `name`.
    fn list(folder: Option<&Path>, files: &[&Path], name: &Path) -> Self {
        let folder = folder.unwrap_or("".as_ref());
        let listing = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
        let names = listing.filter_map(|entry| entry.file_name().into_string().ok());
        let mut names: Vec<_> = names.filter(|name| !name.starts_with(['.', '#'])).collect();
        names.sort_by_cached_key(|name| natural_key(name));
        let mut entries: Vec<_> = names.iter().map(|name| folder.join(name)).collect();
        entries.retain(|path| !files.iter().any(|own| own.file_name() == path.file_name()));

        let is_solution = |words: &Vec<String>| {
            let roles = [&REFERENCE_WORDS[..], &GENERATOR_WORDS].concat();
            !words.iter().any(|word| roles.contains(&word.as_str()))
        };
        let sources = Vec::from_iter(entries.iter().filter(|path| is_source(path)).cloned());
        let others = sources.iter().map(|path| words(path)).filter(is_solution).collect();
        let saved_samples = files.iter().find_map(|file| cph::beside(file));
        Self { own: words(name), others, entries, sources, saved_samples }
    }

    /// The likeliest references. More than one is a tie, here and below.
    pub fn references(&self) -> Vec<PathBuf> {
        let solves = |path: &Path| {
            let is_other_role = |word: &String| OTHER_ROLES.contains(&word.as_str());
            words(path).iter().all(|word| !is_other_role(word) || self.own.contains(word))
        };
        let found = likeliest(self.programs(&REFERENCE_WORDS).filter(|(_, path)| solves(path)));
        if found.is_empty() { self.named(&RARER_REFERENCE_WORDS) } else { found }
    }

    /// The likeliest specs or generators. A spec wins a tie, since it tells what is valid.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let specs = self.entries.iter().filter(|path| is_spec(path) && path.is_file());
        let specs = specs.filter_map(|path| Some((self.fit(&words(path))?.max(Fit::Plain), path)));
        let mut found = likeliest(specs.chain(self.programs(&GENERATOR_WORDS)));
        if found.iter().any(|path| is_spec(path)) {
            found.retain(|path| is_spec(path));
        }
        if found.is_empty() { self.named(&RARER_GENERATOR_WORDS) } else { found }
    }

    pub fn checkers(&self) -> Vec<PathBuf> {
        // A `check.cpp` is as often a script that runs a stress test.
        let takes_files = |path: &PathBuf| {
            let text = crate::text::read_lossy(path);
            (text.contains("testlib") || text.contains("argv[2]")) && !text.contains("system(")
        };
        let found = self.named(&CHECKER_WORDS);
        if found.is_empty() {
            self.named(&["check"]).into_iter().filter(takes_files).collect()
        } else {
            found
        }
    }

    pub fn statements(&self) -> Vec<PathBuf> {
        let is_text = |path: &&PathBuf| {
            path.extension().is_some_and(|ending| STATEMENT_ENDINGS.iter().any(|it| ending == *it))
        };
        let texts = self.entries.iter().filter(is_text);
        likeliest(texts.filter_map(|path| Some((self.fit_as(path, &["statement"])?, path))))
    }

    /// The file in which CPH keeps the solution's problem.
    pub fn editors_problem(&self) -> Option<&Path> {
        self.saved_samples.as_deref()
    }

    pub fn interactors(&self) -> Vec<PathBuf> {
        self.named(&INTERACTOR_WORDS)
    }

    pub fn validators(&self) -> Vec<PathBuf> {
        // Kattis calls a checker a validator too, and that one is handed files.
        let reads_input = |path: &PathBuf| !crate::text::read_lossy(path).contains("argv[2]");
        self.named(&VALIDATOR_WORDS).into_iter().filter(reads_input).collect()
    }

    /// The programs that one more in this `role` would hide, or tie with.
    pub fn in_role(&self, role: Starter) -> Vec<PathBuf> {
        self.named(match role {
            Starter::Brute => &REFERENCE_WORDS,
            Starter::Generator => &GENERATOR_WORDS,
            Starter::Validator => &VALIDATOR_WORDS,
            Starter::Checker => &CHECKER_WORDS,
            Starter::Interactor => &INTERACTOR_WORDS,
        })
    }

    /// The sources whose names give them no other role.
    pub fn solutions(&self) -> Vec<PathBuf> {
        let roles = [&REFERENCE_WORDS[..], &OTHER_ROLES, &CHECKER_WORDS].concat();
        let has_role = |path: &Path| words(path).iter().any(|word| roles.contains(&word.as_str()));
        self.sources.iter().filter(|path| !has_role(path)).cloned().collect()
    }

    /// Those for which a loose name, such as `spell_checker.py`, is not enough.
    fn named(&self, role: &[&str]) -> Vec<PathBuf> {
        likeliest(self.programs(role).filter(|(fit, _)| *fit > Fit::Loose))
    }

    /// The likeliest folders of tests: `samples`, say, or `samples/a` or `a-samples` for `a.cpp`.
    pub fn test_folders(&self) -> Vec<PathBuf> {
        let mut found = Vec::new();
        for path in self.entries.iter().filter(|path| path.is_dir()) {
            let Some(fit) = self.fit_as(path, &TEST_FOLDERS) else { continue };
            let inner: Vec<_> = path.read_dir().into_iter().flatten().flatten().collect();
            let inner = inner.iter().map(|entry| entry.path()).filter(|path| path.is_dir());
            let fits: Vec<_> = inner.map(|path| (self.fit(&words(&path)), path)).collect();
            match fits.iter().find(|(fit, _)| *fit == Some(Fit::Own)) {
                Some((_, own)) => found.push((Fit::Own, own.clone())),
                None if fits.iter().all(|(fit, _)| fit.is_some()) => {
                    found.push((fit, path.clone()))
                }
                // It is shared out among the other solutions.
                None => {}
            }
        }
        // A folder with a fault is kept, so that the fault is reported.
        found.retain(|(_, path)| !scan(path).is_ok_and(|tests| tests.is_empty()));
        if found.is_empty() {
            return Vec::from_iter(self.saved_samples.clone());
        }
        likeliest(found.iter().map(|(fit, path)| (*fit, path)))
    }

    fn programs(&self, role: &[&str]) -> impl Iterator<Item = (Fit, &PathBuf)> {
        self.sources.iter().filter_map(move |path| Some((self.fit_as(path, role)?, path)))
    }

    /// The fit of a name that has one of the words of a `role`.
    fn fit_as(&self, path: &Path, role: &[&str]) -> Option<Fit> {
        let (named, mut rest): (Vec<_>, _) =
            words(path).into_iter().partition(|word| role.contains(&word.as_str()));
        rest.retain(|word| word != "force");
        self.fit(&rest).filter(|_| !named.is_empty())
    }

    /// The fit of the other words of a name; none if they name another solution.
    fn fit(&self, words: &[String]) -> Option<Fit> {
        match words {
            [] => Some(Fit::Plain),
            _ if words == self.own => Some(Fit::Own),
            _ => {
                // The longer name counts: `a2_big` is for `a2.cpp`, though it has `a.cpp`'s name too.
                let held = |name: &Vec<String>| {
                    let is_held = (0..words.len()).any(|at| words[at..].starts_with(name));
                    if is_held { name.len() } else { 0 }
                };
                let own = held(&self.own);
                self.others.iter().all(|other| held(other) <= own).then_some(Fit::Loose)
            }
        }
    }
}

pub fn is_spec(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "spec")
}

pub fn is_named_as_generator(path: &Path) -> bool {
    let is_known = |word: &String| {
        GENERATOR_WORDS.iter().chain(&RARER_GENERATOR_WORDS).any(|known| known == word)
    };
    words(path).iter().any(is_known)
}

fn likeliest<'a>(found: impl Iterator<Item = (Fit, &'a PathBuf)>) -> Vec<PathBuf> {
    let found: Vec<_> = found.collect();
    let best = found.iter().map(|(fit, _)| *fit).max();
    found.into_iter().filter(|(fit, _)| Some(*fit) == best).map(|(_, path)| path.clone()).collect()
}

/// The words of a file's name in lower case, without its ending: `B1_slowSol.py` has b, 1, slow and sol.
fn words(path: &Path) -> Vec<String> {
    let name = if path.is_dir() { path.file_name() } else { path.file_stem() };
    let letters: Vec<_> = name.unwrap_or_default().to_string_lossy().chars().collect();
    let mut words = vec![String::new()];
    for (at, &letter) in letters.iter().enumerate() {
        let (before, after) = (letters[at.saturating_sub(1)], letters.get(at + 1));
        let starts_word = letter.is_numeric() != before.is_numeric()
            || letter.is_uppercase()
                && (before.is_lowercase() || after.is_some_and(|it| it.is_lowercase()));
        if starts_word || !letter.is_alphanumeric() {
            words.push(String::new());
        }
        if letter.is_alphanumeric() {
            words.last_mut().expect("there is one").extend(letter.to_lowercase());
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What `find` takes for the first of `files`.
    fn taken(files: &str, find: fn(&Nearby) -> Vec<PathBuf>) -> String {
        let root = tempfile::tempdir().unwrap();
        let paths: Vec<_> = files.split(' ').map(|name| root.path().join(name)).collect();
        paths.iter().for_each(|path| crate::files::write_whole(path, b"").unwrap());
        let found = find(&Nearby::of(&Source::file(&paths[0]).unwrap()));
        let names = found.iter().map(|path| path.strip_prefix(&root).unwrap().to_str().unwrap());
        Vec::from_iter(names).join(" ")
    }

    #[test]
    fn a_reference_is_known_by_a_word_of_its_name() {
        for (files, expected) in [
            ("sol.cpp brute.cpp brute brute.txt .brute.cpp slowly.py", "brute.cpp"),
            ("Main.java BruteForce.java", "BruteForce.java"),
            ("sol.cpp brute.cpp naive.py brute2.cpp", "brute.cpp naive.py"),
            ("sol.cpp brute2.cpp", "brute2.cpp"),
            ("slow.cpp", ""),
            ("a.cpp a__Good.cpp good_pairs.cpp", "a__Good.cpp"),
            ("sol.cpp std.cpp brute.cpp", "brute.cpp"),
            ("A.cpp B.cpp brute.cpp ABrute.cpp b_brute.cpp", "ABrute.cpp"),
            ("c1.cpp c2.cpp c2-slow.cpp", ""),
            ("a.cpp b.cpp b_brute2.cpp old_b_naive.py", ""),
            ("a2.cpp a.cpp a2_brute_old.cpp", "a2_brute_old.cpp"),
            ("a.cpp a2.cpp a2_brute_old.cpp", ""),
            ("sol.cpp gen_slow.py brute_checker.py", ""),
            ("checker.cpp checker_brute.py", "checker_brute.py"),
        ] {
            assert_eq!(taken(files, Nearby::references), expected, "{files}");
        }
    }

    #[test]
    fn a_spec_wins_over_a_generator_unless_that_is_the_solutions_own() {
        for (files, expected) in [
            ("sol.cpp gen.py tiny_gen.py general.py", "gen.py"),
            ("sol.cpp gen.py input.spec", "input.spec"),
            ("a.cpp gen_a.py input.spec", "gen_a.py"),
            ("a.cpp b.cpp a.spec b.spec", "a.spec"),
            ("a.cpp b.cpp b.spec", ""),
            ("sol.cpp gen1.py gen2.py", "gen1.py gen2.py"),
        ] {
            assert_eq!(taken(files, Nearby::inputs), expected, "{files}");
        }
    }

    #[test]
    fn a_folder_of_tests_has_a_usual_name_and_holds_some() {
        for (files, expected) in [
            ("sol.cpp samples/1.in test/notes.txt other/1.in", "samples"),
            ("sol.cpp samples/1.in tests/big/1.in", "samples tests"),
            ("a.cpp b.cpp samples/A/1.in samples/b/1.in", "samples/A"),
            ("A.Sums.c samples/A.Sums/1.in samples/B.Halves/1.in", "samples/A.Sums"),
            ("a.cpp b.cpp samples/b/1.in b-tests/1.in", ""),
        ] {
            assert_eq!(taken(files, Nearby::test_folders), expected, "{files}");
        }
    }
}
