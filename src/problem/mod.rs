//! What a problem is, and one loader for each place that a problem can come from.

pub mod archive;
mod bundled;
mod checker;
mod contest;
pub mod cph;
pub mod export;
mod folder;
mod graders;
mod groups;
mod hint;
mod inputs;
pub mod interactor;
mod kattis;
mod kind;
mod library_checker;
mod limits;
mod nearby;
mod package;
mod plan;
mod polygon;
mod scheme;
mod solution;
mod spec;
mod statement;
mod template;
mod test_files;
mod test_names;
mod toml_error;
mod validation_tests;
mod verdict;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

pub use bundled::names as bundled_names;
pub use checker::{CheckerChoice, Protocol};
pub use contest::Contest;
pub use folder::is_bare;
pub use graders::Graders;
pub use groups::{Group, Scoring, groups_of, is_scored};
pub use inputs::Inputs;
pub use kind::Kind;
pub use limits::{DEFAULT_MEMORY_LIMIT, DEFAULT_TIME_LIMIT, LimitRule, memory_limit, time_limit};
pub use nearby::{Nearby, is_named_as_generator, is_spec};
pub use plan::{PlannedTest, Planning, Recipe, seed_of, seeded_args};
pub use scheme::{Acceptance, Combine, Item, Points, Scheme, ScoredTest};
pub use solution::{Expectation, Rule, Scope, Solution, full_score};
pub use spec::{SpecFile, load_spec};
pub use statement::{Sample, StatementFile};
pub use template::{Example, Template};
pub use test_files::{Test, find_inputs, find_tests};
pub use test_names::{HARDENED, SAMPLES, is_extra, natural_key, possible_answers};
pub use validation_tests::{ValidationKind, ValidationTest};
pub use verdict::Verdict;

use crate::files;
use crate::program::Source;
use crate::run::Limits;
use hint::did_you_mean;

/// The formats of other judges' packages. A folder is read in the first format that fits it.
const PACKAGE_FORMATS: &[package::Format] =
    &[polygon::FORMAT, kattis::FORMAT, library_checker::FORMAT];

/// The file that makes a folder a problem.
pub const MANIFEST: &str = "problem.toml";

/// A problem's description. Its files exist, but nothing is built or parsed yet.
#[derive(Clone)]
pub struct Problem {
    pub name: String,
    pub title: String,
    pub folder: PathBuf,
    /// What a package holds that refute does not use, and likely slips in a `problem.toml`.
    pub warnings: Vec<String>,
    /// What makes `verify` fail, whatever the solutions do.
    pub faults: Vec<String>,
    pub limits: Limits,
    /// How to derive the time limit of a package that states none. Until that is done, `limits`
    /// has the usual one.
    pub limit_rule: Option<LimitRule>,
    pub checker: CheckerChoice,
    /// True if the problem names its checker's protocol, so that this is no guess.
    pub is_protocol_stated: bool,
    /// More arguments for a checker program or an interactor.
    pub checker_args: Vec<String>,
    /// The arguments for each test whose checker gets others than `checker_args`, by its name.
    pub checker_args_by_test: HashMap<String, Vec<String>>,
    /// The most times that a solution runs on one test, if that is more than once.
    pub passes: Option<u32>,
    /// True if the problem says that it is interactive, even if it names no interactor.
    pub is_interactive: bool,
    /// Talks with the solution.
    pub interactor: Option<Source>,
    pub interactor_protocol: Protocol,
    /// The files that a solution uses in place of standard input and output.
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub spec: Option<PathBuf>,
    /// Judges any input, whether or not it is a test.
    pub validator: Option<Source>,
    /// The other validators. Those of a package may be meant only for its tests.
    pub more_validators: Vec<Source>,
    /// The names of a package's validators that cannot run here.
    pub unrun_validators: Vec<String>,
    /// The same for its solutions.
    pub unrun_solutions: Vec<String>,
    pub validation_tests: Vec<ValidationTest>,
    /// Under Kattis's protocol a validator accepts only by exiting with 42.
    pub validator_protocol: Protocol,
    /// A validator's arguments for one test, by the names of the test and the validator.
    pub validator_args: HashMap<(String, String), Vec<String>>,
    pub graders: Graders,
    pub reference: Option<Reference>,
    pub brute: Option<Reference>,
    pub solutions: Vec<Solution>,
    /// The samples, then the others.
    pub tests: Vec<Test>,
    pub groups: Vec<Group>,
    /// How the problem is scored, if its groups cannot say that.
    pub scheme: Option<Scheme>,
    pub planning: Planning,
    /// The tests that have to be made.
    pub plan: Vec<PlannedTest>,
    /// Whether it is another judge's package, whose programs all run in the sandbox.
    pub imported: bool,
    /// Where its programs find their headers.
    pub include_dirs: Vec<PathBuf>,
}

/// A solution that is trusted to give right answers.
#[derive(Clone)]
pub struct Reference {
    pub source: Source,
    /// The same code, linked into refute: only a faster way to the same answers.
    pub linked: Option<refute_solutions::Solver>,
}

impl Problem {
    /// Loads a problem's folder or another judge's package, or else the bundled problem of that name.
    pub fn load(name: &str) -> Result<Self> {
        let path = Path::new(name);
        if path.join(MANIFEST).is_file() {
            return folder::load(path);
        }
        if let Some(parent) = path.parent().filter(|_| path.ends_with(MANIFEST)) {
            return folder::load(parent);
        }
        if let Some(problem) = package::load(path)? {
            return Ok(problem);
        }
        let names = bundled_names();
        if names.contains(&name) {
            return bundled::load(name);
        }
        ensure!(
            !path.is_dir(),
            "the folder {name} is not a problem: it holds no {MANIFEST}, {}",
            package::manifest_names()
        );
        bail!(
            "there is no problem named `{name}`{}\nGive a folder that holds a {MANIFEST}, or one of: {}",
            did_you_mean(name, names.iter().copied()),
            names.join(", ")
        )
    }

    /// The problem in the current folder, if that holds one.
    pub fn load_current() -> Result<Option<Self>> {
        Path::new(MANIFEST).is_file().then(|| folder::load(Path::new(""))).transpose()
    }

    /// Every bundled problem, whatever folders of the same names are about.
    pub fn load_bundled() -> Result<Vec<Self>> {
        bundled_names().into_iter().map(bundled::load).collect()
    }

    /// A problem with nothing in it, for a loader to fill.
    fn blank(folder: &Path) -> Self {
        let name = files::name(folder);
        Self {
            title: name.clone(),
            name,
            folder: folder.to_owned(),
            imported: false,
            warnings: Vec::new(),
            faults: Vec::new(),
            limits: Limits::new(DEFAULT_TIME_LIMIT, DEFAULT_MEMORY_LIMIT),
            limit_rule: None,
            checker: Default::default(),
            is_protocol_stated: false,
            checker_args: Vec::new(),
            checker_args_by_test: HashMap::new(),
            passes: None,
            is_interactive: false,
            interactor: None,
            interactor_protocol: Default::default(),
            input_file: None,
            output_file: None,
            spec: None,
            validator: None,
            more_validators: Vec::new(),
            unrun_validators: Vec::new(),
            unrun_solutions: Vec::new(),
            validation_tests: Vec::new(),
            validator_protocol: Protocol::default(),
            validator_args: HashMap::new(),
            graders: Graders::default(),
            reference: None,
            brute: None,
            solutions: Vec::new(),
            tests: Vec::new(),
            groups: Vec::new(),
            scheme: None,
            planning: Planning::Version1,
            plan: Vec::new(),
            include_dirs: Vec::new(),
        }
    }

    pub fn kind(&self) -> Kind<(Source, Protocol)> {
        let interactor = self.interactor.clone().map(|source| (source, self.interactor_protocol));
        match (self.passes, interactor) {
            (Some(passes), interactor) => Kind::MultiPass { passes, interactor },
            (None, Some(interactor)) => Kind::Interactive(interactor),
            (None, None) => Kind::Batch {
                input_file: self.input_file.clone(),
                output_file: self.output_file.clone(),
            },
        }
    }

    /// The text of its `statement.md`, if it has one.
    pub fn statement(&self) -> Option<String> {
        crate::text::read(&self.folder.join("statement.md")).ok()
    }

    /// The reference, or else the brute force.
    pub fn any_reference(&self) -> Option<&Reference> {
        self.reference.as_ref().or(self.brute.as_ref())
    }

    /// The programs that must accept each test.
    pub fn validators(&self) -> impl Iterator<Item = &Source> {
        self.validator.iter().chain(&self.more_validators)
    }

    /// Its spec, not narrowed, if it has one.
    pub fn load_spec(&self) -> Result<Option<SpecFile>> {
        self.spec.as_ref().map(|path| load_spec(path, &[])).transpose()
    }
}

impl From<Source> for Reference {
    fn from(source: Source) -> Self {
        Self { source, linked: None }
    }
}

/// Checks the name of a file that a solution reads or writes.
pub fn file_name(text: &str) -> Result<String> {
    let is_plain = !text.contains('/') && !["", ".", ".."].contains(&text);
    ensure!(is_plain, "give a file's name without a folder, such as input.txt");
    Ok(text.to_owned())
}
