//! Text sizes, colours and spacing of everything around the graph. The graph's own colours come with its scene.

use eframe::egui::{self, Color32, CornerRadius, FontId, Margin, Shadow, Stroke, TextStyle, Theme, Ui, vec2};
use mlirscope_core::analysis::bisect::Tone;
use mlirscope_core::view::scene;

use super::fonts;

pub(crate) struct UiPalette {
    /// Bars and the background of pane tabs.
    pub chrome: Color32,
    pub panel: Color32,
    pub hover: Color32,
    pub border: Color32,
    pub text: Color32,
    pub weak: Color32,
    pub accent: Color32,
    pub accent_soft: Color32,
    pub good: Color32,
    pub warning: Color32,
    pub error: Color32,
    /// Symbols, and types, in the source and the inspector.
    pub violet: Color32,
    pub teal: Color32,
}

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

const LIGHT: UiPalette = UiPalette {
    chrome: rgb(0xf4f5f8),
    panel: rgb(0xffffff),
    hover: rgb(0xe9ecf1),
    border: rgb(0xdfe3ea),
    text: rgb(0x1f2530),
    weak: rgb(0x667085),
    accent: rgb(0x2563d9),
    accent_soft: rgb(0xe2ecfd),
    good: rgb(0x1a7f4b),
    warning: rgb(0xa86200),
    error: rgb(0xc93636),
    violet: rgb(0x8046c8),
    teal: rgb(0x0b7a85),
};

const DARK: UiPalette = UiPalette {
    chrome: rgb(0x15171c),
    panel: rgb(0x1c1f26),
    hover: rgb(0x292d37),
    border: rgb(0x2e333e),
    text: rgb(0xdfe3ea),
    weak: rgb(0x8f98a9),
    accent: rgb(0x7aa9ff),
    accent_soft: rgb(0x253452),
    good: rgb(0x62c792),
    warning: rgb(0xe6ac55),
    error: rgb(0xf27d7d),
    violet: rgb(0xc39cf5),
    teal: rgb(0x5cc4cf),
};

impl UiPalette {
    pub(crate) fn of(ui: &Ui) -> &'static Self {
        if ui.visuals().dark_mode { &DARK } else { &LIGHT }
    }

    pub(crate) fn tone(&self, tone: Tone) -> Color32 {
        match tone {
            Tone::Good => self.good,
            Tone::Doubtful => self.warning,
            Tone::Bad => self.error,
        }
    }
}

pub(crate) fn bold(size: f32) -> FontId {
    FontId::new(size, fonts::strong())
}

/// The graph's theme that goes with the window's.
pub(crate) fn scene_theme(ui: &Ui) -> scene::Theme {
    if ui.visuals().dark_mode { scene::Theme::Dark } else { scene::Theme::Light }
}

pub(crate) fn colour(colour: scene::Color) -> Color32 {
    Color32::from_rgba_unmultiplied(colour.r, colour.g, colour.b, colour.a)
}

pub(crate) fn install(ctx: &egui::Context) {
    ctx.style_mut_of(Theme::Light, |style| restyle(style, &LIGHT));
    ctx.style_mut_of(Theme::Dark, |style| restyle(style, &DARK));
    // Those keys zoom the graph.
    ctx.options_mut(|options| options.zoom_with_keyboard = false);
}

fn restyle(style: &mut egui::Style, palette: &UiPalette) {
    style.text_styles = [
        (TextStyle::Small, FontId::proportional(11.0)),
        (TextStyle::Body, FontId::proportional(13.0)),
        (TextStyle::Button, FontId::proportional(13.0)),
        (TextStyle::Monospace, FontId::monospace(12.0)),
        (TextStyle::Heading, bold(16.0)),
    ]
    .into();
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.3;
    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(8.0, 5.0);
    spacing.button_padding = vec2(9.0, 4.0);
    spacing.interact_size = vec2(24.0, 24.0);
    spacing.menu_margin = Margin::same(6);
    spacing.window_margin = Margin::same(16);
    spacing.combo_height = 420.0;
    spacing.scroll.bar_width = 8.0;
    spacing.scroll.foreground_color = true;
    spacing.scroll.active_handle_opacity = 0.25;
    spacing.scroll.interact_handle_opacity = 0.45;
    spacing.scroll.active_background_opacity = 0.0;

    let visuals = &mut style.visuals;
    let line = Stroke::new(1.0, palette.border);
    let shade = Color32::from_black_alpha(if visuals.dark_mode { 110 } else { 28 });
    visuals.panel_fill = palette.panel;
    visuals.window_fill = palette.panel;
    visuals.window_stroke = line;
    visuals.window_corner_radius = CornerRadius::same(10);
    visuals.menu_corner_radius = CornerRadius::same(8);
    visuals.window_shadow = Shadow { offset: [0, 8], blur: 28, spread: 0, color: shade };
    visuals.popup_shadow = Shadow { offset: [0, 4], blur: 14, spread: 0, color: shade };
    visuals.extreme_bg_color = palette.panel;
    visuals.faint_bg_color = palette.chrome;
    visuals.code_bg_color = palette.chrome;
    visuals.weak_text_color = Some(palette.weak);
    visuals.hyperlink_color = palette.accent;
    visuals.warn_fg_color = palette.warning;
    visuals.error_fg_color = palette.error;
    visuals.selection.bg_fill = palette.accent_soft;
    visuals.selection.stroke = Stroke::new(1.0, palette.accent);
    visuals.slider_trailing_fill = true;
    // A blinking cursor would keep an idle window drawing.
    visuals.text_cursor.blink = false;
    visuals.text_cursor.stroke = Stroke::new(1.5, palette.accent);
    let widgets = &mut visuals.widgets;
    for (state, fill) in [
        (&mut widgets.noninteractive, palette.panel),
        (&mut widgets.inactive, palette.chrome),
        (&mut widgets.hovered, palette.hover),
        (&mut widgets.active, palette.accent_soft),
        (&mut widgets.open, palette.hover),
    ] {
        state.weak_bg_fill = fill;
        state.bg_fill = palette.hover;
        state.bg_stroke = line;
        state.fg_stroke = Stroke::new(1.2, palette.text);
        state.corner_radius = CornerRadius::same(4);
        state.expansion = 0.0;
    }
}
