//! One language: how its sources are recognised, built and run. Its fields are explained in `languages.toml`.

use std::ffi::OsString;
use std::fs::File;
use std::io::{BufRead, Read};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::table::languages;
use super::tool::{self, Place};
use crate::run::{RuntimeOverhead, UncaughtReport};
use crate::text;

const FLAGS: &str = "{flags}";
const OTHERS: &str = "{others}";
const HOST: &str = "{host}";

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Language {
    /// Its heading in `languages.toml`.
    #[serde(skip)]
    pub key: String,
    pub name: String,
    pub extensions: Vec<String>,
    shebang: Option<String>,
    pub tools: Vec<String>,
    sibling: Option<String>,
    unwrap: Vec<String>,
    pub interpreted: bool,
    pub compile: Vec<String>,
    flags: Vec<String>,
    pub include: Option<String>,
    include_dirs: Vec<PathBuf>,
    pub debug: Vec<String>,
    #[serde(rename = "static")]
    pub static_flags: Vec<String>,
    pub stub: bool,
    pub link: Option<String>,
    pub watch: Vec<String>,
    pub run: Vec<String>,
    pub host: Vec<String>,
    pub compile_host: Vec<String>,
    pub trace: Vec<String>,
    pub specimen: Option<String>,
    pub needs: Option<String>,
    pub cache_variable: Option<String>,
    pub allowance: RuntimeOverhead,
    pub sanitize: Option<Sanitize>,
    pub uncaught: Vec<UncaughtReport>,
    pub catches: Option<String>,
    /// The tool as it is found from each [`Place`].
    #[serde(skip)]
    found_tools: [OnceLock<Option<PathBuf>>; 2],
}

/// What changes in a build with run-time checks.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sanitize {
    pub flags: Vec<String>,
    pub hasty: Vec<String>,
    pub allowance: RuntimeOverhead,
}

impl Language {
    /// The language of a file, by its ending. A `#!` line may then choose a variant, such as PyPy.
    pub fn of(path: &Path) -> Result<Option<&'static Self>> {
        let languages = languages()?;
        Ok(Self::by_ending(path).map(|by_ending| {
            let line = shebang(path).unwrap_or_default();
            let is_named = |language: &&Self| language.shebang.iter().any(|s| line.contains(s));
            languages.iter().find(is_named).unwrap_or(by_ending)
        }))
    }

    pub fn by_ending(path: &Path) -> Option<&'static Self> {
        let extension = match path.extension()?.to_str()? {
            // The one ending whose case matters.
            "C" => "cpp".to_owned(),
            other => other.to_lowercase(),
        };
        languages().ok()?.iter().find(|language| language.extensions.contains(&extension))
    }

    pub fn named(key: &str) -> Option<&'static Self> {
        languages().ok()?.iter().find(|language| language.key == key)
    }

    /// Whether `file` can be a source of a program in this language.
    pub fn builds(&self, file: &Path) -> bool {
        let pairs = [("cpp", "c"), ("pypy", "python"), ("python2", "python")];
        Self::by_ending(file)
            .is_some_and(|own| own.key == self.key || pairs.contains(&(&self.key, &own.key)))
    }

    /// The known file endings, as text for a message.
    pub fn endings() -> Result<String> {
        let endings = languages()?.iter().map(|language| format!(".{}", language.extensions[0]));
        Ok(endings.collect::<Vec<_>>().join(", "))
    }

    /// Checks the entry named `key`, and settles what it leaves open.
    pub fn completed(mut self, key: &str) -> Result<Self> {
        for (field, words) in
            [("extensions", &self.extensions), ("tools", &self.tools), ("run", &self.run)]
        {
            ensure!(!words.is_empty(), "a language needs a list `{field} = [...]`");
        }
        ensure!(
            ![FLAGS, HOST].contains(&&*self.run[0]),
            "`run` must start with a program, such as \"{{tool}}\""
        );
        self.key = key.to_owned();
        if self.name.is_empty() {
            self.name = key.to_owned();
        }
        for extension in &mut self.extensions {
            *extension = extension.trim_start_matches('.').to_lowercase();
        }
        self.interpreted |= self.compile.is_empty();
        if !self.flags.is_empty() {
            let (command, at) = [&mut self.compile, &mut self.run]
                .into_iter()
                .find_map(|words| words.iter().position(|word| word == FLAGS).map(|at| (words, at)))
                .context(
                    "`flags` needs a \"{flags}\" in `compile` or `run`, to mark their place",
                )?;
            command.splice(at..at, self.flags.drain(..));
        }
        Ok(self)
    }

    /// The folders that the user's `languages.toml` names, from the home folder on.
    pub fn include_folders(&self) -> impl Iterator<Item = PathBuf> {
        let home = std::env::home_dir().unwrap_or_default();
        self.include_dirs
            .iter()
            .map(move |folder| home.join(folder.strip_prefix("~").unwrap_or(folder)))
    }

    /// The real interpreter behind `name`, if that is one that tends to be a slow wrapper.
    pub fn unwrapped(name: &str, place: Place) -> Option<&'static Path> {
        let mut wrapped = languages().ok()?.iter().filter(|language| !language.unwrap.is_empty());
        let language = wrapped.find(|language| language.tools[0] == name)?;
        tool::find(name).and(language.tool_from(place).ok())
    }

    /// The command of a warm start through a host, if it has one.
    pub fn host_command(&self) -> Option<Vec<String>> {
        let at = self.run.iter().position(|word| word == HOST)?;
        (!self.host.is_empty()).then(|| [&self.run[..at], &self.host].concat())
    }

    /// The compiler or interpreter, whatever the current folder holds.
    pub fn tool(&self) -> Result<&Path> {
        self.tool_from(Place::Root)
    }

    /// Whether it has a tool. A version manager's wrapper with nothing behind it is none.
    pub fn is_installed(&self) -> bool {
        self.tool().is_ok_and(|tool| self.unwrap.is_empty() || !tool::is_script(tool))
    }

    /// The compiler or interpreter that a version manager chooses in `place`, looked up once.
    pub fn tool_from(&self, place: Place) -> Result<&Path> {
        let found = self.found_tools[place as usize].get_or_init(|| {
            let path = self.tools.iter().find_map(tool::find)?;
            if let Some(sibling) = &self.sibling {
                let beside = path.canonicalize().ok()?.with_file_name(sibling);
                return tool::find(beside).or_else(|| tool::find(sibling));
            }
            Some(tool::behind_wrapper(&path, &self.unwrap, place).unwrap_or(path))
        });
        found.as_deref().with_context(|| {
            let tools = self.tools.join(" or ");
            format!("{} needs {tools} on PATH; install it, or give a built program", self.name)
        })
    }
}

/// The file's first line, if it names an interpreter.
fn shebang(path: &Path) -> Option<String> {
    let file = path.is_file().then(|| File::open(path))?.ok()?;
    let mut start = Vec::new();
    file.take(256).read_to_end(&mut start).ok()?;
    let line = text::decode(&start).lines().next()?.ok()?;
    line.starts_with("#!").then_some(line)
}

/// What the placeholders in a command stand for.
pub struct Placeholders<'a> {
    pub tool: &'a Path,
    pub source: &'a Path,
    pub out: &'a Path,
    pub flags: &'a [OsString],
    pub others: &'a [PathBuf],
}

impl<'a> Placeholders<'a> {
    pub fn new(tool: &'a Path, source: &'a Path, out: &'a Path) -> Self {
        Self { tool, source, out, flags: &[], others: &[] }
    }

    pub fn fill(&self, template: &[String]) -> Vec<OsString> {
        let paths = [("{tool}", self.tool), ("{source}", self.source), ("{out}", self.out)];
        let fill_word = |word: &String| {
            match word.as_str() {
                FLAGS => return self.flags.to_vec(),
                OTHERS => return self.others.iter().map(Into::into).collect(),
                HOST => return Vec::new(),
                _ => {}
            }
            let filled = paths.iter().find_map(|(name, path)| {
                let (before, after) = word.split_once(name)?;
                Some([before.as_ref(), path.as_os_str(), after.as_ref()].into_iter().collect())
            });
            vec![filled.unwrap_or_else(|| word.into())]
        };
        template.iter().flat_map(fill_word).collect()
    }
}
