//! The built-in checkers against the verdicts that testlib 0.9.45's own gave.
//!
//! If `REFUTE_TESTLIB_CHECKERS` names a folder with the programs `wcmp`, `lcmp` and `rcmp6`, the
//! recorded verdicts are checked against those too.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use refute_checker::Builtin;

const PAIRS: usize = 1000;
const WCMP: Twins = Twins("wcmp", Builtin::Tokens, include_str!("verdicts/wcmp.txt"));
const LCMP: Twins = Twins("lcmp", Builtin::Lines, include_str!("verdicts/lcmp.txt"));
const RCMP6: Twins = Twins("rcmp6", Builtin::Float(1e-6), include_str!("verdicts/rcmp6.txt"));

#[test]
fn tokens_and_lines_agree_with_wcmp_and_lcmp() {
    const PARTS: [&str; 12] = ["a", "A", "é", "1", "01", "-", " ", " ", "\t", "\n", "\n", "\r\n"];
    for twins in [WCMP, LCMP] {
        twins.agree_on(|rng| {
            let mut parts: Vec<_> = (0..rng.next_u32() % 12).map(|_| pick(rng, &PARTS)).collect();
            let answer = parts.concat();
            let at = rng.next_u32() as usize % (parts.len() + 1);
            let end = parts.len().min(at + pick(rng, &[0, 1]));
            parts.splice(at..end, pick(rng, &[true, true, false]).then(|| pick(rng, &PARTS)));
            (parts.concat(), answer)
        });
    }
}

#[test]
fn float_agrees_with_rcmp6() {
    RCMP6.agree_on(|rng| {
        let (mut output, mut answer) = (String::new(), String::new());
        for _ in 0..=rng.next_u32() % 3 {
            let scale = pick(rng, &[0.0, 1e-7, 1.0, 1e3, 1e9, 1e15]);
            let value = scale * f64::from(rng.next_u32() as i32) / f64::from(i32::MAX);
            let error = pick(rng, &[0.0, 1e-9, 5e-7, 9.99e-7, 1.001e-6, 1e-3]);
            let near = value + error * pick(rng, &[-1.0, 1.0]) * value.abs().max(1.0);
            let digits = pick(rng, &[6, 9, 12]);
            answer += &format!("{value:.12}\n");
            output += &match rng.next_u32() % 20 {
                0 => pick(rng, &["", "nan", "inf", "x", "0x1", "1,5", "1.0 1.0"]).to_owned(),
                1..5 => format!("{near:.digits$e}"),
                _ => format!("{near:.digits$}"),
            };
            output += pick(rng, &[" ", "\n", "\r\n"]);
        }
        (output, answer)
    });
}

#[test]
fn the_differences_in_the_manual_are_real() {
    for (twins, output, answer, we_accept) in [
        (WCMP, "1\x0b2\x0c", "1 2", true),
        (WCMP, "1", "\u{feff}1", true),
        (LCMP, "1\r2\n", "1 2\n", true),
        (RCMP6, "9000001", "9000000", false),
        (RCMP6, "YES 1.0", "YES 1.0", true),
        (RCMP6, "inf", "inf", true),
        (RCMP6, "2e301", "1e301", false),
    ] {
        let case = format!("{}: {output:?} for {answer:?}", twins.0);
        assert_eq!(twins.ours(output, answer), we_accept, "{case}");
        assert_ne!(twins.theirs(output, answer), Some(we_accept), "{case}");
    }
}

/// One of testlib's checkers, ours for the same job, and what theirs said of each seeded pair in
/// turn: `+` for accepted and `-` for not.
#[derive(Clone, Copy)]
struct Twins(&'static str, Builtin, &'static str);

impl Twins {
    fn agree_on(self, pair: impl Fn(&mut ChaCha8Rng) -> (String, String)) {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        let pairs: Vec<_> = (0..PAIRS).map(|_| pair(&mut rng)).collect();
        let (name, recorded) = (self.0, self.2.replace(char::is_whitespace, ""));
        let mark = |accepts| if accepts { '+' } else { '-' };
        let live = pairs.iter().map(|(output, answer)| self.theirs(output, answer).map(mark));
        if let Some(live) = live.collect::<Option<String>>() {
            assert!(live == recorded, "verdicts/{name}.txt should hold:\n{live}");
        }
        assert_eq!(recorded.len(), PAIRS);
        for ((output, answer), theirs) in pairs.iter().zip(recorded.chars()) {
            assert_eq!(
                mark(self.ours(output, answer)),
                theirs,
                "{name}: {output:?} for {answer:?}"
            );
        }
        let accepted = recorded.matches('+').count();
        assert!((PAIRS / 10..PAIRS * 9 / 10).contains(&accepted), "one-sided pairs: {accepted}");
    }

    fn ours(self, output: &str, answer: &str) -> bool {
        self.1.compare_bytes(output.as_bytes(), answer.as_bytes()).is_none()
    }

    /// Whether the real checker accepts, if it is at hand.
    fn theirs(self, output: &str, answer: &str) -> Option<bool> {
        let checkers = env::var_os("REFUTE_TESTLIB_CHECKERS").filter(|it| !it.is_empty())?;
        let folder = tempfile::tempdir().unwrap();
        let files = [("in", ""), ("out", output), ("ans", answer)].map(|(name, text)| {
            let path = folder.path().join(name);
            fs::write(&path, text).unwrap();
            path
        });
        let program = Path::new(&checkers).join(self.0);
        let run = Command::new(&program).args(files).output();
        Some(run.unwrap_or_else(|error| panic!("{}: {error}", program.display())).status.success())
    }
}

fn pick<T: Copy>(rng: &mut ChaCha8Rng, choices: &[T]) -> T {
    choices[rng.next_u32() as usize % choices.len()]
}
