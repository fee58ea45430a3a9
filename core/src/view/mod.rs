//! From a module and what is known about it to a picture. Knows no window.

mod buckets;
pub mod cure_chart;
pub mod export;
pub mod graph;
pub mod layout;
pub mod overlays;
mod parallel;
pub mod scene;
