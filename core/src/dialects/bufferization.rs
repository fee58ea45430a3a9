//! The `bufferization` dialect: the seams between tensors and buffers, and deallocation by ownership.

use super::op::*;
use crate::ir::Use;

pub(super) const DIALECT: Dialect = Dialect { names: &["bufferization"], tables: &[OPS] };

const OPS: &[OpDef] = &[
    OpDef::one("alloc_tensor", |cx| match cx.op.is_blank() {
        true => Tensor::zeros(cx.result_element(0)?, &cx.sized_result(0)?),
        false => cx.tensor(0).cloned(),
    }),
    OpDef::many("clone", |cx| cx.load_whole(cx.buffer(0)?).and_then(|contents| in_new_buffer(cx, contents))),
    OpDef::many("dealloc", deallocate).writing(),
    OpDef::many("dealloc_tensor", |_| Ok(Values::new())).lenient(),
    OpDef::many("materialize_in_destination", |cx| cx.deliver(1, cx.tensor(0)?.clone().into())).writing(),
    OpDef::many("to_buffer", |cx| in_new_buffer(cx, cx.tensor(0)?.clone().into())),
    OpDef::many("to_memref", |cx| in_new_buffer(cx, cx.tensor(0)?.clone().into())),
    OpDef::one("to_tensor", to_tensor),
];

fn in_new_buffer(cx: &mut Cx, contents: Cells) -> Result<Values> {
    Ok(values![cx.allocate_with(cx.result(0)?, contents, Lifetime::Heap)?.into()])
}

/// A buffer that was never written may well become a tensor that is only written into.
fn to_tensor(cx: &mut Cx) -> Result<Tensor> {
    let contents = cx.load_whole(cx.buffer(0)?)?;
    let reads = |Use { op, operand }| op.is_terminator() || op.is_structured() && op.reads_elements(operand);
    let is_blank = cx.live(cx.buffer(0)?, "reads")?.is_blank();
    if is_blank && !cx.result(0)?.uses().any(reads) { Ok(contents.tensor) } else { cx.defined(contents) }
}

/// Frees each buffer that is owned and not retained, once. A result says whether a retained one is owned.
fn deallocate(cx: &mut Cx) -> Result<Values> {
    let listed = cx.operands.len().saturating_sub(cx.op.results().len()) / 2;
    let retained: Vec<_> = (2 * listed..cx.operands.len()).map(|it| Ok(cx.buffer(it)?.id)).collect::<Result<_>>()?;
    let mut owned = Vec::new();
    for position in 0..listed {
        let view = cx.buffer(position)?;
        if cx.operand(listed + position)?.holds()? && !owned.contains(&view.id) {
            owned.push(view.id);
            if !retained.contains(&view.id) {
                cx.free(view)?;
            }
        }
    }
    retained.iter().map(|id| truth(owned.contains(id)).map(Datum::from)).collect()
}
