//! The built-in checkers, on the cases that other judges got wrong and against a naive twin.

use std::io::BufReader;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use refute_checker::Builtin::{self, *};
use refute_checker::{Excerpt, ParseError, Place, suggest};

const ALL: [Builtin; 6] = [Tokens, Lines, Exact, Nocase, Unordered, Float(1e-6)];

fn accepts(checker: Builtin, output: &str, answer: &str) -> bool {
    checker.compare(output.as_bytes(), answer.as_bytes()).unwrap().is_none()
}

fn message(checker: Builtin, output: impl AsRef<[u8]>, answer: &str) -> String {
    checker.compare_bytes(output.as_ref(), answer.as_bytes()).unwrap().message
}

#[test]
fn line_endings_and_byte_order_marks_never_count() {
    for checker in ALL {
        for other in ["7\r\n", "\u{feff}7\n", "\u{feff}7\r\n"] {
            assert!(accepts(checker, "7\n", other) && accepts(checker, other, "7\n"), "{checker}");
        }
        assert!(accepts(checker, "", ""));
        assert!(!accepts(checker, "\u{fec0}7\n", "7\n"));
    }
}

#[test]
fn only_exact_minds_spacing_and_it_names_the_whitespace() {
    for (output, named) in [
        ("3 4 \n", "line 1: expected a newline, got a space"),
        ("3 4", "line 1: expected a newline, got the end of the output"),
        ("\n\n 3   4", "line 1: expected a token, got a newline"),
    ] {
        assert!(accepts(Tokens, output, "3 4\n"));
        assert_eq!(message(Exact, output, "3 4\n"), named);
    }
    assert_eq!(message(Lines, "3\n4\n", "3 4\n"), "line 2, token 2: `4` belongs on line 1");
}

#[test]
fn a_mismatch_has_its_place_on_both_sides() {
    let mismatch = Tokens.compare_bytes(b"1 2\n\n30 4\n", b"1 2 3 4").unwrap();
    assert_eq!(mismatch.output, Place { line: 3, token: 3, bytes: 5..7 });
    assert_eq!(mismatch.answer, Place { line: 1, token: 3, bytes: 4..5 });
    assert_eq!(message(Tokens, "", "1"), "line 1, token 1: expected `1`, but the output ends");
    assert_eq!(message(Tokens, "1 2", "1"), "line 1, token 2: expected the output to end, got `2`");
    assert_eq!(message(Tokens, b"\xff", "1"), r"line 1, token 1: expected `1`, got `\xff`");
    assert_eq!(
        message(Unordered, "2 2", "1 2"),
        "line 1, token 2: one `2` too many, and `1` is missing"
    );
}

#[test]
fn long_tokens_compare_like_short_ones() {
    for length in [4095, 4096, 4097, 65_536] {
        let token = "1".repeat(length);
        for checker in ALL {
            assert!(accepts(checker, &format!("{token}\r\n"), &format!("{token}\n")));
            assert!(!accepts(checker, &format!("{token}1"), &token));
            assert!(!accepts(checker, &format!("{token} 1"), &format!("{token}1")));
        }
        let (output, answer) = (format!("{token}ab1"), format!("{token}c1"));
        let mismatch = Tokens.compare_bytes(output.as_bytes(), answer.as_bytes()).unwrap();
        assert_eq!(mismatch.output.bytes.start, length as u64);
        assert!(mismatch.message.len() < 120, "{}", mismatch.message);
    }
}

#[test]
fn unordered_judges_more_tokens_than_it_remembers() {
    let up: String = (0..30_000).map(|n| format!("{n} ")).collect();
    let down: String = (0..30_000).rev().map(|n| format!("{n}\n")).collect();
    assert!(accepts(Unordered, &up, &down));
    assert!(!accepts(Unordered, &up.replace(" 29998 ", " 7 "), &down));
    assert_eq!(message(Unordered, up + "0", &down), "expected 30000 tokens, got 30001");
}

#[test]
fn numbers_pass_within_the_tolerance_but_integers_and_words_must_be_equal() {
    for (answer, output, accepted) in [
        ("2.5", "nan", false),
        ("inf", "3", false),
        ("inf", "-inf", false),
        ("inf", "inf", true),
        ("0.0", "-0.0", true),
        ("0", "-0", true),
        ("5.0", "5", true),
        ("1000000000.0", "1000000000.5", true),
        ("9000000", "9000001", false),
        ("2", "1.9999999", true),
        ("0.5", "0.500001", true),
        ("0.5", "0.5000011", false),
        ("16.0", "0x10", false),
        ("1e400", "2e400", false),
    ] {
        assert_eq!(accepts(Float(1e-6), output, answer), accepted, "{output} for {answer}");
    }
}

#[test]
fn kattis_follows_its_flags() {
    for (flags, answer, output, accepted) in [
        ("", "Yes 1\n", " yES\x0b1", true),
        ("", "1.0", "1", false),
        ("", "1", "1 1", false),
        ("case_sensitive", "Yes", "yes", false),
        ("space_change_sensitive", "a b\n", "A b\n", true),
        ("space_change_sensitive", "a b\n", "a b", false),
        ("space_change_sensitive", "a b\n", " a b\n", false),
        ("float_tolerance 1e-6", "9000000", "9000001", true),
        ("float_tolerance 1e-6", "0", "1E-7", true),
        ("float_tolerance 1e-6", "2.5", "nan", false),
        ("float_tolerance 1e-6", "16", "0x10", false),
        ("float_tolerance 1e-6", "inf", "INF", true),
        ("float_absolute_tolerance 1e-6", "9000000", "9000001", false),
        ("float_absolute_tolerance 2", "10", "12", true),
        ("float_relative_tolerance 1e-6", "0", "1e-7", false),
        ("float_relative_tolerance 0.5", "-10", "-15", true),
        ("float_relative_tolerance 0.5", "5", "10", false),
        ("float_tolerance 0", "0", "1e-4000", false),
        ("float_tolerance 0", "0", "-0.0e-4000", true),
        ("float_tolerance 0", "12.50", "+.125E2", true),
        ("float_tolerance 0", "9007199254740992", "9007199254740993", false),
        ("float_tolerance 0", "1", "1.00000000000000000000000000000000000000000001", false),
        ("float_tolerance 1e-6", "0", "1e-4000", true),
        ("float_tolerance 1e-6", "1e400", "1.0000001e400", true),
        ("float_tolerance 1e-6", "1e400", "-1e400", false),
        ("float_tolerance 1e-6", "0", "1e2000000000", false),
        ("float_tolerance 1e-6", "0", ".", false),
        ("float_relative_tolerance 1e-6", "0", "1e-4000", false),
        ("float_relative_tolerance 1e-6", "1e-400", "2e-400", false),
        ("float_relative_tolerance 1e-6", "1e-400", "1.0000001e-400", true),
        ("float_absolute_tolerance 0.5", "1000000000000000000", "1000000000000000001", false),
        ("float_absolute_tolerance 0.1", "1.0", "1.1", true),
    ] {
        let checker: Builtin = format!("kattis:{flags}").parse().unwrap();
        assert_eq!(accepts(checker, output, answer), accepted, "{flags}: {output} for {answer}");
        assert_eq!(checker.to_string().parse(), Ok(checker));
    }
}

#[test]
fn kattis_refuses_a_flag_that_it_cannot_follow() {
    let error = |flags| format!("kattis:{flags}").parse::<Builtin>().unwrap_err();
    assert_eq!(error("case"), ParseError::UnknownFlag("case".into()));
    for flags in ["float_tolerance", "float_tolerance -1", "float_tolerance nan"] {
        assert_eq!(error(flags), ParseError::NoTolerance("float_tolerance".into()));
    }
}

#[test]
fn names_read_back_and_a_huge_tolerance_is_refused() {
    for checker in ALL {
        assert_eq!(checker.to_string().parse(), Ok(checker));
    }
    for slip in ["1e9", "-1e-6", "nan"] {
        assert_eq!(
            format!("float:{slip}").parse::<Builtin>(),
            Err(ParseError::OutOfRange(slip.into()))
        );
    }
}

#[test]
fn the_suggestion_fits_the_difference() {
    assert_eq!(suggest(b"Yes", b"YES"), Some(Nocase));
    assert_eq!(suggest(b"2 1", b"1 2"), Some(Unordered));
    assert_eq!(suggest(b"0.333333", b"0.3333333333"), Some(Float(1e-6)));
    assert_eq!(suggest(b"1000000001", b"1000000000"), None);
}

#[test]
fn an_excerpt_keeps_the_difference_in_view() {
    let row = "é ".repeat(100);
    let text = |word| format!("{}{row}{word} {row}\r\n{}", "a\n".repeat(50), "b\n".repeat(50));
    let (output, answer) = (text("wrong"), text("right"));
    let mismatch = Tokens.compare_bytes(output.as_bytes(), answer.as_bytes()).unwrap();
    let excerpt = Excerpt::new(output.as_bytes(), Some(&mismatch.output));
    assert_eq!((excerpt.above, excerpt.lines.len(), excerpt.below), (44, 12, 45));
    let line = &excerpt.lines[6];
    assert!(line.is_cut_left && line.is_cut_right);
    assert_eq!(&str::from_utf8(line.text).unwrap()[line.mark.clone().unwrap()], "wrong");
}

fn naive(checker: Builtin, text: &str) -> Vec<String> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text).replace("\r\n", "\n");
    let tokens = |text: &str| text.split_whitespace().map(String::from).collect::<Vec<_>>();
    let mut parts = match checker {
        Exact => vec![text],
        Lines => text.trim_end().lines().map(|line| tokens(line).join(" ")).collect(),
        Nocase => tokens(&text.to_ascii_lowercase()),
        _ => tokens(&text),
    };
    if checker == Unordered {
        parts.sort();
    }
    parts
}

#[test]
fn streaming_agrees_with_a_naive_twin_whatever_the_buffer_size() {
    const PARTS: [&str; 9] = ["a", "A", "é", " ", " ", "\n", "\r\n", "\r", "\u{feff}"];
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut below = |bound: usize| rng.next_u32() as usize % bound;
    for _ in 0..3000 {
        let mut parts: Vec<_> = (0..=below(60)).map(|_| PARTS[below(PARTS.len())]).collect();
        let answer = parts.concat();
        let changed = below(parts.len());
        parts[changed] = PARTS[below(PARTS.len())];
        let output = parts.concat();
        for checker in ALL {
            let whole = checker.compare_bytes(output.as_bytes(), answer.as_bytes());
            let is_same = naive(checker, &output) == naive(checker, &answer);
            assert_eq!(whole.is_none(), is_same, "{checker}: {output:?} for {answer:?}");

            let [got, expected] = [&output, &answer]
                .map(|text| BufReader::with_capacity(1 + below(9), text.as_bytes()));
            let streamed = checker.compare(got, expected).unwrap();
            assert_eq!(streamed.is_none(), is_same);
            assert!(checker == Unordered || streamed == whole, "{streamed:?} is not {whole:?}");
            Excerpt::new(output.as_bytes(), whole.as_ref().map(|mismatch| &mismatch.output));
        }
    }
}
