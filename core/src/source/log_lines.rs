//! The prefixes that loggers put before lines, and the lines that other threads log into the middle of a module.

use std::sync::LazyLock;

use regex::Regex;

use super::{DumpHeader, quoted_op_start, starts_op};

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

pub(super) fn prefix_length(line: &str) -> usize {
    if !may_have_prefix(line) {
        return 0;
    }
    let head = line[..line.floor_char_boundary(512)].trim_end_matches(['\r', '\n']);
    LOG_PREFIX.find(head).map_or(0, |prefix| prefix.end())
}

/// Tells the lines of a module from those that another logger wrote meanwhile.
#[derive(Default)]
pub(super) struct Interleaving {
    /// How many regions the lines so far have left open.
    depth: usize,
    /// The prefix of the module's last line.
    prefix: String,
}

impl Interleaving {
    /// Whether this line, which had this prefix, stands inside a module without being part of it.
    pub(super) fn is_aside(&mut self, prefix: &str, line: &str) -> bool {
        let line = line.trim_ascii();
        if self.depth > 0 && !prefix.is_empty() && !may_be_ir(line) && author(prefix) != author(&self.prefix) {
            return true;
        }
        // After a module that was cut off, the log goes on.
        if line.starts_with(['/', '*']) && DumpHeader::parse(line).is_some() {
            self.depth = 0;
        }
        self.depth = self.depth.saturating_sub(line.starts_with('}').into());
        self.depth += usize::from(line.ends_with('{') && (self.depth > 0 || starts_op(line)));
        prefix.clone_into(&mut self.prefix);
        false
    }
}

/// A prefix without its clocks, which leaves the level, the thread and the place in the code.
fn author(prefix: &str) -> String {
    static CLOCK: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\d+(?:[-:.,]\d+)+|\s").expect("a valid pattern"));
    CLOCK.replace_all(prefix, "").into_owned()
}

/// Such a line is never set aside, whoever logged it: a wrong one gives an error, but a missing one may not.
fn may_be_ir(line: &str) -> bool {
    let word = line.split_whitespace().next().unwrap_or_default();
    let is_op_name = word.trim_end_matches('.').contains('.')
        && word.bytes().all(|it| it.is_ascii_lowercase() || b"._".contains(&it));
    line.is_empty()
        || is_op_name
        || line.starts_with(['}', ')', '^', '#', '!', '/', '*', '`'])
        || word == "return"
        || starts_op(line)
        || quoted_op_start(line).is_some()
}
