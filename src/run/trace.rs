//! The file in which a traced program records what it does. `stub/trace.c` and `freeze.py` write it.
//!
//! | Part | Holds | Lasts |
//! | --- | --- | --- |
//! | Edges | A `u32` count for each hash of an edge between two blocks of code. | One run |
//! | Comparisons | Two `i64` for each hash of a comparison: its nearest miss. | One run |
//! | Base | A `u64`: the address of the first site, or 0 if sites are lines. | |
//! | Sites | A byte for each four bytes of code, or for each line: 1 if a block starts there, 3 once it has run. | All runs |

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::FileExt;

use super::os;

pub const TRACE_VARIABLE: &str = "REFUTE_TRACE";

const EDGE_BYTES: usize = 8192 * 4;
const RUN_BYTES: usize = EDGE_BYTES + 256 * 16;
const SITES: usize = 1 << 20;

/// What one run did. Each entry starts with a number that stands for its place in the code.
#[derive(Default)]
pub(crate) struct Trace {
    /// How often each edge was taken.
    pub edges: Vec<(u16, u32)>,
    /// The two sides of each comparison, where they came nearest without being equal.
    pub comparisons: Vec<(u16, [i64; 2])>,
}

/// Whether each block of code has run, by its address or its line.
#[derive(Default)]
pub(crate) struct Sites {
    pub reached: BTreeMap<u64, bool>,
    pub are_lines: bool,
}

pub(super) struct TraceFile(File);

impl Trace {
    /// A measure of time that no clock disturbs.
    pub fn work(&self) -> u64 {
        self.edges.iter().map(|&(_, count)| u64::from(count)).sum()
    }
}

impl Sites {
    pub fn merge(&mut self, other: Self) {
        self.are_lines |= other.are_lines;
        for (site, is_reached) in other.reached {
            *self.reached.entry(site).or_default() |= is_reached;
        }
    }
}

impl TraceFile {
    pub fn new() -> io::Result<Self> {
        let file = os::memory_file()?;
        file.set_len((RUN_BYTES + 8 + SITES) as u64).map(|()| Self(file))
    }

    pub fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }

    /// Gets ready for a run.
    pub fn clear(&self) -> io::Result<()> {
        self.0.write_all_at(&[0; RUN_BYTES], 0)
    }

    pub fn trace(&self) -> io::Result<Trace> {
        let mut bytes = [0; RUN_BYTES];
        self.0.read_exact_at(&mut bytes, 0)?;
        let (edges, sides) = bytes.split_at(EDGE_BYTES);
        let edges = (0..).zip(edges.as_chunks().0.iter().map(|it| u32::from_ne_bytes(*it)));
        let pairs =
            sides.as_chunks::<8>().0.as_chunks().0.iter().map(|pair| pair.map(i64::from_ne_bytes));
        Ok(Trace {
            edges: edges.filter(|&(_, count)| count > 0).collect(),
            comparisons: (0..).zip(pairs).filter(|(_, [left, right])| left != right).collect(),
        })
    }

    pub fn sites(&self) -> io::Result<Sites> {
        let (mut base, mut marks) = ([0; 8], vec![0; SITES]);
        self.0.read_exact_at(&mut base, RUN_BYTES as u64)?;
        self.0.read_exact_at(&mut marks, RUN_BYTES as u64 + 8)?;
        let base = u64::from_ne_bytes(base);
        let place = |at: u64| if base == 0 { at } else { base + 4 * at };
        let known = (0..).zip(marks).filter(|&(_, mark)| mark > 0);
        let reached = BTreeMap::from_iter(known.map(|(at, mark)| (place(at), mark > 1)));
        Ok(Sites { are_lines: base == 0 && !reached.is_empty(), reached })
    }
}
