//! LaTeX's commands, groups and dollar signs. Text in a typewriter face comes out in backticks.

use super::markdown::is_fence;
use super::rewritten;

/// Each spelling, with the commands that have it. Any other command is spelled by its name.
const SYMBOLS: [(&str, &str); 25] = [
    ("≤", "le leq leqq leqslant"),
    ("≥", "ge geq geqq geqslant"),
    ("≠", "ne neq"),
    (" < ", "lt textless"),
    (" > ", "gt textgreater"),
    ("*", "cdot times ast"),
    ("/", "div"),
    ("...", "dots ldots cdots vdots ddots dotsc dotsb"),
    (":", "colon"),
    ("∼", "sim thicksim"),
    (" ", "quad qquad space thinspace enspace , ; : >"),
    ("|", "lvert rvert vert mid |"),
    ("∈", "in"),
    ("∉", "notin"),
    ("∑", "sum Sigma"),
    (" mod ", "mod bmod"),
    (" -> ", "to rightarrow"),
    ("l", "ell"),
    ("{", "lbrace"),
    ("}", "rbrace"),
    (" ceil(", "lceil"),
    (")", "rceil"),
    ("\n- ", "item"),
    ("\n\n", "par newline"),
    (
        "",
        "left right big Big bigl bigr bigg displaystyle textstyle rm bf it tt sf limits nolimits \
         lfloor rfloor hline small large Large footnotesize noindent centering medskip bigskip ! -",
    ),
];

/// What stands before and after each argument of a command. `None` leaves the argument out.
type Arguments = &'static [Option<(&'static str, &'static str)>];

const BARE: Arguments = &[Some(("", ""))];

fn arguments(command: &str) -> Arguments {
    match command {
        "frac" | "dfrac" | "tfrac" | "cfrac" => &[Some(("(", ")/")), Some(("(", ")"))],
        "binom" | "dbinom" => &[Some((" binom(", ", ")), Some(("", ")"))],
        "sqrt" => &[Some((" sqrt(", ")"))],
        "pmod" => &[Some((" (mod ", ")"))],
        "texttt" | "mathtt" | "t" => &[Some(("`", "`"))],
        "textcolor" | "colorbox" | "href" => &[None, Some(("", ""))],
        "setlength" | "addtolength" | "setcounter" => &[None, None], "color" | "hspace" | "vspace" | "phantom" | "label" | "begin" | "end" => &[None],
        "problemname" | "section" | "subsection" => &[Some(("", "\n\n"))],
        _ if re!(r"^(text(|bf|it|rm|sf|sc|normal|up)|math.+|operatorname|emph|mbox|underline|bm|bold.*|red|blue)$")
            .is_match(command) =>
        {
            BARE
        }
        _ => &[],
    }
}

pub fn without_commands(text: &str) -> String {
    let rules = [
        (re!(r"``([^`\n]*?)''|<<([^<>\n ][^<>\n]*)>>"), "“$1$2”"),
        (re!(r"`([^`'\n])'"), "‘$1’"),
        (re!(r"\\verb(?:\|([^|\n]*)\||!([^!\n]*)!)|\{\\tt +([^{}\n]*)\}"), "`$1$2$3`"),
        (
            re!(r"\\(?:includegraphics(?:\[[^\[\]]*\])?|illustration\{[^{}]*\})\{[^{}]*\}"),
            "[picture]",
        ),
        (re!(r"(\\begin\{(?:tabular|array)\})\{(?:[^{}]|\{[^{}]*\})*\}"), "$1"),
        (re!(r"\\not *="), "≠"),
        (re!(r"(\d)(?:\\[,; ]|\{,\}) ?(\d{3})"), "$1\u{200b}$2"),
        (re!(r"\\,(\d{3})"), "$1"),
        (re!(r"(\\[a-z]+)\*\{"), "$1{"),
        (re!(r"\\[()\[\]]"), "$$"),
    ];
    let text = rewritten(text, &rules);
    let mut reader = Reader { rest: &text, ..Reader::default() };
    while let Some(letter) = reader.rest.chars().next() {
        reader.read(letter);
    }
    reader.plain
}

#[derive(Default)]
struct Reader<'a> {
    rest: &'a str,
    plain: String,
    /// How many dollar signs opened the formula that is being read, or 0 outside of one.
    dollars: usize,
    is_in_table: bool,
    is_within_line: bool,
    /// The arguments that the last command still waits for.
    awaited: Arguments,
    /// Each open group: where its text starts, and its own argument with those after it.
    groups: Vec<(usize, Arguments)>,
}

impl Reader<'_> {
    fn read(&mut self, letter: char) {
        let starts_line = !std::mem::replace(&mut self.is_within_line, letter != '\n');
        if starts_line {
            let line = self.rest.split('\n').next().unwrap_or_default();
            if is_fence(line) {
                self.plain += "~~~";
                self.rest = &self.rest[line.len()..];
                return;
            }
        }
        let whole = self.rest;
        self.rest = &whole[letter.len_utf8()..];
        let is_quoted = self.plain.ends_with(['"', '\'', '“', '‘', '«', '`'])
            && self.rest.starts_with(['"', '\'', '”', '’', '»']);
        match letter {
            _ if is_quoted && self.dollars == 0 => self.plain.push(letter),
            ' ' if !self.awaited.is_empty() => {}
            '{' => self.open(),
            '}' => self.close(),
            // An argument of one character needs no braces, as in `\frac n2`.
            _ if !self.awaited.is_empty() && letter.is_alphanumeric() => {
                self.open();
                self.plain.push(letter);
                self.close();
            }
            '\\' => self.command(),
            '$' => self.dollar(whole),
            '`' => {
                let code = re!(r"^`[^`\n]*`").find(whole).map_or("`", |code| code.as_str());
                self.plain += &code.replace(r"\_", "_").replace(r"\#", "#");
                self.rest = &whole[code.len()..];
            }
            '~' if self.dollars == 0 && self.plain.ends_with(|c: char| c.is_ascii_digit()) => {
                self.plain.push('∼');
            }
            '~' => self.plain.push(' '),
            '&' if self.is_in_table => self.plain.push('\t'),
            '\n' if self.rest.starts_with('\n') => {
                self.dollars = 0;
                self.plain.push('\n');
            }
            '\n' if self.is_in_table => self.plain.push(' '),
            _ => self.plain.push(letter),
        }
    }

    fn dollar(&mut self, whole: &str) {
        let run = whole.bytes().take(3).take_while(|byte| *byte == b'$').count();
        let length = if self.dollars == 0 { run } else { run.min(self.dollars) };
        self.rest = &self.rest[length - 1..];
        self.dollars = if self.dollars == 0 { run } else { 0 };
        let next_is_word = self.rest.starts_with(|c: char| c == '$' || c.is_ascii_alphabetic());
        if self.dollars == 0 && next_is_word && !re!(r"^(th|s|st|nd|rd)\b").is_match(self.rest) {
            self.plain.push(' ');
        }
    }

    fn command(&mut self) {
        let Some(name) = re!(r"^(?s:[a-zA-Z]+|.)").find(self.rest) else { return };
        let name = name.as_str();
        self.rest = &self.rest[name.len()..];
        if re!(r"^\{(tabular|array)\}").is_match(self.rest) {
            self.is_in_table = name == "begin";
            self.plain.push('\n');
        }
        self.awaited = arguments(name);
        let symbol = SYMBOLS.iter().find(|(_, names)| names.split(' ').any(|known| known == name));
        if let Some((spelling, _)) = symbol {
            self.plain += spelling;
        } else if name == "\\" {
            self.plain += if self.is_in_table || !self.rest.starts_with('\n') { "\n" } else { "" };
        } else if !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
            self.plain += name;
        } else if self.awaited.is_empty() {
            self.plain += if self.plain.ends_with(['_', '^', '{']) { "" } else { " " };
            self.plain += name;
            let next_is_word = self.rest.starts_with(|c: char| c == '{' || c.is_alphanumeric());
            self.plain += if next_is_word { " " } else { "" };
        }
    }

    fn open(&mut self) {
        let mut arguments = std::mem::take(&mut self.awaited);
        if arguments.is_empty() {
            // Outside of formulas, braces mostly stand around a set.
            let only_groups = self.dollars > 0 || re!(r"^(\\|\}|\d+\}\^)").is_match(self.rest);
            let is_script = self.plain.ends_with(['_', '^']);
            arguments = if only_groups && !is_script { BARE } else { &[Some(("{", "}"))] };
        }
        self.groups.push((self.plain.len(), arguments));
        self.plain += arguments[0].map_or("", |(before, _)| before);
    }

    fn close(&mut self) {
        let Some((start, arguments)) = self.groups.pop() else { return self.plain.push('}') };
        self.awaited = &arguments[1..];
        let Some((_, after)) = arguments[0] else { return self.plain.truncate(start) };
        // A copy that repeats its formulas has the typeset word right after `\texttt{word}`.
        if after == "`" {
            let word = &self.plain[start + 1..];
            self.rest = self.rest.strip_prefix(word).unwrap_or(self.rest);
        }
        self.plain += after;
    }
}
