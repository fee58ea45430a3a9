//! Back to Python: the inspector's section on where an op was made, with each line's text and the way to the editor.

use std::path::Path;
use std::sync::{Arc, mpsc};

use eframe::egui::{self, Key, Label, RichText, Ui};
use mlirscope_core::editor::{Editor, EditorError, FoundSite};
use mlirscope_core::ir::{Module, OpId};
use mlirscope_core::view::graph::BoxKey;
use mlirscope_core::wording::counted;

use crate::window::context::command::{Menu, PLAIN, UiCommand};
use crate::window::context::document::Document;
use crate::window::context::host::Host;
use crate::window::context::jobs::Job;
use crate::window::context::paths::file_name;
use crate::window::context::plugin::Plugin;
use crate::window::widgets::theme::UiPalette;
use crate::window::widgets::{self, ListRow, icons};

/// Calls that are shown before the rest is asked for.
const MOST_SHOWN: usize = 4;
const MOST_LOOKED_UP: usize = 500;
const OPEN: &str = "Open where it was made";

pub(crate) fn plugin() -> Box<dyn Plugin> {
    Box::<CallStacks>::default()
}

#[derive(Default)]
struct CallStacks {
    subject: Option<(Arc<Module>, OpId)>,
    job: Option<Job<Vec<Vec<FoundSite>>>>,
    stacks: Vec<Vec<FoundSite>>,
    shows_all: bool,
    /// An editor may run for hours, so it is no job: nothing waits for it, or cancels it.
    editors: Vec<mpsc::Receiver<EditorError>>,
}

impl CallStacks {
    /// The innermost call outside a library whose file is here.
    fn nearest(&self) -> Option<&FoundSite> {
        self.stacks.iter().flatten().filter(|found| found.path.is_some()).min_by_key(|found| found.is_library())
    }

    fn open(&mut self, found: Option<FoundSite>, host: &Host) {
        let Some(FoundSite { site, path: Some(path), .. }) = found else { return };
        let (sender, failure) = mpsc::channel();
        let ctx = host.ctx.clone();
        self.editors.push(failure);
        std::thread::spawn(move || {
            if let Err(cause) = Editor::chosen().and_then(|editor| editor.open(&path, site.line, false)) {
                _ = sender.send(cause);
                ctx.request_repaint();
            }
        });
    }
}

/// Returns whether it was clicked.
fn row(found: &FoundSite, ui: &mut Ui) -> bool {
    let palette = UiPalette::of(ui);
    let place = format!("{}:{}", file_name(Path::new(&found.site.file)), found.site.line);
    let (text, detail) = found.site.function.as_deref().map_or((&*place, ""), |function| (function, &place));
    let icon = Some((icons::FILE, if found.path.is_some() { palette.accent } else { palette.border }));
    let hint = if found.path.is_some() { "Click to open it in your editor" } else { "The file is not on this machine" };
    let row =
        ListRow { text, detail, icon, ..ListRow::default() }.show(ui).on_hover_text(format!("{}\n{hint}", found.site));
    if let Some(text) = &found.text {
        let indented = egui::Frame::new().inner_margin(egui::Margin { left: 26, bottom: 4, ..egui::Margin::ZERO });
        indented.show(ui, |ui| ui.add(Label::new(RichText::new(text).monospace().size(11.5)).wrap()));
    }
    row.clicked()
}

impl Plugin for CallStacks {
    fn update(&mut self, document: &mut Document, host: &mut Host) {
        let op = document.selected_op().map(|op| op.unwrapped());
        let is_current = |(module, known): &(Arc<Module>, OpId)| {
            Arc::ptr_eq(module, document.module()) && op.is_some_and(|op| op.id() == *known)
        };
        if !self.subject.as_ref().is_some_and(is_current) {
            let stacks = op.map(|op| op.call_stacks()).unwrap_or_default();
            let model = document.origin.files().first().cloned();
            self.subject = op.map(|op| (document.module().clone(), op.id()));
            self.stacks.clear();
            self.shows_all = false;
            self.job = (!stacks.is_empty()).then(|| {
                document.jobs.spawn("Reading where it was made", move |_| {
                    let find = |site| FoundSite::new(site, model.as_deref());
                    Ok(stacks
                        .into_iter()
                        .map(|stack| stack.into_iter().take(MOST_LOOKED_UP).map(find).collect())
                        .collect())
                })
            });
        }
        if let Some(Ok(stacks)) = Job::finished(&mut self.job) {
            self.stacks = stacks;
        }
        self.editors.retain(|editor| match editor.try_recv() {
            Ok(cause) => {
                host.report(cause);
                false
            }
            Err(state) => state == mpsc::TryRecvError::Empty,
        });
    }

    fn commands(&self, _: &Document) -> Vec<UiCommand> {
        let open = UiCommand::new(Menu::Go, OPEN, |me: &mut Self, _, host| me.open(me.nearest().cloned(), host));
        vec![open.key(PLAIN, Key::F4).enabled(self.nearest().is_some())]
    }

    fn context_menu(&mut self, key: BoxKey, ui: &mut Ui, document: &mut Document, host: &mut Host) {
        if document.canvas.selected() == Some(key) && self.nearest().is_some() && ui.button(OPEN).clicked() {
            self.open(self.nearest().cloned(), host);
        }
    }

    fn inspector(&mut self, key: BoxKey, ui: &mut Ui, _: &mut Document, host: &mut Host) {
        if self.stacks.is_empty() || self.subject.as_ref().map(|subject| subject.1) != key.as_op() {
            return;
        }
        let mut clicked = None;
        widgets::section(ui, "Made at", |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let has_own = self.stacks.iter().flatten().any(|found| !found.is_library());
            let sites =
                self.stacks.iter().enumerate().flat_map(|(index, stack)| stack.iter().map(move |it| (index, it)));
            let telling = sites.filter(|(_, found)| self.shows_all || !has_own || !found.is_library());
            let shown: Vec<_> = telling.take(if self.shows_all { MOST_LOOKED_UP } else { MOST_SHOWN }).collect();
            for (place, &(stack, found)) in shown.iter().enumerate() {
                if place > 0 && shown[place - 1].0 != stack {
                    widgets::note(ui, "fused with");
                }
                clicked = row(found, ui).then(|| found.clone()).or(clicked.take());
            }
            let rest = self.stacks.iter().map(Vec::len).sum::<usize>() - shown.len();
            if rest > 0 && !self.shows_all {
                self.shows_all = ui.link(RichText::new(counted(rest, "more call")).size(12.0)).clicked();
            }
        });
        self.open(clicked, host);
    }
}
