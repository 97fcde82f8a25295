//! How a package's judge builds a source: its grader, entry point, standard and interpreter.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, PoisonError};

use super::language::Language;
use super::parts::{self, GraderFile};
use super::source::{Form, Source};
use super::{checktestdata, tool};
use crate::text;

/// Libraries that are installed for CPython alone.
const CPYTHON_LIBRARIES: [&str; 2] = ["numpy", "scipy"];

impl Source {
    /// The same solution, built together with the files of a grader.
    pub(crate) fn with_grader(mut self, files: &[PathBuf]) -> Self {
        let files = files.iter().filter(|file| file.is_file());
        self.parts.grader = files.map(|file| GraderFile::declared(file)).collect();
        self
    }

    /// The same solution, built together with `files`, which keep their paths within `folder`.
    /// They may be a library as well as a grader.
    pub(crate) fn with_included(mut self, folder: &Path, files: &[PathBuf]) -> Self {
        self.parts.grader = files.iter().map(|file| GraderFile::included(folder, file)).collect();
        self
    }

    /// The same folder, started from the file or class of this name if it has one.
    pub(crate) fn with_entry_point(mut self, name: &str) -> Self {
        let class = name.rsplit('.').next().unwrap_or(name);
        let is_it = |file: &&Path| file.ends_with(name) || parts::stem(file) == class;
        if let (Some(entry), Form::File { path, .. }) =
            (self.parts.files().find(is_it), &mut self.form)
        {
            *path = entry.to_owned();
        }
        self
    }

    /// The same program, built as the C++ of this year, such as 17, if it is in C++ and has no
    /// standard yet. A compiler that is too old for that standard keeps its usual one.
    pub(crate) fn with_standard(self, year: u32) -> Self {
        // Compilers keep the name that a standard had as a draft, and older ones know no other.
        let name = match year {
            20 => "2a".to_owned(),
            21..90 => "2b".to_owned(),
            _ => format!("{year:02}"),
        };
        if self.flags.iter().any(|flag| flag.starts_with("-std=")) {
            return self;
        }
        self.with_flag("cpp", &format!("-std=gnu++{name}"))
    }

    /// The same program with one more flag, if it is in the language `key` and its compiler knows
    /// the flag.
    pub(crate) fn with_flag(mut self, key: &str, flag: &str) -> Self {
        if let Some(language) = self.language().filter(|language| language.key == key)
            && !self.flags.iter().any(|own| own == flag)
            && knows_flag(language, flag)
        {
            self.flags.push(flag.to_owned());
        }
        self
    }

    /// The same program in the language `key`, whatever its ending, if there is such a language.
    pub(crate) fn in_language(mut self, key: &str) -> Option<Self> {
        let Form::File { language, .. } = &mut self.form else { return None };
        *language = Some(Language::named(key)?);
        Some(self)
    }

    /// The same program, run by PyPy if it is in Python and that is installed.
    pub(crate) fn preferring_pypy(self) -> Self {
        if self.language().is_none_or(|language| language.key != "python") {
            return self;
        }
        let needs_cpython = self.files().any(|file| {
            CPYTHON_LIBRARIES.iter().any(|name| parts::imports(&text::read_lossy(file), name))
        });
        let in_pypy = self.clone().in_language("pypy").filter(Self::has_toolchain);
        match in_pypy {
            Some(in_pypy) if !needs_cpython => in_pypy,
            _ => self,
        }
    }

    /// Whether it is in Python, and PyPy is not there to run it.
    pub(crate) fn lacks_pypy(&self) -> bool {
        self.grader_key() == Some("python")
            && Language::named("pypy").is_none_or(|pypy| pypy.tool().is_err())
    }

    /// The same script in CPython, if only a package chose PyPy for it.
    pub(crate) fn without_pypy(&self) -> Option<Self> {
        let own = Language::of(self.path()?).ok()??;
        if self.language()?.key != "pypy" || own.key != "python" {
            return None;
        }
        self.clone().in_language("python")
    }

    /// Whether its compiler or interpreter is installed, if it needs one.
    pub(crate) fn has_toolchain(&self) -> bool {
        if self.is_checktestdata() {
            return checktestdata::is_installed();
        }
        self.language().is_none_or(Language::is_installed)
    }

    /// Its compiler or interpreter.
    pub(crate) fn tool(&self) -> Option<&'static Path> {
        self.language()?.tool().ok()
    }

    /// Its name, with that of its language.
    pub(crate) fn name_and_language(&self) -> String {
        match self.language() {
            Some(language) => format!("{self} ({})", language.name),
            None => self.to_string(),
        }
    }

    /// The key of the language whose graders it takes.
    pub(crate) fn grader_key(&self) -> Option<&'static str> {
        match self.language()?.key.as_str() {
            "pypy" => self.language_key(),
            key => Some(key),
        }
    }

    /// The package's program `listed`, under the name and with the arguments of this one.
    pub(crate) fn built_like(&self, listed: &Self) -> Self {
        let folders = listed.package_dirs.as_deref().unwrap_or_default();
        listed.clone().packaged(self.to_string(), folders).with_args(self.args())
    }

    pub(crate) fn is_from_package(&self) -> bool {
        self.package_dirs.is_some()
    }
}

/// Whether the C++ compiler takes `flag`. A flag that it refused would pass for a fault of the
/// source. Other compilers are not asked.
fn knows_flag(language: &Language, flag: &str) -> bool {
    static ANSWERS: LazyLock<Mutex<HashMap<String, bool>>> = LazyLock::new(Mutex::default);
    let ("cpp", Ok(compiler)) = (language.key.as_str(), language.tool()) else { return true };
    let mut answers = ANSWERS.lock().unwrap_or_else(PoisonError::into_inner);
    *answers.entry(flag.to_owned()).or_insert_with(|| {
        let args = [flag, "-E", "-x", "c++", "/dev/null"].map(Into::into);
        let reply = tool::call(compiler, args.into(), tool::Place::Root, None, &|| false);
        !reply.is_ok_and(|reply| reply.complaint.is_some())
    })
}
