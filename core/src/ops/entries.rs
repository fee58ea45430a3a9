//! The functions by which a module is entered, and the one rule that chooses among them.

use crate::ir::{Attr, Module, Op};

const MOST_LISTED: usize = 12;

/// Why no function was chosen. Names come with their `@`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EntryError {
    #[error("this is a merged diff; show the snapshot itself to run it")]
    Sketch,
    #[error("the module has no function with a body")]
    NoFunction,
    #[error("there is no @main, so choose the entry from {}", listed(.0))]
    Several(Vec<String>),
    #[error("there is no function @{name}; there is {}", listed(.functions))]
    Unknown { name: String, functions: Vec<String> },
}

/// The first few names, with an ellipsis for the rest.
pub(crate) fn listed(names: &[String]) -> String {
    names[..names.len().min(MOST_LISTED)].join(", ") + if names.len() > MOST_LISTED { ", …" } else { "" }
}

impl Op<'_> {
    /// Whether its symbol can be named from outside the module.
    pub(crate) fn is_public(self) -> bool {
        !matches!(self.attr("sym_visibility").and_then(Attr::as_str), Some("private" | "nested"))
    }
}

pub fn functions_with_body(module: &Module) -> impl Iterator<Item = Op<'_>> + Clone {
    module
        .own_ops()
        .filter(|op| op.is_function())
        .filter(|function| function.region(0).is_some_and(|body| body.entry().is_some()))
}

/// The names by which a saved model exports this op, or the keys of its TFLite signatures.
pub fn exported_names(op: Op<'_>) -> impl Iterator<Item = &str> {
    let names = op.attr("tf_saved_model.exported_names").and_then(Attr::as_array);
    names.unwrap_or_default().iter().filter_map(Attr::as_str)
}

/// The function with this symbol, the outermost of several, or else the one exported by this name.
fn named<'m>(module: &'m Module, name: &str) -> Option<Op<'m>> {
    let has_body = |op: &Op| op.is_function() && op.region(0).is_some_and(|body| body.entry().is_some());
    let by_symbol = module.symbols_named(name).iter().map(|&id| module.op(id)).filter(has_body);
    let by_symbol = by_symbol.filter(|function| function.host().is_none());
    by_symbol.min_by_key(|function| function.ancestors().count()).or_else(|| {
        functions_with_body(module).find(|&function| exported_names(function).any(|exported| exported == name))
    })
}

/// Those with a body, but for a saved model's initializers.
fn public_functions(module: &Module) -> impl Iterator<Item = Op<'_>> {
    let initializers = session_initializers(functions_with_body(module).next().and_then(Op::parent));
    functions_with_body(module).filter(move |function| function.is_public() && !initializers.contains(function))
}

/// `@main`. A TFLite model with several signatures has none, and its first subgraph takes that place.
fn main_function(module: &Module) -> Option<Op<'_>> {
    let first_subgraph = || module.root().attr("tfl.schema_version").and_then(|_| public_functions(module).next());
    named(module, "main").or_else(first_subgraph)
}

/// The functions that a saved model or an IREE module runs, in order, before any entry in this scope.
pub(crate) fn session_initializers(scope: Option<Op<'_>>) -> Vec<Op<'_>> {
    let mut functions = Vec::new();
    let sessions = scope.into_iter().flat_map(Op::children);
    for session in sessions.filter(|op| op.is_initializer()) {
        functions.extend(session.is_function().then_some(session));
        for attr in session.attrs() {
            attr.value.visit_symbols(&mut |name| functions.extend(session.lookup_symbol(name)));
        }
    }
    functions
}

/// The functions to run, in order, before this entry.
pub(crate) fn initializers(entry: Op<'_>) -> Vec<Op<'_>> {
    session_initializers(entry.parent()).into_iter().filter(|&function| function != entry).collect()
}

/// The global that an argument of a function is bound to. Such an argument needs no input.
pub(crate) fn bound_global(function: Op<'_>, argument: usize) -> Option<Op<'_>> {
    let attrs = function.attr("arg_attrs")?.as_array()?.get(argument)?;
    function.lookup_symbol(attrs.field("tf_saved_model.bound_input")?.as_str()?)
}

/// Every public function and signature, or every function if none is public. The one to show or run first leads:
/// `@main`, then `serving_default`, then the other exported ones, then the rest, each in source order.
pub fn entries(module: &Module) -> Vec<Op<'_>> {
    let main = main_function(module);
    let mut entries: Vec<Op> =
        main.into_iter().chain(public_functions(module).filter(|&it| Some(it) != main)).collect();
    if entries.is_empty() {
        entries.extend(functions_with_body(module));
    }
    entries.sort_by_cached_key(|&function| {
        let is_served = exported_names(function).any(|name| name == "serving_default");
        (Some(function) != main, !is_served, exported_names(function).next().is_none())
    });
    entries
}

/// The function with this symbol or exported name. Without a name `@main`, else the only one of [`entries`].
pub fn find_entry<'m>(module: &'m Module, name: Option<&str>) -> Result<Op<'m>, EntryError> {
    if module.is_sketch() {
        return Err(EntryError::Sketch);
    }
    let name = name.map(|name| name.trim().trim_start_matches('@').trim_matches('"'));
    if let Some(found) = name.map_or_else(|| main_function(module), |name| named(module, name)) {
        return Ok(found);
    }
    let choices = if name.is_some() { functions_with_body(module).collect() } else { entries(module) };
    let names = || choices.iter().map(|function| format!("@{}", function.symbol_name().unwrap_or("?"))).collect();
    match (name, &choices[..]) {
        (_, []) => Err(EntryError::NoFunction),
        (None, &[only]) => Ok(only),
        (None, _) => Err(EntryError::Several(names())),
        (Some(name), _) => Err(EntryError::Unknown { name: name.into(), functions: names() }),
    }
}
