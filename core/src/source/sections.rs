//! Cuts clean text into the parts that each hold one module.

use super::{DumpHeader, Span};

const SEPARATOR: &str = "// -----";
const CURRENT_OPERATION: &str = "see current operation: ";

/// What stands between `// -----` lines, under a dump header, or in a Markdown fence.
#[derive(Clone, Debug)]
pub struct Section {
    /// Starts after the header or fence line.
    pub span: Span,
    pub header: Option<DumpHeader>,
    /// Of a model in a bundle, for one.
    pub name: Option<String>,
    /// Lines outside any op that are not IR are expected here, and are no error.
    pub(crate) in_log: bool,
}

impl Section {
    pub(super) fn in_log(span: Span) -> Self {
        Self { span, header: None, name: None, in_log: true }
    }

    pub(crate) fn named(span: Span, name: Option<String>) -> Self {
        Self { span, header: None, name, in_log: false }
    }
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_$.".contains(&byte)
}

/// Where the op starts on a line such as `a.mlir:3:1: note: see current operation: %0 = …`.
pub(crate) fn quoted_op_start(line: &str) -> Option<usize> {
    let found = memchr::memmem::find(line.as_bytes(), CURRENT_OPERATION.trim_end().as_bytes())?;
    Some((found + CURRENT_OPERATION.len()).min(line.len())).filter(|&at| line.is_char_boundary(at))
}

/// Whether this line, without its indent, looks like the start of an op rather than prose or other code.
pub(crate) fn starts_op(line: &str) -> bool {
    let bytes = line.as_bytes();
    match bytes.first() {
        Some(b'%') => {
            let names = bytes.iter().take_while(|&&byte| is_name_byte(byte) || b"%-:, \t".contains(&byte)).count();
            let rest = line[names..].strip_prefix('=').map(str::trim_start);
            rest.is_some_and(|rest| rest.bytes().next().is_none_or(|next| next == b'"' || next.is_ascii_alphabetic()))
        }
        Some(b'"') => line[1..].split_once('"').is_some_and(|(name, rest)| {
            name.contains('.') && !name.contains(' ') && rest.trim_start().starts_with('(')
        }),
        Some(first) if first.is_ascii_alphabetic() => {
            let (name, rest) = line.split_at(bytes.iter().take_while(|&&byte| is_name_byte(byte)).count());
            let next = rest.trim_start();
            let starts = |words: &[&str]| words.iter().any(|word| next.starts_with(word));
            match name {
                "module" => starts(&["@", "{", "attributes"]),
                "func" => starts(&["@", "private @", "public @"]),
                "return" => starts(&["%"]),
                _ if !name.contains('.') || name.ends_with('.') || !first.is_ascii_lowercase() => false,
                _ if rest.starts_with('(') => next[1..].starts_with('%'),
                _ => {
                    let head = &next[..next.floor_char_boundary(200)];
                    starts(&["@", "%", "{", "#", "attributes"])
                        || rest.starts_with(' ') && head.contains(" @")
                        || name == "func.func"
                }
            }
        }
        _ => false,
    }
}

/// Signs that a text without dump headers is a log or a report all the same.
fn is_log_line(line: &str) -> bool {
    let head = &line[..line.floor_char_boundary(400)];
    [": error: ", ": warning: ", ": note: ", ": remark: ", "Traceback (most", "Stack dump:"]
        .iter()
        .any(|sign| head.contains(sign))
}

/// For a fence line, whether the block that it opens may hold IR.
fn fence(line: &str) -> Option<bool> {
    let info = line.strip_prefix("```").or_else(|| line.strip_prefix("~~~"))?.trim_start_matches(['`', '~']);
    Some(!matches!(info.trim(), "python" | "py" | "python3" | "json" | "yaml" | "toml" | "diff"))
}

#[derive(Default)]
struct Splitter {
    sections: Vec<Section>,
    empty_snapshots: Vec<Section>,
    start: usize,
    header: Option<DumpHeader>,
    has_op: bool,
    has_separator: bool,
    in_log: bool,
}

impl Splitter {
    fn cut(&mut self, end: usize, next_start: usize) {
        let header = self.header.take();
        let in_log = std::mem::take(&mut self.in_log) || header.is_some();
        let section = Section { span: Span::new(self.start, end), header, name: None, in_log };
        if std::mem::take(&mut self.has_op) {
            self.sections.push(section);
        } else if section.header.is_some() {
            self.empty_snapshots.push(section);
        }
        self.start = next_start;
    }
}

/// How many more braces a line opens than it closes, apart from those in strings and its comment.
fn opened_braces(line: &str) -> isize {
    let mut bytes = line.bytes().peekable();
    let mut in_string = false;
    let mut opened = 0;
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => in_string = !in_string,
            b'\\' if in_string => drop(bytes.next()),
            _ if in_string => {}
            b'/' if bytes.peek() == Some(&b'/') => break,
            b'{' => opened += 1,
            b'}' => opened -= 1,
            _ => {}
        }
    }
    opened
}

/// The numbers of the `// -----` lines that stand within braces, if all the text's braces match across them.
/// Otherwise one section lacks a brace, and the others must not suffer for it.
fn enclosed_separators<'a>(lines: impl Iterator<Item = &'a str>) -> Option<Vec<usize>> {
    let mut enclosed = Vec::new();
    let mut depth = 0usize;
    for (number, line) in lines.enumerate() {
        depth = depth.checked_add_signed(opened_braces(line))?;
        enclosed.extend((depth > 0 && line.trim_ascii() == SEPARATOR).then_some(number));
    }
    Some(enclosed).filter(|enclosed| depth == 0 && !enclosed.is_empty())
}

/// The sections with an op, and the dump snapshots without one.
pub(super) fn split<'a, L: Iterator<Item = &'a str>>(lines: impl Fn() -> L) -> (Vec<Section>, Vec<Section>) {
    let mut splitter = split_except(lines(), &[]);
    if splitter.has_separator
        && let Some(enclosed) = enclosed_separators(lines())
    {
        splitter = split_except(lines(), &enclosed);
    }
    (splitter.sections, splitter.empty_snapshots)
}

fn split_except<'a>(lines: impl Iterator<Item = &'a str>, comments: &[usize]) -> Splitter {
    let mut splitter = Splitter::default();
    let mut start = 0;
    let mut in_fence = false;
    let mut may_hold_ir = true;
    for (number, line) in lines.enumerate() {
        let end = start + line.len();
        let first = line.bytes().find(|&byte| byte != b' ');
        // Nearly every line of a large text is one more op, which changes nothing here.
        let line = if splitter.has_op && first == Some(b'%') { "" } else { line.trim_ascii() };
        match line.as_bytes().first() {
            None => {}
            Some(b'/' | b'*') => {
                let is_split = line == SEPARATOR && comments.binary_search(&number).is_err();
                splitter.has_separator |= is_split;
                let header = DumpHeader::parse(line);
                if is_split || header.is_some() {
                    splitter.cut(start, end);
                    splitter.header = header;
                }
            }
            Some(b'`' | b'~') if fence(line).is_some() => {
                splitter.in_log = true;
                splitter.cut(start, end);
                in_fence = !in_fence;
                may_hold_ir = !in_fence || fence(line) == Some(true);
                splitter.in_log = true;
            }
            Some(_) if !splitter.has_op && may_hold_ir => {
                splitter.in_log |= is_log_line(line);
                splitter.has_op = starts_op(line) || quoted_op_start(line).is_some();
            }
            Some(_) => {}
        }
        start = end;
    }
    splitter.cut(start, start);
    splitter
}
