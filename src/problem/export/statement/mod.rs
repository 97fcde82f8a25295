//! A problem's `statement.md`, with its images and samples.

mod html;
mod latex;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd};
use regex_lite::Regex;

use super::groups::is_sample;
use super::{Package, answer, is_problems_file, safe_name};
use crate::problem::{Problem, Test};
use crate::{files, text};

/// The kinds of image that both pdfLaTeX and a browser show.
const IMAGE_ENDINGS: [&str; 3] = ["png", "jpg", "jpeg"];

pub(super) struct Statement {
    title: String,
    /// An image's address here is its name in `images`.
    events: Vec<Event<'static>>,
    /// Each with its name in the package.
    images: Vec<(String, PathBuf)>,
}

/// What a statement shows of one sample: each text under its heading.
pub(super) type Sample = Vec<(&'static str, String)>;

impl Statement {
    pub fn read(package: &mut Package, problem: &Problem) -> Result<Self> {
        let mut statement =
            Self { title: problem.title.clone(), events: Vec::new(), images: Vec::new() };
        let path = problem.folder.join("statement.md");
        if !is_problems_file(&path, problem) {
            package.warn("there is no statement.md, so the statement is only a title");
            return Ok(statement);
        }
        // For each image that is open, whether it is kept. One that is not leaves its description.
        let mut is_kept = Vec::new();
        for mut event in parse(&text::read(&path)?) {
            if let Event::Start(Tag::Image { dest_url, .. }) = &mut event {
                let name = statement.add_image(package, problem, dest_url);
                is_kept.push(name.is_some());
                let Some(name) = name else { continue };
                *dest_url = name.into();
            } else if event == Event::End(TagEnd::Image) && is_kept.pop() == Some(false) {
                continue;
            }
            statement.events.push(event);
        }
        Ok(statement)
    }

    /// Gives the image's name in the package, or warns that it is left out.
    fn add_image(&mut self, package: &mut Package, problem: &Problem, url: &str) -> Option<String> {
        let path = problem.folder.join(&*percent_decode_str(url).decode_utf8_lossy());
        if let Some((name, _)) = self.images.iter().find(|(_, known)| *known == path) {
            return Some(name.clone());
        }
        let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let remedy = if !is_problems_file(&path, problem) {
            "put the file in the problem's folder"
        } else if !IMAGE_ENDINGS.contains(&&*ending) {
            "convert it to PNG or JPEG"
        } else {
            // LaTeX may take whatever follows the first dot for the ending.
            let stem = path.file_stem().unwrap_or_default().to_string_lossy().replace('.', "_");
            let name = format!("{}-{}.{ending}", self.images.len() + 1, safe_name(&stem));
            self.images.push((name.clone(), path));
            return Some(name);
        };
        package.warn(format!("the statement's image {url} is left out; {remedy}"));
        None
    }

    /// Writes `problem.en.tex` and the images. The judge adds the samples that are tests.
    pub fn write_latex(&self, package: &Package, folder: &str, more: &[Sample]) -> Result<()> {
        package.write(&format!("{folder}/problem.en.tex"), latex::body(self, more))?;
        self.write_images(package, folder)
    }

    /// Writes `statement.tex`, which is a whole document, and the images.
    pub fn write_document(
        &self,
        package: &Package,
        folder: &str,
        samples: &[Sample],
    ) -> Result<()> {
        package.write(&format!("{folder}/statement.tex"), latex::document(self, samples))?;
        self.write_images(package, folder)
    }

    fn write_images(&self, package: &Package, folder: &str) -> Result<()> {
        let mut images = self.images.iter();
        images.try_for_each(|(name, path)| package.copy(&format!("{folder}/{name}"), path))
    }
}

/// Markdown's events without an opening heading, for which the title stands in. An `<img>` becomes
/// an image, and other HTML becomes text.
fn parse(markdown: &str) -> Vec<Event<'static>> {
    let options = Options::ENABLE_MATH | Options::ENABLE_TABLES;
    let mut parser = Parser::new_ext(markdown, options).map(Event::into_static).peekable();
    if let Some(Event::Start(Tag::Heading { level: HeadingLevel::H1, .. })) = parser.peek() {
        parser.find(|event| matches!(event, Event::End(TagEnd::Heading(_))));
    }
    let image = Regex::new(r#"(?i)<img\b[^>]*?\bsrc\s*=\s*["']([^"']+)"#).expect("a valid pattern");
    let mut events = Vec::new();
    for event in parser {
        let (Event::Html(html) | Event::InlineHtml(html)) = event else {
            events.push(event);
            continue;
        };
        if !image.is_match(&html) {
            events.push(Event::Text(html));
            continue;
        }
        for found in image.captures_iter(&html) {
            let dest_url = found[1].to_owned().into();
            let link_type = LinkType::Inline;
            let tag = Tag::Image { link_type, dest_url, title: "".into(), id: "".into() };
            events.extend([Event::Start(tag), Event::End(TagEnd::Image)]);
        }
    }
    events
}

/// The problem's own `statement.pdf` or `problem.pdf`.
pub(super) fn pdf(problem: &Problem) -> Option<PathBuf> {
    let paths = ["statement.pdf", "problem.pdf"].map(|name| problem.folder.join(name));
    paths.into_iter().find(|path| is_problems_file(path, problem))
}

/// The file with this `ending` that lies beside a test's input in the problem's own folder.
pub(super) fn companion(problem: &Problem, input: &Path, ending: &str) -> Option<PathBuf> {
    Some(input.with_extension(ending)).filter(|path| is_problems_file(path, problem))
}

/// Every sample, as contestants may see it. They never see an interactor's input.
pub(super) fn samples(problem: &Problem, tests: &[Test]) -> Result<Vec<Sample>> {
    let text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).into_owned();
    let mut samples = Vec::new();
    for test in tests.iter().filter(|test| is_sample(test)) {
        let original = problem.tests.iter().find(|own| own.name == test.name).unwrap_or(test);
        let shown = |ending| companion(problem, &original.input, ending);
        if let Some(path) = shown("interaction") {
            samples.push(dialogue(&path)?);
        } else if problem.interactor.is_none() {
            let input = text::read_test(&shown("in.statement").unwrap_or(test.input.clone()))?;
            let output = shown("ans.statement")
                .map_or_else(|| answer(test), |path| text::read_test(&path))?;
            samples.push(vec![("input", text(input)), ("output", text(output))]);
        }
    }
    for path in lone_dialogues(problem) {
        samples.push(dialogue(&path)?);
    }
    Ok(samples)
}

pub(super) fn dialogue(path: &Path) -> Result<Sample> {
    Ok(vec![("interaction", text::read(path)?)])
}

/// The samples that are only an `.interaction` file.
pub(super) fn lone_dialogues(problem: &Problem) -> Vec<PathBuf> {
    let folder = problem.folder.join(if problem.imported { "data/sample" } else { "samples" });
    let inputs = problem.tests.iter().map(|test| test.input.with_extension("interaction"));
    let of_tests: HashSet<_> = inputs.filter_map(|path| path.canonicalize().ok()).collect();
    let mut paths = files::visible_in(&folder).unwrap_or_default();
    paths.retain(|path| {
        path.extension().is_some_and(|ending| ending == "interaction")
            && is_problems_file(path, problem)
            && path.canonicalize().is_ok_and(|real| !of_tests.contains(&real))
    });
    paths
}

/// Warns of each interactive sample that has no dialogue to show.
pub(super) fn note_missing_dialogues(package: &mut Package, problem: &Problem) {
    if problem.interactor.is_none() {
        return;
    }
    for test in problem.tests.iter().filter(|test| is_sample(test)) {
        if companion(problem, &test.input, "interaction").is_none() {
            package.warn(format!(
                "the sample {} has no .interaction file, so a judge shows no dialogue, and may show \
                 the interactor's input",
                test.name
            ));
        }
    }
}
