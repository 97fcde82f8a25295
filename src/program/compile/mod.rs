//! Turns a source file into something that runs, through the cache.

mod executable;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf, absolute};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::Result;

use super::header::{Choice, Ready};
use super::language::{Language, Placeholders, Sanitize};
use super::mirror::Mirror;
use super::parts::Staged;
use super::reach::Reach;
use super::recipe::Recipe;
use super::tool::Place;
use super::{BuildError, BuildOptions, Source, access, cargo, helpers, specimen, stub, tool};
use crate::run::{ClosedFiles, Executable, STUB_SOURCE, Sandbox, can_grant, os};
use crate::{changes, files};

/// Left in a build that has the stub in it.
const PARKABLE_MARK: &str = "parkable";
/// Signs, from gcc, clang and rustc, that the source compiled and only linking failed.
const LINK_FAILURES: [&str; 3] = ["collect2", "linker command failed", "linking with"];

/// Returns how to start `program`, whose main file is `path`, with its fingerprint.
pub fn compile(
    program: &Source,
    path: &Path,
    staged: Option<&Staged>,
    language: &'static Language,
    options: &BuildOptions,
    headers: Option<&Choice>,
    place: Place,
) -> Result<(Executable, String), BuildError> {
    let tool = language.tool_from(place)?;
    let reach =
        options.sandbox.then(|| Reach::new(program, path, language, options)).transpose()?;
    if let Some(reach) = &reach
        && let Some(target) = reach.closed_link()
    {
        if reach.is_users_own() {
            return Err(reach.refusal(&target).into());
        }
        let message = format!("{program}: error: it is a link to a file that is not its own");
        return Err(BuildError::compile(program, message));
    }
    let mirror = reach.as_ref().map(|reach| mirror(reach, options)).transpose()?.flatten();
    // A confined compiler can stay in the current folder, so that its messages have short paths.
    let compiler_place = if options.sandbox { Place::Current } else { place };
    let relocate = |path: &Path| match &mirror {
        Some(mirror) => mirror.place(path),
        None if compiler_place == Place::Root => absolute(path).unwrap_or_default(),
        None => path.to_owned(),
    };

    let mut flags = Vec::new();
    let mut crates = None;
    if language.key == "rust" {
        flags.extend(cargo::edition(path).map(|year| format!("--edition={year}").into()));
        if !program.is_strangers() {
            crates = cargo::dependencies(path, place, reach.as_ref())?;
        }
    }
    if let Some(include) = &language.include {
        for folder in &options.include_dirs {
            flags.extend([include.into(), absolute(relocate(folder))?.into()]);
        }
        flags.extend(access::with_paths(&options.flags, relocate).into_iter().map(OsString::from));
        if staged.is_some() {
            // A copy still finds what lies beside the original.
            flags.extend([include.into(), absolute(relocate(path))?.with_file_name("").into()]);
        }
    }
    flags.extend(crates.iter().flat_map(|crates| crates.flags.clone()));
    let job = Job {
        program,
        trace: if program.is_traced { &language.trace } else { &[] },
        libraries: crates.map(|crates| crates.folder),
        source: &staged.map_or_else(|| relocate(path), |staged| staged.main.clone()),
        reach: reach.map(Arc::new),
        mirror: mirror.as_ref(),
        staged,
        language,
        tool,
        place: compiler_place,
        sanitize: if options.sanitize { language.sanitize.as_ref() } else { None },
        flags,
        is_abandoned: &options.is_abandoned,
    };
    match job.recipe()?.fetch(|out| job.make(out, headers)) {
        Ok(out) => Ok(job.executable(&out)?),
        Err(BuildError::Compile { source, message }) => {
            Err(BuildError::Compile { source, message: job.complaint_for_user(message, place)? })
        }
        Err(error) => Err(error),
    }
}

/// Copies all that the source may use, if the sandbox cannot open some of it where it lies.
fn mirror(reach: &Reach, options: &BuildOptions) -> Result<Option<Mirror>> {
    let named = Vec::from_iter(access::named_files(&options.flags).chain([&*reach.main]));
    // One file speaks for its folder's file system.
    let mut samples = reach.folders.iter().filter_map(|folder| access::walk(folder).next());
    if named.iter().all(|file| can_grant(file)) && samples.all(|file| can_grant(&file)) {
        return Ok(None);
    }
    Mirror::of(reach.files().iter().map(PathBuf::as_path).chain(named)).map(Some)
}

struct Job<'a> {
    program: &'a Source,
    /// The main file, or its copy.
    source: &'a Path,
    /// Only a sandboxed build has one.
    reach: Option<Arc<Reach>>,
    /// Stands in for the files within its reach.
    mirror: Option<&'a Mirror>,
    staged: Option<&'a Staged>,
    language: &'a Language,
    tool: &'a Path,
    place: Place,
    sanitize: Option<&'a Sanitize>,
    /// The folder of the crates that it uses.
    libraries: Option<PathBuf>,
    /// The words that make it a traced build, if it is one.
    trace: &'a [String],
    flags: Vec<OsString>,
    is_abandoned: &'a AtomicBool,
}

impl Job<'_> {
    /// Takes the paths of copies out of a complaint. Fails if the toolchain or the sandbox is at fault.
    fn complaint_for_user(&self, mut complaint: String, place: Place) -> Result<String> {
        specimen::build(self.language, place)?;
        if let Some(staged) = self.staged {
            complaint = complaint.replace(&format!("{}/", staged.folder.display()), "");
        }
        if let Some(mirror) = self.mirror {
            complaint = mirror.hide_in(&complaint);
        }
        if let Some(reach) = &self.reach {
            specimen::build_confined(self.language)?;
            reach.check(&complaint)?;
        }
        Ok(complaint)
    }

    fn sanitize_flags(&self) -> &[String] {
        self.sanitize.map_or(&[], |sanitize| &sanitize.flags)
    }

    fn others(&self) -> &[PathBuf] {
        self.staged.map_or(&[], |staged| &staged.others)
    }

    fn helpers(&self) -> Vec<(&'static str, &'static str)> {
        let Language { compile, compile_host, host, .. } = self.language;
        helpers::named_in(
            compile.iter().chain(compile_host).chain(host).chain(self.sanitize_flags()),
        )
    }

    /// Opens the source and the files within its reach, or their copies.
    fn with_sources(&self, sandbox: Sandbox, reach: &Reach) -> Sandbox {
        let sandbox = sandbox.reading(self.staged.map(|staged| &staged.folder));
        match self.mirror {
            Some(mirror) => sandbox.reading([&mirror.root]),
            None => sandbox.reading([self.source]).reading(reach.files()),
        }
    }

    fn compiler_sandbox(&self, reach: &Reach, out: &Path, flags: &[OsString]) -> Sandbox {
        let link = self.language.link.as_ref();
        let linked = flags.iter().filter_map(|flag| flag.to_str()?.strip_prefix(link?));
        self.with_sources(access::toolchain(self.tool), reach)
            .reading(&self.libraries)
            .reading(access::named_files(flags))
            .reading(linked.filter(|word| word.ends_with(".o")))
            .writing([out])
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
        if let Some(reach) = &self.reach {
            // A build that could read more must not stand in for this one.
            recipe.add(reach.key());
        }
        for flag in &self.flags {
            recipe.add(flag);
        }
        if !self.flags.is_empty() {
            // Flags may hold relative paths.
            recipe.add(std::env::current_dir()?);
        }
        // A version manager may choose another compiler in the current folder.
        recipe.add(format!("{:?}", self.place)).add_watched(&language.watch);
        Ok(recipe)
    }

    /// Only a build without the precompiled header may fail, so that neither a compiler's message
    /// nor a verdict depends on it.
    fn make(&self, out: &Path, headers: Option<&Choice>) -> Result<Vec<PathBuf>, BuildError> {
        let cancel = &|| self.is_abandoned.load(Relaxed);
        let header = headers.and_then(|headers| headers.ready(self.staged.is_none(), cancel));
        let Some(header) = header else { return self.link(out, None) };
        match self.link(out, Some(&header)) {
            Ok(mut inputs) => {
                inputs.retain(|input| !input.starts_with(&header.folder));
                Ok(inputs)
            }
            // A stranger's source could be written to fail with a sound header.
            Err(BuildError::Compile { .. }) if self.program.is_strangers() => self.link(out, None),
            Err(BuildError::Compile { .. }) => self.link(out, None).inspect(|_| header.discard()),
            Err(error) => Err(error),
        }
    }

    /// Builds the quickest-starting program that links, and returns the files that were read.
    fn link(&self, out: &Path, header: Option<&Ready>) -> Result<Vec<PathBuf>, BuildError> {
        if self.language.compile.is_empty() {
            return Ok(self.inputs(out, "")?);
        }
        for (name, text) in self.helpers() {
            fs::write(out.join(name), text)?;
        }
        let stand_in = (self.language.key == "cpp")
            .then(|| helpers::standard_header(out))
            .transpose()?
            .unwrap_or_default();
        let places = Placeholders::new(self.tool, self.source, out);
        let library = self.build_own_library(out)?;
        let flags =
            [&places.fill(self.sanitize_flags())[..], &self.flags, &stand_in, &library].concat();
        let stub = stub::link_flags(self.language)?;
        let mut static_flags: Vec<_> = self.language.static_flags.iter().map(Into::into).collect();
        if self.language.stub
            && let Some(own) = os::IN_PLACE_OF_STATIC
        {
            let prefix = self.language.link.as_deref().unwrap_or_default();
            static_flags = own.iter().map(|flag| format!("{prefix}{flag}").into()).collect();
        }
        // Sanitizers need the dynamic linker, and not every compiler says so.
        // A debugger needs it too, to find the scripts that print the standard containers.
        let is_dynamic =
            |flag: &OsString| flag == "-g" || flag.as_encoded_bytes().starts_with(b"-fsanitize");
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
            let sandbox = self.reach.as_ref().map(|reach| self.compiler_sandbox(reach, out, flags));
            let sandbox =
                sandbox.map(|sandbox| sandbox.reading(header.map(|header| &header.folder)));
            let flags = &match header {
                Some(header) => [&header.first_flags[..], flags, &header.last_flags].concat(),
                None => flags.clone(),
            };
            let places =
                Placeholders { tool: self.tool, source, out, flags, others: self.others() };
            let reply = self.call(self.command(&places), sandbox, out)?;
            let inputs = self.inputs(out, &reply.printed)?;
            let Some(failure) = reply.complaint else {
                if !stub.is_empty() {
                    fs::write(out.join(PARKABLE_MARK), "")?;
                } else if has_stub {
                    stub::do_without(&complaint);
                }
                if let [tool, args @ ..] = &places.fill(&self.language.compile_host)[..]
                    && let Some(tool) = tool::find(tool)
                {
                    let sandbox =
                        self.reach.as_ref().map(|_| access::toolchain(&tool).writing([out]));
                    tool::call(&tool, args.into(), self.place, sandbox, &|| false)?;
                }
                return Ok(inputs);
            };
            // The fault may be in a header that no build has read before.
            inputs.iter().for_each(|input| changes::depend_on(input));
            complaint = failure;
            if !LINK_FAILURES.iter().any(|sign| complaint.contains(sign)) {
                break;
            }
        }
        Err(BuildError::compile(self.program, complaint))
    }

    /// Cargo never runs for a stranger's Rust project, so rustc builds its `lib.rs` here. Returns
    /// the flags that let the main file use it.
    fn build_own_library(&self, out: &Path) -> Result<Vec<OsString>, BuildError> {
        if self.language.key != "rust" || self.staged.is_none() {
            return Ok(Vec::new());
        }
        let Some((name, source)) = cargo::own_library(self.source, &self.program.code()) else {
            return Ok(Vec::new());
        };
        // The command gives both crates the name `program`, so the metadata has to tell them apart.
        let flags =
            &[&self.flags[..], &["--crate-type=rlib".into(), "-Cmetadata=lib".into()]].concat();
        let places = Placeholders { flags, ..Placeholders::new(self.tool, &source, out) };
        let sandbox = self.reach.as_ref().map(|reach| self.compiler_sandbox(reach, out, flags));
        self.call(self.command(&places), sandbox, out)?.output(self.program)?;
        Ok(vec![format!("--extern={name}={}", out.join("libprogram.rlib").display()).into()])
    }

    fn command(&self, places: &Placeholders) -> Vec<OsString> {
        with_one_edition(places.fill(&[&self.language.compile, self.trace].concat()))
    }

    /// Calls the compiler. In the sandbox it has no cache of its own, and would build its standard
    /// library every time, so it gets a copy of the specimen's, which no other build will see.
    fn call(
        &self,
        args: Vec<OsString>,
        sandbox: Option<Sandbox>,
        out: &Path,
    ) -> Result<tool::Reply> {
        let cancel = &|| self.is_abandoned.load(Relaxed);
        let needs_cache = sandbox.is_some() && self.language.cache_variable.is_some();
        let Some(warm) =
            needs_cache.then(|| specimen::build(self.language, Place::Root)).transpose()?.flatten()
        else {
            return tool::call(self.tool, args, self.place, sandbox, cancel);
        };
        let copy = out.join(specimen::CACHE);
        files::copy_folder(&warm.join(specimen::CACHE), &copy)?;
        let (program, args) = specimen::with_cache(self.language, self.tool, args, out);
        let reply = tool::call(program, args, self.place, sandbox, cancel);
        fs::remove_dir_all(copy)?;
        reply
    }

    /// The source, what the compiler says that it read, and any file that a flag names.
    fn inputs(&self, out: &Path, printed: &str) -> Result<Vec<PathBuf>> {
        let rules = fs::read(out.join("deps")).unwrap_or_default();
        let named = [printed, &String::from_utf8_lossy(&rules)].map(prerequisites).concat();
        let theirs = named.into_iter().filter(|path| !path.starts_with(out));
        let crates = self.flags.iter().filter_map(|flag| flag.to_str()?.strip_prefix("--extern="));
        let crates = crates.filter_map(|pair| Some(pair.split_once('=')?.1.into()));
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
    let mut left = args.iter().filter(|arg| is_edition(arg)).count();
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
