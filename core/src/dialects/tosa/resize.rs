//! Resizing images by a ratio of integers. Bilinear integers are not divided by it: a rescale follows.

use super::parameters::{fixed_list, stored};
use crate::dialects::op::*;
use crate::kernels::array::pick;
use crate::tensor::room_for;

pub(super) const OPS: &[OpDef] = &[OpDef::one("resize", resize).only_if(|op| match op.attr("stride") {
    Some(_) => Err(unsupported!("a resize by `stride` and `shift`, as early versions of TOSA had it")),
    None => Ok(()),
})];

/// Where the result's pixels lie among the input's, along one axis.
struct SamplePoints {
    /// How many steps lie between two of the input's pixels.
    unit: i64,
    /// Each pixel's distance in steps from the input's first.
    positions: Vec<i64>,
    last: i64,
}

impl SamplePoints {
    fn new(size: usize, [unit, stride, offset, border]: [i64; 4]) -> Result<Self> {
        let is_sane = [unit, stride, offset, border].iter().all(|&number| i16::try_from(number).is_ok());
        ensure!(is_sane && unit > 0 && stride > 0, "the scale must be positive, and all parameters of 16 bits");
        let last = size as i64 - 1;
        let extent = last * unit - offset + border;
        ensure!(last >= 0 && extent >= 0, "the offset and the border leave no pixel");
        let count = room_for(&[(extent / stride + 1) as usize], DType::I64)?;
        Ok(Self { unit, positions: (0..count as i64).map(|index| index * stride + offset).collect(), last })
    }

    /// The input's pixels at or before each position, once that is moved on by `steps`.
    fn pixels(&self, image: &Tensor, axis: usize, steps: i64) -> Result<Tensor> {
        let index = |position: &i64| (position + steps).div_euclid(self.unit).clamp(0, self.last);
        pick(image, axis, &self.positions.iter().map(index).collect::<Vec<_>>())
    }

    /// The two neighbours' sum, by weights that add up to `unit`.
    fn blend(&self, image: &Tensor, axis: usize) -> Result<Tensor> {
        let mut shape = vec![1; image.rank() - axis];
        shape[0] = self.positions.len();
        let weighted = |steps: i64, weight: &dyn Fn(i64) -> i64| {
            let weights: Vec<i64> = self.positions.iter().map(|at| weight(at.rem_euclid(self.unit))).collect();
            let weights = Tensor::from_ints(image.dtype(), &shape, &weights)?;
            kernels::binary(Binary::Mul, &self.pixels(image, axis, steps)?, &weights)
        };
        kernels::binary(Binary::Add, &weighted(0, &|past| self.unit - past)?, &weighted(self.unit, &|past| past)?)
    }
}

fn resize(cx: &mut Cx) -> Result<Tensor> {
    let image = stored(cx, 0)?;
    ensure!(image.rank() == 4, "the input should be of rank 4, not {}", image.type_text());
    let scale: [i64; 4] = fixed_list(cx, "scale", 1)?;
    let offset: [i64; 2] = fixed_list(cx, "offset", 2)?;
    let border: [i64; 2] = fixed_list(cx, "border", 3)?;
    let points = |at: usize| {
        SamplePoints::new(image.shape()[at + 1], [scale[2 * at], scale[2 * at + 1], offset[at], border[at]])
    };
    let rows = points(0)?;
    let columns = points(1)?;
    let dtype = cx.result_dtype(0)?;
    let blend = |wide: DType| columns.blend(&rows.blend(&kernels::convert(image, wide)?, 1)?, 2);
    match cx.text("mode")? {
        "NEAREST_NEIGHBOR" => {
            kernels::convert(&columns.pixels(&rows.pixels(image, 1, rows.unit / 2)?, 2, columns.unit / 2)?, dtype)
        }
        "BILINEAR" if dtype.is_float() => {
            kernels::map(&blend(DType::F64)?, dtype, &|sum: f64| sum / (rows.unit * columns.unit) as f64)
        }
        "BILINEAR" => kernels::convert(&blend(DType::I64)?, dtype),
        other => Err(unsupported!("the `mode` {other}")),
    }
}
