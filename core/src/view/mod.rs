//! From a module and what is known about it to a picture. Knows no window.

pub mod cure_chart;
pub mod export;
pub mod graph;
pub mod layout;
pub mod overlays;
pub mod scene;
