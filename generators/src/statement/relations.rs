//! Reads chains of inequalities, such as `1 <= l < r <= n`, into bounds and conditions.

use super::draft::Draft;
use super::layout::{Item, plus, span};
use super::sections::Sentence;

/// Terms that stand between the same two signs, and the sign after them.
type Link = (Vec<String>, &'static str);

const SIGNS: [&str; 7] = ["<=", ">=", "!=", "==", "<", ">", "="];
/// A number, a name or a function, and what may join those within a formula.
const FORMULA: &str = r"(?:\b(?:min|max|sum|len)\b|\b[A-Za-z]+_(?:\{(?:[^{}]|\{[^{}]*\})*\}|\w+)|\b[A-Z]+\d?\b|\b[a-z][ij\d]?\b|\b\d[\w.]*|\.\.\.|!=|[-+*/^|(){}<>=, ])+";

/// The formulas in `text` that compare something.
fn formulas(text: &str) -> Vec<std::ops::Range<usize>> {
    let mut found = Vec::new();
    // Beside a sign, any word is a name.
    let masked = re!(r"[A-Za-z]+ ?(?:[<>=]|!=)|<=? ?[A-Za-z]+(?:[,)]|\.? *$)")
        .replace_all(text, |it: &regex_lite::Captures| it[0].to_uppercase());
    for run in re!(FORMULA).find_iter(&masked) {
        // Brackets around a whole formula, and those around a remark on its indices, part it.
        let (mut start, mut open) = (run.start(), Vec::new());
        let mut cuts = Vec::new();
        for (at, letter) in run.as_str().char_indices().map(|(at, it)| (run.start() + at, it)) {
            match letter {
                '(' => open.push(at),
                ')' => match open.pop() {
                    Some(from) if !text[from..at].contains(['<', '>', '=']) => {}
                    from => cuts.extend(from.into_iter().chain([at])),
                },
                _ => {}
            }
        }
        cuts.extend(open);
        cuts.sort_unstable();
        for end in cuts.into_iter().chain([run.end()]) {
            found.extend(Some(start..end).filter(|it| text[it.clone()].contains(['<', '>', '='])));
            start = end + 1;
        }
    }
    found
}

/// The names that have limits in `text`, as they are written there.
pub fn names(text: &str) -> Vec<String> {
    let terms = formulas(text)
        .into_iter()
        .flat_map(|it| chains(&text[it]))
        .flatten()
        .flat_map(|link| link.0);
    terms
        .map(|it| it.trim_matches('|').to_owned())
        .filter(|it| is_name(it) && !["i", "j"].contains(&&**it))
        .collect()
}

fn is_name(term: &str) -> bool {
    re!(r"^\|?[A-Za-z]+\d?(_(\{.*\}|\w+))?\|?$").is_match(term)
}

/// Commas part both the names of one chain and one chain from the next.
fn chains(formula: &str) -> Vec<Vec<Link>> {
    let (mut chains, mut rest) = (vec![Vec::<Link>::new()], formula.trim_matches([' ', ',', '.']));
    loop {
        let next = SIGNS
            .into_iter()
            .filter_map(|sign| Some((rest.find(sign)?, sign)))
            .min_by_key(|it| it.0);
        let (end, sign) = next.unwrap_or((rest.len(), ""));
        let (mut terms, mut depth) = (vec![String::new()], 0);
        for letter in rest[..end].chars() {
            depth += i32::from("({".contains(letter)) - i32::from(")}".contains(letter));
            match (letter, terms.last_mut()) {
                (',', _) if depth == 0 => terms.push(String::new()),
                (_, Some(term)) => term.push(letter),
                _ => {}
            }
        }
        terms = terms.iter().map(|it| it.trim().trim_end_matches('.').to_owned()).collect();
        let chain = chains.last_mut().expect("there is one");
        let is_list =
            chain.len() == 1 && chain[0].1.contains('<') && terms.iter().all(|it| is_name(it));
        if terms.len() > 1 && !chain.is_empty() && next.is_some() && !is_list {
            chain.push((vec![terms.remove(0)], ""));
            chains.push(Vec::new());
        }
        chains.last_mut().expect("there is one").push((terms, sign));
        if next.is_none() {
            return chains;
        }
        rest = &rest[end + sign.len()..];
    }
}

/// Applies the formulas in a sentence. Gives the text around them, unless one could not be applied.
pub fn apply(draft: &mut Draft, sentence: &Sentence) -> Option<String> {
    let text = re!(r"\b(is |are )?between (\S+) and (\S+?)(,? inclusive|\.?$)")
        .replace(&sentence.text, "from $2 to $3")
        .into_owned();
    let text = re!(r"^(\S+) (?:is an integer |are integers )?from (\S+) to (\S+?)\.?$")
        .replace(&text, "$2 <= $1 <= $3")
        .into_owned();
    let (mut rest, mut is_read) = (text.clone(), true);
    for place in formulas(&text).into_iter().rev() {
        for chain in chains(&text[place.clone()]) {
            is_read &= draft.apply_chain(chain);
        }
        rest.replace_range(place, " ");
    }
    is_read.then_some(rest)
}

impl Draft<'_> {
    /// The fields that a name in a formula stands for.
    pub fn resolve(&self, written: &str) -> Vec<usize> {
        let Item { name, subscript, .. } = Item::named(written);
        let matching = |test: &dyn Fn(&Item) -> bool| {
            Vec::from_iter(
                (0..self.fields.len())
                    .filter(|&id| !self.fields[id].item.is_literal && test(&self.fields[id].item)),
            )
        };
        // A browser's copy has `ai`, `aij` and `an` for `a_i`, `a_{i,j}` and `a_n`.
        let flattened = re!("^(.+?)(?:ij|[ijnmqNMQ])$").captures(&name).map(|it| it[1].to_owned());
        let tests: [&dyn Fn(&Item) -> bool; 6] = [
            &|it| it.name == written && it.subscript.is_empty() && it.len.is_none(),
            &|it| {
                it.name == name
                    && it.subscript == subscript
                    && !subscript.contains(char::is_numeric)
                    && !subscript.is_empty()
            },
            &|it| {
                it.name == name
                    && !subscript.is_empty()
                    && (!it.subscript.is_empty() || it.len.is_some())
            },
            &|it| it.name == name,
            &|it| {
                Some(&it.name) == flattened.as_ref()
                    && subscript.is_empty()
                    && (it.len.is_some() || !it.subscript.is_empty())
            },
            &|it| it.name.eq_ignore_ascii_case(&name),
        ];
        tests.into_iter().map(matching).find(|it| !it.is_empty()).unwrap_or_default()
    }

    /// A formula as the spec writes it, and the fields in it, each of which has to be `usable`.
    pub fn expression(
        &self,
        written: &str,
        usable: &dyn Fn(usize) -> bool,
    ) -> Option<(String, Vec<usize>)> {
        let token = re!(
            r"\|[^|]+\||[A-Za-z]+(?:_(?:\{(?:[^{}]|\{[^{}]*\})*\}|\w+)|\d\b)?|\d+(?:\.\d+)?(?:e\d+)?|\S"
        );
        let (mut text, mut used) = (String::new(), Vec::new());
        for word in token.find_iter(written).map(|it| it.as_str()) {
            let mut name_of = |name: &str| {
                let id = self.resolve(name).into_iter().rfind(|&id| usable(id))?;
                used.push(id);
                Some(self.fields[id].name.clone())
            };
            let part = match word {
                "min" | "max" | "sum" => word.into(),
                "{" => "(".into(),
                "}" => ")".into(),
                "," => ", ".into(),
                _ if word.len() > 2 && word.starts_with('|') => {
                    let (inner, fields) = self.expression(word.trim_matches('|'), usable)?;
                    let function = if fields.iter().any(|&id| self.fields[id].is_text()) {
                        "len"
                    } else {
                        "abs"
                    };
                    used.extend(fields);
                    format!("{function}({inner})")
                }
                // `NM` is a product.
                _ if word.starts_with(char::is_alphabetic) => name_of(word).or_else(|| {
                    Some(
                        word.split_inclusive(|_| true)
                            .map(&mut name_of)
                            .collect::<Option<Vec<_>>>()?
                            .join("*"),
                    )
                })?,
                _ => word.into(),
            };
            let follows_value = text.ends_with(|c: char| c.is_alphanumeric() || c == ')')
                && !re!("(min|max|sum)$").is_match(&text);
            text.extend(
                (follows_value && part.starts_with(|c: char| c.is_alphanumeric() || c == '('))
                    .then_some('*'),
            );
            text += &part;
        }
        let text = re!(r"([/^])\((\d+)\)").replace_all(&text, "$1$2").into_owned();
        Some((text, used)).filter(|it| !it.0.is_empty())
    }

    /// The array that `a_0` or `a_{N-1}` is one element of, and that element as the spec writes it.
    fn element(&self, term: &str) -> Option<(usize, String)> {
        let (&[id], place) = (&self.resolve(term)[..], Item::named(term).subscript) else {
            return None;
        };
        let field = Some(&self.fields[id]).filter(|it| it.len.is_some() && is_name(term))?;
        let place = span(&field.item.subscript, &place)
            .or((place == field.item.subscript).then(|| "1".into()));
        let (place, _) =
            self.expression(&place.filter(|it| !it.contains(['i', 'j', 'k']))?, &|it| it < id)?;
        Some((id, format!("{}[{place}]", field.name)))
            .filter(|_| field.item.subscript.parse::<u8>().is_ok())
    }

    fn apply_chain(&mut self, mut chain: Vec<Link>) -> bool {
        for term in chain.iter_mut().flat_map(|link| &mut link.0) {
            *term = self.lengths.iter().find(|it| it.0 == *term).map_or(&*term, |it| &it.1).clone();
        }
        if let [(left, sign), (right, _)] = &chain[..]
            && let ([left], [right]) = (&left[..], &right[..])
            && let Some((id, element)) = self.element(left)
        {
            let Some((value, _)) = self.expression(right, &|it| it < id) else { return false };
            let (block, sign) = (self.fields[id].block, if *sign == "=" { "==" } else { sign });
            return self.attempt(|it| {
                it.blocks[block].rules.push(format!("require {element} {sign} {value}"))
            });
        }
        let is_index =
            |term: &String| re!("^[ijk]$").is_match(term) && self.resolve(term).is_empty();
        let is_about_field =
            |term: &String| !self.resolve(term.trim_matches('|')).is_empty() && term.contains('_');
        let terms = || chain.iter().flat_map(|link| &link.0);
        if terms().any(is_index) {
            let parent = terms().find(|it| is_about_field(it)).map(|it| self.resolve(it)[0]);
            let from = if chain[0].0 == ["0"] { " from 0" } else { "" };
            return parent.is_none_or(|id| {
                self.attempt(|it| it.fields[id].domain = Some(format!("parents{from}")))
            });
        }
        if chain.iter().any(|link| link.1.contains('>')) {
            let signs = Vec::from_iter(
                chain
                    .iter()
                    .rev()
                    .skip(1)
                    .map(|link| if link.1 == ">" { "<" } else { "<=" })
                    .chain([""]),
            );
            let is_falling = chain.iter().any(|link| link.0 == [""]);
            chain = chain.into_iter().rev().zip(signs).map(|(link, sign)| (link.0, sign)).collect();
            if is_falling {
                return false;
            }
        }
        // What is left of `a_1 < a_2 < ... < a_n` is one term, and its order.
        let mut is_read = true;
        if let Some(dots) = chain.iter().position(|link| link.0 == [""]).filter(|&at| at > 0) {
            let (ids, is_strict) = (self.resolve(&chain[dots - 1].0[0]), chain[dots].1 == "<");
            is_read = !ids.is_empty()
                && self.attempt(|it| {
                    it.fields[ids[0]]
                        .flags
                        .extend(["sorted"].into_iter().chain(is_strict.then_some("distinct")));
                });
            let is_member = |link: &Link| link.0 == [""] || self.resolve(&link.0[0]) == ids;
            let (first, last) = (
                chain.iter().position(is_member).unwrap_or(0),
                chain.iter().rposition(is_member).unwrap_or(0),
            );
            chain[first].1 = chain[last].1;
            chain.drain(first + 1..=last);
        }
        for at in 0..chain.len() {
            for term in &chain[at].0 {
                is_read &= self.bound(term, &chain, at);
            }
        }
        is_read
    }

    /// Gives a term of a chain the nearest bounds that it can use, or else states them as conditions.
    fn bound(&mut self, term: &str, chain: &[Link], at: usize) -> bool {
        let ids = if is_name(term) { self.resolve(term.trim_matches('|')) } else { Vec::new() };
        let sign = chain[at].1;
        let neighbours = chain.get(at + 1).map_or(&[][..], |next| &next.0);
        let is_order = |link: &Link| link.1.contains('<');
        let mut is_read = true;
        for &id in &ids {
            let usable =
                |other: usize| other < id && self.is_scalar_in(other, self.fields[id].block);
            // Each strict sign on the way moves the bound by one.
            let nearest = |places: &mut dyn Iterator<Item = (usize, usize)>, step: i64| {
                let mut gap = 0;
                for (place, link) in places.take_while(|&(_, link)| is_order(&chain[link])) {
                    gap += step * i64::from(chain[link].1 == "<");
                    let bounds = chain[place]
                        .0
                        .iter()
                        .map(|it| Some(plus(&self.expression(it, &usable)?.0, gap)));
                    if let Some(bounds) = bounds.collect::<Option<Vec<_>>>() {
                        return bounds;
                    }
                }
                Vec::new()
            };
            let mut lower = nearest(&mut (0..at).rev().map(|place| (place, place)), 1);
            let mut upper = nearest(&mut (at + 1..chain.len()).map(|place| (place, place - 1)), -1);
            if let ("=" | "==", [value]) = (sign, neighbours)
                && let Some((value, _)) = self.expression(value, &usable)
            {
                (lower, upper) = (vec![value.clone()], vec![value]);
            }
            if term.starts_with('|') && !self.fields[id].is_text() {
                lower = upper
                    .iter()
                    .map(|it| {
                        if it.contains(['+', '-']) { format!("-({it})") } else { format!("-{it}") }
                    })
                    .collect();
            }
            is_read &= self.attempt(|it| {
                let field = &mut it.fields[id];
                for (own, new) in [(&mut field.lower, lower), (&mut field.upper, upper)] {
                    own.extend(Vec::from_iter(new.into_iter().filter(|it| !own.contains(it))));
                }
            });
        }
        is_read
            && neighbours.iter().all(|other| {
                self.is_bound_pair(term, sign, other) || self.require(term, sign, other)
            })
    }

    /// Whether the later of two terms is a field that can use the other as a bound.
    fn is_bound_pair(&self, left: &str, sign: &str, right: &str) -> bool {
        let bounds = |term: &str, other: &str| {
            let ids = if is_name(term) { self.resolve(term.trim_matches('|')) } else { Vec::new() };
            let can_use = |&id: &usize| {
                self.expression(other, &|it| {
                    it < id && self.is_scalar_in(it, self.fields[id].block)
                })
                .is_some()
            };
            ids.iter().any(can_use)
        };
        sign != "!=" && (bounds(left, right) || sign.contains('<') && bounds(right, left))
    }

    fn require(&mut self, left: &str, sign: &str, right: &str) -> bool {
        let sign = if sign == "=" { "==" } else { sign };
        let summed = re!(r"^sum (.+)$|^([A-Za-z]+_\{?[01]\}?) ?\+.*\.\.\.");
        let [left, right] = [left, right].map(|it| {
            summed.captures(it).map_or(it.into(), |it| {
                format!("sum({})", it.get(1).or(it.get(2)).map_or("", |it| it.as_str()))
            })
        });
        let Some(((a, mut used), (b, more))) =
            self.expression(&left, &|_| true).zip(self.expression(&right, &|_| true))
        else {
            return false;
        };
        used.extend(more);
        let Some(&last) = used.iter().max() else { return true };
        let (block, is_array) = (
            self.fields[last].block,
            used.iter().any(|&id| self.fields[id].len.is_some() && !self.fields[id].is_text()),
        );
        let outer = if is_array { block } else { self.blocks[block].parent };
        let (block, rule) = match () {
            // The same names on both sides, as in `a_i != a_j`, are about two places of one list.
            _ if a == b && sign == "!=" => {
                (outer, format!("distinct({})", a.trim_matches(['(', ')'])))
            }
            _ if a == b => return false,
            _ if a.starts_with("sum(") || b.starts_with("sum(") => {
                (outer, format!("{a} {sign} {b}"))
            }
            _ if is_array => (block, format!("count(!({a} {sign} {b})) == 0")),
            _ => (block, format!("{a} {sign} {b}")),
        };
        self.attempt(|it| it.blocks[block].rules.push(format!("require {rule}")))
    }
}
