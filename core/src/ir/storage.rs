//! The arrays behind a module, and the ids that index them.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::alias_spans::AliasSpans;
use super::{Attr, Block, Diagnostic, NamedAttr, Op, Region, Type, Value};
use crate::source::{Source, Span};

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident),*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub(crate) u32);

        impl $name {
            pub fn new(index: usize) -> Self {
                Self(index as u32)
            }

            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids!(
    /// An op's place in pre-order.
    OpId,
    RegionId,
    BlockId,
    ValueId
);

/// How far an op's reading can be trusted. Only exact ops may be evaluated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fidelity {
    Exact,
    /// An unknown custom form, scanned for values, regions and types.
    Approximate,
    /// Part of its text could not be read.
    Damaged,
}

/// A run of entries in one of the module's arrays.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct IndexRun {
    pub start: u32,
    pub end: u32,
}

impl IndexRun {
    pub(crate) fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    pub(crate) fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Clone, Debug)]
pub(crate) struct OpData {
    /// Index into `Module::names`.
    pub name: u32,
    pub block: Option<BlockId>,
    /// One past the last op nested in this one.
    pub subtree_end: u32,
    pub span: Span,
    pub location: Span,
    pub operands: IndexRun,
    pub results: IndexRun,
    pub attrs: IndexRun,
    pub regions: IndexRun,
    pub successors: IndexRun,
    pub fidelity: Fidelity,
    pub implicit: bool,
}

impl OpData {
    /// An exact op that has nothing yet, and is in no block.
    #[inline]
    pub(crate) fn bare(name: u32, id: OpId, span: Span) -> Self {
        let none = IndexRun::default();
        Self {
            name,
            block: None,
            subtree_end: id.0 + 1,
            span,
            location: Span::default(),
            operands: none,
            results: none,
            attrs: none,
            regions: none,
            successors: none,
            fidelity: Fidelity::Exact,
            implicit: false,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct RegionData {
    pub op: OpId,
    pub blocks: Vec<BlockId>,
}

#[derive(Clone, Debug)]
pub(crate) struct BlockData {
    pub region: RegionId,
    pub label: Span,
    pub arguments: IndexRun,
    pub ops: Vec<OpId>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Owner {
    Op(OpId),
    Block(BlockId),
    Nobody,
}

#[derive(Clone, Debug)]
pub(crate) struct ValueData {
    pub owner: Owner,
    pub ty: Type,
    /// The name without its `%`; empty where the text gives none.
    pub name: Span,
    /// The `1` of `%x#1`.
    pub number: Option<u32>,
    pub location: Span,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Successor {
    pub block: BlockId,
    /// Which of the op's operands it receives.
    pub operands: IndexRun,
}

/// For each value, its uses as (op, operand index).
pub(crate) struct UseIndex {
    pub starts: Vec<u32>,
    pub uses: Vec<(OpId, u32)>,
}

/// Everything read from one section of a source, errors included.
pub struct Module {
    pub(crate) source: Arc<Source>,
    pub(crate) span: Span,
    pub(crate) names: Vec<Box<str>>,
    pub(crate) ops: Vec<OpData>,
    pub(crate) regions: Vec<RegionData>,
    pub(crate) blocks: Vec<BlockData>,
    pub(crate) values: Vec<ValueData>,
    pub(crate) operands: Vec<ValueId>,
    pub(crate) attrs: Vec<NamedAttr>,
    pub(crate) region_lists: Vec<RegionId>,
    pub(crate) successors: Vec<Successor>,
    /// What each `#name` and `!name` stands for.
    pub(crate) aliases: FxHashMap<Box<str>, Attr>,
    pub(crate) location_aliases: AliasSpans,
    /// The whole definition of each alias of any kind.
    pub(crate) alias_spans: AliasSpans,
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) linked: Vec<super::LinkedModule>,
    pub(crate) is_sketch: bool,
    /// In a sketch, how many operands an op has of its own, if former ones follow them.
    pub(crate) own_operands: FxHashMap<OpId, usize>,
    /// In a sketch, the names of the values that its text lacks.
    pub(crate) given_names: FxHashMap<ValueId, String>,
    /// For each name, its row in the table of op facts. `ops` fills it in when first asked.
    pub(crate) fact_rows: OnceLock<Box<[u16]>>,
    /// Likewise, its row among the motifs.
    pub(crate) motif_rows: OnceLock<Box<[Option<u8>]>>,
    use_index: OnceLock<UseIndex>,
    symbols: OnceLock<FxHashMap<Box<str>, Vec<OpId>>>,
}

impl Module {
    pub(crate) fn empty(source: Arc<Source>, span: Span) -> Self {
        Self {
            source,
            span,
            names: Vec::new(),
            ops: Vec::new(),
            regions: Vec::new(),
            blocks: Vec::new(),
            values: Vec::new(),
            operands: Vec::new(),
            attrs: Vec::new(),
            region_lists: Vec::new(),
            successors: Vec::new(),
            aliases: FxHashMap::default(),
            location_aliases: AliasSpans::default(),
            alias_spans: AliasSpans::default(),
            diagnostics: Vec::new(),
            linked: Vec::new(),
            is_sketch: false,
            own_operands: FxHashMap::default(),
            given_names: FxHashMap::default(),
            fact_rows: OnceLock::new(),
            motif_rows: OnceLock::new(),
            use_index: OnceLock::new(),
            symbols: OnceLock::new(),
        }
    }

    pub fn source(&self) -> &Arc<Source> {
        &self.source
    }

    /// The part of the source that this module was read from.
    pub fn span(&self) -> Span {
        self.span
    }

    /// Errors and warnings, in source order.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// True for a module that was put together only to be drawn, such as a merged diff. It is no program.
    pub fn is_sketch(&self) -> bool {
        self.is_sketch
    }

    pub fn root(&self) -> Op<'_> {
        self.op(OpId(0))
    }

    pub fn op(&self, id: OpId) -> Op<'_> {
        Op { module: self, id }
    }

    pub(crate) fn region(&self, id: RegionId) -> Region<'_> {
        Region { module: self, id }
    }

    pub(crate) fn block(&self, id: BlockId) -> Block<'_> {
        Block { module: self, id }
    }

    pub fn value(&self, id: ValueId) -> Value<'_> {
        Value { module: self, id }
    }

    /// Every op in pre-order, the root first.
    pub fn ops(&self) -> impl ExactSizeIterator<Item = Op<'_>> + DoubleEndedIterator + Clone {
        (0..self.ops.len() as u32).map(|index| self.op(OpId(index)))
    }

    /// Every result, block argument and undefined value.
    pub fn values(&self) -> impl ExactSizeIterator<Item = Value<'_>> + Clone {
        (0..self.values.len() as u32).map(|index| self.value(ValueId(index)))
    }

    /// Each op name that occurs inside the root, with how many ops have it.
    pub fn op_counts(&self) -> impl Iterator<Item = (&str, usize)> {
        let mut counts = vec![0; self.names.len()];
        self.ops[1..self.own_ops().count()].iter().for_each(|op| counts[op.name as usize] += 1);
        self.names.iter().map(|name| &**name).zip(counts).filter(|&(_, count)| count > 0)
    }

    /// The innermost op whose text holds this offset of the source.
    pub fn op_at(&self, offset: usize) -> Option<Op<'_>> {
        let after = self.ops.partition_point(|op| op.span.start() <= offset);
        let nearest = self.op(OpId::new(after.checked_sub(1)?));
        std::iter::successors(Some(nearest), |op| op.parent())
            .find(|op| !op.is_implicit() && op.span().range().contains(&offset))
    }

    pub(crate) fn symbols_named(&self, name: &str) -> &[OpId] {
        let symbols = self.symbols.get_or_init(|| {
            let mut symbols = FxHashMap::<Box<str>, Vec<OpId>>::default();
            for op in self.ops() {
                if let Some(name) = op.symbol_name() {
                    symbols.entry(name.into()).or_default().push(op.id());
                }
            }
            symbols
        });
        symbols.get(name).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn use_index(&self) -> &UseIndex {
        self.use_index.get_or_init(|| {
            let mut starts = vec![0u32; self.values.len() + 1];
            for op in &self.ops {
                for value in &self.operands[op.operands.range()] {
                    starts[value.index() + 1] += 1;
                }
            }
            for index in 1..starts.len() {
                starts[index] += starts[index - 1];
            }
            let mut next = starts.clone();
            let mut uses = vec![(OpId(0), 0); starts[self.values.len()] as usize];
            for (index, op) in self.ops.iter().enumerate() {
                for (position, value) in self.operands[op.operands.range()].iter().enumerate() {
                    uses[next[value.index()] as usize] = (OpId::new(index), position as u32);
                    next[value.index()] += 1;
                }
            }
            UseIndex { starts, uses }
        })
    }
}

impl std::fmt::Debug for Module {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Module({}, {} ops)", self.source.name(), self.ops.len())
    }
}
