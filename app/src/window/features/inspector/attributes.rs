//! Attributes in the inspector: symbols as links, long dictionaries entry by entry, constants by their type.

use eframe::egui::{RichText, Ui};
use mlirscope_core::ir::{Attr, NamedAttr, Op};
use mlirscope_core::view::graph::short_type;

use super::paging::paged;
use crate::window::context::canvas::GraphCanvas;
use crate::window::widgets;

/// A value longer than this is taken apart or told in short.
const SHORT: usize = 40;
const LONG: usize = 200;
const WHOLE: usize = 5000;
/// As deep as a TFLite model's metadata goes.
const MOST_DEPTH: usize = 8;

/// Symbols are looked up from `op`.
pub(super) fn show(attrs: &[NamedAttr], op: Op<'_>, canvas: &mut GraphCanvas, ui: &mut Ui) {
    fields(attrs, 0, op, canvas, ui);
}

fn fields(attrs: &[NamedAttr], depth: usize, op: Op<'_>, canvas: &mut GraphCanvas, ui: &mut Ui) {
    paged(attrs.len(), ui, &mut |ui, index| entry(&attrs[index].name, &attrs[index].value, depth, op, canvas, ui));
}

fn entry(name: &str, value: &Attr, depth: usize, op: Op<'_>, canvas: &mut GraphCanvas, ui: &mut Ui) {
    let text = value.summary(LONG);
    let is_long = text.len() > SHORT;
    let has_parts = |items: &[Attr]| {
        items.iter().any(|item| matches!(item, Attr::Symbol(_)) || is_long && item.as_float().is_none())
    };
    match value {
        Attr::Symbol(symbol) if let Some(target) = op.lookup_symbol(symbol) => {
            widgets::field_of_width(ui, name, widgets::code_width(&text), |ui| {
                if ui.link(RichText::new(text).monospace()).clicked() {
                    canvas.follow(target.id());
                }
            });
        }
        Attr::Array(items) if is_long && items.iter().all(|item| matches!(item, Attr::String(_))) => {
            nested(name, ui, &mut |ui| {
                paged(items.len(), ui, &mut |ui, index| _ = widgets::code(ui, items[index].summary(WHOLE)))
            });
        }
        Attr::Array(items) if depth < MOST_DEPTH && has_parts(items) => nested(name, ui, &mut |ui| {
            paged(items.len(), ui, &mut |ui, index| {
                entry(&format!("[{index}]"), &items[index], depth + 1, op, canvas, ui)
            });
        }),
        Attr::Dict(_) | Attr::Record(_) if depth < MOST_DEPTH && is_long && !value.fields().is_empty() => {
            nested(name, ui, &mut |ui| fields(value.fields(), depth + 1, op, canvas, ui));
        }
        Attr::Elements(elements) if text.len() > LONG => abridged(name, short_type(elements.ty()), value, ui),
        Attr::Type(ty) if is_long && ty.quant().is_some() => abridged(name, short_type(ty), value, ui),
        _ if text.len() > LONG => abridged(name, text, value, ui),
        _ => widgets::text_field(ui, name, text),
    }
    ui.add_space(3.0);
}

fn nested(name: &str, ui: &mut Ui, contents: &mut dyn FnMut(&mut Ui)) {
    widgets::note(ui, name);
    ui.spacing_mut().indent = 8.0;
    ui.indent(name, contents);
}

/// A short form, and a link to the text itself.
fn abridged(name: &str, short: String, value: &Attr, ui: &mut Ui) {
    let id = ui.next_auto_id().with("whole");
    if ui.data(|data| data.get_temp(id)) == Some(true) {
        return widgets::text_field(ui, name, value.summary(WHOLE));
    }
    widgets::field_of_width(ui, name, widgets::code_width(&short), |ui| {
        widgets::code(ui, short);
        if ui.link(RichText::new("show the text").size(12.0)).clicked() {
            ui.data_mut(|data| data.insert_temp(id, true));
        }
    });
}
