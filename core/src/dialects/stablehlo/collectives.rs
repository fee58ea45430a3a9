//! Ops across the simulated grid of replicas and partitions.

use super::channels::channel;

use super::folds::Reduction;
use super::rounds::{Rounds, common_shape, promoted};
use crate::dialects::op::*;

pub(super) const OPS: &[OpDef] = &[
    OpDef::control("all_gather", |cx| Exchange::start(cx, group(cx, Ids::of_reduction(cx)?)?, all_gather)),
    OpDef::control("all_reduce", |cx| Exchange::start(cx, group(cx, Ids::of_reduction(cx)?)?, reduce)),
    OpDef::control("all_to_all", |cx| Exchange::start(cx, group(cx, Ids::of_transfer(cx))?, all_to_all)),
    OpDef::control("collective_broadcast", |cx| Exchange::start(cx, group(cx, Ids::of_transfer(cx))?, broadcast)),
    OpDef::control("collective_permute", |cx| Exchange::start(cx, Ids::of_transfer(cx).everyone(cx)?, permute)),
    OpDef::control("collective_reduce", |cx| Exchange::start(cx, group(cx, Ids::of_reduction(cx)?)?, reduce)),
    OpDef::control("cross-replica-sum", |cx| Exchange::start(cx, group(cx, Ids::Replicas)?, sum)),
    OpDef::one("partition_id", |cx| size_scalar(DType::UInt(32), cx.process.partition)),
    OpDef::control("reduce_scatter", |cx| Exchange::start(cx, group(cx, Ids::of_reduction(cx)?)?, reduce)),
    OpDef::one("replica_id", |cx| size_scalar(DType::UInt(32), cx.process.replica)),
];

pub(crate) fn is_collective(name: &str) -> bool {
    let is_listed = |found: &OpDef| OPS.iter().any(|listed| listed.name == found.name);
    name.contains("hlo.") && crate::dialects::lookup(name).is_some_and(is_listed)
}

/// How many replicas and partitions these ops need, if any is a collective: as many as their module declares,
/// and enough for every id that they name.
pub(crate) fn device_grid(ops: &[Op]) -> Option<[usize; 2]> {
    let mut grid = None;
    for &op in ops.iter().filter(|op| is_collective(op.name())) {
        let Some(ids) = op.attr("replica_groups").or(op.attr("source_target_pairs")) else { continue };
        let declared = |name| op.ancestors().find_map(|outer| outer.attr(name)?.as_int()).unwrap_or(1).max(1) as usize;
        let [replicas, partitions] =
            grid.get_or_insert([declared("mhlo.num_replicas"), declared("mhlo.num_partitions")]);
        let named = ids.as_ints().and_then(|ids| ids.into_iter().max()).map_or(1, |id| id.max(0) as usize + 1);
        let handle = op.attr("channel_handle").and_then(|handle| handle.field("handle")).or(op.attr("channel_id"));
        let is_reduction = ["all_gather", "all_reduce", "reduce_scatter", "collective_reduce"]
            .iter()
            .any(|name| op.name().contains(name));
        if op.attr("use_global_device_ids").and_then(Attr::as_bool) == Some(true) {
            *replicas = named.div_ceil(*partitions).max(*replicas);
        } else if handle.and_then(Attr::as_int) > Some(0) && !is_reduction {
            *partitions = named.max(*partitions);
        } else {
            *replicas = named.max(*replicas);
        }
    }
    grid
}

/// What the ids in an op's groups count.
#[derive(Clone, Copy)]
enum Ids {
    Replicas,
    Partitions,
    /// Replicas, each with all its partitions.
    WholeReplicas,
    Processes,
}

/// A replica and a partition.
type Member = [usize; 2];

impl Ids {
    fn of_reduction(cx: &Cx) -> Result<Self> {
        Ok(match (cx.flag("use_global_device_ids")?, channel(cx) > 0) {
            (true, _) => Self::Processes,
            (false, true) => Self::WholeReplicas,
            (false, false) => Self::Replicas,
        })
    }

    fn of_transfer(cx: &Cx) -> Self {
        if channel(cx) > 0 { Self::Partitions } else { Self::Replicas }
    }

    /// This process's id, and how many there are.
    fn own(self, process: Process) -> (usize, usize) {
        match self {
            Self::Replicas | Self::WholeReplicas => (process.replica, process.replicas),
            Self::Partitions => (process.partition, process.partitions),
            Self::Processes => {
                (process.replica * process.partitions + process.partition, process.replicas * process.partitions)
            }
        }
    }

    fn members(self, process: Process, ids: &[usize]) -> Result<Vec<Member>> {
        let count = self.own(process).1;
        ensure!(ids.iter().all(|&id| id < count), "the group {ids:?} does not fit {count} devices");
        let each = |member: &dyn Fn(usize) -> Member| ids.iter().map(|&id| member(id)).collect::<Vec<_>>();
        Ok(match self {
            Self::Replicas => each(&|id| [id, process.partition]),
            Self::Partitions => each(&|id| [process.replica, id]),
            Self::WholeReplicas => (0..process.partitions).flat_map(|partition| each(&|id| [id, partition])).collect(),
            Self::Processes => each(&|id| [id / process.partitions, id % process.partitions]),
        })
    }

    fn everyone(self, cx: &Cx) -> Result<Vec<Member>> {
        self.members(cx.process, &(0..self.own(cx.process).1).collect::<Vec<_>>())
    }
}

/// The members of this process's group, in order; none if it is in no group. No groups at all mean everyone.
fn group(cx: &Cx, ids: Ids) -> Result<Vec<Member>> {
    let attr = cx.attr("replica_groups")?;
    let table = attr.as_ints().ok_or_else(|| unsupported!("replica groups given as `{}`", attr.summary(40)))?;
    let width = attr
        .as_elements()
        .and_then(|table| table.ty().shape()?.last().copied())
        .map_or(table.len(), |width| width as usize);
    if table.is_empty() {
        return ids.everyone(cx);
    }
    let own = ids.own(cx.process).0 as i64;
    let row = table.chunks(width).find(|row| row.contains(&own)).unwrap_or_default();
    ids.members(cx.process, &row.iter().filter_map(|&id| id.try_into().ok()).collect::<Vec<_>>())
}

/// Each member's operands, and which member this process is.
struct GroupValues<'a> {
    members: &'a [Datum],
    rank: usize,
}

impl GroupValues<'_> {
    /// One operand of every member.
    fn operand(&self, index: usize) -> Result<Vec<&Tensor>> {
        let tensors = self.members.iter().map(|member| {
            member.items().get(index).ok_or_else(|| invalid!("the processes' operands differ"))?.tensor()
        });
        tensors.collect()
    }
}

#[derive(Clone)]
struct Exchange {
    request: Option<(std::sync::Arc<str>, usize)>,
    rank: usize,
    finish: fn(&mut Cx, GroupValues) -> Result<Next>,
}

impl Exchange {
    fn start(cx: &Cx, members: Vec<Member>, finish: fn(&mut Cx, GroupValues) -> Result<Next>) -> Result<Next> {
        let Some(rank) = members.iter().position(|&member| member == [cx.process.replica, cx.process.partition]) else {
            return zeros(cx);
        };
        Next::start(Self {
            request: Some((format!("{members:?} on {}", channel(cx)).into(), members.len())),
            rank,
            finish,
        })
    }
}

impl Control for Exchange {
    fn resume(&mut self, cx: &mut Cx, answer: Values) -> Result<Next> {
        match self.request.take() {
            Some((key, size)) => Ok(Next::Meet { key, size, rank: self.rank, values: cx.operands.into() }),
            None => (self.finish)(cx, GroupValues { members: &answer, rank: self.rank }),
        }
    }
}

fn each_result(cx: &Cx, result: &dyn Fn(usize) -> Result<Tensor>) -> Result<Next> {
    Ok(Next::Done(data((0..cx.op.results().len()).map(result).collect::<Result<Vec<_>>>()?)))
}

/// What a process gets that nobody sends to.
fn zero(cx: &Cx, index: usize) -> Result<Tensor> {
    super::to_element(&Tensor::zeros(DType::F32, cx.tensor(index)?.shape())?, &cx.result_element(index)?)
}

fn zeros(cx: &Cx) -> Result<Next> {
    each_result(cx, &|index| zero(cx, index))
}

/// Piece `index` of `count` equal ones along an axis.
fn piece(tensor: &Tensor, axis: usize, index: usize, count: usize) -> Result<Tensor> {
    Ok(kernels::array::split_evenly(tensor, axis as i64, count)?.swap_remove(index))
}

fn all_gather(cx: &mut Cx, shared: GroupValues) -> Result<Next> {
    each_result(cx, &|index| kernels::concatenate(&shared.operand(index)?, cx.size("all_gather_dim")?))
}

fn all_to_all(cx: &mut Cx, shared: GroupValues) -> Result<Next> {
    // Without axes, each operand goes whole to the member of its position.
    if cx.find("split_dimension").is_none() && cx.operands.len() == shared.members.len() {
        return each_result(cx, &|index| Ok(shared.operand(shared.rank)?[index].clone()));
    }
    let (split, joined) = (cx.size("split_dimension")?, cx.size("concat_dimension")?);
    each_result(cx, &|index| {
        let own = |tensor| piece(tensor, split, shared.rank, shared.members.len());
        let pieces: Vec<Tensor> = shared.operand(index)?.into_iter().map(own).collect::<Result<_>>()?;
        kernels::concatenate(&pieces.iter().collect::<Vec<_>>(), joined)
    })
}

/// The member that result `index` comes from or goes to: the first, unless the last operand says.
fn root(cx: &Cx, index: usize, members: usize) -> Result<usize> {
    if !cx.flag("has_dynamic_root")? {
        return Ok(0);
    }
    let roots = cx.tensor(cx.op.results().len())?.ints();
    let root = roots.get(index).and_then(|&root| usize::try_from(root).ok()).filter(|&root| root < members);
    root.ok_or_else(|| invalid!("the roots {roots:?} do not fit a group of {members}"))
}

fn broadcast(cx: &mut Cx, shared: GroupValues) -> Result<Next> {
    each_result(cx, &|index| Ok(shared.operand(index)?[root(cx, index, shared.members.len())?].clone()))
}

fn permute(cx: &mut Cx, shared: GroupValues) -> Result<Next> {
    let pairs = cx.ints("source_target_pairs")?;
    let Some(&[source, _]) = pairs.as_chunks().0.iter().find(|[_, target]| *target == shared.rank as i64) else {
        return zeros(cx);
    };
    each_result(cx, &|index| {
        shared
            .operand(index)?
            .get(source as usize)
            .copied()
            .cloned()
            .ok_or_else(|| invalid!("there is no device {source}"))
    })
}

fn sum(cx: &mut Cx, shared: GroupValues) -> Result<Next> {
    each_result(cx, &|index| {
        let parts = shared.operand(index)?;
        parts[1..].iter().try_fold(parts[0].clone(), |total, part| kernels::binary(Binary::Add, &total, part))
    })
}

/// All operands are reduced at once, as one vector for each member.
fn reduce(cx: &mut Cx, shared: GroupValues) -> Result<Next> {
    let mut rows = vec![Vec::new(); shared.members.len()];
    for index in 0..cx.op.results().len() {
        let parts = shared.operand(index)?;
        common_shape(&parts)?;
        for (row, part) in rows.iter_mut().zip(parts) {
            row.push(promoted(cx, 0, &[part])?[0].reshaped(&[part.len()])?);
        }
    }
    let first = kernels::concatenate(&rows[0].iter().collect::<Vec<_>>(), 0)?;
    let none = kernels::slice(&first, &[0], &[0])?;
    let rest = kernels::concatenate(&rows[1..].iter().flatten().chain([&none]).collect::<Vec<_>>(), 0)?;
    let shape = [first.len()];
    Reduction::new(vec![rest], vec![first], &shape, hand_out).start()
}

fn hand_out(cx: &Cx, totals: &[Tensor], _: &[usize]) -> Result<Next> {
    let members = group(cx, Ids::of_reduction(cx)?)?;
    let rank = members.iter().position(|&member| member == [cx.process.replica, cx.process.partition]).unwrap_or(0);
    each_result(cx, &|index| {
        let (start, own) = (cx.tensors(0)?[..index].iter().map(|tensor| tensor.len()).sum(), cx.tensor(index)?);
        let total = kernels::slice(&totals[0], &[start], &[own.len()])?.reshaped(own.shape())?;
        let total = match cx.op.short_name() {
            name if name.starts_with("reduce_scatter") => {
                piece(&total, cx.size("scatter_dimension")?, rank, members.len())?
            }
            name if name.starts_with("collective") && rank != root(cx, index, members.len())? => {
                return zero(cx, index);
            }
            _ => total,
        };
        super::to_element(&total, &cx.result_element(index)?)
    })
}
