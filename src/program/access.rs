//! What a sandboxed compiler or program has to read. Answers often lie beside sources, so the
//! user's folders are never opened as a whole, only the code in them.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::{collections::VecDeque, env};

use super::includes;
use super::language::Language;
use crate::files;
use crate::run::Sandbox;

const HEADER_ENDINGS: [&str; 9] = ["h", "hh", "hpp", "hxx", "h++", "inc", "inl", "ipp", "tpp"];
const LIBRARY_ENDINGS: [&str; 3] = ["gch", "pch", "rlib"];
/// How a header with no ending, such as `atcoder/all`, begins.
const HEADER_STARTS: [&[u8]; 5] = [b"#if", b"#in", b"#pr", b"// ", b"/*"];
/// The parts of an installation whose prefix may hold other things too, as `~/.cargo` does.
const PREFIX_PARTS: [&str; 6] = ["bin", "lib", "lib64", "libexec", "include", "pyvenv.cfg"];
/// Files that mark a prefix as one toolchain's own: a JDK's, Go's, Kotlin's, conda's.
const PREFIX_MARKS: [&str; 4] = ["release", "go.env", "build.txt", "conda-meta"];
/// A source may lie in a home folder, so the search for its headers, nearest first, has an end.
const MOST_ENTRIES: usize = 20_000;

/// A sandbox in which `tool` works.
pub fn toolchain(tool: &Path) -> Sandbox {
    Sandbox::default().reading(installation(tool))
}

/// The files and folders that belong to `tool`.
pub fn installation(tool: &Path) -> Vec<PathBuf> {
    let mut paths = vec![tool.to_owned()];
    for tool in [tool.to_owned()].into_iter().chain(tool.canonicalize()) {
        let bin = tool.parent().filter(|folder| folder.ends_with("bin"));
        let Some(prefix) = bin.and_then(Path::parent) else { continue };
        if Some(prefix) == env::home_dir().as_deref() {
            continue;
        }
        if prefix != Path::new("/") && PREFIX_MARKS.iter().any(|mark| prefix.join(mark).exists()) {
            paths.push(prefix.to_owned());
        } else {
            paths.extend(PREFIX_PARTS.map(|part| prefix.join(part)));
        }
        if tool.ends_with("rustc") {
            let usual = || Some(env::home_dir()?.join(".rustup"));
            paths.extend(env::var_os("RUSTUP_HOME").map(PathBuf::from).or_else(usual));
        }
    }
    paths.retain(|path| path.exists());
    paths.dedup();
    paths
}

/// The headers in and below the source's folder. Other sources there may be other people's.
pub fn own_headers(source: &Path) -> Vec<PathBuf> {
    let folder = source.with_file_name(".");
    files_below(&folder).into_iter().filter(|file| ends_in(file, &HEADER_ENDINGS)).collect()
}

/// The headers that links beside `source` lead to.
pub fn linked_headers(source: &Path) -> impl Iterator<Item = PathBuf> {
    let beside = files::visible_in(&source.with_file_name(".")).into_iter().flatten();
    beside
        .filter(|it| it.is_symlink())
        .filter_map(|it| it.canonicalize().ok())
        .filter(|it| is_header(it))
}

/// The code that `source` includes, directly or not, from its own folder or from `folders`. A
/// whole program is left out, since it may be the reference or a classmate's solution. Beside a
/// grader those have no `main`, so there only headers count, and not `other_sources`.
pub fn included(source: &Path, folders: &[PathBuf], other_sources: bool) -> Vec<PathBuf> {
    let is_library = |file: &PathBuf| {
        ends_in(file, &HEADER_ENDINGS)
            || other_sources
                && Language::named("cpp").is_some_and(|it| it.builds(file))
                && !includes::defines_main(file)
    };
    let (mut found, mut unread) = (Vec::new(), vec![source.to_owned()]);
    while let Some(file) = unread.pop() {
        let beside = file.with_file_name(".");
        for name in [includes::quoted(&file), includes::bracketed(&file)].concat() {
            let places = [&beside].into_iter().chain(folders).map(|folder| folder.join(&name));
            let Some(path) = places.into_iter().find(|it| it.is_file()) else { continue };
            let real = path.canonicalize().ok().filter(is_library);
            if let Some(real) = real.filter(|it| !found.contains(it)) {
                found.push(real);
                unread.push(path);
            }
        }
    }
    found
}

/// The headers in folders that the user named for that purpose. Sources count only in the folder
/// of `source` itself: under `-I .`, the others may be the reference or a classmate's.
pub fn libraries(folders: &[PathBuf], source: &Path) -> Vec<PathBuf> {
    let real = |folder: &Path| folder.canonicalize().ok();
    let home = real(&source.with_file_name("."));
    let is_code = |file: &PathBuf, is_own: bool| match file.extension() {
        Some(_) => {
            ends_in(file, &HEADER_ENDINGS)
                || ends_in(file, &LIBRARY_ENDINGS)
                || (is_own && matches!(Language::of(file), Ok(Some(_))))
        }
        None => starts_like_header(file),
    };
    let code_in = |folder: &PathBuf| {
        let is_own = real(folder) == home;
        files_below(folder).into_iter().filter(move |file| is_code(file, is_own))
    };
    folders.iter().flat_map(code_in).collect()
}

/// The folders that the compiler's flags and variables add to its search for headers.
pub fn include_folders(flags: &[OsString]) -> Vec<PathBuf> {
    let words = flags.iter().filter_map(|flag| flag.to_str());
    let named = words.map(|word| PathBuf::from(word.strip_prefix("-I").unwrap_or(word)));
    let lists = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"].map(env::var_os);
    let listed = lists.iter().flatten().flat_map(env::split_paths);
    named.chain(listed).filter(|path| path.is_dir()).collect()
}

/// Those of `words` that are the names of files.
pub fn named_files(words: &[impl AsRef<Path>]) -> impl Iterator<Item = &Path> {
    words.iter().map(AsRef::as_ref).filter(|path| path.is_file())
}

/// Links are left out: a submission could bring one that is named like a header.
pub fn files_below(folder: &Path) -> Vec<PathBuf> {
    let (mut files, mut folders) = (Vec::new(), VecDeque::from([folder.to_owned()]));
    let mut left = MOST_ENTRIES;
    while let Some(folder) = folders.pop_front().filter(|_| left > 0) {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten().take(left) {
            left -= 1;
            match entry.file_type() {
                _ if entry.file_name().as_encoded_bytes().starts_with(b".") => {}
                Ok(kind) if kind.is_dir() => folders.push_back(entry.path()),
                Ok(kind) if kind.is_file() => files.push(entry.path()),
                _ => {}
            }
        }
    }
    files
}

pub fn is_header(path: &Path) -> bool {
    has_header_ending(path) && path.is_file()
}

pub fn has_header_ending(path: &Path) -> bool {
    ends_in(path, &HEADER_ENDINGS)
}

fn ends_in(file: &Path, endings: &[&str]) -> bool {
    file.extension().and_then(OsStr::to_str).is_some_and(|ending| endings.contains(&ending))
}

fn starts_like_header(file: &Path) -> bool {
    let mut start = [0; 3];
    File::open(file).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && HEADER_STARTS.iter().any(|usual| start.starts_with(usual))
}
