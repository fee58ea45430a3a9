//! Whatever can be read of a damaged file is drawn whole and without overlap, in every view.

use std::collections::HashMap;
use std::sync::Arc;

use mlirscope_assets::EXAMPLES;
use mlirscope_core::syntax;
use mlirscope_core::view::graph::{BoxKey, Expansion, Graph, Grouping, View};
use mlirscope_core::view::overlays::OverlayKind;
use mlirscope_core::view::scene::{Look, Overlay, Rect};

use crate::{Record, scene};

const SLACK: f64 = 0.01;

fn check(text: &str, random: &mut fastrand::Rng) {
    // A prefix may end before the first op.
    let Ok(module) = syntax::parse_text(text) else { return };
    let graph = Arc::new(Graph::new(Arc::new(module)));
    let mut view = View::default();
    view.set_expansion(Expansion::All);
    view.grouping = random.choice([Grouping::None, Grouping::Device, Grouping::NameScope]).unwrap();
    let scene = scene(&graph, &view);

    let values = graph.module().values().filter(|value| value.uses().len() > 0).map(BoxKey::of_value);
    let keys = graph.module().ops().skip(1).map(|op| BoxKey::of_op(op.id())).chain(values);
    let mut siblings: HashMap<Option<BoxKey>, HashMap<BoxKey, Rect>> = HashMap::new();
    for key in keys {
        let path = scene.path(key);
        assert!(!path.is_empty(), "{key:?} has no box in\n{text}");
        for (depth, &key) in path.iter().enumerate() {
            let parent = depth.checked_sub(1).map(|depth| path[depth]);
            siblings.entry(parent).or_default().insert(key, scene.rect_of(key).unwrap());
        }
    }
    for (parent, boxes) in siblings {
        let around = parent.map_or(scene.bounds(), |parent| scene.rect_of(parent).unwrap());
        for (key, rect) in &boxes {
            assert!(
                around.union(*rect).width <= around.width + SLACK
                    && around.union(*rect).height <= around.height + SLACK
            );
            let overlapped =
                boxes.iter().find(|(other, theirs)| *other != key && rect.expand(-SLACK).intersects(**theirs));
            assert_eq!(overlapped, None, "{key:?} in\n{text}");
        }
    }
    let overlay = Overlay::of(random.choice(OverlayKind::ALL).unwrap(), &graph);
    Record::of(&scene, Look { overlay: Some(Arc::new(overlay)), ..Look::default() });
}

fn modules() -> impl Iterator<Item = &'static str> {
    EXAMPLES.iter().filter(|example| example.file_name.ends_with(".mlir")).map(|example| example.text())
}

#[test]
fn any_prefix_lays_out_without_overlap() {
    let mut random = fastrand::Rng::with_seed(1);
    for text in modules() {
        for _ in 0..40 {
            check(&text[..text.floor_char_boundary(random.usize(..text.len()))], &mut random);
        }
    }
}

#[test]
fn any_deleted_line_lays_out_without_overlap() {
    let mut random = fastrand::Rng::with_seed(2);
    for text in modules() {
        let lines: Vec<&str> = text.lines().collect();
        for gone in 0..lines.len() {
            check(&[&lines[..gone], &lines[gone + 1..]].concat().join("\n"), &mut random);
        }
    }
}

/// The parser does not verify, so values may be used before, inside or outside their definitions.
#[test]
fn operands_swapped_at_random_lay_out_without_overlap() {
    let mut random = fastrand::Rng::with_seed(3);
    for text in modules() {
        let pieces: Vec<&str> = text.split('%').collect();
        let name_length = |piece: &str| piece.find(|c: char| c != '_' && !c.is_ascii_alphanumeric()).unwrap_or(0);
        for _ in 0..25 {
            let mut mangled = pieces[0].to_owned();
            for piece in &pieces[1..] {
                let named = if random.u8(..8) == 0 { pieces[random.usize(1..pieces.len())] } else { piece };
                mangled.extend(["%", &named[..name_length(named)], &piece[name_length(piece)..]]);
            }
            check(&mangled, &mut random);
        }
    }
}
