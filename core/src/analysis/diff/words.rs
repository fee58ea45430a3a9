//! Text that was not read into attributes, as words: an opaque attribute or type, or the custom form of an unknown op.
//! Spacing and comments do not count, and an alias or a resource counts as what it stands for.

use rustc_hash::FxHashMap;

use super::Gap;
use super::details::MOST_SHOWN;
use super::fingerprint::hash;
use crate::ir::{Block, Fidelity, Module, Op, Region, Value};
use crate::source::Span;

fn is_word_byte(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_$.".contains(byte)
}

fn word_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let run =
        |from: usize, belongs: &dyn Fn(&u8) -> bool| from + bytes[from..].iter().take_while(|b| belongs(b)).count();
    match bytes {
        [b'"', ..] => {
            let mut end = 1;
            while let Some(found) = bytes.get(end..).and_then(|rest| memchr::memchr2(b'"', b'\\', rest)) {
                if bytes[end + found] == b'"' {
                    return end + found + 1;
                }
                end += found + 2;
            }
            bytes.len()
        }
        [b'%' | b'^', b'0'..=b'9', ..] => run(1, &|byte| byte.is_ascii_digit() || *byte == b'#'),
        [b'%' | b'^', ..] => run(1, &|byte| is_word_byte(byte) || b"-#".contains(byte)),
        [b'#' | b'!', ..] => run(1, &is_word_byte),
        _ => run(0, &is_word_byte).max(text.chars().next().map_or(0, char::len_utf8)),
    }
}

/// Each string, name, number and sign, and whether there is space before it.
fn words(mut text: &str) -> impl Iterator<Item = (&str, bool)> {
    std::iter::from_fn(move || {
        let mut rest = text.trim_start();
        while rest.starts_with("//") {
            rest = rest.split_once('\n').map_or("", |(_, next)| next.trim_start());
        }
        let is_spaced = rest.len() < text.len();
        let (word, after) = rest.split_at(word_length(rest));
        text = after;
        (!word.is_empty()).then_some((word, is_spaced))
    })
}

/// The words of an op that was only scanned, without its results, its locations and the ops inside it.
/// Values and blocks are compared by what they are, so they lose their names.
fn own_words(op: Op<'_>) -> Vec<(&str, bool)> {
    let mut inside: Vec<Span> = op.children().filter(|child| !child.is_implicit()).map(Op::span).collect();
    inside.sort_by_key(|span| span.start());
    let starts = std::iter::once(op.span().start()).chain(inside.iter().map(|span| span.end()));
    let ends = inside.iter().map(|span| span.start()).chain([op.span().end()]);
    let pieces = starts.zip(ends).filter_map(|(start, end)| op.module().source().text().get(start..end));
    let mut written = pieces.flat_map(words).peekable();
    if written.peek().is_some_and(|(word, _)| word.starts_with('%')) {
        written.find(|&(word, _)| word == "=");
    }
    let mut kept = Vec::new();
    while let Some((word, is_spaced)) = written.next() {
        if word == "loc" && written.next_if(|&(next, _)| next == "(").is_some() {
            let mut depth = 1;
            written.find(|&(word, _)| {
                depth += i32::from(word == "(") - i32::from(word == ")");
                depth == 0
            });
        } else {
            kept.push((if word.starts_with('^') { "^" } else { word }, is_spaced));
        }
    }
    // A value that the scan passed over, as one in angle brackets, is known by nothing but its name.
    let is_value = |word: &str| word.starts_with('%') && word.len() > 1;
    let arguments = op.regions().flat_map(Region::blocks).flat_map(Block::arguments);
    let scanned = op.operands().len() + arguments.map(Value::name).filter(|name| !name.is_empty()).count();
    if kept.iter().filter(|(word, _)| is_value(word)).count() <= scanned {
        kept.iter_mut().filter(|(word, _)| is_value(word)).for_each(|(word, _)| *word = "%");
    }
    kept
}

/// What [`Lexicon::of_op`] compares, for a person. `None` for an op that was read exactly.
pub(super) fn unread_text(op: Op<'_>) -> Option<String> {
    let spell = |(word, is_spaced): (&str, bool)| {
        let meant = op.module().aliases.get(word).map_or_else(|| word.to_owned(), |value| value.summary(MOST_SHOWN));
        if is_spaced { format!(" {meant}") } else { meant }
    };
    (op.fidelity() != Fidelity::Exact).then(|| own_words(op).into_iter().map(spell).collect::<String>().trim().into())
}

/// A hash of words that can be joined to another, so that an alias is hashed once however often it is used.
#[derive(Clone, Copy)]
pub(super) struct Phrase {
    pub hash: u64,
    shift: u64,
    pub gap: Option<Gap>,
}

impl Phrase {
    const PRIME: u128 = (1 << 61) - 1;
    const EMPTY: Self = Self { hash: 0, shift: 1, gap: None };

    fn word(word: &str) -> Self {
        Self { hash: hash(word), shift: 0x0a3c_59ac_2f1d_8e67, gap: None }
    }

    fn then(self, next: Self) -> Self {
        let shifted = |number: u64| u128::from(number) * u128::from(next.shift);
        Self {
            hash: ((shifted(self.hash) + u128::from(next.hash)) % Self::PRIME) as u64,
            shift: (shifted(self.shift) % Self::PRIME) as u64,
            gap: self.gap.or(next.gap),
        }
    }

    fn lacking(self, gap: Gap) -> Self {
        Self { gap: Some(gap), ..self }
    }
}

/// Knows what one module's aliases and resources stand for.
pub(super) struct Lexicon<'m> {
    module: &'m Module,
    aliases: FxHashMap<&'m str, Phrase>,
    resources: Option<FxHashMap<&'m str, Phrase>>,
}

impl<'m> Lexicon<'m> {
    pub(super) fn new(module: &'m Module) -> Self {
        Self { module, aliases: FxHashMap::default(), resources: None }
    }

    pub(super) fn of_text(&mut self, text: &str) -> Phrase {
        self.of_words(&mut words(text).map(|(word, _)| word))
    }

    /// `None` for an op that was read exactly.
    pub(super) fn of_op(&mut self, op: Op<'_>) -> Option<Phrase> {
        (op.fidelity() != Fidelity::Exact).then(|| self.of_words(&mut own_words(op).into_iter().map(|(word, _)| word)))
    }

    fn of_words(&mut self, words: &mut dyn Iterator<Item = &str>) -> Phrase {
        let mut words = words.peekable();
        let mut phrase = Phrase::EMPTY;
        let mut earlier = [""; 2];
        while let Some(word) = words.next() {
            let is_alias = word.starts_with(['#', '!']) && word.len() > 1 && words.peek() != Some(&"<");
            phrase = phrase.then(match (earlier, word) {
                (["dense_resource", "<"], key) => self.resource(key.trim_matches('"')),
                (["dense", "<"], "...") | (["opaque", "<"], "\"_\"" | "\"elided_large_const\"") => {
                    Phrase::word(word).lacking(Gap::Elided)
                }
                _ if is_alias && !word.contains('.') => self.alias(word),
                _ => Phrase::word(word),
            });
            earlier = [earlier[1], word];
        }
        phrase
    }

    fn alias(&mut self, name: &str) -> Phrase {
        let undefined = Phrase::word(name).lacking(Gap::UndefinedAlias);
        let Some((name, value)) = self.module.aliases.get_key_value(name) else {
            return if name.starts_with("#loc") { Phrase::word("#loc") } else { undefined };
        };
        if let Some(&known) = self.aliases.get(&**name) {
            return known;
        }
        // It may mention itself.
        self.aliases.insert(name, undefined);
        let phrase = stacker::maybe_grow(1 << 16, 1 << 20, || self.of_text(&format!("{value:#}")));
        self.aliases.insert(name, phrase);
        phrase
    }

    fn resource(&mut self, key: &str) -> Phrase {
        let module = self.module;
        let resources = self.resources.get_or_insert_with(|| {
            let text = module.source().slice(module.span());
            let start = memchr::memmem::rfind(text.as_bytes(), b"dialect_resources").unwrap_or(text.len());
            let listed: Vec<&str> = words(&text[start..]).map(|(word, _)| word).collect();
            let blobs = listed.windows(3).filter(|entry| entry[1] == ":" && entry[2].starts_with('"'));
            blobs.map(|entry| (entry[0].trim_matches('"'), Phrase::word(entry[2]))).collect()
        });
        resources.get(key).copied().unwrap_or(Phrase::EMPTY.lacking(Gap::Elided))
    }
}
