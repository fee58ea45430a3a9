//! Replication before a cluster is formed. `tf.TPUReplicatedInput` bundles one value for each replica, and an op
//! that is given a bundle runs once for each.

use super::bundle::{per_replica, replica_values};
use crate::dialects::op::*;
use crate::ir::ValueId;

/// How to run an op that has a bundle among its operands; `None` for any other op.
pub(crate) fn over_replicas(cx: &Cx) -> Option<Next> {
    let replicas = cx.operands.iter().find_map(replica_values)?.len();
    if crate::dialects::tf::sees_all_replicas(cx.op) || cx.op.dialect() == "tf_executor" {
        return None;
    }
    let used = std::iter::once(cx.op).chain(cx.op.descendants()).flat_map(Op::operand_ids);
    let bundle =
        |&value: &ValueId| Some((value, cx.get(value).filter(|datum| replica_values(datum).is_some())?.clone()));
    let bundles: Vec<_> = used.filter_map(bundle).collect();
    (!bundles.is_empty()).then(|| Next::Start(Box::new(EachReplica { bundles, replicas, results: None })))
}

#[derive(Clone)]
struct EachReplica {
    /// The values that the op and its regions use. Each is replaced by one replica's item while that runs.
    bundles: Vec<(ValueId, Datum)>,
    replicas: usize,
    /// Those of the replicas that have finished; `None` before the first starts.
    results: Option<Vec<Values>>,
}

impl Control for EachReplica {
    fn resume(&mut self, cx: &mut Cx, answer: Values) -> Result<Next> {
        let fits = self.bundles.iter().all(|(_, bundle)| bundle.items().len() == self.replicas);
        ensure!(fits && self.replicas > 0, "its operands are for different numbers of replicas");
        let results = match &mut self.results {
            Some(results) => {
                results.push(answer);
                results
            }
            None => self.results.insert(Vec::new()),
        };
        for (value, bundle) in &self.bundles {
            cx.set(*value, Some(bundle.items().get(results.len()).unwrap_or(bundle).clone()));
        }
        if results.len() < self.replicas {
            return Ok(Next::Op(cx.op.id()));
        }
        let bundle = |index: usize| per_replica(results.iter().filter_map(|own| own.get(index).cloned()).collect());
        Ok(Next::Done((0..cx.op.results().len()).map(bundle).collect()))
    }
}
