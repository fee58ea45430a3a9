//! The line that a pass manager prints above each snapshot.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum When {
    Before,
    After,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DumpHeader {
    /// The class name, such as `CSEPass`.
    pub pass: String,
    /// The pass's flag with any options, such as `cse`.
    pub(crate) argument: Option<String>,
    pub(crate) when: When,
    pub(crate) failed: bool,
    /// The symbol of the op that the pass ran on, where the header names one.
    pub(crate) symbol: Option<String>,
}

impl DumpHeader {
    pub(crate) fn parse(line: &str) -> Option<Self> {
        let (lead, rest) = line.split_once("IR Dump ")?;
        // Anything else before it makes this a comment about a header, such as a CHECK line.
        if lead.trim().is_empty() || !lead.chars().all(|c| "/-* \t".contains(c)) {
            return None;
        }
        let (when, rest) = match rest.split_once(' ')? {
            ("Before", rest) => (When::Before, rest),
            ("After", rest) => (When::After, rest),
            _ => return None,
        };
        let rest = rest.trim_end_matches(|c: char| "/-*".contains(c) || c.is_whitespace());
        let (rest, scope) = rest.rsplit_once(" ('").unwrap_or((rest, ""));
        let symbol = scope.split_once(": @").map(|(_, name)| name.trim_end_matches(')').trim_matches('"').to_owned());
        let failed = rest.ends_with(" Failed") || rest.contains(" Failed (") || rest.contains(" Failed: ");
        let rest = if failed { rest.replacen(" Failed", "", 1) } else { rest.to_owned() };
        let (pass, argument) = match (rest.split_once(": "), rest.rsplit_once(" (")) {
            (Some((pass, argument)), _) => (pass, argument),
            (_, Some((pass, argument))) if argument.ends_with(')') => (pass, argument.trim_end_matches(')')),
            _ => (rest.as_str(), ""),
        };
        let argument = Some(argument.trim_end_matches("{}").to_owned()).filter(|argument| !argument.is_empty());
        Some(Self { pass: pass.trim().to_owned(), argument, when, failed, symbol })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_every_generation_of_header() {
        let read = |line| {
            let header = DumpHeader::parse(line).unwrap();
            (header.pass, header.argument.unwrap_or_default(), header.failed, header.symbol.unwrap_or_default())
        };
        let expect =
            |pass: &str, argument: &str, failed, symbol: &str| (pass.into(), argument.into(), failed, symbol.into());
        assert_eq!(read("// *** IR Dump Before Fold ***"), expect("Fold", "", false, ""));
        assert_eq!(read("// -----// IR Dump After Fold Failed (fold) //----- //"), expect("Fold", "fold", true, ""));
        assert_eq!(
            read("// -----// IR Dump After FoldPass: fold{deep=1} //----- //"),
            expect("FoldPass", "fold{deep=1}", false, "")
        );
        assert_eq!(
            read("// -----// IR Dump After (anonymous namespace)::Fold (fold) ('func.func' operation: @f) //----- //"),
            expect("(anonymous namespace)::Fold", "fold", false, "f")
        );
        assert_eq!(DumpHeader::parse("// CHECK: IR Dump After Fold"), None);
    }
}
