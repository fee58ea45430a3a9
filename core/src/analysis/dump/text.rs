//! What can be told of a snapshot from its lines alone, without parsing it.

use crate::source::{quoted_op_start, starts_op};
use crate::wording::clipped;

const MOST_DIAGNOSTIC_LINES: usize = 12;
/// Enough of a line to tell its kind; real lines run to megabytes.
const HEAD_BYTES: usize = 400;
const MOST_OPS_BEFORE_A_NAME: usize = 16;
/// A reproducer ends with its pipeline and a few options.
const REPRODUCER_LINES: usize = 16;
const CRASH_SIGNS: [&str; 7] = [
    "Stack dump",
    "PLEASE submit a bug report",
    "LLVM ERROR",
    "Segmentation fault",
    "Fatal Python error",
    "Aborted",
    "Killed",
];

/// The op that a snapshot holds.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Printed {
    /// With its name. A file that is no pass manager's counts as one, whatever its first op is.
    Module(Option<String>),
    Inner {
        symbol: Option<String>,
        is_function: bool,
    },
    Nothing,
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

fn is_error(line: &str) -> bool {
    let is_assertion = !line.starts_with([' ', '\t', '%', '#']) && line.trim_end().ends_with("' failed.");
    has_severity(line, "error") || is_assertion || CRASH_SIGNS.iter().any(|sign| line.starts_with(sign))
}

fn is_diagnostic(line: &str) -> bool {
    is_error(line) || ["warning", "note", "remark"].iter().any(|severity| has_severity(line, severity))
}

fn leading_name(text: &str) -> Option<&str> {
    match text.strip_prefix('"') {
        Some(quoted) => quoted.split_once('"').map(|(name, _)| name),
        None => text.split(|c: char| !c.is_ascii_alphanumeric() && !"_$.-".contains(c)).next(),
    }
}

/// The name that the op on the `first` line defines. The older generic form has it on the op's last line.
fn symbol<'a>(first: &'a str, rest: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    if !first.starts_with('"') {
        let (_, name) = head(first).split(['{', '(']).next()?.split_once('@')?;
        return leading_name(name);
    }
    let mut unindented = std::iter::once(first).chain(rest.filter(|line| line.starts_with('}')));
    let (_, value) = unindented.find_map(|line| line.split_once("sym_name = "))?;
    leading_name(&value[value.find('"')?..])
}

impl Printed {
    pub(super) fn of(text: &str) -> Self {
        let mut lines = lines(text).map(|(_, line)| line);
        let Some(first) = lines.find(|line| starts_op(line.trim_start())).map(str::trim_start) else {
            return Self::Nothing;
        };
        let symbol = symbol(first, lines).map(str::to_owned);
        if starts_module(first) {
            return Self::Module(symbol);
        }
        match leading_name(first).unwrap_or_default().rsplit('.').next() {
            Some("func" | "func_v1") => Self::Inner { symbol, is_function: true },
            _ if symbol.is_some() || first.trim_end().ends_with('{') && !first.starts_with('%') => {
                Self::Inner { symbol, is_function: false }
            }
            _ => Self::Module(None),
        }
    }

    pub(super) fn inner_symbol(&self) -> Option<&str> {
        if let Self::Inner { symbol, .. } = self { symbol.as_deref() } else { None }
    }

    pub(super) fn function(&self) -> Option<&str> {
        self.inner_symbol().filter(|_| matches!(self, Self::Inner { is_function: true, .. }))
    }
}

pub(super) fn has_inner_module(text: &str) -> bool {
    lines(text).any(|(_, line)| line.starts_with([' ', '\t']) && starts_module(line.trim_start()))
}

/// The name of the module, or else of its first function.
pub(super) fn first_symbol(text: &str) -> Option<&str> {
    let ops = lines(text).map(|(_, line)| line.trim_start()).filter(|line| starts_op(line));
    ops.take(MOST_OPS_BEFORE_A_NAME).find_map(|line| symbol(line, std::iter::empty()))
}

/// Whether a crash handler wrote this text, so that the pipeline can be run again.
pub(super) fn is_crash_reproducer(text: &str) -> bool {
    let mut last_lines = text.lines().rev().take(REPRODUCER_LINES);
    text.starts_with("// configuration: ") || last_lines.any(|line| line.trim_start().starts_with("mlir_reproducer:"))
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

/// The errors and crashes in a stretch of a log with their notes, less the ops that they quote.
pub(super) fn errors(text: &str) -> Option<String> {
    let from_first = lines(text).map(|(_, line)| line).skip_while(|line| !is_error(line));
    let mut found = from_first.filter(|line| is_diagnostic(line) && quoted_op_start(line).is_none());
    let shorten = |line: &str| clipped(line.trim_end(), HEAD_BYTES);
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
        assert_eq!(Printed::of("module @f {\n}"), Printed::Module(Some("f".into())));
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
