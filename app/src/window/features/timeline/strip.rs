//! The strip along the foot of the window, and the notes above the graph on the snapshot that it shows.

use eframe::egui::{Align, Frame, Label, Layout, Margin, Panel, RichText, Ui};
use mlirscope_core::analysis::bisect::Tone;
use mlirscope_core::analysis::dump::Standing;
use mlirscope_core::wording::grouped;

use super::labels::{colour, meaning};
use super::stage::DiffMode;
use super::{OpenDump, TEXT, track};
use crate::window::context::document::Document;
use crate::window::context::host::Host;
use crate::window::context::icon::{Icon, IconPart};
use crate::window::widgets::banner::Banner;
use crate::window::widgets::theme::{self, UiPalette};
use crate::window::widgets::{self, icons};

const FOLD: Icon = &[
    IconPart::Line(&[(5., 2.5), (8., 5.5), (11., 2.5)]),
    IconPart::Line(&[(3., 8.), (13., 8.)]),
    IconPart::Line(&[(5., 13.5), (8., 10.5), (11., 13.5)]),
];
const FILTER: Icon = &[
    IconPart::Line(&[(3., 4.5), (13., 4.5)]),
    IconPart::Line(&[(5., 8.), (11., 8.)]),
    IconPart::Line(&[(7., 11.5), (9., 11.5)]),
];
const CONTROLS_HEIGHT: f32 = 28.0;

pub(super) fn show(open: &mut OpenDump, ui: &mut Ui, document: &mut Document, host: &mut Host) {
    let before = (open.wanted, open.reveal);
    let frame = Frame::new().fill(UiPalette::of(ui).chrome).inner_margin(Margin::symmetric(10, 6));
    let height = CONTROLS_HEIGHT + track::height(open) + 16.0;
    Panel::bottom("timeline").frame(frame).resizable(false).exact_size(height).show(ui, |ui| {
        let row = eframe::egui::vec2(ui.available_width(), CONTROLS_HEIGHT);
        ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), |ui| {
            views(open, ui, document, host);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| place(open, ui));
        });
        track::show(open, ui);
    });
    if before != (open.wanted, open.reveal) {
        ui.ctx().request_repaint();
    }
}

/// Laid out from the right.
fn views(open: &mut OpenDump, ui: &mut Ui, document: &mut Document, host: &mut Host) {
    ui.spacing_mut().item_spacing.x = 4.0;
    let bisect = ui.add_enabled_ui(!open.bisector.is_running(), |ui| widgets::primary_button(ui, "Bisect")).inner;
    if bisect.on_hover_text("Run every snapshot, and find the first pass that changes the results (B)").clicked() {
        open.bisect(document, host);
    }
    ui.separator();
    if widgets::icon_toggle(ui, FILTER, "Hide passes that changed nothing", open.hides_unchanged).clicked() {
        open.hides_unchanged ^= true;
    }
    ui.add_enabled_ui(open.stage.has_changes(), |ui| {
        if widgets::icon_toggle(ui, FOLD, "Fold unchanged ops", open.stage.is_folded).clicked() {
            open.wanted.folds = Some(!open.stage.is_folded);
        }
        for (icon, label, forwards) in
            [(icons::DOWNSTREAM, "Next change (N)", true), (icons::UPSTREAM, "Previous change (P)", false)]
        {
            if widgets::icon_button(ui, icon, label).clicked() {
                open.step_change(forwards, document);
            }
        }
    });
    ui.separator();
    if ui.selectable_label(false, "Text").on_hover_text("Show the text diff (4)").clicked() {
        host.show_pane(TEXT.id);
    }
    for mode in DiffMode::ALL.into_iter().rev() {
        if ui.selectable_label(open.wanted.mode == mode, mode.title()).clicked() {
            open.set_mode(mode, document, host);
        }
    }
    ui.add_space(8.0);
}

fn place(open: &mut OpenDump, ui: &mut Ui) {
    let palette = UiPalette::of(ui);
    ui.set_clip_rect(ui.max_rect().expand2([0.0, 4.0].into()).intersect(ui.clip_rect()));
    for (icon, label, forwards) in
        [(icons::BACK, "Previous pass ( [ )", false), (icons::FORWARD, "Next pass ( ] )", true)]
    {
        if ui
            .add_enabled_ui(open.neighbour(forwards).is_some(), |ui| widgets::icon_button(ui, icon, label))
            .inner
            .clicked()
        {
            open.step(forwards);
        }
    }
    let snapshot = &open.dump.snapshots()[open.wanted.at];
    ui.weak(format!("{} of {}", open.wanted.at + 1, open.count()));
    ui.add_space(4.0);
    let title = ui.add(Label::new(RichText::new(snapshot.to_string()).font(theme::bold(13.0))).truncate());
    if let Some(argument) = &snapshot.argument {
        title.on_hover_text(format!("--{argument}"));
    } else if let Some(stage) = &snapshot.stage {
        title.on_hover_text(stage);
    }
    ui.add_space(4.0);
    if let Some(comparison) = open.stage.comparison.as_ref().filter(|_| open.stage.request.at == open.wanted.at) {
        let counts = comparison.merged.diff().counts();
        for (change, count) in counts.nonzero() {
            let text = format!("{} {}", grouped(count), change.name());
            widgets::chip(ui, &text, colour(ui, change)).on_hover_text(meaning(change));
        }
        if counts.total() == 0 {
            widgets::chip(ui, &counts.to_string(), palette.weak);
        }
    }
    if let Some(base) = open.wanted.base {
        widgets::chip(ui, &format!("against snapshot {}", base + 1), palette.accent);
        if widgets::icon_button(ui, icons::CLOSE, "Compare with the previous snapshot again").clicked() {
            open.wanted.base = None;
        }
    }
}

pub(super) fn banners(open: &OpenDump, ui: &mut Ui) {
    let stage = &open.stage;
    let Some(snapshot) = open.dump.snapshots().get(stage.request.at) else { return };
    if let Some(heading) = open.dump.breakdown_at(stage.request.at) {
        Banner { tone: Tone::Bad, text: &heading, code: snapshot.diagnostic.as_deref() }.show(ui, &mut |_| {});
    }
    let warning = match (&stage.problem, stage.standing) {
        (Some(problem), _) => format!("This snapshot cannot be shown: {problem}. The graph is the one shown last."),
        _ if snapshot.cut_off => {
            "The log ends inside this snapshot, so ops that seem removed may only be missing.".into()
        }
        (_, Standing::Ahead(later)) => {
            format!(
                "No module was printed before snapshot {}. Functions not printed yet are shown as they first appear.",
                later + 1
            )
        }
        _ => {
            match stage.comparison.as_ref().filter(|changes| changes.stops.is_empty() && !changes.caveats.is_empty()) {
                Some(changes) => format!("No difference was found; {}.", changes.caveats.join("; ")),
                None => return,
            }
        }
    };
    Banner { tone: Tone::Doubtful, text: &warning, code: None }.show(ui, &mut |_| {});
}
