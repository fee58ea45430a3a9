//! From the runs in a block's order to its repeated layers: which are worth folding, which are one, and what for.

use std::hash::BuildHasher;
use std::sync::{Mutex, PoisonError};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::NOWHERE;
use super::members::{Members, without_numbers};
use crate::view::graph::groups::GroupPiece;
use crate::view::graph::repeats::{LayerBounds, SequenceStep, Steps, TokenBag, commonest, find_runs};

/// Where runs hold less of a block than this, only those with many layers and ops are folded.
const TELLING_SHARE: f64 = 0.4;
const STRONG_RUN: (usize, u32) = (4, 16);
/// Runs with at most this many steps between them may be the stages of one.
const MOST_BETWEEN: usize = 24;
/// Scopes whose names differ only in their numbers are alike if what they hold is this much so.
const ALIKE_SCOPES: f64 = 0.5;

/// How the layers of a run stand to each other and to the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::view::graph) enum RunRole {
    Chain,
    /// No layer needs another.
    Parallel,
    /// Goes through an earlier run in reverse, with twice its products.
    Backward,
    /// Parallel, after a backward pass, and with no product.
    Update,
}

pub(super) struct LayerRun {
    /// The pieces of each layer, ascending.
    pub layers: Vec<Vec<usize>>,
    pub role: RunRole,
}

impl LayerRun {
    pub(super) fn pieces(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.layers.iter().flatten().copied()
    }

    fn first(&self) -> usize {
        self.layers[0][0]
    }

    pub(super) fn last(&self) -> usize {
        self.pieces().next_back().unwrap_or_default()
    }
}

/// Searches each sequence once on each thread, however many layers are made of it.
#[derive(Default)]
pub(super) struct RunFinder {
    idle: Mutex<Vec<RunMemory>>,
}

#[derive(Default)]
struct RunMemory {
    known: FxHashMap<Steps, Vec<LayerBounds>>,
    /// By member: its piece, during a search, and else [`NOWHERE`].
    places: Vec<u32>,
}

impl RunFinder {
    /// In order. A run may have other pieces among its own, which need none of it.
    pub(super) fn layer_runs(&self, all: &Members<'_>, pieces: &[&GroupPiece]) -> Vec<LayerRun> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let mut memory = idle().pop().unwrap_or_default();
        let runs = memory.layer_runs(all, pieces);
        idle().push(memory);
        runs
    }
}

impl RunMemory {
    fn steps(&mut self, all: &Members<'_>, pieces: &[&GroupPiece]) -> Steps {
        self.places.resize(self.places.len().max(all.ops.len()), NOWHERE);
        let members =
            || (0..).zip(pieces).flat_map(|(at, piece)| piece.members.iter().map(move |&member| (member, at)));
        members().for_each(|(member, at)| self.places[member as usize] = at);
        let places = &self.places;
        let needs = (0..).zip(pieces).map(|(at, piece)| {
            let needs = piece.members.iter().flat_map(|&member| &all.needs[member]);
            needs.map(|&need| places[need as usize]).filter(move |&need| need < at)
        });
        let needs = needs.collect();
        members().for_each(|(member, _)| self.places[member as usize] = NOWHERE);
        Steps { list: step_list(all, pieces), needs }
    }

    fn layer_runs(&mut self, all: &Members<'_>, pieces: &[&GroupPiece]) -> Vec<LayerRun> {
        let steps = self.steps(all, pieces);
        if let Some(found) = self.known.get(&steps) {
            return with_roles(all, pieces, &steps, found);
        }
        let found = worth_folding(&steps);
        let runs = with_roles(all, pieces, &steps, &found);
        self.known.insert(steps, found);
        runs
    }
}

fn step_list(all: &Members<'_>, pieces: &[&GroupPiece]) -> Vec<SequenceStep> {
    let mut namesakes: FxHashMap<u64, Vec<TokenBag>> = FxHashMap::default();
    let step = |piece: &&GroupPiece| {
        let token = piece.label.map_or_else(
            || all.tokens[piece.members[0] as usize],
            |label| {
                let name = without_numbers(&all.names[label as usize]);
                let bag = TokenBag::new(piece.members.iter().map(|&member| all.tokens[member as usize]), 2);
                let forms = namesakes.entry(name).or_default();
                let recent = forms.iter().enumerate().rev().take(STRONG_RUN.0);
                let form = recent.rev().find(|(_, form)| form.likeness(&bag) >= ALIKE_SCOPES).map(|(form, _)| form);
                let form = form.unwrap_or_else(|| {
                    forms.push(bag);
                    forms.len() - 1
                });
                FxBuildHasher.hash_one((name, form))
            },
        );
        SequenceStep { token, leads: all.is_layer[piece.members[0] as usize], weight: piece.members.len() as u32 }
    };
    pieces.iter().map(step).collect()
}

/// The runs so far, and for each piece in one, that run and layer.
struct RunTable<'s> {
    steps: &'s Steps,
    runs: Vec<LayerRun>,
    places: Vec<Option<(usize, usize)>>,
}

fn worth_folding(steps: &Steps) -> Vec<LayerBounds> {
    let weight = |range: std::ops::Range<usize>| steps.list[range].iter().map(|step| step.weight).sum::<u32>();
    let held = |bounds: &Vec<usize>| weight(bounds[0]..bounds[bounds.len() - 1]);
    let whole = weight(0..steps.list.len());
    let mut found = find_runs(steps);
    let is_telling = f64::from(found.iter().map(held).sum::<u32>()) >= TELLING_SHARE * f64::from(whole);
    found.retain(|bounds| {
        bounds.len() > STRONG_RUN.0 && held(bounds) >= STRONG_RUN.1 || is_telling && 20 * held(bounds) >= whole
    });

    // One op over and over, and nothing else, is no architecture.
    found.retain(|bounds| bounds.len() <= whole as usize);
    found
}

fn with_roles(all: &Members<'_>, pieces: &[&GroupPiece], steps: &Steps, found: &[LayerBounds]) -> Vec<LayerRun> {
    if found.is_empty() {
        return Vec::new();
    }
    let mut table = RunTable { steps, runs: Vec::new(), places: vec![None; pieces.len()] };
    for bounds in found {
        table.add(bounds.windows(2).map(|ends| (ends[0]..ends[1]).collect()).collect());
    }
    let products = |run: &LayerRun| {
        let members = run.pieces().flat_map(|piece| &pieces[piece].members);
        members.filter(|&&member| all.is_layer[member as usize]).count() as f64 / run.layers.len() as f64
    };
    let products: Vec<f64> = table.runs.iter().map(products).collect();
    let mut follows_backward = false;
    for at in 0..table.runs.len() {
        let doubles = |forward: usize| products[forward] > 0.0 && products[at] >= 1.7 * products[forward];
        if table.runs[at].role == RunRole::Chain && table.mirrored(at).is_some_and(doubles) {
            table.runs[at].role = RunRole::Backward;
            follows_backward = true;
        } else if table.runs[at].role == RunRole::Parallel && follows_backward && products[at] == 0.0 {
            table.runs[at].role = RunRole::Update;
        }
    }
    table.runs
}

impl RunTable<'_> {
    fn needs(&self, pieces: impl IntoIterator<Item = usize>) -> impl Iterator<Item = usize> {
        pieces.into_iter().flat_map(|piece| &self.steps.needs[piece as u32]).map(|&need| need as usize)
    }

    /// An optimiser goes through all parameters once for each of its steps. Those runs are joined, layer by layer.
    fn add(&mut self, layers: Vec<Vec<usize>>) {
        let start = layers[0][0];
        let is_apart = |layer: &Vec<usize>| self.needs(layer.clone()).all(|need| !(start..layer[0]).contains(&need));
        let role = if layers.iter().all(is_apart) { RunRole::Parallel } else { RunRole::Chain };
        let next = LayerRun { layers, role };
        if !self.continues_last(&next) {
            self.runs.push(LayerRun { layers: vec![Vec::new(); next.layers.len()], role });
        }
        let run = self.runs.len() - 1;
        for (layer, pieces) in next.layers.into_iter().enumerate() {
            pieces.iter().for_each(|&piece| self.places[piece] = Some((run, layer)));
            self.runs[run].layers[layer].extend(pieces);
        }
    }

    fn continues_last(&self, next: &LayerRun) -> bool {
        let Some(last) = self.runs.last() else { return false };
        let layer_in_last =
            |need: usize| self.places[need].filter(|(run, _)| run + 1 == self.runs.len()).map(|it| it.1);
        let between = last.last() + 1..next.first();
        let keeps_to_its_own = |(layer, pieces): (usize, &Vec<usize>)| {
            self.needs(pieces.clone()).filter_map(layer_in_last).all(|other| other == layer)
        };
        [last.role, next.role] == [RunRole::Parallel; 2]
            && last.layers.len() == next.layers.len()
            && between.len() <= MOST_BETWEEN
            && self.needs(between).all(|need| layer_in_last(need).is_none())
            && next.layers.iter().enumerate().all(keeps_to_its_own)
    }

    /// The earlier run whose layers this one draws on from the last to the first.
    fn mirrored(&self, run: usize) -> Option<usize> {
        let source = |layer: &Vec<usize>| {
            let places = self.needs(layer.clone()).filter_map(|need| self.places[need]);
            let places: Vec<(usize, usize)> = places.filter(|&(other, _)| other != run).collect();
            // A single value from each is a skip connection.
            let (forward, _) = commonest(places.iter().map(|&(other, _)| other)).filter(|&(_, uses)| uses > 1)?;
            places.into_iter().filter(|&(other, _)| other == forward).max()
        };
        let sources: Vec<_> = self.runs[run].layers.iter().filter_map(source).collect();
        let steps_back = sources.windows(2).filter_map(|pair| {
            let [(run, later), (other, earlier)] = *pair else { return None };
            (run == other && earlier < later).then_some(run)
        });
        let (forward, count) = commonest(steps_back)?;
        (3 * count >= 2 * (self.runs[run].layers.len() - 1)).then_some(forward)
    }
}
