//! What a model's author called a function's arguments and results.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{bound_global, exported_names};
use crate::ir::{Attr, Op, TypeKind, Value};

/// An argument or a result of a function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Port {
    /// The first of its own names that means it alone, or else its position: `arg0`, `out0`.
    pub name: String,
    /// The signature's name first, then the tensor's, then others.
    pub own_names: Vec<String>,
    /// Whether a saved model's global supplies it.
    pub is_bound: bool,
    is_named: bool,
}

impl Port {
    /// Its name, unless that only says where it stands.
    pub fn own_name(&self) -> Option<&str> {
        self.is_named.then_some(&self.name)
    }
}

/// The position that `arg2`, `%arg2`, NumPy's `arr_2` or a bare `2` stands for.
pub(crate) fn position_named(name: &str) -> Option<usize> {
    let name = name.strip_prefix('%').unwrap_or(name);
    let digits = name.strip_prefix("arg").or_else(|| name.strip_prefix("arr_")).unwrap_or(name);
    digits.parse().ok().filter(|_| !digits.starts_with('+'))
}

/// `["x"]` is `x`, and `[0, "mask"]` is `0/mask`.
fn index_path(attrs: &Attr) -> Option<String> {
    let steps = attrs.field("tf_saved_model.index_path")?.as_array()?;
    let step = |step: &Attr| step.as_str().map(str::to_owned).or_else(|| Some(step.as_int()?.to_string()));
    let has_word = steps.iter().any(|step| step.as_str().is_some());
    Some(steps.iter().map(step).collect::<Option<Vec<_>>>().filter(|_| has_word)?.join("/"))
}

/// The comma-separated `inputs` or `outputs` of `tf.entry_function`.
fn tensor_names<'m>(function: Op<'m>, side: &str) -> Vec<&'m str> {
    let list = function.attr("tf.entry_function").and_then(|entry| entry.field(side)?.as_str());
    list.filter(|list| !list.is_empty()).map_or_else(Vec::new, |list| list.split(',').map(str::trim).collect())
}

/// `serving_default_x:0` is also `serving_default_x` and `x`.
fn shortenings<'a>(function: Op, tensor: &'a str) -> [Option<&'a str>; 2] {
    let node = tensor.strip_suffix(":0");
    let mut signatures = exported_names(function).chain(["serving_default"]);
    [node, signatures.find_map(|signature| node?.strip_prefix(signature)?.strip_prefix('_'))]
}

fn attrs_at<'m>(function: Op<'m>, list: &str, index: usize) -> Option<&'m Attr> {
    function.attr(list)?.as_array()?.get(index)
}

/// JAX names an argument by its location. One with several names is a stack of calls, and names nothing.
fn located_name(argument: Value) -> Option<String> {
    let mut names = argument.location()?.names;
    names.retain(|name| !name.ends_with(':'));
    names.pop().filter(|_| names.is_empty())
}

fn ports(prefix: &str, mut found: Vec<(Vec<String>, bool)>) -> Vec<Port> {
    let mut holders = FxHashMap::<String, usize>::default();
    for (names, _) in &mut found {
        let mut seen = FxHashSet::default();
        names.retain(|name| !name.is_empty() && seen.insert(name.clone()));
        for name in seen {
            *holders.entry(name).or_default() += 1;
        }
    }
    let port = |(index, (own_names, is_bound)): (usize, (Vec<String>, bool))| {
        let position = format!("{prefix}{index}");
        let is_position = |name: &str| position_named(name.strip_prefix(prefix).unwrap_or(name)).is_some();
        let mut telling = own_names.iter().filter(|name| **name == position || !is_position(name));
        let name = telling.find(|name| holders[*name] == 1).unwrap_or(&position).clone();
        Port { is_named: name != position, name, own_names, is_bound }
    };
    found.into_iter().enumerate().map(port).collect()
}

pub fn argument_ports(function: Op<'_>) -> Vec<Port> {
    let tensors = tensor_names(function, "inputs");
    // The list usually leaves out the arguments that globals supply. A longer one has commas within its names.
    let lists_all = tensors.len() == function.arguments().len();
    let mut tensors = if tensors.len() > function.arguments().len() { Vec::new() } else { tensors }.into_iter();
    let describe = |(index, argument): (usize, Value)| {
        let is_bound = bound_global(function, index).is_some();
        let attrs = attrs_at(function, "arg_attrs", index);
        let tensor = if lists_all || !is_bound { tensors.next() } else { None };
        let keys = [
            "tf._user_specified_name",
            "jax.arg_info",
            "jax.global_constant",
            "tf_saved_model.bound_input",
            "tf.resource_name",
        ];
        let mut names: Vec<String> = attrs.and_then(index_path).into_iter().collect();
        names.extend(tensor.map(str::to_owned));
        names.extend(keys.iter().filter_map(|key| attrs?.field(key)?.as_str()).map(str::to_owned));
        names.extend(tensor.iter().flat_map(|tensor| shortenings(function, tensor)).flatten().map(str::to_owned));
        if names.is_empty() {
            names.extend(located_name(argument));
        }
        (names, is_bound)
    };
    ports("arg", function.arguments().enumerate().map(describe).collect())
}

pub fn result_ports(function: Op<'_>) -> Vec<Port> {
    let ty = function.attr("function_type").and_then(Attr::as_type);
    let count = match ty.map(|ty| ty.kind()) {
        Some(TypeKind::Function { results, .. }) => results.len(),
        _ => 0,
    };
    let tensors = Some(tensor_names(function, "outputs")).filter(|tensors| tensors.len() <= count).unwrap_or_default();
    let describe = |index: usize| {
        let attrs = attrs_at(function, "res_attrs", index);
        let mut names: Vec<String> = attrs.and_then(index_path).into_iter().collect();
        names.extend(tensors.get(index).map(|&tensor| tensor.to_owned()));
        names.extend(attrs.and_then(|attrs| attrs.field("jax.result_info")?.as_str()).map(str::to_owned));
        (names, false)
    };
    ports("out", (0..count).map(describe).collect())
}
