//! Orders the items from left to right, with few crossings.
//!
//! The first order follows operands back from the results, which draws a tree with no crossing. Then upright paths of
//! items are sifted: each moves as a whole to where it crosses least. No move adds a crossing, so a graph that is tidy
//! in source order stays in it. The work is counted, not timed, so the outcome is the same on every machine.

use fastrand::Rng;

use super::layers::{CrossingWeight, ItemKind, Joint, LayerIndex, LayerLink, Layers};
use super::place::roughly;
use crate::view::buckets::Buckets;
use crate::{Cancelled, Progress};

/// Wires that share a box may cross to reach their ports, which is far easier to read than other crossings.
const STRANGERS: i64 = 16;
/// No link may cross a box that spans its channel.
const THROUGH_BOX: i64 = 1 << 24;
/// Sifting is quadratic in the links of a channel, so busier ones keep their first order.
const BUSIEST_CHANNEL: usize = 400;
/// Even the first round stops here, which only a dense tangle reaches.
const MOST_WORK: usize = 10_000_000;
const MOST_WORK_PER_ITEM: usize = 400;
/// Rounds without a gain before the search starts afresh, and how often it does so.
const PATIENCE: usize = 5;
const MOST_STARTS: usize = 12;

pub(super) struct LayerOrder {
    /// Within a layer, items stand in the order of these.
    pub keys: Vec<f64>,
    /// Between wires that share no box, or nearly so.
    pub crossings: i64,
}

/// `budget` is the work allowed beyond the first round, in pairs of links compared.
pub(super) fn order(
    layers: &Layers,
    index: &LayerIndex,
    budget: usize,
    progress: &Progress,
) -> Result<LayerOrder, Cancelled> {
    let mut sifter = Sifter::new(layers, index);
    let mut best = (i64::MAX, Vec::new());
    for start in 0..MOST_STARTS {
        sifter.start(start > 0);
        let mut cost = sifter.cost();
        let mut stalled = 0;
        for round in 0.. {
            if cost == 0 || stalled == PATIENCE || (round > 0 && sifter.work > budget) {
                break;
            }
            if progress.is_cancelled() {
                return Err(Cancelled);
            }
            // Moves that gain nothing get the search off a plateau, but are undone unless something comes of them.
            let before = (round > 1).then(|| sifter.keys.clone());
            sifter.round(round, budget > 0);
            let now = if budget > 0 { sifter.cost() } else { 0 };
            stalled = if now < cost { 0 } else { stalled + 1 };
            if let Some(before) = before.filter(|_| stalled == 1 && cost < best.0) {
                best = (cost, before);
            }
            cost = now;
        }
        if cost < best.0 {
            best = (cost, sifter.keys.clone());
        }
        if best.0 == 0 || (best.0 < STRANGERS && start >= 2) || sifter.work > budget {
            break;
        }
    }
    Ok(LayerOrder { keys: best.1, crossings: best.0 / STRANGERS })
}

impl LayerOrder {
    /// Whether a link crosses a box that spans several layers.
    pub(super) fn cuts_a_box(&self, layers: &Layers, index: &LayerIndex) -> bool {
        layers.items.iter().zip(0..).filter(|(item, _)| item.kind == ItemKind::Box).any(|(item, at)| {
            let is_left = |other: u32| (self.keys[other as usize], other) < (self.keys[at as usize], at);
            (item.span.top..item.span.bottom)
                .flat_map(|channel| &index.links_in_channel[channel])
                .map(|&link| &layers.links[link as usize])
                .any(|link| is_left(link.upper.item) != is_left(link.lower.item))
        })
    }
}

fn price(a: CrossingWeight, b: CrossingWeight) -> i64 {
    let related = (a.source.is_some() && a.source == b.source) || (a.target.is_some() && a.target == b.target);
    i64::from(a.wires) * i64::from(b.wires) * if related { 1 } else { STRANGERS }
}

/// How two links lie at one of their ends. Signs are those of the first one's place less the second one's.
#[derive(Clone, Copy)]
struct Side {
    now: i8,
    /// With the path that is being sifted at the far left.
    at_first: i8,
    /// The item that the path must pass for the sign to turn.
    turns_at: Option<u32>,
}

struct Sifter<'a> {
    layers: &'a Layers,
    index: &'a LayerIndex,
    /// The items that span each channel.
    passing: Buckets,
    keys: Vec<f64>,
    rng: Rng,
    work: usize,
    on_path: Vec<bool>,
    /// The cost with the path where it is, and at the far left.
    cost_now: i64,
    cost_at_first: i64,
    /// What passing each item adds to the cost, and the items for which that may not be 0.
    steps: Vec<i64>,
    stepping: Vec<u32>,
}

impl<'a> Sifter<'a> {
    fn new(layers: &'a Layers, index: &'a LayerIndex) -> Self {
        let count = layers.items.len();
        let spanned =
            layers.items.iter().zip(0..).flat_map(|(item, at)| (item.span.top..item.span.bottom).map(move |c| (c, at)));
        Self {
            layers,
            index,
            passing: Buckets::new(layers.count as usize, spanned),
            keys: vec![0.0; count],
            rng: Rng::with_seed(1),
            work: 0,
            on_path: vec![false; count],
            cost_now: 0,
            cost_at_first: 0,
            steps: vec![0; count],
            stepping: Vec::new(),
        }
    }

    /// Numbers the items in a depth-first search upwards from the results, by port or at random.
    fn start(&mut self, shuffled: bool) {
        let items = &self.layers.items;
        let links = &self.layers.links;
        let mut stack: Vec<u32> =
            (0..items.len() as u32).rev().filter(|&at| self.index.links_below[at].is_empty()).collect();
        if shuffled {
            self.rng.shuffle(&mut stack);
        }
        self.keys.fill(0.0);
        let mut next = 0.0;
        let mut above = Vec::new();
        while let Some(item) = stack.pop() {
            if self.keys[item as usize] == 0.0 {
                next += 1.0;
                self.keys[item as usize] = next;
                self.index.links_above[item].clone_into(&mut above);
                above.sort_by(|&a, &b| links[a as usize].lower.port.total_cmp(&links[b as usize].lower.port));
                if shuffled && self.rng.bool() {
                    self.rng.shuffle(&mut above);
                }
                stack.extend(above.iter().rev().map(|&link| links[link as usize].upper.item));
            }
        }
        let seated: Vec<usize> = (0..items.len()).filter(|&at| items[at].kind == ItemKind::Seated).collect();
        let mut places: Vec<f64> = seated.iter().map(|&at| self.keys[at]).collect();
        places.sort_by(f64::total_cmp);
        seated.into_iter().zip(places).for_each(|(at, key)| self.keys[at] = key);
    }

    fn round(&mut self, round: usize, thorough: bool) {
        let index = self.index;
        let is_lone = |link: &LayerLink| {
            index.links_below[link.upper.item].len() == 1 && index.links_above[link.lower.item].len() == 1
        };
        let wander = round > 1;
        if thorough {
            // With keys that are places, an upright path has the same things to its left all the way down.
            self.keys = roughly(self.layers, index, &self.keys);
            self.work += 4 * self.passing.all().len() + 40 * self.keys.len();
            match round {
                0 => self.sift_paths(wander, &|at, _, _| index.prominence[at as usize] == 2),
                _ => self.sift_paths(wander, &|_, link, rng| is_lone(link) || rng.u8(..) < 170),
            }
            self.sift_paths(wander, &|_, link, rng| is_lone(link) || rng.u8(..) < 60);
        }
        self.sift_paths(wander, &|_, link, _| is_lone(link));
        if thorough && round % 2 == 1 {
            self.sift_paths(wander, &|_, _, _| false);
        }
    }

    /// Covers the items with paths along links that `follows` accepts, and sifts each.
    fn sift_paths(&mut self, wander: bool, follows: &dyn Fn(u32, &LayerLink, &mut Rng) -> bool) {
        let layers = self.layers;
        let index = self.index;
        let mut taken: Vec<bool> = layers.items.iter().map(|item| item.kind == ItemKind::Seated).collect();
        let mut path = Vec::new();
        for &first in index.starting_in_layer.all() {
            let mut next = Some(first).filter(|&first| !taken[first as usize]);
            path.clear();
            while let Some(item) = next {
                taken[item as usize] = true;
                path.push(item);
                let below = &index.links_below[item];
                let (earlier, later) = below.split_at(if below.len() > 1 { self.rng.usize(..below.len()) } else { 0 });
                next = later.iter().chain(earlier).find_map(|&at| {
                    let link = &layers.links[at as usize];
                    let continues = link.channel == layers.items[item as usize].span.bottom;
                    (continues && !taken[link.lower.item as usize] && follows(at, link, &mut self.rng))
                        .then_some(link.lower.item)
                });
            }
            if !path.is_empty() {
                self.sift(&path, wander);
            }
        }
    }

    fn sift(&mut self, path: &[u32], wander: bool) {
        let layers = self.layers;
        let index = self.index;
        let span = |item: u32| layers.items[item as usize].span;
        let channels = span(path[0]).top.saturating_sub(1)..=span(path[path.len() - 1]).bottom;
        if self.work > MOST_WORK + MOST_WORK_PER_ITEM * self.keys.len()
            || channels.clone().any(|channel| index.links_in_channel[channel].len() > BUSIEST_CHANNEL)
        {
            return;
        }
        path.iter().for_each(|&item| self.on_path[item as usize] = true);
        (self.cost_now, self.cost_at_first) = (0, 0);
        let mut members = path.iter().copied().peekable();
        for channel in channels {
            members.next_if(|&item| span(item).bottom <= channel);
            let spanning = members.peek().copied().filter(|&item| span(item).top <= channel);
            self.weigh_channel(channel, spanning);
        }
        path.iter().for_each(|&item| self.on_path[item as usize] = false);
        if let Some(key) = self.best_key(wander) {
            path.iter().for_each(|&item| self.keys[item as usize] = key);
        }
    }

    /// Weighs all pairs in a channel that have to do with the path. `spanning` is its item that spans the channel.
    fn weigh_channel(&mut self, channel: u32, spanning: Option<u32>) {
        let layers = self.layers;
        let links = &self.index.links_in_channel[channel];
        for &at in links {
            let link = &layers.links[at as usize];
            if !self.touches_path(link) {
                if let Some(item) = spanning {
                    self.weigh_passing(link, item);
                }
                continue;
            }
            for &other_at in links {
                let other = &layers.links[other_at as usize];
                if other_at > at || !self.touches_path(other) {
                    let (upper, lower) = (self.side(link.upper, other.upper), self.side(link.lower, other.lower));
                    self.weigh(upper, lower, price(link.strand, other.strand));
                }
            }
            self.weigh_all_passing(link, spanning);
            self.work += links.len() + self.passing[channel].len();
        }
        self.work += links.len();
    }

    fn touches_path(&self, link: &LayerLink) -> bool {
        self.on_path[link.upper.item as usize] || self.on_path[link.lower.item as usize]
    }

    fn price_of_passing(&self, link: &LayerLink, item: u32) -> i64 {
        let item = &self.layers.items[item as usize];
        if item.kind == ItemKind::Line { price(link.strand, item.strand) } else { THROUGH_BOX }
    }

    fn weigh_passing(&mut self, link: &LayerLink, item: u32) {
        let joint = Joint { item, port: 0.0, x: 0.0 };
        self.weigh(self.side(link.upper, joint), self.side(link.lower, joint), self.price_of_passing(link, item));
    }

    /// What `weigh_passing` would give for each item in the channel of a link on the path. Most time is spent here.
    fn weigh_all_passing(&mut self, link: &LayerLink, spanning: Option<u32>) {
        let ends = [link.upper.item, link.lower.item];
        let [upper, lower] = ends.map(|end| self.keys[end as usize]);
        let staying = ends.into_iter().find(|&end| !self.on_path[end as usize]).map(|end| self.keys[end as usize]);
        if staying.is_none() && upper == lower {
            return;
        }
        for &item in self.passing[link.channel].iter().filter(|&&item| Some(item) != spanning) {
            let key = self.keys[item as usize];
            let price = self.price_of_passing(link, item);
            self.cost_now += if (upper < key) != (lower < key) { price } else { 0 };
            let Some(staying) = staying else { continue };
            if self.steps[item as usize] == 0 {
                self.stepping.push(item);
            }
            self.cost_at_first += if key < staying { price } else { 0 };
            self.steps[item as usize] += if key < staying { -price } else { price };
        }
        if let Some(item) = spanning {
            self.weigh_passing(link, item);
        }
    }

    fn sign(&self, a: Joint, b: Joint) -> i8 {
        match a.item == b.item {
            true => i8::from(a.port > b.port) - i8::from(a.port < b.port),
            false if (self.keys[a.item as usize], a.item) < (self.keys[b.item as usize], b.item) => -1,
            false => 1,
        }
    }

    fn side(&self, a: Joint, b: Joint) -> Side {
        let now = self.sign(a, b);
        match (self.on_path[a.item as usize], self.on_path[b.item as usize]) {
            (true, false) => Side { now, at_first: -1, turns_at: Some(b.item) },
            (false, true) => Side { now, at_first: 1, turns_at: Some(a.item) },
            _ => Side { now, at_first: now, turns_at: None },
        }
    }

    /// Two links cross when they lie one way round at the top and the other way at the bottom.
    fn weigh(&mut self, upper: Side, lower: Side, price: i64) {
        self.cost_now += if upper.now * lower.now < 0 { price } else { 0 };
        let agreement = i64::from(upper.at_first * lower.at_first);
        self.cost_at_first += if agreement < 0 { price } else { 0 };
        let mut step = |item: u32, by: i64| {
            if self.steps[item as usize] == 0 {
                self.stepping.push(item);
            }
            self.steps[item as usize] += by;
        };
        match (upper.turns_at, lower.turns_at) {
            (Some(a), Some(b)) if a != b => {
                let (first, second) = if self.keys[a as usize] < self.keys[b as usize] { (a, b) } else { (b, a) };
                step(first, agreement * price);
                step(second, -agreement * price);
            }
            (Some(item), None) | (None, Some(item)) => step(item, agreement * price),
            _ => {}
        }
    }

    /// A key at which the path just weighed costs less than now or, to `wander`, no more.
    fn best_key(&mut self, wander: bool) -> Option<f64> {
        let mut steps: Vec<(f64, i64)> = Vec::new();
        for item in self.stepping.drain(..) {
            let step = std::mem::take(&mut self.steps[item as usize]);
            if step != 0 && (wander || self.cost_now > 0) {
                steps.push((self.keys[item as usize], step));
            }
        }
        steps.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        self.work += 2 * steps.len();
        let mut low = steps.first()?.0 - 2.0;
        let end = steps.last()?.0 + 2.0;
        let mut cost = self.cost_at_first;
        let mut least = self.cost_now;
        let mut ties = 0;
        let mut best = None;
        for (high, step) in steps.into_iter().chain([(end, 0)]) {
            if high - low > 1e-6 && cost <= least {
                ties = if cost < least { 1 } else { ties + 1 };
                if cost < least || (wander && self.rng.u32(..ties) == 0) {
                    (least, best) = (cost, Some((low, high)));
                }
            }
            (low, cost) = (high, cost + step);
        }
        // Never exactly halfway, where another item may be.
        best.map(|(low, high)| low + (high - low) * (0.4 + 0.2 * self.rng.f64()))
    }

    fn cost(&mut self) -> i64 {
        let mut cost = 0;
        for channel in 0..self.layers.count {
            let links = &self.index.links_in_channel[channel];
            if links.len() > BUSIEST_CHANNEL {
                continue;
            }
            for (position, &link) in links.iter().enumerate() {
                let link = &self.layers.links[link as usize];
                for other in links[..position].iter().map(|&other| &self.layers.links[other as usize]) {
                    if self.sign(link.upper, other.upper) * self.sign(link.lower, other.lower) < 0 {
                        cost += price(link.strand, other.strand);
                    }
                }
                for &item in &self.passing[channel] {
                    let joint = Joint { item, port: 0.0, x: 0.0 };
                    if self.sign(link.upper, joint) * self.sign(link.lower, joint) < 0 {
                        cost += self.price_of_passing(link, item);
                    }
                }
            }
            self.work += 1 + links.len() * (links.len() + self.passing[channel].len()) / 2;
        }
        cost
    }
}
