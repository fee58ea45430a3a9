//! Why a piece of text could not be read. Cheap to make, as forms try alternatives.

pub(super) type Parsed<T> = Result<T, SyntaxFault>;

#[derive(Clone, Copy, Debug)]
pub(super) struct SyntaxFault {
    pub at: usize,
    pub cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Cause {
    /// A literal token.
    Missing(&'static str),
    /// A kind of thing, such as "a type".
    Expected(&'static str),
    /// What starts at the fault's place never ends; `true` if the text ends first.
    Unclosed(&'static str, bool),
    /// A region lacks its `}`. Already in the diagnostics.
    OpenRegion,
    /// Reading stops for good: past a limit, or cancelled. Already in the diagnostics.
    Stopped,
}

impl SyntaxFault {
    /// `text` is the section, up to its end.
    pub(super) fn message(self, text: &str) -> String {
        let rest = &text[self.at..];
        let word = rest[..rest.floor_char_boundary(24)].split_whitespace().next();
        let found = word.map_or("the end of the text".into(), |word| format!("`{word}`"));
        match self.cause {
            Cause::Missing(token) => format!("expected `{token}`, found {found}"),
            Cause::Expected(what) => format!("expected {what}, found {found}"),
            Cause::Unclosed(what, true) => format!("the text ends inside this {what}: was it cut off?"),
            Cause::Unclosed(what, false) => format!("this {what} is never closed"),
            Cause::OpenRegion | Cause::Stopped => "reading stopped here".into(),
        }
    }
}
