//! The one reader of users' text. It turns UTF-16 with a byte order mark into UTF-8, drops the
//! mark, and ends every line with LF.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Context, Result};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::{changes, files};

const BLOCK: usize = 1 << 16;

static KEEPS_RAW: AtomicBool = AtomicBool::new(false);

/// From now on, tests are taken byte for byte.
pub fn keep_raw() {
    KEEPS_RAW.store(true, Relaxed);
}

pub fn is_raw() -> bool {
    KEEPS_RAW.load(Relaxed)
}

/// The runs of bytes between whitespace.
pub fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty())
}

/// Decodes text that is not a test, such as a spec or a source. `--raw` has no effect on it.
pub fn decode(bytes: &[u8]) -> Vec<u8> {
    copy_in_memory(bytes, false)
}

/// Decodes a file that is only to be searched. One that cannot be read is empty, and bytes that
/// are not UTF-8 are replaced.
pub fn read_lossy(path: &Path) -> String {
    String::from_utf8_lossy(&decode(&fs::read(path).unwrap_or_default())).into_owned()
}

/// Reads a test's input or answer. One with a zero byte near its start is binary, and keeps its CRs.
pub fn read_test(path: &Path) -> Result<Vec<u8>> {
    let mut text = Vec::new();
    copy(files::open(path)?, &mut text, is_raw())
        .with_context(|| format!("cannot read {}", path.display()))?;
    Ok(text)
}

/// The same for bytes that are at hand, such as a generator's output.
pub fn clean(bytes: &[u8]) -> Vec<u8> {
    copy_in_memory(bytes, is_raw())
}

fn copy_in_memory(bytes: &[u8], is_raw: bool) -> Vec<u8> {
    let mut text = Vec::with_capacity(bytes.len());
    copy(bytes, &mut text, is_raw).expect("memory cannot fail to be read or written");
    text
}

/// A file that holds what [`read_test`] gives: `path` itself, or else a copy at `place`. This takes
/// bounded memory.
pub fn clean_file(path: &Path, place: &Path) -> Result<PathBuf> {
    let context = || format!("cannot read {}", path.display());
    // A pipe cannot be read twice.
    if path.is_file() && !may_need_cleaning(files::open(path)?).with_context(context)? {
        return Ok(path.to_owned());
    }
    let copied = File::create(place)
        .map(BufWriter::new)
        .and_then(|to| copy(File::open(path)?, to, is_raw()));
    copied.with_context(|| format!("cannot copy {} to {}", path.display(), place.display()))?;
    Ok(place.to_owned())
}

/// Nearly all tests start with ASCII, and so with no byte order mark, and hold no CR.
fn may_need_cleaning(file: File) -> io::Result<bool> {
    let mut file = BufReader::with_capacity(BLOCK, file);
    let mut is_odd = file.fill_buf()?.first().is_some_and(|byte| !byte.is_ascii());
    while !is_odd && !file.fill_buf()?.is_empty() {
        is_odd = file.buffer().contains(&b'\r');
        file.consume(file.buffer().len());
    }
    Ok(is_odd)
}

fn copy(from: impl Read, mut to: impl Write, is_raw: bool) -> io::Result<()> {
    let is_text = !is_raw;
    let mut decoder = DecodeReaderBytesBuilder::new();
    let mut from = decoder.utf8_passthru(true).bom_sniffing(is_text).strip_bom(is_text).build(from);
    let (mut buffer, mut follows_cr, mut has_lines) = (Vec::new(), false, None);
    while from.by_ref().take(BLOCK as u64).read_to_end(&mut buffer)? > 0 {
        if *has_lines.get_or_insert_with(|| is_text && !buffer.contains(&0))
            && (follows_cr || buffer.contains(&b'\r'))
        {
            // A CR ends a line, and an LF right after it is a part of that ending.
            buffer.retain_mut(|byte| {
                let is_second_half =
                    std::mem::replace(&mut follows_cr, *byte == b'\r') && *byte == b'\n';
                *byte = if follows_cr { b'\n' } else { *byte };
                !is_second_half
            });
        }
        to.write_all(&buffer)?;
        buffer.clear();
    }
    to.flush()
}

/// Reads and decodes a file that a person wrote.
pub fn read(path: &Path) -> Result<String> {
    changes::depend_on(path);
    String::from_utf8(decode(&files::read(path)?))
        .with_context(|| format!("{} is not UTF-8 text; save it as UTF-8", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_to_save_a_text_gives_the_same_bytes() {
        let wide = |unit: fn(u16) -> [u8; 2]| {
            Vec::from_iter("\u{feff}é\r\n\r\n2".encode_utf16().flat_map(unit))
        };
        let saved = [
            "\u{feff}é\n\n2".into(),
            "é\r\r2".into(),
            wide(u16::to_le_bytes),
            wide(u16::to_be_bytes),
        ];
        for bytes in saved {
            assert_eq!(clean(&bytes), "é\n\n2".as_bytes());
        }
        assert_eq!(clean(b"caf\xe9 \x00\xff\r\n"), b"caf\xe9 \x00\xff\r\n");
    }

    #[test]
    fn a_line_ending_may_span_two_blocks() {
        assert_eq!(clean(&b"1\r\n".repeat(70_000)), b"1\n".repeat(70_000));
    }
}
