//! A PNG or JPEG, resized and laid out for a type.

use std::io::{self, Cursor};
use std::sync::Arc;

use image::imageops::FilterType;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageReader};

use super::PixelScaling;
use super::layout::ImageLayout;
use crate::ir::{DYNAMIC, Type};
use crate::tensor::saved::damaged;
use crate::tensor::{DType, Element, Result, Tensor, ensure, invalid, room_for, strides};

const MOST_PIXELS: u64 = 128_000_000;
/// The shares of red, green and blue in grey, as Pillow, OpenCV and TensorFlow have them.
const GREY: [f64; 3] = [0.299, 0.587, 0.114];

/// Decoded, and upright.
#[derive(Clone, Debug)]
pub(crate) struct Photo {
    pixels: Arc<DynamicImage>,
    was_turned: bool,
}

/// Whether a JPEG's scans are followed by its end. The decoder would fill a missing part with grey.
fn has_end_marker(jpeg: &[u8]) -> bool {
    let mut rest = &jpeg[2..];
    // Segments are skipped whole, as one may hold a thumbnail with an end of its own.
    loop {
        rest = match rest {
            [0xFF, 0xDA, scans @ ..] => return memchr::memmem::find(scans, &[0xFF, 0xD9]).is_some(),
            [0xFF, 0xC0..=0xFE, high, low, ..] => {
                rest.get(2 + usize::from(u16::from_be_bytes([*high, *low]))..).unwrap_or_default()
            }
            [_, after @ ..] => after,
            [] => return false,
        }
    }
}

impl Photo {
    pub(in crate::tensor) fn decode(bytes: &[u8]) -> io::Result<Self> {
        let unreadable = |cause| damaged(format!("the image is damaged: {cause}"));
        if bytes.starts_with(&[0xFF, 0xD8]) && !has_end_marker(bytes) {
            return Err(damaged("the image is cut off"));
        }
        let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
        let mut decoder = reader.into_decoder().map_err(unreadable)?;
        let (width, height) = decoder.dimensions();
        if !(1..=MOST_PIXELS).contains(&(u64::from(width) * u64::from(height))) {
            let most = MOST_PIXELS / 1_000_000;
            return Err(damaged(format!(
                "{width}×{height} is past the limit of {most} million pixels; shrink the image"
            )));
        }
        let orientation = decoder.orientation().map_err(unreadable)?;
        let mut pixels = DynamicImage::from_decoder(decoder).map_err(unreadable)?;
        pixels.apply_orientation(orientation);
        Ok(Self { pixels: pixels.into(), was_turned: orientation != Orientation::NoTransforms })
    }

    /// A dynamic side is the photo's own, or keeps its proportions beside a fixed one.
    fn shape_for(&self, ty: &Type) -> Result<(ImageLayout, Vec<usize>)> {
        let declared = ty.shaped().map_or(&[][..], |_| ty.shape().unwrap_or(&[DYNAMIC; 4]));
        let sizes: Vec<Option<usize>> = declared.iter().map(|&size| size.try_into().ok()).collect();
        let layout = ImageLayout::of(&sizes)
            .ok_or_else(|| invalid!("{ty} cannot take an image, which has rows, columns and 1, 3 or 4 channels"))?;
        let own = |letter| f64::from(if letter == 'H' { self.pixels.height() } else { self.pixels.width() });
        let zoom = ['H', 'W'].into_iter().find_map(|side| Some(sizes[layout.axis(side)?]? as f64 / own(side)));
        let chosen = |letter| match letter {
            'N' => 1,
            'C' => 3,
            side => (own(side) * zoom.unwrap_or(1.0)).round().max(1.0) as usize,
        };
        Ok((
            layout,
            sizes.iter().zip(layout.0.chars()).map(|(size, letter)| size.unwrap_or_else(|| chosen(letter))).collect(),
        ))
    }

    /// Real values in the type's shape, whole ones for an integer type, and in words what was done to get them.
    pub(crate) fn to_tensor(
        &self,
        ty: &Type,
        element: &Element,
        scaling: Option<PixelScaling>,
    ) -> Result<(Tensor, String)> {
        let scaling = match scaling {
            Some(chosen) => chosen,
            None => usual_scaling(element)?,
        };
        let (layout, shape) = self.shape_for(ty)?;
        let [images, height, width, channels] = layout.pick(&shape, 1);
        ensure!(
            channels > 1 || !scaling.is_per_channel(),
            "the scaling {scaling} is for three channels, and {ty} has one"
        );
        let mut values = vec![0.0; room_for(&shape, DType::F64)?];
        // Resizing holds rows of either width as four floats a pixel.
        room_for(&[height, width.max(self.pixels.width() as usize), 4], DType::F32)?;
        let side = |size: usize| u32::try_from(size).map_err(|_| invalid!("{ty} is too large for an image"));
        let resized = self.pixels.resize_exact(side(width)?, side(height)?, FilterType::Triangle).into_rgba16();
        let steps = layout.pick(&strides(&shape), 0);
        let is_whole = !element.expressed().is_float();
        for (column, row, pixel) in resized.enumerate_pixels() {
            let mut levels = pixel.0.map(|level| f64::from(level) / 257.0);
            if channels == 1 && self.pixels.color().has_color() {
                levels[0] = levels.iter().zip(GREY).map(|(level, share)| level * share).sum();
            } else if scaling.is_bgr {
                levels.swap(0, 2);
            }
            for (channel, &level) in levels[..channels].iter().enumerate() {
                let value = scaling.apply(level, channel);
                let at = row as usize * steps[1] + column as usize * steps[2] + channel * steps[3];
                for image in 0..images {
                    values[image * steps[0] + at] = if is_whole { value.round() } else { value };
                }
            }
        }
        let dtype = if element.quant().is_some() { element.expressed() } else { DType::F64 };
        Ok((Tensor::from_floats(dtype, &shape, &values)?, self.describe(layout, &shape, scaling)))
    }

    fn describe(&self, layout: ImageLayout, shape: &[usize], scaling: PixelScaling) -> String {
        let [images, height, width, channels] = layout.pick(shape, 1);
        let own_size = format!("{}×{}", self.pixels.width(), self.pixels.height());
        let size = format!("{width}×{height}");
        let colours = if scaling.is_bgr { "BGRA" } else { "RGBA" };
        let steps = [
            Some(format!("a {own_size} image")),
            self.was_turned.then(|| "turned upright".into()),
            (size != own_size).then(|| format!("resized to {size}")),
            (channels < 4 && self.pixels.color().has_alpha()).then(|| "without its alpha".into()),
            Some(format!("{} as {}", if channels == 1 { "grey" } else { &colours[..channels] }, layout.0)),
            (images != 1).then(|| format!("{images} times over")),
            Some(format!("scaled to {scaling}")),
        ];
        steps.into_iter().flatten().collect::<Vec<String>>().join(", ")
    }
}

/// Floats go from 0 to 1. A quantized type was calibrated on scaled images, so black and white are the ends of its range.
fn usual_scaling(element: &Element) -> Result<PixelScaling> {
    Ok(match (element.quant(), element.dtype()) {
        (Some(uniform), _) => {
            ensure!(uniform.scales.len() == 1, "a type with several scales implies no scaling of pixels; choose one");
            let real = |stored: i64| uniform.scales[0] * (stored as f64 - uniform.zero_points[0] as f64);
            PixelScaling::range(real(uniform.storage.min), real(uniform.storage.max))
        }
        (None, DType::I8) => PixelScaling::range(-128.0, 127.0),
        (None, DType::Int(_) | DType::UInt(_)) => PixelScaling::range(0.0, 255.0),
        (None, _) => PixelScaling::range(0.0, 1.0),
    })
}
