//! The device that an op belongs to.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::ir::{Module, Op};

/// Attributes that place an op, the most specific first, each with the word that introduces its value.
const PLACERS: [(&str, &str); 5] = [
    ("_xla_outside_compilation", "outside "),
    ("tac.device", ""),
    ("device", ""),
    ("_replication_info", "replicated "),
    ("_tpu_replicate", "replicated "),
];

fn placement(op: Op<'_>) -> Option<(&'static str, &str)> {
    if op.attrs().is_empty() {
        return None;
    }
    let named = |name| op.attr(name)?.as_str().filter(|text| !text.is_empty());
    PLACERS.iter().find_map(|&(name, word)| Some((word, named(name)?)))
}

/// The device or cluster that the op, or the nearest op around it, is assigned to, as the IR spells it.
pub fn device(op: Op<'_>) -> Option<&str> {
    std::iter::once(op).chain(op.ancestors()).find_map(placement).map(|(_, name)| name)
}

/// The op's own assignment, shortened.
pub(super) fn own_device_label(op: Op<'_>) -> Option<String> {
    placement(op).map(|(word, name)| format!("{word}{}", short_device(name)))
}

/// Leaves out the parts of a TensorFlow device name that have their default.
pub(super) fn short_device(name: &str) -> String {
    let telling = name.split('/').filter(|part| !["", "job:localhost", "replica:0", "task:0"].contains(part));
    let parts: Vec<&str> = telling.map(|part| part.trim_start_matches("device:").trim_start_matches("job:")).collect();
    if parts.is_empty() { name.to_owned() } else { parts.join("/") }
}

/// By op: its own or inherited assignment, shortened.
pub(crate) fn device_labels(module: &Module) -> Vec<Option<Arc<str>>> {
    let mut known: FxHashMap<(&str, &str), Arc<str>> = FxHashMap::default();
    let mut labels: Vec<Option<Arc<str>>> = Vec::with_capacity(module.ops().len());
    for op in module.ops() {
        let label = || own_device_label(op).unwrap_or_default().into();
        let own = placement(op).map(|spelled| known.entry(spelled).or_insert_with(label).clone());
        labels.push(own.or_else(|| labels[op.parent()?.id().index()].clone()));
    }
    labels
}

#[cfg(test)]
mod tests {
    use super::short_device;

    #[test]
    fn short_device_names_still_tell_tasks_apart() {
        assert_eq!(short_device("/job:localhost/replica:0/task:0/device:CPU:0"), "CPU:0");
        assert_eq!(short_device("/job:worker/replica:0/task:1/device:TPU:0"), "worker/task:1/TPU:0");
        assert_eq!(short_device("/job:localhost"), "/job:localhost");
    }
}
