//! Results as one page that needs no network and runs no script.
//!
//! `maud` escapes whatever is spliced into markup. Text from a program or a file name also goes
//! through [`listing::visible`] or [`escape`](super::escape), so that nothing in it can hide.

mod contest;
mod drawing;
mod evidence;
mod feedback;
mod file;
mod judge;
mod listing;
mod matrix;
mod stress;
mod times;
mod verify;

use maud::{DOCTYPE, Markup, PreEscaped, html};

pub use contest::contest_page;
pub use feedback::shared_mistakes;
pub use file::PageFile;
pub use judge::Judged;
pub use stress::compile_error;
pub use stress::search_page;

use crate::problem::Verdict;

const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

/// A whole document.
pub struct Page(Markup);

/// What a page says first. All its text is already fit to show.
struct Heading<'a> {
    subject: &'a str,
    /// There is none if nothing was settled.
    is_good: Option<bool>,
    title: &'a str,
    detail: &'a str,
}

impl Page {
    fn new(Heading { subject, is_good, title, detail }: Heading, body: Markup) -> Self {
        Self(html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (subject) ": " (title) }
                    style { (PreEscaped(include_str!("page.css"))) }
                }
                body {
                    header {
                        p.subject { "refute · " b { bdi { (subject) } } }
                        h1 class=(tone(is_good)) { (sign(is_good)) " " (title) }
                        @if !detail.is_empty() { p.detail { (detail) } }
                    }
                    main { (body) }
                }
            }
        })
    }
}

fn tone(is_good: Option<bool>) -> &'static str {
    is_good.map_or("unsure", |is_good| if is_good { "good" } else { "bad" })
}

fn sign(is_good: Option<bool>) -> char {
    is_good.map_or('?', |is_good| if is_good { '✓' } else { '✗' })
}

/// A verdict's letters, with its words for whoever points at them.
fn badge(verdict: Option<Verdict>) -> Markup {
    match verdict {
        Some(verdict) => html! { abbr.badge.(verdict) title=(verdict.title()) { (verdict) } },
        None => html! { span.badge.unjudged { "not judged" } },
    }
}
