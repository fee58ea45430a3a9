//! What ops and values are called in lists.

use mlirscope_core::ir::{Op, Value};

/// What an op is called in a list: `@main`, or `tfl.conv_2d`.
pub(crate) fn op_title(op: Op<'_>) -> String {
    match op.symbol_name() {
        Some(name) if op.parent().is_some() => format!("@{name}"),
        _ if op.is_module() => "module".into(),
        _ => op.unwrapped().name().into(),
    }
}

/// The same without the dialect, for a narrow pane.
pub(crate) fn short_title(op: Op<'_>) -> String {
    if op.symbol_name().is_some() { op_title(op) } else { op.unwrapped().short_name().into() }
}

/// As the source spells them where it uses them, without any `#1`.
pub(crate) fn result_names(op: Op<'_>) -> impl Iterator<Item = String> {
    let names = op.results().map(|value| value.name());
    names.filter_map(|name| Some(format!("%{}", name.split('#').next().filter(|name| !name.is_empty())?)))
}

pub(crate) fn value_name(value: Value<'_>) -> String {
    Some(value.name()).filter(|name| !name.is_empty()).map_or("unnamed".into(), |name| format!("%{name}"))
}

/// Such as `@main`, in a module that has not been parsed.
pub(crate) fn first_function(text: &str) -> Option<&str> {
    let lines = text[..text.floor_char_boundary(200_000)].lines().map(str::trim_start);
    let headings =
        lines.filter(|line| !line.starts_with("//")).filter_map(|line| line.split_at_checked(line.find('@')?));
    let (_, name) = headings.into_iter().find(|(before, _)| before.split([' ', '.']).any(|word| word == "func"))?;
    name.split(['(', ' ', '<']).next()
}
