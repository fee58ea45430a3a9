//! An image-shaped tensor as pixels to look at.

use super::layout::ImageLayout;
use crate::tensor::{DType, Tensor, strides};

/// A pixel with a NaN or an infinity in any channel.
const NOT_FINITE: [u8; 3] = [255, 0, 255];

#[derive(Clone, Debug, PartialEq)]
pub struct TensorPicture {
    pub width: usize,
    pub height: usize,
    /// Three bytes a pixel, row by row.
    pub rgb: Vec<u8>,
    /// The real values that are shown as black and as white.
    pub range: [f64; 2],
}

impl Tensor {
    fn image_layout(&self) -> Option<ImageLayout> {
        let sizes: Vec<_> = self.shape().iter().copied().map(Some).collect();
        ImageLayout::of(&sizes).filter(|_| self.dtype() != DType::String)
    }

    /// How many pictures it holds; 0 unless it is shaped like an image or a batch of them.
    pub fn picture_count(&self) -> usize {
        self.image_layout().map_or(0, |layout| layout.pick(self.shape(), 1)[0])
    }

    /// One picture of the batch, without its alpha.
    pub fn picture(&self, index: usize) -> Option<TensorPicture> {
        let layout = self.image_layout().filter(|_| index < self.picture_count())?;
        let [_, height, width, channels] = layout.pick(self.shape(), 1);
        let steps = layout.pick(&strides(self.shape()), 0);
        let mut values = vec![0.0; height * width * channels];
        self.read_reals(index * steps[0], &mut values);
        let pixel = |at: usize| [0, 1, 2].map(|channel| values[at * steps[2] + channel % channels * steps[3]]);
        let pixels = || (0..height * width).map(pixel);
        let range = shown_range(self, pixels().flatten().filter(|value| value.is_finite()));
        let level = |value: f64| ((value - range[0]) / (range[1] - range[0]) * 255.0).round() as u8;
        let colour =
            |pixel: [f64; 3]| if pixel.iter().all(|it| it.is_finite()) { pixel.map(level) } else { NOT_FINITE };
        Some(TensorPicture { width, height, rgb: pixels().flat_map(colour).collect(), range })
    }
}

/// Bytes and values from 0 to 1 keep their brightness. Others are stretched from the least to the greatest.
fn shown_range(tensor: &Tensor, values: impl Iterator<Item = f64>) -> [f64; 2] {
    let widen = |[least, most]: [f64; 2], value: f64| [least.min(value), most.max(value)];
    match values.fold([f64::INFINITY, f64::NEG_INFINITY], widen) {
        [least, most] if least >= 0.0 && most <= 1.0 => [0.0, 1.0],
        _ if tensor.dtype() == DType::U8 && tensor.quant().is_none() => [0.0, 255.0],
        [least, most] if least == most => [least.min(0.0), most.max(0.0)],
        range => range,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_layouts_give_the_same_pixels() {
        let last = "[[[[-1, 1, 0], [1, 1, 1]], [[-1, -1, -1], [0, nan, 0]]]]";
        let first = "[[[[-1, 1], [-1, 0]], [[1, 1], [-1, nan]], [[0, 1], [-1, 0]]]]";
        let rgb = vec![0, 255, 128, 255, 255, 255, 0, 0, 0, 255, 0, 255];
        for text in [last, first] {
            let tensor = Tensor::parse(text, DType::F32).unwrap();
            assert_eq!(
                tensor.picture(0),
                Some(TensorPicture { width: 2, height: 2, rgb: rgb.clone(), range: [-1.0, 1.0] })
            );
            assert_eq!(tensor.picture(1), None);
        }
    }

    #[test]
    fn a_batch_of_grey_bytes_keeps_its_brightness() {
        let tensor = Tensor::parse("[[[0, 0], [0, 0]], [[10, 20], [30, 40]]]", DType::U8).unwrap();
        assert_eq!(tensor.picture_count(), 2);
        assert_eq!(tensor.picture(1).unwrap().rgb, [10, 20, 30, 40].map(|level| [level; 3]).concat());
        assert_eq!(Tensor::parse("[[1, 2, 3]]", DType::F32).unwrap().picture_count(), 0);
    }
}
