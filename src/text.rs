//! The one reader of test files, which gives a file as people save it the bytes of a clean one.

use std::io::{Read, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Context, Result};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::files;

static KEEPS_RAW: AtomicBool = AtomicBool::new(false);

/// From now on, tests are taken byte for byte.
pub fn keep_raw() {
    KEEPS_RAW.store(true, Relaxed);
}

/// A test's input or answer, in UTF-8 and with LF at the ends of its lines.
pub fn read_test(path: &Path) -> Result<Vec<u8>> {
    let mut text = Vec::new();
    copy_test(path, &mut text).map(|_| text)
}

/// The same for bytes that are at hand, such as a generator's output.
pub fn clean(bytes: &[u8]) -> Vec<u8> {
    let mut text = Vec::with_capacity(bytes.len());
    copy(bytes, &mut text).expect("memory cannot fail to be read or written");
    text
}

/// Writes what [`read_test`] gives, in bounded memory, and says whether that differs from the file.
pub fn copy_test(path: &Path, to: impl Write) -> Result<bool> {
    let mut from = Hashed(files::open(path)?, blake3::Hasher::new());
    let written = copy(&mut from, to).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(written != from.1.finalize())
}

/// Gives the hash of what it wrote.
fn copy(from: impl Read, mut to: impl Write) -> std::io::Result<blake3::Hash> {
    let is_text = !KEEPS_RAW.load(Relaxed);
    let mut decoder = DecodeReaderBytesBuilder::new();
    let mut from = decoder.utf8_passthru(true).bom_sniffing(is_text).strip_bom(is_text).build(from);
    let (mut buffer, mut hasher, mut follows_cr) = (Vec::new(), blake3::Hasher::new(), false);
    while from.by_ref().take(1 << 16).read_to_end(&mut buffer)? > 0 {
        if is_text && (follows_cr || buffer.contains(&b'\r')) {
            // A CR ends a line, and an LF right after it is a part of that ending.
            buffer.retain_mut(|byte| {
                let is_second_half =
                    std::mem::replace(&mut follows_cr, *byte == b'\r') && *byte == b'\n';
                *byte = if follows_cr { b'\n' } else { *byte };
                !is_second_half
            });
        }
        hasher.update(&buffer);
        to.write_all(&buffer)?;
        buffer.clear();
    }
    Ok(hasher.finalize())
}

/// Hashes what is read through it.
struct Hashed<R>(R, blake3::Hasher);

impl<R: Read> Read for Hashed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let count = self.0.read(buffer)?;
        self.1.update(&buffer[..count]);
        Ok(count)
    }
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
        assert_eq!(clean(b"caf\xe9 \x00\xff\n"), b"caf\xe9 \x00\xff\n");
    }

    #[test]
    fn a_line_ending_may_span_two_blocks() {
        assert_eq!(clean(&b"1\r\n".repeat(70_000)), b"1\n".repeat(70_000));
    }
}
