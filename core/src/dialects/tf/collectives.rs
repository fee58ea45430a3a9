//! Ops across replicas. These are the tasks of a `tf_device.replicate`, or the items of a per-replica value.

use super::operands::*;
use super::shapes::concatenate;
use crate::dialects::tf_device::{per_replica, replica_values};

pub(super) const OPS: &[OpDef] = &[
    OpDef::control("AllToAll", |cx| exchange(cx, None, all_to_all)),
    OpDef::control("CollectiveGatherV2", |cx| exchange(cx, Some(keyed_group(cx)?), |_, all, _| concatenate(all, 0))),
    OpDef::control("CollectivePermute", |cx| exchange(cx, None, permute)),
    OpDef::control("CollectiveReduce", |cx| exchange(cx, Some(keyed_group(cx)?), reduce)),
    OpDef::control("CollectiveReduceV2", |cx| exchange(cx, Some(keyed_group(cx)?), reduce)),
    OpDef::control("CrossReplicaSum", |cx| {
        exchange(cx, None, |cx, all, own| merged(&group(cx, all, own)?.0, Binary::Add, false))
    }),
    OpDef::many("TPUPartitionedInput", join_partitions),
    OpDef::many("TPUPartitionedInputV2", join_partitions),
    OpDef::many("TPUPartitionedOutput", split_partitions),
    OpDef::many("TPUPartitionedOutputV2", split_partitions),
    OpDef::many("TPUReplicateMetadata", nothing),
    OpDef::many("TPUReplicatedInput", |cx| Ok(values![per_replica(cx.operands.to_vec())])),
    OpDef::many("TPUReplicatedOutput", replicated_output),
    OpDef::control("XlaAllReduce", |cx| exchange(cx, None, all_reduce)),
    OpDef::one("XlaReplicaId", replica_id),
];

/// Whether this op takes a per-replica value whole, where any other is run once for each replica.
pub(crate) fn sees_all_replicas(op: Op) -> bool {
    let name = op.name().strip_prefix("tf.");
    OPS.iter().any(|own| Some(own.name) == name && !own.name.starts_with("TPUPartitioned"))
}

/// Gives one member's result from the tensors of all members, and its place among them.
type MemberResult = fn(&Cx, &[&Tensor], usize) -> Result<Tensor>;

#[derive(Clone)]
struct GroupExchange {
    /// The key and the size of the meeting, until it has been asked for.
    meeting: Option<(String, usize)>,
    combine: MemberResult,
}

impl Control for GroupExchange {
    fn resume(&mut self, cx: &mut Cx, answer: Values) -> Result<Next> {
        let rank = cx.process.replica;
        if let Some((key, size)) = self.meeting.take() {
            let values = values![size_scalar(DType::I64, rank)?.into(), cx.operands[0].clone()];
            return Ok(Next::Meet { key: key.into(), size, rank, values });
        }
        let own =
            answer.iter().position(|member| member.items()[0].tensor().and_then(Tensor::to_int) == Ok(rank as i64));
        let all = answer.iter().map(|member| member.items()[1].tensor()).collect::<Result<Vec<_>>>()?;
        Ok(Next::Done(values![(self.combine)(cx, &all, own.unwrap_or(0))?.into()]))
    }
}

/// Without a `meeting`, all replicas meet at this op.
fn exchange(cx: &Cx, meeting: Option<(String, usize)>, combine: MemberResult) -> Result<Next> {
    let input = cx.operands.first().ok_or_else(|| invalid!("operand 0 is missing"))?;
    let Some(replicas) = replica_values(input) else {
        let meeting = meeting.unwrap_or_else(|| (format!("{:?}", cx.op.id()), cx.process.replicas));
        return Next::start(GroupExchange { meeting: Some(meeting), combine });
    };
    if let Some((_, size)) = meeting.filter(|(_, size)| *size != replicas.len()) {
        return Err(unsupported!("a group of {size} among {} replicas", replicas.len()));
    }
    let all = replicas.iter().map(Datum::tensor).collect::<Result<Vec<_>>>()?;
    let each = (0..all.len()).map(|own| combine(cx, &all, own).map(Datum::from));
    Ok(Next::Done(values![per_replica(each.collect::<Result<_>>()?)]))
}

/// Members meet by their group's key and their instance's, which are attributes or operands.
fn keyed_group(cx: &Cx) -> Result<(String, usize)> {
    let setting = |name, operand| if cx.has(name) { cx.size(name) } else { size(cx, operand) };
    Ok((format!("collective {} {}", setting("group_key", 2)?, setting("instance_key", 3)?), setting("group_size", 1)?))
}

fn merged(all: &[&Tensor], op: Binary, averages: bool) -> Result<Tensor> {
    let total = all[1..].iter().try_fold(all[0].clone(), |total, tensor| kernels::binary(op, &total, tensor))?;
    if averages { div(&total, &array::scalar_like(&total, all.len() as f64)?) } else { Ok(total) }
}

fn reduce(cx: &Cx, all: &[&Tensor], _: usize) -> Result<Tensor> {
    let op =
        [Binary::Add, Binary::Mul, Binary::Min, Binary::Max][choice(cx, "merge_op", &["Add", "Mul", "Min", "Max"])?];
    merged(all, op, choice(cx, "final_op", &["Id", "Div"])? == 1)
}

fn member<'a>(all: &[&'a Tensor], replica: i64) -> Result<&'a Tensor> {
    all.get(replica as usize).copied().ok_or_else(|| unsupported!("replica {replica} where there are {}", all.len()))
}

/// The tensors of the replicas in this one's row of the group assignment, and its place among them.
fn group<'a>(cx: &Cx, all: &[&'a Tensor], own: usize) -> Result<(Vec<&'a Tensor>, usize)> {
    let (replicas, width) = (ints(cx, 1)?, cx.tensor(1)?.shape().last().copied().unwrap_or(1));
    let at = replicas
        .iter()
        .position(|&replica| replica == own as i64)
        .ok_or_else(|| invalid!("replica {own} is in no group"))?;
    let row = replicas[at - at % width..][..width].iter().map(|&replica| member(all, replica));
    Ok((row.collect::<Result<_>>()?, at % width))
}

fn all_reduce(cx: &Cx, all: &[&Tensor], own: usize) -> Result<Tensor> {
    let which = choice(cx, "reduce_op", &["Add", "Mul", "Min", "Max", "Mean"])?;
    merged(&group(cx, all, own)?.0, [Binary::Add, Binary::Mul, Binary::Min, Binary::Max][which % 4], which == 4)
}

fn all_to_all(cx: &Cx, all: &[&Tensor], own: usize) -> Result<Tensor> {
    let ((members, place), axis) = (group(cx, all, own)?, cx.int("split_dimension")?);
    let piece = |tensor: &&Tensor| Ok(array::split_evenly(tensor, axis, members.len())?.swap_remove(place));
    let pieces = members.iter().map(piece).collect::<Result<Vec<_>>>()?;
    concatenate(&pieces.iter().collect::<Vec<_>>(), cx.int("concat_dimension")?)
}

/// A replica that nobody sends to gets zeros.
fn permute(cx: &Cx, all: &[&Tensor], own: usize) -> Result<Tensor> {
    match ints(cx, 1)?.as_chunks().0.iter().find(|[_, target]| *target == own as i64) {
        Some(&[source, _]) => member(all, source).cloned(),
        None => Tensor::zeros(all[own].dtype(), all[own].shape()),
    }
}

fn replica_id(cx: &mut Cx) -> Result<Tensor> {
    if cx.has("_tpu_replicate") || cx.has("_replication_info") {
        return Err(unsupported!("tf.XlaReplicaId before its cluster is formed"));
    }
    size_scalar(DType::I32, cx.process.replica)
}

fn replicated_output(cx: &mut Cx) -> Result<Values> {
    let input = cx.operand(0)?;
    Ok(replica_values(input).map_or_else(|| values![input.clone(); cx.op.results().len()], Values::from))
}

/// Into how many parts each axis is cut. With none cut, every partition holds the whole.
fn cuts(cx: &Cx, parts: usize) -> Result<Vec<(i64, usize)>> {
    let by_axis = if cx.has("partition_dims") { cx.sizes("partition_dims")? } else { Shape::new() };
    let single =
        Some(cx.int_or("partition_dim", if cx.has("partition_dims") { -1 } else { 0 })?).filter(|&axis| axis >= 0);
    Ok((0..).zip(by_axis).chain(single.map(|axis| (axis, parts))).filter(|&(_, parts)| parts > 1).collect())
}

fn join_partitions(cx: &mut Cx) -> Result<Values> {
    let cuts = cuts(cx, cx.operands.len())?;
    if cuts.is_empty() {
        return Ok(values![cx.operand(0)?.clone()]);
    }
    if cx.flag("is_packed")? || cx.operand(0)?.as_tensor().is_none() {
        return Err(unsupported!("a variable or a packed input that is cut into partitions"));
    }
    let mut pieces: Vec<Tensor> = cx.tensors(0)?.into_iter().cloned().collect();
    for (axis, parts) in cuts.into_iter().rev() {
        pieces = pieces
            .chunks(parts)
            .map(|row| concatenate(&row.iter().collect::<Vec<_>>(), axis))
            .collect::<Result<_>>()?;
    }
    results(pieces)
}

fn split_partitions(cx: &mut Cx) -> Result<Values> {
    let cuts = cuts(cx, cx.op.results().len())?;
    if cuts.is_empty() {
        return Ok(values![cx.operand(0)?.clone(); cx.op.results().len()]);
    }
    let total = count(&cuts.iter().map(|cut| cut.1).collect::<Shape>());
    ensure!(total == cx.op.results().len(), "it cuts {total} partitions, but has {} results", cx.op.results().len());
    let mut pieces = vec![cx.tensor(0)?.clone()];
    for (axis, parts) in cuts {
        pieces =
            pieces.iter().map(|piece| array::split_evenly(piece, axis, parts)).collect::<Result<Vec<_>>>()?.concat();
    }
    results(pieces)
}
