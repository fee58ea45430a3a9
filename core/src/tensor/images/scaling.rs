//! How a pixel becomes the number that a model takes.

use std::fmt;
use std::str::FromStr;

/// `value = (pixel - mean) / deviation` for each channel, with pixels from 0 to 255.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PixelScaling {
    mean: [f64; 3],
    deviation: [f64; 3],
    /// Whether the model takes blue first. `mean` and `deviation` are in the model's order.
    pub(super) is_bgr: bool,
}

const IMAGENET: PixelScaling = PixelScaling {
    mean: [0.485 * 255.0, 0.456 * 255.0, 0.406 * 255.0],
    deviation: [0.229 * 255.0, 0.224 * 255.0, 0.225 * 255.0],
    is_bgr: false,
};
const CAFFE: PixelScaling = PixelScaling { mean: [103.939, 116.779, 123.68], deviation: [1.0; 3], is_bgr: true };

impl PixelScaling {
    /// The usual ones, as they are typed.
    pub const PRESETS: [&str; 5] = ["0..1", "-1..1", "0..255", "imagenet", "caffe"];

    /// Black becomes `low`, and white `high`.
    pub(super) fn range(low: f64, high: f64) -> Self {
        let deviation = 255.0 / (high - low);
        Self { mean: [-low * deviation; 3], deviation: [deviation; 3], is_bgr: false }
    }

    pub(super) fn is_per_channel(&self) -> bool {
        self.mean != [self.mean[0]; 3] || self.deviation != [self.deviation[0]; 3]
    }

    /// Alpha, the fourth channel, is scaled as the first.
    pub(super) fn apply(&self, pixel: f64, channel: usize) -> f64 {
        (pixel - self.mean[channel % 3]) / self.deviation[channel % 3]
    }
}

fn per_channel(list: &str) -> Option<[f64; 3]> {
    let numbers = list.trim().trim_matches(['[', ']', '(', ')']).split(',').map(|number| number.trim().parse().ok());
    match numbers.collect::<Option<Vec<f64>>>()?[..] {
        [all] => Some([all; 3]),
        [first, second, third] => Some([first, second, third]),
        _ => None,
    }
}

fn parse(text: &str) -> Option<PixelScaling> {
    if let Some((low, high)) = text.split_once("..") {
        return Some(PixelScaling::range(low.trim().parse().ok()?, high.trim().parse().ok()?));
    }
    let (mean, deviation) = text.split_once('/')?;
    let numbers = [per_channel(mean)?, per_channel(deviation)?];
    // PyTorch's users count brightness from 0 to 1, and TFLite's from 0 to 255.
    let unit = if numbers.as_flattened().iter().all(|number| number.abs() <= 1.0) { 255.0 } else { 1.0 };
    let [mean, deviation] = numbers.map(|channels| channels.map(|number| number * unit));
    Some(PixelScaling { mean, deviation, is_bgr: false })
}

impl FromStr for PixelScaling {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_usable =
            |it: &Self| it.mean.iter().all(|it| it.is_finite()) && it.deviation.iter().all(|it| it.is_normal());
        match &*text.trim().to_lowercase() {
            "imagenet" => Ok(IMAGENET),
            "caffe" => Ok(CAFFE),
            text => parse(text).filter(is_usable).ok_or(
                "expected a range such as 0..1 or -1..1, imagenet, caffe, or MEAN/DEVIATION with one or three numbers each",
            ),
        }
    }
}

/// As it is typed, to six digits.
impl fmt::Display for PixelScaling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let short = |value: f64| (format!("{value:.5e}").parse().unwrap_or(value) + 0.0).to_string();
        match *self {
            IMAGENET => f.write_str("imagenet"),
            CAFFE => f.write_str("caffe"),
            _ if self.is_per_channel() => {
                write!(f, "{}/{}", self.mean.map(short).join(","), self.deviation.map(short).join(","))
            }
            _ => write!(f, "{}..{}", short(self.apply(0.0, 0)), short(self.apply(255.0, 0))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scaling_is_stated_by_what_it_does() {
        let stated = |text: &str| text.parse::<PixelScaling>().map(|scaling| scaling.to_string());
        for preset in PixelScaling::PRESETS {
            assert_eq!(stated(preset).unwrap(), preset);
        }
        for (text, expected) in [
            ("127.5/127.5", "-1..1"),
            ("0.5/0.5", "-1..1"),
            ("0/255", "0..1"),
            ("[0.485, 0.456, 0.406]/[0.229, 0.224, 0.225]", "imagenet"),
            ("10,20,30/2", "10,20,30/2,2,2"),
        ] {
            assert_eq!(stated(text).unwrap(), expected);
        }
        for text in ["1..1", "0/0", "0..inf", "nan/1", "1,2/3", "255", ""] {
            assert!(stated(text).is_err(), "{text}");
        }
    }
}
