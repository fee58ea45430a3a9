//! How coarse each value of a run is, which sets how far rounding may move it.

use std::sync::{OnceLock, Weak};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::bands::Bands;
use super::deviation::each_batch;
use super::events::{resources, runs_others, tensors};
use crate::eval::{Event, Resource, ResourceId};
use crate::tensor::{DType, Data, FloatFormat, Tensor};

/// What is computed from quantized values is taken to have at least this many steps up to its largest element.
const FEWEST_STEPS: f64 = 32.0;

/// How coarse a value is, by its own type or by those that it was computed from.
#[derive(Clone, Copy, Debug)]
pub(in crate::analysis) struct Grain {
    /// The quantization step in real units; 0 if there is none.
    step: f64,
    /// The largest finite element, where there is a step.
    size: f64,
    /// How many steps the type has.
    pub(super) levels: f64,
    /// The step of a float narrower than `f32`, as a share of a value's size; 0 if there is none.
    pub spacing: f64,
    pub is_quantized: bool,
    /// Its elements are whole steps apart, rather than computed from such.
    is_on_grid: bool,
}

impl Grain {
    const FINE: Self =
        Self { step: 0.0, size: 0.0, levels: f64::INFINITY, spacing: 0.0, is_quantized: false, is_on_grid: false };

    pub(super) fn of(tensor: &Tensor, operands: &[Self]) -> Self {
        let is_quantized = tensor.quant().is_some() || operands.iter().any(|operand| operand.is_quantized);
        let spacing = match tensor.dtype() {
            DType::Float(kind) if kind.bits() < 32 => 0.5f64.powi(FloatFormat::of(kind).mantissa_bits() as i32),
            DType::Float(_) => 0.0,
            _ if tensor.quant().is_some() => 0.0,
            _ => return Self { is_quantized, ..Self::FINE },
        };
        let spacing = operands.iter().map(|operand| operand.spacing).fold(spacing, f64::max);
        if tensor.quant().is_none() && operands.iter().all(|operand| operand.step == 0.0) {
            return Self { is_quantized, spacing, ..Self::FINE };
        }
        let mut size: f64 = 0.0;
        each_batch(tensor, &mut |_, values| {
            size = values.iter().filter(|it| it.is_finite()).fold(size, |size, it| size.max(it.abs()));
            true
        });
        if let Some(uniform) = tensor.quant() {
            let step = uniform.scales.iter().copied().fold(0.0, f64::max);
            let levels = uniform.storage.max as f64 - uniform.storage.min as f64 + 1.0;
            return Self { step, size, levels, spacing: 0.0, is_quantized, is_on_grid: true };
        }
        let scaled = |from: &Self| if from.size > 0.0 { from.step * size / from.size } else { from.step };
        let step = operands.iter().map(|from| scaled(from).min(from.step.max(size / FEWEST_STEPS))).fold(0.0, f64::max);
        let levels = operands.iter().map(|from| from.levels).fold(f64::INFINITY, f64::min);
        let is_on_grid = operands.iter().any(|from| from.is_on_grid && (from.size - size).abs() <= 1e-6 * size);
        Self { step, size, levels, spacing, is_quantized, is_on_grid }
    }

    pub(in crate::analysis) fn is_coarse(self) -> bool {
        self.step > 0.0 || self.spacing > 0.0
    }

    /// The grain that two values are compared at. A pass may not excuse an error by making a grid coarser.
    pub(super) fn towards(self, new: Self) -> Self {
        let stepped = if self.is_on_grid || self.step >= new.step { self } else { new };
        Self { spacing: self.spacing.max(new.spacing), is_quantized: self.is_quantized || new.is_quantized, ..stepped }
    }

    /// The step among the elements that are smaller than `top`. Off the grid, it is in proportion to their size.
    pub(super) fn step_near(self, top: f64) -> f64 {
        if self.is_on_grid || top == 0.0 || top >= self.size { self.step } else { self.step * top / self.size }
    }

    /// That of the stored integers.
    pub(super) fn in_whole_steps(self) -> Self {
        Self { step: 1.0, ..self }
    }
}

/// A tensor with what its tolerance depends on.
#[derive(Clone, Debug)]
pub(in crate::analysis) struct Sample {
    pub tensor: Tensor,
    pub grain: Grain,
    bands: OnceLock<Bands>,
}

impl Sample {
    pub(in crate::analysis) fn new(tensor: Tensor, grain: Grain) -> Self {
        Self { tensor, grain, bands: OnceLock::new() }
    }

    /// At the precision of its own type.
    pub(in crate::analysis) fn fine(tensor: Tensor) -> Self {
        let grain = Grain::of(&tensor, &[]);
        Self::new(tensor, grain)
    }

    pub(super) fn bands(&self) -> &Bands {
        self.bands.get_or_init(|| Bands::of(&self.tensor))
    }
}

/// Follows grains through a run.
#[derive(Default)]
pub(in crate::analysis) struct Grains {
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

    pub(in crate::analysis) fn sample(&self, tensor: &Tensor) -> Sample {
        Sample::new(tensor.clone(), self.of(tensor))
    }

    /// The tensor that the resource with this index holds.
    pub(in crate::analysis) fn sample_of_variable(&self, index: usize, tensor: &Tensor) -> Sample {
        let grain = self.of_variables.get(&index).copied().unwrap_or_else(|| Grain::of(tensor, &[]));
        Sample::new(tensor.clone(), grain)
    }

    pub(super) fn set(&mut self, tensor: &Tensor, grain: Grain) {
        if grain.is_coarse() || grain.is_quantized {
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
        let taken = resources(event.operands);
        let is_holder = runs_others(event.op);
        let given = tensors(event.operands);
        let mut operands: SmallVec<[Grain; 4]> = given.iter().map(|it| self.of(it)).collect();
        operands.extend(taken.iter().filter_map(|id| self.of_variables.get(&id.index()).copied()));
        operands.retain(|grain| grain.is_coarse() || grain.is_quantized);
        for (position, tensor) in tensors(event.results).into_iter().enumerate() {
            let is_it = |it: &&Tensor| it.identity() == tensor.identity() && it.element() == tensor.element();
            let is_passed_on = given.get(position).is_some_and(is_it);
            if !is_passed_on && (!is_holder || !self.of_tensors.contains_key(&tensor.identity())) {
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
