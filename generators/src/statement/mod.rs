//! Reads a problem's statement, as it was pasted or saved, into a spec.
//!
//! ```text
//! text ─ plain ─▶ sections ─┬─ block or prose ─▶ layout ─┐
//!                           └─ relations, promises ──────┴─▶ draft ─▶ spec
//! ```
//!
//! Each fact is tried on the draft, and kept only if the samples still fit. A sentence about the
//! input that leaves something unread is handed back word for word.

/// A regular expression that is compiled once.
macro_rules! re {
    ($pattern:expr) => {{
        static COMPILED: std::sync::LazyLock<regex_lite::Regex> = std::sync::LazyLock::new(|| {
            regex_lite::Regex::new($pattern).expect("the pattern is valid")
        });
        &*COMPILED
    }};
}

mod block;
mod draft;
mod layout;
mod plain;
mod promises;
mod prose;
mod relations;
mod sections;

use crate::language::spec::Spec;
use draft::Draft;
use sections::Sections;

/// No statement is nearly this long, even as a saved web page.
const MOST_BYTES: usize = 4 << 20;

/// What a statement says.
#[non_exhaustive]
pub struct Statement {
    /// Or why there is none.
    pub spec: Result<Spec, String>,
    /// The sentences about the input that were not understood, or that a sample contradicts.
    pub unread: Vec<String>,
    /// The fields for which it gave no limit, so that the samples had to.
    pub guessed: Vec<String>,
    /// The sample inputs within its text.
    pub samples: Vec<Vec<u8>>,
    pub seconds: Option<f64>,
    pub mebibytes: Option<u64>,
    /// The error that an answer may have.
    pub tolerance: Option<f64>,
    pub has_several_answers: bool,
}

impl Statement {
    /// The spec has to fit the `samples`, and those within the text.
    pub fn read(text: &str, samples: &[&[u8]]) -> Statement {
        let is_too_long = text.len() > MOST_BYTES;
        let sections = Sections::of(if is_too_long { "" } else { text });
        let own = Vec::from_iter(sections.samples.iter().map(|it| it.clone().into_bytes()));
        let all = Vec::from_iter(samples.iter().copied().chain(own.iter().map(Vec::as_slice)));
        let mut unread = Vec::new();
        // A sample may have been pasted along with its explanation, so the given ones can do alone.
        let draft = match read_input(&sections, &all, &mut unread) {
            _ if is_too_long => Err(format!("it is longer than {} MiB", MOST_BYTES >> 20)),
            Err(_) if !own.is_empty() && !samples.is_empty() => {
                read_input(&sections, samples, &mut unread)
            }
            draft => draft,
        };
        let (spec, guessed) = match draft {
            Ok(draft) => (draft.spec(), draft.guessed()),
            Err(why) => (Err(why), Vec::new()),
        };
        let (whole, output) = (
            sections.whole.to_lowercase(),
            [&*sections.legend, &sections.output].concat().to_lowercase(),
        );
        let amount = |pattern: &regex_lite::Regex| {
            let found = pattern.captures(&whole)?;
            Some((found[1].parse::<f64>().ok()?, found[2].to_owned()))
        };
        let time = amount(re!(r"time limit[a-z :\n]{0,20}?([\d.]+) *(ms|milli|s)"));
        let memory = amount(re!(r"memory limit[a-z :\n]{0,20}?([\d.]+) *([kmg])"));
        let error = re!(r"(?:error|tolerance|precision)[^\n]*?(?:10\^?\{?\(?|1e) *- *(\d+)")
            .captures(&output);
        let places = re!(r"(\d+) (?:digits after|decimal (?:places|digits))")
            .captures(&output)
            .filter(|_| output.contains("at least"));
        Statement {
            spec,
            unread,
            guessed,
            samples: own,
            seconds: time.map(|(amount, unit)| if unit == "s" { amount } else { amount / 1000.0 }),
            mebibytes: memory.map(|(amount, unit)| match &*unit {
                "k" => amount / 1024.0,
                "g" => amount * 1024.0,
                _ => amount,
            } as u64),
            tolerance: error.or(places).and_then(|it| format!("1e-{}", &it[1]).parse().ok()),
            has_several_answers: re!(r"(print|output|find) any\b|any (one|valid|correct|such)\b[^.]*accept|(multiple|several) (\w+ )?(answers|solutions)|in any order").is_match(&output),
        }
    }
}

fn read_input<'s>(
    sections: &Sections,
    samples: &'s [&'s [u8]],
    unread: &mut Vec<String>,
) -> Result<Draft<'s>, String> {
    unread.clear();
    let input = sections.input.as_ref().ok_or("it has no section headed \"Input\"")?;
    let forms = block::query_forms(&[input, &*sections.legend].join("\n"));
    let (blocks, prose) = block::split(input);
    let mut sentences = sections::sentences(&prose);
    let known = relations::names(&[&**input, &sections.constraints].join("\n"));
    let layout =
        block::layout(&blocks, &forms).or_else(|| prose::layout(&mut sentences, &forms, &known));
    let promised = sections::sentences(&sections.legend)
        .into_iter()
        .filter(|it| re!("guarantee|[Gg]iven .*(distinct|permutation)").is_match(&it.text));
    sentences.extend(sections::sentences(&sections.constraints).into_iter().chain(promised));

    let draft =
        layout.ok_or("no layout of the input was found in it".to_owned()).and_then(|layout| {
            let [plain, others @ ..] = layout::readings(layout);
            let others = others.into_iter().filter(|_| !samples.is_empty());
            Draft::new(plain, samples).or_else(|why| {
                others.filter_map(|it| Draft::new(it, samples).ok()).next().ok_or(why)
            })
        });
    let mut draft = draft.inspect_err(|_| {
        unread.extend(sentences.iter().filter(|it| !it.is_layout).map(|it| it.text.clone()))
    })?;
    // A length may have a name that is not in the input.
    for found in re!(r"\b([A-Za-z]) of length ([A-Za-z])\b").captures_iter(&sections.whole) {
        if let ([_], []) = (&draft.resolve(&found[1])[..], &draft.resolve(&found[2])[..]) {
            draft.lengths.push((found[2].into(), format!("|{}|", &found[1])));
        }
    }
    // Whether a field is text decides what `|s|` means, and limits decide which fields are vertices.
    sentences.iter().for_each(|it| promises::note_strings(&mut draft, it));
    let rests = Vec::from_iter(sentences.iter().map(|it| relations::apply(&mut draft, it)));
    draft.share_limits();
    promises::guess_from_legend(&mut draft, &sections.legend);
    for (sentence, rest) in sentences.iter().zip(rests) {
        let is_kept =
            promises::apply(&mut draft, sentence, rest.as_deref().unwrap_or(&sentence.text));
        if !(is_kept && rest.is_some() || unread.contains(&sentence.text)) {
            unread.push(sentence.text.clone());
        }
    }
    Ok(draft)
}
