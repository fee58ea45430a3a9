//! The metrics that every painter shares.

use std::sync::LazyLock;

use mlirscope_assets::fonts;
use skrifa::instance::{LocationRef, Size};
use skrifa::{FontRef, GlyphId, MetadataProvider};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Font {
    Regular,
    Strong,
}

/// The two fonts, then their fallback.
static FACES: LazyLock<[FontRef<'static>; 3]> = LazyLock::new(|| {
    [fonts::REGULAR, fonts::STRONG, fonts::SYMBOLS].map(|data| FontRef::new(data).expect("a bundled font"))
});

/// Nearly every text is Latin-1, `×` and `·` included.
static LATIN_ADVANCES: LazyLock<[Vec<f64>; 2]> = LazyLock::new(|| {
    [Font::Regular, Font::Strong].map(|font| ('\0'..='\u{ff}').map(|c| font.look_up_advance(c)).collect())
});

impl Font {
    /// How far below the middle of a line its baseline lies, in ems.
    pub(crate) const BASELINE: f64 = 0.36;

    /// The face and glyph for a character; the replacement character if no face has it.
    pub(crate) fn glyph(self, character: char) -> (&'static FontRef<'static>, GlyphId) {
        let faces = [&FACES[self as usize], &FACES[2]];
        let find = |character: char| faces.into_iter().find_map(|face| Some((face, face.charmap().map(character)?)));
        find(character).or_else(|| find('\u{fffd}')).unwrap_or((faces[0], GlyphId::NOTDEF))
    }

    fn look_up_advance(self, character: char) -> f64 {
        let (face, glyph) = self.glyph(character);
        let size = Size::unscaled();
        let location = LocationRef::default();
        let advance = face.glyph_metrics(size, location).advance_width(glyph).unwrap_or(0.0);
        f64::from(advance) / f64::from(face.metrics(size, location).units_per_em)
    }

    /// In ems.
    pub(crate) fn advance(self, character: char) -> f64 {
        let known = LATIN_ADVANCES[self as usize].get(character as usize).copied();
        known.unwrap_or_else(|| self.look_up_advance(character))
    }

    pub(crate) fn width(self, text: &str, size: f64) -> f64 {
        text.chars().map(|character| self.advance(character)).sum::<f64>() * size
    }
}

/// A font at a size, in points.
#[derive(Clone, Copy)]
pub(super) struct TextStyle {
    pub font: Font,
    pub size: f64,
}

impl TextStyle {
    pub(super) const TITLE: Self = Self { font: Font::Strong, size: 12.5 };
    /// The title of a terminator or an argument.
    pub(super) const MINOR_TITLE: Self = Self { font: Font::Strong, size: 11.0 };
    /// A layer's name on its box.
    pub(super) const NAME: Self = Self { font: Font::Regular, size: 10.5 };
    pub(super) const DETAIL: Self = Self { font: Font::Regular, size: 10.0 };
    pub(super) const LABEL: Self = Self { font: Font::Regular, size: 9.5 };
    pub(super) const BADGE: Self = Self { font: Font::Strong, size: 9.0 };
    /// A badge of one character.
    pub(super) const SIGN: Self = Self { font: Font::Strong, size: 12.0 };
    pub(super) const TAG: Self = Self { font: Font::Regular, size: 8.5 };
    pub(super) const LEGEND: Self = Self { font: Font::Regular, size: 11.0 };

    pub(super) fn width(self, text: &str) -> f64 {
        self.font.width(text, self.size)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_sign_that_pictures_use_has_a_glyph() {
        for font in [Font::Regular, Font::Strong] {
            for sign in "→▸▾✓×·−–…↻⚠≈∞✕●▶Δ⇄".chars() {
                assert_ne!(font.glyph(sign).1, font.glyph('\u{4e2d}').1, "{sign} in {font:?}");
            }
        }
    }
}
