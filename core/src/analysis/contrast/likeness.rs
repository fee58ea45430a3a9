//! Finds a value's float twin by what the two hold. Knows no op.
//!
//! Where several float ops were fused into one, names and edges cannot tell which of them gave the fused op's
//! result. The values can.

use rustc_hash::FxHashMap;

use super::catalogue::Catalogue;
use super::events::is_constant;
use crate::eval::{Event, Observer};
use crate::ir::ValueId;

const MOST_SAMPLED: usize = 128;
/// Fewer numbers may agree by chance.
const FEWEST_SAMPLED: usize = 4;
/// How many float values of about the same mean are held against one.
const MOST_TRIED: usize = 128;
/// Twins differ by less than this share of their variance: 20 dB.
const ALIKE: f64 = 0.01;
/// The twin is this many times nearer, in squared distance, than any candidate that holds something else.
const CLEARLY: f64 = 3.0;
/// Candidates that differ by less than this share of their variance hold the same.
const SAME: f64 = 1e-10;

/// Values that may be twins have the same shape, are computed as often, and are both constants or both not.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Class {
    shape: Vec<usize>,
    times: usize,
    is_constant: bool,
}

/// Some elements of a value, summed over the times that it was computed.
struct Sketch {
    class: Class,
    sums: Vec<f64>,
    /// Where it came in the run.
    order: usize,
}

impl Sketch {
    fn mean(&self) -> f64 {
        self.sums.iter().sum::<f64>() / self.sums.len() as f64
    }

    fn variance(&self) -> f64 {
        let mean = self.mean();
        self.sums.iter().map(|sum| (sum - mean).powi(2)).sum::<f64>() / self.sums.len() as f64
    }

    /// The mean squared difference.
    fn distance(&self, other: &Self) -> f64 {
        self.sums.iter().zip(&other.sums).map(|(a, b)| (a - b).powi(2)).sum::<f64>() / self.sums.len() as f64
    }
}

/// Watches a run, and sketches each real value that an op computes.
#[derive(Default)]
pub(in crate::analysis) struct Sketches(FxHashMap<ValueId, Sketch>);

impl Observer for Sketches {
    fn finished(&mut self, event: &Event) {
        let results =
            event.op.results().zip(event.results).filter(|_| !event.is_elementwise && event.op.converted().is_none());
        for (value, tensor) in results.filter_map(|(value, datum)| Some((value, datum.as_tensor()?))) {
            if tensor.len() < FEWEST_SAMPLED || !tensor.element().expressed().is_float() {
                continue;
            }
            let order = self.0.len();
            let sketch = self.0.entry(value.id()).or_insert_with(|| {
                let class = Class { shape: tensor.shape().into(), times: 0, is_constant: is_constant(value) };
                Sketch { class, sums: vec![0.0; tensor.sampled_reals(MOST_SAMPLED).count()], order }
            });
            sketch.class.times += 1;
            // An infinity, as in a mask, would hide all the other elements.
            let finite = tensor.sampled_reals(MOST_SAMPLED).map(|real| if real.is_finite() { real } else { 0.0 });
            sketch.sums.iter_mut().zip(finite).for_each(|(sum, real)| *sum += real);
        }
    }
}

pub(in crate::analysis) struct Likeness {
    float: Sketches,
    by_mean: Catalogue<Class, ValueId>,
    /// The quantized model's, in the order that they are trusted.
    runs: Vec<Sketches>,
}

impl Likeness {
    pub(in crate::analysis) fn new(float: Sketches, runs: Vec<Sketches>) -> Self {
        let mut values: Vec<_> = float.0.iter().collect();
        values.sort_by_key(|(_, sketch)| sketch.order);
        let by_mean = values.into_iter().map(|(&value, sketch)| (sketch.class.clone(), sketch.mean(), value)).collect();
        Self { float, by_mean, runs }
    }

    /// The float value that is clearly this one's twin. Among several that hold the same, it is the `proposed` one,
    /// or else the first.
    pub(in crate::analysis) fn twin(&self, value: ValueId, proposed: Option<ValueId>) -> Option<ValueId> {
        self.runs.iter().find_map(|run| self.nearest(run.0.get(&value)?, proposed))
    }

    fn nearest(&self, sketch: &Sketch, proposed: Option<ValueId>) -> Option<ValueId> {
        let variance = sketch.variance();
        let is_alike = |value: &ValueId| self.float.0.get(value).is_some_and(|other| other.class == sketch.class);
        let near = self.by_mean.nearest(&sketch.class, sketch.mean(), MOST_TRIED).chain(proposed.filter(is_alike));
        let near = near.map(|value| (value, &self.float.0[&value]));
        let near: Vec<_> = near.map(|(value, other)| (sketch.distance(other), value, other)).collect();
        let &(least, nearest, best) = near.iter().min_by(|a, b| a.0.total_cmp(&b.0).then(a.2.order.cmp(&b.2.order)))?;
        if least >= ALIKE * variance {
            return None;
        }
        let mut rivals = near.iter().filter(|other| other.0 <= CLEARLY * least + SAME * variance);
        let is_clear = rivals.clone().all(|other| best.distance(other.2) <= SAME * variance);
        is_clear.then(|| proposed.filter(|&proposed| rivals.any(|other| other.1 == proposed)).unwrap_or(nearest))
    }
}
