//! Adds the boxes of one block to the tree, in the groups that are planned for them.

use super::members::{Members, is_op};
use super::plan::{FEW_OPS, MOST_BOXES, Plan, Planner};
use super::{BlockUnit, BoxKind, NestingBuilder};
use crate::ir::Block;
use crate::view::graph::group::{Group, Run};
use crate::view::graph::key::BoxPart;
use crate::view::graph::{BoxKey, Container, Grouping};

impl NestingBuilder<'_> {
    pub(super) fn arrange(&mut self, block: Block<'_>, units: Vec<BlockUnit>, parent: u32) {
        let is_large = units.len() > MOST_BOXES || units.iter().filter(|&&unit| is_op(unit)).count() > FEW_OPS;
        if !(self.eases && is_large) && matches!(self.grouping, Grouping::Auto | Grouping::None) {
            return units.into_iter().for_each(|unit| self.add_unit(unit, parent));
        }
        let all = self.members(block, &units);
        all.loose.iter().for_each(|&unit| self.add_unit(unit, parent));
        for plan in Planner::plan(&all, self.grouping, self.eases, &self.finder) {
            self.add_plan(&all, plan, parent, 0);
        }
    }

    /// `groups` is how many groups of the same block are around.
    fn add_plan(&mut self, all: &Members<'_>, plan: Plan, parent: u32, groups: u32) {
        let plan = match plan {
            Plan::Group(plan) => *plan,
            Plan::Member(member) => {
                let followers = all.followers.get(&member).into_iter().flatten();
                return followers.chain([&all.units[member as usize]]).for_each(|&unit| self.add_unit(unit, parent));
            }
        };
        let Some((_, first)) = plan.first else { return };
        let key = BoxKey::new(first, BoxPart::Group(groups));
        let node = self.push(key, BoxKind::Container(plan.container), parent, plan.opens);
        let mut layers = Vec::new();
        for inner in plan.inside {
            if matches!(&inner, Plan::Group(inner) if inner.container == Container::Layer) {
                layers.push(self.tree.nodes.len() as u32);
            }
            self.add_plan(all, inner, node, groups + 1);
        }
        let run = plan.run.map(|(role, count)| Run::new(role, count, layers));
        self.tree.nodes[node as usize].group = Some(Box::new(Group::new(plan.name, run)));
    }
}
