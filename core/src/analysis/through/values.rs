//! Whether a section still computes what it did: a bisection of one step.

use super::SectionPassage;
use crate::analysis::bisect::{BisectOptions, Culprit, Tone, bisect};
use crate::eval::Given;
use crate::{Cancelled, Progress};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Agreement {
    /// The tool left it as it was, or printed nothing for it.
    NothingToCompare,
    Agree,
    /// They agree, but some of what changed had no part in them.
    AgreeInPart,
    Differ,
    Unchecked,
}

impl Agreement {
    pub fn name(self) -> &'static str {
        ["nothing-to-compare", "agree", "agree-in-part", "differ", "unchecked"][self as usize]
    }

    pub fn words(self) -> &'static str {
        ["", "values agree", "values agree where checked", "values differ", "values not checked"][self as usize]
    }
}

pub struct ValueCheck {
    pub agreement: Agreement,
    /// Its `op` is one of the output's.
    pub culprit: Option<Culprit>,
    pub sentences: Vec<String>,
}

impl SectionPassage {
    /// Inputs that were given for another section are no reason to leave this one out, so it gets made-up ones.
    pub fn check_values(&self, options: &BisectOptions, progress: &Progress) -> Result<ValueCheck, Cancelled> {
        let is_changed = self.diff.as_ref().is_some_and(|it| it.counts().total() > 0 || it.gaps().next().is_some());
        let Some(dump) = self.dump.as_ref().filter(|_| is_changed) else {
            return Ok(ValueCheck { agreement: Agreement::NothingToCompare, culprit: None, sentences: Vec::new() });
        };
        let mut found = bisect(dump, options, progress)?;
        if found.culprit.is_none() && !found.is_conclusive() && !options.given.is_empty() {
            found = bisect(dump, &BisectOptions { given: Given::default(), entry: None, ..options.clone() }, progress)?;
        }
        let agreement = match found.headline(dump).0 {
            Tone::Bad => Agreement::Differ,
            Tone::Good => Agreement::Agree,
            Tone::Doubtful if found.is_conclusive() => Agreement::AgreeInPart,
            Tone::Doubtful => Agreement::Unchecked,
        };
        let mut sentences = found.culprit.as_ref().map_or_else(Vec::new, |culprit| culprit.sentences(dump));
        sentences.extend(found.unchecked.drain(..).map(|it| format!("Not checked: {}.", it.reason())));
        if sentences.is_empty() {
            sentences.extend(found.skipped().take(1).map(|(_, hindrance)| format!("Not checked: {hindrance}.")));
        }
        sentences.extend(found.closing(dump));
        Ok(ValueCheck { agreement, culprit: found.culprit, sentences })
    }
}
