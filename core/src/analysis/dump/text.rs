//! What can be told of a snapshot from its lines alone, without parsing it.

use crate::source::{quoted_op_start, starts_op};

const MOST_DIAGNOSTIC_LINES: usize = 12;
/// Enough of a line to tell its kind; real lines run to megabytes.
const HEAD_BYTES: usize = 400;

/// The op that a snapshot holds.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Printed {
    Module,
    Function(String),
    Other,
}

fn head(line: &str) -> &str {
    &line[..line.floor_char_boundary(HEAD_BYTES)]
}

/// Each line with its offset.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1).chain([text.len()]);
    ends.scan(0, |start, end| {
        let start = std::mem::replace(start, end);
        Some((start, &text[start..end]))
    })
}

fn starts_module(line: &str) -> bool {
    ["module ", "module{", "builtin.module ", "\"builtin.module\"", "\"module\""].iter().any(|s| line.starts_with(s))
}

fn has_severity(line: &str, severity: &str) -> bool {
    let line = head(line);
    let is_unindented_prose = !line.starts_with([' ', '\t', '%', '#', '!', '}', '^']) && !starts_op(line);
    is_unindented_prose
        && line
            .match_indices(severity)
            .any(|(at, _)| (at == 0 || line[..at].ends_with(": ")) && line[at + severity.len()..].starts_with(": "))
}

fn is_diagnostic(line: &str) -> bool {
    ["error", "warning", "note", "remark"].iter().any(|severity| has_severity(line, severity))
}

fn leading_name(text: &str) -> Option<&str> {
    match text.strip_prefix('"') {
        Some(quoted) => quoted.split_once('"').map(|(name, _)| name),
        None => text.split(|c: char| !c.is_ascii_alphanumeric() && !"_$.-".contains(c)).next(),
    }
}

impl Printed {
    pub(super) fn of(text: &str) -> Self {
        let mut lines = lines(text).map(|(_, line)| line);
        let Some(first) = lines.find(|line| starts_op(line.trim_start())).map(str::trim_start) else {
            return Self::Other;
        };
        if starts_module(first) {
            return Self::Module;
        }
        let op = leading_name(first).unwrap_or_default();
        let name = match op.rsplit('.').next() {
            // The older generic form has the name on its last line.
            Some("func" | "func_v1") if first.starts_with('"') => {
                let mut unindented = std::iter::once(first).chain(lines.filter(|line| line.starts_with('}')));
                unindented
                    .find_map(|line| line.split_once("sym_name = "))
                    .and_then(|(_, rest)| rest.find('"').and_then(|quote| leading_name(&rest[quote..])))
            }
            Some("func" | "func_v1") => first.split_once('@').and_then(|(_, rest)| leading_name(rest)),
            _ => None,
        };
        name.map_or(Self::Other, |name| Self::Function(name.to_owned()))
    }

    pub(super) fn function(&self) -> Option<&str> {
        if let Self::Function(name) = self { Some(name) } else { None }
    }
}

/// How much of the text under a header is the snapshot. A diagnostic may follow it, or the tool's final output.
pub(super) fn ir_length(text: &str) -> usize {
    let after_first = lines(text).skip_while(|(_, line)| !starts_op(line.trim_start())).skip(1);
    let mut foreign = after_first.filter(|(_, line)| starts_module(line) || is_diagnostic(line));
    foreign.next().map_or(text.len(), |(start, _)| start)
}

/// Whether the op that starts this text is never closed.
pub(super) fn is_cut_off(text: &str) -> bool {
    let ir = lines(&text[..ir_length(text)]).map(|(_, line)| line);
    let mut ir = ir.skip_while(|line| !starts_op(line.trim_start()));
    let Some(first) = ir.next() else { return true };
    let indent = &first[..first.len() - first.trim_start().len()];
    let is_closed = ir.any(|line| line.strip_prefix(indent).is_some_and(|rest| rest.starts_with('}')));
    !is_closed && (first.trim_end().ends_with('{') || !first.ends_with('\n'))
}

/// The errors in a stretch of a log with their notes, less the ops that they quote.
pub(super) fn errors(text: &str) -> Option<String> {
    let from_first = lines(text).map(|(_, line)| line).skip_while(|line| !has_severity(line, "error"));
    let mut found = from_first.filter(|line| is_diagnostic(line) && quoted_op_start(line).is_none());
    let shorten = |line: &str| format!("{}{}", head(line).trim_end(), if line.len() > HEAD_BYTES { "…" } else { "" });
    let mut shown: Vec<String> = found.by_ref().take(MOST_DIAGNOSTIC_LINES).map(shorten).collect();
    match found.count() {
        0 => {}
        rest => shown.push(format!("… and {rest} more")),
    }
    (!shown.is_empty()).then(|| shown.join("\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_the_function_in_every_form() {
        let forms = [
            "func.func private @f(%a: i32) {\n}",
            "#map = affine_map<() -> ()>\nfunc @f() {\n}",
            "func.func @\"f\"() {\n}",
            "\"func.func\"() <{function_type = () -> (), sym_name = \"f\"}> ({\n}) : () -> ()",
            "\"func.func\"() ({\n  \"a.b\"() {sym_name = \"g\"} : () -> ()\n}) {sym_name = \"f\"} : () -> ()",
        ];
        for form in forms {
            assert_eq!(Printed::of(form).function(), Some("f"), "{form}");
        }
        assert_eq!(Printed::of("module @f {\n}"), Printed::Module);
    }

    #[test]
    fn a_snapshot_ends_where_the_compiler_speaks() {
        let ir = "func.func @f() {\n  \"a.b\"() {text = \"x: error: y\"} : () -> ()\n}\n\n";
        let rest = "a.mlir:1:2: error: broken\na.mlir:1:2: note: see current operation: \n\"builtin.module\"() ({\n";
        let text = format!("{ir}{rest}");
        assert_eq!(ir_length(&text), ir.len());
        assert_eq!(errors(&text).as_deref(), Some("a.mlir:1:2: error: broken"));
        assert!(!is_cut_off(&text));
        assert!(is_cut_off(&ir[..30]));
    }
}
