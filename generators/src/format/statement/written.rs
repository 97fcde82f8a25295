//! The lines of an input in the statement's own spelling, before its names are tied to fields.

use crate::format::layout::Mention;

#[derive(Clone, Debug)]
pub enum Node {
    Line(Vec<Item>),
    /// How often, as the statement writes it. An empty text is a count that it leaves unnamed.
    Repeat(String, Vec<Node>),
    /// The field before it gives their number.
    Cases(Vec<Node>),

    /// Lines that start with different literal tokens.
    Either(Vec<Vec<Item>>),
}

#[derive(Clone, Debug, Default)]
pub struct Item {
    /// As the statement has it, without a subscript.
    pub name: String,
    pub subscript: String,
    pub len: Option<String>,
    /// Whether it is text. Then `len` counts its letters.
    pub is_text: bool,
    /// Whether `len` counts whole texts instead.
    pub is_list_of_texts: bool,
    /// Whether `name` is the token itself.
    pub is_literal: bool,
    pub mention: Option<Mention>,
    /// Whether the prose leaves it to the samples if this is one value or many.
    pub is_vague: bool,
    /// Whether it may be no value at all, and whether that is the likelier reading.
    pub is_optional: bool,
    pub is_unlikely: bool,
    /// Whether it "follows" the one before it, which may be on the next line.
    pub may_start_line: bool,
}

impl Item {
    /// Reads `n`, `a_i`, `a_{i, j}` or `a1`.
    pub fn named(token: &str) -> Item {
        let (name, subscript) = token.split_once('_').unwrap_or_else(|| {
            token.split_at(
                token.find(|c: char| !c.is_alphabetic() && c != '\'').unwrap_or(token.len()),
            )
        });
        let subscript = subscript
            .strip_prefix('{')
            .and_then(|rest| rest.strip_suffix('}'))
            .unwrap_or(subscript);
        let subscript = subscript
            .strip_prefix('(')
            .and_then(|rest| rest.strip_suffix(')'))
            .unwrap_or(subscript);
        Item {
            name: name.replace('\'', ""),
            subscript: subscript.replace(' ', ""),
            ..Item::default()
        }
    }

    /// The subscript of `token`, if that is this item at another place. With the subscripts
    /// flattened, as in `AN`, only the name tells where one starts.
    pub fn place_of(&self, token: &str) -> Option<String> {
        let other = Item::named(token);
        if other.name == self.name {
            return Some(other.subscript);
        }
        token
            .strip_prefix(&self.name)
            .filter(|_| !token.contains('_') && !self.subscript.is_empty())
            .map(String::from)
    }
}

/// How many items there are from the subscript `first` to `last`: `N` for `1,1` and `1,N`.
pub fn span(first: &str, last: &str) -> Option<String> {
    let (mut from, mut to) = (Vec::from_iter(first.split(',')), Vec::from_iter(last.split(',')));
    // Two subscripts may stand side by side, as in `D11` and `D1N`.
    if to.len() == 2 && first.len() == 2 && first.is_ascii() {
        from = vec![&first[..1], &first[1..]];
    }
    if let ([one], [other]) = (&from[..], &to[..])
        && one.len() == 2
        && one.is_ascii()
        && other.len() >= 2
        && other.is_ascii()
    {
        let cut = if other[..1] == one[..1] { 1 } else { other.len() - 1 };
        (from, to) = (vec![&one[..1], &one[1..]], vec![&other[..cut], &other[cut..]]);
    }
    let (from, to) = from.into_iter().zip(to).find(|(from, to)| from != to)?;
    let to = to.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).unwrap_or(to);
    let number = |text: &str| text.trim_matches(['{', '}', '_']).parse::<i64>().ok();
    let Some(from) = number(from) else {
        // The rows after `N` others may run from `N+1` to `N+M`.
        return from
            .strip_suffix("+1")
            .and_then(|start| to.strip_prefix(start)?.strip_prefix('+'))
            .map(String::from);
    };
    Some(match (number(to), re!(r"^(.*[^^])([-+]\d+)$").captures(to)) {
        (Some(to), _) => (to - from + 1).to_string(),
        (_, Some(parts)) => plus(&parts[1], number(&parts[2])? + 1 - from),
        _ => plus(to, 1 - from),
    })
}

pub fn plus(expression: &str, amount: i64) -> String {
    match (expression.parse::<i64>(), amount) {
        (Ok(number), _) => number.saturating_add(amount).to_string(),
        (_, 0) => expression.into(),
        _ => format!("{expression}{amount:+}"),
    }
}
