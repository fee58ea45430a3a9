//! Choosing among overlapping bounding boxes.

use std::cmp::Ordering;

use crate::kernels::effort;
use crate::tensor::{Result, Tensor, ensure};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Suppression {
    pub most: usize,
    /// A box goes if its intersection over union with a chosen one is above this.
    pub overlap: f32,
    /// Only scores above this count.
    pub score: f32,
    /// If positive, overlaps lower a box's score by a Gaussian.
    pub sigma: f32,
}

/// Each box is two opposite corners.
fn intersection_over_union(a: &[f32; 4], b: &[f32; 4]) -> f32 {
    let span = |of: &[f32; 4], axis: usize| (of[axis].min(of[axis + 2]), of[axis].max(of[axis + 2]));
    let shared = |a, b, axis| (span(a, axis).1.min(span(b, axis).1) - span(a, axis).0.max(span(b, axis).0)).max(0.0);
    let area = |a, b| shared(a, b, 0) * shared(a, b, 1);
    if area(a, b) > 0.0 { area(a, b) / (area(a, a) + area(b, b) - area(a, b)) } else { 0.0 }
}

/// The index and final score of each chosen box, best first.
pub(crate) fn non_max_suppression(boxes: &Tensor, scores: &Tensor, rule: Suppression) -> Result<Vec<(usize, f32)>> {
    ensure!(boxes.shape() == [scores.len(), 4], "{} are not boxes for {}", boxes.type_text(), scores.type_text());
    let corners = boxes.f32s();
    let corners = corners.as_chunks::<4>().0;
    let mut left: Vec<(usize, f32)> = scores.f32s().iter().copied().enumerate().collect();
    let mut chosen = Vec::new();
    left.retain(|&(_, score)| score > rule.score);
    while chosen.len() < rule.most
        && let Some(&best) = left.iter().min_by(|a, b| b.1.partial_cmp(&a.1).unwrap_or(Ordering::Equal))
    {
        effort::spend(&[left.len(), 4 * effort::ELEMENT])?;
        chosen.push(best);
        left.retain_mut(|(index, score)| {
            let overlap = intersection_over_union(&corners[*index], &corners[best.0]);
            if rule.sigma > 0.0 {
                *score *= (-0.5 / rule.sigma * overlap * overlap).exp();
            }
            *index != best.0 && *score > rule.score && overlap <= rule.overlap
        });
    }
    Ok(chosen)
}
