//! Shardy's meshes and shardings, read from the text of their attributes.

use regex::{Captures, regex};

use super::sharing::{MOST_DEVICES, Share, Sharing, Split};
use crate::dialects::op::*;

/// Each name, and its size in a mesh or the colon of a sub-axis.
fn axes_in(text: &str) -> impl Iterator<Item = Captures<'_>> {
    regex!(r#""([^"]*)"(?:\s*=\s*([0-9]+)|(:))?"#).captures_iter(text)
}

/// One of the texts in which Shardy's attributes pass through XLA. Older ones have their quotes escaped twice.
pub(super) fn frontend_text(op: Op, name: &str) -> Option<String> {
    Some(op.attr("mhlo.frontend_attributes")?.field(name)?.as_str()?.replace('\\', ""))
}

#[derive(Default, PartialEq)]
struct Mesh {
    axes: Vec<(String, usize)>,
    /// For each device, its place in row-major order.
    places: Vec<usize>,
}

impl Mesh {
    /// `<["a"=2, "b"=4], device_ids=[…]>`
    fn read(text: &str) -> Option<Self> {
        let (axes, ids) = text.split_once("device_ids").unwrap_or((text, ""));
        let axes = axes_in(axes).map(|axis| Some((axis[1].to_owned(), axis.get(2)?.as_str().parse().ok()?)));
        let axes: Vec<(String, usize)> = axes.collect::<Option<_>>()?;
        if axes.is_empty() {
            return Some(Self::default());
        }
        let count = axes.iter().try_fold(1usize, |count, (_, size)| count.checked_mul(*size));
        let count = count.filter(|count| (1..=MOST_DEVICES).contains(count))?;
        let ids = numbers(ids)?;
        let places = if ids.is_empty() { (0..count).collect() } else { places_of(&ids)? };
        (places.len() == count).then_some(Self { axes, places })
    }

    fn named(op: Op, name: &str) -> Option<Self> {
        if let Some(mesh) = op.lookup_symbol(name).and_then(|symbol| symbol.attr("mesh")) {
            return Self::read(&mesh.to_string());
        }
        let meshes = op.ancestors().find_map(|outer| frontend_text(outer, "xla.sdy.meshes"))?;
        let named = regex!(r#"([\w.$]+)"?\s*=\s*#sdy\.mesh(<[^>]*>)"#);
        Self::read(&named.captures_iter(&meshes).find(|mesh| mesh[1] == *name)?[2])
    }

    /// Which of how many parts along these axes, the major one first, the device at this place has.
    fn part(&self, place: usize, axes: &[String]) -> (usize, usize) {
        let places = axes.iter().filter_map(|name| self.axes.iter().position(|(found, _)| found == name));
        places.fold((0, 1), |(index, count), axis| {
            let step: usize = self.axes[axis + 1..].iter().map(|(_, size)| size).product();
            let size = self.axes[axis].1;
            (index * size + place / step % size, count * size)
        })
    }

    fn split(&self, dimensions: &[Vec<String>], unreduced: &[String]) -> Split {
        let share = |&place: &usize| Share {
            position: dimensions.iter().map(|axes| self.part(place, axes).0).collect(),
            term: self.part(place, unreduced).0,
        };
        let parts = dimensions.iter().map(|axes| self.part(0, axes).1).collect();
        Split { parts, shares: self.places.iter().map(share).collect() }
    }
}

/// The runs of digits in a text.
pub(super) fn numbers(text: &str) -> Option<Vec<usize>> {
    let runs = text.split(|letter: char| !letter.is_ascii_digit()).filter(|run| !run.is_empty());
    runs.map(|run| run.parse().ok()).collect()
}

/// Where each device stands in a list that has them all once.
pub(super) fn places_of(devices: &[usize]) -> Option<Vec<usize>> {
    let mut places: Vec<usize> = (0..devices.len()).collect();
    places.sort_by_key(|&place| devices[place]);
    places.iter().map(|&place| devices[place]).eq(0..devices.len()).then_some(places)
}

/// Reads a list of shardings, of which only the axes that the text `manual` names count.
pub(super) fn read_sharing(op: Op, shardings: &str, manual: &str) -> Result<Sharing> {
    let refuse = || unsupported!("a manual computation with the shardings {shardings:.200}");
    let manual: Vec<String> = axes_in(manual).map(|axis| axis[1].to_owned()).collect();
    let mut shared = Mesh::default();
    let mut splits = Vec::new();
    // `<@mesh, [{"a", "b"}, {?}], unreduced={"c"}>`, or the same with a mesh in place of its name.
    let pattern = regex!(r#"<\s*(?:@"?([^,"]+)"?|mesh(<[^>]*>))\s*,\s*\[([^\]]*)\]([^>]*)>"#);
    for sharding in pattern.captures_iter(shardings) {
        let mesh =
            sharding.get(1).map_or_else(|| Mesh::read(&sharding[2]), |name| Mesh::named(op, name.as_str().trim()));
        let mesh = mesh.ok_or_else(refuse)?;
        // A mesh without axes stands for any other.
        if mesh.axes.is_empty() {
            splits.push(Split::default());
            continue;
        }
        let mut unused = manual.clone();
        let mut manual_axes = |text: &str| -> Option<Vec<String>> {
            let axes = axes_in(text).filter(|axis| manual.iter().any(|name| *name == axis[1]));
            let place = |axis: &Captures, unused: &[String]| unused.iter().position(|name| *name == axis[1]);
            axes.map(|axis| place(&axis, &unused).filter(|_| axis.get(3).is_none()).map(|at| unused.remove(at)))
                .collect()
        };
        let dimensions: Option<Vec<_>> =
            regex!(r"\{[^}]*\}").find_iter(&sharding[3]).map(|it| manual_axes(it.as_str())).collect();
        let unreduced = regex!(r"unreduced\s*=\s*(\w*)\s*(\{[^}]*\})");
        let unreduced = unreduced.captures(&sharding[4]).map_or(Some(Vec::new()), |unreduced| {
            manual_axes(&unreduced[2]).filter(|_| matches!(&unreduced[1], "" | "sum"))
        });
        if !shared.axes.is_empty() && shared != mesh {
            return Err(refuse());
        }
        splits.push(mesh.split(&dimensions.ok_or_else(refuse)?, &unreduced.ok_or_else(refuse)?));
        shared = mesh;
    }
    let others: Vec<String> = shared.axes.iter().map(|axis| axis.0.clone()).filter(|it| !manual.contains(it)).collect();
    Ok(Sharing { teams: shared.places.iter().map(|&place| shared.part(place, &others).0).collect(), splits })
}
