//! Remembers the drawing of each container by its contents.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::container::ContainerPlan;
use super::flat::FlatDrawing;
use crate::{Cancelled, Progress};

/// With it, opening one box lays out only that box and those around it, and equal containers are laid out once.
#[derive(Debug, Default)]
pub(crate) struct Cache {
    current: FxHashMap<ContainerPlan, Arc<FlatDrawing>>,
    previous: FxHashMap<ContainerPlan, Arc<FlatDrawing>>,
    /// What the layout before last used, so that closing the box again is quick too.
    older: FxHashMap<ContainerPlan, Arc<FlatDrawing>>,
}

impl Cache {
    /// Forgets what the last two layouts did not use.
    pub(super) fn begin(&mut self) {
        self.older = std::mem::replace(&mut self.previous, std::mem::take(&mut self.current));
    }

    pub(super) fn draw(
        &mut self,
        container: ContainerPlan,
        progress: &Progress,
    ) -> Result<Arc<FlatDrawing>, Cancelled> {
        if let Some(drawing) = self.current.get(&container) {
            return Ok(drawing.clone());
        }
        let drawing = match self.previous.remove(&container).or_else(|| self.older.remove(&container)) {
            Some(drawing) => drawing,
            None => Arc::new(container.draw(progress)?),
        };
        self.current.insert(container, drawing.clone());
        Ok(drawing)
    }
}

/// Sizes are never NaN.
impl Eq for ContainerPlan {}

impl Hash for ContainerPlan {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // Through an integer, as 0.0 and -0.0 are equal.
        let mut add = |number: f64| state.write_i64((number * 64.0) as i64);
        [self.header.width, self.title_width].into_iter().for_each(&mut add);
        self.contents.cells.iter().flat_map(|cell| [cell.size.width, cell.size.height]).for_each(&mut add);
        for wire in &self.contents.wires {
            let label = wire.label.unwrap_or_default().width;
            [wire.from.cell.into(), wire.from.x, wire.to.cell.into(), wire.to.x, label].into_iter().for_each(&mut add);
        }
    }
}
