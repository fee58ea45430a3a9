//! Gives captured tensors the types and shapes of their values.
//!
//! A guess about a file could hide a fault, or make one up. So a form that the file does not state is taken only if
//! the capture then looks like the model's own run, and the report says that it was.

use std::collections::BTreeMap;

use super::VerifyError;
use super::capture::{Captured, Contents};
use crate::analysis::contrast::Deviation;
use crate::analysis::contrast::events::is_constant;
use crate::eval::fit;
use crate::ir::{DYNAMIC, FloatKind, Value};
use crate::kernels;
use crate::tensor::{self, DType, Element, Tensor, count, shape_text, to_shape};
use crate::wording::grouped;

/// Tensors look alike if their RMS difference is below this share of their RMS value.
const ALIKE: f64 = 0.3;
/// Real values that are further than so many steps from a grid were not computed on it.
const ON_GRID: f64 = 0.05;
const ALIGNMENTS: [usize; 5] = [4, 8, 16, 32, 64];
const F16: DType = DType::Float(FloatKind::F16);

/// How a captured tensor's form differs from that of its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Form {
    RawF16,
    RawBf16,
    RawI32,
    StoredAsFloats,
    /// Unsigned for signed, or the reverse, with the zero point moved by 128.
    OtherSign,
    /// The same, with the bits left as they are.
    SameBits,
    Reshaped,
    Padded,
    ChannelsFirst,
    ChannelsLast,
}

/// A captured tensor, as the device gave it and as the model takes it. They differ for real values off the grid.
#[derive(Clone, Debug)]
pub(super) struct Fitted {
    pub found: Tensor,
    pub fed: Tensor,
    pub forms: Vec<Form>,
}

pub(super) struct Wanted<'a> {
    pub captured: &'a Captured,
    pub value: Value<'a>,
    /// What the model computes there by itself, if that is known.
    pub own: Option<&'a Tensor>,
}

/// One way to read a tensor.
#[derive(Clone)]
struct Reading {
    tensor: Tensor,
    /// Each form, and whether the file states it.
    forms: Vec<(Form, bool)>,
}

impl Reading {
    fn plain(tensor: Tensor) -> Self {
        Self { tensor, forms: Vec::new() }
    }

    fn with(&self, tensor: tensor::Result<Tensor>, form: Form, is_stated: bool) -> Option<Self> {
        Some(Self { tensor: tensor.ok()?, forms: [&self.forms[..], &[(form, is_stated)]].concat() })
    }
}

fn squeezed(shape: &[usize]) -> Vec<usize> {
    shape.iter().copied().filter(|&size| size != 1).collect()
}

/// The order in which a file of this form has a value's axes. `None` where that is no other order of elements.
pub(super) fn axis_order(form: Form, shape: &[usize]) -> Option<Vec<usize>> {
    let last = shape.len().checked_sub(1).filter(|&last| last >= 2)?;
    let order: Vec<usize> = match form {
        Form::ChannelsFirst => [0, last].into_iter().chain(1..last).collect(),
        _ => [0].into_iter().chain(2..=last).chain([1]).collect(),
    };
    (!order.iter().filter(|&&axis| shape[axis] > 1).is_sorted()).then_some(order)
}

/// Reads a tensor's elements as those of `shape` with its axes in this order.
pub(super) fn reordered(tensor: &Tensor, shape: &[usize], order: &[usize]) -> tensor::Result<Tensor> {
    let stored: Vec<usize> = order.iter().map(|&axis| shape[axis]).collect();
    kernels::transpose(&tensor.reshaped(&stored)?, &kernels::inverse_permutation(order))
}

fn looks_like(own: &Tensor, tensor: &Tensor) -> bool {
    Deviation::between(own, tensor, own).is_some_and(|deviation| deviation.share() < ALIKE)
}

impl Wanted<'_> {
    fn element(&self) -> Option<Element> {
        Element::of(self.value.ty())
    }

    /// That of the model's own run, or the declared one with as many rows as there are elements for.
    fn shape(&self, elements: usize) -> Option<Vec<usize>> {
        let ty = self.value.ty();
        let sizes = if ty.shaped().is_some() { ty.shape() } else { Some(&[][..]) };
        let declared = || {
            let known = count(&to_shape(&sizes?.iter().copied().filter(|&it| it != DYNAMIC).collect::<Vec<_>>()).ok()?);
            let size = |&size: &i64| usize::try_from(size).unwrap_or(elements / known.max(1));
            (sizes?.iter().filter(|&&it| it == DYNAMIC).count() <= 1)
                .then(|| sizes.into_iter().flatten().map(size).collect())
        };
        self.own.map(|own| own.shape().to_vec()).or_else(declared)
    }

    fn by_element(&self, element: &Element) -> tensor::Result<Vec<Reading>> {
        let dtype = element.dtype();
        let is_quantized = element.quant().is_some();
        let array = match &self.captured.contents {
            Contents::Array(array) => array.read_as(Some(dtype))?,
            Contents::Raw(bytes) => {
                let is_narrow = is_quantized || dtype.is_float() && dtype.bits() < 32;
                let ways = [
                    (true, dtype, None),
                    (is_narrow, DType::F32, None),
                    (element.expressed() == DType::F32, F16, Some(Form::RawF16)),
                    (dtype == DType::F32, DType::Float(FloatKind::BF16), Some(Form::RawBf16)),
                    (dtype == DType::I64, DType::I32, Some(Form::RawI32)),
                ];
                let read = |(applies, dtype, form): (bool, DType, Option<Form>)| {
                    let tensor = applies.then(|| Tensor::from_raw(dtype, bytes))??;
                    Some(Reading { tensor, forms: form.map(|form| (form, false)).into_iter().collect() })
                };
                return Ok(ways.into_iter().filter_map(read).collect());
            }
        };
        let plain = Reading::plain(array.clone());
        let shifted = |by: i64| array.ints().iter().map(|stored| stored + by).collect::<Vec<_>>();
        let stored = |by| Tensor::from_ints(dtype, array.shape(), &shifted(by));
        let others = match (array.dtype(), dtype) {
            (DType::U8, DType::I8) | (DType::I8, DType::U8) if is_quantized => {
                [plain.with(stored(128), Form::OtherSign, false), plain.with(stored(0), Form::SameBits, false)]
            }
            (DType::Float(_), _) if is_quantized && array.floats().iter().all(|it| it.fract() == 0.0) => {
                [plain.with(stored(0), Form::StoredAsFloats, false), None]
            }
            _ => [None, None],
        };
        Ok([plain].into_iter().chain(others.into_iter().flatten()).collect())
    }

    /// The plainest comes first. Each is made only when it is asked for.
    fn by_layout(&self, read: Reading) -> impl Iterator<Item = Reading> {
        let given = read.tensor.shape().to_vec();
        let is_flat = given.len() <= 1;
        let is_stated = matches!(self.captured.contents, Contents::Array(_));
        let shape = self.shape(read.tensor.len()).unwrap_or(given.clone());
        let is_same = squeezed(&given) == squeezed(&shape);
        let plain = read.tensor.reshaped(&shape).ok().filter(|_| is_same || is_flat);
        let plain = plain.map(|tensor| Reading { tensor, ..read.clone() });
        let is_dynamic = is_stated && !is_same && self.value.ty().element_count().is_none();
        let others = std::iter::once_with(move || {
            let tensor = &read.tensor;
            let mut found = Vec::new();
            for form in [Form::ChannelsFirst, Form::ChannelsLast] {
                let Some(order) = axis_order(form, &shape) else { continue };
                let stored: Vec<usize> = order.iter().map(|&axis| shape[axis]).collect();
                if is_flat || squeezed(&stored) == squeezed(&given) {
                    found.extend(read.with(reordered(tensor, &shape, &order), form, !is_flat && !is_same));
                }
            }
            found.extend(read.with(tensor.reshaped(&shape), Form::Reshaped, false).filter(|_| !is_flat && !is_same));
            let aligned = |alignment: usize| {
                let (last, rest) = shape.split_last()?;
                Some([rest, &[last.next_multiple_of(alignment)]].concat())
            };
            let covers = |padded: &Vec<usize>| {
                let is_larger = padded.len() == shape.len() && padded.iter().zip(&shape).all(|(a, b)| a >= b);
                is_larger && *padded != shape && count(padded) == tensor.len()
            };
            let mut paddings =
                [given.clone()].into_iter().chain(ALIGNMENTS.into_iter().filter(|_| is_flat).filter_map(aligned));
            if let Some(padded) = paddings.find(covers) {
                let cropped =
                    tensor.reshaped(&padded).and_then(|it| kernels::slice(&it, &vec![0; shape.len()], &shape));
                found.extend(read.with(cropped, Form::Padded, false));
            }
            found.extend(is_dynamic.then_some(read));
            found
        });
        plain.into_iter().chain(others.flatten())
    }

    fn fitted(&self, candidate: &Reading) -> tensor::Result<Fitted> {
        let fed = fit(&candidate.tensor, self.value.ty())?;
        let is_off_grid = fed.quant().is_some()
            && candidate.tensor.dtype().is_float()
            && Deviation::between(&fed, &candidate.tensor, &fed).and_then(|it| it.steps).is_some_and(|it| it > ON_GRID);
        let found = if is_off_grid { candidate.tensor.clone() } else { fed.clone() };
        Ok(Fitted { found, fed, forms: candidate.forms.iter().map(|form| form.0).collect() })
    }

    fn misfit(&self, cause: Option<tensor::Error>) -> VerifyError {
        let element = self.element();
        let shape = self.shape(0).filter(|_| self.own.is_some() || self.value.ty().element_count().is_some());
        let ours = match (&shape, &element) {
            (Some(shape), Some(element)) => format!("{} {}", shape_text(shape), element.dtype()),
            _ => self.value.ty().to_string(),
        };
        let name = self.value.mention();
        let elements = shape.as_deref().map(count);
        let both = |size: usize, unit: &str| format!("{} {unit}", grouped(size));
        let cause = match (&self.captured.contents, cause) {
            (_, Some(cause)) => cause.to_string(),
            (Contents::Raw(bytes), None) => {
                let wanted =
                    elements.zip(element.and_then(|it| it.dtype().raw_bytes())).map(|(a, b)| a.saturating_mul(b));
                let wanted = wanted.map_or("another number".into(), |size| format!("{size} bytes"));
                format!("it has {} bytes, but {name} is {ours}, which takes {wanted}", bytes.len())
            }
            (Contents::Array(array), None) => {
                let theirs = format!("{} {}", shape_text(array.tensor.shape()), array.tensor.dtype());
                let wanted = elements.map(|size| format!(" ({})", both(size, "elements"))).unwrap_or_default();
                format!("it is {theirs} ({}), but {name} is {ours}{wanted}", both(array.tensor.len(), "elements"))
            }
        };
        VerifyError::Misfit { key: self.captured.key.clone(), cause }
    }
}

/// The ways to read one tensor, each with the forms that it guesses and whether it looks right.
struct Readings {
    ways: Vec<(Fitted, Vec<Form>, bool)>,
    /// Why a reading of the right shape did not have the type.
    refusal: Option<tensor::Error>,
}

impl Readings {
    fn of(wanted: &Wanted) -> Self {
        let mut readings = Self { ways: Vec::new(), refusal: None };
        let read = wanted.element().map_or(Ok(Vec::new()), |element| wanted.by_element(&element));
        let read = read.map_err(|cause| readings.refusal = Some(cause)).unwrap_or_default();
        for candidate in read.into_iter().flat_map(|read| wanted.by_layout(read)) {
            let guessed: Vec<Form> = candidate.forms.iter().filter(|form| !form.1).map(|form| form.0).collect();
            match wanted.fitted(&candidate) {
                Ok(fitted) => {
                    let is_alike = wanted.own.is_some_and(|own| looks_like(own, &fitted.found));
                    let is_settled = is_alike && guessed.is_empty();
                    readings.ways.push((fitted, guessed, is_alike));
                    if is_settled {
                        break;
                    }
                }
                Err(cause) if guessed.is_empty() && matches!(wanted.captured.contents, Contents::Array(_)) => {
                    readings.refusal.get_or_insert(cause);
                }
                Err(_) => {}
            }
        }
        readings
    }
}

/// What holds for a whole capture.
pub(super) struct Habits {
    trusted: Vec<Form>,
}

impl Habits {
    /// Several raw files of half their size are no accident, whatever they hold.
    pub(super) fn new(pairs: &[(&Captured, Value)], channels_first: bool) -> Self {
        let is_halved = |(captured, value): &&(&Captured, Value)| match &captured.contents {
            Contents::Raw(bytes) => {
                DType::of(value.ty()) == Some(DType::F32) && value.ty().element_count() == Some(bytes.len() as u64 / 2)
            }
            Contents::Array(_) => false,
        };
        let halved = (pairs.iter().filter(is_halved).count() >= 2).then_some(Form::RawF16);
        Self { trusted: halved.into_iter().chain(channels_first.then_some(Form::ChannelsFirst)).collect() }
    }

    /// An op that writes its axes in the wrong order is a fault, so an order needs several tensors and no dissent.
    fn learn(&mut self, wanted: &[Wanted], all: &[Readings]) {
        let mut votes = BTreeMap::<Form, usize>::new();
        let mut has_own_order = false;
        for (wanted, readings) in wanted.iter().zip(all) {
            let Some((fitted, guessed, _)) = readings.ways.iter().find(|way| way.2) else { continue };
            guessed.iter().for_each(|&form| *votes.entry(form).or_default() += 1);
            has_own_order |= !fitted.forms.iter().any(|&form| form >= Form::ChannelsFirst)
                && !is_constant(wanted.value)
                && fitted.fed.rank() > 3
                && axis_order(Form::ChannelsFirst, fitted.fed.shape()).is_some()
                && fitted.fed.stats().deviation > 0.0;
        }
        let is_trusted = |&(form, votes): &(Form, usize)| form < Form::ChannelsFirst || votes >= 2 && !has_own_order;
        self.trusted.extend(votes.into_iter().filter(is_trusted).map(|(form, _)| form));
    }

    pub(super) fn read(&mut self, wanted: &[Wanted]) -> Result<Vec<Fitted>, VerifyError> {
        let all: Vec<Readings> = wanted.iter().map(Readings::of).collect();
        self.learn(wanted, &all);
        let choose = |(wanted, Readings { ways, refusal }): (&Wanted, Readings)| {
            let allowed = ways.into_iter().filter(|way| way.1.iter().all(|form| self.trusted.contains(form)));
            // Of two that look no better, the one with more of the capture's habits.
            let best = allowed.rev().max_by_key(|(_, guessed, is_alike)| (*is_alike, !is_alike && !guessed.is_empty()));
            best.map(|way| way.0).ok_or_else(|| wanted.misfit(refusal))
        };
        wanted.iter().zip(all).map(choose).collect()
    }
}
