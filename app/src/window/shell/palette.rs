//! The command palette: any command, or any symbol of the file, by typing a part of its name.

use std::sync::Arc;

use eframe::egui::{self, Key, Modifiers, TextEdit, Ui};

use crate::window::context::command::{Menu, UiCommand};
use crate::window::context::document::Document;
use crate::window::widgets::{self, ListRow};

const ROWS_SHOWN: usize = 14;

pub(super) struct CommandPalette<A> {
    text: String,
    highlighted: usize,
    symbols_only: bool,
    symbols: Vec<UiCommand<A>>,
}

impl<A: Clone> CommandPalette<A> {
    pub(super) fn new(symbols: Vec<UiCommand<A>>, symbols_only: bool) -> Self {
        Self { text: String::new(), highlighted: 0, symbols_only, symbols }
    }

    /// Returns whether it stays open.
    pub(super) fn show(&mut self, commands: &[UiCommand<A>], chosen: &mut Vec<UiCommand<A>>, ui: &mut Ui) -> bool {
        let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
            .map(|key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
        let field = TextEdit::singleline(&mut self.text).hint_text(if self.symbols_only {
            "Type a part of its name"
        } else {
            "Type a command, or @ for a function"
        });
        let field = ui.add(field.desired_width(f32::INFINITY).margin(7.0));
        field.request_focus();
        ui.add_space(4.0);

        let offered =
            commands.iter().filter(|_| !self.symbols_only).chain(&self.symbols).filter(|command| command.enabled);
        let mut found: Vec<_> =
            offered.filter_map(|command| Some((rank(&command.full_title(), &self.text)?, command))).collect();
        found.sort_by_key(|&(rank, _)| rank);
        if found.is_empty() {
            ui.weak("Nothing matches.");
            return true;
        }
        let from = if field.changed() { 0 } else { self.highlighted };
        self.highlighted = (from + found.len() + usize::from(down) - usize::from(up)) % found.len();
        let mut picked = enter.then_some(self.highlighted);
        let height = found.len().min(ROWS_SHOWN) as f32 * widgets::ROW_HEIGHT;
        ui.allocate_ui(egui::vec2(ui.available_width(), height), |ui| {
            widgets::rows(
                ui,
                found.len(),
                (up || down || field.changed()).then_some(self.highlighted),
                &mut |ui, index| {
                    let title = found[index].1.full_title();
                    let keys = found[index].1.shortcut_text(ui.ctx());
                    let detail = if found[index].1.checked { "✓" } else { "" };
                    let row = ListRow {
                        text: &title,
                        detail,
                        trailing: &keys,
                        selected: index == self.highlighted,
                        ..ListRow::default()
                    };
                    picked = picked.or(row.show(ui).clicked().then_some(index));
                },
            );
        });
        chosen.extend(picked.map(|index| found[index].1.clone()));
        picked.is_none()
    }
}

/// Those of the module on screen come first.
pub(super) fn symbols(document: &Document) -> Vec<UiCommand> {
    let survey = document.survey();
    let shown = document.module_number().0;
    let (own, others): (Vec<_>, Vec<_>) = survey.modules.iter().partition(|(index, _)| *index == shown);
    let mut commands = Vec::new();
    for &(index, ref graph) in own.into_iter().chain(others) {
        let place = if index == shown { String::new() } else { format!("  in {}", document.module_title(index)) };
        for (op, name) in graph.module().ops().skip(1).filter_map(|op| Some((op, op.symbol_name()?))) {
            let module = graph.module().clone();
            let id = op.id();
            let offset = op.span().start();
            commands.push(UiCommand::on_document(Menu::Go, format!("@{name}{place}"), move |document| {
                // The file may have been reloaded while the palette was open.
                match Arc::ptr_eq(module.source(), document.module().source()) {
                    true if module.span() == document.module().span() => document.canvas.follow(id),
                    true => document.reveal_at(index, offset),
                    false => {}
                }
            }));
        }
    }
    commands
}

/// Lower is better; `None` if some word of the query is not in the title.
fn rank(title: &str, query: &str) -> Option<u8> {
    let title = title.to_lowercase();
    let query = query.trim().to_lowercase();
    let has_every_word = query.split_whitespace().all(|word| title.contains(word));
    has_every_word.then(|| u8::from(!title.starts_with(&query)) + u8::from(!title.contains(&query)))
}
