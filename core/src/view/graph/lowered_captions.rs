//! What the boxes of lowered code say: a structured op's maps and body, a loop's bounds, and subscripts.

use super::formulas::{self, MOST_CHARACTERS, loop_letter, operand_text};
use super::wording::shorten;
use crate::ir::Op;
use crate::ops::{Effect, IterationSpace, LoopCounter};
use crate::wording::counted;

const MOST_NAMES: usize = 4;
/// How many of a loop's ops its summary looks at.
const MOST_SUMMARISED: usize = 2000;
const DEEPEST_NEST: usize = 24;

/// Such as `mulf, addf, exp, …`.
fn names<'m>(ops: impl Iterator<Item = Op<'m>>) -> Option<String> {
    let mut names: Vec<&str> = Vec::new();
    for name in ops.take(MOST_SUMMARISED).map(Op::short_name) {
        if names.len() == MOST_NAMES && !names.contains(&name) {
            names.push("…");
            break;
        }
        names.extend(Some(name).filter(|name| !names.contains(name)));
    }
    Some(names.join(", ")).filter(|text| !text.is_empty())
}

fn does_work(op: &Op<'_>) -> bool {
    !op.is_terminator() && op.own_operands().len() > 0 && op.counter_count() == 0 && op.first_subscript().is_none()
}

/// Such as `reduces k < 24`.
fn reductions(op: Op<'_>, space: &IterationSpace) -> Option<String> {
    let size = |index: usize| {
        space.maps.iter().zip(op.own_operands()).find_map(|(map, operand)| {
            let axis = map.results.iter().position(|result| result.as_dimension() == Some(index))?;
            operand.ty().shape()?.get(axis).copied().filter(|&size| size >= 0)
        })
    };
    let bounded = |index: usize| loop_letter(index) + &size(index).map(|size| format!(" < {size}")).unwrap_or_default();
    let reduced: Vec<String> = (0..space.reduces.len()).filter(|&index| space.reduces[index]).map(bounded).collect();
    (!reduced.is_empty()).then(|| format!("reduces {}", reduced.join(", ")))
}

/// A named op's name says what its maps and its body are, unless the text spells them.
fn of_structured(op: Op<'_>, is_open: bool) -> Vec<String> {
    let space = op.attr("indexing_maps").and_then(|_| op.iteration_space());
    let operands = space.as_ref().and_then(|space| formulas::subscripted_operands(op, space));
    let shows_body = !is_open && !op.children().all(Op::is_implicit);
    let mut lines: Vec<String> =
        shows_body.then(|| formulas::of_body(op, operands.as_deref())).flatten().into_iter().collect();
    if lines.is_empty() {
        let body = || formulas::of_body(op, None).or_else(|| names(op.descendants().filter(does_work)));
        lines.extend(shows_body.then(body).flatten());
        lines.extend(operands.map(|operands| {
            let (inputs, outputs) = operands.split_at(op.first_output());
            format!("{} → {}", inputs.join(" "), outputs.join(" "))
        }));
    }
    lines.extend(space.and_then(|space| reductions(op, &space)));
    lines
}

fn bounds(op: Op<'_>) -> Vec<String> {
    let line = |counter: LoopCounter| {
        let step = if counter.step == "1" { String::new() } else { format!(" step {}", counter.step) };
        format!("%{} = {} to {}{step}", counter.value.name(), counter.from, counter.to)
    };
    op.counters(&operand_text).into_iter().take(DEEPEST_NEST).map(line).collect()
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

/// The turns of the loops that lie one in another, and what they store or else do.
fn of_nest(op: Op<'_>) -> Vec<String> {
    let nest = std::iter::successors(Some(op), |outer| only(outer.children().filter(|it| it.counter_count() > 0)));
    let counters: Vec<_> = nest.take(DEEPEST_NEST).flat_map(|op| op.counters(&operand_text)).collect();
    let turns: Vec<String> =
        counters.iter().map(|it| it.turns().map_or("?".into(), |turns| turns.to_string())).collect();
    let (mut lines, lettered) = match counters.len() {
        0 | 1 => (bounds(op), Vec::new()),
        count => (
            vec![format!("{}, {} turns", counted(count, "loop"), turns.join("×"))],
            counters.iter().map(|counter| counter.value).collect(),
        ),
    };
    let inside = || op.descendants().take(MOST_SUMMARISED);
    let structured = || inside().filter(|inner| inner.is_structured());
    let is_seen_whole = op.descendants().len() <= MOST_SUMMARISED;
    let store = only(inside().filter(|inner| inner.effect() == Effect::Writes));
    let store = store.filter(|store| is_seen_whole && store.first_subscript() == Some(2));
    let statement = store.and_then(|store| formulas::of_store(store, op, &lettered));
    let tile = only(structured()).filter(|_| is_seen_whole).map(|tile| of_structured(tile, false));
    match tile.filter(|tile| !tile.is_empty()) {
        Some(tile) => lines.extend(tile),
        None => lines.extend(statement.or_else(|| names(structured())).or_else(|| names(inside().filter(does_work)))),
    }
    lines
}

fn subscripts(op: Op<'_>) -> Option<String> {
    let text = Some(op.subscripts(&operand_text)?.join(", ")).filter(|text| !text.is_empty())?;
    let indexed = op.own_operands().take(op.first_subscript()?).rfind(|operand| operand.ty().shaped().is_some());
    Some(indexed.map_or(text.clone(), |indexed| format!("{}[{text}]", operand_text(indexed))))
}

/// The lines under the title, for an op of those kinds.
pub(super) fn of_op(op: Op<'_>, is_open: bool) -> Option<Vec<String>> {
    let lines = match op.counter_count() {
        _ if op.is_structured() => of_structured(op, is_open),
        0 => vec![subscripts(op)?],
        _ if is_open => bounds(op),
        _ => of_nest(op),
    };
    Some(lines.iter().map(|line| shorten(line, 2 * MOST_CHARACTERS)).collect())
}
