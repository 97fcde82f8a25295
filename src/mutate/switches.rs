//! Puts all the mutants of a C or C++ source into one program, where a variable picks one.

use std::cmp::Reverse;
use std::ops::Range;

use super::Mutant;

pub const VARIABLE: &str = "REFUTE_MUTANT";

/// A constructor gets the environment from glibc, and from macOS's loader. It includes no header,
/// since that could clash with the source's own names.
const PRELUDE: &str = "static int refute_mutant = -1; \
    __attribute__((constructor(101))) static void refute_pick(int count, char **words, char **all) { \
    for (; *all; all++) if (!__builtin_strncmp(*all, \"REFUTE_MUTANT=\", 14)) { refute_mutant = 0; \
    for (char *digit = *all + 14; *digit; digit++) refute_mutant = refute_mutant * 10 + *digit - '0'; } }\n";

#[derive(Clone)]
pub enum Switch {
    /// The expression at this place is to be this text.
    Value(Range<usize>, String),
    /// This statement is to be left out.
    Skip(Range<usize>),
    /// The loop with this body is to run once.
    Once(Range<usize>),
}

/// The text with every switch in it, and the line on which each mutant's stands.
pub fn insert(text: &str, mutants: &[Mutant]) -> (String, Vec<(usize, usize)>) {
    // Where two start or end together, the wider one goes outside.
    let mut cuts = Vec::new();
    for (number, switch) in
        mutants.iter().enumerate().filter_map(|(at, it)| Some((at, it.switch.as_ref()?)))
    {
        let is_on = format!("refute_mutant == {number}");
        let (span, before, after) = match switch {
            Switch::Value(span, value) => {
                (span, format!("(\n{is_on} ? ({}) :\n(", value.replace('\n', " ")), "))".into())
            }
            Switch::Skip(span) => (span, format!("{{\nif (!({is_on}))\n{{"), "}}".into()),
            Switch::Once(span) => (span, "{".into(), format!("\nif ({is_on}) break;\n}}")),
        };
        let depth = (Reverse(span.len()), !matches!(switch, Switch::Once(_)), number);
        cuts.push((span.start, Some(depth), None, before, number));
        cuts.push((span.end, None, Some(Reverse(depth)), after, number));
    }
    cuts.sort();
    let (mut whole, mut lines, mut line, mut at) = (PRELUDE.to_owned(), Vec::new(), 2, 0);
    for (place, _, _, words, number) in cuts {
        line += text[at..place].matches('\n').count();
        lines.extend(words.contains('\n').then_some((line + 1, number)));
        line += words.matches('\n').count();
        whole.extend([&text[at..place], &words]);
        at = place;
    }
    (whole + &text[at..], lines)
}
