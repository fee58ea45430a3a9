//! The outline: a file's modules, and the ops of one as a tree.

use std::collections::HashSet;

use eframe::egui::{self, Rect, Sense, Ui, vec2};
use mlirscope_core::ir::{Op, OpId};
use mlirscope_core::ops::{self, Structure};
use mlirscope_core::view::graph::{self, BoxKey, Graph, ViewScope};
use mlirscope_core::wording::grouped;

use crate::window::context::document::Document;
use crate::window::context::naming::{op_title, result_names, short_title};
use crate::window::widgets::ops::op_icon;
use crate::window::widgets::theme::UiPalette;
use crate::window::widgets::{self, ListRow, icons};

const INDENT: f32 = 12.0;
/// The entry function starts unfolded unless that pushes the other functions past this many lines.
const SCREENFUL: usize = 30;

pub(crate) struct OutlineTree {
    unfolded: HashSet<OpId>,
    lines: Vec<OutlineLine>,
    /// The selection that the tree was last unfolded and scrolled for.
    followed: Option<OpId>,
}

#[derive(Clone, Copy)]
struct OutlineLine {
    op: OpId,
    depth: u16,
    /// The op is listed here as a global that the function above takes as an argument.
    is_binding: bool,
}

impl OutlineTree {
    pub(crate) fn new(graph: &Graph) -> Self {
        let module = graph.module();
        let mut unfolded: HashSet<_> = module.ops().filter(|op| op.is_module()).map(Op::id).collect();
        let leaves_room = |entry: &Op| {
            module.functions().count() == 1 || entry.children().count() + module.functions().count() < SCREENFUL
        };
        if let Some(entry) = mlirscope_core::ops::entries(module).first().copied().filter(leaves_room) {
            unfolded.insert(entry.id());
            unfolded.extend(entry.children().filter(|op| op.structure() == Structure::Graph).map(Op::id));
        }
        let mut outline = Self { unfolded, lines: Vec::new(), followed: None };
        outline.list(graph);
        outline
    }

    fn list(&mut self, graph: &Graph) {
        let module = graph.module();
        self.lines.clear();
        let mut pending: Vec<_> = children(module.root(), graph).into_iter().rev().map(|op| (op, 0)).collect();
        while let Some((op, depth)) = pending.pop() {
            self.lines.push(OutlineLine { op: op.id(), depth, is_binding: false });
            if self.unfolded.contains(&op.id()) {
                let bound = op.references().into_iter().filter(|(attr, _)| *attr == "arg_attrs");
                self.lines.extend(bound.map(|(_, global)| OutlineLine {
                    op: global.id(),
                    depth: depth + 1,
                    is_binding: true,
                }));
                pending.extend(children(op, graph).into_iter().rev().map(|child| (child, depth + 1)));
            }
        }
    }

    pub(crate) fn show(&mut self, document: &mut Document, ui: &mut Ui) {
        let module = document.module().clone();
        let graph = document.canvas.scene().graph().clone();
        if self.lines.is_empty() {
            return widgets::placeholder(ui, "This module has no ops.");
        }
        let selected = document.selected_op().map(|op| graph.sole_user(op.id()).map_or(op, |user| module.op(user)));
        let selected = selected.map(|op| op.wrapper().unwrap_or(op).id());
        let mut reveal = None;
        if let Some(op) = selected.filter(|_| selected != self.followed) {
            if module.op(op).ancestors().filter(|around| self.unfolded.insert(around.id())).count() > 0 {
                self.list(&graph);
            }
            reveal = self.lines.iter().position(|line| line.op == op && !line.is_binding);
        }
        self.followed = selected;
        let mut toggled = None;
        widgets::rows(ui, self.lines.len(), reveal, &mut |ui, index| {
            let line = self.lines[index];
            let is_unfolded = self.unfolded.contains(&line.op);
            if show_line(line, module.op(line.op), is_unfolded, selected == Some(line.op), document, ui) {
                toggled = Some(line.op);
            }
        });
        if let Some(op) = toggled {
            if !self.unfolded.remove(&op) {
                self.unfolded.insert(op);
            }
            self.list(&graph);
        }
    }
}

/// Without the constants that the graph draws inside their user.
fn children<'m>(op: Op<'m>, graph: &Graph) -> Vec<Op<'m>> {
    op.unwrapped().children().filter(|child| !child.is_implicit() && graph.sole_user(child.id()).is_none()).collect()
}

/// Returns whether its arrow was clicked.
fn show_line(
    line: OutlineLine,
    op: Op<'_>,
    is_unfolded: bool,
    is_selected: bool,
    document: &mut Document,
    ui: &mut Ui,
) -> bool {
    let inside = if line.is_binding { 0 } else { op.unwrapped().descendants().len() };
    let title = op_title(op);
    let detail = if line.is_binding { "bound input".into() } else { detail(op) };
    let count = if inside > 0 { grouped(inside) } else { String::new() };
    let indent = (f32::from(line.depth) * INDENT).min(ui.available_width() * 0.5);
    let row = ListRow {
        text: &short_title(op),
        detail: &detail,
        trailing: &count,
        icon: Some(op_icon(op, ui)),
        indent: indent + 12.0,
        selected: is_selected && !line.is_binding,
    };
    let response = row.show(ui);
    let key = BoxKey::of_op(op.id());
    let response = response.on_hover_ui(|ui| {
        ui.label(format!("{title}  {detail}"));
        if inside > 0 {
            ui.weak("A double click shows it alone.");
        }
    });
    if response.double_clicked() && inside > 0 {
        document.canvas.set_scope(ViewScope::Box(key));
    } else if response.clicked() {
        document.canvas.jump(key);
    }
    if inside == 0 {
        return false;
    }
    let place = Rect::from_min_size(response.rect.min + vec2(indent, 0.0), vec2(18.0, widgets::ROW_HEIGHT));
    let arrow = ui.interact(place, response.id.with("arrow"), Sense::CLICK);
    arrow.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("Contents of {title}")));
    icons::paint(
        ui.painter(),
        if is_unfolded { icons::UNFOLDED } else { icons::FOLDED },
        place.center(),
        16.0,
        UiPalette::of(ui).weak,
    );
    arrow.clicked()
}

fn detail(op: Op<'_>) -> String {
    let exported: Vec<_> = ops::exported_names(op).collect();
    match op.symbol_name() {
        _ if !exported.is_empty() => format!("exported as {}", exported.join(", ")),
        Some(_) if !op.is_function() => op.short_name().replace('_', " "),
        _ => match graph::device(op).filter(|_| op.regions().len() > 0 && op.unwrapped() == op) {
            Some(device) => device.into(),
            None => result_names(op).next().unwrap_or_default(),
        },
    }
}
