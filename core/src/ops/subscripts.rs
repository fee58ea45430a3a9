//! The counters of loops, and the subscripts of loads, stores and slices, spelled with the names of their values.

use super::Structure;
use crate::ir::{AffineMap, AffineTerm, Attr, Op, TypeKind, Value};

/// Says what to call a value.
pub(crate) type ValueNames<'a> = &'a dyn Fn(Value<'_>) -> String;

/// The attributes whose affine maps take the op's operands. The inputs of an upper bound follow those of the lower.
const LOWER_BOUNDS: [&str; 2] = ["lowerBoundMap", "lowerBoundsMap"];
const UPPER_BOUNDS: [&str; 2] = ["upperBoundMap", "upperBoundsMap"];
const APPLIED_TO_LAST: [&str; 2] = ["map", "condition"];

#[derive(Clone, Debug)]
pub(crate) struct LoopCounter<'m> {
    pub value: Value<'m>,
    pub from: String,
    pub to: String,
    pub step: String,
}

impl LoopCounter<'_> {
    /// How many values it takes, if its bounds are spelled as numbers.
    pub(crate) fn turns(&self) -> Option<u64> {
        let [from, to, step] = [&self.from, &self.to, &self.step].map(|text| text.parse::<i64>().ok());
        let step = u64::try_from(step?).ok().filter(|&step| step > 0)?;
        Some(if to? > from? { to?.abs_diff(from?).div_ceil(step) } else { 0 })
    }
}

fn inputs(map: &AffineMap) -> usize {
    map.dimensions + map.symbols
}

fn is_index(value: Value<'_>) -> bool {
    matches!(value.ty().kind(), TypeKind::Index)
}

impl<'m> Op<'m> {
    /// Each result of the affine map in this attribute, if the op applies that map to its operands.
    pub(crate) fn applied_map(self, attribute: &str, name: ValueNames) -> Option<Vec<String>> {
        let map = self.attr(attribute)?.as_affine()?;
        let first = match attribute {
            _ if LOWER_BOUNDS.contains(&attribute) => 0,
            _ if UPPER_BOUNDS.contains(&attribute) => {
                inputs(LOWER_BOUNDS.iter().find_map(|it| self.attr(it))?.as_affine()?)
            }
            _ if APPLIED_TO_LAST.contains(&attribute) => self.own_operands().len().checked_sub(inputs(map))?,
            _ => return None,
        };
        let input = |index: usize| self.operand(first + index).map_or_else(|| "?".into(), name);
        let term = |term| match term {
            AffineTerm::Dimension(index) => input(index),
            AffineTerm::Symbol(index) => input(map.dimensions + index),
            _ => String::new(),
        };
        let relation = |index: usize| match &map.equalities {
            Some(equalities) if equalities[index] => " == 0",
            Some(_) => " >= 0",
            None => "",
        };
        Some(map.results.iter().enumerate().map(|(index, result)| result.spelled(&term) + relation(index)).collect())
    }

    /// How many of a loop's first arguments count its turns. The others carry values.
    pub(crate) fn counter_count(self) -> usize {
        match self.structure() {
            Structure::Loop if self.loop_bounds() > 0 => self.arguments().len().min(1),
            Structure::Loop if self.regions().len() == 1 => {
                // The results of a parallel loop are reduced, and not carried.
                let carried =
                    self.arguments().rev().zip(self.results().rev()).take_while(|(it, result)| it.ty() == result.ty());
                let carries = self.has_counter_attribute() && self.attr("steps").is_none();
                let counters = self.arguments().len() - if carries { carried.count() } else { 0 };
                if self.arguments().take(counters).all(is_index) { counters } else { 0 }
            }
            _ => 0,
        }
    }

    fn has_counter_attribute(self) -> bool {
        LOWER_BOUNDS.iter().chain(&["staticLowerBound"]).any(|name| self.attr(name).is_some())
    }

    /// Empty for an op that is no counting loop, or whose bounds do not fit it.
    pub(crate) fn counters(self, name: ValueNames) -> Vec<LoopCounter<'m>> {
        let count = self.counter_count();
        let Some([from, to, step]) = (count > 0).then(|| self.bounds(count, name)).flatten() else { return Vec::new() };
        let bounds = from.into_iter().zip(to).zip(step);
        self.arguments().zip(bounds).map(|(value, ((from, to), step))| LoopCounter { value, from, to, step }).collect()
    }

    /// The lower bounds, the upper bounds and the steps.
    fn bounds(self, count: usize, name: ValueNames) -> Option<[Vec<String>; 3]> {
        if !self.has_counter_attribute() {
            let list = |first: usize| self.own_operands().skip(first * count).take(count).map(name).collect();
            return Some([0, 1, 2].map(list));
        }
        if let Some(lists) = self.mixed_lists(["staticLowerBound", "staticUpperBound", "staticStep"], 0, name) {
            return Some(lists);
        }
        let side = |maps: [&str; 2], groups: &str, extreme: &str| -> Option<Vec<String>> {
            let mut results = maps.iter().find_map(|map| self.applied_map(map, name))?.into_iter();
            let groups = self.attr(groups).map_or(Some(vec![results.len() as i64]), Attr::as_ints)?;
            let bound = |size: i64| match results.by_ref().take(size as usize).collect::<Vec<_>>().join(", ") {
                only if size == 1 => only,
                several => format!("{extreme}({several})"),
            };
            Some(groups.into_iter().map(bound).collect())
        };
        let steps = self.attr("steps").and_then(Attr::as_ints).or_else(|| Some(vec![self.attr("step")?.as_int()?]))?;
        Some([
            side(LOWER_BOUNDS, "lowerBoundsGroups", "max")?,
            side(UPPER_BOUNDS, "upperBoundsGroups", "min")?,
            steps.iter().map(i64::to_string).collect(),
        ])
    }

    /// Lists in which the least integer stands for the next operand, from `first` on.
    fn mixed_lists(self, attributes: [&str; 3], first: usize, name: ValueNames) -> Option<[Vec<String>; 3]> {
        let mut operands = self.own_operands().skip(first);
        let mut entry =
            |number: i64| if number == i64::MIN { operands.next().map(name) } else { Some(number.to_string()) };
        let [a, b, c] =
            attributes.map(|it| self.attr(it)?.as_ints()?.into_iter().map(&mut entry).collect::<Option<_>>());
        Some([a?, b?, c?])
    }

    /// The first of the operands that [`Self::subscripts`] spells. They are the last ones.
    pub(crate) fn first_subscript(self) -> Option<usize> {
        let count = self.own_operands().len();
        if let Some(map) = APPLIED_TO_LAST.iter().find_map(|name| self.attr(name)?.as_affine()) {
            return count.checked_sub(inputs(map));
        }
        let is_slice = self.attr("static_offsets").is_some();
        let first = count - self.own_operands().rev().take_while(|&operand| is_index(operand)).count();
        (is_slice || self.picks_element()).then_some(first)
    }

    /// Where a load, a store or a slice lies along each axis, or what an affine op computes.
    pub(crate) fn subscripts(self, name: ValueNames) -> Option<Vec<String>> {
        let first = self.first_subscript()?;
        if let Some(results) = APPLIED_TO_LAST.iter().find_map(|attribute| self.applied_map(attribute, name)) {
            return Some(results);
        }
        let Some([offsets, sizes, strides]) =
            self.mixed_lists(["static_offsets", "static_sizes", "static_strides"], first, name)
        else {
            return self.picks_element().then(|| self.own_operands().skip(first).map(name).collect());
        };
        let range = |((offset, size), stride): ((String, String), String)| match &*stride {
            "1" => format!("{offset}:+{size}"),
            _ => format!("{offset}:+{size} by {stride}"),
        };
        Some(offsets.into_iter().zip(sizes).zip(strides).map(range).collect())
    }
}
