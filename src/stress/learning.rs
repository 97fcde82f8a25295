//! Learns the input's format from examples, for a minimiser that has no spec.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use refute_generators::Format;

use super::{Event, GeneratorProgram, Tester};
use crate::cancel::Cancel;
use crate::parallel;

/// How many of a generator's inputs are wanted.
const WANTED: usize = 300;
/// Learning reads its examples many times, so it takes no more than about this many bytes.
const HUGE: usize = 16 << 20;
/// A generator that has not made enough by now is given up on.
const TOO_SLOW: Duration = Duration::from_secs(30);

/// After this long, fewer inputs than those wanted will do.
const HASTE: Duration = Duration::from_secs(2);

/// The format of these valid `examples`, and of the inputs that any `generator` prints within `time`.
pub fn learn(
    tester: &Tester,
    generator: Option<&GeneratorProgram>,
    examples: &[Vec<u8>],
    time: Duration,
) -> Result<Format> {
    let tell = |examples| (tester.on_event)(Event::Learning { examples });
    let mut generated = Vec::new();
    if let Some(generator) = generator {
        // The seed is fixed, so that running a search again does not save yet another spec.
        let generator = GeneratorProgram { seed: 0, ..generator.clone() };
        generated = examples_of(&generator, tester.jobs, time, tester.cancel, tell)?;
    }
    let all = Vec::from_iter(generated.iter().chain(examples).map(Vec::as_slice));
    tell(all.len() as u64);
    Format::learn(&all).map_err(anyhow::Error::msg)
}

/// The generator's first inputs, made within `time`. `tell` hears how many there are so far.
pub fn examples_of(
    generator: &GeneratorProgram,
    jobs: usize,
    time: Duration,
    cancel: Cancel,
    tell: impl Fn(u64) + Sync,
) -> Result<Vec<Vec<u8>>> {
    let time = time.min(TOO_SLOW);
    let (started, shared) = (Instant::now(), Mutex::new((0, 0)));
    let taken = || shared.lock().expect("no worker panicked");
    let has_enough = || {
        let (count, bytes) = *taken();
        is_enough(count, bytes, started.elapsed() > HASTE.min(time / 2))
    };
    // A generator is not waited for once its pace shows that it would not make enough.
    let is_hopeless = || {
        let ((count, bytes), spent) = (*taken(), started.elapsed());
        let ahead = |amount: usize| (amount as f64 * time.div_duration_f64(spent)) as usize;
        spent > HASTE && !is_enough(ahead(count + jobs), ahead(bytes), true)
    };
    let in_time = cancel.within(time);
    let give_up = in_time.or(&is_hopeless);
    let made = parallel::map(WANTED, jobs, || {
        let (mut cursor, tell) = (generator.runner(), &tell);
        move |index| -> Result<Option<Vec<u8>>> {
            if has_enough() || give_up.is_set() {
                return Ok(None);
            }
            let Some(input) = cursor.make(index as u64, give_up)? else { return Ok(None) };
            let mut taken = taken();
            *taken = (taken.0 + 1, taken.1 + input.text().len());
            tell(taken.0 as u64);
            Ok(Some(input.text().to_vec()))
        }
    });
    let made: Vec<_> = made.into_iter().filter_map(Result::transpose).collect::<Result<_>>()?;
    ensure!(!cancel.is_set(), "Ctrl-C came first");
    let (count, bytes) = *taken();
    ensure!(
        is_enough(count, bytes, true),
        "the generator is too slow: it made only {} inputs in the time that there was",
        made.len()
    );
    Ok(made)
}

/// Fewer inputs do if they are slow to make or large, but with under 50 a rare form is easily
/// missed. Huge ones each show much.
fn is_enough(count: usize, bytes: usize, is_slow: bool) -> bool {
    count >= WANTED
        || (count >= 50 && (is_slow || bytes > HUGE / 8))
        || (count >= 8 && bytes > HUGE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_generator_gives_fewer_examples_but_never_a_handful() {
        assert!(!is_enough(100, 5000, false) && is_enough(100, 5000, true));
        assert!(!is_enough(20, 5000, true));
    }
}
