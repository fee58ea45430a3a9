//! Decides the groups of one block: by label, by what repeats, and into parts where too much is left over.

use std::sync::Arc;

use smallvec::smallvec;

use super::members::Members;
use super::runs::{LayerRun, RunFinder, RunRole};
use crate::ir::OpId;
use crate::view::graph::groups::{GroupPiece, convex_pieces};
use crate::view::graph::{Container, Grouping};
use crate::view::parallel::each_of;

/// This many ops are read at a glance as they are.
pub(super) const FEW_OPS: usize = 24;
/// More boxes than this side by side are broken into parts.
pub(super) const MOST_BOXES: usize = 400;
const PART: usize = 100;
const MOST_PARTS: usize = 30;
/// Among layers, more boxes than this make what lies between the layers into parts: outside a layer, and in one.
const CROWD: (usize, usize) = (16, 60);
/// This many boxes between two layers stay as they are.
const SHORT_STRETCH: usize = 6;

pub(super) enum Plan {
    Member(u32),
    Group(Box<GroupPlan>),
}

pub(super) struct GroupPlan {
    pub container: Container,
    /// `None` for a group that is named after what it holds.
    pub name: Option<Arc<str>>,
    pub opens: bool,
    /// For a run: its role, and how many layers or single ops it has.
    pub run: Option<(RunRole, usize)>,
    pub inside: Vec<Plan>,
    /// The op after which it is keyed, and whether that has no operand. Such a one may stand far above its first user,
    /// so it is the last choice.
    pub first: Option<(bool, OpId)>,
    tally: PlanTally,
}

#[derive(Clone, Copy, Default)]
struct PlanTally {
    /// Those within other ops included.
    ops: usize,
    repeated: usize,
    /// Those in runs whose layers are name scopes.
    in_named_layers: usize,
    is_wanted: bool,
}

#[derive(Clone, Copy)]
struct PlanPlace {
    /// How many names of a path the groups around account for.
    depth: usize,
    is_in_group: bool,
    is_in_layer: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Planner<'p> {
    all: &'p Members<'p>,
    grouping: &'p Grouping,
    /// Whether large blocks are broken up to be readable.
    eases: bool,
    uses_labels: bool,
    finder: &'p RunFinder,
}

impl<'p> Planner<'p> {
    pub(super) fn plan(all: &'p Members<'p>, grouping: &'p Grouping, eases: bool, finder: &'p RunFinder) -> Vec<Plan> {
        let this = Self { all, grouping, eases, uses_labels: all.has_names(), finder };
        let members: Vec<u32> = (0..all.ops.len() as u32).collect();
        let place = this.below_shared_names(&members, PlanPlace { depth: 0, is_in_group: false, is_in_layer: false });
        let labelled = this.level(&members, place);
        let by_names = this.tally(&labelled);
        let is_as_good = |ops: usize, than: usize| 10 * ops >= 9 * than;
        if *grouping != Grouping::Auto || !this.uses_labels || is_as_good(by_names.in_named_layers, by_names.ops) {
            return labelled;
        }
        // Converters drop and mix up names, and some models name only their smallest parts.
        let plain = Self { uses_labels: false, ..this }.level(&members, place);
        let by_structure = this.tally(&plain);
        let is_better = 2 * by_structure.repeated >= by_structure.ops
            && is_as_good(by_structure.repeated, by_names.repeated)
            && !is_as_good(by_names.in_named_layers, by_structure.repeated);
        if is_better { plain } else { labelled }
    }

    /// A scope around all of them needs no box.
    fn below_shared_names(&self, members: &[u32], mut place: PlanPlace) -> PlanPlace {
        while self.by_name() && self.all.shared_label(members, place.depth).is_some() {
            place.depth += 1;
        }
        place
    }

    fn by_name(&self) -> bool {
        matches!(self.grouping, Grouping::Auto | Grouping::NameScope)
    }

    fn tally(&self, plans: &[Plan]) -> PlanTally {
        let of = |plan: &Plan| match *plan {
            Plan::Group(ref group) => group.tally,
            Plan::Member(member) => {
                let inside =
                    if self.all.is_leaf(member) { 0 } else { self.all.ops[member as usize].descendants().len() };
                PlanTally {
                    ops: 1 + inside,
                    repeated: 0,
                    in_named_layers: 0,
                    is_wanted: self.all.wanted[member as usize],
                }
            }
        };
        plans.iter().map(of).fold(PlanTally::default(), |sum, next| PlanTally {
            ops: sum.ops + next.ops,
            repeated: sum.repeated + next.repeated,
            in_named_layers: sum.in_named_layers + next.in_named_layers,
            is_wanted: sum.is_wanted || next.is_wanted,
        })
    }

    fn group(&self, container: Container, inside: Vec<Plan>) -> Box<GroupPlan> {
        let first = |plan: &Plan| match *plan {
            Plan::Member(member) => Some(self.all.ops[member as usize]).map(|op| (op.operands().len() == 0, op.id())),
            Plan::Group(ref group) => group.first,
        };
        let first = inside.iter().filter_map(first).min();
        Box::new(GroupPlan {
            container,
            name: None,
            opens: false,
            run: None,
            first,
            tally: self.tally(&inside),
            inside,
        })
    }

    /// The groups among `members`, which ascend and share the names before the place's depth.
    fn level(&self, members: &[u32], place: PlanPlace) -> Vec<Plan> {
        let single = |&member: &u32| GroupPiece { label: None, members: smallvec![member] };
        let fewest = match self.grouping {
            Grouping::Device => 1,
            Grouping::Auto => 3,
            _ => 2,
        };
        let mut pieces = Vec::with_capacity(members.len());
        let has_label = |&member: &u32| self.all.label(member, place.depth).is_some();
        let is_divisible = *self.grouping != Grouping::Auto || members.len() > FEW_OPS;
        if self.uses_labels && is_divisible && members.iter().any(has_label) {
            let labels: Vec<Option<u32>> = members.iter().map(|&member| self.all.label(member, place.depth)).collect();
            for piece in convex_pieces(members, &labels, &self.all.needs) {
                match piece.members.len() >= fewest {
                    true => pieces.push(piece),
                    false => pieces.extend(piece.members.iter().map(single)),
                }
            }
        } else {
            pieces.extend(members.iter().map(single));
        }
        self.compose(&pieces.iter().collect::<Vec<_>>(), place)
    }

    fn compose(&self, pieces: &[&GroupPiece], place: PlanPlace) -> Vec<Plan> {
        let folds = self.eases && self.by_name();
        let is_long = pieces.len() > 1 && pieces.iter().map(|piece| piece.members.len()).sum::<usize>() > FEW_OPS;
        let runs = if folds && is_long { self.finder.layer_runs(self.all, pieces) } else { Vec::new() };
        let mut is_loose = vec![true; pieces.len()];
        runs.iter().flat_map(|run| run.layers.iter().flatten()).for_each(|&piece| is_loose[piece] = false);
        let mut runs = runs.iter().peekable();
        let mut plans = Vec::new();
        for (at, piece) in pieces.iter().enumerate() {
            if is_loose[at] {
                plans.push(self.of_piece(piece, place));
            } else if let Some(run) = runs.next_if(|run| run.last() == at) {
                plans.push(self.of_run(run, pieces, place));
            }
        }
        if self.by_name() {
            self.open_scopes(&mut plans, place);
        }
        if folds {
            plans = self.between_layers(plans, place);
        }
        self.in_parts(plans)
    }

    fn of_piece(&self, piece: &GroupPiece, place: PlanPlace) -> Plan {
        let all = self.all;
        let Some(label) = piece.label else { return Plan::Member(piece.members[0]) };
        let mut name = all.names[label as usize].to_string();
        let mut depth = place.depth + 1;
        while let Some(next) = all.shared_label(&piece.members, depth) {
            name = format!("{name}/{}", all.names[next as usize]);
            depth += 1;
        }
        let container = match self.grouping {
            Grouping::Device => Container::DeviceGroup,
            Grouping::Fold { .. } => {
                let are_functions = piece.members.iter().all(|&member| all.ops[member as usize].is_function());
                name = format!("{} {name} {}", piece.members.len(), if are_functions { "functions" } else { "ops" });
                Container::Fold
            }
            _ => Container::ScopeGroup,
        };
        let mut group =
            self.group(container, self.level(&piece.members, PlanPlace { depth, is_in_group: true, ..place }));
        group.name = Some(name.into());
        group.opens = container == Container::DeviceGroup;
        Plan::Group(group)
    }

    fn of_run(&self, run: &LayerRun, pieces: &[&GroupPiece], place: PlanPlace) -> Plan {
        let place = PlanPlace { is_in_group: true, is_in_layer: true, ..place };
        let pieces_of = |layer: usize| run.layers[layer].iter().map(|&piece| pieces[piece]).collect::<Vec<_>>();
        let size = run.pieces().map(|piece| pieces[piece].members.len()).sum();
        let layers: Vec<Vec<Plan>> = each_of(run.layers.len(), size, |layer| self.of_layer(&pieces_of(layer), place));
        let is_scope = |layer: &Vec<Plan>| matches!(&layer[..], [Plan::Group(only)] if only.name.is_some());
        let are_scopes = layers.iter().all(is_scope);
        let is_one_op = |layer: &Vec<Plan>| matches!(layer[..], [Plan::Member(member)] if self.all.is_leaf(member));
        let boxed = |mut layer: Vec<Plan>| match layer.pop() {
            Some(Plan::Group(mut scope)) if layer.is_empty() && scope.container == Container::ScopeGroup => {
                scope.container = Container::Layer;
                scope.opens = false;
                Plan::Group(scope)
            }
            last => Plan::Group(self.group(Container::Layer, layer.into_iter().chain(last).collect())),
        };
        let inside = match layers.iter().all(is_one_op) {
            true => self.in_parts(layers.into_iter().flatten().collect()),
            false => layers.into_iter().map(boxed).collect(),
        };
        let mut group = self.group(Container::Repeat, inside);
        group.run = Some((run.role, run.layers.len()));
        group.tally.repeated = group.tally.ops;
        group.tally.in_named_layers = if are_scopes { group.tally.ops } else { 0 };
        Plan::Group(group)
    }

    /// Names that do not mark the layers off may still tell their parts.
    fn of_layer(&self, pieces: &[&GroupPiece], place: PlanPlace) -> Vec<Plan> {
        if self.uses_labels || !self.all.has_names() {
            return self.compose(pieces, place);
        }
        let members: Vec<u32> = pieces.iter().map(|piece| piece.members[0]).collect();
        Self { uses_labels: true, ..*self }.level(&members, self.below_shared_names(&members, place))
    }

    /// A scope starts open if there is room, or if closing it would hide what the model is made of.
    fn open_scopes(&self, plans: &mut [Plan], place: PlanPlace) {
        let whole = self.tally(plans);
        let room = if *self.grouping == Grouping::Auto { CROWD.1 } else { MOST_BOXES };
        for plan in plans {
            let Plan::Group(group) = plan else { continue };
            let PlanTally { ops, repeated, .. } = group.tally;
            let has_room = whole.ops <= room && whole.repeated == 0 || place.is_in_group && ops <= FEW_OPS / 2;
            let is_telling = 4 * ops >= 3 * whole.ops || 2 * repeated >= ops && 10 * ops >= whole.ops;
            group.opens = group.container == Container::ScopeGroup && (!self.eases || has_room || is_telling);
        }
    }

    /// Where groups hold most of the ops, closes the long or trifling stretches between them: first of single ops, and if that
    /// leaves too many boxes, of small groups too.
    fn between_layers(&self, mut plans: Vec<Plan>, place: PlanPlace) -> Vec<Plan> {
        let whole = self.tally(&plans).ops;
        let crowd = if place.is_in_layer { CROWD.1 } else { CROWD.0 };
        for (crowd, groups_too) in [(crowd, false), (2 * crowd, true)] {
            let ops = |plan: &Plan| self.tally(std::slice::from_ref(plan)).ops;
            let is_minor = |plan: &Plan| match *plan {
                Plan::Member(member) if self.all.ops[member as usize].is_function() => false,
                Plan::Member(_) => ops(plan) <= FEW_OPS,
                Plan::Group(_) => groups_too && 50 * ops(plan) < whole,
            };
            let in_major_groups =
                plans.iter().filter(|plan| matches!(plan, Plan::Group(_)) && !is_minor(plan)).map(ops);
            let is_crowded = plans.len() > crowd;
            if groups_too && !is_crowded || 2 * in_major_groups.sum::<usize>() < whole {
                break;
            }
            let mut rest = std::mem::take(&mut plans).into_iter().peekable();
            while rest.peek().is_some() {
                let stretch: Vec<Plan> = std::iter::from_fn(|| rest.next_if(is_minor)).collect();
                let is_trifle = stretch.len() > 2 && 200 * self.tally(&stretch).ops < whole;
                if is_trifle || is_crowded && stretch.len() > if groups_too { 1 } else { SHORT_STRETCH } {
                    plans.push(Plan::Group(self.group(Container::Part, self.in_parts(stretch))));
                } else {
                    plans.extend(stretch);
                }
                plans.extend(rest.next());
            }
        }
        plans
    }

    /// Breaks what is too much to lay out side by side into equal parts, of which the first is open.
    fn in_parts(&self, mut plans: Vec<Plan>) -> Vec<Plan> {
        let mut most = MOST_BOXES;
        while self.eases && plans.len() > most {
            let length = if most == MOST_BOXES { PART } else { 10 };
            let mut rest = std::mem::take(&mut plans).into_iter().peekable();
            while rest.peek().is_some() {
                let mut part = self.group(Container::Part, rest.by_ref().take(length).collect());
                part.opens = plans.is_empty() || part.tally.is_wanted;
                plans.push(Plan::Group(part));
            }
            most = MOST_PARTS;
        }
        plans
    }
}
