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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_steps_add_up_to_a_gain() {
        let stall = Stall::new(&[0; 100], 4, Duration::MAX);
        let gains = [90, 80, 75, 60, 56].map(|length| stall.note(&vec![0; length]));
        assert_eq!(gains, [false, false, true, false, true]);
    }

    #[test]
    fn only_a_gain_ends_a_stall() {
        let stall = Stall::new(&[0; 100], 4, Duration::from_secs(3600));
        stall.last_gain.lock().unwrap().1 -= Duration::from_secs(3601);
        stall.note(&[0; 99]);
        assert!(stall.has_stalled());
        stall.note(&[0; 50]);
        assert!(!stall.has_stalled());
    }
}
