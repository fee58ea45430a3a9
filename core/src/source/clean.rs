//! Undoes what terminals, loggers and Python do to IR, and remembers where each piece came from.

use std::sync::LazyLock;

use regex::Regex;

use super::positions::{Position, Positions};

/// Prefixes that loggers put before each line. They may stack, as a CI stamp before a glog one.
static LOG_PREFIX: LazyLock<Regex> = LazyLock::new(|| {
    let forms = [
        // TensorFlow, glog and absl.
        r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\.\d+: (?:\d+ )?[IWEF] [!-~]+:\d+\]",
        r"[IWEF]\d{4,8} \d\d:\d\d:[\d.]+ +\d+ [!-~]+:\d+\]",
        // Python's logging.
        r"\[?\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?\]?:?(?: - [\w.]+ - [A-Z]+ -| (?:stdout|stderr) [FP]| \[?(?:DEBUG|INFO|WARNING|WARN|ERROR)\]?:?)?",
        r"(?:DEBUG|INFO|WARNING|ERROR):(?:\d{4}-[\d-]+ [\d:,]+:)?[\w.]+:(?:\d+:)?",
        // Clocks, uptimes, levels and ranks in brackets.
        r"\[(?: *\d+\.\d+|\d\d:\d\d:\d\d(?:[.,]\d+)?|DEBUG|INFO|WARNING|WARN|ERROR|rank ?\d+)\]:?",
        r"\d\d:\d\d:\d\d(?:[.,]\d+)?",
        // Containers, Ray, pytest and quoted mail.
        r"[\w-]+[-_]\d+ +\|",
        r"\(\w+ pid=\d+[ -(*-~]*\)",
        r"E  ",
        r">(?: |$)",
    ];
    Regex::new(&format!("(?-u)^(?:(?:{}) ?)+", forms.join("|"))).expect("a valid pattern")
});

/// Spares most lines of plain IR the regular expression, and most files its compilation.
fn may_have_prefix(line: &str) -> bool {
    match line.as_bytes() {
        [b'0'..=b'9' | b'A'..=b'Z' | b'[' | b'(' | b'>', ..] => true,
        [b'a'..=b'z', rest @ ..] => rest.iter().take(48).any(|&byte| byte == b'|'),
        _ => false,
    }
}

fn prefix_length(line: &str) -> usize {
    if !may_have_prefix(line) {
        return 0;
    }
    let head = line[..line.floor_char_boundary(512)].trim_end_matches(['\r', '\n']);
    LOG_PREFIX.find(head).map_or(0, |prefix| prefix.end())
}

/// The length of the terminal escape sequence at the start of `text`.
fn escape_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let through = |is_last: fn(&u8) -> bool| bytes[2..].iter().take(256).position(is_last).map_or(2, |at| at + 3);
    match bytes.get(1) {
        Some(b'[') => through(|byte| (0x40..=0x7e).contains(byte)),
        Some(b']') => through(|byte| matches!(byte, 0x07 | b'\\')),
        Some(b'(') if bytes.get(2).is_some_and(u8::is_ascii_alphanumeric) => 3,
        _ => 1,
    }
}

fn has_escaped_breaks(text: &str) -> bool {
    memchr::memchr_iter(b'\\', text.as_bytes())
        .any(|at| matches!(text.as_bytes()[at + 1..], [b'n', ..] | [b'0', b'A', ..]))
}

/// The inside of the Python, JSON or MLIR string on this line, if that string is a module with escaped line breaks.
fn quoted_module(line: &str) -> Option<std::ops::Range<usize>> {
    let head = &line[..line.floor_char_boundary(160)];
    let lead = head.trim_start();
    if lead.starts_with(['%', '#', '!', '/', '^', '}']) {
        return None;
    }
    let is_start = |at: usize| {
        let inside = line[at + 1..].trim_start_matches("\\n").trim_start_matches("\\0A").trim_start();
        let starts = ["module ", "module{", "func.func ", "func @", "#loc", "\\\"builtin.module", "\"builtin.module"];
        starts.iter().any(|start| inside.starts_with(start))
    };
    let (open, quote) = head.match_indices(['\'', '"']).find(|&(at, _)| is_start(at))?;
    // An op that carries a module in a string attribute is IR already.
    if super::starts_op(lead) && !lead.starts_with(['\'', '"']) || head[..open].contains("\"(") {
        return None;
    }
    let close = line.rfind(quote).filter(|&close| close > open).unwrap_or(line.trim_end().len());
    has_escaped_breaks(&line[open..close]).then_some(open + 1..close)
}

/// Copies pieces of the original, and drops an anchor wherever the copy leaves it.
struct Rewriter<'a> {
    out: String,
    positions: Positions,
    rest: &'a str,
    at: Position,
}

impl<'a> Rewriter<'a> {
    fn skip_unanchored(&mut self, length: usize) -> &'a str {
        let (piece, rest) = self.rest.split_at(length);
        self.rest = rest;
        self.at.column += piece.chars().count();
        piece
    }

    fn keep(&mut self, length: usize) {
        let piece = self.skip_unanchored(length);
        self.out.push_str(piece);
    }

    fn replace(&mut self, length: usize, with: &str) {
        if length > 0 {
            self.skip_unanchored(length);
            self.out.push_str(with);
            self.positions.anchor(self.out.len(), self.at);
        }
    }

    /// Takes the rest of the line, less its first `skip` visible bytes and all that is invisible.
    fn keep_visible(&mut self, mut skip: usize) {
        while !self.rest.is_empty() {
            let plain = self.rest.find(['\x1b', '\0', '\u{a0}', '\u{feff}']).unwrap_or(self.rest.len());
            let skipped = self.rest.floor_char_boundary(skip.min(plain));
            self.replace(skipped, "");
            skip -= skipped;
            self.keep(plain - skipped);
            match self.rest.chars().next() {
                Some('\x1b') => self.replace(escape_length(self.rest), ""),
                Some(odd) => self.replace(odd.len_utf8(), if odd == '\u{a0}' { " " } else { "" }),
                None => {}
            }
        }
    }

    fn keep_unescaped(&mut self, inside: std::ops::Range<usize>) {
        let after = self.rest.len() - inside.end;
        let ending = if self.rest.ends_with('\n') { "\n" } else { "" };
        self.replace(inside.start, "");
        while self.rest.len() > after {
            let body = &self.rest[..self.rest.len() - after];
            let plain = body.find('\\').unwrap_or(body.len());
            self.keep(plain);
            match body.as_bytes().get(plain..).unwrap_or_default() {
                [_, b'0', b'A', ..] => self.replace(3, "\n"),
                [_, b'2', b'2', ..] => self.replace(3, "\""),
                [_, b'n', ..] => self.replace(2, "\n"),
                [_, b't', ..] => self.replace(2, "\t"),
                [_, b'r', ..] => self.replace(2, ""),
                [_, b'\\' | b'\'' | b'"', ..] => self.replace(2, &body[plain + 1..plain + 2]),
                [_, ..] => self.keep(1),
                [] => {}
            }
        }
        self.replace(after - ending.len(), "");
        self.keep(ending.len());
    }
}

fn without_escapes(line: &str) -> String {
    let mut pieces = line.split('\x1b');
    let mut visible = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let sequence = format!("\x1b{}", &piece[..piece.floor_char_boundary(260)]);
        visible.push_str(&piece[escape_length(&sequence) - 1..]);
    }
    visible
}

fn has_only_carriage_returns(text: &str) -> bool {
    !text.contains('\n') && text.contains('\r')
}

pub(super) fn is_needed<'a>(text: &str, mut lines: impl Iterator<Item = &'a str>) -> bool {
    // Most texts have no escape of any kind, and one pass shows it.
    let odd = &text[memchr::memchr3(0x1b, 0, b'\\', text.as_bytes()).unwrap_or(text.len())..];
    let may_quote = has_escaped_breaks(odd);
    has_only_carriage_returns(text)
        || memchr::memchr2(0x1b, 0, odd.as_bytes()).is_some()
        || !text.is_ascii() && text.contains(['\u{a0}', '\u{feff}'])
        || lines.any(|line| prefix_length(line) > 0 || may_quote && quoted_module(line).is_some())
}

pub(super) fn clean(mut text: String) -> (String, Positions) {
    if has_only_carriage_returns(&text) {
        text = text.replace('\r', "\n");
    }
    let (out, at) = (String::with_capacity(text.len()), Position { line: 1, column: 1 });
    let mut rewriter = Rewriter { out, positions: Positions::default(), rest: "", at };
    // After plain IR, a module in double quotes is the value of an attribute.
    let mut follows_op = false;
    for (index, line) in text.split_inclusive('\n').enumerate() {
        (rewriter.rest, rewriter.at) = (line, Position { line: index + 1, column: 1 });
        let start = rewriter.out.len();
        if let Some(inside) = quoted_module(line).filter(|inside| !follows_op || line[..inside.start].ends_with('\'')) {
            rewriter.keep_unescaped(inside);
            continue;
        }
        if line.contains('\x1b') {
            rewriter.keep_visible(prefix_length(&without_escapes(&line[..line.floor_char_boundary(1024)])));
        } else {
            rewriter.keep_visible(prefix_length(line));
        }
        follows_op = follows_op || super::starts_op(rewriter.out[start..].trim_ascii());
    }
    (rewriter.out, rewriter.positions)
}
