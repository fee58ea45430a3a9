//! TensorFlow's regular expressions, which are RE2's, on the `regex` crate. The two match alike, but read the same
//! pattern differently: RE2's `\w`, `\s`, `\d` and `\b` are ASCII, and it has fewer special characters.

use regex::bytes::Regex;
use regex::regex;

use crate::tensor::{Result, unsupported};

pub(super) struct Re2(Regex);

impl Re2 {
    /// If `is_whole`, only whole strings match.
    pub(super) fn new(pattern: &str, is_whole: bool) -> Result<Self> {
        let compile = |translated: &str| Regex::new(translated).ok();
        let regex = translated(pattern).and_then(|translated| match compile(&translated)? {
            _ if is_whole => compile(&format!(r"\A(?:{translated})\z")),
            regex => Some(regex),
        });
        regex.map(Self).ok_or_else(|| unsupported!("the regular expression {pattern:?}"))
    }

    pub(super) fn is_match(&self, text: &[u8]) -> bool {
        self.0.is_match(text)
    }

    /// `rewrite` spells a group as `\1`.
    pub(super) fn replace(&self, text: &[u8], rewrite: &str, is_global: bool) -> Vec<u8> {
        let mut out = Vec::new();
        let mut done = 0;
        let mut last_end = None;
        while let Some(groups) = self.0.captures_at(text, done) {
            let found = groups.get_match();
            if found.is_empty() && last_end == Some(found.start()) {
                // No empty match may touch the last one. RE2 moves on by a whole character, where `regex` takes a byte.
                let Some(chunk) = text[done..text.len().min(done + 4)].utf8_chunks().next() else { break };
                let len = chunk.valid().chars().next().map_or(1, char::len_utf8);
                out.extend_from_slice(&text[done..done + len]);
                done += len;
                continue;
            }
            out.extend_from_slice(&text[done..found.start()]);
            let mut bytes = rewrite.bytes();
            while let Some(byte) = bytes.next() {
                match if byte == b'\\' { bytes.next() } else { None } {
                    Some(digit @ b'0'..=b'9') => {
                        out.extend(groups.get((digit - b'0').into()).iter().flat_map(|group| group.as_bytes()))
                    }
                    escaped => out.push(escaped.unwrap_or(byte)),
                }
            }
            done = found.end();
            last_end = Some(done);
            if !is_global {
                break;
            }
        }
        out.extend_from_slice(&text[done..]);
        out
    }
}

/// The start of `text` that this anchored pattern matches, which is taken off it.
fn take<'a>(text: &mut &'a str, pattern: &regex::Regex) -> Option<&'a str> {
    let (taken, rest) = text.split_at(pattern.find(text)?.end());
    *text = rest;
    Some(taken)
}

/// One character, an escape, or a named class such as `[:alpha:]`.
fn take_item<'a>(text: &mut &'a str) -> Option<&'a str> {
    take(text, regex!(r"(?s)^(?:\\[pPx]\{[^}]*\}|\\[pP].|\\x..|\\0[0-7]{0,2}|\\[1-7][0-7]{1,2}|\\.|\[:\^?[a-z]+:\]|.)"))
}

/// What reads the same in both syntaxes, outside a class.
fn take_operator<'a>(text: &mut &'a str) -> Option<&'a str> {
    take(text, regex!(r"(?s)^(?:\{[0-9]+(,[0-9]*)?\}|\(\?[imsU-]*[:)]|[()|*+?.^$]|\\[Az])"))
}

fn translated(mut pattern: &str) -> Option<String> {
    let mut out = String::new();
    while !pattern.is_empty() {
        if let Some(rest) = pattern.strip_prefix(r"\Q") {
            let (literal, rest) = rest.split_once(r"\E").unwrap_or((rest, ""));
            out += &regex::escape(literal);
            pattern = rest;
        } else if let Some(rest) = pattern.strip_prefix('[') {
            pattern = rest;
            out += &class(&mut pattern)?;
        } else if let Some(operator) = take_operator(&mut pattern) {
            out += operator;
        } else {
            out += &match take_item(&mut pattern)? {
                boundary @ (r"\b" | r"\B") => format!("(?-u:{boundary})"),
                r"\C" => "(?s-u:.)".into(),
                item => translated_item(item)?,
            };
        }
    }
    Some(out)
}

/// A class whose `[` has been taken. RE2's have no nested classes and no operators but a range's `-`.
fn class(pattern: &mut &str) -> Option<String> {
    let mut out = String::from(if pattern.starts_with('^') { "[^" } else { "[" });
    *pattern = &pattern[out.len() - 1..];
    loop {
        let item = translated_item(take_item(pattern)?)?;
        out += &item;
        if !item.starts_with('[')
            && !pattern.starts_with("-]")
            && let Some(rest) = pattern.strip_prefix('-')
        {
            *pattern = rest;
            out = out + "-" + &translated_item(take_item(pattern)?)?;
        }
        if let Some(rest) = pattern.strip_prefix(']') {
            *pattern = rest;
            return Some(out + "]");
        }
    }
}

/// What [`take_item`] gave, in a form that means the same inside and outside a class. It starts with `[` if it is a set.
fn translated_item(item: &str) -> Option<String> {
    let Some(escape) = item.strip_prefix('\\') else {
        return Some(if item.starts_with("[:") { item.into() } else { regex::escape(item) });
    };
    let negation = if escape.starts_with(char::is_uppercase) != escape.contains('^') { "^" } else { "" };
    Some(match escape.chars().next()? {
        'd' | 'D' => format!("[{negation}0-9]"),
        's' | 'S' => format!(r"[{negation}\t\n\f\r ]"),
        'w' | 'W' => format!("[{negation}0-9A-Za-z_]"),
        'p' | 'P' => format!(r"[{negation}\p{}]", escape[1..].replace('^', "")),
        '0'..='7' if escape == "0" || escape.len() > 1 => format!(r"\x{{{:x}}}", u32::from_str_radix(escape, 8).ok()?),
        'a' | 'f' | 'n' | 'r' | 't' | 'v' | 'x' => item.into(),
        other if other.is_ascii() && !other.is_ascii_alphanumeric() => regex::escape(escape),
        _ => return None,
    })
}
