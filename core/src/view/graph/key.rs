//! Names for boxes that outlive a layout. Each hangs on an op, so a mapping of ops carries it to another module.

use crate::ir::{Definition, Module, OpId, Value, ValueId};

/// An op, an argument, an undefined value, a region, a block or a group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BoxKey {
    op: OpId,
    part: BoxPart,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum BoxPart {
    Whole,
    Region(u32),
    Block {
        region: u32,
        block: u32,
    },
    Argument {
        region: u32,
        block: u32,
        index: u32,
    },
    /// An undefined value, by the operand of its first user.
    Undefined(u32),
    /// The group that starts with the op, by how many groups of the same block are around it.
    Group(u32),
    /// That group, a layer, and those after it in its run: `count` in all.
    Layers {
        groups: u32,
        count: u32,
    },
}

impl BoxKey {
    pub(super) fn new(op: OpId, part: BoxPart) -> Self {
        Self { op, part }
    }

    pub(super) fn part(self) -> BoxPart {
        self.part
    }

    /// Of several layers the first; any other key as it is.
    pub(super) fn first_layer(self) -> Self {
        match self.part {
            BoxPart::Layers { groups, .. } => Self::new(self.op, BoxPart::Group(groups)),
            _ => self,
        }
    }

    /// The key of a layer and the next one, or of several layers and one more.
    pub(super) fn with_next_layer(self) -> Self {
        match self.part {
            BoxPart::Group(groups) => Self::new(self.op, BoxPart::Layers { groups, count: 2 }),
            BoxPart::Layers { groups, count } => Self::new(self.op, BoxPart::Layers { groups, count: count + 1 }),
            _ => self,
        }
    }

    /// How many boxes it names side by side.
    pub(super) fn count(self) -> usize {
        if let BoxPart::Layers { count, .. } = self.part { count as usize } else { 1 }
    }

    pub fn of_op(op: OpId) -> Self {
        Self::new(op, BoxPart::Whole)
    }

    /// The op that produces the value, or else the argument or undefined value itself.
    pub fn of_value(value: Value<'_>) -> Self {
        match value.definition() {
            Definition::Result(op, _) => Self::of_op(op.id()),
            Definition::Argument(block, index) => {
                let region = block.parent().regions().position(|other| other == block.region()).unwrap_or(0) as u32;
                let position = block.region().blocks().position(|other| other == block).unwrap_or(0) as u32;
                Self::new(block.parent().id(), BoxPart::Argument { region, block: position, index: index as u32 })
            }
            Definition::Undefined => match value.uses().next() {
                Some(first) => Self::new(first.op.id(), BoxPart::Undefined(first.operand as u32)),
                None => Self::of_op(value.module().root().id()),
            },
        }
    }

    /// The op itself, the owner of a region, block or argument, the first op of a group, or the first user of an
    /// undefined value.
    pub fn op(self) -> OpId {
        self.op
    }

    /// The op, if the key names one and not a part of one or a group.
    pub fn as_op(self) -> Option<OpId> {
        (self.part == BoxPart::Whole).then_some(self.op)
    }

    /// The argument or undefined value that the key names.
    pub fn value(self, module: &Module) -> Option<Value<'_>> {
        let op = (self.op.index() < module.ops().len()).then(|| module.op(self.op))?;
        match self.part {
            BoxPart::Argument { region, block, index } => {
                // A block's arguments have consecutive ids, and a function may have many thousands.
                let mut arguments = op.region(region as usize)?.blocks().nth(block as usize)?.arguments();
                let count = arguments.len();
                let first = arguments.next()?.id().index();
                (count > index as usize).then(|| module.value(ValueId::new(first + index as usize)))
            }
            BoxPart::Undefined(operand) => op.operand(operand as usize),
            _ => None,
        }
    }

    /// The same key in another module, if its op has a counterpart there.
    pub fn map(self, counterpart: impl Fn(OpId) -> Option<OpId>) -> Option<Self> {
        Some(Self::new(counterpart(self.op)?, self.part))
    }
}
