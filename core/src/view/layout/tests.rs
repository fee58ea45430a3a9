//! What must hold of every layout, on seeded random diagrams, and the look of a few shapes that models are made of.

use fastrand::Rng;

use super::*;

const BOX: Size = Size { width: 100.0, height: 30.0 };
const LABEL: Size = Size { width: 70.0, height: 14.0 };

fn laid_out(diagram: &Diagram) -> DiagramLayout {
    lay_out(diagram, &mut Cache::default(), &Progress::default()).unwrap()
}

/// Equal boxes with no container. Each edge takes the next port of its target.
fn flat(count: u32, edges: impl IntoIterator<Item = (u32, u32)>) -> Diagram {
    let mut diagram =
        Diagram { nodes: vec![DiagramNode { size: BOX, ..DiagramNode::default() }; count as usize], edges: Vec::new() };
    let mut taken = vec![0; count as usize];
    for (from, to) in edges {
        let to_port = EdgePort { index: taken[to as usize], count: 0 };
        diagram.edges.push(Edge { from, to, to_port, label: Some(LABEL), ..Edge::default() });
        taken[to as usize] += 1;
    }
    diagram.edges.iter_mut().for_each(|edge| edge.to_port.count = taken[edge.to as usize]);
    diagram
}

/// Any nesting, and edges between any two nodes, most of them short and forwards.
fn random(seed: u64) -> Diagram {
    let mut rng = Rng::with_seed(seed);
    let count = rng.u32(1..40);
    let nesting = rng.f64() * 0.4;
    let mut diagram = Diagram::default();
    let mut open = Vec::new();
    for node in 0..count {
        let height = if rng.u8(..8) == 0 { rng.u32(100..400) } else { rng.u32(20..50) };
        diagram.nodes.push(DiagramNode {
            parent: open.last().copied(),
            size: Size { width: rng.u32(30..180).into(), height: height.into() },
            title_width: rng.u32(0..30).into(),
            padding: 10.0,
            pin: *rng.choice(&[Pin::Free, Pin::Free, Pin::Free, Pin::Free, Pin::First, Pin::Last]).unwrap(),
            side_by_side: rng.u8(..4) == 0,
        });
        if rng.f64() < nesting {
            open.push(node);
        } else if rng.f64() < nesting {
            open.pop();
        }
    }
    for _ in 0..rng.u32(..2 * count) {
        let from = rng.u32(..count);
        let to = if rng.u8(..6) == 0 { rng.u32(..count) } else { (from + rng.u32(1..6)).min(count - 1) };
        let [from_port, to_port] = [3, 4].map(|count| EdgePort { index: rng.u32(..count), count });
        diagram.edges.push(Edge {
            from,
            to,
            from_port,
            to_port,
            label: rng.bool().then_some(LABEL),
            back: rng.u8(..20) == 0,
        });
    }
    diagram
}

fn polyline<'a>(layout: &'a DiagramLayout, route: &Route) -> &'a [Point] {
    &layout.points[route.points.start as usize..route.points.end as usize]
}

fn lineage(diagram: &Diagram, node: u32) -> Vec<u32> {
    std::iter::successors(Some(node), |&node| diagram.nodes[node as usize].parent).collect()
}

fn centre(rect: Rect) -> f64 {
    rect.x + rect.width / 2.0
}

fn overlap(a: Rect, b: Rect) -> bool {
    a.x + 0.1 < b.x + b.width && b.x + 0.1 < a.x + a.width && a.y + 0.1 < b.y + b.height && b.y + 0.1 < a.y + a.height
}

fn cuts(line: &[Point], rect: Rect) -> bool {
    line.windows(2).any(|pair| {
        let slab = |start: f64, end: f64, low: f64, length: f64| {
            let step = if start == end { 1e-9 } else { end - start };
            let (near, far) = ((low + 1.0 - start) / step, (low + length - 1.0 - start) / step);
            (near.min(far), near.max(far))
        };
        let x = slab(pair[0].x, pair[1].x, rect.x, rect.width);
        let y = slab(pair[0].y, pair[1].y, rect.y, rect.height);
        x.0.max(y.0).max(0.0) < x.1.min(y.1).min(1.0)
    })
}

fn crossings(diagram: &Diagram, layout: &DiagramLayout) -> usize {
    let side = |a: Point, b: Point, c: Point| (b.x - a.x) * (c.y - a.y) > (b.y - a.y) * (c.x - a.x);
    let cross = |p: &[Point], q: &[Point]| {
        side(p[0], p[1], q[0]) != side(p[0], p[1], q[1]) && side(q[0], q[1], p[0]) != side(q[0], q[1], p[1])
    };
    let lines: Vec<_> = diagram.edges.iter().zip(layout.routes.iter().map(|route| polyline(layout, route))).collect();
    let pairs = lines.iter().enumerate().flat_map(|(at, a)| lines[..at].iter().map(move |b| (a, b)));
    pairs
        .filter(|(a, b)| a.0.from != b.0.from && a.0.to != b.0.to)
        .filter(|(a, b)| a.1.windows(2).any(|p| b.1.windows(2).any(|q| cross(p, q))))
        .count()
}

fn check_boxes(diagram: &Diagram, layout: &DiagramLayout, seed: u64) {
    for (at, (node, rect)) in diagram.nodes.iter().zip(&layout.boxes).enumerate() {
        let whole = Rect { x: 0.0, y: 0.0, width: layout.size.width, height: layout.size.height };
        let around = node.parent.map_or(whole, |parent| layout.boxes[parent as usize]);
        let header = node.parent.map_or(0.0, |parent| diagram.nodes[parent as usize].size.height);
        let margins = [
            rect.x - around.x,
            rect.y - around.y - header,
            around.x + around.width - rect.x - rect.width,
            around.y + around.height - rect.y - rect.height,
        ];
        assert!(margins.iter().all(|&margin| margin > -0.01), "seed {seed}: {at} sticks out");
        for other in (0..at).filter(|&other| diagram.nodes[other].parent == node.parent) {
            assert!(!overlap(*rect, layout.boxes[other]), "seed {seed}: {at} overlaps {other}");
            if node.parent.is_some_and(|parent| diagram.nodes[parent as usize].side_by_side) {
                assert!(
                    layout.boxes[other].x < rect.x && layout.boxes[other].y == rect.y,
                    "seed {seed}: {at} left its row"
                );
            }
        }
    }
}

fn check_edges(diagram: &Diagram, layout: &DiagramLayout, seed: u64) {
    for (at, (edge, route)) in diagram.edges.iter().zip(&layout.routes).enumerate() {
        let line = polyline(layout, route);
        let sources = lineage(diagram, edge.from);
        let targets = lineage(diagram, edge.to);
        let (from, to) = (layout.boxes[edge.from as usize], layout.boxes[edge.to as usize]);
        let start_y = if targets[1..].contains(&edge.from) { from.y } else { from.y + from.height };
        let end_y = if sources[1..].contains(&edge.to) { to.y + to.height } else { to.y };
        for (point, rect, y) in [(line[0], from, start_y), (line[line.len() - 1], to, end_y)] {
            let is_on_border = (point.y - y).abs() < 0.01 && (point.x - centre(rect)).abs() <= rect.width / 2.0;
            assert!(is_on_border, "seed {seed}: edge {at} misses its box");
        }
        let before = line[line.len() - 2];
        let last = line[line.len() - 1];
        assert!(before.x == last.x && last.y - before.y > 6.9, "seed {seed}: edge {at} has no room for an arrowhead");
        for (&rect, node) in layout.boxes.iter().zip(0..) {
            let DiagramNode { title_width, size, .. } = diagram.nodes[node as usize];
            let is_around = sources[1..].contains(&node) || targets[1..].contains(&node);
            let solid =
                if is_around { Rect { width: title_width.max(2.0), height: size.height, ..rect } } else { rect };
            assert!(!cuts(line, solid), "seed {seed}: edge {at} runs through {node}");
        }
    }
}

/// Two values on one upright stretch would read as one.
fn check_trunks_apart(diagram: &Diagram, layout: &DiagramLayout, seed: u64) {
    let upright = diagram.edges.iter().zip(&layout.routes).flat_map(|(edge, route)| {
        let pairs = polyline(layout, route).windows(2).filter(|pair| pair[0].x == pair[1].x);
        pairs.map(|pair| ((edge.from, edge.from_port), pair[0].x, pair[0].y.min(pair[1].y), pair[0].y.max(pair[1].y)))
    });
    let upright: Vec<_> = upright.collect();
    for (at, a) in upright.iter().enumerate() {
        let merges =
            |b: &&(_, f64, f64, f64)| a.0 != b.0 && (a.1 - b.1).abs() < 1.0 && a.3.min(b.3) - a.2.max(b.2) > 1.0;
        assert_eq!(upright[..at].iter().find(merges), None, "seed {seed}: {a:?} runs along another trunk");
    }
}

fn check_labels(diagram: &Diagram, layout: &DiagramLayout, seed: u64) {
    let same_trunk = |a: &Edge, b: &Edge| (a.from, a.from_port) == (b.from, b.from_port);
    let mut taken = Vec::new();
    for (edge, route) in diagram.edges.iter().zip(&layout.routes) {
        let mut trunk = diagram.edges.iter().zip(&layout.routes).filter(|other| same_trunk(edge, other.0));
        assert!(edge.label.is_none() || trunk.any(|other| other.1.label.is_some()), "seed {seed}: a label is lost");
        let Some(Point { x, y }) = route.label else { continue };
        let rect =
            Rect { x: x - LABEL.width / 2.0, y: y - LABEL.height / 2.0, width: LABEL.width, height: LABEL.height };
        assert!(cuts(polyline(layout, route), rect), "seed {seed}: a label is off its edge");
        assert!(!taken.iter().any(|&other| overlap(rect, other)), "seed {seed}: labels overlap");
        taken.push(rect);
        for (&other, node) in layout.boxes.iter().zip(0..) {
            let is_around =
                lineage(diagram, edge.from)[1..].contains(&node) || lineage(diagram, edge.to)[1..].contains(&node);
            assert!(is_around || !overlap(rect, other), "seed {seed}: a label lies on {node}");
        }
        for (other, route) in diagram.edges.iter().zip(&layout.routes) {
            assert!(
                same_trunk(edge, other) || !cuts(polyline(layout, route), rect),
                "seed {seed}: an edge cuts a label"
            );
        }
    }
}

#[test]
fn nothing_overlaps_and_no_edge_runs_through_a_box() {
    for seed in 0..150 {
        let diagram = random(seed);
        let layout = laid_out(&diagram);
        check_boxes(&diagram, &layout, seed);
        check_edges(&diagram, &layout, seed);
        check_trunks_apart(&diagram, &layout, seed);
        check_labels(&diagram, &layout, seed);
    }
}

#[test]
fn a_used_cache_gives_the_same_layout_as_a_fresh_one() {
    let mut cache = Cache::default();
    for seed in [1, 2, 1, 3, 3, 4, 2] {
        let diagram = random(seed);
        assert_eq!(lay_out(&diagram, &mut cache, &Progress::default()).unwrap(), laid_out(&diagram));
    }
}

#[test]
fn a_residual_network_has_a_straight_spine_and_no_crossing() {
    let diagram = flat(31, (0..30).map(|op| (op, op + 1)).chain((0..10).map(|block| (3 * block, 3 * block + 3))));
    let layout = laid_out(&diagram);
    assert!(layout.boxes.iter().all(|&rect| centre(rect) == centre(layout.boxes[0])));
    assert!(layout.routes[..30].iter().all(|route| route.points.len() == 2));
    assert_eq!(crossings(&diagram, &layout), 0);
}

#[test]
fn a_diamond_is_symmetric_with_its_operands_in_order() {
    let boxes = laid_out(&flat(4, [(0, 1), (0, 2), (2, 3), (1, 3)])).boxes;
    assert!(boxes[2].x < boxes[1].x);
    assert_eq!([centre(boxes[0]), centre(boxes[3])], [(centre(boxes[1]) + centre(boxes[2])) / 2.0; 2]);
}

#[test]
fn a_grid_listed_in_any_order_is_untangled() {
    let mut edges: Vec<_> = (0..25).flat_map(|at| [(at, at + 1), (at, at + 5)]).collect();
    edges.retain(|&(from, to)| to < 25 && (to != from + 1 || to % 5 != 0));
    Rng::with_seed(7).shuffle(&mut edges);
    let diagram = flat(25, edges);
    assert_eq!(crossings(&diagram, &laid_out(&diagram)), 0);
}

#[test]
fn a_source_sits_just_above_its_user() {
    let boxes = laid_out(&flat(7, [(1, 2), (2, 3), (3, 4), (4, 5), (0, 6), (6, 5)])).boxes;
    assert_eq!((boxes[0].y, boxes[6].y), (boxes[3].y, boxes[4].y));
}

#[test]
fn a_chain_runs_beside_a_tall_box() {
    let mut diagram = flat(7, [(0, 1), (1, 6), (0, 2), (2, 3), (3, 4), (4, 5), (5, 6)]);
    diagram.nodes[1].size.height = 400.0;
    assert!(laid_out(&diagram).size.height < 600.0);
}

#[test]
fn only_the_edge_that_closes_a_loop_runs_upwards() {
    let layout = laid_out(&flat(3, [(0, 1), (1, 2), (2, 0)]));
    assert_eq!(layout.routes.iter().map(|route| route.reversed).collect::<Vec<_>>(), [false, false, true]);
}

#[test]
fn unconnected_boxes_are_packed_in_reading_order() {
    let layout = laid_out(&flat(2_000, []));
    assert!(layout.boxes.is_sorted_by(|a, b| (a.y, a.x) < (b.y, b.x)));
    assert!((1.0..2.5).contains(&(layout.size.width / layout.size.height)));
}

#[test]
fn a_value_with_many_users_is_one_trunk() {
    let layout = laid_out(&flat(3_000, (1..2_999).flat_map(|op| [(op, op + 1), (0, op + 1)])));
    assert!(layout.size.width < 300.0);
    assert!(layout.routes.iter().all(|route| route.stub.is_none() && route.points.len() < 40));
}

#[test]
fn long_lines_bend_round_wide_clusters() {
    // Twenty updates, each six boxes wide, hang off a spine, and all are returned at its end.
    let spine = 200;
    let updates = 20;
    let mut edges: Vec<_> = (1..spine).map(|op| (op - 1, op)).collect();
    for (update, first) in (0..updates).map(|update| (update, spine + 7 * update)) {
        edges.extend((first..first + 6).flat_map(|op| [(9 * update, op), (op, first + 6)]));
        edges.extend((first..first + 7).step_by(3).map(|op| (op, spine - 1)));
    }
    let diagram = flat(spine + 7 * updates, edges);
    let layout = laid_out(&diagram);
    check_boxes(&diagram, &layout, 0);
    check_edges(&diagram, &layout, 0);
    assert!(layout.size.width < 2_700.0, "with straight lines it is 3,150 wide, and now {}", layout.size.width);
}

#[test]
fn only_a_large_graph_has_stubs() {
    let training = |half: u32| {
        flat(2 * half, (1..2 * half).map(|op| (op - 1, op)).chain((0..half).map(|op| (op, 2 * half - 1 - op))))
    };
    assert!(laid_out(&training(150)).routes.iter().all(|route| route.stub.is_none()));
    let layout = laid_out(&training(1_500));
    assert!(layout.size.width < 1_500.0);
    let longest = &layout.routes[2_999];
    let (head, tail) = polyline(&layout, longest).split_at(longest.stub.unwrap() as usize);
    assert!(head.len() >= 2 && head.iter().all(|point| point.y < 200.0));
    assert!(tail.len() >= 2 && tail.iter().all(|point| point.y > layout.size.height - 200.0));
}

#[test]
fn an_empty_diagram_has_an_empty_layout() {
    assert_eq!(laid_out(&Diagram::default()), DiagramLayout::default());
}

#[test]
fn it_stops_when_cancelled() {
    let progress = Progress::default();
    progress.cancel();
    assert_eq!(lay_out(&flat(2, [(0, 1)]), &mut Cache::default(), &progress), Err(Cancelled));
}
