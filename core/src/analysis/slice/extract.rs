//! Cuts a selection out with the values that flowed into it and those that it gave, and checks that it gives them again.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::assembly::{Excerpt, with_symbols};
use super::dependence::is_buffer;
use super::function::Slice;
use super::plan::can_be_input;
use super::selection::{Selection, standing_for};
use super::visit::{RunStart, Visit, named_tensors};
use crate::analysis::contrast::{Sample, Tolerances};
use crate::eval::{Datum, Event, Given, InputError, Inputs, MadeUp, Program};
use crate::ir::{Block, Module, Op, OpId, Severity, TypeKind, Value, ValueId};
use crate::ops::{Structure, listed};
use crate::source::OpenError;
use crate::tensor::Tensor;
use crate::wording::counted;
use crate::{Cancelled, Progress};

const NAME: &str = "model.mlir";

#[derive(Debug, thiserror::Error)]
pub enum ExtractError {
    #[error("the selection has no op that computes anything")]
    Empty,
    #[error("this is a merged diff; show the snapshot itself to extract from it")]
    Sketch,
    #[error(
        "the type of %{0} is not known, as an op's custom form is not; print the file with --mlir-print-op-generic"
    )]
    Untyped(String),
    #[error("these ops cannot stand in a function of their own: {0}")]
    Unreadable(String),
    #[error("the extract {0}")]
    Open(#[from] OpenError),
    #[error(transparent)]
    Inputs(#[from] InputError),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// What the reader of an extract must know.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ExtractCaveat {
    /// So many of the chosen ops are in other functions, which it does not call.
    LeftOut(usize),
    /// So many statements come whole, though only ops inside them were chosen.
    Widened(usize),
    /// Its ops are in a loop or a callee, and may have run on other values too.
    OneOfSeveralRuns,
    /// The model's run gave these arguments no value.
    MadeUp(Vec<String>),
    /// For this reason.
    DoesNotRun(String),
    /// It gives other values for these than the model did.
    Differs(Vec<String>),
}

impl fmt::Display for ExtractCaveat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::LeftOut(count) => write!(f, "Left out: {} in other functions.", counted(*count, "chosen op")),
            Self::Widened(count) => write!(f, "Taken whole, for the ops chosen inside: {}.", counted(*count, "op")),
            Self::OneOfSeveralRuns => {
                f.write_str("The ops are in a loop or a callee. The values are those of one run.")
            }
            Self::MadeUp(names) => {
                write!(f, "Made up, as the model's run did not get that far or could not tell: {}.", listed(names))
            }
            Self::DoesNotRun(reason) => write!(f, "It does not run to its end: {reason}."),
            Self::Differs(names) => write!(
                f,
                "By itself it gives another {} than it did in the model. It draws random numbers, or needs state or a \
                 loop that did not come along.",
                listed(names)
            ),
        }
    }
}

pub struct Extract {
    pub excerpt: Excerpt,
    /// The chosen ops, in the model.
    pub chosen: Vec<OpId>,
    /// In the excerpt.
    pub entry: OpId,
    pub inputs: Vec<(String, Tensor)>,
    /// What the ops gave in the model; where inputs are made up, what they give on those.
    pub expected: Vec<(String, Tensor)>,
    /// The values of the model that its results stand for.
    pub(crate) results: Vec<ValueId>,
    pub caveats: Vec<ExtractCaveat>,
}

/// Those of one function: the entry if it has any, else the first that has.
fn in_one_function<'m>(mut ops: Vec<Op<'m>>, entry: Option<OpId>, caveats: &mut Vec<ExtractCaveat>) -> Vec<Op<'m>> {
    let function = |op: &Op<'_>| op.function().map(Op::id);
    let chosen = ops.iter().map(function).find(|&it| it == entry).or(ops.first().map(function)).flatten();
    let others: Vec<Op<'m>> = ops.extract_if(.., |op| function(op) != chosen).collect();
    if let Some(scope) = ops.first().and_then(|op| op.function()?.parent()).filter(|_| !others.is_empty()) {
        let called = with_symbols(scope, ops.clone());
        let is_lost = |op: &&Op<'_>| op.host().is_none() && !op.ancestors().any(|around| called.contains(&around.id()));
        caveats.extend(Some(others.iter().filter(is_lost).count()).filter(|&it| it > 0).map(ExtractCaveat::LeftOut));
    }
    ops
}

impl Slice<'_> {
    /// What a value is, or for a buffer or variable what it holds when the slice begins (0) or ends (1).
    fn datum(&self, value: Value<'_>, visit: &Visit, end: usize) -> Option<Datum> {
        if !value.ty().is_memory() {
            return visit.values.get(&value.id()).cloned();
        }
        let statement = self.users_of(value)?[end];
        let held = [Visit::held_before, Visit::held_after][end](visit, statement, value.id());
        held.cloned().map(Datum::from)
    }

    /// What flowed into it on a visit to its block.
    pub(in crate::analysis) fn inputs(&self, visit: &Visit) -> Vec<(String, Tensor)> {
        let input = |(index, (value, _)): (usize, &(Option<Value<'_>>, _))| {
            Some((format!("arg{index}"), self.datum((*value)?, visit, 0)?.as_tensor()?.clone()))
        };
        self.arguments.iter().enumerate().filter_map(input).collect()
    }

    /// The run through its block in which the moment comes.
    pub(in crate::analysis) fn visit(
        &self,
        start: &RunStart,
        is_the_moment: &dyn Fn(&Event<'_>) -> bool,
        progress: &Progress,
    ) -> Result<Option<Visit>, Cancelled> {
        let ports = self.arguments.iter().filter_map(|(value, _)| *value).chain(self.results.iter().copied());
        let wanted = Some((self.block.id(), ports.map(Value::id).collect()));
        Ok(start.visits(&wanted, is_the_moment, progress)?.into_iter().find(|visit| visit.block == self.block.id()))
    }
}

/// Goes outwards until each argument can be given, and plans again for each variable that turns out to hold no tensor.
fn plan<'m>(
    mut block: Block<'m>,
    mut statements: BTreeSet<OpId>,
    visit: &dyn Fn(&Slice<'m>) -> Result<Option<Visit>, Cancelled>,
) -> Result<(Slice<'m>, Option<Visit>), Cancelled> {
    let mut opaque = FxHashSet::default();
    loop {
        let slice = Slice::around(block, &statements, &opaque);
        let parent = block.parent();
        let lacks_input = slice.arguments.iter().any(|(_, ty)| !can_be_input(ty));
        if let Some(outer) = parent.block().filter(|_| lacks_input && !parent.is_function()) {
            block = outer;
            statements = BTreeSet::from([parent.id()]);
            continue;
        }
        let visit = visit(&slice)?;
        let handles = slice.arguments.iter().filter_map(|(value, _)| *value).filter(|it| it.ty().is_resource());
        let is_opaque = |&it: &Value<'_>| visit.as_ref().is_some_and(|visit| slice.datum(it, visit, 0).is_none());
        let known = opaque.len();
        opaque.extend(handles.filter(|it| it.producer().is_some()).filter(is_opaque).map(Value::id));
        if opaque.len() == known {
            return Ok((slice, visit));
        }
    }
}

impl Extract {
    fn of_slice(slice: &Slice<'_>, visit: Option<&Visit>) -> Result<Self, ExtractError> {
        let arguments = || slice.arguments.iter().filter_map(|(value, _)| *value);
        if let Some(untyped) =
            arguments().chain(slice.results.iter().copied()).find(|it| matches!(it.ty().kind(), TypeKind::Unknown))
        {
            return Err(ExtractError::Untyped(untyped.name()));
        }
        let excerpt = slice.excerpt(NAME)?;
        let entry = excerpt.module.functions().next().map(Op::id);
        let results = slice.results.iter().map(|&value| slice.datum(value, visit?, 1)).collect::<Option<Vec<_>>>();
        Ok(Self {
            entry: entry.ok_or(ExtractError::Empty)?,
            excerpt,
            chosen: Vec::new(),
            inputs: visit.map(|visit| slice.inputs(visit)).unwrap_or_default(),
            expected: named_tensors("out", &results.unwrap_or_default()),
            results: slice.results.iter().map(|value| value.id()).collect(),
            caveats: Vec::new(),
        })
    }

    fn of_function(function: Op<'_>, start: Option<&RunStart>, progress: &Progress) -> Result<Self, ExtractError> {
        let excerpt = Excerpt::of_function(function, NAME)?;
        let arguments = match (start, function.children().next()) {
            (Some(start), _) if start.entry == function.id() => start.arguments.clone(),
            (Some(start), Some(first)) => {
                let visits = start.visits(&None, &|event| event.op == first, progress)?;
                let datum = |value: Value<'_>| visits.iter().find_map(|visit| visit.values.get(&value.id()).cloned());
                function.arguments().map(|value| datum(value).unwrap_or(Datum::None)).collect()
            }
            _ => Vec::new(),
        };
        let mut inputs = named_tensors("arg", &arguments);
        inputs.retain(|(name, _)| !name.contains('.'));
        Ok(Self {
            entry: excerpt.copy_of(function.id()).ok_or(ExtractError::Empty)?.id(),
            excerpt,
            chosen: Vec::new(),
            inputs,
            expected: Vec::new(),
            results: Vec::new(),
            caveats: Vec::new(),
        })
    }

    /// How to run it on its inputs, in the precision and within the limits of `like`.
    pub(crate) fn start(&self, like: Option<&RunStart>) -> Result<(RunStart, Inputs), InputError> {
        let module = &self.excerpt.module;
        let mut settings = like.map(|like| like.settings.clone()).unwrap_or_default();
        settings.supplied.clear();
        let made_up = MadeUp { memory: settings.limits.memory, ..MadeUp::default() };
        let inputs = Inputs::new(module.op(self.entry), &Given::of_tensors(&self.inputs), &made_up)?;
        let program = Program::new(module.clone()).in_precision(like.and_then(|like| like.program.precision()));
        Ok((RunStart { program, entry: self.entry, arguments: inputs.values(), settings }, inputs))
    }

    /// Makes up the inputs that it lacks, and runs it.
    fn check(&mut self, like: Option<&RunStart>, progress: &Progress) -> Result<(), ExtractError> {
        let (start, inputs) = self.start(like)?;
        let each = inputs.each().iter().enumerate().filter(|(_, it)| it.is_made_up());
        let made_up = each.filter_map(|(index, it)| Some((index, it.value.as_tensor()?.clone())));
        let mut names = Vec::new();
        for (index, tensor) in made_up {
            let value = self.excerpt.module.op(self.entry).arguments().nth(index);
            // The run got there, so nothing in the slice looks into this buffer.
            let is_read = value.is_none_or(|it| !is_buffer(it)) || self.expected.is_empty();
            names.extend(is_read.then(|| format!("arg{index}")));
            self.inputs.push((format!("arg{index}"), tensor));
        }
        if !names.is_empty() {
            self.expected.clear();
            self.caveats.push(ExtractCaveat::MadeUp(names));
        }
        let found = match start.results(progress)? {
            Ok(results) => named_tensors("out", &results),
            Err(reason) => {
                self.caveats.push(ExtractCaveat::DoesNotRun(reason));
                return Ok(());
            }
        };
        if self.expected.len() != found.len() {
            self.expected = found;
            return Ok(());
        }
        let agree = |a: &Tensor, b: &Tensor| {
            a == b || Tolerances::default().agree(&Sample::fine(a.clone()), &Sample::fine(b.clone()))
        };
        let wrong = self.expected.iter().zip(&found).filter(|(model, own)| !agree(&model.1, &own.1));
        let names: Vec<String> = wrong.map(|((name, _), _)| name.clone()).collect();
        self.caveats.extend((!names.is_empty()).then_some(ExtractCaveat::Differs(names)));
        Ok(())
    }
}

/// Cuts the `chosen` ops out of a module. `start` is a run of it, if it can be run. The values are those of the run
/// through their block in which the `moment` comes, or else of the first.
pub fn extract(
    module: &Arc<Module>,
    chosen: &[OpId],
    start: Option<&RunStart>,
    moment: Option<&dyn Fn(&Event<'_>) -> bool>,
    progress: &Progress,
) -> Result<Extract, ExtractError> {
    if module.is_sketch() {
        return Err(ExtractError::Sketch);
    }
    let mut caveats = Vec::new();
    let ops = in_one_function(standing_for(module, chosen), start.map(|start| start.entry), &mut caveats);
    let ids: FxHashSet<OpId> = ops.iter().flat_map(|op| [op.id(), op.wrapper().unwrap_or(*op).id()]).collect();
    let mut found = match Selection::of(&ops).ok_or(ExtractError::Empty)? {
        Selection::Statements(block, statements) => {
            let visit = |slice: &Slice<'_>| {
                let is_own =
                    |event: &Event<'_>| event.op.block() == Some(slice.block) && slice.ops.contains(&event.op.id());
                start.map_or(Ok(None), |start| slice.visit(start, moment.unwrap_or(&is_own), progress))
            };
            let (slice, visit) = plan(block, statements, &visit)?;
            let holds_chosen =
                |op: &Op<'_>| !ids.contains(&op.id()) && op.descendants().any(|it| ids.contains(&it.id()));
            caveats.extend(
                Some(slice.each_op().filter(holds_chosen).count()).filter(|&it| it > 0).map(ExtractCaveat::Widened),
            );
            let mut around = std::iter::once(slice.block.parent()).chain(slice.block.parent().ancestors());
            let may_repeat = |op: Op<'_>| {
                op.structure() == Structure::Loop || op.is_function() && start.is_some_and(|it| it.entry != op.id())
            };
            caveats.extend((visit.is_some() && around.any(may_repeat)).then_some(ExtractCaveat::OneOfSeveralRuns));
            Extract::of_slice(&slice, visit.as_ref())?
        }
        Selection::Function(function) => {
            caveats.push(ExtractCaveat::Widened(1));
            Extract::of_function(function, start, progress)?
        }
    };
    let is_error = |module: &Module| module.diagnostics().iter().find(|it| it.severity == Severity::Error).cloned();
    if let Some(error) = is_error(&found.excerpt.module).filter(|_| is_error(module).is_none()) {
        return Err(ExtractError::Unreadable(error.message));
    }
    found.chosen = ops.iter().map(|op| op.id()).collect();
    found.caveats = caveats;
    found.check(start, progress)?;
    Ok(found)
}
