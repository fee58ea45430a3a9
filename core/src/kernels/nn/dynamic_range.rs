//! Quantizing floats at run time, to the range that they turn out to have.

use crate::tensor::{DType, Result, Tensor};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Range {
    /// From -127 to 127, around zero.
    Symmetric,
    /// All 256 steps, from the least value to the greatest.
    Asymmetric,
}

impl Range {
    /// Appends each value's steps from real zero, and gives their scale.
    fn quantize_row(self, row: &[f32], steps: &mut Vec<i16>) -> f32 {
        let (least, most) = row.iter().fold((0f32, 0f32), |(least, most), &x| (least.min(x), most.max(x)));
        if least == most {
            steps.resize(steps.len() + row.len(), 0);
            return 1.0;
        }
        if self == Self::Symmetric {
            let reach = most.max(-least);
            steps.extend(row.iter().map(|x| (x * (127.0 / reach)).round().clamp(-127.0, 127.0) as i16));
            return reach / 127.0;
        }
        let scale = (f64::from(most) - f64::from(least)) / 255.0;
        let (below, above) = (-f64::from(least) / scale, f64::from(most) / scale);
        let zero = if 128.0 + below < 127.0 + above { below - 128.0 } else { 127.0 - above };
        let (zero, inverse) = (zero.clamp(-128.0, 127.0).round() as f32, 1.0 / scale as f32);
        steps.extend(row.iter().map(|x| ((zero + x * inverse).round().clamp(-128.0, 127.0) - zero) as i16));
        scale as f32
    }

    /// Each value as it is after its row was quantized.
    pub(crate) fn round_rows(self, rows: &Tensor) -> Result<Tensor> {
        let depth = rows.shape().last().map_or(1, |&depth| depth.max(1));
        let (steps, scales) = self.quantize(rows, depth)?;
        let reals = steps.stored::<i16>()?.iter().enumerate().map(|(at, &steps)| f32::from(steps) * scales[at / depth]);
        Tensor::new(DType::F32, rows.shape(), reals.collect::<Vec<_>>())
    }

    /// The `i16` steps of each run of this many elements, and each run's scale.
    pub(super) fn quantize(self, tensor: &Tensor, run: usize) -> Result<(Tensor, Vec<f32>)> {
        let mut steps = Vec::with_capacity(tensor.len());
        let scales = tensor.f32s().chunks(run.max(1)).map(|row| self.quantize_row(row, &mut steps)).collect();
        Ok((Tensor::new(DType::I16, tensor.shape(), steps)?, scales))
    }
}
