//! Splits labelled members of a block into convex groups. Sees numbers and dependencies, never an op.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::view::buckets::Buckets;

/// Members of one label that no path leaves and re-enters, or one member with no label.
#[derive(Debug, PartialEq)]
pub(super) struct GroupPiece {
    pub label: Option<u32>,
    /// Ascending.
    pub members: SmallVec<[u32; 2]>,
}

/// `members` ascend, and `needs[member]` lists what a member depends on. A dependency on a later member is
/// ignored, which breaks cycles. Each piece follows those that it needs, and else their first members decide.
pub(super) fn convex_pieces(members: &[u32], labels: &[Option<u32>], needs: &Buckets) -> Vec<GroupPiece> {
    let among_members = |at: usize| needs[members[at]].iter().filter_map(move |&need| place_in(&members[..at], need));
    let needs: Buckets = (0..members.len()).map(among_members).collect();
    let needed = |at: usize| needs[at as u32].iter().map(|&from| from as usize);
    // A level rises at each change of label, so a path between members of one label and level stays among them.
    let step = |from: usize, to: usize| u32::from(labels[from] != labels[to]);
    let mut levels = vec![0; members.len()];
    for at in 0..members.len() {
        levels[at] = needed(at).map(|from| levels[from] + step(from, at)).max().unwrap_or(0);
    }
    // Each member then sinks to the last group of its label that nothing keeps it from, as a layer's weights join the
    // layer. One with no label sinks as far as it can, out of the way of those above it.
    let mut groups: Vec<(u32, u32)> =
        labels.iter().zip(&levels).filter_map(|(&label, &level)| Some((label?, level))).collect();
    // Neighbours are mostly alike, so this leaves little to sort.
    groups.dedup();
    groups.sort_unstable();
    groups.dedup();
    let mut ceilings = vec![levels.iter().copied().max().unwrap_or(0); members.len()];
    for at in (0..members.len()).rev() {
        let last_group =
            |label| groups[..groups.partition_point(|&it| it <= (label, ceilings[at]))].last().map(|it| it.1);
        levels[at] = labels[at].and_then(last_group).unwrap_or(ceilings[at]);
        for from in needed(at) {
            ceilings[from] = ceilings[from].min(levels[at] - step(from, at));
        }
    }
    let mut pieces: Vec<GroupPiece> = Vec::new();
    let mut started = FxHashMap::default();
    let mut piece_of = Vec::with_capacity(members.len());
    for ((&member, &label), &level) in members.iter().zip(labels).zip(&levels) {
        let index = label.map_or(pieces.len(), |label| *started.entry((label, level)).or_insert(pieces.len()));
        if index == pieces.len() {
            pieces.push(GroupPiece { label, members: SmallVec::new() });
        }
        pieces[index].members.push(member);
        piece_of.push(index);
    }
    let edges = (0..members.len()).flat_map(|at| needed(at).map(move |from| (from, at)));
    in_order(pieces, edges.map(|(from, to)| (piece_of[from], piece_of[to])))
}

/// A member is no further from the end of ascending ones than its number is from the last, and most are that far.
fn place_in(members: &[u32], member: u32) -> Option<u32> {
    let distance = members.last()?.checked_sub(member)?;
    let first = (members.len() - 1).saturating_sub(distance as usize);
    let offset = if members[first] == member { 0 } else { members[first..].binary_search(&member).ok()? };
    Some((first + offset) as u32)
}

fn in_order(pieces: Vec<GroupPiece>, edges: impl Iterator<Item = (usize, usize)> + Clone) -> Vec<GroupPiece> {
    let between = edges.filter(|(from, to)| from != to).map(|(from, to)| (from as u32, to as u32));
    let users = Buckets::new(pieces.len(), between);
    let mut waiting = vec![0; pieces.len()];
    users.all().iter().for_each(|&user| waiting[user as usize] += 1);
    let mut ready: BinaryHeap<_> = (0..pieces.len()).filter(|&piece| waiting[piece] == 0).map(Reverse).collect();
    let mut pieces: Vec<Option<GroupPiece>> = pieces.into_iter().map(Some).collect();
    let mut ordered = Vec::with_capacity(pieces.len());
    while let Some(Reverse(piece)) = ready.pop() {
        ordered.extend(pieces[piece].take());
        for user in users[piece as u32].iter().map(|&user| user as usize) {
            waiting[user] -= 1;
            ready.extend((waiting[user] == 0).then_some(Reverse(user)));
        }
    }
    ordered
}

#[cfg(test)]
mod tests {
    use super::*;

    fn groups(labels: &[u32], needs: &[&[u32]]) -> Vec<Vec<u32>> {
        let members: Vec<u32> = (0..labels.len() as u32).collect();
        let labels: Vec<_> = labels.iter().copied().map(Some).collect();
        let needs: Buckets = needs.iter().map(|needs| needs.to_vec()).collect();
        convex_pieces(&members, &labels, &needs).into_iter().map(|piece| piece.members.to_vec()).collect()
    }

    #[test]
    fn a_path_through_another_label_splits_a_group() {
        assert_eq!(groups(&[0, 1, 0, 0], &[&[], &[0], &[0, 1], &[2]]), [vec![0], vec![1], vec![2, 3]]);
    }

    #[test]
    fn a_source_joins_its_user() {
        assert_eq!(groups(&[1, 0, 1], &[&[], &[], &[0, 1]]), [vec![1], vec![0, 2]]);
    }

    #[test]
    fn a_group_is_not_split_by_unlabelled_members_that_could_wait() {
        let labels = [None, Some(0), Some(0), None, None];
        let needs = [vec![], vec![0], vec![], vec![2], vec![1, 3]];
        let pieces = convex_pieces(&[0, 1, 2, 3, 4], &labels, &needs.into_iter().collect());
        assert_eq!(pieces[1].members[..], [1, 2]);
    }

    #[test]
    fn every_member_is_in_a_piece_after_those_that_it_needs() {
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..200 {
            let members: Vec<u32> = (0..30).collect();
            let labels: Vec<_> = members.iter().map(|_| Some(random.u32(..3))).collect();
            let needs: Vec<Vec<u32>> =
                members.iter().map(|&at| (0..at).filter(|_| random.u8(..10) == 0).collect()).collect();
            let pieces = convex_pieces(&members, &labels, &needs.iter().cloned().collect());
            let piece = |member| pieces.iter().position(|piece| piece.members.contains(&member)).unwrap();
            for (user, needs) in (0..).zip(&needs) {
                assert!(needs.iter().all(|&from| piece(from) <= piece(user)));
            }
        }
    }
}
