//! How well a model's results match those of the float model, sample by sample. Knows no op.

use std::fmt;

use super::columns::{decibels, percent};
use crate::analysis::contrast::Deviation;
use crate::eval::Datum;
use crate::tensor::{DType, Tensor};

/// What a sample of a result is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum OutputKind {
    Vector,
    /// One real number, which has no direction by itself.
    Number,
    /// Integers or booleans, which are right or wrong.
    Labels,
}

/// The products of two vectors with each other and with themselves.
#[derive(Clone, Copy, Debug, Default)]
struct Products([f64; 3]);

impl Products {
    fn of(wanted: &[f64], got: &[f64]) -> Self {
        // A mask of infinities that both have says nothing.
        let telling = wanted.iter().zip(got).filter(|(a, b)| a.is_finite() || a != b);
        telling.map(|(a, b)| Self([a * b, a * a, b * b])).fold(Self::default(), Self::with)
    }

    fn with(self, other: Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] + other.0[at]))
    }

    /// 0 if only one is all zeros, or either has a NaN.
    fn cosine(self) -> f64 {
        match self.0 {
            [_, 0.0, 0.0] => 1.0,
            [both, a, b] => Some(both / (a * b).sqrt()).filter(|it| it.is_finite()).unwrap_or(0.0).clamp(-1.0, 1.0),
        }
    }
}

/// The place of the first of the greatest; `None` if there is a NaN.
fn top(values: &[f64]) -> Option<usize> {
    let greatest = values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    values.iter().position(|&value| value == greatest).filter(|_| !values.iter().any(|value| value.is_nan()))
}

/// One result, over any number of samples.
#[derive(Clone, Copy, Debug)]
pub struct OutputMatch {
    pub deviation: Deviation,
    kind: OutputKind,
    samples: usize,
    /// The sum of the samples' cosines, and that of their squares.
    cosines: [f64; 2],
    /// Of all samples as one vector.
    whole: Products,
    choices: usize,
    agreeing: usize,
}

impl OutputMatch {
    /// The first `samples` rows count, out of `batch`.
    fn between(wanted: &Tensor, got: &Tensor, batch: usize, samples: usize) -> Option<Self> {
        let is_batch = batch > 1 && got.shape().first() == Some(&batch) && wanted.shape() == got.shape();
        let counted = |tensor: &Tensor| if is_batch { tensor.rows(0..samples).ok() } else { Some(tensor.clone()) };
        let wanted = counted(wanted).filter(|tensor| tensor.dtype() != DType::String && !tensor.is_empty())?;
        let got = counted(got)?;
        let deviation = Deviation::between(&wanted, &got, &got)?;
        let samples = if is_batch { samples } else { 1 };
        let each = wanted.len() / samples;
        let kind = match each {
            _ if !wanted.element().expressed().real().is_float() => OutputKind::Labels,
            1 => OutputKind::Number,
            _ => OutputKind::Vector,
        };
        let classes =
            wanted.shape().iter().rev().copied().find(|&size| size > 1).filter(|_| kind == OutputKind::Vector);
        let classes = classes.unwrap_or(1);
        let wanted = wanted.reals();
        let got = got.reals();
        let products = wanted.chunks(each).zip(got.chunks(each)).map(|(a, b)| Products::of(a, b));
        let products: Vec<Products> = products.collect();
        let agrees = |&(a, b): &(&[f64], &[f64])| if classes == 1 { a == b } else { top(a) == top(b) };
        Some(Self {
            deviation,
            kind,
            samples,
            cosines: [1, 2].map(|power| products.iter().map(|it| it.cosine().powi(power)).sum()),
            whole: products.into_iter().fold(Products::default(), Products::with),
            choices: wanted.len() / classes,
            agreeing: wanted.chunks(classes).zip(got.chunks(classes)).filter(agrees).count(),
        })
    }

    fn with(self, other: Self) -> Self {
        Self {
            deviation: self.deviation.with(other.deviation),
            kind: self.kind,
            samples: self.samples + other.samples,
            cosines: [0, 1].map(|at| self.cosines[at] + other.cosines[at]),
            whole: self.whole.with(other.whole),
            choices: self.choices + other.choices,
            agreeing: self.agreeing + other.agreeing,
        }
    }

    /// The mean over the samples. Where each is one number, that of the whole set. `None` for integers.
    pub fn cosine(&self) -> Option<f64> {
        match self.kind {
            OutputKind::Vector => Some(self.cosines[0] / self.samples as f64),
            OutputKind::Number => (self.samples > 1).then(|| self.whole.cosine()),
            OutputKind::Labels => None,
        }
    }

    /// How often the greatest value along the last axis is in the same place; for integers, how often they are equal.
    pub(super) fn top1_agreement(&self) -> Option<f64> {
        (self.kind != OutputKind::Number).then(|| self.agreeing as f64 / self.choices as f64)
    }

    /// The cosine, or what stands in for it: the agreement of integers, and for a lone number the cosine of vectors
    /// that are as far apart.
    fn similarity(&self) -> f64 {
        let as_far_apart = || (1.0 - self.deviation.share().powi(2) / 2.0).max(0.0);
        self.cosine().or(self.top1_agreement()).unwrap_or_else(as_far_apart)
    }

    /// The standard error of the mean cosine.
    fn doubt(&self) -> f64 {
        let count = self.samples as f64;
        let variance = (self.cosines[1] - self.cosines[0].powi(2) / count) / (count - 1.0).max(1.0);
        if self.kind == OutputKind::Vector { (variance.max(0.0) / count).sqrt() } else { 0.0 }
    }

    fn error(&self) -> f64 {
        if self.kind == OutputKind::Labels { 1.0 - self.similarity() } else { self.deviation.share() }
    }
}

/// Rounded down, so that nothing seems to reach a target that it misses.
pub fn cosine_text(cosine: f64) -> String {
    format!("{:.4}", ((cosine + 1e-12) * 1e4).floor() / 1e4)
}

/// Such as `cosine 0.9970, top-1 agrees on 14 of 24, SQNR 22.1 dB`.
impl fmt::Display for OutputMatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let agreement = match self.top1_agreement() {
            Some(share) if self.choices != self.samples => percent(share),
            _ => format!("{} of {}", self.agreeing, self.choices),
        };
        if let Some(cosine) = self.cosine() {
            write!(f, "cosine {}, ", cosine_text(cosine))?;
        }
        match self.kind {
            OutputKind::Labels => return write!(f, "equal in {agreement}"),
            OutputKind::Vector => write!(f, "top-1 agrees on {agreement}, ")?,
            OutputKind::Number => {}
        }
        write!(f, "SQNR {}", decibels(self.deviation.sqnr()))
    }
}

/// Each of the entry's results, where both models gave tensors of one shape.
#[derive(Clone, Debug, Default)]
pub struct OutputMatches {
    pub each: Vec<Option<OutputMatch>>,
    pub samples: usize,
}

impl OutputMatches {
    pub(super) fn between(wanted: &[Datum], got: &[Datum], batch: usize, samples: usize) -> Self {
        let one = |(index, got): (usize, &Datum)| {
            OutputMatch::between(wanted.get(index)?.as_tensor()?, got.as_tensor()?, batch, samples)
        };
        Self { each: got.iter().enumerate().map(one).collect(), samples }
    }

    /// Like [`Self::between`], but what a run did not give, or gave in another shape, is as wrong as NaN.
    pub(super) fn of_trial(wanted: &[Datum], got: &[Datum], batch: usize, samples: usize) -> Self {
        let or_nan = |(index, wanted): (usize, &Datum)| {
            let shape = wanted.as_tensor()?.shape();
            let got = got.get(index).and_then(Datum::as_tensor).filter(|got| got.shape() == shape).cloned();
            got.or_else(|| Tensor::from_f32s(DType::F32, shape, vec![f32::NAN; shape.iter().product()]).ok())
        };
        let got: Vec<Datum> = wanted.iter().enumerate().map(|it| or_nan(it).map_or(Datum::None, Datum::from)).collect();
        Self::between(wanted, &got, batch, samples)
    }

    pub(super) fn with(self, other: Self) -> Self {
        if self.samples == 0 {
            return other;
        }
        let each = self.each.into_iter().zip(other.each).map(|(a, b)| a.into_iter().chain(b).reduce(OutputMatch::with));
        Self { each: each.collect(), samples: self.samples + other.samples }
    }

    /// The real results. Integers change in leaps, so they are judged only where there is nothing else.
    fn judged(&self) -> impl Iterator<Item = &OutputMatch> {
        let has_reals = self.each.iter().flatten().any(|it| it.kind != OutputKind::Labels);
        self.each.iter().flatten().filter(move |it| has_reals != (it.kind == OutputKind::Labels))
    }

    pub fn worst(&self) -> Option<&OutputMatch> {
        self.judged().min_by(|a, b| a.similarity().total_cmp(&b.similarity()))
    }

    /// The cosine of the worst result.
    pub fn similarity(&self) -> f64 {
        self.worst().map_or(0.0, OutputMatch::similarity)
    }

    /// The same, less its standard error: what other samples of the kind are likely to reach.
    pub(super) fn safe_similarity(&self) -> f64 {
        self.judged().map(|it| it.similarity() - it.doubt()).reduce(f64::min).unwrap_or(0.0)
    }

    /// The RMS error of the worst result, as a share of its RMS value.
    pub(super) fn error(&self) -> f64 {
        self.judged().map(OutputMatch::error).fold(0.0, f64::max)
    }
}
