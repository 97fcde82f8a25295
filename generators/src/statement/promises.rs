//! Reads what a statement promises in words: "the edges form a tree", "all a_i are distinct".

use regex_lite::{Captures, Regex};

use super::draft::Draft;
use super::print::escaped;
use super::sections::{Sentence, sentences};

/// Applies what a phrase says of the fields that its sentence is about, and says whether that worked.
type Keeper = fn(&mut Draft, &[usize], &Captures) -> bool;

/// What a statement may say of a graph, in its story too.
#[rustfmt::skip]
fn graph_phrases() -> [(&'static Regex, Keeper); 6] {
    [
        // No two roads join the same pair. There are no loops.
        (re!(r"(?i)(?:no two|not? (?:more than one|multiple|parallel|repeated|duplicate)|at most one|no multi-)[a-z ]*?(?:same pair|edges?|roads?|pair)[a-z ]*|(?:no|not contain(?: any)?|without|neither|nor|or) (?:self-?\s?)?loops|\bsimple(?: [a-z,]+){0,3} graph|graph is (?:\w+ and )?simple"), |draft, _, _| graph(draft, "simple")),
        // The edges form a tree.
        (re!(r"(?:forms?|is|given|describes?) (?:an? (?:\w+ )?)?tree"), |draft, _, _| graph(draft, "tree")),
        // Each flight is one-way.
        (re!(r"\bdirected\b|one-way"), |draft, _, _| graph(draft, "directed")),
        // You can travel from city 1 to all other cities.
        (re!(r"from (?:\w+ 1|[A-Z]\S+) to (?:all|every|any) other|reachable from \w+ 1\b"), |draft, _, _| graph(draft, "reachable")),
        // The graph is connected. Every island can be reached from every other.
        (re!(r"(?i)\bconnected\b(?: [a-z,]+){0,3} graph|(?:is|and) connected\b(?: *[.,]| and|$)|(?:reach\w*|travel|get|go|route|path) .*(?:any|every|each|all) (?:other|two|pair)[a-z ]*"), |draft, _, _| graph(draft, "connected")),
        // There are no cycles.
        (re!(r"acyclic|\bDAG\b|(?:no|not contain(?: any)?) (?:directed )?cycles"), |draft, _, _| graph(draft, "acyclic")),
    ]
}

/// Earlier phrases take their words away from later ones.
#[rustfmt::skip]
fn other_phrases() -> [(&'static Regex, Keeper); 20] {
    [
        // They are not necessarily distinct. The nodes are numbered 1, 2, ..., n.
        (re!(r"(?:not necessarily|may not be|need not be) \w+|\bnumbered\b|\b(?:if|when) *\.?$"), |_, _, _| true),
        // The sum of n over all test cases does not exceed 10^5.
        (re!(r"(?:sum|total length) of (?:all |the |values |lengths? |of |strings? )*(\S+(?: and \S+)?)(?: (?:over|across|in|for|among) all (?:the )?(?:test ?cases|tests|cases)[a-z ]*?)? (?:does not exceed|doesn't exceed|is at most|is not greater than|will not exceed|is no more than|won't exceed) (\S+?(?: ?\* ?\S+?)?)\.?$"), total),
        // There is exactly one A and one B.
        (re!(r"(?:(?:each of )?(\S)(?: and (\S))? (?:each )?(?:appears?|occurs?) exactly once|exactly one (?:occurrence of |cell |character |square )?(\S)(?: and (?:exactly )?one (\S))?(?:\s|\.|$))"), once),
        (re!(r"(?:strictly )?convex(?: polygon)?"), |draft, _, _| polygon(draft, "convex")),
        (re!(r"simple polygon|polygon is simple"), |draft, _, _| polygon(draft, "simple")),
        (re!(r"permutations?(?: of \(?[01][^a-z]*\w?\)?)?"), permutation),
        (re!(r"non-?decreasing(?: order)?|\bsorted(?:\.|$| in (?:non-?dec|inc|asc)\w+ order)"), |draft, ids, _| flag(draft, ids, &["sorted"])),
        (re!(r" (?:strictly )?(?:increasing|ascending)(?: order)?"), |draft, ids, _| flag(draft, ids, &["sorted", "distinct"]) || flag(draft, ids, &["sorted"])),
        // Two distinct integers u and v.
        (re!(r"two (?:distinct|different)"), differ),
        // No two points are at the same position.
        (re!(r"(?i)(?:points|pairs|positions|\)) (?:are )?(?:all |pairwise )?(?:distinct|different)|distinct (?:\S*points|pairs)|no two \w+ (?:coincide|(?:are at|have|share) the same (?:position|location|coordinates))"), distinct_rows),
        (re!(r"(?i)\b(?:pairwise )?(?:distinct|different|unique)\b|no two \w+ are (?:equal|the same)"), distinct),
        (re!(r"(?:is|are) (?:an? )?(?:odd )?primes?(?: numbers?)?|\bprime (?:number|integer)s?"), |draft, ids, _| flag(draft, ids, &["prime"])),
        // k is odd. An even integer n.
        (re!(r"(?:\b[A-Za-z]\w? (?:is|are) (?:an? )?|\ban )(even|odd)\b"), parity),
        (re!(r"(?:of|has|have) length ([^\s,.]{1,7})[.,]?(?: |$)"), length),
        // It consists of lowercase letters.
        (re!(r"(?i)(?:lower|upper)[- ]?case|(?:small|capital) (?:english |latin )?letters|\bdigits\b(?: *[^ a]|$)|binary string|letters [a-z]+ ?(?:—|-|\.\.\.) ?[a-z]+"), alphabet),
        // It consists of "(" and ")". t is 1 or 2.
        (re!(r#"(?:consist(?:s|ing)?(?: only)? of|made up of|is(?: either| one of)?|are(?: either)?|in)(?: only| the| characters?| letters?)* \{? ?((?:["']?(?:-?\d+|[^\s a-z]|[a-z]\b|[A-Z]\w+)["']?(?:,? (?:and|or) |, ?))+["']?(?:-?\d+|[A-Z]\w+|\S)["']?)(?: ?\}| only|\.? *$|,| )"#), choices),
        // '.' is an empty cell and '#' is a wall.
        (re!(r#"(?:["']\S["'] [^"']*| \S \(\w+\),?(?: or| and)?){2,}"#), legend_of_cells),
        // The input ends with a line of two zeros.
        (re!(r"(?i)terminated by.*|ends with a line.*"), |draft, _, _| draft.blocks.get(1).is_some_and(|it| it.count.is_empty())),
        // Words that promise nothing.
        (re!(r"(?i)(?:is|are|be) (?:all )?(?:an )?integers?|\bis a string|standard input|following (?:format|form)|format below|(?:test ?cases?|tests|description)[a-z ]* follows?|(?:multiple|several) test ?cases|consists of(?: \w+ lines|:)"), |_, _, _| true),
        // 2 l r: print the sum.
        (re!(r#"^"?(\d|[A-Za-z]{1,8}|[-+?!])( [A-Za-z]\w?(_\{?\w\}?)?)*"? *(\([ ,]*\))? *(:|—|- |$).*"#), |draft, _, found| draft.fields.iter().any(|it| it.item.is_literal && it.item.name == found[1])),
    ]
}

/// Applies the phrases in `rest`, which is a sentence without its limits. Says whether nothing is left unread.
pub fn apply(draft: &mut Draft, sentence: &Sentence, rest: &str) -> bool {
    let all = subjects(draft, sentence);
    let (mut rest, mut is_read) = (rest.to_owned(), sentence.is_layout || rest != sentence.text);
    for (phrase, keep) in graph_phrases().into_iter().chain(other_phrases()) {
        let text = rest.clone();
        let found = Vec::from_iter(phrase.captures_iter(&text));
        let mut keep = |found: &Captures| {
            // In a list of limits, "p is prime" is about p alone.
            let up_to = &text[..found.get(0).map_or(0, |it| it.end())];
            let own = re!(r"[,;(] *(\w+) (?:is|are) [a-z ]*$")
                .captures(up_to)
                .map(|it| draft.resolve(&it[1]));
            keep(draft, own.as_ref().filter(|it| !it.is_empty()).unwrap_or(&all), found)
        };
        if !found.is_empty() && found.iter().all(&mut keep) {
            (rest, is_read) = (phrase.replace_all(&text, " ").into(), true);
        }
    }
    // Such words make a condition, so something was missed if they are left. The second kind are
    // as often a part of what a line means, which follows a dash or a colon.
    let binding = re!(
        r"(?i)\b(at (least|most)|exactly|no|never|none|except|unless|only if|divisible|multiple of|exists?|distinct|sorted|prime|even|odd|[a-z-]*creasing|descending|power of|at the time|coprime|guaranteed? [^t])\b|[\x{2200}-\x{22ff}\x{2e80}-\x{ffff}]"
    );
    let often_binding = re!(
        r"(?i)\b(not|sum|product|divis\w+|when|if|different|connected|permutation|less|greater|larger|smaller|gcd|mod|between -?\d|square)\b"
    );
    let rest = rest.replace("exactly one line", "");
    let head = if sentence.is_layout {
        re!(" — |: |, the ").split(&rest).next().unwrap_or_default()
    } else {
        &rest
    };
    is_read && !binding.is_match(&rest) && !often_binding.is_match(head)
}

/// The fields that a sentence names, or else those that it follows.
pub fn subjects(draft: &Draft, sentence: &Sentence) -> Vec<usize> {
    let text = re!(r"between \S+ and \S+|(?:length|over|of \(|from|to) \S+|\b[Aa] [a-z]{2,}|\S+ (?:\w+ )?(?:integers|lines|characters)").replace_all(&sentence.text, |it: &Captures| {
        if it[0].contains(" are ") || it[0].ends_with(" is") || it[0].ends_with(" and") { it[0].to_owned() } else { String::new() }
    });
    let names = re!(r"\b[A-Za-z]+_(?:\{[^}]*\}|\w+)|\b[A-Za-z][ij\d]?\b")
        .find_iter(&text)
        .map(|it| it.as_str().to_owned());
    let names = Some(Vec::from_iter(names.filter(|it| !draft.resolve(it).is_empty())))
        .filter(|it| !it.is_empty() && !sentence.is_layout);
    let mut ids = Vec::from_iter(
        names.as_ref().unwrap_or(&sentence.subjects).iter().flat_map(|it| draft.resolve(it)),
    );
    ids.sort_unstable();
    ids.dedup();
    ids
}

/// Marks the fields that a sentence calls strings, which samples of digits would not show.
pub fn note_strings(draft: &mut Draft, sentence: &Sentence) {
    if re!(r"\bstrings?\b|\bletters\b|\bcharacter").is_match(&sentence.text) && !sentence.is_layout
    {
        let ids = subjects(draft, sentence);
        let is_settled = ids.len() > 1 && ids.iter().any(|&id| draft.fields[id].is_text());
        for id in ids.into_iter().filter(|_| !is_settled) {
            if !draft.fields[id].is_count && draft.fields[id].len.is_none() {
                draft.attempt(|it| it.fields[id].item.is_text = true);
            }
        }
    }
}

/// A story often says once what kind of graph it is about. The samples have to bear that out.
pub fn guess_from_legend(draft: &mut Draft, legend: &str) {
    let is_doubtful =
        re!(r"(?i)\b(whether|if|not necessarily|may|determine|check|find|make|so that)\b");
    for sentence in sentences(legend).iter().filter(|it| !is_doubtful.is_match(&it.text)) {
        for (phrase, keep) in graph_phrases() {
            phrase.captures(&sentence.text).map(|found| keep(draft, &[], &found));
        }
    }
    if re!(r"\b(tree|spanning)\b").is_match(legend) {
        graph(draft, "tree");
    }
}

/// The lists among `ids`, or the only list there is.
fn lists(draft: &Draft, ids: &[usize]) -> Vec<usize> {
    let is_list = |&id: &usize| {
        let field = &draft.fields[id];
        field.len.is_some() && !field.item.is_text || draft.row(field.block).is_some()
    };
    let (named, all) = (
        Vec::from_iter(ids.iter().copied().filter(is_list)),
        Vec::from_iter((0..draft.fields.len()).filter(is_list)),
    );
    if named.is_empty()
        && ids.is_empty()
        && all.iter().all(|&id| draft.fields[id].block == draft.fields[all[0]].block)
    {
        all
    } else {
        named
    }
}

fn flag(draft: &mut Draft, ids: &[usize], flags: &[&'static str]) -> bool {
    let ids = if flags == ["prime"] { ids.to_vec() } else { lists(draft, ids) };
    !ids.is_empty()
        && draft.attempt(|it| ids.iter().for_each(|&id| it.fields[id].flags.extend(flags)))
}

fn require(draft: &mut Draft, block: usize, rule: String) -> bool {
    draft.attempt(|it| it.blocks[block].rules.push(format!("require {rule}")))
}

/// The first two fields on a line.
fn differ(draft: &mut Draft, ids: &[usize], _: &Captures) -> bool {
    let &[a, b, ..] = ids else { return false };
    require(
        draft,
        draft.fields[b].block,
        format!("{} != {}", draft.fields[a].name, draft.fields[b].name),
    )
}

fn distinct_rows(draft: &mut Draft, ids: &[usize], _: &Captures) -> bool {
    let listed = lists(draft, ids);
    let Some(&first) = listed.first() else { return false };
    let names = Vec::from_iter(listed.iter().take(2).map(|&id| &*draft.fields[id].name)).join(", ");
    require(draft, draft.blocks[draft.fields[first].block].parent, format!("distinct({names})"))
}

/// Of two columns, it may mean that no value is in both, which a spec cannot say.
fn distinct(draft: &mut Draft, ids: &[usize], found: &Captures) -> bool {
    match &lists(draft, ids)[..] {
        [] if ids.len() == 2 => differ(draft, ids, found),
        [first, _, ..] if draft.fields[*first].len.is_none() => {
            flag(draft, ids, &["distinct"]);
            false
        }
        _ => flag(draft, ids, &["distinct"]),
    }
}

fn legend_of_cells(draft: &mut Draft, ids: &[usize], found: &Captures) -> bool {
    let cells = re!(r#"["'](\S)["']| (\S) \("#).captures_iter(&found[0]);
    let letters = String::from_iter(
        cells.filter_map(|it| it.get(1).or(it.get(2))?.as_str().chars().next()).map(escaped),
    );
    let [id] = strings(draft, ids)[..] else { return false };
    draft.attempt(|it| it.fields[id].alphabet = letters)
}

fn permutation(draft: &mut Draft, ids: &[usize], _: &Captures) -> bool {
    let ids = lists(draft, ids);
    let as_domain = |draft: &mut Draft, domain: &str| {
        draft.attempt(|it| {
            ids.iter().for_each(|&id| {
                (it.fields[id].domain, it.fields[id].flags) =
                    (Some(domain.into()), Default::default())
            })
        })
    };
    !ids.is_empty() && (as_domain(draft, "permutation") || as_domain(draft, "permutation from 0"))
}

fn parity(draft: &mut Draft, ids: &[usize], found: &Captures) -> bool {
    let &[id] = ids else { return false };
    let (field, wrong) = (draft.fields[id].clone(), usize::from(&found[1] == "even"));
    let rule = match field.len {
        Some(_) => format!("count({} % 2 == {wrong}) == 0", field.name),
        None => format!("{} % 2 != {wrong}", field.name),
    };
    require(draft, field.block, rule)
}

/// The strings among `ids`, or all strings.
fn strings(draft: &Draft, ids: &[usize]) -> Vec<usize> {
    let all = Vec::from_iter((0..draft.fields.len()).filter(|&id| draft.fields[id].is_text()));
    let named = Vec::from_iter(all.iter().copied().filter(|id| ids.contains(id)));
    if named.is_empty() { all } else { named }
}

fn length(draft: &mut Draft, ids: &[usize], found: &Captures) -> bool {
    let ids = strings(draft, ids);
    draft.lengths.iter().any(|it| it.0 == found[1])
        || ids.iter().all(|&id| {
            let block = draft.fields[id].block;
            let Some((length, _)) =
                draft.expression(&found[1], &|it| it < id && draft.is_scalar_in(it, block))
            else {
                return false;
            };
            draft.attempt(|it| {
                (it.fields[id].lower, it.fields[id].upper) = (vec![length.clone()], vec![length])
            })
        })
}

fn alphabet(draft: &mut Draft, ids: &[usize], found: &Captures) -> bool {
    let words = found[0].to_lowercase();
    let letters = match words.split_once("letters ") {
        Some(_) => {
            re!(r" ?(—|-|\.\.\.) ?").replace(&found[0]["letters ".len()..], "-").into_owned()
        }
        None if words.contains("binary") => "01".into(),
        None if words.contains("digits") => "0-9".into(),
        None if words.contains("lower") || words.contains("small") => "a-z".into(),
        None => "A-Z".into(),
    };
    // "Both strings" may follow the last of them.
    let ids = Vec::from_iter(
        strings(draft, &[])
            .into_iter()
            .filter(|id| ids.contains(id) || draft.fields[*id].alphabet.is_empty()),
    );
    let add = |draft: &mut Draft, id: usize, letters: &str| {
        draft.attempt(|it| it.fields[id].alphabet += letters)
    };
    let added = ids.iter().filter(|&&id| {
        draft.fields[id].alphabet.contains(&letters)
            || add(draft, id, &letters)
            || add(draft, id, "a-zA-Z") && letters != "0-9"
    });
    added.count() > 0
}

/// A list of the letters in a string, or of the values of a field.
fn choices(draft: &mut Draft, ids: &[usize], found: &Captures) -> bool {
    let options = re!(r",? (?:and|or) |, ?")
        .split(&found[1])
        .map(|it| if it.len() > 1 { it.trim_matches(['"', '\'']) } else { it });
    let options = Vec::from_iter(options);
    let ids = if ids.is_empty() {
        strings(draft, ids)
    } else {
        Vec::from_iter(ids.iter().copied().filter(|&id| !draft.fields[id].is_count))
    };
    let quoted =
        |it: &&str| if it.parse::<i64>().is_ok() { it.to_string() } else { format!("{it:?}") };
    !ids.is_empty()
        && draft.attempt(|it| {
            for &id in &ids {
                let field = &mut it.fields[id];
                match field.item.is_text && options.iter().all(|it| it.len() == 1) {
                    true => field.alphabet = options.concat().chars().map(escaped).collect(),
                    false => {
                        field.domain = Some(Vec::from_iter(options.iter().map(quoted)).join(" | "))
                    }
                }
            }
        })
}

fn once(draft: &mut Draft, ids: &[usize], found: &Captures) -> bool {
    let [id] = strings(draft, ids)[..] else { return false };
    let field = draft.fields[id].clone();
    let block = if draft.row(field.block).is_some() {
        draft.blocks[field.block].parent
    } else {
        field.block
    };
    let rules = found
        .iter()
        .skip(1)
        .flatten()
        .map(|it| format!("require count({}, {:?}) == 1", field.name, it.as_str()));
    draft.attempt(|it| it.blocks[block].rules.extend(rules))
}

/// A bound on a sum over all test cases.
fn total(draft: &mut Draft, _: &[usize], found: &Captures) -> bool {
    found[1].split(" and ").all(|term| {
        let sides = draft.expression(term, &|_| true).zip(draft.expression(&found[2], &|_| false));
        let Some(((term, used), (most, _))) = sides else { return false };
        let is_string =
            matches!(used[..], [id] if draft.fields[id].is_text() && !term.contains('('));
        let term = if is_string { format!("len({term})") } else { term };
        require(draft, 0, format!("sum({term}) <= {most}"))
    })
}

fn polygon(draft: &mut Draft, kind: &'static str) -> bool {
    let is_points = |&block: &usize| draft.row(block).is_some_and(|row| row.len() == 2);
    let block = (0..draft.blocks.len()).find(is_points);
    block.is_some_and(|block| draft.attempt(|it| it.blocks[block].polygon = Some(kind)))
}

/// Gives the flag to the first rows that can be edges: their first two fields are bound by one count.
fn graph(draft: &mut Draft, flag: &'static str) -> bool {
    (0..draft.blocks.len()).any(|block| {
        let Some(row) = draft.row(block).filter(|row| row.len() >= 2) else { return false };
        let (count, ends) = (draft.blocks[block].count.clone(), [row.start, row.start + 1]);
        let bounds = |id: usize| {
            let is_named = |text: &String| {
                text.split(|c: char| !c.is_alphanumeric()).any(|it| it == draft.fields[id].name)
            };
            is_named(&draft.fields[ends[1]].upper.concat())
                || draft.fields[ends[1]].upper.is_empty()
        };
        let Some(vertices) = (0..row.start).find(|&id| {
            draft.is_scalar_in(id, block) && bounds(id) && draft.fields[id].name != "t"
        }) else {
            return false;
        };
        let vertices = draft.fields[vertices].name.clone();
        let is_one_short = count == format!("{vertices}-1");
        let stated = draft.fields[ends[0]].lower.first().map(|it| it == "0");
        let is_ordered = draft.fields[ends[1]]
            .lower
            .iter()
            .any(|it| it.starts_with(&draft.fields[ends[0]].name));
        let order =
            format!("require {} < {}", draft.fields[ends[0]].name, draft.fields[ends[1]].name);
        let firsts = stated.map_or(vec![false, true], |it| vec![it]);
        (flag != "tree" || is_one_short)
            && firsts.into_iter().any(|is_from_0| {
                draft.attempt(|it| {
                    let block = &mut it.blocks[block];
                    block.rules.extend(
                        (is_ordered && !block.rules.contains(&order)).then(|| order.clone()),
                    );
                    let flags =
                        &mut block.graph.get_or_insert((vertices.clone(), Default::default())).1;
                    flags.insert(if flag == "connected" && is_one_short { "tree" } else { flag });
                    flags.extend(is_from_0.then_some("from 0"));
                })
            })
    })
}
