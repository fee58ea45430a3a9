//! Why a snapshot could not be compared, and why a change went unchecked.

use std::fmt;

use crate::analysis::contrast::{CarryError, Dullness};
use crate::eval::{InputError, Limit, Stop, StopKind};
use crate::ir::{Op, OpId};
use crate::ops::EntryError;

/// An op, as a report names it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OpPlace {
    pub name: String,
    pub line: usize,
    pub(super) function: Option<String>,
}

impl OpPlace {
    pub(super) fn of(op: Op<'_>) -> Self {
        let function = op.function().and_then(Op::symbol_name).map(str::to_owned);
        Self { name: op.name().to_owned(), line: op.line(), function }
    }
}

impl fmt::Display for OpPlace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at line {}", self.name, self.line)
    }
}

/// What keeps a snapshot, or one entry of it, from being run or compared.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Hindrance {
    #[error("the log ends inside it")]
    CutOff,
    #[error("its pass failed, and left IR that need not be valid")]
    PassFailed,
    #[error("{0}")]
    Unreadable(String),
    #[error(transparent)]
    Entry(EntryError),
    #[error("no function of it is the entry of the last snapshot that ran")]
    EntryGone,
    #[error("it did not run before this pass")]
    NoEarlierRun,
    #[error(transparent)]
    Inputs(InputError),
    #[error("its entry does not take the inputs of the last snapshot that ran: {0}")]
    Arguments(CarryError),
    /// `ops` are all that the run met and could not run.
    #[error("{op}: {message}")]
    Unsupported { op: OpPlace, message: String, ops: Vec<String> },
    #[error("{0}: its values are elided; dump again without eliding large constants (XLA: --xla_dump_large_constants)")]
    Elided(OpPlace),
    #[error(
        "{0}: its resource is not in the snapshot; dump again with --mlir-print-ir-module-scope, and without eliding resources"
    )]
    MissingResource(OpPlace),
    #[error("{0}: it draws random numbers, and the two snapshots draw different ones")]
    Random(OpPlace),
    /// The two snapshots got different values for something that is not in the IR.
    #[error("{op}: {message}")]
    StandIn { op: OpPlace, message: String },
    /// If the op has read what was never written, `short_writers` are the loops or ops that wrote the rest.
    #[error("{op}: {stop}")]
    Stopped { op: OpPlace, stop: Stop, short_writers: Vec<OpId> },
    #[error("it returns {returns} tensors, where the last snapshot that ran returned {returned}")]
    Results { returned: usize, returns: usize },
    #[error("its entry returns no tensor, sends none, and leaves none in a variable")]
    NothingToCompare,
    #[error("it was run together with the same pass on other functions, and one of them changes the results")]
    AmongMany,
    #[error(
        "its results differ from {0} on, but the passes start again here, so it may be another section of a split file; \
         to tell, give the input file ahead of the dump"
    )]
    MayRestart(OpPlace),
}

impl Hindrance {
    pub(super) fn limit(&self) -> Option<Limit> {
        match self {
            Self::Stopped { stop: Stop { kind: StopKind::Limit(limit), .. }, .. } => Some(*limit),
            Self::Inputs(InputError::PastMemoryLimit { .. }) => Some(Limit::Memory),
            _ => None,
        }
    }

    /// Whether other inputs may get past it.
    pub(super) fn depends_on_values(&self) -> bool {
        matches!(self, Self::Stopped { .. })
    }

    /// Whether the snapshots after it can only be compared among themselves.
    pub(super) fn breaks_the_chain(&self) -> bool {
        use Hindrance::{Arguments, EntryGone, MayRestart, Random, Results, StandIn};
        matches!(self, EntryGone | MayRestart(_) | Arguments(_) | Results { .. } | Random(_) | StandIn { .. })
    }
}

/// Why no comparison could have caught a fault in a change.
#[derive(Clone, Debug, PartialEq)]
pub enum Doubt {
    NoInput,
    NoOutput,
    NotCompared(Hindrance),
    NotOnEveryDraw(Hindrance),
    EntryRemoved(String),
    OtherChannels,
    NotRun,
    Unsupported,
    Dull(Dullness),
    Masked,
    Unreached,
    Unmatched,
    /// The RMS error as a share of the results' RMS value.
    Coarse(f64),
}

impl Doubt {
    pub fn name(&self) -> &'static str {
        match self {
            Self::NoInput => "no-input",
            Self::NoOutput => "no-output",
            Self::NotCompared(_) => "not-compared",
            Self::NotOnEveryDraw(_) => "not-on-every-draw",
            Self::OtherChannels => "other-channels",
            Self::EntryRemoved(_) => "entry-removed",
            Self::NotRun => "not-run",
            Self::Unsupported => "unsupported",
            Self::Dull(Dullness::NotFinite) => "not-finite",
            Self::Dull(Dullness::Constant) => "constant",
            Self::Dull(Dullness::Saturated) => "saturated",
            Self::Dull(Dullness::WithinTolerance) => "within-tolerance",
            Self::Masked => "masked",
            Self::Unreached => "unreached",
            Self::Unmatched => "unmatched",
            Self::Coarse(_) => "coarse",
        }
    }

    pub(super) fn hindrance(&self) -> Option<&Hindrance> {
        if let Self::NotCompared(hindrance) = self { Some(hindrance) } else { None }
    }
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoInput => "the dump lacks the IR before this pass; give the input file ahead of the dump, or print before each pass too",
            Self::NoOutput => "the dump lacks the IR after this pass; give the output file after the dump, or print after each pass too",
            Self::NotCompared(hindrance) => return write!(f, "it could not be compared: {hindrance}"),
            Self::EntryRemoved(name) => return write!(f, "the public function @{name} is gone"),
            Self::NotOnEveryDraw(hindrance) => return write!(f, "on some draws only the earlier snapshot runs: {hindrance}"),
            Self::OtherChannels => "the same values are sent, but under other channels or keys",
            Self::NotRun => "no input made it run",
            Self::Unsupported => "it cannot be run, or only feeds an op that cannot",
            Self::Dull(Dullness::NotFinite) => "the values compared were NaN or infinite on both sides",
            Self::Dull(Dullness::Constant) => "the values compared were all the same",
            Self::Dull(Dullness::Saturated) => "the values compared were all at the ends of their type's range",
            Self::Dull(Dullness::WithinTolerance) => "the values compared differ from each other by less than the tolerance",
            Self::Masked => "an operand has other values, but on these inputs the op ignores those",
            Self::Unreached => "it matters only for values that these inputs do not give the op",
            Self::Unmatched => "its value is not in the float program, and quantization hides what that does to the results",
            Self::Coarse(share) => {
                let percent = (share * 100.0).min(999.0);
                return write!(f, "no op is wrong, but rounding and clipping alone move the results by {percent:.0}%");
            }
        })
    }
}
