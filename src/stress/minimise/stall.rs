//! Tells when minimising has stopped making headway.

use std::sync::Mutex;
use std::time::{Duration, Instant};

pub struct Stall {
    patience: Duration,
    /// An input is a gain if it is shorter than the last gain by one part in this many.
    parts: usize,
    /// The length of the last gain, and when it came.
    last_gain: Mutex<(usize, Instant)>,
}

impl Stall {
    pub fn new(start: &[u8], parts: usize, patience: Duration) -> Self {
        Self { patience, parts, last_gain: Mutex::new((start.len(), Instant::now())) }
    }

    /// Notes the best input so far, and says whether it is a gain.
    pub fn note(&self, best: &[u8]) -> bool {
        let mut last_gain = self.last_gain.lock().expect("no worker panicked");
        let is_gain = best.len() * self.parts <= last_gain.0 * (self.parts - 1);
        if is_gain {
            *last_gain = (best.len(), Instant::now());
        }
        is_gain
    }

    pub fn has_stalled(&self) -> bool {
        self.last_gain.lock().expect("no worker panicked").1.elapsed() > self.patience
    }
}
