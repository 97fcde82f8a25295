//! Finds a package's validators, and the files that it includes with every submission.

use std::path::{Path, PathBuf};
use std::slice;

use anyhow::{Result, bail};

use super::data::Folder;
use super::settings::Settings;
use crate::files;
use crate::problem::package::{NO_TOOLCHAIN, Package};
use crate::problem::{Graders, Problem, Protocol};
use crate::program::{Source, checktestdata};

/// The year of the C++ that problemtools builds.
const STANDARD: u32 = 23;
pub const UNRUNNABLE: &str = "as in no language that refute runs";
/// The endings of sources that a judge may run, and refute by default does not.
const OTHER_CODE_ENDINGS: &str = "adb cl cob cr cs d dart erl ex f90 fs hs jl lisp lua m ml nim \
    pas php pl pm rb rkt scala sh swift ts vb viva zig";

pub fn output_validator(package: &Package, is_legacy: bool) -> Result<Source> {
    if let Some(source) = program(package, &package.root.join("output_validator"), is_legacy)? {
        return Ok(source);
    }
    let mut found = Vec::new();
    for path in [package.list("output_validator")?, package.list("output_validators")?].concat() {
        match program(package, &path, is_legacy)? {
            Some(source) => found.push(source),
            None if holds_other_code(package, &path)? => {
                bail!("{} is not supported, {UNRUNNABLE}", package.name(&path))
            }
            // It is a README, a header or the like.
            None => {}
        }
    }
    match &found[..] {
        [] => bail!("the problem needs an output validator, but has none that refute runs"),
        [only] => Ok(only.clone()),
        several => bail!(
            "several output validators are not supported; keep one of {}",
            Vec::from_iter(several.iter().map(Source::to_string)).join(", ")
        ),
    }
}

/// Whether a file or folder that refute cannot run is a program all the same.
pub fn holds_other_code(package: &Package, path: &Path) -> Result<bool> {
    let files = if path.is_dir() { package.files_below(path)? } else { vec![path.to_owned()] };
    let mut endings = files.iter().filter_map(|file| file.extension());
    Ok(endings.any(|ending| OTHER_CODE_ENDINGS.split(' ').any(|other| ending == other)))
}

/// An input validator, whose settings go by its `path`.
pub struct InputValidator {
    path: PathBuf,
    source: Source,
}

impl InputValidator {
    fn args(&self, settings: &Settings) -> Vec<String> {
        settings.arguments("input_validator", &self.path)
    }

    /// The program, with the arguments that these settings give it.
    pub fn under(&self, settings: &Settings) -> Source {
        self.source.clone().with_args(&self.args(settings))
    }
}

/// The input validators that can run here. The others are named in the problem's warnings.
pub fn input_validators(
    package: &Package,
    is_legacy: bool,
    problem: &mut Problem,
) -> Result<Vec<InputValidator>> {
    let mut validators = Vec::new();
    for path in
        [package.list("input_validators")?, package.list("input_format_validators")?].concat()
    {
        let name = package.name(&path);
        match program(package, &path, is_legacy)? {
            Some(source) if source.has_toolchain() => {
                validators.push(InputValidator { path, source });
                continue;
            }
            Some(source) if source.is_checktestdata() => problem.warnings.push(format!(
                "left out, as it needs Checktestdata: {name}; {}",
                checktestdata::HOW_TO_INSTALL
            )),
            Some(source) => problem.leave_out(NO_TOOLCHAIN, &[source.name_and_language()]),
            None => {
                problem.leave_out(UNRUNNABLE, slice::from_ref(&name));
                if !holds_other_code(package, &path)? {
                    continue;
                }
            }
        }
        problem.unrun_validators.push(name);
    }
    Ok(validators)
}

pub fn add_input_validators(validators: &[InputValidator], data: &Folder, problem: &mut Problem) {
    let (mut general, mut for_tests) = (Vec::new(), Vec::new());
    let tests = data.tests();
    for validator in validators {
        let source = validator.source.clone();
        let args = Vec::from_iter(tests.iter().map(|(_, settings)| validator.args(settings)));
        if args.iter().all(|own| *own == args[0]) {
            general.push(source.with_args(args.first().map_or(&[], Vec::as_slice)));
            continue;
        }
        // Nothing says which arguments suit an input that is not a test.
        let keys = tests.iter().map(|(test, _)| (test.name.clone(), source.to_string()));
        problem.validator_args.extend(keys.zip(args));
        for_tests.push(source);
    }
    problem.validator_protocol = Protocol::Kattis;
    problem.set_validators(general);
    problem.more_validators.extend(for_tests);
}

/// The files in `include/LANGUAGE/`.
pub fn add_included(package: &Package, graders: &mut Graders) -> Result<()> {
    for folder in package.list("include")?.into_iter().filter(|path| path.is_dir()) {
        let language = language_key(&files::name(&folder)).to_owned();
        if !graders.files.contains_key(&language) {
            graders.files.insert(language.clone(), package.files_below(&folder)?);
            graders.included.insert(language, folder);
        }
    }
    Ok(())
}

/// refute's name for the language that has this code in the package format.
pub fn language_key(code: &str) -> &str {
    match code {
        "python3" | "python3numpy" => "python",
        other => other,
    }
}

/// A program is a file or a folder. A legacy package may be from when `python` meant Python 2.
pub fn program(package: &Package, path: &Path, is_legacy: bool) -> Result<Option<Source>> {
    let source = any_program(package, path)?;
    Ok(source.map(|source| source.in_its_python(is_legacy).with_standard(STANDARD)))
}

/// The same for a program whose language is stated, by the format's `code` for it.
pub fn program_in(package: &Package, path: &Path, code: &str) -> Result<Option<Source>> {
    Ok(any_program(package, path)?.and_then(|source| source.in_language(language_key(code))))
}

fn any_program(package: &Package, path: &Path) -> Result<Option<Source>> {
    if !path.is_dir() {
        return Ok(package.source(path, &[]));
    }
    // This checks that no link in it leads outside the package.
    package.list(path)?;
    Ok(Source::folder(path)?.map(|it| {
        let name = it.path().map_or_else(|| package.name(path), |main| package.name(main));
        it.packaged(name, &[path.to_owned()])
    }))
}
