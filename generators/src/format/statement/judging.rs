//! What a statement says about how a solution is judged: its limits, and which outputs are right.

use super::sections::Sections;
use super::several_answers::{SeveralAnswers, mentions_minus_one};
use regex_lite::Regex;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Judging {
    pub seconds: Option<f64>,
    pub mebibytes: Option<u64>,
    /// The error that an answer may have.
    pub tolerance: Option<f64>,
    /// Whether an answer's letters may be in either case.
    pub ignores_case: bool,
    pub several_answers: Option<SeveralAnswers>,
    /// Whether a solution talks with the judge, so that the samples are dialogues.
    pub is_interactive: bool,
    /// Whether the text has the number -1, so that an answer may be that.
    pub mentions_minus_one: bool,
}

/// A phrase that allows either case, as in "print each letter in any case".
pub(super) const ANY_CASE: &str = r"(?i)\b(in|with) (any|either|arbitrary|whatever) (letter )?(case|register|capitali[sz]ation)|choose the case.*|case[- ]insensitive|\b(in|either) (upper|lower)[- ]?(case)? or (in )?(upper|lower)|\bcase (of \w+ )?(does not|doesn't) matter|любом регистре|不区分大小写|大小写不敏感|(任意|任何)大小写|大文字.{0,3}小文字.{0,3}(区別し[なま]|問)|대소문자.{0,3}(구분하지|상관)";

impl Judging {
    pub(super) fn of(sections: &Sections) -> Self {
        let Sections { whole, legend, output, constraints, notes, .. } = sections;
        let tolerance = [output, legend, constraints, notes]
            .into_iter()
            .find_map(|section| sentences(section).find_map(tolerance));
        Self {
            seconds: seconds(whole),
            mebibytes: mebibytes(whole),
            tolerance,
            ignores_case: re!(ANY_CASE).is_match(output),
            several_answers: SeveralAnswers::of(sections),
            is_interactive: re!(r"(?im)\b(this|it) is an interactive (problem|task)|\bthis (problem|task) is interactive|^[#* ]*interaction( protocol)?[*: ]*$|[Ээ]то интерактивная задача|(这|本题)是一?道?交互题|インタラクティブな?問題|인터랙티브 문제").is_match(whole),
mentions_minus_one: mentions_minus_one(whole),
        }
    }
}

pub(super) fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let sentence = re!(r"(?m)(?:[^.\n]|\.\.\.|\.[^ \n]|\. [a-z])+\.?");
    sentence.find_iter(text).map(|found| found.as_str().trim().trim_start_matches("- "))
}

/// The first number with a unit soon after a label. A table has other labels between the two.
fn amount(text: &str, label: &Regex, number: &Regex) -> Option<(f64, String)> {
    label.find_iter(text).find_map(|label| {
        let after = String::from_iter(text[label.end()..].chars().take(80)).to_lowercase();
        let found = number.captures(&after)?;
        Some((found[1].replace(',', ".").parse().ok()?, found[2].to_owned()))
    })
}

fn seconds(text: &str) -> Option<f64> {
    let label =
        re!("(?i)time limit|时间限制|时限|時間制限|시간 제한|[Оо]граничение (по )?времени|Время:");
    let number = re!(r"(\d+(?:[.,]\d+)?) *(ms|milli|мс|毫秒|s\b|sec|сек|с(?:[^а-я]|$)|秒|초)");
    let (amount, unit) = amount(text, label, number)?;
    let is_milli = matches!(&*unit, "ms" | "milli" | "мс" | "毫秒");
    Some(if is_milli { amount / 1000.0 } else { amount })
}

fn mebibytes(text: &str) -> Option<u64> {
    let label = re!(
        "(?i)memory limit|内存限制|空间限制|メモリ制限|메모리 제한|[Оо]граничение (по )?памяти|Память:"
    );
    let number = re!(r"(\d+(?:[.,]\d+)?) *([kmgкмг])(?:i?b|ilo|ega|ebi|iga|ibi|б|ило|ега|ига|\b)");
    let (amount, unit) = amount(text, label, number)?;
    Some(match &*unit {
        "k" | "к" => amount / 1024.0,
        "g" | "г" => amount * 1024.0,
        _ => amount,
    } as u64)
}

pub(super) fn tolerance(sentence: &str) -> Option<f64> {
    let error = re!(
        r"(?i)\berror|toleran|precision|accura|absolute or relative|relative or absolute|(answer|output).*differ|误差|精度|相差|誤差|오차|огрешност|точност"
    );
    let power = re!(r"(?:(\d) ?\* ?)?(?:10\^?\{?\(? ?|1[eE])- ?(\d+)|\b(0\.0+[1-9])\b");
    if error.is_match(sentence)
        && let Some(found) = power.captures(sentence)
    {
        let Some(exponent) = found.get(2) else { return found[3].parse().ok() };
        let factor = found.get(1).map_or("1", |factor| factor.as_str());
        return format!("{factor}e-{}", exponent.as_str()).parse().ok();
    }
    let places = re!(
        r"(?:at least|не менее(?: чем)?(?: с)?|至少(?:保留)?) ?(\d+) ?(?:(?:correct )?digits after|decimal (?:places|digits)|знак|位小数)"
    );
    format!("1e-{}", &places.captures(sentence)?[1]).parse().ok()
}
