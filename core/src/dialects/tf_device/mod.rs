//! The ops of the `tf_device` dialect. Every device is this CPU, and replicas are tasks that take turns.

mod bundle;
mod per_replica;

pub(super) use bundle::{per_replica, replica_values};
pub(crate) use per_replica::over_replicas;

use super::op::*;

pub(super) const DIALECT: Dialect = Dialect { names: &["tf_device"], tables: &[OPS] };

const OPS: &[OpDef] = &[
    OpDef::control("cluster", |cx| Ok(Next::Region(cx.region(0)?, Values::new()))),
    OpDef::control("cluster_func", |cx| cx.call("func", cx.operands)),
    OpDef::control("launch", |cx| Ok(Next::Region(cx.region(0)?, Values::new()))),
    OpDef::control("launch_func", |cx| cx.call("func", cx.operands)),
    OpDef::control("parallel_execute", parallel_execute),
    OpDef::control("remote_run", |cx| cx.call("callee", cx.operands)),
    OpDef::control("replicate", replicate),
    OpDef::terminator("return"),
];

/// Runs tasks side by side, and makes one list of their results.
#[derive(Clone)]
struct Fork {
    tasks: Option<Vec<Task>>,
    /// Whether every task's first result comes before any task's second one.
    interleaves: bool,
}

impl Control for Fork {
    fn resume(&mut self, _: &mut Cx, answer: Values) -> Result<Next> {
        if let Some(tasks) = self.tasks.take() {
            return Ok(Next::Parallel(tasks));
        }
        let mut results: Vec<_> = answer.iter().flat_map(|task| task.items().iter().cloned().enumerate()).collect();
        if self.interleaves {
            results.sort_by_key(|&(index, _)| index);
        }
        Ok(Next::Done(results.into_iter().map(|(_, result)| result).collect()))
    }
}

fn parallel_execute(cx: &mut Cx) -> Result<Next> {
    let task = |region| Task { body: Body::Region(region), arguments: Values::new(), process: cx.process };
    let tasks: Vec<Task> = cx.op.regions().map(|region| task(region.id())).collect();
    ensure!(!tasks.is_empty(), "it has no regions");
    Next::start(Fork { tasks: Some(tasks), interleaves: false })
}

/// Each replicated argument has an operand for every replica. The packed ones that follow have one for all.
fn replicate(cx: &mut Cx) -> Result<Next> {
    let (region, replicas) = (cx.region(0)?, cx.size("n")?);
    ensure!((1..=1 << 12).contains(&replicas), "it cannot have {replicas} replicas");
    let sizes = ["operandSegmentSizes", "operand_segment_sizes"].into_iter().find(|name| cx.has(name));
    let replicated = sizes.map(|name| cx.sizes(name)).transpose()?.and_then(|sizes| sizes.first().copied());
    let split = cx.operands.split_at_checked(replicated.unwrap_or(cx.operands.len()));
    let split = split.filter(|(replicated, _)| replicated.len().is_multiple_of(replicas));
    let (replicated, packed) = split.ok_or_else(|| invalid!("its operands do not fit {replicas} replicas"))?;
    let task = |replica: usize| Task {
        body: Body::Region(region),
        arguments: replicated.iter().skip(replica).step_by(replicas).chain(packed).cloned().collect(),
        process: Process { replica, replicas, ..cx.process },
    };
    Next::start(Fork { tasks: Some((0..replicas).map(task).collect()), interleaves: true })
}
