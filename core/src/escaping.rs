//! Keeps text from a file from acting on the terminal or the spreadsheet that it is shown in.

use std::io::{self, Write};

/// Characters that a terminal would act on, or that reorder the text around them.
pub fn is_unsafe(character: char) -> bool {
    character.is_control() && !matches!(character, '\n' | '\t')
        || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Text from the IR, such that no spreadsheet takes it for a formula.
///
/// Where the list separator is a semicolon, a spreadsheet begins a new cell after each one, whatever the quotes say.
pub(crate) fn inert(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    let mut begins_cell = true;
    for character in text.chars().map(|character| if character.is_control() { ' ' } else { character }) {
        if begins_cell && matches!(character, '=' | '+' | '-' | '@') {
            safe.push('\'');
        }
        begins_cell = character == ';' || (begins_cell && (character.is_whitespace() || character == '"'));
        safe.push(character);
    }
    safe
}

/// JSON itself asks only for the controls below a space to be escaped.
struct EscapesUnsafe;

impl serde_json::ser::Formatter for EscapesUnsafe {
    fn write_string_fragment<W: ?Sized + Write>(&mut self, out: &mut W, mut fragment: &str) -> io::Result<()> {
        while let Some((at, character)) = fragment.char_indices().find(|&(_, character)| is_unsafe(character)) {
            write!(out, "{}\\u{:04x}", &fragment[..at], u32::from(character))?;
            fragment = &fragment[at + character.len_utf8()..];
        }
        out.write_all(fragment.as_bytes())
    }
}

/// One line of JSON, with its line break, in which no [unsafe](is_unsafe) character stands as itself.
pub fn write_json(mut out: impl Write, value: &impl serde::Serialize) -> io::Result<()> {
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut out, EscapesUnsafe))?;
    writeln!(out)
}
