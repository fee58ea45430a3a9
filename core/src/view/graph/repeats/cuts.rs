//! Where, between one mark and the next, a layer ends: at the place that the fewest values cross.

use std::ops::Range;

use super::commonest;
use super::sequence::Sequence;

/// How many places are tried.
const SHIFTS: usize = 4;
/// A value that is used more than this many layers later, as by the backward pass, says nothing of where layers end.
const REACH: usize = 4;

pub(super) struct Cuts<'a> {
    sequence: &'a Sequence<'a>,
    marks: &'a [usize],
    /// The commonest gap between marks.
    period: usize,
    /// The marks and a layer more on each side.
    within: Range<usize>,
    /// By place in that, its end included.
    crossings: Vec<u32>,
}

impl<'a> Cuts<'a> {
    pub(super) fn new(sequence: &'a Sequence<'a>, marks: &'a [usize], free: &Range<usize>) -> Self {
        let (period, _) = commonest(marks.windows(2).map(|ends| ends[1] - ends[0])).unwrap_or_default();
        let within = marks[0].saturating_sub(period).max(free.start)..(marks[marks.len() - 1] + period).min(free.end);
        Self { sequence, marks, period, crossings: sequence.crossings(within.clone(), REACH * period), within }
    }

    fn crossings(&self, at: usize) -> u32 {
        self.crossings[at - self.within.start]
    }

    /// The outer layers are left out where others remain: a last layer feeds the first of the backward pass from all over.
    fn inner_marks(&self) -> &[usize] {
        if self.marks.len() > 3 { &self.marks[1..self.marks.len() - 1] } else { self.marks }
    }

    /// The likeliest ways from a mark to the start of a layer.
    pub(super) fn shifts(&self) -> Vec<isize> {
        let Self { sequence, marks, period, ref within, .. } = *self;
        // By how far after a mark, and by how far before one.
        let mut sums = vec![[0; 2]; period];
        for ends in self.inner_marks().windows(2) {
            for (distance, [after, before]) in sums.iter_mut().enumerate() {
                let distance = distance.min(ends[1] - ends[0]);
                *after += u64::from(self.crossings(ends[0] + distance));
                *before += u64::from(self.crossings(ends[1] - distance));
            }
        }
        // How far the run goes on beyond its outer marks tells which shifts leave no layer in pieces.
        let [before_last, last] = [2, 1].map(|back| marks[marks.len() - back]);
        let agree = |a: usize, b: usize| sequence.token(a) == sequence.token(b);
        let ahead = (1..=marks[0] - within.start).take_while(|back| agree(marks[0] - back, marks[1] - back)).count();
        let behind = (0..within.end - last).take_while(|on| agree(last + on, before_last + on)).count();
        let rank = |before: usize| {
            let cuts_one = before > ahead || before + behind < period;
            (cuts_one, !sequence.leads(marks[1].saturating_sub(before)), period - before)
        };
        let mut options = Vec::with_capacity(2 * period);
        for (distance, [after, before]) in sums.into_iter().enumerate() {
            options.push((before, rank(distance), -(distance as isize)));
            options.extend((distance > 0).then(|| (after, rank(period - distance), distance as isize)));
        }
        options.sort_unstable();
        let whole = options.iter().skip(SHIFTS).find(|(_, (cuts_one, ..), _)| !cuts_one);
        options.iter().take(SHIFTS).chain(whole).map(|&(.., shift)| shift).collect()
    }

    /// The marks shifted, and how many values cross there on average. In a gap of another length than most, the same
    /// place may be that far from its other end.
    pub(super) fn bounds(&self, shift: isize) -> (Vec<usize>, f64) {
        let other_way = shift - shift.signum() * self.period as isize;
        let bound = |at: usize| {
            let neighbour = at.checked_add_signed(shift.signum()).and_then(|next| self.marks.get(next));
            let places =
                [self.marks[at].checked_add_signed(shift), neighbour.and_then(|it| it.checked_add_signed(other_way))];
            let places =
                places.into_iter().flatten().filter(|place| (self.within.start..=self.within.end).contains(place));
            places.min_by_key(|&place| self.crossings(place))
        };
        let mut bounds: Vec<usize> = (0..self.marks.len()).filter_map(bound).collect();
        bounds.sort_unstable();
        bounds.dedup();
        let marks = self.inner_marks();
        let inner = bounds.iter().filter(|bound| (marks[0]..=marks[marks.len() - 1]).contains(bound));
        let crossings =
            inner.clone().map(|&bound| f64::from(self.crossings(bound))).sum::<f64>() / inner.count().max(1) as f64;
        (bounds, crossings)
    }
}
