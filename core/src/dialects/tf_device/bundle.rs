//! A value that holds one for each replica.

use std::sync::Arc;

use crate::dialects::op::{Datum, Variant};

const KIND: &str = "PerReplica";

/// One value stands for itself, and for every replica.
pub(crate) fn per_replica(mut items: Vec<Datum>) -> Datum {
    match items.len() {
        1 => items.remove(0),
        _ => Datum::Variant(Arc::new(Variant { kind: KIND, items, item_shape: None, item_dtype: None })),
    }
}

pub(crate) fn replica_values(datum: &Datum) -> Option<&[Datum]> {
    matches!(datum, Datum::Variant(variant) if variant.kind == KIND).then(|| datum.items())
}
