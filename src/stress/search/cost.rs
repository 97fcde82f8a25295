//! Learns from the runs so far what an input will cost, so that costly ones can be rationed.
//!
//! The logarithm of a run's time is fitted, by least squares, to two terms for each field: the
//! logarithm of its size, which suits a polynomial cost, and the size itself, which suits an
//! exponential one. No weight is negative, since a larger input is seldom quicker.

use std::time::Duration;

use super::backoff::Loads;

/// An exponential program never gets beyond this size, so that term grows no further.
const LARGEST_EXPONENT: f64 = 24.0;
/// Each prediction refines the weights by this many rounds of coordinate descent.
const ROUNDS: usize = 4;

#[derive(Default)]
pub struct CostModel {
    /// The normal equations: for each term, its products with every term and then with the cost.
    equations: Vec<Vec<f64>>,
    weights: Vec<f64>,
    /// The time of the quickest run.
    least: Option<Duration>,
}

impl CostModel {
    /// Notes that an input took `time`. A run counts in proportion to its time, or the many quick
    /// runs would hide how steeply the cost rises.
    pub fn note(&mut self, loads: &Loads, time: Duration) {
        let mut row = terms(loads);
        self.weights.resize(row.len(), 0.0);
        self.equations.resize_with(row.len(), || vec![0.0; row.len() + 1]);
        let micros = time.as_micros().max(1) as f64;
        row.push(micros.ln());
        for (equation, term) in self.equations.iter_mut().zip(&row) {
            for (sum, other) in equation.iter_mut().zip(&row) {
                *sum += micros * term * other;
            }
        }
        self.least = Some(self.least.map_or(time, |least| least.min(time)));
    }

    /// How much longer than the quickest run an input is likely to take.
    pub fn extra_time(&mut self, loads: &Loads) -> Duration {
        let Some(least) = self.least else { return Duration::ZERO };
        (0..ROUNDS).for_each(|_| self.refine());
        let micros = dot(&self.weights, &terms(loads)).exp();
        Duration::from_micros(micros as u64).saturating_sub(least * 2)
    }

    fn refine(&mut self) {
        let count = self.weights.len();
        for (at, equation) in self.equations.iter().enumerate().skip(1) {
            // The terms are centred on their means, without which the descent would crawl.
            let sums = &self.equations[0];
            let centred = |other: usize| equation[other] - sums[at] * sums[other] / sums[0];
            let explained: f64 = (1..count).map(|other| centred(other) * self.weights[other]).sum();
            if centred(at) > sums[0] * 1e-6 {
                let step = (centred(count) - explained) / centred(at);
                self.weights[at] = (self.weights[at] + step).max(0.0);
            }
        }
        let sums = &self.equations[0];
        self.weights[0] = (sums[count] - dot(&self.weights[1..], &sums[1..])) / sums[0];
    }
}

/// A constant, and then the two terms of each field.
fn terms(loads: &Loads) -> Vec<f64> {
    let of_fields = loads.logs().iter().flat_map(|log| [*log, log.exp().min(LARGEST_EXPONENT)]);
    [1.0].into_iter().chain(of_fields).collect()
}

fn dot(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(a, b)| a * b).sum()
}
