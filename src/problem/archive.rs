//! Unpacks a zip that may come from anybody.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;
use zip::ZipArchive;

use crate::cache::{self, Area};
use crate::{files, run};

/// The most that one zip may unpack to.
pub const MAX_BYTES: u64 = 4 << 30;
pub const MAX_ENTRIES: usize = 100_000;
/// How many folders deep a file may lie. Each use of a path costs time for each of its parts.
const MAX_DEPTH: usize = 32;
/// How many links may lead one to the next.
const MAX_LINK_CHAIN: usize = 16;

pub fn is_zip(path: &Path) -> bool {
    path.is_file() && path.extension().is_some_and(|end| end.eq_ignore_ascii_case("zip"))
}

/// A temporary folder with the zip's contents.
pub fn unpack(path: &Path) -> Result<TempDir> {
    fill_folder(files::temporary_folder("zip")?, path)
}

/// A lasting folder with the zip's contents, so that the programs in it are built only once.
/// It is named after the zip's hash, and appears whole by a rename.
pub fn unpack_to_cache(path: &Path) -> Result<PathBuf> {
    let hash = blake3::Hasher::new().update_reader(files::open(path)?)?.finalize();
    let folder = Area::Packages.claim(hash)?;
    if !folder.is_dir() {
        cache::publish(fill_folder(cache::draft()?, path)?.path(), &folder)?;
    }
    Ok(folder)
}

fn fill_folder(folder: TempDir, path: &Path) -> Result<TempDir> {
    unpack_within(path, folder, MAX_BYTES, Links::Copied)
        .with_context(|| format!("cannot unpack {}", path.display()))
}

/// What the links in a zip become.
#[derive(Clone, Copy, PartialEq)]
pub enum Links {
    Copied,
    /// Empty files, for a zip in which a link could lead to somebody else's work.
    Blank,
}

/// Fills `folder` with at most `limit` bytes.
pub fn unpack_within(
    path: &Path,
    folder: TempDir,
    limit: u64,
    links_become: Links,
) -> Result<TempDir> {
    let mut archive = ZipArchive::new(BufReader::new(files::open(path)?))?;
    ensure!(archive.len() <= MAX_ENTRIES, "it has more than {MAX_ENTRIES} entries");
    let root = folder.path().canonicalize()?;
    let mut unpacker = Unpacker { root, limit, bytes: 0, entries: 0 };
    // Every name is checked before anything is written.
    let mut targets = Vec::new();
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index)?;
        let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
        let inside = entry.enclosed_name().filter(|_| !name.starts_with('/'));
        let inside = inside.with_context(|| format!("its entry `{name}` points outside it"))?;
        // Many tools write a name in UTF-8 without setting the flag that says so.
        let is_plain =
            |it: &&Path| it.components().all(|part| matches!(part, Component::Normal(_)));
        let exact = str::from_utf8(entry.name_raw()).ok().filter(|it| !it.contains(['\\', '\0']));
        let target = unpacker.root.join(exact.map(Path::new).filter(is_plain).unwrap_or(&inside));
        unpacker.admit(&target)?;
        targets.push(target);
    }
    let mut links = BTreeMap::new();
    for (index, target) in targets.into_iter().enumerate() {
        ensure!(!run::interrupted(), "interrupted");
        let mut entry = archive.by_index(index)?;
        let home = target.parent().filter(|_| !entry.is_dir());
        fs::create_dir_all(home.unwrap_or(&target))?;
        if entry.is_symlink() && links_become == Links::Blank {
            unpacker.fill(&target, &mut io::empty())?;
        } else if entry.is_symlink() {
            links.insert(target, io::read_to_string((&mut entry).take(4096))?);
        } else if !entry.is_dir() {
            unpacker.fill(&target, &mut entry)?;
        }
    }
    unpacker.copy_links(links)?;
    Ok(folder)
}

/// Holds all that is written under `root` to the limits.
struct Unpacker {
    root: PathBuf,
    limit: u64,
    bytes: u64,
    entries: usize,
}

impl Unpacker {
    fn admit(&mut self, target: &Path) -> Result<()> {
        self.entries += 1;
        ensure!(self.entries <= MAX_ENTRIES, "with its links, it has over {MAX_ENTRIES} entries");
        let inside = target.strip_prefix(&self.root)?;
        ensure!(
            inside.iter().count() <= MAX_DEPTH + 1,
            "`{}/…` goes more than {MAX_DEPTH} folders deep; zip the files from a nearer folder",
            PathBuf::from_iter(inside.iter().take(3)).display()
        );
        Ok(())
    }

    /// Counts the bytes that really come, since an entry may lie about its size.
    fn fill(&mut self, target: &Path, contents: &mut impl Read) -> Result<()> {
        let room = self.limit - self.bytes;
        self.bytes += io::copy(&mut contents.take(room + 1), &mut File::create(target)?)?;
        ensure!(
            self.bytes <= self.limit,
            "it holds more than {} MiB; unpack it yourself if you trust it",
            self.limit >> 20
        );
        Ok(())
    }

    /// A link becomes a copy, so that nothing can be read or written through one. It waits until
    /// what it leads to is whole, which for a link to a folder above it is never.
    fn copy_links(&mut self, mut links: BTreeMap<PathBuf, String>) -> Result<()> {
        for _ in 0..MAX_LINK_CHAIN {
            for (link, text) in links.clone() {
                let Ok(original) = link.with_file_name(text).canonicalize() else { continue };
                let next = links.range(original.clone()..).next();
                let is_whole = next.is_none_or(|(other, _)| !other.starts_with(&original));
                if original.starts_with(&self.root) && is_whole {
                    self.copy(&original, &link)?;
                    links.remove(&link);
                }
            }
        }
        let Some((link, text)) = links.first_key_value() else { return Ok(()) };
        bail!(
            "its link `{}` to `{text}` leads to no file within it, or round in a circle; \
             put a copy in its place",
            link.strip_prefix(&self.root)?.display()
        )
    }

    fn copy(&mut self, from: &Path, to: &Path) -> Result<()> {
        ensure!(!run::interrupted(), "interrupted");
        if !from.is_dir() {
            return self.fill(to, &mut File::open(from)?);
        }
        fs::create_dir(to)?;
        for entry in fs::read_dir(from)? {
            let name = entry?.file_name();
            self.admit(&to.join(&name))?;
            self.copy(&from.join(&name), &to.join(&name))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::Write;
    use zip::{ZipWriter, write::SimpleFileOptions};

    /// An entry whose text starts with `->` is a link.
    fn unpacked(entries: &[(&str, &str)], limit: u64) -> Result<TempDir> {
        let file = tempfile::NamedTempFile::new().unwrap();
        let (mut zip, options) = (ZipWriter::new(file.as_file()), SimpleFileOptions::default());
        for (name, text) in entries {
            match text.strip_prefix("->") {
                Some(target) => zip.add_symlink(name, target, options).unwrap(),
                None => zip
                    .start_file(name, options)
                    .map(|()| zip.write_all(text.as_bytes()).unwrap())
                    .unwrap(),
            }
        }
        zip.finish().unwrap();
        unpack_within(file.path(), TempDir::new().unwrap(), limit, Links::Copied)
    }

    #[test]
    fn a_link_within_the_zip_becomes_a_copy() {
        let folder = unpacked(&[("b/1.in", "->../a/1.in"), ("a/1.in", "7")], 9).unwrap();
        let copy = folder.path().join("b/1.in");
        assert_eq!((fs::read_to_string(&copy).unwrap().as_str(), copy.is_symlink()), ("7", false));
    }

    #[test]
    fn links_may_lead_to_folders_and_to_other_links_in_any_order() {
        let entries = [("a", "->b"), ("b", "->c/"), ("c/1.in", "->../d/1.in"), ("d/1.in", "7")];
        let folder = unpacked(&entries, 9).unwrap();
        assert_eq!(fs::read_to_string(folder.path().join("a/1.in")).unwrap(), "7");
        assert!(!folder.path().join("a").is_symlink());
    }

    #[test]
    fn depth_is_refused_before_anything_is_unpacked() {
        let deep = |depth| "d/".repeat(depth) + "1.in";
        assert!(unpacked(&[(&deep(MAX_DEPTH), "")], 9).is_ok());
        let error = unpacked(&[("big", "too many bytes"), (&deep(MAX_DEPTH + 1), "")], 9);
        assert!(error.unwrap_err().to_string().contains("more than 32 folders deep"));
    }

    #[test]
    fn a_zip_cannot_reach_outside_its_folder_or_pass_the_size_limit() {
        let outside = tempfile::NamedTempFile::new().unwrap();
        let link = format!("->{}", outside.path().display());
        let cases: [(&[(&str, &str)], &str); 7] = [
            (&[("up", "->..")], "leads to no file within"),
            (&[("a/self", "->.")], "in a circle"),
            (&[("a", "->b"), ("b", "->a")], "in a circle"),
            (&[("a/1.in", "12345"), ("b", "->a")], "holds more than"),
            (&[("../escape", "x")], "points outside"),
            (&[("1.in", &link)], "leads to no file within"),
            (&[("1.in", "12345"), ("2.in", "12345")], "holds more than"),
        ];
        for (entries, reason) in cases {
            assert!(unpacked(entries, 9).unwrap_err().to_string().contains(reason));
        }
    }
}
