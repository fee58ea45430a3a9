//! Scalar code as one line of nested calls, such as `out[i,j] = addf(out, a[i,j,k])`.

use super::details;
use crate::ir::{AffineMap, AffineTerm, Attr, Definition, Op, Value};
use crate::ops::{Effect, IterationSpace, ValueNames};

pub(super) const MOST_CHARACTERS: usize = 72;
const MOST_OPS: usize = 6;

/// A constant's value, or else the value's name.
pub(super) fn operand_text(value: Value<'_>) -> String {
    let constant = value.producer().filter(|op| op.is_constant() && value.ty().shaped().is_none());
    // Bounds are parsed back, so a whole number keeps its plain minus sign and all its digits.
    let whole = constant.and_then(|op| op.attr("value")?.as_int()).map(|number| number.to_string());
    whole.or_else(|| details::value(constant?)).unwrap_or_else(|| format!("%{}", value.name()))
}

fn letter(letters: &str, index: usize, otherwise: char) -> String {
    letters.chars().nth(index).map_or_else(|| format!("{otherwise}{index}"), String::from)
}

pub(super) fn loop_letter(index: usize) -> String {
    letter("ijklmnpqrstu", index, 'd')
}

/// What a structured op's operands are called: `a`, `b` and so on, then `out`.
pub(super) fn operand_letter(op: Op<'_>, operand: usize) -> String {
    let inputs = op.first_output();
    match operand.checked_sub(inputs) {
        None => letter("abcdefgh", operand, 'x'),
        Some(_) if op.own_operands().len() == inputs + 1 => "out".into(),
        Some(output) => format!("out{output}"),
    }
}

fn bracketed(subscripts: &[String]) -> String {
    format!("[{}]", subscripts.join(",").replace(" + ", "+").replace(" - ", "-").replace(" * ", "*"))
}

/// Each operand of a structured op with its subscripts, unless it has none or all go element by element.
pub(super) fn subscripted_operands(op: Op<'_>, space: &IterationSpace) -> Option<Vec<String>> {
    let loops = space.reduces.len();
    let name = |term| if let AffineTerm::Dimension(index) = term { loop_letter(index) } else { String::new() };
    let subscripted = |(operand, map): (usize, &AffineMap)| {
        operand_letter(op, operand) + &bracketed(&map.results.iter().map(|it| it.spelled(&name)).collect::<Vec<_>>())
    };
    let is_elementwise = space.maps.iter().all(|map| *map == AffineMap::picking(loops, 0..loops));
    (!is_elementwise).then(|| space.maps.iter().enumerate().map(subscripted).collect())
}

/// The letter of the loop whose position this op gives, in the body of a structured op.
fn own_loop(op: Op<'_>) -> Option<String> {
    let dimension = op.attr("dim").and_then(Attr::as_int).filter(|_| op.own_operands().len() == 0)?;
    dimension.try_into().ok().map(loop_letter)
}

struct Formula<'a, 'm> {
    /// The ops within it are spelled out, and other values are named.
    scope: Op<'m>,
    /// What to call a value that the formula goes no further behind.
    leaf: &'a dyn Fn(Value<'m>) -> Option<String>,
    ops_left: usize,
}

impl<'m> Formula<'_, 'm> {
    fn of(&mut self, value: Value<'m>) -> Option<String> {
        if let Some(text) = (self.leaf)(value) {
            return Some(text);
        }
        let Some(op) = value.producer().filter(|op| self.scope.contains(op.id()) && !op.is_constant()) else {
            return Some(operand_text(value));
        };
        let index = |value: Value<'_>| value.producer().and_then(own_loop).unwrap_or_else(|| operand_text(value));
        if let Some(text) = own_loop(op).or_else(|| applied(op, &index)) {
            return Some(text);
        }
        self.ops_left = self.ops_left.checked_sub(1).filter(|_| op.regions().len() == 0 && op.results().len() == 1)?;
        let predicate = op.attr("predicate").and_then(Attr::as_str).map(String::from);
        let operands = op.own_operands().take(MOST_CHARACTERS).map(|operand| self.of(operand));
        let arguments: Vec<String> = predicate.map(Some).into_iter().chain(operands).collect::<Option<_>>()?;
        Some(format!("{}({})", op.short_name(), arguments.join(", ")))
    }
}

/// `None` if it would be too long.
fn assignment<'m>(
    target: &str,
    value: Value<'m>,
    scope: Op<'m>,
    leaf: &dyn Fn(Value<'m>) -> Option<String>,
) -> Option<String> {
    let formula = Formula { scope, leaf, ops_left: MOST_OPS }.of(value)?;
    Some(format!("{target} = {formula}")).filter(|text| text.chars().count() <= MOST_CHARACTERS)
}

/// What a structured op with one output does to an element, with the inputs as `subscripted` spells them, if it does.
pub(super) fn of_body(op: Op<'_>, subscripted: Option<&[String]>) -> Option<String> {
    let mut yielded = op.sole_block()?.terminator()?.own_operands();
    let value = yielded.next().filter(|_| yielded.len() == 0)?;
    let output = op.first_output();
    let name =
        |operand: usize| subscripted.and_then(|all| all.get(operand).cloned()).unwrap_or(operand_letter(op, operand));
    let leaf = |value: Value<'_>| match value.definition() {
        Definition::Argument(block, index) if block.parent().id() == op.id() => {
            Some(if index < output { name(index) } else { operand_letter(op, index) })
        }
        _ => None,
    };
    assignment(&name(output), value, op, &leaf)
}

/// What an op that applies an affine map of one result computes.
fn applied(op: Op<'_>, name: ValueNames) -> Option<String> {
    let results = op.subscripts(name).filter(|_| op.first_subscript() == Some(0))?;
    <[String; 1]>::try_from(results).ok().map(|[only]| only)
}

/// What a store within `nest` writes, with a letter for each of the `counters`. Subscripts that are the store's own are
/// left out, and others are `[…]` if there is no room for them.
pub(super) fn of_store<'m>(store: Op<'m>, nest: Op<'m>, counters: &[Value<'m>]) -> Option<String> {
    let counter = |value: Value<'_>| {
        counters.iter().position(|it| it.id() == value.id()).map_or_else(|| operand_text(value), loop_letter)
    };
    let index = |value: Value<'_>| match value.producer().and_then(|op| applied(op, &counter)) {
        Some(sum) if sum.contains(' ') => format!("({sum})"),
        other => other.unwrap_or_else(|| counter(value)),
    };
    let bare = |subscript: String| {
        let inner = subscript.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
        inner.filter(|inner| !inner.contains('(')).map(String::from).unwrap_or(subscript)
    };
    let place = |access: Op<'_>| Some(bracketed(&access.subscripts(&index)?.into_iter().map(bare).collect::<Vec<_>>()));
    let is_load = |op: &Op<'_>| op.effect() == Effect::Reads && op.first_subscript() == Some(1);
    let target = operand_text(store.operand(1)?);
    let written = place(store)?;
    let spell = |target: &str, has_room: bool| {
        let leaf = |value: Value<'m>| {
            let Some(load) = value.producer().filter(is_load) else {
                return counters.contains(&value).then(|| counter(value));
            };
            let read =
                place(load).filter(|read| *read != written).map(|read| if has_room { read } else { "[…]".into() });
            Some(operand_text(load.operand(0)?) + &read.unwrap_or_default())
        };
        assignment(target, store.operand(0)?, nest, &leaf)
    };
    let short = spell(&target, false)?;
    short.contains('[').then(|| spell(&format!("{target}{written}"), true)).flatten().or(Some(short))
}
