//! Packs a folder into a zip, whose bytes depend only on the files' names, contents and executable bits.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::{Result, ensure};
use walkdir::WalkDir;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipWriter};

use crate::{files, run};

/// A file from this size up needs the zip64 extension, with room for data that does not compress.
const LARGE_FILE: u64 = 0xF000_0000;

/// Appends the zip to `file`. What `folder` holds lies at its top, where DOMjudge looks for it.
pub(super) fn pack(folder: &Path, file: File) -> Result<()> {
    let mut zip = ZipWriter::new(BufWriter::new(file));
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .last_modified_time(DateTime::default());
    for entry in WalkDir::new(folder).min_depth(1).sort_by_file_name() {
        ensure!(!run::interrupted(), "interrupted");
        let entry = entry?;
        let name = entry.path().strip_prefix(folder)?.to_string_lossy();
        // DOMjudge finds a submission of several files only by its folder's own entry.
        if entry.file_type().is_dir() {
            zip.add_directory(name, options.unix_permissions(0o755))?;
            continue;
        }
        let mode = if run::is_executable(entry.path()) { 0o755 } else { 0o644 };
        let is_large = entry.metadata()?.len() >= LARGE_FILE;
        zip.start_file(name, options.unix_permissions(mode).large_file(is_large))?;
        io::copy(&mut files::open(entry.path())?, &mut zip)?;
    }
    Ok(zip.finish()?.flush()?)
}
