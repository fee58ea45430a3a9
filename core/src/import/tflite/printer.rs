//! What every part of a model's text is printed from.

use super::locations::DebugLocations;
use super::model::{Model, Operator, Subgraph};
use crate::import::spelling::quoted;

pub(super) struct ModelPrinter<'a> {
    pub model: &'a Model<'a>,
    /// For each subgraph.
    pub function_names: Vec<String>,
    pub debug_locations: DebugLocations,
}

impl ModelPrinter<'_> {
    /// Empty if it has none, or cannot be read.
    pub(super) fn tensor_name<'g>(&self, graph: &'g Subgraph, tensor: i32) -> &'g str {
        let name = graph.tensors.get(tensor).map_or("", |tensor| &tensor.name);
        if self.model.spend(name.len() as u64).is_ok() { name } else { "" }
    }

    /// As LiteRT's importer has it: the place in the file, around the name of each tensor. The source's place follows.
    pub(super) fn location(
        &self,
        graph: &Subgraph,
        place: String,
        tensors: &[i32],
        operator: Option<&Operator>,
    ) -> String {
        let is_named = tensors.iter().any(|&tensor| !self.tensor_name(graph, tensor).is_empty());
        let name = |&tensor: &i32| match self.tensor_name(graph, tensor) {
            "" => format!("\"tensor {tensor}\""),
            name => quoted(name.as_bytes()),
        };
        let mut parts: Vec<String> = tensors.iter().filter(|_| is_named).map(name).collect();
        parts.extend(operator.into_iter().flat_map(|operator| self.debug_locations.of(graph, operator)));
        let parts = if parts.is_empty() { "unknown".into() } else { parts.join(", ") };
        format!(" loc(fused<\"tflite.subgraph={place}\">[{parts}])")
    }
}
