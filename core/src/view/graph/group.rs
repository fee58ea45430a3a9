//! What is known of a box that the IR does not have. All that takes a look inside is worked out when first asked for.

use std::sync::{Arc, OnceLock};

use super::contents::Contents;
use super::nesting::{BoxNesting, RunRole};
use super::oddities::{self, Oddity};
use super::{BoxKind, Container, Graph};

pub(super) struct Group {
    /// Its scope or device.
    pub name: Option<Arc<str>>,
    pub run: Option<Run>,
    contents: OnceLock<Contents>,
}

/// Like layers, or like single ops, one after the other.
pub(super) struct Run {
    pub role: RunRole,
    pub count: usize,
    /// Their nodes. Single ops have none.
    pub layers: Vec<u32>,
    oddities: OnceLock<Vec<Option<Oddity>>>,
}

impl Group {
    pub(super) fn new(name: Option<Arc<str>>, run: Option<Run>) -> Self {
        Self { name, run, contents: OnceLock::new() }
    }
}

impl Run {
    pub(super) fn new(role: RunRole, count: usize, layers: Vec<u32>) -> Self {
        Self { role, count, layers, oddities: OnceLock::new() }
    }

    /// By layer: how it differs from most.
    pub(super) fn oddities(&self, graph: &Graph, nesting: &BoxNesting) -> &[Option<Oddity>] {
        self.oddities.get_or_init(|| oddities::among(graph, nesting, self))
    }

    /// The node of the first layer that is like most.
    pub(super) fn usual(&self, graph: &Graph, nesting: &BoxNesting) -> Option<u32> {
        Some(self.layers[self.oddities(graph, nesting).iter().position(Option::is_none)?])
    }
}

impl BoxNesting {
    pub(super) fn group(&self, node: u32) -> Option<&Group> {
        self.nodes.get(node as usize)?.group.as_deref()
    }

    pub(super) fn run(&self, node: u32) -> Option<&Run> {
        self.group(node)?.run.as_ref()
    }

    /// The run that a node is a layer of, and which.
    pub(super) fn place_in_run(&self, layer: u32) -> Option<(&Run, usize)> {
        let node =
            Some(&self.nodes[layer as usize]).filter(|node| node.kind == BoxKind::Container(Container::Layer))?;
        let run = self.run(node.parent)?;
        Some((run, run.layers.binary_search(&layer).ok()?))
    }

    pub(super) fn contents(&self, graph: &Graph, node: u32) -> Option<&Contents> {
        Some(self.group(node)?.contents.get_or_init(|| Contents::of(graph, self, node)))
    }
}
