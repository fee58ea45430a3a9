//! Colours, light and dark. The hues follow Okabe and Ito's, which the commoner kinds of colour blindness tell apart.

use super::Tint;
use crate::ops::Family;
use crate::view::graph::Container;

/// sRGB, not premultiplied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Color {
    pub r: u8,
    pub g: u8,
    pub b: u8,
    pub a: u8,
}

const fn rgb(hex: u32) -> Color {
    Color { r: (hex >> 16) as u8, g: (hex >> 8) as u8, b: hex as u8, a: 255 }
}

impl Color {
    pub(super) const CLEAR: Self = Self { r: 0, g: 0, b: 0, a: 0 };

    /// `share` of the way to `other`, with its own alpha.
    pub(crate) fn mix(self, other: Self, share: f32) -> Self {
        let blend = |from: u8, to: u8| (f32::from(from) + (f32::from(to) - f32::from(from)) * share + 0.5) as u8;
        Self { r: blend(self.r, other.r), g: blend(self.g, other.g), b: blend(self.b, other.b), a: self.a }
    }

    fn luminance(self) -> f32 {
        let linear = |channel: u8| ((f32::from(channel) / 255.0 + 0.055) / 1.055).powf(2.4);
        0.2126 * linear(self.r) + 0.7152 * linear(self.g) + 0.0722 * linear(self.b)
    }

    /// This colour as the ground of small text, and an ink with WCAG's contrast on it. Black is hard to read on all
    /// but pale colours, whatever the formula says, so the others are darkened until white will do.
    pub(super) fn with_ink(self) -> (Self, Self) {
        if self.luminance() > 0.4 {
            return (self, rgb(0x000000));
        }
        let mut darker = std::iter::successors(Some(self), |color| Some(color.mix(rgb(0x000000), 0.05)));
        (darker.find(|color| color.luminance() < 0.18).unwrap_or(self), rgb(0xffffff))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Theme {
    #[default]
    Light,
    Dark,
}

#[derive(Debug)]
pub struct Palette {
    /// Behind everything.
    pub canvas: Color,
    /// The inside of a box before it is tinted.
    pub(super) surface: Color,
    pub(crate) text: Color,
    pub(super) muted: Color,
    pub(in crate::view) edge: Color,
    pub(super) selection: Color,
    /// Around search hits.
    pub(super) found: Color,
    hues: [Color; 9],
    /// From cold to hot, each further from the canvas in lightness, so that their order needs no sense of hue.
    heat: [Color; 5],
    /// How much of its hue a box is filled with.
    pub(super) wash: f32,
}

#[derive(Clone, Copy)]
enum Hue {
    Blue,
    Orange,
    Green,
    Pink,
    Sky,
    Gold,
    Purple,
    Red,
    Grey,
}

/// How many colours [`Tint::Category`] has.
pub(crate) const CATEGORIES: u8 = Hue::Red as u8;

const LIGHT: Palette = Palette {
    canvas: rgb(0xffffff),
    surface: rgb(0xffffff),
    text: rgb(0x1a2230),
    muted: rgb(0x5b6677),
    edge: rgb(0x7c8798),
    selection: rgb(0x1558e8),
    found: rgb(0xffd43b),
    hues: [
        rgb(0x2470d4),
        rgb(0xd9760b),
        rgb(0x069472),
        rgb(0xc4508e),
        rgb(0x1596bd),
        rgb(0xa88a06),
        rgb(0x8456d0),
        rgb(0xd33f24),
        rgb(0x6c788a),
    ],
    heat: [rgb(0x86b9ea), rgb(0x9490e2), rgb(0xad58bc), rgb(0xad2670), rgb(0x88081e)],
    wash: 0.13,
};

const DARK: Palette = Palette {
    canvas: rgb(0x14181f),
    surface: rgb(0x1c222c),
    text: rgb(0xe8ecf3),
    muted: rgb(0xa1acbc),
    edge: rgb(0x7d899b),
    selection: rgb(0x8fbcff),
    found: rgb(0xb8920f),
    hues: [
        rgb(0x62a1fa),
        rgb(0xf2a548),
        rgb(0x3fc79f),
        rgb(0xea8bbc),
        rgb(0x58c6e6),
        rgb(0xd9c355),
        rgb(0xb392f2),
        rgb(0xff7d62),
        rgb(0x8f9bae),
    ],
    heat: [rgb(0x3560a8), rgb(0x8062cc), rgb(0xd06cb4), rgb(0xff9182), rgb(0xffc78a)],
    wash: 0.19,
};

impl Theme {
    pub fn palette(self) -> &'static Palette {
        match self {
            Self::Light => &LIGHT,
            Self::Dark => &DARK,
        }
    }
}

impl Palette {
    fn hue(&self, hue: Hue) -> Color {
        self.hues[hue as usize]
    }

    pub fn tint(&self, tint: Tint) -> Color {
        match tint {
            // Red is kept for what is wrong, and grey for what is of no interest.
            Tint::Category(index) => self.hues[usize::from(index % CATEGORIES)],
            Tint::Heat(heat) => {
                let last = self.heat.len() - 1;
                let along = last as f32 * if heat.is_nan() { 1.0 } else { heat.clamp(0.0, 1.0) };
                let stop = (along as usize).min(last - 1);
                self.heat[stop].mix(self.heat[stop + 1], along - stop as f32)
            }
            Tint::Neutral => self.hue(Hue::Grey),
            Tint::Good => self.hue(Hue::Green),
            Tint::Bad => self.hue(Hue::Red),
            Tint::Warning => self.hue(Hue::Orange),
            Tint::Moved => self.hue(Hue::Purple),
            Tint::Active => self.hue(Hue::Blue),
        }
    }

    /// For text. The cold end of the heat scale is too near the canvas to be read as it is.
    pub(super) fn ink(&self, tint: Tint) -> Color {
        self.tint(tint).mix(self.text, if matches!(tint, Tint::Heat(_)) { 0.55 } else { 0.25 })
    }

    pub fn family(&self, family: Family) -> Color {
        self.hue(match family {
            Family::Layer => Hue::Blue,
            Family::Activation => Hue::Orange,
            Family::Elementwise => Hue::Green,
            Family::Reduction => Hue::Purple,
            Family::Quantization => Hue::Gold,
            Family::Control => Hue::Pink,
            Family::State => Hue::Sky,
            Family::Communication => Hue::Red,
            Family::Movement | Family::Constant | Family::Other => Hue::Grey,
        })
    }

    pub(super) fn container(&self, container: Container) -> Color {
        self.hue(match container {
            Container::Graph | Container::Repeat | Container::Layer => Hue::Blue,
            Container::Island => Hue::Green,
            Container::Cluster | Container::DeviceGroup => Hue::Orange,
            Container::Launch => Hue::Gold,
            Container::Replicate => Hue::Purple,
            Container::Parallel | Container::Branch => Hue::Pink,
            Container::Loop | Container::ScopeGroup => Hue::Sky,
            Container::Module
            | Container::Function
            | Container::OtherOp
            | Container::Region
            | Container::Block
            | Container::Part
            | Container::Fold => Hue::Grey,
        })
    }

    pub(super) fn back_edge(&self) -> Color {
        self.hue(Hue::Pink)
    }

    pub(super) fn memory_edge(&self) -> Color {
        self.hue(Hue::Purple)
    }

    pub(super) fn branch_edge(&self) -> Color {
        self.hue(Hue::Sky)
    }
}
