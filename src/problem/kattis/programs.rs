//! Finds a package's validators, and the files that it includes with every submission.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::data::Folder;
use crate::files;
use crate::problem::package::Package;
use crate::problem::{FullProblem, Graders};
use crate::program::Source;

pub const UNRUNNABLE: &str = "as in no language that refute runs";

pub fn output_validator(package: &Package) -> Result<Source> {
    if let Some(source) = program(package, &package.root.join("output_validator"))? {
        return Ok(source);
    }
    match &[package.list("output_validator")?, package.list("output_validators")?].concat()[..] {
        [] => bail!("the problem needs an output validator, but has none"),
        [only] => program(package, only)?
            .with_context(|| format!("{} is not supported, {UNRUNNABLE}", package.name(only))),
        _ => bail!("an output validator of several programs is not supported"),
    }
}

pub fn add_input_validators(
    package: &Package,
    data: &Folder,
    problem: &mut FullProblem,
) -> Result<()> {
    let (mut general, mut for_tests, mut unrunnable) = (Vec::new(), Vec::new(), Vec::new());
    let tests = data.tests();
    for path in
        [package.list("input_validators")?, package.list("input_format_validators")?].concat()
    {
        let Some(source) = program(package, &path)? else {
            unrunnable.push(package.name(&path));
            continue;
        };
        let args =
            Vec::from_iter(tests.iter().map(|(_, it)| it.arguments("input_validator", &path)));
        if args.iter().all(|it| *it == args[0]) {
            general.push(source.with_args(args.first().map_or(&[], Vec::as_slice)));
            continue;
        }
        // Nothing says which arguments suit an input that is not a test.
        let keys = tests.iter().map(|(test, _)| (test.name.clone(), source.to_string()));
        problem.own_validator_args.extend(keys.zip(args));
        for_tests.push(source);
    }
    problem.set_validators(general);
    problem.more_validators.extend(for_tests);
    problem.leave_out(UNRUNNABLE, &unrunnable);
    Ok(())
}

/// The files in `include/LANGUAGE/`.
pub fn graders(package: &Package) -> Result<Graders> {
    let mut graders = Graders::default();
    for folder in package.list("include")? {
        let language = match files::name(&folder).as_str() {
            "python3" | "python3numpy" => "python".to_owned(),
            other => other.to_owned(),
        };
        graders.0.entry(language).or_insert(package.list(&folder)?);
    }
    Ok(graders)
}

/// A program is a file or a folder.
pub fn program(package: &Package, path: &Path) -> Result<Option<Source>> {
    if !path.is_dir() {
        return Ok(package.source(path, &[]).filter(|_| !is_python_2(path)));
    }
    // This checks that no link in it leads outside the package.
    package.list(path)?;
    let source = Source::folder(path)?.filter(|it| !it.path().is_some_and(is_python_2));
    Ok(source.map(|it| {
        let name = it.path().map_or_else(|| package.name(path), |main| package.name(main));
        it.packaged(name, &[path.to_owned()])
    }))
}

fn is_python_2(path: &Path) -> bool {
    let text = fs::read_to_string(path).unwrap_or_default();
    text.lines().next().is_some_and(|line| line.starts_with("#!") && line.contains("python2"))
}
