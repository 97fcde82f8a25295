//! Reads a package's `data/`: a tree of folders with their settings, and the tests in them.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::constants::Constants;
use super::settings::Settings;
use crate::files;
use crate::problem::package::Package;
use crate::problem::{Problem, Test, ValidationKind, ValidationTest};

/// Keys that bear on a verdict or a score.
const KEYS: &str = "output_validator_flags output_validator_args input_validator_flags \
    input_validator_args on_reject accept_score reject_score range grader_flags max_score \
    score_aggregation require_pass grading args static_validation_score";
const HARMLESS_KEYS: &str = "hint description full_feedback input_visualizer_args \
    output_visualizer_args static_validator_args";
/// Folders whose files are shown to contestants, and never run.
const SHOWN_FOLDERS: [&str; 2] = ["sample/statement", "sample/download"];

pub struct Folder {
    /// Its path within `data/`.
    pub name: String,
    pub own: Settings,
    /// Its own settings, and those that it inherits.
    pub all: Settings,
    /// In order of name. A folder without tests is left out.
    pub entries: Vec<Child>,
}

pub enum Child {
    /// With all the settings that apply to it.
    Test(Test, Settings),
    Folder(Folder),
}

/// `data/` itself.
pub fn read(
    package: &Package,
    constants: &Constants,
    unsupported: &mut Vec<String>,
    warnings: &mut Vec<String>,
) -> Result<Folder> {
    let mut reader = Reader { package, constants, unsupported, warnings };
    let own = reader.settings(Path::new("data"))?;
    let mut entries = Vec::new();
    for part in ["sample", "secret"] {
        entries.extend(reader.walk(part, &own)?.map(Child::Folder));
    }
    Ok(Folder { name: String::new(), all: own.clone(), own, entries })
}

/// The tests of the validators, each with all the settings that apply to it.
pub fn validation_tests(
    package: &Package,
    constants: &Constants,
    data: &Folder,
    unsupported: &mut Vec<String>,
    problem: &mut Problem,
) -> Result<Vec<(ValidationTest, Settings)>> {
    let mut reader = Reader { package, constants, unsupported, warnings: &mut problem.warnings };
    let mut found = Vec::new();
    for kind in ValidationKind::ALL {
        // The draft of 2025-09 had these folders' names in the plural.
        for name in [kind.folder().to_owned(), format!("{}s", kind.folder())] {
            let top = package.root.join("data").join(name);
            for test in kind.tests_among(&top, &package.files_below(&top)?, &mut problem.faults) {
                let mut settings = reader.file(&test.input.with_extension("yaml"))?;
                let above = test.input.ancestors().skip(1);
                for folder in above.take_while(|folder| folder.starts_with(&top)) {
                    settings = settings.over(&reader.settings(folder)?);
                }
                found.push((test, settings.over(&data.all)));
            }
        }
    }
    // A folder's settings were read for each of its tests.
    reader.unsupported.dedup();
    reader.warnings.dedup();
    Ok(found)
}

impl Folder {
    /// Its tests at any depth, in order.
    pub fn tests(&self) -> Vec<(&Test, &Settings)> {
        let each = self.entries.iter().map(|entry| match entry {
            Child::Test(test, settings) => vec![(test, settings)],
            Child::Folder(folder) => folder.tests(),
        });
        each.flatten().collect()
    }

    pub fn folders(&self) -> impl Iterator<Item = &Folder> {
        self.entries.iter().filter_map(|entry| match entry {
            Child::Folder(folder) => Some(folder),
            Child::Test(..) => None,
        })
    }

    /// Whether it, or a folder within it, sets `key`.
    pub fn sets_anywhere(&self, key: &str) -> bool {
        self.own.has(key) || self.folders().any(|it| it.sets_anywhere(key))
    }
}

struct Reader<'a> {
    package: &'a Package,
    constants: &'a Constants,
    unsupported: &'a mut Vec<String>,
    warnings: &'a mut Vec<String>,
}

impl Reader<'_> {
    fn settings(&mut self, folder: &Path) -> Result<Settings> {
        let mut settings = Settings::default();
        for file in ["testdata.yaml", "test_group.yaml"] {
            let own = self.file(&folder.join(file))?;
            if !own.is_empty() {
                settings = own.over(&settings);
            }
        }
        Ok(settings)
    }

    /// One file's settings, for a group or for a test.
    fn file(&mut self, path: &Path) -> Result<Settings> {
        let own = Settings::read(self.package, path, self.constants, self.warnings)?;
        self.unsupported.extend(own.unknown_keys(KEYS, HARMLESS_KEYS)?);
        own.refuse("args")?;
        own.refuse("static_validation_score")?;
        if own.words("grading") != ["default"] {
            own.refuse("grading")?;
        }
        Ok(own)
    }

    fn walk(&mut self, name: &str, parent: &Settings) -> Result<Option<Folder>> {
        let folder = Path::new("data").join(name);
        let own = self.settings(&folder)?;
        let (all, mut entries) = (own.clone().over(parent), Vec::new());
        for path in self.package.list(&folder)? {
            let file = files::name(&path);
            let shown = self.package.name(&path);
            if path.is_dir() && file.ends_with(".files") {
                bail!(
                    "{shown}: a test's own files are not supported, and no verdict would hold without them"
                );
            } else if SHOWN_FOLDERS.contains(&&*format!("{name}/{file}")) {
                continue;
            } else if path.is_dir() {
                entries.extend(self.walk(&format!("{name}/{file}"), &all)?.map(Child::Folder));
            } else if let Some(stem) = file.strip_suffix(".in") {
                let answer = self.package.find(path.with_extension("ans"))?;
                let answer = answer.with_context(|| format!("{shown} has no {stem}.ans"))?;
                let own = self.file(&path.with_extension("yaml"))?;
                let test = Test::new(format!("{name}/{stem}"), path.clone(), Some(answer));
                entries.push(Child::Test(test, own.over(&all)));
            } else if file.ends_with(".ans") && !path.with_extension("in").exists() {
                // Such a sample is only for the statement.
                let is_shown = ["interaction", "in.statement", "in.download"]
                    .iter()
                    .any(|it| path.with_extension(it).exists());
                ensure!(is_shown, "{shown} has no input; add that, or remove it");
            }
        }
        Ok((!entries.is_empty()).then(|| Folder { name: name.to_owned(), own, all, entries }))
    }
}
