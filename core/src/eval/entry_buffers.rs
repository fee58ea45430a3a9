//! An entry that takes or returns buffers is run on tensors, and gives tensors, like any other.

use std::sync::Arc;

use crate::dialects::op::*;
use crate::ir::TypeKind;
use crate::tensor::to_shape;

/// The arguments that are buffers, each with whether it is only there to be written.
#[derive(Clone, Default)]
pub(super) struct EntryBuffers(Vec<(Arc<BufferView>, bool)>);

impl EntryBuffers {
    /// `None` unless the argument is a buffer. Without an input it holds nothing, and stands for a result.
    pub(super) fn bind(&mut self, cx: &mut Cx, argument: Value, given: Option<&Datum>) -> Result<Option<Datum>> {
        let view = Arc::new(match (argument.ty().kind(), given) {
            (TypeKind::MemRef(_), Some(Datum::Tensor(tensor))) => {
                cx.allocate_with(argument, tensor.clone().into(), Lifetime::Argument)?
            }
            (TypeKind::MemRef(shaped), None) if let Some(Ok(shape)) = shaped.shape.as_deref().map(to_shape) => {
                cx.allocate(argument, &shape, Lifetime::Argument)?
            }
            _ => return Ok(None),
        });
        self.0.push((view.clone(), given.is_none()));
        Ok(Some(Datum::Buffer(view)))
    }

    /// What the entry has returned, and then what it has left in the arguments that stand for results. If there are
    /// neither, it is what it has left in every buffer.
    pub(super) fn results(&self, cx: &mut Cx, mut results: Values) -> Result<Values> {
        let takes_all = results.is_empty() && self.0.iter().all(|(_, is_result)| !is_result);
        let written = self.0.iter().filter(|(_, is_result)| takes_all || *is_result);
        results.extend(written.map(|(view, _)| Datum::Buffer(view.clone())));
        cx.world.memory.returned = results.iter().map(|result| result.as_buffer().map(|view| view.id)).collect();
        let end =
            cx.op.children().filter(|op| op.is_terminator() && op.successors().len() == 0).last().unwrap_or(cx.op);
        let cx = &mut Cx { op: end, world: cx.world, scope: cx.scope, ..*cx };
        for result in &mut results {
            let Some(view) = result.as_buffer() else { continue };
            *result = match read(cx, view) {
                Ok(tensor) => tensor.into(),
                Err(Error::Unknown(cause)) => Datum::Unknown(cause),
                Err(cause @ (Error::UndefinedBehaviour(_) | Error::Unsupported(_))) => {
                    let is_undefined = matches!(cause, Error::UndefinedBehaviour(_));
                    cx.note(if is_undefined { NoteKind::Undefined } else { NoteKind::Unsupported }, || {
                        cause.to_string()
                    });
                    Datum::Unknown(end.id())
                }
                Err(cause) => return Err(cause),
            };
        }
        Ok(results)
    }
}

fn read(cx: &mut Cx, view: &BufferView) -> Result<Tensor> {
    if cx.live(view, "returns")?.lifetime == Lifetime::Stack {
        return Err(Error::UndefinedBehaviour("it returns a buffer that is on the stack".into()));
    }
    let contents = cx.load_whole(view)?;
    cx.defined(contents)
}
