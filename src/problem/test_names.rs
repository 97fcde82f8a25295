//! What the name of a test or of its file says: whether it is an input, and where its answer is.

use std::path::Path;

/// How the names of a problem's samples begin, and those of the tests that `--harden` adds.
pub const SAMPLES: &str = "samples/";
pub const HARDENED: &str = "hardened/";

/// One way to tell an input from its answer: by a word, as the file's extension or in its name.
struct Naming {
    inputs: &'static [&'static str],
    /// What stands in that word's place for the answer, best first. Where there are both an `.ans`
    /// and an `.out`, the second is often only some solution's output.
    answers: &'static [&'static str],
    /// Whether the word means an input even with no answer about.
    is_sure: bool,
}

const NAMINGS: [Naming; 3] = [
    Naming {
        inputs: &["in", "input", "inp", "stdin"],
        answers: &[
            "ans",
            "answer",
            "out",
            "output",
            "a",
            "sol",
            "ok",
            "expected",
            "exp",
            "res",
            "ou",
            "oup",
            "stdout",
            "expected_output",
        ],
        is_sure: true,
    },
    // `I.1` with `O.1`.
    Naming { inputs: &["i"], answers: &["o"], is_sure: false },
    // `001.dat` with `001.ans`.
    Naming { inputs: &["dat", "tst"], answers: &["ans", "out", "a", "sol", "res"], is_sure: false },
];
const INPUT_FOLDERS: [&str; 4] = ["in", "input", "inp", "inputs"];
/// These words mean an answer wherever they stand.
const ANSWER_FOLDERS: [&str; 7] =
    ["ans", "answer", "out", "output", "answers", "outputs", "expected"];

/// What the path of a file that is named like an input says.
pub(super) struct Named {
    pub test: String,
    /// Where its answer may be, best first.
    pub answers: Vec<String>,
    pub is_sure: bool,
}

/// Whether a test comes on top of the default plan, rather than in its place.
pub fn is_extra(test: &str) -> bool {
    test.starts_with(SAMPLES) || test.starts_with(HARDENED)
}

/// Where the answer may be, if `path` is named like a test's input.
pub fn possible_answers(path: &Path) -> Vec<String> {
    as_input(path).map(|named| named.answers).unwrap_or_default()
}

pub(super) fn as_input(path: &Path) -> Option<Named> {
    let (text, file) = (path.to_str()?, path.file_name()?.to_str()?);
    let above = &text[..text.len() - file.len()];
    let (stem, extension) = file.rsplit_once('.').unwrap_or((file, ""));
    let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
    // As in `task.in.1` and `task.in.1a`. A name with no extension counts too.
    let is_numbered = is_number(extension)
        || (words(extension).map(|it| is_number(it) || it.len() == 1).eq([true, true])
            && extension.starts_with(|c: char| c.is_ascii_digit())
            && extension != "7z");
    let is_text = is_numbered || is_among(extension, &["txt", "dat"]);
    let may_be_input = is_text && !words(stem).any(|word| is_among(word, &ANSWER_FOLDERS[..4]));
    let folder = path.parent()?.file_name().and_then(|name| name.to_str()).unwrap_or("");
    // As in `task.in` and `task.in1`.
    let ending = extension.trim_end_matches(|c: char| c.is_ascii_digit());

    let (mut answers, mut is_sure) = (Vec::new(), false);
    for naming in &NAMINGS {
        let ends_so = is_among(ending, naming.inputs);
        let named_so = words(stem).any(|word| is_among(word, naming.inputs))
            || (naming.is_sure && is_among(folder, &INPUT_FOLDERS));
        if !(ends_so || (may_be_input && named_so)) {
            continue;
        }
        is_sure |= naming.is_sure;
        for new in naming.answers.iter().filter(|_| ends_so) {
            answers.push(format!("{above}{stem}.{}", renamed(extension, naming.inputs, new)));
        }
        for new in naming.answers {
            let folders = ANSWER_FOLDERS.iter().map(|new| renamed(above, &INPUT_FOLDERS, new));
            let folders = [above.to_owned()].into_iter().chain(folders);
            answers.extend(folders.map(|folder| folder + &renamed(file, naming.inputs, new)));
        }
    }
    // Polygon's `01` with `01.a`.
    if is_number(file) && (is_sure || !words(text).any(|it| is_among(it, &["in", "input"]))) {
        answers.extend(["a", "ans", "out"].map(|end| format!("{text}.{end}")));
        is_sure = true;
    }
    answers.retain(|answer| answer != text);
    answers.dedup();
    let test =
        if is_numbered || ending != extension { text } else { &text[..above.len() + stem.len()] };
    (is_sure || !answers.is_empty()).then(|| Named { test: test.into(), answers, is_sure })
}

/// `text` with `new` for each of the `old` words, in the same case.
fn renamed(text: &str, old: &[&str], new: &str) -> String {
    let rename = |word: &str| match word {
        _ if !is_among(word, old) => word.into(),
        _ if word == word.to_uppercase() => new.to_uppercase(),
        _ if word.starts_with(char::is_uppercase) => new[..1].to_uppercase() + &new[1..],
        _ => new.into(),
    };
    words(text).map(rename).collect()
}

/// Runs of letters, and the runs between them.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let runs = text.as_bytes().chunk_by(|a, b| a.is_ascii_alphabetic() == b.is_ascii_alphabetic());
    runs.filter_map(|run| str::from_utf8(run).ok())
}

fn is_among(word: &str, words: &[&str]) -> bool {
    words.iter().any(|it| it.eq_ignore_ascii_case(word))
}

/// Pads each run of digits with zeros, so that `2` sorts before `10`.
pub fn natural_key(name: &str) -> Vec<u8> {
    const DIGITS: usize = 20;
    let mut key = Vec::new();
    for run in name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            key.resize(key.len() + DIGITS.saturating_sub(run.len()), b'0');
        }
        key.extend(run);
    }
    key
}
