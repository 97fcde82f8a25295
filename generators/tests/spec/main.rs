//! The spec language from outside: text in, text out.

mod enumerating;
mod figures;
mod forms;
mod generating;
mod parsing;
mod properties;
mod random_spec;
mod reading;
mod requiring;
mod searching;
mod shapes;
mod standalone;

use refute_generators::{Extent, Generator, Spec, Strictness};

#[track_caller]
fn spec(text: &str, with: &str) -> Spec {
    let narrowings = Vec::from_iter(with.split_whitespace().map(|word| word.to_owned().into()));
    Spec::parse(text).unwrap().narrow(&narrowings).unwrap()
}

fn scale(length: u64, value: u128) -> Option<Extent> {
    Some(Extent { length, value, cases: 3 })
}

/// Generates an input, and checks that it is strictly valid.
#[track_caller]
fn generate(spec: &Spec, seed: u64, scale: Option<Extent>) -> String {
    let source = spec.source();
    let made = Generator::new(spec).generate(seed, 0, scale);
    let text =
        made.unwrap_or_else(|error| panic!("{error}\n{source}\nseed {seed}, {scale:?}")).text;
    spec.validate(&text, Strictness::Strict).unwrap_or_else(|error| panic!("{error}\n{source}"));
    String::from_utf8(text).unwrap()
}

fn numbers(text: &str) -> Vec<i128> {
    text.split_whitespace().map(|word| word.parse().unwrap()).collect()
}
