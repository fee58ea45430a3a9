//! Cheap views of a module's ops, regions, blocks and values.

use std::fmt;

use super::storage::{IndexRun, OpData, Owner, ValueData};
use super::{Attr, BlockId, Fidelity, Location, Module, NamedAttr, OpId, RegionId, Type, TypeKind, ValueId};
use crate::source::Span;

macro_rules! handles {
    ($($name:ident: $id:ident),*) => {$(
        #[derive(Clone, Copy)]
        pub struct $name<'m> {
            pub(crate) module: &'m Module,
            pub(crate) id: $id,
        }

        impl<'m> $name<'m> {
            pub fn id(self) -> $id {
                self.id
            }

            pub fn module(self) -> &'m Module {
                self.module
            }
        }

        impl PartialEq for $name<'_> {
            fn eq(&self, other: &Self) -> bool {
                self.id == other.id && std::ptr::eq(self.module, other.module)
            }
        }

        impl Eq for $name<'_> {}

        impl fmt::Debug for $name<'_> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.id.fmt(f)
            }
        }
    )*};
}

handles!(Op: OpId, Region: RegionId, Block: BlockId, Value: ValueId);

/// Where a value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Definition<'m> {
    Result(Op<'m>, usize),
    Argument(Block<'m>, usize),
    /// Used but never defined, as in a fragment.
    Undefined,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Use<'m> {
    pub op: Op<'m>,
    pub operand: usize,
}

fn values(module: &Module, run: IndexRun) -> impl ExactSizeIterator<Item = Value<'_>> + DoubleEndedIterator + Clone {
    (run.start..run.end).map(|index| module.value(ValueId(index)))
}

impl<'m> Op<'m> {
    fn data(self) -> &'m OpData {
        &self.module.ops[self.id.index()]
    }

    /// The full name, such as `func.return`.
    pub fn name(self) -> &'m str {
        &self.module.names[self.data().name as usize]
    }

    /// On names this short, a plain loop is several times faster than `split_once`.
    fn split_name(self) -> (&'m str, &'m str) {
        let name = self.name();
        name.bytes().position(|byte| byte == b'.').map_or(("", name), |dot| (&name[..dot], &name[dot + 1..]))
    }

    pub fn dialect(self) -> &'m str {
        self.split_name().0
    }

    /// The name without its dialect.
    pub fn short_name(self) -> &'m str {
        self.split_name().1
    }

    pub fn fidelity(self) -> Fidelity {
        self.data().fidelity
    }

    /// True for an op that the custom form implies but does not spell, like the yield of `island wraps`.
    pub fn is_implicit(self) -> bool {
        self.data().implicit
    }

    /// The op's text from its first result to its end, regions included.
    pub fn span(self) -> Span {
        self.data().span
    }

    pub fn text(self) -> &'m str {
        self.module.source.slice(self.span())
    }

    /// Its text as a person knows it, which for HLO is not the MLIR that it was read from.
    pub fn written_text(self) -> &'m str {
        let source = &self.module.source;
        source.written().slice(source.written_span(self.span()))
    }

    /// The line in the file as given, from 1.
    pub fn line(self) -> usize {
        self.module.source.line_of(self.span().start())
    }

    pub fn location(self) -> Option<Location> {
        Location::read(self.module, self.location_span())
    }

    pub(super) fn location_span(self) -> Span {
        self.data().location
    }

    pub fn operand_ids(self) -> &'m [ValueId] {
        &self.module.operands[self.data().operands.range()]
    }

    pub fn operands(self) -> impl ExactSizeIterator<Item = Value<'m>> + DoubleEndedIterator + Clone {
        self.operand_ids().iter().map(move |&id| self.module.value(id))
    }

    /// The same, but in a merged diff without the former operands of a rewired op.
    pub(crate) fn own_operands(self) -> impl ExactSizeIterator<Item = Value<'m>> + DoubleEndedIterator + Clone {
        self.operands().take(self.module.own_operands.get(&self.id).copied().unwrap_or(usize::MAX))
    }

    pub fn operand(self, index: usize) -> Option<Value<'m>> {
        self.operand_ids().get(index).map(|&id| self.module.value(id))
    }

    pub fn results(self) -> impl ExactSizeIterator<Item = Value<'m>> + DoubleEndedIterator + Clone {
        values(self.module, self.data().results)
    }

    pub fn result(self, index: usize) -> Option<Value<'m>> {
        self.data().results.range().nth(index).map(|index| self.module.value(ValueId::new(index)))
    }

    /// Properties and attributes alike, under the names that the generic form gives them.
    pub fn attrs(self) -> &'m [NamedAttr] {
        &self.module.attrs[self.data().attrs.range()]
    }

    pub fn attr(self, name: &str) -> Option<&'m Attr> {
        NamedAttr::find(self.attrs(), name)
    }

    pub fn regions(self) -> impl ExactSizeIterator<Item = Region<'m>> + DoubleEndedIterator + Clone {
        let ids = &self.module.region_lists[self.data().regions.range()];
        ids.iter().map(move |&id| self.module.region(id))
    }

    pub fn region(self, index: usize) -> Option<Region<'m>> {
        self.regions().nth(index)
    }

    /// The arguments of its first region's entry block: for a function, its parameters.
    pub fn arguments(self) -> impl ExactSizeIterator<Item = Value<'m>> + DoubleEndedIterator + Clone {
        let entry = self.region(0).and_then(Region::entry);
        values(
            self.module,
            entry.map_or_else(IndexRun::default, |entry| self.module.blocks[entry.id.index()].arguments),
        )
    }

    /// Each block that this op may branch to, with the range of this op's operands that it receives.
    pub fn successors(self) -> impl ExactSizeIterator<Item = (Block<'m>, std::ops::Range<usize>)> {
        let successors = &self.module.successors[self.data().successors.range()];
        successors.iter().map(move |next| (self.module.block(next.block), next.operands.range()))
    }

    /// The block that holds this op; `None` for the root.
    pub fn block(self) -> Option<Block<'m>> {
        self.data().block.map(|id| self.module.block(id))
    }

    pub fn parent(self) -> Option<Op<'m>> {
        self.block().map(Block::parent)
    }

    /// The ops around this one, innermost first.
    pub fn ancestors(self) -> impl Iterator<Item = Op<'m>> {
        std::iter::successors(self.parent(), |op| op.parent())
    }

    /// The ops directly inside this one's regions.
    pub fn children(self) -> impl Iterator<Item = Op<'m>> + Clone {
        self.regions().flat_map(Region::blocks).flat_map(Block::ops)
    }

    /// The ops nested in this one at any depth, in pre-order.
    pub fn descendants(self) -> impl ExactSizeIterator<Item = Op<'m>> + DoubleEndedIterator + Clone {
        (self.id.0 + 1..self.data().subtree_end).map(move |index| self.module.op(OpId(index)))
    }

    /// True for this op itself and for any op nested in it.
    pub fn contains(self, other: OpId) -> bool {
        (self.id.0..self.data().subtree_end).contains(&other.0)
    }

    pub fn symbol_name(self) -> Option<&'m str> {
        self.attr("sym_name")?.as_str()
    }

    /// Resolves `name` or `outer::inner` from here: the nearest enclosing scope that defines it wins.
    pub fn lookup_symbol(self, name: &str) -> Option<Op<'m>> {
        let child = |scope: Op<'m>, name: &str| {
            let named = self.module.symbols_named(name);
            let inside = &named[named.partition_point(|&id| id <= scope.id)..];
            let inside = inside.iter().take_while(|&&id| scope.contains(id));
            inside.map(|&id| self.module.op(id)).find(|op| op.parent() == Some(scope))
        };
        let mut scopes = std::iter::once(self).chain(self.ancestors());
        scopes.find_map(|scope| child(scope, name).or_else(|| name.split("::").try_fold(scope, child)))
    }
}

impl<'m> Region<'m> {
    pub fn parent(self) -> Op<'m> {
        self.module.op(self.module.regions[self.id.index()].op)
    }

    pub fn blocks(self) -> impl ExactSizeIterator<Item = Block<'m>> + DoubleEndedIterator + Clone {
        let ids = &self.module.regions[self.id.index()].blocks;
        ids.iter().map(move |&id| self.module.block(id))
    }

    /// The first block; `None` for an empty region.
    pub fn entry(self) -> Option<Block<'m>> {
        self.blocks().next()
    }
}

impl<'m> Block<'m> {
    pub fn region(self) -> Region<'m> {
        self.module.region(self.module.blocks[self.id.index()].region)
    }

    pub fn parent(self) -> Op<'m> {
        self.region().parent()
    }

    /// The label with its `^`; empty for an unlabelled entry block.
    pub fn label(self) -> &'m str {
        self.module.source.slice(self.module.blocks[self.id.index()].label)
    }

    pub fn arguments(self) -> impl ExactSizeIterator<Item = Value<'m>> + DoubleEndedIterator + Clone {
        values(self.module, self.module.blocks[self.id.index()].arguments)
    }

    pub fn op_ids(self) -> &'m [OpId] {
        &self.module.blocks[self.id.index()].ops
    }

    pub fn ops(self) -> impl ExactSizeIterator<Item = Op<'m>> + DoubleEndedIterator + Clone {
        self.op_ids().iter().map(move |&id| self.module.op(id))
    }
}

impl<'m> Value<'m> {
    fn data(self) -> &'m ValueData {
        &self.module.values[self.id.index()]
    }

    pub fn ty(self) -> &'m Type {
        &self.data().ty
    }

    /// True for a result of an op whose form is not known: its type is then only the likeliest one in its text.
    pub fn has_guessed_type(self) -> bool {
        self.producer().is_some_and(|op| op.fidelity() != Fidelity::Exact)
            && self.module.source.format().is_none()
            && !matches!(self.ty().kind(), TypeKind::Unknown)
    }

    /// The SSA name without its `%`, such as `12` or `3#1`; empty where the text gives none.
    pub fn name(self) -> String {
        let name = self.module.source.slice(self.data().name);
        match self.data().number {
            Some(number) => format!("{name}#{number}"),
            None if name.is_empty() => self.module.given_names.get(&self.id).cloned().unwrap_or_default(),
            None => name.to_owned(),
        }
    }

    pub fn definition(self) -> Definition<'m> {
        match self.data().owner {
            Owner::Op(id) => {
                let first = self.module.ops[id.index()].results.start;
                Definition::Result(self.module.op(id), (self.id.0 - first) as usize)
            }
            Owner::Block(id) => {
                let first = self.module.blocks[id.index()].arguments.start;
                Definition::Argument(self.module.block(id), (self.id.0 - first) as usize)
            }
            Owner::Nobody => Definition::Undefined,
        }
    }

    pub(crate) fn is_undefined(self) -> bool {
        matches!(self.data().owner, Owner::Nobody)
    }

    /// The op whose result this is.
    pub fn producer(self) -> Option<Op<'m>> {
        match self.data().owner {
            Owner::Op(id) => Some(self.module.op(id)),
            _ => None,
        }
    }

    /// Its producer, or the op whose block takes it as an argument.
    pub(crate) fn owner(self) -> Option<Op<'m>> {
        match self.definition() {
            Definition::Result(op, _) => Some(op),
            Definition::Argument(block, _) => Some(block.parent()),
            Definition::Undefined => None,
        }
    }

    /// An argument's own location, or that of the op whose result this is.
    pub fn location(self) -> Option<Location> {
        match self.producer() {
            Some(op) => op.location(),
            None => Location::read(self.module, self.data().location),
        }
    }

    /// Every use, in pre-order of the users.
    pub fn uses(self) -> impl ExactSizeIterator<Item = Use<'m>> + DoubleEndedIterator + Clone {
        let index = self.module.use_index();
        let run = IndexRun { start: index.starts[self.id.index()], end: index.starts[self.id.index() + 1] };
        let uses = index.uses[run.range()].iter();
        uses.map(move |&(op, operand)| Use { op: self.module.op(op), operand: operand as usize })
    }
}
