//! The page of a contest: its table, with a link to each problem's own page.

use maud::html;

use super::{Heading, Page, sign, tone};
use crate::report::contest::Table;
use crate::report::{escape, escape_lines};

pub fn contest_page(table: &Table) -> Page {
    let heading = Heading {
        subject: "contest",
        is_good: Some(table.has_passed()),
        title: &table.conclusion(),
        detail: "",
    };
    let headings = table.headings();
    let body = html! {
        div.scroll tabindex="0" {
            table {
                thead { tr { th { "Problem" } @for heading in &headings { th { (heading) } } th { "Result" } } }
                @for row in &table.problems {
                    @let is_good = Some(row.has_passed());
                    tr {
                        th.name scope="row" { a href=[row.page.as_deref().map(link)] { bdi { (escape(&row.name)) } } }
                        @for heading in &headings { td { (row.cell(heading)) } }
                        td class=(tone(is_good)) { (sign(is_good)) " " (row.summary()) }
                    }
                }
            }
        }
        @for row in &table.problems {
            @if let Some(error) = &row.error {
                p.remark.fault { b { bdi { (escape(&row.name)) } ": " } (escape_lines(error)) }
            }
        }
        @for warning in &table.warnings { p.remark { b { "Warning: " } (escape_lines(warning)) } }
    };
    Page::new(heading, body)
}

/// The address of a file beside the page, whatever characters its name has.
fn link(name: &str) -> String {
    let encoded = |byte: u8| match byte {
        b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'-' | b'.' | b'_' => char::from(byte).into(),
        _ => format!("%{byte:02X}"),
    };
    name.bytes().map(encoded).collect()
}
