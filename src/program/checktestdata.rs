//! Validators in the Checktestdata language, which PyPI's `checktestdata` turns into Python.
//!
//! The script that it writes needs no library and exits with 42 or 43. So it is converted once, and
//! then built, confined and started warm like any other. The converter itself only parses, and runs
//! nothing of the grammar, so it needs no sandbox.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use anyhow::anyhow;

use super::language::Language;
use super::recipe::Recipe;
use super::tool::{self, Place, Reply};
use super::{BuildError, Source};
use crate::{files, text};

pub const HOW_TO_INSTALL: &str = "install it with `pip install checktestdata`, or with pipx";
const KEY: &str = "checktestdata";
const SCRIPT: &str = "validator.py";
/// A package's flags are meant for its other validators, and the script would take one for a file.
const DROP_ARGUMENTS: &[u8] = b"import sys; del sys.argv[1:]\n";

/// pipx leaves only the command within reach, and `pip install --user` may leave only the module.
static CONVERTER: LazyLock<Option<Converter>> = LazyLock::new(|| {
    Converter::probe(KEY, &[]).or_else(|| Converter::probe("python", &["-m", KEY]))
});

struct Converter {
    tool: &'static Path,
    first_args: &'static [&'static str],
    version: String,
}

impl Converter {
    /// The converter that the tool of the language `key` starts, if that works.
    fn probe(key: &str, first_args: &'static [&'static str]) -> Option<Self> {
        let tool = Language::named(key)?.tool().ok()?;
        let converter = Self { tool, first_args, version: String::new() };
        let version = converter.call(vec!["--version".into()]).ok()?.output(KEY).ok()?;
        Some(Self { version, ..converter })
    }

    fn call(&self, args: Vec<OsString>) -> anyhow::Result<Reply> {
        let args = self.first_args.iter().map(OsString::from).chain(args).collect();
        tool::call(self.tool, args, Place::Root, None, &|| false)
    }
}

impl Source {
    pub(crate) fn is_checktestdata(&self) -> bool {
        self.language().is_some_and(|language| language.key == KEY)
    }
}

pub fn is_installed() -> bool {
    CONVERTER.is_some()
}

/// The Python script that does what `source`, whose file is `path`, says.
pub fn convert(source: &Source, path: &Path) -> Result<Source, BuildError> {
    let converter = CONVERTER
        .as_ref()
        .ok_or_else(|| anyhow!("{source} needs Checktestdata to run; {HOW_TO_INSTALL}"))?;
    let grammar = text::decode(&files::read(path)?);
    let mut recipe = Recipe::default();
    recipe.add(KEY).add(&converter.version).add_bytes(DROP_ARGUMENTS).add_bytes(&grammar);
    let folder = recipe.fetch(|out| {
        let (copy, script) = (out.join("validator.ctd"), out.join(SCRIPT));
        fs::write(&copy, &grammar)?;
        let args = vec![copy.into(), "--convert".into(), script.clone().into()];
        converter.call(args)?.output(source)?;
        fs::write(&script, [DROP_ARGUMENTS, &files::read(&script)?].concat())?;
        Ok(Vec::new())
    })?;
    let mut script =
        Source::file(&folder.join(SCRIPT))?.in_language("python").expect("it is built in");
    script.package_dirs = source.package_dirs.as_ref().map(|_| Vec::new());
    Ok(script.in_company(source.company))
}
