//! Tests as people save them: with CRLF, with a byte order mark, or in UTF-16.

use crate::common::{Folder, has};

const CLEAN: &str = "né\n2\n";

/// For each way to save `CLEAN`, a folder with a test that has it as both input and answer.
fn folders() -> [Folder; 4] {
    let windows = CLEAN.replace('\n', "\r\n");
    let marked = format!("\u{feff}{windows}");
    let wide = |unit: fn(u16) -> [u8; 2]| Vec::from_iter(marked.encode_utf16().flat_map(unit));
    [wide(u16::to_le_bytes), wide(u16::to_be_bytes), windows.into(), marked.into()].map(|bytes| {
        let folder =
            Folder::with(&[("problem.toml", "version = 1\ntitle = 'Echo'"), ("out", CLEAN)]);
        folder.write("tests/1.in", &bytes);
        folder.write("tests/1.ans", &bytes);
        folder
    })
}

#[test]
fn judge_and_check_take_them_like_clean_ones() {
    if !has("python3") {
        return;
    }
    for folder in folders() {
        // It passes only if the input that it is given is clean too.
        folder.write("sol.py", "import sys\nb = sys.stdin.buffer.read()\nassert len(b) == 6\nsys.stdout.buffer.write(b)");
        folder.refute("judge sol.py --tests tests --checker exact").exits(0);
        folder.refute("check tests/1.in out tests/1.ans --checker exact").exits(0);
    }
}

#[test]
fn export_writes_them_clean() {
    for folder in folders() {
        folder.refute("export --format plain --out plain").exits(0);
        folder.refute("export --format kattis --out pack").exits(0);
        for name in
            ["plain/1.in", "plain/1.out", "pack/data/secret/1-1.in", "pack/data/secret/1-1.ans"]
        {
            assert_eq!(folder.read(name), CLEAN, "{name}");
        }
    }
}
