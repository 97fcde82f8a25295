//! Lists the files in a folder or a zip, with those of every zip within it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::problem::archive::{self, Links, MAX_BYTES, MAX_ENTRIES};
use crate::problem::natural_key;
use crate::{changes, files, run};

/// The most that a zip within the class may unpack to, so that no student uses up the others' room.
const INNER_BYTES: u64 = 256 << 20;
const MOST_NESTED: usize = 4;
/// Editors and build tools fill these with sources that are not the student's.
const TOOLS_FOLDERS: [&str; 5] = ["venv", "site-packages", "CMakeFiles", "__pycache__", "_static"];

#[derive(Default)]
pub struct Listing {
    pub entries: Vec<Entry>,
    /// What all the zips together have unpacked to.
    bytes: u64,
    unpacked: Vec<TempDir>,
}

#[derive(Clone)]
pub struct Entry {
    /// Its path within the class, in which a zip counts as a folder.
    pub name: PathBuf,
    /// Where it can be read, or else why it cannot.
    pub place: Result<PathBuf, String>,
}

impl Listing {
    pub fn of(class: &Path) -> Result<Self> {
        let (mut listing, top) = (Self::default(), Path::new(""));
        changes::depend_on(class);
        match archive::is_zip(class) {
            true => listing
                .add_zip(class, top, 0)
                .with_context(|| format!("cannot unpack {}", class.display())),
            false => listing
                .add_folder(class, top, 0)
                .with_context(|| format!("cannot read {}", class.display())),
        }?;
        Ok(listing)
    }

    /// `depth` is the number of zips that it lies in.
    fn add_folder(&mut self, folder: &Path, name: &Path, depth: usize) -> Result<()> {
        let mut paths = files::visible_in(folder)?;
        paths.retain(|it| name == Path::new("") || !is_tools_folder(it));
        paths.sort_by_cached_key(|path| natural_key(&files::name(path)));
        if paths.is_empty() && name != Path::new("") {
            self.entries.push(Entry { name: name.to_owned(), place: Err("is empty".into()) });
        }
        for path in paths {
            ensure!(!run::interrupted(), "interrupted");
            let (name, kind) =
                (name.join(files::name(&path)), path.symlink_metadata()?.file_type());
            let added = match () {
                _ if kind.is_dir() => self.add_folder(&path, &name, depth),
                // A link could lead to somebody else's work.
                _ if !kind.is_file() => Err(anyhow::anyhow!("it is a link, or no plain file")),
                _ if archive::is_zip(&path) => self.add_zip(&path, &name, depth),
                _ => self.add_file(path, &name, depth),
            };
            if let Err(why) = added {
                self.entries.push(Entry { name, place: Err(format!("cannot be read: {why:#}")) });
            }
        }
        Ok(())
    }

    fn add_file(&mut self, path: PathBuf, name: &Path, depth: usize) -> Result<()> {
        if depth == 0 {
            changes::depend_on(&path);
        } else {
            self.bytes += path.metadata()?.len();
        }
        self.entries.push(Entry { name: name.to_owned(), place: Ok(path) });
        Ok(())
    }

    fn add_zip(&mut self, zip: &Path, name: &Path, depth: usize) -> Result<()> {
        ensure!(depth < MOST_NESTED, "it lies within {depth} other zips");
        ensure!(
            self.entries.len() + self.unpacked.len() < MAX_ENTRIES,
            "the zips together have over {MAX_ENTRIES} entries"
        );
        let most = if name == Path::new("") { MAX_BYTES } else { INNER_BYTES };
        let room = most.min(MAX_BYTES.saturating_sub(self.bytes));
        let folder =
            archive::unpack_within(zip, files::temporary_folder("class")?, room, Links::Blank)?;
        let path = folder.path().to_owned();
        self.unpacked.push(folder);
        self.add_folder(&path, name, depth + 1)
    }
}

fn is_tools_folder(path: &Path) -> bool {
    TOOLS_FOLDERS.contains(&&*files::name(path)) || path.join("pyvenv.cfg").is_file()
}
