//! Reads the verdict of a checker or interactor, in the way that its protocol gives it.

use std::ops::RangeInclusive;

use refute_generators::NOT_FILLED_IN;

use super::jury::LEMON_WORTH;
use super::validator::mentions_assertion;
use super::{Judgement, Score};
use crate::problem::Protocol;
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

/// How a checker that prints its verdict starts a rejection.
const REJECTING_WORDS: [&str; 4] = ["wa", "wrong", "incorrect", "rejected"];

/// The statuses with which a shell says that a program could not start, or died of a signal.
const SHELL_FAILURES: RangeInclusive<i32> = 126..=192;

/// All that a checker or interactor had to say.
pub(super) struct Reply {
    pub end: End,
    pub stdout: String,
    pub message: String,
    /// What a Kattis validator wrote to `score.txt`, and to `score_multiplier.txt`.
    pub points: Option<String>,
    pub fraction: Option<String>,
}

/// A checker's verdict, and how it gave that.
pub(super) struct Ruling {
    pub judgement: Judgement,
    pub signal: Signal,
}

/// A small checker rejects in ways that could also be its own failure. Its trial tells which it was.
#[derive(Clone, Copy)]
pub(super) enum Signal {
    Usual,
    /// It stated a score, which no checker does by accident.
    Score,
    Assertion,
    /// An exit status that testlib does not use, such as that of `return -1`.
    OddStatus(i32),
}

impl Reply {
    /// A checker's verdict, or why this is none.
    pub fn ruling(&self, protocol: Protocol) -> Result<Ruling, String> {
        let goes_by_status =
            matches!(protocol, Protocol::Testlib | Protocol::Hustoj | Protocol::Qduoj);
        let rejection = |signal| {
            let judgement = self.worded(protocol, false, Score::Fraction(0.0));
            Ok(Ruling { judgement, signal })
        };
        if goes_by_status && self.has_asserted() {
            return rejection(Signal::Assertion);
        }
        let why = match self.judgement(protocol) {
            Ok(judgement) => {
                let is_whole = matches!(judgement.score, Score::Fraction(0.0 | 1.0));
                let signal = if is_whole { Signal::Usual } else { Signal::Score };
                return Ok(Ruling { judgement, signal });
            }
            Err(why) => why,
        };
        if !goes_by_status || self.has_crashed() || self.message.starts_with("FAIL") {
            return Err(why);
        }
        match self.end {
            End::Exited(0) if self.says_wrong() => rejection(Signal::Usual),
            // These mean something else to testlib, or come from a Kattis validator.
            End::Exited(3 | 7 | 42 | 43) if protocol == Protocol::Testlib => Err(why),
            End::Exited(code) if !SHELL_FAILURES.contains(&code) => {
                rejection(Signal::OddStatus(code))
            }
            _ => Err(why),
        }
    }

    /// The verdict by the letter of the protocol, or why this is none. An interactor is held to
    /// that, since it cannot be tried on the answer.
    pub fn judgement(&self, protocol: Protocol) -> Result<Judgement, String> {
        let (is_accepted, score) = self.verdict(protocol)?;
        Ok(self.worded(protocol, is_accepted, score))
    }

    /// Many a small checker is a list of assertions about the output.
    fn has_asserted(&self) -> bool {
        !self.end.is_success()
            && mentions_assertion(&self.message)
            && !self.message.starts_with("FAIL")
    }

    fn has_crashed(&self) -> bool {
        // A starter that was built by hand shows its stop line only by running into it.
        let is_starter = self.end == End::Exited(2) && self.message.ends_with(NOT_FILLED_IN);
        // testlib quotes the solution's output, which may hold any of the signs.
        !self.message.starts_with("wrong ")
            && (is_starter || CRASH_SIGNS.iter().any(|sign| self.message.contains(sign)))
    }

    fn says_wrong(&self) -> bool {
        let first_word = self.message.split(|c: char| !c.is_alphabetic()).next();
        first_word.is_some_and(|word| REJECTING_WORDS.contains(&&*word.to_lowercase()))
    }

    fn worded(&self, protocol: Protocol, is_accepted: bool, score: Score) -> Judgement {
        let message = match self.message.as_str() {
            text if protocol == Protocol::Cms => cms_message(text),
            // Python ends a traceback with what went wrong.
            text if text.starts_with("Traceback") => text
                .rsplit_once("\n  File")
                .map_or(text, |it| it.1.split_once('\n').map_or(text, |it| it.1.trim_start())),
            text => text,
        };
        let message = if message.is_empty() && !is_accepted { "no reason given" } else { message };
        Judgement { is_accepted, score, message: message.to_owned(), mismatch: None }
    }

    fn verdict(&self, protocol: Protocol) -> Result<(bool, Score), String> {
        let Self { end, message, .. } = self;
        let share = |fraction: f64| (fraction >= 1.0, Score::Fraction(fraction.min(1.0)));
        if protocol == Protocol::Testlib && self.has_asserted() {
            return Ok(share(0.0));
        }
        let End::Exited(code) = *end else { return Err(format!("it {end}")) };
        // A checker may have printed other lines before its verdict.
        let after = |prefix| message.lines().find_map(|line| line.strip_prefix(prefix));
        if protocol == Protocol::Testlib
            && let Some(percent) = after("partially correct (").and_then(|it| it.split(')').next())
            && let Some(percent) = number(percent)
            // The exit code is the percentage, plus 50 in a TESTSYS build.
            && [0, 50].contains(&(code - percent as i32).rem_euclid(256))
        {
            return Ok(share(percent / 100.0));
        }
        match (protocol, code) {
            (_, 1 | 2) if self.has_crashed() => Err("it crashed".into()),
            (Protocol::Testlib | Protocol::Hustoj | Protocol::Qduoj, 0) => {
                if self.says_wrong() {
                    return Err(
                        "it says that the output is wrong, but exits with 0; make it exit with 1"
                            .into(),
                    );
                }
                Ok(share(1.0))
            }
            (Protocol::Hustoj | Protocol::Qduoj, 1) => Ok(share(0.0)),
            (Protocol::Testlib, 1 | 2 | 4 | 8) | (Protocol::Kattis, 43) => Ok(share(0.0)),
            (Protocol::Testlib, 3) => {
                Err("it found fault with the input, the answer or itself".into())
            }
            (Protocol::Testlib, 7) => match after("points ")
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
            (Protocol::Kattis, 42) => match (&self.points, &self.fraction) {
                (Some(_), Some(_)) => {
                    Err("it wrote both score.txt and score_multiplier.txt".into())
                }
                (Some(text), None) => number(text)
                    .map(|points| (true, Score::Points(points)))
                    .ok_or("its score.txt holds no number of 0 or more".into()),
                (None, Some(text)) => fraction(text)
                    .map(|fraction| (true, Score::Fraction(fraction)))
                    .ok_or("its score_multiplier.txt holds no number from 0 to 1".into()),
                (None, None) => Ok(share(1.0)),
            },
            (Protocol::Testlib | Protocol::Cms, 42 | 43) => {
                Err(format!("it {end}; for a Kattis validator, add --checker-protocol kattis"))
            }
            (Protocol::Kattis, _) => {
                Err(format!("it {end}, but a Kattis validator exits with 42 or 43"))
            }
            (Protocol::Cms, 0) => fraction(&self.stdout)
                .map(share)
                .ok_or("a CMS checker prints a score from 0 to 1, and it printed none".into()),
            (Protocol::Lemon, 0) => (self.points.as_deref().and_then(number))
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
    use Protocol::*;
    use Score::*;

    /// Reads the reply of a checker that said `text` in every place that its protocol has.
    fn read(protocol: Protocol, code: i32, text: &str) -> Option<(bool, Score)> {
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
