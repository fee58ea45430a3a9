//! Bytes to text.

use std::borrow::Cow;

use super::OpenError;

/// UTF-8, or UTF-16 where a byte-order mark says so.
pub(crate) fn to_text(bytes: Vec<u8>) -> Result<String, OpenError> {
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if is_malformed {
        let before = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
        return Err(OpenError::Malformed { encoding: encoding.name(), line: before.matches('\n').count() + 1 });
    }
    Ok(match text {
        // A copy would double the memory that a large file takes.
        Cow::Borrowed(text) if text.len() == bytes.len() => String::from_utf8(bytes).expect("it was just checked"),
        text => text.into_owned(),
    })
}
