//! Decodes an SSD model's boxes, and keeps the best of those that overlap.

use crate::tensor::{DType, Result, Tensor, ensure, room_for};

pub(crate) enum BoxContest {
    /// Boxes compete by the score of their best class.
    BestClass,
    /// Each class keeps its own boxes, at most so many.
    EachClass { most: usize },
}

pub(crate) struct Detector {
    /// The divisors of an encoding's y, x, height and width.
    pub scales: [f32; 4],
    /// Without the background, which may come first among the scores.
    pub classes: usize,
    pub most_boxes: usize,
    pub classes_per_box: usize,
    pub least_score: f32,
    /// As intersection over union.
    pub most_overlap: f32,
    pub suppression: BoxContest,
}

/// Top, left, bottom and right.
type Corners = [f32; 4];

fn overlap(a: Corners, b: Corners) -> f32 {
    let area = |[top, left, bottom, right]: Corners| (bottom - top).max(0.0) * (right - left).max(0.0);
    let shared = area([a[0].max(b[0]), a[1].max(b[1]), a[2].min(b[2]), a[3].min(b[3])]);
    if area(a) <= 0.0 || area(b) <= 0.0 { 0.0 } else { shared / (area(a) + area(b) - shared) }
}

/// The first of equals stays first.
fn sort_by_falling<T>(items: &mut [T], score: impl Fn(&T) -> f32) {
    // Adding zero makes the two zeros equal.
    items.sort_by(|a, b| (score(b) + 0.0).total_cmp(&(score(a) + 0.0)));
}

impl Detector {
    fn decode(&self, encoding: &[f32], anchor: &[f32]) -> Corners {
        let [y, x] = [0, 1].map(|axis| {
            let scaled = |index: usize| f64::from(encoding[index]) / f64::from(self.scales[index]);
            let size = f64::from(anchor[axis + 2]);
            let centre = (scaled(axis) * size + f64::from(anchor[axis])) as f32;
            let half = (0.5 * scaled(axis + 2).exp() * size) as f32;
            [centre - half, centre + half]
        });
        [y[0], x[0], y[1], x[1]]
    }

    fn suppress(&self, boxes: &[Corners], score: impl Fn(usize) -> f32, most: usize) -> Vec<usize> {
        let mut candidates: Vec<usize> = (0..boxes.len()).filter(|&index| score(index) >= self.least_score).collect();
        sort_by_falling(&mut candidates, |&index| score(index));
        let mut kept: Vec<usize> = Vec::new();
        for index in candidates {
            if kept.len() < most && !kept.iter().any(|&better| overlap(boxes[better], boxes[index]) > self.most_overlap)
            {
                kept.push(index);
            }
        }
        kept
    }

    /// The box and class in each place of the results, and the count that goes with them.
    fn choose(&self, boxes: &[Corners], score: &dyn Fn(usize, usize) -> f32) -> (Vec<Option<[usize; 2]>>, usize) {
        if let BoxContest::EachClass { most } = self.suppression {
            let of_class = |class| {
                self.suppress(boxes, |index| score(index, class), most).into_iter().map(move |index| [index, class])
            };
            let mut found: Vec<[usize; 2]> = (0..self.classes).flat_map(of_class).collect();
            sort_by_falling(&mut found, |&[index, class]| score(index, class));
            found.truncate(self.most_boxes);
            return (found.iter().copied().map(Some).collect(), found.len());
        }
        let best = |index| (0..self.classes).map(|class| score(index, class)).fold(f32::NEG_INFINITY, f32::max);
        let best: Vec<f32> = (0..boxes.len()).map(best).collect();
        let kept = self.suppress(boxes, |index| best[index], self.most_boxes);
        let places = kept.iter().flat_map(|&index| {
            let mut classes: Vec<usize> = (0..self.classes).collect();
            sort_by_falling(&mut classes, |&class| score(index, class));
            (0..self.classes_per_box).map(move |rank| Some([index, *classes.get(rank)?]))
        });
        (places.collect(), kept.len())
    }

    /// Boxes, classes, scores and their count, all as floats. Places that nothing fills are zero.
    pub(crate) fn detect(&self, encodings: &Tensor, scores: &Tensor, anchors: &Tensor) -> Result<[Tensor; 4]> {
        let (count, width, columns) = match (encodings.shape(), scores.shape(), anchors.shape()) {
            (&[1, count, width], &[1, rows, columns], &[anchors, 4]) if rows == count && anchors == count => {
                (count, width, columns)
            }
            _ => (0, 0, 0),
        };
        ensure!(
            width >= 4 && matches!(columns.checked_sub(self.classes), Some(0 | 1)),
            "boxes of {}, scores of {} and anchors of {} do not fit each other and {} classes",
            encodings.type_text(),
            scores.type_text(),
            anchors.type_text(),
            self.classes
        );
        ensure!(
            self.most_overlap > 0.0 && self.most_overlap <= 1.0,
            "the threshold of overlap must be above 0, and at most 1"
        );
        let places = self.most_boxes.saturating_mul(self.classes_per_box);
        room_for(&[places, 4], DType::F64)?;
        let mut boxes = Vec::with_capacity(count);
        for (encoding, anchor) in encodings.f32s().chunks(width).zip(anchors.f32s().chunks(4)) {
            let [top, left, bottom, right] = self.decode(encoding, anchor);
            ensure!(!(top > bottom || left > right), "box {} has a negative size", boxes.len());
            boxes.push([top, left, bottom, right]);
        }
        let scores = scores.f32s();
        let score = |index: usize, class: usize| scores[(index + 1) * columns - self.classes + class];
        let (mut chosen, found) = self.choose(&boxes, &score);
        chosen.resize(places, None);
        let column = |value: &dyn Fn([usize; 2]) -> f32| {
            Tensor::new(
                DType::F32,
                &[1, places],
                chosen.iter().map(|place| place.map_or(0.0, value)).collect::<Vec<_>>(),
            )
        };
        let corners: Vec<f32> =
            chosen.iter().flat_map(|place| place.map_or([0.0; 4], |[index, _]| boxes[index])).collect();
        Ok([
            Tensor::new(DType::F32, &[1, places, 4], corners)?,
            column(&|[_, class]| class as f32)?,
            column(&|[index, class]| score(index, class))?,
            Tensor::new(DType::F32, &[1], vec![found as f32])?,
        ])
    }
}
