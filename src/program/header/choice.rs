//! Which header a source gets, and whether its build stops to make one.
//!
//! A header takes as long to make as two builds without it, so it pays only for a source that is
//! being worked on. The sign of that is a second build of the same file with the same preamble.

use std::fs;
use std::path::{Path, PathBuf, absolute};

use super::preamble::{OwnFolders, Preamble};
use super::{Header, NAME, Ready};
use crate::program::language::Language;
use crate::program::recipe::Recipe;
use crate::program::{BuildOptions, Source};
use crate::text;

/// The headers that would speed up the build of one source.
pub struct Choice {
    /// That of its whole preamble.
    own: Option<Header>,
    /// That of `bits/stdc++.h` alone, which many sources share.
    plain: Option<Header>,
    /// The source, if `own` may be made for its sake.
    edited_source: Option<PathBuf>,
}

impl Choice {
    pub fn of(
        source: &Source,
        path: &Path,
        language: &'static Language,
        options: &BuildOptions,
    ) -> Option<Self> {
        let plain = Header::plain(language, options)?;
        let text = text::read_lossy(path);
        let folders =
            OwnFolders { of_source: &path.with_file_name(""), included: &plain.include_dirs };
        let preamble = Preamble::of(&text, &folders);
        let starts_plain =
            preamble.as_ref().is_some_and(|own| own.text.starts_with(&plain.preamble.text));
        let plain_fits = if plain.is_offered() { text.contains(NAME) } else { starts_plain };

        // A class would fill the cache with headers, and a search cannot wait for one.
        let is_one_of_many = source.is_strangers() || source.company.has_other_solutions;
        let is_hasty = options.sanitize && options.flags.ends_with(source.hasty_flags());
        let may_build = !is_one_of_many && !is_hasty;
        Some(Self {
            own: preamble.map(|preamble| Header { preamble, ..plain.clone() }),
            plain: plain_fits.then_some(plain),
            edited_source: if may_build { absolute(path).ok() } else { None },
        })
    }

    /// The best header that is ready. One that is forced on the compiler would go before each of a
    /// program's sources, so it needs a program that `is_one_file`.
    pub fn ready(&self, is_one_file: bool, cancel: &(dyn Fn() -> bool + Sync)) -> Option<Ready> {
        let fits = |header: &&Header| is_one_file || header.is_offered();
        let own = self.own.as_ref().filter(fits);
        if let Some(own) = own
            && self.is_rebuild(own)
        {
            own.try_build(cancel);
        }
        own.into_iter().chain(self.plain.as_ref().filter(fits)).find_map(Header::find)
    }

    /// The header that is worth a core during a long search.
    pub fn to_build_ahead(&self) -> Option<Header> {
        let own = self.edited_source.as_ref().and(self.own.as_ref());
        own.filter(|own| own.preamble.is_large()).or(self.plain.as_ref()).cloned()
    }

    /// Notes this build in the header's entry, and says whether one was noted before.
    fn is_rebuild(&self, own: &Header) -> bool {
        let (Some(source), Ok(entry)) = (&self.edited_source, own.entry()) else { return false };
        let note = entry.join(format!("source-{}", Recipe::default().add(source).key()));
        let is_noted = note.exists();
        // A cache that cannot take the note could not take the header either.
        let _ = fs::create_dir_all(entry).and_then(|()| fs::write(note, ""));
        is_noted
    }
}
