//! The kinds of box that hold others.

use crate::ir::Op;
use crate::ops::Structure;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Container {
    Module,
    Function,
    Graph,
    Island,
    Cluster,
    Launch,
    Replicate,
    Parallel,
    Loop,
    Branch,
    OtherOp,
    Region,
    Block,
    DeviceGroup,
    ScopeGroup,
    /// Like layers, one after the other.
    Repeat,
    /// One of those.
    Layer,
    /// Consecutive boxes of a large block.
    Part,
    /// Ops that the caller folds away.
    Fold,
}

impl Container {
    pub(super) fn of(op: Op<'_>) -> Self {
        match op.structure() {
            Structure::Module => Self::Module,
            Structure::Function => Self::Function,
            Structure::Graph => Self::Graph,
            Structure::Island => Self::Island,
            Structure::Cluster => Self::Cluster,
            Structure::Launch => Self::Launch,
            Structure::Replicate => Self::Replicate,
            Structure::Parallel => Self::Parallel,
            Structure::Loop => Self::Loop,
            Structure::Branch => Self::Branch,
            Structure::ControlNode | Structure::Reduction | Structure::Other => Self::OtherOp,
        }
    }
}
