//! Counts as every report and pane writes them.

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_grouped_in_threes_and_agree_with_their_noun() {
        let counts = [0, 1, 999, 1_000, 123_456, 1_234_567].map(|count| counted(count, "op"));
        assert_eq!(counts, ["0 ops", "1 op", "999 ops", "1,000 ops", "123,456 ops", "1,234,567 ops"]);
    }
}
