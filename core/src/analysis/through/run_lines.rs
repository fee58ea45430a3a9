//! The commands that a lit test names. They are only ever offered: nothing here runs one.

use crate::escaping::is_unsafe;
use crate::source::Source;
use crate::tool::{Tool, shell_line};

/// Lit tests are written by hand; a larger text is a dump, and is not searched.
const MOST_BYTES: usize = 8 << 20;

/// The first step of a RUN line, without what checks or redirects its output.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RunLine {
    pub line: usize,
    pub tool: Tool,
}

/// Up to the first `|`, `;` or `&&` outside quotes.
fn first_step(command: &str) -> &str {
    let mut quote = None;
    for (at, character) in command.char_indices() {
        match (quote, character) {
            (None, '"' | '\'') => quote = Some(character),
            (None, '|' | ';') => return &command[..at],
            (None, '&') if command[at..].starts_with("&&") => return &command[..at],
            _ if quote == Some(character) => quote = None,
            _ => {}
        }
    }
    command
}

/// `None` for one that does not read the file, or needs more of lit than `%s`.
fn tool(command: &str) -> Option<Tool> {
    let mut words =
        shlex::split(first_step(command))?.into_iter().skip_while(|word| word == "not" || word == "--crash");
    let mut kept = Vec::new();
    while let Some(word) = words.next() {
        match word.as_str() {
            ">" | ">>" | "2>" | "&>" | "-o" => drop(words.next()),
            "<" => {}
            _ if [">", "2>", "&>", "-o="].iter().any(|start| word.starts_with(start)) => {}
            _ => kept.push(word.strip_prefix('<').unwrap_or(&word).to_owned()),
        }
    }
    let is_file = |word: &String| word == "%s" || word.ends_with("=%s");
    let is_plain = |word: &String| (is_file(word) || !word.contains('%')) && !word.contains(is_unsafe);
    let reads_file = kept.iter().skip(1).any(is_file) && !["FileCheck", "diff", "cat", "cp"].contains(&&*kept[0]);
    (reads_file && kept.iter().all(is_plain)).then(|| shell_line(kept.iter().map(String::as_str)).parse().ok())?
}

/// Each command once, in the order of the file.
pub fn run_lines(source: &Source) -> Vec<RunLine> {
    let text = Some(source.text()).filter(|text| text.len() <= MOST_BYTES && source.format().is_none());
    let mut found: Vec<RunLine> = Vec::new();
    let mut begun: Option<(usize, String)> = None;
    for (line, &start) in text.unwrap_or_default().lines().zip(source.line_starts()) {
        let Some(rest) = line.trim_start().strip_prefix("//").and_then(|it| it.trim_start().strip_prefix("RUN:"))
        else {
            continue;
        };
        let (line, mut command) = begun.take().unwrap_or((source.line_of(start as usize), String::new()));
        command += rest.trim_end().trim_end_matches('\\');
        if rest.trim_end().ends_with('\\') {
            begun = Some((line, command));
        } else if let Some(tool) = tool(&command).filter(|tool| found.iter().all(|known| known.tool != *tool)) {
            found.push(RunLine { line, tool });
        }
    }
    found
}
