//! A tensor beside the one that it should have been.

use super::Deviation;
use crate::tensor::{Tensor, distance, strides};

const MOST_LISTED: usize = 6;

#[derive(Clone, Debug)]
pub struct WrongValue {
    pub actual: Tensor,
    pub expected: Tensor,
    pub deviation: Deviation,
}

impl WrongValue {
    /// How far each element is from the expected one, in row-major order. Empty if the shapes differ.
    pub fn errors(&self) -> Vec<f64> {
        if self.expected.shape() != self.actual.shape() {
            return Vec::new();
        }
        self.expected.reals().into_iter().zip(self.actual.reals()).map(|(old, new)| distance(old, new)).collect()
    }

    /// The row-major indices of the elements that are furthest off, worst first.
    pub fn worst(&self, most: usize) -> Vec<usize> {
        let errors = self.errors();
        let mut worst = Vec::new();
        for (index, &error) in errors.iter().enumerate().filter(|(_, error)| **error > 0.0) {
            worst.insert(worst.partition_point(|&other: &usize| errors[other] >= error), index);
            worst.truncate(most);
        }
        worst
    }

    /// The coordinates of a row-major index into `actual`.
    pub fn position(&self, index: usize) -> Vec<usize> {
        let shape = self.actual.shape();
        strides(shape).iter().zip(shape).map(|(&stride, &size)| index / stride.max(1) % size.max(1)).collect()
    }

    /// The summary, and a table of the elements that are furthest off.
    pub fn lines(&self) -> Vec<String> {
        let Self { expected, actual, deviation } = self;
        if expected.shape() != actual.shape() {
            return vec![format!("  expected {}, found {}", expected.type_text(), actual.type_text())];
        }
        let row = |index: usize| {
            let [old, new] = [expected, actual].map(|it| format!("{:?}", it.real_at(index) as f32));
            [format!("{:?}", self.position(index)), old, new]
        };
        let worst = self.worst(if deviation.outliers == 0 { MOST_LISTED } else { MOST_LISTED.min(deviation.outliers) });
        let rows: Vec<_> =
            [["at", "expected", "found"].map(String::from)].into_iter().chain(worst.into_iter().map(row)).collect();
        let [first, second, third] =
            [0, 1, 2].map(|column| rows.iter().map(|row| row[column].len()).max().unwrap_or(0));
        let aligned = rows.iter().map(|[at, old, new]| format!("  {at:first$}  {old:>second$}  {new:>third$}"));
        [self.summary()].into_iter().chain(aligned).collect()
    }

    /// Such as `4 of 6 elements are wrong; largest error: 0.25`.
    pub fn summary(&self) -> String {
        match self.deviation.outliers {
            0 => format!(
                "The elements are off by more than rounding would leave them; largest error: {}",
                self.deviation
            ),
            wrong => format!("{wrong} of {} elements are wrong; largest error: {}", self.actual.len(), self.deviation),
        }
    }
}
