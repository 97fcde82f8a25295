//! Tries a checker program on outputs whose verdict is known, before its word on a solution counts.
//!
//! A checker that gets its files in the wrong order still exits with 0 or 1, and so passes or fails
//! every solution. The trial has to notice that, and yet refuse no sound checker: an answer file
//! may be empty, or be a hint that is no output at all, and an empty output may be right.

use std::io::Read;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;
use clap::ValueEnum;

use super::jury::{JuryFault, JuryHandle, TIME_LIMIT};
use super::protocol::{Ruling, Signal};
use super::{Judgement, Score};
use crate::files;
use crate::problem::Protocol;
use crate::run::Input;
use crate::text::tokens;

/// A checker may loop on text that it cannot parse, so it is not waited for long on such text.
const PROBE_TIME: Duration = Duration::from_secs(2);
/// How much of an output or an answer is read to see its layout.
const HEAD: u64 = 1 << 20;
/// A short answer such as `NO` shows little of a checker, so there is a trial for each number of
/// tokens up to this one.
const MANY_TOKENS: usize = 3;

const JUNK_TEXT: &[u8] = b"~junk~ -99999999999999999999999 ?!\n";
const ABSURD_NUMBER: &str = "-987654321";
const ABSURD_WORD: &str = "~junk~";

const PROTOCOLS: &str = "If it gives its verdict in another way, name that with --checker-protocol:
  testlib  input output answer; exits with 0 or 1
  hustoj   input answer output; exits with 0 to accept
  qduoj    input output; exits with 0 to accept
  kattis   input answer feedback/ < output; exits with 42 or 43
  cms      input answer output; prints a score from 0 to 1
  lemon    input output answer worth score-file message-file";
const VOUCH: &str = "confirm how it is called with --checker-protocol testlib";

/// What is known of one checker. All the threads that call it share this.
#[derive(Default)]
pub struct Record {
    /// True if its protocol is certain: a user or a package names it, or it is built on testlib.
    is_vouched_for: bool,
    /// By the number of tokens in the answer, whether it has passed a trial on such a test.
    has_passed: [AtomicBool; MANY_TOKENS + 1],
    has_accepted: AtomicBool,
    has_rejected_empty: AtomicBool,
}

impl Record {
    pub(super) fn new(is_vouched_for: bool) -> Self {
        Self { is_vouched_for, ..Self::default() }
    }
}

/// Fails with a [`JuryFault`] unless the checker's `ruling` on `output` can be believed.
pub(super) fn confirm(
    checker: &mut JuryHandle,
    ruling: &Ruling,
    input: Input,
    output: impl Read,
    answer: Option<Input>,
) -> Result<()> {
    let answer = answer.unwrap_or(Input::Bytes(b""));
    let answer_head = match answer {
        Input::Bytes(bytes) => head(bytes)?,
        Input::File(path) => head(files::open(path)?)?,
    };
    let answer_tokens = tokens(&answer_head).take(MANY_TOKENS).count();
    let (record, protocol) = (checker.record(), checker.protocol());
    // A Kattis validator has to say 42, so it cannot accept by being called wrongly.
    if protocol == Protocol::Kattis && answer_tokens > 0 {
        return Ok(());
    }

    let output = head(output)?;
    let is_accepted = ruling.judgement.is_accepted;
    let is_silent = tokens(&output).next().is_none();
    let is_new = !record.has_passed[answer_tokens].load(Relaxed);
    let mut trial = Trial { checker, record, protocol, input, output: &output };
    if answer_tokens == 0 {
        if !is_accepted {
            return trial.confirm_unaided(ruling);
        }
        if is_new && !is_silent {
            trial.try_junk(&output, b"")?;
            record.has_passed[0].store(true, Relaxed);
        }
    } else {
        let is_rejection_in_doubt = match ruling.signal {
            _ if is_accepted => false,
            Signal::Score => false,
            Signal::Usual => !record.is_vouched_for,
            Signal::Assertion | Signal::OddStatus(_) => true,
        };
        let is_silence_in_doubt =
            is_accepted && is_silent && !record.has_rejected_empty.load(Relaxed);
        if is_new || is_rejection_in_doubt || is_silence_in_doubt {
            let answer = super::checker::whole(answer)?;
            let takes_answer = trial.try_answer(ruling, &answer)?;
            if is_new || is_silence_in_doubt {
                trial.try_junk(&answer_head, &answer)?;
                if takes_answer {
                    trial.try_empty(&answer, is_silence_in_doubt)?;
                    trial.try_order(&answer)?;
                }
            }
            record.has_passed[answer_tokens].store(true, Relaxed);
        }
    }
    record.has_accepted.fetch_or(is_accepted, Relaxed);
    Ok(())
}

/// The calls that try a checker on one test.
struct Trial<'t, 'a> {
    checker: &'t mut JuryHandle<'a>,
    record: &'a Record,
    protocol: Protocol,
    input: Input<'t>,
    /// The start of the solution's output.
    output: &'t [u8],
}

impl Trial<'_, '_> {
    /// With no answer to try, only an earlier acceptance shows that an odd status is a verdict.
    fn confirm_unaided(&self, ruling: &Ruling) -> Result<()> {
        let is_known = self.record.is_vouched_for || self.record.has_accepted.load(Relaxed);
        match ruling.signal {
            Signal::OddStatus(code) if !is_known => {
                let said = &ruling.judgement.message;
                let why = format!("it exited with code {code}: {said}\nIf that rejects, {VOUCH}");
                Err(self.checker.fault(&why))?
            }
            _ => Ok(()),
        }
    }

    /// Says whether the checker accepts the answer as an output. If it does not, then the answer
    /// is a hint, or else the checker is at fault.
    fn try_answer(&mut self, ruling: &Ruling, answer: &[u8]) -> Result<bool> {
        let own = self.ask(self.protocol, answer, answer, TIME_LIMIT)?;
        if own.as_ref().is_some_and(|own| own.is_accepted) {
            return Ok(true);
        }
        if ruling.judgement.is_accepted {
            return Ok(false);
        }
        let said = own.map_or("it crashed".to_owned(), |own| own.message);
        let deed = format!("it rejects the answer too: {said}");
        if let Some(other) = self.better_protocol(answer)? {
            return Err(self.called_wrongly(&deed, other));
        }
        let is_vouched_for = self.record.is_vouched_for;
        let output = self.output;
        // With a hint for an answer, only the solution's output can show that the order is wrong.
        // The checker has to mind the end of that, or it may just have read it as the hint.
        if !is_vouched_for
            && tokens(output).count() > tokens(answer).count()
            && self.tells_apart(Protocol::Hustoj, output, answer)?
            && !self.gives_full_marks(Protocol::Hustoj, &with_absurd_end(output), answer)?
        {
            return Err(self.called_wrongly(&deed, Protocol::Hustoj));
        }
        // A hint seldom has the layout of an output.
        let is_like_output = has_layout_of(answer, output);
        let is_at_fault = match ruling.signal {
            Signal::Score => false,
            Signal::Usual => is_like_output && !is_vouched_for,
            // These are also how a checker complains of its own arguments.
            Signal::Assertion | Signal::OddStatus(_) => {
                said == ruling.judgement.message && (is_like_output || !is_vouched_for)
            }
        };
        if is_at_fault {
            let why = format!("{deed}\nIf the answer is only a hint, {VOUCH}. {PROTOCOLS}");
            Err(self.checker.fault(&why))?;
        }
        Ok(false)
    }

    /// A checker may crash on what it cannot parse, and still accept all that it can. So it gets
    /// absurd values in the layout of `model` too, and one rejection is enough.
    fn try_junk(&mut self, model: &[u8], answer: &[u8]) -> Result<()> {
        let mut has_accepted = false;
        for junk in [JUNK_TEXT, &absurd_like(model)] {
            match self.ask(self.protocol, junk, answer, PROBE_TIME)? {
                Some(judgement) if !judgement.is_accepted => return Ok(()),
                // To a scoring checker, absurd values may be a valid output that scores badly.
                Some(judgement) if judgement.score != Score::Fraction(1.0) && junk != JUNK_TEXT => {
                }
                Some(_) => has_accepted = true,
                None => {}
            }
        }
        if !has_accepted {
            return Ok(());
        }
        let deed = "it accepts junk as well, so its word means nothing";
        if let Some(other) = self.better_protocol(answer)? {
            return Err(self.called_wrongly(deed, other));
        }
        let why = format!("{deed}. If a test lacks its answer, add that. {PROTOCOLS}");
        Err(self.checker.fault(&why))?
    }

    /// An empty output can be right beside a longer answer, as when no moves are needed. It cannot
    /// be if the checker only compares two files, which shows when it takes nonsense for itself.
    fn try_empty(&mut self, answer: &[u8], has_passed_silence: bool) -> Result<()> {
        if !self.gives_full_marks(self.protocol, b"", answer)? {
            self.record.has_rejected_empty.store(true, Relaxed);
            return Ok(());
        }
        let deed = "it accepts an empty output, though the answer is not empty";
        let absurd = absurd_like(answer);
        if self.gives_full_marks(self.protocol, &absurd, &absurd)? {
            if let Some(other) = self.better_protocol(answer)? {
                return Err(self.called_wrongly(deed, other));
            }
            let why = format!("{deed}; make it reject an output that ends too soon");
            Err(self.checker.fault(&why))?;
        }
        if has_passed_silence && !self.record.is_vouched_for {
            Err(self.checker.fault(&format!("{deed}. If both are right, {VOUCH}")))?;
        }
        Ok(())
    }

    /// A checker that takes the best value from one file, and verifies the other, passes every
    /// trial above in either order. The file whose end matters to it is the one that it verifies.
    fn try_order(&mut self, answer: &[u8]) -> Result<()> {
        if self.record.is_vouched_for {
            return Ok(());
        }
        let spoiled = with_absurd_end(answer);
        if self.gives_full_marks(self.protocol, &spoiled, answer)?
            && !self.gives_full_marks(Protocol::Hustoj, &spoiled, answer)?
            && self.tells_apart(Protocol::Hustoj, answer, answer)?
        {
            let deed = "it accepts an output that ends in nonsense, but not such an answer";
            return Err(self.called_wrongly(deed, Protocol::Hustoj));
        }
        Ok(())
    }

    /// Another way to call the checker, in which it works.
    fn better_protocol(&mut self, answer: &[u8]) -> Result<Option<Protocol>> {
        for &other in Protocol::value_variants() {
            if other != self.protocol && self.tells_apart(other, answer, answer)? {
                return Ok(Some(other));
            }
        }
        Ok(None)
    }

    /// Whether, called in this way, the checker accepts `right`, and neither silence nor junk.
    fn tells_apart(&mut self, protocol: Protocol, right: &[u8], answer: &[u8]) -> Result<bool> {
        if !self.gives_full_marks(protocol, right, answer)? {
            return Ok(false);
        }
        for wrong in [b"", JUNK_TEXT, &absurd_like(right)] {
            if self.gives_full_marks(protocol, wrong, answer)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn gives_full_marks(&mut self, way: Protocol, output: &[u8], answer: &[u8]) -> Result<bool> {
        let judgement = self.ask(way, output, answer, PROBE_TIME)?;
        Ok(judgement.is_some_and(|judged| judged.score == Score::Fraction(1.0)))
    }

    /// The checker's opinion, or none if it failed. It gets copies of the two texts, since a
    /// checker that is called in the wrong way may write to one.
    fn ask(
        &mut self,
        protocol: Protocol,
        output: &[u8],
        answer: &[u8],
        time: Duration,
    ) -> Result<Option<Judgement>> {
        match self.checker.check_as(protocol, time, self.input, output, Input::Bytes(answer)) {
            Ok(ruling) => Ok(Some(ruling.judgement)),
            Err(error) if error.is::<JuryFault>() => Ok(None),
            Err(error) => Err(error),
        }
    }

    fn called_wrongly(&self, deed: &str, better: Protocol) -> anyhow::Error {
        let (name, arguments) = (better.name(), better.arguments());
        let why = format!(
            "{deed}\nIt works when it is called with `{arguments}`. Add --checker-protocol {name}, \
             or `checker_protocol = \"{name}\"` in problem.toml"
        );
        self.checker.fault(&why).into()
    }
}

fn head(text: impl Read) -> Result<Vec<u8>> {
    let mut head = Vec::new();
    text.take(HEAD).read_to_end(&mut head)?;
    Ok(head)
}

/// A value of the same type as `token`, which is right in no problem.
fn absurd(token: &[u8]) -> &'static str {
    let is_number = str::from_utf8(token).is_ok_and(|text| text.parse::<f64>().is_ok());
    if is_number { ABSURD_NUMBER } else { ABSURD_WORD }
}

/// A text in the layout of `model`, with an absurd value for each of its tokens.
fn absurd_like(model: &[u8]) -> Vec<u8> {
    let lines = model.split_inclusive(|&byte| byte == b'\n');
    let absurd_line = |line| Vec::from_iter(tokens(line).map(absurd)).join(" ") + "\n";
    lines.map(absurd_line).collect::<String>().into_bytes()
}

fn with_absurd_end(text: &[u8]) -> Vec<u8> {
    let text = text.trim_ascii_end();
    let last = text.iter().rposition(u8::is_ascii_whitespace).map_or(0, |space| space + 1);
    [&text[..last], absurd(&text[last..]).as_bytes(), b"\n"].concat()
}

/// Whether two texts start with numbers and words in the same order.
fn has_layout_of(one: &[u8], other: &[u8]) -> bool {
    const COMPARED: usize = 1000;
    tokens(one).take(COMPARED).map(absurd).eq(tokens(other).take(COMPARED).map(absurd))
}
