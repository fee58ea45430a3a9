//! Einstein summation, as one matrix product for each pair of operands.

use crate::kernels::{Binary, DotDimensions, broadcast_to, convert, dot_general, reduce, strided_slice, transpose};
use crate::tensor::{DType, Result, Shape, Tensor, count, ensure, invalid, unsupported};

/// A letter's code, or for an axis under the ellipsis its place from the end, negated.
type AxisLabel = i64;

/// The labels of a term whose ellipsis, if it has one, stands for `hidden` axes.
fn labels(term: &str, hidden: usize) -> Vec<AxisLabel> {
    let letters = |text: &str| text.chars().map(|letter| letter as AxisLabel).collect::<Vec<_>>();
    match term.split_once("...") {
        Some((before, after)) => [letters(before), (-(hidden as AxisLabel)..0).collect(), letters(after)].concat(),
        None => letters(term),
    }
}

struct EinsumTerm {
    tensor: Tensor,
    labels: Vec<AxisLabel>,
}

impl EinsumTerm {
    fn axis(&self, label: AxisLabel) -> Option<usize> {
        self.labels.iter().position(|&other| other == label)
    }

    /// Takes the diagonal wherever a label repeats.
    fn distinct(mut self) -> Result<Self> {
        let repeat = |term: &Self| {
            let firsts = term.labels.iter().map(|&label| term.axis(label).unwrap_or(0));
            firsts.zip(0..).find(|(first, axis)| first != axis)
        };
        while let Some((first, second)) = repeat(&self) {
            let size = self.tensor.shape()[first];
            ensure!(size == self.tensor.shape()[second], "a repeated label stands for axes of different sizes");
            let others: Shape = (0..self.labels.len()).filter(|&axis| axis != first && axis != second).collect();
            let shape: Shape = others.iter().map(|&axis| self.tensor.shape()[axis]).chain([size]).collect();
            let rows = count(&shape[..others.len()]);
            let squares = transpose(&self.tensor, &[&others[..], &[first, second]].concat())?;
            let squares = squares.reshaped(&[rows, count(&[size, size])])?;
            self.tensor = strided_slice(&squares, &[0, 0], &[rows, size], &[1, size as i64 + 1])?.reshaped(&shape)?;
            self.labels = others.iter().chain([&first]).map(|&axis| self.labels[axis]).collect();
        }
        Ok(self)
    }

    fn summed_but_for(mut self, is_kept: &dyn Fn(AxisLabel) -> bool) -> Result<Self> {
        let summed: Shape = (0..self.labels.len()).filter(|&axis| !is_kept(self.labels[axis])).collect();
        if !summed.is_empty() {
            self.tensor = reduce(Binary::Add, &self.tensor, &summed, None)?;
            self.labels.retain(|&label| is_kept(label));
        }
        Ok(self)
    }

    /// Stretches axes of size one under the ellipsis to the size that they have in `other`.
    fn stretched(&self, other: &Self) -> Result<Tensor> {
        let size = |(&label, &size): (&AxisLabel, &usize)| match other.axis(label) {
            Some(axis) if size == 1 && label < 0 => other.tensor.shape()[axis],
            _ => size,
        };
        broadcast_to(&self.tensor, &self.labels.iter().zip(self.tensor.shape()).map(size).collect::<Shape>())
    }

    fn times(self, other: Self, is_needed: &dyn Fn(AxisLabel) -> bool) -> Result<Self> {
        let left = self.summed_but_for(&|label| is_needed(label) || other.axis(label).is_some())?;
        let right = other.summed_but_for(&|label| is_needed(label) || left.axis(label).is_some())?;
        let (mut dimensions, mut labels) = (DotDimensions::default(), Vec::new());
        for (axis, &label) in left.labels.iter().enumerate() {
            if let Some(other_axis) = right.axis(label) {
                let role = if is_needed(label) { &mut dimensions.batch } else { &mut dimensions.contracting };
                role[0].push(axis);
                role[1].push(other_axis);
                labels.extend(is_needed(label).then_some(label));
            }
        }
        labels.extend(left.labels.iter().filter(|&&label| right.axis(label).is_none()));
        labels.extend(right.labels.iter().filter(|&&label| left.axis(label).is_none()));
        let tensor = dot_general(&left.stretched(&right)?, &right.stretched(&left)?, &dimensions, left.tensor.dtype())?;
        Ok(Self { tensor, labels })
    }
}

/// `equation` names its result, as in `...ij,jk->...ik`.
pub(crate) fn einsum(equation: &str, operands: &[&Tensor], dtype: DType) -> Result<Tensor> {
    let text = equation.replace(' ', "");
    let misfit = || invalid!("the equation `{equation}` does not fit its {} operands", operands.len());
    let (inputs, output) =
        text.split_once("->").filter(|(inputs, _)| inputs.split(',').count() == operands.len()).ok_or_else(misfit)?;
    let (mut terms, mut most_hidden) = (Vec::new(), 0);
    for (term, tensor) in inputs.split(',').zip(operands) {
        let hidden = tensor.rank().saturating_sub(labels(term, 0).len());
        let term = EinsumTerm { tensor: convert(tensor, dtype)?, labels: labels(term, hidden) };
        ensure!(term.labels.len() == tensor.rank(), "{}", misfit());
        terms.push(term.distinct()?);
        most_hidden = most_hidden.max(hidden);
    }
    let output = labels(output, most_hidden);
    if output.iter().enumerate().any(|(axis, label)| output[..axis].contains(label)) {
        return Err(unsupported!("an equation whose result repeats a label"));
    }
    let mut product = terms.remove(0);
    while !terms.is_empty() {
        let next = terms.remove(0);
        product = product
            .times(next, &|label| output.contains(&label) || terms.iter().any(|term| term.axis(label).is_some()))?;
    }
    let product = product.summed_but_for(&|label| output.contains(&label))?;
    transpose(
        &product.tensor,
        &output.iter().map(|&label| product.axis(label)).collect::<Option<Shape>>().ok_or_else(misfit)?,
    )
}
