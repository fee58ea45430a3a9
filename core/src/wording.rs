//! Counts, numbers and quotations as every report and pane writes them.

/// `12,345`.
pub fn grouped(number: usize) -> String {
    let mut digits = number.to_string();
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    digits
}

/// `1 op`, `1,200 ops`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// `a, b, c, d, e, f and 3 more`.
pub(crate) fn first_few<T: ToString>(items: impl ExactSizeIterator<Item = T>) -> String {
    const MOST_NAMED: usize = 6;
    let rest = items.len().saturating_sub(MOST_NAMED);
    let named = items.take(MOST_NAMED).map(|item| item.to_string()).collect::<Vec<_>>().join(", ");
    if rest == 0 { named } else { format!("{named} and {rest} more") }
}

/// At most so many bytes of a text, and an ellipsis if it goes on.
pub fn clipped(text: &str, bytes: usize) -> String {
    let (start, rest) = text.split_at(text.floor_char_boundary(bytes));
    format!("{start}{}", if rest.is_empty() { "" } else { "…" })
}

/// Three significant digits, and every digit of a modest whole number.
pub fn short_number(number: f64) -> String {
    let size = number.abs();
    let digits = if number.is_nan() {
        "NaN".into()
    } else if size.is_infinite() {
        "∞".into()
    } else if size < 1e7 && (size.fract() == 0.0 || size >= 100.0) {
        format!("{size:.0}")
    } else if (1e-3..100.0).contains(&size) {
        let decimals = (2.0 - size.log10().floor()) as usize;
        format!("{size:.decimals$}").trim_end_matches('0').trim_end_matches('.').into()
    } else {
        format!("{size:.2e}").replace(".00e", "e").replace("0e", "e").replace('-', "−")
    };
    if number < 0.0 { format!("−{digits}") } else { digits }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_grouped_in_threes_and_agree_with_their_noun() {
        let counts = [0, 1, 999, 1_000, 123_456, 1_234_567].map(|count| counted(count, "op"));
        assert_eq!(counts, ["0 ops", "1 op", "999 ops", "1,000 ops", "123,456 ops", "1,234,567 ops"]);
    }
}
