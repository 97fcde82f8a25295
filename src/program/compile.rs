//! Turns a source file into something that runs, through the cache.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf, absolute};

use anyhow::Result;

use super::header::{Header, Ready};
use super::language::{Language, Placeholders, Sanitize};
use super::parts::Staged;
use super::recipe::Recipe;
use super::{BuildOptions, Source, access, cargo, helpers, specimen, stub, tool};
use crate::run::{Executable, Kind, Parking, STUB_SOURCE, Sandbox, os};
use crate::{changes, files};

/// Left in a build that has the stub in it.
const PARKABLE_MARK: &str = "parkable";
/// Signs, from gcc, clang and rustc, that the source compiled and only linking failed.
const LINK_FAILURES: [&str; 3] = ["collect2", "linker command failed", "linking with"];

/// Returns how to start `program`, whose main file is `path`, with its fingerprint, or the
/// compiler's complaint.
pub fn compile(
    program: &Source,
    path: &Path,
    staged: Option<&Staged>,
    language: &Language,
    options: &BuildOptions,
    header: Option<&Header>,
) -> Result<Result<(Executable, String), String>> {
    let (tool, args) = (language.tool()?, program.args());
    let sanitize = language.sanitize.as_ref().filter(|_| options.sanitize);
    let mut flags = user_flags(language, options)?;
    if let Some(include) = language.include.as_ref().filter(|_| staged.is_some()) {
        // A copy still finds what lies beside the original.
        flags.extend([include.into(), absolute(path)?.with_file_name("").into()]);
    }
    let source = staged.map_or(path, |it| &it.main);
    let is_packaged = program.package_dirs.is_some();
    let original = Some(path).filter(|_| !program.is_foreign && !is_packaged);
    let is_packaged = is_packaged && !program.is_foreign;
    let own_rust = original.filter(|_| language.key == "rust");
    let crates = own_rust.map(|it| cargo::dependencies(it, options.sandbox)).transpose()?.flatten();
    flags.extend(crates.iter().flat_map(|it| it.flags.clone()));
    let is_traced = program.is_traced;
    let trace = if is_traced { &language.trace[..] } else { &[] };
    let job = Job {
        trace,
        libraries: crates.map(|it| it.folder),
        source,
        original,
        is_packaged,
        staged,
        language,
        tool,
        sanitize,
        options,
        flags,
    };
    let out = match job.recipe()?.fetch(|out| job.make(out, header))? {
        Ok(out) => out,
        Err(complaint) => {
            specimen::build(language)?;
            let copies = staged.map(|it| format!("{}/", it.folder.display()));
            return Ok(Err(copies.map_or(complaint.clone(), |it| complaint.replace(&it, ""))));
        }
    };
    let whole_path = absolute(source)?;
    let places = Placeholders::new(tool, &whole_path, &out);
    let mut words = places.fill(&language.run);
    let program = runtime(words.remove(0), language)?;
    let with_stub = out.join(PARKABLE_MARK).exists().then(|| words.clone());
    let with_host = || language.host_command().map(|command| places.fill(&command[1..]));
    let parking = with_stub.or_else(with_host).map(|args| Parking { args, replaced: words.len() });
    words.extend(args.iter().map(OsString::from));
    let allowance = sanitize.map_or(&language.allowance, |sanitize| &sanitize.allowance);
    let sandbox = options.sandbox.then(|| job.program_sandbox(&program, &out, args));
    let mut executable = Executable::new(&program, words, Kind::Plain)
        .with_allowance(allowance.clone())
        .traced(is_traced);
    if let Some(staged) = staged {
        executable = executable.beside(&staged.folder);
    }
    // A build's folder is named after the contents of the files that it read.
    let parts = (out.file_name(), tool, &language.compile, &job.flags, args);
    Ok(Ok((executable.with_parking(parking).with_sandbox(sandbox), format!("{parts:?}"))))
}

/// The program that a `run` command starts with; a bare name is looked up on PATH.
fn runtime(word: OsString, language: &Language) -> Result<PathBuf> {
    if Path::new(&word).is_absolute() {
        return Ok(word.into());
    }
    let found = which::which(&word);
    found.map_err(|_| anyhow::anyhow!("{} needs {} on PATH", language.name, word.display()))
}

fn user_flags(language: &Language, options: &BuildOptions) -> Result<Vec<OsString>> {
    let Some(include) = &language.include else { return Ok(Vec::new()) };
    let mut flags = Vec::new();
    for folder in &options.include_dirs {
        flags.extend([include.into(), absolute(folder)?.into()]);
    }
    flags.extend(options.flags.iter().map(OsString::from));
    Ok(flags)
}

struct Job<'a> {
    source: &'a Path,
    /// The user's own file, whose includes the sandbox lets in wherever they lie.
    original: Option<&'a Path>,
    /// A package's links were checked when it was loaded.
    is_packaged: bool,
    staged: Option<&'a Staged>,
    language: &'a Language,
    tool: &'a Path,
    sanitize: Option<&'a Sanitize>,
    /// The folder of the crates that it uses.
    libraries: Option<PathBuf>,
    /// The words that make it a traced build, if it is one.
    trace: &'a [String],
    options: &'a BuildOptions,
    flags: Vec<OsString>,
}

impl Job<'_> {
    fn sanitize_flags(&self) -> &[String] {
        self.sanitize.map_or(&[], |sanitize| &sanitize.flags)
    }

    fn others(&self) -> &[PathBuf] {
        self.staged.map_or(&[], |it| &it.others)
    }

    fn helpers(&self) -> Vec<(&'static str, &'static str)> {
        let Language { compile, compile_host, host, .. } = self.language;
        helpers::named_in(
            compile.iter().chain(compile_host).chain(host).chain(self.sanitize_flags()),
        )
    }

    fn compiler_sandbox(&self, out: &Path, flags: &[OsString]) -> Sandbox {
        let mut folders =
            [&self.options.include_dirs[..], &access::include_folders(flags)].concat();
        folders.sort();
        folders.dedup();
        access::toolchain(self.tool)
            .reading([self.source])
            .reading(self.staged.map(|it| &it.folder))
            .reading(&self.libraries)
            .reading(access::own_headers(self.source))
            .reading(
                self.original
                    .iter()
                    .flat_map(|it| access::included(it, &folders, self.staged.is_none())),
            )
            .reading(access::linked_headers(self.source).filter(|_| self.is_packaged))
            .reading(access::libraries(&folders, self.source))
            .reading(access::named_files(flags))
            .reading(
                flags
                    .iter()
                    .filter_map(|it| it.to_str()?.strip_prefix(self.language.link.as_ref()?))
                    .filter(|it| it.ends_with(".o")),
            )
            .writing([out])
    }

    fn program_sandbox(&self, program: &Path, out: &Path, args: &[String]) -> Sandbox {
        let sandbox = access::toolchain(program).reading([out, self.source]);
        let sandbox = sandbox.reading(self.staged.map(|it| &it.folder));
        let folders = if self.language.interpreted { &self.options.include_dirs[..] } else { &[] };
        sandbox.reading(access::libraries(folders, self.source)).reading(access::named_files(args))
    }

    fn recipe(&self) -> Result<Recipe> {
        let language = self.language;
        let mut recipe = Recipe::default();
        recipe.add_stamp(self.tool).add(absolute(self.source)?).add(STUB_SOURCE);
        for (_, text) in self.helpers() {
            recipe.add(text);
        }
        for word in language
            .compile
            .iter()
            .chain(&language.compile_host)
            .chain(&language.static_flags)
            .chain(self.trace)
            .chain(self.sanitize_flags())
        {
            recipe.add(word);
        }
        if self.options.sandbox {
            // A build that could read more must not stand in for this one.
            recipe.add(if self.original.is_some() { "sandbox" } else { "foreign" });
            for folder in &self.options.include_dirs {
                recipe.add(absolute(folder)?);
            }
        }
        for flag in &self.flags {
            recipe.add(flag);
        }
        if !self.flags.is_empty() {
            // Flags may hold relative paths.
            recipe.add(std::env::current_dir()?);
        }
        recipe.add_watched(&language.watch);
        Ok(recipe)
    }

    /// Only a build without the precompiled header may fail, so that neither a compiler's message
    /// nor a verdict depends on it.
    fn make(&self, out: &Path, header: Option<&Header>) -> Result<Result<Vec<PathBuf>, String>> {
        let Some(header) = header.and_then(Header::find) else { return self.link(out, None) };
        if let Ok(mut inputs) = self.link(out, Some(&header))? {
            inputs.retain(|input| !input.starts_with(&header.folder));
            return Ok(Ok(inputs));
        }
        Ok(self.link(out, None)?.inspect(|_| header.discard()))
    }

    /// Builds the quickest-starting program that links, and returns the files that were read.
    fn link(&self, out: &Path, header: Option<&Ready>) -> Result<Result<Vec<PathBuf>, String>> {
        if self.language.compile.is_empty() {
            return Ok(Ok(self.inputs(out, "")?));
        }
        for (name, text) in self.helpers() {
            fs::write(out.join(name), text)?;
        }
        let stand_in = (self.language.key == "cpp")
            .then(|| helpers::standard_header(out))
            .transpose()?
            .unwrap_or_default();
        let helpers = header.map_or(out, |header| &header.folder);
        let places = Placeholders::new(self.tool, self.source, helpers);
        let flags = [&places.fill(self.sanitize_flags())[..], &self.flags, &stand_in].concat();
        let stub = stub::link_flags(self.language)?;
        let mut static_flags: Vec<_> = self.language.static_flags.iter().map(Into::into).collect();
        if let Some(own) = os::IN_PLACE_OF_STATIC.filter(|_| self.language.stub) {
            let prefix = self.language.link.as_deref().unwrap_or_default();
            static_flags = own.iter().map(|it| format!("{prefix}{it}").into()).collect();
        }
        // Sanitizers need the dynamic linker, and not every compiler says so.
        // A debugger needs it too, to find the scripts that print the standard containers.
        let is_dynamic =
            |it: &OsString| it == "-g" || it.as_encoded_bytes().starts_with(b"-fsanitize");
        if flags.iter().any(is_dynamic) {
            static_flags.clear();
        }
        let mut attempts = vec![(&static_flags[..], &stub[..]), (&[], &stub), (&[], &[])];
        attempts.dedup();

        // A name that starts with a dash must not pass for a flag.
        let is_dashed = self.source.as_os_str().as_encoded_bytes().starts_with(b"-");
        let source = &Path::new(if is_dashed { "." } else { "" }).join(self.source);
        let mut complaint = String::new();
        let has_stub = !stub.is_empty();
        for (static_flags, stub) in attempts {
            let flags = &[static_flags, stub, &flags].concat();
            let sandbox = self.options.sandbox.then(|| self.compiler_sandbox(out, flags));
            let sandbox = sandbox.map(|it| it.reading(header.map(|header| &header.folder)));
            let flags = &[flags.clone(), header.map(Ready::flags).unwrap_or_default()].concat();
            let places =
                Placeholders { tool: self.tool, source, out, flags, others: self.others() };
            let reply = self.call(
                with_one_edition(places.fill(&[&self.language.compile, self.trace].concat())),
                sandbox,
                out,
            )?;
            let inputs = self.inputs(out, &reply.printed)?;
            let Some(failure) = reply.complaint else {
                if !stub.is_empty() {
                    fs::write(out.join(PARKABLE_MARK), "")?;
                } else if has_stub {
                    stub::do_without(&complaint);
                }
                if let [tool, args @ ..] = &places.fill(&self.language.compile_host)[..]
                    && let Ok(tool) = which::which(tool)
                {
                    tool::call(&tool, args.into(), None, &|| false)?;
                }
                return Ok(Ok(inputs));
            };
            // The fault may be in a header that no build has read before.
            inputs.iter().for_each(|input| changes::depend_on(input));
            complaint = failure;
            if !LINK_FAILURES.iter().any(|sign| complaint.contains(sign)) {
                break;
            }
        }
        Ok(Err(complaint))
    }

    /// Calls the compiler. In the sandbox it has no cache of its own, and would build its standard
    /// library every time, so it gets a copy of the specimen's, which no other build will see.
    fn call(
        &self,
        args: Vec<OsString>,
        sandbox: Option<Sandbox>,
        out: &Path,
    ) -> Result<tool::Reply> {
        let needs_cache = sandbox.is_some() && self.language.cache_variable.is_some();
        let Some(warm) = needs_cache.then(|| specimen::build(self.language)).transpose()?.flatten()
        else {
            return tool::call(self.tool, args, sandbox, &|| false);
        };
        let copy = out.join(specimen::CACHE);
        files::copy_folder(&warm.join(specimen::CACHE), &copy)?;
        let (program, args) = specimen::with_cache(self.language, self.tool, args, out);
        let reply = tool::call(program, args, sandbox, &|| false);
        fs::remove_dir_all(copy)?;
        reply
    }

    /// The source, what the compiler says that it read, and any file that a flag names.
    fn inputs(&self, out: &Path, printed: &str) -> Result<Vec<PathBuf>> {
        let rules = fs::read(out.join("deps")).unwrap_or_default();
        let named = [printed, &String::from_utf8_lossy(&rules)].map(prerequisites).concat();
        let theirs = named.into_iter().filter(|path| !path.starts_with(out));
        let crates = self.flags.iter().filter_map(|it| it.to_str()?.strip_prefix("--extern="));
        let crates = crates.filter_map(|it| Some(it.split_once('=')?.1.into()));
        let others = theirs.chain(self.flags.iter().map(PathBuf::from)).chain(crates);
        let files = others.filter(|path| path.is_file()).chain([self.source.to_owned()]);
        let mut inputs = files.map(absolute).collect::<Result<Vec<_>, _>>()?;
        inputs.sort();
        inputs.dedup();
        Ok(inputs)
    }
}

/// rustc refuses a second `--edition`, where a C compiler would let the last one count.
fn with_one_edition(mut args: Vec<OsString>) -> Vec<OsString> {
    let is_edition = |arg: &OsString| arg.as_encoded_bytes().starts_with(b"--edition=");
    let mut left = args.iter().filter(|it| is_edition(it)).count();
    args.retain(|arg| {
        left -= usize::from(is_edition(arg));
        !is_edition(arg) || left == 0
    });
    args
}

/// The files after the colon in each rule of a makefile.
pub fn prerequisites(rules: &str) -> Vec<PathBuf> {
    // No path holds a zero byte, so that can stand for an escaped space while splitting.
    let joined = rules.replace("\\\n", " ").replace("\\ ", "\0");
    let lists = joined.lines().filter_map(|line| Some(line.split_once(": ")?.1));
    let unescape = |word: &str| word.replace('\0', " ").replace("\\#", "#").replace("$$", "$");
    lists.flat_map(str::split_ascii_whitespace).map(|word| unescape(word).into()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prerequisites_survive_line_breaks_and_escapes() {
        let rules = "out/program: my\\ sol.cpp \\\n lib/a\\#1.h $$b.h\n\nother: c.h\n";
        assert_eq!(
            prerequisites(rules),
            ["my sol.cpp", "lib/a#1.h", "$b.h", "c.h"].map(PathBuf::from)
        );
    }
}
