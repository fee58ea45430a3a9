//! How coarse each value of a run is, which sets how far rounding may move it.

use std::sync::Weak;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::closeness::Sample;
use super::events::{resources, runs_others, tensors};
use crate::eval::{Event, Resource, ResourceId};
use crate::tensor::{DType, Data, FloatFormat, Tensor};

/// What is computed from quantized values is taken to have at least this many steps up to its largest element.
const FEWEST_STEPS: f64 = 32.0;

/// How coarse a value is, by its own type or by those that it was computed from.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Grain {
    /// In real units; 0 for full precision.
    step: f64,
    /// The largest finite element, where there is a step.
    size: f64,
    pub is_quantized: bool,
    /// Its elements are whole steps apart, rather than computed from such.
    is_on_grid: bool,
}

impl Grain {
    pub(super) fn of(tensor: &Tensor, operands: &[Self]) -> Self {
        let is_quantized = tensor.quant().is_some() || operands.iter().any(|operand| operand.is_quantized);
        let spacing = match tensor.dtype() {
            DType::Float(kind) if kind.bits() < 32 => 0.5f64.powi(FloatFormat::of(kind).mantissa_bits() as i32),
            _ => 0.0,
        };
        let inherits = tensor.dtype().is_float() && operands.iter().any(|operand| operand.step > 0.0);
        if tensor.quant().is_none() && spacing == 0.0 && !inherits {
            return Self { is_quantized, ..Self::default() };
        }
        let size = tensor.reals().into_iter().filter(|it| it.is_finite()).fold(0.0, |size: f64, it| size.max(it.abs()));
        if let Some(uniform) = tensor.quant() {
            return Self {
                step: uniform.scales.iter().copied().fold(0.0, f64::max),
                size,
                is_quantized,
                is_on_grid: true,
            };
        }
        let scaled = |from: &Self| if from.size > 0.0 { from.step * size / from.size } else { from.step };
        let inherited = operands.iter().map(|from| scaled(from).min(from.step.max(size / FEWEST_STEPS)));
        let is_on_grid = operands.iter().any(|from| from.is_on_grid && (from.size - size).abs() <= 1e-6 * size);
        Self { step: inherited.fold(spacing * size, f64::max), size, is_quantized, is_on_grid }
    }

    /// A pass may not excuse an error by making the grid that it is measured on coarser.
    pub(super) fn step_towards(self, new: Self) -> f64 {
        if self.is_on_grid { self.step } else { self.step.max(new.step) }
    }
}

/// Follows grains through a run.
#[derive(Default)]
pub(super) struct Grains {
    /// The coarse tensors, by identity.
    of_tensors: FxHashMap<usize, (Grain, Weak<Data>)>,
    /// How many of those were alive when the others were last dropped.
    alive: usize,
    /// By a resource's index.
    of_variables: FxHashMap<usize, Grain>,
    /// The resources that the last op took, and the grains of all that it took.
    touched: Option<(Vec<ResourceId>, Vec<Grain>)>,
}

impl Grains {
    fn of(&self, tensor: &Tensor) -> Grain {
        self.of_tensors.get(&tensor.identity()).map_or_else(|| Grain::of(tensor, &[]), |known| known.0)
    }

    pub(super) fn sample(&self, tensor: &Tensor) -> Sample {
        Sample { tensor: tensor.clone(), grain: self.of(tensor) }
    }

    /// The tensor that the resource with this index holds.
    pub(super) fn sample_of_variable(&self, index: usize, tensor: &Tensor) -> Sample {
        let grain = self.of_variables.get(&index).copied().unwrap_or_else(|| Grain::of(tensor, &[]));
        Sample { tensor: tensor.clone(), grain }
    }

    fn set(&mut self, tensor: &Tensor, grain: Grain) {
        if grain.step > 0.0 || grain.is_quantized {
            self.of_tensors.insert(tensor.identity(), (grain, tensor.reserve_identity()));
        } else {
            self.of_tensors.remove(&tensor.identity());
        }
        if self.of_tensors.len() > 2 * self.alive {
            self.of_tensors.retain(|_, (_, data)| data.strong_count() > 0);
            self.alive = self.of_tensors.len();
        }
    }

    /// What a call or a loop gives keeps the grain that it got inside.
    pub(super) fn finished(&mut self, event: &Event<'_>) {
        let (taken, is_holder) = (resources(event.operands), runs_others(event.op));
        let mut operands: SmallVec<[Grain; 4]> = tensors(event.operands).into_iter().map(|it| self.of(it)).collect();
        operands.extend(taken.iter().filter_map(|id| self.of_variables.get(&id.index()).copied()));
        for tensor in tensors(event.results) {
            if !is_holder || !self.of_tensors.contains_key(&tensor.identity()) {
                self.set(tensor, Grain::of(tensor, &operands));
            }
        }
        if !taken.is_empty() && !is_holder && event.op.results().len() == 0 {
            self.touched = Some((taken.into_vec(), operands.into_vec()));
        }
    }

    /// Takes note of what the last op has stored.
    pub(super) fn settle(&mut self, all: &[Resource]) {
        let Some((taken, operands)) = self.touched.take() else { return };
        for index in taken.into_iter().map(ResourceId::index) {
            if let Some(tensor) = all.get(index).and_then(|resource| resource.value.as_tensor()) {
                self.of_variables.insert(index, Grain::of(tensor, &operands));
            }
        }
    }
}
