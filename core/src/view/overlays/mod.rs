//! Every overlay, for the window and the commands alike: those of a module alone, and those of an analysis.

mod device;
mod diff;
mod error;
mod floats;
mod quantization;
mod weights;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::analysis::weights::{Amount, Unit, bytes_of};
use crate::ir::{Definition, Module, Op, OpId, Value};
use crate::view::graph::{Graph, device_labels};
use crate::view::scene::{CATEGORIES, Mark, Overlay, Tint};
use crate::wording::counted;

/// A legend lists this many categories, and counts the rest.
const MOST_LISTED: usize = 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OverlayKind {
    Quantization,
    Device,
    Dialect,
    Size,
    Parameters,
    Multiplications,
}

impl OverlayKind {
    pub const ALL: [Self; 6] =
        [Self::Quantization, Self::Device, Self::Dialect, Self::Size, Self::Parameters, Self::Multiplications];

    pub fn name(self) -> &'static str {
        match self {
            Self::Quantization => "Quantization",
            Self::Device => "Device",
            Self::Dialect => "Dialect",
            Self::Size => "Tensor size",
            Self::Parameters => "Parameters",
            Self::Multiplications => "Multiplications",
        }
    }

    /// The overlay to show unasked: quantization, for a module that has any.
    pub fn suggested(module: &Module) -> Option<Self> {
        module.values().any(|value| value.ty().quant().is_some()).then_some(Self::Quantization)
    }
}

impl Overlay {
    pub fn of(kind: OverlayKind, graph: &Graph) -> Self {
        let mut overlay = Self::new(kind.name());
        let module = &**graph.module();
        match kind {
            OverlayKind::Quantization => quantization::mark(&mut overlay, module),
            OverlayKind::Device => mark_devices(&mut overlay, module),
            OverlayKind::Dialect => {
                mark_categories(&mut overlay, module, &|op| Some(op.dialect()).filter(|_| is_work(op)))
            }
            OverlayKind::Size => mark_sizes(&mut overlay, module),
            OverlayKind::Parameters => weights::mark_parameters(&mut overlay, module),
            OverlayKind::Multiplications => weights::mark_multiplications(&mut overlay, module),
        }
        overlay
    }

    /// Marks the op that bisecting blames.
    pub fn mark_culprit(&mut self, op: OpId) {
        self.mark_op(op, Mark::tinted(Tint::Bad).strong().badge("✕ first wrong value"));
    }
}

fn is_work(op: Op<'_>) -> bool {
    !op.is_function() && !op.is_module()
}

/// Tints ops by a name, the commonest name first.
fn mark_categories<'m>(overlay: &mut Overlay, module: &'m Module, category: &dyn Fn(Op<'m>) -> Option<&'m str>) {
    let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
    module.ops().filter_map(category).for_each(|name| *counts.entry(name).or_default() += 1);
    let mut names: Vec<(&str, usize)> = counts.into_iter().collect();
    names.sort_by_key(|&(name, count)| (std::cmp::Reverse(count), name));
    // Names that share a colour keep different numbers, so that a closed box around both still says "mixed".
    let numbers = (0..u8::MAX / CATEGORIES * CATEGORIES).cycle();
    let tints: FxHashMap<&str, Tint> = names.iter().map(|&(name, _)| name).zip(numbers.map(Tint::Category)).collect();
    for op in module.ops() {
        if let Some(name) = category(op) {
            overlay.mark_op(op.id(), Mark::tinted(tints[name]));
        }
    }
    for &(name, count) in names.iter().take(MOST_LISTED) {
        overlay.add_legend(Mark::tinted(tints[name]), format!("{name} · {}", counted(count, "op")));
    }
    if names.len() > MOST_LISTED {
        overlay.add_legend(Mark::default(), format!("and {} more", names.len() - MOST_LISTED));
    }
}

fn mark_devices(overlay: &mut Overlay, module: &Module) {
    let devices = device_labels(module);
    let device = |op: Op<'_>| devices[op.id().index()].as_deref();
    mark_categories(overlay, module, &|op| device(op));
    overlay.add_legend(Mark::default(), if overlay.legend.is_empty() { "no op has a device" } else { "no device" });
    let mut crossings = 0;
    for user in module.ops() {
        let Some(to) = device(user) else { continue };
        for (operand, value) in user.operands().enumerate().filter(|(_, value)| !value.ty().is_control()) {
            if let Some(from) = home_of(value, &devices).filter(|&from| from != to) {
                let tail = |name: &str| name.rsplit('/').next().unwrap_or_default().to_owned();
                let badge =
                    if tail(from) == tail(to) { format!("from {from}") } else { format!("from {}", tail(from)) };
                overlay.mark_operand(user.id(), operand, Mark::tinted(Tint::Bad).strong().badge(badge));
                crossings += 1;
            }
        }
    }
    if crossings > 0 {
        overlay.add_legend(Mark::tinted(Tint::Bad).strong(), format!("{} between devices", counted(crossings, "edge")));
    }
}

/// The device that holds a value: its op's, or for a result of an op with none, that of what its region yields.
fn home_of<'d>(mut value: Value<'_>, devices: &'d [Option<Arc<str>>]) -> Option<&'d str> {
    loop {
        let (op, result) = match value.definition() {
            Definition::Result(op, result) => (op, result),
            Definition::Argument(block, _) => return devices[block.parent().id().index()].as_deref(),
            Definition::Undefined => return None,
        };
        let is_inside =
            |inner: &Value<'_>| inner.producer().is_some_and(|inner| inner != op && op.contains(inner.id()));
        match (devices[op.id().index()].as_deref(), op.yielded(result).filter(is_inside)) {
            (None, Some(inner)) => value = inner,
            (device, _) => return device,
        }
    }
}

fn bytes(value: Value<'_>) -> Option<f64> {
    bytes_of(value.ty())
}

fn spell_bytes(bytes: f64) -> String {
    Amount::from(Some(bytes)).text(Unit::Bytes)
}

fn mark_sizes(overlay: &mut Overlay, module: &Module) {
    let range = module.values().filter_map(bytes).fold(None, |range, size| {
        let (least, most) = range.unwrap_or((size, size));
        Some((size.min(least), size.max(most)))
    });
    if let Some((least, most)) = range {
        let span = (most.ln_1p() - least.ln_1p()).max(f64::MIN_POSITIVE);
        let heat = |size: f64| Mark::tinted(Tint::Heat(((size.ln_1p() - least.ln_1p()) / span) as f32));
        for (value, size) in module.values().filter_map(|value| Some((value, bytes(value)?))) {
            overlay.mark_value(value.id(), heat(size).badge(spell_bytes(size)));
        }
        for op in module.ops() {
            if let Some(largest) = op.results().filter_map(bytes).reduce(f64::max) {
                overlay.mark_op(op.id(), heat(largest));
            }
        }
        overlay.set_heat_legend(spell_bytes(least), spell_bytes(most));
    }
    overlay.add_legend(Mark::default(), "size not known");
}
