//! From a PROGRAM as the user typed it to something that runs: languages and the build cache.

mod access;
mod advice;
mod cargo;
pub(crate) mod checktestdata;
mod compile;
mod crash;
mod debugger;
mod dialect;
mod header;
mod helpers;
mod includes;
mod language;
mod lines;
mod mirror;
mod parts;
pub(crate) mod portability;
mod project;
mod python2;
mod reach;
mod recipe;
mod scripts;
mod source;
mod specimen;
mod stage;
mod stub;
mod table;
mod tool;

use std::ffi::OsString;
use std::path::{Path, PathBuf, absolute};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::{fmt, io};

use anyhow::Context;

use crate::changes;
use crate::run::{Executable, Kind, UncaughtReport};
pub(crate) use access::{COPY_ROOT, is_header};
pub use crash::{CrashSite, crash_site};
pub(crate) use debugger::{DEBUG_INPUT, debugger};
use header::Choice;
pub use header::{Header, precompile_during, warm};
use language::Language;
pub(crate) use lines::unreached_lines;
pub(crate) use project::Project;
pub(crate) use source::Company;
use source::Form;
pub use source::{Source, is_source};
use tool::Place;

/// What the user adds to a compiler's command line. Java and Python ignore it.
#[derive(Clone, Debug, Default)]
pub struct BuildOptions {
    pub include_dirs: Vec<PathBuf>,
    pub flags: Vec<String>,
    /// Adds run-time checks where [`Source::can_sanitize`], and widens the limits to suit them.
    pub sanitize: bool,
    /// Confines the compiler, and every run of what it builds.
    pub sandbox: bool,
    /// Leaves even a [packaged](Source::packaged) program unconfined.
    pub trust_packages: bool,
    /// Once this is set, the compiler is stopped and the build ends in an error.
    pub is_abandoned: Arc<AtomicBool>,
}

/// A program that is ready to run.
#[derive(Clone, Debug)]
pub struct Program {
    pub source: Source,
    pub executable: Executable,
    /// Follows its sources, flags and arguments, but not the sandbox. An executable is only named.
    pub fingerprint: String,
    /// The precompiled header that a long search should build for it.
    pub header: Option<Box<Header>>,
}

#[derive(Debug, thiserror::Error)]
pub enum BuildError {
    /// The source is at fault; `message` is the compiler's.
    #[error("{source} does not compile:\n{message}")]
    Compile { r#source: String, message: String },
    /// The job could not be done: a missing compiler, an unwritable cache.
    #[error(transparent)]
    Other(#[from] anyhow::Error),
}

impl BuildError {
    fn compile(source: impl fmt::Display, message: String) -> Self {
        Self::Compile { source: source.to_string(), message }
    }
}

impl From<io::Error> for BuildError {
    fn from(error: io::Error) -> Self {
        Self::Other(error.into())
    }
}

/// Builds `source`, or finds it in the cache. Any number of builds may run side by side.
pub fn build(source: &Source, options: &BuildOptions) -> Result<Program, BuildError> {
    source.files().for_each(changes::depend_on);
    if let Some(path) = source.path()
        && source.is_checktestdata()
    {
        let script = build(&checktestdata::convert(source, path)?, options)?;
        return Ok(Program { source: source.clone(), ..script });
    }
    let options = &mut options.clone();
    if let Some(folders) = &source.package_dirs {
        options.sandbox |= !options.trust_packages;
        options.include_dirs.extend_from_slice(folders);
    }
    if let Some(language) = source.language() {
        options.include_dirs.extend(language.include_folders());
    }
    options.flags.splice(..0, source.flags.iter().cloned());
    let headers = match &source.form {
        Form::File { path, language: Some(language), .. } if !source.is_traced => {
            Choice::of(source, path, language, options)
        }
        _ => None,
    };
    let built = make(source, options, headers.as_ref());
    let (mut executable, fingerprint) = built.map_err(|error| match error {
        BuildError::Compile { message, .. } => {
            BuildError::compile(source, advice::with_advice(message, options.sandbox))
        }
        BuildError::Other(error) => error.context(format!("cannot build {source}")).into(),
    })?;
    executable.variables.extend_from_slice(&source.variables);
    let header = headers.and_then(|headers| headers.to_build_ahead()).map(Box::new);
    Ok(Program { source: source.clone(), executable, fingerprint, header })
}

/// Returns how to start `source`, with its fingerprint.
fn make(
    source: &Source,
    options: &BuildOptions,
    headers: Option<&Choice>,
) -> Result<(Executable, String), BuildError> {
    let may_meet_stranger = source.company.has_stranger && !options.trust_packages;
    let place = if options.sandbox || may_meet_stranger { Place::Root } else { Place::Current };
    let (path, language, args) = match &source.form {
        Form::File { path, language, args } => (path, *language, args),
        Form::Command { name, args } => {
            return Ok(command(&on_path(name, place)?, args, options)?);
        }
    };
    let staged = source.parts.stage(path, language)?;
    match (language, &staged) {
        (Some(language), _) => {
            compile::compile(source, path, staged.as_ref(), language, options, headers, place)
        }
        (None, Some(staged)) => scripts::build(&staged.folder, args, options),
        (None, None) => Ok(command(path, args, options)?),
    }
}

fn on_path(name: &str, place: Place) -> anyhow::Result<PathBuf> {
    match Language::unwrapped(name, place) {
        Some(interpreter) => Ok(interpreter.to_owned()),
        None => which::which(name).with_context(|| format!("`{name}` is not on PATH")),
    }
}

fn command(
    program: &Path,
    args: &[String],
    options: &BuildOptions,
) -> anyhow::Result<(Executable, String)> {
    // The scratch folder mirrors the current one, but has a different parent.
    let anchor = |arg: &String| match absolute(arg) {
        Ok(path) if Path::new(arg).starts_with("..") && path.exists() => path.into(),
        _ => OsString::from(arg),
    };
    let (mut program, mut args) = (absolute(program)?, args.to_vec());
    let fingerprint = format!("{program:?} {args:?}");
    if options.sandbox {
        program = mirror::within_reach(&program)?;
        args = mirror::args_within_reach(&args)?;
    }
    let sandbox =
        options.sandbox.then(|| access::toolchain(&program).reading(access::named_files(&args)));
    let executable = Executable::new(&program, args.iter().map(anchor), Kind::Command);
    let sandbox = sandbox.map(Into::into);
    Ok((Executable { sandbox, uncaught: any_uncaught(), ..executable }, fingerprint))
}

/// The reports that show a crash in a program whose language is unknown. A runtime that also
/// prints its report for an exception that is caught is left out.
fn any_uncaught() -> Vec<UncaughtReport> {
    let languages = table::languages().unwrap_or_default().iter();
    let certain = languages.filter(|language| language.catches.is_none());
    certain.flat_map(|language| language.uncaught.clone()).collect()
}
