//! One line of the source, laid out: its colours, and which byte is under the pointer.

use std::ops::Range;

use eframe::egui::text::LayoutJob;
use eframe::egui::{FontId, TextFormat};

use super::checks::Checks;
use super::token_kind::TokenKind;
use super::tokens;
use crate::window::widgets::theme::UiPalette;

pub(super) const FONT_SIZE: f32 = 12.0;
pub(super) const LINE_HEIGHT: f32 = 18.0;

pub(super) struct SourceLine {
    /// Each piece's bytes in the line, and its text on screen.
    pieces: Vec<(Range<usize>, TokenKind, String)>,
    /// Where each character that is not folded away starts.
    starts: Vec<usize>,
}

impl SourceLine {
    pub(super) fn new(text: &str, unfolded: bool, is_hlo: bool, checks: &Checks) -> Self {
        let pieces = tokens::split(text, unfolded, is_hlo, &|comment| checks.is_directive(comment)).into_iter().map(
            |(range, kind)| {
                let shown = match kind {
                    TokenKind::Fold => format!(" … {} ", size(range.len())),
                    _ => text[range.clone()].replace(|c: char| c.is_control() && c != '\t', "·"),
                };
                (range, kind, shown)
            },
        );
        let pieces: Vec<_> = pieces.collect();
        let unfolded = pieces.iter().filter(|(_, kind, _)| *kind != TokenKind::Fold);
        let starts =
            unfolded.flat_map(|(range, ..)| text[range.clone()].char_indices().map(|(at, _)| range.start + at));
        Self { starts: starts.collect(), pieces }
    }

    /// Uses of the values named in `lit` stand out.
    pub(super) fn job(&self, palette: &UiPalette, lit: &[String]) -> LayoutJob {
        let mut job = LayoutJob::default();
        for (_, kind, shown) in &self.pieces {
            let colour = match kind {
                TokenKind::Plain | TokenKind::Value => palette.text,
                TokenKind::Comment | TokenKind::Fold => palette.weak,
                TokenKind::Directive | TokenKind::String => palette.good,
                TokenKind::Op => palette.accent,
                TokenKind::Symbol => palette.violet,
                TokenKind::Type => palette.teal,
                TokenKind::Number => palette.warning,
            };
            let mut format = TextFormat::simple(FontId::monospace(FONT_SIZE), colour);
            match kind {
                TokenKind::Fold => format.background = palette.hover,
                TokenKind::Value if lit.iter().any(|name| is_same_name(name, shown)) => {
                    format.background = palette.accent.gamma_multiply(0.2)
                }
                _ => {}
            }
            job.append(shown, 0.0, format);
        }
        job
    }

    /// The piece that holds the character with this index on screen, or else the last piece.
    pub(super) fn piece_at(&self, column: usize) -> Option<(Range<usize>, TokenKind)> {
        let mut end = 0;
        let found = self.pieces.iter().find(|(_, _, shown)| {
            end += shown.chars().count();
            column < end
        });
        found.or(self.pieces.last()).map(|(range, kind, _)| (range.clone(), *kind))
    }

    /// The byte before which a gap on screen lies. A fold is passed whole.
    pub(super) fn byte_at(&self, mut column: usize) -> usize {
        for (range, kind, shown) in &self.pieces {
            let width = shown.chars().count();
            match kind {
                _ if column >= width => column -= width,
                TokenKind::Fold => return if 2 * column < width { range.start } else { range.end },
                _ => return self.starts[self.starts.partition_point(|&start| start < range.start) + column],
            }
        }
        self.pieces.last().map_or(0, |(range, ..)| range.end)
    }

    /// The gap on screen before this byte.
    pub(super) fn column_of(&self, byte: usize) -> usize {
        let folds = self.pieces.iter().filter(|(range, kind, _)| *kind == TokenKind::Fold && range.start < byte);
        self.starts.partition_point(|&start| start < byte)
            + folds.map(|(_, _, shown)| shown.chars().count()).sum::<usize>()
    }

    /// The indices on screen of the characters of the piece that holds this byte.
    pub(super) fn columns_of(&self, byte: usize) -> Range<usize> {
        let mut columns = 0..0;
        for (range, _, shown) in &self.pieces {
            columns = columns.end..columns.end + shown.chars().count();
            if byte < range.end {
                break;
            }
        }
        columns
    }
}

/// HLO may leave out the `%`.
pub(super) fn is_same_name(a: &str, b: &str) -> bool {
    a.trim_start_matches('%') == b.trim_start_matches('%')
}

fn size(bytes: usize) -> String {
    match bytes {
        0..1000 => format!("{bytes} bytes"),
        1000..1_000_000 => format!("{:.1} kB", bytes as f64 / 1e3),
        _ => format!("{:.1} MB", bytes as f64 / 1e6),
    }
}
