//! Tells an old package's Python 2 from Python 3, which has the same file ending.

use std::path::{Path, absolute};

use regex_lite::Regex;

use super::Source;
use super::language::Language;
use super::tool::{self, Place};
use crate::text;

/// `print x` and `except Error, name:`. Prose in a string may look the same.
const OLD_SYNTAX: &str = r"(?m)(^|[:;])[ \t]*(print[ \t]+[^\s(=]|except [\w.]+ *, *\w+:)";
const OLD_CALL: &str = r"(?m)^[^#\n]*\b(raw_input|xrange)\(";
/// Signs that a script defines those functions, or calls them only where they exist.
const SERVES_BOTH: &str =
    r"\b(raw_input|xrange) *[=,]|(def|import) (raw_input|xrange)|version_info|NameError";
const PARSE: &str = "import ast, sys; ast.parse(open(sys.argv[1], 'rb').read())";

impl Source {
    /// The same script in Python 2 if its `#!` line asks for that. If that names no version and
    /// `may_be_old` is set, its code decides.
    pub(crate) fn in_its_python(self, may_be_old: bool) -> Self {
        let Some(path) = self.path() else { return self };
        if self.language().is_none_or(|language| language.key != "python") {
            return self;
        }
        let code = text::read_lossy(path);
        let shebang = code.lines().next().filter(|line| line.starts_with("#!")).unwrap_or_default();
        let is_old = shebang.contains("python2")
            || may_be_old && !shebang.contains("python3") && fails_in_python_3(path, &code);
        if !is_old {
            return self;
        }
        self.in_language("python2").expect("it is built in")
    }
}

fn fails_in_python_3(path: &Path, code: &str) -> bool {
    let has = |pattern| Regex::new(pattern).expect("a valid pattern").is_match(code);
    has(OLD_CALL) && !has(SERVES_BOTH) || has(OLD_SYNTAX) && has_syntax_error(path)
}

fn has_syntax_error(path: &Path) -> bool {
    let python = Language::named("python").and_then(|language| language.tool().ok());
    let (Some(python), Ok(path)) = (python, absolute(path)) else { return false };
    let args = vec!["-IS".into(), "-c".into(), PARSE.into(), path.into()];
    tool::call(python, args, Place::Root, None, &|| false)
        .is_ok_and(|reply| reply.complaint.is_some())
}
