//! Ops across devices, and the three ways in which HLO writes their groups.

use super::fields::{self, table};
use super::scanner::{Scanned, Scanner};
use super::statement::Translation;

/// The short forms are spelled out. The largest machines have some ten thousand devices.
const MOST_DEVICES: i64 = 1 << 17;

fn device_count(sizes: &[i64], place: &Scanner) -> Scanned<i64> {
    let count = sizes.iter().try_fold(1i64, |count, &size| count.checked_mul(size).filter(|_| size > 0));
    let refuse = || place.fault(format!("the sizes must be positive, and within a limit of {MOST_DEVICES} devices"));
    count.filter(|&count| count <= MOST_DEVICES).ok_or_else(refuse)
}

/// The offsets of the elements of an array, walked along these axes. Each is its size and its step, the slowest first.
fn walk(axes: impl IntoIterator<Item = (i64, i64)>) -> Vec<i64> {
    let along = |offsets: Vec<i64>, (size, step): (i64, i64)| {
        offsets.into_iter().flat_map(|offset| (0..size).map(move |index| offset + index * step)).collect()
    };
    axes.into_iter().filter(|&(size, _)| size > 1).fold(vec![0], along)
}

/// `[2,4]T(1,0)`: the numbers from 0, given a shape, and perhaps transposed.
fn transposed_iota(scanner: &mut Scanner) -> Scanned<Vec<i64>> {
    let place = *scanner;
    let sizes = scanner.list(["[", "]"], Scanner::integer)?;
    device_count(&sizes, &place)?;
    let axes = 0..sizes.len() as i64;
    let order = if scanner.eat("T") { scanner.list(["(", ")"], Scanner::integer)? } else { axes.clone().collect() };
    if order.len() != sizes.len() || !axes.into_iter().all(|axis| order.contains(&axis)) {
        return Err(place.fault("this transposition does not name each axis once"));
    }
    Ok(walk(order.into_iter().map(|axis| (sizes[axis as usize], sizes[axis as usize + 1..].iter().product()))))
}

/// `{{0,1},{2}}`. Each row will be filled up to the longest, so their places count as devices.
fn rows_of_devices(scanner: &mut Scanner) -> Scanned<Vec<Vec<i64>>> {
    let place = *scanner;
    let rows = scanner.list(["{", "}"], Scanner::integers)?;
    let longest = rows.iter().map(Vec::len).max().unwrap_or(0);
    if rows.iter().any(|row| row.len() < longest) {
        device_count(&[rows.len() as i64, longest as i64], &place)?;
    }
    Ok(rows)
}

/// `{{0,1},{2,3}}`, or `[2,2]<=[4]`: so many groups of so many.
fn listed_groups(scanner: &mut Scanner) -> Scanned<Vec<Vec<i64>>> {
    if scanner.sees("{") {
        return rows_of_devices(scanner);
    }
    let place = *scanner;
    let shape = scanner.list(["[", "]"], Scanner::integer)?;
    scanner.expect("<=")?;
    let devices = transposed_iota(scanner)?;
    match shape[..] {
        [_, size] if device_count(&shape, &place)? == devices.len() as i64 => {
            Ok(devices.chunks(size as usize).map(<[i64]>::to_vec).collect())
        }
        _ => Err(place.fault(format!("{} devices do not make these groups", devices.len()))),
    }
}

fn axis_name<'t>(scanner: &mut Scanner<'t>) -> &'t str {
    scanner.eat("'");
    let name = scanner.take_while(|byte| !b"'=:,}]".contains(&byte));
    scanner.eat("'");
    name
}

/// `mesh['x'=2,'y'=4] {'y'}`: a group's devices differ only along these axes, or parts of axes such as `'y':(1)2`.
/// The mesh's own order of devices, `, device_ids=(…)`, comes between the two and reads as another attribute.
fn mesh_groups<'t>(scanner: &mut Scanner<'t>, mut ids: Option<Scanner<'t>>) -> Scanned<Vec<Vec<i64>>> {
    let place = *scanner;
    scanner.expect("mesh")?;
    let mesh = scanner.list(["[", "]"], |it| Ok((axis_name(it), it.expect("=").and_then(|()| it.integer())?)))?;
    let sizes: Vec<i64> = mesh.iter().map(|&(_, size)| size).collect();
    let count = device_count(&sizes, &place)?;
    ids.iter_mut().try_for_each(|ids| ids.expect("("))?;
    let devices = match &mut ids {
        Some(ids) if ids.sees("[") => transposed_iota(ids).and_then(|all| ids.expect(")").map(|()| all))?,
        Some(ids) => ids.list(["", ")"], Scanner::integer)?,
        None => (0..count).collect(),
    };
    let axis = |scanner: &mut Scanner| {
        let place = *scanner;
        let name = axis_name(scanner);
        let axis = mesh
            .iter()
            .position(|(known, _)| *known == name)
            .ok_or_else(|| place.fault("the mesh has no such axis"))?;
        let step: i64 = sizes[axis + 1..].iter().product();
        if !scanner.eat(":(") {
            return Ok((sizes[axis], step));
        }
        let part = [scanner.integer()?, scanner.expect(")").and_then(|()| scanner.integer())?];
        Ok((part[1], step * (sizes[axis] / device_count(&part, &place)?)))
    };
    let axes = ids.as_mut().unwrap_or(scanner).list(["{", "}"], axis)?;
    device_count(&Vec::from_iter(axes.iter().map(|&(size, _)| size)), &place)?;
    let members = walk(axes);
    let mut untaken: Vec<Option<i64>> = devices.into_iter().map(Some).collect();
    let mut groups = Vec::new();
    for first in 0..count as usize {
        if untaken.get(first) != Some(&None) {
            let group = members.iter().map(|&offset| untaken.get_mut(first + offset as usize)?.take());
            groups
                .push(group.collect::<Option<_>>().ok_or_else(|| place.fault("these axes do not divide the devices"))?);
        }
    }
    Ok(groups)
}

impl Translation<'_, '_, '_> {
    /// Gives the op's name where that is not the opcode's in StableHLO.
    pub(super) fn collective(&mut self, opcode: &str) -> Scanned<Option<&'static str>> {
        let is_tuple_exchange = opcode == "all-to-all" && self.shape.array().is_none();
        if let Some(handle) = self.optional("channel_id", Scanner::integer)? {
            let dialect = if is_tuple_exchange { "mhlo" } else { "stablehlo" };
            self.set("channel_handle", format!("#{dialect}.channel_handle<handle = {handle}, type = 1>"));
        }
        if self.optional("use_global_device_ids", fields::boolean)? == Some(true) {
            self.set("use_global_device_ids", "unit");
        }
        if opcode == "collective-permute" {
            let pairs = self.required("source_target_pairs", rows_of_devices)?;
            self.set("source_target_pairs", table(&pairs, 2));
            return Ok(None);
        }
        let ids = self.take("device_ids");
        let groups = self
            .optional("replica_groups", |it| if it.sees("mesh") { mesh_groups(it, ids) } else { listed_groups(it) })?;
        let groups = groups.unwrap_or_default();
        self.set("replica_groups", table(&groups, 0));
        match opcode {
            "all-gather" => _ = self.axis("all_gather_dim")?,
            "all-reduce" => self.region("to_apply")?,
            "all-to-all" if is_tuple_exchange => return Ok(Some("mhlo.all_to_all")),
            "all-to-all" => {
                let axis = self.axis("split_dimension")?;
                self.set("concat_dimension", format!("{axis} : i64"));
                self.set("split_count", format!("{} : i64", groups.first().map_or(1, Vec::len)));
            }
            "reduce-scatter" => {
                self.axis("scatter_dimension")?;
                self.region("to_apply")?;
            }
            _ => {}
        }
        Ok(None)
    }
}
