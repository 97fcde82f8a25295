//! From the names and formulas of a statement to the fields and expressions of a spec.

use super::draft::Draft;
use super::layout::Item;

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
        let flattened = re!("^(.+?)(?:ij|[ijknmqNMQ])$").captures(&name).map(|it| it[1].to_owned());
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

    fn is_plain_name(&self, name: &str) -> bool {
        self.fields
            .iter()
            .any(|it| it.name == name && it.item.subscript.is_empty() && it.len.is_none())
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
                // A browser's copy has `n2` for the square of a single number.
                _ if let Some(base) =
                    word.strip_suffix('2').filter(|it| self.is_plain_name(it))
                    && !self.is_plain_name(word) =>
                {
                    format!("{}^2", name_of(base)?)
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
}
