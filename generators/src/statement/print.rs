//! Writes a draft as the text of a spec.

use std::collections::BTreeSet;

use super::draft::{Block, Draft, Entry, Field};

impl Draft<'_> {
    /// A loose spec has only the layout, and takes any token for a string.
    pub fn text(&self, is_loose: bool) -> String {
        self.lines(0, is_loose).join("\n") + "\n"
    }

    fn lines(&self, block: usize, is_loose: bool) -> Vec<String> {
        let braces = |inner| match &self.lines(inner, is_loose)[..] {
            [only] if !only.contains('\n') => format!("{{ {only} }}"),
            lines => format!("{{\n  {}\n}}", lines.join("\n").replace('\n', "\n  ")),
        };
        let declare = |id: usize| match self.ends_of(block).contains(&id) {
            true => self.fields[id].name.clone(),
            false => self.fields[id].declaration(is_loose),
        };
        let mut lines = Vec::<String>::new();
        for entry in &self.blocks[block].body {
            let line = match entry {
                Entry::Line(fields) => Vec::from_iter(fields.clone().map(declare)).join(", "),
                Entry::Either(forms) => format!(
                    "either {}",
                    Vec::from_iter(forms.iter().map(|&it| braces(it))).join("\nor ")
                ),
                &Entry::Repeat(inner) => {
                    let Block { count, graph, polygon, is_cases, marker, .. } = &self.blocks[inner];
                    let words = |flags: &BTreeSet<&str>| {
                        String::from_iter(flags.iter().map(|it| format!(" {it}")))
                    };
                    let header = match (graph, polygon) {
                        (Some((vertices, flags)), _) if flags.contains("tree") => {
                            format!(
                                "tree {vertices}{}",
                                if flags.contains("from 0") { " from 0" } else { "" }
                            )
                        }
                        (Some((vertices, flags)), _) => {
                            let mut flags = flags.clone();
                            flags.extend(self.is_simple(inner).then_some("simple"));
                            format!("graph {vertices}, {count}{}", words(&flags))
                        }
                        (_, Some(kind)) => format!("polygon {count} {kind}"),
                        _ if *is_cases => format!("cases {}", lines.pop().unwrap_or_default()),
                        _ if count.is_empty() => "repeat 1..1000".into(),
                        _ => format!("repeat {count}"),
                    };
                    let until = marker.as_ref().map(|it| format!(" until {it}"));
                    format!("{header} {}{}", braces(inner), until.unwrap_or_default())
                }
            };
            lines.push(line);
        }
        let simple = (0..self.blocks.len()).filter(|&it| self.is_simple(it));
        let needless = Vec::from_iter(simple.flat_map(|it| self.rules_of_simple(it)));
        let rules = self.blocks[block].rules.iter().cloned();
        lines.extend(rules.filter(|it| !needless.contains(&(block, it.clone()))));
        lines
    }

    /// The rules against loops and double edges, each with the block that it would stand in.
    fn rules_of_simple(&self, graph: usize) -> [(usize, String); 2] {
        let ends = Vec::from_iter(self.ends_of(graph).map(|id| &*self.fields[id].name));
        [
            (graph, format!("require {}", ends.join(" != "))),
            (self.blocks[graph].parent, format!("require distinct({})", ends.join(", "))),
        ]
    }

    /// Whether a block is a graph that is called simple, or has the rules that make it so.
    fn is_simple(&self, block: usize) -> bool {
        let is_stated = |(at, rule): &(usize, String)| self.blocks[*at].rules.contains(rule);
        self.blocks[block].graph.as_ref().is_some_and(|(_, flags)| {
            flags.contains("tree")
                || flags.contains("simple")
                || flags.contains("directed") && self.rules_of_simple(block).iter().all(is_stated)
        })
    }
}

impl Field {
    fn declaration(&self, is_loose: bool) -> String {
        let Field { item, name, seen, .. } = self;
        if item.is_literal {
            return if item.name.parse::<i64>().is_ok() {
                item.name.clone()
            } else {
                format!("{:?}", item.name)
            };
        }
        let letters = self.len.as_ref().filter(|it| item.is_text && !it.is_empty());
        let len = self
            .len
            .as_ref()
            .filter(|_| !item.is_text)
            .map(|it| format!("[{}]", if it.is_empty() { "1..1e5" } else { it }));
        let domain = match &self.domain {
            Some(domain) => domain.clone(),
            _ if is_loose && self.is_count && !item.is_text => "0..1e18".into(),
            _ if is_loose && self.is_line => "line(1..1e9, \" -~\")".into(),
            _ if is_loose => format!("string({}, \"!-~\")", letters.map_or("1..1e9", |it| it)),
            _ if self.is_text() => {
                let lengths = letters
                    .cloned()
                    .unwrap_or_else(|| self.range(seen.iter().map(|it| it.len() as f64)));
                let shown = String::from_iter(
                    BTreeSet::from_iter(seen.iter().flat_map(|it| it.chars()))
                        .into_iter()
                        .map(escaped),
                );
                let alphabet =
                    [&*self.alphabet, &shown, "a-z"].into_iter().find(|it| !it.is_empty());
                let (form, space) = if self.is_line { ("line", " ") } else { ("string", "") };
                format!("{form}({lengths}, \"{}{space}\")", alphabet.unwrap_or_default().trim())
            }
            _ => {
                let places = seen
                    .iter()
                    .chain(&self.lower)
                    .chain(&self.upper)
                    .filter_map(|it| Some(it.split_once('.')?.1.len()))
                    .max();
                let decimals = places.map(|it| format!(" decimals {it}")).unwrap_or_default();
                self.range(seen.iter().filter_map(|it| it.parse().ok())) + &decimals
            }
        };
        let flags = String::from_iter(self.flags.iter().map(|it| format!(" {it}")));
        format!("{name}{}: {domain}{flags}", len.unwrap_or_default())
    }

    /// Its bounds. An end that the statement leaves open is that of the values `seen`, or a guess.
    fn range(&self, seen: impl Iterator<Item = f64> + Clone) -> String {
        // Rounding may have moved a large value inwards.
        let widened = |value: f64| if value.abs() > 1e15 { value * 1.001 } else { value };
        let (least, most) = (
            seen.clone().fold(1.0, f64::min).floor(),
            seen.reduce(f64::max).unwrap_or(100.0).ceil(),
        );
        let end = |function: &str, bounds: &[String], otherwise: f64| {
            let sign = if function == "max" { 1 } else { -1 };
            let number = |text: &str| text.parse::<i128>().ok().map(|it| it * sign);
            let tightest = bounds.iter().filter_map(|it| number(it)).max();
            match &Vec::from_iter(
                bounds
                    .iter()
                    .filter(|it| number(it).is_none_or(|it| Some(it) == tightest))
                    .cloned(),
            )[..]
            {
                [] => format!("{:.0}", widened(otherwise) + 0.0),
                [only] => only.clone(),
                bounds => format!("{function}({})", bounds.join(", ")),
            }
        };
        // Until its upper end has been read, a field has to have room above its lower one.
        let most = self.lower.iter().filter_map(|it| it.parse().ok()).fold(most, f64::max);
        let least = self.upper.iter().filter_map(|it| it.parse().ok()).fold(least, f64::min);
        let (lo, hi) = (end("max", &self.lower, least), end("min", &self.upper, most));
        if lo == hi { lo } else { format!("{lo}..{hi}") }
    }
}

/// A character as an alphabet writes it.
pub fn escaped(letter: char) -> String {
    if "\\\"-".contains(letter) { format!("\\{letter}") } else { letter.into() }
}
