//! Reads the verdict of a checker or interactor, given the way testlib, Kattis, CMS or Lemon gives it.

use super::jury::LEMON_WORTH;
use super::{Judgement, Score};
use crate::problem::Convention;
use crate::run::End;

/// Runtimes exit with 1 or 2 when they crash, as a testlib checker does for a wrong answer.
const CRASH_SIGNS: [&str; 7] = [
    "\nNode.js v",
    "\ngoroutine ",
    "ERROR: AddressSanitizer",
    "Traceback (most recent call last)",
    "\nSyntaxError: ",
    "\nIndentationError: ",
    "Exception in thread \"",
];

/// How a failed assertion shows in Python, Java and JavaScript; in C and C++; and in Rust.
const ASSERTION_SIGNS: [&str; 4] =
    ["AssertionError", ": Assertion `", "Assertion failed", "\nassertion "];

/// How a checker that prints its verdict starts a rejection.
const REJECTING_WORDS: [&str; 4] = ["wa", "wrong", "incorrect", "rejected"];

pub(super) fn is_assertion(message: &str) -> bool {
    ASSERTION_SIGNS.iter().any(|it| message.contains(it))
}

/// All that a checker or interactor had to say.
pub(super) struct Reply {
    pub end: End,
    pub stdout: String,
    pub message: String,
    /// What a Kattis validator wrote to `score.txt`, and to `score_multiplier.txt`.
    pub points: Option<String>,
    pub fraction: Option<String>,
}

impl Reply {
    /// The verdict, or why this is none.
    pub fn judgement(&self, protocol: Convention) -> Result<Judgement, String> {
        let (is_accepted, score) = self.verdict(protocol)?;
        let message = match self.message.as_str() {
            text if protocol == Convention::Cms => cms_message(text),
            // Python ends a traceback with what went wrong.
            text if text.starts_with("Traceback") => text
                .rsplit_once("\n  File")
                .map_or(text, |it| it.1.split_once('\n').map_or(text, |it| it.1.trim_start())),
            text => text,
        };
        let message = if message.is_empty() && !is_accepted { "no reason given" } else { message };
        Ok(Judgement { is_accepted, score, message: message.to_owned(), mismatch: None })
    }

    fn verdict(&self, protocol: Convention) -> Result<(bool, Score), String> {
        let Self { end, message, .. } = self;
        let share = |fraction: f64| (fraction >= 1.0, Score::Fraction(fraction.min(1.0)));
        // Many a small checker is a list of assertions about the output.
        let has_asserted = !end.is_success() && is_assertion(message);
        if protocol == Convention::Testlib && has_asserted && !message.starts_with("FAIL") {
            return Ok(share(0.0));
        }
        let End::Exited(code) = *end else { return Err(format!("it {end}")) };
        // A checker may have printed other lines before its verdict.
        let after = |prefix| message.lines().find_map(|line| line.strip_prefix(prefix));
        if protocol == Convention::Testlib
            && let Some(percent) = after("partially correct (").and_then(|it| it.split(')').next())
            && let Some(percent) = number(percent)
            // The exit code is the percentage, plus 50 in a TESTSYS build.
            && [0, 50].contains(&(code - percent as i32).rem_euclid(256))
        {
            return Ok(share(percent / 100.0));
        }
        // testlib quotes the solution's output, which may hold any of the signs.
        let has_crashed =
            !message.starts_with("wrong ") && CRASH_SIGNS.iter().any(|it| message.contains(it));
        let first_word = message.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
        match (protocol, code) {
            (_, 1 | 2) if has_crashed => Err("it crashed".into()),
            (Convention::Testlib, 0) if REJECTING_WORDS.contains(&&*first_word.to_lowercase()) => {
                Err("it says that the output is wrong, but exits with 0; make it exit with 1"
                    .into())
            }
            (Convention::Testlib, 0) => Ok(share(1.0)),
            (Convention::Testlib, 1 | 2 | 4 | 8) | (Convention::Kattis, 43) => Ok(share(0.0)),
            (Convention::Testlib, 3) => {
                Err("it found fault with the input, the answer or itself".into())
            }
            (Convention::Testlib, 7) => match after("points ")
                .map(|it| it.trim_start_matches("points_info="))
                .and_then(number)
            {
                Some(points) => Ok((points > 0.0, Score::Points(points))),
                // `quitpi` gives words that only a judge's own script can turn into a score.
                None if after("points points_info=").is_some_and(|it| !it.starts_with('-')) => {
                    Ok(share(1.0))
                }
                None => Err(format!("it {end}, which promises `points X` on standard error")),
            },
            (Convention::Kattis, 42) => match (&self.points, &self.fraction) {
                (Some(text), _) => number(text)
                    .map(|points| (true, Score::Points(points)))
                    .ok_or("its score.txt holds no number of 0 or more".into()),
                (None, Some(text)) => fraction(text)
                    .map(|fraction| (true, Score::Fraction(fraction)))
                    .ok_or("its score_multiplier.txt holds no number from 0 to 1".into()),
                (None, None) => Ok(share(1.0)),
            },
            (Convention::Testlib | Convention::Cms, 42 | 43) => {
                Err(format!("it {end}; for a Kattis validator, add --checker-protocol kattis"))
            }
            (Convention::Kattis, _) => {
                Err(format!("it {end}, but a Kattis validator exits with 42 or 43"))
            }
            (Convention::Cms, 0) => fraction(&self.stdout)
                .map(share)
                .ok_or("a CMS checker prints a score from 0 to 1, and it printed none".into()),
            (Convention::Lemon, 0) => (self.points.as_deref().and_then(number))
                .map(|points| share(points / LEMON_WORTH))
                .ok_or(
                    "a Lemon checker writes a score to its fifth argument, and it wrote none"
                        .into(),
                ),
            _ => Err(format!("it {end}")),
        }
    }
}

/// The first word, if it is a finite number that is not negative.
fn number(text: &str) -> Option<f64> {
    let number: f64 = text.split_whitespace().next()?.parse().ok()?;
    (number.is_finite() && number >= 0.0).then_some(number)
}

fn fraction(text: &str) -> Option<f64> {
    number(text).filter(|&number| number <= 1.0)
}

/// Only the first line is meant for the contestant.
fn cms_message(text: &str) -> &str {
    match text.lines().next().unwrap_or_default().trim() {
        "translate:success" => "the output is correct",
        "translate:partial" => "the output is partially correct",
        "translate:wrong" => "the output is not correct",
        line => line,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Convention::*;
    use Score::*;

    /// Reads the reply of a checker that said `text` in every place that its protocol has.
    fn read(protocol: Convention, code: i32, text: &str) -> Option<(bool, Score)> {
        let (stdout, message, points) = (text.into(), text.into(), Some(text.into()));
        let reply = Reply { end: End::Exited(code), stdout, message, points, fraction: None };
        reply.verdict(protocol).ok()
    }

    #[test]
    fn each_protocol_gives_partial_scores() {
        assert_eq!(read(Testlib, 7, "points 12.5 close"), Some((true, Points(12.5))));
        assert_eq!(read(Testlib, 7, "points 0"), Some((false, Points(0.0))));
        assert_eq!(read(Kattis, 42, "30\r\n"), Some((true, Points(30.0))));
        assert_eq!(read(Cms, 0, "0.25\n"), Some((false, Fraction(0.25))));
    }

    #[test]
    fn quitpi_accepts_and_a_number_in_it_is_the_score() {
        assert_eq!(read(Testlib, 7, "points points_info=12 fine"), Some((true, Points(12.0))));
        assert_eq!(read(Testlib, 7, "points points_info=a,b"), Some((true, Fraction(1.0))));
    }

    #[test]
    fn a_percentage_is_not_taken_for_the_verdict_with_its_exit_code() {
        for percent in [0, 1, 3, 7, 42] {
            let got = read(Testlib, percent, &format!("partially correct ({percent}) so so"));
            assert_eq!(got, Some((false, Fraction(f64::from(percent) / 100.0))));
        }
    }

    #[test]
    fn a_rejection_scores_nothing_whatever_else_was_said() {
        assert_eq!(read(Kattis, 43, "30"), Some((false, Fraction(0.0))));
        let quoting = "wrong answer got\npartially correct (100)\npoints 100";
        assert_eq!(read(Testlib, 1, quoting), Some((false, Fraction(0.0))));
    }

    #[test]
    fn a_score_that_is_no_number_is_the_checkers_fault() {
        for (protocol, code, text) in
            [(Testlib, 7, "points nan"), (Kattis, 42, "-1"), (Cms, 0, "1.5"), (Cms, 1, "1.0")]
        {
            assert_eq!(read(protocol, code, text), None);
        }
    }
}
