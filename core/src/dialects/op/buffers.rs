//! How an op makes, reads, writes and frees buffers, with every access checked.
//!
//! A read of what was never written is poison rather than a stop: lowerings do copy such elements, and drop them later.

use std::sync::Arc;

use super::memory::{Allocation, BufferUse, BufferView, Holes, Lack, Lifetime};
use super::{Cx, Datum, NoteKind, Values, values};
use crate::ir::{Type, Value};
use crate::kernels::{Places, StridedLayout, effort};
use crate::tensor::{Error, Result, Tensor, invalid, unsupported};

/// Elements that were read, or are to be written.
pub(crate) struct Cells {
    pub tensor: Tensor,
    pub holes: Option<Holes>,
}

impl From<Tensor> for Cells {
    fn from(tensor: Tensor) -> Self {
        Self { tensor, holes: None }
    }
}

impl From<BufferView> for Datum {
    fn from(view: BufferView) -> Self {
        Self::Buffer(Arc::new(view))
    }
}

/// The layout that a type asks for. What it leaves open is as in a dense buffer.
fn declared_layout(ty: &Type, shape: &[usize]) -> Option<StridedLayout> {
    let (strides, offset) = ty.strides().filter(|(strides, _)| strides.len() == shape.len())?;
    let mut layout = StridedLayout { offset: offset.unwrap_or(0), ..StridedLayout::dense(shape) };
    let mut spanned = 1;
    for axis in (0..shape.len()).rev() {
        layout.strides[axis] = strides[axis].unwrap_or(spanned);
        spanned = spanned.max(layout.strides[axis].saturating_mul(shape[axis] as i64));
    }
    Some(layout).filter(|layout| *layout != StridedLayout::dense(shape))
}

impl<'a> Cx<'a> {
    pub(crate) fn buffer(&self, index: usize) -> Result<&'a BufferView> {
        let operand = self.operand(index)?;
        operand.as_buffer().ok_or_else(|| invalid!("operand {index} should be a buffer, not {operand}"))
    }

    /// The shape of an operand that is a tensor or a buffer.
    pub(crate) fn shape_of(&self, index: usize) -> Result<&'a [usize]> {
        self.operand(index)?.as_buffer().map_or_else(|| Ok(self.tensor(index)?.shape()), |view| Ok(view.shape()))
    }

    /// A buffer for a value of a memref type, with nothing written to it.
    pub(crate) fn allocate(&mut self, value: Value, shape: &[usize], lifetime: Lifetime) -> Result<BufferView> {
        let layout = declared_layout(value.ty(), shape);
        let span =
            layout.as_ref().map(|layout| layout.reach().map_or(0, |[_, most]| most + 1).clamp(0, 1 << 62) as usize);
        let contents = Tensor::zeros(self.element_of(value)?, span.as_ref().map_or(shape, std::slice::from_ref))?;
        effort::spend(&[contents.bytes()])?;
        let view = self.world.memory.allocate(contents.clone(), self.op.id(), lifetime);
        self.allocation_mut(&view)?.blank_out(contents);
        Ok(layout.map_or(view.clone(), |layout| view.with_layout(layout)))
    }

    /// Like [`Self::allocate`], for a buffer that holds these elements from the start.
    pub(crate) fn allocate_with(&mut self, value: Value, contents: Cells, lifetime: Lifetime) -> Result<BufferView> {
        let view = self.allocate(value, contents.tensor.shape(), Lifetime::Heap)?;
        let tensor = crate::kernels::convert(&contents.tensor, view.dtype)?;
        self.store(&view, &view.places(), &Cells { tensor, ..contents })?;
        let allocation = self.allocation_mut(&view)?;
        allocation.lifetime = lifetime;
        allocation.writers.clear();
        Ok(view)
    }

    pub(crate) fn allocation_mut(&mut self, view: &BufferView) -> Result<&mut Allocation> {
        self.world.memory.get_mut(view.id).ok_or_else(|| invalid!("the buffer is not of this run"))
    }

    /// `verb` says what the op does to it.
    pub(crate) fn live(&self, view: &BufferView, verb: &str) -> Result<&Allocation> {
        let allocation = self.world.memory.get(view.id).ok_or_else(|| invalid!("the buffer is not of this run"))?;
        let Some(freer) = allocation.freed_by else { return Ok(allocation) };
        let line = self.op.module().op(freer).line();
        Err(Error::UndefinedBehaviour(format!("it {verb} a buffer that was freed at line {line}")))
    }

    fn accessed(&self, view: &BufferView, verb: &str) -> Result<&Allocation> {
        let allocation = self.live(view, verb)?;
        let held = allocation.contents.dtype();
        if held == view.dtype { Ok(allocation) } else { Err(unsupported!("using memory of {held} as {}", view.dtype)) }
    }

    /// `places` are within the view's allocation, and `shape` has as many elements.
    pub(crate) fn load(&mut self, view: &BufferView, places: &Places, shape: &[usize]) -> Result<Cells> {
        let allocation = self.accessed(view, "reads")?;
        let contents = Cells { tensor: places.read(&allocation.contents, shape)?, holes: allocation.holes(places)? };
        self.world.memory.note_use(BufferUse { id: view.id, is_read: true, written: 0 });
        Ok(contents)
    }

    pub(crate) fn load_whole(&mut self, view: &BufferView) -> Result<Cells> {
        self.load(view, &view.places(), view.shape())
    }

    pub(crate) fn store(&mut self, view: &BufferView, places: &Places, contents: &Cells) -> Result<()> {
        if self.accessed(view, "writes")?.lifetime == Lifetime::Constant {
            return Err(Error::UndefinedBehaviour("it writes to a buffer that is read-only".into()));
        }
        let writer = self.op.id();
        let step = self.world.memory.step;
        let allocation = self.allocation_mut(view)?;
        if allocation.stored_at[1] != step {
            allocation.stored_at = [allocation.stored_at[1], step];
        }
        places.write(&mut allocation.contents, &contents.tensor)?;
        allocation.mark(writer, places, contents.holes.as_ref())?;
        self.world.memory.note_use(BufferUse { id: view.id, is_read: false, written: places.len() });
        Ok(())
    }

    /// Writes one number to all the places, or a tensor's elements in order. If it is unknown, so are they.
    pub(crate) fn store_datum(&mut self, view: &BufferView, places: &Places, datum: &Datum) -> Result<()> {
        let (tensor, holes) = match datum {
            Datum::Unknown(cause) => {
                (Tensor::zeros(view.dtype, &[])?, Some(Holes { flags: vec![true], lack: Lack::Unknown(*cause) }))
            }
            known => (known.tensor()?.clone(), None),
        };
        let is_spread = tensor.rank() == 0 && places.len() != 1;
        let tensor = if is_spread { crate::kernels::broadcast_to(&tensor, &[places.len()])? } else { tensor };
        self.store(view, places, &Cells { tensor, holes })
    }

    pub(crate) fn free(&mut self, view: &BufferView) -> Result<()> {
        if let Lifetime::Stack | Lifetime::Global | Lifetime::Constant = self.live(view, "frees")?.lifetime {
            return Err(Error::UndefinedBehaviour("it frees a buffer that is not on the heap".into()));
        }
        self.allocation_mut(view)?.freed_by = Some(self.op.id());
        Ok(())
    }

    /// The op to blame for this one's reading such elements. If that is this one, it gets its note.
    pub(crate) fn cause_of(&mut self, lack: &Lack) -> crate::ir::OpId {
        let (made_by, writers) = match lack {
            Lack::Unknown(cause) => return *cause,
            Lack::Unwritten { made_by, writers } => (self.op.module().op(*made_by), writers),
        };
        self.world.memory.note_short_writers(self.op.id(), writers);
        let verb = if self.op.is_terminator() { "returns" } else { "reads" };
        self.note(NoteKind::Undefined, || {
            let name = made_by.result(0).map_or("an argument".into(), |buffer| format!("%{}", buffer.name()));
            format!(
                "it {verb} uninitialized memory: elements of {name} (line {}) that were never written",
                made_by.line()
            )
        });
        self.op.id()
    }

    /// Fails if some element holds no value.
    pub(crate) fn defined(&mut self, contents: Cells) -> Result<Tensor> {
        contents.holes.map_or(Ok(contents.tensor), |holes| Err(Error::Unknown(self.cause_of(&holes.lack))))
    }

    /// All of an operand that is a tensor or a buffer.
    pub(crate) fn elements(&mut self, index: usize) -> Result<Tensor> {
        let Some(view) = self.operand(index)?.as_buffer() else { return self.tensor(index).cloned() };
        let contents = self.load_whole(view)?;
        self.defined(contents)
    }

    /// Writes a result to the operand that is its destination if that is a buffer, and else gives it.
    pub(crate) fn deliver(&mut self, destination: usize, contents: Cells) -> Result<Values> {
        let [has, takes] = [contents.tensor.shape(), self.shape_of(destination)?];
        if has != takes {
            let [has, takes] = [has, takes].map(crate::tensor::shape_text);
            return Err(Error::UndefinedBehaviour(format!("it writes {has} elements to a destination of {takes}")));
        }
        match self.operand(destination)?.as_buffer() {
            Some(view) => self.store(view, &view.places(), &contents).map(|()| Values::new()),
            None => Ok(values![self.defined(contents)?.into()]),
        }
    }
}
