//! The custom calls whose meaning is public.

use super::call_module::CALL_BACK;
use super::call_options::{operands_and_shapes, option, whole_option};
use super::rounds::combiner;
use super::{callbacks, indices, lapack, random, top_k};
use crate::dialects::check::{self, Tolerance};
use crate::dialects::op::*;

pub(super) const OPS: &[OpDef] = &[OpDef::many("custom_call", call).only_if(|op| target(op).map(drop)).or_as(|op| {
    let calls_back = op.attr("call_target_name")?.as_str()? == "tf.call_tf_function";
    if calls_back { Some(&CALL_BACK) } else { crate::dialects::sdy::borders::definition(op) }
})];

pub(in crate::dialects) type Target = fn(&mut Cx) -> Result<Values>;

pub(in crate::dialects) fn targets() -> impl Iterator<Item = &'static (&'static str, Target)> {
    TARGETS.iter().chain(super::compiled::TARGETS)
}

const TARGETS: &[(&str, Target)] = &[
    ("check.eq", |cx| Ok(values![truth(check::operands(cx, Tolerance::Absolute(1e-4))?)?.into()])),
    ("check.expect_almost_eq", |cx| check::expect(cx, Tolerance::Absolute(1e-3))),
    ("check.expect_close", |cx| check::expect(cx, Tolerance::Ulps(0, 3))),
    ("check.expect_eq", |cx| check::expect(cx, Tolerance::Absolute(0.0))),
    ("annotate_device_placement", unchanged),
    ("ApproxTopK", |cx| approximate_top_k(cx, whole_option(cx, "top_k")?, 4)),
    ("LayoutConstraint", unchanged),
    ("shape_assertion", shape_assertion),
    ("Sharding", unchanged),
    ("stablehlo.dynamic_approx_top_k", |cx| approximate_top_k(cx, cx.tensor(4)?.to_int()?, 5)),
    ("stablehlo.dynamic_reduce_window", dynamic_reduce_window),
    ("stablehlo.dynamic_rng_bit_generator", |cx| random::bit_generator(cx, &cx.tensor(1)?.to_shape()?)),
    ("stablehlo.dynamic_top_k", |cx| top_k(cx.tensor(0)?, cx.tensor(1)?.to_int()? as usize, true)),
    ("stablehlo.shape_refinement_operand_wrapper", |cx| Ok(values![cx.operand(0)?.clone()])),
    ("TopK", |cx| top_k(cx.tensor(0)?, cx.result_shape(0)?.pop().unwrap_or(0), true)),
    ("xla.sdy.FuncResultSharding", unchanged),
    ("xla.sdy.PropagationBarrier", unchanged),
    ("xla.sdy.ShardingGroup", callbacks::no_data),
];

fn target(op: Op) -> Result<Target> {
    let name = op.attr("call_target_name").and_then(Attr::as_str).unwrap_or_default();
    match targets().find(|(known, _)| *known == name) {
        Some(&(_, target)) => Ok(target),
        None if name.starts_with("mhlo.")
            && crate::dialects::lookup(name).is_some()
            && op.attr("called_computations").and_then(Attr::as_array).is_none_or(<[Attr]>::is_empty) =>
        {
            Ok(encoded_op)
        }
        None if callbacks::calls_python(name) => {
            callbacks::check_gives_no_data(op).map(|()| callbacks::no_data as Target)
        }
        None if lapack::is_routine(name) => Ok(lapack::call),
        None => Err(unsupported!("the custom call @{name}")),
    }
}

fn call(cx: &mut Cx) -> Result<Values> {
    target(cx.op)?(cx)
}

fn unchanged(cx: &mut Cx) -> Result<Values> {
    Ok(cx.operands.into())
}

/// An MHLO op that StableHLO lacks travels as a custom call of its name.
fn encoded_op(cx: &mut Cx) -> Result<Values> {
    cx.delegate(cx.text("call_target_name")?, cx.operands, cx.find("mhlo.attributes").map_or(&[], Attr::fields))
}

/// The function that the call is given.
fn computation<'a>(cx: &Cx<'a>) -> Result<Op<'a>> {
    let symbol = cx.attr("called_computations")?.as_array().and_then(<[Attr]>::first);
    Ok(cx.op.module().op(cx.function_named(symbol.ok_or_else(|| invalid!("it names no computation"))?)?))
}

/// Exact, as it is on a CPU. The operands are the values, their indices, and an initial value for each,
/// and in the dynamic form `k`.
fn approximate_top_k(cx: &Cx, k: i64, operands: usize) -> Result<Values> {
    let comparator = computation(cx)?;
    let direction = match comparator.children().collect::<Vec<_>>()[..] {
        [compare, last]
            if compare.operands().eq(comparator.arguments().take(2)) && last.operands().eq(compare.results()) =>
        {
            compare.attr("comparison_direction").and_then(Attr::as_str)
        }
        _ => None,
    };
    let is_plain =
        operands_and_shapes(cx)?.0.len() == operands && option(cx, "aggregate_to_topk")?.as_bool() == Some(true);
    let Some(direction @ ("GT" | "LT")) = direction.filter(|_| is_plain) else {
        return Err(unsupported!("an @ApproxTopK that does not aggregate, or does more than compare one operand"));
    };
    let axis = whole_option(cx, "reduction_dim")?;
    let [values, labels] = [0, 1].map(|operand| kernels::swap_axes(cx.tensor(operand)?, axis, -1));
    let [values, places] = kernels::top_k(&values?, k as usize, direction == "GT")?;
    let labels = kernels::gather_axis(&labels?, &places, places.rank() - 1, places.rank() - 1)?;
    Ok(data([kernels::swap_axes(&values, axis, -1)?, kernels::swap_axes(&labels, axis, -1)?]))
}

/// The operands after the input and its initial value are the attributes of a `reduce_window`.
fn dynamic_reduce_window(cx: &mut Cx) -> Result<Values> {
    let op = computation(cx)?.region(0).and_then(|body| combiner(body.entry()?)?);
    let op = op.ok_or_else(|| unsupported!("a dynamic window whose reducer is not one plain op"))?;
    let list = |operand| indices(cx.tensor(operand)?);
    let windows = Window::listed(&cx.tensor(2)?.to_shape()?, &list(6)?, [&list(3)?, &list(4)?, &list(5)?])?;
    Ok(data([kernels::reduce_window(op, cx.tensor(0)?, &windows, cx.tensor(1)?)?]))
}

fn shape_assertion(cx: &mut Cx) -> Result<Values> {
    let mut message = cx.text_or("error_message", "a shape assertion does not hold")?.to_owned();
    for (index, size) in cx.tensors(1)?.into_iter().enumerate() {
        message = message.replace(&format!("{{{index}}}"), &size.to_string());
    }
    ensure!(cx.tensor(0)?.to_bool()?, "{message}");
    Ok(Values::new())
}
