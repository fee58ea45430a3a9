//! The outline: the boxes of the picture as a tree, whether they are open or not.

use std::collections::HashSet;
use std::sync::Arc;

use eframe::egui::Ui;
use mlirscope_core::ops::Structure;
use mlirscope_core::view::graph::{BoxKey, ViewScope};
use mlirscope_core::view::scene::Scene;
use mlirscope_core::wording::grouped;

use crate::window::context::document::Document;
use crate::window::widgets;
use crate::window::widgets::box_rows::BoxRow;

/// The function that matters starts unfolded unless that pushes the other functions past this many lines.
const SCREENFUL: usize = 30;

pub(crate) struct OutlineTree {
    /// What the lines are of.
    scene: Arc<Scene>,
    unfolded: HashSet<BoxKey>,
    lines: Vec<OutlineLine>,
    /// The selection that the tree was last unfolded and scrolled for.
    followed: Option<BoxKey>,
}

#[derive(Clone, Copy)]
struct OutlineLine {
    key: BoxKey,
    depth: usize,
    /// The op is listed here as a global that the function above takes as an argument.
    is_binding: bool,
}

impl OutlineTree {
    pub(crate) fn new(scene: &Arc<Scene>) -> Self {
        let module = scene.graph().module();
        let modules = module.ops().filter(|op| op.is_module());
        let mut unfolded: HashSet<_> = modules.map(|op| BoxKey::of_op(op.id())).collect();
        let functions = module.functions().count();
        let leaves_room = |&key: &BoxKey| functions == 1 || scene.children(Some(key)).len() + functions < SCREENFUL;
        let mut pending: Vec<BoxKey> = scene.subject().filter(leaves_room).into_iter().collect();
        while let Some(key) = pending.pop() {
            unfolded.insert(key);
            let is_frame = |child: &BoxKey| match child.as_op() {
                Some(op) => module.op(op).structure() == Structure::Graph,
                None => scene.is_open(*child) == Some(true),
            };
            pending.extend(scene.children(Some(key)).into_iter().filter(is_frame));
        }
        let mut outline = Self { scene: scene.clone(), unfolded, lines: Vec::new(), followed: None };
        outline.list();
        outline
    }

    fn list(&mut self) {
        let module = self.scene.graph().module();
        let children = |key, depth| self.scene.children(key).into_iter().rev().map(move |child| (child, depth));
        let mut pending: Vec<_> = children(None, 0).collect();
        self.lines.clear();
        while let Some((key, depth)) = pending.pop() {
            let op = key.as_op().map(|op| module.op(op));
            if op.is_some_and(|op| op.is_implicit()) {
                continue;
            }
            self.lines.push(OutlineLine { key, depth, is_binding: false });
            if self.unfolded.contains(&key) {
                let references = op.map(|op| op.references()).unwrap_or_default();
                let bound = references.into_iter().filter(|(attr, _)| *attr == "arg_attrs");
                let bound = bound.map(|(_, global)| BoxKey::of_op(global.id()));
                self.lines.extend(bound.map(|key| OutlineLine { key, depth: depth + 1, is_binding: true }));
                pending.extend(children(Some(key), depth + 1));
            }
        }
    }

    pub(crate) fn show(&mut self, document: &mut Document, ui: &mut Ui) {
        let scene = document.canvas.scene().clone();
        if !std::mem::replace(&mut self.scene, scene.clone()).nests_like(&scene) {
            self.list();
        }
        if self.lines.is_empty() {
            return widgets::placeholder(ui, "This module has no ops.");
        }
        let mut around = document.canvas.selected().map(|key| scene.path(key)).unwrap_or_default();
        let selected = around.pop();
        let mut reveal = None;
        if let Some(key) = selected.filter(|_| selected != self.followed) {
            if around.into_iter().filter(|&around| self.unfolded.insert(around)).count() > 0 {
                self.list();
            }
            reveal = self.lines.iter().position(|line| line.key == key && !line.is_binding);
        }
        self.followed = selected;
        let mut toggled = None;
        widgets::rows(ui, self.lines.len(), reveal, &mut |ui, index| {
            let OutlineLine { key, depth, is_binding } = self.lines[index];
            let inside = scene.entry(key).filter(|_| !is_binding).map_or(0, |entry| entry.ops);
            let trailing = if inside > 0 { grouped(inside) } else { String::new() };
            let note = is_binding.then_some("bound input");
            let unfolded = (inside > 0).then(|| self.unfolded.contains(&key));
            let row = BoxRow {
                key,
                depth,
                unfolded,
                selected: selected == Some(key) && !is_binding,
                note,
                trailing: &trailing,
            };
            let (response, is_toggled) = row.show(&scene, ui);
            if is_toggled {
                toggled = Some(key);
            } else if response.double_clicked() && inside > 0 {
                document.canvas.set_scope(ViewScope::Box(key));
            } else if response.clicked() {
                document.canvas.jump(key);
            }
        });
        if let Some(key) = toggled {
            if !self.unfolded.remove(&key) {
                self.unfolded.insert(key);
            }
            self.list();
        }
    }
}
