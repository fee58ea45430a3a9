//! The text to paste. Whatever comes from a file stands in code, where Markdown acts on nothing.

use super::Reproducer;
use super::folder::PICTURE;
use crate::analysis::reduce::working_ops;
use crate::escaping::is_unsafe;
use crate::wording::counted;

/// A module is quoted in the text if it is no longer than this, and has no weights.
const MOST_QUOTED_BYTES: usize = 2500;

/// More backticks than the text has in a row, and no fewer than `least`.
fn backticks(text: &str, least: usize) -> String {
    "`".repeat(text.split(|it| it != '`').map(str::len).max().map_or(least, |most| least.max(most + 1)))
}

fn code(text: &str) -> String {
    let text = text.replace(|it: char| is_unsafe(it) || it == '\n', "\u{fffd}");
    let fence = backticks(&text, 1);
    let gap = if fence.len() > 1 { " " } else { "" };
    format!("{fence}{gap}{text}{gap}{fence}")
}

fn fenced(language: &str, text: &str) -> String {
    let fence = backticks(text, 3);
    format!("{fence}{language}\n{}\n{fence}", text.trim_end().replace(is_unsafe, "\u{fffd}"))
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.map(|item| format!("- {item}")).collect::<Vec<_>>().join("\n")
}

impl Reproducer {
    pub fn markdown(&self) -> String {
        let mut parts = vec![format!("# {}", self.title)];
        parts.push(list(self.facts.iter().map(|(name, value)| format!("{name}: {}", code(value)))));
        let lines = [self.finding.join("\n"), self.caveats.join("\n")];
        let text = lines.join("\n\n");
        parts.extend((!text.trim().is_empty()).then(|| fenced("text", text.trim_start_matches('\n'))));
        parts.extend(["To see it again, run this in the folder:".into(), fenced("sh", &self.commands.join("\n"))]);
        parts.push(format!("![The ops]({PICTURE})"));
        parts.push("## Files".into());
        let modules =
            self.modules.iter().map(|it| format!("`{}`: {}", it.source().name(), counted(working_ops(it), "op")));
        let arrays = self.arrays.iter().map(|it| format!("`{}`: {}", it.file, it.about));
        parts.push(list(modules.chain(arrays)));
        parts.push(self.disclosures().join(" "));
        let is_short = self.modules.iter().all(|module| module.span().range().len() <= MOST_QUOTED_BYTES);
        for source in self.modules.iter().map(|module| module.source()).filter(|_| is_short && !self.has_weights()) {
            parts.extend([format!("## {}", source.name()), fenced("mlir", source.slice(source.sections()[0].span))]);
        }
        parts.push(format!("Written by mlirscope {}.\n", env!("CARGO_PKG_VERSION")));
        parts.join("\n\n")
    }
}
