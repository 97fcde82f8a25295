//! Reads a layout from sentences such as "Each of the next m lines contains two integers u and v".

use super::layout::{Item, Node, span};
use super::sections::Sentence;

const NUMBERS: [&str; 10] =
    ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];

/// What the sentences so far have laid out.
#[derive(Default)]
struct Reader {
    /// Outside the cases, and then within them.
    levels: Vec<Vec<Node>>,
    declared: Vec<String>,
}

/// Marks the sentences that it uses. `known` are the names that have limits somewhere.
pub fn layout(
    sentences: &mut [Sentence],
    forms: &[Vec<Item>],
    known: &[String],
) -> Option<Vec<Node>> {
    let (mut reader, mut subjects) =
        (Reader { levels: vec![Vec::new()], ..Reader::default() }, Vec::new());
    for sentence in sentences.iter_mut() {
        let before = reader.declared.len();
        sentence.is_layout = reader.read(&sentence.text, known).is_some();
        if reader.declared.len() > before {
            subjects = reader.declared[before..].to_vec();
        }
        sentence.subjects = subjects.clone();
    }
    let mut nodes = reader.levels.pop()?;
    if let Some(Node::Repeat(_, body)) = nodes.last_mut()
        && forms.len() > 1
        && is_open(body)
    {
        *body = vec![Node::Either(forms.into())];
    }
    if let Some(mut outer) = reader.levels.pop() {
        outer.push(Node::Cases(nodes));
        nodes = outer;
    }
    Some(nodes).filter(|it| is_complete(it))
}

/// Whether a repeated line has yet to be described, or has been only by its type.
fn is_open(body: &[Node]) -> bool {
    body.is_empty() || matches!(body, [Node::Line(items)] if items.len() == 1)
}

fn is_complete(nodes: &[Node]) -> bool {
    let has_body = |node: &Node| !matches!(node, Node::Repeat(_, body) | Node::Cases(body) if !is_complete(body));
    !nodes.is_empty() && nodes.iter().all(has_body)
}

impl Reader {
    fn read(&mut self, text: &str, known: &[String]) -> Option<()> {
        let many = re!(
            r"(?i)(?:next|following|subsequent|remaining|last|then|are|follows?|come|by|,|^) +([\w*+^()-]+(?: ?[-+*] ?\w+)*) (?:more |further )?(?:lines|rows)\b"
        );
        let one = re!(
            r"(?i)\b(first|second|third|fourth|fifth|next|last|final|only|single|following|one|sole|a) (input )?line\b|\b(input|test case|test) (starts|begins|consists|contains|is)\b"
        );
        let same =
            re!(r"(?i)^(each|every|the \w+[- ]?th|line \w\b|they\b|these\b|on each|in each)");
        if re!(r"(?i)^(it is|it's) guaranteed|^(the )?sum\b").is_match(text) {
            return None;
        }
        // One sentence may go on to the next line.
        if let Some(joint) = re!(r",? (?:and |then )?followed by (\S+ lines|a line|one line)|[,;] (?:and )?(the (?:second|next) line)").captures(text) {
            let next = joint.get(1).or(joint.get(2))?.start();
            self.read(&text[..joint.get(0)?.start()], known)?;
            return self.read(&format!("then {}", &text[next..]), known);
        }
        let count = many
            .captures(text)
            .and_then(|found| Some((self.count(&found[1])?, found.get(0)?.end())));
        let is_awaited =
            matches!(self.levels.last()?.last(), Some(Node::Repeat(_, body)) if body.is_empty());
        if let Some((count, end)) = count.filter(|_| !(is_awaited && same.is_match(text))) {
            // "The next two lines" mostly introduces lines that differ, which later sentences describe.
            let line = self.items(&text[end..], known, true).map(Node::Line);
            if line.is_some() || count.parse::<u64>().is_err() {
                self.levels.last_mut()?.push(Node::Repeat(count, line.into_iter().collect()));
            }
        } else if is_awaited && (same.is_match(text) || text.contains(" line")) {
            let line = Node::Line(self.items(text, known, true)?);
            if let Some(Node::Repeat(_, body)) = self.levels.last_mut()?.last_mut() {
                body.push(line);
            }
        } else {
            let line = self.items(&text[one.find(text)?.end()..], known, false)?;
            let counts_cases = line.len() == 1
                && self.declared.len() == 1
                && re!(r"(?i)number of (test ?cases|tests|cases|sets of input|data ?sets)")
                    .is_match(text);
            self.levels.last_mut()?.push(Node::Line(line));
            self.levels.extend(counts_cases.then(Vec::new));
        }
        Some(())
    }

    /// A number of lines or tokens, if `word` is one.
    fn count(&self, word: &str) -> Option<String> {
        if let Some(at) = NUMBERS.iter().position(|it| word.eq_ignore_ascii_case(it)) {
            return Some((at + 1).to_string());
        }
        let is_known =
            |name: &str| self.declared.iter().any(|it| it == name || *it == Item::named(name).name);
        let names = Vec::from_iter(re!(r"[A-Za-z]\w*").find_iter(word).map(|it| it.as_str()));
        names.into_iter().all(is_known).then(|| word.into())
    }

    /// The fields that the rest of a sentence puts on a line.
    fn items(&mut self, text: &str, known: &[String], is_row: bool) -> Option<Vec<Item>> {
        let bare = re!(r"\([^()]*[<>=](?:[^()]|\([^()]*\))*\)").replace_all(text, "");
        let bare = re!(r"(?i)^.*?\b(contains?|containing|has|have|holds?|with|consists? of|consisting of|gives?|is|are)\b").replace(&bare, "");
        let description = re!(
            r" — | - |, where |\b(describing|denoting|representing|meaning|indicating|which|giving|separated by)\b|: +(the|their|its)\b|, (the|their) |\b\. "
        );
        let (mut items, mut wanted) = (Vec::<Item>::new(), 0);
        let head = &bare[..description.find(&bare).map_or(bare.len(), |it| it.start())];
        let list = re!(
            r"([A-Za-z]+(?:_\{[^}]*\}|_\w|\d))[, ]+(?:[A-Za-z]+(?:_\{[^}]*\}|_\w|\d)[, ]+)*\.\.\.[, ]*([A-Za-z]+_\{[^}]*\}|[\w+-]+)|([\w*+^()-]+(?: ?[-+*] ?\w+)*) (?:[a-z-]{4,},? ){0,3}?(integers|numbers|values|elements|characters|letters|digits|strings|words)\b|(?:length|size) (\w+)|\b(string|word)s?\b|[A-Za-z]\w*(?:\{[^}]*\})?"
        );
        let (mut len, mut is_text) = (None::<String>, false);
        for found in list.captures_iter(head) {
            let (word, after) = (&found[0], &head[found.get(0)?.end()..]);
            if let Some(first) = found.get(1).map(|it| Item::named(it.as_str())) {
                let count =
                    first.place_of(&found[2]).and_then(|last| span(&first.subscript, &last));
                items.retain(|it| it.name != first.name);
                items.push(Item { len: count.or(len.take()), is_text, ..first });
                len = None;
            } else if let Some(noun) = found.get(4) {
                let count = self.count(&found[3]).or_else(|| {
                    items
                        .iter()
                        .any(|it| it.name == Item::named(&found[3]).name)
                        .then(|| found[3].into())
                });
                is_text = !re!("integers|numbers|values|elements").is_match(noun.as_str());
                match count
                    .as_ref()
                    .and_then(|it| it.parse::<usize>().ok())
                    .filter(|it| *it <= NUMBERS.len())
                {
                    Some(number) => wanted += number,
                    None => len = count,
                }
            } else if let Some(length) = found.get(5).and_then(|it| self.count(it.as_str())) {
                match items.last_mut() {
                    Some(item) => item.len = Some(length),
                    None => len = Some(length),
                }
            } else if found.get(6).is_some() {
                is_text = true;
            } else if let Some(item) = self.variable(word, after, known, is_row || len.is_some()) {
                items.push(Item { len: len.take(), is_text, ..item });
            }
        }
        if let (Some(item @ Item { len: None, is_text: true, .. }), Some(_)) =
            (items.last_mut(), &len)
        {
            item.len = len.take();
        }
        // A name may come only in its limit, or after the description of the one before.
        let mut later = super::relations::names(text)
            .into_iter()
            .chain(known.iter().cloned())
            .filter_map(|it| self.variable(&it, "", known, is_row || len.is_some()));
        let is_unnamed = items.is_empty() && (is_text || re!(r"integer|number").is_match(head));
        for _ in items.len()..wanted.max(items.len() + usize::from(len.is_some() || is_unnamed)) {
            let next = later.find(|new| items.iter().all(|it| it.name != new.name));
            items.push(Item {
                len: len.clone(),
                is_text,
                ..next.unwrap_or_else(|| Item::named(if is_text { "s" } else { "a" }))
            });
        }
        self.declared.extend(items.iter().map(|it| it.name.clone()));
        Some(items).filter(|it| !it.is_empty())
    }

    /// The new field that `word` names, if it is no word of English.
    fn variable(&self, word: &str, after: &str, known: &[String], is_listed: bool) -> Option<Item> {
        let is_known = known.iter().any(|it| it == word);
        let is_flattened = is_listed && re!("^[A-Za-z][ij]$").is_match(word);
        let item =
            Item::named(&if is_flattened { format!("{}_i", &word[..1]) } else { word.into() });
        let is_article = word.eq_ignore_ascii_case("a")
            && re!(r"^ +[a-z]{2}").is_match(after)
            && !after.starts_with(" and ");
        let is_index = after.starts_with("-th") || ["i", "j"].contains(&word) && !is_known;
        let is_name =
            (item.name.len() == 1 || is_known || word.contains('_')) && !is_article && !is_index;
        let item = if word.contains('_') || is_flattened {
            item
        } else {
            Item { name: word.into(), ..Item::default() }
        };
        (is_name && !self.declared.contains(&item.name)).then_some(item)
    }
}
