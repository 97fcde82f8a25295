//! Turns a statement into one web page that needs no other file, which is what DOMjudge shows.

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{DOCTYPE, PreEscaped, html};
use pulldown_cmark::{Event, Tag};
use pulldown_latex::config::DisplayMode;
use pulldown_latex::event::{Content, Event as Part};
use pulldown_latex::{Parser, RenderConfig, Storage, push_mathml};

use super::{Sample, Statement};
use crate::files;

/// A statement may be somebody else's, and a link in it must run no script.
const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";
const STYLE: &str = "body { max-width: 48em; margin: 2em auto; padding: 0 1em; font-family: sans-serif } \
    img { max-width: 100% } pre { background: #eee; padding: 0.5em; overflow-x: auto } \
    td, th { padding: 0 0.5em }";

impl Statement {
    pub fn html(&self, samples: &[Sample]) -> Result<String> {
        let mut events = self.events.clone();
        for event in &mut events {
            match event {
                Event::Start(Tag::Image { dest_url, .. }) => {
                    *dest_url = self.data_url(dest_url)?.into();
                }
                Event::InlineMath(tex) => *event = formula(tex, DisplayMode::Inline),
                Event::DisplayMath(tex) => *event = formula(tex, DisplayMode::Block),
                _ => {}
            }
        }
        let mut body = String::new();
        pulldown_cmark::html::push_html(&mut body, events.into_iter());
        let page = html! {
            (DOCTYPE)
            meta charset="utf-8";
            meta http-equiv="Content-Security-Policy" content=(POLICY);
            title { (self.title) }
            style { (STYLE) }
            h1 { (self.title) }
            (PreEscaped(body))
            @for (number, sample) in (1..).zip(samples) {
                @for (heading, text) in sample {
                    h3 { "Sample " (heading) " " (number) }
                    // A browser drops the first line break of a `pre`.
                    pre { "\n" (text) }
                }
            }
        };
        Ok(page.into_string() + "\n")
    }

    fn data_url(&self, image: &str) -> Result<String> {
        let (_, path) = self.images.iter().find(|(name, _)| name == image).expect("a kept image");
        let kind = if image.ends_with(".png") { "png" } else { "jpeg" };
        Ok(format!("data:image/{kind};base64,{}", BASE64_STANDARD.encode(files::read(path)?)))
    }
}

/// MathML, or the formula as written if it holds a command that is not known.
fn formula(tex: &str, display_mode: DisplayMode) -> Event<'static> {
    let storage = Storage::new();
    let config = RenderConfig { display_mode, ..RenderConfig::default() };
    let mut mathml = String::new();
    let is_understood = Parser::new(tex, &storage).all(|part| match part {
        // The renderer does not escape a function's name.
        Ok(Part::Content(Content::Function(name))) => !name.contains(['<', '&']),
        other => other.is_ok(),
    });
    if is_understood && push_mathml(&mut mathml, Parser::new(tex, &storage), config).is_ok() {
        return Event::InlineHtml(mathml.into());
    }
    Event::Code(tex.to_owned().into())
}
