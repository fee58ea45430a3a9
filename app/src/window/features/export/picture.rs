//! The export dialog: what to draw, in which format and where to.

use std::path::Path;
use std::sync::Arc;

use eframe::egui::{self, Align, Key, Layout, RichText, TextEdit, Ui};
use mlirscope_core::Progress;
use mlirscope_core::files::FileKind;
use mlirscope_core::view::export::{self, ExportOptions, RightHalf};
use mlirscope_core::view::graph::{BoxKey, Expansion, View, ViewScope};
use mlirscope_core::view::scene::{Look, Picture, Scene};

use crate::window::context::document::Document;
use crate::window::context::host::{Host, PathAnswer};
use crate::window::context::jobs::JobError;
use crate::window::context::paths::{self, Wanted, file_name};
use crate::window::context::plugin::OtherHalf;
use crate::window::widgets;
use crate::window::widgets::theme::UiPalette;

#[derive(Clone, Copy, PartialEq)]
enum ExportPart {
    View,
    Selection,
    Function,
    Module,
}

pub(crate) struct ExportForm {
    part: ExportPart,
    opens_every_box: bool,
    scale: f64,
    path: String,
    browsing: Option<PathAnswer>,
    other: Option<OtherHalf>,
}

/// Makes the picture, on a worker.
type Recipe = Box<dyn FnOnce(&Progress) -> Result<(Picture, ExportOptions), JobError> + Send>;

impl ExportForm {
    pub(crate) fn new(document: &Document, other: Option<OtherHalf>) -> Self {
        let name = format!("{}.png", document.stem());
        let path = std::env::current_dir().unwrap_or_default().join(name).display().to_string();
        let part = if matches!(document.canvas.view().scope, ViewScope::Module) {
            ExportPart::Module
        } else {
            ExportPart::View
        };
        Self { part, opens_every_box: false, scale: 2.0, path, browsing: None, other }
    }

    /// Returns whether it stays open. It lacks the keys while another dialog lies over it.
    pub(crate) fn show(&mut self, document: &mut Document, host: &mut Host, has_keys: bool, ui: &mut Ui) -> bool {
        if let Some(path) = self.browsing.as_ref().and_then(PathAnswer::take) {
            self.path = path.display().to_string();
        }
        ui.heading("Export a picture");
        let what = if self.other.is_some() { "Both halves, each with" } else { "With" };
        ui.weak(format!("{what} the overlay and its legend, in the window's theme."));
        ui.add_space(8.0);
        egui::Grid::new("export").spacing([16.0, 10.0]).show(ui, |ui| self.choices(document, host, ui));
        ui.add_space(12.0);

        let path = paths::typed(&self.path);
        let kind = export::Format::of_path(&path).and(FileKind::of_name(&path));
        let is_known = kind.is_some();
        let mut stays = true;
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            let verb = if path.exists() { "Replace" } else { "Export" };
            let is_clicked = ui.add_enabled_ui(is_known, |ui| widgets::primary_button(ui, verb)).inner.clicked();
            let is_entered = is_known
                && !path.exists()
                && !ui.egui_wants_keyboard_input()
                && has_keys
                && ui.input(|input| input.key_pressed(Key::Enter));
            let is_copied = ui.button("Copy").on_hover_text("Copy the picture to the clipboard").clicked();
            stays = !(ui.button("Cancel").clicked() || is_clicked || is_entered || is_copied);
            if !is_known || path.exists() {
                let note = if is_known { "This file exists." } else { "End the name with .png or .svg." };
                ui.label(RichText::new(note).color(UiPalette::of(ui).warning));
            }
            if is_copied {
                copy(self.recipe(document), host);
            } else if let Some(kind) = kind.filter(|_| is_clicked || is_entered) {
                let recipe = self.recipe(document);
                host.save(path, kind, move |path, progress| {
                    let (picture, options) = recipe(progress)?;
                    let saved = export::save(&picture, path, &options, progress)?;
                    Ok(format!(" ({} × {})", saved.width, saved.height))
                });
            }
        });
        stays
    }

    fn choices(&mut self, document: &Document, host: &mut Host, ui: &mut Ui) {
        line("Draw", ui, |ui| {
            for (part, name) in [
                (ExportPart::View, "View"),
                (ExportPart::Selection, "Selection"),
                (ExportPart::Function, "Function"),
                (ExportPart::Module, "Module"),
            ] {
                let button = egui::Button::selectable(self.part == part, format!("The {}", name.to_lowercase()));
                if ui.add_enabled(scope(part, document).is_some(), button).clicked() {
                    self.part = part;
                }
            }
        });
        line("", ui, |ui| {
            let check_box = |ui: &mut Ui| widgets::check_box(ui, &mut self.opens_every_box, "With every box open");
            ui.add_enabled_ui(self.part != ExportPart::View, check_box);
        });
        let path = Path::new(&self.path).to_owned();
        line("Format", ui, |ui| {
            for extension in ["png", "svg"] {
                let is_chosen = path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension));
                if ui.selectable_label(is_chosen, extension.to_uppercase()).clicked() {
                    self.path = path.with_extension(extension).display().to_string();
                }
            }
        });
        line("Scale", ui, |ui| {
            for scale in [0.5, 1.0, 2.0, 3.0, 4.0] {
                ui.selectable_value(&mut self.scale, scale, format!("{scale}×"));
            }
        });
        line("To", ui, |ui| {
            let field = ui.add(TextEdit::singleline(&mut self.path).desired_width(330.0).margin(5.0));
            field.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::TextEdit, true, "Destination"));
            if ui.button("Browse…").clicked() {
                self.browsing = Some(host.ask_for("Export to", Wanted::Destination(file_name(&path))));
            }
        });
    }

    fn recipe(&self, document: &Document) -> Recipe {
        let canvas = &document.canvas;
        let shown = canvas.scene().clone();
        let look = canvas.look().clone();
        let other = self.other.clone();
        let area = (self.part == ExportPart::View).then(|| canvas.visible_area());
        let options = ExportOptions { scale: self.scale, area, ..ExportOptions::default() };
        let mut view = shown.view().clone();
        if self.part != ExportPart::View {
            view.scope = scope(self.part, document).unwrap_or(ViewScope::Module);
            if self.opens_every_box {
                view.set_expansion(Expansion::All);
            } else if let ViewScope::Box(key) = view.scope {
                view.set_open(key, true);
            }
        }
        Box::new(move |progress| {
            let own = picture_of(shown, &view, look, progress)?;
            let Some(OtherHalf { scene, look, area: other_area, counterpart, is_on_the_right }) = other else {
                return Ok((own, options));
            };
            let other_view = if area.is_some() { scene.view().clone() } else { view.map(&*counterpart) };
            let mut halves =
                [(own, area), (picture_of(scene, &other_view, look, progress)?, area.and(Some(other_area)))];
            halves.rotate_left(usize::from(!is_on_the_right));
            let [(left, area), (right, right_area)] = halves;
            let right = Some(RightHalf { picture: Arc::new(right), area: right_area });
            Ok((left, ExportOptions { area, right, ..options }))
        })
    }
}

fn picture_of(shown: Arc<Scene>, view: &View, look: Look, progress: &Progress) -> Result<Picture, JobError> {
    let is_shown = view == shown.view();
    let scene = if is_shown { shown } else { Arc::new(Scene::build(shown.graph(), view, Some(&shown), progress)?) };
    Ok(Picture::new(scene, Look { selected: Vec::new(), ..look }))
}

fn line(name: &str, ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ui.weak(name);
    ui.horizontal(contents);
    ui.end_row();
}

/// `None` if there is no such part now.
fn scope(part: ExportPart, document: &Document) -> Option<ViewScope> {
    let canvas = &document.canvas;
    let module = document.module();
    match part {
        ExportPart::View => Some(canvas.view().scope.clone()),
        ExportPart::Module => Some(ViewScope::Module),
        ExportPart::Selection => canvas.selected().map(|_| ViewScope::Selection(canvas.selection().to_vec())),
        ExportPart::Function => {
            let focused = if let ViewScope::Box(key) = canvas.view().scope { Some(key) } else { None };
            let around = canvas.selected().or(focused).and_then(|key| module.op(key.op()).function());
            around
                .or_else(|| mlirscope_core::ops::entries(module).first().copied())
                .map(|function| ViewScope::Box(BoxKey::of_op(function.id())))
        }
    }
}

fn copy(recipe: Recipe, host: &mut Host) {
    let ctx = host.ctx.clone();
    host.errand("Drawing the picture".into(), move |progress| {
        let (picture, options) = recipe(progress)?;
        let image = export::render(&picture, &options)?;
        let size = [image.width() as usize, image.height() as usize];
        ctx.copy_image(egui::ColorImage::from_rgba_unmultiplied(size, &image));
        Ok(format!("Copied the picture ({} × {})", size[0], size[1]))
    });
}
