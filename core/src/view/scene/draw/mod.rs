//! Draws the part of a picture that a viewport holds, in as much detail as its zoom can show.

mod boxes;
mod far;
mod legend;
mod links;
mod picker;
mod style;

use super::canvas::Canvas;
use super::{Hit, Painter, Palette, Picture, Scene, Viewport};

/// Badges and rings reach this far beyond their box.
const BOX_REACH: f64 = 160.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Detail {
    /// Plain blocks, one for each crowd of boxes too small to tell apart.
    Blocks,
    /// Outlined boxes and arrowheads, with no text but the titles of large containers.
    Shapes,
    Titles,
    Full,
}

impl Detail {
    fn at(zoom: f64) -> Self {
        match zoom {
            0.5.. => Self::Full,
            0.34.. => Self::Titles,
            0.2.. => Self::Shapes,
            _ => Self::Blocks,
        }
    }
}

/// One drawing of a picture.
struct Pass<'a> {
    picture: &'a Picture,
    scene: &'a Scene,
    palette: &'static Palette,
    canvas: Canvas<'a>,
    viewport: Viewport,
    detail: Detail,
    hovered: Option<Hit>,
}

impl Picture {
    /// Draws on a background of the palette's canvas colour, which the caller has filled.
    pub fn draw(&self, viewport: Viewport, hovered: Option<Hit>, painter: &mut dyn Painter) {
        Pass { hovered, ..Pass::new(self, viewport, Detail::at(viewport.zoom), painter) }.draw();
    }

    /// Draws everything, however small it comes out.
    pub(crate) fn draw_in_full(&self, viewport: Viewport, painter: &mut dyn Painter) {
        Pass::new(self, viewport, Detail::Full, painter).draw();
    }
}

impl<'a> Pass<'a> {
    fn new(picture: &'a Picture, viewport: Viewport, detail: Detail, painter: &'a mut dyn Painter) -> Self {
        let scene = &**picture.scene();
        let palette = picture.look().theme.palette();
        Self { picture, scene, palette, canvas: Canvas::new(painter, viewport), viewport, detail, hovered: None }
    }

    fn draw(mut self) {
        if self.detail == Detail::Blocks {
            return self.draw_from_afar();
        }
        let index = self.scene.spatial();
        let area = self.viewport.area;
        let frames = index.frames.within(area.expand(BOX_REACH));
        let leaves = index.leaves().within(area.expand(BOX_REACH));
        let links = index.links_near(area);
        frames.iter().for_each(|&frame| self.draw_box(frame as usize));
        self.draw_links(&links);
        leaves.iter().for_each(|&leaf| self.draw_box(leaf as usize));
        if self.detail == Detail::Full {
            links.iter().for_each(|&link| self.draw_link_texts(link as usize));
        }
        if self.detail >= Detail::Titles {
            frames.iter().chain(&leaves).for_each(|&index| self.draw_box_badge(index as usize));
        } else {
            self.draw_signposts(&frames);
        }
    }

    fn fade(&mut self, faded: bool) {
        self.canvas.faded_into = faded.then_some(self.palette.canvas);
    }
}
