//! Finds the tests in a folder or a zip, under any of the usual namings.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use super::test_names::{as_input, natural_key};
use super::{archive, cph};
use crate::{changes, files};

/// As JSON it has only what scoring needs, and no files.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Test {
    /// The input's path within the folder, without its extension.
    pub name: String,
    #[serde(skip)]
    pub input: PathBuf,
    #[serde(skip)]
    pub answer: Option<PathBuf>,
    pub groups: Vec<String>,
    /// Its own worth in a group that is scored per test. Otherwise it has an equal share.
    pub points: Option<f64>,
    /// Keeps the files of a zip for as long as the test is about.
    #[serde(skip)]
    pub(super) _unpacked: Option<Arc<TempDir>>,
}

impl Test {
    pub fn new(name: String, input: PathBuf, answer: Option<PathBuf>) -> Self {
        Self { name, input, answer, groups: Vec::new(), points: None, _unpacked: None }
    }
}

/// The tests in a folder and its subfolders, a zip or a file of CPH's, in natural order; or else the
/// one test whose input is `place`. There is at least one.
pub fn find_tests(place: &Path) -> Result<Vec<Test>> {
    changes::depend_on(place);
    let unpacked = match place {
        _ if archive::is_zip(place) => Some(Arc::new(archive::unpack(place)?)),
        _ if cph::is_saved_problem(place) => Some(Arc::new(cph::unpack(place)?)),
        _ if place.is_file() => return Ok(vec![single(place)]),
        _ => None,
    };
    let mut tests = scan(unpacked.as_ref().map_or(place, |folder| folder.path()))?;
    ensure!(
        !tests.is_empty(),
        "there are no tests in {}: a test is NAME.in with NAME.ans or NAME.out, \
         inputN.txt with outputN.txt, or 01 with 01.a",
        place.display()
    );
    tests.iter_mut().for_each(|test| test._unpacked = unpacked.clone());
    Ok(tests)
}

fn single(input: &Path) -> Test {
    let usual = ["ans", "out"].map(|ending| input.with_extension(ending));
    let answers = as_input(input).into_iter().flat_map(|it| it.answers).map(PathBuf::from);
    let answer = answers.chain(usual).find(|it| it != input && it.is_file());
    answer.iter().for_each(|it| changes::depend_on(it));
    Test::new(files::name(&input.with_extension("")), input.to_owned(), answer)
}

/// The inputs of the tests in a folder, or else the one file.
pub fn find_inputs(place: &Path) -> Result<Vec<PathBuf>> {
    if !place.is_dir() {
        return files::require(place).map(|()| vec![place.to_owned()]);
    }
    Ok(find_tests(place)?.into_iter().map(|test| test.input).collect())
}

pub(super) fn scan(root: &Path) -> Result<Vec<Test>> {
    let paths = files_under(root)?;
    // Tests that were made on Windows may pair `SUM.INP` with `sum.out`.
    let folded = |path: &Path| path.to_string_lossy().to_lowercase();
    let mut by_folded: HashMap<_, Vec<_>> = HashMap::new();
    paths.iter().for_each(|path| by_folded.entry(folded(path)).or_default().push(path));
    let only =
        |path: &Path| by_folded.get(&folded(path)).filter(|it| it.len() == 1).map(|it| it[0]);

    let (mut tests, mut doubtful, mut claimed) = (Vec::new(), Vec::new(), HashSet::new());
    for path in &paths {
        let Some(named) = as_input(path.strip_prefix(root)?) else { continue };
        let places = named.answers.iter().map(|answer| root.join(answer));
        let mut answers: Vec<_> = places.clone().filter(|place| place.is_file()).collect();
        if answers.is_empty() && only(path).is_some() {
            answers.extend(places.filter_map(|place| only(&place).cloned()));
        }
        let test = Test::new(named.test, path.clone(), answers.first().cloned());
        if named.is_sure { &mut tests } else { &mut doubtful }.push(test);
        claimed.extend(answers);
    }
    // A name such as `001.dat` is a test's only if some like it have answers of their own.
    let taken: HashSet<_> = tests.iter().filter_map(|test| test.answer.clone()).collect();
    doubtful.retain(|test| test.answer.as_ref().is_none_or(|answer| !taken.contains(answer)));
    let answered = doubtful.iter().filter(|test| test.answer.is_some());
    let shapes: HashSet<_> = answered.map(|test| shape(&test.input)).collect();
    tests.extend(doubtful.into_iter().filter(|test| shapes.contains(&shape(&test.input))));
    // `out/01` is named like an input too.
    tests.retain(|test| !claimed.contains(&test.input));

    claimed.extend(tests.iter().map(|test| test.input.clone()));
    if let Some(answer) = stray_answer(&tests, paths.iter().filter(|it| !claimed.contains(*it))) {
        bail!(
            "{} looks like an answer, but has no input; add that, or remove it",
            answer.display()
        );
    }
    for test in &tests {
        test.answer.iter().chain([&test.input]).for_each(|file| changes::depend_on(file));
    }
    tests.sort_by_cached_key(|test| (natural_key(&test.name), test.name.clone()));
    Ok(tests)
}

pub(super) fn files_under(root: &Path) -> Result<Vec<PathBuf>> {
    let (mut found, mut folders, mut seen) = (Vec::new(), vec![root.to_owned()], HashSet::new());
    while let Some(folder) = folders.pop() {
        let context = || format!("cannot read the folder {}", folder.display());
        // A link may lead back to a folder that was read already.
        if !seen.insert(folder.canonicalize().with_context(context)?) {
            continue;
        }
        changes::depend_on_listing(&folder);
        for path in files::visible_in(&folder).with_context(context)? {
            if path.is_dir() { &mut folders } else { &mut found }.push(path);
        }
    }
    Ok(found)
}

/// One of `others` that is named like some test's answer, but for its digits. Its input is missing
/// or misnamed, and that test would be skipped in silence.
fn stray_answer<'a>(
    tests: &[Test],
    others: impl Iterator<Item = &'a PathBuf>,
) -> Option<&'a PathBuf> {
    let shapes: HashSet<_> =
        tests.iter().filter_map(|test| test.answer.as_deref()).map(shape).collect();
    others.filter(|path| shapes.contains(&shape(path))).min()
}

/// A path without its digits.
fn shape(path: &Path) -> String {
    path.to_string_lossy().replace(|c: char| c.is_ascii_digit(), "")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_namings_pair_up() {
        let namings = [
            ("1.in", "1.ans"),
            ("sample-1.in", "sample-1.out"),
            ("sub/cash-in.in", "sub/cash-in.out"),
            ("1.IN", "1.OUT"),
            ("input1.txt", "output1.txt"),
            ("Input_1.txt", "Output_1.txt"),
            ("input/input0.txt", "output/output0.txt"),
            ("in/1.txt", "out/1.txt"),
            ("in/random_00.in", "out/random_00.out"),
            ("task.in.1", "task.out.1"),
            ("1.in.txt", "1.ans.txt"),
            ("01", "01.a"),
            ("test1.inp", "test1.out"),
            ("Test01/SUM.INP", "Test01/SUM.OUT"),
            ("Test01/SUM.INP", "Test01/sum.out"),
            ("I.1", "O.1"),
            ("1.i", "1.o"),
            ("001.dat", "001.ans"),
            ("01.tst", "01.ans"),
            ("inputs/1.txt", "outputs/1.txt"),
            ("inputs/1.txt", "expected/1.txt"),
            ("inputs/01", "inputs/01.a"),
            ("input/1.dat", "output/1.dat"),
            ("in/01", "out/01"),
            ("task.in.1a", "task.out.1a"),
            ("task.in1", "task.ou1"),
            ("1.stdin", "1.stdout"),
            ("1/input.txt", "1/expected_output.txt"),
        ];
        for (input, answer) in namings {
            let root = tempfile::tempdir().unwrap();
            for name in
                [input, answer, "input.spec", "notes.txt", "main.cpp", "table.dat", "input.7z"]
            {
                files::write_whole(&root.path().join(name), b"").unwrap();
            }
            let found: Vec<_> = find_tests(root.path())
                .unwrap()
                .into_iter()
                .map(|test| (test.input, test.answer))
                .collect();
            assert_eq!(found, [(root.path().join(input), Some(root.path().join(answer)))]);
        }
    }

    #[test]
    fn a_doubtful_name_is_a_test_only_beside_answered_ones_like_it() {
        let root = tempfile::tempdir().unwrap();
        for name in ["a/1.dat", "a/1.ans", "a/2.dat", "b/1.in", "b/1.dat", "b/1.ans", "c/1.dat"] {
            files::write_whole(&root.path().join(name), b"").unwrap();
        }
        let inputs = ["a/1.dat", "a/2.dat", "b/1.in"].map(|name| root.path().join(name));
        assert_eq!(find_inputs(root.path()).unwrap(), inputs);
    }
}
