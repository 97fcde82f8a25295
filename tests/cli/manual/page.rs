//! Reads a page of the manual into the parts that the tests check.

use std::path::{Path, PathBuf};
use std::{fmt, fs};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use walkdir::WalkDir;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

#[derive(Default)]
pub struct Page {
    pub path: PathBuf,
    pub blocks: Vec<Block>,
    pub links: Vec<String>,
    pub sections: Vec<Section>,
}

/// A fenced block of code.
pub struct Block {
    /// The words after the opening fence. A reader sees none of them.
    info: String,
    pub text: String,
}

pub struct Section {
    pub anchor: String,
    /// The code in the first column of its tables.
    pub terms: Vec<String>,
}

impl Page {
    /// The README, then the pages in `docs/` and its subfolders.
    pub fn all() -> Vec<Self> {
        let root = Path::new(ROOT);
        let docs =
            WalkDir::new(root.join("docs")).into_iter().map(|entry| entry.unwrap().into_path());
        let mut paths: Vec<_> = docs.filter(|it| it.extension() == Some("md".as_ref())).collect();
        paths.sort();
        paths.insert(0, root.join("README.md"));
        paths.iter().map(|path| Self::read(path)).collect()
    }

    pub fn read(path: &Path) -> Self {
        let source = fs::read_to_string(path).unwrap();
        let mut page = Self { path: path.to_owned(), ..Self::default() };
        let mut events = Parser::new_ext(&source, Options::ENABLE_TABLES);
        let mut is_first_column = false;
        while let Some(event) = events.next() {
            match event {
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                    let text = text_until(TagEnd::CodeBlock, &mut events);
                    page.blocks.push(Block { info: info.into_string(), text });
                }
                Event::Start(Tag::Heading { level, .. }) => {
                    let anchor = anchor(&text_until(TagEnd::Heading(level), &mut events));
                    page.sections.push(Section { anchor, terms: Vec::new() });
                }
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.into_string());
                }
                Event::Start(Tag::TableRow) => is_first_column = true,
                Event::End(TagEnd::TableCell) => is_first_column = false,
                Event::Code(term) if is_first_column => {
                    page.sections.last_mut().unwrap().terms.push(term.into_string());
                }
                _ => {}
            }
        }
        page
    }
}

impl fmt::Display for Page {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.path.strip_prefix(ROOT).unwrap().display().fmt(f)
    }
}

impl Block {
    pub fn language(&self) -> &str {
        self.info.split(' ').next().unwrap_or_default()
    }

    /// What follows `prefix` in the first word of the fence that starts with it.
    pub fn mark(&self, prefix: &str) -> Option<&str> {
        self.info.split(' ').find_map(|word| word.strip_prefix(prefix))
    }
}

fn text_until(end: TagEnd, events: &mut Parser) -> String {
    let inside = events.take_while(|event| *event != Event::End(end));
    let texts = inside.filter_map(|event| match event {
        Event::Text(text) | Event::Code(text) => Some(text.into_string()),
        _ => None,
    });
    texts.collect()
}

/// GitHub's name for a heading in a link.
fn anchor(heading: &str) -> String {
    let dashed = heading.to_lowercase().replace(' ', "-");
    dashed.replace(|it: char| !it.is_alphanumeric() && !"-_".contains(it), "")
}
