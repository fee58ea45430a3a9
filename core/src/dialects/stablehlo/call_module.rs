//! `tf.XlaCallModule`, and the calls that its module makes back to TensorFlow's functions.
//!
//! The parser has linked a serialized module already, and named its entry as TensorFlow's own pass does.

use super::call_options::operands_and_shapes;
use crate::dialects::op::*;
use crate::ir::{ENTRY_FUNCTION, TF_CALLEE};

pub(in crate::dialects) const CALL_MODULE: OpDef = OpDef::control("XlaCallModule", call_module).only_if(has_entry);
/// Stands in for `stablehlo.custom_call @tf.call_tf_function`.
pub(super) const CALL_BACK: OpDef = OpDef::control("custom_call", call_back).only_if(has_callee);

fn has_entry(op: Op) -> Result<()> {
    op.attr(ENTRY_FUNCTION).map(drop).ok_or_else(|| unsupported!("tf.XlaCallModule whose module could not be read"))
}

fn callee(op: Op<'_>) -> Result<&Attr> {
    let callee = op.setting(TF_CALLEE);
    callee.ok_or_else(|| unsupported!("a call of a TensorFlow function that is not in the module"))
}

fn has_callee(op: Op) -> Result<()> {
    callee(op).map(drop)
}

/// Before its operands, a module may take the index of its platform, the sizes of its shapes, and tokens.
fn call_module(cx: &mut Cx) -> Result<Next> {
    let function = cx.function(ENTRY_FUNCTION)?;
    let list = |name| cx.op.setting(name).and_then(Attr::as_array).unwrap_or_default();
    let mut platforms = Some(list("platforms")).filter(|platforms| platforms.len() > 1);
    let mut sizes = list("dim_args_spec").iter();
    let parameters = cx.op.module().op(function).arguments();
    let leading = parameters.len().saturating_sub(cx.operands.len());
    let mut arguments = Values::new();
    for parameter in parameters.take(leading) {
        let number = if parameter.ty().is_token() {
            arguments.push(Datum::Token);
            continue;
        } else if let Some(platforms) = platforms.take() {
            let cpu = platforms.iter().position(|name| name.as_str() == Some("CPU"));
            cpu.ok_or_else(|| unsupported!("a module that was not built for the CPU"))?
        } else {
            size_named(cx, sizes.next().ok_or_else(|| invalid!("its module takes more arguments than it is given"))?)?
        };
        arguments.push(size_scalar(DType::of(parameter.ty()).unwrap_or(DType::I32), number)?.into());
    }
    arguments.extend(cx.operands.iter().cloned());
    Next::start(CallAcrossTokens(Some((function, arguments))))
}

/// `"1.0"` is the size of the first axis of the second operand.
fn size_named(cx: &Cx, place: &Attr) -> Result<usize> {
    let size = || {
        let (operand, axis) = place.as_str()?.split_once('.')?;
        cx.tensor(operand.parse().ok()?).ok()?.shape().get(axis.parse::<usize>().ok()?).copied()
    };
    size().ok_or_else(|| invalid!("{place} in dim_args_spec names no size"))
}

fn call_back(cx: &mut Cx) -> Result<Next> {
    let function = cx.function_named(callee(cx.op)?)?;
    let (operands, _) = operands_and_shapes(cx)?;
    Next::start(CallAcrossTokens(Some((function, without_tokens(operands).collect()))))
}

fn without_tokens(data: &[Datum]) -> impl Iterator<Item = Datum> {
    data.iter().filter(|datum| !matches!(datum, Datum::Token)).cloned()
}

/// A call that is yet to be made. XLA orders effects with leading tokens, which TensorFlow's side does not have.
#[derive(Clone)]
struct CallAcrossTokens(Option<(OpId, Values)>);

impl Control for CallAcrossTokens {
    fn resume(&mut self, cx: &mut Cx, mut answer: Values) -> Result<Next> {
        if let Some((function, arguments)) = self.0.take() {
            return Ok(Next::Call(function, arguments));
        }
        let extra = answer.len().saturating_sub(cx.op.results().len());
        answer.drain(..extra);
        let tokens = cx.op.results().take_while(|result| result.ty().is_token()).map(|_| Datum::Token);
        Ok(Next::Done(tokens.chain(without_tokens(&answer)).collect()))
    }
}
