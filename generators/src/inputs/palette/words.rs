//! The words that programs and statements quote, and strings that are made of them.

use crate::inputs::generate::Random;

/// A single letter turns up by chance, and a longer text than this is a message.
const LENGTHS: std::ops::RangeInclusive<usize> = 2..=40;
/// What opens a quotation and what closes it, in code, Markdown, LaTeX and prose.
const QUOTES: [(&str, &str); 6] =
    [("\"", "\""), ("'", "'"), ("`", "`"), ("``", "''"), ("\\texttt{", "}"), ("“", "”")];

/// Each word, and each short phrase, that stands within quotes on one line.
pub fn words_in(text: &str) -> Vec<Vec<u8>> {
    let mut words = Vec::new();
    for (line, (open, close)) in text.lines().flat_map(|line| QUOTES.map(|pair| (line, pair))) {
        let mut rest = line;
        while let Some((quoted, after)) =
            rest.split_once(open).and_then(|(_, after)| after.split_once(close))
        {
            let quoted = quoted.replace("\\n", " ");
            let parts = Vec::from_iter(quoted.split_whitespace());
            // Two apostrophes in prose enclose many words, or what lies between two quotations.
            if parts.len() <= 3 && !quoted.starts_with([',', ' ']) {
                let is_word = |part: &&str| LENGTHS.contains(&part.len()) && !part.contains('%');
                // A program may compare a whole line with the phrase.
                let phrase = parts.join(" ");
                let all = parts.iter().copied().chain((parts.len() > 1).then_some(&*phrase));
                words.extend(all.filter(is_word).map(Vec::from));
            }
            rest = after;
        }
    }
    words
}

/// The word itself, or one that a program might mistake for it: a part, or a slip or two away.
pub fn near(word: &[u8], alphabet: &[u8], random: &mut Random) -> Vec<u8> {
    let mut letters = word.to_vec();
    for _ in 0..random.pick(&[0, 0, 1, 1, 2]) {
        let (at, last) = (random.below(letters.len()), letters.len() - 1);
        match random.below(6) {
            0 => letters[at] = random.pick(alphabet),
            1 => {
                let choices = [random.pick(alphabet), letters[at]];
                letters.insert(at, random.pick(&choices))
            }
            2 => letters.swap(at, last.min(at + 1)),
            3 if last > 0 => _ = letters.remove(at),
            4 => letters.truncate(at + 1),
            _ => _ = letters.drain(..at),
        }
    }
    letters
}

#[cfg(test)]
mod tests {
    #[test]
    fn quoted_words_are_found_but_no_format_and_no_prose() {
        let text = "if (s == \"meow\") printf(\"%d\\n\", 'x'); else puts(\"not sure\\n\");\n\
            Ann's cat likes only \\texttt{fish} or ``milk'', and Bob's likes nothing.";
        let words = super::words_in(text).into_iter().map(|word| String::from_utf8(word).unwrap());
        assert_eq!(Vec::from_iter(words), ["meow", "not", "sure", "not sure", "milk", "fish"]);
    }
}
