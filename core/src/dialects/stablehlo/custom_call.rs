//! The custom calls whose meaning is public.

use super::rounds::combiner;
use super::{indices, random, top_k};
use crate::dialects::check::{self, Tolerance};
use crate::dialects::op::*;

pub(super) const OPS: &[OpDef] = &[OpDef::many("custom_call", call).only_if(|op| target(op).map(drop))];

type Target = fn(&mut Cx) -> Result<Values>;

pub(in crate::dialects) const TARGETS: &[(&str, Target)] = &[
    ("check.eq", |cx| Ok(values![truth(check::operands(cx, Tolerance::Absolute(1e-4))?)?.into()])),
    ("check.expect_almost_eq", |cx| check::expect(cx, Tolerance::Absolute(1e-3))),
    ("check.expect_close", |cx| check::expect(cx, Tolerance::Ulps(0, 3))),
    ("check.expect_eq", |cx| check::expect(cx, Tolerance::Absolute(0.0))),
    ("annotate_device_placement", unchanged),
    ("LayoutConstraint", unchanged),
    ("shape_assertion", shape_assertion),
    ("Sharding", unchanged),
    ("stablehlo.dynamic_reduce_window", dynamic_reduce_window),
    ("stablehlo.dynamic_rng_bit_generator", |cx| random::bit_generator(cx, &cx.tensor(1)?.to_shape()?)),
    ("stablehlo.dynamic_top_k", |cx| top_k(cx.tensor(0)?, cx.tensor(1)?.to_int()? as usize, true)),
    ("stablehlo.shape_refinement_operand_wrapper", |cx| Ok(values![cx.operand(0)?.clone()])),
    ("TopK", |cx| top_k(cx.tensor(0)?, cx.result_shape(0)?.pop().unwrap_or(0), true)),
    ("xla.sdy.FuncResultSharding", unchanged),
];

fn target(op: Op) -> Result<Target> {
    let name = op.attr("call_target_name").and_then(Attr::as_str).unwrap_or_default();
    match TARGETS.iter().find(|(known, _)| *known == name) {
        Some(&(_, target)) => Ok(target),
        None if name.starts_with("mhlo.")
            && crate::dialects::lookup(name).is_some()
            && op.attr("called_computations").and_then(Attr::as_array).is_none_or(<[Attr]>::is_empty) =>
        {
            Ok(encoded_op)
        }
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

/// The operands after the input and its initial value are the attributes of a `reduce_window`.
fn dynamic_reduce_window(cx: &mut Cx) -> Result<Values> {
    let reducer = cx.attr("called_computations")?.as_array().and_then(<[Attr]>::first);
    let reducer = cx.function_named(reducer.ok_or_else(|| invalid!("it names no reducer"))?)?;
    let op = cx.op.module().op(reducer).region(0).and_then(|body| combiner(body.entry()?)?);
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
