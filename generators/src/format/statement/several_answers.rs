//! Whether a statement allows several answers to one input, and what all of them have in common.

use super::judging::{ANY_CASE, sentences, tolerance};
use super::sections::Sections;

#[derive(Clone, Debug, PartialEq)]
pub struct SeveralAnswers {
    /// The sentence that allows them.
    pub sentence: String,
    /// False if that only has a word of choice, which may be about something else.
    pub is_certain: bool,
    /// The tokens, as spelled, that say how a case turns out, such as YES, NO or -1.
    pub outcomes: Vec<String>,
    /// Whether an answer starts with a least or a greatest value, after any such token.
    pub has_optimum: bool,
    /// Whether the output holds an answer for each of several cases.
    pub has_cases: bool,
}

impl SeveralAnswers {
    pub(super) fn of(sections: &Sections) -> Option<Self> {
        let (sentence, is_certain) = permission(sections)?;
        let output = &sections.output;
        let for_each_case = re!(
            r"(?i)\b(each|every|per|i\W*th|corresponding) (of the (\S+ )?)?(test|case|quer|scenario|data ?set|set of input)|каждо(го|й) (набор|тест|запрос)|每[组个](测试|数据|询问)|各テストケース|각 테스트"
        );
        Some(Self {
            sentence: sentence.into(),
            is_certain,
            outcomes: outcomes(output),
            has_optimum: has_optimum(output),
            has_cases: for_each_case.is_match(output)
                || re!(r"(?i)number of (test ?cases|scenarios|data ?sets)")
                    .is_match(sections.input.as_deref().unwrap_or_default()),
        })
    }
}

/// A word counts only where it is spelled as output: in quotes, in capitals, or amid another script.
fn outcomes(output: &str) -> Vec<String> {
    let known = re!(
        r#"(?i)(["'`] ?|[^\x00-\x7f] ?)?\b(yes|no|(im)?possible|tak|nie|first|second|alice|bob|win|lose|draw|(in)?correct|none)\b"#
    );
    let quoted_phrase = re!(r#"["`] ?([A-Za-z]{3,}[!.]?)[A-Za-z !.:(]* ?["`]"#);
    let has_no_answer = re!(
        r"(?i)\b(no|not|impossible|cannot|otherwise|unable)\b|n't|нет|невозможно|нельзя|не существ|иначе|无解|不存在|无法|不能|否则|ない|없"
    );
    let mut found = Vec::new();
    for sentence in sentences(output) {
        for word in known.captures_iter(sentence) {
            let is_capital = !word[2].contains(char::is_lowercase);
            let is_printed = re!(r"(?i)(print|output|otherwise|\bor) $")
                .is_match(&sentence[..word.get(2).map_or(0, |word| word.start())])
                && word[2].starts_with(char::is_uppercase);
            if word.get(1).is_some() || is_capital || is_printed {
                found.push(word[2].to_owned());
            }
        }
        if !has_no_answer.is_match(sentence) {
            continue;
        }
        if mentions_minus_one(sentence) {
            found.push("-1".into());
        }
        if re!(r"(?i)\b(impossible|no (\w+ )?(solution|answer|such|way))").is_match(sentence) {
            if re!(r#"(?i)(print|output) ([a-z]+ ){0,6}["$]*0["$]*( \D|\.|$)"#).is_match(sentence) {
                found.push("0".into());
            }
            // Of several quotes, some may be parts of an answer.
            if let [phrase] = &Vec::from_iter(quoted_phrase.captures_iter(sentence))[..] {
                found.push(phrase[1].into());
            }
        }
    }
    // Beside a NO, a number is a part of the witness.
    if found.iter().any(|word| word.eq_ignore_ascii_case("no"))
        && found.iter().any(|word| word.eq_ignore_ascii_case("yes"))
    {
        found.retain(|word| word.starts_with(char::is_alphabetic));
    }
    let mut outcomes: Vec<String> = Vec::new();
    for word in found {
        if !outcomes.iter().any(|known| known.eq_ignore_ascii_case(&word)) {
            outcomes.push(word);
        }
    }
    outcomes
}

/// Whether a text has -1 as a number of its own, and not as in `n - 1`.
pub(super) fn mentions_minus_one(text: &str) -> bool {
    re!(r"(?m)(^ *|[^\w)}| ] *|[A-Za-z]{2} +)- ?1\b").is_match(text)
}

/// The value has to be the first thing that is asked for. "Print an array with the least sum" asks for none.
fn has_optimum(output: &str) -> bool {
    let asks =
        re!(r"(?i)\b(print|output|contain|consist|write)|ыведите|ывести|输出|第一行|出力|출력");
    let optimum = re!(
        r"(?i)\bm[ia][nx]im(um|al) (possible )?\w+|\b(smallest|largest|least|greatest|shortest|longest|fewest|optimal|highest|lowest|biggest) (\w+ ){0,2}(number|amount|cost|length|value|sum|total|time|size|count|distance|price|score|weight|profit)\b|\b(length|size|cost|weight) of (the|a) (\w+est|m[ia][nx]im|optimal)|((ини|акси)мальн|аи(мен|бол)ьш)\S* (\S+ )?(количеств|числ|стоимост|длин|сумм|врем|значени)|(整数|表示|输出)[^。，]{0,12}最[小大少多短长]"
    );
    // Only these words, a name and its limits may stand between the verb and the optimum.
    let plain_lead = re!(
        r"(?i)^\w+(\([^()]*\)|[ $,:—–-]|\b(of|an?|the|one|single|only|first|line|output|in|on|integer|number|real|positive|non|negative|required|which|should|be|is|equal|to|representing|denoting|\w{1,3})\b)*$"
    );
    let names_witness = re!(
        r"(?i)\b(any|two|number of (the|an?)? ?$|(sub)?(string|array|sequence|set)\b|permutation)|方案|序列|个整数.*个整数|[nmk] ?个"
    );
    for sentence in sentences(output).filter(|sentence| asks.is_match(sentence)) {
        if let Some(found) = optimum.find(sentence) {
            // A condition before the request, as in "If it is possible, print …", is no part of it.
            let start =
                asks.find_iter(&sentence[..found.end()]).last().map_or(0, |ask| ask.start());
            let start = start.min(found.start());
            let lead = &sentence[start..found.start()];
            let is_english = found.as_str().is_ascii();
            return (!is_english || plain_lead.is_match(lead))
                && !names_witness.is_match(lead)
                && !names_witness.is_match(&sentence[start..found.end()]);
        }
        let announces = re!(
            r"(?i)\b(two|three|\d) lines\b|as follows|following format|:$|answer to the problem"
        )
        .is_match(sentence);
        if outcomes(sentence).is_empty() && !announces {
            return false;
        }
    }
    false
}

/// Missing such a sentence blames a right solution, so any word of free choice counts in the
/// section on the output. The story uses those words for other things, and needs a plainer phrase.
fn permission<'a>(sections: &'a Sections) -> Option<(&'a str, bool)> {
    let free_choice = re!(
        r"(?i)\b(any|arbitrar\w+|whichever|an example|a possible|a valid|a suitable|one possible)\b|\beither (one|of|will|is (fine|ok|acc))|order .{0,30}(does not|doesn't) matter|любо[йемг]|любую|произвольн|(任意一|任一).*(即可|均可|都可|[种组])|任意顺序|いずれ.{0,12}(正解|構|よい)|아무"
    );
    let plain_choice = re!(
        r"(?i)\b(print|output|find|give|report|construct) (any|either (one|of)|an arbitrary)\b|\bany\b[^.]*\b(accept|will do|considered correct)|(print|output)[^.]* in (any|arbitrary) order|(not|n't) (have|need|required|necessary) to m(ini|axi)mi[sz]e|no need to m(ini|axi)mi|\balso (be )?(accepted|a (correct|valid) (answer|output))|不(需要|必|用|要求)最[小大]化|输出一[组种](合法|可行|构造)|你(的|构造的)方案|(ыведите|ывести|айдите) люб|special judge|\bspj\b|(输出|给出|构造)(其中)?的?(任意|任何|任)一|任意(输出|给出)|どれを(出力|答え)|いずれを出力|どの.{0,8}出力しても|아무 ?(거|것이)나|스페셜 저지"
    );
    let plurality = re!(
        r"(?i)\b(multiple|several|many|more than one)( \w+){0,2} (answers?|solutions?|outputs?|such)\b|(ответов|решений) несколько|несколько (ответов|решений)|多[组种个](可行|合法|最优)?的?(解|方案|答案)|多解|(答え|解)が複数|여러 ?(가지|개)(인|일|라면|이면)"
    );
    let tie_break = re!(
        r"(?i)est\b|minim|maxim|lexicograph|\b(first|last|least)\b|how many|наи[мб]|миним|максим|лексикограф|最[小大少多短长前早]|字典序|优先|尽可能|较[小大]|辞書順|가장|사전"
    );
    let no_choice = re!(
        r"(?i)(\b(if|without|after|before|by|for|at|on|to|that|no \w+)|(not|n't)( \w+)?) any\b|\b(any|arbitrary) (spaces|leading|extra|number of|amount|wrong)|\bany of the above"
    );

    let allows = |sentence: &str, is_plain: bool| {
        let text = re!(ANY_CASE).replace_all(sentence, "");
        let text = no_choice.replace_all(&text, "");
        // "Any answer within 1e-6 is accepted" gives a tolerance, and no choice.
        let has_choice = if is_plain { plain_choice } else { free_choice }.is_match(&text)
            && tolerance(sentence).is_none();
        has_choice || plurality.is_match(&text) && !tie_break.is_match(&text)
    };
    let Sections { output, legend, constraints, notes, .. } = sections;
    // If one number is asked for, a choice in the story is likely about how to reach it.
    let asks_one_number = re!(r"(?i)\b(single|one|only) (\w+ )?(integer|number|line)\b")
        .is_match(output)
        && !re!(r"(?i)\b(then|next|second|following|integers|numbers|lines)\b").is_match(output);
    let find = |section: &'a String, is_plain| {
        sentences(section).find(|sentence| allows(sentence, is_plain))
    };
    let elsewhere =
        || [legend, constraints, notes].into_iter().find_map(|section| find(section, true));
    find(output, true)
        .map(|sentence| (sentence, true))
        .or_else(|| Some((elsewhere()?, !asks_one_number)))
        .or_else(|| Some((find(output, false)?, false)))
}
