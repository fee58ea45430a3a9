//! Asking for a path: in the system's dialog, or in a field with completion where that is missing.

use std::path::{MAIN_SEPARATOR, Path, is_separator};
use std::sync::mpsc;

use eframe::egui::{self, Align, Key, Layout, Modifiers, RichText, TextEdit, Ui};

use super::system_dialog::{self, SystemAnswer};
use crate::window::context::host::{Host, OnChosen};
use crate::window::context::paths::{Wanted, typed};
use crate::window::widgets::modal::modal;
use crate::window::widgets::theme::UiPalette;
use crate::window::widgets::{self, ListRow, icons};

const MOST_LISTED: usize = 20_000;

pub(super) struct PathDialog {
    title: String,
    wanted: Wanted,
    chosen: OnChosen,
    system: Option<mpsc::Receiver<SystemAnswer>>,
    is_fallback: bool,
    text: String,
    /// The folder as typed, and its entries. Those of folders end with a separator.
    listing: Option<(String, Vec<String>)>,
}

impl PathDialog {
    /// Tries the system's dialog if given a context to wake when it answers.
    pub(super) fn new(title: &str, wanted: Wanted, chosen: OnChosen, system: Option<&egui::Context>) -> Self {
        let system = system.map(|ctx| system_dialog::ask(title, &wanted, ctx));
        let text = if let Wanted::Destination(name) = &wanted { name.clone() } else { String::new() };
        Self { title: title.into(), wanted, chosen, system, is_fallback: false, text, listing: None }
    }

    pub(super) fn is_on_screen(&self) -> bool {
        self.system.is_none()
    }

    /// Returns whether it stays open.
    pub(super) fn show(&mut self, host: &mut Host, ui: &Ui) -> bool {
        match self.system.as_ref().map(mpsc::Receiver::try_recv) {
            Some(Err(mpsc::TryRecvError::Empty)) => return true,
            Some(Ok(SystemAnswer::Paths(paths))) => {
                paths.into_iter().for_each(|path| (self.chosen)(path, host));
                return false;
            }
            Some(_) => (self.system, self.is_fallback) = (None, true),
            None => {}
        }
        modal(ui, "path", 560.0, &mut |ui| self.form(host, ui))
    }

    fn form(&mut self, host: &mut Host, ui: &mut Ui) -> bool {
        ui.heading(&self.title);
        if self.is_fallback {
            ui.weak("This desktop has no file dialog (xdg-desktop-portal or zenity), so type the path.");
        }
        if self.start() != Path::new("") {
            ui.add(egui::Label::new(RichText::new(format!("From {}", self.start().display())).weak()).truncate());
        }
        ui.add_space(4.0);
        let (folder, matches) = self.completions();
        let wants_completion = ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Tab));
        let mut completed = common_start(&matches).filter(|_| wants_completion);
        let field = TextEdit::singleline(&mut self.text).hint_text("Path; Tab completes it").lock_focus(true);
        let field = ui.add(field.desired_width(f32::INFINITY).margin(6.0));
        field.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::TextEdit, true, "Path"));
        let mut is_done = ui.input(|input| input.key_pressed(Key::Enter));
        field.request_focus();
        ui.allocate_ui(egui::vec2(ui.available_width(), 8.0 * widgets::ROW_HEIGHT), |ui| {
            widgets::rows(ui, matches.len(), None, &mut |ui, index| {
                let name = &matches[index];
                let icon =
                    (if name.ends_with(is_separator) { icons::FOLDED } else { icons::FILE }, UiPalette::of(ui).weak);
                if (ListRow { text: name, icon: Some(icon), ..ListRow::default() }).show(ui).clicked() {
                    completed = Some(name.clone());
                }
            });
        });
        if let Some(name) = completed {
            self.text = folder + &name;
            move_cursor_to_end(field.id, &self.text, ui.ctx());
        }

        let path = self.start().join(typed(&self.text));
        let verb = match self.wanted {
            Wanted::Destination(_) if path.exists() => "Replace",
            Wanted::Destination(_) => "Save",
            _ => "Open",
        };
        let mut stays = true;
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            is_done |= widgets::primary_button(ui, verb).clicked();
            stays = !ui.button("Cancel").clicked();
            if verb == "Replace" {
                ui.label(RichText::new("This file exists.").color(UiPalette::of(ui).warning));
            }
        });
        is_done &= !self.text.trim().is_empty();
        if is_done {
            (self.chosen)(path, host);
        }
        stays && !is_done
    }

    /// What a relative path starts from.
    fn start(&self) -> &Path {
        if let Wanted::File(folder) | Wanted::Input(folder) = &self.wanted { folder } else { Path::new("") }
    }

    fn completions(&mut self) -> (String, Vec<String>) {
        let (folder, start) = self.text.split_at(self.text.rfind(is_separator).map_or(0, |at| at + 1));
        self.listing.take_if(|(listed, _)| listed != folder);
        let path = Path::new(".").join(self.start()).join(typed(folder));
        let (_, entries) = self.listing.get_or_insert_with(|| (folder.to_owned(), list(&path)));
        let is_offered = |name: &&String| name.starts_with(start) && (!start.is_empty() || !name.starts_with('.'));
        (folder.to_owned(), entries.iter().filter(is_offered).cloned().collect())
    }
}

fn list(folder: &Path) -> Vec<String> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten().take(MOST_LISTED);
    let name = |entry: std::fs::DirEntry| {
        let mut name = entry.file_name().into_string().ok()?;
        name.extend(entry.path().is_dir().then_some(MAIN_SEPARATOR));
        Some(name)
    };
    let mut names: Vec<_> = entries.filter_map(name).collect();
    names.sort();
    names
}

/// What all of these sorted names start with.
fn common_start(names: &[String]) -> Option<String> {
    let pairs = names.first()?.chars().zip(names.last()?.chars());
    Some(pairs.take_while(|(first, last)| first == last).map(|(letter, _)| letter).collect())
}

fn move_cursor_to_end(field: egui::Id, text: &str, ctx: &egui::Context) {
    let mut state = TextEdit::load_state(ctx, field).unwrap_or_default();
    state.cursor.set_char_range(Some(egui::text::CCursorRange::one(egui::text::CCursor::new(text.chars().count()))));
    state.store(ctx, field);
    ctx.request_repaint();
}
