//! An image-shaped tensor as the picture that it is.

use eframe::egui::{self, ColorImage, TextureHandle, TextureOptions, Ui, Vec2, WidgetInfo, WidgetType, vec2};
use mlirscope_core::tensor::{Tensor, TensorPicture};

use super::numbers::figure;
use crate::window::context::derived::Derived;
use crate::window::context::jobs::Jobs;
use crate::window::widgets;
use crate::window::widgets::theme::UiPalette;

/// Every graphics driver takes a texture of this size. Of a larger picture, every so many pixels are drawn.
const LONGEST_SIDE: usize = 2048;
const MOST_ENLARGEMENT: f32 = 32.0;

struct PictureTexture {
    texture: TextureHandle,
    size: [usize; 2],
    /// The values that are black and white.
    range: [f64; 2],
}

/// Make one for each tensor.
#[derive(Default)]
pub(crate) struct PictureView {
    /// Which image of a batch is wanted.
    index: usize,
    made: Option<Derived<Option<PictureTexture>>>,
}

/// Whether a tensor is surely a picture, and not just shaped like one, as a matrix or a small filter is.
pub(super) fn is_photo(tensor: &Tensor) -> bool {
    let long_axes = tensor.shape().iter().filter(|&&size| size >= 16).count();
    let has_channels = tensor.shape().contains(&3) || matches!(tensor.shape(), [1, _, _, 1]);
    tensor.picture_count() == 1 && has_channels && long_axes == 2
}

fn upload(picture: &TensorPicture, ctx: &egui::Context) -> PictureTexture {
    let size = [picture.width, picture.height];
    let steps = size.map(|side| side.div_ceil(LONGEST_SIDE));
    let rows = picture.rgb.chunks(3 * picture.width).step_by(steps[1]);
    let rgb: Vec<u8> = rows.flat_map(|row| row.chunks(3).step_by(steps[0])).flatten().copied().collect();
    let image = ColorImage::from_rgb([0, 1].map(|side| size[side].div_ceil(steps[side])), &rgb);
    let options = TextureOptions { magnification: egui::TextureFilter::Nearest, ..TextureOptions::LINEAR };
    PictureTexture { texture: ctx.load_texture("picture", image, options), size, range: picture.range }
}

impl PictureView {
    /// Draws the picture as large as fits in `room`, and returns the values that are black and white in it.
    pub(crate) fn draw(&mut self, ui: &mut Ui, tensor: &Tensor, room: Vec2, jobs: &Jobs) -> Option<[f64; 2]> {
        let index = self.index;
        let made = self.made.get_or_insert_with(|| {
            let ctx = ui.ctx().clone();
            let whole = tensor.clone();
            let work = move |_: &_| Ok(whole.picture(index).map(|picture| upload(&picture, &ctx)));
            Derived::new(tensor.len() / tensor.picture_count().max(1), jobs, work)
        });
        let &PictureTexture { ref texture, size: [width, height], range } = made.get()?.as_ref()?;
        let pixels = vec2(width as f32, height as f32);
        let size = pixels * (room.max(vec2(32.0, 32.0)) / pixels).min_elem().min(MOST_ENLARGEMENT);
        let response = ui.add(egui::Image::new((texture.id(), size)));
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, format!("Picture of {width}×{height}")));
        ui.painter().rect_stroke(response.rect, 0, (1.0, UiPalette::of(ui).border), egui::StrokeKind::Outside);
        Some(range)
    }

    /// Fills the rest of `ui`, with a slider over a batch.
    pub(super) fn show(&mut self, ui: &mut Ui, tensor: &Tensor, jobs: &Jobs) {
        if tensor.picture_count() > 1 {
            ui.horizontal(|ui| {
                let label = widgets::note(ui, "image");
                let slider = egui::Slider::new(&mut self.index, 0..=tensor.picture_count() - 1);
                if ui.add(slider).labelled_by(label.id).changed() {
                    self.made = None;
                }
            });
        }
        if let Some([black, white]) = self.draw(ui, tensor, ui.available_size() - vec2(0.0, 24.0), jobs) {
            widgets::note(ui, format!("Black is {}, and white {}.", figure(black, 3), figure(white, 3)));
        }
    }
}
