//! What a pane is called and where it opens. Here are those that more than one feature sends the user to.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pane {
    /// Stored in the settings, so it never changes.
    pub id: &'static str,
    pub title: &'static str,
    pub place: PanePlace,
}

/// Where a pane first opens: as a tab beside the outline, the graph, the source or the inspector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PanePlace {
    Left,
    Centre,
    Bottom,
    Right,
}

pub(crate) const GRAPH: Pane = Pane { id: "graph", title: "Graph", place: PanePlace::Centre };
pub(crate) const OUTLINE: Pane = Pane { id: "outline", title: "Outline", place: PanePlace::Left };
pub(crate) const PROBLEMS: Pane = Pane { id: "problems", title: "Problems", place: PanePlace::Left };
pub(crate) const SEARCH: Pane = Pane { id: "search", title: "Search", place: PanePlace::Left };
pub(crate) const INPUTS: Pane = Pane { id: "inputs", title: "Inputs", place: PanePlace::Left };
pub(crate) const SOURCE: Pane = Pane { id: "source", title: "Source", place: PanePlace::Bottom };
pub(crate) const INSPECTOR: Pane = Pane { id: "inspector", title: "Inspector", place: PanePlace::Right };
pub(crate) const CALL_GRAPH: Pane = Pane { id: "call-graph", title: "Call graph", place: PanePlace::Bottom };
pub(crate) const QUANTIZED_VALUES: Pane =
    Pane { id: "quantized-values", title: "Quantized values", place: PanePlace::Bottom };
