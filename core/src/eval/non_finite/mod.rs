//! Where a NaN or an infinity began.

mod trails;

use std::sync::Arc;

pub(super) use trails::Trails;

use super::{Datum, Machine, Program, Settings, Stop};
use crate::Progress;
use crate::ir::{Module, Op, OpId};
use crate::wording::short_number;

/// The beginning of some elements that are not finite.
#[derive(Clone, Debug, PartialEq)]
pub struct NonFinite {
    /// The op that made them out of finite operands. For an input, it is the function.
    pub op: OpId,
    cause: NonFiniteCause,
    /// Whether they began as NaN.
    pub began_as_nan: bool,
    /// The op that turned the infinity into a NaN, or that chose a constant NaN.
    pub spoiled_by: Option<OpId>,
    /// They are as a constant or an input has them, for a mask or the start of a maximum, and have done no harm.
    is_meant: bool,
    /// How many beginnings came before it.
    order: u64,
}

#[derive(Clone, Debug, PartialEq)]
enum NonFiniteCause {
    /// With the operands of the first such element, where each element has its own.
    Computed(Vec<f64>),
    /// The value that it has in the program's own types.
    Overflow(f64),
    Constant,
    /// The argument's position, and its value if that was finite until it was rounded.
    Input(usize, Option<f64>),
    /// A NaN from the infinities of this op, which are harmless in themselves.
    Mask(OpId),
}

/// The worst that a value holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NonFiniteKind {
    /// A mask of infinities, or a constant that fills in for what is missing.
    Meant,
    Infinity,
    Nan,
}

fn place(op: Op) -> String {
    let layer = op.layer_name().map_or(String::new(), |name| format!(" ({name})"));
    op.mention() + &layer
}

impl NonFinite {
    /// Runs the entry again to find where the worst of its results' NaNs and infinities began.
    pub fn find(
        program: &Arc<Program>,
        entry: OpId,
        arguments: Vec<Datum>,
        settings: Settings,
        progress: &Progress,
    ) -> Result<Option<Self>, Stop> {
        let mut trails = Trails::new(program, entry, &arguments);
        let results = Machine::new(program, entry, arguments, settings).run(progress, &mut trails)?;
        Ok(trails.worst_result(&results).cloned())
    }

    pub fn kind(&self) -> NonFiniteKind {
        match self {
            Self { is_meant: true, .. } => NonFiniteKind::Meant,
            _ if self.is_nan() => NonFiniteKind::Nan,
            _ => NonFiniteKind::Infinity,
        }
    }

    /// The op where they began, or that first takes the input which has them, and the op that made the NaN.
    pub(crate) fn ends(&self, module: &Module) -> [OpId; 2] {
        let first = match self.cause {
            NonFiniteCause::Mask(mask) => return [mask, self.spoiled_by.unwrap_or(self.op)],
            NonFiniteCause::Input(index, _) => {
                let user = module.op(self.op).arguments().nth(index).and_then(|argument| argument.uses().next());
                user.map_or(self.op, |user| user.op.id())
            }
            _ => self.op,
        };
        [first, self.spoiled_by.unwrap_or(first)]
    }

    fn is_nan(&self) -> bool {
        self.began_as_nan || self.spoiled_by.is_some()
    }

    /// What happened, in a sentence or two.
    pub fn sentences(&self, program: &Program) -> String {
        let module = program.module();
        let op = module.op(self.op);
        let at = place(op);
        let what = if self.began_as_nan { "a NaN" } else { "an infinity" };
        let past = |value: f64| {
            let limit =
                program.precision().map(|it| format!("the {} of {}", short_number(it.half.greatest()), it.half));
            format!("{} is past {}", short_number(value), limit.unwrap_or_default())
        };
        let beginning = match &self.cause {
            NonFiniteCause::Computed(operands) if operands.is_empty() => {
                format!("{at} made {what} from finite operands.")
            }
            NonFiniteCause::Computed(operands) => {
                let operands: Vec<String> = operands.iter().map(|&operand| short_number(operand)).collect();
                format!("{at} made {what} from {}.", operands.join(" and "))
            }
            NonFiniteCause::Overflow(value)
                if program.precision().is_some_and(|it| value.abs() > it.half.greatest()) =>
            {
                format!("{at} overflowed: {}.", past(*value))
            }
            NonFiniteCause::Overflow(value) => {
                format!("{at} made {what} as it added up; with wide accumulators it gives {}.", short_number(*value))
            }
            NonFiniteCause::Constant => format!("{at} holds {what}."),
            NonFiniteCause::Input(index, None) => format!("arg{index} of {at} holds {what}."),
            NonFiniteCause::Input(index, Some(value)) => format!("arg{index} of {at} overflowed: {}.", past(*value)),
            NonFiniteCause::Mask(mask) => {
                format!(
                    "{at} made a NaN from the infinities of {}, as a row that is wholly masked does.",
                    place(module.op(*mask))
                )
            }
        };
        match self.spoiled_by.map(|op| place(module.op(op))) {
            Some(at) if self.began_as_nan => format!("{beginning} It was chosen by {at}."),
            Some(at) => format!("{beginning} It became a NaN in {at}."),
            None => beginning,
        }
    }
}

impl Datum {
    /// Whether it holds no NaN and no infinity.
    pub fn is_finite(&self) -> bool {
        let mut is_finite = true;
        self.visit_leaves(&mut |leaf| is_finite &= leaf.as_tensor().is_none_or(|tensor| tensor.is_finite()));
        is_finite
    }
}
