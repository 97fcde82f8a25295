//! Seeded properties over random specs, and fuzzing of the parser and the reader.

use crate::random_spec::{Dice, extended_spec, random_spec};
use crate::{generate, scale, spec};
use refute_generators::{Edit, Editor, Generator, Repair, Spec, Strictness};

/// How many random specs each property sees. Set `REFUTE_FUZZ` for a longer run.
pub fn rounds() -> u64 {
    std::env::var("REFUTE_FUZZ").map_or(300, |rounds| rounds.parse().unwrap())
}

/// Random specs, each with a few of its inputs.
fn examples() -> impl Iterator<Item = (Spec, Vec<u8>)> {
    (0..rounds()).flat_map(|seed| {
        let spec = spec(&extended_spec(seed, 7), "");
        let generator = Generator::new(&spec);
        let scales = [scale(1, 1), scale(5, 9), None];
        let texts = scales.map(|scale| generator.generate(seed, 0, scale).ok());
        texts.into_iter().flatten().map(move |made| (spec.clone(), made.text))
    })
}

fn random_edit(editor: &Editor, dice: &mut Dice) -> Edit {
    let axis = dice.below(editor.axes().max(1));
    let start = dice.below(editor.axis_len(axis).max(1));
    let repair = dice.pick(&[Repair::Redirect, Repair::Drop, Repair::Keep, Repair::Absorb]);
    match dice.below(4) {
        0 => Edit::Set(vec![(
            dice.below(editor.slots().max(1)),
            dice.pick(&[0, 1, 3, -1, i128::MAX]),
        )]),
        1 => Edit::Sort { list: dice.below(editor.lists().max(1)) },
        _ => Edit::Delete { axis, run: start..start + 1 + dice.below(2), repair },
    }
}

#[test]
fn what_is_generated_validates_and_prints_back_the_same() {
    let mut count = 0;
    for (spec, text) in examples() {
        let read = spec.read(&text, Strictness::Strict);
        let input = read.unwrap_or_else(|error| panic!("{error}\n{}", spec.source())).0;
        let printed = Editor::new(&spec, input).apply(&Edit::Set(Vec::new())).unwrap();
        assert_eq!(printed.text(), text);
        count += 1;
    }
    assert!(count * 100 > rounds() * 3 * 95, "only {count} inputs were found");
}

#[test]
fn every_edit_stays_valid() {
    let (mut dice, mut applied) = (Dice::new(0), 0);
    for (spec, text) in examples() {
        let mut editor = Editor::new(&spec, spec.read(&text, Strictness::Strict).unwrap().0);
        for seed in 0..12 {
            let edit = random_edit(&editor, &mut dice);
            let Some(edited) = editor.apply(&edit).or_else(|| editor.mutate(seed)) else {
                continue;
            };
            let read = spec.read(edited.text(), Strictness::Strict);
            let again =
                read.unwrap_or_else(|error| panic!("{error}\n{}\n{edit:?}", spec.source())).0;
            assert_eq!(again.complexity(), edited.complexity());
            assert!(editor.families().iter().flatten().all(|&slot| editor.value(slot).is_some()));
            editor = Editor::new(&spec, edited);
            applied += 1;
        }
    }
    assert!(applied > rounds() * 10, "only {applied} edits applied");
}

fn damage(text: &[u8], pieces: &[&str], dice: &mut Dice) -> Vec<u8> {
    let mut text = text.to_vec();
    for _ in 0..=dice.below(2) {
        let at = dice.below(text.len() + 1);
        let end = text.len().min(at + dice.below(3));
        text.splice(at..end, dice.pick(pieces).bytes());
    }
    text
}

#[test]
fn a_damaged_spec_is_refused_in_place_or_still_works() {
    let pieces = [
        "",
        "",
        "0",
        "-",
        "1e38",
        "-1e38",
        "^99",
        "/0",
        "%",
        "(",
        ")",
        "{",
        "}",
        "\n",
        "\"",
        "..",
        ",",
        "x1",
        "x2",
        "*x1",
        "-x1",
        "sum(x2)",
        "é",
        "[",
        "]",
        "[1]",
        " decimals 18",
        "||",
        "!",
        "len(",
        ".5",
        "\\",
        " distinct",
    ];
    let (mut dice, mut parsed) = (Dice::new(1), 0);
    for seed in 0..rounds() * 10 {
        let text = damage(extended_spec(seed, 3).as_bytes(), &pieces, &mut dice);
        let text = String::from_utf8_lossy(&text);
        let outcome = Spec::parse(&text).and_then(|spec| {
            let made = Generator::new(&spec).generate(seed, 0, scale(2, 3))?;
            let read = spec.read(&made.text, Strictness::Strict);
            let editor =
                Editor::new(&spec, read.unwrap_or_else(|error| panic!("{error}\n{text}")).0);
            editor.mutate(seed);
            Ok(())
        });
        match outcome {
            Ok(()) => parsed += 1,
            Err(error) => assert!(text.get(error.span.clone()).is_some(), "{error}\n{text}"),
        }
    }
    assert!(parsed > rounds() / 4, "only {parsed} damaged specs still worked");
}

#[test]
fn a_damaged_input_is_refused_in_place_or_tidied() {
    let pieces = [
        "",
        "",
        " ",
        "\n",
        "\r\n",
        "\t",
        "0",
        "9",
        "-",
        ".",
        "S",
        "(",
        "\u{feff}",
        "\0",
        "99999999999999999999999999999999999999",
    ];
    let mut dice = Dice::new(2);
    for (spec, text) in examples() {
        for _ in 0..8 {
            let text = damage(&text, &pieces, &mut dice);
            match spec.read(&text, Strictness::Lenient) {
                Ok((input, reading)) => {
                    spec.validate(input.text(), Strictness::Strict).unwrap();
                    assert_eq!(
                        spec.validate(&text, Strictness::Strict).is_ok(),
                        reading.warnings.is_empty()
                    );
                }
                Err(error) => assert!(error.offset <= text.len()),
            }
        }
    }
}

/// A stored seed gives the same test for ever: never change these figures to make this pass.
#[test]
fn seeds_give_the_bytes_that_they_always_gave() {
    let fingerprint = |texts: &mut dyn Iterator<Item = Vec<u8>>| {
        texts.flatten().fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        })
    };
    let tight = crate::generating::TIGHT
        .iter()
        .map(|(text, with)| generate(&spec(text, with), 1, None).into_bytes());
    let random = (0..200).filter_map(|seed| {
        Generator::new(&spec(&random_spec(seed, 40), "")).generate(seed, 0, None).ok()
    });
    assert_eq!(
        generate(&spec("n: 1..9\na[n]: -99..99", ""), 1, None),
        "8\n68 57 51 47 -8 -19 -31 -56\n"
    );
    assert_eq!(
        (fingerprint(&mut { tight }), fingerprint(&mut random.map(|made| made.text))),
        (11350797387586224554, 11177799051709162078)
    );
}
