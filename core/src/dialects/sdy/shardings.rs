//! Meshes and shardings, read from the text of their attributes.

use std::sync::LazyLock;

use regex::Regex;

use crate::dialects::op::*;

const MOST_DEVICES: usize = 1 << 12;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

/// `<@mesh, [{"a", "b"}, {?}]`, or the same with a mesh in place of its name.
static SHARDING: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"<\s*(?:@"?([^,"]+)"?|mesh(<[^>]*>))\s*,\s*\[([^\]]*)\]"#));
static DIMENSION: LazyLock<Regex> = LazyLock::new(|| pattern(r"\{[^}]*\}"));
/// A name, and its size in a mesh or the colon of a sub-axis.
static AXIS: LazyLock<Regex> = LazyLock::new(|| pattern(r#""([^"]*)"(?:\s*=\s*([0-9]+)|(:))?"#));

/// The names of the axes in a text such as `{"a", "b"}`.
pub(super) fn axis_names(text: &str) -> Vec<String> {
    AXIS.captures_iter(text).map(|axis| axis[1].to_owned()).collect()
}

#[derive(PartialEq)]
pub(super) struct Mesh {
    axes: Vec<(String, usize)>,
    /// The id of the device at each place, in row-major order.
    pub devices: Vec<usize>,
}

impl Mesh {
    /// `<["a"=2, "b"=4], device_ids=[…]>`
    fn read(text: &str) -> Option<Self> {
        let (axes, ids) = text.split_once("device_ids").unwrap_or((text, ""));
        let axes = AXIS.captures_iter(axes).map(|axis| Some((axis[1].to_owned(), axis.get(2)?.as_str().parse().ok()?)));
        let axes: Vec<(String, usize)> = axes.collect::<Option<_>>()?;
        let count = axes.iter().try_fold(1usize, |count, (_, size)| count.checked_mul(*size));
        let count = count.filter(|count| (1..=MOST_DEVICES).contains(count))?;
        let ids = ids.split(|letter: char| !letter.is_ascii_digit()).filter_map(|id| id.parse().ok());
        let devices: Vec<usize> =
            Some(ids.collect()).filter(|ids: &Vec<_>| !ids.is_empty()).unwrap_or((0..count).collect());
        (devices.len() == count && (0..count).all(|id| devices.contains(&id))).then_some(Self { axes, devices })
    }

    pub(super) fn axis_names(&self) -> impl Iterator<Item = &String> {
        self.axes.iter().map(|(name, _)| name)
    }

    /// Which of how many parts along these axes, the major one first, the device at this place has.
    pub(super) fn part(&self, place: usize, axes: &[String]) -> (usize, usize) {
        let places = axes.iter().filter_map(|name| self.axes.iter().position(|(found, _)| found == name));
        places.fold((0, 1), |(index, count), axis| {
            let step: usize = self.axes[axis + 1..].iter().map(|(_, size)| size).product();
            let size = self.axes[axis].1;
            (index * size + place / step % size, count * size)
        })
    }
}

/// For each dimension of a tensor, the manual axes that it is split along.
pub(super) type Splits = Vec<Vec<String>>;

/// Reads a sharding for each value, and the mesh that they must share.
pub(super) fn read_shardings(op: Op, name: &str, manual: &[String], shared: &mut Option<Mesh>) -> Result<Vec<Splits>> {
    let text = op.attr(name).ok_or_else(|| invalid!("`{name}` is missing"))?.to_string();
    let refuse = || unsupported!("a manual computation with these `{name}`");
    let mut all = Vec::new();
    for sharding in SHARDING.captures_iter(&text) {
        let named = || Some(op.lookup_symbol(sharding.get(1)?.as_str().trim())?.attr("mesh")?.to_string());
        let mesh = sharding.get(2).map(|mesh| mesh.as_str().to_owned()).or_else(named);
        let mesh = mesh.and_then(|mesh| Mesh::read(&mesh)).ok_or_else(refuse)?;
        let mut axes: Vec<_> =
            AXIS.captures_iter(&sharding[3]).filter(|it| manual.iter().any(|m| *m == it[1])).collect();
        axes.sort_by(|a, b| a[1].cmp(&b[1]));
        let is_odd = axes.iter().any(|axis| axis.get(3).is_some()) || axes.windows(2).any(|it| it[0][1] == it[1][1]);
        if is_odd || text.contains("unreduced=") || shared.as_ref().is_some_and(|shared| *shared != mesh) {
            return Err(refuse());
        }
        *shared = Some(mesh);
        let dimensions = DIMENSION.find_iter(&sharding[3]).map(|dimension| axis_names(dimension.as_str()));
        all.push(dimensions.map(|axes| axes.into_iter().filter(|axis| manual.contains(axis)).collect()).collect());
    }
    Ok(all)
}
