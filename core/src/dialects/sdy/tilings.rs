//! XLA's own shardings, such as `{devices=[2,1,2]<=[2,2]T(1,0) last_tile_dim_replicate}`.

use regex::regex;

use super::shardings::{numbers, places_of};
use super::sharing::{MOST_DEVICES, Share, Sharing, Split};
use crate::dialects::op::*;
use crate::ir::Definition;
use crate::tensor::{count, strides};

/// A grid of devices, with an axis for each dimension of a tensor, and then some along which it is not split.
#[derive(Default)]
struct Tiling {
    sizes: Vec<usize>,
    /// What the last axes mean: `replicated`, `manual` or `unreduced`.
    last_axes: Vec<String>,
    /// For each device, its place in row-major order. Empty where all devices are alike.
    places: Vec<usize>,
}

impl Tiling {
    fn read(text: &str) -> Option<Self> {
        if ["{replicated", "{maximal", "{manual"].iter().any(|start| text.starts_with(start)) {
            return Some(Self::default());
        }
        // The sizes of the grid; then its devices, as a range to reshape and transpose or as a list; then the rest.
        let found =
            regex!(r"^\{devices=\[([0-9,]+)\](?:<=\[([0-9,]+)\](?:T\(([0-9,]+)\))?|([0-9,]+))(.*)").captures(text)?;
        let list = |group: usize| numbers(found.get(group)?.as_str());
        let sizes = list(1).filter(|sizes| (1..=MOST_DEVICES).contains(&count(sizes)))?;
        let devices = list(4).or_else(|| {
            let shape = list(2).filter(|shape| count(shape) == count(&sizes))?;
            let range = kernels::iota(DType::I64, &[count(&shape)], 0).and_then(|range| range.reshaped(&shape)).ok()?;
            let order = list(3).unwrap_or_else(|| (0..shape.len()).collect());
            Some(kernels::transpose(&range, &order).ok()?.ints().iter().map(|&device| device as usize).collect())
        })?;
        let last_axes: Vec<String> = match regex!(r"last_tile_dims=\{([^}]*)\}").captures(&found[5]) {
            Some(listed) => listed[1].split(',').map(|axis| axis.trim().to_owned()).collect(),
            None => found[5].contains("last_tile_dim_replicate").then(|| "replicated".into()).into_iter().collect(),
        };
        let is_known = |axis: &String| ["replicated", "manual", "unreduced"].contains(&axis.as_str());
        let fits = devices.len() == count(&sizes) && last_axes.len() <= sizes.len() && last_axes.iter().all(is_known);
        fits.then_some(Self { sizes, last_axes, places: places_of(&devices)? })
    }

    fn rank(&self) -> usize {
        self.sizes.len() - self.last_axes.len()
    }

    fn last_axis(&self, meaning: &str) -> Option<usize> {
        Some(self.rank() + self.last_axes.iter().position(|axis| axis == meaning)?)
    }

    fn size(&self, axis: Option<usize>) -> usize {
        axis.and_then(|axis| self.sizes.get(axis).copied()).unwrap_or(1)
    }

    fn index(&self, place: usize, axis: Option<usize>) -> usize {
        axis.map_or(0, |axis| place / strides(&self.sizes)[axis] % self.sizes[axis])
    }
}

fn sharding_text<'a>(value: Value<'a>) -> Option<&'a str> {
    match value.definition() {
        Definition::Result(op, _) => op.attr("mhlo.sharding"),
        Definition::Argument(block, index) => {
            block.parent().attr("arg_attrs")?.as_array()?.get(index)?.field("mhlo.sharding")
        }
        Definition::Undefined => None,
    }?
    .as_str()
}

/// How `whole` is shared so that each device has a `part`, or `None` if it is each device's own already.
/// The manual axes are those that split the one and not the other, and are the major ones of each dimension.
pub(super) fn sharing_between(whole: Value, part: Value) -> Result<Option<Sharing>> {
    let text = sharding_text(whole).ok_or_else(|| unsupported!("manual sharding of a value that has no sharding"))?;
    if text.starts_with("{manual") {
        return Ok(None);
    }
    let read = |text: &str| Tiling::read(text).ok_or_else(|| unsupported!("the sharding {text:.200?}"));
    let outer = read(text)?;
    let inner = sharding_text(part).map_or(Ok(Tiling::default()), read)?;
    let kept: Vec<usize> = (0..outer.rank()).map(|axis| inner.size((axis < inner.rank()).then_some(axis))).collect();
    let summed = outer.last_axis("unreduced");
    let kept_terms = inner.size(inner.last_axis("unreduced"));
    let divides = outer.sizes.iter().zip(&kept).all(|(size, &kept)| size.is_multiple_of(kept));
    if !divides || kept_terms > 1 && kept_terms != outer.size(summed) {
        return Err(unsupported!("these shardings on the two sides of a manual computation's border"));
    }
    let share = |&place: &usize| Share {
        position: kept.iter().enumerate().map(|(axis, kept)| outer.index(place, Some(axis)) / kept).collect(),
        term: outer.index(place, summed) / kept_terms,
    };
    let parts = outer.sizes.iter().zip(&kept).map(|(size, kept)| size / kept).collect();
    let teams = outer.places.iter().map(|&place| outer.index(place, outer.last_axis("manual"))).collect();
    Ok(Some(Sharing { teams, splits: vec![Split { parts, shares: outer.places.iter().map(share).collect() }] }))
}
