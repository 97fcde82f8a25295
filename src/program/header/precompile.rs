//! Runs g++ to make a precompiled header, and checks that a source cannot tell that it is there.
//!
//! g++ does not store the state of `#pragma GCC optimize` and `target` in a precompiled header. So
//! the source is compiled whole, and goes through its preamble a second time. Its pragmas then take
//! effect as usual, and include guards skip the headers. For that, the header ends with the options
//! as they were at its start, and [`RESET`] does the same for macros.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::preamble::split_word;
use super::{Header, NAME, RESET};
use crate::program::compile::prerequisites;
use crate::program::language::Placeholders;
use crate::program::tool::{self, Place};
use crate::program::{BuildError, access};
use crate::{files, text};

/// Each macro's `#define` line, by its name.
type Macros = BTreeMap<String, String>;

pub struct Precompiler<'a> {
    pub header: &'a Header,
    pub out: &'a Path,
    pub cancel: &'a (dyn Fn() -> bool + Sync),
}

impl Precompiler<'_> {
    /// Fills the folder `out`, and returns the files that went into the header.
    pub fn run(&self) -> Result<Vec<PathBuf>, BuildError> {
        let Self { header, out, .. } = *self;
        let preamble = &header.preamble;
        // g++ reads this file if it passes over the precompiled one.
        let stand_in = header.stand_in(out);
        let passage = if header.is_offered() {
            format!("#include_next <{NAME}>\n")
        } else {
            "#error the precompiled header does not fit\n".to_owned()
        };
        files::write_whole(&stand_in, passage.as_bytes())?;
        for (name, text) in header.helpers() {
            fs::write(out.join(name), text)?;
        }
        let mut text = preamble.text.clone();
        if preamble.sets_options() {
            text = format!("#pragma GCC push_options\n{text}#pragma GCC pop_options\n");
        }
        let inputs = prerequisites(&self.call("c++-header", &text, vec!["-c".into()])?);
        // A wrapper for a header that does not exist would change what `__has_include` says.
        let was_read = |name: &&str| inputs.iter().any(|input| input.ends_with(name));
        if preamble.sets_options() {
            for (number, name) in preamble.headers().filter(was_read).enumerate() {
                files::write_whole(
                    &out.join("include").join(name),
                    wrapper(name, number).as_bytes(),
                )?;
            }
        }
        fs::rename(out.join("program"), header.product(out))?;
        if header.is_offered() {
            return Ok(inputs);
        }

        let initial = self.macros("", &[])?;
        let expected = self.macros(&preamble.text, &[])?;
        // A pragma can leave macros such as `__FAST_MATH__` behind, which a source would not see.
        let loaded = self.macros("", &[&stand_in])?;
        let names = loaded.keys().chain(expected.keys());
        let altered = names.filter(|name| loaded.get(*name) != expected.get(*name));
        let mut reset = String::new();
        for name in BTreeSet::from_iter(altered.map(String::as_str).chain(preamble.macros())) {
            reset += &format!("#undef {name}\n{}\n", initial.get(name).map_or("", String::as_str));
        }
        fs::write(out.join(RESET), reset)?;

        // The second pass goes wrong if, say, a system header replaces one of the source's macros.
        if self.macros(&preamble.text, &[&stand_in, &out.join(RESET)])? != expected {
            return Err(BuildError::compile("the preamble", "a header changes its meaning".into()));
        }
        Ok(inputs)
    }

    /// The macros that are defined after the files `before` and then `text`.
    fn macros(&self, text: &str, before: &[&Path]) -> Result<Macros, BuildError> {
        let mut args = Vec::from(["-E", "-dM", "-fpch-preprocess"].map(OsString::from));
        args.extend(before.iter().flat_map(|file| ["-include".into(), file.into()]));
        self.call("c++", text, args)?;
        let listing = self.out.join("program");
        let lines = text::read_lossy(&listing);
        fs::remove_file(listing)?;
        let named = |line: &str| {
            Some((split_word(line.strip_prefix("#define ")?).0.to_owned(), line.to_owned()))
        };
        // With these, one C header asks another for a part of itself. A second pass may clear one.
        let lasting = lines.lines().filter(|line| !line.starts_with("#define __need_"));
        Ok(lasting.filter_map(named).collect())
    }

    /// Runs the header's command, after `args`, on `text` in the language `kind`.
    fn call(&self, kind: &str, text: &str, mut args: Vec<OsString>) -> Result<String, BuildError> {
        let Self { header, out, cancel } = *self;
        let source = &out.join("directives.h");
        fs::write(source, text)?;
        let command = Placeholders::new(header.tool, source, out).fill(&header.command);
        args.extend(command.into_iter().map(|word| if word == "c++" { kind.into() } else { word }));
        let sandbox = header.is_confined.then(|| access::toolchain(header.tool).writing([out]));
        tool::call(header.tool, args, Place::Root, sandbox, cancel)?.output("the preamble")
    }
}

/// What the second pass reads in place of the system header `name`.
///
/// With both `target` and `optimize("Ofast")`, g++ may give the first function that is defined other
/// options than the rest, and then inlines nothing into it. That is normally one of a header's. The
/// second pass skips those, so an unused function takes their place.
fn wrapper(name: &str, number: usize) -> String {
    format!(
        "#include_next <{name}>
#if __INCLUDE_LEVEL__ == 1 && !defined(REFUTE_WRAPPER_{number})
#define REFUTE_WRAPPER_{number}
inline void __refute_unused_{number}() {{}}
#endif
"
    )
}
