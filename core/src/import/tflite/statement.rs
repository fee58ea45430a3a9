//! An op on its way to being printed.

use super::literals::dictionary;

#[derive(Default)]
pub(super) struct Statement {
    pub name: String,
    /// Those that the dialect defines for the op.
    pub properties: Vec<(&'static str, String)>,
    /// What the file holds beyond them. An empty value makes a unit attribute.
    pub extras: Vec<(&'static str, String)>,
    /// Why it must not run, though the file is sound.
    pub novelties: Vec<String>,
}

impl Statement {
    pub(super) fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    pub(super) fn with(mut self, name: &'static str, value: String) -> Self {
        self.properties.push((name, value));
        self
    }

    /// What stands before the regions, and after them.
    pub(super) fn attributes(self) -> [String; 2] {
        [(self.properties, " <", ">"), (self.extras, " ", "")].map(|(entries, open, close)| {
            if entries.is_empty() { String::new() } else { format!("{open}{}{close}", dictionary(entries)) }
        })
    }
}
