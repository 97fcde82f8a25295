//! Turns a statement into LaTeX.

use pulldown_cmark::{Event, HeadingLevel, Tag, TagEnd};

use super::{Sample, Statement};

/// What a whole document needs to typeset a [`body`].
const PREAMBLE: &str = "\\documentclass[11pt]{article}\n\\usepackage{amsmath,amssymb,graphicx}\n\
    \\newcommand{\\problemname}[1]{\\begin{center}\\LARGE #1\\end{center}}\n";

pub(super) fn document(statement: &Statement, samples: &[Sample]) -> String {
    format!("{PREAMBLE}\\begin{{document}}\n{}\\end{{document}}\n", body(statement, samples))
}

/// The statement as a Kattis package has it, for the judge to put in a document.
pub(super) fn body(statement: &Statement, samples: &[Sample]) -> String {
    let mut events = statement.events.iter().cloned().peekable();
    let mut latex = format!("\\problemname{{{}}}\n\n", escape(&statement.title));
    // What closes each open element.
    let mut closers = Vec::new();
    while let Some(event) = events.next() {
        latex += &match event {
            Event::Start(Tag::Image { dest_url, .. }) => {
                events.find(|event| *event == Event::End(TagEnd::Image));
                format!("\\includegraphics[width=0.6\\textwidth]{{{dest_url}}}")
            }
            Event::Start(tag) => {
                let (opener, closer) = delimiters(&tag);
                closers.push(closer);
                opener
            }
            Event::End(TagEnd::TableCell)
                if events.peek() == Some(&Event::Start(Tag::TableCell)) =>
            {
                closers.pop();
                " & ".into()
            }
            Event::End(_) => closers.pop().unwrap_or_default().into(),
            Event::Text(text) if closers.last() == Some(&END_VERBATIM) => verbatim(&text),
            Event::Text(text) => escape(&text),
            Event::Code(text) => format!("\\texttt{{{}}}", escape(&text).replace("--", "-{}-")),
            Event::InlineMath(math) => format!("${math}$"),
            Event::DisplayMath(math) => format!("\\[{math}\\]"),
            Event::HardBreak => "\\newline\n".into(),
            _ => "\n".into(),
        };
    }
    for (number, sample) in (1..).zip(samples) {
        for (heading, text) in sample {
            let text = verbatim(text.trim_end_matches('\n'));
            latex += &format!(
                "\\subsection*{{Sample {heading} {number}}}\n\\begin{{verbatim}}\n{text}\n{END_VERBATIM}"
            );
        }
    }
    latex
}

/// Keeps a text from ending the `verbatim` that it stands in.
fn verbatim(text: &str) -> String {
    text.replace(END_VERBATIM.trim_end(), "\\end {verbatim}")
}

const END_VERBATIM: &str = "\\end{verbatim}\n\n";

fn delimiters(tag: &Tag) -> (String, &'static str) {
    let (opener, closer) = match tag {
        Tag::Paragraph | Tag::HtmlBlock => ("", "\n\n"),
        Tag::Heading { level: HeadingLevel::H1 | HeadingLevel::H2, .. } => ("\\section*{", "}\n\n"),
        Tag::Heading { .. } => ("\\subsection*{", "}\n\n"),
        Tag::BlockQuote(_) => ("\\begin{quote}\n", "\\end{quote}\n\n"),
        Tag::CodeBlock(_) => ("\\begin{verbatim}\n", END_VERBATIM),
        Tag::List(None) => ("\\begin{itemize}\n", "\\end{itemize}\n\n"),
        Tag::List(Some(_)) => ("\\begin{enumerate}\n", "\\end{enumerate}\n\n"),
        Tag::Item => ("\\item ", "\n"),
        Tag::Emphasis => ("\\emph{", "}"),
        Tag::Strong => ("\\textbf{", "}"),
        Tag::Table(columns) => {
            let opener = format!("\\begin{{tabular}}{{{}}}\n", "l".repeat(columns.len()));
            return (opener, "\\end{tabular}\n\n");
        }
        Tag::TableHead => ("", " \\\\ \\hline\n"),
        Tag::TableRow => ("", " \\\\\n"),
        _ => ("", ""),
    };
    (opener.into(), closer)
}

/// Keeps text as text, and spells out the symbols that pdfLaTeX does not know.
fn escape(text: &str) -> String {
    let escape = |c| match c {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{c}"),
        '[' | ']' => format!("{{{c}}}"),
        '<' | '>' | '|' => format!("\\ensuremath{{{c}}}"),
        '\\' => "\\textbackslash{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '≤' => "\\ensuremath{\\le}".into(),
        '≥' => "\\ensuremath{\\ge}".into(),
        '≠' => "\\ensuremath{\\ne}".into(),
        '×' => "\\ensuremath{\\times}".into(),
        '−' => "\\ensuremath{-}".into(),
        _ => c.into(),
    };
    text.chars().map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_escaped_but_mathematics_and_code_blocks_are_not() {
        let markdown = "# Old\n## Input\n5% of `a_i` ≤ $10^9$ ![](a.png)\n```\na_b\n```";
        let events = super::super::parse(markdown);
        let statement = Statement { title: "A & B".into(), events, images: Vec::new() };
        assert_eq!(
            body(&statement, &[]),
            "\\problemname{A \\& B}\n\n\\section*{Input}\n\n\
             5\\% of \\texttt{a\\_i} \\ensuremath{\\le} $10^9$ \
             \\includegraphics[width=0.6\\textwidth]{a.png}\n\n\
             \\begin{verbatim}\na_b\n\\end{verbatim}\n\n"
        );
    }
}
