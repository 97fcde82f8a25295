//! Loads a problem from a folder with a `problem.toml`.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::test_names::SAMPLES;
use super::toml_error::explain;
use super::{
    CheckerChoice, DEFAULT_MEMORY_LIMIT, DEFAULT_TIME_LIMIT, Graders, Group, MANIFEST, Planning,
    Problem, Protocol, Reference, Test, ValidationKind, ValidationTest, groups, groups_of, hint,
    plan, solution, test_files,
};
use crate::program::Source;
use crate::run::Limits;
use crate::text;

const NEWEST_VERSION: i64 = 2;
/// A time limit from here up, if it is written as a whole number, was more likely meant as milliseconds.
const SUSPECT_SECONDS: i64 = 250;

/// `problem.toml` as written. Paths are relative to its folder.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    version: i64,
    default_plan: Option<bool>,
    title: Option<String>,
    time_limit: Option<f64>,
    /// The time limit again, if it is written with no decimal point.
    #[serde(skip)]
    whole_time_limit: Option<i64>,
    memory_limit: Option<u64>,
    checker: Option<String>,
    checker_protocol: Option<Protocol>,
    #[serde(default)]
    checker_args: Vec<String>,
    #[serde(default)]
    interactive: bool,
    interactor: Option<String>,
    interactor_protocol: Option<Protocol>,
    passes: Option<u32>,
    #[serde(default)]
    grader: HashMap<String, Paths>,
    input_file: Option<String>,
    output_file: Option<String>,
    spec: Option<String>,
    validator: Option<Paths>,
    reference: Option<String>,
    brute: Option<String>,
    #[serde(default)]
    solutions: Vec<solution::Table>,
    #[serde(default)]
    groups: Vec<Group>,
    #[serde(default)]
    tests: Vec<plan::Table>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a path or a list of paths")]
enum Paths {
    One(String),
    Many(Vec<String>),
}

impl Paths {
    fn all(&self) -> &[String] {
        match self {
            Self::One(path) => std::slice::from_ref(path),
            Self::Many(paths) => paths,
        }
    }
}

pub(super) fn load(folder: &Path) -> Result<Problem> {
    let path = folder.join(MANIFEST);
    let text = text::read(&path)?;
    parse(&text).and_then(|manifest| resolve(manifest, folder)).context(path.display().to_string())
}

/// Whether `folder` holds a problem that has samples and limits, but no spec and no program.
pub fn is_bare(folder: &Path) -> bool {
    let Ok(manifest) = parse(&text::read_lossy(&folder.join(MANIFEST))) else { return false };
    let Manifest { spec, reference, brute, validator, interactor, .. } = &manifest;
    manifest.version >= 2
        && validator.is_none()
        && [spec, reference, brute, interactor].iter().all(|path| path.is_none())
        && manifest.tests.is_empty()
        && manifest.checker.is_none_or(|name| !folder.join(name).is_file())
}

fn parse(text: &str) -> Result<Manifest> {
    // The version comes first, as it explains a later release's keys better than "unknown".
    let table: toml::Table = toml::from_str(text).map_err(|error| explain(&error, text))?;
    let version = table.get("version").context("there is no version; start with `version = 2`")?;
    ensure!(
        version.as_integer().is_some_and(|it| (1..=NEWEST_VERSION).contains(&it)),
        "this release of refute reads `version = 1` or {NEWEST_VERSION}, not {version}"
    );
    let manifest = toml::from_str(text).map_err(|error| explain(&error, text))?;
    let whole_time_limit = table.get("time_limit").and_then(toml::Value::as_integer);
    Ok(Manifest { whole_time_limit, ..manifest })
}

fn resolve(manifest: Manifest, folder: &Path) -> Result<Problem> {
    let program = |key: &str, path: &str| Source::file(&locate(folder, key, path)?);
    let optional =
        |key: &str, path: Option<String>| path.map(|path| program(key, &path)).transpose();
    let checker = manifest.checker.as_deref().unwrap_or("tokens");
    let checker =
        CheckerChoice::parse(checker, manifest.checker_protocol, |path| program("checker", path))?;
    ensure!(
        manifest.checker_args.is_empty()
            || manifest.interactor.is_some()
            || matches!(checker, CheckerChoice::Program(..)),
        "`checker_args` needs a `checker` that is a program, or an `interactor`"
    );
    let jury = if manifest.interactor.is_some() {
        manifest.interactor_protocol
    } else {
        manifest.checker_protocol
    };
    ensure!(
        manifest.passes.is_none_or(|passes| passes >= 2 && jury == Some(Protocol::Kattis)),
        "`passes` is 2 or more, and needs a checker or an interactor with the protocol kattis"
    );
    ensure!(
        !manifest.interactor_protocol.is_some_and(Protocol::is_for_checkers_only),
        "`interactor_protocol` is testlib or kattis"
    );
    let graders = graders(folder, &manifest.grader)?;
    let mut solutions = Vec::new();
    for table in &manifest.solutions {
        let source = program("solution", &table.path)?;
        let solution = table
            .read(source, &manifest.groups)
            .with_context(|| format!("for the solution `{}`", table.path))?;
        solutions.push(solution);
    }
    let planning = match (manifest.version, manifest.default_plan) {
        (1, None) => Planning::Version1,
        (1, Some(_)) => bail!("`default_plan` needs `version = 2`, which also changes the tests"),
        (_, wanted) => Planning::Version2 { has_default_plan: wanted.unwrap_or(true) },
    };
    groups::check(&manifest.groups)?;
    let tests = own_tests(folder, &manifest.groups)?;
    let plan = plan::entries(&manifest.tests, &manifest.groups, &tests, |role, path| {
        locate(folder, role, path)
    })?;
    let names = tests.iter().map(|it| &it.name).chain(plan.iter().map(|it| &it.name));
    let mut warnings = groups::slips(&manifest.groups, &Vec::from_iter(names.map(String::as_str)))?;
    if let Some(whole @ SUSPECT_SECONDS..) = manifest.whole_time_limit {
        let meant = whole as f64 / 1000.0;
        warnings.push(format!("`time_limit` is in seconds; for {whole} ms, write {meant}"));
    }
    let blank = Problem::blank(&Path::new(".").join(folder).canonicalize()?);
    let stream_file =
        |key, name: Option<String>| name.as_deref().map(super::file_name).transpose().context(key);
    let validators = manifest.validator.iter().flat_map(Paths::all);
    let validators =
        validators.map(|path| program("validator", path)).collect::<Result<Vec<_>>>()?;
    let mut faults = Vec::new();
    let validation_tests = validation_tests(folder, &validators, &mut faults)?;
    Ok(Problem {
        faults,
        validation_tests,
        title: manifest.title.unwrap_or_else(|| blank.name.clone()),
        warnings,
        checker_args: manifest.checker_args,
        limits: Limits::new(
            manifest.time_limit.map_or(Ok(DEFAULT_TIME_LIMIT), super::time_limit)?,
            manifest.memory_limit.map_or(Ok(DEFAULT_MEMORY_LIMIT), super::memory_limit)?,
        ),
        checker,
        spec: manifest.spec.map(|path| locate(folder, "spec", &path)).transpose()?,
        validator: validators.first().cloned(),
        more_validators: validators.into_iter().skip(1).collect(),
        reference: optional("reference", manifest.reference)?.map(Reference::from),
        brute: optional("brute force", manifest.brute)?.map(Reference::from),
        solutions,
        interactor: optional("interactor", manifest.interactor)?,
        interactor_protocol: manifest.interactor_protocol.unwrap_or_default(),
        input_file: stream_file("input_file", manifest.input_file)?,
        output_file: stream_file("output_file", manifest.output_file)?,
        tests,
        groups: manifest.groups,
        plan,
        planning,
        graders,
        passes: manifest.passes,
        is_interactive: manifest.interactive,
        is_protocol_stated: manifest.checker_protocol.is_some(),
        ..blank
    })
}

fn graders(folder: &Path, table: &HashMap<String, Paths>) -> Result<Graders> {
    let mut graders = Graders::default();
    for (language, paths) in table {
        let files = paths
            .all()
            .iter()
            .map(|path| locate(folder, "grader", path))
            .collect::<Result<Vec<_>>>()?;
        // A misspelt language would leave its solutions without a grader, and so not compiling.
        let sources = files.iter().filter_map(|file| Source::file(file).ok());
        let keys = Vec::from_iter(sources.filter_map(|it| it.language_key()));
        if let Some(key) = keys.first().filter(|_| language != Graders::ANY_LANGUAGE) {
            ensure!(
                keys.contains(&language.as_str()),
                "`grader.{language}` is in another language; write `grader.{key}`"
            );
        }
        graders.files.insert(language.clone(), files);
    }
    Ok(graders)
}

/// The tests that are files in `samples/` and `tests/`.
fn own_tests(folder: &Path, groups: &[Group]) -> Result<Vec<Test>> {
    let mut tests = Vec::new();
    for (part, prefix) in [(folder.join("samples"), SAMPLES), (folder.join("tests"), "")] {
        if !part.is_dir() {
            continue;
        }
        for test in test_files::scan(&part)? {
            let name = format!("{prefix}{}", test.name);
            tests.push(Test { groups: groups_of(groups, &name)?, name, ..test });
        }
    }
    Ok(tests)
}

fn validation_tests(
    root: &Path,
    validators: &[Source],
    faults: &mut Vec<String>,
) -> Result<Vec<ValidationTest>> {
    let mut tests = Vec::new();
    for kind in ValidationKind::ALL {
        let folder = root.join(kind.folder());
        if folder.is_dir() {
            tests.extend(kind.tests_among(&folder, &test_files::files_under(&folder)?, faults));
        }
    }
    tests.iter_mut().for_each(|test| test.validators = validators.into());
    Ok(tests)
}

fn locate(folder: &Path, role: &str, relative: &str) -> Result<PathBuf> {
    let path = folder.join(relative);
    if !path.is_file() {
        let hint = hint::for_missing_file(folder, relative);
        bail!("the {role} `{relative}` is missing: there is no file {}{hint}", path.display());
    }
    // A path that climbs out of the folder reads better without the detour.
    let climbs = Path::new(relative).components().any(|part| part == Component::ParentDir);
    Ok(if climbs { path.canonicalize()? } else { path })
}
