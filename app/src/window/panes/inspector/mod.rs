//! The inspector: all that the IR says of the selected op, value or box.

mod attributes;
mod overview;
mod quantization;

use eframe::egui::{self, Label, RichText, Ui};
use mlirscope_core::ir::{Attr, Definition, Fidelity, Op, Value};
use mlirscope_core::view::graph::{self, BoxKey, Direction, Reference, Symbol, short_type};
use mlirscope_core::wording::{counted, grouped};
pub(super) use overview::Overview;
use petgraph::graph::DiGraph;

use super::{Filler, copy_selection, island_around, op_icon, op_title, unwrapped};
use crate::window::canvas::Canvas;
use crate::window::document::Document;
use crate::window::icons;
use crate::window::shell::Shell;
use crate::window::tab::Open;
use crate::window::theme::{self, Palette};
use crate::window::widgets::{self, Row};

/// A list shows this many entries at first, and this many more for each click.
const PAGE: usize = 24;
const TYPE_BYTES: usize = 240;

pub(super) type Calls = DiGraph<Symbol, Reference>;

pub(super) fn show(filler: &mut Filler, ui: &mut Ui) {
    let Open { document, plugins, panes } = &mut *filler.open;
    let module = document.module().clone();
    let Some(selected) = document.canvas.selected() else {
        return panes.overview.get(&module, || Overview::new(&module)).show(
            document,
            &mut panes.search,
            filler.shell,
            ui,
        );
    };
    let op = selected.as_op().map(|op| unwrapped(module.op(op)));
    let key = op.map_or(selected, |op| BoxKey::of_op(op.id()));
    egui::ScrollArea::vertical().id_salt(key).auto_shrink(false).show(ui, |ui| {
        heading(key, op, document, filler.shell, ui);
        plugins.iter_mut().for_each(|plugin| plugin.inspector(key, ui, document, filler.shell));
        let canvas = &mut document.canvas;
        if let Some(symbol) = op.filter(|op| op.symbol_name().is_some()) {
            referrers(symbol, panes.calls.get(&module, || graph::call_graph(&module)), canvas, ui);
        }
        match (op, key.value(&module)) {
            (Some(op), _) => op_sections(op, canvas, ui),
            (_, Some(value)) => value_sections(value, canvas, ui),
            _ => members(key, canvas, ui),
        }
    });
}

fn heading(key: BoxKey, op: Option<Op<'_>>, document: &mut Document, shell: &mut Shell, ui: &mut Ui) {
    let palette = Palette::of(ui);
    let title = op.map_or_else(|| document.canvas.scene().label(key), op_title);
    ui.add(Label::new(RichText::new(title).font(theme::bold(15.0))).wrap().selectable(true));
    if let Some(name) = op.and_then(Op::location).as_ref().and_then(|location| location.name()) {
        ui.add(Label::new(RichText::new(name).size(12.0).weak()).truncate());
    }
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::vec2(4.0, 4.0);
        let count = document.canvas.selection().len();
        if count > 1 {
            widgets::chip(ui, &format!("{} selected", grouped(count)), palette.accent);
        }
        op.into_iter().for_each(|op| chips(op, ui));
    });
    for warning in op.map_or(&[][..], |op| document.canvas.review().warnings_at(op.id())) {
        ui.label(RichText::new(format!("⚠ {}", warning.message)).size(12.0).color(palette.warning));
    }
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for (icon, label, direction) in
            [(icons::UPSTREAM, "Ancestors", Direction::Up), (icons::DOWNSTREAM, "Descendants", Direction::Down)]
        {
            if widgets::icon_button(ui, icon, label).clicked() {
                document.canvas.trace(direction);
            }
        }
        if widgets::icon_button(ui, icons::FOCUS, "Focus").clicked() {
            document.canvas.focus_selection();
        }
        if widgets::icon_button(ui, icons::COPY, "Copy the text").clicked() {
            copy_selection(document, shell);
        }
    });
}

fn chips(op: Op<'_>, ui: &mut Ui) {
    let palette = Palette::of(ui);
    let island = island_around(op);
    let facts = [
        op.symbol_name().map(|_| op.name().to_owned()),
        op.is_implicit().then(|| "implied by the custom form".into()),
        (!op.is_implicit() && !op.span().is_empty()).then(|| format!("line {}", op.line())),
        island.map(|_| "in an island".into()),
        (op.regions().len() > 0).then(|| counted(op.descendants().len(), "op")),
    ];
    facts.into_iter().flatten().for_each(|fact| _ = widgets::chip(ui, &fact, palette.weak));
    graph::device(op).into_iter().for_each(|device| _ = widgets::chip(ui, device, palette.violet));
    let (text, colour, meaning) = match op.fidelity() {
        Fidelity::Exact => return,
        Fidelity::Approximate => (
            "read approximately",
            palette.warning,
            "Its custom form is not known, so its operands, attributes and types are a guess.",
        ),
        Fidelity::Damaged => ("damaged", palette.error, "Part of its text could not be read."),
    };
    widgets::chip(ui, text, colour).on_hover_text(meaning);
}

/// The way back from a callee or a global.
fn referrers(symbol: Op<'_>, calls: &Calls, canvas: &mut Canvas, ui: &mut Ui) {
    let node = calls.node_indices().find(|&node| calls[node].op == symbol.id());
    let edges = node.into_iter().flat_map(|node| calls.edges_directed(node, petgraph::Direction::Incoming));
    let mut sites: Vec<_> = edges.flat_map(|edge| edge.weight().sites.iter().copied()).collect();
    sites.sort();
    if !sites.is_empty() {
        widgets::section(ui, "Referred to by", |ui| {
            paged(sites.len(), ui, &mut |ui, index| {
                let site = symbol.module().op(sites[index]);
                let around = site.parent().and_then(Op::function).map(|function| format!("in {}", op_title(function)));
                op_row(site, &around.unwrap_or_default(), 0.0, canvas, ui);
            })
        });
    }
}

fn op_sections(op: Op<'_>, canvas: &mut Canvas, ui: &mut Ui) {
    // The users of an op in an island are those of the island.
    let island = island_around(op);
    let controls = island.into_iter().flat_map(Op::operands);
    let operands: Vec<_> = op.operands().chain(controls).collect();
    let results: Vec<_> = island.unwrap_or(op).results().collect();
    let arguments: Vec<_> = op.arguments().collect();
    if !op.attrs().is_empty() {
        widgets::section(ui, "Attributes", |ui| attributes::show(op.attrs(), op, canvas, ui));
    }
    for (title, values, with_origin) in [("Operands", &operands, true), ("Arguments", &arguments, false)] {
        if !values.is_empty() {
            widgets::section(ui, title, |ui| {
                paged(values.len(), ui, &mut |ui, index| value_row(values[index], with_origin, canvas, ui))
            });
        }
    }
    if !results.is_empty() {
        widgets::section(ui, "Results", |ui| {
            paged(results.len(), ui, &mut |ui, index| with_users(results[index], canvas, ui))
        });
    }
    quantization::show(&results, &operands, ui);
    if let Some(location) = op.location() {
        let parts: Vec<_> = location.names.iter().chain(&location.places).collect();
        widgets::section(ui, "Location", |ui| {
            paged(parts.len(), ui, &mut |ui, index| _ = widgets::code(ui, parts[index]))
        });
    }
}

fn value_sections(value: Value<'_>, canvas: &mut Canvas, ui: &mut Ui) {
    match value.definition() {
        Definition::Argument(block, index) => {
            let owner = block.parent();
            ui.weak(format!("Argument {index} of {}", op_title(owner)));
            let all =
                owner.attr("arg_attrs").and_then(Attr::as_array).filter(|_| block.region().entry() == Some(block));
            if let Some(attrs) = all.and_then(|all| all.get(index)).map(Attr::fields).filter(|attrs| !attrs.is_empty())
            {
                widgets::section(ui, "Attributes", |ui| attributes::show(attrs, owner, canvas, ui));
            }
        }
        _ => _ = ui.colored_label(Palette::of(ui).warning, "This value is used, but the text does not define it."),
    }
    widgets::section(ui, "Type", |ui| _ = widgets::code(ui, type_text(value)));
    widgets::section(ui, "Users", |ui| with_users(value, canvas, ui));
    quantization::show(&[value], &[], ui);
}

/// The ops of a group, a region or a block.
fn members(key: BoxKey, canvas: &mut Canvas, ui: &mut Ui) {
    let (ops, module) = (canvas.scene().ops_in(key), canvas.module().clone());
    widgets::section(ui, &counted(ops.len(), "op"), |ui| {
        paged(ops.len(), ui, &mut |ui, index| op_row(module.op(ops[index]), "", 0.0, canvas, ui))
    });
}

/// The first entries of a list that may be very long, and a link for more.
fn paged(count: usize, ui: &mut Ui, entry: &mut dyn FnMut(&mut Ui, usize)) {
    let id = ui.next_auto_id().with("paged");
    let shown = ui.data(|data| data.get_temp(id)).unwrap_or(PAGE).min(count);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        (0..shown).for_each(|index| entry(ui, index));
    });
    if shown < count && ui.link(format!("{} more", grouped(count - shown))).clicked() {
        ui.data_mut(|data| data.insert_temp(id, shown * 4));
    }
}

fn type_text(value: Value<'_>) -> String {
    let text = value.ty().text();
    let cut = text.floor_char_boundary(TYPE_BYTES);
    format!("{}{}", &text[..cut], if cut < text.len() { "…" } else { "" })
}

fn value_name(value: Value<'_>) -> String {
    Some(value.name()).filter(|name| !name.is_empty()).map_or("unnamed".into(), |name| format!("%{name}"))
}

fn value_row(value: Value<'_>, with_origin: bool, canvas: &mut Canvas, ui: &mut Ui) {
    let origin = match value.definition() {
        _ if !with_origin => "",
        Definition::Result(op, _) => unwrapped(op).short_name(),
        Definition::Argument(..) => "argument",
        Definition::Undefined => "undefined",
    };
    let row = Row { text: &value_name(value), detail: &short_type(value.ty()), trailing: origin, ..Row::default() };
    if row.show(ui).on_hover_ui(|ui| _ = ui.monospace(type_text(value))).clicked() {
        canvas.jump(BoxKey::of_value(value));
    }
}

fn with_users(value: Value<'_>, canvas: &mut Canvas, ui: &mut Ui) {
    value_row(value, false, canvas, ui);
    let mut uses = value.uses();
    paged(uses.len(), ui, &mut |ui, _| {
        uses.next()
            .into_iter()
            .for_each(|used| op_row(used.op, &format!("operand {}", used.operand), 10.0, canvas, ui));
    });
}

fn op_row(op: Op<'_>, trailing: &str, indent: f32, canvas: &mut Canvas, ui: &mut Ui) {
    if (Row { text: &op_title(op), trailing, indent, icon: Some(op_icon(op, ui)), ..Row::default() }).show(ui).clicked()
    {
        canvas.jump(BoxKey::of_op(op.id()));
    }
}
