//! The bundled fonts, and the system's for characters that they lack. Those are looked for only once one is drawn.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use eframe::egui::{self, FontData, FontDefinitions, FontFamily, LayerId, Shape};
use mlirscope_assets::fonts;
use skrifa::{FontRef, MetadataProvider};

use crate::window::context::jobs::{Job, Jobs};

const STRONG: &str = "strong";
/// Fonts stay in memory, and one for Chinese takes 20 MB.
const MOST_FALLBACKS: usize = 12;

/// Where to look for characters that the bundled fonts lack.
#[derive(Clone, Default)]
pub enum FallbackFonts {
    #[default]
    None,
    System,
    Folder(PathBuf),
}

pub(crate) struct Fonts {
    source: FallbackFonts,
    /// Beyond ASCII: all that has been drawn, found or not.
    seen: HashSet<char>,
    missing: Vec<char>,
    added: Vec<String>,
    search: Option<Job<Vec<(String, FontData)>>>,
}

pub(crate) fn strong() -> FontFamily {
    FontFamily::Name(STRONG.into())
}

fn families() -> [FontFamily; 3] {
    [FontFamily::Proportional, strong(), FontFamily::Monospace]
}

impl Fonts {
    pub(crate) fn install(ctx: &egui::Context, source: FallbackFonts) -> Self {
        let mut definitions = FontDefinitions::empty();
        let faces =
            [("regular", fonts::REGULAR), (STRONG, fonts::STRONG), ("mono", fonts::MONO), ("symbols", fonts::SYMBOLS)];
        for (name, bytes) in faces {
            definitions.font_data.insert(name.into(), Arc::new(FontData::from_static(bytes)));
        }
        for (family, (name, _)) in families().into_iter().zip(faces) {
            definitions.families.insert(family, vec![name.into(), "symbols".into()]);
        }
        ctx.set_fonts(definitions);
        Self { source, seen: HashSet::new(), missing: Vec::new(), added: Vec::new(), search: None }
    }

    /// Call it at the end of a frame, when all its text has been painted.
    pub(crate) fn update(&mut self, ctx: &egui::Context, jobs: &Jobs) {
        for (name, data) in Job::finished(&mut self.search).into_iter().flatten().flatten() {
            if self.added.len() < MOST_FALLBACKS && !self.added.contains(&name) {
                let families = families().map(|family| InsertFontFamily { family, priority: FontPriority::Lowest });
                ctx.add_font(FontInsert::new(&name, data, families.into()));
                ctx.request_repaint();
                self.added.push(name);
            }
        }
        if matches!(self.source, FallbackFonts::None) || self.added.len() == MOST_FALLBACKS {
            return;
        }
        self.note_painted(ctx);
        if self.search.is_none() && !self.missing.is_empty() {
            let source = self.source.clone();
            let wanted = std::mem::take(&mut self.missing);
            let added = self.added.clone();
            self.search = Some(jobs.spawn("Looking for a font", move |_| Ok(covering(&source, wanted, &added))));
        }
    }

    fn note_painted(&mut self, ctx: &egui::Context) {
        let layers: Vec<_> = ctx.memory(|memory| memory.layer_ids().chain([LayerId::background()]).collect());
        ctx.graphics(|graphics| {
            for clipped in layers.iter().filter_map(|&layer| graphics.get(layer)).flat_map(|list| list.all_entries()) {
                if let Shape::Text(text) = &clipped.shape
                    && !text.galley.text().is_ascii()
                {
                    let new =
                        text.galley.text().chars().filter(|&letter| !letter.is_ascii() && self.seen.insert(letter));
                    self.missing.extend(new.filter(|&letter| !letter.is_control() && !is_bundled(letter)));
                }
            }
        });
    }
}

fn is_bundled(letter: char) -> bool {
    let has = |bytes| drawn_by(bytes, 0, &[letter]) == [letter];
    has(fonts::SYMBOLS) || has(fonts::REGULAR) && has(fonts::MONO)
}

/// Those of `letters` that a font has outlines for. Colour fonts have none, and egui draws nothing else.
fn drawn_by(bytes: &[u8], index: u32, letters: &[char]) -> Vec<char> {
    let Ok(font) = FontRef::from_index(bytes, index) else { return Vec::new() };
    let glyphs = font.charmap();
    let outlines = font.outline_glyphs();
    let colours = font.color_glyphs();
    let is_drawn = |glyph| outlines.get(glyph).is_some() && colours.get(glyph).is_none();
    letters.iter().copied().filter(|&letter| glyphs.map(letter).is_some_and(is_drawn)).collect()
}

/// A few fonts that have as many of `wanted` as can be had, beyond those named in `added`.
fn covering(source: &FallbackFonts, mut wanted: Vec<char>, added: &[String]) -> Vec<(String, FontData)> {
    let mut database = fontdb::Database::new();
    match source {
        FallbackFonts::None => {}
        FallbackFonts::System => database.load_system_fonts(),
        FallbackFonts::Folder(folder) => database.load_fonts_dir(folder),
    }
    let mut offers: Vec<_> = (database.faces())
        .filter_map(|face| {
            Some((face, database.with_face_data(face.id, |bytes, index| drawn_by(bytes, index, &wanted))?))
        })
        .collect();
    offers.sort_by_key(|(face, letters)| {
        let is_plain = face.style == fontdb::Style::Normal && face.weight == fontdb::Weight::NORMAL;
        let name = &face.post_script_name;
        (!added.contains(name), !is_plain, std::cmp::Reverse(letters.len()), !name.contains("Sans"), name.len())
    });
    let mut found = Vec::new();
    for (face, letters) in offers {
        let before = wanted.len();
        wanted.retain(|letter| !letters.contains(letter));
        if wanted.len() < before && !added.contains(&face.post_script_name) && found.len() < MOST_FALLBACKS {
            let load = |bytes: &[u8], index| FontData { index, ..FontData::from_owned(bytes.to_vec()) };
            found.extend(database.with_face_data(face.id, load).map(|data| (face.post_script_name.clone(), data)));
        }
    }
    found
}
