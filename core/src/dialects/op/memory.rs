//! The buffers of a run: what each holds, and which of its elements hold nothing. Clones share them until one writes.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use smallvec::SmallVec;

use crate::ir::OpId;
use crate::kernels::{self, Places, StridedLayout};
use crate::tensor::{DType, Result, Tensor};

/// How many of the ops that wrote a buffer are remembered.
const MOST_WRITERS: usize = 8;
/// Buffers that no value refers to are dropped when all take twice what they did the last time, and this much more.
const SLACK_BYTES: usize = 1 << 20;
const BYTES_PER_ALLOCATION: usize = 256;

/// Counts a run's allocations, so a replay gives each the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BufferId(pub(crate) u64);

/// A memref: some elements of one allocation.
#[derive(Clone, Debug)]
pub struct BufferView {
    pub(crate) id: BufferId,
    pub(crate) dtype: DType,
    pub(crate) layout: StridedLayout,
    /// Tells the allocation that something still refers to it.
    tie: Arc<()>,
}

impl BufferView {
    pub fn id(&self) -> BufferId {
        self.id
    }

    pub(crate) fn places(&self) -> Places {
        Places::Strided(self.layout.clone())
    }

    pub(crate) fn shape(&self) -> &[usize] {
        &self.layout.shape
    }

    /// Another view of the same allocation.
    pub(crate) fn with_layout(&self, layout: StridedLayout) -> Self {
        Self { layout, id: self.id, dtype: self.dtype, tie: self.tie.clone() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lifetime {
    Heap,
    Stack,
    Argument,
    Global,
    Constant,
}

/// Why some elements hold no value.
#[derive(Clone, Debug)]
pub(crate) enum Lack {
    /// Nothing wrote them, in the buffer that this op made, though these ops wrote others.
    Unwritten { made_by: OpId, writers: SmallVec<[OpId; 2]> },
    /// What was written there is unknown or poison, because of this op.
    Unknown(OpId),
}

/// Which of some elements hold no value.
#[derive(Clone, Debug)]
pub(crate) struct Holes {
    pub flags: Vec<bool>,
    pub lack: Lack,
}

#[derive(Clone, Debug)]
struct Gaps {
    flags: Arc<Vec<bool>>,
    count: usize,
    /// `None` while they have only never been written.
    lack: Option<Lack>,
}

#[derive(Clone, Debug)]
pub(crate) struct Allocation {
    /// In the buffer's own shape, if that is dense.
    pub contents: Tensor,
    pub made_by: OpId,
    pub lifetime: Lifetime,
    pub freed_by: Option<OpId>,
    /// The latest last.
    pub writers: SmallVec<[OpId; 2]>,
    /// The last two steps that wrote it, the latest last. 0 for none.
    pub stored_at: [u64; 2],
    /// The offset of the latest store, if that was of one element.
    last_offset: Option<usize>,
    gaps: Option<Gaps>,
    tie: Weak<()>,
}

impl Allocation {
    pub(crate) fn is_referred_to(&self) -> bool {
        self.tie.strong_count() > 0
    }

    /// Holds these elements in place of its own.
    pub(crate) fn replace(&mut self, contents: Tensor) {
        self.contents = contents;
        self.gaps = None;
    }

    pub(crate) fn is_blank(&self) -> bool {
        self.writers.is_empty() && self.gaps.is_some()
    }

    /// Holds these elements in place of its own, none of them written yet.
    pub(crate) fn blank_out(&mut self, contents: Tensor) {
        let count = contents.len();
        self.gaps = (count > 0).then(|| Gaps { flags: vec![true; count].into(), count, lack: None });
        self.contents = contents;
    }

    /// `None` if each of the places holds a value.
    pub(crate) fn holes(&self, places: &Places) -> Result<Option<Holes>> {
        let Some(gaps) = &self.gaps else { return Ok(None) };
        let mut flags = Vec::new();
        places.visit(self.contents.len(), |offset| flags.push(gaps.flags[offset]))?;
        let unwritten = || Lack::Unwritten { made_by: self.made_by, writers: self.writers.clone() };
        Ok(flags.contains(&true).then(|| Holes { flags, lack: gaps.lack.clone().unwrap_or_else(unwritten) }))
    }

    /// Takes note that `writer` has written the places. Of `holes`, one flag may stand for all.
    pub(crate) fn mark(&mut self, writer: OpId, places: &Places, holes: Option<&Holes>) -> Result<()> {
        if self.writers.last() != Some(&writer) {
            self.writers.retain(|known| *known != writer);
            self.writers.push(writer);
            self.writers.drain(..self.writers.len().saturating_sub(MOST_WRITERS));
        }
        let len = self.contents.len();
        self.last_offset = None;
        if places.len() == 1 {
            places.visit(len, |offset| self.last_offset = Some(offset))?;
        }
        if self.gaps.is_none() && holes.is_none() {
            return Ok(());
        }
        let gaps = self.gaps.get_or_insert_with(|| Gaps { flags: vec![false; len].into(), count: 0, lack: None });
        let flags = Arc::make_mut(&mut gaps.flags);
        let mut written = holes.map_or(&[false][..], |holes| &holes.flags).iter().cycle();
        places.visit(len, |offset| {
            let is_hole = written.next() == Some(&true);
            gaps.count =
                gaps.count + usize::from(is_hole) - usize::from(std::mem::replace(&mut flags[offset], is_hole));
        })?;
        // What is unknown must not pass for never written, which would be the program's fault.
        if let Some(holes) = holes.filter(|_| !matches!(gaps.lack, Some(Lack::Unknown(_)))) {
            gaps.lack = Some(holes.lack.clone());
        }
        self.gaps.take_if(|gaps| gaps.count == 0);
        Ok(())
    }
}

/// A buffer as it now is.
#[derive(Clone, Debug)]
pub struct BufferState {
    /// An element that holds no value is NaN if it is a float, and else 0.
    pub tensor: Tensor,
    /// How many elements hold no value.
    pub holes: usize,
    /// The op whose unknown or undefined result is in those, unless they were never written.
    pub spoiled_by: Option<OpId>,
    pub made_by: OpId,
    pub freed_by: Option<OpId>,
    /// The op that last wrote any of its allocation.
    pub last_writer: Option<OpId>,
    /// The row-major index of the element that this wrote, if it wrote just one, and one of this view's.
    pub last_element: Option<usize>,
    /// How many steps had been taken after the last store before the present step.
    pub earlier_store: Option<u64>,
}

/// An op's use of an allocation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BufferUse {
    pub id: BufferId,
    pub is_read: bool,
    /// How many elements were stored.
    pub written: usize,
}

impl BufferUse {
    pub(crate) fn add(&mut self, other: &Self) {
        self.is_read |= other.is_read;
        self.written = self.written.saturating_add(other.written);
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Memory {
    allocations: Arc<BTreeMap<BufferId, Allocation>>,
    /// By the op that defines the global.
    globals: Arc<BTreeMap<OpId, Arc<BufferView>>>,
    /// For each op that read what was never written, the ops that wrote the rest of that buffer.
    short_writers: Arc<BTreeMap<OpId, SmallVec<[OpId; 2]>>>,
    made: u64,
    bytes: usize,
    swept_bytes: usize,
    /// Of buffers made since the machine last took this.
    pub fresh_bytes: usize,
    pub(super) step: u64,
    /// What the current step has read and written.
    pub uses: SmallVec<[BufferUse; 4]>,
    /// Once the run is over, the buffer that each result was read from, if any.
    pub returned: Vec<Option<BufferId>>,
}

impl Memory {
    pub(crate) fn begin_step(&mut self, step: u64) {
        self.step = step;
        self.uses.clear();
    }

    /// A dense view of a new allocation.
    pub(crate) fn allocate(&mut self, contents: Tensor, made_by: OpId, lifetime: Lifetime) -> BufferView {
        let weight = |contents: &Tensor| contents.bytes() + BYTES_PER_ALLOCATION;
        let allocations = Arc::make_mut(&mut self.allocations);
        if self.bytes > 2 * self.swept_bytes + SLACK_BYTES {
            allocations.retain(|_, allocation| allocation.is_referred_to());
            self.swept_bytes = allocations.values().map(|allocation| weight(&allocation.contents)).sum();
            self.bytes = self.swept_bytes;
        }
        self.bytes += weight(&contents);
        self.fresh_bytes += contents.bytes();
        self.made += 1;
        let layout = StridedLayout::dense(contents.shape());
        let view = BufferView { id: BufferId(self.made), dtype: contents.dtype(), layout, tie: Arc::default() };
        let tie = Arc::downgrade(&view.tie);
        let writers = SmallVec::new();
        let allocation = Allocation {
            contents,
            made_by,
            lifetime,
            freed_by: None,
            writers,
            stored_at: [0; 2],
            last_offset: None,
            gaps: None,
            tie,
        };
        allocations.insert(view.id, allocation);
        view
    }

    pub(crate) fn get(&self, id: BufferId) -> Option<&Allocation> {
        self.allocations.get(&id)
    }

    pub(crate) fn get_mut(&mut self, id: BufferId) -> Option<&mut Allocation> {
        Arc::make_mut(&mut self.allocations).get_mut(&id)
    }

    pub(crate) fn note_use(&mut self, used: BufferUse) {
        match self.uses.iter_mut().find(|known| known.id == used.id) {
            Some(known) => known.add(&used),
            None => self.uses.push(used),
        }
    }

    /// The globals that have been asked for, by the ops that define them.
    pub(crate) fn globals(&self) -> &BTreeMap<OpId, Arc<BufferView>> {
        &self.globals
    }

    pub(crate) fn add_global(&mut self, global: OpId, view: Arc<BufferView>) {
        Arc::make_mut(&mut self.globals).insert(global, view);
    }

    /// `None` unless the op has read what was never written.
    pub(crate) fn short_writers(&self, reader: OpId) -> Option<&[OpId]> {
        Some(self.short_writers.get(&reader)?)
    }

    pub(super) fn note_short_writers(&mut self, reader: OpId, writers: &[OpId]) {
        if !self.short_writers.contains_key(&reader) {
            Arc::make_mut(&mut self.short_writers).insert(reader, writers.into());
        }
    }

    /// Makes a view's elements unknown, or those of every buffer that may be written.
    pub(crate) fn spoil(&mut self, view: Option<&BufferView>, cause: OpId) {
        let holes = Holes { flags: vec![true], lack: Lack::Unknown(cause) };
        let ids = view.map_or(BufferId(0)..=BufferId(u64::MAX), |view| view.id..=view.id);
        let chosen = Arc::make_mut(&mut self.allocations).range_mut(ids).map(|(_, allocation)| allocation);
        for allocation in chosen.filter(|allocation| allocation.lifetime != Lifetime::Constant) {
            let whole = Places::Strided(StridedLayout::dense(&[allocation.contents.len()]));
            let part = view.filter(|view| view.dtype == allocation.contents.dtype());
            if part.is_none_or(|view| allocation.mark(cause, &view.places(), Some(&holes)).is_err()) {
                _ = allocation.mark(cause, &whole, Some(&holes));
            }
        }
    }

    /// What the buffers that are still referred to hold.
    pub(crate) fn tensors(&self) -> impl Iterator<Item = &Tensor> {
        self.allocations.values().filter(|it| it.is_referred_to()).map(|allocation| &allocation.contents)
    }

    /// `None` once nothing refers to the buffer any more, and for a view that is not within it.
    pub(crate) fn state(&self, view: &BufferView) -> Option<BufferState> {
        let allocation = self.get(view.id).filter(|allocation| allocation.contents.dtype() == view.dtype)?;
        let places = view.places();
        let mut tensor = places.read(&allocation.contents, view.shape()).ok()?;
        let holes = allocation.holes(&places).ok()?;
        if let Some(holes) = &holes {
            let flags = Tensor::from_bools(view.shape(), holes.flags.iter().copied()).ok()?;
            let filler = Tensor::from_floats(view.dtype, &[], &[if view.dtype.is_float() { f64::NAN } else { 0.0 }]);
            tensor = kernels::select(&flags, &filler.ok()?, &tensor).ok()?;
        }
        let mut last_element = None;
        if let Some(last) = allocation.last_offset {
            let mut elements = 0..;
            let find = |offset| last_element = elements.next().filter(|_| offset == last).or(last_element);
            places.visit(allocation.contents.len(), find).ok()?;
        }
        Some(BufferState {
            tensor,
            holes: holes.iter().flat_map(|holes| &holes.flags).filter(|&&is_hole| is_hole).count(),
            spoiled_by: holes.and_then(|holes| if let Lack::Unknown(cause) = holes.lack { Some(cause) } else { None }),
            made_by: allocation.made_by,
            freed_by: allocation.freed_by,
            last_writer: allocation.writers.last().copied(),
            last_element,
            earlier_store: allocation.stored_at.into_iter().rfind(|step| (1..self.step).contains(step)),
        })
    }
}
