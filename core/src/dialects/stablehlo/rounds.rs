//! Running the scalar regions of ops like `reduce` and `sort`.
//!
//! Such an op works in rounds, each of which applies its region to many independent scalars. If the region is all
//! elementwise, a round is one run of it on vectors; if not, one run for each scalar.

use std::sync::Arc;

use super::{elementwise, to_element};
use crate::dialects::op::*;
use crate::ir::{Block, Fidelity};

/// Up to this many rounds of a one-op region are stepped through when someone is watching.
const MOST_WATCHED_ROUNDS: usize = 64;

pub(super) enum Round {
    /// Applies the op's region with this index to vectors of one length.
    Apply(usize, Vec<Tensor>),
    Then(Next),
}

pub(super) trait Rounds: Clone + Send + Sync + 'static {
    /// `results` are those of the last round, as vectors; none before the first.
    fn next(&mut self, cx: &Cx, results: Vec<Tensor>) -> Result<Round>;

    fn start(self) -> Result<Next> {
        Next::start(Runner { rounds: self, round: None, count: 0 })
    }
}

#[derive(Clone)]
struct Runner<R> {
    rounds: R,
    round: Option<Application>,
    count: u64,
}

impl<R: Rounds> Control for Runner<R> {
    fn resume(&mut self, cx: &mut Cx, answer: Values) -> Result<Next> {
        let mut results = Vec::new();
        if let Some(round) = &mut self.round {
            match round.accept(&answer)? {
                Some(complete) => results = complete,
                None => return round.request(),
            }
        }
        match self.rounds.next(cx, results)? {
            Round::Then(next) => Ok(next),
            Round::Apply(region, arguments) => {
                self.count += 1;
                self.round.insert(Application::new(cx, region, arguments)?).request()
            }
        }
    }

    fn iteration(&self) -> Option<u64> {
        self.count.checked_sub(1)
    }
}

#[derive(Clone)]
struct Application {
    region: crate::ir::RegionId,
    arguments: Vec<Tensor>,
    len: usize,
    /// The results so far, where the region runs on one scalar at a time.
    singly: Option<Arc<Vec<Vec<Tensor>>>>,
}

impl Application {
    fn new(cx: &Cx, index: usize, arguments: Vec<Tensor>) -> Result<Self> {
        struct Elementwise(Vec<bool>);
        let check = |region: crate::ir::Region| {
            region.blocks().len() == 1 && region.blocks().all(|block| is_elementwise(block, 0))
        };
        let elementwise = cx.prepared(&[], || Ok(Elementwise(cx.op.regions().map(check).collect())))?;
        let (region, len) = (cx.region(index)?, arguments.first().map_or(0, Tensor::len));
        ensure!(len > 0, "it has no operands");
        Ok(Self { region, arguments, len, singly: (len == 1 || !elementwise.0[index]).then(Arc::default) })
    }

    fn request(&self) -> Result<Next> {
        let argument = |tensor: &Tensor| match &self.singly {
            Some(done) => kernels::take(tensor, &[done.len()], 1, &[]),
            None => Ok(tensor.clone()),
        };
        Ok(Next::Lanes(self.region, data(self.arguments.iter().map(argument).collect::<Result<Vec<_>>>()?)))
    }

    /// The round's results, once they are complete.
    fn accept(&mut self, answer: &[Datum]) -> Result<Option<Vec<Tensor>>> {
        let len = if self.singly.is_some() { 1 } else { self.len };
        let vectors: Vec<Tensor> =
            answer.iter().map(|datum| kernels::broadcast_to(datum.tensor()?, &[len])).collect::<Result<_>>()?;
        let Some(done) = &mut self.singly else { return Ok(Some(vectors)) };
        Arc::make_mut(done).push(vectors);
        let column = |index| kernels::concatenate(&done.iter().filter_map(|row| row.get(index)).collect::<Vec<_>>(), 0);
        (done.len() == self.len).then(|| (0..answer.len()).map(column).collect()).transpose()
    }
}

fn is_elementwise(block: Block, depth: usize) -> bool {
    let is_scalar = |value: Value| value.ty().shape().is_none_or(<[i64]>::is_empty);
    block.ops().all(|op| {
        let name = crate::dialects::lookup(op.name()).map_or("", |definition| definition.name);
        let callee = || op.lookup_symbol(op.attr("callee")?.as_str()?)?.region(0)?.entry();
        let is_known = match (op.dialect(), name) {
            (_, "return") => true,
            (_, "call") => depth < 3 && callee().is_some_and(|body| is_elementwise(body, depth + 1)),
            ("stablehlo" | "mhlo" | "vhlo", _) => elementwise::OPS.iter().any(|definition| definition.name == name),
            _ => false,
        };
        is_known && op.operands().chain(op.results()).all(is_scalar)
    })
}

fn entry<'a>(cx: &Cx<'a>, region: usize) -> Result<Block<'a>> {
    cx.op.module().region(cx.region(region)?).entry().ok_or_else(|| invalid!("region {region} is empty"))
}

/// The tensors in the types of a region's first arguments, which may be wider than theirs.
pub(super) fn promoted(cx: &Cx, region: usize, tensors: &[&Tensor]) -> Result<Vec<Tensor>> {
    let arguments = entry(cx, region)?.arguments();
    let (count, taken) = (tensors.len(), arguments.len());
    ensure!(count > 0 && taken == 2 * count, "its region takes {taken} arguments for {count} inputs");
    tensors.iter().zip(arguments).map(|(tensor, argument)| to_element(tensor, &cx.element_of(argument)?)).collect()
}

/// The op's results: the tensors in this shape, and in the declared types.
pub(super) fn finished(cx: &Cx, tensors: &[Tensor], shape: &[usize]) -> Result<Next> {
    let result = |(index, tensor): (usize, &Tensor)| to_element(&tensor.reshaped(shape)?, &cx.result_element(index)?);
    Ok(Next::Done(data(tensors.iter().enumerate().map(result).collect::<Result<Vec<_>>>()?)))
}

/// Whether a kernel may stand in for this op's regions.
pub(crate) fn has_scalar_regions(op: Op) -> bool {
    let name = crate::dialects::lookup(op.name()).map_or("", |definition| definition.name);
    op.dialect().ends_with("hlo") && matches!(name, "reduce" | "reduce_window" | "scatter" | "select_and_scatter")
}

/// What a region does, if a kernel should do it instead: see [`combiner`]. `rounds` counts how often it would run.
pub(super) fn shortcut(cx: &Cx, region: usize, rounds: &dyn Fn() -> usize) -> Option<Option<Binary>> {
    combiner(entry(cx, region).ok()?).filter(|_| !cx.mode.is_watched || rounds() > MOST_WATCHED_ROUNDS)
}

/// The one op that a block applies to its two arguments, or `Some(None)` if it just gives the second.
pub(super) fn combiner(block: Block) -> Option<Option<Binary>> {
    let ([first, second], ops) = (*block.arguments().collect::<Vec<_>>().as_array()?, block.ops().collect::<Vec<_>>());
    let name = |op: Op| {
        let is_known = op.dialect().ends_with("hlo") || op.name() == "func.return";
        let is_plain = is_known && op.fidelity() == Fidelity::Exact && first.ty().uniform().is_none();
        crate::dialects::lookup(op.name()).filter(|_| is_plain).map(|definition| definition.name)
    };
    let returns = |op: Op, value: Value| name(op) == Some("return") && op.operand_ids() == [value.id()];
    let takes_both = |op: Op| op.operands().eq([first, second]) || op.operands().eq([second, first]);
    Some(match ops[..] {
        [only] if returns(only, second) => None,
        [op, last] if returns(last, op.result(0)?) && takes_both(op) => Some(match name(op)? {
            "add" => Binary::Add,
            "multiply" => Binary::Mul,
            "maximum" => Binary::Max,
            "minimum" => Binary::Min,
            "and" => Binary::And,
            "or" => Binary::Or,
            "xor" => Binary::Xor,
            _ => return None,
        }),
        _ => return None,
    })
}

/// The elements at these offsets of each tensor, as vectors.
pub(super) fn pick(tensors: &[Tensor], offsets: &[usize]) -> Result<Vec<Tensor>> {
    tensors.iter().map(|tensor| kernels::take(tensor, offsets, 1, &[offsets.len()])).collect()
}

pub(super) fn expect_results(results: &[Tensor], count: usize) -> Result<()> {
    ensure!(results.len() == count, "its region gives {} results, not {count}", results.len());
    Ok(())
}

/// The one shape of all these.
pub(super) fn common_shape<'a>(tensors: &[&'a Tensor]) -> Result<&'a [usize]> {
    let first = tensors.first().ok_or_else(|| invalid!("it has no inputs"))?;
    let other = tensors.iter().find(|tensor| tensor.shape() != first.shape());
    other.map_or(Ok(first.shape()), |other| {
        Err(invalid!("the inputs' shapes differ: {} and {}", first.type_text(), other.type_text()))
    })
}
