//! One of a package's YAML files. The formats differ in the type of many keys, so it stays untyped.

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Map, Value};

use crate::files;
use crate::problem::package::Package;

#[derive(Clone, Default)]
pub struct Settings {
    /// Where the keys are, for messages.
    place: String,
    values: Map<String, Value>,
}

impl Settings {
    /// A missing file has no keys.
    pub fn read(package: &Package, file: impl AsRef<Path>) -> Result<Self> {
        let Some(path) = package.find(file)? else { return Ok(Self::default()) };
        let place = package.name(&path);
        let values: Option<Map<_, _>> =
            serde_saphyr::from_str(&files::read_text(&path)?).context(place.clone())?;
        Ok(Self { place, values: values.unwrap_or_default() })
    }

    /// These settings, with the keys of `parent` that they do not set.
    pub fn over(mut self, parent: &Self) -> Self {
        for (key, value) in &parent.values {
            self.values.entry(key).or_insert_with(|| value.clone());
        }
        self
    }

    pub fn section(&self, key: &str) -> Self {
        let values = self.values.get(key).and_then(Value::as_object).cloned().unwrap_or_default();
        Self { place: format!("{key} of {}", self.place), values }
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub fn has(&self, key: &str) -> bool {
        self.values.contains_key(key)
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.values.get(key)?.as_str()
    }

    /// The arguments for the validator at `path`, where `role` is `input_validator`, say. They may
    /// be for all validators, or in a map: by name, or with the keys `name` and `flags`.
    pub fn arguments(&self, role: &str, path: &Path) -> Vec<String> {
        let names =
            [path.file_name(), path.file_stem()].map(|it| it.unwrap_or_default().to_string_lossy());
        let of_key = |key: String| {
            let map = self.section(&key);
            match map.text("name").filter(|_| map.has("flags")) {
                _ if !self.values.get(&key).is_some_and(Value::is_object) => self.words(&key),
                Some(name) if role == "output_validator" || names.iter().any(|it| it == name) => {
                    map.words("flags")
                }
                _ => {
                    names.iter().find(|it| map.has(it)).map(|it| map.words(it)).unwrap_or_default()
                }
            }
        };
        [of_key(format!("{role}_flags")), of_key(format!("{role}_args"))].concat()
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.values.keys().map(String::as_str)
    }

    /// Names each key that is not among the words of `known`.
    pub fn unknown_keys(&self, known: &str) -> Vec<String> {
        let others = self.keys().filter(|key| !known.split(' ').any(|word| word == *key));
        others.map(|key| format!("`{key}` in {}", self.place)).collect()
    }

    /// A list's items, or a string's words.
    pub fn words(&self, key: &str) -> Vec<String> {
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
        match self.values.get(key) {
            None | Some(Value::Null) => Vec::new(),
            Some(Value::Array(items)) => items.iter().map(text).collect(),
            Some(value) => text(value).split_whitespace().map(String::from).collect(),
        }
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>> {
        let text = self.words(key).join(" ");
        let context = || format!("`{key}` in {} must be a number, not `{text}`", self.place);
        (!text.is_empty()).then(|| text.parse().ok().with_context(context)).transpose()
    }

    /// The problem's name, in English if there is a choice.
    pub fn title(&self) -> Option<String> {
        let name = match self.values.get("name")? {
            Value::Object(names) => names.get("en").or(names.values().next())?,
            name => name,
        };
        name.as_str().map(String::from)
    }
}
