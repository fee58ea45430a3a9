//! The colours and outlines of boxes and edges.

use crate::ops::Family;
use crate::view::graph::{BoxKind, Container, Flow};
use crate::view::scene::{Color, Hit, Mark, Palette, Picture, Stroke, Tint};

const DASH: [f64; 2] = [5.0, 3.5];
const DOTS: [f64; 2] = [2.0, 2.5];

#[derive(Clone, Copy)]
pub(super) struct BoxStyle {
    pub hue: Color,
    pub fill: Color,
    pub outline: Stroke,
    pub radius: f64,
    pub title: Color,
    pub faded: bool,
}

pub(super) struct LinkStyle {
    pub stroke: Stroke,
    pub faded: bool,
    /// Higher is drawn later.
    pub layer: u8,
}

impl BoxStyle {
    fn leaf(palette: &Palette, hue: Color) -> Self {
        let outline = Stroke::solid(1.0, palette.surface.mix(hue, 0.62));
        Self {
            hue,
            fill: palette.surface.mix(hue, palette.wash),
            outline,
            radius: 6.0,
            title: palette.text,
            faded: false,
        }
    }

    /// A leaf under an overlay, where colour means only what the legend says.
    pub(super) fn marked(palette: &Palette, mark: Option<&Mark>) -> Self {
        let tint = mark.and_then(|mark| mark.tint);
        let mut style = Self::leaf(palette, palette.tint(tint.unwrap_or(Tint::Neutral)));
        match tint {
            None => style.fill = palette.surface,
            Some(Tint::Heat(heat)) => style.fill = style.fill.mix(style.hue, 0.12 * heat.clamp(0.0, 1.0)),
            Some(Tint::Category(_) | Tint::Neutral) => {}
            Some(_) => (style.fill, style.outline) = (style.fill.mix(style.hue, 0.07), Stroke::solid(1.25, style.hue)),
        }
        style.with_line_of(mark)
    }

    fn with_line_of(mut self, mark: Option<&Mark>) -> Self {
        let Some(mark) = mark else { return self };
        if mark.strong {
            self.outline = Stroke::solid(2.75, self.hue);
        }
        if mark.dashed {
            self.outline.dash = Some(DASH);
        }
        Self { faded: mark.dimmed, ..self }
    }

    fn frame(palette: &Palette, container: Container, hue: Color) -> Self {
        let (wash, width, radius, dash) = match container {
            Container::Module => (0.0, 1.0, 4.0, None),
            Container::Function => (0.25, 1.0, 10.0, None),
            Container::Region => (0.0, 0.75, 7.0, None),
            Container::Block => (0.1, 1.0, 2.0, None),
            Container::Island => (0.4, 1.0, 16.0, None),
            Container::Cluster => (0.45, 1.75, 10.0, None),
            Container::DeviceGroup => (0.35, 1.25, 10.0, Some(DASH)),
            Container::ScopeGroup => (0.3, 1.0, 10.0, Some(DASH)),
            Container::Repeat => (0.3, 1.25, 10.0, None),
            Container::Layer => (0.0, 1.0, 8.0, Some(DASH)),
            Container::Part | Container::Fold => (0.0, 1.0, 10.0, Some(DOTS)),
            _ => (0.4, 1.0, 10.0, None),
        };
        let outline = Stroke { width, color: palette.canvas.mix(hue, 0.5), dash };
        let fill = palette.canvas.mix(hue, wash * palette.wash);
        Self { hue, fill, outline, radius, title: hue.mix(palette.text, 0.5), faded: false }
    }
}

impl Picture {
    /// A box's fill and outline.
    pub(crate) fn box_colors(&self, index: usize) -> (Color, Color) {
        let style = self.box_style(index);
        (style.fill, style.outline.color)
    }

    pub(crate) fn link_color(&self, index: usize) -> Color {
        self.link_style(index, None).stroke.color
    }

    fn palette(&self) -> &'static Palette {
        self.look().theme.palette()
    }

    pub(super) fn box_style(&self, index: usize) -> BoxStyle {
        let palette = self.palette();
        let shown = &self.scene().tree.boxes[index];
        let mark = self.box_mark(index);
        let card = &self.scene().cards[index];
        let has_overlay = self.look().overlay.is_some();
        let plain = |hue| if has_overlay { BoxStyle::marked(palette, mark) } else { BoxStyle::leaf(palette, hue) };
        let mut style = match shown.kind {
            BoxKind::Container(container) => {
                let own = match container {
                    Container::OtherOp | Container::Repeat | Container::Layer => palette.family(card.caption.family),
                    _ => palette.container(container),
                };
                let tint = mark.and_then(|mark| mark.tint).unwrap_or(Tint::Neutral);
                let frame = BoxStyle::frame(palette, container, if has_overlay { palette.tint(tint) } else { own });
                match shown.open {
                    Some(true) => frame.with_line_of(mark),
                    _ => BoxStyle { title: frame.title, ..plain(own) },
                }
            }
            BoxKind::Op if card.caption.family != Family::Constant || has_overlay => {
                plain(palette.family(card.caption.family))
            }
            BoxKind::Op => BoxStyle::marked(palette, None),
            _ => BoxStyle { radius: card.title_height / 2.0, ..BoxStyle::marked(palette, mark) },
        };
        match shown.kind {
            BoxKind::Undefined => {
                style.outline = Stroke { width: 1.25, color: palette.tint(Tint::Bad), dash: Some(DASH) }
            }
            BoxKind::Outside | BoxKind::Arguments(..) => {
                (style.outline.dash, style.title) = (Some(DOTS), palette.muted)
            }
            _ => {}
        }
        style.faded |= self.emphasis[index].untraced;
        style
    }

    /// The colour behind a box.
    pub(super) fn ground(&self, index: usize) -> Color {
        self.scene().tree.boxes[index]
            .parent
            .map_or(self.palette().canvas, |parent| self.box_style(parent as usize).fill)
    }

    pub(super) fn link_style(&self, index: usize, hovered: Option<Hit>) -> LinkStyle {
        let palette = self.palette();
        let link = &self.scene().tree.links[index];
        let mut stroke = match link.dependency.flow {
            Flow::Data => Stroke::solid(if link.values > 1 { 2.25 } else { 1.15 }, palette.edge),
            Flow::Memory => Stroke { width: 1.9, color: palette.memory_edge(), dash: Some([2.0, 2.0]) },
            Flow::Control => Stroke { width: 1.0, color: palette.edge, dash: Some([4.0, 3.0]) },
            Flow::Back => Stroke { width: 1.6, color: palette.back_edge(), dash: Some([10.0, 2.5]) },
            Flow::Branch => Stroke::solid(2.0, palette.branch_edge()),
        };
        let ends = [link.from, link.to].map(|end| self.emphasis[end as usize]);
        let mut faded = ends.iter().any(|end| end.untraced);
        let mut layer = 1;
        if let Some(mark) = self.link_mark(index) {
            stroke.color = mark.tint.map_or(stroke.color, |tint| palette.tint(tint));
            stroke.width = stroke.width.max(if mark.strong { 2.25 } else { 0.0 });
            stroke.dash = if mark.dashed { Some(DASH) } else { stroke.dash };
            faded |= mark.dimmed;
            layer = 2;
        }
        let is_hovered = matches!(hovered, Some(Hit::Edge(edge)) if edge.link as usize == index);
        if is_hovered || ends.iter().any(|end| end.selected) {
            (stroke.color, stroke.width) = (palette.selection, stroke.width.max(if is_hovered { 2.5 } else { 1.75 }));
            (faded, layer) = (faded && !is_hovered, 3 + u8::from(is_hovered));
        }
        LinkStyle { stroke, faded, layer: if faded { 0 } else { layer } }
    }
}
