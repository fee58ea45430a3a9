//! Search hits under the boxes that hold them in the picture.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use mlirscope_core::ir::OpId;
use mlirscope_core::view::graph::BoxKey;
use mlirscope_core::view::scene::Scene;

/// More hits than this are only listed.
const MOST_IN_TREE: usize = 50_000;

#[derive(Clone, Copy)]
pub(super) enum HitLine {
    Box { key: BoxKey, depth: usize, hits: usize },
    Hit { index: usize, depth: usize },
}

pub(super) struct HitTree {
    pub scene: Arc<Scene>,
    /// With the boxes around it, outermost first.
    placed: Vec<(Vec<BoxKey>, usize)>,
    /// The hits that are not placed, as those in other modules.
    others: [Range<usize>; 2],
    folded: HashSet<BoxKey>,
    pub lines: Vec<HitLine>,
}

impl HitTree {
    /// `own` are the hits in the scene's module.
    pub(super) fn new(scene: &Arc<Scene>, hits: &[OpId], mut own: Range<usize>) -> Self {
        if own.len() > MOST_IN_TREE {
            own.end = own.start;
        }
        let mut placed: Vec<_> = own.clone().map(|index| (scene.path(BoxKey::of_op(hits[index])), index)).collect();
        placed.sort();
        placed.iter_mut().for_each(|(path, _)| _ = path.pop());
        // A function that holds every hit tells nothing.
        let shared = match &placed[..] {
            [] => 0,
            [(first, _), rest @ ..] => {
                let is_shared =
                    |&(depth, key): &(usize, &BoxKey)| rest.iter().all(|(path, _)| path.get(depth) == Some(key));
                first.iter().enumerate().take_while(|around| around.1.as_op().is_some() && is_shared(around)).count()
            }
        };
        placed.iter_mut().for_each(|(path, _)| drop(path.drain(..shared)));
        let others = [0..own.start, own.end..hits.len()];
        let mut tree = Self { scene: scene.clone(), placed, others, folded: HashSet::new(), lines: Vec::new() };
        tree.list();
        tree
    }

    fn list(&mut self) {
        let plain = |range: &Range<usize>| range.clone().map(|index| HitLine::Hit { index, depth: 0 });
        self.lines = plain(&self.others[0]).collect();
        let mut before: &[BoxKey] = &[];
        for (at, (path, index)) in self.placed.iter().enumerate() {
            let folded = path.iter().position(|key| self.folded.contains(key));
            let listed = before.iter().zip(path).take_while(|(old, new)| old == new).count();
            for (depth, &key) in path.iter().enumerate().take(folded.map_or(path.len(), |depth| depth + 1)).skip(listed)
            {
                let hits = self.placed[at..].iter().take_while(|(path, _)| path.get(depth) == Some(&key)).count();
                self.lines.push(HitLine::Box { key, depth, hits });
            }
            self.lines.extend(folded.is_none().then_some(HitLine::Hit { index: *index, depth: path.len() }));
            before = path;
        }
        self.lines.extend(plain(&self.others[1]));
    }

    pub(super) fn is_unfolded(&self, key: BoxKey) -> bool {
        !self.folded.contains(&key)
    }

    pub(super) fn toggle(&mut self, key: BoxKey) {
        if !self.folded.remove(&key) {
            self.folded.insert(key);
        }
        self.list();
    }

    /// Unfolds what hides a hit, and returns its line.
    pub(super) fn reveal(&mut self, hit: usize) -> Option<usize> {
        let around = self.placed.iter().filter(|(_, index)| *index == hit).flat_map(|(path, _)| path);
        if around.filter(|key| self.folded.remove(key)).count() > 0 {
            self.list();
        }
        self.lines.iter().position(|line| matches!(line, HitLine::Hit { index, .. } if *index == hit))
    }
}
