//! The quantization overlay: storage types, parameters, ranges, and where floats meet integers.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::analysis::review::{RealRange, Review};
use crate::ir::{Module, Op, QuantType, StorageEncoding, Type, TypeKind, Uniform};
use crate::view::graph::storage_name;
use crate::view::scene::quant_labels::{extremes, has_plot, parameters, spell_range};
use crate::view::scene::{Mark, Overlay, Tint};
use crate::wording::counted;

const MOST_BARS: usize = 16;

/// The scales as shares of the largest; where there are many, the largest of each stretch.
fn plot(scales: &[f64]) -> Arc<[f32]> {
    let largest = |scales: &[f64]| extremes(scales.iter().copied()).1;
    let top = largest(scales).max(f64::MIN_POSITIVE);
    scales.chunks(scales.len().div_ceil(MOST_BARS)).map(|stretch| (largest(stretch) / top) as f32).collect()
}

/// Each storage type has the same colour in every picture.
fn tint(ty: &Type) -> Option<Tint> {
    let storage = match (ty.quant(), ty.element().kind()) {
        (Some(QuantType::Uniform(Uniform { storage, .. }) | QuantType::Any { storage, .. }), _) => storage,
        (Some(QuantType::Calibrated { .. }), _) | (None, TypeKind::Float(_)) => return Some(Tint::Category(2)),
        _ => return None,
    };
    Some(Tint::Category(match (storage.bits, storage.signed) {
        _ if storage.encoding != StorageEncoding::Integer => 1,
        (8, true) => 0,
        (8, false) => 6,
        (..8, _) => 4,
        (..=16, _) => 5,
        _ => 3,
    }))
}

fn is_float(ty: &Type) -> bool {
    matches!(ty.element().kind(), TypeKind::Float(_))
}

/// `f32 → i8`, for an op that takes a value from float to quantized or back.
fn conversion(op: Op<'_>) -> Option<String> {
    let (from, to) = (op.operand(0)?.ty(), op.result(0)?.ty());
    let crosses = is_float(from) && to.uniform().is_some() || from.uniform().is_some() && is_float(to);
    (crosses && op.regions().len() == 0)
        .then(|| format!("{} → {}", storage_name(from.element()), storage_name(to.element())))
}

pub(super) fn mark(overlay: &mut Overlay, module: &Module) {
    let mut by_type: FxHashMap<usize, Option<(Mark, Arc<str>)>> = FxHashMap::default();
    let mut kinds: BTreeMap<Arc<str>, (Option<Tint>, usize)> = BTreeMap::new();
    for value in module.values() {
        let ty = value.ty();
        let describe = || {
            let mut mark = Mark::tinted(tint(ty)?);
            mark.badge = parameters(ty).map(Into::into);
            mark.plot = ty.uniform().filter(|_| has_plot(ty)).map(|uniform| plot(&uniform.scales));
            let is_stored = matches!(ty.quant(), Some(QuantType::Uniform(_) | QuantType::Any { .. }));
            Some((
                mark,
                if is_stored { format!("quantized {}", storage_name(ty.element())).into() } else { "float".into() },
            ))
        };
        if let Some((mark, kind)) = by_type.entry(ty.identity()).or_insert_with(describe) {
            overlay.mark_value(value.id(), mark.clone());
            kinds.entry(kind.clone()).or_insert((mark.tint, 0)).1 += 1;
        }
    }
    for (kind, (tint, count)) in kinds {
        overlay.add_legend(Mark { tint, ..Mark::default() }, format!("{kind} · {}", counted(count, "value")));
    }
    mark_ops(overlay, module);
    let review = Review::of(module);
    if !review.entries().is_empty() {
        mark_observed(overlay, module);
        mark_warnings(overlay, &review);
        overlay.add_note("s scale   z zero point   [range the type holds]");
    }
}

fn mark_ops(overlay: &mut Overlay, module: &Module) {
    let mut converts = false;
    for op in module.ops().filter(|op| op.regions().len() == 0 || op.operands().len() > 0) {
        if let Some(tint) = op.results().find_map(|result| tint(result.ty())) {
            let badge = conversion(op).map(Arc::from);
            converts |= badge.is_some();
            overlay.mark_op(op.id(), Mark { badge, ..Mark::tinted(tint) });
        }
    }
    if converts {
        overlay.add_legend(Mark::default().badge("→"), "between float and integer");
    }
}

/// Writes what calibration saw under each value; for a quantized one, under the range that its type holds.
fn mark_observed(overlay: &mut Overlay, module: &Module) {
    let mut clipped = 0;
    for value in module.values() {
        let (Some(tint), Some(seen)) = (tint(value.ty()), RealRange::observed(value)) else { continue };
        let mut mark = overlay.value(value.id()).cloned().unwrap_or_else(|| Mark::tinted(tint));
        let text = format!("seen {}", spell_range(seen));
        let Some(uniform) = value.ty().uniform() else {
            overlay.mark_value(value.id(), mark.badge(text));
            continue;
        };
        // Choosing a zero point moves the range by up to half a step.
        let held = RealRange::of_type(uniform);
        let step = extremes(uniform.scales.iter().copied()).1;
        if seen.min < held.min - step || seen.max > held.max + step {
            mark.tint = Some(Tint::Warning);
            clipped += 1;
        }
        mark.remark = Some(text.into());
        overlay.mark_value(value.id(), mark);
    }
    if clipped > 0 {
        overlay.add_legend(
            Mark::tinted(Tint::Warning),
            format!("seen beyond its type's range · {}", counted(clipped, "value")),
        );
    }
}

fn mark_warnings(overlay: &mut Overlay, review: &Review) {
    let mut counts = BTreeMap::new();
    for at_op in review.warnings().chunk_by(|a, b| a.op == b.op) {
        let mut labels: Vec<&str> = at_op.iter().map(|warning| warning.kind.label()).collect();
        labels.dedup();
        labels.iter().for_each(|&label| *counts.entry(label).or_insert(0) += 1);
        overlay.mark_op(at_op[0].op, Mark::tinted(Tint::Warning).badge(format!("⚠ {}", labels.join(", "))));
    }
    for (label, count) in counts {
        overlay.add_legend(Mark::tinted(Tint::Warning).badge("⚠"), format!("{label} · {}", counted(count, "op")));
    }
}
