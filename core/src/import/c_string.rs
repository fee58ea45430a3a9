//! Strings with C's escapes, as HLO and the text format of Protocol Buffers have them.

/// The bytes that the text between a string's quotes stands for.
pub(crate) fn unescaped(inside: &str) -> Vec<u8> {
    let mut bytes = inside.bytes().peekable();
    let mut out = Vec::new();
    while let Some(byte) = bytes.next() {
        let escaped = (byte == b'\\').then(|| bytes.next()).flatten();
        let mut number = |first: u32, radix: u32| {
            let digit = |byte: &u8| char::from(*byte).to_digit(radix);
            let digits = std::iter::from_fn(|| digit(&bytes.next_if(|byte| digit(byte).is_some())?));
            digits.take(2).fold(first, |value, digit| value * radix + digit) as u8
        };
        out.push(match escaped {
            Some(b'n') => b'\n',
            Some(b'r') => b'\r',
            Some(b't') => b'\t',
            Some(b'x') => number(0, 16),
            Some(first @ b'0'..=b'7') => number(u32::from(first - b'0'), 8),
            other => other.unwrap_or(byte),
        });
    }
    out
}
