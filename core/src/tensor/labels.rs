//! The names of a classifier's classes, from the files in which people keep them.

use std::path::Path;

use serde_json::Value;

use crate::source::to_text;

/// What lists call the class that some models have before the real ones.
const BACKGROUNDS: [&str; 4] = ["background", "__background__", "dummy", "???"];

#[derive(Clone, Debug, Default)]
pub struct Labels(Vec<String>);

/// A list, or names by number, alone or as a model's `id2label`. Keras has a synset before each name.
fn of_json(json: &Value) -> Option<Vec<String>> {
    let name = |value: &Value| Some(value.as_array().map_or(Some(value), |parts| parts.last())?.as_str()?.to_owned());
    match json.get("id2label").unwrap_or(json) {
        Value::Array(names) => names.iter().map(name).collect(),
        Value::Object(names) => (0..names.len()).map(|class| name(names.get(&class.to_string())?)).collect(),
        _ => None,
    }
}

impl Labels {
    /// One name on each line, or JSON. An error names the path.
    pub fn read(path: &Path) -> Result<Self, String> {
        let bytes = std::fs::read(path).map_err(|cause| format!("{} cannot be read: {cause}", path.display()))?;
        let text = to_text(bytes).map_err(|cause| format!("{} {cause}", path.display()))?;
        let names = match serde_json::from_str::<Value>(&text) {
            Ok(json) => {
                of_json(&json).ok_or_else(|| format!("{} has no name for each class from 0 up", path.display()))?
            }
            Err(_) => text.trim_end().lines().map(|line| line.trim().to_owned()).collect(),
        };
        Ok(Self(names))
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// The name of each of so many classes. A list of another length names nothing, as each name might be one off,
    /// unless it says that its first is the background.
    pub fn of(&self, classes: usize) -> Option<&[String]> {
        let has_background = self.0.first().is_some_and(|first| BACKGROUNDS.contains(&&*first.to_lowercase()));
        let names = &self.0[usize::from(has_background && self.0.len() == classes + 1)..];
        (names.len() == classes).then_some(names)
    }
}
