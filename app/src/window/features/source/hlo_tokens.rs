//! The pieces of a line of HLO, where they differ from MLIR's.

use super::token_kind::{LONG_BODY, TokenKind};

const CALLEE_KEYS: [&str; 7] = ["to_apply=", "calls=", "body=", "condition=", "select=", "scatter=", "_computation="];
/// What follows one of these is folded if it is long.
const FOLDED: [(&str, &str); 4] = [
    ("constant({", "})"),
    ("backend_config={\"", "}}"),
    ("frontend_attributes={", "\"}"),
    ("entry_computation_layout={", "}}"),
];

/// The length and kind of the piece that starts `rest`; `None` where MLIR's rules do.
pub(super) fn next(before: &str, rest: &str, unfolded: bool) -> Option<(usize, TokenKind)> {
    let folded = FOLDED.iter().find(|(opening, _)| !unfolded && before.ends_with(opening));
    if let Some(length) = folded.and_then(|(_, closing)| rest.find(closing)).filter(|&length| length > LONG_BODY) {
        return Some((length, TokenKind::Fold));
    }
    if rest.starts_with("/*") {
        return Some((rest.find("*/").map_or(rest.len(), |end| end + 2), TokenKind::Comment));
    }
    let bare = rest.strip_prefix('%').unwrap_or(rest);
    if !bare.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_') {
        return None;
    }
    let after = bare.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "_.-".contains(c));
    let word = &rest[..rest.len() - after.len()];
    let is_head = matches!(before, "" | "ENTRY " | "HloModule ") && !after.starts_with(" =");
    Some(match word {
        "ROOT" | "ENTRY" | "HloModule" => (word.len(), TokenKind::Op),
        _ if after.starts_with('[') => (word.len() + after.find(']').map_or(0, |end| end + 1), TokenKind::Type),
        _ if is_head || CALLEE_KEYS.iter().any(|key| before.ends_with(key)) => (word.len(), TokenKind::Symbol),
        _ if after.starts_with('(') && before.ends_with(' ') => (word.len(), TokenKind::Op),
        _ if after.starts_with('=') || before.ends_with('=') => (word.len(), TokenKind::Plain),
        _ => (word.len(), TokenKind::Value),
    })
}
