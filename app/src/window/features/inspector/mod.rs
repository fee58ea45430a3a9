//! The inspector: all that the IR says of the selected op, value or box.

mod attributes;
mod layers;
mod overview;
mod paging;
pub(crate) mod quantization;
mod weight;

use eframe::egui::{self, Label, RichText, Ui};
use mlirscope_core::ir::{Attr, Definition, Fidelity, Op, OpId, Value};
use mlirscope_core::view::graph::{self, BoxKey, Symbol, SymbolReference, TraceDirection, value_type};
use mlirscope_core::wording::{clipped, counted, grouped};
use overview::ModuleOverview;
use paging::paged;
use petgraph::graph::DiGraph;

use crate::window::context::canvas::GraphCanvas;
use crate::window::context::clipboard::copy_selection;
use crate::window::context::derived::Derived;
use crate::window::context::document::Document;
use crate::window::context::host::Host;
use crate::window::context::naming::{op_title, value_name};
use crate::window::context::pane::SOURCE;
use crate::window::context::per_module::PerModule;
use crate::window::context::plugin::Plugin;
use crate::window::context::survey::ListedProblem;
use crate::window::widgets::ops::{op_icon, severity_sign};
use crate::window::widgets::theme::{self, UiPalette};
use crate::window::widgets::{self, ListRow, icons};

const TYPE_BYTES: usize = 240;
const MOST_PROBLEMS: usize = 6;

type ReferenceGraph = DiGraph<Symbol, SymbolReference>;

#[derive(Default)]
pub(crate) struct Inspector {
    overview: PerModule<Derived<ModuleOverview>>,
    calls: PerModule<ReferenceGraph>,
    scale: PerModule<weight::SelectionScale>,
}

impl Inspector {
    pub(crate) fn show(
        &mut self,
        document: &mut Document,
        plugins: &mut [Box<dyn Plugin>],
        host: &mut Host,
        ui: &mut Ui,
    ) {
        let module = document.module().clone();
        let Some(selected) = document.canvas.selected() else {
            let counted = module.clone();
            let count = move |_: &_| Ok(ModuleOverview::new(&counted));
            let start = || Derived::named("Weighing", module.ops().len(), &document.jobs, count);
            if let Some(overview) = self.overview.get(&module, start).get() {
                overview.show(document, host, ui);
            }
            return;
        };
        let op = selected.as_op().map(|op| module.op(op).unwrapped());
        let key = op.map_or(selected, |op| BoxKey::of_op(op.id()));
        egui::ScrollArea::vertical().id_salt(key).auto_shrink(false).show(ui, |ui| {
            heading(key, op, document, host, ui);
            plugins.iter_mut().for_each(|plugin| plugin.inspector(key, ui, document, host));
            let contents = self.scale.get(&module, Default::default).contents(document);
            contents.into_iter().for_each(|contents| contents.show_weight(ui));
            let canvas = &mut document.canvas;
            if let Some(symbol) = op.filter(|op| op.symbol_name().is_some()) {
                referrers(symbol, self.calls.get(&module, || graph::call_graph(&module)), canvas, ui);
            }
            match (op, key.value(&module)) {
                (Some(op), _) => op_sections(op, canvas, ui),
                (_, Some(value)) => value_sections(value, canvas, ui),
                _ => members(key, contents.map(|contents| &contents.ops[..]), canvas, ui),
            }
        });
    }
}

fn heading(key: BoxKey, op: Option<Op<'_>>, document: &mut Document, host: &mut Host, ui: &mut Ui) {
    let palette = UiPalette::of(ui);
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
        op.into_iter().for_each(|op| chips(op, host, ui));
    });
    for problem in op.map_or(&[][..], |op| problems_of(op, document)).iter().take(MOST_PROBLEMS) {
        let (_, colour) = severity_sign(problem.severity, palette);
        ui.label(RichText::new(format!("⚠ {}", problem.message)).size(12.0).color(colour));
    }
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for (icon, label, direction) in [
            (icons::UPSTREAM, "Ancestors", TraceDirection::Up),
            (icons::DOWNSTREAM, "Descendants", TraceDirection::Down),
        ] {
            if widgets::icon_button(ui, icon, label).clicked() {
                document.canvas.trace(direction);
            }
        }
        if widgets::icon_button(ui, icons::FOCUS, "Focus").clicked() {
            document.canvas.focus_selection();
        }
        if widgets::icon_button(ui, icons::COPY, "Copy the text").clicked() {
            copy_selection(document, host);
        }
    });
}

/// Those in an op's text, but for the ops inside it.
fn problems_of<'d>(op: Op<'_>, document: &'d Document) -> &'d [ListedProblem] {
    let end = op.children().next().map_or(op.span().end(), |first| first.span().start());
    document.survey().problems_in(op.span().start()..end)
}

fn chips(op: Op<'_>, host: &mut Host, ui: &mut Ui) {
    let palette = UiPalette::of(ui);
    if !op.is_implicit() && !op.span().is_empty() {
        let line = widgets::chip(ui, &format!("line {}", op.line()), palette.accent).interact(egui::Sense::click());
        if line.on_hover_text("Show the source").on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
            host.show_pane(SOURCE.id);
        }
    }
    let island = op.wrapper();
    let facts = [
        op.symbol_name().map(|_| op.name().to_owned()),
        op.is_implicit().then(|| "implied by the custom form".into()),
        island.map(|island| format!("in {}", island.name())),
        (op.regions().len() > 0).then(|| counted(op.descendants().len(), "op")),
    ];
    facts.into_iter().flatten().for_each(|fact| _ = widgets::chip(ui, &fact, palette.weak));
    graph::device(op).into_iter().for_each(|device| _ = widgets::chip(ui, device, palette.violet));
    let (text, colour, meaning) = match op.fidelity() {
        Fidelity::Exact => return,
        Fidelity::Approximate if op.module().source().format().is_some() => {
            ("not read in full", palette.warning, "The file holds something here that mlirscope does not know.")
        }
        Fidelity::Approximate => (
            "read approximately",
            palette.warning,
            "Its custom form is not known, so its operands, attributes and types are a guess.",
        ),
        Fidelity::Damaged => ("damaged", palette.error, "Part of it could not be read."),
    };
    widgets::chip(ui, text, colour).on_hover_text(meaning);
}

/// The way back from a callee or a global.
fn referrers(symbol: Op<'_>, calls: &ReferenceGraph, canvas: &mut GraphCanvas, ui: &mut Ui) {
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

fn op_sections(op: Op<'_>, canvas: &mut GraphCanvas, ui: &mut Ui) {
    // The users of an op in an island are those of the island.
    let island = op.wrapper();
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
    // Its functions and places have a section of their own.
    let functions: Vec<_> = op.call_stacks().into_iter().flatten().filter_map(|site| site.function).collect();
    let mut parts = op.location().map(|location| location.names).unwrap_or_default();
    parts.retain(|name| !functions.contains(name));
    if !parts.is_empty() {
        widgets::section(ui, "Location", |ui| {
            paged(parts.len(), ui, &mut |ui, index| _ = widgets::code(ui, &parts[index]))
        });
    }
}

fn value_sections(value: Value<'_>, canvas: &mut GraphCanvas, ui: &mut Ui) {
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
        _ => _ = ui.colored_label(UiPalette::of(ui).warning, "This value is used, but the text does not define it."),
    }
    widgets::section(ui, "Type", |ui| _ = widgets::code(ui, type_text(value)));
    widgets::section(ui, "Users", |ui| with_users(value, canvas, ui));
    quantization::show(&[value], &[], ui);
}

/// The ops of a group, a region or a block.
fn members(key: BoxKey, ops: Option<&[OpId]>, canvas: &mut GraphCanvas, ui: &mut Ui) {
    layers::show(key, canvas, ui);
    let Some(ops) = ops else { return };
    let module = canvas.module().clone();
    widgets::section(ui, &counted(ops.len(), "op"), |ui| {
        paged(ops.len(), ui, &mut |ui, index| op_row(module.op(ops[index]), "", 0.0, canvas, ui))
    });
}

fn type_text(value: Value<'_>) -> String {
    let doubt = if value.has_guessed_type() { " (guessed)" } else { "" };
    clipped(value.ty().text(), TYPE_BYTES) + doubt
}

fn value_row(value: Value<'_>, with_origin: bool, canvas: &mut GraphCanvas, ui: &mut Ui) {
    let origin = match value.definition() {
        _ if !with_origin => "",
        Definition::Result(op, _) => op.unwrapped().short_name(),
        Definition::Argument(..) => "argument",
        Definition::Undefined => "undefined",
    };
    let row = ListRow { text: &value_name(value), detail: &value_type(value), trailing: origin, ..ListRow::default() };
    if row.show(ui).on_hover_ui(|ui| _ = ui.monospace(type_text(value))).clicked() {
        canvas.jump(BoxKey::of_value(value));
    }
}

fn with_users(value: Value<'_>, canvas: &mut GraphCanvas, ui: &mut Ui) {
    value_row(value, false, canvas, ui);
    let mut uses = value.uses();
    paged(uses.len(), ui, &mut |ui, _| {
        uses.next()
            .into_iter()
            .for_each(|used| op_row(used.op, &format!("operand {}", used.operand), 10.0, canvas, ui));
    });
}

fn op_row(op: Op<'_>, trailing: &str, indent: f32, canvas: &mut GraphCanvas, ui: &mut Ui) {
    let detail = &canvas.scene().graph().namer().of_op(op).unwrap_or_default();
    if (ListRow { text: &op_title(op), detail, trailing, indent, icon: Some(op_icon(op, ui)), ..ListRow::default() })
        .show(ui)
        .clicked()
    {
        canvas.jump(BoxKey::of_op(op.id()));
    }
}
